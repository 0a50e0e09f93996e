"""Shows the markup of `tnviz.figures`, and reports clicks on it."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import streamlit as st

from tnviz.figures.markup import Markup


def board(
    key: str,
    markup: Markup,
    *,
    picked: int | None = None,
    on_pick: Callable[[int], None] = lambda _value: None,
) -> None:
    """`picked` is the value of the button to mark; `on_pick` gets that of a clicked one."""

    def report() -> None:
        if isinstance(value := st.session_state[key].get("pick"), int):
            on_pick(value)

    component = st.components.v2.component(
        "board", css=_source("board.css"), js=_source("board.js")
    )
    component(key=key, data={"markup": markup, "picked": picked}, on_pick_change=report)


def scrubber(key: str, markup: Markup, *, step: int, item: int) -> None:
    """Frames that change in the browser alone, starting from `step` and `item`."""
    component = st.components.v2.component(
        "scrubber", css=_source("board.css"), js=_source("scrubber.js")
    )
    component(key=key, data={"markup": markup, "step": step, "item": item})


@cache
def _source(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")
