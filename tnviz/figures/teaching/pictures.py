"""Pictures that are stacked, framed, marked or mixed."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from tnviz.checks import Floats
from tnviz.figures.boards import img
from tnviz.figures.images import Picture, shared_limit, signed
from tnviz.figures.markup import Markup, div
from tnviz.figures.palette import MODES
from tnviz.figures.teaching.numbers import coloured


def framed(content: Markup, colour: str) -> Markup:
    return div("framed", content, style=f"--colour: {colour}")


def matrix_picture(matrix: Floats, colour: str, width: int, height: int, alt: str) -> Markup:
    """On a signed scale of its own, in a frame of its symbol's colour."""
    picture = signed(matrix[..., None], shared_limit(matrix, least=1e-9, clipped=0.02))
    return framed(img(picture, width, alt, height / width, is_exact=True), colour)


def deck(
    pictures: Sequence[Picture], width: int, aspect: float, modes: Sequence[str] = ()
) -> Markup:
    """Slices one behind the other. `modes` labels the three directions."""
    step = min(110 / len(pictures), 30) * min(width / 150, 1)
    depth = step * (len(pictures) - 1)
    cards = [
        div(
            "card",
            img(each, width, f"Slice {at + 1}", aspect),
            style=f"left: {at * step:.0f}px; bottom: {at * step:.0f}px",
        )
        for at, each in enumerate(pictures)
    ]
    size = f"width: {width + depth:.0f}px; height: {width * aspect + depth:.0f}px"
    labels = (
        div(place, coloured(name, colour))
        for place, name, colour in zip(("down", "along", "away"), modes, MODES, strict=False)
    )
    measures = f"--across: {width}px; --down: {width * aspect:.0f}px; --depth: {depth:.0f}px"
    return div(
        "deck labelled" if modes else "deck", *reversed(cards), *labels, style=f"{size}; {measures}"
    )


def marked(picture: Picture, width: int, alt: str, pixel: tuple[int, int]) -> Markup:
    """With a ring on one pixel. A click picks another, counted row by row."""
    top, left = (np.add(pixel, 0.5) / (picture.height, picture.width)).tolist()
    ring = div("ring", style=f"top: {top:.2%}; left: {left:.2%}")
    return div(
        "marked", img(picture, width, alt), ring, data_pixels=f"{picture.height},{picture.width}"
    )


def swatch(colour: ArrayLike, side: int) -> Markup:
    """A colour that no screen can show is clipped and hatched."""
    levels = np.asarray(colour, float)
    red, green, blue = np.rint(255 * levels.clip(0, 1)).astype(int)
    is_possible = levels.min() > -1e-9 and levels.max() < 1 + 1e-9
    return div(
        "swatch" if is_possible else "swatch impossible",
        style=f"width: {side}px; height: {side}px; background-color: rgb({red} {green} {blue})",
        role="img",
        aria_label=f"red {red}, green {green}, blue {blue}",
    )
