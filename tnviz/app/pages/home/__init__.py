"""/: what tnviz is, a live example, and a way into each page."""

import streamlit as st

from tnviz.app import download_menus
from tnviz.app.animation import show_animation
from tnviz.app.display import heading
from tnviz.app.navigation import HOME, PAGES
from tnviz.app.pages.home.downloads import DOWNLOADS, EXAMPLE
from tnviz.course.examples import FACES_ON_OFFER
from tnviz.data.built_in import orl


def show() -> None:
    heading(
        "Tensor decompositions you can see",
        "tnviz takes real images apart, so that you can explore, teach and compare the methods "
        "by eye. Here, a face is what it shares with 39 others plus what is its own.",
    )
    show_animation("story", EXAMPLE, step=None, item=FACES_ON_OFFER)
    download_menus.show_downloads(DOWNLOADS)
    st.caption(
        "At L = 1 each basis is a plaid: that is the canonical polyadic decomposition (CPD). As L "
        "rises, the rank-(L, L, 1) decomposition (LL1) turns the plaids into faces. Yellow is "
        "above zero and blue below, so the individual part shows where this face is brighter or "
        "darker than its common part. Each basis is scaled to ±1."
    )
    cards = st.container(key="cards").grid(3, min_column_width=200)
    for entry in PAGES:
        if entry is not HOME:
            with cards.container(border=True, height="stretch", gap="xsmall"):
                st.page_link(entry.page(), label=f"**{entry.title}**", width="stretch")
                st.caption(entry.summary)
    st.caption(
        "Methods: Kisil, Calvi, Cichocki and Mandic (2018); Calvi, Kisil and Mandic (2018). "
        f"Faces: {orl().credit}"
    )
