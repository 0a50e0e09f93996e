"""Charts as plain SVG: small ones, and others until plotly has loaded.

They narrow to fit, while their text and marks keep their size.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from tnviz._support.palette import BLUE, INK
from tnviz.plot.render.markup import Markup, div, svg, tag
from tnviz.plot.render.png import png_uri
from tnviz.plot.spec.kinds import LONE_DOT, Chart, Series

_MOST_IN_A_STILL = 2000  # points
_WHOLE: dict[str, Any] = {"width": "100%", "height": "100%"}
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
    return tag("svg", *_highlight(chart), *_axes(chart), *marks, **size, **look, **reading)


def still(chart: Chart) -> str:
    """Draw a chart where plotly will, unless it is large or needs more than SVG offers."""
    points = sum(np.size(each.x) for each in chart.series)
    if chart.z or chart.is_of_measurements or points > _MOST_IN_A_STILL:
        return ""
    images = []
    for heatmap in chart.heatmaps:
        rows = heatmap.values[:: 1 if chart.y.start > chart.y.end else -1, :, None]
        source = png_uri(rows, heatmap.scale)
        images.append(tag("image", href=source, preserveAspectRatio="none", **_WHOLE))
    marks = (mark for each in chart.series for mark in _plain_series(chart, each))
    left, below = chart.margins
    parts = *images, *_highlight(chart), *_axes(chart), *marks
    drawn = tag("svg", *parts, class_="static", **_WHOLE)
    return div("still", drawn, style=f"inset:9px 8px {below - 3:.0f}px {left:.0f}px")


def _highlight(chart: Chart) -> Iterator[Markup]:
    if not chart.highlight:
        return
    left, right = sorted(chart.x.along(np.add(chart.highlight[0], (-0.5, 0.5))))
    across = {"x": f"{left:z.2%}", "width": f"{right - left:.2%}"}
    if len(chart.highlight) == 1:
        yield tag("rect", **across, height="100%", fill=BLUE, opacity=0.15)
        return
    top, bottom = sorted(1 - chart.y.along(np.add(chart.highlight[1], (-0.5, 0.5))))
    down = {"y": f"{top:z.2%}", "height": f"{bottom - top:.2%}"}
    yield tag("rect", **across, **down, fill="none", stroke="currentColor", stroke_width=2.5)


def _plain_series(chart: Chart, series: Series) -> Iterator[Markup]:
    """Draw bars, or many points as dots, as one path."""
    if series.style not in ("bars", "points"):
        yield from _series(chart, series)
        return
    xs, ys = 100 * chart.x.along(series.x), 100 - 100 * chart.y.along(series.y)
    known = list(zip(xs[series.known], ys[series.known], strict=True))
    look = _stroke(series) | {"stroke_width": series.size, "stroke_linecap": "round"}
    outline = "".join(f"M{x:.1f} {y:.1f}h0" for x, y in known)
    if series.style == "bars":
        half, base = 40 / abs(chart.x.end - chart.x.start), 100 - 100 * chart.y.along(0)
        bars = (
            f"M{x - half:.1f} {y:.1f}h{2 * half:.1f}V{base:.1f}h{-2 * half:.1f}" for x, y in known
        )
        look, outline = {"fill": _colour(series), "opacity": series.opacity}, "".join(bars)
    yield _stretched(tag("path", d=outline, **look))


def _stretched(drawn: Markup) -> Markup:
    """Put a shape in a box of 100 × 100 that stretches, as its points cannot be in per cent."""
    return tag("svg", drawn, viewBox="0 0 100 100", preserveAspectRatio="none")


def symbol_svg(series: Series) -> Markup:
    """Draw the series' symbol for a legend."""
    parts = [tag("line", x1=-11, x2=11, **_stroke(series))] * (series.style in ("line", "curve"))
    parts += [_marker(series, 5)] * (series.style != "line")
    return svg((-11, -6, 22, 12), "", *parts)


def _axes(chart: Chart) -> Iterator[Markup]:
    """Grid lines follow the axis of the values: y, unless only x has numbers."""
    x, y = chart.x, chart.y
    is_turned = not chart.is_static and x.is_named and (chart.is_matrix or chart.has_turned_labels)
    for value, label in y.ticks.items():
        at = f"{1 - y.along(value):z.2%}"
        if not y.is_named:
            yield tag("line", x2="100%", y1=at, y2=at, class_="outline")
        if y.is_labelled:
            yield tag("text", label, x=-6, y=at, text_anchor="end", class_="faint")
    for value, label in x.ticks.items():
        at = f"{x.along(value):z.2%}"
        if y.is_named and not chart.heatmaps:
            yield tag("line", x1=at, x2=at, y2="100%", class_="outline")
        if x.is_labelled and is_turned:
            look = {"transform": "rotate(-90)", "text_anchor": "end", "class_": "faint"}
            yield tag("svg", tag("text", label, x=-4, **look), x=at, y="100%")
        elif x.is_labelled:
            yield tag("text", label, x=at, y="100%", dy=11, text_anchor="middle", class_="faint")
    title = {"text_anchor": "middle", "class_": "axis-title"}
    if x.is_labelled:
        yield tag(
            "text",
            x.title,
            x="50%",
            y="100%",
            dy=28 if chart.is_static else chart.margins[1] - 14,
            **title,
        )
    if y.is_labelled:
        turned = tag("text", y.title, transform="rotate(-90)", **title)
        yield tag("svg", turned, x=8 - chart.margins[0], y="50%")


def _series(chart: Chart, series: Series) -> Iterator[Markup]:
    xs, ys = 100 * chart.x.along(series.x), 100 - 100 * chart.y.along(series.y)
    lines: list[Any] = []
    if series.style in ("line", "curve"):
        lines += [(xs[stretch], ys[stretch]) for stretch in series.stretches]
    if series.spread is not None:
        ends = [chart.y.along(np.add(series.y, side * np.array(series.spread))) for side in (-1, 1)]
        bars = (([x, x], 100 - 100 * np.array(y)) for x, *y in zip(xs, *ends, strict=True))
        lines += [bar for bar in bars if np.isfinite(bar).all()]
    for line in lines:
        points = " ".join(f"{x:.2f},{y:.2f}" for x, y in zip(*line, strict=True))
        yield _stretched(tag("polyline", points=points, fill="none", **_stroke(series)))
    marked, size = (
        (series.lone, LONE_DOT) if series.style == "line" else (series.known, series.size)
    )
    for at in marked:
        hint, mark = series.hints[at] if series.hints else "", _marker(series, size / 2)
        if series.style == "text":
            mark = tag("text", hint, y=-8, text_anchor="middle", style=f"fill:{series.colour}")
        yield tag("svg", tag("title", hint), mark, x=f"{xs[at]:z.2f}%", y=f"{ys[at]:z.2f}%")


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
