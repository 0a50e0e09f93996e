"""Summaries of how rows of features lie relative to one another."""

from typing import NamedTuple

import numpy as np

from tnviz._support.imports import late_import
from tnviz._support.types import Floats, Indices
from tnviz.decompositions.solvers.linalg import leading_vectors
from tnviz.features.stacks import zero_filled_rows

_STARTS = 5  # of k-means


class Similarity(NamedTuple):
    """Cosine similarities, and their means over pairs of the same class and of different ones.

    A mean over no pairs is NaN.
    """

    matrix: Floats
    within: float
    between: float


def cosine_similarity(items: Floats, labels: Indices) -> Similarity:
    rows = zero_filled_rows(items)
    products = rows @ rows.T
    norms = np.sqrt(np.diag(products))
    norms = np.where(norms > 0, norms, 1)
    matrix = products / norms[:, None] / norms
    same = labels[:, None] == labels
    within = matrix[same & ~np.eye(len(rows), dtype=bool)]
    return Similarity(matrix, _mean_or_nan(within), _mean_or_nan(matrix[~same]))


def _mean_or_nan(values: Floats) -> float:
    return float(values.mean()) if values.size else np.nan


def principal_axes(features: Floats, count: int) -> tuple[Floats, Floats]:
    """Project rows on their first principal axes, and give each axis's share of the variance.

    An axis that too few rows or features lack is all zeros.
    """
    centred = features - features.mean(axis=0)
    points = centred @ leading_vectors(centred.T, count)
    points = np.pad(points, ((0, 0), (0, count - points.shape[1])))
    return points, np.square(points).sum(axis=0) / (np.square(centred).sum() or 1)


def clustering_agreement(features: Floats, labels: Indices, seed: int) -> float:
    """Cluster rows by k-means into as many clusters as there are classes, and compare the two.

    The result is the adjusted Rand index: 1 if they agree, and about 0 by chance.
    """
    count = min(len(np.unique(labels)), len(np.unique(features, axis=0)))
    k_means = late_import("sklearn.cluster").KMeans(count, n_init=_STARTS, random_state=seed)
    clusters = k_means.fit_predict(features)
    return float(late_import("sklearn.metrics").adjusted_rand_score(labels, clusters))
