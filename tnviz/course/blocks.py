"""Small tensors whose every entry can be read."""

import math
import re
from collections.abc import Collection, Sequence

import numpy as np

from tnviz._support.errors import InputError
from tnviz._support.types import Floats

SHAPE = (3, 4, 2)  # two deep, so that no entry is hidden inside
MAX_ENTRIES = 4
MAX_VALUE = 999
_DASH = re.compile("[\\N{HYPHEN}-\\N{HORIZONTAL BAR}\\N{MINUS SIGN}]")


def counting_block() -> Floats:
    """Give 1 to 24, down the columns of the front slice and then of the back one."""
    return np.arange(1.0, math.prod(SHAPE) + 1).reshape(SHAPE, order="F")


def part_through(place: Sequence[int], free: Collection[int]) -> tuple[int | slice, ...]:
    """Index the entry, fibre or slice through `place` along which the `free` modes run."""
    return tuple(slice(None) if mode in free else index for mode, index in enumerate(place))


def storage(side: int, order: int, rank: int) -> tuple[int, int]:
    """Count the numbers in a cube of that order, and those in a CPD of it."""
    return side**order, rank * side * order


def outer(*vectors: Floats) -> Floats:
    product = vectors[0]
    for vector in vectors[1:]:
        product = np.multiply.outer(product, vector)
    return product


def typed_number(text: str) -> float | None:
    """Read a number such as −0.5 or 1/2, with any dash for a minus. None if it is not one."""
    numerator, slash, denominator = _DASH.sub("-", text).partition("/")
    try:
        value = float(numerator) / float(denominator) if slash else float(numerator)
    except (ValueError, ZeroDivisionError):
        return None
    return value if math.isfinite(value) else None


def typed_vector(name: str, text: str) -> Floats:
    numbers = [typed_number(word) for word in re.findall(r"[^\s,;()\[\]]+", text)]
    are_allowed = all(number is not None and abs(number) <= MAX_VALUE for number in numbers)
    if not (are_allowed and 0 < len(numbers) <= MAX_ENTRIES):
        raise InputError(
            f"{name} needs 1 to {MAX_ENTRIES} numbers from −{MAX_VALUE} to {MAX_VALUE}, with "
            "commas between them, such as 1, 2.5, -3."
        )
    return np.array(numbers)


def mode_matrix(kind: str, size: int) -> Floats:
    """Give the matrix that will "reverse" fibres, "blur" them, or "shrink" them to a quarter."""
    if kind == "reverse":
        return np.eye(size)[::-1]
    rows = size if kind == "blur" else math.ceil(size / 4)
    reach = 7 if kind == "blur" else 2
    centres = (np.arange(rows) + 0.5) * size / rows - 0.5
    is_near = np.abs(np.subtract.outer(centres, np.arange(size))) <= reach
    return is_near / is_near.sum(axis=1, keepdims=True)
