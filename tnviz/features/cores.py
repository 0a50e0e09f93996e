"""Images as small cores on one basis per mode: the algebra behind the Tucker-style features.

A basis is one matrix (size, rank) for all images, or a stack (n, size, rank) with one for each.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from tnviz._support.types import Floats
from tnviz._support.validation import rank_per_mode, whole_number
from tnviz.decompositions.solvers.linalg import unfold

MODE_NAMES = ("height", "width", "colour")
_BATCH = 64


def mode_names(channels: int) -> tuple[str, ...]:
    return MODE_NAMES if channels in (1, 3) else (*MODE_NAMES[:2], "channel")


def image_ranks(ranks: object, image_shape: Sequence[int]) -> tuple[int, ...]:
    """Check the ranks for height, width and colour. Grey images get a colour rank of 1."""
    asked = list(rank_per_mode(ranks, len(MODE_NAMES)))
    if image_shape[2] == 1:
        asked[2] = 1
    for mode, name in enumerate(mode_names(image_shape[2])):
        because = f"the size of the {name} mode"
        whole_number(f"ranks[{mode}]", asked[mode], maximum=image_shape[mode], because=because)
    return tuple(asked)


def project(images: Floats, bases: Sequence[Floats]) -> Floats:
    """Compute image ×₁ Aᵀ ×₂ Bᵀ ×₃ Cᵀ for each image: (n, R1, R2, R3)."""
    result = images
    for basis in bases:  # each step contracts the first mode and appends its result as the last
        count, size, *rest = result.shape
        product = result.reshape(count, size, -1).mT @ basis.astype(images.dtype, copy=False)
        result = product.reshape(count, *rest, -1)
    return result


def expand(cores: Floats, bases: Sequence[Floats]) -> Floats:
    """Rebuild images from their cores."""
    return project(cores, [basis.mT for basis in bases])


def mode_grams(images: Floats, modes: Sequence[int] = (0, 1, 2)) -> Iterator[Floats]:
    """Yield for each mode X₍ₙ₎ X₍ₙ₎ᵀ of each image X: (n, size, size)."""
    count, height, width, channels = images.shape
    planes = images.swapaxes(2, 3).astype(np.float64, order="C")  # the first two unfold as views
    for mode in modes:
        if mode == 0:
            fibres = planes.reshape(count, height, -1)
        elif mode == 1:
            fibres = planes.reshape(count, -1, width).mT
        else:
            fibres = planes.swapaxes(1, 2).reshape(count, channels, -1)
        yield fibres @ fibres.mT


def pooled_gram(images: Floats, mode: int) -> Floats:
    """Sum `mode_grams` over the images."""
    size = images.shape[mode + 1]
    gram = np.zeros((size, size))
    for batch in batches(len(images)):
        fibres = unfold(images[batch], mode + 1).astype(np.float64, copy=False)
        gram += fibres @ fibres.T
    return gram


def batches(count: int) -> list[slice]:
    """Split images into batches whose float64 copies fit in the processor's cache."""
    return [slice(start, start + _BATCH) for start in range(0, count, _BATCH)]


def relative_error(image: Floats, rebuilt: Floats) -> float:
    """Compute ||image - rebuilt|| / ||image||, or 0 for a black image."""
    return float(np.linalg.norm(image - rebuilt) / (np.linalg.norm(image) or 1))
