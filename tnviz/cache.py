"""One cache of results within one memory budget, shared by all visitors and the command."""

import hashlib
import os
import pickle
import threading
from collections.abc import Callable, Hashable
from functools import partial, update_wrapper
from typing import Any, Generic, ParamSpec, TypeVar

import cachetools
import numpy as np

from tnviz.errors import InputError

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

DEFAULT_MEGABYTES, _LEAST_MEGABYTES = 1000, 200
_BYTES_OF_A_KEY = 1000  # generous, so that many tiny results count too


def budget_in_bytes() -> int:
    text = os.environ.get("TNVIZ_MEMORY_MB") or str(DEFAULT_MEGABYTES)
    if not text.isdecimal() or int(text) < _LEAST_MEGABYTES:
        raise InputError(
            f"TNVIZ_MEMORY_MB is {text!r}, but must be a whole number, {_LEAST_MEGABYTES} or more."
        )
    return int(text) * 10**6


def _bytes_held(result: object) -> float:
    """Measure a result. None counts for over half the budget, or it would displace all others."""
    arrays: list[pickle.PickleBuffer] = []  # handed over without a copy
    rest = pickle.dumps(result, protocol=5, buffer_callback=arrays.append)
    size = _BYTES_OF_A_KEY + len(rest) + sum(array.raw().nbytes for array in arrays)
    return min(size, RESULTS.maxsize / 2)


RESULTS = cachetools.LRUCache[Hashable, Any](budget_in_bytes(), _bytes_held)
ACCESS = threading.Condition()


class cached(Generic[Arguments, Result]):
    """Decorate a function so that its results are kept. Threads that ask at once share one call.

    Unlike Streamlit's caches, it counts bytes without copying, and can be asked what it holds.
    """

    def __init__(self, work: Callable[Arguments, Result]) -> None:
        update_wrapper(self, work)
        self._key: Any = lambda *args, **kwargs: (work, contents(args), contents(kwargs))
        self._work = cachetools.cached(RESULTS, self._key, condition=ACCESS)(work)

    def __call__(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        return self._work(*args, **kwargs)

    def known(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result | None:
        """Give the result if it is in the cache, without computing it."""
        key = self._key(*args, **kwargs)
        with ACCESS:
            return RESULTS.get(key)


def forget_all() -> None:
    with ACCESS:
        RESULTS.clear()


def contents(value: Any) -> Hashable:
    """Make a cache key from a value's contents, so that equal data share their results."""
    if isinstance(value, np.ndarray):
        return value.shape, value.dtype, hashlib.sha256(np.ascontiguousarray(value).data).digest()
    if isinstance(value, partial):
        return value.func, contents(value.args), contents(value.keywords)
    if isinstance(value, dict):
        return contents(list(value.items()))
    if isinstance(value, tuple | list):
        return tuple(map(contents, value))
    return getattr(value, "fingerprint", value)
