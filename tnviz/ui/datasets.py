"""The choice of data set, which follows the visitor from page to page."""

from collections.abc import Sequence

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from tnviz.data.dataset import Dataset
from tnviz.data.orl import load_orl
from tnviz.data.shapes import load_shapes
from tnviz.ui import controls
from tnviz.ui.caching import cached
from tnviz.ui.eth80_setup import require_eth80


@cached(1, "Loading the faces")
def orl() -> Dataset:
    return load_orl()


@cached(1, "Drawing the shapes")
def _shapes() -> Dataset:
    return load_shapes()


_SETS = {"orl": ("ORL", orl), "eth80": ("ETH-80", require_eth80), "shapes": ("Shapes", _shapes)}


def choose_dataset(clears: Sequence[str] = (), place: DeltaGenerator = st.sidebar) -> Dataset:
    with place:
        name = controls.switch(
            "data",
            "Data set",
            {name: label for name, (label, _) in _SETS.items()},
            "orl",
            "ORL: grey faces. ETH-80: colour photographs of objects. Shapes: synthetic, in colour.",
            clears=clears,
        )
    return named_dataset(name)


def named_dataset(name: str) -> Dataset:
    _, load = _SETS[name]
    dataset = load()
    if dataset.notes:
        st.sidebar.caption(f":material/info: {' '.join(dataset.notes)}")
    return dataset
