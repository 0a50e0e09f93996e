"""The baselines, which ignore a sample's modes."""

import numpy as np
from numpy.typing import ArrayLike
from sklearn.decomposition import PCA

from tnviz._support.types import Floats
from tnviz._support.validation import whole_number
from tnviz.features.base import SampleTransformer


class FlatSamples(SampleTransformer):
    """Each sample's entries in one row."""

    def transform(self, X: ArrayLike) -> Floats:
        stack = self._filled_samples(X)
        return stack.reshape(len(stack), -1)


class CentredSamples(FlatSamples):
    """The entries minus the mean training sample: the simplest way to remove a common part."""

    def transform(self, X: ArrayLike) -> Floats:
        return super().transform(X) - np.nan_to_num(self.mean_).ravel()


class PrincipalComponents(FlatSamples):
    """The top principal components of the entries, or as many as the training samples allow."""

    def __init__(self, components: int) -> None:
        self.components = components

    def _fit(self, samples: ArrayLike, labels: ArrayLike | None) -> None:
        super()._fit(samples, labels)
        rows = super().transform(samples)
        count = min(whole_number("components", self.components), *rows.shape)
        self.pca_ = PCA(count, random_state=0).fit(rows)

    def transform(self, X: ArrayLike) -> Floats:
        return self.pca_.transform(super().transform(X))

    @property
    def feature_shape_(self) -> tuple[int, ...]:
        return (self.pca_.n_components_,)

    def as_samples(self, features: Floats) -> Floats:
        return super().as_samples(self.pca_.inverse_transform(features))
