"""The terms, vectors and core of one fit."""

from collections.abc import Mapping, Sequence
from itertools import islice

import numpy as np

from tnviz.checks import Floats, counted, shape_text
from tnviz.comparison.inside import Diagonal, Slices
from tnviz.figures.axes import Axes, Axis, key
from tnviz.figures.boards import img, panel, signed_legend, tile
from tnviz.figures.images import shared_limit, signed
from tnviz.figures.markup import Markup, div, tag
from tnviz.figures.palette import SUMMANDS

_TERMS, _VECTORS = 10, 4


def terms_board(terms: Sequence[tuple[Floats, float]], width: int, aspect: float) -> Markup:
    tiles = (
        tile(
            img(signed(picture, 1), width, f"Term {at}", aspect), f"Term {at}", f"norm {share:.3f}"
        )
        for at, (picture, share) in enumerate(terms, start=1)
    )
    shown = list(islice(tiles, _TERMS))
    rest = []
    if hidden := len(terms) - len(shown):
        summary = tag("summary", counted(hidden, "weaker term"))
        rest = [tag("details", summary, div("tiles", *tiles))]
    return div("stack", div("tiles", *shown), *rest, signed_legend(1, terms[0][0].shape[2]))


def vectors_board(vectors: Mapping[str, Floats], first: int) -> Markup:
    """A few columns of each mode's factor, from number `first` on."""
    last = max(matrix.shape[1] for matrix in vectors.values())
    numbers = range(first, last + 1)[:_VECTORS]
    styles = {
        f"column {number}": {"stroke": colour, "stroke_width": 1.8}
        for number, colour in zip(numbers, SUMMANDS, strict=False)
    }
    width = min(1000 // len(vectors) - 75, 620)
    panels = []
    for mode, matrix in vectors.items():
        shown = matrix[:, first - 1 : numbers[-1]]
        x = Axis.counting(mode.capitalize(), len(shown), width // 40)
        axes = Axes(
            x, Axis.spanning("Entry", np.append(shown, 0) if shown.size else (-1, 1)), width, 140
        )
        lines = [
            axes.line(range(1, len(shown) + 1), column, **style)
            for column, style in zip(shown.T, styles.values(), strict=False)
        ]
        title = f"{mode.capitalize()}: {shape_text(matrix.shape)}"
        panels.append(panel(title, axes.draw(f"The vectors of the {mode} mode", *reversed(lines))))
    return div("stack", div("abreast", *panels), key(styles))


def core_board(core: Diagonal | Sequence[Slices], colour: str) -> Markup:
    if not isinstance(core, Diagonal):
        return div("stack", *map(_slices, core))
    x = Axis.counting("Place on the diagonal", len(core.values))
    axes = Axes(x, Axis.spanning("Value", np.append(core.values, 0)), 900, 130)
    bars = (
        axes.box(
            (at - 0.4, at + 0.4),
            (0, value),
            f"Term {term + 1}: {value:.3g}",
            fill=colour,
            opacity=0.55 if term % 2 else 1,
        )
        for at, (value, term) in enumerate(zip(*core, strict=True), start=1)
    )
    return axes.draw("The diagonal of the core", *bars)


def _slices(slices: Slices) -> Markup:
    matrices = slices.matrices.values()
    limit = shared_limit(
        *matrices, least=1e-3 * max(np.abs(m).max() for m in matrices), clipped=0.03
    )
    rows, columns = next(iter(matrices)).shape
    width = max(150 * columns // max(rows, columns), 4)
    tiles = (
        tile(img(signed(matrix[..., None], limit), width, f"The core at {name}"), name)
        for name, matrix in slices.matrices.items()
    )
    return panel(slices.title, div("tiles", *tiles), signed_legend(limit))
