"""Raw pixels: the baseline for every other kind of feature."""

from typing import Self

from numpy.typing import ArrayLike

from tnviz.checks import Floats, image_stack
from tnviz.features.base import ImageTransformer


class RawPixels(ImageTransformer):
    """Each image's pixels in one row."""

    def fit(self, images: ArrayLike, labels: ArrayLike | None = None) -> Self:
        self.image_shape_ = image_stack(images).shape[1:]
        return self

    def transform(self, images: ArrayLike) -> Floats:
        stack = self._like_training(images)
        return stack.reshape(len(stack), -1)
