"""Finds a table's rows of data and its headings, among settings, titles and remarks."""

from dataclasses import dataclass

import numpy as np

from tnviz._support.types import Floats, Indices
from tnviz.io.tables.cells import Grid
from tnviz.io.tables.numbers import Marks
from tnviz.io.tables.placement import heading_codes, repeats_of
from tnviz.io.tables.proposals.heading_rows import headings_above, numeric_headings
from tnviz.io.tables.proposals.rows import MAX_HEADING_ROWS, Rows, no_table


@dataclass(frozen=True, eq=False)
class Frame:
    """Where a table lies in its grid.

    Attributes:
        numbers: each word's number.
        rows: those of its data, or of its first block's if its headings recur.
        left, width: its first column, and the one after its last.
        is_numeric: which of the grid's columns hold mostly numbers.
        headings: the rows above the data that could be headings, from the top.
        shift: 1 if the headings lack a corner.
        others: the first rows of other large tables in the grid.
        is_heading_unsure: the heading is a row of numbers that could also be data.
    """

    grid: Grid
    numbers: Floats
    rows: Indices
    left: int
    width: int
    is_numeric: Marks
    headings: list[int]
    shift: int = 0
    others: tuple[int, ...] = ()
    is_heading_unsure: bool = False

    @property
    def row_after_headings(self) -> int:
        """The first row of data, or the first of the empty rows above it."""
        above = np.flatnonzero(~self.grid.is_blank[: self.rows[0]])
        return int(above[-1]) + 1 if len(above) else 0

    def heading_codes(self, row: int) -> Indices:
        return heading_codes(self.grid, row, self.shift)

    def heading_texts(self, row: int) -> list[str]:
        return self.grid.texts(self.heading_codes(row))


def find_frame(grid: Grid, start: int | None = None) -> Frame:
    """Find the largest table of a grid, or the one whose data begin near `start`."""
    rows = Rows(grid)
    segments = rows.segments()
    sizes = [int(rows.numbers_in[segment].sum()) for segment in segments]
    if start is None:
        chosen = int(np.argmax(sizes))
    else:
        chosen = next(number for number, segment in enumerate(segments) if segment[-1] >= start)
    full = segments[chosen]
    n_leading, is_unsure = numeric_headings(rows, full)
    if len(full) <= n_leading:
        raise no_table(grid)
    headings, shift = headings_above(rows, int(full[0]), int(full[n_leading]))

    repeats = set(repeats_of(grid, headings[-1], [rows.left]).tolist()) if headings else set()
    if start is None and repeats and min(repeats) < headings[-1]:
        earliest = find_frame(grid, min(repeats) + 1)
        if earliest.headings and earliest.headings[-1] in repeats:
            return earliest

    others = []
    for segment, size in zip(segments, sizes, strict=True):
        is_large = len(segment) > 1 and 4 * size > sizes[chosen]
        near = range(segment[0] - MAX_HEADING_ROWS, segment[0] + MAX_HEADING_ROWS)
        if is_large and segment is not full and repeats.isdisjoint(near):
            others.append(int(segment[0]))

    data = rows.data_rows(full[n_leading:], max(headings, default=None))
    # A plate's map has numbers only in its heading.
    is_map = len(full) == 1 and len(data) > 2 and rows.is_wordy[data[1:]].all()
    if len(data) < 2 or is_map:
        raise no_table(grid)
    width = rows.width
    if headings:
        width = min(max(width, int(rows.ends[headings[-1]]) + shift), grid.shape[1])
    return Frame(
        grid,
        rows.numbers,
        data,
        rows.left,
        width,
        rows.is_numeric,
        headings,
        shift,
        tuple(others),
        is_unsure,
    )
