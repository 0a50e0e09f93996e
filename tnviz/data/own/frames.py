"""What the readers of picture files give, and the steps that they share."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from tnviz.checks import Floats

WHITE_16 = 65535
QUARTER_TURNS = (5, 6, 7, 8)  # values of the orientation tag


class Header(NamedTuple):
    """`shape` is the upright height and width of the first frame."""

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
    """

    pixels: Floats
    shape: tuple[int, int]
    white: int | None
    is_transparent: bool = False
    notes: tuple[str, ...] = ()


def upright(pixels: NDArray[Any], orientation: int) -> NDArray[Any]:
    """Turned and mirrored as the orientation tag of EXIF and TIFF asks."""
    pixels = pixels.swapaxes(0, 1) if orientation in QUARTER_TURNS else pixels
    down, across = (-1 if orientation in tags else 1 for tags in ((3, 4, 7, 8), (2, 3, 6, 7)))
    return pixels[::down, ::across]


def resized(image: Image.Image, shape: tuple[int, int]) -> Image.Image:
    """Scaled to cover `shape`, and cropped to it about its centre."""
    # Unlike Lanczos, this filter cannot overshoot the values that it averages.
    return ImageOps.fit(image, shape[::-1], Image.Resampling.HAMMING)


def resized_floats(pixels: NDArray[Any], shape: tuple[int, int]) -> Floats:
    """The same for (height, width, channels) of any type, as floats that can hold that type."""
    if pixels.shape[:2] == shape:
        return pixels.astype(np.result_type(pixels.dtype, np.float32))
    planes = (Image.fromarray(plane.astype(np.float32)) for plane in np.moveaxis(pixels, 2, 0))
    return np.dstack([np.asarray(resized(plane, shape)) for plane in planes])
