"""Pictures as PNG files, in the colours of their scales."""

import base64
import io

import numpy as np
from matplotlib.colors import Colormap, LinearSegmentedColormap, to_rgba
from PIL import Image

from tnviz._support.cache import cached
from tnviz._support.palette import GREYS, SIGNED
from tnviz._support.types import Floats
from tnviz.plot.spec.kinds import Scale

_LONGEST_SIDE = 1024  # more than any page shows


def colour_stops(scale: Scale, channels: int = 1) -> tuple[str, ...]:
    if scale.colour:
        return f"{scale.colour}00", f"{scale.colour}ff"
    return SIGNED if scale.is_signed and channels == 1 else scale.stops


@cached
def colour_map(stops: tuple[str, ...]) -> Colormap:
    return LinearSegmentedColormap.from_list("", list(map(to_rgba, stops)))


@cached
def png_uri(values: Floats, scale: Scale) -> str:
    """Encode (height, width, channels) as a data URI, with NaN transparent."""
    levels = np.rint(255 * np.nan_to_num(scale.shares(values))).astype(np.uint8)
    picture = Image.fromarray(levels[..., 0] if levels.shape[2] == 1 else levels)
    if (stops := colour_stops(scale, levels.shape[2])) != GREYS:
        picture.putpalette(colour_map(stops)(np.arange(256), bytes=True).tobytes(), "RGBA")
    if (missing := np.isnan(values).any(axis=2)).any():
        picture = picture.convert("LA" if picture.mode == "L" else "RGBA")
        picture.putalpha(Image.fromarray(np.asarray(picture)[..., -1] * ~missing))
    width, height = (min(side, _LONGEST_SIDE) for side in picture.size)
    file = io.BytesIO()
    picture.resize((width, height), Image.Resampling.NEAREST).save(file, "PNG", compress_level=1)
    return data_uri(file.getvalue(), "image/png")


def data_uri(content: bytes, mime: str) -> str:
    return f"data:{mime};base64,{base64.b64encode(content).decode()}"
