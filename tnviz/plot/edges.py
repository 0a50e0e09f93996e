"""Tensors of oriented edges, drawn as strokes along the edges that they hold."""

from functools import cache
from typing import Any

import numpy as np
from matplotlib import colormaps
from numpy.typing import ArrayLike

from tnviz._support.types import Floats
from tnviz._support.validation import image_stack
from tnviz._support.wording import shape_text
from tnviz.features.edges import OrientedEdges, colour_scale
from tnviz.plot.spec.axes import Axis
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.kinds import Picture, Scale
from tnviz.plot.spec.layout import bold, column, equation, row, tile

_CELL = 21  # pixels


def edges(image: ArrayLike, *, colour: bool = False) -> Figure:
    """Show an image, its `OrientedEdges` as strokes, and the tensor's slice for each direction."""
    (original,) = stack = image_stack([image])  # type: ignore[arg-type]
    (tensor,) = (model := OrientedEdges(colour=colour)).fit_transform(stack)
    top = float(tensor[..., : model.orientations].max()) or 1
    slices = []
    for at in range(model.orientations):
        degrees = f"{360 * at / model.orientations:.0f}°"
        key = Picture(_key(at, model.orientations), 22, f"An edge at {degrees}")
        picture = Picture(tensor[..., [at]], 62, f"The slice at {degrees}", Scale(0, top))
        slices.append(tile(picture, row("item", key, bold(degrees))))
    pair = equation(
        tile(Picture(original, 140, "The image"), "Image", shape_text(original.shape)),
        "→",
        tile(Picture(drawable(tensor), 140, "Its edges"), "Its tensor", shape_text(tensor.shape)),
    )
    return row("panels", pair, column("stack", row("tiles", *slices)))


def channels_of(count: int) -> tuple[int, int]:
    """Count the directions and the colours in a third mode of this size, as `OrientedEdges` has."""
    colours = count if count in (1, 3) else count % 4 * (count % 2)
    return count - colours, colours


def drawable(values: Floats, like: Floats | None = None) -> Floats:
    """Give an image as it is, and a tensor of edges as strokes, on the scale of `like`."""
    directions, colours = channels_of(values.shape[2])
    if not directions:
        return values
    # The few strongest strokes saturate, or they would leave all others dark.
    top = np.quantile(np.abs(values if like is None else like)[..., :directions].max(2), 0.92) or 1
    strengths = np.minimum(np.abs(values[..., :directions]) / top, 1) ** 2  # which undoes the root
    strokes = strengths[..., None, None] * _strokes(directions)
    ink, hues = strokes.max(axis=2)[..., None], _hues(directions)[strokes.argmax(axis=2)]
    ground: Any = 0.07
    if colours:
        coarse = values[..., directions:] / colour_scale((*values.shape[:2], colours))
        ground = 0.5 * np.abs(coarse).clip(0, 1)[:, :, None, None]
    cells = (ink := np.minimum(1.5 * ink, 1)) * hues + (1 - ink) * ground
    return cells.swapaxes(1, 2).reshape(len(values) * _CELL, -1, 3)


def channel_axis(count: int) -> Axis:
    """Name the places along a third mode: directions in degrees, and then colours."""
    directions, colours = channels_of(count)
    if not directions:
        return Axis.of_names("Channel", ("red", "green", "blue") if colours == 3 else ["grey"])
    ticks: dict[float, str] = {at * directions / 4: f"{90 * at}°" for at in range(4)}
    ticks |= dict(enumerate("RGB" if colours == 3 else ["grey"] * colours, directions))
    return Axis("Direction", -0.5, count - 0.5, ticks, is_named=True)


def _towards(count: int) -> Any:
    """Give each pixel of a cell as seen from each direction: real towards the brighter side."""
    places = np.linspace(-1, 1, _CELL)
    return (places + 1j * places[:, None]) * np.exp(-2j * np.pi * np.arange(count) / count)[
        :, None, None
    ]


@cache
def _strokes(count: int) -> Floats:
    """Each lies along its edge, towards the bright side, so that opposite ones both show."""
    seen = _towards(count)
    return np.clip(1.6 - 11 * abs(seen.real - 0.13), 0, 1) * np.clip(9 * (0.98 - abs(seen)), 0, 1)


def _hues(count: int) -> Floats:
    return 0.25 + 0.75 * colormaps["hsv"](np.arange(count) / count)[:, :3]


def _key(direction: int, count: int) -> Floats:
    """Draw an edge of that direction, from dark to bright, with its stroke."""
    ink = _strokes(count)[direction, ..., None]
    shade = np.clip(0.5 + 4 * _towards(count)[direction].real, 0.1, 0.9)[..., None]
    return ink * _hues(count)[direction] + (1 - ink) * shade
