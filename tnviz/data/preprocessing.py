"""Prepares a tensor for a fit: leaves parts out, masks a band, centres and scales."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tnviz._support.errors import InputError
from tnviz._support.types import Floats, Indices
from tnviz._support.validation import non_negative, real_tensor, refuse_infinities
from tnviz.data.alignment import SampleLayout
from tnviz.data.centring import leaves_offsets, with_found_offsets
from tnviz.data.modes import Mode, ModeKey, Modes, labelled_modes
from tnviz.data.statistics import (
    CENTRE,
    SCALE,
    Mark,
    Operation,
    PreparedArray,
    Statistics,
    mean_squares,
    samples_first,
    statistics_of,
)
from tnviz.data.tensors import NamedTensor

_MAX_ROUNDS = 500
_SETTLED = 1e-10  # the change in one round, as a share of the largest entry
_NEARLY_SETTLED = 1e-3


def preprocess(
    x: ArrayLike,
    centre: ModeKey | Sequence[ModeKey] | None = None,
    scale: ModeKey | Sequence[ModeKey] | None = None,
    *,
    like: ArrayLike | None = None,
    mode: ModeKey | None = None,
) -> Any:
    """Centre across one mode and scale within another, in that order.

    Neither step changes a CPD's rank. Missing entries are skipped, and stay NaN. Where entries are
    missing, a fibre's mean is only an estimate. Every decomposition of the result then fits an
    offset that corrects this mean. A fit of the result is in the prepared units, not the original
    units.

    Parameters
    ----------
    x : array or xarray.DataArray
        It is left as it is.
    centre : str, int or list, optional
        Each fibre along this mode has its mean subtracted. Across the mode of samples, that gives
        each variable a mean of zero.
    scale : str, int or list, optional
        Every slice at a position of this mode is divided by its root mean square, so that all
        slices weigh alike. A slice of zeros is unchanged. If one step undoes another, the steps are
        repeated until the tensor satisfies them all.
    like : array or xarray.DataArray, optional
        An earlier result of `preprocess`. Its means and scales then prepare x, which holds new
        samples. An entry that no earlier sample had becomes missing.
    mode : str or int, optional
        The mode along which new samples may come later. By default it is the mode of samples. In a
        plain array it is the centred mode, or else the last.

    Returns
    -------
    array or xarray.DataArray
        The prepared tensor, with the labels of x. It remembers its means and scales, so that
        `like` can apply them to new samples.

    References
    ----------
    Bro and Smilde (2003) for centring and scaling.

    Examples
    --------
    >>> x = tnviz.load_bundled("serology")
    >>> prepared = tnviz.preprocess(x[:400], centre="sample", scale="receptor")
    >>> tnviz.preprocess(x[400:], like=prepared).shape
    (38, 6, 11)
    """
    if like is not None:
        if any(argument is not None for argument in (centre, scale, mode)):
            raise InputError(
                "The arguments centre, scale and mode cannot be combined with the argument like, "
                "because like already supplies the centring and scaling. Leave those three "
                "arguments out."
            )
        return _prepared_like(x, like)
    values = real_tensor(x)
    modes = Modes.of(x)
    refuse_infinities("x", values)
    across = modes.numbers(centre, "centre")
    within = modes.numbers(scale, "scale")
    if mode is None and not modes.are_labelled and len(across) == 1:
        mode = across[0]
    values, modes, _ = prepare(values, modes, modes.number(mode), across, within)
    return in_form_of(x, values, modes)


def prepare(
    values: Floats, modes: Modes, samples: int, across: Sequence[int], within: Sequence[int]
) -> tuple[Floats, Modes, Statistics]:
    """Do the work of `preprocess`. Also give the statistics of this call alone."""
    _refuse_centring_of_one(modes, across)
    known = ~np.isnan(values)
    with_offsets = [mode for mode in across if leaves_offsets(known, mode)]
    for mode in with_offsets:
        if mode in within:
            raise InputError(
                f"Because entries are missing, scaling within {modes[mode].name!r} would spoil "
                "the centring across that mode. Scale within another mode."
            )
    values = np.where(known, values, 0).astype(np.float64, copy=False)
    operations = _centre_and_scale(values, known, across, within, _Training(samples))
    values[~known] = np.nan
    statistics = Statistics(
        SampleLayout.of(modes, samples),
        tuple(operations),
        has_data=np.expand_dims(known.any(samples), 0),
        mean_squares=mean_squares(np.moveaxis(values, samples, 0)),
    ).marked()
    if operations:
        modes = modes.prepared_by(_mark_after(modes, samples, statistics))
    return values, modes.with_offsets(with_offsets), statistics


def _mark_after(modes: Modes, samples: int, statistics: Statistics) -> str:
    """Give the mark of a tensor with these modes once the statistics have prepared it too."""
    if not modes.preparation:
        return Mark.of(statistics)
    earlier = statistics_of(modes, samples)
    if earlier is None:
        return f"{modes.preparation}, then {statistics.digest}"
    return Mark.of(earlier.followed_by(statistics))


def _prepared_like(x: Any, like: Any) -> Any:
    earlier = Modes.of(like)
    statistics = statistics_of(earlier)
    if statistics is None:
        raise InputError(
            "like must be a result of tnviz.preprocess that still has its means and scales. The "
            "means and scales are lost if you save the result to a file, slice a plain array, or "
            "rename a mode."
        )
    layout = statistics.layout
    new = layout.align(x)
    for note in new.notes:
        warnings.warn(note, stacklevel=3)
    given = Modes.of(x)
    values = statistics.apply(new.values, given.preparation)
    if not (given.are_labelled and earlier.are_labelled):
        values = values[0] if new.is_lone else np.moveaxis(values, 0, layout.position)
        return in_form_of(x, values, given.prepared_by(earlier.preparation))
    modes = layout.with_samples(new.samples).prepared_by(earlier.preparation)
    prepared = modes.labelled(np.moveaxis(values, 0, layout.position))
    prepared = prepared.assign_attrs(getattr(x, "attrs", {}))
    return prepared.squeeze(new.samples.name) if new.is_lone else prepared


def scaled_by_training(
    tensor: NamedTensor, samples: int, train: Indices, across: Sequence[int], within: Sequence[int]
) -> NamedTensor:
    """Centre and scale all samples as `preprocess` does, by the training samples' statistics.

    Args:
        samples: the number of their mode, along which `train` has positions.
    """
    _refuse_centring_of_one(tensor.modes, across)
    values = tensor.values.astype(np.float64)
    known = ~np.isnan(values)
    values[~known] = 0
    _centre_and_scale(values, known, across, within, _Training(samples, train))
    values[~known] = np.nan
    return replace(tensor, values=values)


def _refuse_centring_of_one(modes: Modes, across: Sequence[int]) -> None:
    for mode in across:
        if modes[mode].size == 1:
            raise InputError(
                f"Centring across {modes[mode].name!r} would leave only zeros, because that mode "
                "has size 1."
            )


class _Training(NamedTuple):
    """The mode of samples, and the positions along it that statistics are learned from, or all."""

    mode: int
    positions: Indices | None = None


def _centre_and_scale(
    values: Floats,
    known: NDArray[np.bool_],
    across: Sequence[int],
    within: Sequence[int],
    training: _Training,
) -> list[Operation]:
    """Repeat the steps in place until all hold, and list them. Missing entries must be 0."""
    all_axes = tuple(range(values.ndim))
    operations = []

    def record(kind: str, mode: int, statistic: Floats) -> None:
        (axis,) = samples_first([mode], training.mode)
        operation = Operation(kind, axis, np.moveaxis(statistic, training.mode, 0))
        operations.append(operation if operation.is_learned else operation._replace(values=None))

    def learned_from(entries: NDArray[Any], axes: tuple[int, ...]) -> NDArray[Any]:
        """Select what a statistic over these axes may see. A sample may always see itself."""
        if training.positions is None or training.mode not in axes:
            return entries
        return entries.take(training.positions, training.mode)

    def mean(entries: Floats, axes: tuple[int, ...]) -> Floats:
        counts = learned_from(known, axes).sum(axes, keepdims=True)
        return learned_from(entries, axes).sum(axes, keepdims=True) / np.maximum(counts, 1)

    def largest(entries: Floats, axes: tuple[int, ...]) -> Floats:
        return _or_one(np.abs(learned_from(entries, axes)).max(axes, keepdims=True))

    needs_one_round = len(across) < 2 and len(within) < 2 and not set(across) & set(within)
    for _ in range(_MAX_ROUNDS):
        before = values.copy()
        for mode in across:
            means = mean(values, (mode,))
            record(CENTRE, mode, means)
            means = means * known
            values -= means
            values[np.abs(values) < 1e-13 * np.abs(means)] = 0  # or scaling would enlarge rounding
        for mode in within:
            others = tuple(axis for axis in all_axes if axis != mode)
            peaks = largest(values, others)
            values /= peaks  # so no square overflows
            sizes = _or_one(np.sqrt(mean(np.square(values), others)))
            values /= sizes
            record(SCALE, mode, peaks * sizes)
        if needs_one_round:
            return operations
        moved = np.abs(learned_from(values - before, all_axes)).max()
        change = moved / largest(values, all_axes).item()
        if change <= _SETTLED:
            return operations
    if change > _NEARLY_SETTLED:
        raise InputError(
            "The chosen centring and scaling keep undoing one another. Centre across one mode, "
            "and scale within another."
        )
    return operations


def leave_out(x: Any, mode: ModeKey, labels: object) -> Any:
    """Remove some labels from a mode of a labelled tensor, such as outliers or a noisy range.

    Parameters
    ----------
    x : xarray.DataArray
        A labelled tensor. It is left as it is.
    mode : str or int
        A mode, or the name of a descriptor. With a descriptor such as "subject", `labels` are its
        values, and whole groups are removed.
    labels : label or list
        What to remove. If the labels are numbers, a pair (low, high) within the list stands for all
        labels from low to high, both included. At least two positions must be left.

    Returns
    -------
    xarray.DataArray
        The tensor without those positions.

    Examples
    --------
    >>> x = tnviz.load_bundled("serology")
    >>> tnviz.leave_out(x, "sample", [1, (10, 19)]).shape
    (427, 6, 11)
    >>> tnviz.leave_out(x, "status", "Negative").shape
    (399, 6, 11)
    """
    values = real_tensor(x)
    modes = labelled_modes(x)
    described = None if mode in modes.names else modes.described_by(mode)
    number = modes.number(mode) if described is None else described
    along = modes[number]
    matched = along
    if described is not None:
        matched = Mode(str(mode), along.size, along.descriptors[str(mode)])
    is_list = np.iterable(labels) and not isinstance(labels, str)
    is_gone = np.zeros(along.size, bool)
    for label in labels if is_list else [labels]:  # type: ignore[attr-defined]
        is_gone |= _matches(matched, label)
    kept = np.flatnonzero(~is_gone)
    if len(kept) < 2:
        raise InputError(
            f"This removal would leave {len(kept)} of the labels along {along.name}, but a mode "
            "needs at least 2."
        )
    modes = with_found_offsets(values, modes)  # which the part that is left would not show
    if number != modes.number(None):
        gone = [along.texts[position] for position in np.flatnonzero(is_gone)]
        with_record = replace(modes[number], left_out=(*along.left_out, *gone))
        modes = Modes([*modes[:number], with_record, *modes[number + 1 :]])
    if hasattr(x, "isel"):
        return _marked(x, modes).isel({x.dims[number]: kept})
    return modes.take(number, kept).labelled(values.take(kept, number))


def _matches(mode: Mode, label: Any) -> NDArray[np.bool_]:
    """Mark the positions that have this label, or that lie within a pair of numbers."""
    labels = np.asarray(mode.labels)
    is_pair = isinstance(label, tuple | list) and len(label) == 2
    if not (is_pair and mode.is_numeric and all(isinstance(end, Real) for end in label)):
        return labels == labels[mode.position(label)]
    low, high = sorted(label)
    is_within = (low <= labels) & (labels <= high)
    if not is_within.any():
        raise InputError(f"No label lies between {low:g} and {high:g} along {mode.extent}.")
    return is_within


def mask_band(
    x: ArrayLike,
    first: ModeKey,
    second: ModeKey,
    width: float,
    *,
    factor: float = 1,
    below: bool = False,
) -> Any:
    """Mark a diagonal band of entries as missing, such as scattered light in fluorescence.

    An entry becomes NaN if its labels along the two modes satisfy::

        |first − factor · second| ≤ width

    Parameters
    ----------
    x : xarray.DataArray
        A labelled tensor. It is left as it is.
    first, second : str or int
        Two modes whose labels are numbers. In fluorescence, `first` is the emission and `second` is
        the excitation.
    width : float
        How far the band reaches to each side, in the unit of the labels.
    factor : float
        Use 1 for first-order scatter, and 2 for second-order scatter.
    below : bool
        Whether to mask everything below the band too, where `first` is lower still.

    Returns
    -------
    xarray.DataArray
        The tensor with NaN in the band.

    Examples
    --------
    >>> x = tnviz.load_bundled("mixtures")
    >>> masked = tnviz.mask_band(x, "emission", "excitation", 10, factor=2)
    >>> bool(x.isnull().any()), bool(masked.isnull().any())
    (False, True)
    """
    values = real_tensor(x)
    modes = labelled_modes(x)
    pair = (modes.number(first, "first"), modes.number(second, "second"))
    if pair[0] == pair[1]:
        raise InputError(
            f"The arguments first and second both name the mode {modes[pair[0]].name!r}, but must "
            "differ. Name two different modes."
        )
    grids = []
    for mode in pair:
        if not modes[mode].is_numeric:
            raise InputError(
                "A band can be masked only between modes with numeric labels, but the labels "
                f"along {modes[mode].extent} are not numbers."
            )
        shape = [-1 if axis == mode else 1 for axis in range(len(modes))]
        grids.append(np.asarray(modes[mode].labels, float).reshape(shape))
    gaps = grids[0] - non_negative("factor", factor) * grids[1]
    reach = non_negative("width", width) + 1e-12 * np.abs(grids[0]).max()  # allows for rounding
    is_in_band = gaps <= reach if below else abs(gaps) <= reach
    masked = np.where(is_in_band, np.nan, values)
    if np.isnan(masked).all():
        raise InputError(
            f"A band of width {width:g} would cover every entry, so the whole tensor would be "
            "masked."
        )
    return in_form_of(x, masked, with_found_offsets(values, modes))


def in_form_of(x: Any, values: Floats, modes: Modes) -> Any:
    """Give the values in the form that x has."""
    if hasattr(x, "dims") and hasattr(x, "copy"):
        return _marked(x.copy(data=values), modes)
    if modes.are_labelled:
        return modes.labelled(values)
    if not modes.preparation:
        return values
    marked = values.view(PreparedArray)
    marked.preparation = modes.preparation
    return marked


def _marked(x: Any, modes: Modes) -> Any:
    """Give a `DataArray` whose coordinates say what has been done to its modes."""
    pairs = zip(x.dims, modes, strict=True)
    return x.assign_coords(
        {dim: x[dim].assign_attrs(mode.marks) for dim, mode in pairs if mode.marks}
    )


def _or_one(divisors: Floats) -> Floats:
    return np.where(divisors > 0, divisors, 1)
