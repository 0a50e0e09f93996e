"""Starting points for alternating least squares on a sum of terms."""

import math
from collections.abc import Collection, Iterator, Sequence
from copy import copy

import numpy as np

from tnviz._support.types import Floats
from tnviz.decompositions.base.terms import by_term, side_by_side, used_columns
from tnviz.decompositions.solvers.als_rows import RowSweep
from tnviz.decompositions.solvers.als_sweep import AlsSweep, Sketch
from tnviz.decompositions.solvers.linalg import (
    leading_vectors,
    mode_products,
    nonnegative_basis,
    unfold,
    unit_columns,
)

# Keeps every weight off zero, since a term with zero weights would never change.
_WEIGHT_NOISE = 1e-2
_POWER_ITERATIONS = 6
_ORTHOGONAL_SWEEPS = 3


def svd_start(
    sketch: Sketch, ranks: Sequence[int], nonnegative: bool, rng: np.random.Generator
) -> tuple[list[Floats], float]:
    """Start from the last mode's top singular vectors. Any further terms are random.

    Also give a lower bound on the error: what those vectors leave of a tensor of norm 1. If they
    are all the vectors there are, the bound comes from another mode.
    """
    terms = len(ranks)
    flat = sketch.values.reshape(-1, sketch.values.shape[-1])
    mixes = sketch.decompress(leading_vectors(flat.T, terms))
    mixes = mixes * np.where((mixes**3).sum(axis=0) < 0, -1, 1)
    samples = len(mixes)
    bases = sketch.weighted_sums(mixes).reshape(-1, *sketch.values.shape[:-1])
    floor = math.sqrt(max(1 - np.square(bases).sum(dtype=np.float64), 0))

    stacks = _stacks_from(bases, terms, max(ranks), rng)
    weights = _WEIGHT_NOISE * rng.random((samples, terms)) / np.sqrt(samples)
    weights[:, : mixes.shape[1]] += np.maximum(mixes, 0) if nonnegative else mixes
    if terms >= min(flat.shape):
        floor = _leading_floor(sketch.values, sum(ranks))
    return [*_factors(stacks, ranks), weights], floor


def _leading_floor(tensor: Floats, columns: int) -> float:
    """Bound the error by what so many singular vectors leave of the shortest mode with more.

    Without such a leading mode there is no bound to judge a fit by, and this gives 1.
    """
    sides = {mode: min(size, tensor.size // size) for mode, size in enumerate(tensor.shape[:-1])}
    longer = [mode for mode, side in sides.items() if side > columns]
    if not longer:
        return 1.0
    fibres = unfold(tensor, min(longer, key=sides.__getitem__))
    kept = leading_vectors(fibres, columns).T.astype(fibres.dtype) @ fibres
    return math.sqrt(max(1 - np.square(kept).sum(dtype=np.float64), 0))


def further_starts(
    tensor: Floats, ranks: Sequence[int], nonnegative: bool, rng: np.random.Generator
) -> Iterator[list[Floats]]:
    """Yield starts without end: an algebraic one where it applies, and then random ones."""
    if tensor.ndim == 3 and sum(ranks) <= min(tensor.shape[:2]):
        yield _pencil_start(tensor.astype(np.float64), ranks, nonnegative, rng)
    constrained = [tensor.ndim - 1] if nonnegative else []
    while True:
        yield random_start(tensor.shape, ranks, constrained, rng)


def random_start(
    shape: Sequence[int],
    ranks: Sequence[int],
    nonnegative: Collection[int],
    rng: np.random.Generator,
) -> list[Floats]:
    """Draw Gaussian factors, without their signs in the non-negative modes."""
    weights = rng.standard_normal((shape[-1], len(ranks))) / np.sqrt(shape[-1])
    stacks = _random_stacks(shape[:-1], len(ranks), max(ranks), rng)
    factors = [*_factors(stacks, ranks), weights]
    for mode in nonnegative:
        factors[mode] = np.abs(factors[mode])
    return factors


def nonnegative_start(
    free: Sequence[Floats], ranks: Sequence[int], nonnegative: Collection[int]
) -> list[Floats]:
    """Rewrite each term of a free LL1 with columns that are as nearly non-negative as can be."""
    a, b, weights = (by_term(factor, len(ranks)).copy() for factor in free)
    constrained, other = (a, b) if 0 in nonnegative else (b, a)
    for term, rank in enumerate(ranks):
        matrix = constrained[term] @ other[term].T
        # The term's sign goes by its weights if those are constrained, and else by its matrix.
        signed = weights[term] if 2 in nonnegative else matrix
        if np.vdot(signed, np.abs(signed)) < 0:
            matrix = -matrix
            weights[term] *= -1
        columns = nonnegative_basis(leading_vectors(matrix, rank))
        constrained[term, :, :rank] = columns
        other[term, :, :rank] = np.linalg.lstsq(columns, matrix)[0].T
    factors = [side_by_side(stack) for stack in (a, b, weights)]
    for mode in nonnegative:
        factors[mode] = np.maximum(factors[mode], 0)
    return factors


def orthogonal_start(
    sweep: AlsSweep | RowSweep, shape: Sequence[int], rank: int, rng: np.random.Generator
) -> list[Floats]:
    """Start a CPD at random, with a few unconstrained sweeps from orthogonalised factors.

    Those keep two terms from sharing one component, where sweeps would stall for long.
    """
    sweep = copy(sweep)
    sweep.nonnegative = ()
    factors: list[Floats] = [rng.standard_normal((size, rank)) for size in shape]
    for _ in range(_ORTHOGONAL_SWEEPS):
        factors = [
            np.linalg.qr(factor)[0] if len(factor) >= rank else unit_columns(factor)
            for factor in factors
        ]
        factors = sweep(factors).factors
    return factors


def oriented(start: list[Floats], nonnegative: Collection[int]) -> list[Floats]:
    """Make the constrained factors non-negative, by moving signs to a free mode if there is one."""
    factors = list(start)
    free = next((mode for mode in range(len(start)) if mode not in nonnegative), None)
    for mode in nonnegative:
        if start[mode].min() >= 0:
            continue
        signs = np.where((start[mode] * np.abs(start[mode])).sum(axis=0) < 0, -1, 1)
        factors[mode] = np.maximum(start[mode] * signs, 0)
        if free is not None:  # which in LL1 has several columns to a term
            factors[free] = factors[free] * signs.repeat(start[free].shape[1] // len(signs))
    return factors


def _pencil_start(
    tensor: Floats, ranks: Sequence[int], nonnegative: bool, rng: np.random.Generator
) -> list[Floats]:
    """Compute the exact factors, if there are any. `ranks` must be in falling order.

    Two random mixes of the slices are A D Bᵀ and A E Bᵀ with diagonal D and E. So one times the
    other's inverse has A's columns as eigenvectors, and one eigenvalue for each term.
    """
    terms = len(ranks)
    samples = tensor.shape[-1]
    spans = [leading_vectors(unfold(tensor, mode), sum(ranks)).T for mode in (0, 1)]
    core = mode_products(tensor, [*spans, None])
    first, second = (core @ rng.standard_normal(samples) for _ in range(2))
    values, vectors = np.linalg.eig(first @ np.linalg.pinv(second))
    order = np.argsort(values.real)
    widest_gaps = np.argsort(-np.diff(values.real[order]))[: terms - 1]
    groups = sorted(np.split(order, np.sort(widest_gaps) + 1), key=len, reverse=True)
    separated = np.tensordot(np.linalg.pinv(vectors), core, 1).real
    weights = np.hstack([leading_vectors(unfold(separated[group], -1), 1) for group in groups])
    weights = np.abs(weights) if nonnegative else weights
    bases = np.moveaxis(tensor @ np.linalg.pinv(weights).T, -1, 0)
    return [*_factors(_stacks_from(bases, terms, max(ranks), rng), ranks), weights]


def _stacks_from(bases: Floats, terms: int, rank: int, rng: np.random.Generator) -> list[Floats]:
    """Factor the bases into (terms, size, rank) for each mode. Any further terms are random."""
    stacks = _random_stacks(bases.shape[1:], terms, rank, rng)
    for stack, columns in zip(stacks, _low_rank(bases, rank), strict=True):
        stack[: len(bases)] = columns
    return stacks


def _random_stacks(
    sizes: Sequence[int], terms: int, rank: int, rng: np.random.Generator
) -> list[Floats]:
    return [rng.standard_normal((terms, size, rank)) / np.sqrt(size) for size in sizes]


def _factors(stacks: Sequence[Floats], ranks: Sequence[int]) -> list[Floats]:
    # A column that starts at zero in every mode stays there, which gives a term its own rank.
    return [side_by_side(stack) * used_columns(ranks) for stack in stacks]


def _low_rank(bases: Floats, rank: int) -> list[Floats]:
    """Find each basis's top singular vectors in each of its modes: (bases, size, rank)."""
    if bases.ndim != 3:
        modes = range(bases.ndim - 1)
        return [
            np.stack([leading_vectors(unfold(basis, mode), 1) for basis in bases]) for mode in modes
        ]
    if rank > 1:
        u, _, v_t = np.linalg.svd(bases, full_matrices=False)
        return [u[..., :rank], v_t[:, :rank].mT]
    # For the CPD's many bases, full SVDs would cost as much as the fit.
    rows = np.vecdot(bases, bases).argmax(axis=1)
    v = bases[np.arange(len(bases)), rows, :, None]
    for _ in range(_POWER_ITERATIONS):
        u = _unit(bases @ v)
        v = _unit(bases.mT @ u)
    return [u, v]


def _unit(columns: Floats) -> Floats:
    columns = np.where(columns.any(axis=1, keepdims=True), columns, 1)
    columns = columns / np.abs(columns).max(axis=1, keepdims=True)  # so that no square underflows
    return columns / np.linalg.norm(columns, axis=1, keepdims=True)
