"""Which rows above the values label or describe the columns, and what the modes are called."""

from dataclasses import dataclass

import numpy as np

from tnviz._support.types import Indices
from tnviz.io.tables.cells import filled
from tnviz.io.tables.labels import has_order, is_monotone, is_unit, name_and_unit
from tnviz.io.tables.layout import COLUMN, DESCRIPTOR, LABELS, Line
from tnviz.io.tables.numbers import Kind
from tnviz.io.tables.proposals import words
from tnviz.io.tables.proposals.frame import Frame

_GROUP = "group"  # the name of a further row of headings that has none


@dataclass(frozen=True)
class Headings:
    """The rows above a table's data.

    Attributes:
        main: the one that tells the columns apart best, or None.
        named: the one that names the label columns, by which they are found again.
        texts: each column's heading in `main`.
        names: each column's name, with its unit.
        merged: the row above `main` whose first cells name the label columns, as merged cells do.
    """

    frame: Frame
    main: int | None
    named: int | None
    texts: list[str]
    names: list[str]
    merged: int | None = None

    @classmethod
    def of(cls, frame: Frame) -> "Headings":
        main = _main_row(frame)
        if main is None:
            empty = [""] * frame.grid.shape[1]
            return cls(frame, None, None, empty, empty)
        texts = frame.heading_texts(main)
        below = [row for row in frame.headings if row > main]
        # pandas and others name the label columns on a row of their own, below the headings.
        named = max([main, *(row for row in below if _only_names_labels(frame, row))])
        names = [own or other for own, other in zip(frame.heading_texts(named), texts, strict=True)]
        if not names[frame.left]:
            corners = (frame.heading_texts(row)[frame.left] for row in below)
            names[frame.left] = next(filter(None, corners), "")
        merged = None
        if not names[frame.left] and _has_merged_corner(frame, main):
            merged = main - 1
            for column, text in enumerate(frame.heading_texts(merged)):
                if not frame.is_numeric[column] or not texts[column]:
                    names[column] = text or names[column]
        for row in below:
            if _holds_units(frame, row):
                units = [text.strip("()[]-") for text in frame.heading_texts(row)]
                for column in np.flatnonzero(frame.is_numeric).tolist():
                    names[column] = _with_unit(names[column], units[column])
        return cls(frame, main, named, texts, names, merged)

    def lines(self, values: Indices, label_columns: list[int]) -> list[Line]:
        """Give the roles of the rows, for these columns of values."""
        if self.main is None:
            return []
        main = self._line(self.main, values, label_columns, COLUMN)
        if len(values) < 2:
            return [main]
        labels = [main]
        describing = []
        combinations = self._codes(main, values).astype(np.int64)
        is_main_constant = _count_distinct(combinations) == 1
        for row in self.frame.headings[::-1]:
            if row == self.main:
                continue
            line = self._line(row, values, label_columns, _GROUP)
            codes = self._codes(line, values)
            if not codes.all() or _count_distinct(codes) < 2:
                continue
            finer = np.unique(combinations * (codes.max() + 1) + codes, return_inverse=True)[1]
            if _count_distinct(finer) > _count_distinct(combinations):
                labels.append(line)
                combinations = finer
            elif not _holds_units(self.frame, row) and self._is_descriptive(line, values):
                describing.append(line)
        # A row that only repeats "Intensity" labels nothing, once another tells the columns apart.
        if len(labels) > 1 and is_main_constant:
            labels.remove(main)
        if len(labels) > 1:
            return sorted(labels, key=lambda line: line.at)
        mode = labels[0].mode
        return labels + [
            Line(line.at, DESCRIPTOR, line.name, of=mode, fill=line.fill) for line in describing
        ]

    def _line(self, row: int, values: Indices, label_columns: list[int], unnamed: str) -> Line:
        own = self.frame.heading_codes(row)[values]
        is_sparse = len(own) > 1 and 2 * np.count_nonzero(own) <= len(own)
        name = self._corner(row, values, label_columns)
        if is_sparse and not own[0]:  # the corner labels the first group
            name = ""
        pair = self.corner_pair(label_columns)
        if pair and row == self.main:
            name = pair[1]
        return Line(row, LABELS, name.rstrip(":") or unnamed, fill=bool(is_sparse))

    def _corner(self, row: int, values: Indices, label_columns: list[int]) -> str:
        """Give the text before a row's headings, unless it names a column."""
        if row == self.merged:
            return ""
        texts = self.frame.heading_texts(row)
        if row == self.main and self.merged is not None:
            return next(filter(words.names_an_axis, texts[: values[0]]), "")
        if row == self.named and not self.corner_names_columns(values, label_columns):
            return ""
        return next((texts[column] for column in sorted(label_columns)[::-1] if texts[column]), "")

    def _codes(self, line: Line, values: Indices) -> Indices:
        codes = self.frame.heading_codes(line.at)
        if not line.fill:
            return codes[values]
        if self.frame.grid.codes[line.at, values[0]]:  # so the corner labels no group
            codes = np.where(np.arange(len(codes)) < values[0], 0, codes)
        return filled(codes)[values]

    def _is_descriptive(self, line: Line, values: Indices) -> bool:
        """Tell a row that says something of each column from a title or a line of settings."""
        count = np.count_nonzero(self.frame.heading_codes(line.at)[values])
        if line.name == _GROUP:
            return bool(line.fill and count > 1)
        return bool(count == len(values))

    def corner_pair(self, label_columns: list[int]) -> tuple[str, str] | None:
        """Give the names in a corner such as "Em/Ex", which names both modes of a matrix."""
        if len(label_columns) != 1:
            return None
        corner = self.texts[label_columns[0]].replace("\\", "/")
        pieces = [piece.strip() for piece in corner.split("/")]
        if len(pieces) != 2 or min(map(len, pieces)) < 2 or is_unit(corner):
            return None
        is_in_brackets = "(" in pieces[0] and ")" not in pieces[0]
        return None if is_in_brackets else (pieces[0], pieces[1])

    def corner_names_columns(self, values: Indices, label_columns: list[int]) -> bool:
        """Tell whether a corner such as "Time (s)" speaks of the numbers beside it."""
        frame = self.frame
        if len(label_columns) != 1 or frame.is_numeric[label_columns[0]] or self.main != self.named:
            return False
        if not words.names_an_axis(self.texts[label_columns[0]]):
            return False
        down = frame.grid.codes[frame.rows[:20], label_columns[0]]
        labels = frame.grid.texts(down[down != 0])
        are_times = all(":" in text or text[:1].isdigit() for text in labels)
        return not are_times and has_order([self.texts[column] or "-" for column in values])


def _count_distinct(codes: Indices) -> int:
    return len(set(codes.tolist()))


def _with_unit(name: str, unit: str) -> str:
    lacks_unit = name and not name_and_unit(name)[1]
    return f"{name} ({unit})" if lacks_unit and unit not in ("", name) else name


def _numeric(frame: Frame) -> Indices:
    """List the columns of numbers, less the first if there are others."""
    columns = np.flatnonzero(frame.is_numeric[: frame.width])
    return columns[columns > frame.left] if columns[-1] > frame.left else columns


def _only_names_labels(frame: Frame, row: int) -> bool:
    heads_last_column = frame.heading_codes(row)[_numeric(frame)[-1]]
    return bool(frame.grid.codes[row, frame.left]) and not heads_last_column


def _has_merged_corner(frame: Frame, main: int) -> bool:
    """Tell whether the row above the main one begins with a name for the first column."""
    row = main - 1
    if row not in frame.headings or not frame.heading_codes(row)[frame.left]:
        return False
    first_value = _numeric(frame)[0]
    if not frame.heading_codes(row)[first_value]:  # a title, or the label of the first group
        return False
    corner = frame.heading_texts(row)[frame.left]
    if corner.endswith(":"):  # a setting
        return False
    # "Time (s)" before a row of numbers names those.
    return not (words.names_time(corner) and frame.grid.has_numbers[row, first_value])


def _holds_units(frame: Frame, row: int) -> bool:
    if frame.grid.has_numbers[row].any():
        return False
    texts = frame.grid.texts(frame.heading_codes(row)[np.flatnonzero(frame.is_numeric)[:50]])
    given = [text.strip("()[]") for text in texts if text.strip("-")]
    are_bracketed = all(text[0] in "([" for text in texts if text)
    return are_bracketed or any(map(is_unit, given)) or len(set(given)) < 2


def _main_row(frame: Frame) -> int | None:
    """Choose the row that labels the columns: ordered numbers, or else distinct names."""
    columns = _numeric(frame)
    rows = [row for row in frame.headings if frame.heading_codes(row)[columns].any()]
    return max(rows, key=lambda row: _merit(frame, row, columns), default=None)


def _merit(frame: Frame, row: int, columns: Indices) -> tuple[int, ...]:
    """Rate a row as the headings of these columns. An earlier entry outweighs all later ones."""
    codes = frame.heading_codes(row)[columns]
    codes = codes[codes != 0]
    numbers = frame.numbers[codes]
    numbers = numbers[np.argmax(np.isfinite(numbers)) :]
    is_counter = np.array_equal(numbers, np.arange(len(numbers)) + 1)
    are_distinct = _count_distinct(codes) == len(codes)
    are_words = bool((frame.grid.words.kinds[codes] == Kind.TEXT).all())
    holds_units = row != frame.headings[0] and _holds_units(frame, row)
    n_filled = int(np.count_nonzero(frame.grid.codes[row, frame.left : frame.width]))
    spans_table = len(columns) > 1 and n_filled >= frame.width - frame.left - 1
    return (
        len(codes) > 0.7 * len(columns),
        (are_distinct and not holds_units) or len(columns) == 1,
        is_monotone(numbers) and not is_counter,
        are_words and are_distinct,
        _count_distinct(codes),
        n_filled if len(columns) < 3 else 0,
        not holds_units,
        # Of two rows of names the upper one is the heading, unless it is a setting.
        -row if spans_table else row,
    )
