"""The parts of a page that run in the browser: its figures, and small components of their own."""

import json
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

import streamlit as st

from tnviz.app.runtime import plotly_route
from tnviz.app.runtime.cache import cached, cached_in_memory
from tnviz.app.runtime.internals import serve_bytes
from tnviz.app.settings.kinds import Setting
from tnviz.plot.render import html_page
from tnviz.plot.render.html import to_html
from tnviz.plot.render.png import png_uri
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.kinds import Chart
from tnviz.scripts.calls import Call

SHOWN = "figures on show"  # by title, for Save
CALLS = "calls on show"  # for the script
_RESETTING_ZOOM = "settings that reset a zoom"

Description = Figure | Call[Any] | partial[Any]

_png_uri = cached_in_memory(png_uri)


def start_figures(settings: Sequence[Setting]) -> None:
    """Start a run of the page that has these settings, with no figure on show yet."""
    st.session_state[SHOWN] = {}
    st.session_state[CALLS] = []
    st.session_state[_RESETTING_ZOOM] = [setting for setting in settings if setting.resets_zoom]


def rendered(description: Description) -> tuple[Figure, str]:
    """Give a figure and its HTML. A call with the same values is made only once."""
    if isinstance(description, Figure):
        return description, to_html(description, _png_uri)
    if isinstance(description, Call):
        return _rendered_once(description.bound())
    return _rendered_once(description)


@cached
def _rendered_once(describe: partial[Figure]) -> tuple[Figure, str]:
    return rendered(describe())


def add_to_save(title: str, figure: Figure) -> None:
    """Offer a figure in the Save menu."""
    st.session_state[SHOWN][title] = figure


def add_to_script(call: Call[Any]) -> None:
    """Let the view's script draw a figure, after those added so far."""
    st.session_state[CALLS].append(call)


def list_figure(title: str, call: Call[Any]) -> Figure:
    """Put a figure in Save and in the script, without showing it."""
    figure, _ = rendered(call)
    add_to_save(title, figure)
    add_to_script(call)
    return figure


def show_figure(
    key: str,
    title: str,
    description: Description,
    *,
    picked: int | None = None,
    on_pick: Callable[[int], None] = lambda _value: None,
    frame: Mapping[str, int] | None = None,
    on_frame: Callable[[str, str], None] = lambda _name, _value: None,
) -> Figure:
    """Show a figure, and with a title list it in Save and in the script.

    Args:
        description: a figure with a title must be a `Call`, so that the script can draw it.
        picked: the value of the button to mark. `on_pick` gets that of a click.
        frame: an animation's step and then its item, each under its link parameter. `on_frame`
            gets each of those parameters with its value, once the visitor has moved on.
    """

    def report_pick() -> None:
        value = st.session_state[key].get("pick")
        if isinstance(value, int):
            on_pick(value)

    def report_frame() -> None:
        values = (st.session_state[key].get("frame") or {}).get("values", {})
        for name in (frame or {}).keys() & values:
            on_frame(name, values[name])

    figure, markup = rendered(description)
    if title:
        assert isinstance(description, Call), f"Record {title!r} as a Call, or give it no title."
        add_to_save(title, figure)
        add_to_script(description)
    options: dict[str, object] = {"picked": picked, "frame": list((frame or {}).items())}
    if '<div class="chart' in markup:
        options |= _chart_options(key, figure)
    component = st.components.v2.component("figure", css=html_page.styles(), js=_figure_script())
    # Bytes, since Streamlit would write JSON twice, which for many pictures is most of a rerun.
    data = f"{json.dumps(options)}\n{markup}".encode()
    component(key=key, data=data, on_pick_change=report_pick, on_frame_change=report_frame)
    return figure


def _chart_options(key: str, figure: Figure) -> dict[str, str]:
    """Give the addresses of plotly and of the previews, and say when a zoom is outdated."""
    subject = str([setting.text() for setting in st.session_state[_RESETTING_ZOOM]])
    options = {"plotly": plotly_route.ADDRESS, "subject": subject}
    previews = next(figure.find(Chart)).previews
    if previews:
        options["previews"] = serve_bytes(previews.jpeg, "image/jpeg", key)
    return options


def component_beside(module: str) -> Callable[..., Any]:
    """Make a component of the .html, .css and .js files that share a module's name."""
    path = Path(module)
    html, css, js = _sources(path)
    return st.components.v2.component(path.stem, html=html, css=css, js=js)


def component_script(*paths: Path) -> str:
    """Join JavaScript files into one module, after the functions that all components share."""
    tools = Path(__file__).with_name("component_tools.js")
    return "\n".join(path.read_text("utf-8") for path in (tools, *paths))


@cache
def _sources(module: Path) -> tuple[str, str, str]:
    html = module.with_suffix(".html").read_text("utf-8")
    css = html_page.styles() + module.with_suffix(".css").read_text("utf-8")
    return html, css, component_script(module.with_suffix(".js"))


@cache
def _figure_script() -> str:
    return html_page.script() + component_script(Path(__file__).with_name("figure_component.js"))
