"""/: what tnviz is, a live example, and a way into each page."""

import streamlit as st

from tnviz.app.navigation import HOME, PAGES
from tnviz.app.pages.home.downloads import DOWNLOADS, with_picture
from tnviz.app.pages.home.example import example
from tnviz.app.pages.home.settings import DATA, ITEM, STEP
from tnviz.app.runtime.shared_materials import MATERIALS
from tnviz.app.saving import download_menus
from tnviz.app.widgets.animation import show_animation
from tnviz.app.widgets.course_progress import show_part
from tnviz.app.widgets.display import heading
from tnviz.app.widgets.uploads.picture import show_own_parts
from tnviz.course import front
from tnviz.course.examples import FACES_ON_OFFER

SETTINGS = (DATA, STEP, ITEM)


def show() -> None:
    heading(front.TITLE, front.LEAD)
    show_part("resume")
    data, models, figure = example()
    show_animation("story", figure, STEP, ITEM, FACES_ON_OFFER)
    st.caption(front.READING)
    step = STEP.picked(front.RANKS, default=len(front.RANKS) - 1)
    own = show_own_parts(data, models.item(step))
    download_menus.show_downloads(with_picture(own) if own else DOWNLOADS)
    _show_cards()
    st.caption(front.credits(MATERIALS))


def _show_cards() -> None:
    cards = st.container(key="cards").grid(3, min_column_width=200)
    for entry in PAGES:
        if entry is not HOME:
            with cards.container(border=True, height="stretch", gap="xsmall"):
                st.page_link(entry.page(), label=f"**{entry.title}**", width="stretch")
                st.caption(entry.summary)
