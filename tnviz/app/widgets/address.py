"""The tab's address, which `runtime/url_state.js` keeps in step with the settings."""

from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from uuid import uuid4

import streamlit as st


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
        tab = st.session_state["address"].get("tab")
        if tab and tab["session"] == session:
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


@cache
def _url_script() -> str:
    return (Path(__file__).parents[1] / "runtime" / "url_state.js").read_text(encoding="utf-8")
