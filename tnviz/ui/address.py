"""The visitor's settings, which follow them between pages and are mirrored in the address.

Streamlit's own binding loses a link's values at the next page, puts labels in the address and
adds a step to the browser's history for every change.
"""

from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase

import streamlit as st

from tnviz.ui.components import rewrite_address

OF_A_LESSON = "*.*"  # a pattern, so that a new lesson need not list its keys anywhere


def enter(page: str, keys: Sequence[str]) -> None:
    """Start a run of the page whose link parameters are `keys`."""
    chosen = st.session_state.setdefault("chosen", {})
    has_arrived = st.session_state.get("page") != page
    st.session_state.update(page=page, link_keys=keys)
    # A link or Back brings parameters, which set the whole view. The menu brings none.
    if has_arrived and st.query_params:
        forget(keys)
        chosen.update({key: st.query_params[key] for key in _matching(keys, st.query_params)})
    rewrite_address({key: chosen[key] for key in _matching(keys, chosen)})


def read(key: str) -> str | None:
    """What the visitor or their link chose. It may be any text."""
    assert _matching(st.session_state["link_keys"], [key]), (
        f"List {key!r} in the page's entry in PAGES."
    )
    return st.session_state["chosen"].get(key)


def forget(keys: Sequence[str]) -> None:
    chosen = st.session_state["chosen"]
    for key in _matching(keys, chosen):
        del chosen[key]


def write(key: str, value: object) -> None:
    st.session_state["chosen"][key] = str(value)


def _matching(patterns: Sequence[str], keys: Iterable[str]) -> list[str]:
    """In the order of the patterns."""
    present = list(keys)
    found = (key for pattern in patterns for key in present if fnmatchcase(key, pattern))
    return list(dict.fromkeys(found))
