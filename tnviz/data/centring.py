"""Recognises a centred tensor, and the offsets that centring leaves where entries are missing.

Each fibre loses the mean of its known entries. If those differ from fibre to fibre, the result is
a multilinear model plus one offset for each fibre (Bro and Smilde, 2003).
"""

import numpy as np
from numpy.typing import NDArray

from tnviz._support.types import Floats
from tnviz.data.modes import Modes

_CENTRED = 1e-5  # a fibre's sum, as a share of the largest entry


def centred_modes(values: Floats) -> list[int]:
    """List the modes along which every fibre sums to zero. Missing entries must be given as 0."""
    allowed = _CENTRED * max(values.max(), -values.min())
    if abs(values.sum(dtype=np.float64)) > allowed * values.size**0.5:
        return []
    sums = (values.sum(mode, dtype=np.float64) for mode in range(values.ndim))
    return [mode for mode, fibre_sums in enumerate(sums) if np.abs(fibre_sums).max() < allowed]


def with_found_offsets(values: Floats, modes: Modes) -> Modes:
    """Mark the modes that a tensor with NaN was centred across, if that left offsets."""
    known = ~np.isnan(values)
    if known.all():
        return modes
    centred = centred_modes(np.where(known, values, 0))
    return modes.with_offsets([mode for mode in centred if leaves_offsets(known, mode)])


def leaves_offsets(known: NDArray[np.bool_], mode: int) -> bool:
    """Tell whether the fibres along a mode differ in their known entries, empty ones aside."""
    others = tuple(axis for axis in range(known.ndim) if axis != mode)
    slices_with_data = np.count_nonzero(known.any(others))
    counts = known.sum(mode)
    return bool(((counts > 0) & (counts < slices_with_data)).any())
