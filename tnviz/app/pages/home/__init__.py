"""/: what tnviz is, a live example, and a way into each page."""

import streamlit as st

from tnviz.app.navigation import HOME, PAGES
from tnviz.app.pages.home.downloads import DOWNLOADS, EXAMPLE, with_picture
from tnviz.app.saving import download_menus
from tnviz.app.widgets import controls
from tnviz.app.widgets.animation import show_animation
from tnviz.app.widgets.course_progress import show_part
from tnviz.app.widgets.display import heading
from tnviz.app.widgets.uploads.picture import show_own_parts
from tnviz.course import front
from tnviz.course.examples import FACES_ON_OFFER, face_bases
from tnviz.data.built_in import orl


def show() -> None:
    heading(front.TITLE, front.LEAD)
    show_part("resume")
    show_animation("story", EXAMPLE, step=None, item=FACES_ON_OFFER)
    st.caption(front.READING)
    at = controls.picked("step", front.RANKS, -1) % len(front.RANKS)
    own = show_own_parts(orl(), face_bases(front.RANKS[at]), "tnviz.load_orl()")
    download_menus.show_downloads(with_picture(own, at) if own else DOWNLOADS)
    cards = st.container(key="cards").grid(3, min_column_width=200)
    for entry in PAGES:
        if entry is not HOME:
            with cards.container(border=True, height="stretch", gap="xsmall"):
                st.page_link(entry.page(), label=f"**{entry.title}**", width="stretch")
                st.caption(entry.summary)
    st.caption(front.credits())
