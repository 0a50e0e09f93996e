"""How often `suggest_rank` finds a planted rank, doubts, or errs. Run it with `make accuracy`."""

from collections import Counter
from itertools import product

import numpy as np
from tables import print_table

import tnviz
from tnviz._support.progress import listening
from tnviz._support.types import Floats

NOISES = (0, 0.1, 0.25, 0.5, 1)
SEEDS = (100, 101)
KINDS = ("smooth", "smooth with holes", "unequal", "positive", "small and positive")


def planted(kind: str, rank: int, noise: float, seed: int) -> Floats:
    rng = np.random.default_rng([seed, rank])
    if kind.startswith("smooth"):
        x = tnviz.planted_tensor(rank, noise, seed + 10 * rank)
        missing = 0.2 if "holes" in kind else 0
        return np.where(rng.random(x.shape) < missing, np.nan, x)
    shape = (20, 15, 12) if "small" in kind else (40, 36, 30)
    draw = rng.random if "positive" in kind else rng.standard_normal
    sizes = np.geomspace(1, 0.2 if kind == "unequal" else 1, rank)
    x = np.einsum("r,ir,jr,kr->ijk", sizes, *(draw((size, rank)) for size in shape))
    return x + noise * np.sqrt(np.square(x).mean()) * rng.standard_normal(shape)


def row(kind: str) -> list[str]:
    outcomes = Counter[tuple[bool, bool]]()
    for rank, noise, seed in product(range(1, 9), NOISES, SEEDS):
        x = planted(kind, rank, noise, seed)
        advice = tnviz.suggest_rank(x, nonnegative="positive" in kind)
        outcomes[advice.is_clear, advice.rank == rank] += 1
    return [kind, *(str(outcomes[outcome]) for outcome in product((True, False), repeat=2))]


if __name__ == "__main__":
    header = ["Terms", "Sure, right", "Sure, wrong", "Unsure, guess right", "Unsure, guess wrong"]
    with listening(lambda *_: None):
        print_table("Ranks 1 to 8, at noise up to 100%", header, map(row, KINDS))
