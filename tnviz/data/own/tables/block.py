"""Finds a table's block of numbers and its heading, among lines of settings, units and remarks."""

import re
import unicodedata
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tnviz.checks import Floats, Indices, counted, shortened
from tnviz.data.own.names import readable
from tnviz.data.own.tables.cells import Cells
from tnviz.data.own.tables.numbers import MISSING, readings, resolved
from tnviz.errors import InputError
from tnviz.imports import late_import

Marks = NDArray[np.bool_]
_MOST_HEADING_LINES = 8
_TOTAL = re.compile(r"((grand )?totals?|sum|mean|average):?", re.IGNORECASE)


class NoTable(InputError):
    """A file or a sheet holds no block of numbers."""


@dataclass(frozen=True)
class Block:
    """The rows of a table below its heading.

    Attributes:
        heading, units: a text for each column, which may be empty. Bare numbers have no heading.
        numbers: NaN where a cell holds no number.
        is_text: where a cell holds neither a number nor a mark for a missing one.
        lines: each row's line in the file, from 1.
    """

    name: str
    heading: list[str] | None
    heading_numbers: Floats
    units: list[str]
    cells: Cells
    numbers: Floats
    is_text: Marks
    lines: Indices
    notes: list[str]

    def values(self, columns: list[int]) -> Floats:
        """Give those columns' numbers, and refuse any text among them."""
        for row, at in (places := np.argwhere(self.is_text[:, columns]))[:1]:
            found = shortened(readable(self.cells[row, columns[at]]), 40)
            raise InputError(
                f'{self.where(row)} has "{found}" among the values. Make it a number, or leave it '
                "empty to mark it as missing."
                + f" There are {len(places):,} such cells."
                * (len(places) > 1)
            )
        return self.numbers[:, columns]

    def where(self, row: int) -> str:
        return f"Line {self.lines[row]:,} of {self.name}"


def find_block(cells: Cells, name: str, decimal: str | None) -> Block:
    codes, typed = late_import("pandas").factorize(cells.ravel())
    codes, texts = (
        codes.reshape(cells.shape),
        [unicodedata.normalize("NFC", t.strip()) for t in typed],
    )
    cells, both = np.array(texts, object)[codes], readings(texts)
    lines, used = (np.flatnonzero(np.any(cells != "", axis=axis)) for axis in (1, 0))
    cells, codes = cells[np.ix_(lines, used)], codes[np.ix_(lines, used)]
    is_number = np.isfinite(np.fmin(*both.T))[codes]
    is_text = ~is_number & np.array([text.lower() not in MISSING for text in texts], bool)[codes]
    if (is_number.sum(axis=1) > 0).sum() < 2 or cells.shape[1] < 2:
        raise NoTable(f"{name} holds no table of numbers with at least two rows and two columns.")

    grid = _Grid(cells, is_number, is_text, np.fmin(*both.T)[codes], lines)
    top, shift, rows = grid.layout()
    if len(rows) < 2:
        raise NoTable(f"{name} holds no table of numbers with at least two rows and two columns.")
    heading = np.full(cells.shape[1], "", object) if top is None else np.roll(cells[top], shift)
    # A heading may be repeated where tables were joined.
    rows = rows[~((cells[rows] == heading).all(axis=1) & is_text[rows].any(axis=1))]
    columns = np.flatnonzero((cells[rows] != "").any(axis=0) | (heading != ""))
    within = np.union1d(codes[rows], codes[top] if top is not None else codes[rows[0]])
    numbers = np.full(len(texts), np.nan)
    numbers[within] = resolved(both[within], [texts[at] for at in within], decimal, name)
    heading_numbers, units = np.full(cells.shape[1], np.nan), np.full(cells.shape[1], "", object)
    if top is not None:
        heading_numbers = np.roll(numbers[codes[top]], shift)
        if top + 1 < rows[0] and not is_number[top + 1].any():
            units = cells[top + 1]
    below = len(cells) - 1 - rows[-1]
    note = f"Left out {counted(below, 'line')} below the table, from line {lines[rows[-1]] + 2:,}."
    notes = [note] * bool(below)
    # Merged cells and pivot tables name a group of rows only in its first.
    for at in columns[:-2] if top is not None else ():
        is_named = cells[rows, at] != ""
        if not is_named[0] or is_named.mean() > 0.5:
            break
        above = rows[is_named][np.cumsum(is_named) - 1]
        for each in (cells, codes, is_text):
            each[rows, at] = each[above, at]
        notes.append(f"Each empty cell under {readable(heading[at])!r} took the label above it.")
    body = np.ix_(rows, columns)
    return Block(
        name,
        None if top is None else list(map(readable, heading[columns])),
        heading_numbers[columns],
        [readable(unit).strip("()[]-") for unit in units[columns]],
        cells[body],
        numbers[codes[body]],
        is_text[body],
        lines[rows] + 1,
        notes,
    )


class _Grid:
    """The cells that are left without empty lines and columns, and what each row looks like."""

    def __init__(
        self, cells: Cells, is_number: Marks, is_text: Marks, numbers: Floats, lines: Indices
    ) -> None:
        self.cells, self.numbers, self.lines = cells, numbers, lines
        self.is_filled = cells != ""
        self.widths = cells.shape[1] - self.is_filled[:, ::-1].argmax(axis=1)
        self.has_numbers: Marks = is_number.sum(axis=1) > 0
        # The table is as wide as the rows that hold most of the numbers.
        self.width = int(np.bincount(self.widths, is_number.sum(axis=1)).argmax())
        self.is_wide = self.widths >= self.width
        typical = (self.widths == self.width) & self.has_numbers
        self.is_numeric = is_number[typical].sum(axis=0) > is_text[typical].sum(axis=0)
        self.left = int(self.is_filled[typical].any(axis=0).argmax())
        self.has_values = is_number[:, self.is_numeric].any(axis=1)
        self.is_clean = ~is_text[:, self.is_numeric].any(axis=1)
        self.is_data = self.is_clean & self.is_filled[:, self.left] & self.has_numbers

    def layout(self) -> tuple[int | None, int, Indices]:
        """Give the heading's row, how far right it must move, and the rows of data."""
        solid = self.is_data & self.is_wide & self.has_values
        if not len(firsts := np.flatnonzero(solid & np.append(self.has_numbers[1:], False))):
            return None, 0, firsts
        first, last = firsts[0], np.flatnonzero(self.is_wide & self.has_values)[-1]
        # Rows whose last values are missing are narrower. Remarks stand apart, or look different.
        while last + 1 < len(self.cells) and self._continues(last + 1):
            last += 1
        while (
            last > first and _TOTAL.fullmatch(self.cells[last, self.left]) and self._is_sole(last)
        ):
            last -= 1
        top, shift = self._heading(first, self.widths[first : last + 1].max())
        start = first if top is None else top + 1
        while start < first and not self._is_row(start):
            start += 1
        return top, shift, np.arange(start, last + 1)

    def _continues(self, row: int) -> bool:
        is_next = self.lines[row] == self.lines[row - 1] + 1
        return bool(is_next and self.is_data[row]) or self._has_known_label(row)

    def _has_known_label(self, row: int) -> bool:
        label = self.cells[row, self.left]
        return bool(label and label in self.cells[self.is_data & self.is_wide, self.left])

    def _is_sole(self, row: int) -> bool:
        """Tell whether no other row has this one's label, as in a matrix but not a long table."""
        return bool((self.cells[:, self.left] == self.cells[row, self.left]).sum() == 1)

    def _is_row(self, row: int) -> bool:
        """Tell a row of data, even one with a stray word, from a further line of the heading."""
        is_mostly_numbers = 2 * np.isfinite(self.numbers[row]).sum() >= self.is_numeric.sum()
        has_label = np.isfinite(self.numbers[row, self.left]) or not self.is_numeric[self.left]
        return bool(
            self.is_data[row] or (has_label and is_mostly_numbers) or self._has_known_label(row)
        )

    def _heading(self, first: int, width: int) -> tuple[int | None, int]:
        """Find the row that labels the columns: by choice one of rising or falling numbers."""
        value_columns = np.flatnonzero(self.is_numeric[self.left + 1 :]) + self.left + 1

        def names_all(row: int) -> bool:
            named = self.cells[row, value_columns]
            return bool(self.widths[row] >= width and (named != "").all())

        above = [row for row in range(first) if names_all(row)][-_MOST_HEADING_LINES:]
        for row in above:
            if self._is_axis(self.numbers[row, self.left + 1 : self.widths[row]]):
                return row, 0
        # R, and any file with spaces between its cells, leaves the corner out.
        is_short = first > 0 and self.widths[first - 1] == width - 1
        labels = self.cells[first:, self.left][self.is_data[first:]]
        is_short &= 2 * len(set(labels)) > len(labels)  # or it is a row without its last value
        if is_short and self._is_axis(self.numbers[first - 1, self.left : width - 1]):
            return first - 1, 1
        words = [r for r in above if len(set(self.cells[r, value_columns])) == len(value_columns)]
        words = [row for row in words or above if not self._is_row(row)]
        words = [row for row in words if self.widths[row] == width] or words[-1:]
        # A corner that passes for a row's label leaves the heading among the data.
        down = self.numbers[first + 1 :, self.left]
        has_labels = not self.is_numeric[self.left] or self._is_axis(down[np.isfinite(down)])
        is_own = has_labels and self._is_axis(self.numbers[first, self.left + 1 : width])
        is_own &= self.is_numeric[self.left] or not (first and self._has_known_label(first - 1))
        is_own &= self.is_numeric[self.left] or self._is_sole(first)
        is_apart = first > 0 and self.lines[first] - self.lines[first - 1] > 1
        if is_own and (words[-1:] != [first - 1] or is_apart):
            return first, 0
        if words:
            while len(words) > 1 and self.lines[words[-1]] == self.lines[words[-2]] + 1:
                words.pop()  # units stand below the names
            return words[-1], 0
        is_full = self.is_filled[first - 1, self.left : width - 1].all()
        if is_short and is_full and not self.has_numbers[first - 1]:
            return first - 1, 1
        return None, 0

    @staticmethod
    def _is_axis(numbers: Floats) -> bool:
        """Tell whether the last numbers, after any words, only rise or only fall."""
        numbers = numbers[np.argmax(np.isfinite(numbers)) :] if numbers.size else numbers
        steps = np.diff(numbers)
        return bool(len(steps) > 0 and ((steps > 0).all() or (steps < 0).all()))
