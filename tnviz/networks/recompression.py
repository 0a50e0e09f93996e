"""Shrinks the bonds of a sum of networks: a tree's by SVDs, and a CPD's by dropping terms."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from tnviz._support.errors import InputError
from tnviz._support.imports import late_import
from tnviz._support.types import Floats
from tnviz.networks import graph
from tnviz.networks.contraction import check_dense
from tnviz.networks.graph import Topology
from tnviz.networks.loop_recompression import recompressed_with_loops
from tnviz.networks.refitting import Cores

_MOST_REFITTED, _SWEEPS = 64, 60
_FINEST_REFIT = 1e-6  # relative to the terms' norms; a refit cannot measure a smaller error
_ROUNDING = 1e-14  # relative to the summands' norms: what is left when they cancel


def recompressed(topology: Topology, summands: Sequence[Cores], tol: float) -> Cores:
    """Give the cores of one network within `tol` of the sum, by the method that suits its graph."""
    for name in topology:
        if not all(np.isfinite(summand[name]).all() for summand in summands):
            raise InputError(f"Core {name!r} holds NaN or infinite values, but must hold none.")
    if not graph.is_tree(topology):
        if len(graph.bonds(topology)) == 1:
            return _recompressed_cpd(topology, summands, tol)
        return recompressed_with_loops(topology, summands, tol)
    tree = graph.spanning_tree(topology)
    cores, summed_norms = _orthogonalised(topology, tree, summands)
    norm = _norm(cores[next(iter(tree))])
    # The bonds' errors are orthogonal to each other, so their squares add.
    allowed = max(tol * norm / math.sqrt(max(len(tree) - 1, 1)), _ROUNDING * summed_norms)
    _truncate(topology, tree, cores, allowed)
    return cores


def _orthogonalised(
    topology: Topology, tree: Mapping[str, str | None], summands: Sequence[Cores]
) -> tuple[Cores, float]:
    """Move all of the sum's norm into the root. Also give the sum of the summands' norms.

    It goes from the leaves up and block by block, so no fused core is ever dense.
    """
    cores: Cores = {}
    r_factors: dict[str, list[Floats]] = {}  # for a bond, each summand's columns of the R factor
    for name, upward in reversed(list(tree.items())):
        indices = topology[name]
        below = {
            axis: r_factors.pop(index) for axis, index in enumerate(indices) if index in r_factors
        }
        first = summands[0][name]
        shape = [len(below[a][0]) if a in below else n for a, n in enumerate(first.shape)]
        if upward is not None:
            up = indices.index(upward)
            widths = [summand[name].shape[up] for summand in summands]
            shape[up] = sum(widths)
        check_dense(f"Core {name!r}", shape)
        blocks = (
            _multiplied(summand[name], {axis: each[at] for axis, each in below.items()})
            for at, summand in enumerate(summands)
        )
        if upward is not None:
            cores[name], rest = _split(np.concatenate(list(blocks), up), up)
            r_factors[upward] = np.split(rest, np.cumsum(widths)[:-1], axis=1)
    cores[name], summed_norms = np.zeros(shape), 0.0
    for block in blocks:
        cores[name] += block
        summed_norms += _norm(block)
    return cores, summed_norms


def _truncate(
    topology: Topology, tree: Mapping[str, str | None], cores: Cores, allowed: float
) -> None:
    """Move the norm round the tree, and truncate each bond by an SVD on the way down."""
    cores_of = graph.cores_by_index(topology)

    def move_norm(source: str, bond: str, allowed: float | None) -> None:
        (target,) = set(cores_of[bond]) - {source}
        cores[source], rest = _split(cores[source], topology[source].index(bond), allowed)
        cores[target] = _multiplied(cores[target], {topology[target].index(bond): rest})

    path: list[tuple[str, str]] = []  # from the root's child to the core that holds the norm
    for name, bond in tree.items():
        if bond is not None:
            (parent,) = set(cores_of[bond]) - {name}
            while path and path[-1][0] != parent:
                move_norm(*path.pop(), None)
            move_norm(parent, bond, allowed)
            path.append((name, bond))
    while path:
        move_norm(*path.pop(), None)


def _split(core: Floats, axis: int, allowed: float | None = None) -> tuple[Floats, Floats]:
    """Factor a core into an orthonormal one and a matrix on `axis`, with an error of `allowed`."""
    moved = np.moveaxis(core, axis, -1)
    matrix = moved.reshape(-1, moved.shape[-1])
    if allowed is None:
        columns, rest = np.linalg.qr(matrix)
    else:
        u, values, v_t = np.linalg.svd(matrix, full_matrices=False)
        kept = _rank_to_keep(values, allowed)
        columns, rest = u[:, :kept], values[:kept, None] * v_t[:kept]
    return np.moveaxis(columns.reshape(*moved.shape[:-1], -1), -1, axis), rest


def _multiplied(core: Floats, matrices: Mapping[int, Floats]) -> Floats:
    core = core.astype(np.float64, copy=False)
    for axis, matrix in matrices.items():
        core = np.moveaxis(np.tensordot(matrix, core, (1, axis)), 0, axis)
    return core


def _recompressed_cpd(topology: Topology, summands: Sequence[Cores], tol: float) -> Cores:
    (bond,) = graph.bonds(topology)
    axes = {name: indices.index(bond) for name, indices in topology.items()}
    cores = {
        name: np.concatenate([np.moveaxis(s[name], axis, -1) for s in summands], -1, dtype=float)
        for name, axis in axes.items()
    }
    factors = _fewer_terms([core.reshape(-1, core.shape[-1]) for core in cores.values()], tol)
    return {
        name: np.moveaxis(factor.reshape(*core.shape[:-1], -1), -1, axes[name])
        for (name, core), factor in zip(cores.items(), factors, strict=True)
    }


def _fewer_terms(factors: Sequence[Floats], tol: float) -> list[Floats]:
    """Find CPD factors with fewer columns, whose tensor is within `tol` of the given one."""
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
    """Find terms that span the sum. Give them, their coefficients and the sum's norm."""
    coordinates, rows = [_coordinates(unit) for unit in units], 1
    for each in coordinates:
        check_dense("The terms", (rows, *each.shape))
        rows = min(rows * len(each), len(sizes))
    terms = sizes[None]  # as columns, in an orthonormal basis
    for each in coordinates:
        terms = np.linalg.qr((terms[:, None] * each).reshape(-1, len(sizes))).R
    triangle, order = late_import("scipy.linalg").qr(terms, mode="r", pivoting=True)
    total, floor = triangle.sum(axis=1), _ROUNDING * sizes.sum()
    count = _rank_to_keep(total, max(tol * _norm(total), floor))
    weights = np.linalg.lstsq(triangle[:count, :count], total[:count])[0]
    shares = np.abs(weights) * sizes[order[:count]]
    is_kept = shares >= min(floor, shares.max())  # drop the terms that cancel against their copies
    return order[:count][is_kept].tolist(), weights[is_kept], _norm(total)


def _coordinates(columns: Floats) -> Floats:
    """Express columns in an orthonormal basis of their span, to which repeats add nothing."""
    _, values, v_t = np.linalg.svd(columns, full_matrices=False)
    return (values[:, None] * v_t)[: _rank_to_keep(values, _ROUNDING * values[0])]


def _refitted(target: Sequence[Floats], norm: float, rank: int, tol: float) -> list[Floats] | None:
    """Fit a CPD of lower rank by ALS on the factors alone, or give None if it misses `tol`."""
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
        if math.sqrt(max(squared, 0) + _ROUNDING * np.abs(products).sum()) <= tol * norm:
            return fit
    return None


def _norm(array: Floats) -> float:
    """Compute the norm without squaring, which would overflow or vanish at extreme scales."""
    return float(np.hypot.reduce(array.ravel(), initial=0))


def _rank_to_keep(shares: Floats, allowed: float) -> int:
    """Count the leading values to keep, at least 1, so that the rest have norm ≤ `allowed`."""
    return max(int((np.hypot.accumulate(np.abs(shares[::-1])) > allowed).sum()), 1)
