"""Non-negative Tucker and LL1 beside TensorLy, and non-negative weights beside SciPy.

The goal is our error at the default settings, to within a hundredth of itself. Each side is timed
through just the sweeps that it needs, and TensorLy gets the faster of its two starts.
"""

import warnings
from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy.optimize import nnls
from tables import print_table
from tensorly import tucker_to_tensor
from tensorly.decomposition import non_negative_tucker_hals
from threadpoolctl import threadpool_limits
from timing import race, ratio

import tnviz
from tnviz._support.types import Floats
from tnviz.decompositions.solvers.linalg import weights_on

MAX_SWEEPS = 150


def noisy(x: Floats) -> Floats:
    return x + 0.1 * x.std() * np.random.default_rng(1).standard_normal(x.shape)


def tucker_cases() -> Iterator[tuple[str, Floats, list[int]]]:
    draw = np.random.default_rng(7).random
    factors = [draw((60, 4)) ** 2 for _ in range(3)]
    planted = np.einsum("abc,ia,jb,kc->ijk", draw((4, 4, 4)) ** 2, *factors, optimize=True)
    yield "planted 60³, 10% noise", noisy(planted), [4, 4, 4]
    faces = np.moveaxis(tnviz.load_orl().images[5::10, ..., 0], 0, -1)
    yield "40 faces", faces.astype(float), [10, 10, 6]
    yield "pines, every third pixel", tnviz.load_bundled("pines").values[::3, ::3], [8, 8, 4]


def tucker_row(name: str, x: Floats, ranks: list[int]) -> list[str]:
    x = np.ascontiguousarray(x, float)
    ours = partial(tnviz.tucker, x, ranks, nonnegative=True)

    def theirs(start: str, sweeps: int) -> tuple[object, list[float]]:
        options = {"tol": 0, "random_state": 0, "return_errors": True}
        return non_negative_tucker_hals(x, ranks, sweeps, start, **options)

    with threadpool_limits(1):
        fit = ours()
        goal = 1.01 * fit.error
        our_sweeps = next(sweep for sweep, error in enumerate(fit.history, 1) if error <= goal)
        needed = {}
        lowest = np.inf
        for start in ("svd", "random"):
            tucker, errors = theirs(start, MAX_SWEEPS)
            lowest = min(lowest, np.linalg.norm(x - tucker_to_tensor(tucker)) / np.linalg.norm(x))
            if min(errors) <= goal:
                needed[start] = int(np.argmax(np.array(errors) <= goal)) + 1
    their_sweeps = min(needed.values(), default=f"over {MAX_SWEEPS}")
    rivals = [partial(theirs, *entry) for entry in (needed or {"svd": MAX_SWEEPS}).items()]
    to_goal, whole, *their_times = race(
        partial(ours, max_iter=our_sweeps), ours, *rivals, threads=1, turns=3
    )
    return [
        f"{name}, ranks {tuple(ranks)}",
        f"{fit.error:.4f} / {lowest:.4f}",
        f"{our_sweeps} / {their_sweeps}",
        ratio(to_goal, min(their_times)),
        ratio(whole, min(their_times)),
    ]


def ll1_row(missing: float) -> list[str]:
    """TensorLy has no LL1, so the yardstick is our own free fit."""
    draw = np.random.default_rng(7).random
    x = np.einsum("ril,rjl,kr->ijk", draw((3, 60, 3)) ** 2, draw((3, 60, 3)) ** 2, draw((60, 3)))
    x = np.where(draw(x.shape) < missing, np.nan, noisy(x))
    free = partial(tnviz.ll1, x, 3, 3)
    constrained = partial(free, nonnegative=True)
    constrained_time, free_time = race(constrained, free, threads=1, turns=3)
    errors = f"{constrained().error:.4f} / {free().error:.4f}"
    return [f"planted 60³, {missing:.0%} missing", errors, f"{constrained_time / free_time:.1f}×"]


def weights_row(samples: int, entries: int) -> list[str]:
    draw = np.random.default_rng(0).random
    bases = draw((3, entries), np.float32)
    rows = draw((samples, entries), np.float32)

    def by_scipy() -> list[Floats]:
        """It gets the same QR reduction as ours."""
        q, r = np.linalg.qr(bases.T.astype(float))
        return [nnls(r, target)[0] for target in rows @ q.astype(np.float32)]

    ours = partial(weights_on, bases, rows, nonnegative=True)
    our_time, their_time = race(ours, by_scipy, threads=1, turns=7)
    return [f"{samples:,} samples of {entries:,} entries", ratio(our_time, their_time)]


def main() -> None:
    warnings.simplefilter("ignore")
    header = ["Case", "Error, ours / TensorLy's", "Sweeps to the goal", "Speed", "Our whole fit"]
    print_table("Non-negative Tucker", header, (tucker_row(*case) for case in tucker_cases()))
    header = ["Case", "Error, non-negative / free", "Time, in free fits"]
    print_table("Non-negative LL1, 3 terms of rank 3", header, map(ll1_row, (0, 0.2)))
    sizes = (1, 10_304), (40, 10_304), (400, 10_304), (3280, 3072), (438, 66)
    rows = (weights_row(*size) for size in sizes)
    print_table("Non-negative weights on 3 bases, beside SciPy's nnls", ["Case", "Speed"], rows)


if __name__ == "__main__":
    main()
