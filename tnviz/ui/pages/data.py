"""/data: a set's images by class, its shape and its credit."""

import streamlit as st

from tnviz.checks import counted, shape_text
from tnviz.data.dataset import Dataset
from tnviz.figures.gallery import class_cards, class_sheet
from tnviz.figures.markup import Markup
from tnviz.ui import address, controls
from tnviz.ui.caching import cached
from tnviz.ui.components import board
from tnviz.ui.datasets import choose_dataset
from tnviz.ui.display import heading, literal, section

_ALL = ""


@cached(16, "Laying out the gallery")
def _gallery(dataset: Dataset, name: str) -> Markup:
    if name == _ALL:
        return class_cards(dataset)
    return class_sheet(dataset, dataset.class_names.index(name))


def show() -> None:
    dataset = choose_dataset()
    names = dataset.class_names
    with st.sidebar:
        name = controls.menu("class", "Class", {_ALL: "All classes", **{n: n for n in names}}, _ALL)

    contents = counted(len(dataset), "image")
    if dataset.groups is not None:
        contents += f" of {counted(len(set(dataset.groups)), 'object')}"
    heading(
        dataset.name,
        f"{contents} in {counted(len(names), 'class')}. Stacked, the set is one tensor of "
        f"**{shape_text(dataset.images.shape)}**: images × height × width × channels.",
    )
    st.caption(f"Credit: {dataset.credit}")

    if name == _ALL:
        section("Classes", "Each card samples one class. Click it to see all of its images.")
    else:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.header(f"Class {literal(name)}", anchor=False)
            st.button("All classes", icon=":material/arrow_back:", on_click=_open, args=(_ALL,))
    board("gallery", _gallery(dataset, name), on_pick=lambda label: _open(names[label]))


def _open(name: str) -> None:
    address.write("class", name)
