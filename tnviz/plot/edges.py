"""Tensors of oriented edges, drawn as strokes along the edges that they hold."""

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
    """Show an image beside its tensor of oriented edges, as `OrientedEdges` computes it.

    Parameters
    ----------
    image : array_like
        One image of shape (height, width) or (height, width, channels), without NaN.
    colour : bool, default False
        Add the image's colours to the tensor.

    Returns
    -------
    Figure
        Each stroke lies along an edge. Its colour gives the direction, and its brightness the
        strength. The small pictures are the tensor's slices, one for each direction.

    Examples
    --------
    >>> figure = tnviz.plot.edges(tnviz.load_orl().images[0])
    """
    stack = image_stack([image])  # type: ignore[arg-type]
    original = stack[0]
    model = OrientedEdges(colour=colour)
    (tensor,) = model.fit_transform(stack)
    count = model.orientations
    scale = Scale(0, float(tensor[..., :count].max()) or 1)
    slices = []
    for direction, key in enumerate(_keys(count)):
        degrees = f"{360 * direction / count:.0f}°"
        title = row("item", Picture(key, 22, f"An edge at {degrees}"), bold(degrees))
        picture = Picture(tensor[..., [direction]], 62, f"The slice at {degrees}", scale)
        slices.append(tile(picture, title))
    pair = equation(
        tile(Picture(original, 140, "The image"), "Image", shape_text(original.shape)),
        "→",
        tile(Picture(drawable(tensor), 140, "Its edges"), "Its tensor", shape_text(tensor.shape)),
    )
    return row("panels", pair, column("stack", row("tiles", *slices)))


def channels_of(count: int) -> tuple[int, int]:
    """Count the directions and the colours in a third mode of this size, as `OrientedEdges` has."""
    if count in (1, 3):
        return 0, count
    # Directions come in fours, and grey adds one slice to them and colour three.
    colours = count % 4 if count % 2 == 1 else 0
    return count - colours, colours


def drawable(values: Floats, like: Floats | None = None) -> Floats:
    """Give an image as it is, and a tensor of edges as strokes, on the scale of `like`."""
    directions, colours = channels_of(values.shape[2])
    if not directions:
        return values
    strongest = np.abs(values if like is None else like)[..., :directions].max(axis=2)
    # The few strongest strokes saturate, or they would leave all others dark.
    top = np.quantile(strongest, 0.92) or 1
    strengths = np.minimum(np.abs(values[..., :directions]) / top, 1) ** 2  # which undoes the root
    strokes = strengths[..., None, None] * _strokes(directions)
    ink = np.minimum(1.5 * strokes.max(axis=2)[..., None], 1)
    hues = _hues(directions)[strokes.argmax(axis=2)]
    ground: Any = 0.07
    if colours:
        coarse = values[..., directions:] / colour_scale((*values.shape[:2], colours))
        ground = 0.5 * np.abs(coarse).clip(0, 1)[:, :, None, None]
    cells = ink * hues + (1 - ink) * ground
    return cells.swapaxes(1, 2).reshape(len(values) * _CELL, -1, 3)


def channel_axis(count: int) -> Axis:
    """Name the places along a third mode: directions in degrees, and then colours."""
    directions, colours = channels_of(count)
    if not directions:
        return Axis.of_names("Channel", ("red", "green", "blue") if colours == 3 else ["grey"])
    ticks: dict[float, str] = {quarter * directions / 4: f"{90 * quarter}°" for quarter in range(4)}
    names = ["R", "G", "B"] if colours == 3 else ["grey"] * colours
    ticks |= dict(enumerate(names, start=directions))
    return Axis("Direction", -0.5, count - 0.5, ticks, is_named=True)


def _towards(count: int) -> Any:
    """Give each pixel of a cell as seen from each direction: real towards the brighter side."""
    places = np.linspace(-1, 1, _CELL)
    cell = places + 1j * places[:, None]
    turns = np.exp(-2j * np.pi * np.arange(count) / count)
    return cell * turns[:, None, None]


def _strokes(count: int) -> Floats:
    """Draw a stroke for each direction, on the edge's bright side, so that opposite ones show."""
    seen = _towards(count)
    line = np.clip(1.6 - 11 * abs(seen.real - 0.13), 0, 1)
    disc = np.clip(9 * (0.98 - abs(seen)), 0, 1)
    return line * disc


def _hues(count: int) -> Floats:
    return 0.25 + 0.75 * colormaps["hsv"](np.arange(count) / count)[:, :3]


def _keys(count: int) -> Floats:
    """Draw an edge in each direction, from dark to bright, with its stroke."""
    ink = _strokes(count)[..., None]
    shade = np.clip(0.5 + 4 * _towards(count).real, 0.1, 0.9)[..., None]
    return ink * _hues(count)[:, None, None] + (1 - ink) * shade
