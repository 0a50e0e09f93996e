"""/compare: which decomposition, at which rank?"""

import streamlit as st

from tnviz.app.pages.compare import advice, animations, inside, side_by_side
from tnviz.app.pages.compare.settings import choose_settings
from tnviz.app.pages.compare.tensors import choose_tensor
from tnviz.app.widgets import controls
from tnviz.app.widgets.display import escaped, heading
from tnviz.decompositions.methods import METHODS

_VIEWS = {
    "columns": "Side by side",
    "rising": "Raise the rank",
    "replay": "Replay the fit",
    "inside": "Inside a fit",
    "advice": "Which rank?",
}
_SINGLE_FIT_VIEWS = {
    "rising": animations.show_rising,
    "replay": animations.show_replay,
    "inside": inside.show,
}


def show() -> None:
    with st.sidebar:
        top, middle, bottom = st.container(), st.container(), st.container()
    selected, plane = choose_tensor(top, bottom)
    heading(
        "Which decomposition, at which rank?",
        "Each method keeps a few numbers and rebuilds the tensor from them."
        + f" This tensor is **{selected.extent}**." * bool(selected.extent),
    )
    view = controls.switch("view", "View", _VIEWS, "columns", labelled=False, clears=["frame"])
    method = None
    if view in _SINGLE_FIT_VIEWS:
        labels = {name: each.fit.label for name, each in METHODS.items()}
        stale = "frame", "column"
        method = controls.switch("fit", "Method", labels, "cpd", labelled=False, clears=stale)
    settings = choose_settings(selected, plane, middle, method)
    with st.container():  # always there, so that the view below keeps its place
        for warning in settings.warnings(settings.specs if view == "columns" else [method]):
            st.caption(f":orange[:material/warning:] {escaped(warning)}")
    with st.container(key=f"view-{view}"):
        if method is None:
            (advice if view == "advice" else side_by_side).show(settings)
        elif method in settings.specs:
            _SINGLE_FIT_VIEWS[view](settings, settings.specs[method])
        else:
            st.info(settings.unsupported[method])
