"""The visitor's settings, which follow them between pages and are mirrored in the address.

Streamlit's own binding loses a link's values at the next page, puts labels in the address and
adds a step to the browser's history for every change.
"""

from collections.abc import Sequence

import streamlit as st

from tnviz.ui.components import rewrite_address


def enter(page: str, keys: Sequence[str]) -> None:
    """Start a run of the page whose link parameters are `keys`."""
    chosen = st.session_state.setdefault("chosen", {})
    has_arrived = st.session_state.get("page") != page
    st.session_state.update(page=page, link_keys=keys)
    # A link or Back brings parameters, which set the whole view. The menu brings none.
    if has_arrived and st.query_params:
        for key in keys:
            chosen.pop(key, None)
        chosen.update({key: st.query_params[key] for key in keys if key in st.query_params})
    rewrite_address({key: chosen[key] for key in keys if key in chosen})


def read(key: str) -> str | None:
    """What the visitor or their link chose. It may be any text."""
    assert key in st.session_state["link_keys"], f"List {key!r} in the page's entry in PAGES."
    return st.session_state["chosen"].get(key)


def forget(keys: Sequence[str]) -> None:
    for key in keys:
        st.session_state["chosen"].pop(key, None)


def write(key: str, value: object) -> None:
    st.session_state["chosen"][key] = str(value)
