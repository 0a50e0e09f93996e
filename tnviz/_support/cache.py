"""One cache of results within one memory budget, shared by all visitors and the command."""

import pickle
import threading
import weakref
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial, update_wrapper
from pathlib import Path
from time import thread_time
from typing import Any, Generic, ParamSpec, TypeVar

import cachetools

from tnviz._support import disk_cache
from tnviz._support.fingerprints import contents

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
Key = Callable[..., Hashable]

DEFAULT_MEGABYTES, _LEAST_MEGABYTES = 1000, 200
_BYTES_OF_A_KEY = 1000  # generous, so that many tiny results count too


def budget_in_bytes() -> int:
    return disk_cache.bytes_set_by("TNVIZ_MEMORY_MB", DEFAULT_MEGABYTES, _LEAST_MEGABYTES)


def _bytes_held(result: object) -> float:
    """Measure a result. None counts for over half the budget, or it would displace all others."""
    arrays: list[pickle.PickleBuffer] = []  # handed over without a copy
    rest = pickle.dumps(result, protocol=5, buffer_callback=arrays.append)
    size = _BYTES_OF_A_KEY + len(rest) + sum(array.raw().nbytes for array in arrays)
    return min(size, RESULTS.maxsize / 2)


RESULTS = cachetools.LRUCache[Hashable, Any](budget_in_bytes(), _bytes_held)
BLOCKED: set[int] = set()  # the threads that are waiting for another's result


class _Access(threading.Condition):
    def wait(self, timeout: float | None = None) -> bool:
        BLOCKED.add(threading.get_ident())
        try:
            return super().wait(timeout)
        finally:
            BLOCKED.discard(threading.get_ident())


_ACCESS = _Access()


class Private:
    """The keys of one visitor's results, which never go to disk, and leave memory with this."""

    def __init__(self) -> None:
        self.keys: set[Hashable] = set()
        # A finaliser can run in any thread at any moment, so it only notes them.
        weakref.finalize(self, _ended.append, self.keys)


_ended: list[set[Hashable]] = []
# Whose work this thread does: nobody's outside the app, True for everyone's, or one visitor's.
_owner: ContextVar[Private | bool] = ContextVar("tnviz_owner", default=False)


@contextmanager
def serving(owner: Private | None = None) -> Iterator[None]:
    """Let the enclosed work use the disk cache. With an `owner`, it may only read."""
    token = _owner.set(owner or True)
    try:
        yield
    finally:
        _owner.reset(token)


def continue_for(owner: Private) -> None:
    """Make the rest of the work under `serving` private."""
    if _owner.get():
        _owner.set(owner)


def forget_ended() -> bool:
    """Drop the results of every `Private` that is gone, and say if there was one."""
    with _ACCESS:
        had_any = bool(_ended)
        while _ended:
            for key in _ended.pop():
                RESULTS.pop(key, None)
    return had_any


def _arguments(*args: Any, **kwargs: Any) -> Hashable:
    return contents(args), contents(kwargs)


class cached(Generic[Arguments, Result]):
    """Decorate a function so that its results are kept. Threads that ask at once share one call.

    Unlike Streamlit's caches, it counts bytes without copying, and can be asked what it holds.
    """

    on_disk = True

    def __init__(self, work: Callable[Arguments, Result], key: Key = _arguments) -> None:
        update_wrapper(self, work)
        self._work = work
        self._key: Key = lambda *args, **kwargs: (work, key(*args, **kwargs))
        self._name = f"{work.__module__}.{work.__qualname__}"
        self._call = cachetools.cached(RESULTS, lambda key, _: key, condition=_ACCESS)(
            self._load_or_compute
        )

    def __call__(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        return self._call(self._key(*args, **kwargs), partial(self._work, *args, **kwargs))

    def known(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result | None:
        """Give the result if it is in the cache, without computing it."""
        key = self._key(*args, **kwargs)
        with _ACCESS:
            if key in RESULTS:
                return RESULTS[key]
        if (path := self._path(key)) and (result := disk_cache.load(path)) is not None:
            with _ACCESS:
                return RESULTS.setdefault(key, result)
        return None

    def _load_or_compute(self, key: Hashable, compute: Callable[[], Result]) -> Result:
        path = self._path(key)
        if path and (result := disk_cache.load(path)) is not None:
            return result
        start, result = thread_time(), compute()
        if isinstance(owner := _owner.get(), Private):
            owner.keys.add(key)
        elif path:
            disk_cache.store(path, result, _bytes_held(result), thread_time() - start)
        return result

    def _path(self, key: Any) -> Path | None:
        is_named = "<" not in self._name  # lambdas and local functions can share a name
        if _owner.get() and self.on_disk and is_named and disk_cache.budget_in_bytes():
            return disk_cache.path_for((self._name, key[1]))
        return None


def cached_by(key: Key) -> Callable[[Callable[Arguments, Result]], cached[Arguments, Result]]:
    """The same, for a function whose result depends only on `key` of its arguments."""
    return lambda work: cached(work, key)


class cached_in_memory(cached[Arguments, Result]):
    """The same, for a function whose result depends on more than its arguments and our code."""

    on_disk = False


def forget_all() -> None:
    with _ACCESS:
        RESULTS.clear()
