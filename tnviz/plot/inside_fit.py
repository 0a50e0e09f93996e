"""What one fit is made of: its terms, its factors and its core."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tnviz.checks import Floats, capitalised, counted, instance_of, shape_text, whole_number
from tnviz.decompositions.fit import Fit
from tnviz.palette import GREY, TERMS
from tnviz.plot.axes import Axis
from tnviz.plot.figure import Figure
from tnviz.plot.layout import charts, column, folded, panel, row, tile
from tnviz.plot.planes import Plane, mode_names, plane, slice_name
from tnviz.plot.specs import DASHES, PAGE_WIDTH, UNIT, Chart, ColourBar, Picture, Scale, Series

_MOST_TERMS, _MOST_SLICES = 10, 6
DEFAULT_COUNT = 4


def terms(x: ArrayLike | Plane, fit: Fit) -> Figure:
    """Show each term of a fit of x scaled to ±1, strongest first, with its norm relative to x's."""
    shown, tiles = plane(x), []
    shares = instance_of("fit", fit, Fit).strengths / shown.tensor.norm
    for at in np.argsort(-shares, kind="stable").tolist():
        values, name = shown.of_fit(fit.term(at)), f"Term {at + 1}"
        picture = shown.picture(values / (np.abs(values).max() or 1), (88, 108), name, UNIT)
        tiles.append(tile(picture, name, f"norm {shares[at]:.3f}"))
    weaker = tiles[_MOST_TERMS:]
    rest = folded(counted(len(weaker), "weaker term"), row("tiles", *weaker)) if weaker else None
    return column("stack", row("tiles", *tiles[:_MOST_TERMS]), rest, shown.colour_bar(UNIT))


def factors(
    fit: Fit, *, modes: Sequence[str] | None = None, first: int = 1, count: int = DEFAULT_COUNT
) -> Figure:
    """Chart each mode's factor: `count` terms in colour from the `first` on, and the rest in grey.

    If the core is diagonal, it alone carries the scale, and every column has norm 1. Otherwise the
    colours number each factor's own columns.
    """
    names = mode_names(modes, len(instance_of("fit", fit, Fit).shape))
    first = whole_number("first", first, most=colourable(fit))
    coloured = range(first - 1, first - 1 + whole_number("count", count))
    # A flattened fit's other vectors are whole slices, which `terms` shows.
    vectors = fit.vectors if len(fit.vectors) == len(names) else fit.vectors[-1:]
    panels, diagonal = [], fit.diagonal
    for name, matrix in zip(names[-len(vectors) :], vectors, strict=True):
        owners: Any = np.arange(matrix.shape[1])
        if diagonal:
            matrix = matrix / np.linalg.norm(matrix, axis=0).clip(1e-300)
            owners = diagonal.terms if len(diagonal.terms) == len(owners) else owners
        rest = matrix[:, ~np.isin(owners, coloured)]
        series = [_lines("the others", rest, GREY, opacity=0.22)] * bool(rest.size)
        for at in (at for at in coloured if at in owners):
            label = f"{'term' if diagonal else 'column'} {at + 1}"
            style = TERMS[at % len(TERMS)], DASHES[at // len(TERMS) % len(DASHES)]
            series.append(_lines(label, matrix[:, owners == at], *style))
        width = min(PAGE_WIDTH // min(len(vectors), 3 if len(vectors) != 4 else 2) - 12, 680)
        x, y = Axis.counting(capitalised(name), len(matrix), 5), np.append(matrix, 0)
        title = f"{capitalised(name)}: {shape_text(matrix.shape)}"
        panels.append(Chart(x, Axis.spanning("Entry", y), series, width, 150, title))
    return charts(*panels)


def colourable(fit: Fit) -> int:
    """Count the terms, or the columns, among which `factors` can choose."""
    return len(fit.strengths) if fit.diagonal else max(each.shape[1] for each in fit.vectors)


def fit_core(fit: Fit, modes: Sequence[str] | None) -> Figure:
    """Chart a diagonal core as bars in its terms' colours, or show slices of the other cores."""
    if diagonal := fit.diagonal:
        series, xs = [], np.arange(len(diagonal.values)) + 1
        for at, colour in enumerate(TERMS[: diagonal.terms.max() + 1]):
            own = diagonal.terms % len(TERMS) == at
            values, owners = diagonal.values[own], diagonal.terms[own]
            hints = [f"Term {n + 1}: {value:.3g}" for n, value in zip(owners, values, strict=True)]
            series.append(Series("", xs[own], values, colour, "bars", hints=hints))
        x = Axis.counting("Place on the diagonal", len(xs))
        y = Axis.spanning("Value", np.append(diagonal.values, 0))
        return charts(Chart(x, y, series, PAGE_WIDTH, 130))

    network, panels = fit.to_network(), []
    names = dict(zip(network.physical, mode_names(modes, len(fit.shape)), strict=True))
    for core, indices in network.topology.items():
        if len(bonds := [index for index in indices if index not in names]) < 2:
            continue
        values = network.core(core)
        if own := [index for index in indices if index in names]:  # sliced evenly along its mode
            values, along = np.moveaxis(values, indices.index(own[0]), -1), names[own[0]]
            places = np.linspace(0, values.shape[-1] - 1, _MOST_SLICES).astype(int).tolist()
        else:  # its first slices are its strongest
            values = values.reshape(*values.shape, *[1] * (len(bonds) == 2))
            along = "slice" if len(bonds) == 2 else f"{bonds.pop()} ="
            places = list(range(values.shape[-1]))[:_MOST_SLICES]
        matrices = {
            slice_name(along, at): values[..., at].reshape(len(values), -1) for at in places
        }
        title = f"Core {core}: bond {bonds[0]} runs down and {' × '.join(bonds[1:])} across"
        panels.append(panel(title, *_matrices(matrices)))
    return column("stack", *panels)


def _matrices(matrices: dict[str, Floats]) -> tuple[Figure, Figure]:
    largest = max(np.abs(matrix).max() for matrix in matrices.values())
    scale = Scale.shared(*matrices.values(), least=1e-3 * largest or 1, clipped=0.03)
    shape = next(iter(matrices.values())).shape
    height, width = (max(140 * side // max(shape), 24) for side in shape)
    tiles = (
        tile(Picture(m[..., None], width, f"The core at {name}", scale, height / width, True), name)
        for name, m in matrices.items()
    )
    return row("tiles", *tiles), ColourBar(scale)


def _lines(
    name: str, columns: Floats, colour: str, dashes: Any = "solid", opacity: float = 1
) -> Series:
    """Join several columns in one series, with a gap after each."""
    size, count = columns.shape
    x, y = np.tile(np.arange(size + 1) + 1.0, count), np.vstack([columns, np.full(count, np.nan)])
    style: Any = "line" if size > 4 else "curve"
    return Series(name, x[:-1], y.T.ravel()[:-1], colour, style, 0, dashes, 6, opacity)
