"""The choice of data set, which follows the visitor from page to page."""

from collections.abc import Callable, Sequence

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from tnviz.checks import shape_text
from tnviz.data.dataset import Dataset
from tnviz.data.orl import load_orl
from tnviz.data.shapes import load_shapes
from tnviz.data.tensors import BUNDLED, NamedTensor
from tnviz.exports.takeaway import Takeaway
from tnviz.memo import memo
from tnviz.ui import address, controls, saving
from tnviz.ui.display import heading, literal
from tnviz.ui.eth80_setup import eth80_code, require_eth80
from tnviz.ui.navigation import page_named
from tnviz.ui.own.intake import require_upload
from tnviz.ui.own.upload import OWN


@memo(entries=1)
def orl() -> Dataset:
    return load_orl()


@memo(entries=1)
def shapes() -> Dataset:
    return load_shapes()


@memo(entries=len(BUNDLED))
def bundled(name: str) -> NamedTensor:
    return BUNDLED[name][1]()


def _own_images() -> Dataset:
    upload = require_upload()
    if isinstance(upload.content, Dataset):
        return upload.content
    heading(
        "This view needs images",
        f"{literal(upload.source.name)} is loaded as a tensor of "
        f"{shape_text(upload.content.shape)}.",
    )
    arrow = ":material/arrow_forward:"
    st.page_link(
        page_named("compare"),
        label="Decompose it on the Compare page",
        icon=arrow,
        query_params={"tensor": OWN, "data": OWN},
    )
    st.page_link(page_named("data"), label="Read it as images, or open other data", icon=arrow)
    st.stop()


_SETS: dict[str, tuple[str, Callable[[], Dataset]]] = {
    "orl": ("ORL", orl),
    "eth80": ("ETH-80", require_eth80),
    "shapes": ("Shapes", shapes),
    OWN: ("Yours", _own_images),
}


def choose_name(clears: Sequence[str] = (), place: DeltaGenerator = st.sidebar) -> str:
    with place:
        return controls.switch(
            "data",
            "Data set",
            {name: label for name, (label, _) in _SETS.items()},
            "orl",
            "ORL: grey faces. ETH-80: colour photographs of objects. Shapes: synthetic, in colour. "
            "Yours: pictures or arrays that you upload.",
            clears=clears,
        )


def choose_dataset(clears: Sequence[str] = (), place: DeltaGenerator = st.sidebar) -> Dataset:
    return named_dataset(choose_name(clears, place))


def named_dataset(name: str) -> Dataset:
    _, load = _SETS[name]
    dataset = load()
    if dataset.notes and name != OWN:  # an upload's notes quote its names, and stand on /data
        st.sidebar.caption(f":material/info: {' '.join(dataset.notes)}")
    return dataset


def loading_code() -> str:
    """The call that gives the chosen set."""
    name = address.read("data")
    if name == OWN:
        return require_upload().code
    if name == "eth80":
        return eth80_code()
    return f"tnviz.load_{name if name in _SETS else 'orl'}()"


def offer_from(dataset: Dataset | None, takeaway: Takeaway) -> None:
    """Offer it for saving, with the set among its settings."""
    if dataset:
        choices = require_upload().choices if address.read("data") == OWN else {}
        given = {name: value for name, value in choices.items() if value is not None}
        takeaway = takeaway.with_settings(
            **{"data": dataset.name, **given, "image_shape": dataset.image_shape}
        )
    saving.offer(takeaway)
