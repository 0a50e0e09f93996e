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

_PLAIN = r"^-?\d+(\.\d*)?([eE][+-]?\d+)?$"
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
        compute = late_import("pyarrow.compute")
        kinds = np.full(len(texts), Kind.NUMBER, np.int8)
        with_point, with_comma = _readings(texts)
        if is_stored_as_number is not None:
            with_comma = np.where(is_stored_as_number, with_point, with_comma)

        others = np.flatnonzero(np.isnan(with_point) & np.isnan(with_comma))
        rest = texts.take(others)
        kinds[others] = Kind.TEXT
        parts = compute.extract_regex(compute.replace_substring(rest, "−", "-"), _WITH_MORE)
        matched = others[_marks(parts.is_valid())]
        below, sign, currency, number, unit = parts.drop_null().flatten()
        signed = compute.binary_join_element_wise(sign, number, "")
        with_point[matched], with_comma[matched] = _readings(signed)
        is_number = ~(np.isnan(with_point) & np.isnan(with_comma))[matched]
        is_below = _marks(compute.not_equal(below, ""))
        kinds[matched[is_number]] = np.where(is_below, Kind.BELOW_LIMIT, Kind.QUANTITY)[is_number]
        typed_units = compute.binary_join_element_wise(currency, unit, "").to_pylist()
        units = dict(zip(matched.tolist(), typed_units, strict=True))

        missing = late_import("pyarrow").array(_MISSING_WORDS + _MISSING_SIGNS)
        kinds[others[_matches(rest, _NOT_DETECTED)]] = Kind.BELOW_LIMIT
        kinds[others[_matches(rest, _ERROR) | _marks(compute.equal(rest, UNCOMPUTED))]] = Kind.ERROR
        kinds[others[_marks(compute.is_in(compute.utf8_lower(rest), missing))]] = Kind.MISSING
        kinds[others[_matches(rest, _MISSING_WITH_UNIT)]] = Kind.MISSING
        kinds[others[_marks(compute.equal(rest, ""))]] = Kind.EMPTY
        return cls(texts, kinds, with_point, with_comma, units)

    @classmethod
    def of_list(cls, texts: Sequence[str]) -> "Vocabulary":
        pyarrow = late_import("pyarrow")
        return cls.of(pyarrow.array(texts, pyarrow.string()))

    def numbers(self, decimal: str) -> Floats:
        """Read each text with this decimal mark, or else with the only one that suits it."""
        first, second = self.with_point, self.with_comma
        if decimal == ",":
            first, second = second, first
        return np.where(np.isnan(first), second, first)

    def listed(self, codes: Indices) -> list[str]:
        return self.texts.take(codes).to_pylist()

    def matches(self, pattern: str) -> Marks:
        """Mark the words that match a pattern."""
        words = np.flatnonzero(self.kinds == Kind.TEXT)
        found = np.zeros(len(self.kinds), bool)
        found[words] = _matches(self.texts.take(words), pattern)
        return found


def _readings(texts: Texts) -> tuple[Floats, Floats]:
    """Read each text with a decimal point, and with a decimal comma."""
    compute = late_import("pyarrow.compute")
    with_point, with_comma = np.full(len(texts), np.nan), np.full(len(texts), np.nan)
    # Most numbers are plain, and need no more than a cast.
    is_plain = _matches(texts, _PLAIN)
    with_point[is_plain] = _floats(texts.filter(is_plain))
    point_at = compute.find_substring(texts, ".").to_numpy()
    is_whole = is_plain & (point_at < 0)
    with_comma[is_whole] = with_point[is_whole]
    has_three_decimals = compute.binary_length(texts).to_numpy() - point_at == 4
    grouped = np.flatnonzero(is_plain & ~is_whole & has_three_decimals)
    grouped = grouped[_matches(texts.take(grouped), r"^-?[1-9]\d{0,2}\.\d{3}$")]
    with_comma[grouped] = np.rint(1000 * with_point[grouped])

    others = np.flatnonzero(~is_plain)
    rest = compute.replace_substring_regex(texts.take(others), "[−–]", "-")
    # Only those texts are normalised, since NFKC would also turn 10² into 102.
    rest = compute.if_else(_matches(rest, _FULL_WIDTH), compute.utf8_normalize(rest, "NFKC"), rest)
    for numbers, mark, other in ((with_point, ".", ","), (with_comma, ",", ".")):
        is_number = _matches(rest, _NUMBER.format(other + _GROUPING, mark))
        bare = compute.replace_substring_regex(rest.filter(is_number), f"[{other}{_GROUPING}]", "")
        numbers[others[is_number]] = _floats(compute.replace_substring(bare, mark, "."))
    return with_point, with_comma


def _floats(texts: Texts) -> Floats:
    return texts.cast("float64").to_numpy()


def _matches(texts: Texts, pattern: str) -> Marks:
    return _marks(late_import("pyarrow.compute").match_substring_regex(texts, pattern))


def _marks(flags: Any) -> Marks:
    return flags.to_numpy(zero_copy_only=False)
