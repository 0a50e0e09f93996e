"""What all of the image transformers share."""

from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from tnviz.checks import Floats, image_stack, shape_text
from tnviz.errors import InputError


class ImageTransformer(TransformerMixin, BaseEstimator):
    """Takes images (n, height, width, channels), or (n, height, width) if grey, to rows."""

    image_shape_: tuple[int, ...]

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
