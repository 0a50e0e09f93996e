"""Centring and scaling of a tensor (Bro and Smilde, 2003)."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tnviz.checks import Floats, real_tensor, refuse_infinities
from tnviz.data.modes import ModeKey, Modes
from tnviz.errors import InputError

_MOST_ROUNDS, _SETTLED = 500, 1e-10


def preprocess(
    x: ArrayLike,
    centre: ModeKey | Sequence[ModeKey] | None = None,
    scale: ModeKey | Sequence[ModeKey] | None = None,
) -> Any:
    """Centre across one mode and scale within another, in that order. Neither changes a CPD's rank.

    NaN is skipped, and stays. A `DataArray` gives one with the same labels; x is left as it is.

    Args:
        centre: every fibre along this mode loses its mean, as each variable does over the samples.
        scale: every slice at a position of this mode is divided by its root mean square, so that
            all weigh alike. A slice of zeros stays so.

    Each may be a list. Where the steps undo one another, they are repeated until all hold.
    """
    values, modes = real_tensor(x).astype(np.float64), Modes.of(x)
    refuse_infinities("x", values)
    across, within = modes.numbers(centre, "centre"), modes.numbers(scale, "scale")
    for mode in (modes[at] for at in across if modes[at].size == 1):
        raise InputError(f"Centring across {mode.name!r} would leave only zeros, as its size is 1.")
    known = ~np.isnan(values)
    values[~known] = 0

    def mean(of: Floats, axes: tuple[int, ...]) -> Floats:
        return of.sum(axes, keepdims=True) / np.maximum(known.sum(axes, keepdims=True), 1)

    for _ in range(_MOST_ROUNDS):
        before = values.copy()
        for at in across:
            means = mean(values, (at,)) * known
            values -= means
            values[np.abs(values) < 1e-13 * np.abs(means)] = 0  # or scaling would enlarge rounding
        for at in within:
            others = tuple(axis for axis in range(values.ndim) if axis != at)
            values /= _or_one(np.abs(values).max(others, keepdims=True))  # so no square overflows
            values /= _or_one(np.sqrt(mean(np.square(values), others)))
        is_one_round = len(across) < 2 and len(within) < 2 and not set(across) & set(within)
        if is_one_round or np.abs(values - before).max() <= _SETTLED * np.abs(values).max():
            break
    else:
        warnings.warn("The steps did not settle, so only the last holds exactly.", stacklevel=2)
    values[~known] = np.nan
    if hasattr(x, "dims") and hasattr(x, "copy"):
        return x.copy(data=values)
    return modes.labelled(values) if modes.are_labelled else values


def _or_one(divisors: Floats) -> Floats:
    return np.where(divisors > 0, divisors, 1)
