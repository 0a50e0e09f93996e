"""The baselines, which know nothing of an image's rows and columns."""

from typing import Self

from numpy.typing import ArrayLike
from sklearn.decomposition import PCA

from tnviz.checks import Floats, image_stack, whole_number
from tnviz.features.base import ImageTransformer


class RawPixels(ImageTransformer):
    """Each image's pixels in one row."""

    def fit(self, images: ArrayLike, labels: ArrayLike | None = None) -> Self:
        self.image_shape_ = image_stack(images).shape[1:]
        return self

    def transform(self, images: ArrayLike) -> Floats:
        stack = self._like_training(images)
        return stack.reshape(len(stack), -1)


class CentredPixels(RawPixels):
    """The pixels minus the mean training image: the simplest way to remove a common part."""

    def fit(self, images: ArrayLike, labels: ArrayLike | None = None) -> Self:
        stack = image_stack(images)
        self.mean_, self.image_shape_ = stack.mean(axis=0).ravel(), stack.shape[1:]
        return self

    def transform(self, images: ArrayLike) -> Floats:
        return super().transform(images) - self.mean_


class PrincipalComponents(RawPixels):
    """The top principal components of the pixels, or as many as the training images allow."""

    def __init__(self, components: int) -> None:
        self.components = components

    def fit(self, images: ArrayLike, labels: ArrayLike | None = None) -> Self:
        super().fit(images)
        rows = super().transform(images)
        count = min(whole_number("components", self.components), *rows.shape)
        self.pca_ = PCA(count, random_state=0).fit(rows)
        return self

    def transform(self, images: ArrayLike) -> Floats:
        return self.pca_.transform(super().transform(images))

    def as_images(self, features: Floats) -> Floats:
        return super().as_images(self.pca_.inverse_transform(features))
