"""The parts of the app that run in the browser: figures, and the tab's address."""

import json
from collections.abc import Callable, Mapping
from functools import cache, partial
from pathlib import Path
from typing import Any
from uuid import uuid4

import streamlit as st
from streamlit.components.v1 import declare_component
from streamlit.runtime import Runtime

from tnviz.app.runtime.cache import cached
from tnviz.plot.render import html_page
from tnviz.plot.render.html import to_html
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.kinds import Chart
from tnviz.scripts.calls import Call

SHOWN = "figures on show"  # by title, for Save
CALLS = "calls on show"  # for the script
_RESCALING = (
    "cpd-rank",
    "refits",
    "centre",
    "scale",
    "model",
    "network",
    "picture",
    "core",
    "legs",
)
Description = Figure | Call[Any] | partial[Any]


def rendered(description: Description) -> tuple[Figure, str]:
    """Give a figure and its HTML. A call with the same values is made only once."""
    if isinstance(description, Figure):
        return description, to_html(description)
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
        picked: the value of the button to mark. `on_pick` gets that of a click.
        frame: an animation's step and then its item, each under its link parameter. `on_frame`
            gets each of those parameters with its value, once the visitor has moved on.
    """

    def report_pick() -> None:
        if isinstance(value := st.session_state[key].get("pick"), int):
            on_pick(value)

    def report_frame() -> None:
        values = (st.session_state[key].get("frame") or {}).get("values", {})
        for name in (frame or {}).keys() & values:
            on_frame(name, values[name])

    figure, markup = rendered(description)
    if title:
        add_to_save(title, figure)
        if isinstance(description, Call):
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
    # A declared component's folder is the one way to serve a file from outside the app's own.
    library = declare_component("plotly", html_page.plotly_folder())
    chosen = st.session_state["chosen"]
    subject = str([chosen.get(name) for name in ("data", "tensor", "fit", *_RESCALING)])
    options = {"plotly": f"component/{library.name}/plotly.min.js", "subject": subject}
    if previews := next(figure.find(Chart)).previews:
        media = Runtime.instance().media_file_mgr
        options["previews"] = media.add(previews.jpeg, "image/jpeg", key).removeprefix("/")
    return options


def write_url(
    parameters: Mapping[str, str],
    step: str | None,
    uploads_key: str | None,
    on_resume: Callable[[str | None, str | None], None],
) -> None:
    """Put the parameters in the address, and give the tab the key to its uploads.

    A change of the parameter `step` adds to the browser's history. After Back, or if the tab had a
    session before this one, `on_resume` gets the address's query, and that session's key.
    """
    session = st.session_state.setdefault("session", uuid4().hex)

    def report() -> None:
        if (tab := st.session_state["address"].get("tab")) and tab["session"] == session:
            st.session_state["last back"] = tab.get("back")
            on_resume(tab.get("uploads"), tab.get("query"))

    component = st.components.v2.component("address", js=_url_script())
    # The script runs only on new data, and the menu can clear an address that has not changed.
    data = {
        "parameters": parameters,
        "uploads": uploads_key,
        "session": session,
        "step": step,
        "back": st.session_state.get("last back"),
        "run": uuid4().hex,
    }
    component(key="address", data=data, on_tab_change=report)


def component_beside(module: str) -> Callable[..., Any]:
    """Make a component of the .html, .css and .js files that share a module's name."""
    html, css, js = _sources(path := Path(module))
    return st.components.v2.component(path.stem, html=html, css=css, js=js)


@cache
def _sources(module: Path) -> tuple[str, str, str]:
    html, css, js = (
        module.with_suffix(each).read_text("utf-8") for each in (".html", ".css", ".js")
    )
    return html, html_page.styles() + css, js


@cache
def _url_script() -> str:
    return (Path(__file__).parents[1] / "runtime" / "url_state.js").read_text(encoding="utf-8")


@cache
def _figure_script() -> str:
    return html_page.script() + "export default showInStreamlit;"
