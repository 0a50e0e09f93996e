"""/compare: which decomposition, at which rank?"""

import streamlit as st

from tnviz.ui import controls
from tnviz.ui.display import heading
from tnviz.ui.pages.compare import advice, films, inside, side_by_side
from tnviz.ui.pages.compare.lineup import choose_lineup
from tnviz.ui.pages.compare.tensors import choose_subject

_VIEWS = {
    "columns": ("Side by side", side_by_side.show),
    "rising": ("Raise the rank", films.show_rising),
    "replay": ("Replay the fit", films.show_replay),
    "inside": ("Inside a fit", inside.show),
    "advice": ("Which rank?", advice.show),
}


def show() -> None:
    with st.sidebar:
        top, middle, bottom = st.container(), st.container(), st.container()
    subject = choose_subject(top, bottom)
    heading(
        "Which decomposition, at which rank?",
        "Each method keeps a few numbers and rebuilds the tensor from them."
        + f" This tensor is **{subject.extent}**; the sidebar also offers the whole set."
        * bool(subject.extent),
    )
    labels = {name: label for name, (label, _) in _VIEWS.items()}
    view = controls.switch("view", "View", labels, "columns", labelled=False, clears=["frame"])
    lineup = choose_lineup(subject, middle)
    with st.container():  # always there, so that the view below keeps its place
        for warning in lineup.warnings:
            st.caption(f":orange[:material/warning:] {warning}")
    with st.container(key=f"view-{view}"):
        _VIEWS[view][1](lineup)
