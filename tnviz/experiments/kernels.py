"""Kernel matrices between two sets of rows. Each function takes rows, columns and γ."""

import numpy as np
from sklearn.metrics.pairwise import pairwise_kernels

from tnviz.checks import Floats
from tnviz.progress import report

_ENTRIES_IN_CACHE = 60_000


def _by_products(name: str, rows: Floats, columns: Floats, gamma: float) -> Floats:
    # With one argument the product is symmetric, and costs half.
    others = None if columns is rows else columns.astype(np.float64)
    return pairwise_kernels(rows.astype(np.float64), others, name, filter_params=True, gamma=gamma)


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


KERNELS = {
    "linear": lambda *args: _by_products("linear", *args),
    "rbf": lambda *args: _by_products("rbf", *args),
    "laplacian": lambda rows, columns, gamma: np.exp(-gamma * city_block_distances(rows, columns)),
}
