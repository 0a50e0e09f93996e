"""Small scikit-learn steps that the classifiers are assembled from."""

from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.svm import SVC

from tnviz.checks import Floats, Indices


class TotalVarianceScaler(TransformerMixin, BaseEstimator):
    """Centres the features and scales them all by one number, so that their variances sum to 1."""

    def fit(self, features: Floats, labels: Indices | None = None) -> Self:
        self.mean_ = features.mean(axis=0)
        self.scale_ = float(np.sqrt(features.var(axis=0).sum())) or 1.0
        return self

    def transform(self, features: Floats) -> Floats:
        return (features - self.mean_) / self.scale_


class KernelSVC(ClassifierMixin, BaseEstimator):
    """`SVC` with its kernel from one matrix product, which is far faster on thousands of pixels.

    A `gamma` of None is 1 / the number of features, as `SVC(gamma="auto")`.
    """

    def __init__(self, kernel: str, C: float, gamma: float | None = None) -> None:
        self.kernel = kernel
        self.C = C
        self.gamma = gamma

    def fit(self, features: Floats, labels: Indices) -> Self:
        self.training_ = features.astype(np.float64)
        self.svc_ = SVC(kernel="precomputed", C=self.C).fit(self._kernel(self.training_), labels)
        self.classes_ = self.svc_.classes_
        return self

    def predict(self, features: Floats) -> Indices:
        return self.svc_.predict(self._kernel(features.astype(np.float64)))

    def _kernel(self, features: Floats) -> Floats:
        return pairwise_kernels(
            features, self.training_, metric=self.kernel, filter_params=True, gamma=self.gamma
        )
