"""Shows a visitor's tables beside the tensor that they give, and asks what is open."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import streamlit as st

from tnviz._support.errors import InputError
from tnviz.app.runtime.internals import Container
from tnviz.app.runtime.waiting import progress_bar
from tnviz.app.widgets.display import escaped, heading, literal, show_error, show_notes
from tnviz.app.widgets.uploads import labelling, table_options, table_roles, upload
from tnviz.app.widgets.uploads.draft import Draft
from tnviz.app.widgets.uploads.table_draft import TableDraft
from tnviz.io.labelled import Labelled
from tnviz.io.tables.layout import Layout
from tnviz.io.tables.questions import Question

_MAX_SIDE_BY_SIDE = 4
_PREVIEWED_SAMPLES = 2


def ask(draft: Draft, table: TableDraft) -> None:
    name = literal(draft.reader.source.name)
    heading("Is this your tensor?", f"This is what tnviz found in {name}.")
    # Each part has its container in every run, so that no control moves and loses the focus.
    status = st.empty()
    readings = st.container()
    summary = st.container()
    left, right = st.columns([3, 2], gap="medium")
    with status, progress_bar():
        result = table.result(table.layout)
    with readings:
        _offer_readings(table, gives_tensor=isinstance(result, Labelled))
    with left:
        table_roles.show_grid(table)
        table_options.show_buttons(table, draft.names)
        table_options.ask_for_dialect(table)
    with summary:
        if table.problem:
            show_error(table.problem)
            table.problem = None
        if isinstance(result, Question):
            _offer_answers(table, result)
        elif isinstance(result, InputError):
            show_error(result)
    if isinstance(result, Labelled):
        try:
            with right:
                _show_tensor(draft, table, result, summary)
        except InputError as error:
            with summary:
                show_error(error)


def _offer_readings(table: TableDraft, *, gives_tensor: bool) -> None:
    """Show the sensible readings side by side, unless one is clearly right."""
    proposals = table.proposals
    if proposals is None:
        return
    if proposals.is_clear:
        _offer_split(table, proposals.layouts)
        return
    if len(proposals.layouts) == 1 and not gives_tensor:
        return
    action = "Choose a reading" if len(proposals.layouts) > 1 else "Accept this reading"
    st.text(f"{proposals.cause} {action}, or correct the table below.")
    numbered = list(enumerate(proposals.layouts, 1))
    _show_cards(table, numbered[:_MAX_SIDE_BY_SIDE], "readings")
    if len(numbered) > _MAX_SIDE_BY_SIDE:
        with st.expander("More readings"):
            _show_cards(table, numbered[_MAX_SIDE_BY_SIDE:], "more-readings")


def _offer_split(table: TableDraft, layouts: Sequence[Layout]) -> None:
    """Offer to make modes of headings such as spike_IgG, until the reading is changed."""
    if table.layout != layouts[0]:
        return
    for layout in layouts[1:]:
        sign = next((line.split for line in layout.rows if line.split), "")
        if sign:
            st.button(
                f"Split the headings at {'the space' if sign == ' ' else escaped(sign)}",
                icon=":material/call_split:",
                help=(
                    "Splits each heading into pieces. Each piece becomes a label of a separate "
                    "mode."
                ),
                on_click=table.take,
                args=(partial(replace, layout),),
            )
            return


def _show_cards(table: TableDraft, numbered: Sequence[tuple[int, Layout]], key: str) -> None:
    cards = st.container(horizontal=True, key=key)
    for number, layout in numbered:
        is_taken = table.is_chosen and layout == table.layout
        card = cards.container(border=True, gap=None, height="stretch")
        card.button(
            f"Reading {number}",
            key=f"reading-{number}",
            type="tertiary",
            icon=f":material/radio_button_{'checked' if is_taken else 'unchecked'}:",
            on_click=table.take,
            args=(partial(replace, layout),),
        )
        card.text(layout.summary)


def _offer_answers(table: TableDraft, question: Question) -> None:
    with st.container(border=True):
        st.text(question.args[0])
        with st.container(horizontal=True):
            for answer, sentence in question.answers.items():
                st.button(escaped(sentence), on_click=table.set, args=(question.field, answer))


def _show_tensor(draft: Draft, table: TableDraft, unnamed: Labelled, summary: Container) -> None:
    cards = [st.columns([2, 3], vertical_alignment="bottom") for _ in unnamed.modes]
    read, names = labelling.named_by_visitor(draft, unnamed, cards, is_as_before=not table.history)
    with summary:
        why_not = "" if table.is_chosen else "Choose a reading first."
        if labelling.offer_button(read, why_not):
            choices: dict[str, object] = {"layout": table.saved().to_dict()}
            if names:
                choices["names"] = names
            upload.load_tensor(draft.reader.source, read, **choices)
            st.rerun()
    show_notes(read.notes)
    table_options.ask_for_arrangement(table, unnamed, read)
    labelling.show_slices(_first_samples(read))


def _first_samples(read: Labelled) -> Labelled:
    """Keep so few samples that their slices fit beside the grid."""
    if read.values.squeeze().ndim < 3:
        return read
    axis = read.modes.number(None)
    first = np.arange(min(_PREVIEWED_SAMPLES, read.modes[axis].size))
    return Labelled(read.values.take(first, axis), read.modes.take(axis, first))
