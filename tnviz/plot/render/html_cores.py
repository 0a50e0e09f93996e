"""A core as HTML: a grid up to order 2, and at order 3 cubes that `figure.js` can turn."""

from collections.abc import Iterator, Sequence

import numpy as np

from tnviz._support.types import Floats
from tnviz._support.wording import counted, shape_text
from tnviz.plot.render.markup import Markup, div, tag
from tnviz.plot.render.png import png_uri
from tnviz.plot.spec.kinds import LARGEST_CELL, Core, Patch, Scale, entry_text

_SMALLEST_RULED_CELL = 5


def core_html(core: Core) -> Markup:
    shape, patches, sides, labels = core.shape, core.patches, core.sides, core.labels
    description = f"{core.title}, {shape_text(shape)}, with {counted(len(patches), 'block')}"
    if len(shape) == 3:
        return _cubes(np.array(shape) * sides, patches, labels, sides, description)
    if len(shape) == 1:  # as a row
        patches = [p._replace(values=p.values[None], start=(0, *p.start)) for p in patches]
        shape, labels, sides = (1, *shape), ["", *labels], np.array([LARGEST_CELL, *sides])
    blocks = (
        _face(p.values, p.shades, p.colour, sides, "", _placed(p.start, p.values.shape, sides))
        for p in patches
    )
    sheet = div(f"zeros {_ruled(sides)}", *blocks, style=_placed((0, 0), shape, sides))
    down, across = div("axis", labels[0]), div("across", labels[1])
    return div("flat-core", down, sheet, across, role="img", aria_label=description)


def _cubes(
    size: Floats, patches: Sequence[Patch], labels: Sequence[str], sides: Floats, description: str
) -> Markup:
    down, across, away = labels
    edges = dict.fromkeys(("front", "back"), (down, across))
    edges |= dict.fromkeys(("left", "right"), ("", away))
    walls = (
        div(f"wall {side}", *map(div, ("axis", "across"), edges.get(side, ())))
        for side in ("front", "back", "left", "right", "top", "bottom")
    )
    blocks = []
    for patch in patches:
        extent = np.array(patch.values.shape) * sides
        place = _cuboid(extent, patch.start * sides + extent / 2 - size / 2)
        button = {
            "role": "button",
            "tabindex": 0,
            "aria_label": patch.name,
            "data_pick": patch.pick,
        }
        attributes = {"style": place, "title": patch.name, **({} if patch.pick is None else button)}
        blocks.append(div("cuboid", *_faces(patch, sides), **attributes))
    frame = div("cuboid frame", *walls, style=_cuboid(size + 2, np.zeros(3)))
    width = float(np.hypot(*size[1:]))
    room = f"width: {width + 44:.0f}px; height: {0.9 * size[0] + 0.38 * width + 44:.0f}px"
    label = f"{description}. Drag it or use the arrow keys to turn it."
    turntable = div("turntable", frame, *blocks)
    return div("scene", turntable, style=room, tabindex=0, role="group", aria_label=label)


def _faces(patch: Patch, sides: Floats) -> Iterator[Markup]:
    """Draw each outer slice, as seen from outside."""
    both = np.stack([patch.values, patch.shades])
    for side, (values, strengths), axes in (
        ("front", both[..., 0], [0, 1]),
        ("back", both[:, :, ::-1, -1], [0, 1]),
        ("right", both[:, :, -1], [0, 2]),
        ("left", both[:, :, 0, ::-1], [0, 2]),
        ("top", both[:, 0].mT[:, ::-1], [2, 1]),
        ("bottom", both[:, -1].mT, [2, 1]),
    ):
        yield _face(values, strengths, patch.colour, sides[axes], side)


def _face(
    values: Floats, strengths: Floats, colour: str, sides: Floats, side: str, place: str = ""
) -> Markup:
    """Whole numbers are written out where they fit. Otherwise a larger entry is more vivid."""
    rows, columns = values.shape
    style = f"--colour: {colour}; --rows: {rows}; --columns: {columns}; {place}"
    if Core.is_numbered(values, sides):
        numbers = (tag("span", entry_text(value, "z.0f")) for value in values.flat)
        font = f"font-size: {min(0.55 * sides.min() + 2, 14):.0f}px"
        return div(f"face numbered ruled {side}", *numbers, style=f"{font}; {style}")
    picture = f"--picture: url({png_uri(strengths[..., None], Scale(0, 1, colour))})"
    return div(f"face {_ruled(sides)} {side}", style=f"{picture}; {style}")


def _ruled(sides: Floats) -> str:
    return "ruled" if sides.min() >= _SMALLEST_RULED_CELL else ""


def _placed(start: Sequence[int], shape: Sequence[int], sides: Floats) -> str:
    (top, left), (height, width) = start * sides, shape * sides
    box = f"top: {top:.1f}px; left: {left:.1f}px; width: {width:.1f}px; height: {height:.1f}px"
    return f"--rows: {shape[0]}; --columns: {shape[1]}; {box}"


def _cuboid(size: Floats, centre: Floats) -> str:
    """The axes run down, across and away."""
    place = f"transform: translate3d({centre[1]:.1f}px, {centre[0]:.1f}px, {-centre[2]:.1f}px)"
    return f"--h: {size[0]:.1f}px; --w: {size[1]:.1f}px; --d: {size[2]:.1f}px; {place}"
