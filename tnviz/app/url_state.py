"""The visitor's settings, which follow them between pages and are mirrored in the address.

Streamlit's own binding loses a link's values at the next page, puts labels in the address and
adds a step to the browser's history for every change.
"""

import time
from collections.abc import Iterable, Mapping, Sequence
from fnmatch import fnmatchcase
from urllib.parse import parse_qsl

import streamlit as st

from tnviz.app import kept_uploads
from tnviz.app.components import write_url

OF_A_LESSON = "*.*"  # a pattern, so that a new lesson need not list its keys anywhere
# Several pages use these names for different things, so each page has its own value.
OF_ONE_PAGE = ("at", "noise", "view")
_SECONDS_FOR_A_CLAIM = 0.6


def enter(page: str, keys: Sequence[str]) -> None:
    """Start a run of the page whose link parameters are `keys`."""
    st.session_state["is first run"] = "chosen" not in st.session_state
    chosen = st.session_state.setdefault("chosen", {})
    if (left := st.session_state.get("page")) != page:
        put_aside = st.session_state.setdefault("put aside", {})
        put_aside[left] = {key: chosen.pop(key) for key in OF_ONE_PAGE if key in chosen}
        chosen.update(put_aside.pop(page, {}))
        st.session_state.update(page=page, link_keys=keys)
        # A link or Back brings parameters, which set the whole view. The menu brings none.
        if st.query_params:
            _follow(st.query_params)
    parameters = {key: chosen[key] for key in _matching(keys, chosen)}
    write_url(parameters, kept_uploads.renewed_key(), _resume)
    if "own" in (parameters.get("data"), parameters.get("tensor")):
        wait_for_claim()


def wait_for_claim() -> None:
    """Call it before asking for an upload, which a reloaded tab may be about to claim.

    The claim starts another run. The style sheet comes too late to hide the question by itself.
    """
    if st.session_state["is first run"] and st.context.headers:  # only a browser can claim
        time.sleep(_SECONDS_FOR_A_CLAIM)


def read(key: str) -> str | None:
    """What the visitor or their link chose. It may be any text."""
    assert _matching(st.session_state["link_keys"], [key]), (
        f"List {key!r} in the page's entry in PAGES."
    )
    return st.session_state["chosen"].get(key)


def forget(keys: Sequence[str], *, everywhere: bool = False) -> None:
    """`everywhere` also reaches the values that other pages have for `OF_ONE_PAGE`."""
    others = st.session_state["put aside"].values() if everywhere else ()
    for chosen in (st.session_state["chosen"], *others):
        for key in _matching(keys, chosen):
            del chosen[key]


def write(key: str, value: object) -> None:
    st.session_state["chosen"][key] = str(value)


def _follow(parameters: Mapping[str, str]) -> None:
    keys = st.session_state["link_keys"]
    forget(keys)
    for key in _matching(keys, parameters):
        write(key, parameters[key])


def _resume(uploads_key: str | None, query: str | None) -> None:
    """Take over from the tab's last session.

    After a dropped connection Streamlit brings the address of the page's opening, and `query`
    is the current one.
    """
    if uploads_key:
        kept_uploads.claim(uploads_key)
    if query is not None:
        _follow(dict(parse_qsl(query.removeprefix("?"), keep_blank_values=True)))


def _matching(patterns: Sequence[str], keys: Iterable[str]) -> list[str]:
    """In the order of the patterns."""
    present = list(keys)
    found = (key for pattern in patterns for key in present if fnmatchcase(key, pattern))
    return list(dict.fromkeys(found))
