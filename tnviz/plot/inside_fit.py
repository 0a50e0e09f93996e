"""What one fit is made of: its terms, its factors and its core."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from tnviz._support.palette import GREY, TERMS
from tnviz._support.types import Floats, Indices
from tnviz._support.validation import whole_number
from tnviz._support.wording import capitalised, counted, shape_text
from tnviz.data.modes import Mode, ModeKey
from tnviz.decompositions.base.fit import Diagonal, Fit
from tnviz.decompositions.base.from_tensorly import as_fit
from tnviz.decompositions.solvers.linalg import column_norms
from tnviz.plot.modes import ModeAxis
from tnviz.plot.planes import Plane, plane
from tnviz.plot.spec.axes import Axis
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.kinds import DASHES, PAGE_WIDTH, UNIT, Chart, ColourBar, Picture, Scale, Series
from tnviz.plot.spec.layout import charts, column, folded, panel, panel_width, row, tile

_MAX_TERMS = 10
_MAX_SLICES = 6
DEFAULT_COUNT = 4


def terms(x: ArrayLike | Plane, fit: Fit) -> Figure:
    """Show each term of a fit as a picture, the strongest first.

    Parameters
    ----------
    x : array_like or Plane
        The tensor, or a `plane` of it that chooses what the pictures show.
    fit : Fit
        A fit from tnviz, or a decomposition from TensorLy.

    Returns
    -------
    Figure
        Each picture is scaled to ±1, so compare the terms' sizes by the norms below them. These
        norms are relative to the norm of `x`. Terms after the tenth are folded away, and are left
        out in print.

    Examples
    --------
    >>> x = tnviz.planted_tensor(rank=3, noise=0.2)
    >>> figure = tnviz.plot.terms(x, tnviz.cpd(x, 3))
    """
    shown = plane(x)
    fit = as_fit(fit)
    shares = fit.strengths / shown.tensor.norm
    tiles = []
    for term in np.argsort(-shares, kind="stable").tolist():
        name = f"Term {term + 1}"
        values = shown.of_fit(fit.term(term))
        largest = np.abs(np.nan_to_num(values)).max() or 1
        picture = shown.picture(values / largest, (88, 108), name, UNIT)
        tiles.append(tile(picture, name, f"norm {shares[term]:.3f}"))
    weaker = tiles[_MAX_TERMS:]
    rest = folded(counted(len(weaker), "weaker term"), row("tiles", *weaker)) if weaker else None
    return column("stack", row("tiles", *tiles[:_MAX_TERMS]), rest, shown.colour_bar(UNIT))


def factors(
    fit: Fit,
    *,
    modes: Sequence[str] | None = None,
    scale: ModeKey | None = None,
    first: int = 1,
    count: int | None = None,
) -> Figure:
    """Chart each mode's factor matrix over the mode's labels.

    Parameters
    ----------
    fit : Fit
        A fit from tnviz, or a decomposition from TensorLy.
    modes : sequence of str, optional
        A name for each mode. By default the fit's own names are used.
    scale : str or int, optional
        The mode that carries each term's size, as in `Fit.loadings`. By default it is the mode of
        samples. For a plain array, the default gives every column norm 1.
    first : int, default 1
        The first term to draw in colour, counted from 1.
    count : int, optional
        How many terms to draw in colour. The rest are grey. By default a fit of up to eight terms
        has them all in colour, and a larger fit has four.

    Returns
    -------
    Figure
        Each mode has a chart, with lines along numbers and dates, and dots for categories and
        samples. In a CPD or LL1 fit, one colour is one term in all the charts. Other fits number
        each factor's columns separately, so a colour does not link their charts.

    Examples
    --------
    >>> x = tnviz.planted_tensor(rank=3, noise=0.2)
    >>> figure = tnviz.plot.factors(tnviz.cpd(x, 3), modes=["sample", "emission", "excitation"])
    >>> [trace.name for trace in figure.to_plotly().data][:3]
    ['term 1', 'term 2', 'term 3']
    """
    fit = as_fit(fit)
    named = fit.modes.renamed(modes)
    diagonal = fit.diagonal
    available = colourable(fit)
    first = whole_number("first", first, maximum=available)
    if count is None:
        count = available if available <= len(TERMS) else DEFAULT_COUNT
    coloured = range(first - 1, min(first - 1 + whole_number("count", count), available))
    vectors = fit.scaled_vectors(None if scale is None else named.number(scale, "scale"))
    if diagonal and scale is None and not named.are_labelled:
        vectors = [matrix / _norms(matrix) for matrix in vectors]
    if len(vectors) < len(named):  # a flattened fit's others are whole slices, which `terms` shows
        vectors = vectors[-1:]
    width = panel_width(len(vectors))
    noun = "term" if diagonal else "column"
    panels = []
    for mode, matrix in zip(named[-len(vectors) :], vectors, strict=True):
        owners: Indices = np.arange(matrix.shape[1])
        if diagonal and len(diagonal.terms) == len(owners):
            owners = diagonal.terms
        along = ModeAxis.of(mode, width - 60)
        series = _column_series(along, matrix, owners, coloured, noun)
        y_title = "Loading" if named.are_labelled else "Entry"
        y = Axis.spanning(y_title, np.append(np.nan_to_num(matrix), 0))
        title = f"{capitalised(mode.name)}: {shape_text(matrix.shape)}"
        panels.append(Chart(along.axis, y, series, width, 150, title))
    return charts(*panels)


def _column_series(
    along: ModeAxis, matrix: Floats, owners: Indices, coloured: range, noun: str
) -> list[Series]:
    """Draw a factor's columns, each in the colour of the term that owns it, or else in grey."""
    series = []
    rest = matrix[:, ~np.isin(owners, coloured)]
    if rest.size:
        series.append(along.series("the others", rest, GREY, opacity=0.22))
    for slot, term in enumerate(coloured):
        if term in owners:
            colour = TERMS[term % len(TERMS)]
            dashes = DASHES[term // len(TERMS) % len(DASHES)]
            columns = matrix[:, owners == term]
            name = f"{noun} {term + 1}"
            series.append(along.series(name, columns, colour, dashes, slot=(slot, len(coloured))))
    return series


def _norms(matrix: Floats) -> Floats:
    """Give each column's norm over the rows that have values, or 1 for a column of zeros."""
    norms = column_norms(np.nan_to_num(matrix))
    return np.where(norms > 0, norms, 1)


def colourable(fit: Fit) -> int:
    """Count the terms, or the columns, among which `factors` can choose."""
    if fit.diagonal:
        return len(fit.strengths)
    return max(matrix.shape[1] for matrix in fit.vectors)


def fit_core(fit: Fit, modes: Sequence[str] | None) -> Figure:
    """Chart a diagonal core as bars in its terms' colours, or show slices of the other cores."""
    if fit.diagonal:
        return _diagonal_bars(fit.diagonal)
    network = fit.to_network()
    physical = dict(zip(network.physical, fit.modes.renamed(modes), strict=True))
    panels = []
    for core, indices in network.topology.items():
        bonds = [index for index in indices if index not in physical]
        if len(bonds) < 2:
            continue
        values = network.core(core)
        legs = [index for index in indices if index in physical]
        if legs:  # sliced evenly along its mode
            values = np.moveaxis(values, indices.index(legs[0]), -1)
            along = physical[legs[0]]
            positions = np.linspace(0, along.size - 1, _MAX_SLICES).astype(int).tolist()
        elif len(bonds) == 2:
            values = values[..., None]
            along = Mode("slice", 1)
            positions = [0]
        else:  # its first slices are its strongest
            along = Mode(f"{bonds.pop()} =", values.shape[-1])
            positions = list(range(min(along.size, _MAX_SLICES)))
        matrices = {
            along.slice_name(position): values[..., position].reshape(len(values), -1)
            for position in positions
        }
        title = f"Core {core}: bond {bonds[0]} runs down and {' × '.join(bonds[1:])} across"
        panels.append(panel(title, *_matrices(matrices)))
    return column("stack", *panels)


def _diagonal_bars(diagonal: Diagonal) -> Figure:
    places = np.arange(len(diagonal.values)) + 1
    series = []
    for number, colour in enumerate(TERMS[: diagonal.terms.max() + 1]):
        has_colour = diagonal.terms % len(TERMS) == number
        values = diagonal.values[has_colour]
        bars = zip(diagonal.terms[has_colour], values, strict=True)
        hints = [f"Term {term + 1}: {value:.3g}" for term, value in bars]
        series.append(Series("", places[has_colour], values, colour, "bars", hints=hints))
    x = Axis.counting("Place on the diagonal", len(places))
    y = Axis.spanning("Value", np.append(diagonal.values, 0))
    return charts(Chart(x, y, series, PAGE_WIDTH, 130))


def _matrices(matrices: dict[str, Floats]) -> tuple[Figure, Figure]:
    """Show slices of a core on one scale, and give its colour bar."""
    largest = max(np.abs(matrix).max() for matrix in matrices.values())
    scale = Scale.shared(*matrices.values(), min_limit=1e-3 * largest or 1, clipped=0.03)
    shape = next(iter(matrices.values())).shape
    height, width = (max(140 * side // max(shape), 24) for side in shape)
    tiles = []
    for name, matrix in matrices.items():
        alt = f"The core at {name}"
        tiles.append(
            tile(Picture(matrix[..., None], width, alt, scale, height / width, True), name)
        )
    return row("tiles", *tiles), ColourBar(scale)
