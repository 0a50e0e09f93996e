"""What all of the image transformers share."""

import math
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from tnviz._support.errors import InputError
from tnviz._support.types import Floats
from tnviz._support.validation import image_stack, real_array
from tnviz._support.wording import shape_text
from tnviz.features.cores import expand, project

Labels = ArrayLike | None


class ImageTransformer(TransformerMixin, BaseEstimator):
    """A transformer from images (n, height, width, channels), or grey without channels, to rows."""

    image_shape_: tuple[int, ...]

    def fit(
        self, X: Any = None, y: Labels = None, *, images: Any = None, labels: Labels = None
    ) -> Self:
        """Fit to the images `X` with their classes `y`. `images` and `labels` mean the same."""
        if (X is None) == (images is None) or (y is not None and labels is not None):
            raise InputError("Give the images once, as X or images, and y or labels at most once.")
        self._fit(images if X is None else X, labels if y is None else y)
        return self

    @property
    def feature_shape_(self) -> tuple[int, ...]:
        """The shape of one image's features, before they are flattened in row-major order."""
        return self.image_shape_

    @property
    def n_features_in_(self) -> int:
        """The images' height, as scikit-learn counts the second axis of any input."""
        return self.image_shape_[0]

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        """Name each feature by the class and its index, as in `sumofnetworks_0_2_1`."""
        check_is_fitted(self)
        name = type(self).__name__.lower()
        places = np.ndindex(self.feature_shape_)
        return np.array(["_".join([name, *map(str, place)]) for place in places], object)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        tags.input_tags.three_d_array = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags

    def _fit(self, images: Any, labels: Labels) -> None:
        self.image_shape_ = image_stack(images).shape[1:]

    def as_images(self, features: Floats) -> Floats:
        """Rebuild images from rows of features: (n, height, width, channels)."""
        return features.reshape(-1, *self.image_shape_)

    def _checked_images(self, images: ArrayLike) -> Floats:
        check_is_fitted(self)
        stack = image_stack(images)
        if stack.shape[1:] != self.image_shape_:
            raise InputError(
                f"The images are {shape_text(stack.shape[1:])}, but must be "
                f"{shape_text(self.image_shape_)}, like the training images."
            )
        return stack


class CoreFeatures(ImageTransformer):
    """A transformer that projects each image on one shared basis per mode."""

    bases_: tuple[Floats, ...]

    def __init__(self, ranks: Sequence[int] = (3, 3, 3)) -> None:
        self.ranks = ranks

    def transform(self, X: ArrayLike) -> Floats:
        """Give each image's core as one row: (n, R1·R2·R3)."""
        stack = self._checked_images(X)
        return project(stack, self.bases_).reshape(len(stack), -1)

    def inverse_transform(self, features: ArrayLike) -> Floats:
        """Rebuild images from their features: (n, height, width, channels)."""
        check_is_fitted(self)
        rows = real_array("features", features)
        ranks = self.feature_shape_
        count = math.prod(ranks)
        if rows.shape[1:] != (count,):
            raise InputError(f"features has shape {rows.shape}, but must be (n, {count}).")
        return expand(rows.reshape(-1, *ranks), self.bases_)

    @property
    def feature_shape_(self) -> tuple[int, ...]:
        return tuple(basis.shape[1] for basis in self.bases_)

    def as_images(self, features: Floats) -> Floats:
        return self.inverse_transform(features)
