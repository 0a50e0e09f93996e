"""Alternating least squares for a sum of terms: the solver of both CPD and LL1.

It minimises ||x - fit||² + ridge · Σ_r ||term_r||², plus the penalty on any holes.
"""

import math
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import NamedTuple, TypeVar

import numpy as np

from tnviz._support.progress import report
from tnviz._support.types import Floats
from tnviz._support.validation import non_negative, whole_number
from tnviz.decompositions.base.terms import TermsFit, rebuild, standardised, used_columns
from tnviz.decompositions.solvers import als_start
from tnviz.decompositions.solvers.agreement import agreement
from tnviz.decompositions.solvers.als_rows import RowSweep
from tnviz.decompositions.solvers.als_sweep import AlsState, AlsSweep, Sketch
from tnviz.decompositions.solvers.sweeping import extrapolated_sweeps, has_stalled
from tnviz.decompositions.solvers.target import Target

DEFAULT_TOL = 5e-4
DEFAULT_MAX_ITER = 500
# The solver holds (R·L)² Gram matrices and solves them in every sweep.
MAX_COLUMNS = 4096
MAX_STARTS = 1000
_MAX_RESTARTS = 8
_ROW_RESTARTS = 3
_LARGEST_START = 8
_MANY_SWEEPS = 30  # a fit that needs more has terms that are alike, and so local minima
_FIRM_WEIGHT = 0.008  # a share of the guesses' full weight that can hold a fit in a local minimum
_RESTART_WORK = 15 * 10**8  # in sweeps × entries × rank², or about half a second

Result = TypeVar("Result", bound=TermsFit)
# Makes a fit of its factors, its error and its terms' ranks.
FitMaker = Callable[[tuple[Floats, ...], float, tuple[int, ...]], Result]


@dataclass(frozen=True)
class AlsSettings:
    """`nonnegative` holds the numbers of the constrained modes."""

    nonnegative: Collection[int] = ()
    ridge: float = 0.0
    seed: int = 0
    tol: float = DEFAULT_TOL
    max_iter: int = DEFAULT_MAX_ITER

    def __post_init__(self) -> None:
        non_negative("ridge", self.ridge)
        non_negative("tol", self.tol)
        whole_number("max_iter", self.max_iter)
        whole_number("seed", self.seed, minimum=0)


class Run(NamedTuple):
    """The sweeps from one start: the error after each, and where they ended."""

    start: list[Floats]
    errors: list[float]
    end: AlsState
    converged: bool


class AlsSolver:
    """Fits one term for each of `ranks` to a tensor, from one start or another."""

    def __init__(self, target: Target, ranks: Sequence[int], settings: AlsSettings) -> None:
        self.target = target
        self.ranks = ranks
        self.settings = settings
        self.nonnegative = settings.nonnegative
        self.rng = np.random.default_rng(settings.seed)
        self.rows = None
        self.sketch = None
        self.stages: Sequence[AlsSweep | RowSweep]
        if max(ranks) == 1 and RowSweep.suits(target, len(ranks), self.nonnegative):
            self.rows = RowSweep(target, len(ranks), self.nonnegative, settings.ridge)
            self.stages = [self.rows]
        else:
            self.sketch = Sketch.of(target, len(ranks))
            tensors: list[Target | Sketch] = [self.sketch, target] if self.sketch else [target]
            self.stages = [
                AlsSweep(tensor, ranks, self.nonnegative, settings.ridge) for tensor in tensors
            ]

    def usual_run(self) -> Run:
        """Run from the usual start, and from others where that is likely to have gone astray."""
        if self.rows and (self.target.values.ndim > 2 or self.nonnegative):
            return self._run_by_rows()
        if max(self.ranks) > 1 and (0 in self.nonnegative or 1 in self.nonnegative):
            return self._run_from_free_terms()
        return self._run_from_svd()

    def random_run(self) -> Run:
        """Run from a random start."""
        shape = self.target.values.shape
        if max(self.ranks) > 1:
            return self.run(als_start.random_start(shape, self.ranks, self.nonnegative, self.rng))
        start = als_start.orthogonal_start(self.stages[0], shape, len(self.ranks), self.rng)
        return self.run(start)

    def run(
        self, start: list[Floats], on_sweep: Callable[[AlsState], object] = lambda _state: None
    ) -> Run:
        """Sweep the sketch, if there is one, and then the tensor itself at least once."""
        factors = als_start.oriented(start, self.nonnegative)
        losses: list[float] = []
        errors: list[float] = []
        for sweep in self.stages:
            is_last = sweep is self.stages[-1]
            max_sweeps = self.settings.max_iter if is_last else self.settings.max_iter - 1
            enough = 10 * sweep.precision if is_last else sweep.noise_floor
            states = _sweeps(sweep, factors, self.nonnegative)
            for state in islice(states, max_sweeps - len(losses)):
                factors = state.factors
                losses.append(state.loss)
                errors.append(state.error)
                on_sweep(state)
                converged = state.loss < enough or has_stalled(losses, self._tol)
                if converged:
                    break
        return Run(start, errors, state, converged or state.loss < self._exact)

    def fit(
        self,
        run: Run,
        as_fit: FitMaker[Result],
        callback: Callable[[Result], object] | None = None,
    ) -> Result:
        """Make the fit of a run."""

        def fit_of(factors: Sequence[Floats], error: float) -> Result:
            (*leading, weights), order = standardised(factors, self.nonnegative)
            ranks = tuple(self.ranks[term] for term in order)
            leading = [factor[:, used_columns(ranks)] for factor in leading]
            fit = as_fit((*leading, weights * self.target.scale), error, ranks)
            return self.target.finished(fit)

        if callback:  # only now is it known which start wins
            self.run(run.start, lambda state: callback(fit_of(state.factors, state.error)))
        factors, error, _ = run.end
        if self.stages[-1].precision > 1e-9 * error**2:  # too small to read from Gram matrices
            error = self.target.error_with_offsets(partial(rebuild, factors))
        return fit_of(factors, error).after([*run.errors[:-1], error], run.converged)

    def best_fit(
        self,
        given: Sequence[Run],
        starts: int,
        as_fit: FitMaker[Result],
        callback: Callable[[Result], object] | None = None,
    ) -> Result:
        """Add random runs to those given until there are `starts`, and make the fit of the best."""
        runs = [*given, *(self.random_run() for _ in range(starts - len(given)))]
        best = _best(*runs)
        if runs[0].end.loss < best.end.loss + 1e-9:  # of a matrix, only the usual run is the SVD
            best = runs[0]
        agreements = tuple(
            1.0 if run is best else agreement(best.end.factors, run.end.factors) for run in runs
        )
        return replace(self.fit(best, as_fit, callback), start_agreements=agreements)

    def _run_by_rows(self) -> Run:
        first = self.random_run()
        if first.end.loss <= self._exact or not self._may_be_stuck(first):
            return first
        restarts = self._affordable(first, _ROW_RESTARTS)
        return _best(first, *(self.random_run() for _ in range(restarts)))

    def _run_from_svd(self) -> Run:
        values = self.target.values
        terms = len(self.ranks)
        are_weights_nonnegative = values.ndim - 1 in self.nonnegative
        sketch = self.sketch or Sketch(values)
        start, floor = als_start.svd_start(sketch, self.ranks, are_weights_nonnegative, self.rng)
        best = self.run(start)
        others = als_start.further_starts(values, self.ranks, are_weights_nonnegative, self.rng)
        # Terms beyond the last mode's size began at random, which often ends in a local minimum.
        is_partly_random = values.ndim > 2 and terms > values.shape[-1]
        if is_partly_random and best.end.loss > self._exact and self._affordable(best, 1):
            best = _best(best, self.run(next(others)))
        # A low floor says less with holes, or from another mode. Time bounds those restarts.
        is_telling = self.target.holes is None and terms < values.shape[-1]
        restarts = _MAX_RESTARTS if is_telling else self._affordable(best, _MAX_RESTARTS)
        # Restart only if the slices span so few matrices that a far better fit may exist.
        good_enough = max(100 * floor, math.hypot(10 * self.settings.ridge**0.5, self._exact))
        for _ in range(restarts):
            if best.end.loss < good_enough:
                break
            best = _best(best, self.run(next(others)))
        return best

    def _run_from_free_terms(self) -> Run:
        """Split the matrices of a free fit into non-negative columns, and go on from there.

        Free terms are the right ones where the model holds. Elsewhere they can cancel, and then a
        random start does better.
        """
        free_settings = replace(self.settings, nonnegative=())
        free = AlsSolver(self.target, self.ranks, free_settings).usual_run()
        run = self.run(als_start.nonnegative_start(free.end.factors, self.ranks, self.nonnegative))
        return run if run.end.loss < self._exact else _best(run, self.random_run())

    def _may_be_stuck(self, run: Run) -> bool:
        holes = self.target.holes
        # A free fit is tried only where the holes lie far out, which makes for local minima too.
        if holes is not None and not holes.is_penalised:
            return True
        is_held = holes is not None and holes.weight(run.end.loss) > _FIRM_WEIGHT * holes.weight()
        return is_held or len(run.errors) > _MANY_SWEEPS

    def _affordable(self, run: Run, wanted: int) -> int:
        """Count how many of the wanted restarts, each like this run, there is time for."""
        work = len(run.errors) * self.target.values.size * len(self.ranks) ** 2
        return min(_RESTART_WORK // work, wanted)

    @property
    def _exact(self) -> float:
        return 10 * math.sqrt(self.stages[-1].precision)

    @property
    def _tol(self) -> float:
        # Those fits are read term by term, and their terms settle later than their error does.
        return self.settings.tol / 10 if self.rows else self.settings.tol


def cpd_model(target: Target, rank: int) -> Floats:
    """Fit a small CPD, whose solver reaches far into holes, as a start for slower solvers."""
    solver = AlsSolver(target, [1] * min(rank, _LARGEST_START), AlsSettings())
    return rebuild(solver.usual_run().end.factors)


def _best(*runs: Run) -> Run:
    return min(runs, key=lambda run: run.end.loss)


def _sweeps(
    sweep: AlsSweep | RowSweep, start: list[Floats], nonnegative: Collection[int]
) -> Iterator[AlsState]:
    """Sweep from a start, with extrapolation that keeps the constrained modes non-negative."""

    def plain_sweep(state: AlsState) -> AlsState:
        return sweep(state.factors, state.loss)

    def sweep_ahead(state: AlsState, previous: AlsState, step: float) -> AlsState:
        report("Fitting")
        pairs = zip(state.factors, previous.factors, strict=True)
        ahead = [now + step * (now - before) for now, before in pairs]
        for mode in nonnegative:
            ahead[mode] = np.maximum(ahead[mode], 0)
        return sweep(ahead, state.loss)

    return extrapolated_sweeps(sweep(start), plain_sweep, sweep_ahead, max_step=1.15)
