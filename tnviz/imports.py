"""Slow libraries are imported on first use, and by one thread at a time.

Two threads that enter a package at different depths can each be given a half-made module.
"""

import threading
from functools import cache
from importlib import import_module
from types import ModuleType

importing = threading.RLock()


@cache
def late_import(name: str) -> ModuleType:
    """Only the first calls for a module wait for the lock."""
    with importing:
        return import_module(name)
