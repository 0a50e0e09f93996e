"""Writes numbers, names and lists for people to read."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def shape_text(shape: Iterable[int]) -> str:
    return " × ".join(f"{size:,}" for size in shape)


def number_text(value: float, pattern: str) -> str:
    """Format a number for people to read, with a true minus sign."""
    return format(value, pattern).replace("-", "−")


def large_number_text(count: int) -> str:
    """Write a count in full, or from a million million on as in 1.23 × 10¹⁵."""
    if count < 10**12:
        return f"{count:,}"
    digits, _, power = f"{Decimal(count):.2e}".partition("e+")
    return f"{digits} × {power_of_ten_text(int(power))}"


def power_of_ten_text(power: int) -> str:
    return f"10{str(power).translate(_SUPERSCRIPTS)}"


def large_count(count: int, noun: str) -> str:
    """Write a count that may be huge with its noun, as in "1.23 × 10¹⁵ multiplications"."""
    return f"{large_number_text(count)} {_noun_for(count, noun)}"


def error_text(error: float) -> str:
    """Write a relative error with three decimals, or a small one with two significant digits."""
    if error < 1e-6:
        return "below 1e-6"
    return f"{error:.3f}" if error >= 0.01 else f"{error:.2g}"


def counted(count: int, noun: str) -> str:
    """Write a count with its noun, as in "1 image" and "2 classes"."""
    return f"{count:,} {_noun_for(count, noun)}"


def _noun_for(count: int, noun: str) -> str:
    if count == 1:
        return noun
    return f"{noun}es" if noun.endswith("s") else f"{noun}s"


def capitalised(name: str) -> str:
    """Give a first word its capital, unless it is a symbol such as pH, m/z or λ."""
    return name[0].upper() + name[1:] if re.match(r"[a-z]{2,}( |$)", name) else name


def and_list(words: Iterable[str]) -> str:
    """Join words as in "a, b and c"."""
    *others, last = words
    return f"{', '.join(others)} and {last}" if others else last


def some_of(names: Sequence[str], max_listed: int = 3) -> str:
    """List the first few names, as in "a, b, c and 7 more"."""
    if len(names) <= max_listed:
        return and_list(names)
    return and_list([*names[:max_listed], f"{len(names) - max_listed:,} more"])


def shortened(name: str, max_length: int) -> str:
    """Cut the middle out of a long name, since such names often differ only at the end."""
    if len(name) <= max_length:
        return name
    tail = (max_length - 1) // 2
    head = max_length - 1 - tail
    return f"{name[:head]}…{name[-tail:]}"
