"""Shrinks the one bond of a sum of CPDs: it drops the terms that others span, and then refits."""

import math
from collections.abc import Sequence

import numpy as np

from tnviz._support.imports import late_import
from tnviz._support.types import Floats
from tnviz.networks.contraction import check_dense, safe_norm
from tnviz.networks.graph import Cores, Graph
from tnviz.networks.tree_recompression import ROUNDING, rank_to_keep

_MAX_REFITTED_RANK = 64
_SWEEPS = 60
_MIN_TOL = 1e-6  # relative to the terms' norms; a refit cannot measure a smaller error


def recompressed_cpd(graph: Graph, summands: Sequence[Cores], tol: float) -> Cores:
    """Give cores within `tol` of a sum whose graph has one bond, which all cores share."""
    (bond,) = graph.bonds
    bond_axes = {name: axes.index(bond) for name, axes in graph.cores.items()}
    joined = {}
    for name, axis in bond_axes.items():
        blocks = [np.moveaxis(summand[name], axis, -1) for summand in summands]
        joined[name] = np.concatenate(blocks, -1, dtype=float)
    factors = _fewer_terms([core.reshape(-1, core.shape[-1]) for core in joined.values()], tol)
    return {
        name: np.moveaxis(factor.reshape(*core.shape[:-1], -1), -1, bond_axes[name])
        for (name, core), factor in zip(joined.items(), factors, strict=True)
    }


def _fewer_terms(factors: Sequence[Floats], tol: float) -> list[Floats]:
    """Find CPD factors with fewer columns, whose tensor is within `tol` of the given one."""
    lengths = np.array([np.hypot.reduce(factor, axis=0, initial=0) for factor in factors])
    divisors = np.where(lengths > 0, lengths, 1)
    units = [factor / divisor for factor, divisor in zip(factors, divisors, strict=True)]
    strengths = lengths.prod(axis=0)
    scale = strengths.max() or 1
    strengths = strengths / scale
    kept, weights, norm = _spanning_terms(units, strengths, tol)
    best = [factors[0][:, kept] * weights, *(factor[:, kept] for factor in factors[1:])]
    if tol * norm <= _MIN_TOL * strengths.sum():
        return best

    # Bisect for the lowest rank whose refit is within the tolerance.
    target = [units[0] * strengths, *units[1:]]
    too_low = 0
    rank = highest = min(len(kept) - 1, _MAX_REFITTED_RANK)
    while too_low < highest:
        refit = _refitted(target, norm, rank, tol)
        if refit:
            best = [scale * refit[0], *refit[1:]]
            highest = rank - 1
        else:
            too_low = rank
        rank = (too_low + highest + 1) // 2
    return best


def _spanning_terms(
    units: Sequence[Floats], strengths: Floats, tol: float
) -> tuple[list[int], Floats, float]:
    """Find terms that span the sum. Give them, their coefficients and the sum's norm."""
    coordinates = [_coordinates(unit) for unit in units]
    rows = 1
    for factor in coordinates:
        check_dense("The terms", (rows, *factor.shape))
        rows = min(rows * len(factor), len(strengths))
    terms = strengths[None]  # as columns, in an orthonormal basis
    for factor in coordinates:
        terms = np.linalg.qr((terms[:, None] * factor).reshape(-1, len(strengths))).R
    triangle, order = late_import("scipy.linalg").qr(terms, mode="r", pivoting=True)
    total = triangle.sum(axis=1)
    norm = safe_norm(total)
    floor = ROUNDING * strengths.sum()
    count = rank_to_keep(total, max(tol * norm, floor))
    weights = np.linalg.lstsq(triangle[:count, :count], total[:count])[0]
    shares = np.abs(weights) * strengths[order[:count]]
    is_kept = shares >= min(floor, shares.max())  # drop the terms that cancel against their copies
    return order[:count][is_kept].tolist(), weights[is_kept], norm


def _coordinates(columns: Floats) -> Floats:
    """Express columns in an orthonormal basis of their span, to which repeats add nothing."""
    _, values, v_t = np.linalg.svd(columns, full_matrices=False)
    return (values[:, None] * v_t)[: rank_to_keep(values, ROUNDING * values[0])]


def _refitted(target: Sequence[Floats], norm: float, rank: int, tol: float) -> list[Floats] | None:
    """Fit a CPD of lower rank by ALS on the factors alone, or give None if it misses `tol`."""
    rng = np.random.default_rng(0)
    fit: list[Floats] = [factor @ rng.standard_normal((factor.shape[1], rank)) for factor in target]
    crosses = np.array([theirs.T @ ours for theirs, ours in zip(target, fit, strict=True)])
    grams = np.array([factor.T @ factor for factor in fit])
    for _ in range(_SWEEPS):
        for mode, factor in enumerate(target):
            cross = np.delete(crosses, mode, 0).prod(axis=0)
            gram = np.delete(grams, mode, 0).prod(axis=0)
            ridge = 1e-10 * gram.trace() * np.eye(rank)
            fit[mode] = np.linalg.solve(gram + ridge, (factor @ cross).T).T
            crosses[mode] = factor.T @ fit[mode]
            grams[mode] = fit[mode].T @ fit[mode]
        products = grams.prod(axis=0)
        squared = norm**2 - 2 * crosses.prod(axis=0).sum() + products.sum()
        if math.sqrt(max(squared, 0) + ROUNDING * np.abs(products).sum()) <= tol * norm:
            return fit
    return None
