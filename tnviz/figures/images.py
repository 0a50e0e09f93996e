"""Arrays as PNG pictures. An image is (height, width, channels), with 1 or 3 channels.

A NaN is missing, and its pixel is transparent.
"""

import base64
import io
import math
from dataclasses import dataclass

import numpy as np
from matplotlib.colors import LinearSegmentedColormap
from numpy.typing import NDArray
from PIL import Image

from tnviz.checks import Floats
from tnviz.figures.markup import drawn
from tnviz.figures.palette import SIGNED

SIGNED_MAP = LinearSegmentedColormap.from_list("signed", SIGNED)
_SIGNED_PALETTE = SIGNED_MAP(np.arange(256), bytes=True)
_THUMBNAIL_SIDE = 64
_LONGEST_SIDE = 1024  # more than any board shows
_SMALLEST_LIMIT = 0.05  # so that a residue too faint to see is not stretched into a picture


@dataclass(frozen=True)
class Picture:
    uri: str
    width: int
    height: int


@drawn
def plain(image: Floats) -> Picture:
    """0 is black and 1 is white. Values beyond those are clipped."""
    return _encoded(_pierced(_to_pillow(image), image))


@drawn
def signed(image: Floats, limit: float) -> Picture:
    """Zero is mid grey, and ±limit are the ends of the scale.

    One channel runs from blue to yellow. Three each run from dark to bright.
    """
    picture = _to_pillow(0.5 + image / (2 * limit))
    if picture.mode == "L":
        picture.putpalette(_SIGNED_PALETTE[:, :3].tobytes())
    return _encoded(_pierced(picture, image))


def shared_limit(*arrays: Floats, least: float = _SMALLEST_LIMIT, clipped: float = 0.002) -> float:
    """The end of a signed scale. A share of the largest magnitudes pass it, so the rest show."""
    magnitudes = np.abs(np.concatenate([array.ravel() for array in arrays]))
    limit = np.quantile(np.nan_to_num(magnitudes), 1 - clipped, method="higher")
    return float(f"{max(limit, least):.2g}")


def tinted(strengths: Floats, colour: str) -> Picture:
    """A matrix in one colour, as opaque as its entries, which run from 0 to 1."""
    picture = Image.new("RGBA", strengths.shape[::-1], colour)
    picture.putalpha(Image.fromarray(_levels(strengths)))
    return _encoded(picture)


def mosaic(images: Floats, columns: int) -> Picture:
    """Thumbnails in rows, a pixel apart."""
    tiles = [_to_pillow(image) for image in images]
    for tile in tiles:
        tile.thumbnail((_THUMBNAIL_SIDE, _THUMBNAIL_SIDE))
    across, down = tiles[0].width + 1, tiles[0].height + 1
    rows = math.ceil(len(tiles) / columns)
    sheet = Image.new(f"{tiles[0].mode}A", (columns * across - 1, rows * down - 1))
    for position, tile in enumerate(tiles):
        sheet.paste(tile, (position % columns * across, position // columns * down))
    return _encoded(sheet)


def _levels(values: Floats) -> NDArray[np.uint8]:
    return np.rint(255 * np.clip(np.nan_to_num(values), 0, 1)).astype(np.uint8)


def _to_pillow(image: Floats) -> Image.Image:
    return Image.fromarray(_levels(image[..., 0] if image.shape[2] == 1 else image))


def _pierced(picture: Image.Image, image: Floats) -> Image.Image:
    if (missing := np.isnan(image).any(axis=2)).any():
        picture = picture.convert("RGBA")
        picture.putalpha(Image.fromarray(~missing))
    return picture


def _encoded(picture: Image.Image) -> Picture:
    file = io.BytesIO()
    if max(picture.size) > _LONGEST_SIDE:
        width, height = (min(side, _LONGEST_SIDE) for side in picture.size)
        small = _encoded(picture.resize((width, height), Image.Resampling.NEAREST))
        return Picture(small.uri, *picture.size)
    picture.save(file, "PNG", compress_level=1)
    uri = f"data:image/png;base64,{base64.b64encode(file.getbuffer()).decode()}"
    return Picture(uri, *picture.size)
