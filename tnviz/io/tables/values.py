"""The numbers in a table's parts, and what becomes of the cells that hold no plain number."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tnviz._support.errors import InputError
from tnviz._support.types import Floats, Indices
from tnviz._support.wording import and_list, capitalised, counted, shortened
from tnviz.io.tables.cells import Codes
from tnviz.io.tables.decimal_mark import decimal_mark
from tnviz.io.tables.labels import in_base_unit, is_unit
from tnviz.io.tables.numbers import UNCOMPUTED, Kind
from tnviz.io.tables.placement import Part
from tnviz.io.tables.questions import Question
from tnviz.io.tables.units import convert_units

_MISSING_CODES = (99, 99.9, 99.99, 999, 999.9, 999.99, 9999, 9999.9, 99999, 999999)
_MAX_NAMED = 4  # cells in one note
_BELOW_LIMIT = {
    "missing": "Cells below the detection limit are read as missing.",
    "zero": "Cells below the detection limit are read as zero.",
    "half": (
        "A cell below the detection limit becomes half of that limit, or missing if the cell "
        "states no limit."
    ),
}


class _Cell(NamedTuple):
    part: Part
    row: int
    column: int

    @property
    def text(self) -> str:
        return self.part.grid.text(self.row, self.column)

    def among_the_values(self) -> str:
        grid = self.part.grid
        line = capitalised(grid.line(self.row))
        return f'{line} of {grid.name} has "{shortened(self.text, 40)}" among the values.'


class Values:
    """The numbers of several parts, read with one decimal mark.

    Attributes:
        arrays: for each part, its rows × its columns of values.
        notes: on every cell that was not a plain number.
        conversions: each unit that was converted, with the one that it became.
    """

    def __init__(self, parts: Sequence[Part]) -> None:
        self.parts = parts
        self.layout = parts[0].layout
        self._codes: list[Codes] = [part.grid.cells(part.rows, part.values) for part in parts]
        self._kinds = list(map(_kinds_of, parts, self._codes))
        coded = [(part.grid, codes) for part, codes in zip(parts, self._codes, strict=True)]
        self.decimal = self.layout.decimal or decimal_mark(coded)
        self.arrays: list[Floats] = [
            grid.words.numbers(self.decimal)[codes] for grid, codes in coded
        ]
        self.notes = [
            *self._below_limit(),
            *self._text(),
            *self._errors(),
            *self._units(),
            *self._missing_codes(),
        ]
        self.conversions = convert_units(parts, self.arrays)
        self.notes += [f"Values in {old} were converted to {new}." for old, new in self.conversions]

    def _cells(self, kind: Kind) -> tuple[int, list[_Cell]]:
        """Count the cells of a kind, and give the first few."""
        count = 0
        first: list[_Cell] = []
        for part, kinds in zip(self.parts, self._kinds, strict=True):
            is_of_kind = kinds == kind
            if is_of_kind.any():
                count += int(np.count_nonzero(is_of_kind))
                for row, column in np.argwhere(is_of_kind)[: _MAX_NAMED - len(first)]:
                    first.append(_Cell(part, part.rows[row], part.values[column]))
        return count, first

    def _below_limit(self) -> Iterator[str]:
        count, first = self._cells(Kind.BELOW_LIMIT)
        if not count:
            return
        choice = self.layout.below_limit
        if choice == "refuse":
            cell = first[0]
            cause = cell.among_the_values()
            if cell.part.grid.kinds[cell.row, cell.column] != Kind.BELOW_LIMIT:
                cause += ' That cell is marked with "<", which means below a detection limit.'
            raise Question(
                f"{cause} The table has {counted(count, 'cell')} below a detection limit.",
                "below_limit",
                _BELOW_LIMIT,
                'Choose how to read those cells: below_limit="missing", "zero" or "half".',
            )
        without_limit = 0
        for array, kinds in zip(self.arrays, self._kinds, strict=True):
            is_below = kinds == Kind.BELOW_LIMIT
            without_limit += int(np.isnan(array[is_below]).sum())
            array[is_below] = {"missing": np.nan, "zero": 0, "half": array[is_below] / 2}[choice]
        became = choice
        if choice == "half" and without_limit == count:
            became = "missing, as no limit is stated"
        elif choice == "half" and without_limit:
            became = (
                f"half that limit, or missing in the {counted(without_limit, 'cell')} with no "
                "stated limit"
            )
        elif choice == "half":
            became = "half that limit"
        places = self._places(count, first)
        yield f"{counted(count, 'cell')} below a detection limit became {became}: {places}."

    def _text(self) -> Iterator[str]:
        count, first = self._cells(Kind.TEXT)
        if not count:
            return
        for cell in first:
            _check_heading_order(cell.part, cell.row)
        if self.layout.other_text == "refuse":
            cause = first[0].among_the_values()
            if count > 1:
                cause += f" There are {count:,} such cells."
            raise Question(
                cause, "other_text", {"missing": "Text among the values is read as missing."}
            )
        yield f"{counted(count, 'cell')} of text became missing: {self._places(count, first)}."

    def _errors(self) -> Iterator[str]:
        count, first = self._cells(Kind.ERROR)
        if count:
            places = self._places(count, first)
            yield (
                f"{counted(count, 'cell')} with an error or an uncomputed formula became missing: "
                f"{places}."
            )

    def _missing_codes(self) -> Iterator[str]:
        """Ask about a lowest or highest value such as -9999, if it is far from all others."""
        if self.layout.missing_codes == "keep":
            return
        for extreme in (np.fmin, np.fmax):
            code = extreme.reduce([extreme.reduce(array, axis=None) for array in self.arrays])
            if abs(code) not in _MISSING_CODES:
                continue
            others = np.concatenate([array[array != code] for array in self.arrays])
            is_far = not (5 * np.abs(others) > abs(code)).any()
            is_only_negative = code < 0 and not (others < 0).any()
            if not is_far and not is_only_negative:
                continue
            cells = counted(sum(array.size for array in self.arrays) - others.size, "cell")
            if self.layout.missing_codes == "refuse":
                raise Question(
                    f"{code:g}, in {cells}, is far from all other values. That number could be a "
                    "code for a missing value.",
                    "missing_codes",
                    {"missing": f"{code:g} is missing.", "keep": f"{code:g} is a value."},
                )
            for array in self.arrays:
                array[array == code] = np.nan
            yield f"{cells} with the value {code:g} became missing."

    def _units(self) -> Iterator[str]:
        """Name the units that the values are typed with, and settle those with marks."""
        units: dict[str, None] = {}
        marked: list[_Cell] = []
        n_marked = 0
        for part, codes, kinds, array in zip(
            self.parts, self._codes, self._kinds, self.arrays, strict=True
        ):
            for column in np.flatnonzero((kinds == Kind.QUANTITY).any(axis=0)).tolist():
                usual, rows = _usual_unit(part, codes[:, column], kinds[:, column])
                units[usual] = None
                n_marked += len(rows)
                for row in rows[: _MAX_NAMED - len(marked)]:
                    marked.append(_Cell(part, part.rows[row], part.values[column]))
                if self.layout.marked_numbers == "missing":
                    array[rows, column] = np.nan
        if marked:
            yield self._on_marked_numbers(n_marked, marked)
        named = [unit for unit in units if unit]
        if named:
            noun = "a unit" if len(named) == 1 else "units"
            if any(len(unit) == 1 and not is_unit(unit) for unit in named):
                noun += " or a flag"
            yield f"The values are written with {noun}: {and_list(named)}."

    def _on_marked_numbers(self, count: int, first: Sequence[_Cell]) -> str:
        """Ask about numbers with a flag or a unit that their column lacks, or give a note."""
        choice = self.layout.marked_numbers
        if choice != "refuse":
            outcome = "became missing" if choice == "missing" else "kept only the number"
            cells = counted(count, "cell")
            return (
                f"{cells} with a flag (such as *) or a different unit {outcome}: "
                f"{self._places(count, first)}."
            )
        cell = first[0]
        grid = cell.part.grid
        mark = grid.words.units[grid.codes[cell.row, cell.column]]
        answers = {
            "missing": "A number with a flag (such as *) or a different unit is read as missing."
        }
        if not is_unit(mark):
            answers = {
                "keep": "The number is kept, and the flag beside it (such as *) is ignored."
            } | answers
        cause = (
            f"{cell.among_the_values()} The other values in the same column lack the unit or flag "
            "(such as *) that follows this number."
        )
        raise Question(cause, "marked_numbers", answers)

    def _places(self, count: int, first: Sequence[_Cell]) -> str:
        are_several = len({part.grid for part in self.parts}) > 1
        places = []
        for cell in first:
            grid = cell.part.grid
            text = cell.text.strip("()") if cell.text == UNCOMPUTED else shortened(cell.text, 20)
            place = f"{text} at {grid.cell(cell.row, cell.column)}"
            places.append(f"{place} of {grid.name}" if are_several else place)
        if count > len(first):
            places.append(f"and {count - len(first):,} more")
        return "; ".join(places)


def _kinds_of(part: Part, codes: Codes) -> NDArray[np.int8]:
    """Give the kind of each value. A "<" in a column of its own marks the value beside it."""
    grid = part.grid
    kinds = grid.words.kinds[codes]
    is_less = grid.words.matches("^[<≤]$")
    if not is_less.any():
        return kinds
    labels = [line.at for line in part.label_columns]
    for column in np.setdiff1d(np.arange(grid.shape[1]), [*part.values, *labels]):
        is_marked = is_less[grid.codes[part.rows, column]]
        # It marks the next column of values, or the last if it stands after them all.
        marked = min(int(np.searchsorted(part.values, column)), len(part.values) - 1)
        kinds[is_marked, marked] = Kind.BELOW_LIMIT
    return kinds


def _usual_unit(part: Part, codes: Codes, kinds: NDArray[np.int8]) -> tuple[str, Indices]:
    """Give the unit of most numbers in a column, or "". List the rows that have a mark.

    Another known unit beside a known one is no mark, but a matter for `convert_units`.
    """
    rows = np.flatnonzero(kinds == Kind.QUANTITY)
    units = [part.grid.words.units[code] for code in codes[rows].tolist()]
    usual = ""
    if len(rows) >= np.count_nonzero(kinds == Kind.NUMBER):
        usual = Counter(units).most_common(1)[0][0]
    unmarked = {usual}
    if in_base_unit(usual):
        unmarked |= set(filter(in_base_unit, set(units)))
    return usual, rows[[unit not in unmarked for unit in units]]


def _check_heading_order(part: Part, row: int) -> None:
    """Refuse tables that were joined with their columns in different orders."""
    if part.heading_row is None:
        return
    grid = part.grid
    if sorted(grid.codes[row]) == sorted(grid.codes[part.heading_row]):
        raise InputError(
            f"{capitalised(grid.line(row))} of {grid.name} repeats the headings in another order. "
            "Save each table as a file of its own, and give them together."
        )
