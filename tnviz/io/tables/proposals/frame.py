"""Finds a table's rows of data and its headings, among settings, titles and remarks."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tnviz._support.types import Floats, Indices
from tnviz.io.tables.cells import Grid, count_in_rows
from tnviz.io.tables.labels import LONGEST_PARSED, WELL, without_numbers
from tnviz.io.tables.numbers import Kind, Marks
from tnviz.io.tables.placement import heading_codes, repeats_of
from tnviz.io.tables.proposals import words
from tnviz.io.tables.questions import NoTable

_MOST_HEADING_ROWS, _ROWS_JUDGED = 8, 2000


@dataclass(frozen=True, eq=False)
class Frame:
    """Where a table lies in its grid.

    Attributes:
        rows: those of its data, or of its first block's if its headings recur.
        left, width: its first column, and the one after its last.
        is_numeric: which of the grid's columns hold mostly numbers.
        headings: the rows above the data that could be headings, from the top.
        shift: 1 if the headings lack a corner.
        others: the first rows of other large tables in the grid.
        is_heading_unsure: the heading is a row of numbers that could also be data.
    """

    grid: Grid
    rows: Indices
    left: int
    width: int
    is_numeric: Marks
    headings: list[int]
    shift: int = 0
    others: tuple[int, ...] = ()
    is_heading_unsure: bool = False

    @cached_property
    def numbers(self) -> Floats:
        """Each word's number. For judging a table's form, either decimal mark will do."""
        return _numbers(self.grid)

    def heading_texts(self, row: int) -> list[str]:
        return self.grid.texts(heading_codes(self.grid, row, self.shift))


def is_monotone(numbers: Floats) -> bool:
    """Tell whether two or more numbers only rise, or only fall."""
    steps = np.diff(numbers)
    return bool(len(steps) and ((steps > 0).all() or (steps < 0).all()))


def is_even(numbers: Floats) -> bool:
    """Tell whether three or more numbers rise or fall in nearly equal steps."""
    steps = np.diff(numbers)
    return len(steps) > 1 and is_monotone(numbers) and bool(np.ptp(steps) <= 0.03 * abs(steps[0]))


def are_wells(texts: list[str]) -> bool:
    return len(texts) > 2 and all(WELL.fullmatch(text[:LONGEST_PARSED]) for text in texts)


def find_frame(grid: Grid, start: int | None = None) -> Frame:
    """Find the largest table of a grid, or the one whose data begin near `start`."""
    rows = _Rows(grid)
    segments = rows.segments()
    sizes = [int(rows.numbers_in[each].sum()) for each in segments]
    chosen = int(np.argmax(sizes))
    if start is not None:
        chosen = next(at for at, each in enumerate(segments) if each[-1] >= start)
    full = segments[chosen]
    leading, is_unsure = rows.numeric_headings(full)
    if len(full) > leading:
        first = int(full[leading])
    else:
        raise _no_table(grid)
    headings, shift = rows.headings_above(int(full[0]), first, leading)

    recurs = set(repeats_of(grid, headings[-1], rows.left).tolist()) if headings else set()
    if start is None and recurs and min(recurs) < headings[-1]:
        earliest = find_frame(grid, min(recurs) + 1)
        if earliest.headings and earliest.headings[-1] in recurs:
            return earliest
    others = tuple(
        int(each[0])
        for each, size in zip(segments, sizes, strict=True)
        if len(each) > 1 and 4 * size > sizes[chosen] and each is not full
        if not recurs & set(range(each[0] - _MOST_HEADING_ROWS, each[0] + _MOST_HEADING_ROWS))
    )
    data = rows.data_rows(full[leading:], max(headings, default=None))
    if len(data) < 2:
        raise _no_table(grid)
    width = max([rows.width, *(int(rows.ends[row]) + shift for row in headings[-1:])])
    width = min(width, grid.shape[1])
    return Frame(grid, data, rows.left, width, rows.is_numeric, headings, shift, others, is_unsure)


def _are_one_series(labels: list[str]) -> bool:
    """Tell whether labels differ only in their numbers, as m1 and m2 do."""
    forms = set(map(without_numbers, labels))
    return len(forms) == 1 and "#" in forms.pop()


def _no_table(grid: Grid) -> NoTable:
    return NoTable(f"{grid.name} holds no table of numbers with at least two rows and two columns.")


def _numbers(grid: Grid) -> Floats:
    vocabulary = grid.words
    only_comma = np.isnan(vocabulary.with_point) & ~np.isnan(vocabulary.with_comma)
    only_point = np.isnan(vocabulary.with_comma) & ~np.isnan(vocabulary.with_point)
    numbers = vocabulary.numbers("," if only_comma.sum() > only_point.sum() else ".")
    return np.where(vocabulary.kinds == Kind.BELOW_LIMIT, np.nan, numbers)


class _Rows:
    """What each row of a grid looks like.

    Attributes:
        ends: the column after each row's last filled cell.
        is_wordy: a row has words where the table has numbers, as a heading or a remark does.
        is_full: a row has numbers, and reaches as far right as the table does.
    """

    def __init__(self, grid: Grid) -> None:
        self.grid, self.numbers = grid, _numbers(grid)
        kinds, is_filled = grid.kinds, grid.codes != 0
        is_value = (kinds >= Kind.ERROR) & (kinds <= Kind.QUANTITY)
        self.numbers_in = count_in_rows(is_value)
        self.ends = _ends(is_filled)
        counts = np.bincount(self.ends, self.numbers_in * (self.ends > 1))
        if not counts.any():
            raise _no_table(grid)
        self.width = int(counts.argmax())

        typical = np.flatnonzero((self.ends == self.width) & (self.numbers_in > 0))
        if len(typical) < 4:  # too few to outvote a heading among them
            typical = np.flatnonzero(
                (self.ends > 1) & (self.numbers_in > 0) & (self.ends >= self.width - 1)
            )
        judged = typical[:: len(typical) // _ROWS_JUDGED + 1]
        sample = kinds[judged]
        self.left = int(np.median((sample != Kind.EMPTY).argmax(axis=1)))
        self.left = min(self.left, int(np.argmax((sample != Kind.EMPTY).sum(axis=0) > 1)))
        has_units = self._has_units(judged, sample)
        is_text = (kinds == Kind.TEXT) | ((kinds == Kind.QUANTITY) & ~has_units)
        value_counts = (is_value[judged] & ~is_text[judged]).sum(axis=0)
        self.is_numeric: Marks = value_counts > is_text[judged].sum(axis=0)
        within = np.flatnonzero(self.is_numeric[: self.width])
        if not len(within):
            raise _no_table(grid)
        self.is_text = is_text
        self.words_in = count_in_rows(is_text[:, within])
        self.values_in = count_in_rows(is_value[:, within] & ~is_text[:, within])
        self.is_wordy = (self.words_in > 0) & (self.words_in >= self.values_in)
        # A remark beside the table makes no row wider.
        reaches = (self.ends >= self.width) | (
            count_in_rows(is_filled[:, : self.width]) > 0.75 * (self.width - self.left)
        )
        self.is_full = ~self.is_wordy & (self.values_in > 0) & reaches
        if np.count_nonzero(self.is_full) < 1:
            raise _no_table(grid)

    def _has_units(self, rows: Indices, kinds: np.ndarray) -> Marks:
        """Mark the columns that hold mostly numbers with one unit."""
        has_units = np.zeros(kinds.shape[1], bool)
        is_quantity = kinds == Kind.QUANTITY
        for at in np.flatnonzero(2 * is_quantity.sum(axis=0) > (kinds != Kind.EMPTY).sum(axis=0)):
            codes = self.grid.codes[rows[is_quantity[:, at]], at].tolist()
            units = [self.grid.words.units[code] for code in codes]
            has_units[at] = max(map(units.count, set(units[:20]))) > 0.8 * len(units)
        return has_units

    def segments(self) -> list[Indices]:
        """Group the full rows into tables. A heading, or a gap with a title, begins a new one."""
        full = np.flatnonzero(self.is_full)
        breaks = []
        for at in np.flatnonzero(np.diff(full) > 1).tolist():
            between = np.arange(full[at] + 1, full[at + 1])
            is_blank = self.grid.is_blank[between]
            if is_blank.any():
                is_break = not all(map(self._is_data, between[~is_blank][:20]))
                is_break |= self._lacks_label(full[at + 1]) and not self._lacks_label(full[at])
            else:
                has_words = bool(self.is_wordy[between].any())
                is_break = has_words and self._begins_table(between, full[: at + 1])
            if is_break:
                breaks.append(at + 1)
            if len(breaks) > _ROWS_JUDGED:
                break
        return np.split(full, breaks)

    def _begins_table(self, between: Indices, before: Indices) -> bool:
        """Tell a heading under a few lines of settings from a row of data with stray words."""
        is_short = len(before) <= _MOST_HEADING_ROWS or len(between) > 1
        is_under_axis = len(before) == 1 and self._is_axis(int(before[0]))
        return is_short and not is_under_axis and not all(map(self._is_data, between[:20]))

    def _lacks_label(self, row: int) -> bool:
        return not self.grid.codes[row, self.left]

    @cached_property
    def _known_labels(self) -> set[int]:
        codes = self.grid.codes[:, self.left][self.is_full]
        return set(np.flatnonzero(np.bincount(codes)).tolist()) - {0}

    @cached_property
    def _is_long(self) -> bool:
        return 2 * len(self._known_labels) <= int(np.count_nonzero(self.is_full))

    def _is_data(self, row: int) -> bool:
        """Tell whether a row that is not full is data all the same, with values missing or bad."""
        grid = self.grid
        if self._is_long and grid.codes[row, self.left] in self._known_labels:
            return True
        if self.is_wordy[row] or self._lacks_label(row):
            return False
        if self.is_numeric[self.left]:
            return bool(grid.has_numbers[row, self.left])
        has_all_cells = grid.lengths is not None and grid.lengths[row] >= self.width
        is_marked = bool((grid.kinds[row] == Kind.MISSING).any())
        return bool(
            self.values_in[row] > 0
            or is_marked
            or (has_all_cells and self.ends[row] > self.left + 1)
        )

    def _across(self, row: int, shift: int = 0) -> Floats:
        """Give a row's last run of numbers, right of the first column."""
        stop = int(self.ends[row]) if shift else max(self.width, int(self.ends[row]))
        codes = self.grid.codes[row, self.left + 1 - shift : stop]
        numbers = self.numbers[codes[codes != 0]]
        finite = np.flatnonzero(np.isfinite(numbers))
        return numbers[finite[0] : finite[-1] + 1] if len(finite) else numbers[:0]

    def _is_axis(self, row: int, shift: int = 0) -> bool:
        return is_monotone(self._across(row, shift))

    def numeric_headings(self, full: Indices) -> tuple[int, bool]:
        """Count the full rows at the top that are headings. Also say if that is in doubt."""
        grid, top = self.grid, full[: _MOST_HEADING_ROWS + 1].tolist()
        labels = grid.texts(grid.codes[full[:200], self.left])
        if not self.is_numeric[self.left]:
            count = next((at for at in range(len(top)) if are_wells(labels[at : at + 3])), 0)
            has_well = any(WELL.fullmatch(text[:LONGEST_PARSED]) for text in labels[:count])
            if any(map(self._is_axis, top[:count])) and not has_well:
                return count, False
            if not count and _are_one_series(labels[:3]) and self._has_words_above(top[0], 3):
                return 0, False
            if len(full) > 2 and self._has_axis_in_groups(top[0]):
                return 1, False
        count = next((at for at, row in enumerate(top) if not self._has_odd_labels(row, full)), 0)
        if len(full) - count > 2 and self._is_lower_heading(top[count]):
            return count + 1, False
        if count and (len(full) - count > 1):
            return count, False
        first = top[0]
        above = self._filled_above(first)
        named = above
        while named and self._is_data(named) and not self._is_short_heading(named, first):
            named -= 1  # past the first rows of data, which may lack their last values
        is_near = above is not None and first - above <= 2
        is_named = is_near and named is not None and self._covers(named) and self.is_wordy[named]
        if is_named or self._is_short_heading(above, first) or not self._is_axis(first):
            return 0, False
        return self._numbers_as_heading(full, labels)

    def _has_words_above(self, row: int, reach: int = 1) -> bool:
        """Tell whether one of the few rows above this one is a heading of words."""
        above = range(max(row - reach, 0), row)
        return any(self.is_wordy[each] and self._covers(each) for each in above)

    def _has_axis_in_groups(self, row: int) -> bool:
        """Tell whether a row repeats its corner and ordered numbers, as tables side by side do."""
        codes = self.grid.codes[row, self.left : self.width]
        corners = np.flatnonzero(codes == codes[0])
        if not codes[0] or len(corners) < 2 or corners[1] < 3:
            return False
        group = codes[: corners[1]]
        is_repeated = np.array_equal(codes, np.resize(group, len(codes)))
        return is_repeated and is_monotone(self.numbers[group[group != 0][1:]])

    def _is_lower_heading(self, row: int) -> bool:
        """Tell whether a row repeats a few numbers, once under each group of the row above."""
        if row == 0 or self.grid.is_blank[row - 1]:
            return False
        above, own = (self.grid.codes[each, self.left + 1 : self.width] for each in (row - 1, row))
        is_number = self.grid.has_numbers[row, self.left + 1 : self.width]
        above, own = above[is_number], own[is_number]
        period = len(set(own.tolist()))
        if not 1 < period < len(own) or len(own) % period:
            return False
        groups = above.reshape(-1, period)
        are_groups = groups[:, 0].all() and ((groups == groups[:, :1]) | (groups == 0)).all()
        return bool(are_groups and (own.reshape(-1, period) == own[:period]).all())

    def _has_odd_labels(self, row: int, full: Indices) -> bool:
        """Tell whether a row's first cells are unlike those of the data, as a corner is."""
        kinds, left = self.grid.kinds, self.left
        if kinds[row, left] == Kind.EMPTY:
            return bool(kinds[full[-1], left] != Kind.EMPTY or row == full[0])
        if self.is_numeric[left]:
            return bool(self.is_text[row, left])
        # Words above label columns of numbers, before the numbers that head the rest.
        has_words = bool(self.words_in[row]) and self._is_axis(row)
        is_known = (
            self._is_long
            and np.count_nonzero(self.grid.codes[full, left] == self.grid.codes[row, left]) > 1
        )
        is_headed = self._has_words_above(row) and self._covers_each(row - 1)
        return has_words and not is_known and not is_headed

    def _covers_each(self, row: int) -> bool:
        """Tell whether a row has a text of its own over every column of the table."""
        codes = self.grid.codes[row, self.left : self.width]
        return bool(codes.all()) and len(set(codes.tolist())) == len(codes)

    def _numbers_as_heading(self, full: Indices, labels: list[str]) -> tuple[int, bool]:
        """Judge a first row of ordered numbers, whose corner could be a label like the others."""
        first, below = self._across(int(full[0])), full[1:50].tolist()
        if len(below) < 2:
            return 0, False
        are_ordered = np.mean([self._is_axis(row) for row in below]) > 0.5
        are_even = np.mean([is_even(self._across(row)) for row in below]) > 0.5
        has_fractions = any(np.nansum(self._across(row) % 1) > 0 for row in below)
        is_round = not (first % 1).any() and has_fractions
        stands_out = (is_even(first) and not are_even) or (len(first) > 4 and not are_ordered)
        if not self.is_numeric[self.left]:
            if labels[0] in labels[1:] and len(repeats_of(self.grid, int(full[0]))) == 1:
                return 0, False
            is_corner = (
                self._is_long or words.names_time(labels[0]) or words.names_a_counter(labels[0])
            )
            return 1, not (
                stands_out or is_round or is_corner or (len(first) > 3 and not are_ordered)
            )
        down = self.numbers[self.grid.codes[full, self.left]]
        if not is_monotone(down[1:]) or len(first) < 2:
            return 0, False
        # A corner that continues both its row and its column is one value among the others.
        continues = is_monotone(down) and is_monotone(np.append(down[0], first)) and down[0] != 0
        if continues and (are_ordered or not (stands_out or is_round)):
            return 0, False
        if is_even(down) and down[0] != 0:
            return (1, True) if stands_out or is_round else (0, False)
        return (1, False) if stands_out or is_round else (1, True)

    def _filled_above(self, row: int) -> int | None:
        filled = np.flatnonzero(~self.grid.is_blank[max(row - 50, 0) : row])
        return max(row - 50, 0) + int(filled[-1]) if len(filled) else None

    def _covers(self, row: int) -> bool:
        """Tell whether a row has a text over nearly every column of numbers, or every group."""
        columns = self.left + 1 + np.flatnonzero(self.is_numeric[self.left + 1 : self.width])
        is_filled = self.grid.codes[row, columns if len(columns) else [self.left]] != 0
        if is_filled.mean() > 0.7 or (is_filled[-1] and is_filled.mean() >= 0.5):
            return True
        places = np.flatnonzero(self.grid.codes[row, self.left : self.width])
        steps = np.diff([*places, self.width - self.left])[-min(len(places), 3) :]
        is_grouped = len(places) > 1 and steps[-1] == steps[-2] > 1
        return bool(is_grouped)

    def _is_short_heading(self, row: int | None, first: int) -> bool:
        """Tell whether a row heads all columns but the first, as R writes it."""
        grid = self.grid
        if row is None or grid.lengths is None or self.left or self.ends[row] != self.width - 1:
            return False
        if grid.lengths[row] >= grid.lengths[first] or not grid.codes[row, : self.width - 1].all():
            return False
        labels = grid.codes[:, 0][self.is_full][:200]
        are_distinct = 2 * len(set(labels.tolist())) > len(labels)
        is_axis = self.values_in[row] >= self.width - 2 and self._is_axis(row, 1)
        return are_distinct and (
            is_axis or not grid.has_numbers[row].any() or self._is_axis(row, 1)
        )

    def headings_above(self, top: int, first: int, leading: int) -> tuple[list[int], int]:
        """List the rows above the data that could be headings, and say if they lack a corner."""
        above = self._filled_above(top)
        if not leading and self._is_short_heading(above, top):
            return [above], 1  # type: ignore[list-item]
        if leading and self.ends[top] == self.width - 1 and self._is_short_heading(top, first):
            return [top], 1
        last = first
        if leading:  # the rows of data may begin with some that are not full
            last = int(np.flatnonzero(self.is_full[:first])[-1]) + 1
        while last < first and not self._is_data(last):
            last += 1
        found, row = list[int](), last - 1
        while row >= 0 and len(found) < _MOST_HEADING_ROWS:
            has_heading = any(self._covers(each) for each in found)
            if self.grid.is_blank[row]:
                if has_heading:
                    break
            elif (
                row >= top or has_heading or not self._is_data(row) or self._is_numeric_heading(row)
            ):
                found.append(row)
            row -= 1
        covering = [each for each in found if self._covers(each)]
        if not covering:
            return [], 0
        return sorted(each for each in found if each <= max(covering) + 1), 0

    def _is_numeric_heading(self, row: int) -> bool:
        return self._lacks_label(row) and self._covers(row)

    def data_rows(self, full: Indices, heading: int | None) -> Indices:
        """Add to the full rows those round and among them that are data too."""
        first, last = int(full[0]), int(full[-1])
        if heading is not None:
            first = next((row for row in range(heading + 1, first) if self._is_data(row)), first)
        # With no heading, the data reach up to a gap or a title.
        while heading is None and first and self._is_own(first - 1):
            first -= 1
        row = last + 1
        while row < len(self.ends):
            if self.grid.is_blank[row]:
                following = row + np.flatnonzero(~self.grid.is_blank[row : row + 3])
                if not len(following) or not (self._is_long and self._is_data(int(following[0]))):
                    break
            elif self._is_data(row) or self._continues(row):
                last = row
            else:
                break
            row += 1
        return first + np.flatnonzero(~self.grid.is_blank[first : last + 1])

    def _is_own(self, row: int) -> bool:
        return self._is_data(row) and not self._covers(row) and self.is_numeric[self.left]

    def _continues(self, row: int) -> bool:
        """Tell whether a row right under the data has a label, and no values or bad ones."""
        grid = self.grid
        has_all_cells = grid.lengths is not None and grid.lengths[row] >= self.width
        is_like = bool(grid.has_numbers[row, self.left]) == bool(self.is_numeric[self.left])
        is_phrase = " " in grid.text(row, self.left) and not self.is_numeric[self.left]
        has_bad_values = self.ends[row] >= self.width
        return (
            is_like
            and not self._lacks_label(row)
            and (has_bad_values or (has_all_cells and not is_phrase and not self._is_long))
        )


def _ends(is_filled: Marks) -> Indices:
    if is_filled.shape[1] > 16:
        return np.where(
            is_filled.any(axis=1), is_filled.shape[1] - is_filled[:, ::-1].argmax(axis=1), 0
        )
    ends = np.zeros(len(is_filled), np.int8)
    for at, column in enumerate(is_filled.T, 1):
        np.maximum(ends, column * np.int8(at), out=ends)
    return ends.astype(np.int64)
