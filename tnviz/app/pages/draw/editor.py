"""The canvas and the einsum, which edit each other. `editor.js` reports gestures as edits."""

import json
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import streamlit as st

from tnviz._support.wording import and_list, large_count, shape_text
from tnviz.app.pages.draw import notes, state
from tnviz.app.widgets.components import SHOWN, component_beside, show_figure
from tnviz.networks import graph
from tnviz.networks.drawing import MOST_SIZE, Drawing
from tnviz.networks.equations import EquationError
from tnviz.networks.examples import remark_on
from tnviz.networks.plans import Plan
from tnviz.plot.contractions import lone_sums_text, parts
from tnviz.plot.networks import mistake
from tnviz.plot.render.svg_diagrams import inline_svg
from tnviz.plot.spec.diagrams.build import drawn_diagram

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
_KEY, _FIELD = "editor", "typed-einsum"


def ask_for_einsum(drawing: Drawing) -> None:
    # A new field after each edit. The next edit may bring the old text, which would look typed.
    field = f"{_FIELD}-{state.history().done}"

    def retype() -> None:
        if st.session_state["page"] == "draw" and st.session_state.get(field, text) != text:
            typed, before = st.session_state[field], state.current()
            try:
                state.replace(before.retyped(typed))
            except EquationError as error:
                st.session_state[state.MISTAKE] = typed, error
            else:
                notes.note_typed(typed, before)

    text = st.session_state.get(state.MISTAKE, [drawing.einsum])[0]
    if st.session_state.get(field) != text:
        st.session_state[field] = text
    st.text_input(
        "Einsum",
        key=field,
        on_change=retype,
        placeholder="Type an einsum, such as ij,jk->ik or row col, col -> row",
        icon=":material/functions:",
        label_visibility="collapsed",
    )


def show_mistake() -> None:
    if found := st.session_state.get(state.MISTAKE):
        show_figure("mistake", "", mistake(found[1]))
        st.caption("The drawing stays as it was.")


def show(
    drawing: Drawing, height: int, fixed: Mapping[str, int] | None = None, summary: str = ""
) -> None:
    """Show the canvas. `fixed` has the sizes that a picture gives to the open indices."""
    shown = replace(drawing, sizes={**drawing.sizes, **(fixed or {})})
    ends, markup = graph.cores_by_index(shown.topology), ""
    if shown.topology:
        diagram = st.session_state[SHOWN]["The drawing"] = drawn_diagram(shown)
        picks = {name: at for at, name in enumerate(parts(shown))}
        markup = inline_svg(replace(diagram, picks=picks))
    history = state.history()
    data = {
        "markup": markup,
        "cores": [{"name": n, "at": [at.real, at.imag]} for n, at in shown.places.items()],
        "indices": [
            {
                "name": i,
                "ends": ends[i],
                "size": n,
                "isOpen": i in shown.physical,
                "isFixed": i in (fixed or {}),
            }
            for i, n in shown.sizes.items()
        ],
        "summary": summary,
        "notice": st.session_state.pop(state.REFUSAL, None) or _unfinished(shown),
        "undo": bool(history.undo),
        "redo": bool(history.redo),
        "done": history.done,
        "height": height,
        "mostSize": MOST_SIZE,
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
                state.edit(lambda drawing: _EDITS[name](drawing, *arguments))  # noqa: B023
            else:
                state.undo(is_redo=name == "redo")
            history.done = number


def summary_of(drawing: Drawing) -> str:
    """Say what the drawing is, if the gallery knows, and what it costs."""
    if not drawing.topology:
        return ""
    return f"{remark_on(drawing.einsum)} {_cost(state.plan_of(drawing))}".strip()


def _cost(plan: Plan) -> str:
    result = f"has shape {shape_text(plan.shape)}" if plan.shape else "is one number"
    if len(plan.shapes) == 1:
        return f"The result {result}. It takes no multiplication."
    order = "at best" if plan.is_optimal else "in the best order found"
    cost, largest = (
        large_count(plan.multiplications, "multiplication"),
        large_count(plan.largest, "number"),
    )
    said = f"The result {result}. It takes {cost} {order}, and its largest step makes {largest}."
    if lone := [index for step in plan.steps for index in step.lone]:
        said += f" {lone_sums_text(lone)}"
    return said


def _unfinished(drawing: Drawing) -> str:
    if not drawing.topology:
        return "There is no core yet. Click the canvas to add one, or type an einsum."
    if not (bare := [name for name, own in drawing.topology.items() if not own]):
        return ""
    one = len(bare) == 1
    return (
        f"{and_list(bare)} {'has' if one else 'have'} no index yet, and so "
        f"{'is one number' if one else 'are single numbers'}. Drag from a core to give it one."
    )
