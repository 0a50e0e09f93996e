"""A figure as HTML, which `figure.js` brings to life and the style sheets here lay out."""

import json
from functools import singledispatch

from tnviz.plot.render.html_cores import core_html
from tnviz.plot.render.html_sheets import cell_html, sheet_html
from tnviz.plot.render.markup import Markup, div, tag
from tnviz.plot.render.plotly_charts import chart_json, keyboard_targets
from tnviz.plot.render.png import EncodedPictures, Encoder, colour_stops
from tnviz.plot.render.svg_charts import chart_svg, still, symbol_svg
from tnviz.plot.render.svg_diagrams import inline_svg
from tnviz.plot.spec import kinds
from tnviz.plot.spec.diagrams.shapes import Diagram
from tnviz.plot.spec.diagrams.sums import DiagramSum, row_width

_MANY_TARGETS = 200


def to_html(item: object, encode: Encoder | None = None) -> str:
    """Render any kind of figure. Pass one `encode` to many calls to reuse their pictures."""
    return _html(item, encode or EncodedPictures())


@singledispatch
def _html(item: object, encode: Encoder) -> str:
    """Leave a plain string as text, which `tag` escapes."""
    return str(item or "")


_html.register(kinds.Core, core_html)
_html.register(kinds.Sheet, lambda sheet, _encode: sheet_html(sheet))
_html.register(kinds.Cell, lambda cell, _encode: cell_html(cell))
_html.register(Diagram, lambda diagram, _encode: inline_svg(diagram))
_html.register(kinds.Series, lambda series, _encode: symbol_svg(series))


@_html.register
def _text(text: kinds.Text, encode: Encoder) -> Markup:
    name = "b" if text.emphasis == "bold" else "span"
    style = f"color:{text.colour}" if text.colour else None
    return tag(name, text.text, class_=text.css or None, style=style, title=text.hint)


@_html.register
def _group(group: kinds.Group, encode: Encoder) -> Markup:
    styles = []
    if group.colour:
        styles.append(f"--colour:{group.colour}")
    if isinstance(group.direction, int):
        styles.append(f"--columns:{group.direction}")
    if group.html.get("style"):
        styles.append(str(group.html["style"]))
    attributes = {**group.html, "style": ";".join(styles) or None}
    return tag(
        group.tag,
        *(_html(item, encode) for item in group.items),
        class_=group.css or None,
        data_step=group.step,
        data_item=group.item,
        **attributes,
    )


@_html.register
def _picture(picture: kinds.Picture, encode: Encoder) -> Markup:
    width, height = picture.size
    rows, columns, _ = picture.values.shape
    classes = []
    if width >= columns or height > rows:
        classes.append("crisp")
    if picture.marks_missing:
        classes.append("gaps")
    image = tag(
        "img",
        src=encode(picture.values, picture.scale),
        alt=picture.alt,
        class_=" ".join(classes) or None,
        width=width,
        height=height,
        style=f"aspect-ratio:{width}/{height}",
    )
    if picture.ring:
        top = (picture.ring[0] + 0.5) / rows
        left = (picture.ring[1] + 0.5) / columns
        ring = div("ring", style=f"top:{top:.2%};left:{left:.2%}")
        return div("marked", image, ring, data_pixels=f"{rows},{columns}")
    if picture.numbers:
        return div("cells", image, div("numbers", *_numbers(picture), style=f"--columns:{columns}"))
    return image


def _numbers(picture: kinds.Picture) -> list[Markup]:
    """Write each value of a picture, in an ink that shows on its pixel."""
    shares = picture.scale.shares(picture.values)
    numbers = []
    for value, share in zip(picture.values.flat, shares.flat, strict=True):
        css = "on-dark" if share < kinds.DARK_SHARE else ""
        numbers.append(tag("span", kinds.entry_text(value, picture.numbers), class_=css))
    return numbers


@_html.register
def _colour_bar(bar: kinds.ColourBar, encode: Encoder) -> Markup:
    ramp = f"background:linear-gradient(90deg,{','.join(colour_stops(bar.scale, bar.channels))})"
    ticks = div("ticks", *(tag("span", tick) for tick in bar.ticks))
    return div("legend", div("ramp", style=ramp), ticks)


@_html.register
def _bar(bar: kinds.Bar, encode: Encoder) -> Markup:
    return div("bar", div("fill", style=f"width:{bar.filled:.1%};background:{bar.colour}"))


@_html.register
def _chart(chart: kinds.Chart, encode: Encoder) -> Markup:
    """Write an interactive chart as its plotly data, and a hidden button for each value to pick."""
    if chart.is_static:
        return chart_svg(chart)
    data = json.dumps(chart_json(chart), separators=(",", ":")).replace("<", r"\u003c")
    targets = [
        tag("button", hint, data_pick=pick, data_point=json.dumps(point))
        for pick, (hint, point) in keyboard_targets(chart).items()
    ]
    parts = [
        div("panel-title", chart.title),
        div("plot", role="img", aria_label=chart.description),
        div("before-plotly", still(chart, encode), aria_hidden="true"),
        div("targets many" if len(targets) > _MANY_TARGETS else "targets", *targets),
        tag("script", Markup(data), type="application/json"),
    ]
    if chart.previews:
        shape = f"aspect-ratio:{1 / chart.previews.aspect:.3f}"
        grid = f"{chart.previews.columns},{chart.previews.rows}"
        parts.append(div("preview", style=shape, data_grid=grid, hidden=""))
    _, below = chart.margins
    size = f"--width:{chart.width};--height:{chart.height + below + 6:.0f}"
    return div("chart square" if chart.is_matrix else "chart", *parts, style=size)


@_html.register
def _slider(slider: kinds.Slider, encode: Encoder) -> Markup:
    readings = (tag("b", reading, data_step=step) for step, reading in slider.readings.items())
    last = len(slider.readings) - 1
    steps = ",".join(map(str, slider.readings))
    control = tag("input", type="range", min=0, max=last, data_steps=steps)
    label = tag("label", div("panel-title", slider.title, *readings), control)
    play = [tag("button", "▶ Play", class_="play")] if slider.can_play else []
    return div("transport", *play, label, hidden=None if last else "")


@_html.register
def _animation(animation: kinds.Animation, encode: Encoder) -> Markup:
    start = f"{animation.step},{animation.item}"
    return div("animation", _html(animation.figure, encode), data_start=start)


@_html.register
def _diagram_sum(whole: DiagramSum, encode: Encoder) -> Markup:
    terms = []
    for term in whole.terms:
        # All terms have the same buttons, so the keyboard stops only in the last.
        drawn = inline_svg(term.diagram, takes_focus=term is whole.terms[-1])
        style = f"--width:{row_width([term]):.0f};--colour:{term.title.colour or 'currentColor'}"
        sign = div("operator", term.operator)
        terms.append(div("term", sign, tag("b", term.title.text), drawn, style=style))
    return div("terms", *terms)
