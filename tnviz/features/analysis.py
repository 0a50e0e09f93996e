"""Summaries of how rows of features lie relative to one another."""

from dataclasses import dataclass

import numpy as np

from tnviz.checks import Floats, Indices
from tnviz.decompositions.linalg import leading_vectors


@dataclass(frozen=True, eq=False)
class Similarity:
    """Cosine similarities, and their means over pairs of the same class and of different ones.

    A mean over no pairs is NaN.
    """

    matrix: Floats
    within: float
    between: float


def cosine_similarity(items: Floats, labels: Indices) -> Similarity:
    rows = items.reshape(len(items), -1)
    norms = np.linalg.norm(rows, axis=1, keepdims=True)
    units = rows / np.where(norms > 0, norms, 1)
    matrix = units @ units.T
    same = labels[:, None] == labels
    pairs = matrix[same & ~np.eye(len(rows), dtype=bool)], matrix[~same]
    within, between = (float(values.mean()) if values.size else np.nan for values in pairs)
    return Similarity(matrix, within, between)


def principal_plane(features: Floats) -> tuple[Floats, Floats]:
    """Rows on their two principal axes, (n, 2), and each axis's share of the variance.

    An axis that a single row or a single feature lacks is all zeros.
    """
    centred = features - features.mean(axis=0)
    points = centred @ leading_vectors(centred.T, 2)
    points = np.pad(points, ((0, 0), (0, 2 - points.shape[1])))
    return points, np.square(points).sum(axis=0) / (np.square(centred).sum() or 1)
