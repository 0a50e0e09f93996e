"""Asks about lines with too few or too many cells, and about values without a label."""

from dataclasses import replace

import numpy as np

from tnviz._support.errors import InputError
from tnviz._support.types import Indices
from tnviz._support.wording import capitalised, counted
from tnviz.io.tables.cells import count_in_rows
from tnviz.io.tables.layout import IGNORED, LABELS
from tnviz.io.tables.numbers import Kind, Marks
from tnviz.io.tables.placement import Part
from tnviz.io.tables.questions import Question


def checked_part(part: Part) -> Part:
    """Give a part without the faulty lines that its layout skips. Ask about any others."""
    part = _with_even_lines(part)
    part = _with_labelled_rows(part)
    part = _with_labelled_columns(part)
    if not len(part.rows) or not len(part.values):
        raise InputError(
            f"Every value in {part.grid.name} lacks a label. Check which rows and columns hold the "
            "labels."
        )
    return part


def _with_labelled_rows(part: Part) -> Part:
    for line in part.label_columns:
        has_label = part.down(line) != 0
        if has_label.all():
            continue
        if part.layout.unlabelled == "refuse":
            where = capitalised(part.grid.line(part.rows[~has_label][0]))
            raise Question(
                f"{where} of {part.grid.name} has no label under {line.heading or line.name!r}.",
                "unlabelled",
                {"skip": "Rows without a label are left out."},
            )
        part = replace(part, rows=part.rows[has_label])
    return part


def _with_labelled_columns(part: Part) -> Part:
    for line in part.headings:
        if line.role != LABELS or len(part.values) < 2:
            continue
        has_label = part.across(line) != 0
        if not has_label.all() and part.layout.unlabelled == "refuse":
            column = part.values[~has_label][0] - part.layout.heading_shift
            cell = part.grid.cell(line.at, column)
            raise Question(
                f"The heading at {cell} of {part.grid.name} is empty, but has values under it.",
                "unlabelled",
                {"skip": "Columns without a heading are left out."},
            )
        part = replace(part, values=part.values[has_label])
    return part


def _with_even_lines(part: Part) -> Part:
    grid = part.grid
    if grid.lengths is None or part.layout.group_width:
        return part
    lengths = grid.lengths[part.rows]
    needed = 1 + max([part.values[0], *(line.at for line in part.label_columns)])
    width = max(int(np.bincount(lengths, lengths).argmax()), needed)
    if part.heading_row is not None:  # most lines may have lost their empty ends
        headed = np.flatnonzero(grid.codes[part.heading_row]) + part.layout.heading_shift
        width = max(width, 1 + int(headed.max(initial=0)))
    values = part.values[part.values < width]
    is_short = lengths <= max(values[-1], needed - 1)
    is_long = _has_surplus(part, width, values)
    is_faulty = is_long if part.layout.uneven_lines == "pad" else is_short | is_long
    if not is_faulty.any():
        return part
    if part.layout.uneven_lines == "skip":
        return replace(part, rows=part.rows[~is_faulty], values=values)

    faulty = np.flatnonzero(is_faulty)
    cause = (
        f"{capitalised(grid.line(part.rows[faulty[0]]))} of {grid.name} has "
        f"{counted(int(lengths[faulty[0]]), 'cell')}, but the table has {width:,} columns. The "
        "values on that line may be in the wrong columns."
    )
    if len(faulty) > 1:
        cause += f" There are {len(faulty):,} such lines."
    answers = {"skip": "Lines with too few or too many cells are left out."}
    if not is_long.any():
        answers["pad"] = "Lines with too few cells are padded at the end with missing values."
    raise Question(cause, "uneven_lines", answers)


def _has_surplus(part: Part, width: int, values: Indices) -> Marks:
    """Mark the lines that run past the table, unless with a mere remark."""
    grid = part.grid
    is_long = np.zeros(len(part.rows), bool)
    if grid.shape[1] <= width:
        return is_long
    longer = np.flatnonzero(count_in_rows(grid.codes[:, width:] != 0)[part.rows])
    rows = part.rows[longer]
    ignored = [line.at for line in part.columns if line.role == IGNORED]
    beyond = np.setdiff1d(np.arange(width, grid.shape[1]), ignored)
    has_number_beyond = grid.has_numbers[np.ix_(rows, beyond)].any(axis=1)
    has_text_within = (grid.kinds[np.ix_(rows, values)] == Kind.TEXT).any(axis=1)
    is_long[longer] = has_number_beyond | has_text_within
    return is_long
