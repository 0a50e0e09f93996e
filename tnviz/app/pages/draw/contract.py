"""Step 2: the visitor's order of contraction beside the best, and the products in one entry."""

import re
from dataclasses import replace
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from tnviz import plot
from tnviz.app.pages.draw import state
from tnviz.app.pages.draw.downloads import is_small, placing, show_downloads
from tnviz.app.runtime import url_state
from tnviz.app.runtime.cache import cached
from tnviz.app.widgets import controls
from tnviz.app.widgets.components import SHOWN, show_figure
from tnviz.app.widgets.display import section
from tnviz.networks.drawing import Drawing
from tnviz.networks.examples import remark_on
from tnviz.networks.orders import Order
from tnviz.networks.plans import Plan, contraction, without
from tnviz.plot.contractions import (
    MOST_ENTRIES,
    PARTS_OF_A_FRAME,
    SMALLEST_SCALE,
    has_few_entries,
    parts,
    stages,
)
from tnviz.plot.spec.diagrams.build import drawn_diagram
from tnviz.scripts.lines import call

_HELD, _NOTICE = "core to merge", "why no merge"
_HALF_A_PAGE = 400  # pixels, with a margin for the labels of later steps
_after = cached(Plan.after)


def show(drawing: Drawing, _sidebar: DeltaGenerator) -> None:
    best, own, order = state.plan_of(drawing), own_plan(drawing), _order(drawing)
    is_done = len(order) == len(own.steps)
    name = "Best order" if best.is_optimal else "Best order found"
    yours = "Your order" if is_done else "Yours, if the rest is done best"
    plans = {yours: own} if order else {}
    plans |= {name: best, "Left to right": state.plan_of(drawing, "left")}
    held = st.session_state.get(_HELD, (None, None))
    diagram = st.session_state[SHOWN]["The drawing"] = drawn_diagram(drawing)
    if remark := remark_on(drawing.einsum):
        st.markdown(remark)
    is_wide = SMALLEST_SCALE * diagram.box.width > _HALF_A_PAGE
    left, right = (st.container(), st.container()) if is_wide else st.columns(2, gap="medium")
    with left:
        show_figure(
            "own-order",
            "Your order",
            partial(plot.contraction, own, *placing(drawing), steps=len(order), title="Your order"),
            picked=held[1] if held[0] == (drawing.einsum, order) else -1,
            on_pick=partial(_merge, drawing),
        )
    with right:
        replay = partial(plot.contraction, best, *placing(drawing), at=1, title=name)
        show_figure("best-order", name, replay)
    with left.container(horizontal=True, vertical_alignment="center", wrap=False):
        advice = "Click a bond to merge its two cores, or click two cores in turn."
        advice = (
            advice if len(drawing.topology) > 1 else "There is one core, and so one step. Click it."
        )
        advice = "Drag back to a step to go on from there." if is_done else advice
        st.caption(st.session_state.pop(_NOTICE, advice), width="stretch")
        if order:
            st.button(
                "Undo", type="tertiary", icon=":material/undo:", on_click=_write, args=(order[:-1],)
            )
            st.button("Start again", type="tertiary", on_click=_write, args=([],))
    show_figure("costs", "The cost of each order", partial(plot.costs, plans))
    orders = (f"{title!r}: {_planning(title, each, best)}" for title, each in plans.items())
    figures = [
        "tnviz.plot.einsum(plan, places, legs)",
        call("tnviz.plot.contraction", "plan, places, legs", steps=len(order), title="Your order"),
        call("tnviz.plot.contraction", "best, places, legs", at=1, title=name),
        f"tnviz.plot.costs({{{', '.join(orders)}}})",
        *_show_products(drawing, own, len(order)),
    ]
    others = (f'{n} = tnviz.contraction(einsum, *shapes, order="{n}")' for n in ("best", "left"))
    show_downloads(drawing, own, figures, "\n".join(others))


def own_plan(drawing: Drawing) -> Plan:
    """Give the plan that begins with the visitor's steps."""
    best, order = state.plan_of(drawing), _order(drawing)
    return _after(best, order) if order else best


def _planning(title: str, plan: Plan, best: Plan) -> str:
    return "plan" if title.startswith("Your") else "best" if plan is best else "left"


def _order(drawing: Drawing) -> Order:
    """Read the link's pairs, as in "0-1,0-2", as far as they make sense."""
    order: Order = []
    count = len(drawing.topology)
    for left, text in zip(
        range(count, 0, -1), (url_state.read("order") or "").split(","), strict=False
    ):
        pair = {int(each) for each in text.split("-") if re.fullmatch("[0-9]{1,2}", each)}
        if len(pair) != min(count, 2) or max(pair) >= left:
            break
        order.append(tuple(sorted(pair)))
    return order


def _write(order: Order) -> None:
    url_state.forget(["order", "entry"])
    if order:
        url_state.write("order", ",".join("-".join(map(str, pair)) for pair in order))


def _merge(drawing: Drawing, pick: int) -> None:
    """Take a step from the frame that was clicked. A first core is held until a second is."""
    frame, at = divmod(pick, PARTS_OF_A_FRAME)
    order = _order(drawing)
    stage = stages(drawing, own_plan(drawing).steps[: min(frame, len(order))])[-1]
    name, (key, held) = parts(stage)[at % len(parts(stage))], st.session_state.pop(_HELD, (None, 0))
    cores = [n for n, (core, own) in enumerate(stage.topology.items()) if name in (core, *own)]
    if (
        name in stage.topology
        and key == (drawing.einsum, order)
        and held // PARTS_OF_A_FRAME == frame
    ):
        cores = sorted({*cores, held % PARTS_OF_A_FRAME})
        if len(cores) == 1:
            return
    if len(cores) > 1 or len(drawing.topology) == 1:
        _write([*order[:frame], tuple(cores[:2])])
    elif name in stage.topology:
        st.session_state[_HELD] = (drawing.einsum, order), pick
        st.session_state[_NOTICE] = f"Now click the core to merge **{name}** with."
    else:
        st.session_state[_NOTICE] = f"Index {name} is on one core, so it joins none. Click a bond."


def _show_products(drawing: Drawing, plan: Plan, done: int) -> list[str]:
    """Show the numbers of the latest step, or of the whole network. Give the figure's code."""
    if not is_small(plan):
        return _offer_small_sizes(drawing)
    names, arrays = [*drawing.topology, "result"], drawing.digits()
    shown, code, title = plan, "plan, arrays", "the result"
    if 0 < done < len(plan.steps):
        left, results = list(range(len(arrays))), plan.results(*arrays)
        for number, step in enumerate(plan.steps[:done], len(arrays)):
            used, left = [left[at] for at in step.pair], [*without(left, step.pair), number]
        made = [list(each.topology)[-1] for each in stages(drawing, plan.steps[:done])[1:]]
        names = [[*drawing.topology, *made][at] for at in (*used, number)]
        arrays = [[*arrays, *results][at] for at in used]
        shown, title = contraction(step.einsum, *arrays), names[-1]
        planning = f"tnviz.contraction({step.einsum!r}, *{shown.shapes})"
        code = f"{planning}, [[*arrays, *plan.results(*arrays)][at] for at in {used}]"
    if not has_few_entries(shown):
        return _offer_small_sizes(drawing)
    entry = controls.picked("entry", range(shown.steps[-1].size))
    section(
        f"The numbers in {title}",
        "The cores hold random digits. Click an entry after the arrow to see the products that "
        "make it.",
    )
    figure = partial(plot.products, shown, arrays, entry, names)
    show_figure(
        "products", "The numbers", figure, picked=entry, on_pick=partial(url_state.write, "entry")
    )
    return [call("tnviz.plot.products", code, entry=entry, names=names)]


def _offer_small_sizes(drawing: Drawing) -> list[str]:
    small = replace(drawing, sizes={index: min(n, 2) for index, n in drawing.sizes.items()})
    would_show = has_few_entries(state.plan_of(small))
    advice = "" if would_show else " Take a step, to see those of that step alone."
    section(
        "The numbers", f"They are shown while no array has over {MOST_ENTRIES} entries.{advice}"
    )
    if would_show and small != drawing:
        meaning = "Undo in step 1 brings the sizes back."
        st.button("Make every size 2", help=meaning, on_click=state.replace, args=(small,))
    return []
