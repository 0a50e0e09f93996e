"""Charts and cores in matplotlib. `point` is the size of a pixel in points."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.patches import Rectangle

from tnviz._support.palette import BLUE, INK, MISSING
from tnviz.plot.render.png import colour_map, colour_stops
from tnviz.plot.spec.kinds import LONE_DOT, Chart, Core, Heatmap, Series, entry_text

_MARKERS = "osD^P"
_DASHES = {"solid": "-", "dash": "--", "dot": ":"}
_CENTRED: dict[str, Any] = {"ha": "center", "va": "center"}
DEPTH = 0.45 - 0.35j  # where a step into the page leads, with y running down


def draw_chart(axes: Any, chart: Chart, series: list[Series], point: float) -> None:
    for heatmap in chart.heatmaps:
        _draw_heatmap(axes, heatmap)
    for each in series:
        draw_series(axes, each, chart, point)
    for letter, axis in zip("xyz", filter(None, (chart.x, chart.y, chart.z)), strict=False):
        own = getattr(axes, f"{letter}axis")
        if axis.is_log:
            axes.set(**{f"{letter}scale": "log"})
        labels = list(axis.ticks.values()) if axis.is_labelled else []
        own.set_ticks(list(axis.ticks), labels)
        own.set_ticks([], minor=True)
        own.set_label_text(axis.title * axis.is_labelled)
        own.set_tick_params(length=0, pad=3)
        axes.set(**{f"{letter}lim": (axis.start, axis.end)})
    if chart.z:
        return
    if chart.has_turned_labels:
        axes.tick_params("x", labelrotation=90)
    if chart.is_of_measurements:
        axes.spines[:].set_visible(False)
        axes.set_facecolor(MISSING)
    elif not chart.is_matrix:
        axes.spines[:].set_visible(False)
        axes.spines["bottom"].set(visible=chart.x.is_labelled, color="0.6")
        axes.grid(axis="x" if chart.y.is_named else "y", color="0.88", linewidth=0.6)
        axes.set_axisbelow(True)
    if len(chart.highlight) == 1:
        axes.axvspan(*np.add(chart.highlight, (-0.5, 0.5)), color=BLUE, alpha=0.15, linewidth=0)
    elif chart.highlight:
        x, y = chart.highlight
        axes.add_patch(Rectangle((x - 0.5, y - 0.5), 1, 1, fill=False, edgecolor=INK))


def draw_series(axes: Axes, series: Series, chart: Chart | None, point: float) -> None:
    """Without a chart, the series is a symbol in a legend, and has its own coordinates."""
    x, y = np.asarray(series.x), np.asarray(series.y)
    if chart:
        x, y = chart.x.shown(x), chart.y.shown(y)
    style, colour, known = series.style, series.colour, series.known
    shared: dict[str, Any] = {"color": colour, "alpha": series.opacity, "label": series.name}
    if style == "bars":
        axes.bar(x[known], y[known], **shared)
    elif style == "text":
        for at in known:
            axes.text(x[at], y[at], series.hints[at], color=colour, ha="center", va="bottom")
    else:
        if series.spread is not None and chart:
            axes.errorbar(x, y, series.spread, fmt="none", ecolor=colour, elinewidth=1.6 * point)
        (drawn,) = axes.plot(
            *[x, y, series.z][: 3 if chart and chart.z else 2],  # type: ignore[arg-type]
            linewidth=2 * point,
            linestyle=_DASHES[series.dashes] if style in ("line", "curve") else "none",
            marker="none" if style == "line" else _MARKERS[series.variant % len(_MARKERS)],
            markersize=series.size * point,
            markeredgewidth=2 * point * (style == "rings"),
            markerfacecolor="none" if style == "rings" else colour,
            markevery=None if chart else [1],
            clip_on=style == "line",
            **shared,
        )
        if lone := series.lone:
            drawn.set(marker="o", markersize=LONE_DOT * point, markevery=lone)


def _draw_heatmap(axes: Axes, heatmap: Heatmap) -> None:
    values, (low, high) = heatmap.values, heatmap.scale[:2]
    colours = colour_map(colour_stops(heatmap.scale))
    if heatmap.edges:
        axes.pcolormesh(*heatmap.edges, values, cmap=colours, vmin=low, vmax=high, rasterized=True)
        return
    axes.imshow(values, colours, vmin=low, vmax=high, aspect="auto", interpolation="none")
    for row, column in heatmap.cells if heatmap.is_numbered else ():
        axes.text(column, row, f"{values[row, column]:g}", **_CENTRED)


def core_extent(core: Core) -> complex:
    """Give the core's width + height · j in pixels, without its labels."""
    down, across, away = _lengths(core) * _padded(core.shape, core, 1)
    return complex(across + away * DEPTH.real, down - away * DEPTH.imag)


def draw_core(axes: Axes, core: Core, point: float) -> None:
    """Draw an oblique view of each block's front, top and right. The origin is at the top left."""
    lengths, order = _lengths(core), len(core.shape)
    steps = lengths * np.array([1j, 1, DEPTH])
    down, across, away = steps * _padded(core.shape, core, 1)
    frame = np.array([0, across, across + down, down, 0])
    edges = [frame + away, *(corner + np.array([0, away]) for corner in frame[:4])]
    for edge in (frame, *edges * (order == 3)):
        axes.plot(edge.real, edge.imag, color="0.7", linewidth=point, zorder=0)
    far_first = sorted(core.patches, key=lambda p: tuple(_padded(p.start, core, 0) * (-1, 1, -1)))
    for patch in sorted(far_first, key=lambda p: -_padded(p.start, core, 0)[2]):
        shape = _padded(patch.values.shape, core, 1)
        both = np.stack([patch.values, patch.shades]).reshape(2, *shape)
        origin = _padded(patch.start, core, 0) @ steps
        faces = [(both[..., 0], origin, steps[[0, 1]], 0.24)]
        if order == 3:
            faces.append((both[:, 0], origin, steps[[1, 2]], 0.12))
            faces.append((both[:, :, -1], origin + shape[1] * steps[1], steps[[0, 2]], 0.46))
        for (values, shades), corner, (first, second), tone in faces:
            rows, columns = np.indices(np.add(values.shape, 1))
            grid = corner + rows * first + columns * second
            is_numbered = Core.is_numbered(values, core.sides)
            shades = np.full(values.shape, tone) if is_numbered else shades
            colours = 1 - shades[..., None] * (1 - np.array(to_rgb(patch.colour)))
            ruling = {"edgecolors": patch.colour if lengths[:order].min() >= 5 else "none"}
            axes.pcolormesh(grid.real, grid.imag, colours, lw=point / 2, **ruling)  # type: ignore[arg-type]
            # Only the front has room for numbers.
            for place, value in np.ndenumerate(values) if is_numbered and tone == 0.24 else ():
                middle = grid[place] + (first + second) / 2
                axes.text(middle.real, middle.imag, entry_text(value, "zg"), zorder=1, **_CENTRED)
    places = [down / 2 - 9, down + across / 2 + 10j, down + across + away / 2 + 9 + 9j]
    labels = ["", *core.labels] if order == 1 else core.labels
    for label, at, angle in zip(labels, places, (90, 0, 38), strict=False):
        axes.text(at.real, at.imag, label, rotation=angle, **_CENTRED, color="0.35")


def _padded(values: Any, core: Core, filler: int) -> Any:
    """Extend to three axes. A vector lies across."""
    return np.array([*[filler] * (len(core.shape) == 1), *values, filler, filler][:3])


def _lengths(core: Core) -> Any:
    return _padded(core.sides, core, 0) + np.array([28, 0, 0]) * (len(core.shape) == 1)
