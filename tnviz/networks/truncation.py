"""How much a recompression may drop."""

import numpy as np

from tnviz.checks import Floats

ROUNDING = 1e-14  # of the summands' norms, which is all that is left when they cancel


def norm_of(array: Floats) -> float:
    """Without squaring, which would overflow or vanish at extreme scales."""
    return float(np.hypot.reduce(array.ravel(), initial=0))


def how_many(shares: Floats, allowed: float) -> int:
    """The fewest leading ones that leave a rest of norm `allowed` at most; at least 1."""
    return max(int((np.hypot.accumulate(np.abs(shares[::-1])) > allowed).sum()), 1)
