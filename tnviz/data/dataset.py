"""A labelled set of images of one size."""

import hashlib
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from tnviz._support.notebook import HasSummary
from tnviz._support.types import Indices
from tnviz.data.pixel_scale import EIGHT_BITS, PixelScale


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
    _frozen_fingerprint: str = field(default="", init=False, repr=False)

    def __len__(self) -> int:
        return len(self.images)

    @property
    def pictures(self) -> NDArray[np.float32]:
        """What to show for each image."""
        return self.images if self.originals is None else self.originals

    @property
    def image_shape(self) -> tuple[int, ...]:
        return self.images.shape[1:]

    @property
    def fingerprint(self) -> str:
        """A digest of the contents, to key caches by. Only a frozen set can keep its digest."""
        if self.is_frozen:
            return self._frozen_fingerprint
        # The JSON of `tnviz reproduce` holds this digest, so it must stay as it is computed here.
        names = repr((self.images.shape, self.class_names, self.image_names))
        digest = hashlib.sha256(names.encode())
        for array in (self.images, self.labels, self.groups):
            if array is not None:
                digest.update(np.ascontiguousarray(array).data)
        return digest.hexdigest()

    @property
    def is_frozen(self) -> bool:
        return bool(self._frozen_fingerprint) and not self.images.flags.writeable

    def freeze(self) -> Self:
        """Make the arrays read-only, and give the set. Nothing else may be able to change them."""
        if not self.is_frozen:
            object.__setattr__(self, "_frozen_fingerprint", self.fingerprint)
            for array in self._arrays.values():
                array.flags.writeable = False
        return self

    def snapshot(self) -> Self:
        """Give the set as it is now, frozen, so that a later change of its arrays has no effect."""
        if self.is_frozen:
            return self
        copies: dict[str, Any] = {name: each.copy() for name, each in self._arrays.items()}
        return replace(self, **copies).freeze()

    @property
    def _arrays(self) -> dict[str, NDArray[Any]]:
        named = {name: getattr(self, name) for name in ("images", "labels", "groups", "originals")}
        return {name: np.asarray(each) for name, each in named.items() if each is not None}


def unit_floats(pixels: NDArray[np.uint8]) -> NDArray[np.float32]:
    """Convert 8-bit pixels to float32 in [0, 1]."""
    return np.divide(pixels, 255, dtype=np.float32)
