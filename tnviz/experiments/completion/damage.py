"""Damages a tensor on purpose, so that its recovery can be scored against the truth."""

import math
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tnviz._support.errors import InputError
from tnviz._support.types import Floats
from tnviz._support.validation import (
    non_negative,
    one_of,
    real_tensor,
    refuse_infinities,
    whole_number,
)
from tnviz.data.modes import ModeKey, Modes
from tnviz.data.preprocessing import in_form_of
from tnviz.data.slice_scaling import SliceScaling

PATTERNS = ("entries", "fibres", "block")
_SHORT = 4  # a block takes the whole of a mode up to this size, such as the colours


def hide(
    x: ArrayLike, share: float, pattern: str = "entries", *, mode: ModeKey = -1, seed: int = 0
) -> Any:
    """Make a share of the entries missing, to test how well they can be filled in.

    Parameters
    ----------
    x : array or xarray.DataArray
        It is left as it is. Entries that are missing already stay so.
    share : float
        The share of the entries to hide, from 0 to below 1.
    pattern : {"entries", "fibres", "block"}
        Scattered entries, whole fibres, or one box at a random place. A box spares a part of every
        slice, so it may hide less than `share` if that is near 1.
    mode : str or int
        The mode along which the fibres run. In a colour picture, the default hides whole pixels.
    seed : int
        For the positions of the holes.

    Returns
    -------
    array or xarray.DataArray
        A copy of x, with NaN in the holes.

    Examples
    --------
    >>> damaged = tnviz.hide(tnviz.load_bundled("photo"), 0.8)
    >>> float(damaged.isnull().mean())
    0.8
    """
    values = real_tensor(x)
    modes = Modes.of(x)
    one_of("pattern", pattern, PATTERNS)
    if non_negative("share", share) >= 1:
        raise InputError(
            f"share is {share:g}, which would hide every entry and leave no data to fit. share "
            "must be below 1: for 80%, give 0.8."
        )
    if pattern != "fibres" and mode != -1:
        raise InputError(f'mode is {mode!r}, but only pattern="fibres" takes a mode.')
    rng = np.random.default_rng(whole_number("seed", seed, minimum=0))
    known = ~np.isnan(values)
    if pattern == "block":
        hidden = _block(values.shape, share, rng)
    elif pattern == "fibres":
        hidden = _some_of(np.asarray(known.any(modes.number(mode), keepdims=True)), share, rng)
    else:
        hidden = _some_of(known, share, rng)
    return _without(x, values, hidden)


def paint_holes(
    x: ArrayLike, strokes: Sequence[Mapping[str, Any]], *, axes: Sequence[ModeKey] = (0, 1)
) -> Any:
    """Make the entries under the strokes of a round brush missing.

    Parameters
    ----------
    x : array or xarray.DataArray
        It is left as it is.
    strokes : list of dict
        Each stroke has `points` and a `radius`. The points are the brush's path, as pairs of
        positions from 0. Its optional `at` gives a position along other modes, as in
        `{"image": 3}`. Along any further mode, the stroke hides every position.
    axes : pair of str or int
        The two modes that the points lie in.

    Returns
    -------
    array or xarray.DataArray
        A copy of x, with NaN in the holes.

    Examples
    --------
    >>> stroke = {"points": [(50, 20), (50, 120)], "radius": 3}
    >>> int(tnviz.paint_holes(tnviz.load_bundled("photo"), [stroke]).isnull().sum())
    2187
    """
    values = real_tensor(x)
    modes = Modes.of(x)
    plane = [modes.number(axis, "each of axes") for axis in axes]
    if len(set(plane)) != 2 or len(plane) != 2:
        raise InputError(f"axes is {axes!r}, but must hold two different modes.")
    hidden = np.zeros(values.shape, bool)
    for stroke in strokes:
        points = _points_of(stroke)
        selection = [slice(None)] * values.ndim
        for key, position in stroke.get("at", {}).items():
            mode = modes.number(key, "A key of at")
            whole_number(f"at[{key!r}]", position, minimum=0, maximum=modes[mode].size - 1)
            selection[mode] = slice(None) if mode in plane else slice(position, position + 1)
        radius = non_negative("radius", stroke.get("radius"))
        sizes = [values.shape[mode] for mode in plane]
        covered = _covered(points, radius, sizes)
        np.moveaxis(hidden[tuple(selection)], plane, (-2, -1))[..., covered] = True
    return _without(x, values, hidden)


def add_noise(x: ArrayLike, size: float, *, scale: ModeKey | None = None, seed: int = 0) -> Any:
    """Add Gaussian noise, to test how well it can be removed.

    Parameters
    ----------
    x : array or xarray.DataArray
        It is left as it is.
    size : float
        The norm of the noise, as a share of the norm of x.
    scale : str or int, optional
        The mode of variables that have different units. `size` is then the noise in each slice of
        that mode, as a share of the slice's standard deviation. A constant slice gets no noise.
    seed : int
        For the noise.

    Returns
    -------
    array or xarray.DataArray
        A noisy copy of x.

    Examples
    --------
    >>> x = tnviz.planted_tensor(3)
    >>> round(tnviz.recovery_error(x, tnviz.add_noise(x, 0.3)), 6)
    0.3
    """
    values = real_tensor(x)
    refuse_infinities("x", values)
    rng = np.random.default_rng(whole_number("seed", seed, minimum=0))
    # The same seed must not repeat the numbers that a planted tensor was made of.
    noise = rng.spawn(1)[0].standard_normal(values.shape)
    known = ~np.isnan(values)
    modes = Modes.of(x)
    ratio: Any
    if scale is None or scale is False:
        ratio = np.linalg.norm(values[known].astype(float)) / (np.linalg.norm(noise[known]) or 1)
    else:
        scaling = SliceScaling.of(values, modes.number(scale, "scale"))
        ratio = np.where(scaling.is_constant, 0, scaling.spreads)
    return in_form_of(x, values + non_negative("size", size) * ratio * noise, modes)


def _points_of(stroke: Any) -> Floats:
    try:
        points = np.array(stroke["points"], float)
    except (TypeError, ValueError, LookupError):
        points = np.empty(0)
    if points.shape[1:] != (2,) or not np.isfinite(points).all():
        raise InputError(
            'Each stroke must be a dict whose key "points" holds a list of pairs of numbers.'
        )
    return points


def _without(x: Any, values: Floats, hidden: NDArray[np.bool_]) -> Any:
    damaged = np.where(hidden, np.nan, values)
    if np.isnan(damaged).all():
        raise InputError("That would hide every entry, and leave no data to fit.")
    return in_form_of(x, damaged, Modes.of(x))


def _some_of(known: NDArray[np.bool_], share: float, rng: np.random.Generator) -> NDArray[np.bool_]:
    places = np.flatnonzero(known)
    hidden = np.zeros(known.shape, bool)
    hidden.put(rng.permutation(places)[: round(share * len(places))], True)
    return hidden


def _block(shape: tuple[int, ...], share: float, rng: np.random.Generator) -> NDArray[np.bool_]:
    """Mark a box with about this share of the entries. It spares a part of every slice."""
    by_size = sorted(range(len(shape)), key=shape.__getitem__)
    cut = [mode for mode in by_size if shape[mode] > _SHORT or mode in by_size[-2:]]
    selection = [slice(None)] * len(shape)
    rest = share
    for done, mode in enumerate(cut):
        size = shape[mode]
        side = min(max(round(size * rest ** (1 / (len(cut) - done))), 1), max(size - 1, 1))
        rest = min(rest * size / side, 1)
        start = int(rng.integers(size - side + 1))
        selection[mode] = slice(start, start + side)
    hidden = np.zeros(shape, bool)
    hidden[tuple(selection)] = share > 0
    return hidden


def _covered(points: Floats, radius: float, sizes: Sequence[int]) -> NDArray[np.bool_]:
    """Mark the positions within `radius` of the line through the points."""
    covered = np.zeros(sizes, bool)
    for start, end in pairwise([points[0], *points]):
        lows = np.maximum(np.floor(np.minimum(start, end) - radius), 0).astype(int)
        highs = np.clip(np.ceil(np.maximum(start, end) + radius) + 1, lows, None).astype(int)
        window = tuple(map(slice, lows, highs))
        offsets = np.moveaxis(np.indices(covered[window].shape), 0, -1) + lows - start
        step = end - start
        shares = np.clip(offsets @ step / (math.hypot(*step) ** 2 or 1), 0, 1)
        covered[window] |= np.linalg.norm(offsets - shares[..., None] * step, axis=-1) <= radius
    return covered
