"""Finds the blocks of a table whose headings recur: their rows and their titles."""

import numpy as np

from tnviz._support.types import Indices
from tnviz._support.wording import shortened
from tnviz.io.tables.cells import count_in_rows
from tnviz.io.tables.placement import block_rows, repeats_of
from tnviz.io.tables.proposals import words
from tnviz.io.tables.proposals.frame import Frame
from tnviz.io.tables.proposals.headings import Headings
from tnviz.io.tables.proposals.sequences import are_wells

_TITLE_ROWS = 6
_TITLE_COLUMNS = 4
_ROWS_COMPARED = 2000


def heading_repeats(headings: Headings) -> Indices:
    """List the rows from the heading on that repeat it, but for its corner."""
    frame = headings.frame
    grid = frame.grid
    heading = headings.named
    if heading is None or heading != headings.main:
        return np.zeros(0, int)
    free_columns = [frame.left]
    # Between the times and the wells, a heading often names the block's quantity.
    texts = headings.texts[frame.left + 1 : frame.width]
    if are_wells(texts[1:]) and not are_wells(texts):
        free_columns.append(frame.left + 1)
    repeats = repeats_of(grid, heading, free_columns)
    repeats = repeats[repeats >= heading]
    # Data can equal a short heading of numbers. A heading has the same corner, or follows a gap.
    if len(repeats) > 1 and 0 < np.count_nonzero(grid.has_numbers[heading]) < 4:
        has_same_corner = grid.codes[repeats, frame.left] == grid.codes[heading, frame.left]
        follows_gap = ~grid.has_numbers[repeats - 1, frame.width - 1]
        repeats = repeats[has_same_corner | follows_gap]
    return repeats


def _rows_of(frame: Frame, starts: Indices, number: int) -> Indices:
    """List a block's rows, up to its last with a number."""
    grid = frame.grid
    first = starts[number] + frame.row_after_headings - starts[0]
    stop = grid.shape[0]
    if number + 1 < len(starts):
        numeric_headings = [row for row in frame.headings if grid.has_numbers[row, frame.width - 1]]
        stop = starts[number + 1] + min([starts[0], *numeric_headings]) - starts[0]
    rows = block_rows(grid, first, stop)
    with_numbers = np.flatnonzero(grid.has_numbers[rows, frame.left + 1 :].any(axis=1))
    return rows[: with_numbers[-1] + 1] if len(with_numbers) else rows[:0]


def stray_row(frame: Frame, starts: Indices) -> str:
    """Name a row that is filled with numbers as the blocks' rows are, but lies in none of them."""
    if frame.width - frame.left < 3:  # one number may be a setting
        return ""
    grid = frame.grid
    is_stray = count_in_rows(~grid.has_numbers[:, frame.left + 1 : frame.width]) == 0
    for number, start in enumerate(starts.tolist()):
        is_stray[np.array(frame.headings) + start - starts[0]] = False
        is_stray[_rows_of(frame, starts, number)] = False
    if not is_stray.any():
        return ""
    return (
        f"The numbers on {grid.line(int(is_stray.argmax()))} lie outside all the table's blocks "
        "of values."
    )


def last_row(frame: Frame, starts: Indices) -> int:
    rows = _rows_of(frame, starts, len(starts) - 1)
    return int(rows[-1]) if len(rows) else int(starts[-1])


def are_joined(frame: Frame, starts: Indices) -> bool:
    """Tell tables that were pasted under one another from blocks, which share their labels."""
    grid = frame.grid
    first = _rows_of(frame, starts, 0)
    second = _rows_of(frame, starts, 1)
    if not len(first) or not len(second):
        return True
    has_title = not grid.is_blank[first[-1] + 1 : starts[1]].all()
    if has_title:
        return False
    names = np.flatnonzero(~frame.is_numeric[: frame.width])
    columns = np.union1d([frame.left], names[names >= frame.left])

    def labels_of(rows: Indices) -> set[tuple[int, ...]]:
        return set(map(tuple, grid.codes[np.ix_(rows[:_ROWS_COMPARED], columns)].tolist()))

    labels = labels_of(first)
    are_distinct = len(labels) == min(len(first), _ROWS_COMPARED)
    return not are_distinct or labels.isdisjoint(labels_of(second))


def misplaced_title(frame: Frame, starts: Indices) -> str:
    """Name the title of the second block, if the others have titles there and the first none."""
    grid = frame.grid
    if len(starts) < 3:
        return ""
    above = starts[1:] - 1
    titles = grid.codes[above, frame.left]
    are_alone = (count_in_rows(grid.codes[above] != 0) == 1).all()
    if not (are_alone and titles.all() and len(set(titles.tolist())) == len(titles)):
        return ""
    title = shortened(grid.word(titles[0]), 40)
    return (
        f"Later blocks have titles such as {title!r}, but the first block has none. So the blocks "
        "are numbered instead."
    )


def title_cell(frame: Frame, starts: Indices) -> tuple[int, int] | None:
    """Find a cell at or above the first heading that differs in every block.

    It is the nearest, unless another stands beside a word such as "Time".
    """
    grid = frame.grid
    room = max(int(starts[1] - _rows_of(frame, starts, 0)[-1]), 2)
    cells = []
    for above in range(min(_TITLE_ROWS, int(starts[0]) + 1, room)):
        for column in range(min(grid.shape[1], frame.left + _TITLE_COLUMNS)):
            codes = grid.codes[starts - above, column]
            is_measured = frame.is_numeric[column] and int(starts[0]) - above in frame.headings
            if is_measured and column > frame.left and grid.has_numbers[starts - above, -1].all():
                continue
            if codes.all() and len(set(codes.tolist())) == len(starts):
                cells.append((int(starts[0]) - above, column))
    for row, column in cells:
        if words.names_time(grid.text(row, column - 1)):
            return row, column
    return cells[0] if cells else None
