"""A set's images, by class."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import streamlit as st

from tnviz import plot
from tnviz._support.wording import counted, shape_text
from tnviz.app.navigation import page_named
from tnviz.app.pages.data.downloads import of_images
from tnviz.app.pages.data.rereading import choose_class_level, offer_to_brighten
from tnviz.app.pages.data.settings import ALL_CLASSES, CLASS, PAGE
from tnviz.app.saving.sources import dataset_variable
from tnviz.app.settings.datasets import show_downloads_of
from tnviz.app.widgets.components import show_figure
from tnviz.app.widgets.display import heading, literal, section, show_notes
from tnviz.app.widgets.uploads.upload import Upload
from tnviz.data.dataset import Dataset
from tnviz.data.usable_classes import UsableClasses
from tnviz.plot.datasets import page_size
from tnviz.scripts.calls import Call


def show(dataset: Dataset, loaded: Upload | None = None) -> None:
    """Show a set. `loaded` is the upload that gave it, if one did."""
    names = dataset.class_names
    with st.sidebar:
        class_name = _choose_class(names)
        if class_name is None:
            count = len(names)
        else:
            count = int(np.count_nonzero(dataset.labels == names.index(class_name)))
        size = page_size(dataset, class_name)
        page = replace(PAGE, maximum=math.ceil(count / size), help=f"Each shows {size}.").show()

    _show_heading(dataset, loaded)
    if loaded:
        choose_class_level(loaded)
        _show_links(dataset)

    extent = ""
    if count > size:
        first = (page - 1) * size + 1
        last = min(page * size, count)
        extent = f" This page has {first:,} to {last:,} of {count:,}."
    if class_name is None:
        section(
            "Classes",
            f"Each card shows examples of one class. Click a card to see the whole class.{extent}",
        )
    else:
        if len(names) > 1:
            with st.container(horizontal=True, vertical_alignment="center"):
                st.header(f"Class {literal(class_name)}", anchor=False)
                back = ":material/arrow_back:"
                st.button("All classes", icon=back, on_click=CLASS.choose, args=(ALL_CLASSES,))
        if extent:
            st.caption(extent)

    def open_class(label: int) -> None:
        CLASS.choose(names[label % len(names)])

    data = dataset_variable(dataset)
    gallery = Call(plot.gallery, data, class_name, page=page)
    show_figure("gallery", "The gallery", gallery, on_pick=open_class)
    show_downloads_of(dataset, of_images(data))


def _choose_class(names: Sequence[str]) -> str | None:
    """Ask which class to open, if there are several. None stands for all."""
    if len(names) == 1:
        return names[0] or None
    options = {ALL_CLASSES: "All classes", **{name: name for name in names}}
    return replace(CLASS, options=options).show() or None


def _show_heading(dataset: Dataset, loaded: Upload | None) -> None:
    title = dataset.name
    contents = counted(len(dataset), "image")
    if loaded:
        title = "Your images"
        contents = f"{literal(loaded.source.name)} has {contents}"
    if dataset.groups is not None:
        contents += f" of {counted(len(set(dataset.groups)), 'object')}"
    heading(
        title,
        f"{contents} in {counted(len(dataset.class_names), 'class')}. Stacked, the set is one "
        f"tensor of **{shape_text(dataset.images.shape)}**: images × height × width × channels.",
    )
    if dataset.credit:
        st.caption(f"Credit: {dataset.credit}")


def _show_links(dataset: Dataset) -> None:
    classes = UsableClasses.of(dataset)
    notes = list(dataset.notes)
    remark = classes.unsupported_reason or classes.note
    if remark:
        notes.append(remark)
    show_notes(notes)
    labels = {"compare": "Decompose them", "common": "See what they share"}
    if not classes.unsupported_reason:
        labels["classify"] = "Classify them"
    with st.container(horizontal=True, vertical_alignment="center"):
        offer_to_brighten(dataset)
        for name, label in labels.items():
            st.page_link(page_named(name), label=f"**{label}**", icon=":material/arrow_forward:")
