"""Figures as one HTML page that needs no server and no network."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from tnviz._support.paths import plotly_script
from tnviz.plot.render.html import to_html
from tnviz.plot.render.markup import Markup, div, tag
from tnviz.plot.render.png import data_uri
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.kinds import Chart

# The app's theme, from app/runtime/defaults.toml, under the names that Streamlit gives a component.
THEME = """
body {
  color-scheme: light dark; max-width: 1000px; margin: 16px auto; padding-inline: 12px;
  display: grid; grid-template-columns: 100%; gap: 36px; background: var(--st-background-color);
  --st-font: "Source Sans Pro", system-ui, sans-serif; --st-code-font: monospace;
  --st-text-color: light-dark(#1d2433, #e8ebf1); --st-primary-color: light-dark(#2268b2, #4b97e0);
  --st-background-color: light-dark(#fff, #10141c); --st-border-color: #8a8f9a48;
  --st-secondary-background-color: light-dark(#f3f5f8, #1b212d);
}
@media print { body { width: 1000px; max-width: none; zoom: 0.7; print-color-adjust: exact; } }
"""


def html_page(figures: Sequence[Figure], title: str) -> Markup:
    """Write the page. It holds plotly, which has about 5 MB, only for interactive charts."""
    charts = [chart for figure in figures for chart in figure.find(Chart) if not chart.is_static]
    plotly = [plotly_script().read_text("utf-8")] if charts else []
    program = f"""{script()}
        for (const root of document.querySelectorAll(".html-figure")) showFigure(root, {{}});"""
    head = (
        Markup('<meta charset="utf-8"><meta name="viewport" content="width=device-width">'),
        tag("title", title),
        tag("style", Markup(THEME + styles())),
    )
    body = (
        *(div("html-figure", to_html(figure), style=_previews(figure)) for figure in figures),
        *(tag("script", Markup(source)) for source in plotly),
        tag("script", Markup(program), type="module"),
    )
    page = tag("html", tag("head", *head), tag("body", *body), lang="en")
    return Markup(f"<!doctype html>{page}")


@cache
def styles() -> str:
    subjects = ("figure", "results", "compare", "networks", "lessons", "sheets")
    return _joined(*(f"{subject}.css" for subject in subjects))


@cache
def script() -> str:
    """Give the source that defines `showFigure`."""
    names = ("charts", "chart_points", "still_points", "animation", "picking", "figure")
    return _joined(*(f"{name}.js" for name in names))


def _joined(*names: str) -> str:
    return "".join(Path(__file__).with_name(name).read_text("utf-8") for name in names)


def _previews(figure: Figure) -> str | None:
    """Write the style that holds a chart's thumbnails, if the figure has any."""
    for chart in figure.find(Chart):
        if chart.previews:
            return f"--previews:url({data_uri(chart.previews.jpeg, 'image/jpeg')})"
    return None
