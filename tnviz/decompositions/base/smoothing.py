"""Fits a model with smooth loadings, by continuing an ordinary fit with a penalty."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from tnviz._support.errors import InputError
from tnviz._support.types import Floats
from tnviz._support.wording import some_of
from tnviz.decompositions.base.method import Method
from tnviz.decompositions.solvers.penalised import choice
from tnviz.decompositions.solvers.penalised.descent import Descent, descend
from tnviz.decompositions.solvers.penalised.held_out import held_out
from tnviz.decompositions.solvers.penalised.objective import Data, Objective, Penalty
from tnviz.decompositions.solvers.penalised.roughness import Roughness, colour_mode, smooth_modes
from tnviz.decompositions.solvers.penalised.structures import Cores, Structure
from tnviz.decompositions.solvers.target import AnyFit, Target

TRIAL_STEPS = 30
FINAL_STEPS = 300
TOL = 5e-4
_MIN_KNOWN = 20


class Split:
    """A tensor's known entries, and the same without those that are held out for validation.

    Attributes:
        target: without the empty slices along smooth modes, which their neighbours fill.
    """

    def __init__(self, target: Target, smooth: Collection[int], seed: int) -> None:
        empty = {mode: own for mode, own in target.empty_slices.items() if mode not in smooth}
        self.target = replace(target, empty_slices=empty)
        self.smooth = tuple(smooth)
        self.roughness = {mode: Roughness.along(target.modes[mode]) for mode in smooth}
        values = target.with_nan()
        missing = np.isnan(values)
        self.is_held = held_out(missing, seed)
        if np.count_nonzero(~missing) < _MIN_KNOWN or not self.is_held.any():
            raise InputError(
                f"x has only {np.count_nonzero(~missing)} known entries, which are too few to "
                "choose a penalty by."
            )
        centred = target.holes.centred if target.holes else ()
        colours = colour_mode(target.modes, smooth)
        self.whole = Data(values, self.roughness, colours, centred)
        self.training = Data(
            np.where(self.is_held, np.nan, values),
            self.roughness,
            colours,
            centred,
            self.whole.unit,
        )
        self._held_values = self.whole.values[self.is_held].astype(np.float64)

    def error(self, model: Floats) -> float:
        """Give a model's relative error on the held-out entries, with any offsets of the others."""
        return self.error_without_offsets(model + self.training.offsets(model))

    def error_without_offsets(self, model: Floats) -> float:
        predicted = model[self.is_held]
        norm = np.linalg.norm(self._held_values) or 1
        return float(np.linalg.norm(predicted - self._held_values) / norm)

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
        model = structure.product(cores)[0]
        error = target.error_with_offsets(lambda rows: model[rows])
        cores[-1] = cores[-1] * target.scale
        fit = target.finished(method.fit_of(structure, cores, error, nonnegative))
        fit = fit.after([*descent.errors[1:-1], error], descent.converged)
        return replace(fit, smooth=self.smooth, **facts)


def refuse_empty_slices(target: Target, smooth: Collection[int]) -> None:
    """Refuse a wholly missing slice, unless its mode is smooth."""
    for number, positions in target.empty_slices.items():
        if number not in smooth:
            mode = target.modes[number]
            names = some_of([mode.slice_name(position) for position in positions], 6)
            raise InputError(
                f"Every entry is missing at {names}, so there is nothing to infer it from. Leave "
                f"that out, or hide less. If neighbours along {mode.name} are alike, make that "
                "mode smooth."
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
    training = np.where(split.is_held, np.nan, target.with_nan())
    early = ordinary_fit(Target.of(training, modes=target.modes))
    structure, cores = method.cores_of(early.zero_filled)
    cores[-1] = cores[-1] / split.whole.unit
    held_at_zero = method.nonnegative_cores(nonnegative, len(target.modes))

    def descent(data: Data, start: Cores, penalty: Penalty, steps: int) -> Descent:
        return descend(Objective(data, structure, start, penalty, held_at_zero), start, steps, TOL)

    def next_step() -> choice.Candidate | choice.Tried:
        has_colours = split.whole.colours is not None
        return choice.replayed(
            choice.plan([1], None, is_smooth=True, has_colours=has_colours), errors
        )

    errors: list[float] = []
    while isinstance(step := next_step(), choice.Candidate):
        trial = descent(split.training, cores, step.penalty, TRIAL_STEPS)
        errors.append(split.error(structure.product(trial.cores)[0]))

    start = ordinary_fit(target)
    structure, cores = method.cores_of(start.zero_filled)
    cores[-1] = cores[-1] / (target.scale * split.whole.unit)
    penalty = step.candidate.penalty
    final = descent(split.whole, cores, penalty, FINAL_STEPS)
    facts: Mapping[str, Any] = {"penalty": penalty, "held_out_error": step.error}
    return start.continued_as(split.fit(method, structure, final, nonnegative, **facts))
