"""A set's images, by class."""

import math

import numpy as np
import streamlit as st

from tnviz import plot
from tnviz._support.wording import counted, shape_text
from tnviz.app.navigation import page_named
from tnviz.app.pages.data.downloads import of_images
from tnviz.app.pages.data.own import choose_class_level, offer_to_brighten
from tnviz.app.runtime import url_state
from tnviz.app.saving.sources import dataset_variable
from tnviz.app.widgets import controls
from tnviz.app.widgets.components import show_figure
from tnviz.app.widgets.datasets import show_downloads_of
from tnviz.app.widgets.display import heading, literal, section, show_notes
from tnviz.app.widgets.uploads.upload import Upload
from tnviz.data.dataset import Dataset
from tnviz.data.usable_classes import UsableClasses
from tnviz.plot.datasets import page_size
from tnviz.scripts.calls import Call

_ALL = ""


def show(dataset: Dataset, loaded: Upload | None = None) -> None:
    """`loaded` is the upload that gave the set, if one did."""
    names, file_name = dataset.class_names, loaded and loaded.source.name
    with st.sidebar:
        name = names[0]
        if len(names) > 1:
            options = {_ALL: "All classes", **{each: each for each in names}}
            name = controls.menu("class", "Class", options, _ALL, clears=["page"])
        label = None if name == _ALL else names.index(name)
        count = len(names) if label is None else int(np.count_nonzero(dataset.labels == label))
        room = page_size(dataset, name or None)
        page = controls.slider("page", "Page", 1, 1, math.ceil(count / room), f"Each shows {room}.")

    contents = counted(len(dataset), "image")
    if dataset.groups is not None:
        contents += f" of {counted(len(set(dataset.groups)), 'object')}"
    heading(
        "Your images" if file_name else dataset.name,
        f"{f'{literal(file_name)} has ' if file_name else ''}{contents} in "
        f"{counted(len(names), 'class')}. Stacked, the set is one tensor of "
        f"**{shape_text(dataset.images.shape)}**: images × height × width × channels.",
    )
    if dataset.credit:
        st.caption(f"Credit: {dataset.credit}")
    if loaded:
        choose_class_level(loaded)
        _show_links(dataset)

    start, stop = (page - 1) * room, min(page * room, count)
    extent = f" This page has {start + 1:,} to {stop:,} of {count:,}." if count > room else ""
    if label is None:
        section(
            "Classes", f"Each card samples one class. Click it to see all of its images.{extent}"
        )
    else:
        if len(names) > 1:
            with st.container(horizontal=True, vertical_alignment="center"):
                st.header(f"Class {literal(name)}", anchor=False)
                st.button("All classes", icon=":material/arrow_back:", on_click=_open, args=(_ALL,))
        if extent:
            st.caption(extent)
    data = dataset_variable(dataset)
    gallery = Call(plot.gallery, data, name or None, page=page)
    show_figure("gallery", "The gallery", gallery, on_pick=lambda at: _open(names[at % len(names)]))
    show_downloads_of(dataset, of_images(data))


def _show_links(dataset: Dataset) -> None:
    ways = {"compare": "Decompose them", "common": "See what they share"}
    classes = UsableClasses.of(dataset)
    show_notes([*dataset.notes, *filter(None, [classes.unsupported_reason or classes.note])])
    if not classes.unsupported_reason:
        ways["classify"] = "Classify them"
    with st.container(horizontal=True, vertical_alignment="center"):
        offer_to_brighten(dataset)
        for name, label in ways.items():
            st.page_link(page_named(name), label=f"**{label}**", icon=":material/arrow_forward:")


def _open(name: str) -> None:
    url_state.forget(["page"])
    url_state.write("class", name)
