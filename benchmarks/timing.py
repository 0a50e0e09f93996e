"""Times our code beside a peer's."""

import os
import warnings
from collections.abc import Callable
from statistics import median
from time import perf_counter, sleep

from threadpoolctl import threadpool_limits

# The sweeps are limited on purpose.
warnings.filterwarnings("ignore", "The .* fit did not converge")

# One thread, as in the app. BENCH_THREADS=default adds the libraries' own choice.
THREADS: dict[str, int | None] = {"one thread": 1}
if os.environ.get("BENCH_THREADS") == "default":
    THREADS["default threads"] = None


def race(
    *rivals: Callable[[], object], threads: int | None, turns: int, enough_seconds: float = 2
) -> list[float]:
    """Give each rival's median seconds. They take turns, so that a slow spell hits all alike.

    A rival whose first run takes `enough_seconds` is timed only once, since a run that long
    averages out the machine's short delays.
    """
    seconds: list[list[float]] = [[] for _ in rivals]
    with threadpool_limits(threads):
        for _ in range(turns):
            for work, times in zip(rivals, seconds, strict=True):
                if times and times[0] >= enough_seconds:
                    continue
                if threads != 1:
                    sleep(0.15)  # until the last rival's BLAS threads have stopped spinning
                start = perf_counter()
                work()
                times.append(perf_counter() - start)
    return [median(times) for times in seconds]


def ratio(ours: float, theirs: float) -> str:
    """Write how many times faster we are, and our own time."""
    return f"{theirs / ours:.1f}× ({1000 * ours:,.0f} ms)"
