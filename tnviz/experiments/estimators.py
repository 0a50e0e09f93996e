"""The small scikit-learn steps and the kernels that the classifiers are assembled from."""

from collections.abc import Callable
from functools import partial
from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.svm import SVC

from tnviz._support.progress import report
from tnviz._support.types import Floats, Indices

_ENTRIES_IN_CACHE = 60_000
_FEW_FEATURES = 500
_TINY = 0.01


class TotalVarianceScaler(TransformerMixin, BaseEstimator):
    """A scaler that centres features, and divides all by one number for a total variance of 1."""

    def fit(self, features: Floats, labels: Indices | None = None) -> Self:
        self.mean_ = features.mean(axis=0)
        self.scale_ = self._scale(features.var(axis=0))
        return self

    def transform(self, features: Floats) -> Floats:
        return (features - self.mean_) / self.scale_

    def _scale(self, variances: Floats) -> Floats:
        return np.sqrt(variances.sum())


class RootSpreadScaler(TotalVarianceScaler):
    """A scaler that divides each feature by the root of its sd, then makes the sds sum to 1.

    Weak features then count for more, but not as much as after standardising.
    """

    def _scale(self, variances: Floats) -> Floats:
        roots = variances**0.25
        # A feature that is constant in training tells nothing, so it is scaled to 0.
        return np.where(roots > 0, roots * roots.sum(), np.inf)


class TinyValueScaler(TransformerMixin, BaseEstimator):
    """A scaler that enlarges features if all are tiny, such as volts in an EEG.

    scikit-learn's trees take values within 1e-7 of one another for equal.
    """

    def fit(self, features: Floats, labels: Indices | None = None) -> Self:
        spread = float(np.ptp(features, axis=0).max())
        self.scale_ = spread if 0 < spread < _TINY else 1.0
        return self

    def transform(self, features: Floats) -> Floats:
        return features / self.scale_


class KernelSVC(ClassifierMixin, BaseEstimator):
    """An `SVC` on a precomputed kernel, which is far faster on thousands of pixels.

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
    """Give each neighbour a vote, plus a bonus for nearness that can only break ties.

    scikit-learn's equal votes give a tie to the class that happens to be numbered first.
    """
    return np.ones_like(distances) + 0.5 ** np.arange(1, distances.shape[1] + 1)


def _sklearn_kernel(name: str, rows: Floats, columns: Floats, gamma: float) -> Floats:
    # With one argument the product is symmetric, and costs half.
    others = None if columns is rows else columns.astype(np.float64)
    return pairwise_kernels(rows.astype(np.float64), others, name, filter_params=True, gamma=gamma)


def _rbf(rows: Floats, columns: Floats, gamma: float) -> Floats:
    if rows.shape[1] > _FEW_FEATURES:
        return _sklearn_kernel("rbf", rows, columns, gamma)
    # With few features each pass over the kernel is costly, so one product gives the exponents.
    a = rows.astype(np.float64) * gamma**0.5
    b = columns.astype(np.float64) * gamma**0.5
    left = np.column_stack([2 * a, -np.vecdot(a, a), np.ones(len(a))])
    exponents = left @ np.column_stack([b, np.ones(len(b)), -np.vecdot(b, b)]).T
    return np.exp(exponents, out=exponents)


def city_block_distances(rows: Floats, columns: Floats) -> Floats:
    """Compute Σ|a − b| for every pair of rows, as Σa + Σb − 2 Σ min(a, b).

    In blocks that stay in the processor's cache this is over twice as fast as SciPy's `cdist`.
    """
    step = max(1, _ENTRIES_IN_CACHE // rows.shape[1])
    is_symmetric = columns is rows
    ones = np.ones(rows.shape[1], rows.dtype)
    overlaps = np.zeros((len(rows), len(columns)), rows.dtype)
    for start in range(0, len(columns), step):
        report("Comparing samples", start / len(columns))
        block = columns[start : start + step]
        smaller = np.empty_like(block)
        for row in range(start if is_symmetric else 0, len(rows)):
            overlaps[row, start : start + step] = np.minimum(block, rows[row], out=smaller) @ ones
    if is_symmetric:
        overlaps = np.tril(overlaps) + np.tril(overlaps, -1).T
    return (rows @ ones)[:, None] + columns @ ones - 2 * overlaps


KERNELS: dict[str, Callable[[Floats, Floats, float], Floats]] = {
    "linear": partial(_sklearn_kernel, "linear"),
    "rbf": _rbf,
    "laplacian": lambda rows, columns, gamma: np.exp(-gamma * city_block_distances(rows, columns)),
}
