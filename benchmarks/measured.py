"""The CPD with holes or non-negativity beside TensorLy's. Run it with `make bench`.

The goal is our error at the default settings, to within a thousandth. Each side is timed through
just the sweeps that it needs, and TensorLy gets the faster of its two usual starts.
"""

import os
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from pathlib import Path
from time import process_time
from typing import NamedTuple

import numpy as np
from scaling import peak_bytes
from scipy.io import loadmat
from tables import print_table
from tensorly.cp_tensor import CPTensor
from tensorly.decomposition import non_negative_parafac_hals, parafac
from threadpoolctl import threadpool_limits
from timing import THREADS, race, ratio

import tnviz
from tnviz._support.types import Floats

MAX_SWEEPS = 2048
TURNS = 3


class Case(NamedTuple):
    name: str
    x: Floats
    rank: int
    nonnegative: bool = False


def planted(shape: tuple[int, ...], missing: float, signed: bool = False) -> Floats:
    rng = np.random.default_rng(0)
    draw = rng.standard_normal if signed else rng.random
    x = np.einsum("ir,jr,kr->ijk", *(draw((size, 4)) for size in shape))
    x += 0.05 * np.sqrt(np.square(x).mean()) * rng.standard_normal(shape)
    return np.where(rng.random(shape) < missing, np.nan, x)


def cases(folder: Path) -> Iterator[Case]:
    variables = loadmat(folder / "claus.mat")
    claus = variables["X"]
    sugar = loadmat(folder / "sugar.mat")["X"]
    gap = variables["EmAx"].T.astype(int) - variables["ExAx"].astype(int)
    is_hidden = np.random.default_rng(0).random(claus.shape) < 0.2
    yield Case("claus without its scatter", np.where(gap > 10, claus, np.nan), 3)
    yield Case("claus, 20% missing at random", np.where(is_hidden, np.nan, claus), 3)
    yield Case("sugar", sugar, 4)
    yield Case("planted 60³, 20% missing", planted((60, 60, 60), 0.2), 4)
    yield Case("the same with signed factors", planted((60, 60, 60), 0.2, signed=True), 4)
    yield Case("claus, non-negative", claus, 3, nonnegative=True)
    yield Case("sugar's complete part, non-negative", sugar[:, 9:], 4, nonnegative=True)
    yield Case("planted 60³, non-negative", planted((60, 60, 60), 0), 4, nonnegative=True)


def tensorly_fit(
    case: Case, start: str | CPTensor, sweeps: int, callback: Callable | None = None
) -> CPTensor:
    """Fit by TensorLy. Only its `parafac` takes a callback."""
    if case.nonnegative:
        return non_negative_parafac_hals(case.x, case.rank, sweeps, start, tol=0, random_state=0)
    # It calls back only if it keeps the errors, which the timed runs are spared.
    watching = {"callback": callback, "return_errors": True} if callback else {}
    values = np.nan_to_num(case.x)
    known = ~np.isnan(case.x)
    return parafac(values, case.rank, sweeps, start, tol=0, random_state=0, mask=known, **watching)


def reaches(goal: float, x: Floats, fit: CPTensor) -> bool:
    known = ~np.isnan(x)
    residual = (x - fit.to_tensor())[known]
    return bool(np.linalg.norm(residual) <= goal * np.linalg.norm(x[known]))


def tensorly_sweeps(case: Case, start: str, goal: float) -> int | None:
    """Count the sweeps that TensorLy needs, in one run that stops at the goal."""
    if case.nonnegative:
        fit = start
        for sweeps in range(1, MAX_SWEEPS + 1):
            fit = tensorly_fit(case, fit, 1)
            if reaches(goal, case.x, fit):
                return sweeps
        return None
    reached: list[bool] = []  # the start, then each sweep

    def watch(fit: CPTensor, _error: float) -> bool:
        reached.append(reaches(goal, case.x, fit))
        return reached[-1]

    tensorly_fit(case, start, MAX_SWEEPS, watch)
    return len(reached) - 1 if reached[-1] else None


def faster_run(case: Case, goal: float) -> tuple[Callable[[], object], str]:
    """Give TensorLy's run to the goal from the faster of its starts, and its sweeps."""
    runs = {}
    for start in ("svd", "random"):
        sweeps = tensorly_sweeps(case, start, goal)
        if sweeps is None:
            continue
        run = partial(tensorly_fit, case, start, sweeps)
        began = process_time()
        fit = run()
        runs[process_time() - began] = run, str(sweeps)
        assert reaches(goal + 1e-6, case.x, fit), "TensorLy's timed run falls short of the goal."
    if not runs:
        return partial(tensorly_fit, case, "random", MAX_SWEEPS), f"over {MAX_SWEEPS}"
    return runs[min(runs)]


def speed_row(case: Case) -> list[str]:
    ours = partial(tnviz.cpd, case.x, case.rank, nonnegative=case.nonnegative)
    with threadpool_limits(1):
        goal = 1.001 * ours().error
        our_sweeps = next(sweeps for sweeps in count(1) if ours(max_iter=sweeps).error <= goal)
        theirs, their_sweeps = faster_run(case, goal)
    to_goal = []
    whole = []
    for threads in THREADS.values():
        short_time, whole_time, their_time = race(
            partial(ours, max_iter=our_sweeps), ours, theirs, threads=threads, turns=TURNS
        )
        to_goal.append(ratio(short_time, their_time))
        whole.append(ratio(whole_time, their_time))
    name = f"{case.name}, rank {case.rank}"
    return [name, f"{goal:.5f}", f"{our_sweeps} / {their_sweeps}", *to_goal, *whole]


def growth_row(name: str, missing: float, nonnegative: bool) -> list[str]:
    tensors = planted((60, 60, 60), missing), planted((129, 129, 130), missing)
    fits = [partial(tnviz.cpd, x, 4, nonnegative=nonnegative, max_iter=20) for x in tensors]
    pairs = [race(*fits, threads=threads, turns=TURNS) for threads in THREADS.values()]
    pairs.append([peak_bytes(fit) for fit in fits])
    return [name, *(f"{large / small:.1f}×" for small, large in pairs)]


def sugar_rows(sugar: Floats) -> Iterator[list[str]]:
    def halves() -> None:
        for rank in range(1, 7):
            tnviz.cpd(sugar, rank, nonnegative=True)
            tnviz.split_half(sugar, rank, 0, nonnegative=True)

    advice = partial(tnviz.suggest_rank, sugar, mode=0, nonnegative=True, highest=6)
    one_fit = partial(tensorly_fit, Case("sugar", sugar, 4), "svd", 100)
    *our_times, their_time = race(halves, advice, one_fit, threads=1, turns=TURNS)
    for name, seconds in zip(("Fits and split halves", "suggest_rank"), our_times, strict=True):
        yield [name, f"{seconds:.1f} s", f"{seconds / their_time:.1f}"]


def main() -> None:
    warnings.simplefilter("ignore")
    if not os.environ.get("TNVIZ_TEST_FILES"):
        raise SystemExit("Set TNVIZ_TEST_FILES to a folder with claus.mat and sugar.mat.")
    folder = Path(os.environ["TNVIZ_TEST_FILES"])

    header = ["Case", "Error", "Sweeps, ours / TensorLy's", *THREADS]
    header += [f"Our whole default fit, {name}" for name in THREADS]
    print_table("Holes and non-negativity", header, map(speed_row, cases(folder)))

    rows = [growth_row("20% missing", 0.2, False), growth_row("non-negative", 0, True)]
    print_table("20 sweeps at ten times the entries", ["Case", *THREADS, "Peak memory"], rows)

    header = ["Work", "Time", "In default fits of TensorLy"]
    print_table("Sugar at ranks 1 to 6", header, sugar_rows(loadmat(folder / "sugar.mat")["X"]))


if __name__ == "__main__":
    main()
