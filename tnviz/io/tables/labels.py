"""Labels as people type them, and the order that they belong in."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from contextlib import suppress
from datetime import datetime
from itertools import count, pairwise
from typing import Any, NamedTuple

import numpy as np

from tnviz._support.errors import InputError
from tnviz._support.types import Floats, Indices
from tnviz.data.labels import Labels
from tnviz.io.names import readable
from tnviz.io.tables.numbers import Kind, Vocabulary

# A longer label is only a name. So no pattern here meets a long text.
LONGEST_PARSED = 80
_MAX_CHARACTERS = 100_000_000  # of all labels, each counted as long as the longest

_CODE = re.compile(r"[+-]?0\d|\d++[eE]\d|\d{16}")  # such as 007, the well 2E1, or a long ID
WELL = re.compile(r"[A-Z]\d{1,2}+")
# A sign counts only at the start of a word, since IL-6 has none.
_NUMBER_WITHIN = re.compile(r"((?:(?<![^\s=(\[_])[+\-−])?+\d++(?:[.,]\d++)?+)")
_HYPHEN_AFTER_LETTER = re.compile(r"(?<=[^\W\d])[-_\u2010](?=\w)")
_CLOCK = re.compile(r"(?:(\d++) days?, )?+(\d++):(\d\d)(?::(\d\d(?:\.\d++)?+))?+")
_DATE = re.compile(r"\d\d?+[./-]\d\d?+[./-]\d\d")
_DAY_FORMATS = ("%m/%d/%Y", "%d/%m/%Y", "%d.%m.%Y", "%d-%m-%Y", "%m/%d/%y", "%d/%m/%y", "%d.%m.%y")
_DATE_FORMATS = (
    *(day + clock for clock in ("", " %H:%M", " %H:%M:%S") for day in _DAY_FORMATS),
    "%b",
    "%B",
    "%b %Y",
    "%B %Y",
    "%b-%y",
    "%d %b %Y",
    "%d-%b-%Y",
    "%d-%b-%y",
    "%b %d, %Y",
)

_SECONDS = {"ms msec": 1e-3, "s sec secs second seconds": 1, "min mins minute minutes": 60}
_SECONDS |= {"h hr hrs hour hours": 3600, "d day days": 86400, "w wk wks week weeks": 604800}
_SECONDS |= {"mo month months": 2629800, "y yr yrs year years": 31557600}
_TIME_UNITS = {name: seconds for names, seconds in _SECONDS.items() for name in names.split()}
_PREFIXES = {"p": 1e-12, "n": 1e-9, "u": 1e-6, "µ": 1e-6, "μ": 1e-6, "m": 1e-3, "c": 1e-2, "": 1}
_PREFIXES |= {"k": 1e3, "M": 1e6, "G": 1e9}
_FUNCTIONS = ("log", "log2", "log10", "ln", "sqrt")  # their brackets hold no unit
_BASE_UNITS = ("Hz", "M", "mol", "m", "g", "l", "L", "V", "W", "Pa", "eV", "s", "Gy", "Da")


class Ordered(NamedTuple):
    """Distinct labels in order, and each typed label's position among them."""

    labels: Labels
    positions: Indices
    unit: str


def ordered_labels(typed: Sequence[str], decimal: str = ".") -> Ordered:
    """Put distinct texts in their natural order, or leave them as they come if they have none.

    If all are numbers, with one unit or none, they become numbers.
    """
    words = Vocabulary.of_list(typed)
    as_numbers = _as_numbers(typed, words, decimal)
    if as_numbers:
        return as_numbers
    longest = max(map(len, typed))
    if longest * len(typed) > _MAX_CHARACTERS:
        raise InputError(
            f"One of {len(typed):,} labels has {longest:,} characters. Shorten that label."
        )
    keys = _sorting_keys(typed, words, decimal) if longest <= LONGEST_PARSED else None
    order = list(range(len(typed)))
    if keys is not None:
        order.sort(key=keys.__getitem__)
    return Ordered(np.array(typed, str)[order], np.argsort(order), "")


def has_order(typed: Sequence[str]) -> bool:
    """Tell whether distinct labels have a natural order, as numbers, times and wells do."""
    if max(map(len, typed)) > LONGEST_PARSED:
        return False
    words = Vocabulary.of_list(typed)
    return bool(_as_numbers(typed, words, ".")) or _sorting_keys(typed, words, ".") is not None


def last_number(text: str) -> str:
    """Give the last number in a text, with a unit that follows it. Without one, give the text."""
    *before, rest = _NUMBER_WITHIN.split(text[-LONGEST_PARSED:])
    if not before:
        return text
    unit = rest.strip(" _)]")
    return f"{before[-1]} {unit}" if is_unit(unit) else before[-1]


def without_numbers(text: str) -> str:
    """Write a text with # in place of each number, so that the labels of one series are equal."""
    return _NUMBER_WITHIN.sub("#", text[:LONGEST_PARSED])


def spelling(text: str) -> str:
    """Write a label without what typing varies: case, width, spaces, hyphens and a full stop."""
    joined = "".join(unicodedata.normalize("NFKC", text).casefold().split())
    return _HYPHEN_AFTER_LETTER.sub("", joined).rstrip(".")


def is_unit(text: str) -> bool:
    return in_base_unit(text) is not None or text in ("%", "°", "°C", "K", "ppm", "cm-1", "rpm")


def is_time_unit(text: str) -> bool:
    return text.lower() in _TIME_UNITS


def name_and_unit(heading: str) -> tuple[str, str]:
    """Split a heading such as "Emission (nm)"."""
    heading = readable(heading.strip())
    for opening, closing in ("()", "[]"):
        name, _, unit = heading.removesuffix(closing).rpartition(opening)
        is_one_pair = heading.endswith(closing) and not set(unit) & set("()[]")
        if is_one_pair and name.strip() and unit and name.lower() not in _FUNCTIONS:
            return name.strip(), unit
    return heading, ""


def distinct_name(name: str, taken: Collection[str]) -> str:
    """Number a name if it is taken, as in "time 2 (s)". `taken` has names without their units."""
    bare, unit = name_and_unit(name)
    if bare not in taken:
        return name
    free = next(f"{bare} {number}" for number in count(2) if f"{bare} {number}" not in taken)
    return f"{free} ({unit})" if unit else free


def _as_numbers(typed: Sequence[str], words: Vocabulary, decimal: str) -> Ordered | None:
    unit = ""
    if (words.kinds == Kind.QUANTITY).all() and len(set(words.units.values())) == 1:
        unit = words.units[0]
        # "1a" and "2a" are names, but "1 dpi" is a number whatever its unit.
        if not is_unit(unit) and not all(text.endswith(f" {unit}") for text in typed):
            return None
    elif not (words.kinds == Kind.NUMBER).all():
        return None
    numbers = _with_thousands(words, words.numbers(decimal))
    if not np.isfinite(numbers).all() or any(map(_CODE.match, typed)):
        return None
    labels, positions = np.unique(numbers, return_inverse=True)
    # Two labels for one number, as 1.1 and 1.10, are names. 250 and 250.0 are not.
    if len(labels) < len(typed) and len(set(map(_without_zero_decimals, typed))) > len(labels):
        return None
    return Ordered(narrowed(labels), positions, unit)


def _with_thousands(words: Vocabulary, numbers: Floats) -> Floats:
    """Read labels such as 500, 1.000 and 2.000 as thousands, if only then they are in order.

    Headings are often typed with another mark than the values, which a program writes.
    """
    grouped = np.maximum(words.with_point, words.with_comma)
    is_grouped = words.with_point != words.with_comma
    if np.isnan(grouped).any() or not is_grouped.any() or is_grouped.all():
        return numbers
    # A number with the fewest digits never ends in a zero after its mark.
    is_padded = (grouped[is_grouped] % 10 == 0).any()
    return grouped if is_padded and is_monotone(grouped) and not is_monotone(numbers) else numbers


def is_monotone(numbers: Floats) -> bool:
    """Tell whether two or more numbers only rise, or only fall."""
    steps = np.diff(numbers)
    return bool(len(steps) and ((steps > 0).all() or (steps < 0).all()))


def narrowed(values: Labels) -> Labels:
    """Give floats as integers, if all are whole."""
    are_whole = values.dtype.kind == "f" and ((values % 1 == 0) & (np.abs(values) < 1e15)).all()
    return values.astype(np.int64) if are_whole else values


def _without_zero_decimals(text: str) -> str:
    bare = text.rstrip("0")
    return bare[:-1] if bare.endswith((".", ",")) else text.replace(" ", "")


def _sorting_keys(typed: Sequence[str], words: Vocabulary, decimal: str) -> Sequence[Any] | None:
    """Give a key for each label that sorts it in its natural order, or None without one."""
    are_numbers = np.isin(words.kinds, (Kind.NUMBER, Kind.QUANTITY)).all()
    if are_numbers and not any(map(_CODE.match, typed)):
        sizes = _sizes(words, decimal)
        if sizes is not None:
            return sizes
    if all(map(_CLOCK.fullmatch, typed)):
        times = [[float(part or 0) for part in _CLOCK.findall(text)[0]] for text in typed]
        return range(len(typed)) if _passes_midnight(times) else times
    if all(_seconds(text) is not None for text in typed):
        return list(map(_seconds, typed))
    readings = _dates(typed)
    if readings:
        # Days and months that could be swapped have an order only if both ways agree.
        orders = {tuple(np.argsort(np.array(dates), kind="stable")) for dates in readings}
        return readings[0] if len(orders) == 1 else None
    if _DATE.match(typed[0]):
        return None
    if all(map(WELL.fullmatch, typed)):
        return [(text[0], int(text[1:])) for text in typed]
    return _keys_of_series(typed, decimal)


def _keys_of_series(typed: Sequence[str], decimal: str) -> Sequence[Any] | None:
    """Give the numbers in labels that differ only in those, and perhaps in their unit."""
    if len(set(map(without_numbers, typed))) == 1:
        return [[_float(part) for part in _NUMBER_WITHIN.findall(text)] for text in typed]
    cut = [_NUMBER_WITHIN.split(text) for text in typed]
    beginning = cut[0][0]
    if not all(len(pieces) == 3 and pieces[0] == beginning for pieces in cut):
        return None
    # As in "after 30 min" and "after 2 h".
    ends = Vocabulary.of_list(list(map(last_number, typed)))
    return _sizes(ends, decimal) if (ends.kinds == Kind.QUANTITY).all() else None


def _seconds(text: str) -> float | None:
    """Read a duration in one unit or in several, such as "1 h 15 min"."""
    before, *pieces = _NUMBER_WITHIN.split(text)
    units = [unit.strip(" ,").lower() for unit in pieces[1::2]]
    if len(units) > 1:  # among other units of time, m is no metre
        units = ["min" if unit == "m" else unit for unit in units]
    if before or not units or not all(unit in _TIME_UNITS for unit in units):
        return None
    amounts = zip(pieces[::2], units, strict=True)
    return sum(_float(number) * _TIME_UNITS[unit] for number, unit in amounts)


def _passes_midnight(times: Sequence[list[float]]) -> bool:
    """Tell whether times of day, each as days, hours and so on, rise but for one new day."""
    falls = [(before, after) for before, after in pairwise(times) if after < before]
    are_of_day = all(days == 0 and hours < 24 for days, hours, *_ in times)
    if len(falls) != 1 or not are_of_day or times[-1] > times[0]:
        return False
    before, after = falls[0]
    return before[1] - after[1] >= 12


def _sizes(words: Vocabulary, decimal: str) -> list[float] | None:
    """Convert numbers whose units measure one thing. Only zero may go without a unit among them."""
    numbers = words.numbers(decimal).tolist()
    if not words.units:
        return numbers
    sizes = []
    bases = set()
    for position, number in enumerate(numbers):
        converted = in_base_unit(words.units.get(position, ""))
        if converted is None and number != 0:
            return None
        if converted is not None:
            bases.add(converted[0])
        sizes.append(number * converted[1] if converted else 0.0)
    return sizes if len(bases) == 1 else None


def in_base_unit(unit: str) -> tuple[str, float] | None:
    """Give what a unit measures and its size, as ("Hz", 1000) for kHz."""
    if unit.lower() in _TIME_UNITS:
        return "s", _TIME_UNITS[unit.lower()]
    first, slash, per = unit.partition("/")
    for base in _BASE_UNITS:
        if first.endswith(base) and first.removesuffix(base) in _PREFIXES:
            return base + slash + per.lower(), _PREFIXES[first.removesuffix(base)]
    return None


def _dates(typed: Sequence[str]) -> list[list[datetime]]:
    """Read all labels as dates, in each format that suits them all."""
    readings = []
    for pattern in _DATE_FORMATS:
        with suppress(ValueError):
            readings.append([datetime.strptime(text, pattern) for text in typed])
    return readings


def _float(text: str) -> float:
    return float(text.replace("−", "-").replace(",", "."))
