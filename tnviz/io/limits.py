"""Limits on the size of a user's data. Those on bytes are in `archives`."""

import math
from collections.abc import Sequence

from tnviz._support.errors import InputError
from tnviz._support.wording import and_list, shape_text

MAX_IMAGES = 20_000
MAX_PIXELS = 80_000_000  # of one picture
MAX_TOTAL_PIXELS = 20_000_000_000
MAX_VALUES = 200_000_000
MAX_SIZE = 512
MAX_ORDER = 6
MAX_VARIABLES = 1_000
MAX_CELLS = 10_000_000  # of all tables
MAX_TABLE_VALUES = 50_000_000

SIZES = (16, 24, 32, 48, 64, 96, 128, 192, 256, 384, MAX_SIZE)
_USUAL_SIZE = 128
_MAX_QUICK_VALUES = 50_000_000


def check_image_count(count: int, name: str) -> None:
    if count > MAX_IMAGES:
        limit = f"the limit of {MAX_IMAGES:,} images"
        raise InputError(f"{name} holds more than {limit}. Give fewer images.")


def check_pixels(count: int, name: str) -> None:
    if count > MAX_PIXELS:
        raise too_many_pixels(name)


def too_many_pixels(name: str) -> InputError:
    return InputError(f"{name} has more than the limit of {MAX_PIXELS // 10**6} megapixels.")


def check_variable_count(count: int, name: str) -> None:
    if count > MAX_VARIABLES:
        raise InputError(f"{name} holds more than the limit of {MAX_VARIABLES:,} variables.")


def check_values(shape: Sequence[int], name: str, advice: str) -> None:
    if math.prod(shape) > MAX_VALUES:
        limit = f"the limit of {MAX_VALUES:,} entries"
        raise InputError(f"{name} is {shape_text(shape)}, more than {limit}. {advice}")


def check_cells(count: int, name: str) -> None:
    if count > MAX_CELLS:
        limit = f"the limit of {MAX_CELLS:,} cells"
        raise InputError(
            f"{name} has more than {limit}. Save it as .npz or .mat, or give only a part of it."
        )


def check_table(modes: Sequence[str], shape: Sequence[int], name: str) -> None:
    """Check the tensor that a table's modes would make."""
    if len(shape) > MAX_ORDER:
        raise InputError(
            f"{name} gives more than {MAX_ORDER} modes: {and_list(modes)}. Choose fewer label "
            "columns."
        )
    if math.prod(shape) > MAX_TABLE_VALUES:
        raise InputError(
            f"In {name}, {and_list(modes)} would make a tensor of {shape_text(shape)}, past the "
            f"limit of {MAX_TABLE_VALUES:,} entries in all. One of those columns may hold "
            "measurements and not labels. Choose the label columns yourself."
        )


def reduced(shape: Sequence[int], size: int) -> tuple[int, int]:
    """Shrink a height and width in proportion, until neither is above `size`."""
    height, width = shape[:2]
    factor = min(size / max(height, width), 1)
    return max(round(height * factor), 1), max(round(width * factor), 1)


def working_size(count: int, shape: Sequence[int], channels: int) -> int:
    """Choose the largest usual size at which the pages stay quick."""
    values = {size: count * math.prod(reduced(shape, size)) * channels for size in SIZES}
    return max(size for size in SIZES if size <= _USUAL_SIZE and values[size] <= _MAX_QUICK_VALUES)
