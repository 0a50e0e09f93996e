"""Arranges the measured parts of a printed figure. Lengths are pixels, with y running down."""

from collections.abc import Callable, Sequence
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

_WIDER_ACROSS = 4  # than the gap between rows


class Box(NamedTuple):
    """A measured part. `draw` takes its top left corner."""

    width: float = 0
    height: float = 0
    draw: Callable[[float, float], object] = lambda _x, _y: None


def grid(
    rows: Sequence[Sequence[Box]], gap: float, *, top_from: float = 1, at_left: bool = False
) -> Box:
    """Centre each box in its cell. One above `top_from` times its row's height is at the top."""
    rows = [row for row in rows if any(box.height for box in row)]
    if not rows:
        return Box()
    columns = zip_longest(*rows, fillvalue=Box())
    widths = [max(box.width for box in column) for column in columns]
    heights = [max(box.height for box in row) for row in rows]
    gap_across = gap + _WIDER_ACROSS
    lefts = np.cumsum([0, *(width + gap_across if width else 0 for width in widths)])
    tops = np.cumsum([0, *(height + gap for height in heights)])

    def draw(x: float, y: float) -> None:
        for row, top, height in zip(rows, tops, heights, strict=False):
            for box, left, width in zip(row, lefts, widths, strict=False):
                drop = 0 if box.height > top_from * height else (height - box.height) / 2
                indent = 0 if at_left else (width - box.width) / 2
                box.draw(x + left + indent, y + top + drop)

    return Box(lefts[-1] - gap_across, tops[-1] - gap, draw)


def at_right(box: Box, width: float) -> Box:
    return Box(width, box.height, lambda x, y: box.draw(x + width - box.width, y))


def wrapped(boxes: Sequence[Box], room: float, gap: float) -> Box:
    """Set boxes in a row, which goes on in a new line where the room ends."""
    lines: list[list[Box]] = [[]]
    for box in boxes:
        if not box.width:
            continue
        used = sum(earlier.width + gap for earlier in lines[-1])
        if used > 32 and used + box.width > room:  # a symbol stays beside its name
            lines.append([])
        lines[-1].append(box)
    rows = [[grid([line], gap - _WIDER_ACROSS, top_from=0.6)] for line in lines]
    return grid(rows, gap + 2)
