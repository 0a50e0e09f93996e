"""The parts of the course that live in the browser: its bar, its questions and its results."""

import json
from collections.abc import Callable
from functools import cache
from pathlib import Path

import streamlit as st

from tnviz.app.widgets.components import component_script


def show_part(
    part: str, on_open: Callable[[str], None] = lambda _name: None, **data: object
) -> None:
    """Show a part of `course/progress.js`. `on_open` gets the lesson that the student goes to."""
    key = f"course-{part}"

    def report() -> None:
        if name := st.session_state[key].get("lesson"):
            on_open(str(name))

    css, js = _sources()
    component = st.components.v2.component("course", css=css, js=js)
    sent = json.dumps({"part": part, "address": "learn?lesson={}", **data}).encode()
    component(key=key, data=sent, on_lesson_change=report)


@cache
def _sources() -> tuple[str, str]:
    shared = Path(__file__).parents[2] / "course" / "progress"
    css = shared.with_suffix(".css").read_text("utf-8")
    return css, component_script(shared.with_suffix(".js"), Path(__file__).with_suffix(".js"))
