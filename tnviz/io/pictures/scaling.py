"""Gives a set of images its one scale, and gives that scale to a picture that joins the set."""

import math
from collections.abc import Collection
from numbers import Real
from typing import NamedTuple

import numpy as np

from tnviz._support.errors import InputError
from tnviz._support.types import Floats
from tnviz.data.pixel_scale import PixelScale

ValueRange = tuple[float, float]
_DARK = 0.25  # the brightest shade of 14 bits that are stored as 16
_ROUNDING = 1e-5  # by which resizing in float32 can pass black or white


class Scaled(NamedTuple):
    """Float32 shades in [0, 1], with their scale and notes on what was done to the values."""

    shades: Floats
    scale: PixelScale
    notes: list[str]


def checked_range(value_range: object) -> ValueRange | None:
    match value_range:
        case None:
            return None
        case [Real() as first, Real() as second]:
            black = float(first)
            white = float(second)
            if black < white and math.isfinite(white - black):
                return black, white
            raise InputError(
                f"The value for white is {white:g}, but must be finite and above the value for "
                f"black, which is {black:g}."
            )
    raise InputError(f"value_range is {value_range!r}, but must be two numbers: (black, white).")


def deepest(type_maxima: Collection[int | None]) -> int | None:
    """Choose the type whose scale a mixed set records: measurements, or else the most bits."""
    return max(type_maxima, key=lambda type_max: type_max or math.inf)


def scaled(shades: Floats, scale: PixelScale, value_range: ValueRange | None = None) -> Scaled:
    """Bring values that are on `scale` into [0, 1], from `value_range` if there is one.

    Without one, the type alone decides. Only measurements outside [0, 1] are stretched.
    """
    low = float(shades.min())
    high = float(shades.max())
    if value_range:
        target = PixelScale(*value_range, scale.type_max)
    elif scale == PixelScale.of_type(None) and (low < -_ROUNDING or high > 1 + _ROUNDING):
        black = min(low, 0)
        target = PixelScale(black, high if high > black else 0, None)
    else:
        target = scale
    shades, notes = _clipped(scale.converted(shades, target))
    if target != scale:
        notes.insert(0, f"Values {_span(target)} were scaled to run from black to white.")
    return Scaled(shades, target, notes)


def joined(pixels: Floats, type_max: int | None, scale: PixelScale) -> Scaled:
    """Put a picture on a set's `scale`. A picture of another type keeps a scale of its own.

    Args:
        pixels: the stored values, divided by `type_max` if there is one.
    """
    own = PixelScale.of_type(type_max)
    if type_max == scale.type_max:
        shades, notes = _clipped(own.converted(pixels, scale))
        return Scaled(shades, scale, notes)
    shades, own, notes = scaled(pixels, own)
    if not (own.is_types_own and scale.is_types_own):
        notes = [
            f"The picture has {type_text(type_max)}, but the set has {type_text(scale.type_max)}. "
            f"So the values for black and white run {_span(own)} in the picture, but "
            f"{_span(scale)} in the set."
        ]
    return Scaled(shades, own, notes)


def is_dark(images: Floats) -> bool:
    return bool(0 < images.max() <= _DARK)


def darkness_notes(images: Floats, scale: PixelScale) -> list[str]:
    """Say so if a set uses only a small part of its type's range, as 12-bit cameras do."""
    if not (scale.is_types_own and is_dark(images)):
        return []
    brightest = value_text(scale.stored(float(images.max())))
    return [
        f"The images are dark: white is {value_text(scale.white)}, but their brightest value is "
        f"only {brightest}. To brighten them, lower the upper end (white) of the value range."
    ]


def type_text(type_max: int | None) -> str:
    if type_max is None:
        return "signed, floating or 32-bit values"
    bits = type_max.bit_length()
    return f"{bits}-bit values" if type_max == 2**bits - 1 else f"values up to {type_max:,}"


def value_text(value: float) -> str:
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e12 else f"{value:.4g}"


def _span(scale: PixelScale) -> str:
    return f"from {value_text(scale.black)} to {value_text(scale.white)}"


def _clipped(shades: Floats) -> tuple[Floats, list[str]]:
    outside = np.count_nonzero((shades < -_ROUNDING) | (shades > 1 + _ROUNDING))
    note = f"{outside:,} of {shades.size:,} values lay beyond black or white, and were clipped."
    return shades.clip(0, 1).astype(np.float32, copy=False), [note] if outside else []
