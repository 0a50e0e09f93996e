"""Names the cells that a layout leaves out."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from tnviz._support.types import Indices
from tnviz._support.wording import counted, shortened, some_of
from tnviz.io.tables.cell_roles import Role, cell_roles
from tnviz.io.tables.cells import Grid, as_slice, count_in_rows
from tnviz.io.tables.layout import LABELS
from tnviz.io.tables.numbers import Marks
from tnviz.io.tables.placement import Part

_MAX_NOTES = 6
_MAX_COLUMNS_NAMED = 12
_MAX_LINES_NAMED = 3


class _Note(NamedTuple):
    text: str
    n_numbers: int


def notes_on_left_out(parts: Sequence[Part]) -> list[str]:
    """Say which numbers are left out, by place and count. Tables that agree share a note."""
    parts_of: dict[Grid, list[Part]] = defaultdict(list)
    for part in parts:
        parts_of[part.grid].append(part)
    tables_of: dict[_Note, list[str]] = defaultdict(list)
    for grid, own_parts in parts_of.items():
        for note in _notes(grid, own_parts):
            tables_of[note].append(grid.name)

    texts = []
    for note, tables in list(tables_of.items())[:_MAX_NOTES]:
        if len(parts_of) == 1:
            texts.append(note.text)
        elif len(tables) == len(parts_of):
            texts.append(f"In every table: {note.text}")
        else:
            texts.append(f"In {some_of(tables)}: {note.text}")
    rest = list(tables_of)[_MAX_NOTES:]
    count = sum(note.n_numbers * len(tables_of[note]) for note in rest)
    if rest:
        names = list(dict.fromkeys(name for note in rest for name in tables_of[note]))
        more = counted(count, "more number") if count else "more text"
        texts.append(f"Left out {more}, in {some_of(names)}.")
    return texts


def _notes(grid: Grid, parts: Sequence[Part]) -> Iterator[_Note]:
    is_left_out = cell_roles(grid, parts) == Role.LEFT_OUT
    is_number = is_left_out & grid.has_numbers
    is_used = np.zeros(grid.shape[0], bool)
    for part in parts:
        is_used[as_slice(part.rows)] = True
    yield from _on_columns(parts[0], is_left_out, is_number, is_used)

    first = int(is_used.argmax())
    end = len(is_used) - int(is_used[::-1].argmax())
    unused = np.flatnonzero(~is_used & ~grid.is_blank)
    counts = count_in_rows(is_number[unused])
    places = {"above": unused < first, "within": (unused > first) & (unused < end)}
    for place, is_there in places.items():
        count = int(counts[is_there].sum())
        if count:
            lines = _lines(grid, unused[is_there & (counts > 0)])
            yield _Note(
                f"Left out {counted(count, 'number')} {place} the table, on {lines}.", count
            )
    is_below = unused >= end
    if is_below.any():
        yield _on_lines_below(grid, unused[is_below], int(counts[is_below].sum()))

    lines_of_layout = (*parts[0].columns, *parts[0].headings)
    if not any(line.role == LABELS for line in lines_of_layout):
        yield _Note("The table has no labels, so its rows and columns are numbered from 1.", 0)
    for line in parts[0].columns:
        if line.fill:
            name = line.heading or line.name
            yield _Note(f"Each empty cell under {name!r} took the label above it.", 0)


def _on_lines_below(grid: Grid, rows: Indices, n_numbers: int) -> _Note:
    starts = [shortened(grid.first_text(row), 20) for row in rows[:_MAX_LINES_NAMED]]
    if len(rows) > len(starts):
        starts.append("…")
    text = f"Left out {counted(len(rows), 'line')} below the table, from {grid.line(rows[0])}"
    text += f" ({', '.join(starts)})"
    if n_numbers:
        text += f", with {counted(n_numbers, 'number')}"
    return _Note(f"{text}.", n_numbers)


def _on_columns(
    part: Part, is_left_out: Marks, is_number: Marks, is_used: Marks
) -> Iterator[_Note]:
    named = []
    total = 0
    for column in range(part.grid.shape[1]):
        if (is_left_out[:, column] & is_used).any():
            count = int(np.count_nonzero(is_number[:, column] & is_used))
            name = _column_name(part, column)
            named.append(f"{name} ({counted(count, 'number')})" if count else name)
            total += count
    if named:
        text = f"Columns that are not used: {some_of(named, _MAX_COLUMNS_NAMED)}"
        if len(named) > _MAX_COLUMNS_NAMED:
            text += f", with {counted(total, 'number')} in all"
        yield _Note(f"{text}.", total)


def _column_name(part: Part, column: int) -> str:
    """Name a column by its heading, and by its place if it has none or shares it."""
    heading = part.heading(column)
    place = part.grid.column(column)
    if not heading or part.heading_row is None:
        return place
    codes = part.grid.codes[part.heading_row]
    is_shared = np.count_nonzero(codes == codes[column - part.layout.heading_shift]) > 1
    return f"{shortened(heading, 30)} in {place}" if is_shared else shortened(heading, 30)


def _lines(grid: Grid, rows: Indices) -> str:
    """Name rows as ranges, as in "lines 2 to 4 and 9"."""
    runs = np.split(rows + 1, np.flatnonzero(np.diff(rows) > 1) + 1)
    ranges = [f"{run[0]:,}" if len(run) == 1 else f"{run[0]:,} to {run[-1]:,}" for run in runs]
    noun = grid.row_noun if len(rows) == 1 else f"{grid.row_noun}s"
    return f"{noun} {some_of(ranges, 6)}"
