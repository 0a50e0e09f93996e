"""Numbers in cubes and in grids. Those that stand for one entry light up together."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from tnviz.checks import Floats, Indices
from tnviz.figures.cores import Patch, core_figure
from tnviz.figures.markup import Markup, div, number_text, tag
from tnviz.figures.palette import GREY


def entry_numbers(shape: Sequence[int]) -> Indices:
    """What a click on each entry picks."""
    return np.arange(np.prod(shape)).reshape(shape)


def place_text(place: Sequence[int | slice]) -> str:
    """Counted from 1, as in "(2, :, 1)"."""
    return f"({', '.join(':' if isinstance(at, slice) else str(at + 1) for at in place)})"


def cubes(values: Floats, colours: ArrayLike = GREY, side: float = 50) -> Markup:
    """One cube for each entry of an order-3 tensor, with its edges labelled I, J and K."""
    tints, picks = np.broadcast_to(colours, values.shape), entry_numbers(values.shape)
    patches = [
        Patch(
            np.full((1, 1, 1), value),
            place,
            str(tints[place]),
            f"Entry {place_text(place)}",
            int(picks[place]),
        )
        for place, value in np.ndenumerate(values)
    ]
    return div("entries", core_figure(values.shape, patches, "IJK", np.full(3, side), "A tensor"))


def grid(values: ArrayLike, colours: ArrayLike = GREY, picks: ArrayLike | None = None) -> Markup:
    """A matrix. With `picks`, each cell is a button for the entry that it holds."""
    matrix = np.atleast_2d(values)
    tints = np.broadcast_to(colours, matrix.shape)
    numbers = None if picks is None else np.reshape(picks, matrix.shape)
    cells = (
        tag(
            "span" if numbers is None else "button",
            number_text(float(value), "z.6g"),
            style=f"--colour: {tints[place]}",
            data_pick=None if numbers is None else numbers[place],
        )
        for place, value in np.ndenumerate(matrix)
    )
    return div("grid", *cells, style=f"--columns: {matrix.shape[1]}")


def coloured(text: str, colour: str) -> Markup:
    return tag("b", text, style=f"color: {colour}")


def readout(*parts: str) -> Markup:
    """A line in large type that says what the figure shows now."""
    return div("readout", *parts, aria_live="polite")
