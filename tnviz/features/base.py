"""What all of the transformers share."""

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
from tnviz._support.validation import real_array
from tnviz.data.modes import Modes
from tnviz.features.cores import core_ranks, expand, project
from tnviz.features.stacks import along_classes, filled, known_means, matching_stack, sample_stack

Labels = ArrayLike | None


class SampleTransformer(TransformerMixin, BaseEstimator):
    """A transformer from samples of order 2 or more to rows. NaN marks a missing entry.

    Attributes:
        sample_modes_: the modes of one training sample, with their labels if it had any.
        mean_: the mean training sample, which fills the missing entries of any sample.
    """

    sample_shape_: tuple[int, ...]
    sample_modes_: Modes
    mean_: Floats

    def fit(
        self, X: Any = None, y: Labels = None, *, images: Any = None, labels: Labels = None
    ) -> Self:
        """Fit the transformer to training samples.

        Parameters
        ----------
        X : array_like, xarray.DataArray or Samples
            The samples. In a plain array they lie along the first axis, and in a labelled tensor
            along its mode of samples.
        y : array_like, optional
            The class of each sample. Only `CommonIndividual` uses the classes.
        images, labels : array_like, optional
            Other names for `X` and `y`.

        Returns
        -------
        self
            The fitted transformer.
        """
        if (X is None) == (images is None) or (y is not None and labels is not None):
            raise InputError(
                "Pass the samples as either X or images, but not both. Pass any classes as either "
                "y or labels, but not both."
            )
        classes = labels if y is None else y
        self._fit(along_classes(images if X is None else X, classes), classes)
        return self

    @property
    def feature_shape_(self) -> tuple[int, ...]:
        """The shape of one sample's features, before they are flattened in row-major order."""
        return self.sample_shape_

    @property
    def n_features_in_(self) -> int:
        """The size of a sample's first mode, as scikit-learn counts any input's second axis."""
        return self.sample_shape_[0]

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        """Name each feature by the transformer and its position, as in `sumofnetworks_0_2_1`.

        Parameters
        ----------
        input_features : object, optional
            It is ignored, but scikit-learn passes it.

        Returns
        -------
        ndarray of str
            A name for each feature.
        """
        check_is_fitted(self)
        name = type(self).__name__.lower()
        places = np.ndindex(self.feature_shape_)
        return np.array(["_".join([name, *map(str, place)]) for place in places], object)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        tags.input_tags.three_d_array = True
        tags.input_tags.allow_nan = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags

    def _fit(self, samples: Any, labels: Labels) -> None:
        self._training_stack(samples)

    def as_samples(self, features: Floats) -> Floats:
        """Rebuild samples from rows of features."""
        return features.reshape(-1, *self.sample_shape_)

    def _training_stack(self, samples: Any) -> Floats:
        """Learn the samples' modes and their mean, and give them as a stack."""
        stack, self.sample_modes_ = sample_stack(samples)
        self.sample_shape_ = stack.shape[1:]
        self.mean_ = known_means(stack)
        return stack

    def _checked_samples(self, samples: ArrayLike) -> Floats:
        check_is_fitted(self)
        return matching_stack(samples, self.sample_shape_, self.sample_modes_)

    def _filled_samples(self, samples: ArrayLike) -> Floats:
        return filled(self._checked_samples(samples), self.mean_)


class CoreFeatures(SampleTransformer):
    """A transformer that projects each sample on one shared basis per mode."""

    bases_: tuple[Floats, ...]

    def __init__(self, ranks: int | Sequence[int] = (3, 3, 3)) -> None:
        self.ranks = ranks

    def _stack_and_ranks(self, samples: Any) -> tuple[Floats, tuple[int, ...]]:
        """Give the training samples with their holes filled, and a rank for each of their modes."""
        stack = filled(self._training_stack(samples), self.mean_)
        ranks = core_ranks(self.ranks, self.sample_modes_)
        if len(ranks) > len(self.sample_shape_):  # grey images, which gain their one channel
            stack = stack[..., None]
            self.mean_ = self.mean_[..., None]
            self.sample_shape_ = stack.shape[1:]
        return stack, ranks

    def transform(self, X: ArrayLike) -> Floats:
        """Project samples on the bases.

        Parameters
        ----------
        X : array_like, xarray.DataArray or Samples
            Samples of the same shape as the training samples. Labelled samples must have the same
            labels too, but their modes may be in any order.

        Returns
        -------
        ndarray
            A row for each sample, which holds its flattened core. The length of a row is the
            product of the ranks.
        """
        stack = self._filled_samples(X)
        return project(stack, self.bases_).reshape(len(stack), -1)

    def inverse_transform(self, features: ArrayLike) -> Floats:
        """Rebuild samples from their features.

        Parameters
        ----------
        features : array_like
            A row for each sample, as `transform` gives them.

        Returns
        -------
        ndarray
            The rebuilt samples, stacked along the first axis.
        """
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

    def as_samples(self, features: Floats) -> Floats:
        return self.inverse_transform(features)
