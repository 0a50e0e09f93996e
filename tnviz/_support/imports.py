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
    """Import a module under the lock. Once it is imported, calls no longer wait for the lock."""
    with importing:
        return import_module(name)
