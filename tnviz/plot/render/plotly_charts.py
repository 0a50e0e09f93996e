"""Charts as plotly's JSON. Only `to_plotly` imports plotly, which takes a second."""

import base64
import math
from collections.abc import Iterable, Sequence
from html import escape
from typing import Any

import numpy as np
from matplotlib.colors import to_rgba
from numpy.typing import ArrayLike

from tnviz._support.errors import InputError
from tnviz._support.imports import importing
from tnviz._support.palette import BLUE, GREY, INK, MISSING
from tnviz._support.types import Floats
from tnviz.plot.render.png import colour_stops
from tnviz.plot.spec.axes import Axis
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.kinds import LONE_DOT, Chart, Heatmap, Series

Json = dict[str, Any]
_MARKERS = ("circle", "square", "diamond", "triangle-up", "cross")
_MODES = {"line": "lines", "curve": "lines+markers", "text": "text"}
_CLEAR = "rgba(0,0,0,0)"
_GRID = "rgba(138,143,154,0.28)"  # suits both themes
_SCENE_AXIS = {"gridcolor": GREY, "zeroline": False, "showspikes": False}
_MAX_POINTS_IN_SVG = 1000  # in a chart. More are drawn with WebGL.


def chart_json(chart: Chart) -> Json:
    """Give one chart's traces and layout. Its legend and title are the page's to draw."""
    traces = [_heatmap(heatmap) for heatmap in chart.heatmaps]
    traces += [_trace(chart, series) for series in chart.series]
    return {"data": traces, "layout": _scene_layout(chart) if chart.z else _flat_layout(chart)}


def keyboard_targets(chart: Chart) -> dict[int, tuple[str, Json]]:
    """Give each value that a click can pick, with its hint and its point for `Fx.hover`."""
    targets: dict[int, tuple[str, Json]] = {}
    for number, heatmap in enumerate(chart.heatmaps):
        for (y, x), (hint, pick) in heatmap.cells.items():
            targets[pick] = hint, {"curveNumber": number, "xval": x, "yval": y}
    for number, series in enumerate(chart.series, len(chart.heatmaps)):
        for index, pick in enumerate(series.picks):
            point = {"curveNumber": number, "pointNumber": index}
            targets.setdefault(pick, (series.hints[index], point))
    return targets


def to_plotly(figure: Figure) -> Any:
    """Draw a figure's charts as the subplots of one plotly figure."""
    with importing:
        from plotly.subplots import make_subplots

    charts = [chart for chart in figure.find(Chart) if chart.series or chart.heatmaps]
    if not charts:
        raise InputError("This figure has no chart with axes. Use to_matplotlib() for it.")
    columns = _count_columns(charts)
    rows = math.ceil(len(charts) / columns)
    kind = {"type": "scene" if charts[0].z else "xy"}
    whole = make_subplots(
        rows,
        columns,
        specs=[[kind] * columns] * rows,
        subplot_titles=_literal(chart.title for chart in charts),
        horizontal_spacing=0.2 if charts[0].is_matrix else 0.11,
    )
    in_legend = {""}
    for number, chart in enumerate(charts):
        place = {"row": number // columns + 1, "col": number % columns + 1}
        drawn = chart_json(chart)
        for trace in drawn["data"]:
            whole.add_trace(trace | {"showlegend": trace["name"] not in in_legend}, **place)
            in_legend.add(trace["name"])
        if chart.z:
            whole.update_scenes(drawn["layout"]["scene"], **place)
        else:
            _lay_out_subplot(whole, chart, drawn["layout"], number, place)
    row_height = max(max(chart.height for chart in charts) + 70, 300 // rows)
    height = 160 + rows * row_height
    return whole.update_layout(template="plotly_white", barmode="overlay", height=height)


def _count_columns(charts: list[Chart]) -> int:
    if len(charts) == 4 or len({chart.x.title for chart in charts}) == 2:
        return 2
    subjects = {(chart.x.title, chart.y.title, chart.title) for chart in charts}
    return min(len(subjects), 3)


def _lay_out_subplot(
    whole: Any, chart: Chart, layout: Json, number: int, place: dict[str, int]
) -> None:
    for axis in (layout["xaxis"], layout["yaxis"]):
        has_plain_numbers = "tickformat" in axis and axis["type"] != "log"
        axis["tickmode"] = "auto" if has_plain_numbers else "array"
    if chart.is_matrix:
        for name, ends in (("xaxis", chart.x), ("yaxis", chart.y)):
            fixed = {"autorange": False, "range": [ends.start, ends.end], "constrain": "domain"}
            layout[name] |= fixed
        layout["yaxis"]["scaleanchor"] = f"x{number + 1}" if number else "x"
    is_labelled = chart.y.is_labelled or place["col"] == 1
    whole.update_xaxes(layout["xaxis"], **place)
    whole.update_yaxes(layout["yaxis"], showticklabels=is_labelled, **place)
    for shape in layout["shapes"]:
        whole.add_shape(shape, **place)


def _flat_layout(chart: Chart) -> Json:
    left, below = chart.margins
    has_columns = all(np.size(series.x) <= 2 * len(chart.x.ticks) for series in chart.series)
    layout: Json = {
        "margin": {"l": left, "r": 8, "t": 9, "b": below - 3},
        "showlegend": False,
        "paper_bgcolor": _CLEAR,
        "plot_bgcolor": MISSING if chart.is_of_measurements else _CLEAR,
        "barmode": "overlay",
        # Anywhere in a named column is near enough to its points.
        "hovermode": "x" if chart.x.is_named and not chart.heatmaps and has_columns else "closest",
        "xaxis": _axis(chart.x) | {"showgrid": False, "showline": True},
        "yaxis": _axis(chart.y) | {"showgrid": not chart.heatmaps, "showline": True},
        "shapes": [_highlight(*chart.highlight)] if chart.highlight else [],
    }
    if chart.x.is_named and chart.has_turned_labels:
        layout["xaxis"]["tickangle"] = -90
    if chart.is_matrix:
        # The style sheet keeps it square. With `scaleanchor`, plotly's automatic range can lose a
        # whole column.
        layout["xaxis"] |= {"mirror": True, "tickangle": -90}
        layout["yaxis"] |= {"mirror": True}
    return layout


def _scene_layout(chart: Chart) -> Json:
    assert chart.z
    axes = {"xaxis": chart.x, "yaxis": chart.y, "zaxis": chart.z}
    scene: Json = {
        key: {"title": {"text": axis.title}, **_SCENE_AXIS} for key, axis in axes.items()
    }
    scene["camera"] = {"eye": {"x": 1.5, "y": -1.4, "z": 0.7}, "center": {"z": -0.15}}
    margin = dict.fromkeys("lrtb", 0)
    return {"showlegend": False, "paper_bgcolor": _CLEAR, "scene": scene, "margin": margin}


def _axis(axis: Axis) -> Json:
    ends = np.array([axis.start, axis.end])
    if axis.is_log:
        ends = np.log10(ends)
    start, end = (ends * (1 + 1e-9)).tolist()
    json: Json = {
        "type": "log" if axis.is_log else "linear",
        "title": {"text": escape(axis.title, False), "standoff": 4},
        # An automatic range with fixed ends, since a new `range` would undo the visitor's zoom.
        "autorangeoptions": {"minallowed": start, "maxallowed": end},
        "automargin": True,
        "zeroline": False,
        "gridcolor": _GRID,
        "linecolor": _GRID,
    }
    if axis.start > axis.end:
        json |= {"autorange": "reversed", "autorangeoptions": {}}
    # charts.js lets plotly choose the ticks of a zoomed axis, unless they are names.
    json |= {"tickvals": list(axis.ticks), "ticktext": _literal(axis.ticks.values())}
    if not axis.is_named:
        json["tickformat"] = ",~g"
    return json


def _trace(chart: Chart, series: Series) -> Json:
    colour = GREY if chart.z and series.colour == INK else series.colour
    trace: Json = {
        "name": escape(series.name, False),
        "legendgroup": series.name,
        "x": _numbers(chart.x.shown(series.x), chart.x.digits),
        "y": _numbers(chart.y.shown(series.y)),
        "opacity": series.opacity,
        "marker": {"color": colour},
        "meta": {"picks": list(series.picks), "previews": list(series.previews)},
    }
    trace |= _hover(series)
    if series.style == "bars":
        return trace | {"type": "bar", "width": 0.8, "textposition": "none"}
    trace["mode"] = _MODES.get(series.style, "markers")
    trace["line"] = {"color": colour, "width": 2, "dash": series.dashes}
    trace["marker"] |= _marker(series)
    if chart.z:
        trace["marker"]["size"] /= 2.6  # plotly draws them larger in 3-D
        return trace | {"type": "scatter3d", "z": _numbers(series.z)}
    if lone := series.lone:
        sizes = np.where(np.isin(range(np.size(series.x)), lone), LONE_DOT, 0)
        trace["mode"] = "lines+markers"
        trace["marker"] |= {"size": sizes.tolist(), "opacity": 1}
    if series.spread is not None:
        trace["error_y"] = {"array": _numbers(series.spread), "width": 0, "color": colour}
    n_points = sum(np.size(other.x) for other in chart.series if other.style == "points")
    if n_points > _MAX_POINTS_IN_SVG:
        return trace | {"type": "scattergl"}
    return trace | {"cliponaxis": False}


def _hover(series: Series) -> Json:
    if series.style == "text":
        return {"text": _literal(series.hints), "hoverinfo": "skip"}
    if series.hints:
        return {"text": _literal(series.hints), "hovertemplate": "%{text}<extra></extra>"}
    if series.name and series.style != "rings":
        return {"hovertemplate": "%{fullData.name}<br>%{x}: %{y:.3~g}<extra></extra>"}
    return {"hoverinfo": "skip"}


def _marker(series: Series) -> Json:
    symbol = _MARKERS[series.variant % len(_MARKERS)]
    if series.style == "rings":
        return {"size": series.size, "symbol": f"{symbol}-open", "line": {"width": 2.5}}
    return {"size": series.size, "symbol": symbol, "line": {"width": 0.0}}


def _heatmap(heatmap: Heatmap) -> Json:
    stops = colour_stops(heatmap.scale)
    colours = [[index / (len(stops) - 1), _rgba(stop)] for index, stop in enumerate(stops)]
    trace = {
        "type": "heatmap",
        "name": "",
        "zmin": heatmap.scale.low,
        "zmax": heatmap.scale.high,
        "colorscale": colours,
        "showscale": False,
        "hoverongaps": False,
        "hovertemplate": "%{z:.2f}<extra></extra>",
    }
    if heatmap.edges:
        trace |= _placed_entries(heatmap.edges, heatmap.hints)
    if heatmap.cells:
        return trace | _clickable_entries(heatmap)
    values = heatmap.values  # many, so in binary
    binary = base64.b64encode(np.ascontiguousarray(values, "<f4").data).decode()
    shape = ", ".join(map(str, values.shape))
    return trace | {"z": {"dtype": "f4", "bdata": binary, "shape": shape}}


def _placed_entries(edges: tuple[Floats, Floats], hints: str | Sequence[Sequence[str]]) -> Json:
    trace: Json = {"x": _numbers(edges[0], 12), "y": _numbers(edges[1], 12)}
    if isinstance(hints, str):
        (template,) = _literal([hints])
        hint = template.format(x="%{x:~g}", y="%{y:~g}", z="%{z:.4~g}")
    else:
        trace["hovertext"] = [_literal(row) for row in hints]
        hint = "%{hovertext}: %{z:.4~g}"
    return trace | {"hovertemplate": f"{hint}<extra></extra>"}


def _clickable_entries(heatmap: Heatmap) -> Json:
    hints = np.full(heatmap.values.shape, "", object)
    picks = np.full(heatmap.values.shape, None)
    for place, (hint, pick) in heatmap.cells.items():
        hints[place] = escape(hint, False)
        picks[place] = pick
    trace: Json = {
        "z": [_numbers(row) for row in heatmap.values],
        "hovertext": hints.tolist(),
        "hovertemplate": "%{hovertext}<extra></extra>",
        "meta": {"picks": picks.tolist()},
    }
    if heatmap.is_numbered:
        trace |= {"texttemplate": "%{z}", "textfont": {"color": INK}}
    return trace


def _rgba(colour: str) -> str:
    red, green, blue, alpha = to_rgba(colour)
    return f"rgba({255 * red:.0f},{255 * green:.0f},{255 * blue:.0f},{alpha:.2f})"


def _highlight(x: float, y: float | None = None) -> Json:
    across = {"type": "rect", "x0": x - 0.5, "x1": x + 0.5}
    if y is not None:
        return across | {"y0": y - 0.5, "y1": y + 0.5, "line": {"color": INK, "width": 2.5}}
    shade = {"fillcolor": BLUE, "opacity": 0.15, "line": {"width": 0}, "layer": "below"}
    return across | shade | {"yref": "y domain", "y0": 0, "y1": 1}


def _numbers(values: ArrayLike | None, digits: int = 6) -> list[float | None]:
    """Round values for JSON, which has no NaN."""
    return [
        float(f"{value:.{digits}g}") if math.isfinite(value) else None
        for value in np.asarray(values).tolist()
    ]


def _literal(texts: Iterable[str]) -> list[str]:
    """Escape users' text, in which plotly would read tags. A new line stays one."""
    return [escape(text, False).replace("\n", "<br>") for text in texts]
