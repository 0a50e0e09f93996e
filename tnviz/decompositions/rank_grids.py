"""Rising whole numbers, closer together where they are small."""

from collections.abc import Sequence

import numpy as np


def rank_grid(top: int, count: int) -> list[int]:
    """At most `count` numbers from 1 to `top`: every one at first, and then by equal ratios."""
    numbers = [1]
    while numbers[-1] < top:
        ratio = (top / numbers[-1]) ** (1 / (count - len(numbers)))
        numbers.append(max(numbers[-1] + 1, round(numbers[-1] * ratio)))
    return numbers


def round_numbers(least: float, most: float, digits: Sequence[float]) -> list[int]:
    """Those from `least` to `most` that are one of `digits` times a power of ten."""
    numbers = np.unique(np.outer(10 ** np.arange(10), digits).astype(int))
    return numbers[(least <= numbers) & (numbers <= most)].tolist()
