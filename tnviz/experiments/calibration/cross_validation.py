"""Predicts each sample from a model that never saw it, beside PLS and the mean."""

import warnings
from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from tnviz._support.errors import InputError
from tnviz._support.fingerprints import contents
from tnviz._support.progress import report
from tnviz._support.types import Floats, Indices
from tnviz.data.modes import Modes
from tnviz.experiments.calibration.folds import Folds
from tnviz.experiments.calibration.pls import in_own_span, pls_predictions
from tnviz.experiments.calibration.targets import Targets
from tnviz.experiments.calibration.training import Predictor, Recipe, train


@dataclass(frozen=True, eq=False)
class HeldOut:
    """A row for each sample, and a column for each target. NaN marks what was not predicted.

    Attributes:
        leverages: each sample's in the regression that predicted it.
        residuals: each sample's, under the loadings of its fold.
    """

    measured: Floats
    model: Floats
    pls: Floats
    mean: Floats
    leverages: Floats
    residuals: Floats

    @classmethod
    def empty(cls, count: int, targets: Targets) -> "HeldOut":
        measured = np.reshape(list(targets.values()), (len(targets), count)).T
        model, pls, mean, leverages = np.full((4, *measured.shape), np.nan)
        return cls(measured, model, pls, mean, leverages, np.full(count, np.nan))

    @property
    def fingerprint(self) -> Hashable:
        return contents(vars(self))

    @property
    def counts(self) -> Indices:
        """For each target, how many samples were both measured and predicted."""
        return np.count_nonzero(~np.isnan(self.model - self.measured), axis=0)

    def errors(self) -> Floats:
        """Give each target's root mean squared error of the model, of PLS and of the mean."""
        predictions = (self.model, self.pls, self.mean)
        return np.column_stack([self._rms(predicted - self.measured) for predicted in predictions])

    def deviations(self) -> Floats:
        """Give each target's standard error of prediction, for a sample of leverage 0."""
        return self._rms((self.model - self.measured) / np.sqrt(1 + self.leverages))

    def _rms(self, errors: Floats) -> Floats:
        counts = np.where(self.counts > 0, self.counts, np.nan)
        return np.sqrt(np.nansum(np.square(errors), axis=0) / counts)


def cross_validate(
    recipe: Recipe, values: Floats, modes: Modes, targets: Targets, folds: Folds, rank: int
) -> HeldOut:
    """Centre, scale, fit and regress without each fold in turn, and predict that fold.

    A fold is skipped if it would leave a single sample.
    """
    along = recipe.samples
    everyone = np.arange(modes[along].size)
    result = HeldOut.empty(len(everyone), targets)
    dealt = folds.deal(everyone)
    for number, test in enumerate(dealt):
        report("Cross-validating", number / len(dealt))
        kept = np.setdiff1d(everyone, test)
        if len(kept) < 2:
            continue
        own_targets = {name: target[kept] for name, target in targets.items()}
        try:
            # The fit of all the samples has given any warning that the user can act on.
            with warnings.catch_warnings(action="ignore", category=UserWarning):
                trained = train(
                    recipe, values.take(kept, along), modes.take(along, kept), own_targets
                )
        except InputError as error:
            raise InputError(
                f"Cross-validation cannot fit a model when fold {number + 1} is left out. {error}"
            ) from error
        _predict_fold(
            result,
            trained.predictor,
            np.moveaxis(values, along, 0),
            test,
            folds,
            rank,
            list(targets),
        )
    return result


def _predict_fold(
    result: HeldOut,
    predictor: Predictor,
    samples: Floats,
    test: Indices,
    folds: Folds,
    rank: int,
    names: list[str],
) -> None:
    """Fill in the rows of one fold."""
    prepared = predictor.statistics.apply(samples)
    projection = predictor.projector.project(prepared)
    result.residuals[test] = projection.residuals[test]
    if not predictor.regressions:
        return
    scores = projection.scores
    rows = in_own_span(_filled_rows(predictor, prepared, np.nan_to_num(scores)))
    test = test[projection.counts[test] > 0]
    for name, regression in predictor.regressions.items():
        column = names.index(name)
        target = result.measured[:, column]
        known = np.setdiff1d(np.flatnonzero(~np.isnan(target)), test)
        result.model[test, column] = regression.predict(scores[test])
        result.leverages[test, column] = regression.leverage(scores[test])
        result.pls[test, column] = pls_predictions(rows, target, known, test, folds, rank)
        result.mean[test, column] = target[known].mean()


def _filled_rows(predictor: Predictor, prepared: Floats, scores: Floats) -> Floats:
    """Flatten the samples without their masked entries. The model fills the holes for PLS."""
    projector = predictor.projector
    is_used = predictor.statistics.has_data[0]
    rows = prepared[:, is_used]
    for index in np.flatnonzero(np.isnan(rows).any(axis=1)):
        model = projector.rebuild(prepared[index], scores[index])[is_used]
        rows[index] = np.where(np.isnan(rows[index]), model, rows[index])
    return rows
