"""Chooses known entries to validate on, in holes like those that the tensor has."""

import math
from collections.abc import Collection, Mapping

import numpy as np
from numpy.typing import NDArray

from tnviz._support.axes import other_modes
from tnviz._support.types import Floats, Indices

Mask = NDArray[np.bool_]

_MIN_SHARE = 0.06  # of the known entries
_MAX_SHARE = 0.15
_MAX_COPIES = 60
_MORE_THAN_CHANCE = 0.5  # of the holes, for them to count as lying at the ends of their fibres


class HeldOut:
    """The known entries that validation uses, of two kinds.

    Args:
        orders: for each smooth mode, its positions in the order of their labels.

    Attributes:
        entries: those that stand for the holes within slices.
        slices: those that stand for the wholly missing slices.
        share_in_slices: the share of the holes that the second kind stands for.
    """

    def __init__(self, missing: Mask, orders: Mapping[int, Indices], seed: int) -> None:
        in_empty_slice = np.zeros_like(missing)
        in_held_slice = np.zeros_like(missing)
        for mode, order in orders.items():
            is_empty = empty_slices(missing, mode)
            held_positions = order[_held_out_slices(is_empty[order], seed)]
            np.moveaxis(in_empty_slice, mode, 0)[is_empty] = True
            np.moveaxis(in_held_slice, mode, 0)[held_positions] = True
        holes = missing & ~in_empty_slice
        fixed = [mode for mode, order in orders.items() if _lie_at_the_ends(holes, mode, order)]
        self.entries = held_out(holes, seed, fixed) & ~in_empty_slice & ~in_held_slice
        self.slices = in_held_slice & ~missing
        self.all = self.entries | self.slices
        self.share_in_slices = in_empty_slice.sum() / missing.sum() if self.slices.any() else 0.0

    def error(self, values: Floats, model: Floats, share_in_slices: float) -> float:
        """Give a model's relative error, with the two kinds weighted by this share."""
        squared_error = 0.0
        squared_norm = 0.0
        for is_held, share in ((self.entries, 1 - share_in_slices), (self.slices, share_in_slices)):
            if share:
                exact = values[is_held].astype(np.float64)
                squared_error += share * np.mean(np.square(model[is_held] - exact))
                squared_norm += share * np.mean(np.square(exact))
        return math.sqrt(squared_error / (squared_norm or 1))


def empty_slices(missing: Mask, mode: int) -> Mask:
    """Tell for each position along a mode whether all its entries are missing."""
    return np.asarray(missing.all(other_modes(missing, mode)))


def held_out(missing: Mask, seed: int, fixed: Collection[int] = ()) -> Mask:
    """Mark about a tenth of the known entries, by shifted copies of the holes.

    Scattered entries are far easier to fill than a block is, so they would choose a penalty that is
    too weak for one. Without holes, the entries are scattered.

    Args:
        fixed: modes along which the copies are not shifted, if enough can be held out that way.
    """
    rng = np.random.default_rng(seed)
    known = ~missing
    count = np.count_nonzero(known)

    def shifted() -> Mask:
        shifts = rng.integers(missing.shape)
        shifts[list(fixed)] = 0
        return np.roll(missing, tuple(shifts), tuple(range(missing.ndim)))

    held = np.zeros_like(missing)
    for _ in range(_MAX_COPIES if missing.any() else 0):
        share = np.count_nonzero(held) / count
        if share < _MIN_SHARE:
            held |= known & shifted()
        elif share > _MAX_SHARE:
            held &= shifted()
        else:
            break
    held = _sparing_last_entries(held, known)
    if _MIN_SHARE / 3 < np.count_nonzero(held) / count < 2 * _MAX_SHARE:
        return held
    if fixed:
        return held_out(missing, seed)
    return _sparing_last_entries(known & (rng.random(known.shape) < 0.1), known)


def _lie_at_the_ends(missing: Mask, mode: int, order: Indices) -> bool:
    """Tell whether the holes mostly end their fibres along a mode, as when measuring stops early.

    Such holes must be extrapolated. A copy shifted along the mode would test only interpolation.
    """

    def count_at_the_ends(positions: Indices) -> int:
        fibres = np.moveaxis(missing, mode, -1)[..., positions]
        fibres = fibres[~fibres.all(axis=-1)]
        return int(fibres.argmin(axis=-1).sum() + fibres[:, ::-1].argmin(axis=-1).sum())

    by_chance = count_at_the_ends(np.random.default_rng(0).permutation(order))
    return bool(count_at_the_ends(order) - by_chance > _MORE_THAN_CHANCE * missing.sum())


def _held_out_slices(is_empty: Mask, seed: int) -> Mask:
    """Mark known positions along a mode, in gaps as wide as its widest gap of empty slices."""
    known = np.flatnonzero(~is_empty)
    width = min(int(np.diff(known).max(initial=1)) - 1, len(known) // 4)
    held = np.zeros_like(is_empty)
    if not width:
        return held
    for first in np.random.default_rng(seed).permutation(np.arange(1, len(is_empty) - width)):
        # A gap that touched another would be a wider one.
        if not (is_empty | held)[first - 1 : first + width + 1].any():
            held[first : first + width] = True
        if np.count_nonzero(held) >= _MAX_SHARE * len(known):
            break
    return held


def _sparing_last_entries(held: Mask, known: Mask) -> Mask:
    """Give back the entries of each slice that would be left without any."""
    for mode in range(known.ndim):
        held = held & (known & ~held).any(other_modes(known, mode), keepdims=True)
    return held
