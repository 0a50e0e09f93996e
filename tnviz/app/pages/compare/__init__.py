"""/compare: which decomposition, at which rank?"""

import streamlit as st

from tnviz.app.pages.compare import advice, animations, inside, settings, side_by_side
from tnviz.app.pages.compare.comparison import WARNING
from tnviz.app.pages.compare.ranks import choose_ranks
from tnviz.app.pages.compare.tensors import choose_tensor
from tnviz.app.settings import left_out, preparation
from tnviz.app.settings.datasets import DATA
from tnviz.app.settings.groups import GROUP
from tnviz.app.settings.kinds import declared_in
from tnviz.app.settings.made_for import MADE_FOR_SETTING
from tnviz.app.widgets.display import escaped, heading

SETTINGS = (DATA, GROUP, *declared_in(settings, left_out, preparation), MADE_FOR_SETTING)

_SINGLE_FIT_VIEWS = {
    "rising": animations.show_rising,
    "replay": animations.show_replay,
    "inside": inside.show,
}


def show() -> None:
    top = st.sidebar.container()
    middle = st.sidebar.container()
    bottom = st.sidebar.container()
    selected, plane = choose_tensor(top, bottom)
    lead = "Each method keeps a few numbers and rebuilds the tensor from them."
    if selected.extent:
        lead += f" This tensor is **{selected.extent}**."
    heading("Which decomposition, at which rank?", lead)
    view = settings.VIEW.show()
    method = settings.VIEWED_METHOD.show() if view in _SINGLE_FIT_VIEWS else None
    comparison = choose_ranks(selected, plane, middle, method)

    on_show = [method] if method else []
    if view == "columns":
        on_show = list(comparison.specs)
    with st.container():  # always there, so that the view below keeps its place
        for warning in comparison.warnings(on_show):
            st.caption(f"{WARNING} {escaped(warning)}")
    with st.container(key=f"view-{view}"):
        if view == "advice":
            advice.show(comparison)
        elif method is None:
            side_by_side.show(comparison)
        elif method in comparison.specs:
            _SINGLE_FIT_VIEWS[view](comparison, comparison.specs[method])
        else:
            st.info(comparison.unsupported[method])
