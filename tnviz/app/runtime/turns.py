"""Shares the cores between visitors: first pictures first, and the rest evenly.

A page's own work runs in its visitor's thread, and further work on a pool. Both pause at their
reports of progress while every core has more urgent work. Work that waits for another's result
holds no core, or it would block that other.
"""

import threading
import time
from bisect import bisect
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import copy_context
from typing import NamedTuple

from joblib import cpu_count

from tnviz._support.progress import listening
from tnviz.app.runtime.cache import BLOCKED

CORES = cpu_count()
# Seconds of work after which a page's own work drops a level. At the last it ranks as background.
_LEVELS = (0.25, 1, 4)
_SLICE = 0.5  # seconds of work after which work of the last level goes to the back of its queue
_SILENCE = 0.5  # seconds without a report after which a thread holds no core
_PAUSE = 0.01  # seconds between two looks at the queue
_POOL = ThreadPoolExecutor(CORES, "tnviz background")
Waiting = Callable[[bool], object]  # is told whether the work must wait, and may raise to end it


class _Rank(NamedTuple):
    """The lower goes first."""

    level: int
    since: float


class Turn:
    """A thread's place among those at work. One that is silent for a while holds no core."""

    def __init__(self, *, is_background: bool = False) -> None:
        self._min_level = len(_LEVELS) if is_background else 0
        self._start = time.thread_time()
        self._slices = 0
        self.seen = time.monotonic()
        self.rank = _Rank(self._min_level, since=self.seen)

    def take(self, waiting: Waiting) -> None:
        """Return once fewer threads than there are cores come before this one."""
        self._update_rank()
        while True:
            self.seen = time.monotonic()
            ahead = self._threads_ahead()
            waiting(ahead >= CORES)
            if ahead < CORES:
                return
            time.sleep(min(_PAUSE * ahead / CORES, _SILENCE / 2))  # a long queue looks less often

    def _update_rank(self) -> None:
        used = time.thread_time() - self._start
        level = max(bisect(_LEVELS, used), self._min_level)
        slices = int(used / _SLICE)
        since = self.rank.since
        if level == len(_LEVELS) and slices != self._slices:
            self._slices = slices
            since = time.monotonic()
        self.rank = _Rank(level, since)

    def _threads_ahead(self) -> int:
        with _lock:
            return sum(
                other.rank < self.rank and other.seen > self.seen - _SILENCE
                for other, thread in _turns.items()
                if thread not in BLOCKED
            )


_turns: dict[Turn, int] = {}  # with its thread
_lock = threading.Lock()


@contextmanager
def in_turn(waiting: Waiting, *, is_background: bool = False) -> Iterator[None]:
    """Make the enclosed work wait for its turn whenever it reports progress."""
    turn = Turn(is_background=is_background)
    with _lock:
        _turns[turn] = threading.get_ident()
    try:
        with listening(lambda *_: turn.take(waiting), alone=True):
            yield
    finally:
        with _lock:
            _turns.pop(turn, None)


def run_in_background(jobs: Sequence[Callable[[], object]], waiting: Waiting) -> None:
    """Run the jobs on the pool, and wait for them. They stop if `waiting` or one of them raises.

    The calling thread gives up its own turn, and does not take it back.
    """
    is_abandoned = threading.Event()

    def stop_if_abandoned(_must_wait: bool) -> None:
        if is_abandoned.is_set():
            raise CancelledError

    def run(job: Callable[[], object]) -> None:
        stop_if_abandoned(False)
        with in_turn(stop_if_abandoned, is_background=True):
            job()

    with _lock:
        for turn, thread in list(_turns.items()):
            if thread == threading.get_ident():
                del _turns[turn]
    futures = [_POOL.submit(copy_context().run, run, job) for job in jobs]
    try:
        while unfinished := wait(futures, timeout=10 * _PAUSE).not_done:
            waiting(not any(future.running() for future in unfinished))
        for future in futures:
            future.result()
    finally:
        is_abandoned.set()
