"""The app's cache of results, which all visitors share within one memory budget.

A result also goes to disk, but only if a page computed it for a visitor who has sent no data of
their own. Any other result is private: it stays in memory, and only while its owner lasts.
"""

import pickle
import threading
import weakref
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from enum import Enum
from functools import partial, update_wrapper
from time import thread_time
from typing import Any, Generic, ParamSpec, TypeVar

import cachetools

from tnviz._support.fingerprints import contents
from tnviz.app.runtime import budgets, disk_cache

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
KeyFunction = Callable[..., Hashable]

_BYTES_OF_A_KEY = 1000  # generous, so that many tiny results count too


def _bytes_held(result: object) -> float:
    """Measure a result. It counts for half the budget at most, or it would displace all others."""
    arrays: list[pickle.PickleBuffer] = []  # handed over without a copy
    rest = pickle.dumps(result, protocol=5, buffer_callback=arrays.append)
    size = _BYTES_OF_A_KEY + len(rest) + sum(array.raw().nbytes for array in arrays)
    return min(size, RESULTS.maxsize / 2)


RESULTS = cachetools.LRUCache[Hashable, Any](budgets.memory_bytes(), _bytes_held)
BLOCKED: set[int] = set()  # the threads that are waiting for another's result


class _Access(threading.Condition):
    """The lock on `RESULTS`, which notes the threads that wait on it for a result."""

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


class _Owner(Enum):
    UNKNOWN = "outside `serving`, as in a callback or a download"
    EVERYONE = "on built-in data"


_ended: list[set[Hashable]] = []
_owner: ContextVar[Private | _Owner] = ContextVar("tnviz_owner", default=_Owner.UNKNOWN)


@contextmanager
def serving(owner: Private | None = None) -> Iterator[None]:
    """Say whose the enclosed work's results are: the `owner`'s, or without one, everyone's."""
    token = _owner.set(owner or _Owner.EVERYONE)
    try:
        yield
    finally:
        _owner.reset(token)


def continue_for(owner: Private) -> None:
    """Make the rest of the work under `serving` private."""
    if _owner.get() is not _Owner.UNKNOWN:
        _owner.set(owner)


def forget_ended() -> bool:
    """Drop the results of every `Private` that is gone, and tell whether there were any."""
    had_any = False
    with _ACCESS:
        while _ended:
            for key in _ended.pop():
                RESULTS.pop(key, None)
                had_any = True
    return had_any


def _by_contents(*args: Any, **kwargs: Any) -> Hashable:
    return contents(args), contents(kwargs)


class cached(Generic[Arguments, Result]):
    """Wrap a function so that its results are kept. Threads that ask at once share one call.

    Two wrappers of one function share their results. Unlike Streamlit's caches, it counts bytes
    without copying, and can be asked what it holds.
    """

    on_disk = True
    least_seconds = 0.0  # that a result counts as having taken

    def __init__(self, work: Callable[Arguments, Result], key: KeyFunction = _by_contents) -> None:
        update_wrapper(self, work)
        self._work = work
        self._key_of_arguments = key
        self._name = f"{work.__module__}.{work.__qualname__}"

    def __call__(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        if _owner.get() is _Owner.UNKNOWN:
            # The data may be anyone's, so the next `forget_ended` drops the result.
            with serving(Private()):
                return self(*args, **kwargs)
        arguments = self._key_of_arguments(*args, **kwargs)
        compute = partial(self._work, *args, **kwargs)
        fetch = partial(self._from_disk_or_computed, arguments, compute)
        return _from_memory((self._work, arguments), fetch)

    def known(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result | None:
        """Give the result if it is in the cache, without computing it."""
        arguments = self._key_of_arguments(*args, **kwargs)
        key = self._work, arguments
        with _ACCESS:
            if key in RESULTS:
                return RESULTS[key]
        disk_key = self._disk_key(arguments)
        result = disk_cache.load(disk_key) if disk_key else None
        if result is None:
            return None
        with _ACCESS:
            return RESULTS.setdefault(key, result)

    def _from_disk_or_computed(self, arguments: Hashable, compute: Callable[[], Result]) -> Result:
        disk_key = self._disk_key(arguments)
        stored = disk_cache.load(disk_key) if disk_key else None
        if stored is not None:
            return stored
        start = thread_time()
        result = compute()
        seconds = max(thread_time() - start, self.least_seconds)
        owner = _owner.get()
        if isinstance(owner, Private):
            owner.keys.add((self._work, arguments))
        elif disk_key and disk_cache.is_worth_storing(_bytes_held(result), seconds):
            disk_cache.store(disk_key, result)
        return result

    def _disk_key(self, arguments: Hashable) -> str | None:
        is_named = "<" not in self._name  # lambdas and local functions can share a name
        if self.on_disk and is_named and budgets.disk_bytes():
            return disk_cache.key_for((self._name, arguments))
        return None


@cachetools.cached(RESULTS, key=lambda key, _fetch: key, condition=_ACCESS)
def _from_memory(_key: Hashable, fetch: Callable[[], Any]) -> Any:
    """Give the result that memory holds under the key, or else fetch it and keep it there."""
    return fetch()


class cached_however_quick(cached[Arguments, Result]):
    """The same, for a result that a page asks `known` about. Without it, the page runs twice."""

    least_seconds = 0.1


class cached_in_memory(cached[Arguments, Result]):
    """Like `cached`, but never on disk: for a result that depends on a file, or is quick."""

    on_disk = False


def cached_by(
    key: KeyFunction,
) -> Callable[[Callable[Arguments, Result]], cached[Arguments, Result]]:
    """Like `cached`, for a function whose result depends only on `key` of its arguments."""
    return lambda work: cached(work, key)
