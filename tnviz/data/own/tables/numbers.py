"""Numbers and labels as people type them."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any, NamedTuple

import numpy as np

from tnviz.checks import Floats, Indices
from tnviz.data.modes import Labels
from tnviz.data.own.names import numbered, readable
from tnviz.errors import OpenChoice
from tnviz.imports import late_import

MISSING = {"", "na", "nan", "-nan", "n/a", "#n/a", "n.a.", "null", "none", "-", "--", "–", "?", "."}
_NUMBER = (
    r"[+\-−]?(?=\D?\d)(\d*|[1-9]\d{{0,2}}([{0}' \xa0\u202f]\d{{3}})+)([{1}]\d*)?([eE][+\-−]?\d+)?"
    r" ?%?"
)
_WITH = {".": re.compile(_NUMBER.format(",", ".")), ",": re.compile(_NUMBER.format(".", ","))}
_PLAIN = {
    mark: str.maketrans({"−": "-", mark: "."} | dict.fromkeys(f"{other}%' \xa0\u202f"))
    for mark, other in (".,", ",.")
}
_CODE = re.compile(r"[+-]?0\d|\d+[eE]\d|\d{16}")  # such as 007, the well 2E1, or a long ID
_WITH_UNIT = re.compile(r"(\S*?\d)(?: +|(?=nm$|%$))([^\d\s]\S*)")
_DATE_FORMATS = ("%m/%d/%Y", "%d/%m/%Y", "%d.%m.%Y", "%m/%d/%y", "%d/%m/%y", "%b", "%B", "%b %Y")
_NAME_WITH_UNIT = re.compile(r"(.*\S)\s*[(\[]([^()\[\]]+)[)\]]")


class AmbiguousDecimalMark(OpenChoice):
    """A comma could mark the decimals or the thousands."""


def readings(texts: Sequence[str]) -> Floats:
    """Read each text with a decimal point, and with a decimal comma. NaN is no such number."""
    both = np.full((len(texts), 2), np.nan)
    for column, (mark, pattern) in enumerate(_WITH.items()):
        for at, text in enumerate(texts):
            if pattern.fullmatch(text):
                both[at, column] = float(text.translate(_PLAIN[mark]))
    return both


def resolved(both: Floats, texts: Sequence[str], decimal: str | None, name: str) -> Floats:
    """Choose among `readings`. A text that has two follows the others, or else `decimal`."""
    is_number = ~np.isnan(both)
    votes = (is_number & ~is_number[:, ::-1]).sum(axis=0)
    if decimal is None and not votes.any():
        for at in np.flatnonzero(np.abs(both[:, 0]) > np.abs(both[:, 1]))[:1]:
            raise AmbiguousDecimalMark(
                f"{texts[at]} in {name} could be {both[at, 1]:g} or {both[at, 0]:g}.",
                'Give the decimal mark: decimal="," for the first, or decimal="." for the second.',
            )
    usual = int(decimal == "," if decimal else votes[1] > votes[0])
    return np.where(is_number[:, usual], both[:, usual], both[:, 1 - usual])


class Sorted(NamedTuple):
    """Distinct labels in order, and each typed label's position among them."""

    labels: Labels
    positions: Indices
    unit: str


def sorted_labels(typed: Sequence[str], numbers: Floats | None = None) -> Sorted:
    """Sort labels as numbers if all are, maybe with one unit, and otherwise as natural text."""
    texts, first, positions = np.unique(
        np.array(typed, str), return_index=True, return_inverse=True
    )
    distinct, unit = texts.tolist(), ""
    values = plain_numbers(distinct) if numbers is None else numbers[first]
    parts = [_WITH_UNIT.fullmatch(text) for text in distinct]
    if len(units := {part and part[2] for part in parts}) == 1 and None not in units:
        values, unit = plain_numbers([part[1] for part in parts if part]), str(units.pop())
    # Two labels for one number, as 1.1 and 1.10, are names. 250 and 250.0 are not.
    count = len({re.sub(r"[.,]0+$", "", text) for text in distinct})
    are_numbers = np.isfinite(values).all() and not any(map(_CODE.match, distinct))
    if are_numbers and len(labels := np.unique(values)) == count:
        are_whole = (labels % 1 == 0).all() and np.abs(labels).max() < 1e15
        places = np.searchsorted(labels, values)[positions]
        return Sorted(labels.astype(np.int64) if are_whole else labels, places, unit)
    names, in_order = numbered([readable(text) for text in distinct])
    if (by_time := _order_in_time(names)) is not None:
        return Sorted(np.array(names)[by_time], np.argsort(by_time)[in_order[positions]], "")
    return Sorted(np.array(names), in_order[positions], "")


def _order_in_time(names: Sequence[str]) -> Indices | None:
    """Sort dates, months or durations such as "30 min". A date with two readings is left alone."""
    pandas, readings = late_import("pandas"), list[Any]()
    for pattern in _DATE_FORMATS:
        with suppress(ValueError):
            readings.append([datetime.strptime(name, pattern) for name in names])
    if all(map(_WITH_UNIT.fullmatch, names)):
        with suppress(ValueError, OverflowError):
            readings.append(pandas.to_timedelta(names))
    orders = {tuple(np.argsort(each, kind="stable").tolist()) for each in readings}
    return np.array(orders.pop()) if len(orders) == 1 else None


def plain_numbers(texts: Sequence[str]) -> Floats:
    """Read texts whose only point or comma marks the decimals."""
    return readings([text.replace(",", ".") for text in texts])[:, 0]


def name_and_unit(heading: str) -> tuple[str, str]:
    """Split a heading such as "Emission (nm)"."""
    parts = _NAME_WITH_UNIT.fullmatch(heading := readable(heading.strip()))
    return (parts[1], parts[2]) if parts else (heading, "")
