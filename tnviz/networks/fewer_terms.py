"""Recompresses a CPD, whose one bond cannot be rotated as a tree's can."""

import math
from collections.abc import Sequence

import numpy as np

from tnviz.checks import Floats
from tnviz.imports import importing
from tnviz.networks.contraction import check_dense
from tnviz.networks.truncation import ROUNDING, how_many, norm_of

_MOST_REFITTED, _SWEEPS = 64, 60
_FINEST_REFIT = 1e-6  # of the terms' norms: a refit's error comes from differences of squares


def fewer_terms(factors: Sequence[Floats], tol: float) -> list[Floats]:
    """Factors, with a column for each term, whose tensor is within `tol` of these factors'."""
    lengths = np.array([np.hypot.reduce(factor, axis=0, initial=0) for factor in factors])
    units = [f / np.where(n > 0, n, 1) for f, n in zip(factors, lengths, strict=True)]
    sizes = lengths.prod(axis=0)
    scale = sizes.max() or 1
    sizes = sizes / scale
    kept, weights, norm = _spanning_terms(units, sizes, tol)
    best = [factors[0][:, kept] * weights, *(factor[:, kept] for factor in factors[1:])]
    if tol * norm <= _FINEST_REFIT * sizes.sum():
        return best
    target, too_few = [units[0] * sizes, *units[1:]], 0
    rank = most = min(len(kept) - 1, _MOST_REFITTED)
    while too_few < most:
        if refit := _refitted(target, norm, rank, tol):
            best, most = [scale * refit[0], *refit[1:]], rank - 1
        else:
            too_few = rank
        rank = (too_few + most + 1) // 2
    return best


def _spanning_terms(
    units: Sequence[Floats], sizes: Floats, tol: float
) -> tuple[list[int], Floats, float]:
    """Which terms span the sum, how many times it holds each, and its norm."""
    with importing:
        from scipy.linalg import qr

    coordinates, rows = [_coordinates(unit) for unit in units], 1
    for each in coordinates:
        check_dense("The terms", (rows, *each.shape))
        rows = min(rows * len(each), len(sizes))
    terms = sizes[None]  # as columns, in an orthonormal basis
    for each in coordinates:
        terms = np.linalg.qr((terms[:, None] * each).reshape(-1, len(sizes))).R
    triangle, order = qr(terms, mode="r", pivoting=True)
    total, floor = triangle.sum(axis=1), ROUNDING * sizes.sum()
    count = how_many(total, max(tol * norm_of(total), floor))
    weights = np.linalg.lstsq(triangle[:count, :count], total[:count])[0]
    shares = np.abs(weights) * sizes[order[:count]]
    is_kept = shares >= min(floor, shares.max())  # not those that their copies cancel
    return order[:count][is_kept].tolist(), weights[is_kept], norm_of(total)


def _coordinates(columns: Floats) -> Floats:
    """In an orthonormal basis of their span, which repeated columns do not enlarge."""
    _, values, v_t = np.linalg.svd(columns, full_matrices=False)
    return (values[:, None] * v_t)[: how_many(values, ROUNDING * values[0])]


def _refitted(target: Sequence[Floats], norm: float, rank: int, tol: float) -> list[Floats] | None:
    """Alternating least squares on the factors alone. None if it does not reach `tol`."""
    rng = np.random.default_rng(0)
    fit: list[Floats] = [factor @ rng.standard_normal((factor.shape[1], rank)) for factor in target]
    crosses = np.array([theirs.T @ ours for theirs, ours in zip(target, fit, strict=True)])
    grams = np.array([factor.T @ factor for factor in fit])
    for _ in range(_SWEEPS):
        for mode, factor in enumerate(target):
            cross, gram = (np.delete(each, mode, 0).prod(axis=0) for each in (crosses, grams))
            ridge = 1e-10 * gram.trace() * np.eye(rank)
            fit[mode] = np.linalg.solve(gram + ridge, (factor @ cross).T).T
            crosses[mode], grams[mode] = factor.T @ fit[mode], fit[mode].T @ fit[mode]
        products = grams.prod(axis=0)
        squared = norm**2 - 2 * crosses.prod(axis=0).sum() + products.sum()
        if math.sqrt(max(squared, 0) + ROUNDING * np.abs(products).sum()) <= tol * norm:
            return fit
    return None
