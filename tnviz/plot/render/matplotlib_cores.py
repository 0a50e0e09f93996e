"""A core in matplotlib, seen obliquely. A place is x + y · j in pixels, with y running down."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb

from tnviz._support.types import Floats
from tnviz.plot.spec.kinds import LARGEST_CELL, SMALLEST_RULED_CELL, Core, Patch, entry_text

_DEPTH = 0.45 - 0.35j  # where a step into the page leads
_TONES = {"front": 0.24, "top": 0.12, "right": 0.46}  # of a face that is numbered
_CENTRED: dict[str, Any] = {"ha": "center", "va": "center"}


class _Face(NamedTuple):
    """A visible side of a block. `steps` lead to its next row and to its next column."""

    side: str
    values: Floats
    shades: Floats
    corner: complex
    steps: Any


def core_extent(core: Core) -> tuple[float, float, float]:
    """Give the core's width and height without its labels, and how far its back rises."""
    down, across, away = _cell_lengths(core) * _padded(core.shape, core, 1)
    rise = -away * _DEPTH.imag
    return across + away * _DEPTH.real, down + rise, rise


def draw_core(axes: Axes, core: Core, point: float) -> None:
    """Draw each block's front, top and right, from the top left. `point` is a pixel in points."""
    steps = _cell_lengths(core) * np.array([1j, 1, _DEPTH])
    down, across, away = steps * _padded(core.shape, core, 1)
    front = np.array([0, across, across + down, down, 0])
    edges = [front]
    if len(core.shape) == 3:
        edges.append(front + away)
        edges += [corner + np.array([0, away]) for corner in front[:4]]
    for edge in edges:
        axes.plot(edge.real, edge.imag, color="0.7", linewidth=point, zorder=0)

    def nearness(patch: Patch) -> tuple[int, int, int]:
        row, column, depth = _padded(patch.start, core, 0)
        return -depth, -row, column

    for patch in sorted(core.patches, key=nearness):
        for face in _faces(core, patch, steps):
            _draw_face(axes, core, face, patch.colour, point)

    places = [down / 2 - 9, down + across / 2 + 10j, down + across + away / 2 + 9 + 9j]
    labels = ["", *core.labels] if len(core.shape) == 1 else core.labels
    for label, place, angle in zip(labels, places, (90, 0, 38), strict=False):
        axes.text(place.real, place.imag, label, rotation=angle, color="0.35", **_CENTRED)


def _faces(core: Core, patch: Patch, steps: Any) -> Iterator[_Face]:
    shape = _padded(patch.values.shape, core, 1)
    values = patch.values.reshape(shape)
    shades = patch.shades.reshape(shape)
    origin = _padded(patch.start, core, 0) @ steps
    yield _Face("front", values[..., 0], shades[..., 0], origin, steps[[0, 1]])
    if len(core.shape) == 3:
        yield _Face("top", values[0], shades[0], origin, steps[[1, 2]])
        right = origin + shape[1] * steps[1]
        yield _Face("right", values[:, -1], shades[:, -1], right, steps[[0, 2]])


def _draw_face(axes: Any, core: Core, face: _Face, colour: str, point: float) -> None:
    next_row, next_column = face.steps
    rows, columns = np.indices([size + 1 for size in face.values.shape])
    corners = face.corner + rows * next_row + columns * next_column
    is_numbered = Core.is_numbered(face.values, core.sides)
    shades = np.full(face.values.shape, _TONES[face.side]) if is_numbered else face.shades
    colours = 1 - shades[..., None] * (1 - np.array(to_rgb(colour)))
    is_ruled = _cell_lengths(core)[: len(core.shape)].min() >= SMALLEST_RULED_CELL
    ruling = colour if is_ruled else "none"
    axes.pcolormesh(corners.real, corners.imag, colours, lw=point / 2, edgecolors=ruling)
    if is_numbered and face.side == "front":  # the others have no room for numbers
        for place, value in np.ndenumerate(face.values):
            middle = corners[place] + (next_row + next_column) / 2
            axes.text(middle.real, middle.imag, entry_text(value, "zg"), zorder=1, **_CENTRED)


def _padded(values: Any, core: Core, filler: int) -> Any:
    """Extend one value for each axis to three axes. A vector lies across."""
    before = [filler] if len(core.shape) == 1 else []
    return np.array([*before, *values, filler, filler][:3])


def _cell_lengths(core: Core) -> Any:
    """Give an entry's length down, across and away."""
    lengths = _padded(core.sides, core, 0)
    if len(core.shape) == 1:
        lengths[0] = LARGEST_CELL
    return lengths
