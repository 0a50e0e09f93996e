"""Small scikit-learn steps that the classifiers are assembled from."""

from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.svm import SVC

from tnviz.checks import Floats, Indices
from tnviz.experiments.kernels import KERNELS


class TotalVarianceScaler(TransformerMixin, BaseEstimator):
    """Centres the features and scales them all by one number, so that their variances sum to 1."""

    def fit(self, features: Floats, labels: Indices | None = None) -> Self:
        self.mean_ = features.mean(axis=0)
        self.scale_ = self._scale(features.var(axis=0))
        return self

    def transform(self, features: Floats) -> Floats:
        return (features - self.mean_) / self.scale_

    def _scale(self, variances: Floats) -> Floats:
        return np.sqrt(variances.sum())


class RootSpreadScaler(TotalVarianceScaler):
    """Divides each feature by the root of its sd, and all by one number so that the sds sum to 1.

    Weak features then count for more, but not as much as after standardising.
    """

    def _scale(self, variances: Floats) -> Floats:
        roots = variances**0.25
        # A feature that is constant in training tells nothing, so it is scaled to 0.
        return np.where(roots > 0, roots * roots.sum(), np.inf)


class KernelSVC(ClassifierMixin, BaseEstimator):
    """`SVC` on a kernel that is computed at once, which is far faster on thousands of pixels.

    A `gamma` of None is 1 / the number of features, as `SVC(gamma="auto")`.
    """

    def __init__(self, kernel: str, C: float, gamma: float | None = None) -> None:
        self.kernel = kernel
        self.C = C
        self.gamma = gamma

    def fit(self, features: Floats, labels: Indices) -> Self:
        self.svc_ = SVC(kernel="precomputed", C=self.C)
        self.svc_.fit(self._kernel(features, features), labels)
        self.classes_ = self.svc_.classes_
        self.support_vectors_ = features[self.svc_.support_]
        return self

    def predict(self, features: Floats) -> Indices:
        kernel = np.zeros((len(features), self.svc_.n_features_in_))
        kernel[:, self.svc_.support_] = self._kernel(features, self.support_vectors_)
        return self.svc_.predict(kernel)

    def _kernel(self, rows: Floats, columns: Floats) -> Floats:
        return KERNELS[self.kernel](rows, columns, self.gamma or 1 / rows.shape[1])


def votes_with_ties_to_the_nearest(distances: Floats) -> Floats:
    """A vote for each neighbour, nearest first, with bonuses that together are less than a vote.

    scikit-learn's equal votes give a tie to the class that happens to be numbered first.
    """
    return np.ones_like(distances) + 0.5 ** np.arange(1, distances.shape[1] + 1)
