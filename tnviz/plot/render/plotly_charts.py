"""Charts as plotly's JSON. Only `to_plotly` imports plotly, which takes a second."""

import base64
import math
from collections.abc import Iterable
from html import escape
from typing import Any

import numpy as np
from matplotlib.colors import to_rgba
from numpy.typing import ArrayLike

from tnviz._support.errors import InputError
from tnviz._support.imports import importing
from tnviz._support.palette import BLUE, GREY, INK, MISSING
from tnviz.plot.render.png import colour_stops
from tnviz.plot.spec.axes import Axis
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.kinds import LONE_DOT, Chart, Heatmap, Series

Json = dict[str, Any]
_MARKERS = ("circle", "square", "diamond", "triangle-up", "cross")
_MODES = {"line": "lines", "curve": "lines+markers", "text": "text"}
_GRID = "rgba(138,143,154,0.28)"  # suits both themes
_SCENE_AXIS = {"gridcolor": GREY, "zeroline": False, "showspikes": False}
_MOST_IN_SVG = 1000  # points in a chart. More are drawn with WebGL.


def chart_json(chart: Chart) -> Json:
    """Give one chart's traces and layout. Its legend and title are the page's to draw."""
    left, below = chart.margins
    has_columns = all(np.size(each.x) <= 2 * len(chart.x.ticks) for each in chart.series)
    layout: Json = {
        "margin": {"l": left, "r": 8, "t": 9, "b": below - 3},
        "showlegend": False,
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "barmode": "overlay",
        # Anywhere in a named column is near enough to its points.
        "hovermode": "x" if chart.x.is_named and not chart.heatmaps and has_columns else "closest",
        "xaxis": _axis(chart.x) | {"showgrid": False, "showline": True},
        "yaxis": _axis(chart.y) | {"showgrid": not chart.heatmaps, "showline": True},
        "shapes": [_highlight(*chart.highlight)] if chart.highlight else [],
    }
    if chart.x.is_named and chart.has_turned_labels:
        layout["xaxis"]["tickangle"] = -90
    if chart.is_of_measurements:
        layout["plot_bgcolor"] = MISSING
    if chart.is_matrix:
        layout["xaxis"] |= {"constrain": "domain", "mirror": True, "tickangle": -90}
        layout["yaxis"] |= {"constrain": "domain", "mirror": True, "scaleanchor": "x"}
    if chart.z:
        axes = zip(("xaxis", "yaxis", "zaxis"), (chart.x, chart.y, chart.z), strict=True)
        scene = {key: {"title": {"text": axis.title}, **_SCENE_AXIS} for key, axis in axes}
        camera = {"eye": {"x": 1.5, "y": -1.4, "z": 0.7}, "center": {"z": -0.15}}
        layout = {key: layout[key] for key in ("showlegend", "paper_bgcolor")}
        layout |= {"scene": scene | {"camera": camera}, "margin": dict.fromkeys("lrtb", 0)}
    traces = [*map(_heatmap, chart.heatmaps), *(_trace(chart, each) for each in chart.series)]
    return {"data": traces, "layout": layout}


def keyboard_targets(chart: Chart) -> dict[int, tuple[str, Json]]:
    """Give each value that a click can pick, with its hint and its point for `Fx.hover`."""
    targets: dict[int, tuple[str, Json]] = {}
    for number, heatmap in enumerate(chart.heatmaps):
        for (y, x), (hint, pick) in heatmap.cells.items():
            targets[pick] = hint, {"curveNumber": number, "xval": x, "yval": y}
    for number, series in enumerate(chart.series, len(chart.heatmaps)):
        for at, pick in enumerate(series.picks):
            targets.setdefault(pick, (series.hints[at], {"curveNumber": number, "pointNumber": at}))
    return targets


def to_plotly(figure: Figure) -> Any:
    with importing:
        from plotly.subplots import make_subplots

    if not (charts := [each for each in figure.find(Chart) if each.series or each.heatmaps]):
        raise InputError("This figure has no chart with axes. Use to_matplotlib() for it.")
    columns = min(len({(each.x.title, each.y.title, each.title) for each in charts}), 3)
    columns = 2 if len(charts) == 4 or len({each.x.title for each in charts}) == 2 else columns
    rows, kind = math.ceil(len(charts) / columns), {"type": "scene" if charts[0].z else "xy"}
    titles = _literal(each.title for each in charts)
    kinds, gap = [[kind] * columns] * rows, 0.2 if charts[0].is_matrix else 0.11
    whole = make_subplots(rows, columns, specs=kinds, subplot_titles=titles, horizontal_spacing=gap)
    named = {""}
    for number, chart in enumerate(charts):
        place = {"row": number // columns + 1, "col": number % columns + 1}
        drawn = chart_json(chart)
        for trace in drawn["data"]:
            whole.add_trace(trace | {"showlegend": trace["name"] not in named}, **place)
            named.add(trace["name"])
        if chart.z:
            whole.update_scenes(drawn["layout"]["scene"], **place)
            continue
        for axis in (drawn["layout"][name] for name in ("xaxis", "yaxis")):
            axis["tickmode"] = "auto" if "tickformat" in axis and axis["type"] != "log" else "array"
        whole.update_xaxes(drawn["layout"]["xaxis"], **place)
        own_x = {"scaleanchor": f"x{number + 1 if number else ''}"} if chart.is_matrix else {}
        is_labelled = chart.y.is_labelled or place["col"] == 1
        whole.update_yaxes(drawn["layout"]["yaxis"] | own_x, showticklabels=is_labelled, **place)
        for shape in drawn["layout"]["shapes"]:
            whole.add_shape(shape, **place)
    height = 160 + rows * max(*(each.height + 70 for each in charts), 300 // rows)
    return whole.update_layout(template="plotly_white", barmode="overlay", height=height)


def _axis(axis: Axis) -> Json:
    # An automatic range with fixed ends, since a new `range` would undo the visitor's zoom.
    ends = (np.log10 if axis.is_log else np.array)([axis.start, axis.end]) * (1 + 1e-9)
    json: Json = {
        "type": "log" if axis.is_log else "linear",
        "title": {"text": escape(axis.title, False), "standoff": 4},
        "autorangeoptions": {"minallowed": float(ends[0]), "maxallowed": float(ends[1])},
        "automargin": True,
        "zeroline": False,
        "gridcolor": _GRID,
        "linecolor": _GRID,
    }
    if axis.start > axis.end:
        json |= {"autorange": "reversed", "autorangeoptions": {}}
    # charts.js lets plotly choose the ticks of a zoomed axis, unless they are names.
    ticks = {"tickvals": list(axis.ticks), "ticktext": _literal(axis.ticks.values())}
    return json | ticks | ({} if axis.is_named else {"tickformat": ",~g"})


def _trace(chart: Chart, series: Series) -> Json:
    colour = GREY if chart.z and series.colour == INK else series.colour
    name, symbol = escape(series.name, False), _MARKERS[series.variant % len(_MARKERS)]
    trace: Json = {
        "name": name,
        "legendgroup": series.name,
        "x": _numbers(chart.x.shown(series.x), chart.x.digits),
        "y": _numbers(chart.y.shown(series.y)),
        "opacity": series.opacity,
        "marker": {"color": colour},
        "meta": {"picks": list(series.picks), "previews": list(series.previews)},
    }
    if series.style == "text":
        trace |= {"text": _literal(series.hints), "hoverinfo": "skip"}
    elif series.hints:
        trace |= {"text": _literal(series.hints), "hovertemplate": "%{text}<extra></extra>"}
    elif series.name and series.style != "rings":
        trace["hovertemplate"] = "%{fullData.name}<br>%{x}: %{y:.3~g}<extra></extra>"
    else:
        trace["hoverinfo"] = "skip"
    if series.style == "bars":
        return trace | {"type": "bar", "width": 0.8, "textposition": "none"}
    trace["mode"] = _MODES.get(series.style, "markers")
    trace["line"] = {"color": colour, "width": 2, "dash": series.dashes}
    trace["marker"] |= {"size": series.size, "symbol": symbol + "-open" * (series.style == "rings")}
    trace["marker"]["line"] = {"width": 2.5 * (series.style == "rings")}
    if chart.z:
        trace["marker"]["size"] /= 2.6  # plotly draws them larger in 3-D
        return trace | {"type": "scatter3d", "z": _numbers(series.z)}
    if lone := series.lone:
        sizes = np.where(np.isin(range(np.size(series.x)), lone), LONE_DOT, 0)
        trace["mode"] = "lines+markers"
        trace["marker"] |= {"size": sizes.tolist(), "opacity": 1}
    if series.spread is not None:
        trace["error_y"] = {"array": _numbers(series.spread), "width": 0, "color": colour}
    count = sum(np.size(each.x) for each in chart.series if each.style == "points")
    return trace | ({"type": "scattergl"} if count > _MOST_IN_SVG else {"cliponaxis": False})


def _heatmap(heatmap: Heatmap) -> Json:
    stops, values = colour_stops(heatmap.scale), heatmap.values
    trace = {
        "type": "heatmap",
        "name": "",
        "zmin": heatmap.scale.low,
        "zmax": heatmap.scale.high,
        "colorscale": [[at / (len(stops) - 1), _rgba(each)] for at, each in enumerate(stops)],
        "showscale": False,
        "hoverongaps": False,
        "hovertemplate": "%{z:.2f}<extra></extra>",
    }
    if heatmap.edges:
        trace |= {"x": _numbers(heatmap.edges[0], 12), "y": _numbers(heatmap.edges[1], 12)}
        if isinstance(hint := heatmap.hints, str):
            hint = _literal([hint])[0].format(x="%{x:~g}", y="%{y:~g}", z="%{z:.4~g}")
        else:
            trace["hovertext"], hint = list(map(_literal, hint)), "%{hovertext}: %{z:.4~g}"
        trace["hovertemplate"] = f"{hint}<extra></extra>"
    if not heatmap.cells:  # large, so in binary
        binary = base64.b64encode(np.ascontiguousarray(values, "<f4").data).decode()
        return trace | {"z": {"dtype": "f4", "bdata": binary, "shape": str(values.shape)[1:-1]}}
    hints, picks = np.full(values.shape, "", object), np.full(values.shape, None)
    for place, (hint, pick) in heatmap.cells.items():
        hints[place], picks[place] = escape(hint, False), pick
    return trace | {
        "z": list(map(_numbers, values)),
        "hovertext": hints.tolist(),
        "hovertemplate": "%{hovertext}<extra></extra>",
        "meta": {"picks": picks.tolist()},
        **({"texttemplate": "%{z}", "textfont": {"color": INK}} if heatmap.is_numbered else {}),
    }


def _rgba(colour: str) -> str:
    return "rgba({:.0f},{:.0f},{:.0f},{:.2f})".format(
        *np.multiply(to_rgba(colour), (255, 255, 255, 1))
    )


def _highlight(x: float, y: float | None = None) -> Json:
    across = {"type": "rect", "x0": x - 0.5, "x1": x + 0.5}
    if y is not None:
        return across | {"y0": y - 0.5, "y1": y + 0.5, "line": {"color": INK, "width": 2.5}}
    shade = {"fillcolor": BLUE, "opacity": 0.15, "line": {"width": 0}, "layer": "below"}
    return across | shade | {"yref": "y domain", "y0": 0, "y1": 1}


def _numbers(values: ArrayLike | None, digits: int = 6) -> list[float | None]:
    return [
        float(f"{v:.{digits}g}") if math.isfinite(v) else None for v in np.asarray(values).tolist()
    ]


def _literal(texts: Iterable[str]) -> list[str]:
    """Escape users' text, in which plotly would read tags. A new line stays one."""
    return [escape(text, False).replace("\n", "<br>") for text in texts]
