"""Reads what a link leaves out along a mode: positions, or typed numbers and ranges."""

import re

from tnviz._support.errors import InputError
from tnviz._support.wording import shortened
from tnviz.app.runtime import url_state
from tnviz.data.modes import Mode, Modes

_NUMBER = r"[-−]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?"
_ANY_UNIT = r"[^\W\d_]+|%"
_THROUGH = r"to|[-−–—]|\.\."


def key_of(mode: int) -> str:
    """Give the link parameter of a mode, which counts from 0 here."""
    return f"without{mode + 1}"


def takes_ranges(modes: Modes, at: int) -> bool:
    """Tell whether a mode's parts are left out by typed ranges, and not from a list."""
    return modes[at].is_numeric and at != modes.number(None)


def positions(key: str, mode: Mode) -> list[int]:
    """Read positions from the link, where they count from 1."""
    typed = dict.fromkeys((url_state.read(key) or "").split(","))
    numbers = (int(each) for each in typed if re.fullmatch("[1-9][0-9]{0,8}", each))
    return [number - 1 for number in numbers if number <= mode.size]


def ranges(typed: str, mode: Mode) -> list[tuple[float, float]]:
    """Read a list such as "230-245 nm, 300". A single number is a range with equal ends."""
    unit = re.escape(mode.unit) or _ANY_UNIT
    end = rf"({_NUMBER})\s*(?:{unit})??"
    pattern = re.compile(rf"{end}(?:\s*(?:{_THROUGH})\s*{end})?", re.IGNORECASE)
    parts = [part.strip() for part in re.split("[,;]", typed) if part.strip()]
    found = []
    for part in parts or [typed]:
        if not (match := pattern.fullmatch(part)):
            in_unit = f" in {mode.unit}" if mode.unit else ""
            raise InputError(
                f"{shortened(typed, 40)} is no list of numbers and ranges{in_unit}, as in "
                "250 to 270, 300."
            )
        first, last = match[1], match[2] or match[1]
        found.append((_number(first, mode), _number(last, mode)))
    return found


def _number(typed: str, mode: Mode) -> float:
    """Read a number. One that reads as a label is that label, which may have further digits."""
    number = float(typed.replace("−", "-"))
    if mode.labels is not None and (text := f"{number:.12g}") in mode.texts:
        return float(mode.labels[mode.texts.index(text)])
    return number
