"""The starting point for alternating least squares on a sum of terms."""

import numpy as np

from tnviz.checks import Floats
from tnviz.decompositions.linalg import leading_vectors, unfold
from tnviz.decompositions.terms import side_by_side

# Keeps every weight off zero, so that no term starts out dead.
_NUDGE = 1e-2


def svd_start(
    tensor: Floats, terms: int, rank: int, nonnegative: bool, rng: np.random.Generator
) -> list[Floats]:
    """Factors whose terms follow the last mode's top singular vectors. The rest are random."""
    *leading_sizes, samples = tensor.shape
    flat = tensor.reshape(-1, samples)
    mixes = leading_vectors(flat.T, terms)
    mixes = mixes * np.where((mixes**3).sum(axis=0) < 0, -1, 1)
    pictures = (flat @ mixes.astype(flat.dtype)).T.reshape(-1, *leading_sizes)

    stacks = [rng.standard_normal((terms, size, rank)) / np.sqrt(size) for size in leading_sizes]
    for term, picture in enumerate(pictures):
        for stack, columns in zip(stacks, _low_rank(picture, rank), strict=True):
            stack[term] = columns
    weights = _NUDGE * rng.random((samples, terms)) / np.sqrt(samples)
    weights[:, : mixes.shape[1]] += np.maximum(mixes, 0) if nonnegative else mixes
    return [*map(side_by_side, stacks), weights]


def _low_rank(picture: Floats, rank: int) -> list[Floats]:
    """Unit columns for each mode of `picture`, from its truncated SVD."""
    if picture.ndim == 2:
        u, _, v_t = np.linalg.svd(picture, full_matrices=False)
        return [u[:, :rank], v_t[:rank].T]
    return [leading_vectors(unfold(picture, mode), 1) for mode in range(picture.ndim)]
