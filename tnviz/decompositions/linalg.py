"""Linear algebra that several decompositions and features share."""

import numpy as np

from tnviz.checks import Floats

# Past this size a full eigendecomposition costs far more than the fit it starts.
_LARGEST_EXACT_GRAM = 800


def unfold(tensor: Floats, mode: int) -> Floats:
    """The mode's fibres as columns, in row-major order, as TensorLy unfolds."""
    return np.moveaxis(tensor, mode, 0).reshape(tensor.shape[mode], -1)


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


def leading_vectors(matrix: Floats, count: int) -> Floats:
    """The top left singular vectors: `count` of them, or as many as the shorter side allows.

    Approximate for a very large matrix, which is enough for the start of an iteration.
    """
    rows, columns = matrix.shape
    if min(rows, columns) > _LARGEST_EXACT_GRAM:
        from sklearn.utils.extmath import randomized_svd  # slow to import, rarely needed

        return randomized_svd(matrix, count, random_state=0)[0]
    if rows <= columns:
        return eigenbasis(matrix @ matrix.T)[1][:, :count]
    return np.linalg.qr(matrix @ eigenbasis(matrix.T @ matrix)[1][:, :count])[0]
