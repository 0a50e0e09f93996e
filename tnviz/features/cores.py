"""Samples as small cores on one basis per mode: the algebra behind the Tucker-style features.

A basis is one matrix (size, rank) for all samples, or a stack (n, size, rank) with one for each.
"""

from collections.abc import Iterator, Sequence, Sized

import numpy as np

from tnviz._support.imports import late_import
from tnviz._support.types import Floats
from tnviz._support.validation import rank_per_mode, whole_number
from tnviz.data.modes import Mode, Modes
from tnviz.decompositions.solvers.linalg import column_signs, eigenbasis, unfold

MODE_NAMES = ("height", "width", "colour")
_BATCH = 64
_MAX_GRAM_SIDE = 1024  # a larger eigendecomposition takes longer than all else
_EXTRA_VALUES = 10


def mode_names(channels: int) -> tuple[str, ...]:
    return MODE_NAMES if channels in (1, 3) else (*MODE_NAMES[:2], "channel")


def core_ranks(ranks: object, modes: Modes) -> tuple[int, ...]:
    """Check the ranks, and give one for each of a sample's modes. A mode of size 1 gets rank 1.

    Three ranks for samples of order 2 are those of grey images, so the third is 1.
    """
    if len(modes) == 2 and isinstance(ranks, Sized) and len(ranks) == len(MODE_NAMES):
        modes = Modes([*modes, Mode(MODE_NAMES[2], 1)])
    is_like_an_image = len(modes) == len(MODE_NAMES) and not modes.are_labelled
    names = mode_names(modes[2].size) if is_like_an_image else modes.names
    checked = []
    for number, rank in enumerate(rank_per_mode(ranks, len(modes), "mode of a sample")):
        size = modes[number].size
        because = f"the size of {names[number]}"
        if modes.are_labelled or is_like_an_image:
            because = f"the size of the {names[number]} mode"
        asked = rank if size > 1 else 1
        checked.append(whole_number(f"ranks[{number}]", asked, maximum=size, because=because))
    return tuple(checked)


def project(samples: Floats, bases: Sequence[Floats]) -> Floats:
    """Compute sample ×₁ Aᵀ ×₂ Bᵀ ... for each sample: (n, R1, R2, ...)."""
    result = samples
    for basis in bases:  # each step contracts the first mode and appends its result as the last
        count, size, *rest = result.shape
        product = result.reshape(count, size, -1).mT @ basis.astype(samples.dtype, copy=False)
        result = product.reshape(count, *rest, -1)
    return result


def expand(cores: Floats, bases: Sequence[Floats]) -> Floats:
    """Rebuild samples from their cores."""
    return project(cores, [basis.mT for basis in bases])


def unfoldings(samples: Floats, mode: int) -> Floats:
    """Unfold each sample along a mode: (n, size, the product of the other sizes)."""
    moved = np.moveaxis(samples, mode + 1, 1).astype(np.float64, order="C")
    return moved.reshape(*moved.shape[:2], -1)


def mode_grams(samples: Floats, modes: Sequence[int]) -> Iterator[Floats]:
    """Yield for each mode X₍ₙ₎ X₍ₙ₎ᵀ of each sample X: (n, size, size)."""
    count, first, second = samples.shape[:3]
    # With the second mode last, the first two unfold as views.
    moved = np.moveaxis(samples, 2, -1).astype(np.float64, order="C")
    for mode in modes:
        if mode == 0:
            fibres = moved.reshape(count, first, -1)
        elif mode == 1:
            fibres = moved.reshape(count, -1, second).mT
        else:
            fibres = np.moveaxis(moved, mode, 1).reshape(count, moved.shape[mode], -1)
        yield fibres @ fibres.mT


def pooled_basis(samples: Floats, mode: int, rank: int) -> tuple[Floats, Floats]:
    """Find the singular values and the first `rank` vectors of the samples' joined unfoldings.

    Along a very long mode, only the first few values are found.
    """
    size = samples.shape[mode + 1]
    if size <= _MAX_GRAM_SIDE:
        values, vectors = eigenbasis(pooled_gram(samples, mode))
        return values, vectors[:, :rank]
    fibres = unfold(samples, mode + 1).astype(np.float64, copy=False)
    # Columns of zeros let the basis have its rank, even if the samples have too few fibres.
    count = min(rank + _EXTRA_VALUES, size)
    if fibres.shape[1] < count:
        fibres = np.pad(fibres, ((0, 0), (0, count - fibres.shape[1])))
    vectors, values, _ = late_import("sklearn.utils.extmath").randomized_svd(
        fibres, count, n_iter=10, random_state=0
    )
    return values, (vectors * column_signs(vectors))[:, :rank]


def pooled_gram(samples: Floats, mode: int) -> Floats:
    """Sum `mode_grams` over the samples."""
    size = samples.shape[mode + 1]
    gram = np.zeros((size, size))
    for batch in batches(len(samples)):
        fibres = unfold(samples[batch], mode + 1).astype(np.float64, copy=False)
        gram += fibres @ fibres.T
    return gram


def batches(count: int) -> list[slice]:
    """Split samples into batches whose float64 copies fit in the processor's cache."""
    return [slice(start, start + _BATCH) for start in range(0, count, _BATCH)]


def relative_error(sample: Floats, rebuilt: Floats) -> float:
    """Compute ||sample - rebuilt|| / ||sample|| over the known entries, or 0 for zeros."""
    residual = np.linalg.norm(np.nan_to_num(sample - rebuilt))
    return float(residual / (np.linalg.norm(np.nan_to_num(sample)) or 1))
