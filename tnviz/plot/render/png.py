"""Pictures as PNG files, in the colours of their scales."""

import base64
import io
from collections.abc import Callable, Hashable

import numpy as np
from matplotlib.colors import Colormap, LinearSegmentedColormap, to_rgba
from PIL import Image

from tnviz._support.fingerprints import contents
from tnviz._support.palette import GREYS, SIGNED
from tnviz._support.types import Floats
from tnviz.plot.spec.kinds import Scale

Encoder = Callable[[Floats, Scale], str]
"""`png_uri`, or a function that remembers its results."""

_MAX_SIDE = 1024  # more than any page shows


class EncodedPictures:
    """An `Encoder` that encodes each distinct picture once, for as long as it is kept."""

    def __init__(self) -> None:
        self._uris: dict[Hashable, str] = {}

    def __call__(self, values: Floats, scale: Scale) -> str:
        key = contents(values), scale
        if key not in self._uris:
            self._uris[key] = png_uri(values, scale)
        return self._uris[key]


def colour_stops(scale: Scale, channels: int = 1) -> tuple[str, ...]:
    """Give the evenly spaced colours through which a scale runs."""
    if scale.colour:
        return f"{scale.colour}00", f"{scale.colour}ff"
    return SIGNED if scale.is_signed and channels == 1 else scale.stops


def colour_map(stops: tuple[str, ...]) -> Colormap:
    return LinearSegmentedColormap.from_list("", [to_rgba(stop) for stop in stops])


def png_uri(values: Floats, scale: Scale) -> str:
    """Encode (height, width, channels) as a data URI, with NaN transparent."""
    picture = as_image(np.nan_to_num(scale.shares(values)))
    stops = colour_stops(scale, values.shape[2])
    if stops != GREYS:
        picture.putpalette(_palette(stops), "RGBA")
    missing = np.isnan(values).any(axis=2)
    if missing.any():
        picture = picture.convert("LA" if picture.mode == "L" else "RGBA")
        opacity = np.where(missing, 0, np.asarray(picture)[..., -1])
        picture.putalpha(Image.fromarray(opacity))
    width, height = (min(side, _MAX_SIDE) for side in picture.size)
    file = io.BytesIO()
    picture.resize((width, height), Image.Resampling.NEAREST).save(file, "PNG", compress_level=1)
    return data_uri(file.getvalue(), "image/png")


def as_image(shades: Floats) -> Image.Image:
    """Convert (height, width, 1 or 3) shades from 0 to 1 into an 8-bit image."""
    levels = np.rint(255 * shades).astype(np.uint8)
    return Image.fromarray(levels[..., 0] if levels.shape[2] == 1 else levels)


def as_jpeg(shades: Floats, quality: int = 85) -> bytes:
    file = io.BytesIO()
    as_image(shades).save(file, "JPEG", quality=quality)
    return file.getvalue()


def data_uri(content: bytes, mime: str) -> str:
    return f"data:{mime};base64,{base64.b64encode(content).decode()}"


def _palette(stops: tuple[str, ...]) -> bytes:
    """Give the 256 colours of `colour_map`, which takes longer to build than most pictures."""
    colours = np.array([to_rgba(stop) for stop in stops])
    places = np.linspace(0, 1, len(stops))
    levels = np.linspace(0, 1, 256)
    channels = [np.interp(levels, places, channel) for channel in colours.T]
    return (255 * np.column_stack(channels)).astype(np.uint8).tobytes()
