"""Whether a tensor can meet a constraint."""

import warnings

import numpy as np

from tnviz._support.errors import InputError
from tnviz.data.centring import centred_modes
from tnviz.decompositions.solvers.target import Target

# Shares of the squared norm that lie in negative entries.
_MOSTLY_NEGATIVE, _MUCH_NEGATIVE = 0.75, 0.25


def nonnegative_modes(target: Target, nonnegative: object) -> tuple[int, ...]:
    """Find the modes to keep non-negative, and refuse those that the data cannot meet."""
    if not (chosen := target.modes.numbers(nonnegative, "nonnegative")):
        return ()
    values = target.values if target.missing is None else np.where(target.missing, 0, target.values)
    if (lowest := float(values.min())) >= 0:
        return tuple(chosen)
    centred = centred_modes(values)
    for at in chosen:
        if at in centred or target.modes[at].has_offsets:
            mode = repr(target.modes[at].name) if target.modes.are_labelled else f"mode {at}"
            raise InputError(
                f"The tensor is centred across {mode}, so each term sums to zero along it and "
                "cannot be non-negative there. Leave out the centring, or constrain only the other "
                "modes."
            )
    if len(chosen) == values.ndim and lowest**2 * values.size > _MUCH_NEGATIVE:
        share = negative_share(target)
        found = (
            f"Negative entries hold {share:.0%} of the squared norm of x, and terms that are "
            "non-negative in every mode cannot fit those. Leave one mode free, or check the sign."
        )
        if share > _MOSTLY_NEGATIVE:
            raise InputError(found)
        if share > _MUCH_NEGATIVE:
            warnings.warn(found, stacklevel=3)
    return tuple(chosen)


def negative_share(target: Target) -> float:
    """Give the share of the squared norm that lies in negative entries."""
    return float(np.nansum(np.square(np.minimum(target.with_nan(), 0))))
