"""Charts as plain SVG: small ones, and others until plotly has loaded.

They narrow to fit, while their text and marks keep their size.
"""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from tnviz._support.palette import BLUE, INK
from tnviz._support.types import Floats
from tnviz.plot.render.markup import Markup, div, svg, tag
from tnviz.plot.render.png import Encoder
from tnviz.plot.spec.kinds import LONE_DOT, Chart, Series

_MAX_POINTS_IN_A_STILL = 4000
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
    marks = [tag("g", *_series(chart, series), data_step=series.step) for series in chart.series]
    return tag(
        "svg",
        *_highlight(chart),
        *_axes(chart),
        *marks,
        width=chart.width,
        height=chart.height + below,
        style=f"padding:0 0 {below:.0f}px {left:.0f}px",
        class_=f"static {chart.css}",
        role="img",
        aria_label=chart.description,
    )


def still(chart: Chart, encode: Encoder) -> str:
    """Draw a chart where plotly will, unless it is large or needs more than SVG offers."""
    n_points = sum(np.size(series.x) for series in chart.series)
    if chart.z or chart.is_of_measurements or n_points > _MAX_POINTS_IN_A_STILL:
        return ""
    parts = []
    for heatmap in chart.heatmaps:
        runs_down = chart.y.start > chart.y.end
        rows = heatmap.values if runs_down else heatmap.values[::-1]
        source = encode(rows[..., None], heatmap.scale)
        parts.append(tag("image", href=source, preserveAspectRatio="none", **_WHOLE))
    parts += _highlight(chart)
    parts += _axes(chart)
    for series in chart.series:
        parts += _plain_series(chart, series)
    left, below = chart.margins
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
    xs, ys = _per_cent(chart, series)
    points = list(zip(xs[series.known], ys[series.known], strict=True))
    if series.style == "bars":
        half = 40 / abs(chart.x.end - chart.x.start)
        base = 100 - 100 * chart.y.along(0)
        outline = "".join(
            f"M{x - half:.1f} {y:.1f}h{2 * half:.1f}V{base:.1f}h{-2 * half:.1f}" for x, y in points
        )
        path = tag("path", d=outline, fill=_colour(series), opacity=series.opacity)
    else:
        look = _stroke(series) | {"stroke_width": series.size, "stroke_linecap": "round"}
        path = tag("path", d="".join(f"M{x:.1f} {y:.1f}h0" for x, y in points), **look)
    yield _stretched(path)


def _per_cent(chart: Chart, series: Series) -> tuple[Floats, Floats]:
    """Give the points' places from the left and from the top."""
    return 100 * chart.x.along(series.x), 100 - 100 * chart.y.along(series.y)


def _stretched(drawn: Markup) -> Markup:
    """Put a shape in a box of 100 × 100 that stretches, as its points cannot be in per cent."""
    return tag("svg", drawn, viewBox="0 0 100 100", preserveAspectRatio="none")


def symbol_svg(series: Series) -> Markup:
    """Draw the series' symbol for a legend."""
    parts = []
    if series.style in ("line", "curve"):
        parts.append(tag("line", x1=-11, x2=11, **_stroke(series)))
    if series.style != "line":
        parts.append(_marker(series, 5))
    return svg((-11, -6, 22, 12), "", *parts)


def _axes(chart: Chart) -> Iterator[Markup]:
    """Draw the ticks and titles. Grid lines follow y, unless only x has numbers."""
    yield from _y_ticks(chart)
    yield from _x_ticks(chart)
    left, below = chart.margins
    look = {"text_anchor": "middle", "class_": "axis-title"}
    if chart.x.is_labelled:
        drop = 28 if chart.is_static else below - 14
        yield tag("text", chart.x.title, x="50%", y="100%", dy=drop, **look)
    if chart.y.is_labelled:
        turned = tag("text", chart.y.title, transform="rotate(-90)", **look)
        yield tag("svg", turned, x=8 - left, y="50%")


def _y_ticks(chart: Chart) -> Iterator[Markup]:
    for value, label in chart.y.ticks.items():
        y = f"{1 - chart.y.along(value):z.2%}"
        if not chart.y.is_named:
            yield tag("line", x2="100%", y1=y, y2=y, class_="outline")
        if chart.y.is_labelled:
            yield tag("text", label, x=-6, y=y, text_anchor="end", class_="faint")


def _x_ticks(chart: Chart) -> Iterator[Markup]:
    can_turn = chart.x.is_named and not chart.is_static
    is_turned = can_turn and (chart.is_matrix or chart.has_turned_labels)
    for value, label in chart.x.ticks.items():
        x = f"{chart.x.along(value):z.2%}"
        if chart.y.is_named and not chart.heatmaps:
            yield tag("line", x1=x, x2=x, y2="100%", class_="outline")
        if not chart.x.is_labelled:
            continue
        if is_turned:
            look = {"transform": "rotate(-90)", "text_anchor": "end", "class_": "faint"}
            yield tag("svg", tag("text", label, x=-4, **look), x=x, y="100%")
        else:
            yield tag("text", label, x=x, y="100%", dy=11, text_anchor="middle", class_="faint")


def _series(chart: Chart, series: Series) -> Iterator[Markup]:
    xs, ys = _per_cent(chart, series)
    if series.style in ("line", "curve"):
        for stretch in series.stretches:
            yield _polyline(series, xs[stretch], ys[stretch])
    yield from _error_bars(chart, series, xs)
    is_plain_line = series.style == "line"
    size = LONE_DOT if is_plain_line else series.size
    for index in series.lone if is_plain_line else series.known:
        hint = series.hints[index] if series.hints else ""
        if series.style == "text":
            mark = tag("text", hint, y=-8, text_anchor="middle", style=f"fill:{series.colour}")
        else:
            mark = _marker(series, size / 2)
        yield tag("svg", tag("title", hint), mark, x=f"{xs[index]:z.2f}%", y=f"{ys[index]:z.2f}%")


def _error_bars(chart: Chart, series: Series, xs: Floats) -> Iterator[Markup]:
    if series.spread is None:
        return
    bottoms = 100 - 100 * chart.y.along(np.subtract(series.y, series.spread))
    tops = 100 - 100 * chart.y.along(np.add(series.y, series.spread))
    for x, bottom, top in zip(xs, bottoms, tops, strict=True):
        if np.isfinite([x, bottom, top]).all():
            yield _polyline(series, [x, x], [bottom, top])


def _polyline(series: Series, xs: Iterable[float], ys: Iterable[float]) -> Markup:
    points = " ".join(f"{x:.2f},{y:.2f}" for x, y in zip(xs, ys, strict=True))
    return _stretched(tag("polyline", points=points, fill="none", **_stroke(series)))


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
