"""Filling holes beside TensorLy's masked fits. Run it with `make bench`."""

import warnings
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from completion import PICTURE, faces, sample_photo
from tables import print_table
from tensorly import tucker_to_tensor
from tensorly.decomposition import parafac, tucker
from threadpoolctl import threadpool_limits
from timing import race, ratio

import tnviz
from tnviz._support.types import Floats

SWEEPS = 100  # TensorLy's default


class Reached(Exception):
    pass


def speed_row(
    name: str, x: Floats, share: float, method: str, ranks: Any, smooth: Any
) -> list[str]:
    """Time each side until its error on the hidden entries is within 1% of TensorLy's lowest.

    TensorLy is stopped at its best by the truth, which a user could not do.
    """
    damaged = tnviz.hide(x, share)
    known = ~np.isnan(damaged)
    filled = np.where(known, damaged, np.nanmean(damaged))

    def theirs(sweeps: int) -> Floats:
        options = {"n_iter_max": sweeps, "tol": 0, "mask": known, "random_state": 0}
        if method == "cpd":
            return parafac(filled, ranks, init="random", **options).to_tensor()
        return tucker_to_tensor(tucker(filled, ranks, **options))

    errors = {n: tnviz.recovery_error(x, theirs(n), damaged) for n in (3, 6, 12, 25, 50, SWEEPS)}
    goal = 1.01 * min(errors.values())
    sweeps = next(count for count, error in errors.items() if error <= goal)
    ours = partial(tnviz.complete, damaged, method, ranks, smooth=smooth)
    seen: list[float] = []
    ours(callback=lambda fit: seen.append(tnviz.recovery_error(x, fit, damaged)))
    cells = [name, f"{seen[-1]:.3f} / {min(errors.values()):.3f}"]
    if min(seen) > goal:
        return [*cells, "not reached", ""]
    needed = next(count for count, error in enumerate(seen, 1) if error <= goal)
    to_goal, whole, their_time = race(
        partial(stopped, ours, needed), ours, partial(theirs, sweeps), threads=1, turns=3
    )
    return [*cells, ratio(to_goal, their_time), ratio(whole, their_time)]


def stopped(complete: Callable[..., object], fits: int) -> None:
    """Run until so many fits have been reported."""
    reported = []

    def count(fit: tnviz.Fit) -> None:
        reported.append(fit)
        if len(reported) == fits:
            raise Reached

    try:
        complete(callback=count)
    except Reached:
        return


def speed_rows() -> Iterator[list[str]]:
    kinetic = tnviz.load_bundled("kinetic").values
    temple = sample_photo("china")
    yield speed_row("Kinetic, 90%, CPD 6", kinetic, 0.9, "cpd", 6, None)
    yield speed_row("Kinetic, 90%, Tucker 6", kinetic, 0.9, "tucker", [6] * 4, None)
    yield speed_row("40 faces, 80%, CPD 40", faces(), 0.8, "cpd", 40, PICTURE)
    yield speed_row("40 faces, 80%, Tucker 20", faces(), 0.8, "tucker", [20] * 3, PICTURE)
    yield speed_row("The temple, 80%, CPD 12", temple, 0.8, "cpd", 12, PICTURE)
    yield speed_row("The temple, 80%, Tucker 12", temple, 0.8, "tucker", [12, 12, 3], PICTURE)


def main() -> None:
    warnings.simplefilter("ignore")
    header = ["Case", "Hidden error, ours / TensorLy's", "Speed", "Our whole search"]
    with threadpool_limits(1):
        print_table("To TensorLy's error on the hidden entries", header, speed_rows())


if __name__ == "__main__":
    main()
