"""The baselines, which ignore an image's structure of rows and columns."""

from numpy.typing import ArrayLike
from sklearn.decomposition import PCA

from tnviz._support.types import Floats
from tnviz._support.validation import image_stack, whole_number
from tnviz.features.base import ImageTransformer


class RawPixels(ImageTransformer):
    """Each image's pixels in one row."""

    def transform(self, X: ArrayLike) -> Floats:
        stack = self._checked_images(X)
        return stack.reshape(len(stack), -1)


class CentredPixels(RawPixels):
    """The pixels minus the mean training image: the simplest way to remove a common part."""

    def _fit(self, images: ArrayLike, labels: ArrayLike | None) -> None:
        stack = image_stack(images)
        self.mean_ = stack.mean(axis=0).ravel()
        self.image_shape_ = stack.shape[1:]

    def transform(self, X: ArrayLike) -> Floats:
        return super().transform(X) - self.mean_


class PrincipalComponents(RawPixels):
    """The top principal components of the pixels, or as many as the training images allow."""

    def __init__(self, components: int) -> None:
        self.components = components

    def _fit(self, images: ArrayLike, labels: ArrayLike | None) -> None:
        super()._fit(images, labels)
        rows = super().transform(images)
        count = min(whole_number("components", self.components), *rows.shape)
        self.pca_ = PCA(count, random_state=0).fit(rows)

    def transform(self, X: ArrayLike) -> Floats:
        return self.pca_.transform(super().transform(X))

    @property
    def feature_shape_(self) -> tuple[int, ...]:
        return (self.pca_.n_components_,)

    def as_images(self, features: Floats) -> Floats:
        return super().as_images(self.pca_.inverse_transform(features))
