"""Writes numbers, names and lists for people to read."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal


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
    return f"{digits} × 10{power.translate(str.maketrans('0123456789', '⁰¹²³⁴⁵⁶⁷⁸⁹'))}"


def large_count(count: int, noun: str) -> str:
    return f"{large_number_text(count)} {noun}{'s' * (count != 1)}"


def error_text(error: float) -> str:
    return "below 1e-6" if error < 1e-6 else f"{error:.3f}" if error >= 0.01 else f"{error:.2g}"


def counted(count: int, noun: str) -> str:
    """Write a count with its noun, as in "1 image" and "2 classes"."""
    return f"{count:,} {noun}{'' if count == 1 else 'es' if noun.endswith('s') else 's'}"


def capitalised(name: str) -> str:
    """Give a first word its capital, unless it is a symbol such as pH, m/z or λ."""
    return name[0].upper() + name[1:] if re.match(r"[a-z]{2,}( |$)", name) else name


def and_list(words: Iterable[str]) -> str:
    """Join words as in "a, b and c"."""
    *others, last = words
    return f"{', '.join(others)} and {last}" if others else last


def some_of(names: Sequence[str], most: int = 3) -> str:
    """List the first few names, as in "a, b, c and 7 more"."""
    more = len(names) - most
    return and_list([*names[:most], *[f"{more:,} more"] * (more > 0)])


def shortened(name: str, room: int) -> str:
    """Cut the middle out of a long name, since such names often differ only at the end."""
    end = (room - 1) // 2
    return name if len(name) <= room else f"{name[: room - 1 - end]}…{name[-end:]}"
