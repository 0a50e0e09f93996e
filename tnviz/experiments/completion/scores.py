"""How well a damaged tensor has been recovered."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tnviz._support.errors import InputError
from tnviz._support.types import Floats
from tnviz._support.validation import real_tensor
from tnviz._support.wording import shape_text
from tnviz.data.modes import ModeKey, Modes
from tnviz.data.slice_scaling import SliceScaling


def recovery_error(
    x: ArrayLike, result: Any, damaged: ArrayLike | None = None, *, scale: ModeKey | None = None
) -> float:
    """Measure the relative error of a recovery against the truth.

    Parameters
    ----------
    x : array or xarray.DataArray
        The truth. Its own missing entries do not count.
    result : Fit, PlainFill or array
        What was recovered. If both `result` and x have labels, the labels must match, in the same
        order.
    damaged : array or xarray.DataArray, optional
        The tensor that `result` was recovered from. If it lacks entries that x has, the error is
        measured on those entries alone.
    scale : str or int, optional
        The mode of variables that have different units. Each of its slices is first standardised
        by the mean and the standard deviation of its known entries in `damaged`. So the error is
        in standard deviations. Pass a fit's `scale_mode` to compare with its `held_out_error`.

    Returns
    -------
    float
        ‖x − result‖ / ‖x‖ over the entries that count.

    Examples
    --------
    >>> x = tnviz.planted_tensor(2)
    >>> damaged = tnviz.hide(x, 0.5)
    >>> tnviz.recovery_error(x, tnviz.cpd(damaged, 2), damaged) < 1e-4
    True
    """
    truth, missed = _truth_and_errors(x, result, damaged, scale)
    return float(np.linalg.norm(missed) / (np.linalg.norm(truth) or math.nan))


def psnr(x: ArrayLike, result: Any, damaged: ArrayLike | None = None) -> float:
    """Give the same as a peak signal-to-noise ratio in decibels, for pictures whose white is 1."""
    _, missed = _truth_and_errors(x, result, damaged)
    return -10 * math.log10(max(float(np.mean(np.square(missed))), 1e-12))


def _truth_and_errors(
    x: ArrayLike, result: Any, damaged: ArrayLike | None, scale: ModeKey | None = None
) -> tuple[Floats, Floats]:
    truth = real_tensor(x)
    recovered = real_tensor(result.to_tensor() if hasattr(result, "to_tensor") else result)
    given = truth if damaged is None else real_tensor(damaged)
    for name, other in (("result", recovered), ("damaged", given)):
        if other.shape != truth.shape:
            shapes = f"{shape_text(other.shape)}, but x is {shape_text(truth.shape)}"
            raise InputError(f"{name} is {shapes}.")
    modes = Modes.of(x)
    modes.check_same(result.modes if hasattr(result, "to_tensor") else Modes.of(result), "result")
    if damaged is not None:
        modes.check_same(Modes.of(damaged), "damaged")
    if scale is not None and scale is not False:
        scaling = SliceScaling.of(given, modes.number(scale, "scale"))
        truth = scaling.standardised(truth)
        recovered = scaling.standardised(recovered)
    is_known = ~np.isnan(truth)
    is_hidden = is_known & np.isnan(given)
    counts = is_hidden if is_hidden.any() else is_known
    exact = truth[counts].astype(np.float64)
    return exact, recovered[counts] - exact
