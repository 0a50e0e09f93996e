"""Refits a sample with one more term, for a substance that the calibration lacks.

The earlier samples have none of that term, so all that they add to a joint fit is the model's
loadings, which stay fixed. This is residual bilinearisation (Öhman, Geladi and Wold, 1990).
"""

from collections.abc import Iterable
from functools import reduce
from typing import NamedTuple

import numpy as np

from tnviz._support.progress import report
from tnviz._support.types import Floats
from tnviz.decompositions.solvers.linalg import leading_vectors, mode_product, mode_products, unfold
from tnviz.experiments.calibration.projection import Projector

_MAX_SWEEPS = 3000
_SETTLED = 1e-9  # the fall of the residual in one sweep, as a share of it


class Refit(NamedTuple):
    """A sample's scores beside its extra term, and the root mean square of what is left.

    Attributes:
        inflation: the most by which the extra term raises the variance of a score. It is huge if
            that term shares a loading with one of the model's, since the two can then be traded.
    """

    scores: Floats
    term: Floats
    residual: float
    inflation: float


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
    return Refit(
        projection.scores[0], term, float(projection.residuals[0]), _inflation(projector, vectors)
    )


def _inflation(projector: Projector, vectors: list[Floats]) -> float:
    """Compare the bases with their parts that no small change of the extra term could give."""
    units = [vector / (np.linalg.norm(vector) or 1) for vector in vectors]
    bases = projector.bases

    def along(axes: Iterable[int]) -> Floats:
        part = bases
        for axis in axes:
            part = mode_product(part, units[axis][None], axis + 1)
            part = mode_product(part, units[axis][:, None], axis + 1)
        return part

    axes = set(range(len(units)))
    shared = sum(along(axes - {axis}) for axis in axes) - (len(axes) - 1) * along(axes)
    norms = np.linalg.norm(bases.reshape(len(bases), -1), axis=1, keepdims=True)
    variances = []
    for own in (bases - shared, bases):
        rows = own.reshape(len(own), -1) / np.where(norms > 0, norms, 1)
        variances.append(np.linalg.inv(rows @ rows.T + 1e-12 * np.eye(len(rows))).diagonal())
    return float(np.max(variances[0] / variances[1]))


def _improve(vectors: list[Floats], rest: Floats, known: Floats) -> None:
    """Update each vector of a term in place, by least squares on the known entries."""
    for axis in range(rest.ndim):
        others = [None if other == axis else vector[None] for other, vector in enumerate(vectors)]
        squares = [None if vector is None else np.square(vector) for vector in others]
        weights = mode_products(known, squares).ravel()
        vectors[axis] = mode_products(rest, others).ravel() / np.where(weights > 0, weights, 1)
