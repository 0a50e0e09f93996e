"""The parts of the app that run in the browser."""

from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from uuid import uuid4

import streamlit as st

from tnviz.figures.markup import Markup


def board(
    key: str,
    markup: Markup,
    *,
    picked: int | None = None,
    on_pick: Callable[[int], None] = lambda _value: None,
) -> None:
    """Show a figure, with the button of value `picked` marked. `on_pick` gets a click's value."""

    def report() -> None:
        if isinstance(value := st.session_state[key].get("pick"), int):
            on_pick(value)

    component = st.components.v2.component("board", css=_styles(), js=_source("board.js"))
    # Bytes, since Streamlit would write JSON twice, which for many pictures is most of a rerun.
    component(key=key, data=f"{picked}\n{markup}".encode(), on_pick_change=report)


def scrubber(key: str, markup: Markup, on_move: Callable[[str, str], None], **start: int) -> None:
    """Frames that change in the browser alone.

    `start` gives the first step and then the first item, each under its link parameter.
    `on_move` gets each of those parameters with its value, once the visitor has moved on.
    """

    def report() -> None:
        values = (st.session_state[key].get("position") or {}).get("values", {})
        for name in start.keys() & values:
            on_move(name, values[name])

    component = st.components.v2.component("scrubber", css=_styles(), js=_source("scrubber.js"))
    data = {"markup": markup, "start": list(start.items())}
    component(key=key, data=data, on_position_change=report)


def rewrite_address(
    parameters: Mapping[str, str],
    uploads_key: str | None,
    on_resume: Callable[[str | None, str | None], None],
) -> None:
    """Put the parameters in the address, and give the tab the key to its uploads.

    If the tab had a session before this one, `on_resume` gets that key and the address's query.
    """
    session = st.session_state.setdefault("session", uuid4().hex)

    def report() -> None:
        if (tab := st.session_state["address"].get("tab")) and tab["session"] == session:
            on_resume(tab.get("uploads"), tab.get("query"))

    component = st.components.v2.component("address", js=_source("address.js"))
    # The script runs only on new data, and the menu can clear an address that has not changed.
    data = {
        "parameters": parameters,
        "uploads": uploads_key,
        "session": session,
        "run": uuid4().hex,
    }
    component(key="address", data=data, on_tab_change=report)


def _styles() -> str:
    sheets = ("board", "results", "compare", "networks", "lessons")
    return "".join(_source(f"{name}.css") for name in sheets)


@cache
def _source(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")
