"""Finds values of one quantity that their units put on different scales."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from tnviz._support.types import Floats, Indices
from tnviz.io.tables.cells import has_one_each
from tnviz.io.tables.labels import in_base_unit
from tnviz.io.tables.layout import LABELS
from tnviz.io.tables.numbers import Kind
from tnviz.io.tables.placement import Part
from tnviz.io.tables.questions import Question


class _Stated(NamedTuple):
    """The unit of some values: those of the part with this number, at this index."""

    quantity: str
    unit: str
    part: int
    cells: Indices | tuple[slice | Indices, int]


def convert_units(parts: Sequence[Part], arrays: Sequence[Floats]) -> list[tuple[str, str]]:
    """Ask about a quantity with several units, or convert it to its first one.

    Returns:
        Each unit that was converted, with the one that it became.
    """
    choice = parts[0].layout.mixed_units
    if choice == "keep":
        return []
    first: dict[str, str] = {}
    conversions: dict[tuple[str, str], None] = {}
    for stated in (*_in_rows(parts), *_in_columns(parts), *_in_cells(parts)):
        wanted = first.setdefault(stated.quantity, stated.unit)
        if stated.unit == wanted:
            continue
        factor = _factor(stated.unit, wanted)
        if factor == 1:
            continue
        if choice == "refuse" or factor is None:
            answers = {"keep": "The numbers are not converted, even though their units differ."}
            if factor is not None:
                converted = f"Values in {stated.unit} are converted to {wanted}."
                answers = {"convert": converted, **answers}
            name = parts[stated.part].grid.name
            cause = (
                f"{name} has values in {stated.unit}, but other values of the same kind are in "
                f"{wanted}."
            )
            raise Question(cause, "mixed_units", answers)
        arrays[stated.part][stated.cells] *= factor
        conversions[stated.unit, wanted] = None
    return list(conversions)


def names_units(heading: str) -> bool:
    return heading.lower() in ("unit", "units")


def _factor(unit: str, wanted: str) -> float | None:
    own = in_base_unit(unit)
    other = in_base_unit(wanted)
    if own is None or other is None or own[0] != other[0]:
        return None
    return own[1] / other[1]


def _in_rows(parts: Sequence[Part]) -> Iterator[_Stated]:
    """Yield the units between each table's headings and its values."""
    for number, part in enumerate(parts):
        if part.heading_row is None or len(parts) == 1:
            continue
        labelling = [line.at for line in part.headings if line.role == LABELS]
        for row in range(part.heading_row + 1, part.rows[0])[:2]:
            if row in labelling:
                continue
            for position, column in enumerate(part.values.tolist()):
                unit = part.grid.text(row, column - part.layout.heading_shift).strip("()[]")
                if in_base_unit(unit):
                    yield _Stated(part.heading(column), unit, number, (slice(None), position))


def _column_of_units(part: Part) -> int | None:
    columns = range(min(part.grid.shape[1], 100))
    return next((column for column in columns if names_units(part.heading(column))), None)


def _in_columns(parts: Sequence[Part]) -> Iterator[_Stated]:
    """Yield the units in a column of that name, unless each variable has one of its own."""
    for number, part in enumerate(parts):
        column = _column_of_units(part)
        labels = part.label_columns
        if column is None or len(part.values) > 1 or column in [line.at for line in labels]:
            continue
        codes = part.grid.codes[part.rows, column]
        samples = part.layout.samples or (labels[0].mode if len(parts) == 1 and labels else "")
        variables = [part.down(line) for line in labels if line.mode != samples]
        is_stated = codes != 0
        if any(has_one_each(variable[is_stated], codes[is_stated]) for variable in variables):
            continue
        distinct, counts = np.unique(codes[is_stated], return_counts=True)
        distinct = distinct[np.argsort(-counts, kind="stable")]
        for code, unit in zip(distinct, part.grid.texts(distinct), strict=True):
            if in_base_unit(unit):
                yield _Stated("", unit, number, np.flatnonzero(codes == code))


def _in_cells(parts: Sequence[Part]) -> Iterator[_Stated]:
    """Yield the units typed after the numbers of each column, if most of them have one."""
    for number, part in enumerate(parts):
        vocabulary = part.grid.words
        if not vocabulary.units:
            continue
        for position, column in enumerate(part.values.tolist()):
            codes = part.grid.cells(part.rows, column)
            kinds = vocabulary.kinds[codes]
            rows = np.flatnonzero(kinds == Kind.QUANTITY)
            if not len(rows) or len(rows) < np.count_nonzero(kinds == Kind.NUMBER):
                continue
            # A limit such as "<5 ng/mL" is on its unit's scale too.
            units = np.array([vocabulary.units.get(code, "") for code in codes.tolist()])
            quantity = f"typed under {part.heading(column) or column}"
            for unit, _ in Counter(units.tolist()).most_common():
                if in_base_unit(unit):
                    cells = np.flatnonzero(units == unit), position
                    yield _Stated(quantity, unit, number, cells)
