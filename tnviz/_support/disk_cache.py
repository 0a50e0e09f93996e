"""The app's results on built-in data, kept on disk so that they outlast a restart.

A file's name is a digest of the code's version, the function and its arguments' contents. Any file
may be deleted or damaged at any time, and several processes may share the folder.
"""

import gzip
import hashlib
import io
import os
import pickle
import re
import sys
import tempfile
from contextlib import suppress
from functools import cache
from importlib.metadata import requires, version
from pathlib import Path
from typing import Any

from tnviz._support.errors import InputError
from tnviz._support.paths import PACKAGE, cache_folder

_FORMAT = 1
_SUFFIX = f".tnviz-v{_FORMAT}"  # no other file is ever deleted
_DEFAULT_MEGABYTES = 500
# A result is stored unless it was very quick, or is large for the time that it took.
_LEAST_SECONDS, _SMALL_BYTES, _BYTES_A_SECOND, _MOST_BYTES = 0.001, 1e5, 50e6, 20e6
_written = float("inf")  # bytes since the last trim


def bytes_set_by(variable: str, default: int, least: int) -> int:
    """Read a cache's budget from an environment variable that holds megabytes."""
    text = os.environ.get(variable) or str(default)
    if not text.isdecimal() or int(text) < least:
        raise InputError(f"{variable} is {text!r}, but must be a whole number, {least} or more.")
    return int(text) * 10**6


def budget_in_bytes() -> int:
    return bytes_set_by("TNVIZ_DISK_MB", _DEFAULT_MEGABYTES, 0)


def path_for(call: object) -> Path | None:
    """Give the file for a call's result, or None if its arguments cannot be told by contents."""
    pickler = _ByContents(data := io.BytesIO(), protocol=5)
    pickler.fast = True  # or equal arguments would differ by which of their parts are one object
    try:
        pickler.dump((_code_version(), call))
    except (pickle.PicklingError, AttributeError, TypeError, ValueError, RecursionError):
        return None
    return cache_folder() / "results" / f"{hashlib.sha256(data.getbuffer()).hexdigest()}{_SUFFIX}"


def load(path: Path) -> Any:
    """Give the stored result, or None."""
    try:
        result = pickle.loads(gzip.decompress(path.read_bytes()))  # gzip has a checksum
    except Exception:  # a damaged file can raise anything
        return None
    with suppress(OSError):
        os.utime(path)
    return result


def store(path: Path, result: object, size: float, seconds: float) -> None:
    """Store a result of about `size` bytes, if the time that it took is worth that."""
    global _written
    if seconds < _LEAST_SECONDS or size > min(
        _SMALL_BYTES + seconds * _BYTES_A_SECOND, _MOST_BYTES
    ):
        return
    with suppress(OSError):
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        content = gzip.compress(pickle.dumps(result, protocol=5), 0)
        _write_whole(path, content)
        _written += len(content)
        if _written > budget_in_bytes() / 10:
            _written = 0
            _trim(path.parent)


def _write_whole(path: Path, content: bytes) -> None:
    """Write a file so that no reader meets a part of it, and leave nothing if that fails."""
    descriptor, name = tempfile.mkstemp(suffix=_SUFFIX, dir=path.parent)
    draft = Path(name)
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _trim(folder: Path) -> None:
    """Delete the least recently used files, down to nine tenths of the budget."""
    room = 0.9 * budget_in_bytes()
    files = {file: file.stat() for file in folder.glob("*.tnviz-v*")}
    for file in sorted(files, key=lambda each: -files[each].st_mtime):
        if (room := room - files[file].st_size) < 0:
            file.unlink(missing_ok=True)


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
    unconditional = [each for each in requires("tnviz") or [] if ";" not in each]
    names = [re.split(r"[^\w.-]", requirement)[0] for requirement in unconditional]
    return {name: version(name) for name in names}
