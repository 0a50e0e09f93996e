"""Fits a model with smooth loadings, by continuing an ordinary fit with a penalty."""

import math
import warnings
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from tnviz._support.axes import other_modes
from tnviz._support.errors import InputError
from tnviz._support.types import Floats
from tnviz._support.wording import some_of
from tnviz.data.slice_scaling import SliceScaling, slice_means
from tnviz.decompositions.base.method import Method
from tnviz.decompositions.solvers.penalised import choice
from tnviz.decompositions.solvers.penalised.descent import Descent, descend
from tnviz.decompositions.solvers.penalised.held_out import HeldOut
from tnviz.decompositions.solvers.penalised.objective import Data, Objective, Penalty
from tnviz.decompositions.solvers.penalised.roughness import (
    Roughness,
    colour_mode,
    label_order,
    smooth_modes,
)
from tnviz.decompositions.solvers.penalised.structures import Cores, Structure
from tnviz.decompositions.solvers.target import AnyFit, Target

TRIAL_STEPS = 30
FINAL_STEPS = 300
TOL = 5e-4
_MIN_KNOWN = 20
_EXACT = 1e-5
_LUCK = 3  # over n: the most of the error on n entries that a change is likely to gain by chance
_MAX_CHANCE = 0.05


class Split:
    """A tensor's known entries, and the same without those that are held out for validation.

    Args:
        scale_mode: a mode whose slices are standardised. Errors are then in standard deviations.

    Attributes:
        target: without the empty slices along smooth modes, which their neighbours fill.
        scaling: that of the target's values, if there is a `scale_mode`.
    """

    def __init__(
        self, target: Target, smooth: Collection[int], seed: int, scale_mode: int | None = None
    ) -> None:
        empty = {mode: own for mode, own in target.empty_slices.items() if mode not in smooth}
        self.target = replace(target, empty_slices=empty)
        self.smooth = tuple(smooth)
        self.roughness = {mode: Roughness.along(target.modes[mode]) for mode in smooth}
        values = target.with_nan()
        missing = np.isnan(values)
        orders = {mode: label_order(target.modes[mode]) for mode in smooth}
        self.held = HeldOut(missing, orders, seed)
        if np.count_nonzero(~missing) < _MIN_KNOWN or not self.held.entries.any():
            raise InputError(
                f"x has only {np.count_nonzero(~missing)} known entries, which are too few for "
                "choosing a penalty."
            )
        centred = target.holes.centred if target.holes else ()
        colours = colour_mode(target.modes, smooth)
        self.scale_mode = scale_mode
        self.scaling = None if scale_mode is None else SliceScaling.of(values, scale_mode)
        self.whole = Data(values, self.roughness, colours, centred, scaling=self.scaling)
        self.training = Data(
            np.where(self.held.all, np.nan, values),
            self.roughness,
            colours,
            centred,
            self.whole.unit,
            self.scaling,
        )
        # A baseline makes every relative error small, so "exact" is measured against the spread.
        level = math.sqrt(max(self.whole.squared_norm / self.whole.known.sum(), 1))
        chance = min(_LUCK / np.count_nonzero(self.held.entries), _MAX_CHANCE)
        self.precision = choice.Precision(_EXACT / level, chance)

    def error(self, model: Floats) -> float:
        """Give the relative error that chooses between trials of a model.

        Held-out slices do not count, because their error is mostly that of interpolation.
        """
        return self.held.error(self.whole.values, model + self.training.offsets(model), 0)

    def held_out_error(self, model: Floats) -> float:
        """Estimate a model's relative error in the holes, with any offsets of the known entries."""
        return self.error_without_offsets(model + self.training.offsets(model))

    def error_without_offsets(self, model: Floats) -> float:
        return self.held.error(self.whole.values, model, self.held.share_in_slices)

    def converted(self, values: Floats) -> Floats:
        """Convert values from the target's units to those of `whole` and `training`."""
        return self.scaling.standardised(values) if self.scaling else values / self.whole.unit

    @property
    def extrapolation_note(self) -> str:
        """Names a smooth mode that ends in wholly missing slices, if there is one."""
        for number, is_empty in self.whole.is_empty.items():
            mode = self.target.modes[number]
            if is_empty[label_order(mode)[[0, -1]]].any():
                return (
                    f"Whole slices are missing at an end of {mode.name}. Their values are "
                    "extrapolated, and may be far worse than the validation error suggests."
                )
        return ""

    def warn_of_extrapolation(self, depth: int) -> None:
        if note := self.extrapolation_note:
            warnings.warn(note, stacklevel=depth)

    def fit(
        self,
        method: Method,
        structure: Structure,
        descent: Descent,
        nonnegative: Collection[int] = (),
        **facts: Any,
    ) -> Any:
        """Make an ordinary fit of cores that are in the units of the data."""
        target = self.target
        cores: Cores = [core.astype(np.float64) for core in descent.cores]
        cores[-1] = cores[-1] * self.whole.unit
        if self.scaling:
            cores = structure.scaled(cores, self.scaling.mode, self.scaling.spreads.ravel())
        model = structure.product(cores)[0]
        offsets = self._slice_offsets(model)
        model = sum(offsets.values(), model)
        error = target.error_with_offsets(lambda rows: model[rows])
        cores[-1] = cores[-1] * target.scale
        fit = target.finished(method.fit_of(structure, cores, error, nonnegative))
        if offsets:
            fit = replace(fit, offsets={mode: own * target.scale for mode, own in offsets.items()})
        fit = fit.after([*descent.errors[1:-1], error], descent.converged)
        return replace(fit, smooth=self.smooth, scale_mode=self.scale_mode, **facts)

    def _slice_offsets(self, model: Floats) -> dict[int, Floats]:
        """Give the offsets of the scaled slices, in the form of a fit's offsets along one mode."""
        target = self.target
        if not self.scaling or (target.holes and target.holes.centred):
            return {}
        others = other_modes(model, self.scaling.mode)
        samples = target.modes.number(None)
        along = samples if samples in others else others[0]
        means = slice_means(target.with_nan() - model, self.scaling.mode)
        return {along: np.broadcast_to(means, model.shape).take([0], along)}


def refuse_empty_slices(target: Target, smooth: Collection[int]) -> None:
    """Refuse a wholly missing slice, unless its mode is smooth."""
    for number, positions in target.empty_slices.items():
        if number not in smooth:
            mode = target.modes[number]
            names = some_of([mode.slice_name(position) for position in positions], 6)
            raise InputError(
                f"Every entry is missing at {names}. There is nothing to infer these slices from, "
                f"so remove them or hide fewer entries. If neighbouring slices along {mode.name} "
                "have similar values, make that mode smooth instead."
            )


def smoothed(
    method: Method,
    target: Target,
    ordinary_fit: Callable[[Target], AnyFit],
    smooth: object,
    nonnegative: Collection[int],
    seed: int,
) -> AnyFit:
    """Choose a penalty on held-out entries, and fit all the known entries with it.

    Without a smooth mode, this is the ordinary fit. Any warning points at the caller's caller.

    Args:
        ordinary_fit: fits a target without the penalty.
    """
    numbers = smooth_modes(target.modes, smooth)
    if not numbers:
        target.warn_of_empty_slices(depth=4)
        return ordinary_fit(target)
    split = Split(target, numbers, seed)
    split.target.warn_of_empty_slices(depth=4)
    split.warn_of_extrapolation(depth=4)
    training = np.where(split.held.all, np.nan, target.with_nan())
    early = ordinary_fit(Target.of(training, modes=target.modes))
    structure, cores = method.cores_of(early.zero_filled)
    cores[-1] = cores[-1] / split.whole.unit
    held_at_zero = method.nonnegative_cores(nonnegative, len(target.modes))

    def descent(data: Data, start: Cores, penalty: Penalty, steps: int) -> Descent:
        return descend(Objective(data, structure, start, penalty, held_at_zero), start, steps, TOL)

    def next_step() -> choice.Candidate | choice.Tried:
        has_colours = split.whole.colours is not None
        planned = choice.plan(
            [1], None, is_smooth=True, has_colours=has_colours, precision=split.precision
        )
        return choice.replayed(planned, errors)

    errors: list[float] = []
    estimates: dict[choice.Candidate, float] = {}
    while isinstance(step := next_step(), choice.Candidate):
        trial = descent(split.training, cores, step.penalty, TRIAL_STEPS)
        model = structure.product(trial.cores)[0]
        errors.append(split.error(model))
        estimates[step] = split.held_out_error(model)

    start = ordinary_fit(target)
    structure, cores = method.cores_of(start.zero_filled)
    cores[-1] = cores[-1] / (target.scale * split.whole.unit)
    penalty = step.candidate.penalty
    final = descent(split.whole, cores, penalty, FINAL_STEPS)
    facts: Mapping[str, Any] = {"penalty": penalty, "held_out_error": estimates[step.candidate]}
    return start.continued_as(split.fit(method, structure, final, nonnegative, **facts))
