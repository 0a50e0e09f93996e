"""Reads what a link leaves out along a mode: positions, or typed numbers and ranges."""

import re

import numpy as np

from tnviz._support.errors import InputError
from tnviz._support.wording import shortened
from tnviz.app.settings.kinds import Setting
from tnviz.data.modes import Mode, Modes

WITHOUT = tuple(
    Setting(
        f"without{number}",
        f"Leave out along mode {number}",
        "What is left out along that mode.",
        values_doc="positions from 1, or along numbers `250 to 270, 300`",
        default_doc="nothing",
    )
    for number in range(1, 7)
)
REFITS = Setting(
    "refits",
    "Refits",
    "The samples left out after a check, in order.",
    values_doc="samples from 1, with commas",
    resets_zoom=True,
)

_NUMBER = r"[-−]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?"
_ANY_UNIT = r"[^\W\d_]+|%"
_THROUGH = r"to|[-−–—]|\.\."


def label_at(mode: Mode, position: int) -> object:
    """Give a label as a script would write it."""
    if mode.is_numeric:
        return np.asarray(mode.labels)[position].item()
    return mode.texts[position]


def takes_ranges(modes: Modes, number: int) -> bool:
    """Tell whether a mode's parts are left out by typed ranges, and not from a list."""
    return modes[number].is_numeric and number != modes.number(None)


def positions(setting: Setting, mode: Mode) -> list[int]:
    """Read positions from the link, where they count from 1."""
    typed = dict.fromkeys((setting.text() or "").split(","))
    numbers = (int(text) for text in typed if re.fullmatch("[1-9][0-9]{0,8}", text))
    return [number - 1 for number in numbers if number <= mode.size]


def ranges(typed: str, mode: Mode) -> list[tuple[float, float]]:
    """Read a list such as "230-245 nm, 300". A single number is a range with equal ends."""
    unit = re.escape(mode.unit) or _ANY_UNIT
    end = rf"({_NUMBER})\s*(?:{unit})??"
    pattern = re.compile(rf"{end}(?:\s*(?:{_THROUGH})\s*{end})?", re.IGNORECASE)
    parts = [part.strip() for part in re.split("[,;]", typed) if part.strip()]
    bounds = []
    for part in parts or [typed]:
        match = pattern.fullmatch(part)
        if not match:
            in_unit = f" in {mode.unit}" if mode.unit else ""
            raise InputError(
                f"{shortened(typed, 40)} is not a list of numbers and ranges{in_unit}, such as "
                "250 to 270, 300."
            )
        first, last = match.groups()
        bounds.append((_number(first, mode), _number(last or first, mode)))
    return bounds


def _number(typed: str, mode: Mode) -> float:
    """Read a number. One that reads as a label is that label, which may have further digits."""
    number = float(typed.replace("−", "-"))
    text = f"{number:.12g}"
    if mode.labels is not None and text in mode.texts:
        return float(mode.labels[mode.texts.index(text)])
    return number
