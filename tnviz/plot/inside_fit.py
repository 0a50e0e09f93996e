"""What one fit is made of: its terms, its factors and its core."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tnviz._support.palette import GREY, TERMS
from tnviz._support.types import Floats
from tnviz._support.validation import whole_number
from tnviz._support.wording import capitalised, counted, shape_text
from tnviz.data.modes import Mode, ModeKey
from tnviz.decompositions.base.fit import Fit
from tnviz.decompositions.base.from_tensorly import as_fit
from tnviz.decompositions.solvers.linalg import column_norms
from tnviz.plot.modes import ModeAxis
from tnviz.plot.planes import Plane, plane
from tnviz.plot.spec.axes import Axis
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.kinds import DASHES, PAGE_WIDTH, UNIT, Chart, ColourBar, Picture, Scale, Series
from tnviz.plot.spec.layout import charts, column, folded, panel, panel_width, row, tile

_MOST_TERMS, _MOST_SLICES = 10, 6
DEFAULT_COUNT = 4


def terms(x: ArrayLike | Plane, fit: Fit) -> Figure:
    """Show each term of a fit of x scaled to ±1, strongest first, with its norm relative to x's."""
    shown, tiles, fit = plane(x), [], as_fit(fit)
    shares = fit.strengths / shown.tensor.norm
    for at in np.argsort(-shares, kind="stable").tolist():
        values, name = shown.of_fit(fit.term(at)), f"Term {at + 1}"
        picture = shown.picture(
            values / (np.abs(np.nan_to_num(values)).max() or 1), (88, 108), name, UNIT
        )
        tiles.append(tile(picture, name, f"norm {shares[at]:.3f}"))
    weaker = tiles[_MOST_TERMS:]
    rest = folded(counted(len(weaker), "weaker term"), row("tiles", *weaker)) if weaker else None
    return column("stack", row("tiles", *tiles[:_MOST_TERMS]), rest, shown.colour_bar(UNIT))


def factors(
    fit: Fit,
    *,
    modes: Sequence[str] | None = None,
    scale: ModeKey | None = None,
    first: int = 1,
    count: int | None = None,
) -> Figure:
    """Chart each mode's factor over its labels: lines along numbers, and dots for categories.

    Args:
        scale: the mode that carries each term's size, as in `loadings`. By default it is the
            samples', and for a plain array none, so that every column has norm 1.
        first, count: the terms in colour, while the rest are grey. By default that is up to eight,
            or else four. Unless the core is diagonal, they number each factor's own columns.
    """
    fit = as_fit(fit)
    named, most, diagonal = fit.modes.renamed(modes), colourable(fit), fit.diagonal
    first = whole_number("first", first, most=most)
    count = (most if most <= len(TERMS) else DEFAULT_COUNT) if count is None else count
    coloured = range(first - 1, min(first - 1 + whole_number("count", count), most))
    vectors = fit.scaled_vectors(named.number(scale, "scale") if scale is not None else None)
    if diagonal and scale is None and not named.are_labelled:
        vectors = [each / _norms(each) for each in vectors]
    # A flattened fit's other vectors are whole slices, which `terms` shows.
    vectors = vectors if len(vectors) == len(named) else vectors[-1:]
    panels, width = [], panel_width(len(vectors))
    for mode, matrix in zip(named[-len(vectors) :], vectors, strict=True):
        owners: Any = np.arange(matrix.shape[1])
        owners = diagonal.terms if diagonal and len(diagonal.terms) == len(owners) else owners
        along, rest = ModeAxis.of(mode, width - 60), matrix[:, ~np.isin(owners, coloured)]
        series = [along.series("the others", rest, GREY, opacity=0.22)] if rest.size else []
        for at in (at for at in coloured if at in owners):
            label = f"{'term' if diagonal else 'column'} {at + 1}"
            style = TERMS[at % len(TERMS)], DASHES[at // len(TERMS) % len(DASHES)]
            slot = coloured.index(at), len(coloured)
            series.append(along.series(label, matrix[:, owners == at], *style, slot=slot))
        y = Axis.spanning(
            "Loading" if named.are_labelled else "Entry", np.append(np.nan_to_num(matrix), 0)
        )
        title = f"{capitalised(mode.name)}: {shape_text(matrix.shape)}"
        panels.append(Chart(along.axis, y, series, width, 150, title))
    return charts(*panels)


def _norms(matrix: Floats) -> Floats:
    """Give each column's norm over the rows that have values, or 1 for a column of zeros."""
    norms = column_norms(np.nan_to_num(matrix))
    return np.where(norms > 0, norms, 1)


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
    names = dict(zip(network.physical, fit.modes.renamed(modes), strict=True))
    for core, indices in network.topology.items():
        if len(bonds := [index for index in indices if index not in names]) < 2:
            continue
        values = network.core(core)
        if own := [index for index in indices if index in names]:  # sliced evenly along its mode
            values, along = np.moveaxis(values, indices.index(own[0]), -1), names[own[0]]
            places = np.linspace(0, values.shape[-1] - 1, _MOST_SLICES).astype(int).tolist()
        else:  # its first slices are its strongest
            values = values.reshape(*values.shape, *[1] * (len(bonds) == 2))
            along = Mode("slice" if len(bonds) == 2 else f"{bonds.pop()} =", values.shape[-1])
            places = list(range(values.shape[-1]))[:_MOST_SLICES]
        matrices = {along.slice_name(at): values[..., at].reshape(len(values), -1) for at in places}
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
