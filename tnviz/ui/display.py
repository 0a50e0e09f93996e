"""Headings and sentences, written the same way on every page."""

from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

import streamlit as st

from tnviz.errors import InputError
from tnviz.progress import listening

_SECONDS_BETWEEN_PAINTS = 0.1


def heading(title: str, lead: str) -> None:
    with st.container(gap=None):
        st.title(title, anchor=False)
        st.markdown(lead)


def section(title: str, how_to_read: str) -> None:
    """A figure's title, and the sentence that says how to read it."""
    with st.container(gap=None):
        st.header(title, anchor=False)
        st.caption(how_to_read)


def literal(text: str) -> str:
    """A name that Markdown will show as it is written."""
    fence = "`" * (text.count("`") + 1)
    return f"{fence} {' '.join(text.split())} {fence}"


def mistake(error: InputError) -> None:
    # A message may quote a file name, and st.error would read that as Markdown.
    with st.container(border=True):
        st.markdown(":red[:material/error: **That did not work**]")
        st.text(str(error))


@contextmanager
def progress_bar() -> Iterator[None]:
    """Shows how far the work within it is."""
    bar = st.empty()
    painted = 0.0

    def show(activity: str, share: float | None) -> None:
        nonlocal painted
        if monotonic() - painted > _SECONDS_BETWEEN_PAINTS:
            bar.progress(share or 0.0, activity)
            painted = monotonic()

    try:
        with listening(show):
            yield
    finally:
        bar.empty()
