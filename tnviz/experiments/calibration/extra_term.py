"""Refits a sample with one more term, for a substance that the calibration lacks.

The earlier samples have none of that term, so all that they add to a joint fit is the model's
loadings, which stay fixed. This is residual bilinearisation (Öhman, Geladi and Wold, 1990).
"""

from functools import reduce
from typing import NamedTuple

import numpy as np

from tnviz._support.progress import report
from tnviz._support.types import Floats
from tnviz.decompositions.solvers.linalg import leading_vectors, mode_products, unfold
from tnviz.experiments.calibration.projection import Projector

_MAX_SWEEPS = 3000
_SETTLED = 1e-9  # the fall of the residual in one sweep, as a share of it


class Refit(NamedTuple):
    """A sample's scores beside its extra term, and the root mean square of what is left."""

    scores: Floats
    term: Floats
    residual: float


def refit(projector: Projector, sample: Floats) -> Refit:
    """Fit a prepared sample's scores and one free term of rank 1 together, by alternating."""
    projection = projector.project(sample[None])
    rest = sample - projector.rebuild(sample, projection.scores[0])
    known = (~np.isnan(rest)).astype(float)
    rest = np.nan_to_num(rest)
    vectors = [leading_vectors(unfold(rest, axis), 1)[:, 0] for axis in range(rest.ndim)]
    for _ in range(_MAX_SWEEPS):
        report("Refitting")
        _improve(vectors, rest, known)
        term = reduce(np.multiply.outer, vectors)
        last_residual = projection.residuals[0]
        projection = projector.project((sample - term)[None])
        if last_residual - projection.residuals[0] <= _SETTLED * last_residual:
            break
        model = projector.rebuild(sample, projection.scores[0], term)
        rest = np.nan_to_num(sample - model + term)
    return Refit(projection.scores[0], term, float(projection.residuals[0]))


def _improve(vectors: list[Floats], rest: Floats, known: Floats) -> None:
    """Update each vector of a term in place, by least squares on the known entries."""
    for axis in range(rest.ndim):
        others = [None if other == axis else vector[None] for other, vector in enumerate(vectors)]
        squares = [None if vector is None else np.square(vector) for vector in others]
        weights = mode_products(known, squares).ravel()
        vectors[axis] = mode_products(rest, others).ravel() / np.where(weights > 0, weights, 1)
