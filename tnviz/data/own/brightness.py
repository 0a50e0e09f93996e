"""Brings values of an unknown scale into 0 to 1."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tnviz.checks import Floats
from tnviz.errors import InputError

_WHITE_12 = 4095
_DIMMEST_8_BITS = 32  # below it, values are more likely a scale of their own than dark pixels


def check_finite(values: NDArray[Any], name: str) -> None:
    if count := values.size - np.count_nonzero(np.isfinite(values)):
        raise InputError(
            f"{name} has {count:,} missing or infinite values, but images may have none. "
            "Read as a tensor, it keeps its missing values."
        )


def to_unit(values: Floats, white: int | None) -> list[str]:
    """Scales in place, and gives a note where that took a guess. `white` is for 16-bit data."""
    low, high = float(np.nanmin(values, initial=np.inf)), float(np.nanmax(values, initial=-np.inf))
    if low >= 0 and high <= 1:
        return []
    if white and white > _WHITE_12 >= high:
        values /= _WHITE_12
        return [f"No 16-bit value is above {_WHITE_12:,}, so that is white, as in 12-bit data."]
    if white or (low >= 0 and _DIMMEST_8_BITS <= high <= 255):
        values /= white or 255
        return []
    low = min(low, 0)
    values -= low
    values /= high - low or 1
    return [f"Values from {low:.4g} to {high:.4g} were scaled to run from black to white."]
