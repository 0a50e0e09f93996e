"""/draw: what does this network compute, cost and keep?"""

import streamlit as st

from tnviz.app.navigation import page_named
from tnviz.app.pages.draw import contract, editor, fit, notes, settings, split, state
from tnviz.app.pages.draw.downloads import Record
from tnviz.app.settings.kinds import declared_in
from tnviz.app.widgets.display import heading
from tnviz.networks import examples
from tnviz.networks.drawing import Drawing
from tnviz.networks.equations import EquationError, parse_network
from tnviz.networks.links import read_drawing

SETTINGS = declared_in(settings)
_VIEWS = {"contract": contract.show, "split": split.show, "fit": fit.show}


def show() -> None:
    with st.sidebar:
        view_controls = st.container()
        gallery = st.container(key="gallery", gap=None)
        foot = st.container()
    drawing = state.current()
    with gallery:
        _show_gallery(drawing)
    heading(
        "What does this network compute?",
        "Each node is a tensor. A wire between nodes is summed over; an open wire is an index of "
        "the result.",
    )
    left, right = st.columns(2, vertical_alignment="bottom")
    with left:
        view = settings.VIEW.show()
    with right:
        editor.ask_for_einsum(drawing)
    with st.container():  # always there, so that the view below keeps its place
        editor.show_mistake()
        notes.show(drawing)
    with foot:
        _link_to_sum(drawing)
    with st.container(key=f"view-{view}"):
        if view in _VIEWS and not drawing.is_empty:
            _VIEWS[view](drawing, view_controls)
        else:
            _show_canvas(drawing)


def _show_canvas(drawing: Drawing) -> None:
    editor.show(drawing, 380, summary=editor.summary_of(drawing))
    if not drawing.is_empty:
        record = Record(drawing, contract.own_plan(drawing))
        record.list_diagram()
        record.show_downloads()


def _show_gallery(drawing: Drawing) -> None:
    st.markdown("**Gallery**")
    empty = {"empty": ("An empty canvas", "", ("", "", ""))}
    for name, (title, _, link) in (examples.DRAWINGS | empty).items():
        st.button(
            f"**{title}**" if link[0] == drawing.einsum else title,
            f"example-{name}",
            type="tertiary",
            on_click=lambda link=link: state.start_from(read_drawing(*link)),
        )


def _link_to_sum(drawing: Drawing) -> None:
    if drawing.is_empty:
        return
    try:
        bonds = parse_network(drawing.einsum).bonds
    except EquationError:
        st.caption(
            "To add this network to another, each core needs an index, and each index must be an "
            "open leg of one core or a bond between different cores."
        )
        return
    limits = examples.LIMITS
    try:
        parse_network(drawing.einsum, limits)
    except EquationError:
        st.caption(
            "This network is too large to be added to another. The Networks page takes up to "
            f"{limits.cores} cores, {limits.physical} open legs and {limits.bonds} bonds. A core "
            f"may have up to {limits.order} legs."
        )
        return
    sizes = ",".join(str(drawing.sizes[bond]) for bond in bonds)
    st.page_link(
        page_named("networks"),
        label="Add it to another",
        icon=":material/add:",
        query_params={"topology": "own", "einsum": drawing.einsum, "x": sizes},
        help="The Networks page uses small index sizes, so that you can read every entry.",
    )
