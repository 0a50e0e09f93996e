"""A core as HTML: a grid up to order 2, and at order 3 cubes that `figure.js` can turn."""

from collections.abc import Iterator, Sequence

import numpy as np

from tnviz._support.types import Floats
from tnviz._support.wording import counted, shape_text
from tnviz.plot.render.markup import Markup, div, tag
from tnviz.plot.render.png import Encoder
from tnviz.plot.spec.kinds import LARGEST_CELL, SMALLEST_RULED_CELL, Core, Patch, Scale, entry_text


def core_html(core: Core, encode: Encoder) -> Markup:
    blocks = counted(len(core.patches), "block")
    description = f"{core.title}, {shape_text(core.shape)}, with {blocks}"
    if len(core.shape) == 3:
        return _cubes(core, description, encode)
    return _grid(core, description, encode)


def _grid(core: Core, description: str, encode: Encoder) -> Markup:
    shape = core.shape
    patches = core.patches
    sides = core.sides
    labels = core.labels
    if len(shape) == 1:  # as a row
        shape = (1, *shape)
        patches = [
            patch._replace(values=patch.values[None], start=(0, *patch.start)) for patch in patches
        ]
        sides = np.array([LARGEST_CELL, *sides])
        labels = ["", *labels]
    blocks = []
    for patch in patches:
        place = _placed(patch.start, patch.values.shape, sides)
        blocks.append(_face(patch.values, patch.shades, patch.colour, sides, encode, place=place))
    sheet = div(f"zeros {_ruled(sides)}", *blocks, style=_placed((0, 0), shape, sides))
    down = div("axis", labels[0])
    across = div("across", labels[1])
    return div("flat-core", down, sheet, across, role="img", aria_label=description)


def _cubes(core: Core, description: str, encode: Encoder) -> Markup:
    size = np.array(core.shape) * core.sides
    frame = div("cuboid frame", *_walls(core), style=_cuboid(size + 2, np.zeros(3)))
    blocks = []
    for patch in core.patches:
        extent = np.array(patch.values.shape) * core.sides
        centre = patch.start * core.sides + extent / 2 - size / 2
        attributes: dict[str, object] = {"style": _cuboid(extent, centre), "title": patch.name}
        if patch.pick is not None:
            attributes.update(
                role="button", tabindex=0, aria_label=patch.name, data_pick=patch.pick
            )
        blocks.append(div("cuboid", *_faces(patch, core.sides, encode), **attributes))
    width = float(np.hypot(*size[1:]))
    room = f"width: {width + 44:.0f}px; height: {0.9 * size[0] + 0.38 * width + 44:.0f}px"
    label = f"{description}. Drag it or use the arrow keys to turn it."
    turntable = div("turntable", frame, *blocks)
    return div("scene", turntable, style=room, tabindex=0, role="group", aria_label=label)


def _walls(core: Core) -> Iterator[Markup]:
    """Draw the sides of the frame. The upright ones carry the labels of the axes."""
    down, across, away = core.labels
    for side in ("front", "back"):
        yield div(f"wall {side}", div("axis", down), div("across", across))
    for side in ("left", "right"):
        yield div(f"wall {side}", div("axis"), div("across", away))
    for side in ("top", "bottom"):
        yield div(f"wall {side}")


def _faces(patch: Patch, sides: Floats, encode: Encoder) -> Iterator[Markup]:
    """Draw each outer slice, as seen from outside."""
    both = np.stack([patch.values, patch.shades])
    for side, (values, shades), axes in (
        ("front", both[..., 0], [0, 1]),
        ("back", both[:, :, ::-1, -1], [0, 1]),
        ("right", both[:, :, -1], [0, 2]),
        ("left", both[:, :, 0, ::-1], [0, 2]),
        ("top", both[:, 0].mT[:, ::-1], [2, 1]),
        ("bottom", both[:, -1].mT, [2, 1]),
    ):
        yield _face(values, shades, patch.colour, sides[axes], encode, side=side)


def _face(
    values: Floats,
    shades: Floats,
    colour: str,
    sides: Floats,
    encode: Encoder,
    *,
    side: str = "",
    place: str = "",
) -> Markup:
    """Write out whole numbers where they fit. Otherwise make a larger entry more vivid."""
    rows, columns = values.shape
    style = f"--colour: {colour}; --rows: {rows}; --columns: {columns}; {place}"
    if Core.is_numbered(values, sides):
        numbers = (tag("span", entry_text(value, "z.0f")) for value in values.flat)
        font = f"font-size: {min(0.55 * sides.min() + 2, 14):.0f}px"
        return div(f"face numbered ruled {side}", *numbers, style=f"{font}; {style}")
    picture = f"--picture: url({encode(shades[..., None], Scale(0, 1, colour))})"
    return div(f"face {_ruled(sides)} {side}", style=f"{picture}; {style}")


def _ruled(sides: Floats) -> str:
    return "ruled" if sides.min() >= SMALLEST_RULED_CELL else ""


def _placed(start: Sequence[int], shape: Sequence[int], sides: Floats) -> str:
    top, left = start * sides
    height, width = shape * sides
    box = f"top: {top:.1f}px; left: {left:.1f}px; width: {width:.1f}px; height: {height:.1f}px"
    return f"--rows: {shape[0]}; --columns: {shape[1]}; {box}"


def _cuboid(size: Floats, centre: Floats) -> str:
    """Write the style that sizes and places a cuboid. The axes run down, across and away."""
    place = f"transform: translate3d({centre[1]:.1f}px, {centre[0]:.1f}px, {-centre[2]:.1f}px)"
    return f"--h: {size[0]:.1f}px; --w: {size[1]:.1f}px; --d: {size[2]:.1f}px; {place}"
