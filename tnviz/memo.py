"""Bounded caches for trials, fits and pictures, shared by the app and the command."""

import hashlib
import pickle
import threading
from collections.abc import Callable, Hashable
from typing import Any, Generic, ParamSpec, TypeVar

import numpy as np
from cachetools import LRUCache, cached

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_caches: list[LRUCache[Hashable, Any]] = []
_turns = threading.Condition()


class Memo(Generic[Arguments, Result]):
    """A function that keeps its latest results. Threads that ask at once wait for one call.

    Unlike Streamlit's caches, it can be bounded in bytes and asked what it holds.
    """

    def __init__(self, work: Callable[Arguments, Result], cache: LRUCache[Hashable, Any]) -> None:
        self._cache = cache
        self._work = cached(cache, _key, condition=_turns)(work)
        _caches.append(cache)

    def __call__(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        return self._work(*args, **kwargs)

    def known(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result | None:
        """The result, if it is at hand."""
        with _turns:
            return self._cache.get(_key(*args, **kwargs))


def memo(
    *, entries: int = 0, megabytes: int = 0
) -> Callable[[Callable[Arguments, Result]], Memo[Arguments, Result]]:
    """Keep either so many results or so many megabytes of them."""
    return lambda work: Memo(
        work, LRUCache(entries) if entries else LRUCache(megabytes * 10**6, _bytes_held)
    )


def forget_all() -> None:
    with _turns:
        for cache in _caches:
            cache.clear()


def _key(*args: Any, **kwargs: Any) -> Hashable:
    return *map(_contents, args), *kwargs.items()


def _contents(value: Any) -> Hashable:
    """Data's contents, not their name or identity, decide what may be reused."""
    if isinstance(value, np.ndarray):
        return value.shape, value.dtype, hashlib.sha256(np.ascontiguousarray(value).data).digest()
    return getattr(value, "fingerprint", value)


def _bytes_held(result: object) -> int:
    arrays: list[pickle.PickleBuffer] = []  # handed over without a copy
    rest = pickle.dumps(result, protocol=5, buffer_callback=arrays.append)
    return len(rest) + sum(array.raw().nbytes for array in arrays)
