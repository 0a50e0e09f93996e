"""Charts in matplotlib. `point` is the size of a pixel in points."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from tnviz._support.palette import BLUE, INK, MISSING
from tnviz.plot.render.png import colour_map, colour_stops
from tnviz.plot.spec.axes import Axis
from tnviz.plot.spec.kinds import LONE_DOT, Chart, Heatmap, Series

_MARKERS = "osD^P"
_DASHES = {"solid": "-", "dash": "--", "dot": ":"}


def draw_chart(axes: Any, chart: Chart, shown_series: list[Series], point: float) -> None:
    for heatmap in chart.heatmaps:
        _draw_heatmap(axes, heatmap)
    for series in shown_series:
        draw_series(axes, series, chart, point)
    _set_axis(axes, "x", chart.x)
    _set_axis(axes, "y", chart.y)
    if chart.z:
        _set_axis(axes, "z", chart.z)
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
    """Draw a series. Without a chart it is a symbol in a legend, and has its own coordinates."""
    x = chart.x.shown(series.x) if chart else np.asarray(series.x)
    y = chart.y.shown(series.y) if chart else np.asarray(series.y)
    colour = series.colour
    look: dict[str, Any] = {"color": colour, "alpha": series.opacity, "label": series.name}
    if series.style == "bars":
        axes.bar(x[series.known], y[series.known], **look)
        return
    if series.style == "text":
        for index in series.known:
            hint = series.hints[index]
            axes.text(x[index], y[index], hint, color=colour, ha="center", va="bottom")
        return
    if series.spread is not None and chart:
        axes.errorbar(x, y, series.spread, fmt="none", ecolor=colour, elinewidth=1.6 * point)
    coordinates: list[Any] = [x, y, series.z] if chart and chart.z else [x, y]
    is_hollow = series.style == "rings"
    (line,) = axes.plot(
        *coordinates,
        linewidth=2 * point,
        linestyle=_DASHES[series.dashes] if series.style in ("line", "curve") else "none",
        marker="none" if series.style == "line" else _MARKERS[series.variant % len(_MARKERS)],
        markersize=series.size * point,
        markeredgewidth=2 * point if is_hollow else 0,
        markerfacecolor="none" if is_hollow else colour,
        markevery=None if chart else [1],
        clip_on=series.style == "line",
        **look,
    )
    if lone := series.lone:
        line.set(marker="o", markersize=LONE_DOT * point, markevery=lone)


def _set_axis(axes: Any, letter: str, axis: Axis) -> None:
    if axis.is_log:
        axes.set(**{f"{letter}scale": "log"})
    drawn = getattr(axes, f"{letter}axis")
    labels = list(axis.ticks.values()) if axis.is_labelled else []
    drawn.set_ticks(list(axis.ticks), labels)
    drawn.set_ticks([], minor=True)
    drawn.set_label_text(axis.title if axis.is_labelled else "")
    drawn.set_tick_params(length=0, pad=3)
    axes.set(**{f"{letter}lim": (axis.start, axis.end)})


def _draw_heatmap(axes: Axes, heatmap: Heatmap) -> None:
    values = heatmap.values
    colouring: dict[str, Any] = {
        "cmap": colour_map(colour_stops(heatmap.scale)),
        "vmin": heatmap.scale.low,
        "vmax": heatmap.scale.high,
    }
    if heatmap.edges:
        axes.pcolormesh(*heatmap.edges, values, rasterized=True, **colouring)
        return
    axes.imshow(values, aspect="auto", interpolation="none", **colouring)
    if heatmap.is_numbered:
        for row, column in heatmap.cells:
            axes.text(column, row, f"{values[row, column]:g}", ha="center", va="center")
