"""A suggested rank, and the evidence for it."""

import streamlit as st

from tnviz.comparison.advice import STARTS, advise
from tnviz.comparison.spectrum import spectrum
from tnviz.exports.compare.advice import of_advice
from tnviz.figures.compare.advice import evidence_board, singular_values_board
from tnviz.ui import address
from tnviz.ui.components import board
from tnviz.ui.display import section
from tnviz.ui.pages.compare.lineup import Lineup


def show(lineup: Lineup) -> None:
    tensor = lineup.plane.tensor
    advice = advise(tensor)

    def use() -> None:
        address.write("cpd", advice.rank)
        address.write("view", "columns")

    left, right = st.container(border=True).columns((6, 1), vertical_alignment="center")
    left.markdown(f"**Suggested CPD rank: {advice.rank}.** {advice.reason}")
    right.button(f"Use rank {advice.rank}", type="primary", on_click=use, width="stretch")
    is_matrix = len(tensor.shape) == 2
    board("evidence", evidence_board(advice, is_matrix))
    if not is_matrix:
        st.caption(
            "A sound rank is above both dashed lines. Consistency is 100 when letting the terms "
            "mix would gain nothing, and negative values are drawn at 0. Agreement is the cosine "
            f"of the least alike terms after matching, between the best of {STARTS} random starts "
            "and a typical other. These quick fits use a reduced copy with its gaps filled in, so "
            "their errors differ a little from those in the other views."
        )
    section(
        "Each mode's singular values",
        "A cliff marks that mode's Tucker rank. An exact CPD needs at least as many terms.",
    )
    values = dict(zip(tensor.modes, spectrum(tensor).singular_values, strict=True))
    board("singular-values", singular_values_board(values))
    lineup.offer(of_advice(lineup.subject, advice, values))
