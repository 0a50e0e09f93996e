"""/compare: which decomposition, at which rank, for which task?"""

import streamlit as st

from tnviz.app.pages.compare import advice, animations, inside, recovery, settings, side_by_side
from tnviz.app.pages.compare.comparison import WARNING
from tnviz.app.pages.compare.ranks import choose_ranks
from tnviz.app.pages.compare.recovery import damaging
from tnviz.app.pages.compare.recovery import settings as recovery_settings
from tnviz.app.pages.compare.tensors import SelectedTensor, choose_position, choose_tensor
from tnviz.app.runtime.internals import Container
from tnviz.app.settings import left_out, preparation
from tnviz.app.settings.datasets import DATA
from tnviz.app.settings.groups import GROUP
from tnviz.app.settings.kinds import declared_in
from tnviz.app.settings.made_for import MADE_FOR_SETTING
from tnviz.app.widgets.display import escaped, heading
from tnviz.plot.planes import Plane

SETTINGS = (
    DATA,
    GROUP,
    *declared_in(settings, recovery_settings, left_out, preparation),
    MADE_FOR_SETTING,
)

_LEADS = {
    "compress": "Each method keeps a few numbers and rebuilds the tensor from them.",
    "fill": "Each method sees only the known entries, and fills in the missing ones.",
    "denoise": "Each method sees only the noisy data, and is scored on the clean data.",
}
_SINGLE_FIT_VIEWS = {
    "rising": animations.show_rising,
    "replay": animations.show_replay,
    "inside": inside.show,
}


def show() -> None:
    top = st.sidebar.container()
    middle = st.sidebar.container()
    bottom = st.sidebar.container()
    selected, tensor = choose_tensor(top, bottom)
    task = settings.TASK.read()
    lead = _LEADS[task]
    if selected.extent:
        lead += f" This tensor is **{selected.extent}**."
    heading("Which decomposition, at which rank?", lead)
    switches = st.container(horizontal=True, key="switches")
    with switches:
        settings.TASK.show()
    if task == settings.COMPRESS:
        with bottom:
            plane = choose_position(tensor, selected.image_names, tensor.default_position)
        _show_compression(selected, plane, switches, middle)
        return
    with middle:
        damaging.show_controls(tensor, is_noise=task == settings.DENOISE)
    damage = damaging.damage_of(selected.x, tensor, is_noise=task == settings.DENOISE)
    with bottom:
        plane = choose_position(tensor, selected.image_names, damaging.first_plane(damage, tensor))
    with st.container(key="view-recovery"):
        recovery.show(selected, plane, damage, middle)


def _show_compression(
    selected: SelectedTensor, plane: Plane, switches: Container, middle: Container
) -> None:
    with switches:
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
