"""Alternating least squares for a sum of terms: the solver of both CPD and LL1.

It minimises ||x - fit||² + ridge · Σ_r ||term_r||², plus the penalty on any holes.
"""

import math
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import NamedTuple, TypeVar

import numpy as np

from tnviz._support.progress import report
from tnviz._support.types import Floats
from tnviz._support.validation import non_negative, whole_number
from tnviz.decompositions.base.terms import TermsFit, rebuild, standardised, used_columns
from tnviz.decompositions.solvers import als_start
from tnviz.decompositions.solvers.als_rows import RowSweep
from tnviz.decompositions.solvers.als_sweep import AlsState, AlsSweep, Sketch
from tnviz.decompositions.solvers.target import Target

DEFAULT_TOL = 5e-4
DEFAULT_MAX_ITER = 500
# The solver holds (R·L)² Gram matrices and solves them in every sweep.
MAX_COLUMNS = 4096
_PATIENCE = 5  # sweeps over which `tol` is judged
_MOST_RESTARTS, _ROW_RESTARTS = 8, 3
_LARGEST_START = 8
_MANY_SWEEPS = 30  # a fit that needs more has terms that are alike, and so local minima
_FIRM_WEIGHT = 0.008  # a share of the guesses' full weight that can hold a fit in a local minimum
_RESTART_WORK = 15 * 10**8  # in sweeps × entries × rank², or about half a second

Result = TypeVar("Result", bound=TermsFit)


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
        whole_number("seed", self.seed, least=0)


class Run(NamedTuple):
    """The sweeps from one start: the error after each, and where they ended."""

    start: list[Floats]
    errors: list[float]
    end: AlsState
    converged: bool


class AlsSolver:
    """Fits one term for each of `ranks` to a tensor, from one start or another."""

    def __init__(self, target: Target, ranks: Sequence[int], settings: AlsSettings) -> None:
        self.target, self.ranks, self.settings = target, ranks, settings
        self.rng, self.nonnegative = np.random.default_rng(settings.seed), settings.nonnegative
        self.rows = self.sketch = None
        self.stages: Sequence[AlsSweep | RowSweep]
        if max(ranks) == 1 and RowSweep.suits(target, len(ranks), self.nonnegative):
            self.rows = RowSweep(target, len(ranks), self.nonnegative, settings.ridge)
            self.stages = [self.rows]
        else:
            self.sketch = Sketch.of(target, len(ranks))
            tensors: list[Target | Sketch] = [self.sketch, target] if self.sketch else [target]
            self.stages = [AlsSweep(t, ranks, self.nonnegative, settings.ridge) for t in tensors]

    def usual_run(self) -> Run:
        """Run from the usual start, and from others where that is likely to have gone astray."""
        values, exact = self.target.values, self._exact
        if self.rows and (values.ndim > 2 or self.nonnegative):
            runs = [run := self.random_run()]
            if run.end.loss > exact and self._may_be_stuck(run):
                runs += [self.random_run() for _ in range(self._affordable(run, _ROW_RESTARTS))]
            return min(runs, key=lambda each: each.end.loss)

        are_positive = values.ndim - 1 in self.nonnegative
        sketch = self.sketch or Sketch(values)
        start, floor = als_start.svd_start(sketch, self.ranks, are_positive, self.rng)
        best = self.run(start)
        others = als_start.further_starts(values, self.ranks, are_positive, self.rng)
        # Terms beyond the last mode's size began at random, which often ends in a local minimum.
        is_partly_random = values.ndim > 2 and len(self.ranks) > values.shape[-1]
        if is_partly_random and best.end.loss > exact and self._affordable(best, 1):
            best = min(best, self.run(next(others)), key=lambda each: each.end.loss)
        # A low floor says less with holes, or from another mode. Time bounds those restarts.
        is_telling = self.target.holes is None and len(self.ranks) < values.shape[-1]
        for _ in range(_MOST_RESTARTS if is_telling else self._affordable(best, _MOST_RESTARTS)):
            # Restart only if the slices span so few matrices that a far better fit may exist.
            if best.end.loss < max(100 * floor, math.hypot(10 * self.settings.ridge**0.5, exact)):
                break
            best = min(best, self.run(next(others)), key=lambda each: each.end.loss)
        return best

    def random_run(self) -> Run:
        """Run a CPD from a random start."""
        shape, rank = self.target.values.shape, len(self.ranks)
        return self.run(als_start.orthogonal_start(self.stages[0], shape, rank, self.rng))

    def run(
        self, start: list[Floats], on_sweep: Callable[[AlsState], object] = lambda _state: None
    ) -> Run:
        """Sweep the sketch, if there is one, and then the tensor itself at least once."""
        factors, settings = als_start.oriented(start, self.nonnegative), self.settings
        losses, errors = list[float](), list[float]()
        for sweep in self.stages:
            is_last = sweep is self.stages[-1]
            most = settings.max_iter if is_last else settings.max_iter - 1
            enough = 10 * sweep.precision if is_last else sweep.noise_floor
            for state in islice(_sweeps(sweep, factors, self.nonnegative), most - len(losses)):
                factors = state.factors
                losses.append(state.loss)
                errors.append(state.error)
                on_sweep(state)
                if converged := state.loss < enough or _has_stalled(losses, self._tol):
                    break
        return Run(start, errors, state, converged or state.loss < self._exact)

    def fit(
        self,
        run: Run,
        as_fit: Callable[[tuple[Floats, ...], float, tuple[int, ...]], Result],
        callback: Callable[[Result], object] | None = None,
    ) -> Result:
        """Make the fit of a run. `as_fit` gets its factors, error and ranks in order."""

        def fit_of(factors: Sequence[Floats], error: float) -> Result:
            (*leading, weights), order = standardised(factors, self.nonnegative)
            in_order = tuple(self.ranks[term] for term in order)
            used, weights = used_columns(in_order), weights * self.target.scale
            return self.target.finished(
                as_fit((*(f[:, used] for f in leading), weights), error, in_order)
            )

        if callback:  # only now is it known which start wins
            self.run(run.start, lambda now: callback(fit_of(now.factors, now.error)))
        factors, error, _ = run.end
        if self.stages[-1].precision > 1e-9 * error**2:  # too small to read from Gram matrices
            error = self.target.error_with_offsets(partial(rebuild, factors))
        return fit_of(factors, error).after([*run.errors[:-1], error], run.converged)

    def _may_be_stuck(self, run: Run) -> bool:
        holes = self.target.holes
        # A free fit is tried only where the holes lie far out, which makes for local minima too.
        if holes is not None and not holes.is_penalised:
            return True
        is_held = holes is not None and holes.weight(run.end.loss) > _FIRM_WEIGHT * holes.weight()
        return is_held or len(run.errors) > _MANY_SWEEPS

    def _affordable(self, run: Run, most: int) -> int:
        work = len(run.errors) * self.target.values.size * len(self.ranks) ** 2
        return min(_RESTART_WORK // work, most)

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


def _sweeps(
    sweep: AlsSweep | RowSweep, start: list[Floats], nonnegative: Collection[int]
) -> Iterator[AlsState]:
    """Yield sweep after sweep, each from a point extrapolated along the line of the last two."""
    previous = state = sweep(start)
    step = 0.5
    while True:
        yield state
        report("Fitting")
        pairs = zip(state.factors, previous.factors, strict=True)
        ahead = [now + step * (now - before) for now, before in pairs]
        for mode in nonnegative:
            ahead[mode] = np.maximum(ahead[mode], 0)
        trial = sweep(ahead, state.loss)
        if trial.loss <= state.loss:
            step = min(step * 1.1, 1.15)
        else:  # overshot: take a plain sweep, and a shorter step next time
            step /= 1.3
            trial = sweep(state.factors, state.loss)
        previous, state = state, trial


def _has_stalled(losses: Sequence[float], tol: float) -> bool:
    return len(losses) > _PATIENCE and losses[-1 - _PATIENCE] - losses[-1] < tol * losses[-1]
