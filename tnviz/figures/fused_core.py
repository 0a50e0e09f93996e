"""An order-3 core of a sum, drawn as its blocks inside the empty box of its zeros."""

import itertools
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike

from tnviz.checks import Floats, shape_text
from tnviz.figures.images import tinted
from tnviz.figures.markup import Markup, svg, tag
from tnviz.networks.network import Block

# Where the longest side would reach on the page along each axis: down, across and away.
_AXES = np.array([[0, 170], [230, 0], [74, -40]])
_SHORTEST_SIDE = 0.45
_SMALLEST_RULED_CELL = 5


def fused_core_svg(
    blocks: Sequence[Block], colours: Sequence[str], names: Sequence[str], axes: Sequence[str]
) -> Markup:
    """Each block in its summand's colour, more vivid where an entry is larger in magnitude."""
    shape = np.array([span.stop for span in blocks[-1].position])
    sides = _AXES * np.maximum(shape / shape.max(), _SHORTEST_SIDE)[:, None]
    steps = sides / shape[:, None]
    down, across, away = sides
    labels = (
        (down / 2 + (-12, 0), -90),
        (down + across / 2 + (0, 14), 0),
        (down + across + away / 2 + (7, 12), np.degrees(np.arctan2(away[1], away[0]))),
    )
    return svg(
        (-24, away[1] - 4, across[0] + away[0] + 64, down[1] - away[1] + 30),
        f"The fused core, {shape_text(shape)}, with {len(blocks)} blocks on its superdiagonal",
        *_box(sides),
        *(
            tag("g", tag("title", f"The core of {name}"), *_block(block, colour, steps))
            for block, colour, name in zip(blocks, colours, names, strict=True)
        ),
        *(
            tag(
                "text",
                f"{name}: {size}",
                transform=f"translate({x:.1f} {y:.1f}) rotate({angle:.0f})",
                text_anchor="middle",
                class_="label",
            )
            for name, size, ((x, y), angle) in zip(axes, shape, labels, strict=True)
        ),
    )


def _box(sides: Floats) -> Iterator[Markup]:
    hidden_corner = (1, 0, 1)
    for start, end in itertools.combinations(itertools.product((0, 1), repeat=3), 2):
        if np.abs(np.subtract(start, end)).sum() == 1:
            style = "wire hidden" if hidden_corner in (start, end) else "wire"
            yield tag("polyline", points=_points([start, end] @ sides), class_=style)


def _block(block: Block, colour: str, steps: Floats) -> Iterator[Markup]:
    corner = [span.start for span in block.position] @ steps
    # One entry holds most of an image's core; the root keeps the others visible.
    depth = 0.2 + 0.8 * np.sqrt(np.abs(block.values) / (np.abs(block.values).max() or 1))
    down, across, away = steps
    yield from _face(depth[:, :, 0], colour, corner, down, across)
    yield from _face(depth[0], colour, corner, across, away)
    yield from _face(depth[:, -1], colour, corner + across * depth.shape[1], down, away)


def _face(
    depth: Floats, colour: str, corner: Floats, row_step: Floats, column_step: Floats
) -> Iterator[Markup]:
    rows, columns = depth.shape
    matrix = " ".join(f"{value:.3f}" for value in (*column_step, *row_step, *corner))
    rules = f"M0 0H{columns}V{rows}H0Z"
    if min(np.linalg.norm([row_step, column_step], axis=1)) >= _SMALLEST_RULED_CELL:
        rules += "".join(f"M0 {row}H{columns}" for row in range(1, rows))
        rules += "".join(f"M{column} 0V{rows}" for column in range(1, columns))
    yield tag(
        "g",
        tag("rect", width=columns, height=rows, class_="paper"),
        tag("image", href=tinted(depth, colour).uri, width=columns, height=rows, class_="crisp"),
        tag("path", d=rules, stroke=colour, class_="rules"),
        tag("rect", width=columns, height=rows, class_="rules edge"),
        transform=f"matrix({matrix})",
    )


def _points(points: ArrayLike) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in np.asarray(points))
