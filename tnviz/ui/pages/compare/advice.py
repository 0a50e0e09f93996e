"""A suggested rank, and the evidence for it."""

import streamlit as st

from tnviz.comparison.advice import STARTS, advise
from tnviz.comparison.fits import Choice
from tnviz.comparison.spectrum import spectrum
from tnviz.exports.compare.advice import of_advice
from tnviz.figures.compare.advice import evidence_board, singular_values_board
from tnviz.ui import address
from tnviz.ui.components import board
from tnviz.ui.display import section
from tnviz.ui.pages.compare.lineup import Lineup


def show(lineup: Lineup) -> None:
    tensor = lineup.plane.tensor
    ridge = Choice.of("cpd", (1,), lineup.penalised).ridge
    advice = advise(tensor, ridge)

    def use() -> None:
        address.write("cpd", advice.rank)
        address.write("view", "columns")

    verdict = st.container(border=True, horizontal=True, vertical_alignment="center")
    verdict.markdown(f"**{advice.verdict}** {advice.reason}", width="stretch")
    if advice.is_clear:
        verdict.button(f"Use rank {advice.rank}", type="primary", on_click=use)
    elif advice.rank > 1:
        verdict.button(f"Try rank {advice.rank}", on_click=use)
    is_matrix = len(tensor.shape) == 2
    board("evidence", evidence_board(advice, is_matrix))
    if not is_matrix:
        st.caption(
            "A sound rank is above both dashed lines. Consistency is 100 when letting the terms "
            "mix would gain nothing, and negative values are drawn at 0. Agreement is the cosine "
            f"of the least alike terms after matching, between the best of {STARTS} random starts "
            "and a typical other. Those two checks use a reduced copy with its gaps filled in. The "
            "errors are those of the other views."
        )
    section(
        "Each mode's singular values",
        "A cliff marks that mode's Tucker rank. An exact CPD needs at least as many terms.",
    )
    values = dict(zip(tensor.modes, spectrum(tensor).singular_values, strict=True))
    board("singular-values", singular_values_board(values))
    lineup.offer(of_advice(lineup.subject, advice, ridge, values))
