"""What was assumed about a typed or linked einsum, and a button for the other choice."""

from typing import NamedTuple

import streamlit as st

from tnviz._support.wording import and_list
from tnviz.app.pages.draw import state
from tnviz.app.pages.draw.settings import OF_THE_DRAWING
from tnviz.app.widgets.display import literal
from tnviz.networks.drawing import LIMITS, USUAL_SIZE, Drawing
from tnviz.networks.equations import other_reading, reading_remark
from tnviz.networks.links import ignored_sizes, link_of, read_drawing, without_ellipsis


class Note(NamedTuple):
    """A sentence about the drawing `about`. The button called `offer` puts `other` in its place."""

    text: str
    about: Drawing
    offer: str = ""
    other: Drawing | None = None


def note_typed(text: str, before: Drawing) -> None:
    """Note how the text was read, and which sizes it did not inherit."""
    drawing = state.current()
    notes = _about_reading(text, drawing)
    resized = drawing.sized_like(before)
    if resized != drawing:
        sentence = f"This is a new network, so every size is {USUAL_SIZE}."
        notes.append(Note(sentence, drawing, "Use the earlier sizes", resized))
    st.session_state[state.NOTES] = notes


def show(drawing: Drawing) -> None:
    """Show the notes. They outlast an edit, or the canvas would move under the visitor's finger."""
    if state.MISTAKE in st.session_state:  # under which they would seem to be about its text
        return
    network, sizes, cores = (setting.text() for setting in OF_THE_DRAWING)
    if network and [network, sizes, cores] != list(link_of(drawing).values()):  # not our own link
        notes = _about_reading(network, drawing)
        ignored = ignored_sizes(sizes or "", drawing)
        if ignored:
            listed = and_list(list(map(literal, ignored)))
            notes.append(Note(f"These sizes in the link could not be used: {listed}.", drawing))
        st.session_state[state.NOTES] = notes
    for note in st.session_state.get(state.NOTES, ()):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(note.text, width="content")
            if note.other:
                is_edited = link_of(note.about) != link_of(drawing)
                st.button(
                    f":primary[{note.offer}]",
                    type="tertiary",
                    disabled=is_edited,
                    help="This suggestion no longer applies, because you have edited the drawing."
                    if is_edited
                    else None,
                    on_click=state.start_from,
                    args=(note.other,),
                )


def _about_reading(text: str, drawing: Drawing) -> list[Note]:
    remark = "" if drawing.is_empty else reading_remark(text, drawing.graph)
    if not remark:
        return []
    other = other_reading(text, drawing.graph, LIMITS)
    if other is None:
        return [Note(remark, drawing)]
    offer = "Read words instead" if other.as_words else "Read letters instead"
    return [Note(remark, drawing, offer, read_drawing(str(without_ellipsis(other))))]
