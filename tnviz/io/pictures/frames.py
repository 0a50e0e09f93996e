"""What the readers of pictures give, and how they turn and resize pixels."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from tnviz._support.errors import InputError
from tnviz._support.types import Floats

QUARTER_TURNS = (5, 6, 7, 8)  # values of the orientation tag
FILTER = Image.Resampling.HAMMING  # unlike Lanczos, it cannot overshoot the values that it averages


class Header(NamedTuple):
    """What is known of a file before decoding. `shape` is its first frame's, when upright."""

    shape: tuple[int, int]
    frames: int
    is_grey: bool


class Frame(NamedTuple):
    """One image of a file.

    Attributes:
        pixels: (height, width, channels), divided by `white`.
        shape: the upright height and width in the file.
        white: the stored value of white, or None for measurements without a fixed scale.
        notes: what a user should know about how it was read.
        keeps_channels: whether its channels stay apart even if they are equal.
    """

    pixels: Floats
    shape: tuple[int, int]
    white: int | None
    is_transparent: bool = False
    notes: tuple[str, ...] = ()
    keeps_channels: bool = False


def upright(pixels: NDArray[Any], orientation: int) -> NDArray[Any]:
    """Turn and mirror pixels as the orientation tag of EXIF and TIFF asks."""
    pixels = pixels.swapaxes(0, 1) if orientation in QUARTER_TURNS else pixels
    down = -1 if orientation in (3, 4, 7, 8) else 1
    across = -1 if orientation in (2, 3, 6, 7) else 1
    return pixels[::down, ::across]


def laid_on_white(pixels: NDArray[Any], alpha: NDArray[Any], white: int) -> NDArray[Any]:
    """Blend pixels with white. `alpha` is their opacity, from 0 to 1."""
    return pixels * alpha + white * (1 - alpha)


def resized(image: Image.Image, shape: tuple[int, int]) -> Image.Image:
    """Scale an image to cover `shape`, and crop it to that about its centre."""
    return ImageOps.fit(image, shape[::-1], FILTER)


def resized_floats(pixels: NDArray[Any], shape: tuple[int, int]) -> Floats:
    """Resize (height, width, channels) of any type likewise, into floats that can hold it."""
    if pixels.shape[:2] == shape:
        return pixels.astype(np.result_type(pixels.dtype, np.float32))
    planes = (Image.fromarray(plane.astype(np.float32)) for plane in np.moveaxis(pixels, 2, 0))
    return np.dstack([np.asarray(resized(plane, shape)) for plane in planes])


def check_finite(values: NDArray[Any], name: str) -> None:
    if count := values.size - np.count_nonzero(np.isfinite(values)):
        raise InputError(
            f"{name} has {count:,} missing or infinite values, but images may have none. To keep "
            "missing values, read the data as a tensor."
        )
