"""Headings and sentences, written the same way on every page."""

import re
from collections.abc import Sequence

import streamlit as st

from tnviz._support.errors import InputError, OpenChoice

_PLAIN_WORD = re.compile(r"\(?(-?\d[\d,]*(\.\d+)?(e-\d+)?%?|[^\W_]+(['-][^\W_]+)*)\)?[.,:;]?")

# In characters. A list of skipped files can be far longer.
_MAX_NOTE_LENGTH = 500
_OPENING_LENGTH = 120


def heading(title: str, lead: str) -> None:
    """Show a page's title, and the sentence below it."""
    with st.container(gap=None):
        st.title(title, anchor=False)
        st.markdown(lead)


def section(title: str, how_to_read: str) -> None:
    """Show a figure's title, and the sentence that says how to read it."""
    with st.container(gap=None):
        st.header(title, anchor=False)
        st.caption(how_to_read)


def literal(text: str) -> str:
    """Quote a name, so that Markdown shows it as it is written."""
    fence = "`" * (text.count("`") + 1)
    return f"{fence} {' '.join(text.split())} {fence}"


def escaped(text: str) -> str:
    """Make a text safe for Markdown. Plain words stay as they are, and any other is quoted."""
    return " ".join(word if _PLAIN_WORD.fullmatch(word) else literal(word) for word in text.split())


def show_notes(notes: Sequence[str], key: str = "notes") -> None:
    """Show what a reader skipped or changed, as plain text since it quotes file names."""
    if not notes:
        return
    long_notes = [note for note in notes if len(note) > _MAX_NOTE_LENGTH]
    shown = (f"{note[:_OPENING_LENGTH]}…" if note in long_notes else note for note in notes)
    with st.container(border=True, key=key):
        st.text("\n".join(shown))
        if long_notes:
            with st.expander("In full"), st.container(height=240, border=False):
                st.text("\n\n".join(long_notes))


def show_error(error: InputError) -> None:
    """Show the message of a visitor's mistake."""
    # A message may quote a file name, and st.error would read that as Markdown.
    with st.container(border=True):
        st.markdown(":red[:material/error: **That did not work**]")
        st.text(error.args[0] if isinstance(error, OpenChoice) else str(error))
