"""What all of the image transformers share."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from tnviz.checks import Floats, image_stack, shape_text
from tnviz.errors import InputError


class ImageTransformer(TransformerMixin, BaseEstimator):
    """Takes images (n, height, width, channels), or (n, height, width) if grey, to rows."""

    image_shape_: tuple[int, ...]

    def fit(
        self,
        X: Any = None,
        y: ArrayLike | None = None,
        *,
        images: Any = None,
        labels: ArrayLike | None = None,
    ) -> Self:
        """Fit to the images `X` with their classes `y`. `images` and `labels` mean the same."""
        if (X is None) == (images is None) or (y is not None and labels is not None):
            raise InputError("Give the images once, as X or images, and y or labels at most once.")
        self._fit(images if X is None else X, labels if y is None else y)
        return self

    @property
    def feature_shape_(self) -> tuple[int, ...]:
        """The shape of the array that a row of features runs through, row by row."""
        return self.image_shape_

    @property
    def n_features_in_(self) -> int:
        """The images' height, as scikit-learn counts the second axis of any input."""
        return self.image_shape_[0]

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        """The class's name with each feature's place in its array, as in `sumofnetworks_0_2_1`."""
        check_is_fitted(self)
        name, places = type(self).__name__.lower(), np.ndindex(self.feature_shape_)
        return np.array(["_".join([name, *map(str, place)]) for place in places], object)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array, tags.input_tags.three_d_array = False, True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags

    def _fit(self, images: Any, labels: ArrayLike | None) -> None:
        self.image_shape_ = image_stack(images).shape[1:]

    def as_images(self, features: Floats) -> Floats:
        """What rows of features keep of their images: (n, height, width, channels)."""
        return features.reshape(-1, *self.image_shape_)

    def _like_training(self, images: ArrayLike) -> Floats:
        check_is_fitted(self)
        stack = image_stack(images)
        if stack.shape[1:] != self.image_shape_:
            raise InputError(
                f"The images are {shape_text(stack.shape[1:])}, but must be "
                f"{shape_text(self.image_shape_)}, like the training images."
            )
        return stack
