"""Charts and matrices side by side, over one legend."""

import math
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullFormatter

from tnviz.checks import shortened
from tnviz.figures.axes import Axis
from tnviz.figures.printing.pictures import PAGE_WIDTH, colours_of
from tnviz.figures.sheets import Chart, Charts, Matrix, Series

_MARKERS = "osD^P"
_DASHES = ("-", "--", ":")
_MOST_IN_LEGEND, _MOST_NAMED, _MOST_COUNTED = 40, 40, 12
_LONE_WIDTH = 4.8


def charts_figure(sheet: Charts) -> Figure:
    columns = min(sheet.columns, len(sheet.panels))
    rows = math.ceil(len(sheet.panels) / columns)
    width = PAGE_WIDTH if len(sheet.panels) > 1 else _LONE_WIDTH
    is_square = isinstance(sheet.panels[0], Matrix)
    height = 0.85 * width / columns if is_square else 2.9 if rows == 1 and columns < 3 else 2.1
    figure = Figure(figsize=(width, rows * height), layout="constrained")

    legend: dict[str, Any] = {}
    for number, panel in enumerate(sheet.panels, start=1):
        axes = figure.add_subplot(rows, columns, number)
        axes.set(title=panel.title, xlabel=panel.x_title, ylabel=panel.y_title)
        if isinstance(panel, Matrix):
            _draw_matrix(figure, axes, panel, _MOST_NAMED // columns)
            continue
        marks = [(series.name, _draw_series(axes, series)) for series in panel.series]
        legend |= {name: mark for name, mark in marks if name}
        _label(axes, panel)
    if 0 < len(legend) <= _MOST_IN_LEGEND:
        across = max(int(width / (0.55 + 0.06 * max(map(len, legend)))), 1)
        figure.set_figheight(rows * height + 0.17 * math.ceil(len(legend) / across) + 0.1)
        place: Any = "outside lower center"  # which matplotlib's stubs lack
        figure.legend(list(legend.values()), list(legend), loc=place, ncols=across)
    return figure


def _draw_series(axes: Axes, series: Series) -> object:
    _, x, y, colour, style, spread, variant = series
    if style == "bars":
        return axes.bar(x, y, color=colour)
    is_joined = style in ("line", "curve", "dashes")
    if spread is not None:
        axes.errorbar(x, y, spread, fmt="none", ecolor=colour, elinewidth=1)
    return axes.plot(
        x,
        y,
        color=colour,
        linewidth=1 if style == "dashes" else 1.3,
        linestyle="--" if style == "dashes" else _DASHES[variant % 3] if is_joined else "none",
        marker="none" if style in ("line", "dashes") else _MARKERS[variant % len(_MARKERS)],
        markersize=2 if np.size(x) > 100 else 5.5 if style == "hollow" else 3.5,
        markerfacecolor="none" if style == "hollow" else colour,
    )[0]


def _label(axes: Axes, chart: Chart) -> None:
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", color="0.9", linewidth=0.6)
    axes.set_axisbelow(True)
    for letter in chart.log:
        axes.set(**{f"{letter}scale": "log"})
        axis = axes.xaxis if letter == "x" else axes.yaxis
        # matplotlib's own labels are mathematics, which is switched off.
        ticks = Axis.logarithmic("", axis.get_view_interval()).ticks
        axis.set_ticks(list(ticks), [text.replace("e+", "e") for text in ticks.values()])
        axis.set_minor_formatter(NullFormatter())
    if chart.x_ticks:
        is_long = sum(map(len, chart.x_ticks.values())) > 32
        slant: dict[str, Any] = {"rotation": 25, "ha": "right"} if is_long else {}
        axes.set_xticks(list(chart.x_ticks), list(chart.x_ticks.values()), **slant)
        axes.set_xlim(min(chart.x_ticks) - 0.5, max(chart.x_ticks) + 0.5)
    elif "x" not in chart.log and all(np.all(np.mod(each.x, 1) == 0) for each in chart.series):
        axes.xaxis.set_major_locator(MaxNLocator("auto", steps=(1, 2, 5, 10), integer=True))


def _draw_matrix(figure: Figure, axes: Axes, matrix: Matrix, most_named: int) -> None:
    values, scale = np.asarray(matrix.values), matrix.scale
    colours = colours_of(scale) if scale.is_signed else "Blues"
    image = axes.imshow(values, colours, vmin=scale.low, vmax=scale.high, interpolation="none")
    ticks = None if scale.is_signed else MaxNLocator(6, integer=True)
    figure.colorbar(image, ax=axes, label=scale.name, shrink=0.75, ticks=ticks)
    step = math.ceil(len(matrix.sizes) / most_named)
    middles = (np.cumsum(matrix.sizes) - np.divide(matrix.sizes, 2) - 0.5)[::step]
    names = [shortened(name, 24) for name in matrix.class_names[::step]]
    axes.set_xticks(middles, names, rotation=90, size=6)
    axes.set_yticks(middles, names, size=6)
    if not scale.is_signed and len(values) <= _MOST_COUNTED:
        for (row, column), count in np.ndenumerate(values):
            ink = "white" if count > scale.high / 2 else "black"
            axes.text(column, row, f"{count}", ha="center", va="center", color=ink, size=7)
