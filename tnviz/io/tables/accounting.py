"""Names the cells that a layout leaves out."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from tnviz._support.types import Indices
from tnviz._support.wording import counted, shortened, some_of
from tnviz.io.tables.cells import Grid, count_in_rows
from tnviz.io.tables.layout import LABELS
from tnviz.io.tables.numbers import Marks
from tnviz.io.tables.placement import Part, Role, cell_roles

_MOST_NOTES = 6


def notes_on_left_out(parts: Sequence[Part]) -> list[str]:
    """Say which numbers are left out, by place and count. Tables that agree share a note."""
    by_grid: dict[Grid, list[Part]] = defaultdict(list)
    for part in parts:
        by_grid[part.grid].append(part)
    tables_of: dict[str, list[Grid]] = defaultdict(list)
    numbers_of: dict[str, int] = {}
    for grid, own in by_grid.items():
        for note, count in _notes(grid, own):
            tables_of[note].append(grid)
            numbers_of[note] = count
    notes = []
    for note, grids in list(tables_of.items())[:_MOST_NOTES]:
        if len(by_grid) == 1:
            notes.append(note)
        elif len(grids) == len(by_grid):
            notes.append(f"In every table: {note}")
        else:
            notes.append(f"In {some_of([grid.name for grid in grids])}: {note}")
    if rest := list(tables_of)[_MOST_NOTES:]:
        count = sum(numbers_of[note] * len(tables_of[note]) for note in rest)
        names = list(dict.fromkeys(grid.name for note in rest for grid in tables_of[note]))
        notes.append(f"Left out {counted(count, 'more number')}, in {some_of(names)}.")
    return notes


def _notes(grid: Grid, parts: Sequence[Part]) -> Iterator[tuple[str, int]]:
    """Yield each note on one table, with the count of numbers that it names."""
    is_left_out = cell_roles(grid, parts) == Role.LEFT_OUT
    is_number = is_left_out & grid.has_numbers
    is_used = np.zeros(grid.shape[0], bool)
    for part in parts:
        is_used[part.rows] = True
    first, last = np.flatnonzero(is_used)[[0, -1]]
    if columns := _columns(parts[0], is_left_out, is_number, is_used):
        yield columns

    counts = count_in_rows(is_number)
    above = np.flatnonzero(counts[:first])
    if len(above):
        count = int(counts[above].sum())
        yield (
            f"Left out {counted(count, 'number')} above the table, on {_lines(grid, above)}.",
            count,
        )
    within = first + np.flatnonzero((counts * ~is_used)[first:last])
    if len(within):
        count = int(counts[within].sum())
        yield (
            f"Left out {counted(count, 'number')} within the table, on {_lines(grid, within)}.",
            count,
        )
    below = last + 1 + np.flatnonzero(~grid.is_blank[last + 1 :])
    if len(below):
        count = int(counts[below].sum())
        starts = [
            shortened(grid.text(row, int((grid.codes[row] != 0).argmax())), 20) for row in below[:3]
        ]
        more = ", …" if len(below) > len(starts) else ""
        note = f"Left out {counted(len(below), 'line')} below the table, from {grid.line(below[0])}"
        numbers = f", with {counted(count, 'number')}" if count else ""
        yield f"{note} ({', '.join(starts)}{more}){numbers}.", count
    if not any(line.role == LABELS for line in (*parts[0].columns, *parts[0].headings)):
        yield "It has no labels, so they count from 1.", 0
    for line in parts[0].columns:
        if line.fill:
            yield f"Each empty cell under {line.heading or line.name!r} took the label above it.", 0


def _columns(
    part: Part, is_left_out: Marks, is_number: Marks, is_used: Marks
) -> tuple[str, int] | None:
    named, total = [], 0
    for at in np.flatnonzero(is_left_out.any(axis=0)).tolist():
        if (is_left_out[:, at] & is_used).any():
            count = int(np.count_nonzero(is_number[:, at] & is_used))
            name = shortened(part.heading(at), 30) or part.grid.column(at)
            named.append(f"{name} ({counted(count, 'number')})" if count else name)
            total += count
    if not named:
        return None
    in_all = f", with {counted(total, 'number')} in all" if len(named) > 12 else ""
    return f"Columns that are not used: {some_of(named, 12)}{in_all}.", total


def _lines(grid: Grid, rows: Indices) -> str:
    """Name rows as ranges, as in "lines 2 to 4 and 9"."""
    runs = np.split(rows + 1, np.flatnonzero(np.diff(rows) > 1) + 1)
    ranges = [f"{run[0]:,}" if len(run) == 1 else f"{run[0]:,} to {run[-1]:,}" for run in runs]
    noun = grid.line(0).split()[0]
    return f"{noun}{'s' if len(rows) > 1 else ''} {some_of(ranges, 6)}"
