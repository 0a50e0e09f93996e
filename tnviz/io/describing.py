"""Gives a tensor's modes further descriptors, from another table or from arrays."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from tnviz._support.errors import InputError
from tnviz._support.imports import late_import
from tnviz._support.wording import and_list, counted, some_of
from tnviz.data.labels import Labels, label_texts, plain_labels
from tnviz.data.modes import Mode, Modes
from tnviz.io.arrays.variables import NUMBERS, TEXT, ArrayFile
from tnviz.io.labelled import Labelled, numbered
from tnviz.io.tables.cells import Grid, count_in_rows
from tnviz.io.tables.descriptors import descriptor_values
from tnviz.io.tables.labels import name_and_unit, narrowed, ordered_labels

Columns = Mapping[str, Sequence[str]]  # equally many texts under each name
_MAX_ENTRIES = 1_000_000


def columns_of_grid(grid: Grid) -> Columns:
    """Read a table of descriptors. Its heading is the first row that is as wide as most are."""
    counts = count_in_rows(grid.codes != 0)
    rows = np.flatnonzero(counts > 1)
    if len(rows) < 2:
        raise InputError(
            f"{grid.name} needs a row of headings, a column of labels, and at least one column of "
            "descriptors."
        )
    first = rows[np.argmax(counts[rows] >= np.median(counts[rows]) - 1)]
    body = first + 1 + np.flatnonzero(counts[first + 1 :])
    columns = {}
    for column in np.flatnonzero(grid.codes[body].any(axis=0)).tolist():
        name = grid.text(first, column) or grid.column(column)
        if name in columns:
            name += f" ({grid.column(column)})"
        columns[name] = grid.texts(grid.codes[body, column])
    return columns


def columns_of_arrays(file: ArrayFile) -> Columns:
    """Read a file's vectors of the most common length."""
    vectors = {}
    for name, variable in file.variables.items():
        if variable.kind in (NUMBERS, TEXT) and 1 < np.prod(variable.shape) <= _MAX_ENTRIES:
            values = variable.read().squeeze()
            if values.ndim == 1:
                vectors[name.rpartition(".")[2]] = _texts(values)
    if not vectors:
        raise InputError(f"{file.name} holds no vector that could describe a mode.")
    length = np.bincount(list(map(len, vectors.values()))).argmax()
    return {name: texts for name, texts in vectors.items() if len(texts) == length}


def columns_of_object(given: Any) -> Columns:
    """Read a pandas table or series, an xarray object, or a dict of columns."""
    pandas = late_import("pandas")
    try:
        if hasattr(given, "to_pandas") and hasattr(given, "dims"):
            is_named_vector = getattr(given, "ndim", 0) == 1
            given = (
                given.to_dataframe(given.name or "value") if is_named_vector else given.to_pandas()
            )
        table = pandas.DataFrame(given)
    except (ValueError, TypeError) as error:
        raise InputError(
            f"describe is a {type(given).__name__}, but must be a path, a sheet's name, or a table "
            "with a column or an index of labels."
        ) from error
    if not isinstance(table.index, pandas.RangeIndex) or table.index.name:
        table = table.reset_index(allow_duplicates=True)
    return {
        str(name): [
            "" if is_missing else text
            for text, is_missing in zip(_texts(column), column.isna(), strict=True)
        ]
        for name, column in table.items()
    }


def _texts(values: Any) -> list[str]:
    return [text.strip() for text in label_texts(plain_labels(values))]


class _Match(NamedTuple):
    """A column that holds labels of a mode.

    Attributes:
        merit: whether it has the mode's name, whether those are words, and the share that it has.
        keys: its cells, written as the mode writes its labels.
    """

    merit: tuple[bool, bool, float]
    column: str
    axis: int
    keys: list[str]


def described(read: Labelled, columns: Columns, source: str) -> Labelled:
    """Join the columns to the mode whose labels one of them holds."""
    modes = numbered(read.modes)
    match = _best_match(modes, columns, source)
    mode = modes[match.axis]
    rows = _row_of_each_label(mode, match, source)
    descriptors = {}
    for name, texts in columns.items():
        values = _descriptor(["" if row is None else texts[row] for row in rows], texts)
        if name != match.column and values is not None:
            descriptors[name] = values

    names = some_of(list(descriptors) or ["nothing"], 12)
    notes = [f"The descriptors of {mode.name} from {source} are {names}."]
    lacking = [text for text, row in zip(mode.texts, rows, strict=True) if row is None]
    if lacking:
        notes.append(f"The table of descriptors has no row for {some_of(lacking, 10)}.")
    used = set(rows)
    extra = [text for row, text in enumerate(columns[match.column]) if row not in used]
    if extra:
        labels = some_of([text or "(no label)" for text in extra], 10)
        notes.append(
            f"Left out {counted(len(extra), 'row')} of descriptors with no match in the data: "
            f"{labels}."
        )
    joined = replace(mode, descriptors={**mode.descriptors, **descriptors})
    modes = Modes(joined if other is mode else other for other in modes)
    return replace(read, modes=modes, notes=[*read.notes, *notes])


def _descriptor(cells: Sequence[str], column: Sequence[str]) -> Labels | None:
    """Read some of a column's cells as values, or give None if all are unknown."""
    distinct = list(dict.fromkeys([*column, ""]))
    values, positions = descriptor_values(distinct, ".")
    position_of = dict(zip(distinct, positions.tolist(), strict=True))
    chosen = np.array([position_of[cell] for cell in cells])
    unknown = len(values) - 1
    return None if (chosen == unknown).all() else narrowed(values[chosen])


def _best_match(modes: Modes, columns: Columns, source: str) -> _Match:
    """Find the column and the mode that share the most labels."""
    matches = []
    for name, texts in columns.items():
        for axis, mode in enumerate(modes):
            keys = _as_labels(texts, mode)
            share = len(set(keys) & set(mode.texts)) / mode.size
            is_named = name_and_unit(name)[0].lower() == mode.name.lower()
            if share > 0.5 or (is_named and share):
                matches.append(_Match((is_named, not mode.is_numeric, share), name, axis, keys))
    if not matches:
        extents = and_list(mode.extent for mode in modes)
        raise InputError(
            f"No column of {source} holds the labels of a mode. The modes are {extents}."
        )
    best, *others = sorted(matches, key=lambda match: match.merit, reverse=True)
    for other in others:
        if other.merit == best.merit and (other.axis, other.keys) != (best.axis, best.keys):
            raise InputError(
                f"In {source}, {best.column!r} could label {modes[best.axis].name}, and "
                f"{other.column!r} could label {modes[other.axis].name}. To settle which column "
                "holds the labels, use the name of its mode as that column's heading."
            )
    return best


def _row_of_each_label(mode: Mode, match: _Match, source: str) -> list[int | None]:
    rows: dict[str, int] = {}
    for row, key in enumerate(match.keys):
        if key in rows:
            raise InputError(f"{source} has two rows for {match.column} {key}. Remove one.")
        if key:
            rows[key] = row
    return [rows.get(text) for text in mode.texts]


def _as_labels(texts: Sequence[str], mode: Mode) -> list[str]:
    """Write texts as a mode does its labels, so that 2.0 and "2 h" find the label 2."""
    distinct = [text for text in dict.fromkeys(texts) if text]
    if not mode.is_numeric or not distinct:
        return list(texts)
    labels, positions, _ = ordered_labels(distinct)
    written = dict(zip(distinct, label_texts(labels[positions]), strict=True))
    return [written.get(text, "") for text in texts]
