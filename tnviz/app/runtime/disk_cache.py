"""The app's results on built-in data, kept on disk so that they outlast a restart.

A key is a digest of the code's version, the function and its arguments' contents. Any file may be
deleted or damaged at any time, and several processes may share the folder.
"""

import gzip
import hashlib
import io
import pickle
import re
import shutil
import sqlite3
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache, lru_cache
from importlib.metadata import requires, version
from pathlib import Path
from typing import Any

import diskcache

from tnviz._support.paths import PACKAGE, cache_folder
from tnviz.app.runtime import budgets

_MIN_SECONDS = 0.001
_MAX_BYTES = 20e6
_SMALL_BYTES = 1e5
_BYTES_PER_SECOND = 50e6  # what a result may take beyond that, for each second that it saves
_SECONDS_FOR_A_LOCK = 1
_SECONDS_CREDITED = 0.05  # to a quick result, within `storing_quick_results`
_storing_quick_results = threading.Event()


def key_for(call: object) -> str | None:
    """Give the key of a call's result, or None if its arguments cannot be told by contents."""
    pickled = io.BytesIO()
    pickler = _ByContents(pickled, protocol=5)
    pickler.fast = True  # or equal arguments would differ by which of their parts are one object
    try:
        pickler.dump((_code_version(), call))
    except (pickle.PicklingError, AttributeError, TypeError, ValueError, RecursionError):
        return None
    return hashlib.sha256(pickled.getbuffer()).hexdigest()


def is_worth_storing(size: float, seconds: float) -> bool:
    """Tell whether a result of `size` bytes saves enough time, as it took `seconds` to compute."""
    if _storing_quick_results.is_set():
        seconds = max(seconds, _SECONDS_CREDITED)
    max_size = min(_SMALL_BYTES + seconds * _BYTES_PER_SECOND, _MAX_BYTES)
    return seconds >= _MIN_SECONDS and size <= max_size


@contextmanager
def storing_quick_results() -> Iterator[None]:
    """Store even quick results within the block, whichever thread computes them."""
    _storing_quick_results.set()
    try:
        yield
    finally:
        _storing_quick_results.clear()


def load(key: str) -> Any:
    """Give the stored result, or None."""
    content = None
    with _surviving_faults():
        content = _current_store().get(key)
    if content is None:
        return None
    try:
        return pickle.loads(gzip.decompress(content))
    except Exception:  # damaged content can raise anything
        return None


def store(key: str, result: object) -> None:
    """Store a result, and drop the least recently used ones that exceed the budget."""
    content = gzip.compress(pickle.dumps(result, protocol=5), 0)  # only for gzip's checksum
    with _surviving_faults():
        results = _current_store()
        results.set(key, content)
        results.cull()


def is_writable() -> bool:
    with _surviving_faults():
        return bool(_current_store().set("is writable", b""))
    return False


def _folder() -> Path:
    return cache_folder() / "results-v2"


def _current_store() -> diskcache.Cache:
    return _opened(_folder(), budgets.disk_bytes())


@lru_cache(maxsize=1)
def _opened(folder: Path, budget: int) -> diskcache.Cache:
    folder.mkdir(0o700, parents=True, exist_ok=True)
    _delete_first_format()
    return diskcache.Cache(
        folder,
        timeout=_SECONDS_FOR_A_LOCK,
        size_limit=budget,
        eviction_policy="least-recently-used",
        cull_limit=0,  # a write would drop ten results at most, however large it is
    )


def _delete_first_format() -> None:
    """Delete the results that an earlier release stored, which no budget would count any more."""
    for file in cache_folder().glob("results/*.tnviz-v1"):
        with suppress(OSError):
            file.unlink()


@contextmanager
def _surviving_faults() -> Iterator[None]:
    """Let a busy store cost one computation, and start a broken one afresh."""
    try:
        yield
    except diskcache.Timeout:
        pass
    except (OSError, sqlite3.Error):
        # A damaged index never recovers, and a failed write leaves a file that nothing counts.
        _opened.cache_clear()
        shutil.rmtree(_folder(), ignore_errors=True)


class _ByContents(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        if not isinstance(value, type) and hasattr(value, "fingerprint"):
            return tuple, ((type(value).__name__, value.fingerprint),)
        return NotImplemented


@cache
def _code_version() -> str:
    digest = hashlib.sha256(repr((sys.version, _library_versions())).encode())
    for file in sorted(PACKAGE.rglob("*")):
        if file.suffix in (".py", ".js", ".css", ".json"):
            digest.update(file.read_bytes())
    return digest.hexdigest()


def _library_versions() -> dict[str, str]:
    """Give the version of each library that every installation of tnviz requires."""
    unconditional = [line for line in requires("tnviz") or [] if ";" not in line]
    names = [re.split(r"[^\w.-]", line)[0] for line in unconditional]
    return {name: version(name) for name in names}
