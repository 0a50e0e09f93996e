"""How much the cache may hold, which the environment can set in megabytes."""

import os

from tnviz._support.errors import InputError


def memory_bytes() -> int:
    return _bytes_set_by("TNVIZ_MEMORY_MB", default=1000, minimum=200)


def disk_bytes() -> int:
    """Give the budget on disk. With 0, the disk is not used."""
    return _bytes_set_by("TNVIZ_DISK_MB", default=500, minimum=0)


def _bytes_set_by(variable: str, *, default: int, minimum: int) -> int:
    text = os.environ.get(variable) or str(default)
    if not text.isdecimal() or int(text) < minimum:
        raise InputError(f"{variable} is {text!r}, but must be a whole number, {minimum} or more.")
    return int(text) * 10**6
