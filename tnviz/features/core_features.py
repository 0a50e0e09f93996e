"""The transformer that the sum of networks and tensor stacking both are, once fitted."""

import math
from collections.abc import Sequence

from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted

from tnviz.checks import Floats, real_array
from tnviz.errors import InputError
from tnviz.features.base import ImageTransformer
from tnviz.features.cores import expand, project


class CoreFeatures(ImageTransformer):
    """An image's features are its projection on one shared basis per mode."""

    bases_: tuple[Floats, ...]

    def __init__(self, ranks: Sequence[int] = (3, 3, 3)) -> None:
        self.ranks = ranks

    def transform(self, X: ArrayLike) -> Floats:
        """Each image's core in one row: (n, R1·R2·R3)."""
        stack = self._like_training(X)
        return project(stack, self.bases_).reshape(len(stack), -1)

    def inverse_transform(self, features: ArrayLike) -> Floats:
        """The images that features rebuild: (n, height, width, channels)."""
        check_is_fitted(self)
        rows, ranks = real_array("features", features), self.feature_shape_
        if rows.shape[1:] != (math.prod(ranks),):
            raise InputError(
                f"features has shape {rows.shape}, but must be (n, {math.prod(ranks)})."
            )
        return expand(rows.reshape(-1, *ranks), self.bases_)

    @property
    def feature_shape_(self) -> tuple[int, ...]:
        return tuple(basis.shape[1] for basis in self.bases_)

    def as_images(self, features: Floats) -> Floats:
        return self.inverse_transform(features)
