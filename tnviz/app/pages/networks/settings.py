"""The choice of a topology, and of the summands that fill it."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.elements.lib.mutable_expander_container import ExpanderContainer

from tnviz.app.pages.networks.state import NetworkSumSettings
from tnviz.app.runtime import url_state
from tnviz.app.widgets import controls
from tnviz.app.widgets.components import show_figure
from tnviz.app.widgets.datasets import choose_dataset
from tnviz.app.widgets.uploads.upload import OWN
from tnviz.experiments.summands import largest_bond
from tnviz.networks.addition import NAMES
from tnviz.networks.equations import Equation, EquationError, parse_network, reading_remark
from tnviz.networks.examples import LIMITS, TOPOLOGIES
from tnviz.plot.networks import mistake

_OWN, _EXAMPLE = "own", "ia,ajb,bk->ijk"
_BOND_KEYS = [name.lower() for name in NAMES]
_INTEGER_BONDS, _IMAGE_BONDS = (3, 2, 1, 2, 1, 2), (14, 12, 10, 12, 10, 12)


def choose_equation() -> Equation | None:
    """Return the chosen graph, or None after pointing out a mistake in the visitor's einsum."""
    labels = {name: label for name, (label, _) in TOPOLOGIES.items()} | {_OWN: "Your own einsum"}
    stale = ("part", "at", *_BOND_KEYS)
    with st.sidebar:
        name = controls.menu("topology", "Topology", labels, "tucker", clears=stale)
        if name != _OWN:
            return TOPOLOGIES[name][1]
        meaning = "A letter or word for each index, commas between cores, and the result after ->."
        text = controls.text_input("einsum", "Einsum", _EXAMPLE, meaning, clears=stale)
    try:
        equation = parse_network(text, LIMITS)
    except EquationError as error:
        show_figure("mistake", "", mistake(error))
        return None
    if remark := reading_remark(text, equation):
        st.sidebar.caption(remark)
    return equation


def choose_settings(equation: Equation) -> NetworkSumSettings:
    with st.sidebar:
        fills = {"integers": "Integers", "images": "Images"}
        usual = "images" if url_state.read("data") == OWN else "integers"
        fill = controls.switch("fill", "Fill with", fills, usual, clears=("at", *_BOND_KEYS))
    dataset = choose_dataset() if fill == "images" else None
    with st.sidebar:
        count = controls.slider("summands", "Summands", 2, 2, len(NAMES), "How many are added.")
        weights = _choose_weights(count) if dataset else (1.0,) * count
        all_bonds = st.expander("Bond sizes") if dataset and count > 2 else st.container()
        each_bond = st.container()
        meaning = (
            "Every summand becomes a copy of X. "
            "Recompression then shrinks the bonds to X's sizes, or below."
        )
        is_repeated = controls.toggle("copies", "Add X to itself", meaning, clears=("tol",))
        seed = controls.seed("Draws other entries or images.")
    distinct = 1 if is_repeated else count
    most = largest_bond(equation, count, dataset.image_shape if dataset else None)
    sizes: list[tuple[int, ...]] = [()] * distinct
    if equation.bonds:
        folded = each_bond.expander("Bond by bond", key="bond-by-bond", on_change="rerun")
        for at, opening in enumerate((_IMAGE_BONDS if dataset else _INTEGER_BONDS)[:distinct]):
            sizes[at] = _choose_bonds(
                equation, NAMES[at], min(opening, most), most, all_bonds, folded
            )

    return NetworkSumSettings(equation, tuple(sizes), weights, seed, dataset)


def _choose_weights(count: int) -> tuple[float, ...]:
    even, meaning = round(100 / count), "Below zero, the image is subtracted."
    return tuple(
        controls.slider(f"weight-{name.lower()}", f"Weight of {name} (%)", even, -100, 100, meaning)
        / 100
        for name in NAMES[:count]
    )


def _choose_bonds(
    equation: Equation,
    summand: str,
    opening: int,
    most: int,
    together: DeltaGenerator,
    apart: ExpanderContainer,
) -> tuple[int, ...]:
    """A link has one size for all of a summand's bonds, or one for each."""
    key, limits = summand.lower(), [most] * len(equation.bonds)
    sizes = controls.numbers(key, limits) or (controls.numbers(key, [most]) or (opening,)) * len(
        limits
    )
    with together:
        controls.sliders(key, [f"Bonds of {summand}"], [max(sizes)], [most], part="all")
    if apart.open:  # hidden sliders would slow every repaint
        labels = [f"Bond {bond} of {summand}" for bond in equation.bonds]
        with apart:
            controls.sliders(key, labels, sizes, limits)
    return sizes
