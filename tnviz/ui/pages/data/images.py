"""A set's images, by class."""

import math

import numpy as np
import streamlit as st

from tnviz.checks import counted, shape_text
from tnviz.data.dataset import Dataset
from tnviz.data.usable_classes import UsableClasses
from tnviz.exports.data import of_images
from tnviz.figures.gallery import class_cards, class_sheet
from tnviz.figures.markup import Markup, drawn
from tnviz.ui import address, controls
from tnviz.ui.components import board
from tnviz.ui.datasets import loading_code, offer_from
from tnviz.ui.display import heading, literal, section, show_notes
from tnviz.ui.navigation import page_named
from tnviz.ui.own.upload import Upload
from tnviz.ui.pages.data.own import choose_class_level

_ALL = ""
_CARDS, _TILES, _VIEWS = 60, 100, 500  # to a page


@drawn
def _gallery(dataset: Dataset, label: int | None, start: int, stop: int) -> Markup:
    shown = slice(start, stop)
    return class_cards(dataset, shown) if label is None else class_sheet(dataset, label, shown)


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
        room = _CARDS if label is None else _TILES if dataset.groups is None else _VIEWS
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
        _show_ways_on(dataset)

    start, stop = (page - 1) * room, min(page * room, count)
    extent = f" This page has {start + 1:,} to {stop:,} of {count:,}." * (count > room)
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
    markup = _gallery(dataset, label, start, stop)
    board("gallery", markup, on_pick=lambda label: _open(names[label % len(names)]))
    offer_from(dataset, of_images(dataset, loading_code(), label))


def _show_ways_on(dataset: Dataset) -> None:
    ways = {"compare": "Decompose them", "common": "See what they share"}
    classes = UsableClasses.of(dataset)
    show_notes([*dataset.notes, *filter(None, [classes.obstacle or classes.note])])
    if not classes.obstacle:
        ways["classify"] = "Classify them"
    with st.container(horizontal=True):
        for name, label in ways.items():
            st.page_link(page_named(name), label=f"**{label}**", icon=":material/arrow_forward:")


def _open(name: str) -> None:
    address.forget(["page"])
    address.write("class", name)
