"""Decides whether the slices along a mode are standardised before a fill."""

from typing import Literal

import numpy as np

from tnviz._support.axes import other_modes
from tnviz._support.errors import InputError
from tnviz._support.types import Floats
from tnviz.data.modes import ModeKey
from tnviz.data.slice_scaling import SliceScaling
from tnviz.data.statistics import mean_squares
from tnviz.decompositions.base.smoothing import Split
from tnviz.decompositions.methods import METHODS
from tnviz.decompositions.solvers.penalised.objective import Penalty
from tnviz.decompositions.solvers.target import Target
from tnviz.experiments.completion.search import Search

Scale = ModeKey | Literal[False] | None
_MIN_SPREAD_RATIO = 10
_MIN_STEP = 3
_MIN_KNOWN = 20  # in the median slice
_TRIAL_ENTRIES = 5000  # known ones
_TRIAL_ENTRIES_PER_SLICE = 100
_PILOT_RANK = 8
_PILOT_STRENGTHS = (0.3, 0.03, 0.001)  # from noisy data to clean data
_PILOT_REACH = 2.0
_MAX_ERROR_RATIO = 0.8
_SMALL_ERROR = 0.1  # in standard deviations. Differences between lower errors count for little.


def scaled_split(target: Target, smooth: tuple[int, ...], scale: Scale, seed: int) -> Split:
    """Hold out entries, and scale within the mode that `scale` names or validation chooses."""
    if scale is False:
        return Split(target, smooth, seed)
    if scale is None:
        return _best_split(target, smooth, seed)
    mode = target.modes.number(scale, "scale")
    if reason := _why_not_scaled(target, smooth, mode):
        raise InputError(f"The slices along {target.modes[mode].name} cannot be scaled: {reason}.")
    return Split(target, smooth, seed, mode)


def _why_not_scaled(target: Target, smooth: tuple[int, ...], mode: int) -> str:
    """Say why the slices along a mode cannot be scaled, or nothing if they can."""
    if mode in smooth:
        return "that mode is smooth, and scaling would make its neighbouring slices unlike"
    if target.modes[mode].has_offsets:
        return "the data is centred across that mode, and scaling would undo the centring"
    return ""


def _best_split(target: Target, smooth: tuple[int, ...], seed: int) -> Split:
    """Scale within a mode only if that lets a pilot fit predict held-out entries clearly better.

    Unequal spreads alone prove nothing. If the small slices hold only noise, scaling does harm.
    """
    unscaled = Split(target, smooth, seed)
    modes = [mode for mode in range(len(target.modes)) if _may_hold_variables(unscaled, mode)]
    ratios = {
        mode: _trial_ratio(_thinned(target, mode, seed), smooth, mode, seed) for mode in modes
    }
    if min(ratios.values(), default=1) >= _MAX_ERROR_RATIO:
        return unscaled
    return Split(target, smooth, seed, min(ratios, key=ratios.__getitem__))


def _thinned(target: Target, mode: int, seed: int) -> Target:
    """Keep a random part of the other modes of a large tensor, so that its trial is quick."""
    values = target.with_nan()
    wanted = max(_TRIAL_ENTRIES, _TRIAL_ENTRIES_PER_SLICE * values.shape[mode])
    modes = target.modes
    rng = np.random.default_rng(seed)
    while np.count_nonzero(~np.isnan(values)) > 1.5 * wanted:
        longest = max(other_modes(values, mode), key=values.shape.__getitem__)
        size = values.shape[longest]
        kept = np.sort(rng.permutation(size)[: (size + 1) // 2])
        half = values.take(kept, longest)
        if np.count_nonzero(np.nan_to_num(half)) < wanted / 2:
            break
        values = half
        modes = modes.take(longest, kept)
    return target if modes is target.modes else Target.of(values, modes=modes)


def _trial_ratio(target: Target, smooth: tuple[int, ...], mode: int, seed: int) -> float:
    """Give a pilot fit's error with scaling, as a multiple of its error without."""
    unscaled = Split(target, smooth, seed)
    model = _pilot_model(unscaled)
    unscaled_values = (model + unscaled.training.offsets(model)) * unscaled.whole.unit
    scaled = Split(target, smooth, seed, mode)
    errors = _slice_errors(scaled, _pilot_model(scaled), mode)
    return _error_ratio(errors, _slice_errors(scaled, scaled.converted(unscaled_values), mode))


def _slice_errors(split: Split, model: Floats, mode: int) -> Floats:
    """Give a model's root mean squared error in each slice that has held-out entries."""
    missed = model + split.training.offsets(model) - split.whole.values
    squares = mean_squares(np.moveaxis(np.where(split.held.entries, missed, np.nan), mode, 0))
    return np.sqrt(squares[~np.isnan(squares)])


def _error_ratio(errors: Floats, unscaled_errors: Floats) -> float:
    """Compare the slices' errors both pooled and one by one, and give the lower ratio.

    Pooling notices a few badly filled slices among many. But one slice that no model can predict
    would dominate it.
    """
    errors = np.hypot(errors, _SMALL_ERROR)
    unscaled_errors = np.hypot(unscaled_errors, _SMALL_ERROR)
    pooled = np.linalg.norm(errors) / np.linalg.norm(unscaled_errors)
    one_by_one = np.exp(np.log(errors / unscaled_errors).mean())
    return float(min(pooled, one_by_one))


def _may_hold_variables(split: Split, number: int) -> bool:
    """Tell whether a mode's slices differ widely in spread or level, and could be variables."""
    mode = split.target.modes[number]
    if _why_not_scaled(split.target, split.smooth, number) or number == split.whole.colours:
        return False
    # Labels with a unit are places on one axis, such as wavelengths.
    if mode.is_of_samples or mode.unit:
        return False
    known = np.moveaxis(split.whole.known, number, 0).reshape(mode.size, -1)
    if np.median(known.sum(axis=1)) < _MIN_KNOWN:
        return False
    scaling = SliceScaling.of(split.target.with_nan(), number)
    return scaling.spread_ratio > _MIN_SPREAD_RATIO and scaling.largest_step > _MIN_STEP


def _pilot_model(split: Split) -> Floats:
    """Fit short CPDs to the entries that are not held out, and give the one that validates best."""
    search = Search(split, METHODS["cpd"], (_PILOT_RANK,))
    models = search.trial_models([Penalty(strength, _PILOT_REACH) for strength in _PILOT_STRENGTHS])
    return min(models, key=split.error)
