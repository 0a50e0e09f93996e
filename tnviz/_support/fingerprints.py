"""Identifies a value by its contents."""

import hashlib
from collections.abc import Hashable
from functools import partial
from typing import Any

import numpy as np


def contents(value: Any) -> Hashable:
    """Give a hashable value that is equal for data with equal contents."""
    if isinstance(value, np.ndarray):
        plain = value.view(np.int64) if value.dtype.kind in "mM" else value  # dates have no buffer
        return value.shape, value.dtype, hashlib.sha256(np.ascontiguousarray(plain).data).digest()
    if isinstance(value, partial):
        return value.func, contents(value.args), contents(value.keywords)
    if isinstance(value, dict):
        return contents(list(value.items()))
    if isinstance(value, tuple | list):
        return tuple(map(contents, value))
    return getattr(value, "fingerprint", value)
