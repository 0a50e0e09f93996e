"""The check of a sum, and its recompression."""

import streamlit as st

from tnviz.figures.boards import equation
from tnviz.figures.diagrams.shapes import Diagram
from tnviz.figures.diagrams.sums import in_a_row, wrapping_row
from tnviz.figures.markup import div
from tnviz.figures.networks import overview
from tnviz.networks.recompression import objection
from tnviz.ui import controls
from tnviz.ui.components import board
from tnviz.ui.display import section
from tnviz.workbench.addition import TOTAL
from tnviz.workbench.bench import Bench

_TOLERANCES = (1e-10, 0.001, 0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.5)


def show_check(bench: Bench) -> tuple[float | None, dict[str, Diagram]]:
    """Gives the tolerance, if the sum can be recompressed, and the diagrams that it drew."""
    addition = bench.addition
    section(
        "The check",
        f"{TOTAL} is contracted from its fused cores, zeros included, and set against the sum of "
        "the summands' tensors. The distance is relative; below 1e-12, it is rounding.",
    )
    figures = st.container()
    if not bench.dataset and addition.storage.tensor < addition.storage.blocks:
        st.caption("A tensor this small is cheapest in full. Networks save room on large ones.")
    title, control = st.columns((3, 1), vertical_alignment="bottom")
    if reason := objection(addition.total.topology):
        with figures:
            board("check", overview.check_board(addition, None))
        with title:
            section("Recompression", f"{reason} Try Tucker or the tensor train.")
        return None, {}

    opening = 0.05 if len(set(bench.images)) > 1 else _TOLERANCES[0]
    with control:
        tol = controls.stepped(
            "tol", "Tolerance", _TOLERANCES, opening, "The relative error allowed."
        )
    smaller = bench.recompressed(tol)
    tensor = smaller.contract(addition.order)
    with figures:
        board("check", overview.check_board(addition, smaller))
    with title:
        section(
            "Recompression",
            f"It shrinks the bonds within the tolerance. {TOTAL}'s dense cores go from "
            f"{addition.storage.dense_cores:,} numbers to {smaller.n_parameters:,}, with an error "
            f"of **{overview.distance_text(addition.distance(tensor))}**.",
        )
    terms = overview.recompression_terms(addition, smaller)
    pictures = []
    if bench.dataset:
        image = tensor.reshape(bench.dataset.image_shape)
        pictures = [div("blend", overview.sum_tile(addition, image, 120, "Recompressed", ""))]
    board("recompressed", div("centred", equation(wrapping_row(terms, {}), *pictures)))
    diagram = in_a_row(terms, f"{TOTAL} before and after recompression")
    name = f"{TOTAL} recompressed"
    return tol, {name: overview.smaller_diagram(addition, smaller), "Before and after": diagram}
