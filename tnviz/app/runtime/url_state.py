"""The visitor's settings, which follow them between pages and are mirrored in the URL.

Streamlit's own binding loses a link's values at the next page, puts labels in the address and
adds a step to the browser's history for every change.
"""

import time
from collections.abc import Iterable, Mapping, Sequence
from fnmatch import fnmatchcase
from urllib.parse import parse_qsl

import streamlit as st

from tnviz.app.runtime import kept_uploads
from tnviz.app.widgets.address import write_url

LESSON_KEYS = "*.*"  # a pattern, so that a new lesson need not list its keys anywhere
# Several pages use these names for different things, so each page has its own value.
PER_PAGE_KEYS = ("at", "noise", "view")
MADE_FOR = "made-for"  # names the data that the keys below were chosen for
PREPARATION_KEYS = (
    *(f"without{mode}" for mode in range(1, 7)),
    *("without", "band", "below", "band2", "emission", "refits", "centre", "scale", MADE_FOR),
)
# Those that mean nothing for another tensor. The patterns cover every model's own.
TENSOR_KEYS = (
    *PREPARATION_KEYS,
    "*-rank",
    "*-ranks",
    "shared",
    "nonnegative",
    "*-nonnegative",
    "colour",
    "against",
    "sample",
    "samples",
    "classes",
    "groups",
    "smooth",
    "targets",
    "fold-by",
)
_STEP_KEYS = {"learn": "lesson", "analyse": "view"}  # to whose earlier values Back returns
_UPLOAD_KEYS = ("data", "tensor", "picture", "calibration")  # whose value "own" needs an upload
_SECONDS_FOR_A_CLAIM = 0.6


def enter(page: str, keys: Sequence[str]) -> None:
    """Start a run of the page whose link parameters are `keys`."""
    st.session_state["is first run"] = "chosen" not in st.session_state
    chosen = st.session_state.setdefault("chosen", {})
    if st.session_state.get("page") != page:
        _change_page(page, keys)
    parameters = {key: chosen[key] for key in _matching(keys, chosen)}
    write_url(parameters, _STEP_KEYS.get(page), kept_uploads.renew(), _resume_session)
    if any(parameters.get(key) == "own" for key in _UPLOAD_KEYS):
        wait_for_claim()


def wait_for_claim() -> None:
    """Pause a tab's first run, so that a reloaded tab can claim its uploads before we ask again.

    The claim starts another run. The style sheet comes too late to hide the question by itself.
    """
    if st.session_state["is first run"] and st.context.headers:  # only a browser can claim
        time.sleep(_SECONDS_FOR_A_CLAIM)


def read(key: str) -> str | None:
    """Give the value that the visitor or their link chose. It may be any text."""
    is_declared = _matching(st.session_state["link_keys"], [key])
    assert is_declared, f"Declare {key!r} in the page's SETTINGS."
    return st.session_state["chosen"].get(key)


def has_any(keys: Sequence[str]) -> bool:
    """Tell whether any of these keys has a value, even if only another page reads it."""
    return bool(_matching(keys, st.session_state["chosen"]))


def forget(keys: Sequence[str], *, everywhere: bool = False) -> None:
    """Forget these keys. With `everywhere`, also other pages' values for `PER_PAGE_KEYS`."""
    others = st.session_state["put aside"].values() if everywhere else ()
    for chosen in (st.session_state["chosen"], *others):
        for key in _matching(keys, chosen):
            del chosen[key]


def take(keys: Sequence[str]) -> dict[str, str]:
    """Forget these keys, and give the values that they had."""
    chosen = st.session_state["chosen"]
    return {key: chosen.pop(key) for key in _matching(keys, chosen)}


def write(key: str, value: object) -> None:
    st.session_state["chosen"][key] = str(value)


def write_for(page: str, key: str, value: str) -> None:
    """Set one of `PER_PAGE_KEYS` for another page."""
    st.session_state["put aside"].setdefault(page, {})[key] = value


def update(values: Mapping[str, str | None]) -> None:
    """Write several keys in one step, and forget those whose value is None."""
    chosen = st.session_state["chosen"]
    for key, value in values.items():
        if value is None:
            chosen.pop(key, None)
        else:
            chosen[key] = value


def _change_page(page: str, keys: Sequence[str]) -> None:
    """Put aside what belongs to the page that is left, and bring back this page's own."""
    chosen = st.session_state["chosen"]
    put_aside = st.session_state.setdefault("put aside", {})
    previous = st.session_state.get("page")
    put_aside[previous] = {key: chosen.pop(key) for key in PER_PAGE_KEYS if key in chosen}
    chosen.update(put_aside.pop(page, {}))
    st.session_state.update(page=page, link_keys=keys)
    # A link or Back brings parameters, which set the whole view. The menu brings none.
    if st.query_params:
        _apply_link(st.query_params)


def _apply_link(parameters: Mapping[str, str]) -> None:
    keys = st.session_state["link_keys"]
    forget(keys)
    for key in _matching(keys, parameters):
        write(key, parameters[key])


def _resume_session(uploads_key: str | None, query: str | None) -> None:
    """Restore the uploads and the settings of the tab's previous session.

    After a dropped connection Streamlit gives the URL from when the page was opened, so the browser
    sends the current `query`.
    """
    if uploads_key:
        kept_uploads.claim(uploads_key)
    if query is not None:
        _apply_link(dict(parse_qsl(query.removeprefix("?"), keep_blank_values=True)))


def _matching(patterns: Sequence[str], keys: Iterable[str]) -> list[str]:
    """List the keys that match any of the patterns, in the order of the patterns."""
    present = list(keys)
    matches = (key for pattern in patterns for key in present if fnmatchcase(key, pattern))
    return list(dict.fromkeys(matches))
