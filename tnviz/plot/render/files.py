"""A figure as the contents of a file, or as a notebook's output."""

import base64
import io
import sys
import warnings
from collections.abc import Iterator
from functools import cache
from typing import Any

from matplotlib import font_manager

from tnviz.plot.render.html_page import html_page
from tnviz.plot.render.markup import tag
from tnviz.plot.render.matplotlib_figures import font_families, print_style, to_matplotlib
from tnviz.plot.render.svg_diagrams import svg_file
from tnviz.plot.render.tikz import tikz_file
from tnviz.plot.spec.diagrams.shapes import Diagram
from tnviz.plot.spec.diagrams.sums import DiagramSum, as_diagram
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.kinds import Animation, Cell, Chart, Core, Group, Text

_DOTS_PER_INCH = 300
_FIT_TO_CONTENT = "style.height = contentDocument.documentElement.scrollHeight + 'px'"


def file_content(figure: Figure, format: str, title: str) -> bytes:
    if format == "html":
        return html_page([figure], title).encode()
    if format == "tex":
        return tikz_file(as_diagram(figure))
    if format == "svg" and isinstance(figure, Diagram | DiagramSum):
        return svg_file(as_diagram(figure))
    file = io.BytesIO()
    with print_style(), warnings.catch_warnings():
        if format == "svg":  # its reader's fonts draw the text
            warnings.filterwarnings("ignore", "Glyph .* missing from font")
        metadata = {"Title": title}
        to_matplotlib(figure).savefig(file, format=format, dpi=_DOTS_PER_INCH, metadata=metadata)
    return file.getvalue()


def for_notebook(figure: Figure) -> tuple[dict[str, Any], dict[str, Any]]:
    """Give a PNG that any viewer shows, and the live page if there is something to work."""
    png = file_content(figure, "png", "Figure")
    data: dict[str, Any] = {"image/png": base64.b64encode(png).decode()}
    has_cubes = any(len(core.shape) == 3 for core in figure.find(Core))
    has_charts = any(not chart.is_static for chart in figure.find(Chart))
    is_animated = any(figure.find(Animation))
    if has_charts and not is_animated:
        data["application/vnd.plotly.v1+json"] = figure.to_plotly().to_plotly_json()
    elif is_animated or has_cubes:
        size = {"style": "width:100%;height:520px;border:0", "onload": _FIT_TO_CONTENT}
        data["text/html"] = str(tag("iframe", srcdoc=html_page([figure], "Figure"), **size))
    dots_across = int.from_bytes(png[16:20])  # from its header
    return data, {"image/png": {"width": round(dots_across * 120 / _DOTS_PER_INCH)}}


def running_notebook() -> Any:
    """Give IPython's display module if a notebook's kernel is running this code."""
    ipython = sys.modules.get("IPython")
    return ipython.display if ipython and hasattr(ipython.get_ipython(), "kernel") else None


def without_glyphs(figure: Figure) -> list[str]:
    """List the figure's texts that PNG and PDF would show with boxes, for want of a font."""
    with print_style():
        printable = _printable()
    lacking = (
        " ".join(text.split())
        for text in _texts(figure)
        if any(ord(sign) not in printable and sign.isprintable() for sign in text)
    )
    return list(dict.fromkeys(lacking))


def _texts(figure: Figure) -> Iterator[str]:
    yield from (text.text for text in figure.find(Text))
    yield from (cell.text for cell in figure.find(Cell))
    for group in figure.find(Group):
        yield from (item for item in group.items if isinstance(item, str))
    for chart in figure.find(Chart):
        yield from (chart.title, chart.description)
        yield from (*chart.x.ticks.values(), *chart.y.ticks.values())


@cache
def _printable() -> frozenset[int]:
    """Collect the code points that the installed fonts can draw."""
    code_points: set[int] = set()
    for family in font_families():
        path = font_manager.findfont(font_manager.FontProperties(family=[family]))
        code_points.update(font_manager.get_font(path).get_charmap())
    return frozenset(code_points)
