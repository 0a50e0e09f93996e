"""Finds the rows within a table that hold no data, and how the table ends."""

import numpy as np

from tnviz._support.types import Indices
from tnviz.io.tables.cells import Grid
from tnviz.io.tables.layout import Pattern
from tnviz.io.tables.numbers import Kind, Marks
from tnviz.io.tables.placement import first_word, row_beginning_with
from tnviz.io.tables.proposals import words
from tnviz.io.tables.proposals.frame import Frame

_NAME_COLUMNS_JUDGED = 8


def skipped_rows(frame: Frame, rows: Indices) -> tuple[tuple[Pattern, ...], Marks]:
    """Give the patterns of the rows of totals, means and padding, and mark those among `rows`."""
    patterns = _summary_rows(frame, rows) | _padding_rows(frame, rows)
    is_skipped = np.zeros(len(rows), bool)
    for matches in patterns.values():
        is_skipped |= matches
    return tuple(patterns), is_skipped


def _summary_rows(frame: Frame, rows: Indices) -> dict[Pattern, Marks]:
    """Find the rows that are named like summaries. A label that crosses other modes is none."""
    grid = frame.grid
    is_total = grid.words.matches(f"(?i)^({words.TOTAL}|.{{1,40}} total)$")
    if not is_total.any():
        return {}
    is_statistic = is_total | grid.words.matches(f"(?i)^({words.SPREAD})$")
    names = [column for column in range(frame.left, frame.width) if not frame.is_numeric[column]]
    patterns = {}
    for column in dict.fromkeys([frame.left, *names[:_NAME_COLUMNS_JUDGED]]):
        codes = grid.codes[rows, column]
        if not is_total[codes].any():
            continue
        data_rows = rows[~is_statistic[codes]]
        are_data_distinct = len(np.unique(grid.codes[data_rows, column])) == len(data_rows)
        for code in np.unique(codes[is_statistic[codes]]):
            matches = codes == code
            text = grid.word(code)
            is_at_end = is_statistic[codes[np.argmax(matches) :]].all()
            # Before other rows, a mean may be the very row that is wanted.
            is_lone_summary = matches.sum() == 1 and (is_at_end or words.names_a_sum(text))
            # Each group of samples may end in its own summary.
            ends_groups = are_data_distinct and 1 < matches.sum() <= len(data_rows) / 2
            is_summary = is_lone_summary or ends_groups
            if is_summary or _lack_labels(frame, rows[matches], data_rows, column):
                patterns[(*[None] * column, text)] = matches
    return patterns


def _lack_labels(frame: Frame, rows: Indices, data_rows: Indices, column: int) -> bool:
    """Tell whether these rows have a word in this column in place of their labels."""
    codes = frame.grid.codes
    if column == frame.left and frame.is_numeric[column]:
        return True
    if column + 1 < codes.shape[1] and not codes[rows, column + 1].any():
        return True
    return not codes[rows, frame.left].any() and bool(codes[data_rows, frame.left].all())


def _padding_rows(frame: Frame, rows: Indices) -> dict[Pattern, Marks]:
    """Find last rows with a time of zero and no values, as a run that was stopped early leaves."""
    grid = frame.grid
    label = grid.text(rows[-1], frame.left)
    has_values = (grid.kinds[rows[-1], frame.left + 1 :] > Kind.MISSING).any()
    if has_values or not label or label.strip("0:.,"):
        return {}
    cells = grid.codes[rows[-1], frame.left : frame.width]
    matches = (grid.codes[rows, frame.left : frame.width] == cells).all(axis=1)
    return {(*[None] * frame.left, *grid.texts(cells[:3])): matches}


def are_even(frame: Frame, rows: Indices) -> Marks:
    """Mark the rows to judge the columns by: all but a few with more or fewer cells."""
    grid = frame.grid
    if grid.lengths is not None:
        lengths = grid.lengths[rows]
        is_usual = lengths == np.bincount(lengths).argmax()
        if 0.8 < is_usual.mean() < 1:
            ends_empty = grid.codes[rows, np.minimum(lengths, grid.shape[1]) - 1] == 0
            return is_usual | ends_empty
    return np.ones(len(rows), bool)


def ending_word(grid: Grid, first: int, last: int) -> str:
    """Give the word that begins the first line below the table, if there is such a line."""
    below = last + 1 + np.flatnonzero(~grid.is_blank[last + 1 :])
    for row in below[:5].tolist():
        word = first_word(grid.first_text(row))
        if row_beginning_with(grid, word, first) == row:
            return word
    return ""
