"""A figure as HTML, which `figure.js` brings to life and the style sheets here lay out."""

import json
from functools import singledispatch

from tnviz.plot.render.html_cores import core_html
from tnviz.plot.render.html_sheets import cell_html, sheet_html
from tnviz.plot.render.markup import Markup, div, tag
from tnviz.plot.render.plotly_charts import chart_json, keyboard_targets
from tnviz.plot.render.png import colour_stops, png_uri
from tnviz.plot.render.svg_charts import chart_svg, still, symbol_svg
from tnviz.plot.render.svg_diagrams import inline_svg
from tnviz.plot.spec import kinds
from tnviz.plot.spec.diagrams.shapes import Diagram
from tnviz.plot.spec.diagrams.sums import DiagramSum, row_width


@singledispatch
def to_html(item: object) -> str:
    """Render any kind of figure. A plain string stays text, which `tag` escapes."""
    return str(item or "")


to_html.register(kinds.Core, core_html)
to_html.register(kinds.Sheet, sheet_html)
to_html.register(kinds.Cell, cell_html)
to_html.register(Diagram, inline_svg)
to_html.register(kinds.Series, symbol_svg)


@to_html.register
def _text(text: kinds.Text) -> Markup:
    name, style = "b" if text.emphasis == "bold" else "span", text.colour and f"color:{text.colour}"
    return tag(name, text.text, class_=text.css or None, style=style, title=text.hint)


@to_html.register
def _group(group: kinds.Group) -> Markup:
    columns = isinstance(group.direction, int) and f"--columns:{group.direction}"
    styles = [group.colour and f"--colour:{group.colour}", columns, group.html.get("style")]
    attributes = {**group.html, "style": ";".join(map(str, filter(None, styles))) or None}
    frame = {"class_": group.css or None, "data_step": group.step, "data_item": group.item}
    return tag(group.tag, *map(to_html, group.items), **frame, **attributes)


@to_html.register
def _picture(picture: kinds.Picture) -> Markup:
    (width, height), (rows, columns, _) = picture.size, picture.values.shape
    css = ["crisp"] * (width >= columns or height > rows) + ["gaps"] * picture.marks_missing
    size = {"width": width, "height": height, "style": f"aspect-ratio:{width}/{height}"}
    source = png_uri(picture.values, picture.scale)
    image = tag("img", src=source, alt=picture.alt, class_=" ".join(css) or None, **size)
    if picture.ring:
        top, left = (picture.ring[0] + 0.5) / rows, (picture.ring[1] + 0.5) / columns
        ring = div("ring", style=f"top:{top:.2%};left:{left:.2%}")
        return div("marked", image, ring, data_pixels=f"{rows},{columns}")
    if not picture.numbers:
        return image
    shades = zip(picture.values.flat, picture.scale.shares(picture.values).flat, strict=True)
    numbers = (
        tag("span", kinds.entry_text(value, picture.numbers), class_="on-dark" * int(at < 0.42))
        for value, at in shades
    )
    return div("cells", image, div("numbers", *numbers, style=f"--columns:{columns}"))


@to_html.register
def _colour_bar(bar: kinds.ColourBar) -> Markup:
    ramp = f"background:linear-gradient(90deg,{','.join(colour_stops(bar.scale, bar.channels))})"
    ticks = div("ticks", *(tag("span", tick) for tick in bar.ticks))
    return div("legend", div("ramp", style=ramp), ticks)


@to_html.register
def _bar(bar: kinds.Bar) -> Markup:
    return div("bar", div("fill", style=f"width:{bar.filled:.1%};background:{bar.colour}"))


@to_html.register
def _chart(chart: kinds.Chart) -> Markup:
    """An interactive chart is its plotly data, and a hidden button for each value to pick."""
    if chart.is_static:
        return chart_svg(chart)
    data = json.dumps(chart_json(chart), separators=(",", ":")).replace("<", r"\u003c")
    targets = (
        tag("button", hint, data_pick=pick, data_point=json.dumps(point))
        for pick, (hint, point) in keyboard_targets(chart).items()
    )
    height = chart.height + chart.margins[1] + 6
    parts = [
        div("panel-title", chart.title),
        div("plot", role="img", aria_label=chart.description),
        div("before-plotly", still(chart), aria_hidden="true"),
        div("targets", *targets),
        tag("script", Markup(data), type="application/json"),
    ]
    if sheet := chart.previews:
        shape, grid = f"aspect-ratio:{1 / sheet.aspect:.3f}", f"{sheet.columns},{sheet.rows}"
        parts.append(div("preview", style=shape, data_grid=grid, hidden=""))
    size = f"--width:{chart.width};--height:{height:.0f}"
    return div("chart square" if chart.is_matrix else "chart", *parts, style=size)


@to_html.register
def _slider(slider: kinds.Slider) -> Markup:
    readings = (tag("b", reading, data_step=step) for step, reading in slider.readings.items())
    last, steps = len(slider.readings) - 1, ",".join(map(str, slider.readings))
    control = tag("input", type="range", min=0, max=last, data_steps=steps)
    label = tag("label", div("panel-title", slider.title, *readings), control)
    play = [tag("button", "▶ Play", class_="play")] * slider.can_play
    return div("transport", *play, label, hidden=None if last else "")


@to_html.register
def _animation(animation: kinds.Animation) -> Markup:
    start = f"{animation.step},{animation.item}"
    return div("animation", to_html(animation.figure), data_start=start)


@to_html.register
def _diagram_sum(whole: DiagramSum) -> Markup:
    """The keyboard stops only in the last term, since all terms have the same buttons."""
    terms = []
    for term in whole.terms:
        drawn = inline_svg(term.diagram, takes_focus=term is whole.terms[-1])
        style = f"--width:{row_width([term]):.0f};--colour:{term.title.colour or 'currentColor'}"
        sign, title = div("operator", term.operator), tag("b", term.title.text)
        terms.append(div("term", sign, title, drawn, style=style))
    return div("terms", *terms)
