"""Asks how to read a file: as a tensor, or as images, with thumbnails to choose by."""

import math
import re
from typing import Any

import numpy as np
import streamlit as st

from tnviz._support.errors import InputError
from tnviz._support.wording import counted, shape_text
from tnviz.app.runtime import kept_uploads
from tnviz.app.runtime.internals import Container
from tnviz.app.runtime.waiting import progress_bar
from tnviz.app.widgets.components import show_figure
from tnviz.app.widgets.display import heading, literal, section, show_error
from tnviz.app.widgets.uploads import labelling, table_screen, upload
from tnviz.app.widgets.uploads.draft import Draft
from tnviz.app.widgets.uploads.table_draft import TableDraft
from tnviz.app.widgets.uploads.upload import DRAFT, Upload
from tnviz.io.arrays.array_images import are_surely_images, plausible_layouts
from tnviz.io.arrays.array_labels import axis_options
from tnviz.io.arrays.image_layouts import ORDERS, ImageLayout, layouts
from tnviz.io.arrays.variables import ArrayFile
from tnviz.io.loading import LabelledReader
from tnviz.io.pictures.frames import check_finite
from tnviz.io.tables.layout import Layout
from tnviz.plot.datasets import mosaic
from tnviz.plot.spec import layout
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.kinds import Picture

_MAX_CARDS = 12


def start(reader: LabelledReader, saved: Layout | None = None) -> None:
    """Load a file of bare arrays if it can be read in only one way. Otherwise keep a draft.

    Tables begin with the `saved` layout that came with them, if one did.
    """
    draft = Draft(reader)
    arrays = reader.arrays
    if arrays is None:
        assert reader.tables
        with progress_bar():
            draft.table = TableDraft.of(reader.tables, saved)
    elif not arrays.candidates or arrays.default_variable is not None:
        variable = arrays.chosen(None)
        values = draft.values(variable)
        if are_surely_images(arrays, variable, values):
            upload.load_images(reader.source, arrays)
            return
        could_have_labels = any(axis_options(arrays, variable))
        if not could_have_labels and not plausible_layouts(arrays, variable, values):
            upload.load_tensor(reader.source, reader.read(variable), variable=variable or None)
            return
    kept_uploads.put(DRAFT, draft)


def reopen(loaded: Upload) -> None:
    """Ask again, beginning with the choices that the loaded tensor was read with."""
    earlier = loaded.choices if loaded.numbered else None
    kept_uploads.put(DRAFT, Draft(LabelledReader(loaded.source), earlier))


def ask(draft: Draft) -> None:
    if arrays := draft.reader.arrays:
        _ask_of_arrays(draft, arrays)
    elif tables := draft.reader.tables:
        if draft.table is None:
            with progress_bar():
                draft.table = TableDraft.of(tables, Layout.of((draft.earlier or {})["layout"]))
        table_screen.ask(draft, draft.table)
    st.button("Cancel", icon=":material/arrow_back:", on_click=upload.stop_replacing)


def _ask_of_arrays(draft: Draft, arrays: ArrayFile) -> None:
    heading(
        "How should it be read?",
        f"{literal(arrays.name)} can be read as **images**, which are scaled from "
        "black to white, or **a tensor** of measurements, which is kept as it is.",
    )
    row = st.container(horizontal=True, vertical_alignment="bottom")
    variable = _ask_for_variable(draft, arrays, row)
    try:
        if _ask_if_images(draft, arrays, variable, row):
            _ask_for_layout(draft, arrays, variable, row)
        else:
            labelling.ask_of_array(draft, arrays, variable, row)
    except InputError as error:
        show_error(error)


def _ask_for_variable(draft: Draft, arrays: ArrayFile, row: Container) -> str:
    names = arrays.candidates
    largest = max(names, key=lambda name: math.prod(arrays.variables[name].shape))
    initial = (draft.earlier or {}).get("variable") or arrays.default_variable or largest
    key = f"variable-{draft.key}"
    return row.selectbox(
        "Variable", names, names.index(initial), arrays.describe, key=key, width=260
    )


def _ask_if_images(draft: Draft, arrays: ArrayFile, variable: str, row: Container) -> bool:
    values = draft.values(variable)
    has_axis = any(len(names) == 1 for names in axis_options(arrays, variable)[1:])
    is_measured = draft.earlier is not None or has_axis
    are_likely_images = not is_measured and plausible_layouts(arrays, variable, values)
    kind = row.segmented_control(
        "Read it as",
        ["Images", "A tensor"],
        default="Images" if are_likely_images else "A tensor",
        required=True,
        key=f"kind-{draft.key}-{variable}",
    )
    return kind == "Images"


def _ask_for_classes(draft: Draft, arrays: ArrayFile, variable: str, row: Container) -> str:
    """Ask which variable holds the images' classes. Give "" for none."""
    options = {"": "None"}
    options |= {name: arrays.describe(name) for name in arrays.label_candidates(variable)}
    names = list(options)
    initial = names.index(arrays.default_labels(variable) or "")
    key = f"labels-{draft.key}-{variable}"
    return row.selectbox("Classes", names, initial, options.__getitem__, key=key, width=220)


def _ask_for_shape(draft: Draft, variable: str, row: Container) -> list[int] | None:
    typed = row.text_input(
        "Another image shape",
        placeholder="112 x 92, or 32 x 32 x 3",
        max_chars=30,
        key=f"shape-{draft.key}-{variable}",
        width=220,
    )
    return [int(side) for side in re.findall("[0-9]+", typed)] if typed.strip() else None


def _ask_for_layout(draft: Draft, arrays: ArrayFile, variable: str, row: Container) -> None:
    values = draft.values(variable)
    check_finite(values, arrays.title(variable))
    labels = _ask_for_classes(draft, arrays, variable, row)
    shape = _ask_for_shape(draft, variable, row)
    count = len(arrays.labels(variable, labels)) if labels else None
    readings = layouts(values, count, image_shape=shape, usual_order=arrays.usual_order)
    if not readings:
        wanted = shape_text(shape) if shape else "a usual shape"
        if count:
            wanted += f" for {count:,} labels"
        raise InputError(
            f"{arrays.title(variable)} is {shape_text(values.shape)}, which gives no images of "
            f"{wanted}. Type another shape, or read it as a tensor."
        )
    picked = draft.picked
    draft.picked = None
    if picked and picked in readings:
        chosen_labels = labels or ("" if arrays.default_labels(variable) else None)
        choices = {"variable": variable or None, "labels": chosen_labels, **picked.arguments}
        upload.load_images(draft.reader.source, arrays, **choices)
        st.rerun()

    def pick(position: int) -> None:
        draft.picked = readings[position % len(readings)]

    advice = (
        "The correct image is upright, with no stripes or repeats. If none looks right, choose "
        "**A tensor**."
    )
    if len(readings) > _MAX_CARDS:
        advice += (
            f" These are the {_MAX_CARDS} smoothest of {len(readings)} ways to read the array. To "
            "try another way, type the shape of one image."
        )
    section("Click the one that looks right", advice)
    cards = [
        _layout_card(values, reading, position)
        for position, reading in enumerate(readings[:_MAX_CARDS])
    ]
    show_figure("layouts", "", layout.row("cards layouts", *cards), on_pick=pick)


def _layout_card(values: Any, reading: ImageLayout, position: int) -> Figure:
    """Make a button that shows a few of the images that one way of reading the array gives."""
    count = reading.count(values.shape)
    images = reading.images(values, slice(None, None, math.ceil(count / 6))).astype(np.float32)
    sample = mosaic((images - images.min()) / (np.ptp(images) or 1), columns=min(len(images), 3))
    axis = "" if reading.sample_axis is None else f"along axis {reading.sample_axis}"
    detail = ", ".join(filter(None, [axis, ORDERS.get(reading.order or "")]))
    title = f"{counted(count, 'image')} of {shape_text(reading.image_shape)}"
    card = layout.column("", layout.tile(Picture(sample, 230, ""), title, detail))
    return layout.button(position, f"{title}, {detail}", card)
