"""Starting points for alternating least squares on a sum of terms."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from tnviz.checks import Floats
from tnviz.decompositions.linalg import leading_vectors, mode_products, unfold
from tnviz.decompositions.sketch import Sketch
from tnviz.decompositions.terms import side_by_side, used_columns

# Keeps every weight off zero, so that no term starts out dead.
_NUDGE = 1e-2
_POWER_ITERATIONS = 6


def svd_start(
    sketch: Sketch, ranks: Sequence[int], nonnegative: bool, rng: np.random.Generator
) -> tuple[list[Floats], float]:
    """Factors whose terms follow the last mode's top singular vectors. The rest are random.

    With them comes the error that those vectors leave of a tensor of norm 1, which no fit can
    beat. It is given as 1 if there are no other vectors, as it then says nothing.
    """
    terms, rank = len(ranks), max(ranks)
    flat = sketch.values.reshape(-1, sketch.values.shape[-1])
    mixes = sketch.lengthened(leading_vectors(flat.T, terms))
    mixes = mixes * np.where((mixes**3).sum(axis=0) < 0, -1, 1)
    samples = len(mixes)
    pictures = sketch.mixed(mixes).reshape(-1, *sketch.values.shape[:-1])
    floor = math.sqrt(max(1 - np.square(pictures).sum(dtype=np.float64), 0))

    stacks = _following(pictures, terms, rank, rng)
    weights = _NUDGE * rng.random((samples, terms)) / np.sqrt(samples)
    weights[:, : mixes.shape[1]] += np.maximum(mixes, 0) if nonnegative else mixes
    return [*_factors(stacks, ranks), weights], floor if terms < min(flat.shape) else 1.0


def further_starts(
    tensor: Floats, ranks: Sequence[int], nonnegative: bool, rng: np.random.Generator
) -> Iterator[list[Floats]]:
    """Without end."""
    if tensor.ndim == 3 and sum(ranks) <= min(tensor.shape[:2]):
        yield _pencil_start(tensor.astype(np.float64), ranks, nonnegative, rng)
    while True:
        yield random_start(tensor.shape, ranks, nonnegative, rng)


def random_start(
    shape: Sequence[int], ranks: Sequence[int], nonnegative: bool, rng: np.random.Generator
) -> list[Floats]:
    weights = rng.standard_normal((shape[-1], len(ranks))) / np.sqrt(shape[-1])
    stacks = _random_stacks(shape[:-1], len(ranks), max(ranks), rng)
    return [*_factors(stacks, ranks), np.abs(weights) if nonnegative else weights]


def _pencil_start(
    tensor: Floats, ranks: Sequence[int], nonnegative: bool, rng: np.random.Generator
) -> list[Floats]:
    """The exact factors, if there are any and `ranks` fall.

    Two random mixes of the slices are A D Bᵀ and A E Bᵀ with diagonal D and E. So one times the
    other's inverse has A's columns as eigenvectors, and one eigenvalue for each term.
    """
    terms, samples = len(ranks), tensor.shape[-1]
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
    pictures = np.moveaxis(tensor @ np.linalg.pinv(weights).T, -1, 0)
    return [*_factors(_following(pictures, terms, max(ranks), rng), ranks), weights]


def _following(pictures: Floats, terms: int, rank: int, rng: np.random.Generator) -> list[Floats]:
    """For each leading mode, (terms, size, rank). Terms beyond the pictures are random."""
    stacks = _random_stacks(pictures.shape[1:], terms, rank, rng)
    for stack, columns in zip(stacks, _low_rank(pictures, rank), strict=True):
        stack[: len(pictures)] = columns
    return stacks


def _random_stacks(
    sizes: Sequence[int], terms: int, rank: int, rng: np.random.Generator
) -> list[Floats]:
    return [rng.standard_normal((terms, size, rank)) / np.sqrt(size) for size in sizes]


def _factors(stacks: Sequence[Floats], ranks: Sequence[int]) -> list[Floats]:
    # A column that starts at zero in every mode stays there, which gives a term its own rank.
    return [side_by_side(stack) * used_columns(ranks) for stack in stacks]


def _low_rank(pictures: Floats, rank: int) -> list[Floats]:
    """Each picture's top singular vectors in each of its modes: (pictures, size, rank)."""
    if pictures.ndim != 3:
        modes = range(pictures.ndim - 1)
        return [np.stack([leading_vectors(unfold(p, mode), 1) for p in pictures]) for mode in modes]
    if rank > 1:
        u, _, v_t = np.linalg.svd(pictures, full_matrices=False)
        return [u[..., :rank], v_t[:, :rank].mT]
    # For the CPD's many pictures, full SVDs would cost as much as the fit.
    rows = np.vecdot(pictures, pictures).argmax(axis=1)
    v = pictures[np.arange(len(pictures)), rows, :, None]
    for _ in range(_POWER_ITERATIONS):
        u = _unit(pictures @ v)
        v = _unit(pictures.mT @ u)
    return [u, v]


def _unit(columns: Floats) -> Floats:
    columns = np.where(columns.any(axis=1, keepdims=True), columns, 1)
    columns = columns / np.abs(columns).max(axis=1, keepdims=True)  # so that no square underflows
    return columns / np.linalg.norm(columns, axis=1, keepdims=True)
