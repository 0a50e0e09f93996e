"""Gives a tensor's modes further descriptors, from another table or from arrays."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from tnviz._support.errors import InputError
from tnviz._support.imports import late_import
from tnviz._support.wording import and_list, counted, some_of
from tnviz.data.modes import Mode, Modes, label_texts, plain_labels
from tnviz.io.arrays.variables import NUMBERS, TEXT, ArrayFile
from tnviz.io.labelled import Labelled, numbered
from tnviz.io.tables.cells import Grid, count_in_rows
from tnviz.io.tables.descriptors import descriptor_values
from tnviz.io.tables.labels import name_and_unit, narrowed, ordered_labels

Columns = Mapping[str, Sequence[str]]  # equally many texts under each name
_MOST_ENTRIES = 1_000_000


def columns_of_grid(grid: Grid) -> Columns:
    """Read a table of descriptors. Its heading is the first row that is as wide as most are."""
    counts = count_in_rows(grid.codes != 0)
    rows = np.flatnonzero(counts > 1)
    if len(rows) < 2:
        raise InputError(f"{grid.name} needs a heading, and a column of labels beside its others.")
    first = rows[np.argmax(counts[rows] >= np.median(counts[rows]) - 1)]
    body, columns = first + 1 + np.flatnonzero(counts[first + 1 :]), {}
    for at in np.flatnonzero(grid.codes[body].any(axis=0)).tolist():
        name = grid.text(first, at) or grid.column(at)
        name = f"{name} ({grid.column(at)})" if name in columns else name
        columns[name] = grid.texts(grid.codes[body, at])
    return columns


def columns_of_arrays(file: ArrayFile) -> Columns:
    """Read a file's vectors of the most common length."""
    vectors = {}
    for name, variable in file.variables.items():
        if variable.kind in (NUMBERS, TEXT) and 1 < np.prod(variable.shape) <= _MOST_ENTRIES:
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


def described(read: Labelled, columns: Columns, source: str) -> Labelled:
    """Join the columns to the mode whose labels one of them holds."""
    modes = numbered(read.modes)
    key, at, rows = _match(modes, columns, source)
    mode, descriptors = modes[at], {}
    for name, texts in columns.items():
        distinct = list(dict.fromkeys([*texts, ""]))
        values, positions = descriptor_values(distinct, ".")
        position_of = dict(zip(distinct, positions.tolist(), strict=True))
        own = np.array([position_of["" if row is None else texts[row]] for row in rows])
        if name != key and (own < len(values) - 1).any():
            descriptors[name] = narrowed(values[own])
    names = some_of(list(descriptors) or ["nothing"], 12)
    notes = [f"The descriptors of {mode.name} from {source} are {names}."]
    if lacking := [text for text, row in zip(mode.texts, rows, strict=True) if row is None]:
        notes.append(f"It has no row for {some_of(lacking, 10)}.")
    used = set(rows)
    if extra := [text for row, text in enumerate(columns[key]) if row not in used]:
        labels = some_of([text or "(no label)" for text in extra], 10)
        notes.append(f"Left out {counted(len(extra), 'row')} of it, for {labels}.")
    joined = replace(mode, descriptors={**mode.descriptors, **descriptors})
    modes = Modes(joined if each is mode else each for each in modes)
    return replace(read, modes=modes, notes=[*read.notes, *notes])


def _match(modes: Modes, columns: Columns, source: str) -> tuple[str, int, list[int | None]]:
    """Find the column and the mode that share the most labels. Give each label's row."""
    found = []
    for name, texts in columns.items():
        for at, mode in enumerate(modes):
            keys = _as_labels(texts, mode)
            shared = len(set(keys) & set(mode.texts)) / mode.size
            is_named = name_and_unit(name)[0].lower() == mode.name.lower()
            if shared > 0.5 or (is_named and shared):
                found.append(((is_named, not mode.is_numeric, shared), name, at, keys))
    if not found:
        extents = and_list(mode.extent for mode in modes)
        raise InputError(
            f"No column of {source} holds the labels of a mode. The modes are {extents}."
        )
    found.sort(key=lambda each: each[0], reverse=True)
    score, name, at, keys = found[0]
    for other_score, other_name, other, other_keys in found[1:2]:
        if other_score == score and (other, other_keys) != (at, keys):
            raise InputError(
                f"In {source}, {name!r} could label {modes[at].name}, and {other_name!r} could "
                f"label {modes[other].name}. Head the column of labels with its mode's name."
            )
    rows: dict[str, int] = {}
    for row, key in enumerate(keys):
        if key and rows.setdefault(key, row) != row:
            raise InputError(f"{source} has two rows for {name} {key}. Remove one.")
    return name, at, [rows.get(text) for text in modes[at].texts]


def _as_labels(texts: Sequence[str], mode: Mode) -> list[str]:
    """Write texts as a mode does its labels, so that 2.0 and "2 h" find the label 2."""
    distinct = [text for text in dict.fromkeys(texts) if text]
    if not mode.is_numeric or not distinct:
        return list(texts)
    labels, positions, _ = ordered_labels(distinct)
    written = dict(zip(distinct, label_texts(labels[positions]), strict=True))
    return [written.get(text, "") for text in texts]
