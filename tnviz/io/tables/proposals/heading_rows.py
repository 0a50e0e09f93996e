"""Finds a table's rows of headings, also where they hold numbers as its data do."""

from typing import NamedTuple

import numpy as np

from tnviz._support.types import Indices
from tnviz.io.tables.cells import filled
from tnviz.io.tables.labels import is_monotone
from tnviz.io.tables.numbers import Kind
from tnviz.io.tables.placement import repeats_of
from tnviz.io.tables.proposals import words
from tnviz.io.tables.proposals.rows import MAX_HEADING_ROWS, Rows
from tnviz.io.tables.proposals.sequences import are_one_series, are_wells, is_even, is_well


class Leading(NamedTuple):
    """How many of a table's first rows of numbers are headings, and whether that is in doubt."""

    count_of_rows: int
    is_unsure: bool = False


_NONE = Leading(0)


def numeric_headings(rows: Rows, full: Indices) -> Leading:
    """Count the full rows at the top that are headings."""
    top = full[: MAX_HEADING_ROWS + 1].tolist()
    labels = rows.grid.texts(rows.grid.codes[full[:200], rows.left])
    if not rows.is_numeric[rows.left]:
        count = _count_above_wells(rows, top, labels) or _count_conditions(rows, top, labels)
        if count:
            return Leading(count)
        if are_one_series(labels[:3]) and _has_words_above(rows, top[0], reach=3):
            return _NONE
        if len(full) > 2 and _has_axis_in_groups(rows, top[0]):
            return Leading(1)
    is_plain = [not _has_odd_labels(rows, row, full) for row in top]
    count = is_plain.index(True) if any(is_plain) else 0
    if len(full) - count > 2 and _is_lower_heading(rows, top[count]):
        return Leading(count + 1)
    if count and len(full) - count > 1:
        return Leading(count)
    if _has_heading_above(rows, top[0]):
        return _NONE
    if rows.is_axis(top[0]):
        return _judged_first_row(rows, full, labels)
    return Leading(1, is_unsure=True) if _has_only_whole_numbers(rows, full) else _NONE


def _has_only_whole_numbers(rows: Rows, full: Indices) -> bool:
    """Tell whether the first row alone has distinct whole numbers, as a row of IDs or doses has."""
    first, *below = map(rows.across, full[:50].tolist())
    if len(below) < 2 or len(set(first.tolist())) < max(len(first), 2) or (first % 1).any():
        return False
    return all(np.nansum(numbers % 1) > 0 for numbers in below)


def _count_above_wells(rows: Rows, top: list[int], labels: list[str]) -> int:
    """Count the rows above the first wells, if one of them is an axis."""
    count = next((n for n in range(len(top)) if are_wells(labels[n : n + 3])), 0)
    has_axis = any(map(rows.is_axis, top[:count]))
    return count if has_axis and not any(map(is_well, labels[:count])) else 0


def _count_conditions(rows: Rows, top: list[int], labels: list[str]) -> int:
    """Count a first row that numbers the columns, a row of their times, and such as temperature."""
    has_times = len(top) > 2 and words.names_time(labels[1]) and rows.is_axis(top[1])
    if not (has_times and _numbers_columns(rows, top[0])):
        return 0
    count = 2
    while count < len(top) - 1 and words.names_a_covariate(labels[count]):
        count += 1
    return count


def _numbers_columns(rows: Rows, row: int) -> bool:
    numbers = rows.across(row)
    return len(numbers) > 2 and np.array_equal(numbers, np.arange(len(numbers)) + 1)


def _lies_within_headings(rows: Rows, blank: int) -> bool:
    """Tell whether an empty row only parts the columns' numbers from their other headings."""
    above = blank - 1
    if above < 0 or rows.ends[above] != rows.width:
        return False
    if not rows.grid.codes[above, rows.left + 1 : rows.width].all():
        return False
    if _numbers_columns(rows, above):
        return True
    return bool(rows.is_wordy[above]) and _numbers_columns(rows, blank + 1)


def _has_heading_above(rows: Rows, first: int) -> bool:
    above = _filled_above(rows, first)
    if above is None:
        return False
    if _is_short_heading(rows, above, first):
        return True
    row = above
    while row and rows.is_data(row) and not _is_short_heading(rows, row, first):
        row -= 1  # past the first rows of data, which may lack their last values
    return first - above <= 2 and _is_heading_of_words(rows, row)


def _is_heading_of_words(rows: Rows, row: int) -> bool:
    return bool(rows.is_wordy[row]) and rows.covers(row)


def _has_words_above(rows: Rows, row: int, reach: int = 1) -> bool:
    """Tell whether one of the few rows above this one is a heading of words."""
    return any(_is_heading_of_words(rows, above) for above in range(max(row - reach, 0), row))


def _has_axis_in_groups(rows: Rows, row: int) -> bool:
    """Tell whether a row repeats its corner and ordered numbers, as tables side by side do."""
    codes = rows.grid.codes[row, rows.left : rows.width]
    corners = np.flatnonzero(codes == codes[0])
    if not codes[0] or len(corners) < 2 or corners[1] < 3:
        return False
    group = codes[: corners[1]]
    is_repeated = np.array_equal(codes, np.resize(group, len(codes)))
    return is_repeated and is_monotone(rows.numbers[group[group != 0][1:]])


def _is_lower_heading(rows: Rows, row: int) -> bool:
    """Tell whether a row repeats a few numbers, once under each label of the row above."""
    grid = rows.grid
    if row == 0 or grid.is_blank[row - 1]:
        return False
    columns = rows.left + 1 + np.flatnonzero(grid.has_numbers[row, rows.left + 1 : rows.width])
    own = grid.codes[row, columns].tolist()
    above = filled(grid.codes[row - 1, columns]).tolist()
    if not 1 < len(set(own)) < len(own) or not all(above):
        return False
    n_pairs = len(set(zip(above, own, strict=True)))
    return n_pairs == len(own) == len(set(above)) * len(set(own))


def _has_odd_labels(rows: Rows, row: int, full: Indices) -> bool:
    """Tell whether a row's first cells are unlike those of the data, as a corner is."""
    grid = rows.grid
    left = rows.left
    if rows.lacks_label(row):
        return bool(grid.kinds[full[-1], left] != Kind.EMPTY or row == full[0])
    if rows.is_numeric[left]:
        return bool(rows.is_text[row, left])
    # Words above label columns of numbers, before the numbers that head the rest.
    if not (rows.words_in[row] and rows.is_axis(row)):
        return False
    recurs = np.count_nonzero(grid.codes[full, left] == grid.codes[row, left]) > 1
    is_headed = _has_words_above(rows, row) and _names_each_column(rows, row - 1)
    return not (rows.is_long and recurs) and not is_headed


def _names_each_column(rows: Rows, row: int) -> bool:
    codes = rows.grid.codes[row, rows.left : rows.width]
    return bool(codes.all()) and len(set(codes.tolist())) == len(codes)


def _judged_first_row(rows: Rows, full: Indices, labels: list[str]) -> Leading:
    """Judge a first row of ordered numbers, whose corner could be a label like the others."""
    first = rows.across(int(full[0]))
    below = [rows.across(row) for row in full[1:50].tolist()]
    if len(below) < 2:
        return _NONE
    are_ordered = np.mean(list(map(is_monotone, below))) > 0.5
    are_even = np.mean(list(map(is_even, below))) > 0.5
    have_fractions = any(np.nansum(numbers % 1) > 0 for numbers in below)
    stands_out = (
        (is_even(first) and not are_even)
        or (len(first) > 4 and not are_ordered)
        or (have_fractions and not (first % 1).any())
    )
    if rows.is_numeric[rows.left]:
        down = rows.numbers[rows.grid.codes[full, rows.left]]
        if not is_monotone(down[1:]) or len(first) < 2:
            return _NONE
        is_in_column = down[0] != 0 and is_monotone(down)
        # A corner that continues both its row and its column is one value among the others.
        is_in_both = is_in_column and is_monotone(np.append(down[0], first))
        if is_in_both and (are_ordered or not stands_out):
            return _NONE
        if is_in_column and is_even(down):
            return Leading(1, is_unsure=True) if stands_out else _NONE
        return Leading(1, is_unsure=not stands_out)

    corner = labels[0]
    if corner in labels[1:] and len(repeats_of(rows.grid, int(full[0]))) == 1:
        return _NONE
    is_corner = rows.is_long or words.names_time(corner) or words.names_a_counter(corner)
    is_sure = stands_out or is_corner or (len(first) > 3 and not are_ordered)
    return Leading(1, is_unsure=not is_sure)


def _filled_above(rows: Rows, row: int) -> int | None:
    start = max(row - 50, 0)
    filled = np.flatnonzero(~rows.grid.is_blank[start:row])
    return start + int(filled[-1]) if len(filled) else None


def _is_short_heading(rows: Rows, row: int, first: int) -> bool:
    """Tell whether a row heads all columns but the first, as R writes it."""
    grid = rows.grid
    if grid.lengths is None or rows.left or rows.ends[row] != rows.width - 1:
        return False
    if grid.lengths[row] >= grid.lengths[first] or not grid.codes[row, : rows.width - 1].all():
        return False
    labels = grid.codes[:, 0][rows.is_full][:200]
    are_distinct = 2 * len(set(labels.tolist())) > len(labels)
    return are_distinct and (not grid.has_numbers[row].any() or rows.is_axis(row, shift=1))


def headings_above(rows: Rows, top: int, first: int) -> tuple[list[int], int]:
    """List the rows above the data that could be headings. Also give 1 if they lack a corner.

    Args:
        top: the table's first full row, which may be a heading.
        first: its first full row of data.
    """
    short = _filled_above(rows, top) if top == first else top
    if short is not None and _is_short_heading(rows, short, first):
        return [short], 1
    start = first
    if top < first:  # the rows of data may begin with some that are not full
        start = int(np.flatnonzero(rows.is_full[:first])[-1]) + 1
    start = next(filter(rows.is_data, range(start, first)), first)

    candidates: list[int] = []
    covering: list[int] = []
    for row in range(start - 1, -1, -1):
        if len(candidates) == MAX_HEADING_ROWS:
            break
        if rows.grid.is_blank[row]:
            if covering and not _lies_within_headings(rows, row):
                break
            continue
        if row >= top or covering or not rows.is_data(row):
            candidates.append(row)
            if rows.covers(row):
                covering.append(row)
    if not covering:
        return [], 0
    return sorted(row for row in candidates if row <= max(covering) + 1), 0
