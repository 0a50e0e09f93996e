"""Puts the values of tables in a tensor, by their labels."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from tnviz._support.errors import InputError
from tnviz._support.imports import late_import
from tnviz._support.types import Floats, Indices
from tnviz._support.wording import counted, some_of
from tnviz.data.merging import merged_mode, merged_name
from tnviz.data.modes import Mode, Modes
from tnviz.io import limits
from tnviz.io.labelled import Labelled
from tnviz.io.tables import matching, table_axes
from tnviz.io.tables.cells import Grid
from tnviz.io.tables.descriptors import described, sorting_keys
from tnviz.io.tables.labels import name_and_unit, ordered_labels
from tnviz.io.tables.layout import DESCRIPTOR, LABELS, REPEAT, Layout
from tnviz.io.tables.matching import Axis
from tnviz.io.tables.placement import Part
from tnviz.io.tables.questions import Question
from tnviz.io.tables.series import Series, gathered
from tnviz.io.tables.table_names import TableName
from tnviz.io.tables.units import names_units
from tnviz.io.tables.values import Values

AVERAGED = "Values with the same labels are averaged."


def assemble(parts: Sequence[Part], names: Mapping[Grid, TableName]) -> Labelled:
    """Give the tensor, with notes on every cell that was not taken as it stands."""
    layout = parts[0].layout
    values = Values(parts)
    # A workbook stores numbers, which become texts with a point.
    decimal = "." if parts[0].grid.lengths is None else values.decimal
    all_series = gathered(parts, names)
    axes = [_axis(series, parts[0], decimal) for series in all_series if series.line.role == LABELS]
    axes, notes = matching.with_settled_near_labels(axes, parts)
    if layout.tables.role == LABELS and len(names) > 1:
        axes[1:], on_axes = table_axes.with_equal_axes(axes[1:], parts)
        notes += on_axes

    descriptors = [series for series in all_series if series.line.role == DESCRIPTOR]
    of_merged = [each for each in descriptors if each.line.of == merged_name(layout.merged)]
    of_others = [each for each in descriptors if each.line.of != merged_name(layout.merged)]
    axes, on_spellings = _described(axes, of_others, values, decimal)
    axes = [_sorted_by_descriptors(axis, layout) for axis in axes]
    axes, on_merged = _described(_merged(axes, layout.merged), of_merged, values, decimal)
    notes += on_spellings + on_merged

    mode_names = [axis.mode.name for axis in axes]
    name = parts[0].grid.name
    if len(names) > 1:
        name += " with the other tables"
    limits.check_table(mode_names, [axis.mode.size for axis in axes], name)
    read = _filled(axes, values, name)
    read = replace(read, notes=[*values.notes, *notes, *read.notes])
    return _arranged(read, layout)


def _described(
    axes: Sequence[Axis], descriptors: Sequence[Series], values: Values, decimal: str
) -> tuple[list[Axis], list[str]]:
    """Give the axes with these descriptors, and notes on their spellings."""
    axes = list(axes)
    mode_names = [axis.mode.name for axis in axes]
    notes = []
    for series in descriptors:
        line = series.line
        if line.of not in mode_names:
            raise InputError(f"{line.name!r} describes {line.of!r}, but there is no such mode.")
        number = mode_names.index(line.of)
        conversions = dict(values.conversions) if names_units(line.heading) else {}
        typed = series.renamed(conversions) if conversions else series
        mode, on_spellings = described(axes[number], typed, values.parts, decimal)
        axes[number] = axes[number]._replace(mode=mode)
        notes += on_spellings
    return axes, notes


def _merged(axes: list[Axis], names: Sequence[str]) -> list[Axis]:
    """Replace the named axes by a first one, with a label for each combination that occurs."""
    if not names:
        return axes
    by_name = {axis.mode.name: axis for axis in axes}
    if len(set(names)) < max(len(names), 2) or not by_name.keys() >= set(names):
        raise InputError(
            f"The layout merges {names!r}, but it must name at least two different modes of the "
            "table."
        )
    chosen = [by_name.pop(name) for name in names]
    sizes = [axis.mode.size for axis in chosen]
    by_part = zip(*(axis.positions for axis in chosen), strict=True)
    combinations = [np.ravel_multi_index(np.broadcast_arrays(*own), sizes) for own in by_part]
    occurring = np.unique(np.concatenate([numbers.ravel() for numbers in combinations]))
    mode = merged_mode([axis.mode for axis in chosen], np.unravel_index(occurring, sizes))
    positions: list[Indices] = [np.searchsorted(occurring, numbers) for numbers in combinations]
    return [Axis(mode, positions), *by_name.values()]


def _axis(series: Series, part: Part, decimal: str) -> Axis:
    series = matching.with_settled_spellings(series, part)
    ordered = ordered_labels(list(series.texts), decimal)
    name, unit = name_and_unit(series.line.name)
    mode = Mode(name, len(ordered.labels), ordered.labels, ordered.unit or unit)
    return Axis(mode, [ordered.positions[numbers] for numbers in series.numbers])


def _sorted_by_descriptors(axis: Axis, layout: Layout) -> Axis:
    """Order a mode's labels by the descriptors that sort them, the one furthest left first."""
    lines = [line for line in layout.columns if line.sorts and line.role == DESCRIPTOR]
    names = [line.name for line in lines if line.of == axis.mode.name]
    keys = [sorting_keys(axis.mode.descriptors[name]) for name in names]
    if not keys:
        return axis
    order = np.lexsort(keys[::-1])
    new_positions = np.argsort(order)
    mode = Modes([axis.mode]).take(0, order)[0]
    return Axis(mode, [new_positions[positions] for positions in axis.positions])


def _filled(axes: Sequence[Axis], values: Values, name: str) -> Labelled:
    """Put each value in its place. A combination of labels that is absent is missing."""
    modes = Modes(axis.mode for axis in axes)
    size = math.prod(modes.shape)
    flat_by_part = [
        matching.flat_positions(axes, number, part.shape)
        for number, part in enumerate(values.parts)
    ]
    flat = np.concatenate(flat_by_part)
    numbers = np.concatenate([array.ravel() for array in values.arrays])
    counts = np.bincount(flat, minlength=size)
    if counts.max() == 1:
        return Labelled(_scattered(numbers, flat, modes), modes)

    repeated = counted(int(np.count_nonzero(counts > 1)), "combination")
    finding = f"{name} has {repeated} of labels more than once"
    if values.layout.duplicates == "refuse":
        raise _question_on_repeats(modes, flat_by_part, values.parts, counts, finding)
    if values.layout.duplicates == "mean":
        is_known = ~np.isnan(numbers)
        sums = np.bincount(flat[is_known], numbers[is_known], size)
        known = np.bincount(flat[is_known], minlength=size)
        means = np.divide(sums, known, out=np.full(size, np.nan), where=known > 0)
        return Labelled(
            means.reshape(modes.shape), modes, [f"{finding}. The repeated values were averaged."]
        )
    n_repeats = int(counts.max())
    modes = Modes([Mode(REPEAT, n_repeats, np.arange(n_repeats) + 1), *modes])
    limits.check_table(modes.names, modes.shape, name)
    occurrence = late_import("pandas").Series(flat).groupby(flat).cumcount().to_numpy()
    note = (
        "Values with the same labels are numbered in order of appearance, along the new mode "
        f"{REPEAT}."
    )
    return Labelled(_scattered(numbers, occurrence * size + flat, modes), modes, [note])


def _scattered(numbers: Floats, flat: Indices, modes: Modes) -> Floats:
    tensor = np.full(math.prod(modes.shape), np.nan)
    tensor[flat] = numbers
    return tensor.reshape(modes.shape)


def _question_on_repeats(
    modes: Modes,
    flat_by_part: Sequence[Indices],
    parts: Sequence[Part],
    counts: Indices,
    finding: str,
) -> Question:
    first = int(np.flatnonzero(counts > 1)[0])
    positions = map(int, np.unravel_index(first, modes.shape))
    labels = ", ".join(map(Mode.slice_name, modes, positions))
    lines = dict.fromkeys(
        f"{part.rows[cell // len(part.values)] + 1:,}"
        for part, flat in zip(parts, flat_by_part, strict=True)
        for cell in np.flatnonzero(flat == first)[:10]
    )
    answers = {
        "mean": AVERAGED,
        "number": f"Values with the same labels are numbered along a further mode, {REPEAT}.",
    }
    are_replicates = 2 * np.count_nonzero(counts > 1) > np.count_nonzero(counts)
    if are_replicates:
        answers = dict(reversed(answers.items()))
    return Question(
        f"{finding}, such as {labels} (line {some_of(list(lines))}).",
        "duplicates",
        answers,
        "If a column tells the repeated values apart, add that column to the modes. Otherwise, "
        'pass duplicates="number" to number the repeated values along a further mode, or '
        'duplicates="mean" to average them.',
    )


def _arranged(read: Labelled, layout: Layout) -> Labelled:
    """Name the modes, put them and their labels in the layout's order, and mark the samples."""
    if layout.names:
        new_names = dict(layout.names)
        read = read.named([new_names.get(name, name) for name in read.modes.names], "names")
    tensor = read.values
    modes = read.modes
    for name, first_labels in layout.label_orders:
        if name in modes.names:
            axis = modes.names.index(name)
            ranks = {text: rank for rank, text in enumerate(first_labels)}
            keys = [ranks.get(text, len(ranks)) for text in modes[axis].texts]
            order = np.argsort(keys, kind="stable")
            tensor = tensor.take(order, axis)
            modes = modes.take(axis, order)
    leading_names = layout.order or [layout.samples]
    leading = [modes.names.index(name) for name in leading_names if name in modes.names]
    axes = list(dict.fromkeys([*leading, *range(len(modes))]))
    modes = Modes(modes[axis] for axis in axes)
    if layout.samples in modes.names and modes.names[modes.number(None)] != layout.samples:
        modes = Modes(replace(mode, holds_samples=mode.name == layout.samples) for mode in modes)
    return replace(read, values=np.ascontiguousarray(tensor.transpose(axes)), modes=modes)
