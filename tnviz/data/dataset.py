"""A labelled set of images of one size."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from tnviz.checks import Indices
from tnviz.data.pixel_scale import EIGHT_BITS, PixelScale
from tnviz.notebook import HasSummary


@dataclass(frozen=True, eq=False, kw_only=True)
class Dataset(HasSummary):
    """Images with their classes.

    Attributes:
        images: (n, height, width, channels), float32 in [0, 1].
        labels: (n,) indices into `class_names`.
        groups: (n,) the physical object in each image, or None if there are no such objects.
        image_names: what to call each image.
        credit: whom to credit for the images.
        notes: what a user should know about how the images were prepared.
        scale: the stored values that became 0 and 1. A picture that joins the set gets it too.
        originals: the images, where `images` holds other tensors that were made from them.
    """

    name: str
    images: NDArray[np.float32] = field(repr=False)
    labels: Indices = field(repr=False)
    class_names: tuple[str, ...]
    image_names: tuple[str, ...] = field(repr=False)
    groups: Indices | None = field(default=None, repr=False)
    credit: str = ""
    notes: tuple[str, ...] = ()
    scale: PixelScale = field(default=EIGHT_BITS, repr=False)
    originals: NDArray[np.float32] | None = field(default=None, repr=False)

    def __len__(self) -> int:
        return len(self.images)

    @property
    def pictures(self) -> NDArray[np.float32]:
        """What to show for each image."""
        return self.images if self.originals is None else self.originals

    @property
    def image_shape(self) -> tuple[int, ...]:
        return self.images.shape[1:]

    @cached_property
    def fingerprint(self) -> str:
        """A digest of the contents, to key caches by."""
        names = repr((self.images.shape, self.class_names, self.image_names))
        digest = hashlib.sha256(names.encode())
        for array in (self.images, self.labels, self.groups):
            if array is not None:
                digest.update(np.ascontiguousarray(array).data)
        return digest.hexdigest()


def unit_floats(pixels: NDArray[np.uint8]) -> NDArray[np.float32]:
    """Convert 8-bit pixels to float32 in [0, 1]."""
    return np.divide(pixels, 255, dtype=np.float32)
