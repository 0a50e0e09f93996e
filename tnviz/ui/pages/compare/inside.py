"""One fit, taken apart."""

import streamlit as st

from tnviz.comparison.fits import fitted
from tnviz.comparison.inside import Diagonal, core_of, mode_vectors, term_pictures
from tnviz.comparison.methods import METHODS
from tnviz.exports.compare.inside import of_fit
from tnviz.figures.compare.inside import core_board, terms_board, vectors_board
from tnviz.figures.palette import method_colour
from tnviz.ui import controls
from tnviz.ui.components import board
from tnviz.ui.display import literal, section
from tnviz.ui.pages.compare.lineup import Lineup, warn_of_divergence


def show(lineup: Lineup) -> None:
    if not (choice := lineup.choose_one()):
        return
    plane, tensor = lineup.plane, lineup.plane.tensor
    result = fitted(tensor, choice)
    fit = result.fit
    warn_of_divergence(lineup, [result])

    where = f"shown at {literal(plane.name)} and " if plane.name else ""
    section(
        "Terms, strongest first",
        f"{METHODS[choice.method].term} Each is {where}scaled to ±1; "
        "its norm is relative to the tensor's.",
    )
    terms = term_pictures(tensor, fit, plane.selection)
    board("terms", terms_board(terms, plane.width_within(88, 108), plane.aspect))

    vectors = mode_vectors(tensor, fit)
    left, right = st.columns((3, 1), vertical_alignment="bottom")
    with left:
        section("Factor vectors", "Each line is one column of a mode's factor.")
    with right:
        columns = max(matrix.shape[1] for matrix in vectors.values())
        first = controls.slider("column", "From column", 1, 1, columns, "It shows up to four.")
    board("vectors", vectors_board(vectors, first))

    core = core_of(tensor, fit)
    if isinstance(core, Diagonal):
        reading = "It is zero off its diagonal, so terms do not mix. The shade alternates by term."
    else:
        reading = (
            "Up to six of its slices. The largest 3% of entries are clipped, so that the rest show."
        )
    section("The core", reading)
    board("core", core_board(core, method_colour(choice.method)))
    lineup.offer(of_fit(lineup.subject, result, first))
