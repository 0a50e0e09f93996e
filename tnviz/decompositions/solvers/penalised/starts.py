"""Quick starts for each structure, by SVDs of a tensor whose holes have been filled roughly."""

import math
from collections.abc import Sequence

import numpy as np

from tnviz._support.types import Floats
from tnviz.decompositions.solvers.linalg import leading_vectors, mode_product, unfold

_WEAK = 1e-3  # the size of a column that no SVD gives, beside those of norm 1


def terms_start(tensor: Floats, ranks: Sequence[int], shared: int) -> list[Floats]:
    """Split the tensor into orthogonal terms of these ranks, and keep the strongest."""
    slices = unfold(tensor, shared)
    shape = tensor.shape[:shared] + tensor.shape[shared + 1 :]
    width = max(ranks)
    weights = leading_vectors(slices, len(ranks))
    candidates = []
    for weight, basis in zip(weights.T, weights.T.astype(slices.dtype) @ slices, strict=True):
        sizes, columns = _outer_products(basis.reshape(shape), sum(ranks))
        for first in range(0, len(sizes) - width + 1, width):
            chosen = slice(first, first + width)
            own = [factor[:, chosen] for factor in columns]
            candidates.append((float(np.linalg.norm(sizes[chosen])), weight, sizes[chosen], own))
    candidates.sort(key=lambda candidate: -candidate[0])

    rng = np.random.default_rng(0)
    factors = [_weak((size, sum(ranks)), rng) for size in shape]
    term_factor = _weak((len(slices), len(ranks)), rng)
    first = 0
    for term, (rank, (_, weight, sizes, own)) in enumerate(zip(ranks, candidates, strict=False)):
        term_factor[:, term] = weight
        for factor, vectors in zip(factors, [own[0] * sizes, *own[1:]], strict=True):
            factor[:, first : first + rank] = vectors[:, :rank]
        first += rank
    factors.insert(shared, term_factor)
    return factors


def _outer_products(tensor: Floats, count: int) -> tuple[Floats, list[Floats]]:
    """Give the sizes and the unit vectors of up to `count` orthogonal terms, strongest first."""
    if tensor.ndim == 1:
        size = np.linalg.norm(tensor, axis=0, keepdims=True)
        return size, [tensor[:, None] / (size.item() or 1)]
    matrix = tensor.reshape(len(tensor), -1)
    vectors = leading_vectors(matrix, count)
    rests = vectors.T.astype(matrix.dtype) @ matrix
    if tensor.ndim == 2:
        sizes = np.linalg.norm(rests, axis=1)
        return sizes, [vectors, rests.T / np.where(sizes > 0, sizes, 1)]
    parts = [_outer_products(rest.reshape(tensor.shape[1:]), count) for rest in rests]
    sizes = np.concatenate([own_sizes for own_sizes, _ in parts])
    factors = [vectors.repeat([len(own_sizes) for own_sizes, _ in parts], axis=1)]
    factors += [np.hstack(own) for own in zip(*(columns for _, columns in parts), strict=True)]
    strongest = np.argsort(-sizes, kind="stable")[:count]
    return sizes[strongest], [factor[:, strongest] for factor in factors]


def tucker_start(tensor: Floats, ranks: Sequence[int]) -> list[Floats]:
    """Truncate one mode after another."""
    factors = []
    for mode, rank in enumerate(ranks):
        factors.append(_columns(unfold(tensor, mode), rank))
        tensor = mode_product(tensor, factors[-1].T, mode)
    return [*factors, tensor]


def chain_start(tensor: Floats, bonds: Sequence[int]) -> list[Floats]:
    """Split off one core after another. `bonds` has the one before each mode."""
    closing, second, *later = bonds
    matrix = tensor.reshape(len(tensor), -1)
    columns = _columns(matrix, closing * second)
    cores = [columns.reshape(-1, closing, second).transpose(1, 0, 2)]
    rest = (columns.T @ matrix).reshape(closing, second, -1).transpose(1, 2, 0)
    for size, bond in zip(tensor.shape[1:], later, strict=False):
        matrix = rest.reshape(len(rest) * size, -1)
        columns = _columns(matrix, bond)
        cores.append(columns.reshape(len(rest), size, bond))
        rest = columns.T @ matrix
    return [*cores, rest.reshape(len(rest), -1, closing)]


def flat_start(tensor: Floats, rank: int) -> list[Floats]:
    matrix = tensor.reshape(-1, tensor.shape[-1])
    weights = _columns(matrix.T, rank)
    return [(matrix @ weights).reshape(*tensor.shape[:-1], rank), weights]


def _columns(matrix: Floats, count: int) -> Floats:
    """Give `count` leading singular vectors, with weak random ones where there are too few."""
    vectors = leading_vectors(matrix, count)
    more = _weak((len(matrix), count - vectors.shape[1]), np.random.default_rng(0))
    return np.hstack([vectors, more]).astype(matrix.dtype)


def _weak(shape: tuple[int, int], rng: np.random.Generator) -> Floats:
    return _WEAK / math.sqrt(shape[0]) * rng.standard_normal(shape)
