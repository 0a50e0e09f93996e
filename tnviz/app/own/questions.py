"""Asks how to read an ambiguous file of arrays, with thumbnails to choose by."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any
from uuid import uuid4

import numpy as np
import streamlit as st
from numpy.typing import NDArray

from tnviz import plot
from tnviz.app import kept_uploads
from tnviz.app.components import show_figure
from tnviz.app.display import heading, literal, section, show_error
from tnviz.app.own import upload
from tnviz.app.own.upload import DRAFT
from tnviz.checks import counted, shape_text
from tnviz.data.own.array_images import are_surely_images, plausible_layouts
from tnviz.data.own.arrays import ArrayFile
from tnviz.data.own.frames import check_finite
from tnviz.data.own.layouts import ORDERS, ImageLayout, layouts
from tnviz.data.own.loading import Source
from tnviz.data.tensors import named_tensor
from tnviz.errors import InputError
from tnviz.plot import layout
from tnviz.plot.datasets import mosaic
from tnviz.plot.figure import Figure
from tnviz.plot.planes import Plane
from tnviz.plot.specs import Picture

_MOST_CARDS = 12


@dataclass
class Draft:
    """An array file that awaits the visitor's choices. `key` makes its widgets' keys unique."""

    source: Source
    arrays: ArrayFile
    key: str = field(default_factory=lambda: uuid4().hex)
    picked: ImageLayout | None = None

    def __post_init__(self) -> None:
        self.values: Callable[[str], NDArray[Any]] = lru_cache(1)(self.arrays.values)

    @property
    def nbytes(self) -> int:
        """An upper bound on its memory: the file, and its arrays as doubles."""
        shapes = (self.arrays.variables[key].shape for key in self.arrays.candidates)
        return self.source.files[0].size + 8 * sum(map(math.prod, shapes))


def start(source: Source, arrays: ArrayFile) -> None:
    """Load the file if it can be read in only one way, and otherwise keep it as a draft."""
    draft = Draft(source, arrays)
    if not arrays.candidates or arrays.default_variable is not None:
        variable = arrays.chosen(None)
        values = draft.values(variable)
        if are_surely_images(arrays, variable, values):
            return upload.load_images(source, arrays)
        if not plausible_layouts(arrays, variable, values):
            return upload.load_tensor(source, arrays, variable)
    kept_uploads.put(DRAFT, draft)


def reopen(source: Source) -> None:
    if arrays := source.arrays():
        kept_uploads.put(DRAFT, Draft(source, arrays))


def ask(draft: Draft) -> None:
    arrays = draft.arrays
    heading(
        "How should it be read?",
        f"{literal(arrays.name)} does not say whether it holds **images**, which are scaled from "
        "black to white, or **a tensor** of measurements, which is kept as it is.",
    )
    row = st.container(horizontal=True, vertical_alignment="bottom")
    options, key = arrays.candidates, f"variable-{draft.key}"
    largest = max(options, key=lambda each: math.prod(arrays.variables[each].shape))
    first = options.index(arrays.default_variable or largest)
    variable = row.selectbox("Variable", options, first, arrays.describe, key=key, width=260)
    try:
        values = draft.values(variable)
        kinds, key = ["Images", "A tensor"], f"kind-{draft.key}-{variable}"
        likely = "Images" if plausible_layouts(arrays, variable, values) else "A tensor"
        kind = row.segmented_control("Read it as", kinds, default=likely, required=True, key=key)
        if kind == "Images":
            _ask_for_layout(draft, variable, row)
        else:
            _offer_tensor(draft, variable)
    except InputError as error:
        show_error(error)
    st.button("Cancel", icon=":material/arrow_back:", on_click=upload.stop_replacing)


def _offer_tensor(draft: Draft, variable: str) -> None:
    tensor = named_tensor(draft.arrays.tensor(variable))
    section(f"A tensor of {shape_text(tensor.shape)}", "These are some of its slices.")
    if st.button("Use this tensor", type="primary"):
        upload.load_tensor(draft.source, draft.arrays, variable)
        st.rerun()
    show_figure("slices", "", plot.slices(Plane.at(tensor, tensor.default_position)))


def _ask_for_layout(draft: Draft, variable: str, row: Any) -> None:
    arrays, values = draft.arrays, draft.values(variable)
    check_finite(values, arrays.title(variable))
    options = {"": "None"} | {at: arrays.describe(at) for at in arrays.label_candidates(variable)}
    names, key = list(options), f"{draft.key}-{variable}"
    first = names.index(arrays.default_labels(variable) or "")
    labels = row.selectbox("Classes", names, first, options.get, key=f"labels-{key}", width=220)
    label, example = "Another image shape", "112 x 92, or 32 x 32 x 3"
    typed = row.text_input(label, placeholder=example, max_chars=30, key=f"shape-{key}", width=220)
    count = len(arrays.labels(variable, labels)) if labels else None
    shape = [int(side) for side in re.findall("[0-9]+", typed)] if typed.strip() else None
    found = layouts(values, count, image_shape=shape, usual_order=arrays.usual_order)
    if not found:
        raise InputError(
            f"{arrays.title(variable)} is {shape_text(values.shape)}, which gives no images "
            f"{f'of {shape_text(shape)}' if shape else 'of a usual shape'}"
            f"{f' for {count:,} labels' if count else ''}. Type another shape, or read it as a "
            "tensor."
        )
    picked, draft.picked = draft.picked, None
    if picked and picked in found:
        chosen_labels = labels or ("" if arrays.default_labels(variable) else None)
        choices = {"variable": variable or None, "labels": chosen_labels, **picked.arguments}
        upload.load_images(draft.source, arrays, **choices)
        st.rerun()

    def pick(position: int) -> None:
        draft.picked = found[position % len(found)]

    advice = "It is upright, with no stripes or repeats. If none is, choose **A tensor**."
    if len(found) > _MOST_CARDS:
        advice += f" These are the {_MOST_CARDS} smoothest of {len(found)}; type any other shape."
    section("Click the one that looks right", advice)
    cards = (_layout_card(values, each, at) for at, each in enumerate(found[:_MOST_CARDS]))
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
