"""A matrix as a heat map over the labels of its two modes."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tnviz._support.palette import MISSING
from tnviz._support.types import Floats, Indices
from tnviz._support.wording import shortened
from tnviz.data.modes import Mode, Modes
from tnviz.data.sampling import evenly_spaced
from tnviz.plot.modes import ModeAxis
from tnviz.plot.spec.axes import Axis
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.kinds import Chart, ColourBar, Heatmap, Scale, Series, Text
from tnviz.plot.spec.layout import row

_MAX_NAMES = 16
_MAX_CELLS = 400  # along one side of a heatmap
_MAX_HINTS = 5000  # in all of it


def scale_key(planes: Sequence[Floats], *scales: tuple[str, Scale]) -> Figure:
    """List named scales, and the colour of missing entries if the planes have any."""
    items = [row("item", Text(name), ColourBar(scale)) for name, scale in scales]
    if any(np.isnan(matrix).any() for matrix in planes):
        items.append(row("item", Series("", [], [], MISSING, "bars"), "Missing"))
    return row("key scales", *items)


class _Cells(NamedTuple):
    """One side of a heatmap.

    Attributes:
        positions: those of the mode that it shows, in order. That of a gap is -1.
    """

    mode: Mode
    axis: Axis
    positions: Indices
    edges: Floats

    @property
    def names(self) -> list[str]:
        return [
            shortened(self.mode.slice_name(position), 60) if position >= 0 else "a gap"
            for position in self.positions.tolist()
        ]

    @property
    def needs_names(self) -> bool:
        """Whether the middle of a cell, which a hover reports, may not be its label."""
        widths = np.diff(self.edges)
        return self.axis.is_named or not np.allclose(widths, widths[0], 1e-3, 0)


def heatmap_chart(
    values: Floats,
    modes: Modes,
    shown: Sequence[int],
    scale: Scale,
    size: tuple[int, int],
    title: str,
    unit: str = "",
) -> Chart:
    """Chart a matrix of the modes `shown`. The first runs across, unless it is the samples'."""
    across, up = (modes[number] for number in shown)
    if across.is_named_like_samples or across.labels is None:
        across, up = up, across
        values = values.T
    width, height = size
    if up.labels is not None and not up.is_numeric and up.size <= _MAX_NAMES:
        height = max(height, 14 * up.size)  # room for each name
    columns = _cells(across, width - 90)
    rows = _cells(up, height, 0.45)
    has_value = (columns.positions >= 0)[:, None] & (rows.positions >= 0)
    cells = np.where(has_value, values[np.ix_(columns.positions, rows.positions)], np.nan)
    hints = _heatmap_hints(columns, rows, unit)
    heatmap = Heatmap(cells.T, scale, edges=(columns.edges, rows.edges), hints=hints)
    return Chart(columns.axis, rows.axis, [], width, height, title, [heatmap])


def _heatmap_hints(columns: _Cells, rows: _Cells, unit: str) -> str | list[list[str]]:
    """Give a hint for each cell where that is needed, and else one template for all."""
    count = len(columns.positions) * len(rows.positions)
    if (columns.needs_names or rows.needs_names) and count <= _MAX_HINTS:
        column_names = columns.names
        return [[f"{across}, {up}" for across in column_names] for up in rows.names]
    parts = []
    for side, placeholder in ((columns, "{x}"), (rows, "{y}")):
        if not side.axis.is_named:
            name = side.mode.name.replace("{", "").replace("}", "")
            parts.append(f"{name} {placeholder}")
    return ", ".join([*parts, f"value {{z}}{unit}"])


def _cells(mode: Mode, room: float, tick_room: float = 1) -> _Cells:
    """Lay a mode's cells at their true places, or evenly if some would be too thin to see."""
    along = ModeAxis.of(mode, room / tick_room if mode.is_numeric else room)
    steps = np.delete(np.diff(np.sort(along.places)), along.gaps - 1)
    is_uneven = not len(steps) or steps.max() >= 30 * steps.min()
    if along.axis.is_log or along.axis.is_named or is_uneven:
        along = ModeAxis.evenly(mode, room)
    positions = evenly_spaced(np.argsort(along.places, kind="stable"), _MAX_CELLS)
    places = along.places[positions]
    if len(places) > 1:
        before, after = 2 * places[[0, -1]] - places[[1, -2]]
    else:
        before, after = places + np.array([-1, 1])
    padded = np.concatenate([[before], places, [after]])
    edges = (padded[1:] + padded[:-1]) / 2
    if len(positions) == mode.size:
        for gap in along.gaps[::-1]:  # an empty cell fills each
            sides = [2 * places[gap - 1] - edges[gap - 1], 2 * places[gap] - edges[gap + 1]]
            edges = np.insert(np.delete(edges, gap), gap, sides)
            positions = np.insert(positions, gap, -1)
    ticks = {
        place: text for place, text in along.axis.ticks.items() if edges[0] <= place <= edges[-1]
    }
    axis = replace(along.axis, start=edges[0], end=edges[-1], ticks=ticks)
    return _Cells(mode, axis, positions, edges)
