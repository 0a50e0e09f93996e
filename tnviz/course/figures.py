"""The pieces of figures that only lessons need. `plot/render/lessons.css` styles them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from tnviz._support.palette import GREY, MODES
from tnviz._support.types import Floats, Indices
from tnviz._support.wording import number_text
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.kinds import Core, Group, Item, Patch, Picture, Scale
from tnviz.plot.spec.layout import bold, line, row


def entry_numbers(shape: Sequence[int]) -> Indices:
    """Number the entries as a click reports them."""
    return np.arange(np.prod(shape)).reshape(shape)


def place_text(place: Sequence[int | slice]) -> str:
    """Write an index counted from 1, as in "(2, :, 1)"."""
    indices = (":" if isinstance(index, slice) else str(index + 1) for index in place)
    return f"({', '.join(indices)})"


def cubes(values: Floats, colours: ArrayLike = GREY, side: float = 50) -> Figure:
    """Draw a cube for each entry of an order-3 tensor, with its edges labelled I, J and K."""
    tints = np.broadcast_to(colours, values.shape)
    patches = []
    for number, (place, value) in enumerate(np.ndenumerate(values)):
        name = f"Entry {place_text(place)}"
        patches.append(Patch(np.full((1, 1, 1), value), place, str(tints[place]), name, number))
    return row("entries", Core(values.shape, patches, "IJK", np.full(3, side), "A tensor"))


def grid(values: ArrayLike, colours: ArrayLike = GREY, picks: ArrayLike | None = None) -> Figure:
    """Write out a matrix. With `picks`, each cell is a button for the entry that it holds."""
    matrix = np.atleast_2d(values)
    tints = np.broadcast_to(colours, matrix.shape)
    texts = (number_text(float(value), "z.6g") for value in matrix.flat)
    cells = [line("", text, colour=str(tint)) for text, tint in zip(texts, tints.flat, strict=True)]
    if picks is not None:
        pairs = zip(cells, np.ravel(picks), strict=True)
        cells = [replace(cell, tag="button", html={"data_pick": pick}) for cell, pick in pairs]
    return Group(matrix.shape[1], cells, "grid")


def numbered_options(count: int) -> dict[str, str]:
    """Give the options of a switch that offers 1 to `count`."""
    return {str(number): str(number) for number in range(1, count + 1)}


def place_of(number: int, shape: Sequence[int]) -> tuple[int, ...]:
    """Give the index of the entry that a click reports by its number."""
    return tuple(int(index) for index in np.unravel_index(number, shape))


def interleaved(items: Iterable[Item], separator: Item) -> list[Item]:
    """Put the separator between the items."""
    return [part for item in items for part in (separator, item)][1:]


def readout(*parts: Item) -> Figure:
    """Say in large type what the figure shows now."""
    return line("readout", *parts, html={"aria_live": "polite"})


def framed(content: Figure, colour: str) -> Figure:
    return row("framed", content, colour=colour)


def matrix_picture(matrix: Floats, colour: str, width: int, height: int, alt: str) -> Figure:
    """Show a matrix on a signed scale of its own, in a frame of its symbol's colour."""
    scale = Scale.shared(matrix, min_limit=1e-9, clipped=0.02)
    return framed(Picture(matrix[..., None], width, alt, scale, height / width, True), colour)


def deck(pictures: Sequence[Picture], modes: Sequence[str] = ()) -> Figure:
    """Set slices one behind the other, or in print side by side. `modes` labels the directions."""
    width, height = pictures[0].size
    step = min(110 / len(pictures), 30) * min(width / 150, 1)
    depth = step * (len(pictures) - 1)
    cards = []
    for index, picture in enumerate(pictures):
        offset = f"{index * step:.0f}px"
        place = f"left:{offset};bottom:{offset};z-index:{len(pictures) - index}"
        cards.append(row("card", picture, html={"style": place}))
    named = zip(("down", "along", "away"), modes, MODES, strict=False)
    labels = (line(place, bold(name, colour), tag="nav") for place, name, colour in named)
    size = f"width:{width + depth:.0f}px;height:{height + depth:.0f}px"
    style = f"{size};--across:{width}px;--down:{height}px;--depth:{depth:.0f}px"
    return row("deck labelled" if modes else "deck", *cards, *labels, html={"style": style})


def swatch(colour: ArrayLike, side: int) -> Figure:
    """Show a colour. One that no screen can show is clipped and hatched."""
    levels = np.asarray(colour, float)
    alt = "red {:.0f}, green {:.0f}, blue {:.0f}".format(*255 * levels.clip(0, 1))
    is_possible = levels.min() > -1e-9 and levels.max() < 1 + 1e-9
    css = "swatch" if is_possible else "swatch impossible"
    return row(css, Picture(levels[None, None], side, alt))
