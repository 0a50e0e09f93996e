"""Alternating least squares for a sum of terms: the solver of both CPD and LL1.

It minimises ||x - fit||² + ridge · Σ_r ||term_r||².
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TypeVar

import numpy as np

from tnviz.checks import Floats, non_negative, whole_number
from tnviz.decompositions.als_start import further_starts, random_start, svd_start
from tnviz.decompositions.als_sweep import AlsState, AlsSweep, Sketch
from tnviz.decompositions.fit import Target
from tnviz.decompositions.terms import TermsFit, rebuild, standardised, used_columns
from tnviz.progress import report

DEFAULT_TOL = 5e-4
DEFAULT_MAX_ITER = 500
# The solver holds (R·L)² Gram matrices and solves them in every sweep.
MAX_COLUMNS = 4096
_PATIENCE = 5  # sweeps over which `tol` is judged
_MOST_RESTARTS = 8

Result = TypeVar("Result", bound=TermsFit)


@dataclass(frozen=True)
class AlsSettings:
    nonnegative: bool = False
    ridge: float = 0.0
    seed: int = 0
    tol: float = DEFAULT_TOL
    max_iter: int = DEFAULT_MAX_ITER

    def __post_init__(self) -> None:
        non_negative("ridge", self.ridge)
        non_negative("tol", self.tol)
        whole_number("max_iter", self.max_iter)
        whole_number("seed", self.seed, least=0)


def fit_terms(
    target: Target,
    ranks: Sequence[int],
    settings: AlsSettings,
    as_fit: Callable[[tuple[Floats, ...], float, tuple[int, ...]], Result],
    callback: Callable[[Result], object] | None = None,
    *,
    at_random: bool = False,
) -> Result:
    """Fit one term for each of `ranks`. `as_fit` gets the factors, error and ranks in order."""
    rng = np.random.default_rng(settings.seed)
    shape, nonnegative = target.values.shape, settings.nonnegative
    sketch = Sketch.of(target, len(ranks))
    tensors: list[Target | Sketch] = [sketch, target] if sketch else [target]
    stages = [AlsSweep(each, ranks, nonnegative, settings.ridge) for each in tensors]
    precision = stages[-1].precision

    def finished(factors: Sequence[Floats], error: float) -> Result:
        (*leading, weights), order = standardised(factors, signed_weights=not nonnegative)
        in_order = tuple(ranks[term] for term in order)
        used = used_columns(in_order)
        return as_fit((*(f[:, used] for f in leading), weights * target.scale), error, in_order)

    if at_random:
        start, floor = random_start(shape, ranks, nonnegative, rng), 1.0
    else:
        start, floor = svd_start(sketch or Sketch(target.values), ranks, nonnegative, rng)
    best = _iterate(stages, start, settings)
    others = further_starts(target.values, ranks, nonnegative, rng)
    for _ in range(_MOST_RESTARTS):
        # Restart only if the slices span so few matrices that a far better fit may exist.
        if best.loss < max(100 * floor, 10 * math.sqrt(settings.ridge + precision)):
            break
        other = next(others)
        if (end := _iterate(stages, other, settings)).loss < best.loss:
            start, best = other, end
    if callback:  # only now is it known which start wins
        _iterate(stages, start, settings, lambda now: callback(finished(now.factors, now.error)))
    is_accurate = precision < 1e-9 * best.error**2
    return finished(
        best.factors, best.error if is_accurate else target.error(rebuild(best.factors))
    )


def _iterate(
    stages: Sequence[AlsSweep],
    start: list[Floats],
    settings: AlsSettings,
    on_sweep: Callable[[AlsState], object] = lambda _state: None,
) -> AlsState:
    """Sweep the sketch, if there is one, and then the tensor itself at least once."""
    losses: list[float] = []
    for sweep in stages:
        is_last = sweep is stages[-1]
        most = settings.max_iter if is_last else settings.max_iter - 1
        enough = 10 * sweep.precision if is_last else sweep.noise_floor
        for state in islice(_sweeps(sweep, start, settings.nonnegative), most - len(losses)):
            start = state.factors
            losses.append(state.loss)
            on_sweep(state)
            if state.loss < enough or _has_stalled(losses, settings.tol):
                break
    return state


def _sweeps(sweep: AlsSweep, start: list[Floats], nonnegative: bool) -> Iterator[AlsState]:
    """Yield sweep after sweep, each from a point extrapolated along the line of the last two."""
    previous = state = sweep(start)
    step = 0.5
    while True:
        yield state
        report("Fitting")
        pairs = zip(state.factors, previous.factors, strict=True)
        ahead = [now + step * (now - before) for now, before in pairs]
        if nonnegative:
            ahead[-1] = np.maximum(ahead[-1], 0)
        trial = sweep(ahead)
        if trial.loss <= state.loss:
            step = min(step * 1.1, 1.15)
        else:  # overshot: take a plain sweep, and a shorter step next time
            step /= 1.3
            trial = sweep(state.factors)
        previous, state = state, trial


def _has_stalled(losses: Sequence[float], tol: float) -> bool:
    return len(losses) > _PATIENCE and losses[-1 - _PATIENCE] - losses[-1] < tol * losses[-1]
