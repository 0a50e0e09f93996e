"""Finds the rows and columns that a layout speaks of, in one grid."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from tnviz._support.errors import InputError
from tnviz._support.types import Indices
from tnviz._support.wording import counted, shortened, some_of
from tnviz.io.tables.cells import Codes, Grid, as_slice, count_in_rows, filled
from tnviz.io.tables.labels import without_numbers
from tnviz.io.tables.layout import DESCRIPTOR, IGNORED, LABELS, VALUES, Layout, Line, Pattern
from tnviz.io.tables.numbers import Kind, Marks

ROWS_SEARCHED = 300  # for the headings, below where the layout has them


@dataclass(frozen=True, eq=False)
class Part:
    """A rectangle of values: a whole table, or one of its blocks or groups of columns.

    Attributes:
        first_row: where its rows begin, counting those that are left out.
        rows, values: the rows and the columns that hold its values.
        columns, headings: the layout's other columns and its rows, at their places in this grid.
        heading_row: the row with its columns' headings.
        title: its block's.
        title_cell: where that stands.
    """

    grid: Grid
    layout: Layout
    first_row: int
    rows: Indices
    values: Indices
    columns: Sequence[Line]
    headings: Sequence[Line]
    heading_row: int | None
    title: str = ""
    title_cell: tuple[int, int] | None = None

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.values)

    @property
    def label_columns(self) -> list[Line]:
        return [line for line in self.columns if line.role == LABELS]

    def down(self, line: Line) -> Codes:
        """Give the codes of a column's cells, one for each row."""
        if not line.fill:
            return self.grid.cells(self.rows, line.at)
        # A merged label may stand in a row that is left out.
        return filled(self.grid.codes[self.first_row :, line.at])[self.rows - self.first_row]

    def across(self, line: Line) -> Codes:
        """Give the codes of a heading row's cells, one for each column of values."""
        codes = heading_codes(self.grid, line.at, self.layout.heading_shift)
        if not line.fill:
            return codes[self.values]
        # The corner names the row, and labels no column. In a group it stands for the group.
        if not self.layout.group_width:
            left = [column.at for column in self.columns if column.at < self.values[0]]
            labels = [column.at for column in self.label_columns if column.at in left]
            codes[: max(labels, default=-1) + 1] = 0
        return filled(codes)[self.values]

    def heading(self, column: int) -> str:
        if self.heading_row is None:
            return ""
        return self.grid.text(self.heading_row, column - self.layout.heading_shift)


class _Block(NamedTuple):
    """Rows of values. `offset` says how far they lie below where the layout has its own."""

    offset: int
    rows: Indices
    title: str = ""
    title_cell: tuple[int, int] | None = None


def heading_codes(grid: Grid, row: int, shift: int) -> Codes:
    """Give a copy of a row's codes, moved right by `shift`."""
    return np.concatenate([np.zeros(shift, np.int32), grid.codes[row]])[: grid.shape[1]]


def first_word(text: str) -> str:
    return text.split(maxsplit=1)[0] if text.strip() else ""


def place(grid: Grid, layout: Layout) -> list[Part]:
    """Cut a grid into the parts that hold values. Refuse one that lacks a column of the layout."""
    heading_row = _heading_row(grid, layout)
    offset = 0 if heading_row is None else heading_row - (layout.heading_row or 0)
    top = min((line.at for line in layout.rows), default=layout.first_row)
    if layout.first_row + offset >= grid.shape[0] or top + offset < 0:
        raise InputError(f"{grid.name} has too few rows for this layout.")
    columns = _located_columns(grid, layout, heading_row)
    if layout.blocks:
        blocks = list(_blocks(grid, layout, layout.blocks, offset, columns))
    else:
        blocks = [_Block(offset, _rows_of_whole_table(grid, layout, offset))]
    parts = []
    for block in blocks:
        for group, own_columns in _groups(_part_of(grid, layout, block, columns)):
            parts.append(_with_values(group, own_columns))
    parts = [part for part in parts if len(part.rows) and len(part.values)]
    if not parts:
        raise InputError(f"With this layout, {grid.name} has no values. Choose a column of values.")
    return parts


def _part_of(grid: Grid, layout: Layout, block: _Block, columns: Sequence[Line]) -> Part:
    """Make a block's part, which has no columns of values yet."""
    rows = block.rows
    for pattern in layout.skipped_rows:
        rows = rows[~matches(grid, rows, pattern)]
    return Part(
        grid,
        layout,
        first_row=layout.first_row + block.offset,
        rows=rows,
        values=np.zeros(0, int),
        columns=columns,
        headings=[replace(line, at=line.at + block.offset) for line in layout.rows],
        heading_row=None if layout.heading_row is None else layout.heading_row + block.offset,
        title=block.title,
        title_cell=block.title_cell,
    )


def _heading_row(grid: Grid, layout: Layout) -> int | None:
    """Find the row with the most of the layout's headings, and of those the nearest to its own."""
    own = layout.heading_row
    if own is None:
        return None
    wanted = {line.heading for line in layout.columns if line.heading}
    is_in_place = own < grid.shape[0] and wanted <= set(grid.texts(grid.codes[own]))
    # With blocks, the row in that place may be the heading of a later one.
    if is_in_place and (layout.blocks is None or not wanted):
        return own
    top = grid.codes[: own + ROWS_SEARCHED]
    distinct = np.unique(top)
    counts = np.zeros(len(top), int)
    for code, text in zip(distinct, grid.texts(distinct), strict=True):
        if text in wanted:
            counts += (top == code).any(axis=1)
    if not counts.any():
        return min(own, grid.shape[0] - 1)
    best = np.flatnonzero(counts == counts.max())
    return int(best[0] if layout.blocks else best[np.abs(best - own).argmin()])


def _located_columns(grid: Grid, layout: Layout, heading_row: int | None) -> list[Line]:
    """Find each of the layout's columns by its heading, or without one by its position."""
    headings = [""] * grid.shape[1]
    if heading_row is not None:
        headings = grid.texts(heading_codes(grid, heading_row, layout.heading_shift))
    others = [line for line in layout.columns if line.role != VALUES]
    is_matrix = len(others) == 1 and layout.other_columns == VALUES
    caseless = [heading.casefold() for heading in headings]
    located = []
    for line in layout.columns:
        is_inside = line.at < len(headings)
        if is_inside and line.heading in ("", headings[line.at]):
            located.append(line)
        elif line.heading and headings.count(line.heading) == 1:
            located.append(replace(line, at=headings.index(line.heading)))
        elif line.heading and caseless.count(line.heading.casefold()) == 1:
            located.append(replace(line, at=caseless.index(line.heading.casefold())))
        elif line.role == layout.other_columns:
            continue  # it needs no mention, whether it is there or not
        elif line.role == IGNORED and not is_inside:
            continue  # such as remarks, which only some tables have at their end
        elif is_matrix and line.at == 0:  # a corner often holds the sample's name
            located.append(line)
        elif is_inside and line.role == IGNORED and _differ_in_numbers(line, headings[line.at]):
            located.append(replace(line, heading=headings[line.at]))
        elif line.heading or line.role != IGNORED:
            wanted = repr(line.heading) if line.heading else f"at position {line.at + 1}"
            present = [repr(shortened(heading, 30)) for heading in headings if heading]
            raise InputError(
                f"The layout needs a column {wanted}, but {grid.name} has none. The table's "
                f"headings are {some_of(present or ['none'], 12)}."
            )
    if len({line.at for line in located}) < len(located):
        raise InputError(f"The columns of {grid.name} are not where the layout expects them.")
    return located


def _differ_in_numbers(line: Line, heading: str) -> bool:
    """Tell whether a heading is the line's but for a number, such as a serial number or a date."""
    form = without_numbers(heading)
    return len(form) > 1 and form == without_numbers(line.heading)


def _rows_of_whole_table(grid: Grid, layout: Layout, offset: int) -> Indices:
    first = layout.first_row + offset
    is_data = ~grid.is_blank
    if layout.heading_row is not None:
        top = min([layout.heading_row, *(line.at for line in layout.rows)]) + offset
        # Tables that were joined repeat their headings.
        for row in range(top, first):
            if (grid.kinds[row] != Kind.NUMBER).any():
                is_data[repeats_of(grid, row)] = False
    return first + np.flatnonzero(is_data[first : end_of(grid, layout, first)])


def _blocks(
    grid: Grid, layout: Layout, titles: Line, offset: int, columns: Sequence[Line]
) -> Iterator[_Block]:
    """Yield the blocks that the layout reads. Each repeat of the headings begins one."""
    assert layout.heading_row is not None
    heading_row = layout.heading_row + offset
    free_columns = [line.at for line in columns if line.role in (DESCRIPTOR, IGNORED)]
    if titles.at == layout.heading_row and layout.title_column is not None:
        free_columns.append(layout.title_column)
    starts = repeats_of(grid, heading_row, free_columns)
    offsets = (starts[starts >= heading_row] - layout.heading_row).tolist()
    top = min(layout.heading_row, titles.at, *(line.at for line in layout.rows))
    stops = [top + following for following in offsets[1:]]
    stops.append(end_of(grid, layout, layout.first_row + offsets[-1]))

    all_titles = []
    for number, (own_offset, stop) in enumerate(zip(offsets, stops, strict=True), 1):
        start = layout.first_row + own_offset
        cell = None
        title = str(number)
        if layout.title_column is not None:
            cell = titles.at + own_offset, layout.title_column
            title = grid.text(*cell)
        if not title:
            raise InputError(f"The block at {grid.line(start)} of {grid.name} has no title.")
        all_titles.append(title)
        if layout.block in ("", title) and title not in layout.skipped_blocks:
            yield _Block(own_offset, block_rows(grid, start, stop), title, cell)
    if layout.block and layout.block not in all_titles:
        listed = some_of(list(map(repr, all_titles)), 12)
        raise InputError(f"{grid.name} has no block {layout.block!r}, but only {listed}.")


def block_rows(grid: Grid, start: int, stop: int) -> Indices:
    """List a block's rows. An empty row ends it, unless the next is of the first one's form."""
    rows = start + np.flatnonzero(~grid.is_blank[start:stop])
    if not len(rows):
        return rows
    form = grid.kinds[rows[0]]
    has_several_numbers = np.count_nonzero(grid.has_numbers[rows[0]]) > 1
    for position in np.flatnonzero(np.diff(rows) > 1) + 1:
        if not (has_several_numbers and np.array_equal(grid.kinds[rows[position]], form)):
            return rows[:position]
    return rows


def repeats_of(grid: Grid, row: int, free_columns: Collection[int] = ()) -> Indices:
    """List the rows that equal one row in all its filled cells, itself included."""
    columns = [column for column in np.flatnonzero(grid.codes[row]) if column not in free_columns]
    if not columns:
        return np.array([row])
    last = grid.codes[:, columns[-1]]
    repeats = np.flatnonzero(last == last[row])
    is_equal = grid.codes[np.ix_(repeats, columns)] == grid.codes[row, columns]
    return repeats[is_equal.all(axis=1)]


def end_of(grid: Grid, layout: Layout, first: int) -> int:
    """Give the row after the last of a table whose values begin at `first`."""
    end = row_beginning_with(grid, layout.end, first) if layout.end else grid.shape[0]
    if layout.ends_at_gap and grid.is_blank[first:end].any():
        return first + int(grid.is_blank[first:end].argmax())
    return end


def row_beginning_with(grid: Grid, word: str, first: int) -> int:
    """Find the first row from `first` on whose first word is this one, or else the grid's end."""
    codes = grid.codes[first:]
    leading = codes[np.arange(len(codes)), (codes != 0).argmax(axis=1)]
    distinct = np.flatnonzero(np.bincount(leading))
    matching = distinct[[first_word(text) == word for text in grid.texts(distinct)]]
    rows = np.flatnonzero(np.isin(leading, matching))
    return first + int(rows[0]) if len(rows) else grid.shape[0]


def matches(grid: Grid, rows: Indices, pattern: Pattern) -> Marks:
    """Mark the rows whose first cells equal a pattern."""
    is_match = np.full(len(rows), len(pattern) <= grid.shape[1])
    for column, wanted in enumerate(pattern[: grid.shape[1]]):
        if wanted is not None:
            codes = grid.codes[rows, column]
            distinct = np.unique(codes[is_match])
            is_wanted = [text == wanted for text in grid.texts(distinct)]
            is_match &= np.isin(codes, distinct[is_wanted])
    return is_match


def _groups(whole: Part) -> Iterator[tuple[Part, Indices]]:
    """Yield each group of columns as a part of its own, with the columns that belong to it."""
    width = whole.layout.group_width
    n_columns = whole.grid.shape[1]
    if not width:
        yield whole, np.arange(n_columns)
        return
    left = min((line.at for line in whole.columns), default=0)
    if any(line.at >= left + width for line in whole.columns):
        group = counted(width, "column")
        raise InputError(
            f"The layout repeats in groups of {group}, so all the columns that the layout lists "
            "must lie within one group."
        )
    for start in range(left, n_columns, width):
        own = np.arange(start, min(start + width, n_columns))
        lines = [replace(line, at=line.at + start - left) for line in whole.columns]
        has_numbers = whole.grid.has_numbers[:, own].any()  # unlike remarks beside the groups
        if has_numbers and all(line.at < n_columns for line in lines if line.role != IGNORED):
            # One scan may be shorter than the next.
            is_used = count_in_rows(whole.grid.codes[np.ix_(whole.rows, own)] != 0) > 0
            inside = [line for line in lines if line.at < n_columns]
            yield replace(whole, rows=whole.rows[is_used], columns=inside), own


def _with_values(part: Part, own: Indices) -> Part:
    """Settle which of these columns hold values."""
    grid = part.grid
    values = [line.at for line in part.columns if line.role == VALUES]
    if part.layout.other_columns == VALUES and len(part.rows):
        unlisted = np.setdiff1d(own, [line.at for line in part.columns])
        # Without a heading or a number, a column is only a gap or a remark.
        is_used = grid.has_numbers[as_slice(part.rows)][:, unlisted].any(axis=0)
        for line in part.headings:
            if line.role == LABELS and not line.fill:
                is_used |= heading_codes(grid, line.at, part.layout.heading_shift)[unlisted] != 0
        values += unlisted[is_used].tolist()
    columns = [line for line in part.columns if line.role != VALUES]
    return replace(part, values=np.array(sorted(values), int), columns=columns)
