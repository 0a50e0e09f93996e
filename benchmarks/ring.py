"""The tensor ring beside TensorLy's `tensor_ring_als`, at equal error.

The goal is within a hundredth of the higher of the two errors that the default settings reach.
Each side is timed through just the sweeps that it needs to get there, from its random start.
TensorLy is timed with its default solver, and with its faster normal equations.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np
from tables import print_table
from tensorly.decomposition import tensor_ring_als
from threadpoolctl import threadpool_limits
from timing import race, ratio

import tnviz
from tnviz._support.types import Floats


def cases() -> Iterator[tuple[str, Floats, int]]:
    faces = tnviz.load_orl().images[..., 0]
    stack = np.moveaxis(faces[::10], 0, -1)
    yield "a face, 14 × 8 × 92", faces[0].reshape(14, 8, 92), 4
    yield "a face, 14 × 8 × 23 × 4", faces[0].reshape(14, 8, 23, 4), 6
    yield "40 faces", stack, 2
    yield "40 faces", stack, 4
    yield "40 faces", stack, 8
    yield "pines, every third pixel", tnviz.load_bundled("pines").values[::3, ::3], 5
    draw = np.random.default_rng(0).standard_normal
    planted = np.einsum("aib,bjc,ckd,dla->ijkl", *draw((4, 3, 20, 3)), optimize=True)
    yield "planted 20⁴, 10% noise", planted + 0.1 * planted.std() * draw(planted.shape), 3


def their_errors(x: Floats, rank: int) -> list[float]:
    """Give TensorLy's error after each sweep. Its two solvers take the same steps."""
    errors: list[float] = []
    tensor_ring_als(
        x, rank, "normal_eq", random_state=0, callback=lambda _, error: errors.append(error)
    )
    return errors[1:]  # the first is that of the start


def row(name: str, x: Floats, rank: int) -> list[str]:
    x = np.ascontiguousarray(x, float)
    ours = partial(tnviz.tensor_ring, x, rank)
    with threadpool_limits(1):
        our_error = ours().error
        errors = their_errors(x, rank)
        goal = 1.01 * max(our_error, errors[-1])
        their_sweeps = next(sweeps for sweeps, error in enumerate(errors, 1) if error <= goal)
        # A later start may be the one that wins, so the fit's history does not tell.
        our_sweeps = next(sweeps for sweeps in range(1, 101) if ours(max_iter=sweeps).error <= goal)
    theirs = partial(tensor_ring_als, x, rank, n_iter_max=their_sweeps, tol=0, random_state=0)
    to_goal, whole, default, normal = race(
        partial(ours, max_iter=our_sweeps),
        ours,
        theirs,
        partial(theirs, ls_solve="normal_eq"),
        threads=1,
        turns=3,
    )
    return [
        f"{name}, bonds of {rank}",
        f"{our_error:.4f} / {errors[-1]:.4f}",
        ratio(to_goal, default),
        ratio(to_goal, normal),
        ratio(whole, normal),
    ]


def main() -> None:
    header = [
        "Case",
        "Error, ours / TensorLy's",
        "Beside its default",
        "Beside its normal equations",
        "Our whole fit, beside those",
    ]
    print_table("The tensor ring", header, (row(*case) for case in cases()))


if __name__ == "__main__":
    main()
