"""The check of a sum, and its recompression."""

from dataclasses import replace
from functools import partial

import streamlit as st

from tnviz import plot
from tnviz.app.pages.networks.settings import TOLERANCE
from tnviz.app.pages.networks.state import NetworkSumSettings
from tnviz.app.runtime.waiting import progress_bar
from tnviz.app.widgets.components import show_figure
from tnviz.app.widgets.display import section
from tnviz.networks import graph
from tnviz.networks.addition import TOTAL
from tnviz.plot.networks import distance_text

_TOLERANCE_FOR_IMAGES = 0.05


def show_check(settings: NetworkSumSettings) -> float:
    """Show the check and the recompression, and return the chosen tolerance."""
    z, dataset = settings.sum, settings.dataset
    section(
        "The check",
        f"{TOTAL} is contracted from its fused cores, zeros included, and compared with the sum of "
        "the summands' tensors. The distance is relative; below 1e-12, it is rounding.",
    )
    figures = st.container()
    if not dataset and z.storage.tensor < z.storage.blocks:
        st.caption("A tensor this small is cheapest in full. Networks save room on large ones.")
    title, control = st.columns((3, 1), vertical_alignment="bottom")
    default = _TOLERANCE_FOR_IMAGES if len(set(settings.images)) > 1 else TOLERANCE.default
    with control:
        tol = replace(TOLERANCE, default=default).show()
    with figures, progress_bar():
        smaller = settings.recompressed(tol)
    with figures:
        show_figure("check", "The check", partial(plot.storage, z, smaller))
    caveat = "" if graph.is_tree(z.total.topology) else " On this graph, smaller bonds may exist."
    with title:
        section(
            "Recompression",
            f"It shrinks the bonds within the tolerance. {TOTAL}'s dense cores go from "
            f"{z.storage.dense_cores:,} numbers to {smaller.n_parameters:,}, with an error "
            f"of **{distance_text(z.distance(smaller.contract(z.order)))}**.{caveat}",
        )
    shape = dataset.image_shape if dataset else None
    show_figure("recompressed", "Recompression", partial(plot.recompression, z, smaller, shape))
    return tol
