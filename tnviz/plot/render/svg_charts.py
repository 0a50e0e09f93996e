"""Small charts as plain SVG. They narrow to fit, while their text and marks keep their size."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from tnviz.palette import INK
from tnviz.plot.render.markup import Markup, svg, tag
from tnviz.plot.specs import Chart, Series

_DASHES = {"solid": None, "dash": "7 3", "dot": "2 3"}
# A circle, square, diamond, triangle and cross of radius 1, as in the other renderers.
_MARKERS = (
    "M-1 0a1 1 0 1 0 2 0a1 1 0 1 0-2 0",
    "M-.9-.9H.9V.9H-.9Z",
    "M0-1.2 1.2 0 0 1.2-1.2 0Z",
    "M0-1.1 1.1.8H-1.1Z",
    "M-.4-1.1H.4V-.4H1.1V.4H.4V1.1H-.4V.4H-1.1V-.4H-.4Z",
)


def chart_svg(chart: Chart) -> Markup:
    left, below = chart.margins
    marks = [tag("g", *_series(chart, each), data_step=each.step) for each in chart.series]
    size = {"width": chart.width, "height": chart.height + below}
    look = {"style": f"padding:0 0 {below:.0f}px {left:.0f}px", "class_": f"static {chart.css}"}
    reading = {"role": "img", "aria_label": chart.description}
    return tag("svg", *_axes(chart), *marks, **size, **look, **reading)


def symbol_svg(series: Series) -> Markup:
    """Draw the series' symbol for a legend."""
    parts = [tag("line", x1=-11, x2=11, **_stroke(series))] * (series.style in ("line", "curve"))
    parts += [_marker(series, 5)] * (series.style != "line")
    return svg((-11, -6, 22, 12), "", *parts)


def _axes(chart: Chart) -> Iterator[Markup]:
    """Grid lines follow the axis of the values: y, unless only x has numbers."""
    x, y = chart.x, chart.y
    for value, label in y.ticks.items():
        at = f"{1 - y.along(value):z.2%}"
        if not y.is_named:
            yield tag("line", x2="100%", y1=at, y2=at, class_="outline")
        if y.is_labelled:
            yield tag("text", label, x=-6, y=at, text_anchor="end", class_="faint")
    for value, label in x.ticks.items():
        at = f"{x.along(value):z.2%}"
        if y.is_named:
            yield tag("line", x1=at, x2=at, y2="100%", class_="outline")
        if x.is_labelled:
            yield tag("text", label, x=at, y="100%", dy=11, text_anchor="middle", class_="faint")
    title = {"text_anchor": "middle", "class_": "axis-title"}
    if x.is_labelled:
        yield tag("text", x.title, x="50%", y="100%", dy=28, **title)
    if y.is_labelled:
        turned = tag("text", y.title, transform="rotate(-90)", **title)
        yield tag("svg", turned, x=8 - chart.margins[0], y="50%")


def _series(chart: Chart, series: Series) -> Iterator[Markup]:
    xs, ys = 100 * chart.x.along(series.x), 100 - 100 * chart.y.along(series.y)
    lines: list[Any] = [(xs, ys)] * (series.style in ("line", "curve"))
    if series.spread is not None:
        ends = [chart.y.along(np.add(series.y, side * np.array(series.spread))) for side in (-1, 1)]
        lines += [([x, x], 100 - 100 * np.array(y)) for x, *y in zip(xs, *ends, strict=True)]
    for line in lines:
        # Points cannot be given in per cent, so each line gets a box that stretches.
        points = " ".join(f"{x:.2f},{y:.2f}" for x, y in zip(*line, strict=True))
        drawn = tag("polyline", points=points, fill="none", **_stroke(series))
        yield tag("svg", drawn, viewBox="0 0 100 100", preserveAspectRatio="none")
    if series.style == "line":
        return
    for x, y, hint in zip(xs, ys, series.hints or [""] * len(xs), strict=True):
        mark = _marker(series, series.size / 2)
        if series.style == "text":
            mark = tag("text", hint, y=-8, text_anchor="middle", style=f"fill:{series.colour}")
        yield tag("svg", tag("title", hint), mark, x=f"{x:z.2f}%", y=f"{y:z.2f}%")


def _marker(series: Series, radius: float) -> Markup:
    outline = _MARKERS[1 if series.style == "bars" else series.variant % len(_MARKERS)]
    paint: dict[str, object] = {"fill": _colour(series), "opacity": series.opacity}
    if series.style == "rings":
        paint = {"class_": "paper", **_stroke(series)}
    return tag("path", d=outline, transform=f"scale({radius:g})", **paint)


def _stroke(series: Series) -> dict[str, object]:
    return {
        "stroke": _colour(series),
        "stroke_width": 2.3,
        "stroke_dasharray": _DASHES[series.dashes],
        "opacity": series.opacity,
        "vector_effect": "non-scaling-stroke",
    }


def _colour(series: Series) -> str:
    return "currentColor" if series.colour == INK else series.colour
