"""The canvas and the einsum, which edit each other. `editor.js` reports gestures as edits."""

import json
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import streamlit as st

from tnviz._support.wording import and_list, large_count, shape_text
from tnviz.app.pages.draw import notes, state
from tnviz.app.widgets.components import component_beside, show_figure
from tnviz.networks.drawing import MAX_SIZE, Drawing
from tnviz.networks.equations import EquationError
from tnviz.networks.examples import remark_on
from tnviz.networks.links import read_drawing
from tnviz.networks.plans import Plan
from tnviz.plot.contractions import lone_sums_text
from tnviz.plot.networks import mistake
from tnviz.plot.render.svg_diagrams import inline_svg

_EDITS: Mapping[str, Callable[..., Drawing]] = {
    "core": Drawing.with_core,
    "leg": Drawing.with_leg,
    "join": Drawing.joined,
    "move": Drawing.moved,
    "turn": Drawing.turned,
    "open": Drawing.opened,
    "size": Drawing.resized,
    "delete": Drawing.without,
    "tidy": lambda drawing: replace(drawing, places={}, legs={}),
}
_KEY = "editor"
_FIELD = "typed-einsum"


def ask_for_einsum(drawing: Drawing) -> None:
    # A new field after each edit. The next edit may bring the old text, which would look typed.
    field = f"{_FIELD}-{state.history().done}"
    text, _ = st.session_state.get(state.MISTAKE, (drawing.einsum, None))

    def retype() -> None:
        typed = st.session_state.get(field, text)
        if st.session_state["page"] != "draw" or typed == text:
            return
        before = state.current()
        try:
            state.replace(before.retyped(read_drawing(typed)))
        except EquationError as error:
            st.session_state[state.MISTAKE] = typed, error
        else:
            notes.note_typed(typed, before)

    if st.session_state.get(field, text) != text:
        st.session_state[field] = text
    st.text_input(
        "Einsum",
        text,  # or a new field stays empty, if the run that first set it was cut short
        key=field,
        on_change=retype,
        placeholder="Type an einsum, such as ij,jk->ik or row col, col -> row",
        icon=":material/functions:",
        label_visibility="collapsed",
    )


def show_mistake() -> None:
    if state.MISTAKE in st.session_state:
        _, error = st.session_state[state.MISTAKE]
        show_figure("mistake", "", mistake(error))
        st.caption("The drawing stays as it was.")


def show(
    drawing: Drawing, height: int, fixed: Mapping[str, int] | None = None, summary: str = ""
) -> None:
    """Show the canvas. `fixed` has the sizes that a picture gives to the open indices."""
    fixed = fixed or {}
    shown = drawing.with_sizes(fixed)
    markup = ""
    if not shown.is_empty:
        picks = {name: position for position, name in enumerate(shown.parts)}
        markup = inline_svg(replace(state.diagram_of(shown), picks=picks))
    history = state.history()
    data = {
        "markup": markup,
        "cores": [
            {"name": name, "place": [place.real, place.imag]}
            for name, place in shown.places.items()
        ],
        "indices": [
            {
                "name": index,
                "ends": shown.graph.cores_by_index[index],
                "size": size,
                "isOpen": index in shown.graph.output,
                "isFixed": index in fixed,
            }
            for index, size in shown.sizes.items()
        ],
        "summary": summary,
        "notice": st.session_state.pop(state.REFUSAL, None) or _unfinished(shown),
        "undo": bool(history.undo),
        "redo": bool(history.redo),
        "done": history.done,
        "height": height,
        "maxSize": MAX_SIZE,
    }
    component = component_beside(__file__)
    component(key=_KEY, data=json.dumps(data).encode(), on_edits_change=_take_edits)


def _take_edits() -> None:
    """Take those that are new. The browser sends each until it is done, as runs can be dropped."""
    sent: Any = st.session_state[_KEY].get("edits") or ()
    history = state.history()
    for number, name, *arguments in sent:
        if number > history.done:
            if name in _EDITS:
                state.edit(_EDITS[name], *arguments)
            else:
                state.undo(is_redo=name == "redo")
            history.done = number


def summary_of(drawing: Drawing) -> str:
    """Say what the drawing is, if the gallery knows, and what it costs."""
    if drawing.is_empty:
        return ""
    return f"{remark_on(drawing.einsum)} {_cost(state.plan_of(drawing))}".strip()


def _cost(plan: Plan) -> str:
    result = f"has shape {shape_text(plan.shape)}" if plan.shape else "is one number"
    if len(plan.shapes) == 1:
        return f"The result {result}. Computing it takes no multiplication."
    order = "at best" if plan.is_optimal else "in the best order found"
    cost = large_count(plan.multiplications, "multiplication")
    largest = large_count(plan.largest, "number")
    text = (
        f"The result {result}. Computing it takes {cost} {order}, and the largest array built has "
        f"{largest}."
    )
    lone = [index for step in plan.steps for index in step.lone]
    return f"{text} {lone_sums_text(lone)}" if lone else text


def _unfinished(drawing: Drawing) -> str:
    if drawing.is_empty:
        return "There is no core yet. Click the canvas to add one, or type an einsum."
    bare = [name for name, axes in drawing.graph.cores.items() if not axes]
    if not bare:
        return ""
    if len(bare) == 1:
        fact = f"{bare[0]} has no index yet, and so is one number."
    else:
        fact = f"{and_list(bare)} have no index yet, and so are single numbers."
    return f"{fact} Drag from a core to give it an index."
