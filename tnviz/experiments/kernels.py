"""Kernel matrices between two sets of rows. Each function takes rows, columns and γ."""

from collections.abc import Callable
from functools import partial

import numpy as np
from sklearn.metrics.pairwise import pairwise_kernels

from tnviz.checks import Floats
from tnviz.progress import report

_ENTRIES_IN_CACHE = 60_000
_FEW_FEATURES = 500


def _by_products(name: str, rows: Floats, columns: Floats, gamma: float) -> Floats:
    # With one argument the product is symmetric, and costs half.
    others = None if columns is rows else columns.astype(np.float64)
    return pairwise_kernels(rows.astype(np.float64), others, name, filter_params=True, gamma=gamma)


def _rbf(rows: Floats, columns: Floats, gamma: float) -> Floats:
    if rows.shape[1] > _FEW_FEATURES:
        return _by_products("rbf", rows, columns, gamma)
    # Passes over the kernel now cost more than the product, so one product gives the exponents.
    a, b = (each.astype(np.float64) * gamma**0.5 for each in (rows, columns))
    left = np.column_stack([2 * a, -np.vecdot(a, a), np.ones(len(a))])
    exponents = left @ np.column_stack([b, np.ones(len(b)), -np.vecdot(b, b)]).T
    return np.exp(exponents, out=exponents)


def city_block_distances(rows: Floats, columns: Floats) -> Floats:
    """Σ|a − b| for every pair, as Σa + Σb − 2 Σ min(a, b).

    In blocks that stay in the processor's cache this is over twice as fast as SciPy's `cdist`.
    """
    step = max(1, _ENTRIES_IN_CACHE // rows.shape[1])
    is_symmetric, ones = columns is rows, np.ones(rows.shape[1], rows.dtype)
    overlaps = np.zeros((len(rows), len(columns)), rows.dtype)
    for start in range(0, len(columns), step):
        report("Comparing images", start / len(columns))
        block = columns[start : start + step]
        smaller = np.empty_like(block)
        for row in range(start if is_symmetric else 0, len(rows)):
            overlaps[row, start : start + step] = np.minimum(block, rows[row], out=smaller) @ ones
    if is_symmetric:
        overlaps = np.tril(overlaps) + np.tril(overlaps, -1).T
    return (rows @ ones)[:, None] + columns @ ones - 2 * overlaps


KERNELS: dict[str, Callable[[Floats, Floats, float], Floats]] = {
    "linear": partial(_by_products, "linear"),
    "rbf": _rbf,
    "laplacian": lambda rows, columns, gamma: np.exp(-gamma * city_block_distances(rows, columns)),
}
