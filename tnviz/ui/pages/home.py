"""/: what tnviz is, a live example, and a way into each page."""

import streamlit as st

from tnviz.course.examples import FACES_ON_OFFER
from tnviz.exports.story import RANKS, of_story, story
from tnviz.ui import address, controls, saving
from tnviz.ui.components import scrubber
from tnviz.ui.datasets import orl
from tnviz.ui.display import heading
from tnviz.ui.navigation import HOME, PAGES


def show() -> None:
    heading(
        "Tensor decompositions you can see",
        "tnviz takes real images apart, so that you can explore, teach and compare the methods "
        "by eye. Here, a face is what it shares with 39 others plus what is its own.",
    )
    step = RANKS[controls.picked("step", RANKS, default=len(RANKS) - 1)]
    item = FACES_ON_OFFER[controls.picked("item", FACES_ON_OFFER)]
    scrubber("story", story(orl()), address.write, step=step, item=item)
    saving.offer(of_story(orl(), step, item))
    st.caption(
        "At L = 1 each basis is a plaid: that is the canonical polyadic decomposition (CPD). As L "
        "rises, the rank-(L, L, 1) decomposition (LL1) turns the plaids into faces. Yellow is "
        "above zero and blue below, so the individual part shows where this face is brighter or "
        "darker than its common part. Each basis is scaled to ±1."
    )
    cards = st.container(key="cards").grid(4, min_column_width=200)
    for entry in PAGES:
        if entry is not HOME:
            with cards.container(border=True, height="stretch", gap="xsmall"):
                st.page_link(entry.page(), label=f"**{entry.title}**", width="stretch")
                st.caption(entry.summary)
    st.caption(
        "Methods: Kisil, Calvi, Cichocki and Mandic (2018); Calvi, Kisil and Mandic (2018). "
        f"Faces: {orl().credit}"
    )
