"""The choice of a topology, and of the summands that fill it."""

from dataclasses import replace

import streamlit as st

from tnviz.app.pages.networks import settings
from tnviz.app.pages.networks.summands import Summands
from tnviz.app.runtime.cache import cached
from tnviz.app.settings.datasets import DATA, choose_dataset
from tnviz.app.settings.kinds import Sliders
from tnviz.app.widgets.components import show_figure
from tnviz.app.widgets.uploads.upload import OWN
from tnviz.experiments.summands import max_bond
from tnviz.networks.equations import EquationError, parse_network, reading_remark
from tnviz.networks.examples import LIMITS, TOPOLOGIES
from tnviz.networks.graph import Graph
from tnviz.plot.networks import mistake

# Each summand's bond size, until the visitor sets it.
_INTEGER_BONDS = (3, 2, 1, 2, 1, 2)
_IMAGE_BONDS = (14, 12, 10, 12, 10, 12)

_max_bond = cached(max_bond)


def choose_graph() -> Graph | None:
    """Return the chosen graph, or None after pointing out a mistake in the visitor's einsum."""
    with st.sidebar:
        topology = settings.TOPOLOGY.show()
        if topology != settings.OWN_EINSUM:
            return TOPOLOGIES[topology][1]
        text = settings.EINSUM.show()
    try:
        graph = parse_network(text, LIMITS)
    except EquationError as error:
        show_figure("mistake", "", mistake(error))
        return None
    if remark := reading_remark(text, graph):
        st.sidebar.caption(remark)
    return graph


def choose_summands(graph: Graph) -> Summands:
    """Ask what fills the summands, how many there are, and for their weights and bonds."""
    with st.sidebar:
        default_fill = "images" if DATA.read() == OWN else "integers"
        fill = replace(settings.FILL, default=default_fill).show()
    dataset = choose_dataset() if fill == "images" else None
    with st.sidebar:
        count = settings.SUMMANDS.show()
        weights = _choose_weights(count) if dataset else (1.0,) * count
        all_bonds = st.expander("Bond sizes") if dataset and count > 2 else st.container()
        single_bonds = st.container()
        n_distinct = 1 if settings.COPIES.show() else count
        seed = settings.SEED.show()
    if not graph.bonds:
        return Summands(graph, ((),) * n_distinct, weights, seed, dataset)

    max_size = _max_bond(graph, count, dataset.image_shape if dataset else None)
    defaults = _IMAGE_BONDS if dataset else _INTEGER_BONDS
    folded = single_bonds.expander("Bond by bond", key="bond-by-bond", on_change="rerun")
    sizes = []
    for setting, default in zip(settings.BONDS[:n_distinct], defaults, strict=False):
        together = replace(
            setting, labels=[setting.label], limits=[max_size], default=[min(default, max_size)]
        )
        apart = _bond_by_bond(together, graph)
        sizes.append(apart.read())
        with all_bonds:
            replace(together, default=[max(apart.read())]).show(part="all")
        if folded.open:  # hidden sliders would slow every repaint
            with folded:
                apart.show()
    return Summands(graph, tuple(sizes), weights, seed, dataset)


def _choose_weights(count: int) -> tuple[float, ...]:
    weights = [replace(weight, default=round(100 / count)) for weight in settings.WEIGHTS[:count]]
    for weight in weights:
        weight.show()
    return tuple(weight.argument() for weight in weights)


def _bond_by_bond(together: Sliders, graph: Graph) -> Sliders:
    """Turn the one slider for all of a summand's bonds into a slider for each."""
    n_bonds = len(graph.bonds)
    return replace(
        together,
        labels=[f"Bond {bond} of {together.name.upper()}" for bond in graph.bonds],
        limits=list(together.limits) * n_bonds,
        default=together.read() * n_bonds,
    )
