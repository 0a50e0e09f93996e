"""Bounded caches of results, shared by all visitors and the command."""

import hashlib
import pickle
import threading
from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, Generic, ParamSpec, TypeVar

import numpy as np
from cachetools import LRUCache, cached

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_BYTES_OF_A_KEY = 1000  # generous, so that many tiny results count too

_caches: list[LRUCache[Hashable, Any]] = []
_turns = threading.Condition()


class Memo(Generic[Arguments, Result]):
    """A function that keeps its latest results. Threads that ask at once wait for one call.

    Unlike Streamlit's caches, it counts bytes without copying, and can be asked what it holds.
    """

    def __init__(self, work: Callable[Arguments, Result], cache: LRUCache[Hashable, Any]) -> None:
        self._cache, self._key = cache, partial(_key, work)
        self._work = cached(cache, self._key, condition=_turns)(work)

    def __call__(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        return self._work(*args, **kwargs)

    def known(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result | None:
        """The result, if it is at hand."""
        key = self._key(*args, **kwargs)
        with _turns:
            return self._cache.get(key)


class Store:
    """Decorates any number of functions, whose results then share its room."""

    def __init__(self, cache: LRUCache[Hashable, Any]) -> None:
        self._cache = cache
        _caches.append(cache)

    def __call__(self, work: Callable[Arguments, Result]) -> Memo[Arguments, Result]:
        return Memo(work, self._cache)


def memo(*, entries: int = 0, megabytes: int = 0) -> Store:
    """Keep so many megabytes of results; one that is larger is kept alone.

    `entries` is only for results whose size no visitor can choose.
    """
    room = megabytes * 10**6
    if entries:
        return Store(LRUCache(entries))
    return Store(LRUCache(room, lambda result: min(_bytes_held(result), room)))


def forget_all() -> None:
    with _turns:
        for cache in _caches:
            cache.clear()


def _key(work: object, /, *args: Any, **kwargs: Any) -> Hashable:
    return work, contents(args), contents(kwargs)


def contents(value: Any) -> Hashable:
    """Data's contents, not their name or identity, decide what may be reused."""
    if isinstance(value, np.ndarray):
        return value.shape, value.dtype, hashlib.sha256(np.ascontiguousarray(value).data).digest()
    if isinstance(value, dict):
        return contents(list(value.items()))
    if isinstance(value, tuple | list):
        return tuple(map(contents, value))
    return getattr(value, "fingerprint", value)


def _bytes_held(result: object) -> int:
    arrays: list[pickle.PickleBuffer] = []  # handed over without a copy
    rest = pickle.dumps(result, protocol=5, buffer_callback=arrays.append)
    return _BYTES_OF_A_KEY + len(rest) + sum(array.raw().nbytes for array in arrays)
