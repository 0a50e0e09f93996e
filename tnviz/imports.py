"""Slow libraries are imported on first use, and by one thread at a time.

Two threads that enter a package at different depths can each be given a half-made module.
"""

import threading

importing = threading.RLock()
