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

import numpy as np
from scaling import peak_bytes
from scipy.io import loadmat
from tables import print_table
from tensorly import cp_to_tensor
from tensorly.decomposition import non_negative_parafac_hals, parafac
from threadpoolctl import threadpool_limits
from timing import THREADS, race, ratio

import tnviz
from tnviz._support.cache import forget_all
from tnviz._support.types import Floats

MOST_SWEEPS = 2048


def planted(shape: tuple[int, ...], missing: float, signed: bool = False) -> Floats:
    rng = np.random.default_rng(0)
    draw = rng.standard_normal if signed else rng.random
    x = np.einsum("ir,jr,kr->ijk", *(draw((size, 4)) for size in shape))
    x += 0.05 * np.sqrt(np.square(x).mean()) * rng.standard_normal(shape)
    return np.where(rng.random(shape) < missing, np.nan, x)


def cases(folder: Path) -> Iterator[tuple[str, Floats, int, bool]]:
    claus, sugar = loadmat(folder / "claus.mat"), loadmat(folder / "sugar.mat")["X"]
    x, gap = claus["X"], claus["EmAx"].T.astype(int) - claus["ExAx"].astype(int)
    scattered = np.random.default_rng(0).random(x.shape) < 0.2
    yield "claus without its scatter", np.where(gap > 10, x, np.nan), 3, False
    yield "claus, 20% missing at random", np.where(scattered, np.nan, x), 3, False
    yield "sugar", sugar, 4, False
    yield "planted 60³, 20% missing", planted((60, 60, 60), 0.2), 4, False
    yield "the same with signed factors", planted((60, 60, 60), 0.2, signed=True), 4, False
    yield "claus, non-negative", x, 3, True
    yield "sugar's complete part, non-negative", sugar[:, 9:], 4, True
    yield "planted 60³, non-negative", planted((60, 60, 60), 0), 4, True


def tensorly_fit(x: Floats, rank: int, nonnegative: bool, start: str, sweeps: int) -> object:
    if nonnegative:
        return non_negative_parafac_hals(x, rank, sweeps, start, tol=0, random_state=0)
    return parafac(np.nan_to_num(x), rank, sweeps, start, tol=0, random_state=0, mask=~np.isnan(x))


def fewest(reaches: Callable[[int], bool]) -> int | None:
    """Find by bisection the fewest sweeps that reach the goal, to within 5%."""
    high = next((2**n for n in range(MOST_SWEEPS.bit_length()) if reaches(2**n)), None)
    low = (high or 0) // 2
    while high and high - low > max(1, high // 20):
        low, high = (low, middle) if reaches(middle := (low + high) // 2) else (middle, high)
    return high


def row(name: str, x: Floats, rank: int, nonnegative: bool) -> list[str]:
    ours = partial(tnviz.cpd, x, rank, nonnegative=nonnegative)
    theirs, known = partial(tensorly_fit, x, rank, nonnegative), ~np.isnan(x)
    with threadpool_limits(1):
        goal = 1.001 * ours().error

        def reaches(start: str, sweeps: int) -> bool:
            residual = (x - cp_to_tensor(theirs(start, sweeps)))[known]
            return bool(np.linalg.norm(residual) <= goal * np.linalg.norm(x[known]))

        sweeps = next(n for n in count(1) if ours(max_iter=n).error <= goal)
        needed = {start: fewest(partial(reaches, start)) for start in ("svd", "random")}
    reaching = {start: n for start, n in needed.items() if n} or {"random": MOST_SWEEPS}
    rivals = [
        partial(ours, max_iter=sweeps),
        ours,
        *(partial(theirs, *e) for e in reaching.items()),
    ]
    times = [race(*rivals, threads=threads, turns=5) for threads in THREADS.values()]
    peer = min(reaching.values()) if any(needed.values()) else f"over {MOST_SWEEPS}"
    cells = [ratio(each[at], min(each[2:])) for at in (0, 1) for each in times]
    return [f"{name}, rank {rank}", f"{goal:.5f}", f"{sweeps} / {peer}", *cells]


def growth(name: str, missing: float, nonnegative: bool) -> list[str]:
    tensors = planted((60, 60, 60), missing), planted((129, 129, 130), missing)
    sizes = [partial(tnviz.cpd, x, 4, nonnegative=nonnegative, max_iter=20) for x in tensors]
    times = [race(*sizes, threads=threads, turns=5) for threads in THREADS.values()]
    return [name, *(f"{large / small:.1f}×" for small, large in (*times, map(peak_bytes, sizes)))]


def main() -> None:
    warnings.simplefilter("ignore")
    if not (folder := os.environ.get("TNVIZ_TEST_FILES")):
        raise SystemExit("Set TNVIZ_TEST_FILES to a folder with claus.mat and sugar.mat.")
    header = ["Case", "Error", "Sweeps, ours / TensorLy's", *THREADS]
    header += [f"Our whole default fit, {name}" for name in THREADS]
    print_table("Holes and non-negativity", header, (row(*case) for case in cases(Path(folder))))
    rows = [growth("20% missing", 0.2, False), growth("non-negative", 0, True)]
    print_table("20 sweeps at ten times the entries", ["Case", *THREADS, "Peak memory"], rows)

    sugar = loadmat(Path(folder) / "sugar.mat")["X"]

    def halves() -> None:
        for rank in range(1, 7):
            tnviz.cpd(sugar, rank, nonnegative=True)
            tnviz.split_half(sugar, rank, 0, nonnegative=True)

    def advice() -> None:
        tnviz.suggest_rank(sugar, mode=0, nonnegative=True, highest=6)

    one_fit = partial(tensorly_fit, sugar, 4, False, "svd", 100)
    *ours, theirs = race(halves, advice, one_fit, threads=1, turns=3, before_each_turn=forget_all)
    names = "Fits and split halves", "suggest_rank"
    rows = [[name, f"{t:.1f} s", f"{t / theirs:.1f}"] for name, t in zip(names, ours, strict=True)]
    print_table("Sugar at ranks 1 to 6", ["Work", "Time", "In default fits of TensorLy"], rows)


if __name__ == "__main__":
    main()
