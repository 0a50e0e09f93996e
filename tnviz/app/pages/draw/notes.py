"""What was assumed about a typed or linked einsum, and a button for the other choice."""

from typing import NamedTuple

import streamlit as st

from tnviz._support.wording import and_list
from tnviz.app.pages.draw import state
from tnviz.app.runtime import url_state
from tnviz.app.widgets.display import literal
from tnviz.networks.drawing import LIMITS, USUAL_SIZE, Drawing, ignored_sizes, without_ellipsis
from tnviz.networks.equations import other_reading, reading_remark


class Note(NamedTuple):
    """A sentence about the drawing `about`. The button called `offer` puts `other` in its place."""

    text: str
    about: Drawing
    offer: str = ""
    other: Drawing | None = None


def note_typed(text: str, before: Drawing) -> None:
    """Note how the text was read, and which sizes it did not inherit."""
    drawing = state.current()
    found = _about_reading(text, drawing)
    if (resized := drawing.sized_like(before)) != drawing:
        said = f"This is a new network, so every size is {USUAL_SIZE}."
        found.append(Note(said, drawing, "Use the earlier sizes", resized))
    st.session_state[state.NOTES] = found


def show(drawing: Drawing) -> None:
    """Show the notes. They outlast an edit, or the canvas would move under the visitor's finger."""
    if state.MISTAKE in st.session_state:  # under which they would seem to be about its text
        return
    network, sizes, cores = map(url_state.read, state.KEYS)
    if network and [network, sizes, cores] != list(drawing.link.values()):  # not our own link
        found = _about_reading(network, drawing)
        if ignored := ignored_sizes(sizes or "", drawing):
            listed = and_list(list(map(literal, ignored)))
            found.append(Note(f"These sizes in the link could not be used: {listed}.", drawing))
        st.session_state[state.NOTES] = found
    for note in st.session_state.get(state.NOTES, ()):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(note.text, width="content")
            if note.other:
                is_edited = note.about.link != drawing.link
                st.button(
                    f":primary[{note.offer}]",
                    type="tertiary",
                    disabled=is_edited,
                    help="You have edited the drawing since." if is_edited else None,
                    on_click=state.start_from,
                    args=(note.other,),
                )


def _about_reading(text: str, drawing: Drawing) -> list[Note]:
    if not drawing.topology or not (said := reading_remark(text, drawing.equation)):
        return []
    if not (other := other_reading(text, drawing.equation, LIMITS)):
        return [Note(said, drawing)]
    offer = "Read words instead" if other.as_words else "Read letters instead"
    return [Note(said, drawing, offer, Drawing.from_link(str(without_ellipsis(other))))]
