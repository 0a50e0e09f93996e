"""The numbers in a table's parts, and the checks of the lines that hold them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from tnviz._support.errors import InputError
from tnviz._support.types import Floats, Indices
from tnviz._support.wording import and_list, capitalised, counted, shortened
from tnviz.io.tables.cells import Codes, count_in_rows
from tnviz.io.tables.layout import IGNORED, LABELS
from tnviz.io.tables.numbers import UNCOMPUTED, Kind, Marks
from tnviz.io.tables.placement import Part
from tnviz.io.tables.questions import Question
from tnviz.io.tables.units import convert_units

_MISSING_CODES = (99, 99.9, 99.99, 999, 999.9, 999.99, 9999, 9999.9, 99999, 999999)
_BELOW_LIMIT = {
    "missing": "Cells below the detection limit are missing.",
    "zero": "Cells below the detection limit are zero.",
    "half": "Cells below the detection limit are half of it, or missing if they state none.",
}


def checked_part(part: Part) -> Part:
    """Ask about lines with too few or too many cells, and about values without a label."""
    part = _with_even_lines(part)
    grid, is_skipping = part.grid, part.layout.unlabelled == "skip"
    for line in part.columns:
        if line.role == LABELS and not (has_label := part.down(line) != 0).all():
            if not is_skipping:
                where = capitalised(grid.line(part.rows[~has_label][0]))
                raise Question(
                    f"{where} of {grid.name} has no label under {line.heading or line.name!r}.",
                    "unlabelled",
                    {"skip": "Rows without a label are left out."},
                )
            part = replace(part, rows=part.rows[has_label])
    for line in part.headings:
        if line.role == LABELS and len(part.values) > 1:
            has_label = part.across(line) != 0
            if not has_label.all() and not is_skipping:
                cell = grid.cell(line.at, part.values[~has_label][0] - part.layout.heading_shift)
                raise Question(
                    f"The heading at {cell} of {grid.name} is empty, but has values under it.",
                    "unlabelled",
                    {"skip": "Columns without a heading are left out."},
                )
            part = replace(part, values=part.values[has_label])
    if not len(part.rows) or not len(part.values):
        raise InputError(f"No value in {grid.name} has all its labels.")
    return part


def _with_even_lines(part: Part) -> Part:
    grid = part.grid
    if grid.lengths is None or part.layout.group_width:
        return part
    lengths = grid.lengths[part.rows]
    needed = 1 + max([part.values[0], *(line.at for line in part.columns if line.role == LABELS)])
    usual = max(int(np.bincount(lengths, lengths).argmax()), needed)
    if part.heading_row is not None:  # most lines may have lost their empty ends
        headed = np.flatnonzero(grid.codes[part.heading_row]) + part.layout.heading_shift
        usual = max(usual, 1 + int(headed.max(initial=0)))
    within = part.values[part.values < usual]
    is_short = lengths <= max(within[-1], needed - 1)
    is_long = _has_surplus(part, usual, within)
    is_faulty = is_long if part.layout.uneven_lines == "pad" else is_short | is_long
    if not is_faulty.any():
        return part
    if part.layout.uneven_lines == "skip":
        return replace(part, rows=part.rows[~is_faulty], values=within)

    first, count = int(np.flatnonzero(is_faulty)[0]), int(is_faulty.sum())
    cause = (
        f"{capitalised(grid.line(part.rows[first]))} of {grid.name} has "
        f"{counted(int(lengths[first]), 'cell')}, but the table has {usual:,} columns. Its values "
        "may be in the wrong ones."
    )
    if count > 1:
        cause += f" There are {count:,} such lines."
    answers = {"skip": "Lines with too few or too many cells are left out."}
    if not is_long.any():
        answers["pad"] = "A short line lacks its last cells, which are missing."
    raise Question(cause, "uneven_lines", answers)


def _has_surplus(part: Part, usual: int, values: Indices) -> Marks:
    """Mark the lines that run past the table, unless with a mere remark."""
    grid, is_long = part.grid, np.zeros(len(part.rows), bool)
    if grid.shape[1] <= usual:
        return is_long
    longer = np.flatnonzero(count_in_rows(grid.codes[:, usual:] != 0)[part.rows])
    rows = part.rows[longer]
    ignored = [line.at for line in part.columns if line.role == IGNORED]
    beyond = np.setdiff1d(np.arange(usual, grid.shape[1]), ignored)
    has_number_beyond = grid.has_numbers[np.ix_(rows, beyond)].any(axis=1)
    has_text_within = (grid.kinds[np.ix_(rows, values)] == Kind.TEXT).any(axis=1)
    is_long[longer] = has_number_beyond | has_text_within
    return is_long


class Values:
    """The numbers of several parts, read with one decimal mark.

    Attributes:
        arrays: for each part, its rows × its columns of values.
        notes: on every cell that was not a plain number.
    """

    def __init__(self, parts: Sequence[Part]) -> None:
        self.parts, self.layout = parts, parts[0].layout
        self.codes: list[Codes] = [part.grid.codes[:, part.values][part.rows] for part in parts]
        self.kinds = [part.grid.words.kinds[codes] for part, codes in self._pairs]
        self.decimal = self.layout.decimal or self._decimal()
        grids = {part.grid: None for part in parts}
        numbers = {grid: grid.words.numbers(self.decimal) for grid in grids}
        self.arrays: list[Floats] = [numbers[part.grid][codes] for part, codes in self._pairs]
        self.notes = [*self._below_limit(), *self._text(), *self._errors(), *self._units()]
        self.notes += [*self._missing_codes(), *convert_units(parts, self.arrays)]

    @property
    def _pairs(self) -> Iterator[tuple[Part, Codes]]:
        return zip(self.parts, self.codes, strict=True)

    def _cells(self, kind: Kind, most: int = 4) -> tuple[int, list[tuple[Part, int, int]]]:
        """Count the cells of a kind, and give the first few with their rows and columns."""
        count, first = 0, list[tuple[Part, int, int]]()
        for part, kinds in zip(self.parts, self.kinds, strict=True):
            if found := int(np.count_nonzero(kinds == kind)):
                count += found
                places = np.argwhere(kinds == kind)[: most - len(first)]
                first += [(part, part.rows[row], part.values[at]) for row, at in places]
        return count, first

    def _decimal(self) -> str:
        """Read the decimal mark off the numbers that allow only one. Ask if those do not tell."""
        marks, unsure, has_small_whole = set(), list[tuple[Part, int]](), False
        for part, codes in self._pairs:
            words = part.grid.words
            is_used = np.zeros(len(words.kinds), bool)
            is_used[codes] = True
            point, comma = words.with_point, words.with_comma
            has_point, has_comma = is_used & ~np.isnan(point), is_used & ~np.isnan(comma)
            if (has_point & ~has_comma).any():
                marks.add(".")
            if (has_comma & ~has_point).any():
                marks.add(",")
            has_both = has_point & has_comma
            has_small_whole |= bool((has_both & (point == comma) & (point != 0)).any())
            unsure += [(part, code) for code in np.flatnonzero(has_both & (point != comma))[:200]]
        if len(marks) == 1 or not unsure:
            return "," if marks == {","} else "."
        texts = [part.grid.texts(np.array([code]))[0] for part, code in unsure]
        part, code = unsure[0]
        # With three decimals, 30 would be 30.000. With the fewest, 1.560 would be 1.56.
        looks_grouped = has_small_whole and any(text.endswith("0") for text in texts)
        could_be_grouped = part.grid.separator == ";" or looks_grouped
        if not marks and not could_be_grouped and not any("," in text for text in texts):
            return "."
        with_comma, with_point = part.grid.words.with_comma[code], part.grid.words.with_point[code]
        raise Question(
            f"{texts[0]} in {part.grid.name} could be {with_comma:g} or {with_point:g}.",
            "decimal",
            {",": f"{texts[0]} means {with_comma:g}.", ".": f"{texts[0]} means {with_point:g}."},
            'Give the decimal mark: decimal="," for the first, or decimal="." for the second.',
        )

    def _below_limit(self) -> Iterator[str]:
        count, first = self._cells(Kind.BELOW_LIMIT)
        if not count:
            return
        choice, cells = self.layout.below_limit, counted(count, "cell")
        if choice == "refuse":
            raise Question(
                f"{_among_the_values(*first[0])} The table has {cells} below a detection limit.",
                "below_limit",
                _BELOW_LIMIT,
                'Say what they become: below_limit="missing", "zero" or "half".',
            )
        without_limit = 0
        for array, kinds in zip(self.arrays, self.kinds, strict=True):
            is_below = kinds == Kind.BELOW_LIMIT
            without_limit += int(np.isnan(array[is_below]).sum())
            array[is_below] = {"missing": np.nan, "zero": 0, "half": array[is_below] / 2}[choice]
        became = "half that limit" if choice == "half" else choice
        yield f"{cells} below a detection limit became {became}: {self._places(count, first)}."
        if choice == "half" and without_limit:
            yield f"No limit is stated in {without_limit:,} of them, which became missing."

    def _text(self) -> Iterator[str]:
        count, first = self._cells(Kind.TEXT)
        for part, row, _ in first:
            _check_heading_order(part, row)
        if count and self.layout.other_text == "refuse":
            cause = _among_the_values(*first[0])
            if count > 1:
                cause += f" There are {count:,} such cells."
            raise Question(cause, "other_text", {"missing": "Text among the values is missing."})
        if count:
            yield f"{counted(count, 'cell')} of text became missing: {self._places(count, first)}."

    def _errors(self) -> Iterator[str]:
        count, first = self._cells(Kind.ERROR)
        if count:
            places = self._places(count, first)
            yield f"{counted(count, 'cell')} without a result became missing: {places}."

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
                    f"{code:g}, in {cells}, is far from all other values. It could mean missing.",
                    "missing_codes",
                    {"missing": f"{code:g} is missing.", "keep": f"{code:g} is a value."},
                )
            for array in self.arrays:
                array[array == code] = np.nan
            yield f"{cells} of {code:g} became missing."

    def _units(self) -> Iterator[str]:
        """Name the units that the values are typed with. One column may have only one."""
        units: dict[str, None] = {}
        for (part, codes), kinds in zip(self._pairs, self.kinds, strict=True):
            for at in np.flatnonzero((kinds == Kind.QUANTITY).any(axis=0)).tolist():
                rows = np.flatnonzero(kinds[:, at] == Kind.QUANTITY)
                own = [part.grid.words.units[code] for code in codes[rows, at].tolist()]
                is_usual = len(rows) >= np.count_nonzero(kinds[:, at] == Kind.NUMBER)
                usual = max(set(own), key=own.count) if is_usual and len(set(own)) < 20 else ""
                odd = rows[[unit != usual for unit in own]]
                units[usual] = None
                if len(odd):
                    yield self._odd_unit(part, odd, at)
        if named := [unit for unit in units if unit]:
            noun = "a unit" if len(named) == 1 else "units"
            yield f"The values are typed with {noun}: {and_list(named)}."

    def _odd_unit(self, part: Part, rows: Indices, at: int) -> str:
        row, column = part.rows[rows[0]], part.values[at]
        if self.layout.other_text == "refuse":
            raise Question(
                f"{_among_the_values(part, row, column)} The others in its column lack that unit.",
                "other_text",
                {"missing": "Text among the values is missing, as is a number with another unit."},
            )
        self.arrays[self.parts.index(part)][rows, at] = np.nan
        places = self._places(len(rows), [(part, row, column)])
        return f"{counted(len(rows), 'cell')} with another unit became missing: {places}."

    def _places(self, count: int, first: Sequence[tuple[Part, int, int]]) -> str:
        are_several = len({part.grid for part in self.parts}) > 1
        named = []
        for part, row, column in first:
            text = part.grid.text(row, column)
            found = text.strip("()") if text == UNCOMPUTED else shortened(text, 20)
            where = part.grid.cell(row, column) + (f" of {part.grid.name}" if are_several else "")
            named.append(f"{found} at {where}")
        rest = count - len(named)
        return "; ".join(named) + (f"; and {rest:,} more" if rest else "")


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


def _among_the_values(part: Part, row: int, column: int) -> str:
    grid = part.grid
    found = shortened(grid.text(row, column), 40)
    return f'{capitalised(grid.line(row))} of {grid.name} has "{found}" among the values.'
