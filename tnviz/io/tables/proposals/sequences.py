"""Tells whether numbers or labels form a sequence, as an axis does."""

import numpy as np

from tnviz._support.types import Floats
from tnviz.io.tables.labels import LONGEST_PARSED, WELL, is_monotone, without_numbers


def is_even(numbers: Floats) -> bool:
    """Tell whether three or more numbers rise or fall in nearly equal steps."""
    steps = np.diff(numbers)
    return len(steps) > 1 and is_monotone(numbers) and bool(np.ptp(steps) <= 0.03 * abs(steps[0]))


def is_well(text: str) -> bool:
    return bool(WELL.fullmatch(text[:LONGEST_PARSED]))


def are_wells(texts: list[str]) -> bool:
    return len(texts) > 2 and all(map(is_well, texts))


def are_one_series(labels: list[str]) -> bool:
    """Tell whether labels differ only in their numbers, as m1 and m2 do."""
    forms = set(map(without_numbers, labels))
    return len(forms) == 1 and "#" in forms.pop()
