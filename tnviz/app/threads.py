"""How many threads the numerical libraries get."""

import os

from threadpoolctl import threadpool_limits


def one_thread_each() -> None:
    """On a busy machine BLAS threads wait for each other, and a fit can take 100 times as long.

    One thread also rounds as `tnviz reproduce` does.
    """
    if "OMP_NUM_THREADS" not in os.environ:
        os.environ["OMP_NUM_THREADS"] = "1"  # for the libraries that are not loaded yet
        threadpool_limits(1)
