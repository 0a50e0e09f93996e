"""Finds groups of columns side by side, each with a column of labels of its own."""

from dataclasses import replace

import numpy as np

from tnviz._support.types import Indices
from tnviz.io.tables.labels import is_monotone
from tnviz.io.tables.proposals import words
from tnviz.io.tables.proposals.columns import Columns
from tnviz.io.tables.proposals.frame import Frame
from tnviz.io.tables.proposals.roles import Roles

_MAX_WIDTH = 30


def without_remarks(frame: Frame) -> Frame:
    """End a table before its last columns of words, if an empty column stands before them."""
    width = int(np.flatnonzero(frame.is_numeric[: frame.width])[-1]) + 1
    has_gap = width < frame.width and not frame.grid.codes[frame.rows[:200], width].any()
    return replace(frame, width=width) if has_gap else frame


def group_width(frame: Frame, rows: Indices) -> int:
    """Find how many columns form a group, or give 0 if there are no groups."""
    labels = frame.grid.cells(rows, frame.left)
    are_names = not frame.is_numeric[frame.left] and labels.all() and np.bincount(labels).max() == 1
    if not are_names and not (frame.is_numeric[frame.left] and _is_axis(frame, rows, frame.left)):
        return 0
    span = frame.width - frame.left
    for width in range(2, min(_MAX_WIDTH, span) + 1):
        others = range(frame.left + width, frame.width - 1, width)
        # The last group may lack the empty column that parts the others, or end in a remark.
        has_remark = span % width == 1 and not frame.is_numeric[frame.width - 1]
        if not others or (span % width not in (0, width - 1) and not has_remark):
            continue
        if len(rows) > 2 and _are_copies(frame, rows, frame.left, width):
            return width
        if _share_corner(frame, others) and all(_is_axis(frame, rows, other) for other in others):
            return width
    return 0


def group_roles(columns: Columns, width: int) -> Roles:
    """Label a group's rows by its first column."""
    frame = columns.frame
    first, *others = columns.all
    values = tuple(column for column in others if column.is_numeric)
    doubt = ""
    if not _are_copies(frame, columns.rows, first.position, width):
        if not words.names_an_axis(first.heading) and not _overlap(columns, width):
            doubt = (
                f"{first.title} could hold the row labels of each group of columns, or measured "
                "values."
            )
        for column in values:
            if _are_copies(frame, columns.rows, column.position, width):
                doubt = (
                    f"{column.title} is the same in every group of columns, so it could hold "
                    "labels."
                )
    return Roles((first,), values, doubt=doubt)


def _overlap(columns: Columns, width: int) -> bool:
    """Tell whether the first two groups begin with columns that cover much the same range."""
    frame = columns.frame
    cells = frame.grid.cells(columns.rows, np.array([frame.left, frame.left + width]))
    lowest = np.nanmin(frame.numbers[cells], axis=0)
    highest = np.nanmax(frame.numbers[cells], axis=0)
    return bool(highest.min() - lowest.max() > 0.9 * (highest.max() - lowest.min()))


def _is_axis(frame: Frame, rows: Indices, column: int) -> bool:
    numbers = frame.numbers[frame.grid.cells(rows, column)]
    return is_monotone(numbers[np.isfinite(numbers)])


def _are_copies(frame: Frame, rows: Indices, column: int, width: int) -> bool:
    """Tell whether every group has the same cells at this column's place."""
    cells = frame.grid.cells(rows, column)
    others = range(column + width, frame.width - 1 + column - frame.left, width)
    inside = [other for other in others if other < frame.grid.shape[1]]
    return all(np.array_equal(frame.grid.cells(rows, other), cells) for other in inside)


def _share_corner(frame: Frame, others: range) -> bool:
    """Tell whether one heading stands over these columns and the first, but not beside them."""
    for row in frame.headings:
        texts = frame.heading_texts(row)
        corner = texts[frame.left]
        if corner and all(texts[other] == corner != texts[other + 1] for other in others):
            return True
    return False
