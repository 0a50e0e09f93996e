"""Which rows above the values label or describe the columns, and what the modes are called."""

from dataclasses import dataclass

import numpy as np

from tnviz._support.types import Indices
from tnviz.io.tables.cells import Codes
from tnviz.io.tables.labels import has_order, is_unit, name_and_unit
from tnviz.io.tables.layout import DESCRIPTOR, LABELS, Line
from tnviz.io.tables.numbers import Kind
from tnviz.io.tables.placement import filled, heading_codes
from tnviz.io.tables.proposals import words
from tnviz.io.tables.proposals.frame import Frame, is_monotone


@dataclass(frozen=True)
class Headings:
    """The rows above a table's data.

    Attributes:
        main: the one that tells the columns apart best, or None.
        named: the one that names the label columns, by which they are found again.
        texts: each column's heading in `main`.
        names: each column's name, with its unit.
    """

    frame: Frame
    main: int | None
    named: int | None
    texts: list[str]
    names: list[str]

    @classmethod
    def of(cls, frame: Frame) -> "Headings":
        main = _main_row(frame)
        count = frame.grid.shape[1]
        if main is None:
            return cls(frame, None, None, [""] * count, [""] * count)
        texts = frame.heading_texts(main)
        named = main
        # pandas and others name the label columns on a row of their own, below the headings.
        for row in frame.headings:
            is_only_names = not heading_codes(frame.grid, row, frame.shift)[
                _numeric(frame)[-1:]
            ].any()
            if row > main and is_only_names and frame.grid.codes[row, frame.left]:
                named = row
        names = [own or other for own, other in zip(frame.heading_texts(named), texts, strict=True)]
        if not names[frame.left]:
            corners = (frame.heading_texts(row)[frame.left] for row in frame.headings if row > main)
            names[frame.left] = next(filter(None, corners), "")
        for row in (each for each in frame.headings if each > main and _holds_units(frame, each)):
            units = [text.strip("()[]-") for text in frame.heading_texts(row)]
            for at in np.flatnonzero(frame.is_numeric):
                names[at] = _with_unit(names[at], units[at])
        return cls(frame, main, named, texts, names)

    def lines(self, values: Indices, label_columns: list[int]) -> list[Line]:
        """Give the roles of the rows, for these columns of values."""
        frame = self.frame
        if self.main is None:
            return []
        main = self._line(self.main, values, label_columns, "column")
        if len(values) < 2:
            return [main]
        lines, combined = [main], self._codes(main, values).astype(np.int64)
        describing = []
        for row in (each for each in frame.headings[::-1] if each != self.main):
            line = self._line(row, values, label_columns, "group")
            codes = self._codes(line, values)
            if not codes.all() or len(set(codes.tolist())) < 2:
                continue
            finer = np.unique(combined * (codes.max() + 1) + codes, return_inverse=True)[1]
            if finer.max() + 1 > len(set(combined.tolist())):
                lines.append(line)
                combined = finer
            elif not _holds_units(frame, row) and self._is_descriptive(line, values):
                describing.append(line)
        # A row that only repeats "Intensity" labels nothing, once another tells the columns apart.
        if len(lines) > 1 and len(set(self._codes(main, values).tolist())) == 1:
            lines.remove(main)
        lines.sort(key=lambda line: line.at)
        owner = lines[-1].mode if main not in lines else main.mode
        if len(lines) == 1:
            lines += [Line(d.at, DESCRIPTOR, d.name, of=owner, fill=d.fill) for d in describing]
        return lines

    def _line(self, row: int, values: Indices, label_columns: list[int], unnamed: str) -> Line:
        frame = self.frame
        own = heading_codes(frame.grid, row, frame.shift)[values]
        is_sparse = np.count_nonzero(own) <= len(own) / 2 and len(own) > 1
        corners = [
            text for at, text in enumerate(frame.heading_texts(row)) if at in label_columns and text
        ]
        corner = corners[-1] if corners else ""
        if is_sparse and not own[0]:  # the corner labels the first group
            corner = ""
        if row == self.named and not self.corner_names_columns(values, label_columns):
            corner = ""
        if "/" in (pair := self.corner_pair(label_columns)) and row == self.main:
            corner = pair.partition("/")[2]
        return Line(row, LABELS, corner.rstrip(":") or unnamed, fill=bool(is_sparse))

    def _codes(self, line: Line, values: Indices) -> Codes:
        codes = heading_codes(self.frame.grid, line.at, self.frame.shift)
        if not line.fill:
            return codes[values]
        is_grouped = self.frame.grid.codes[line.at, values[0]] == 0
        return filled(np.where((np.arange(len(codes)) < values[0]) & ~is_grouped, 0, codes))[values]

    def _is_descriptive(self, line: Line, values: Indices) -> bool:
        """Tell a row that says something of each column from a title or a line of settings."""
        count = np.count_nonzero(heading_codes(self.frame.grid, line.at, self.frame.shift)[values])
        has_name = line.name != "group"
        return bool(count == len(values) if has_name else line.fill and count > 1)

    def corner_pair(self, label_columns: list[int]) -> str:
        """Give a corner such as "Em/Ex", which names both modes of a matrix, or else ""."""
        corner = self.texts[label_columns[0]].replace("\\", "/") if len(label_columns) == 1 else ""
        first, _, second = (part.strip() for part in corner.partition("/"))
        is_pair = min(len(first), len(second)) > 1 and "/" not in second
        is_pair &= "(" not in first or ")" in first
        return f"{first}/{second}" if is_pair and not is_unit(corner) else ""

    def corner_names_columns(self, values: Indices, label_columns: list[int]) -> bool:
        """Tell whether a corner such as "Time (s)" speaks of the numbers beside it."""
        frame = self.frame
        if len(label_columns) != 1 or frame.is_numeric[label_columns[0]] or self.main != self.named:
            return False
        corner, down = (
            self.texts[label_columns[0]],
            frame.grid.codes[frame.rows[:20], label_columns[0]],
        )
        is_axis = words.names_time(corner) or corner.lower().startswith("wavelength")
        are_times = all(
            ":" in text or text[:1].isdigit() for text in frame.grid.texts(down[down != 0])
        )
        return is_axis and not are_times and has_order([self.texts[at] or "-" for at in values])


def _with_unit(name: str, unit: str) -> str:
    lacks_unit = name and not name_and_unit(name)[1]
    return f"{name} ({unit})" if lacks_unit and unit not in ("", name) else name


def _numeric(frame: Frame) -> Indices:
    """List the columns of numbers, less the first if there are others."""
    found = np.flatnonzero(frame.is_numeric[: frame.width])
    return found[found > frame.left] if found[-1] > frame.left else found


def _holds_units(frame: Frame, row: int) -> bool:
    texts = [frame.heading_texts(row)[at] for at in np.flatnonzero(frame.is_numeric)[:50]]
    given = [text.strip("()[]") for text in texts if text.strip("-")]
    are_numbers = frame.grid.has_numbers[row].any()
    is_bracketed = all(text[0] in "([" for text in texts if text)
    return not are_numbers and (is_bracketed or any(map(is_unit, given)) or len(set(given)) < 2)


def _main_row(frame: Frame) -> int | None:
    """Choose the row that labels the columns: ordered numbers, or else distinct names."""
    columns, scores = _numeric(frame), {}
    for row in frame.headings:
        codes = heading_codes(frame.grid, row, frame.shift)[columns]
        given = codes[codes != 0]
        if not len(given):
            continue
        numbers = frame.numbers[given]
        numbers = numbers[np.argmax(np.isfinite(numbers)) :]
        is_counter = np.array_equal(numbers, np.arange(len(numbers)) + 1)
        are_distinct = len(set(given.tolist())) == len(given)
        is_wordy = bool((frame.grid.words.kinds[given] == Kind.TEXT).all())
        is_axis = is_monotone(numbers) and len(numbers) >= 2
        is_unit_row = row != frame.headings[0] and _holds_units(frame, row)
        span = np.count_nonzero(frame.grid.codes[row, frame.left : frame.width])
        scores[row] = (
            len(given) > 0.7 * len(columns),
            (are_distinct and not is_unit_row) or len(columns) == 1,
            is_axis and not is_counter,
            is_wordy and are_distinct,
            len(set(given.tolist())),
            span if len(columns) < 3 else 0,
            not is_unit_row,
            # Of two rows of names the upper one is the heading, unless it is a setting.
            -row
            if span >= frame.width - frame.left - 1 and len(columns) > 1
            else row - 10**9 * is_unit_row,
        )
    return max(scores, key=scores.__getitem__, default=None)
