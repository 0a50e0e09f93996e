"""How many threads the numerical libraries get."""

import os

from threadpoolctl import threadpool_limits


def one_thread_each() -> None:
    """Limit BLAS to one thread, unless OMP_NUM_THREADS is set.

    On a busy machine its threads wait for each other, and a fit can take 100 times as long. One
    thread also rounds as `tnviz reproduce` does.
    """
    if "OMP_NUM_THREADS" not in os.environ:
        os.environ["OMP_NUM_THREADS"] = "1"  # for the libraries that are not loaded yet
        threadpool_limits(1)
