"""Chooses a model's ranks and penalty from the known entries, one trial at a time."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from tnviz._support.errors import InputError
from tnviz._support.types import Floats
from tnviz.data.tensors import NamedTensor
from tnviz.decompositions.base.fit import Fit
from tnviz.decompositions.base.method import Constraints, Method, Option, Ranks
from tnviz.decompositions.base.smoothing import FINAL_STEPS, TOL, TRIAL_STEPS, Split
from tnviz.decompositions.solvers.penalised import choice
from tnviz.decompositions.solvers.penalised.choice import Candidate, Tried
from tnviz.decompositions.solvers.penalised.descent import Descent, descend
from tnviz.decompositions.solvers.penalised.objective import Data, Objective, Penalty
from tnviz.decompositions.solvers.penalised.structures import Cores, Structure
from tnviz.decompositions.solvers.target import Target
from tnviz.experiments.completion.interpolation import rough_fill

_HIGHEST_LEVEL = 256
_WEAK_STRENGTH = 1e-4
_EARLY_TOL = 0.02


@dataclass(frozen=True, eq=False)
class Progress:
    """How far a search has come.

    Attributes:
        errors: those of its trials on the held-out entries, by which it chooses.
        estimates: the same trials' estimated errors in the holes.
        best: the trial with the lowest, and in `descent` its cores.
        fit: the result, once there is one.
    """

    errors: tuple[float, ...] = ()
    estimates: tuple[float, ...] = ()
    best: Tried | None = None
    descent: Descent | None = None
    fit: Fit | None = None

    def estimate_of(self, trial: Tried) -> float:
        return self.estimates[self.errors.index(trial.error)]


class Search:
    """One model of one tensor. It keeps no state: `advance` takes a `Progress` to the next.

    Args:
        ranks, penalty: what is given, and so is not chosen.
    """

    def __init__(
        self,
        split: Split,
        method: Method,
        ranks: Ranks | None = None,
        penalty: Penalty | None = None,
        max_iter: int = FINAL_STEPS,
    ) -> None:
        self.split = split
        self.method = method
        self.penalty = penalty
        self.max_iter = max_iter
        modes = split.target.modes
        if reason := method.unsupported_reason(modes.shape):
            raise InputError(reason)
        if not set(split.smooth) - {len(modes) - 1}:
            with_holes = NamedTensor(split.target.with_nan(), modes, (0, 1))
            if reason := method.warning(with_holes):
                raise InputError(reason)
        self.shared = shared_mode(split)
        self.levels = {1: ranks} if ranks else ladder(method, modes.shape, self.shared)

    def advance(self, progress: Progress) -> Progress:
        """Make the next trial, or after the last the final fit."""
        has_colours = self.split.whole.colours is not None
        planned = choice.plan(
            list(self.levels),
            self.penalty,
            is_smooth=bool(self.split.smooth),
            has_colours=has_colours,
            precision=self.split.precision,
        )
        step = choice.replayed(planned, progress.errors)
        if isinstance(step, Tried):
            return replace(progress, fit=self._final_fit(progress, step))
        descent = self._descent(self.split.training, progress, step, TRIAL_STEPS, TOL)
        model = self._structure(step).product(descent.cores)[0]
        error = self.split.error(model)
        errors = (*progress.errors, error if math.isfinite(error) else math.inf)
        estimates = (*progress.estimates, self.split.held_out_error(model))
        if progress.best and not error < progress.best.error:
            return replace(progress, errors=errors, estimates=estimates)
        return Progress(errors, estimates, Tried(step, errors[-1]), descent)

    def fit_so_far(self, progress: Progress) -> Fit:
        """Give the result, or else the best trial as a fit."""
        if progress.fit:
            return progress.fit
        assert progress.best, "Advance first."
        assert progress.descent
        return self._as_fit(
            progress.best.candidate, progress.descent, progress.estimate_of(progress.best)
        )

    def trial_models(self, penalties: Sequence[Penalty]) -> Iterator[Floats]:
        """Make a trial at the given ranks with each penalty, from one start. Yield their values."""
        data = self.split.training
        structure = self._structure(Candidate(1, penalties[0]))
        start = structure.start(self._first_fill(data))
        for penalty in penalties:
            descent = descend(Objective(data, structure, start, penalty), start, TRIAL_STEPS, TOL)
            yield structure.product(descent.cores)[0]

    def fit_as_given(self, start: Floats | None = None) -> Fit:
        """Fit all the known entries at the given ranks and penalty.

        Args:
            start: an earlier model, in the tensor's own units, to fill the holes at the start.
        """
        assert self.penalty is not None
        data = self.split.whole
        candidate = Candidate(1, self.penalty)
        structure = self._structure(candidate)
        filled = self._first_fill(data)
        if start is not None:
            model = self.split.converted(start / self.split.target.scale)
            filled = np.where(np.isnan(model), filled, model).astype(data.dtype)
        cores = structure.start(filled)
        descent = descend(
            Objective(data, structure, cores, self.penalty), cores, self.max_iter, TOL
        )
        return self._as_fit(candidate, descent, math.nan)

    def _final_fit(self, progress: Progress, chosen: Tried) -> Fit:
        # With so weak a penalty, only their few steps kept the trials from overfitting.
        tol = _EARLY_TOL if chosen.candidate.penalty.strength < _WEAK_STRENGTH else TOL
        descent = self._descent(self.split.whole, progress, chosen.candidate, self.max_iter, tol)
        return self._as_fit(chosen.candidate, descent, progress.estimate_of(chosen))

    def _as_fit(self, candidate: Candidate, descent: Descent, error: float) -> Fit:
        structure = self._structure(candidate)
        facts = {"penalty": candidate.penalty, "held_out_error": error}
        return self.split.fit(self.method, structure, descent, (), **facts)

    def _descent(
        self, data: Data, progress: Progress, candidate: Candidate, steps: int, tol: float
    ) -> Descent:
        structure = self._structure(candidate)
        cores = self._start(data, progress, candidate)
        return descend(Objective(data, structure, cores, candidate.penalty), cores, steps, tol)

    def _start(self, data: Data, progress: Progress, candidate: Candidate) -> Cores:
        """Go on from the best trial's cores, or at other ranks from its fill of the holes."""
        structure = self._structure(candidate)
        if not progress.best or not progress.descent:
            return structure.start(self._first_fill(data))
        best = progress.best.candidate
        if best.level == candidate.level:
            return progress.descent.cores
        if kept := structure.truncated(self._structure(best), progress.descent.cores):
            return kept
        model = self._structure(best).product(progress.descent.cores)[0]
        return structure.start(model - data.residual(model.copy()))

    def _first_fill(self, data: Data) -> Floats:
        values = np.where(data.known, data.values, np.nan)
        # A smooth start would smooth a fit that is meant to have no penalty.
        if data.roughness and (self.penalty is None or self.penalty.strength):
            return rough_fill(values, self.split.roughness).astype(data.dtype)
        if not data.values.any():
            return data.values
        with_guesses = Target.of(values)
        return (with_guesses.values * with_guesses.scale).astype(data.dtype)

    def _structure(self, candidate: Candidate) -> Structure:
        return self.method.structure(
            self.levels[candidate.level], len(self.split.target.modes), self.shared
        )


def shared_mode(split: Split) -> int:
    """Give the mode of an LL1's weights. Its matrices lie in the smooth modes, if they can."""
    modes = split.target.modes
    others = [mode for mode in range(len(modes)) if mode not in split.smooth]
    return others[0] if len(others) == 1 else modes.number(None)


def ladder(method: Method, shape: tuple[int, ...], shared: int) -> dict[int, Ranks]:
    """List a method's ranks from low to high, each under the first level that gives it."""
    arranged = (
        Constraints(shared=shared).arranged(shape) if Option.SHARED in method.options else shape
    )
    by_ranks: dict[Ranks, int] = {}
    for level in range(1, _HIGHEST_LEVEL + 1):
        by_ranks.setdefault(method.ranks_at(level, arranged), level)
    return {level: ranks for ranks, level in by_ranks.items()}
