"""Drops the penalty on the holes where the known entries speak against it.

Saturated peaks are missing because they are high. The guesses are then far too low, and a fit
that is pulled towards them describes the known entries clearly worse than a free one.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from tnviz._support.types import Floats
from tnviz.decompositions.solvers.holes import Holes
from tnviz.decompositions.solvers.target import AnyFit, Target

Callback = Callable[[AnyFit], object] | None

_FAR = 1.3  # times the squared distance of a known entry from its guess
_MIN_GAIN = 0.02  # as a share of the squared error


def fit_with_trial(
    target: Target,
    solve: Callable[[Target, Callback[AnyFit]], AnyFit],
    callback: Callback[AnyFit] = None,
    start: Callable[[Target], Floats] | None = None,
) -> AnyFit:
    """Fit with the penalty. If that fit strains against it, take a free one if it is much better.

    Args:
        solve: fits a target, and gives the callback each sweep.
        start: gives a model that fills the holes at the start of the free fit.
    """
    holes = target.holes
    if holes is None:
        return solve(target, callback)
    fit = solve(target, None)
    if _is_far_from_guesses(holes, fit.to_tensor().take(holes.places) / target.scale):
        free_target = _without_penalty(target, holes, start)
        free = solve(free_target, None)
        # A free fit gains about this much by fitting noise.
        min_gain = max(fit.n_parameters / np.count_nonzero(holes.known), _MIN_GAIN)
        if free.error**2 < (1 - min_gain) * fit.error**2:
            target = free_target
            fit = free
    return fit if callback is None else solve(target, callback)


def _is_far_from_guesses(holes: Holes, filled: Floats) -> bool:
    usual = holes.guess_error / np.count_nonzero(holes.known)
    distance = holes.distance(np.where(np.isnan(filled), holes.guesses, filled))
    return bool(distance / len(filled) > _FAR * usual)


def _without_penalty(
    target: Target, holes: Holes, start: Callable[[Target], Floats] | None
) -> Target:
    free = replace(target, holes=replace(holes, is_penalised=False))
    if start is None:
        return free
    guesses = start(free).take(holes.places).astype(target.values.dtype)
    values = target.values.copy()
    values.put(holes.places, guesses)
    return replace(target, values=values, holes=replace(holes, guesses=guesses, is_penalised=False))
