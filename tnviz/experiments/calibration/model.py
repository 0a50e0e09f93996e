"""A fitted model that takes new samples."""

import os
import warnings
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tnviz._support.errors import InputError
from tnviz._support.fingerprints import contents
from tnviz._support.imports import late_import
from tnviz._support.properties import cached_property
from tnviz._support.types import Floats
from tnviz._support.wording import and_list, counted, shape_text
from tnviz.data.alignment import Aligned, SampleLayout
from tnviz.data.modes import Mode, ModeKey, Modes
from tnviz.experiments.calibration import extra_term
from tnviz.experiments.calibration.cross_validation import HeldOut
from tnviz.experiments.calibration.limits import Limits
from tnviz.experiments.calibration.projection import Projection
from tnviz.experiments.calibration.training import Predictor
from tnviz.io.labelled import Labelled, numbered
from tnviz.io.new_samples import read_new_samples, storable_reading
from tnviz.io.source import Paths, Source

COVERAGE = 0.95
HIGH_RESIDUAL, HIGH_LEVERAGE, FEW_ENTRIES = "high residual", "high leverage", "too few entries"
EXTRA_TERM, AMBIGUOUS = "has an extra term", "ambiguous extra term"
_MAX_INFLATION = 400  # of a score's variance by an extra term, so 20 times its standard error
OWN_COLUMNS = ("residual", "leverage", "flagged", "reason", "refitted")


class Accuracy(NamedTuple):
    """What cross-validation found for one target. Without it, the errors are NaN.

    Attributes:
        error, pls_error, mean_error: root mean squared errors.
        samples: how many were predicted.
        deviation: the standard error of a prediction, at leverage 0.
    """

    error: float
    pls_error: float
    mean_error: float
    samples: int
    deviation: float


class Description(NamedTuple):
    """What a model is, in words.

    Attributes:
        method: the decomposition's name, as in links.
        folds: how it was cross-validated, as in "5 shuffled folds".
    """

    method: str
    label: str
    ranks: str
    score_names: tuple[str, ...]
    samples: int
    folds: str


@dataclass(frozen=True, eq=False, repr=False)
class Calibration:
    """A model that makes predictions for new samples, from `tnviz.calibrate` or `tnviz.load_model`.

    It holds its mask, its centring and scaling, its loadings, and a regression for each target.

    Attributes
    ----------
    reading : dict
        The arguments of `tnviz.load_labelled` with which `read` opens new files.

    Examples
    --------
    >>> model = tnviz.calibrate(tnviz.load_bundled("mixtures"), 3, target="dye A")
    >>> model
    <Calibration: CPD of rank 3 on 40 samples of 41 × 21, for dye A>
    """

    _predictor: Predictor
    _limits: Limits
    _accuracies: Mapping[str, Accuracy]
    _description: Description
    _loadings: tuple[Floats, ...]
    _held_out: tuple[Mode, HeldOut] | None = None
    reading: Mapping[str, Any] = field(default_factory=dict)

    def __repr__(self) -> str:
        purpose = f", for {and_list(self.targets)}" if self.targets else ""
        return f"<Calibration: {self.summary}{purpose}>"

    @cached_property
    def fingerprint(self) -> Hashable:
        parts = (self._predictor, self._limits, self._description, self._held_out)
        return contents((parts, repr(self._accuracies), repr(self.reading)))

    @property
    def summary(self) -> str:
        """What it was fitted on, as in "CPD of rank 3 on 40 samples of 41 × 21"."""
        about = self._description
        samples = f"{counted(about.samples, 'sample')} of {shape_text(self.modes.shape)}"
        return f"{about.label} of {about.ranks} on {samples}"

    @property
    def method(self) -> str:
        """The name of its decomposition: "cpd", "ll1" or "tucker"."""
        return self._description.method

    @property
    def targets(self) -> tuple[str, ...]:
        """The names of what it predicts."""
        return tuple(self._accuracies)

    @property
    def modes(self) -> Modes:
        """The modes of one sample."""
        return self._layout.modes

    @property
    def sample_mode(self) -> str:
        """The name of the mode of samples."""
        return self._layout.name

    @property
    def folds(self) -> str:
        """How it was cross-validated, as in "5 shuffled folds"."""
        return self._description.folds

    @property
    def limits(self) -> dict[str, float]:
        """The `residual` and the `leverage` above which a complete sample is flagged."""
        return {"residual": self._limits.residual, "leverage": self._limits.leverage}

    @property
    def validation(self) -> Any:
        """A DataFrame with a row for each target: its cross-validated root mean squared errors.

        The first column has the model's error, under a name such as `CPD`. `PLS` is the error of
        partial least squares on the flattened samples. `mean` is the error of predicting the
        training mean. `samples` counts the samples that were predicted. With too few samples the
        errors are NaN.
        """
        pandas = late_import("pandas")
        rows = [accuracy[:4] for accuracy in self._accuracies.values()]
        columns = [self._description.label, "PLS", "mean", "samples"]
        return pandas.DataFrame(rows, pandas.Index(self.targets, name="target"), columns)

    @property
    def cross_validated(self) -> Any:
        """A DataFrame of the cross-validated predictions, by target and sample.

        Each row has the `measured` value, and the predictions of the model, PLS and the mean.

        A saved model holds nothing of its training samples, so after `load_model` this is None.
        """
        if self._held_out is None or not self.targets:
            return None
        samples, held = self._held_out
        pandas = late_import("pandas")
        columns = ["measured", self._description.label, "PLS", "mean"]
        values = np.stack([held.measured, held.model, held.pls, held.mean], axis=-1)
        tables = {
            name: pandas.DataFrame(values[:, number], samples.index, columns)
            for number, name in enumerate(self.targets)
        }
        return pandas.concat(tables, names=["target"])

    @property
    def coefficients(self) -> Any:
        """A DataFrame with a row for each target: the weight of each score, and the `intercept`."""
        pandas = late_import("pandas")
        rows = [self._predictor.regressions[name].coefficients for name in self.targets]
        columns = [*self._description.score_names, "intercept"]
        return pandas.DataFrame(rows, pandas.Index(self.targets, name="target"), columns)

    def loadings(self, mode: ModeKey) -> Any:
        """Give the loadings along one mode of a sample.

        Parameters
        ----------
        mode : str or int
            Its name, or its number from 0 in the training tensor.

        Returns
        -------
        pandas.DataFrame
            A row for each label, and a column for each term.
        """
        layout = self._layout
        number = layout.with_samples(Mode(layout.name, 0)).number(mode)
        if number == layout.position:
            raise InputError(
                "A model does not store the scores of its samples. To get the scores, call "
                "predict on the samples."
            )
        own = number - (number > layout.position)
        matrix = self._loadings[own]
        names = self._description.score_names
        if self.method != "cpd":
            names = tuple(f"column {column + 1}" for column in range(matrix.shape[1]))
        return late_import("pandas").DataFrame(matrix, self.modes[own].index, names, copy=True)

    def predict(self, new: ArrayLike, *, refit: bool = False) -> Any:
        """Predict the targets of new samples, and flag those that the model does not describe.

        Parameters
        ----------
        new : xarray.DataArray or array
            One sample or several, as they were measured. NaN marks a missing entry. Labelled
            samples are matched to the model by their modes' names and labels, so the order does not
            matter.
        refit : bool
            Fit each sample with a high residual again, with one extra term. That term takes up any
            signal that the training samples lacked. This is the "second-order advantage". Such a
            prediction has no interval, since the cross-validation did not test refitting.

        Returns
        -------
        pandas.DataFrame
            A row for each sample. Each target has a column for its prediction, and two for its 95%
            interval, such as `color low` and `color high`. Then come the scores, the `residual` and
            the `leverage`. The residual is a root mean square, after centring and scaling.
            `flagged` marks a sample that the model does not describe, and `reason` says why.
            `refit` adds the column `refitted`. A refitted sample stays flagged.
        """
        aligned, prepared = self._prepared(new)
        for note in aligned.notes:
            warnings.warn(note, stacklevel=2)
        projection = self._predictor.projector.project(prepared)
        inflations = np.full(len(prepared), np.nan)
        for row, refitted in (self._refit(prepared, projection) if refit else {}).items():
            inflations[row] = refitted.inflation
        is_refitted = ~np.isnan(inflations)
        failures = self._failures(projection)

        columns: dict[str, Any] = {}
        for name in self.targets:
            predicted = self._predictor.regressions[name].predict(projection.scores)
            margin = np.where(is_refitted, np.nan, self._margins(name, projection))
            columns[name] = predicted
            columns[f"{name} low"] = predicted - margin
            columns[f"{name} high"] = predicted + margin
        columns |= zip(self._description.score_names, projection.scores.T, strict=True)
        columns["residual"] = projection.residuals
        columns["leverage"] = self._predictor.leverage(projection.scores)
        failures[AMBIGUOUS] = inflations > _MAX_INFLATION
        failures[EXTRA_TERM] = is_refitted & ~failures[HIGH_RESIDUAL] & ~failures[AMBIGUOUS]
        columns["flagged"] = np.any(list(failures.values()), axis=0)
        columns["reason"] = [
            ", ".join(reason for reason, has_failed in failures.items() if has_failed[row])
            for row in range(len(prepared))
        ]
        if refit:
            columns["refitted"] = is_refitted
        return late_import("pandas").DataFrame(columns, aligned.samples.index)

    def prepare(self, new: ArrayLike) -> Any:
        """Align, mask, centre and scale new samples, as `predict` does first.

        Parameters
        ----------
        new : xarray.DataArray or array
            As in `predict`.

        Returns
        -------
        xarray.DataArray
            The prepared samples. If you pass them to `predict` or `reconstruct`, they are not
            centred and scaled again.
        """
        aligned, prepared = self._prepared(new)
        return self._labelled(prepared, aligned.samples)

    def reconstruct(self, new: ArrayLike, *, refit: bool = False) -> Any:
        """Rebuild each new sample from the model's terms.

        The residual is the result of `prepare` minus this result.

        Parameters
        ----------
        new, refit
            As in `predict`.

        Returns
        -------
        xarray.DataArray
            The rebuilt samples, centred and scaled as by `prepare`. They include any extra term
            that `refit` added.
        """
        aligned, prepared = self._prepared(new)
        projector = self._predictor.projector
        projection = projector.project(prepared)
        refits = self._refit(prepared, projection) if refit else {}
        extras = {row: refitted.term for row, refitted in refits.items()}
        models = [
            projector.rebuild(sample, projection.scores[row], extras.get(row, 0.0))
            for row, sample in enumerate(prepared)
        ]
        return self._labelled(np.array(models), aligned.samples)

    def read(self, path: Paths, **answers: str) -> Any:
        """Read new samples from files, in the way that the training samples were read.

        Parameters
        ----------
        path : path or list of paths
            As in `tnviz.load_labelled`. The files may lack the descriptors, and may hold one
            sample each.
        **answers : str
            How to read kinds of cell that the training files did not have, as in
            `below_limit="zero"`.

        Returns
        -------
        xarray.DataArray
            The samples, with their modes and labels in the model's order.
        """
        read = self._read(Source.at(path), answers)
        if read.notes:
            warnings.warn(" ".join(read.notes), stacklevel=2)
        return read.modes.labelled(read.values)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model as a `.npz` that `tnviz.load_model` opens.

        The file holds no pickle, and no value, score or target of any training sample.

        Parameters
        ----------
        path : path
            The file to write, under exactly this name.
        """
        content = late_import("tnviz.experiments.calibration.storage").model_bytes(self)
        try:
            Path(path).write_bytes(content)
        except OSError as error:
            raise InputError(f"{path} cannot be written: {error.strerror}.") from error

    def read_with(self, **arguments: Any) -> "Calibration":
        """Give a copy of the model that remembers how to `read` new files.

        Parameters
        ----------
        **arguments
            The arguments of `tnviz.load_labelled` that read the training files, such as `layout`.

        Returns
        -------
        Calibration
            The same model, which saves these arguments too.
        """
        return replace(self, reading=storable_reading(arguments, self.sample_mode))

    @property
    def _layout(self) -> SampleLayout:
        return self._predictor.statistics.layout

    def _read(self, source: Source, answers: Mapping[str, str]) -> Labelled:
        return read_new_samples(source, self._layout, self.reading, answers)

    def _prepared(self, new: ArrayLike) -> tuple[Aligned, Floats]:
        aligned = self._layout.align(new)
        return aligned, self._predictor.statistics.apply(aligned.values, Modes.of(new).preparation)

    def _labelled(self, values: Floats, samples: Mode) -> Any:
        """Make a `DataArray` of prepared samples, with the mark that says so."""
        layout = self._layout
        labels = np.arange(samples.size) if samples.labels is None else samples.labels
        modes = numbered(layout.with_samples(replace(samples, name=layout.name, labels=labels)))
        marked = modes.prepared_by(self._predictor.statistics.mark)
        return marked.labelled(np.moveaxis(values, 0, layout.position))

    def _failures(self, projection: Projection) -> dict[str, Any]:
        """Mark the samples that are beyond each limit."""
        limits = self._limits
        variances = projection.covariances.diagonal(axis1=1, axis2=2)
        has_few = projection.counts <= min(variances.shape[1], limits.usual_count - 1)
        return {
            HIGH_RESIDUAL: projection.residuals > limits.residual_for(projection.counts),
            HIGH_LEVERAGE: self._predictor.leverage(projection.scores) > limits.leverage,
            FEW_ENTRIES: has_few | (variances > limits.variances).any(axis=1),
        }

    def _refit(self, prepared: Floats, projection: Projection) -> dict[int, extra_term.Refit]:
        """Refit the samples with a high residual, in place. Give the refits by row."""
        if len(self.modes) < 2:
            raise InputError(
                "To be refitted, a sample needs two modes or more. A refit adds an extra term, "
                "and with only one mode that term could absorb the whole sample."
            )
        failures = self._failures(projection)
        refits = {}
        for row in np.flatnonzero(failures[HIGH_RESIDUAL] & ~failures[FEW_ENTRIES]).tolist():
            refitted = extra_term.refit(self._predictor.projector, prepared[row])
            projection.scores[row] = refitted.scores
            projection.residuals[row] = refitted.residual
            refits[row] = refitted
        return refits

    def _margins(self, target: str, projection: Projection) -> Floats:
        """Give half the width of each interval. It grows with the leverage, and with holes."""
        accuracy = self._accuracies[target]
        regression = self._predictor.regressions[target]
        variance = accuracy.deviation**2 * (1 + regression.leverage(projection.scores))
        weights = regression.coefficients[:-1]
        from_noise = projection.covariances @ weights @ weights
        from_holes = np.maximum(from_noise - weights @ self._limits.covariance @ weights, 0)
        variance += self._limits.usual_residual**2 * from_holes
        quantile = late_import("scipy.special").stdtrit(accuracy.samples, (1 + COVERAGE) / 2)
        return quantile * np.sqrt(variance)
