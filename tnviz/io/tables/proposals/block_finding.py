"""Finds the blocks of a table whose headings recur: their rows and their titles."""

import numpy as np

from tnviz._support.types import Indices
from tnviz.io.tables.cells import count_in_rows
from tnviz.io.tables.placement import repeats_of
from tnviz.io.tables.proposals import words
from tnviz.io.tables.proposals.frame import Frame
from tnviz.io.tables.proposals.headings import Headings

_TITLE_ROWS = 6


def heading_repeats(headings: Headings) -> Indices:
    """List the rows from the heading on that repeat it, but for its corner."""
    frame = headings.frame
    if headings.named is None or headings.named != headings.main:
        return np.zeros(0, int)
    grid = frame.grid
    found = repeats_of(grid, headings.named, frame.left)
    found = found[found >= headings.named]
    # Data can equal a short heading of numbers. A heading has the same corner, or follows a gap.
    if grid.has_numbers[headings.named].any() and len(found) > 1:
        is_same = grid.codes[found, frame.left] == grid.codes[headings.named, frame.left]
        is_apart = ~grid.has_numbers[found - 1, frame.width - 1]
        if np.count_nonzero(grid.has_numbers[headings.named]) < 4:
            found = found[is_same | is_apart]
    return found


def _block_rows(frame: Frame, starts: Indices, number: int) -> Indices:
    grid, first = frame.grid, starts[number] + frame.rows[0] - starts[0]
    stop = starts[number + 1] if number + 1 < len(starts) else grid.shape[0]
    blanks = np.flatnonzero(grid.is_blank[first:stop])
    rows = np.arange(first, first + blanks[0] if len(blanks) else stop)
    with_numbers = np.flatnonzero(grid.has_numbers[rows, frame.left + 1 :].any(axis=1))
    return rows[: with_numbers[-1] + 1] if len(with_numbers) else rows[:0]


def stray_row(frame: Frame, starts: Indices) -> str:
    """Name a row that is filled with numbers as the blocks' rows are, but lies in none of them."""
    grid = frame.grid
    is_stray = count_in_rows(~grid.has_numbers[:, frame.left + 1 : frame.width]) == 0
    for number, start in enumerate(starts.tolist()):
        is_stray[np.array(frame.headings) + start - starts[0]] = False
        is_stray[_block_rows(frame, starts, number)] = False
    if frame.width - frame.left < 3 or not is_stray.any():  # one number may be a setting
        return ""
    return f"The numbers on {grid.line(int(is_stray.argmax()))} lie in none of its blocks."


def last_row(frame: Frame, starts: Indices) -> int:
    rows = _block_rows(frame, starts, len(starts) - 1)
    return int(rows[-1]) if len(rows) else int(starts[-1])


def are_joined(frame: Frame, starts: Indices) -> bool:
    """Tell tables that were pasted under one another from blocks, which share their labels."""
    grid, first, second = frame.grid, _block_rows(frame, starts, 0), _block_rows(frame, starts, 1)
    if not len(second):
        return True
    has_title = (
        second[0] - first[-1] > 1 + frame.rows[0] - starts[0]
        and not grid.is_blank[first[-1] + 1 : starts[1]].all()
    )
    names = np.flatnonzero(~frame.is_numeric[: frame.width])
    leading = np.union1d([frame.left], names[names >= frame.left])
    before, after = (
        {tuple(row) for row in grid.codes[np.ix_(rows[:2000], leading)].tolist()}
        for rows in (first, second)
    )
    are_distinct = len(before) == min(len(first), 2000)
    return not has_title and not (are_distinct and before & after)


def title_cell(frame: Frame, starts: Indices) -> tuple[int, int] | None:
    """Find a cell at or above the first heading that differs in every block.

    It is the nearest, unless another stands beside a word such as "Time".
    """
    grid, found = frame.grid, []
    room = int(starts[1] - _block_rows(frame, starts, 0)[-1])
    has_gap = grid.is_blank[starts[1] - room + 1 : starts[1]].any()
    for above in range(min(_TITLE_ROWS, int(starts[0]) + 1, room if has_gap else max(room, 2))):
        for column in range(min(grid.shape[1], frame.left + 4)):
            codes = grid.codes[starts - above, column]
            if codes.all() and len(set(codes.tolist())) == len(starts):
                found.append((int(starts[0]) - above, column))
    times = [(row, at) for row, at in found if at and words.names_time(grid.text(row, at - 1))]
    return next(iter(times or found), None)
