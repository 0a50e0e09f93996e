"""Learns from some samples all that a prediction needs. Each fold does so anew."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from tnviz._support.fingerprints import contents
from tnviz._support.types import Floats
from tnviz.data.modes import Modes
from tnviz.data.preprocessing import prepare
from tnviz.data.statistics import Statistics
from tnviz.data.tensors import NamedTensor
from tnviz.decompositions.base.fit import Fit
from tnviz.decompositions.base.method import Method
from tnviz.experiments.calibration.projection import Projection, Projector
from tnviz.experiments.calibration.regression import Regression, needed_samples, regress
from tnviz.experiments.calibration.targets import Targets


@dataclass(frozen=True)
class Recipe:
    """How to prepare and fit samples. Modes are given by their numbers.

    Attributes:
        arguments: those of the method's function.
    """

    samples: int
    across: Sequence[int]
    within: Sequence[int]
    method: Method
    arguments: Mapping[str, Any]
    has_nonnegative_scores: bool

    @property
    def is_centred(self) -> bool:
        return self.samples in self.across


@dataclass(frozen=True, eq=False)
class Predictor:
    """What takes raw samples to predictions. It holds no value of any one sample.

    Attributes:
        inverse_gram: (AᵀA)⁻¹ of the training scores A, which gives the leverage.
        regressions: by target. One that too few of the samples had is absent.
    """

    statistics: Statistics
    projector: Projector
    inverse_gram: Floats
    regressions: Mapping[str, Regression]

    @property
    def fingerprint(self) -> Hashable:
        return contents(
            (self.statistics, self.projector, self.inverse_gram, dict(self.regressions))
        )

    def leverage(self, scores: Floats) -> Floats:
        return np.vecdot(scores @ self.inverse_gram, scores)


class Trained(NamedTuple):
    """A predictor, with the fit and the projection of its own samples."""

    predictor: Predictor
    fit: Fit
    projection: Projection


def train(recipe: Recipe, values: Floats, modes: Modes, targets: Targets) -> Trained:
    """Centre, scale, fit and regress. Every sample must have some values."""
    along = recipe.samples
    prepared, modes, statistics = prepare(values, modes, along, recipe.across, recipe.within)
    fit = recipe.method.function(NamedTensor(prepared, modes, (0, 1)), **recipe.arguments)
    if recipe.is_centred:
        # The mean of an entry that only one sample has would give that sample's value away.
        counts = np.count_nonzero(~np.isnan(values), axis=along)
        statistics = replace(statistics, has_data=counts[None] > 1).masked()

    offsets = np.where(statistics.has_data[0], 0.0, np.nan)
    if along in fit.offsets:
        offsets += fit.offsets[along].squeeze(along)
    others = [mode for mode in range(len(modes)) if mode != along]
    centred = [others.index(mode) for mode in {*fit.offsets, *recipe.across} if mode != along]
    bases = fit.bases_along(along).astype(np.float64)
    projector = Projector(bases, offsets, sorted(centred), recipe.has_nonnegative_scores)

    # Their scores are found as those of new samples will be, so that the regression suits both.
    projection = projector.project(np.moveaxis(prepared, along, 0))
    scores = np.nan_to_num(projection.scores)
    needed = needed_samples(is_centred=recipe.is_centred)
    regressions = {
        name: regress(scores, target, is_centred=recipe.is_centred)
        for name, target in targets.items()
        if np.count_nonzero(~np.isnan(target)) >= needed
    }
    predictor = Predictor(statistics, projector, _inverse_gram(scores), regressions)
    return Trained(predictor, fit, projection)


def _inverse_gram(scores: Floats) -> Floats:
    norms = np.linalg.norm(scores, axis=0)
    norms[norms == 0] = 1
    inverse = np.linalg.pinv(scores / norms, 1e-10) / norms[:, None]
    return inverse @ inverse.T
