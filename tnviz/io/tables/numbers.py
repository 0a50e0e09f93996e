"""What each distinct text of a table is: a number, a mark for a missing one, or a word.

All patterns here run in pyarrow, whose engine takes time in proportion to the text.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tnviz._support.imports import late_import
from tnviz._support.types import Floats, Indices

Marks = NDArray[np.bool_]
Texts = Any  # a pyarrow array of strings

UNCOMPUTED = "(a formula that was never computed)"
_MISSING_WORDS = ("na", "nan", "-nan", "n/a", "#n/a", "n.a.", "<na>", "null", "none", "missing")
_MISSING_SIGNS = ("-", "--", "---", "–", "—", "?", ".", "..", "...", "…", ":")
_MISSING_WITH_UNIT = r"^(nan|NaN|NA) \S{1,15}$"
_ERROR = r"^#[A-Z][A-Z/0_]{1,12}[!?]$|^Err:\d{3}$"
_NOT_DETECTED = r"(?i)^(n\.?d\.?|n\.n\.|not detected|bdl|blo?[dq]|oor ?<|< ?[a-z.]{2,6})$"

_PLAIN = r"^-?\d+([.,]\d*)?([eE][+-]?\d+)?$"
_FULL_WIDTH = r"^[\d.,+\-\x{ff0b}-\x{ff19}]+$"
_GROUPING = "'’ \xa0\u202f"
_NUMBER = r"^[+-]?((\d+|[1-9]\d{{0,2}}([{0}]\d{{3}})+)([{1}]\d*)?|[{1}]\d+)([eE][+-]?\d+)?$"
_WITH_MORE = (
    r"^(?P<below>[<≤]=? ?)?(?P<sign>[+-]?)(?P<currency>[$€£]?) ?"
    rf"(?P<number>[\d.,{_GROUPING}]*\d(?:[eE][+-]?\d+)?)\pZ?(?P<unit>[\pL°%‰$€£*†][^\s]{{0,15}})?$"
)


class Kind(IntEnum):
    """`QUANTITY` is a number with a unit, and `BELOW_LIMIT` a cell such as "<0.05" or "n.d."."""

    EMPTY = 0
    MISSING = 1
    ERROR = 2
    BELOW_LIMIT = 3
    NUMBER = 4
    QUANTITY = 5
    TEXT = 6


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """Distinct texts, each with its kind and its readings as a number.

    Attributes:
        with_point, with_comma: the number, if that is the decimal mark. NaN where there is none.
        units: each quantity's unit, by its position.
    """

    texts: Texts
    kinds: NDArray[np.int8]
    with_point: Floats
    with_comma: Floats
    units: dict[int, str]

    @classmethod
    def of(cls, texts: Texts, is_stored_as_number: Marks | None = None) -> "Vocabulary":
        """Classify texts. A number that a file stores as one has a decimal point, for certain."""
        kinds = np.full(len(texts), Kind.NUMBER, np.int8)
        with_point, with_comma = _readings(texts)
        if is_stored_as_number is not None:
            with_comma = np.where(is_stored_as_number, with_point, with_comma)
        others = np.flatnonzero(np.isnan(with_point) & np.isnan(with_comma))
        rest = cls._of_other_texts(texts.take(others))
        kinds[others] = rest.kinds
        with_point[others] = rest.with_point
        with_comma[others] = rest.with_comma
        units = {int(others[position]): unit for position, unit in rest.units.items()}
        return cls(texts, kinds, with_point, with_comma, units)

    @classmethod
    def _of_other_texts(cls, texts: Texts) -> "Vocabulary":
        """Classify texts that are not bare numbers. Some are numbers with a unit or a limit."""
        compute = late_import("pyarrow.compute")
        parts = compute.extract_regex(compute.replace_substring(texts, "−", "-"), _WITH_MORE)
        matched = np.flatnonzero(_marks(parts.is_valid()))
        below, sign, currency, number, unit = parts.drop_null().flatten()
        with_point = np.full(len(texts), np.nan)
        with_comma = np.full(len(texts), np.nan)
        signed = compute.binary_join_element_wise(sign, number, "")
        with_point[matched], with_comma[matched] = _readings(signed)
        typed_units = compute.binary_join_element_wise(currency, unit, "").to_pylist()
        units = dict(zip(matched.tolist(), typed_units, strict=True))

        kinds = np.full(len(texts), Kind.TEXT, np.int8)
        is_below = _marks(compute.not_equal(below, ""))
        kinds[matched] = np.where(is_below, Kind.BELOW_LIMIT, Kind.QUANTITY)
        kinds[np.isnan(with_point) & np.isnan(with_comma)] = Kind.TEXT
        kinds[_matches(texts, _NOT_DETECTED)] = Kind.BELOW_LIMIT
        kinds[_matches(texts, _ERROR) | _marks(compute.equal(texts, UNCOMPUTED))] = Kind.ERROR
        missing = late_import("pyarrow").array(_MISSING_WORDS + _MISSING_SIGNS)
        kinds[_marks(compute.is_in(compute.utf8_lower(texts), missing))] = Kind.MISSING
        kinds[_matches(texts, _MISSING_WITH_UNIT)] = Kind.MISSING
        kinds[_marks(compute.equal(texts, ""))] = Kind.EMPTY
        return cls(texts, kinds, with_point, with_comma, units)

    @classmethod
    def of_list(cls, texts: Sequence[str]) -> "Vocabulary":
        pyarrow = late_import("pyarrow")
        return cls.of(pyarrow.array(texts, pyarrow.string()))

    def numbers(self, decimal: str) -> Floats:
        """Read each text with this decimal mark, or else with the only one that suits it."""
        if decimal == ",":
            return np.where(np.isnan(self.with_comma), self.with_point, self.with_comma)
        return np.where(np.isnan(self.with_point), self.with_comma, self.with_point)

    def listed(self, codes: Indices) -> list[str]:
        return self.texts.take(codes).to_pylist()

    def matches(self, pattern: str) -> Marks:
        """Mark the words that match a pattern."""
        words = np.flatnonzero(self.kinds == Kind.TEXT)
        is_match = np.zeros(len(self.kinds), bool)
        is_match[words] = _matches(self.texts.take(words), pattern)
        return is_match


def _readings(texts: Texts) -> tuple[Floats, Floats]:
    """Read each text with a decimal point, and with a decimal comma."""
    compute = late_import("pyarrow.compute")
    with_point = np.full(len(texts), np.nan)
    with_comma = np.full(len(texts), np.nan)
    # Most numbers are plain, and need no more than a cast.
    is_plain = _matches(texts, _PLAIN)
    plain = texts.filter(is_plain)
    has_comma = _marks(compute.match_substring(plain, ","))
    if has_comma.any():
        plain = compute.replace_substring(plain, ",", ".")
    numbers = _floats(plain)
    if_thousands = _if_thousands(plain, numbers)
    with_point[is_plain] = np.where(has_comma, if_thousands, numbers)
    with_comma[is_plain] = np.where(has_comma, numbers, if_thousands)

    rest = compute.replace_substring_regex(texts.filter(~is_plain), "[−–]", "-")
    # Only those texts are normalised, since NFKC would also turn 10² into 102.
    rest = compute.if_else(_matches(rest, _FULL_WIDTH), compute.utf8_normalize(rest, "NFKC"), rest)
    with_point[~is_plain] = _with_mark(rest, ".", ",")
    with_comma[~is_plain] = _with_mark(rest, ",", ".")
    return with_point, with_comma


def _if_thousands(plain: Texts, numbers: Floats) -> Floats:
    """Read plain numbers as if their point parted thousands. It is NaN where it cannot."""
    compute = late_import("pyarrow.compute")
    mark = compute.find_substring(plain, ".").to_numpy()
    readings = np.where(mark < 0, numbers, np.nan)
    has_three_decimals = (mark >= 0) & (compute.binary_length(plain).to_numpy() - mark == 4)
    grouped = np.flatnonzero(has_three_decimals)
    grouped = grouped[_matches(plain.take(grouped), r"^-?[1-9]\d{0,2}\.\d{3}$")]
    readings[grouped] = np.rint(1000 * numbers[grouped])
    return readings


def _with_mark(texts: Texts, decimal: str, thousands: str) -> Floats:
    """Read numbers of any form with this decimal mark. Other texts give NaN."""
    compute = late_import("pyarrow.compute")
    separators = thousands + _GROUPING
    is_number = _matches(texts, _NUMBER.format(separators, decimal))
    bare = compute.replace_substring_regex(texts.filter(is_number), f"[{separators}]", "")
    numbers = np.full(len(texts), np.nan)
    numbers[is_number] = _floats(compute.replace_substring(bare, decimal, "."))
    return numbers


def _floats(texts: Texts) -> Floats:
    return texts.cast("float64").to_numpy()


def _matches(texts: Texts, pattern: str) -> Marks:
    return _marks(late_import("pyarrow.compute").match_substring_regex(texts, pattern))


def _marks(flags: Any) -> Marks:
    return flags.to_numpy(zero_copy_only=False)
