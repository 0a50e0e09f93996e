"""Linear algebra that several decompositions and features share."""

import math
from collections.abc import Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from tnviz.checks import Floats
from tnviz.imports import importing

Entry = TypeVar("Entry", bound=np.generic)

# Past this size a full eigendecomposition costs far more than the fit it starts.
_LARGEST_EXACT_GRAM = 800
_LARGEST_ANGLE = 1e-6


def unfold(tensor: NDArray[Entry], mode: int, order: str = "C") -> NDArray[Entry]:
    """The mode's fibres as columns: row-major as in TensorLy, or column-major for `order` "F"."""
    moved = np.moveaxis(tensor, mode, 0)
    return moved.reshape(tensor.shape[mode], -1, order="F" if order == "F" else "C")


def low_rank_factors(matrix: Floats, rank: int) -> tuple[Floats, Floats]:
    """A and B of the best A Bᵀ of that rank, with the singular values shared between them."""
    u, values, v_t = np.linalg.svd(matrix, full_matrices=False)
    scales = column_signs(u[:, :rank]) * np.sqrt(values[:rank])
    return u[:, :rank] * scales, v_t[:rank].T * scales


def column_signs(matrices: Floats) -> Floats:
    """Signs (..., 1, columns) that make each column's largest entry positive."""
    largest = np.abs(matrices).argmax(axis=-2, keepdims=True)
    return np.where(np.take_along_axis(matrices, largest, axis=-2) < 0, -1, 1).astype(
        matrices.dtype
    )


def eigenbasis(grams: Floats) -> tuple[Floats, Floats]:
    """Singular values and left singular vectors of M from M Mᵀ, for one Gram matrix or a stack.

    Largest first, with fixed signs.
    """
    values, vectors = np.linalg.eigh(grams.astype(np.float64, copy=False))
    vectors = vectors[..., ::-1]
    return np.sqrt(np.maximum(values[..., ::-1], 0)), vectors * column_signs(vectors)


def leading_eigenvectors(grams: Floats, count: int) -> Floats:
    """The first `count` vectors of `eigenbasis` for a stack, by subspace iteration if that pays.

    A matrix whose result is in doubt gets the full decomposition.
    """
    size, kept = grams.shape[-1], 2 * count + 1
    if 3 * kept > size:
        return eigenbasis(grams)[1][..., :count]
    traces = np.trace(grams, axis1=1, axis2=2)[:, None, None]
    scaled = grams / np.where(traces > 0, traces, 1)
    squared = scaled @ scaled
    span = np.linalg.qr(squared @ np.random.default_rng(0).standard_normal((size, kept)))[0]
    for _ in range(2):
        span = np.linalg.qr(squared @ (squared @ span))[0]
    values, turns = np.linalg.eigh(span.mT @ (scaled @ span))
    values, vectors = values[:, ::-1], span @ turns[..., : -count - 1 : -1]
    # The residual over the gap to the next eigenvalue bounds the angle to the true subspace.
    residuals = np.linalg.norm(scaled @ vectors - vectors * values[:, None, :count], axis=(1, 2))
    doubtful = residuals + 1e-15 >= _LARGEST_ANGLE * (values[:, count - 1] - values[:, count])
    vectors[doubtful] = eigenbasis(grams[doubtful])[1][..., :count]
    return vectors * column_signs(vectors)


def leading_vectors(matrix: Floats, count: int) -> Floats:
    """The top left singular vectors: `count` of them, or as many as the shorter side allows.

    Approximate for a very large matrix, which is enough for the start of an iteration.
    """
    rows, columns = matrix.shape
    if min(rows, columns) > _LARGEST_EXACT_GRAM:
        with importing:
            from sklearn.utils.extmath import randomized_svd

        return randomized_svd(matrix, count, random_state=0)[0]
    if rows <= columns:
        return eigenbasis(matrix @ matrix.T)[1][:, :count]
    return np.linalg.qr(matrix @ eigenbasis(matrix.T @ matrix)[1][:, :count])[0]


def mode_product(tensor: Floats, matrix: Floats, mode: int) -> Floats:
    """tensor ×ₙ matrix, with no copy of the tensor."""
    before, after = tensor.shape[:mode], tensor.shape[mode + 1 :]
    matrix = matrix.astype(tensor.dtype, copy=False)
    if after:
        product = matrix @ tensor.reshape(math.prod(before), tensor.shape[mode], -1)
    else:
        product = tensor.reshape(-1, tensor.shape[mode]) @ matrix.T
    return product.reshape(*before, len(matrix), *after)


def mode_products(tensor: Floats, matrices: Sequence[Floats | None]) -> Floats:
    """The product with each mode's matrix, if it has one. What shrinks the most goes first."""
    given = {mode: matrix for mode, matrix in enumerate(matrices) if matrix is not None}
    for mode in sorted(given, key=lambda mode: np.divide(*given[mode].shape)):
        tensor = mode_product(tensor, given[mode], mode)
    return tensor
