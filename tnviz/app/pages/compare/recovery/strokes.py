"""Painted strokes as the text of a link, with `.` between numbers and `_` between strokes."""

import re
from typing import Any

import numpy as np

from tnviz.app.pages.compare.recovery.settings import STROKES
from tnviz.app.settings.kinds import NONE
from tnviz.data.tensors import NamedTensor

MAX_LENGTH = 6000  # characters, so that any server takes the link
_STROKE = re.compile(r"\d{1,9}\.\d{1,3}(\.\d{1,5}\.\d{1,5})+", re.ASCII)


def texts(tensor: NamedTensor) -> list[str]:
    """List the link's strokes that suit the tensor. Without any, there is one as an example."""
    given = STROKES.text()
    if given == NONE:
        return []
    planes = np.prod(_other_sizes(tensor))
    parts = (given or "")[:MAX_LENGTH].split("_")
    usable = [
        part for part in parts if _STROKE.fullmatch(part) and int(part.split(".")[0]) < planes
    ]
    return usable or [_example(tensor)]


def write(strokes: list[str]) -> None:
    STROKES.write("_".join(strokes) or NONE)


def arguments(tensor: NamedTensor) -> list[dict[str, Any]]:
    """Give the strokes as `tnviz.paint_holes` takes them."""
    strokes = []
    for text in texts(tensor):
        number, radius, *coordinates = map(int, text.split("."))
        points = list(zip(coordinates[::2], coordinates[1::2], strict=True))
        stroke: dict[str, Any] = {"points": points, "radius": radius}
        if tensor.other_modes:
            position = map(int, np.unravel_index(number, _other_sizes(tensor)))
            stroke["at"] = dict(zip(tensor.other_modes, position, strict=True))
        strokes.append(stroke)
    return strokes


def plane_number(tensor: NamedTensor, position: tuple[int, ...]) -> int:
    return int(np.ravel_multi_index(position, _other_sizes(tensor))) if position else 0


def _other_sizes(tensor: NamedTensor) -> list[int]:
    return [tensor.shape[mode] for mode in tensor.other_modes]


def _example(tensor: NamedTensor) -> str:
    """Give a bar across the first plane, at the height of a face's eyes."""
    rows, columns = (tensor.shape[mode] for mode in tensor.plane[:2])
    row = round(0.46 * (rows - 1))
    number = plane_number(tensor, tensor.default_position)
    numbers = (number, rows // 18, row, round(0.25 * columns), row, round(0.7 * columns))
    return ".".join(map(str, numbers))
