"""Finds the rows and columns that a layout speaks of, in one grid."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from tnviz._support.errors import InputError
from tnviz._support.types import Indices
from tnviz._support.wording import counted, shortened, some_of
from tnviz.io.tables.cells import Codes, Grid, count_in_rows
from tnviz.io.tables.layout import DESCRIPTOR, IGNORED, LABELS, VALUES, Layout, Line
from tnviz.io.tables.numbers import Kind, Marks

_ROWS_SEARCHED = 300  # for the headings, on either side of where the layout has them


class Role(IntEnum):
    """What became of a cell."""

    EMPTY = 0
    VALUE = 1
    LABEL = 2
    DESCRIPTOR = 3
    LEFT_OUT = 4


_ROLES = {
    VALUES: Role.VALUE,
    LABELS: Role.LABEL,
    DESCRIPTOR: Role.DESCRIPTOR,
    IGNORED: Role.LEFT_OUT,
}


@dataclass(frozen=True, eq=False)
class Part:
    """A rectangle of values: a whole table, or one of its blocks or groups of columns.

    Attributes:
        rows, values: the rows and the columns that hold its values.
        columns, headings: the layout's other columns and its rows, at their places in this grid.
        heading_row: the row with its columns' headings.
        title: its block's.
        title_cell: where that stands.
    """

    grid: Grid
    layout: Layout
    rows: Indices
    values: Indices
    columns: Sequence[Line]
    headings: Sequence[Line]
    heading_row: int | None
    title: str = ""
    title_cell: tuple[int, int] | None = None

    def down(self, line: Line) -> Codes:
        """Give the codes of a column's cells, one for each row."""
        codes = self.grid.codes[:, line.at][self.rows]
        return filled(codes) if line.fill else codes

    def across(self, line: Line) -> Codes:
        """Give the codes of a heading row's cells, one for each column of values."""
        codes = heading_codes(self.grid, line.at, self.layout.heading_shift)
        if line.fill:
            # The corner names the row, and labels no column. In a group it stands for the group.
            first = self.values[0] if not self.layout.group_width else 0
            codes = filled(np.where(np.arange(len(codes)) < first, 0, codes))
        return codes[self.values]

    def heading(self, column: int) -> str:
        if self.heading_row is None:
            return ""
        return self.grid.text(self.heading_row, column - self.layout.heading_shift)


def filled(codes: Codes) -> Codes:
    """Give each empty cell the code before it."""
    return codes[np.maximum.accumulate(np.where(codes != 0, np.arange(len(codes)), 0))]


def heading_codes(grid: Grid, row: int, shift: int) -> Codes:
    return np.concatenate([np.zeros(shift, np.int32), grid.codes[row]])[: grid.shape[1]]


def first_word(text: str) -> str:
    return text.split(maxsplit=1)[0] if text.strip() else ""


def place(grid: Grid, layout: Layout) -> list[Part]:
    """Cut a grid into the parts that hold values. Refuse one that lacks a column of the layout."""
    heading_row = _heading_row(grid, layout)
    moved = 0 if heading_row is None else heading_row - (layout.heading_row or 0)
    if layout.first_row + moved >= grid.shape[0] or any(r.at + moved < 0 for r in layout.rows):
        raise InputError(f"{grid.name} has too few rows for this layout.")
    columns = _located_columns(grid, layout, heading_row)
    parts = []
    for offset, rows, title, cell in _blocks(grid, layout, moved):
        rows = rows[~_is_skipped(grid, rows, layout.skipped_rows)]
        headings = [replace(line, at=line.at + offset) for line in layout.rows]
        own_heading = None if layout.heading_row is None else layout.heading_row + offset
        whole = Part(grid, layout, rows, rows[:0], columns, headings, own_heading, title, cell)
        for group in _groups(whole):
            parts.append(_with_values(*group))
    parts = [part for part in parts if len(part.rows) and len(part.values)]
    if not parts:
        raise InputError(f"With this layout, {grid.name} has no values. Choose a column of values.")
    return parts


def cell_roles(grid: Grid, parts: Sequence[Part]) -> NDArray[np.int8]:
    """Give each cell's `Role`. An empty cell among the values is a missing value."""
    roles = np.where(grid.codes != 0, np.int8(Role.LEFT_OUT), np.int8(Role.EMPTY))

    def mark(rows: Indices | list[int], columns: Indices | list[int], role: Role) -> None:
        is_unbroken = len(rows) == rows[-1] - rows[0] + 1  # a slice is many times faster
        if is_unbroken:
            roles[rows[0] : rows[-1] + 1, columns] = role
        else:
            roles[np.ix_(np.asarray(rows), np.asarray(columns))] = role

    for part in parts:
        shift, labelling = part.layout.heading_shift, []
        mark(part.rows, part.values, Role.VALUE)
        for line in part.columns:
            mark(part.rows, [line.at], _ROLES[line.role])
            if line.role != IGNORED and line.at >= shift:
                labelling.append(line.at - shift)
                if part.heading_row is not None:
                    mark([part.heading_row], [line.at - shift], _ROLES[line.role])
        for line in part.headings:
            corners = labelling[-1:] if line.at != part.heading_row else []
            mark([line.at], [*corners, *(part.values - shift)], _ROLES[line.role])
        if part.title_cell and part.layout.blocks:
            role = Role.LABEL if part.layout.block else _ROLES[part.layout.blocks.role]
            roles[part.title_cell] = role
    roles[(grid.codes == 0) & (roles != Role.VALUE)] = Role.EMPTY
    return roles


def _heading_row(grid: Grid, layout: Layout) -> int | None:
    """Find the row with the most of the layout's headings, and of those the nearest to its own."""
    if layout.heading_row is None:
        return None
    wanted = {line.heading for line in layout.columns if line.heading}
    is_inside = layout.heading_row < grid.shape[0]
    if is_inside and wanted <= set(grid.texts(grid.codes[layout.heading_row])):
        is_first = layout.blocks is None  # or it may be the heading of a later block
        if is_first or not wanted:
            return layout.heading_row
    top = grid.codes[: layout.heading_row + _ROWS_SEARCHED]
    distinct = np.unique(top)
    is_wanted = np.array([text in wanted for text in grid.texts(distinct)])
    counts = sum((top == code).any(axis=1).astype(int) for code in distinct[is_wanted])
    if not np.any(counts):
        return min(layout.heading_row, grid.shape[0] - 1)
    best = np.flatnonzero(counts == np.max(counts))
    return int(best[0] if layout.blocks else best[np.abs(best - layout.heading_row).argmin()])


def _located_columns(grid: Grid, layout: Layout, heading_row: int | None) -> list[Line]:
    """Find each of the layout's columns by its heading, or without one by its position."""
    headings = [""] * grid.shape[1]
    if heading_row is not None:
        headings = grid.texts(heading_codes(grid, heading_row, layout.heading_shift))
    others = [line for line in layout.columns if line.role != VALUES]
    is_matrix = len(others) == 1 and layout.other_columns == VALUES
    located = []
    for line in layout.columns:
        is_inside = line.at < len(headings)
        if is_inside and line.heading in ("", headings[line.at]):
            located.append(line)
        elif line.heading and headings.count(line.heading) == 1:
            located.append(replace(line, at=headings.index(line.heading)))
        elif line.role == layout.other_columns:
            continue  # it needs no mention, whether it is there or not
        elif is_matrix and line.at == 0:  # a corner often holds the sample's name
            located.append(line)
        elif line.heading or line.role != IGNORED:
            wanted = repr(line.heading) if line.heading else f"at position {line.at + 1}"
            found = some_of(
                [repr(shortened(each, 30)) for each in headings if each] or ["none"], 12
            )
            raise InputError(
                f"The layout needs a column {wanted}, but {grid.name} has none. Its headings are "
                f"{found}."
            )
    if len({line.at for line in located}) < len(located):
        raise InputError(f"The columns of {grid.name} are not where the layout has them.")
    return located


def _blocks(
    grid: Grid, layout: Layout, moved: int
) -> Iterator[tuple[int, Indices, str, tuple[int, int] | None]]:
    """Yield how far each block lies below the layout's rows, its rows, and its title and cell."""
    first = layout.first_row + moved
    if layout.heading_row is None:
        yield moved, _rows_between(grid, first, _end(grid, layout, first)), "", None
        return
    heading_row = layout.heading_row + moved
    if layout.blocks is None:
        rows = _rows_between(grid, first, _end(grid, layout, first))
        # Tables that were joined repeat their headings.
        for row in range(min([heading_row, *(line.at + moved for line in layout.rows)]), first):
            if (grid.kinds[row] != Kind.NUMBER).any():
                rows = np.setdiff1d(rows, repeats_of(grid, row), assume_unique=True)
        yield moved, rows, "", None
        return

    is_title_in_corner = layout.blocks.at == layout.heading_row
    starts = repeats_of(grid, heading_row, layout.title_column if is_title_in_corner else None)
    offsets = (starts[starts >= heading_row] - layout.heading_row).tolist()
    top = min(layout.heading_row, layout.blocks.at, *(line.at for line in layout.rows))
    limits = [
        *(top + offset for offset in offsets[1:]),
        _end(grid, layout, layout.first_row + offsets[-1]),
    ]
    titles = []
    for number, (offset, limit) in enumerate(zip(offsets, limits, strict=True), 1):
        start = layout.first_row + offset
        blanks = np.flatnonzero(grid.is_blank[start:limit])
        rows = np.arange(start, start + blanks[0] if len(blanks) else limit)
        cell = (
            None
            if layout.title_column is None
            else (layout.blocks.at + offset, layout.title_column)
        )
        titles.append(grid.text(*cell) if cell else str(number))
        if not titles[-1]:
            raise InputError(f"The block at {grid.line(start)} of {grid.name} has no title.")
        if layout.block in ("", titles[-1]) and titles[-1] not in layout.skipped_blocks:
            yield offset, rows, titles[-1], cell
    if layout.block and layout.block not in titles:
        found = some_of(list(map(repr, titles)), 12)
        raise InputError(f"{grid.name} has no block {layout.block!r}, but only {found}.")


def repeats_of(grid: Grid, row: int, free_column: int | None = None) -> Indices:
    """List the rows that equal one row in all its filled cells, itself included."""
    found = np.arange(grid.shape[0])
    columns = [at for at in np.flatnonzero(grid.codes[row]) if at != free_column]
    for at in columns[::-1]:
        codes = grid.codes[:, at]
        found = found[(codes if len(found) == len(codes) else codes[found]) == codes[row]]
        if len(found) == 1:
            break
    return found if columns else found[row : row + 1]


def _rows_between(grid: Grid, start: int, stop: int) -> Indices:
    return start + np.flatnonzero(~grid.is_blank[start:stop])


def _end(grid: Grid, layout: Layout, first: int) -> int:
    return row_beginning_with(grid, layout.end, first) if layout.end else grid.shape[0]


def row_beginning_with(grid: Grid, word: str, first: int) -> int:
    """Find the first row from `first` on whose first word is this one, or else the grid's end."""
    codes = grid.codes[first:]
    leading = codes[np.arange(len(codes)), (codes != 0).argmax(axis=1)]
    distinct = np.flatnonzero(np.bincount(leading))
    matching = distinct[[first_word(text) == word for text in grid.texts(distinct)]]
    found = np.flatnonzero(np.isin(leading, matching))
    return first + int(found[0]) if len(found) else grid.shape[0]


def _is_skipped(grid: Grid, rows: Indices, patterns: Sequence[Sequence[str | None]]) -> Marks:
    is_skipped = np.zeros(len(rows), bool)
    for pattern in patterns:
        matches = np.full(len(rows), len(pattern) <= grid.shape[1])
        for column, text in enumerate(pattern[: grid.shape[1]]):
            if text is not None:
                codes = grid.codes[rows, column]
                distinct = np.unique(codes[matches])
                matches &= np.isin(codes, distinct[[each == text for each in grid.texts(distinct)]])
        is_skipped |= matches
    return is_skipped


def _groups(whole: Part) -> Iterator[tuple[Part, Indices]]:
    """Yield each group of columns as a part of its own, with the columns that belong to it."""
    width, count = whole.layout.group_width, whole.grid.shape[1]
    if not width:
        yield whole, np.arange(count)
        return
    left = min((line.at for line in whole.columns), default=0)
    if any(line.at >= left + width for line in whole.columns):
        raise InputError(
            f"The layout's columns must lie in one group of {counted(width, 'column')}."
        )
    for start in range(left, count, width):
        own = np.arange(start, min(start + width, count))
        lines = [replace(line, at=line.at + start - left) for line in whole.columns]
        if all(line.at < count for line in lines if line.role != IGNORED):
            # One scan may be shorter than the next.
            is_used = count_in_rows(whole.grid.codes[np.ix_(whole.rows, own)] != 0) > 0
            inside = [line for line in lines if line.at < count]
            yield replace(whole, rows=whole.rows[is_used], columns=inside), own


def _with_values(part: Part, own: Indices) -> Part:
    """Settle which of these columns hold values."""
    grid, layout = part.grid, part.layout
    values = [line.at for line in part.columns if line.role == VALUES]
    if layout.other_columns == VALUES and len(part.rows):
        unlisted = np.setdiff1d(own, [line.at for line in part.columns])
        # Without a heading or a number, a column is only a gap or a remark.
        is_used = grid.has_numbers[np.ix_(part.rows, unlisted)].any(axis=0)
        for line in part.headings:
            if line.role == LABELS and not line.fill:
                is_used |= heading_codes(grid, line.at, layout.heading_shift)[unlisted] != 0
        values += unlisted[is_used].tolist()
    columns = [line for line in part.columns if line.role != VALUES]
    return replace(part, values=np.array(sorted(values), int), columns=columns)
