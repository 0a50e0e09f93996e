"""/analyse: what is in my data, and can I trust it?"""

from itertools import pairwise

import streamlit as st

from tnviz._support.wording import shape_text
from tnviz.app.pages.analyse import check, components, look, prepare, rank, save
from tnviz.app.runtime import url_state
from tnviz.app.widgets import controls, preparation
from tnviz.app.widgets.datasets import show_upload_buttons
from tnviz.app.widgets.display import escaped, heading, literal
from tnviz.app.widgets.uploads import upload
from tnviz.app.widgets.uploads.intake import require_upload
from tnviz.data.bundled import BUNDLED

_STEPS = {
    "look": ("1 Look", look.show),
    "prepare": ("2 Prepare", prepare.show),
    "rank": ("3 Choose the rank", rank.show),
    "components": ("4 Read the components", components.show),
    "check": ("5 Check", check.show),
    "save": ("6 Take it away", save.show),
}
_KINDS = {name: BUNDLED[name][0] for name in preparation.EXAMPLES} | {upload.OWN: "Your own data"}


def show() -> None:
    with st.sidebar:
        stale = (*url_state.TENSOR_KEYS, "at", "view")
        kind = controls.menu("tensor", "Tensor", _KINDS, "serology", clears=stale)
        own, foot = st.container(), st.container()
    name = _KINDS[kind]
    with foot:
        if kind != upload.OWN:
            st.button(
                "Open your own data", icon=":material/upload:", width="stretch", on_click=_open_own
            )
    if kind == upload.OWN:
        loaded = require_upload(may_replace=True)
        name = literal(loaded.source.name)
        with foot:
            show_upload_buttons(loaded)
        if not loaded.numbered:
            heading(
                "This page needs a tensor",
                f"{name} is loaded as images. Open other data, or read it another way.",
            )
            return
    prepared = preparation.prepare(kind)
    if prepared.steps:  # so that /compare opens on it
        url_state.write("tensor", kind)
    if credit := prepared.tensor.credit:
        foot.caption(f"Data: {credit}")
    axes = " × ".join(map(escaped, prepared.tensor.modes.names))
    heading(
        "What is in my data, and can I trust it?",
        f"{name}: **{shape_text(prepared.tensor.shape)}**, as {axes}.",
    )
    labels = {view: label for view, (label, _) in _STEPS.items()}
    first = "look" if kind == upload.OWN else "components"
    view = controls.switch("view", "Step", labels, first, labelled=False)
    with st.container():  # always there, so that the view below keeps its place
        if prepared.steps:
            preparation.show_steps(prepared)
    with st.container(key=f"view-{view}"):
        _STEPS[view][1](prepared, own)
    if following := dict(pairwise(labels)).get(view):
        st.button(
            f"Next: {labels[following][2:]}", on_click=url_state.write, args=("view", following)
        )


def _open_own() -> None:
    url_state.forget([*url_state.TENSOR_KEYS, "at", "view"])
    url_state.write("tensor", upload.OWN)
    upload.ask_to_replace()
