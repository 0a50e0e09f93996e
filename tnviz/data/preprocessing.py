"""Prepares a tensor for a fit: leaves parts out, masks a band, centres and scales."""

from collections.abc import Sequence
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tnviz._support.errors import InputError
from tnviz._support.types import Floats
from tnviz._support.validation import non_negative, real_tensor, refuse_infinities
from tnviz.data.centring import leaves_offsets, with_found_offsets
from tnviz.data.modes import OFFSETS_ATTRIBUTE, ModeKey, Modes

_MOST_ROUNDS, _SETTLED, _NEARLY_SETTLED = 500, 1e-10, 1e-3


def preprocess(
    x: ArrayLike,
    centre: ModeKey | Sequence[ModeKey] | None = None,
    scale: ModeKey | Sequence[ModeKey] | None = None,
) -> Any:
    """Centre across one mode and scale within another, in that order. Neither changes a CPD's rank.

    This follows Bro and Smilde (2003). NaN is skipped, and stays. A `DataArray` gives one with the
    same labels; x is left as it is. Where entries are missing, a fibre's mean is only an estimate,
    so every decomposition of the result estimates the remaining offsets within its fit.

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
    with_offsets = [at for at in across if leaves_offsets(known, at)]
    for at in set(with_offsets) & set(within):
        raise InputError(
            f"With missing entries, scaling within {modes[at].name!r} would spoil the centring "
            "across it, and no fit could make up for that. Scale within another mode."
        )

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
        change = 0 if is_one_round else np.abs(values - before).max() / (np.abs(values).max() or 1)
        if change <= _SETTLED:
            break
    if change > _NEARLY_SETTLED:
        raise InputError(
            "These steps keep undoing one another, so they cannot all hold. Centre across one "
            "mode, and scale within another."
        )
    values[~known] = np.nan
    return _like(x, values, modes.with_offsets(with_offsets))


def leave_out(x: Any, mode: ModeKey, labels: object) -> Any:
    """Remove positions along a mode of a labelled tensor. At least two must be left.

    Args:
        labels: one, or a list. Along numbers, a pair (low, high) in the list stands for all from
            low to high.
    """
    values, modes = real_tensor(x), _labelled_modes(x)
    along = modes[at := modes.number(mode)]
    is_gone, own = np.zeros(along.size, bool), np.asarray(along.labels)
    is_list = np.iterable(labels) and not isinstance(labels, str)
    for label in labels if is_list else [labels]:  # type: ignore[attr-defined]
        is_pair = isinstance(label, tuple | list) and len(label) == 2
        if is_pair and along.is_numeric and all(isinstance(end, Real) for end in label):
            low, high = sorted(label)
            if not (found := (low <= own) & (own <= high)).any():
                raise InputError(f"Nothing lies from {low:g} to {high:g} along {along.extent}.")
            is_gone |= found
        else:
            is_gone |= own == own[along.position(label)]
    if len(kept := np.flatnonzero(~is_gone)) < 2:
        raise InputError(f"That would leave {len(kept)} along {along.name}, but a mode needs 2.")
    modes = with_found_offsets(values, modes)  # which the part that is left would not show
    if hasattr(x, "isel"):
        return _marked(x, modes).isel({x.dims[at]: kept})
    return modes.take(at, kept).labelled(values.take(kept, at))


def mask_band(
    x: ArrayLike,
    first: ModeKey,
    second: ModeKey,
    width: float,
    *,
    factor: float = 1,
    below: bool = False,
) -> Any:
    """Mark as missing where |first − factor · second| ≤ width, for two modes of numbers.

    In fluorescence, with emission first and excitation second, that is the scattered light.
    `factor=2` gives its second order. `below` also marks all where first is lower still.
    """
    values, modes = real_tensor(x), _labelled_modes(x)
    pair, grids = (modes.number(first, "first"), modes.number(second, "second")), []
    if pair[0] == pair[1]:
        raise InputError(f"first and second are both {modes[pair[0]].name!r}, but must differ.")
    for at in pair:
        if not modes[at].is_numeric:
            raise InputError(f"A band needs numbers along {modes[at].extent}.")
        shape = [-1 if axis == at else 1 for axis in range(len(modes))]
        grids.append(np.asarray(modes[at].labels, float).reshape(shape))
    gaps = grids[0] - non_negative("factor", factor) * grids[1]
    reach = non_negative("width", width) + 1e-12 * np.abs(grids[0]).max()  # allows for rounding
    if np.isnan(masked := np.where((gaps if below else abs(gaps)) <= reach, np.nan, values)).all():
        raise InputError(f"A band of width {width:g} would cover every entry.")
    return _like(x, masked, with_found_offsets(values, modes))


def _labelled_modes(x: ArrayLike) -> Modes:
    if not (modes := Modes.of(x)).are_labelled:
        raise InputError("x is a plain array, but must have labels, as from tnviz.load_labelled.")
    return modes


def _like(x: Any, values: Floats, modes: Modes) -> Any:
    if hasattr(x, "dims") and hasattr(x, "copy"):
        return _marked(x.copy(data=values), modes)
    return modes.labelled(values) if modes.are_labelled else values


def _marked(x: Any, modes: Modes) -> Any:
    """Give a `DataArray` whose coordinates say which modes have offsets."""
    pairs = zip(x.dims, modes, strict=True)
    marks = {OFFSETS_ATTRIBUTE: 1}
    return x.assign_coords(
        {dim: x[dim].assign_attrs(marks) for dim, mode in pairs if mode.has_offsets}
    )


def _or_one(divisors: Floats) -> Floats:
    return np.where(divisors > 0, divisors, 1)
