"""The check of a sum, and its recompression."""

from dataclasses import replace

import streamlit as st

from tnviz import plot
from tnviz.app.pages.networks import diagrams
from tnviz.app.pages.networks.settings import TOLERANCE
from tnviz.app.pages.networks.summands import Summands
from tnviz.app.runtime.waiting import progress_bar
from tnviz.app.settings.kinds import keywords
from tnviz.app.widgets.components import show_figure
from tnviz.app.widgets.display import section
from tnviz.data.dataset import Dataset
from tnviz.networks.addition import TOTAL, NetworkSum
from tnviz.networks.network import TensorNetwork
from tnviz.plot.networks import distance_text
from tnviz.scripts.calls import Call, Variable

_TOLERANCE_FOR_IMAGES = 0.05


def show_check(
    summands: Summands, z: Variable[NetworkSum], data: Variable[Dataset] | None
) -> float:
    """Show the check and the recompression, and return the chosen tolerance."""
    section(
        "The check",
        f"{TOTAL} is contracted from its fused cores, zeros included, and compared with the sum "
        "of the full tensors. A relative distance below 1e-12 between the two results is only "
        "rounding error.",
    )
    figures = st.container()
    if data is None and z.value.storage.tensor < z.value.storage.blocks:
        st.caption(
            "A tensor this small takes least memory when stored in full. Networks save memory on "
            "large tensors."
        )
    title, control = st.columns((3, 1), vertical_alignment="bottom")
    tolerance = TOLERANCE
    if len(set(summands.images)) > 1:
        tolerance = replace(TOLERANCE, default=_TOLERANCE_FOR_IMAGES)
    with control:
        tol = tolerance.show()
    with figures:
        recompressing = z.attribute("total").method("recompress", **keywords(tolerance))
        with progress_bar():
            smaller = Variable("smaller", recompressing, value=summands.recompressed(tol))
        show_figure("check", "The check", Call(plot.storage, z, smaller))
    with title:
        section("Recompression", _how_to_read(z.value, smaller.value))
    shape = data.attribute("image_shape") if data else None
    before_and_after = Call(plot.recompression, z, smaller, shape).using(diagrams.recompression)
    show_figure("recompressed", "Recompression", before_and_after)
    return tol


def _how_to_read(z: NetworkSum, smaller: TensorNetwork) -> str:
    error = distance_text(z.distance(smaller.contract(z.order)))
    reading = (
        f"Recompression shrinks the bonds, keeping the error within the tolerance. {TOTAL}'s "
        f"dense cores go from {z.storage.dense_cores:,} numbers to {smaller.n_parameters:,}, with "
        f"an error of **{error}**."
    )
    if not z.total.graph.is_tree:
        reading += " This graph is not a tree, so even smaller bonds may be possible."
    return reading
