"""What each row of a grid looks like, and which rows hold data."""

import numpy as np

from tnviz._support.properties import cached_property
from tnviz._support.types import Floats, Indices
from tnviz.io.tables.cells import Grid, count_in_rows
from tnviz.io.tables.labels import in_base_unit, is_monotone
from tnviz.io.tables.numbers import Kind, Marks
from tnviz.io.tables.questions import NoTable

MAX_HEADING_ROWS = 8
_ROWS_JUDGED = 2000
_MAX_TABLES = 2000


def no_table(grid: Grid) -> NoTable:
    return NoTable(f"{grid.name} holds no table of numbers with at least two rows and two columns.")


class Rows:
    """The rows of a grid, judged against its typical row of numbers.

    Attributes:
        numbers: each word's number. For judging a table's form, either decimal mark will do.
        left, width: the table's first column, and the one after its last.
        ends: the column after each row's last filled cell.
        is_numeric: which columns hold mostly numbers.
        is_text: which cells hold a word, or a number with a unit that its column lacks.
        numbers_in: how many numbers each row has.
        values_in, words_in: how many numbers and words each row has in the columns of numbers.
        is_wordy: a row has words where the table has numbers, as a heading or a remark does.
        is_full: a row has numbers, and reaches as far right as the table does.
    """

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.numbers = _numbers(grid)
        kinds = grid.kinds
        is_filled = grid.codes != 0
        is_value = (kinds >= Kind.ERROR) & (kinds <= Kind.QUANTITY)
        self.numbers_in = count_in_rows(is_value)
        self.ends = _ends(is_filled)
        self._usual_end = self._usual_width()
        self.width = self._with_sparse_columns(is_filled, is_value)

        judged = self._typical_rows()
        self.left = _first_column(is_filled[judged])
        has_units = self._has_units(judged)
        self.is_text = (kinds == Kind.TEXT) | ((kinds == Kind.QUANTITY) & ~has_units)
        is_number = is_value & ~self.is_text
        self.is_numeric: Marks = is_number[judged].sum(axis=0) > self.is_text[judged].sum(axis=0)
        numeric = np.flatnonzero(self.is_numeric[: self.width])
        if not len(numeric):
            raise no_table(grid)

        self.words_in = count_in_rows(self.is_text[:, numeric])
        self.values_in = count_in_rows(is_number[:, numeric])
        self.is_wordy = (self.words_in > 0) & (self.words_in >= self.values_in)
        # Beside a number, a mark such as NA stands for another.
        mixed = np.flatnonzero(self.is_wordy & (self.values_in > 0))
        n_marks = count_in_rows(kinds[np.ix_(mixed, numeric)] == Kind.MISSING)
        self.is_wordy[mixed] = self.words_in[mixed] >= self.values_in[mixed] + n_marks
        # A remark beside the table makes no row wider.
        filled_in = count_in_rows(is_filled[:, : self.width])
        reaches = (self.ends >= self._usual_end) | (filled_in > 0.75 * (self.width - self.left))
        self.is_full = ~self.is_wordy & (self.values_in > 0) & reaches
        if not self.is_full.any():
            raise no_table(grid)

    def _usual_width(self) -> int:
        """Find where the rows end that hold most of the numbers."""
        counts = np.bincount(self.ends, self.numbers_in)
        counts[:2] = 0
        if not counts.any():
            raise no_table(self.grid)
        return int(counts.argmax())

    def _with_sparse_columns(self, is_filled: Marks, is_value: Marks) -> int:
        """Widen the table by its last columns, if they have headings and few but real numbers.

        Where most measurements are missing, most rows end before the table does.
        """
        end = self._usual_end
        heading = int(is_filled[:, end - 1].argmax())
        width = end
        for column in range(end, is_filled.shape[1]):
            if not is_filled[heading, column]:
                break
            below = np.s_[heading + 1 :, column]
            n_numbers = np.count_nonzero(is_value[below])
            if n_numbers and 2 * n_numbers > np.count_nonzero(is_filled[below]):
                width = column + 1
        return width

    def _typical_rows(self) -> Indices:
        has_numbers = self.numbers_in > 0
        is_typical = has_numbers & (self.ends >= self._usual_end) & (self.ends <= self.width)
        typical = np.flatnonzero(is_typical)
        if len(typical) < 4:  # too few to outvote a heading among them
            typical = np.flatnonzero(has_numbers & (self.ends >= max(self.width - 1, 2)))
        return typical[:: len(typical) // _ROWS_JUDGED + 1]

    def _has_units(self, rows: Indices) -> Marks:
        """Mark the columns that hold mostly numbers with one unit, or measurements in several."""
        kinds = self.grid.kinds[rows]
        is_quantity = kinds == Kind.QUANTITY
        has_units = 2 * is_quantity.sum(axis=0) > (kinds != Kind.EMPTY).sum(axis=0)
        for column in np.flatnonzero(has_units):
            codes = self.grid.codes[rows[is_quantity[:, column]], column].tolist()
            units = [self.grid.words.units[code] for code in codes]
            has_one_unit = max(map(units.count, set(units[:20]))) > 0.8 * len(units)
            # Labels, such as doses, come first or recur.
            could_be_labels = column == self.left or 2 * len(set(codes)) <= len(codes)
            are_measured = not could_be_labels and all(map(in_base_unit, set(units)))
            has_units[column] = has_one_unit or are_measured
        return has_units

    # One row

    def lacks_label(self, row: int) -> bool:
        return not self.grid.codes[row, self.left]

    def _has_all_cells(self, row: int) -> bool:
        return self.grid.lengths is not None and self.grid.lengths[row] >= self.width

    @cached_property
    def _known_labels(self) -> set[int]:
        codes = self.grid.codes[:, self.left][self.is_full]
        return set(np.flatnonzero(np.bincount(codes)).tolist()) - {0}

    @cached_property
    def is_long(self) -> bool:
        """Whether the labels of the first column recur."""
        return 2 * len(self._known_labels) <= int(np.count_nonzero(self.is_full))

    def is_data(self, row: int) -> bool:
        """Tell whether a row that is not full is data all the same, with values missing or bad."""
        grid = self.grid
        if self.is_long and grid.codes[row, self.left] in self._known_labels:
            return True
        if self.is_wordy[row] or self.lacks_label(row):
            return False
        if self.is_numeric[self.left]:
            return bool(grid.has_numbers[row, self.left])
        if self.values_in[row] or (grid.kinds[row] == Kind.MISSING).any():
            return True
        return bool(self._has_all_cells(row) and self.ends[row] > self.left + 1)

    def across(self, row: int, shift: int = 0) -> Floats:
        """Give a row's numbers from its first to its last, right of the first column."""
        stop = int(self.ends[row]) if shift else max(self.width, int(self.ends[row]))
        codes = self.grid.codes[row, self.left + 1 - shift : stop]
        numbers = self.numbers[codes[codes != 0]]
        finite = np.flatnonzero(np.isfinite(numbers))
        return numbers[finite[0] : finite[-1] + 1] if len(finite) else numbers[:0]

    def is_axis(self, row: int, shift: int = 0) -> bool:
        return is_monotone(self.across(row, shift))

    def covers(self, row: int) -> bool:
        """Tell whether a row has a text over nearly every column of numbers, or every group."""
        columns = self.left + 1 + np.flatnonzero(self.is_numeric[self.left + 1 : self.width])
        is_filled = self.grid.codes[row, columns if len(columns) else [self.left]] != 0
        if is_filled.mean() > 0.7 or (is_filled[-1] and is_filled.mean() >= 0.5):
            return True
        filled = np.flatnonzero(self.grid.codes[row, self.left : self.width])
        spans = np.diff([*filled, self.width - self.left])
        return bool(len(spans) > 1 and spans[-1] == spans[-2] > 1)

    # Tables

    def segments(self) -> list[Indices]:
        """Group the full rows into tables. A heading, or a gap with a title, begins a new one."""
        full = np.flatnonzero(self.is_full)
        breaks = []
        for position in (np.flatnonzero(np.diff(full) > 1) + 1).tolist():
            if self._begins_table(int(full[position]), full[:position]):
                breaks.append(position)
            if len(breaks) > _MAX_TABLES:
                break
        return np.split(full, breaks)

    def _begins_table(self, row: int, before: Indices) -> bool:
        """Judge a full row by the rows between it and the full ones before it."""
        between = np.arange(before[-1] + 1, row)
        is_blank = self.grid.is_blank[between]
        if is_blank.any():
            has_corner = self.lacks_label(row) and not self.lacks_label(before[-1])
            return has_corner or not self._are_data(between[~is_blank])
        if not self.is_wordy[between].any():
            return False
        # Tell a heading under a few lines of settings from a row of data with stray words.
        could_be_heading = len(before) <= MAX_HEADING_ROWS or len(between) > 1
        is_under_axis = len(before) == 1 and self.is_axis(int(before[0]))
        return could_be_heading and not is_under_axis and not self._are_data(between)

    def _are_data(self, rows: Indices) -> bool:
        return all(map(self.is_data, rows[:20]))

    def data_rows(self, full: Indices, heading: int | None) -> Indices:
        """Add to the full rows those round and among them that are data too."""
        first = self._first_row(int(full[0]), heading)
        last = self._last_row(int(full[-1]))
        return first + np.flatnonzero(~self.grid.is_blank[first : last + 1])

    def _first_row(self, first: int, heading: int | None) -> int:
        if heading is not None:
            return next(filter(self.is_data, range(heading + 1, first)), first)
        # With no heading, the data reach up to a gap or a title.
        while first and self.is_numeric[self.left]:
            if not self.is_data(first - 1) or self.covers(first - 1):
                break
            first -= 1
        return first

    def _last_row(self, last: int) -> int:
        is_blank = self.grid.is_blank
        for row in range(last + 1, len(is_blank)):
            if is_blank[row]:
                following = row + np.flatnonzero(~is_blank[row : row + 3])
                if not (len(following) and self.is_long and self.is_data(int(following[0]))):
                    break
            elif self.is_data(row) or self._continues(row):
                last = row
            else:
                break
        return last

    def _continues(self, row: int) -> bool:
        """Tell whether a row right under the data has a label, and no values or bad ones."""
        has_numeric_labels = bool(self.is_numeric[self.left])
        if self.lacks_label(row) or self.grid.has_numbers[row, self.left] != has_numeric_labels:
            return False
        if self.ends[row] >= self.width:
            return True
        is_phrase = " " in self.grid.text(row, self.left) and not has_numeric_labels
        return self._has_all_cells(row) and not is_phrase and not self.is_long


def _numbers(grid: Grid) -> Floats:
    vocabulary = grid.words
    # Where both marks give a number, they count alike.
    prefers_comma = np.isnan(vocabulary.with_point).sum() > np.isnan(vocabulary.with_comma).sum()
    numbers = vocabulary.numbers("," if prefers_comma else ".")
    return np.where(vocabulary.kinds == Kind.BELOW_LIMIT, np.nan, numbers)


def _first_column(is_filled: Marks) -> int:
    """Find where most of these rows begin, or an earlier column that two of them fill."""
    usual = int(np.median(is_filled.argmax(axis=1)))
    return min(usual, int(np.argmax(is_filled.sum(axis=0) > 1)))


def _ends(is_filled: Marks) -> Indices:
    width = is_filled.shape[1]
    if width > 16:
        return np.where(is_filled.any(axis=1), width - is_filled[:, ::-1].argmax(axis=1), 0)
    # NumPy is slow along the short rows of a long table.
    ends = np.zeros(len(is_filled), np.int8)
    for end, column in enumerate(is_filled.T, 1):
        np.maximum(ends, column * np.int8(end), out=ends)
    return ends
