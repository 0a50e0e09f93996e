"""Linear algebra that several decompositions and features share."""

import itertools
import math
from collections.abc import Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from tnviz._support.imports import late_import
from tnviz._support.types import Floats

Entry = TypeVar("Entry", bound=np.generic)

# Past this size a full eigendecomposition costs far more than the fit it starts.
_LARGEST_EXACT_GRAM = 800
_EXTRA_VECTORS = 15
_POWER_ITERATIONS = 3
_LARGEST_ANGLE = 1e-6
_MAX_BASES_TO_TRY = 3


def unfold(tensor: NDArray[Entry], mode: int, order: str = "C") -> NDArray[Entry]:
    """Put a mode's fibres in columns: row-major as in TensorLy, or column-major for "F"."""
    moved = np.moveaxis(tensor, mode, 0)
    return moved.reshape(tensor.shape[mode], -1, order="F" if order == "F" else "C")


def low_rank_factors(matrix: Floats, rank: int) -> tuple[Floats, Floats]:
    """Find A and B of the best A Bᵀ of that rank, which share the singular values equally."""
    u, values, v_t = np.linalg.svd(matrix, full_matrices=False)
    scales = column_signs(u[:, :rank]) * np.sqrt(values[:rank])
    return u[:, :rank] * scales, v_t[:rank].T * scales


def column_signs(matrices: Floats) -> Floats:
    """Find signs (..., 1, columns) that make each column's largest entry positive."""
    largest = np.take_along_axis(matrices, np.abs(matrices).argmax(-2, keepdims=True), axis=-2)
    return np.where(largest < 0, -1, 1).astype(matrices.dtype)


def column_norms(matrix: Floats) -> Floats:
    largest = np.abs(matrix).max() or 1  # so that no square overflows
    return largest * np.linalg.norm(matrix / largest, axis=0)


def unit_columns(matrix: Floats) -> Floats:
    """Scale each column to norm 1, unless it is zero."""
    norms = column_norms(matrix)
    return matrix / np.where(norms > 0, norms, 1)


def eigenbasis(grams: Floats) -> tuple[Floats, Floats]:
    """Find M's singular values and left singular vectors from M Mᵀ, or from a stack of those.

    The largest come first, and the signs are fixed.
    """
    values, vectors = np.linalg.eigh(grams.astype(np.float64, copy=False))
    vectors = vectors[..., ::-1]
    return np.sqrt(np.maximum(values[..., ::-1], 0)), vectors * column_signs(vectors)


def leading_eigenvectors(grams: Floats, count: int, angle: float = _LARGEST_ANGLE) -> Floats:
    """Find a stack's first `count` eigenvectors, of any sign, by subspace iteration if faster.

    A matrix for which that has not come within `angle` of their span gets the full decomposition.
    """
    size = grams.shape[-1]
    kept = count + 3 + count // 8
    if 2 * kept > size:
        return np.linalg.eigh(grams)[1][..., : -count - 1 : -1]
    traces = np.trace(grams, axis1=1, axis2=2)[:, None, None]
    scaled = grams / np.where(traces > 0, traces, 1)
    squared = scaled @ scaled
    start = np.random.default_rng(0).standard_normal((size, kept))
    span = np.linalg.qr(squared @ start)[0]
    for _ in range(2):
        span = np.linalg.qr(squared @ (squared @ span))[0]
    product = scaled @ span
    values, rotations = np.linalg.eigh(span.mT @ product)
    values = values[:, ::-1]
    rotations = np.ascontiguousarray(rotations[..., : -count - 1 : -1])
    vectors = span @ rotations
    # The residual over the gap to the next eigenvalue bounds the angle to the true subspace.
    missed = (product @ rotations - vectors * values[:, None, :count]).reshape(len(grams), -1)
    residuals = np.sqrt(np.vecdot(missed, missed))
    unconverged = residuals + 1e-15 >= angle * (values[:, count - 1] - values[:, count])
    if unconverged.any():
        vectors[unconverged] = np.linalg.eigh(grams[unconverged])[1][..., : -count - 1 : -1]
    return vectors


def nonnegative_basis(span: Floats) -> Floats:
    """Find non-negative columns that nearly span the same space as these orthonormal ones.

    Each is 1 in a row of its own, where the others are 0. The rows are picked by successive
    projection. If the space has a non-negative basis with such rows, this is usually it.
    """
    rest = span
    rows = []
    for _ in range(span.shape[1]):
        squared_norms = np.vecdot(rest, rest)
        row = squared_norms.argmax()
        rows.append(row)
        rest = rest - np.outer(rest @ rest[row], rest[row] / squared_norms[row])
    return np.maximum(span @ np.linalg.inv(span[rows]), 0)


def is_large(rows: int, columns: int) -> bool:
    """Tell whether `leading_vectors` of such a matrix are approximate."""
    return min(rows, columns) > _LARGEST_EXACT_GRAM


def leading_vectors(matrix: Floats, count: int) -> Floats:
    """Find the top `count` left singular vectors, or as many as the shorter side allows.

    Approximate for a very large matrix, which is enough for the start of an iteration.
    """
    rows, columns = matrix.shape
    if is_large(rows, columns):  # in half the passes of scikit-learn's randomised SVD
        kept = min(count + _EXTRA_VECTORS, rows, columns)
        span = np.random.default_rng(0).standard_normal((columns, kept)).astype(matrix.dtype)
        for side in (matrix.T, matrix) * _POWER_ITERATIONS + (matrix.T,):
            span = np.linalg.qr((span.T @ side).T)[0]
        return span @ np.linalg.svd(matrix.T @ span, full_matrices=False)[2][:count].T
    if rows <= columns:
        return eigenbasis(matrix @ matrix.T)[1][:, :count]
    return np.linalg.qr(matrix @ eigenbasis(matrix.T @ matrix)[1][:, :count])[0]


def mode_product(tensor: Floats, matrix: Floats, mode: int) -> Floats:
    """Compute tensor ×ₙ matrix, without copying the tensor."""
    before = tensor.shape[:mode]
    after = tensor.shape[mode + 1 :]
    matrix = matrix.astype(tensor.dtype, copy=False)
    if after:
        product = matrix @ tensor.reshape(math.prod(before), tensor.shape[mode], -1)
    else:
        product = tensor.reshape(-1, tensor.shape[mode]) @ matrix.T
    return product.reshape(*before, len(matrix), *after)


def mode_products(tensor: Floats, matrices: Sequence[Floats | None]) -> Floats:
    """Multiply each mode by its matrix, unless None. The mode that shrinks most goes first."""
    given = {mode: matrix for mode, matrix in enumerate(matrices) if matrix is not None}
    for mode in sorted(given, key=lambda mode: np.divide(*given[mode].shape)):
        tensor = mode_product(tensor, given[mode], mode)
    return tensor


def weights_on(bases: Floats, samples: Floats, *, nonnegative: bool) -> Floats:
    """Fit each row of `samples` as a weighted sum of the rows of `bases`, ignoring NaN."""
    missing = np.isnan(samples)
    is_whole = ~missing.any(axis=1)
    if is_whole.all():
        return _weights(bases, samples, nonnegative)
    weights = np.full((len(samples), len(bases)), np.nan)
    if is_whole.any():
        weights[is_whole] = _weights(bases, samples[is_whole], nonnegative)
    for row in np.flatnonzero(~is_whole & ~missing.all(axis=1)):
        known = ~missing[row]
        weights[row] = _weights(bases[:, known], samples[None, row, known], nonnegative)[0]
    return weights


def _weights(bases: Floats, samples: Floats, nonnegative: bool) -> Floats:
    # With bases = QR, each sample's problem shrinks from its entries to the number of bases.
    q, r = np.linalg.qr(bases.T.astype(np.float64))
    targets = samples @ q.astype(samples.dtype)
    if not nonnegative:
        return np.linalg.lstsq(r, targets.T)[0].T
    if len(bases) > _MAX_BASES_TO_TRY:
        nnls = late_import("scipy.optimize").nnls
        return np.array([nnls(r, target, maxiter=30 * len(bases))[0] for target in targets])
    # SciPy solves one sample at a time. Trying every set of non-zero weights serves all at once,
    # which from 400 samples on is 2 to 6 times faster: see benchmarks/nonnegative.py.
    supports = itertools.product((0, 1), repeat=len(bases))
    solutions = [np.linalg.lstsq(r * support, targets.T)[0].T for support in supports]
    tried = np.maximum(solutions, 0)
    best = np.linalg.norm(tried @ r.T - targets, axis=2).argmin(axis=0)
    return tried[best, np.arange(len(targets))]
