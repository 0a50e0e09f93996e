"""Which modes to keep non-negative, and whether a tensor can meet that."""

import warnings
from collections.abc import Sequence

import numpy as np

from tnviz._support.errors import InputError
from tnviz.data.centring import centred_modes
from tnviz.data.modes import ModeKey
from tnviz.decompositions.solvers.target import Target

Nonnegative = bool | ModeKey | Sequence[ModeKey]

# Shares of the squared norm that lie in negative entries.
_MOSTLY_NEGATIVE = 0.75
_MUCH_NEGATIVE = 0.25


def nonnegative_modes(
    target: Target, nonnegative: object, weights_mode: int | None = None
) -> tuple[int, ...]:
    """Find the modes to keep non-negative, and refuse those that the data cannot meet.

    Args:
        weights_mode: one more, from `nonnegative_weights`. It is never refused, since weights of
            one sign on signed bases can describe a part of any tensor.
    """
    chosen = target.modes.numbers(nonnegative, "nonnegative")
    if chosen:
        _check_signs(target, chosen)
    if weights_mode is not None:
        chosen = sorted({*chosen, weights_mode})
    return tuple(chosen)


def negative_share(target: Target) -> float:
    """Give the share of the squared norm that lies in negative entries."""
    return float(np.nansum(np.square(np.minimum(target.with_nan(), 0))))


def _check_signs(target: Target, chosen: Sequence[int]) -> None:
    """Refuse or warn. The warning points at the caller of the public function."""
    values = target.values if target.missing is None else np.where(target.missing, 0, target.values)
    lowest = float(values.min())
    if lowest >= 0:
        return
    centred = centred_modes(values)
    for mode in chosen:
        if mode in centred or target.modes[mode].has_offsets:
            name = repr(target.modes[mode].name) if target.modes.are_labelled else f"mode {mode}"
            raise InputError(
                f"The tensor is centred across {name}, so each term sums to zero along that mode "
                "and cannot be non-negative there. Leave out the centring, or constrain only the "
                "other modes."
            )
    if len(chosen) == values.ndim and lowest**2 * values.size > _MUCH_NEGATIVE:
        share = negative_share(target)
        message = (
            f"Negative entries hold {share:.0%} of the squared norm of x. Terms that are "
            "non-negative in every mode cannot fit those entries. Leave one mode unconstrained, "
            "or check the sign of your data."
        )
        if share > _MOSTLY_NEGATIVE:
            raise InputError(message)
        if share > _MUCH_NEGATIVE:
            warnings.warn(message, stacklevel=4)
