"""Step 2: the visitor's order of contraction beside the best, and the products in one entry."""

import re
from functools import partial
from typing import Any, NamedTuple

import streamlit as st

import tnviz
from tnviz import plot
from tnviz.app.pages.draw import state
from tnviz.app.pages.draw.downloads import Record, is_small
from tnviz.app.pages.draw.settings import ENTRY, ORDER
from tnviz.app.runtime.cache import cached
from tnviz.app.runtime.internals import Container
from tnviz.app.widgets.components import show_figure
from tnviz.app.widgets.display import section
from tnviz.networks.drawing import Drawing
from tnviz.networks.examples import remark_on
from tnviz.networks.orders import Order
from tnviz.networks.plans import Plan
from tnviz.plot.contractions import MAX_ENTRIES, MIN_SCALE, PARTS_OF_A_FRAME, has_few_entries
from tnviz.plot.spec.figure import Figure
from tnviz.scripts.calls import Call, Code, Expression, Variable

_HELD = "core to merge"
_NOTICE = "why no merge"
_HALF_A_PAGE = 400  # pixels, with a margin for the labels of later steps

_after = cached(Plan.after)


class _Held(NamedTuple):
    """The click on a first core, and the einsum and the order at which it was made."""

    pick: int
    einsum: str
    order: Order


def show(drawing: Drawing, _sidebar: Container) -> None:
    order = _order(drawing)
    record = Record(drawing, own_plan(drawing))
    record.list_diagram()
    best = record.plan_in_order("best")
    best_title = "Best order" if best.value.is_optimal else "Best order found"
    is_done = len(order) == len(best.value.steps)
    remark = remark_on(drawing.einsum)
    if remark:
        st.markdown(remark)

    is_wide = MIN_SCALE * state.diagram_of(drawing).box.width > _HALF_A_PAGE
    left, right = (st.container(), st.container()) if is_wide else st.columns(2, gap="medium")
    with left:
        own = _animation(record, record.plan, steps=len(order), title="Your order")
        held = _held_pick(drawing)
        picked = -1 if held is None else held
        show_figure("own-order", "Your order", own, picked=picked, on_pick=partial(_merge, drawing))
    with right:
        show_figure("best-order", best_title, _animation(record, best, at=1, title=best_title))
    with left.container(horizontal=True, vertical_alignment="center", wrap=False):
        _show_advice(drawing, order, is_done)

    plans = {best_title: best, "Left to right": record.plan_in_order("left")}
    if order:
        own_title = "Your order" if is_done else "Your order, finished in the best way"
        plans = {own_title: record.plan, **plans}
    show_figure("costs", "The cost of each order", Call(plot.costs, plans))
    _show_products(record, len(order))
    record.show_downloads()


def own_plan(drawing: Drawing) -> Plan:
    """Give the plan that begins with the visitor's steps."""
    best = state.plan_of(drawing)
    order = _order(drawing)
    return _after(best, order) if order else best


def _animation(record: Record, plan: Variable[Plan], **options: object) -> Call[Any]:
    call = Call(plot.contraction, plan, record.places, record.legs, **options)
    return call.using(_with_cached_diagrams)


def _with_cached_diagrams(*args: Any, **kwargs: Any) -> Figure:
    return plot.contraction(*args, **kwargs, draw=state.diagram_of)


def _show_advice(drawing: Drawing, order: Order, is_done: bool) -> None:
    if is_done:
        advice = "Drag the slider back to redo the order from that step."
    elif len(drawing.graph.names) > 1:
        advice = "Click a bond to merge its two cores, or click two cores in turn."
    else:
        advice = "There is only one core. Click it to compute the result."
    st.caption(st.session_state.pop(_NOTICE, advice), width="stretch")
    if order:
        undo = partial(_write, order[:-1])
        st.button("Undo", type="tertiary", icon=":material/undo:", on_click=undo)
        st.button("Start again", type="tertiary", on_click=partial(_write, []))


def _order(drawing: Drawing) -> Order:
    """Read the link's pairs, as in "0-1,0-2", as far as they make sense."""
    order: Order = []
    count = len(drawing.graph.names)
    for text in (ORDER.text() or "").split(","):
        pair = {int(number) for number in text.split("-") if re.fullmatch("[0-9]{1,2}", number)}
        cores_left = count - len(order)
        if len(pair) != min(count, 2) or max(pair) >= cores_left:
            break
        order.append(tuple(sorted(pair)))
    return order


def _write(order: Order) -> None:
    ORDER.forget()
    ENTRY.forget()
    if order:
        ORDER.write(",".join("-".join(map(str, pair)) for pair in order))


def _held_pick(drawing: Drawing) -> int | None:
    """Give the click on a first core, unless the drawing or the order has changed since."""
    held: _Held | None = st.session_state.get(_HELD)
    if held is None:
        return None
    is_current = held.einsum == drawing.einsum and held.order == _order(drawing)
    return held.pick if is_current else None


def _merge(drawing: Drawing, pick: int) -> None:
    """Take a step from the frame that was clicked. A first core is held until a second is."""
    frame, position = divmod(pick, PARTS_OF_A_FRAME)
    order = _order(drawing)
    stage = drawing.stages(own_plan(drawing).steps[: min(frame, len(order))])[-1]
    name = stage.parts[position % len(stage.parts)]
    is_core = name in stage.graph.cores
    cores = [
        number
        for number, (core, axes) in enumerate(stage.graph.cores.items())
        if name == core or name in axes
    ]
    held = _held_pick(drawing)
    st.session_state.pop(_HELD, None)
    if is_core and held is not None and held // PARTS_OF_A_FRAME == frame:
        cores = sorted({*cores, held % PARTS_OF_A_FRAME})
        if len(cores) == 1:  # a second click lets the core go
            return
    if len(cores) > 1 or len(drawing.graph.names) == 1:
        _write([*order[:frame], tuple(cores[:2])])
    elif is_core:
        st.session_state[_HELD] = _Held(pick, drawing.einsum, order)
        st.session_state[_NOTICE] = f"Now click the core to merge **{name}** with."
    else:
        st.session_state[_NOTICE] = (
            f"Index {name} belongs to only one core, so there is nothing to merge. Click a bond."
        )


def _show_products(record: Record, done: int) -> None:
    """Show the numbers of the latest step, or of the whole network."""
    drawing = record.drawing
    if not is_small(record.plan.value):
        _offer_small_sizes(drawing)
        return
    plan: Expression[Plan]
    if 0 < done < len(record.plan.value.steps):
        plan, arrays, names = _one_step(record, done - 1)
        title = names[-1]
    else:
        plan = record.plan
        arrays = record.digits()
        names = [*drawing.graph.names, "result"]
        title = "the result"
    if not has_few_entries(plan.value):
        _offer_small_sizes(drawing)
        return
    entry = ENTRY.picked(range(plan.value.steps[-1].size))
    section(
        f"The numbers in {title}",
        "The cores hold random digits. Click an entry after the arrow to see the products that "
        "add up to it.",
    )
    figure = Call(plot.products, plan, arrays, entry=entry, names=names)
    show_figure("products", "The numbers", figure, picked=entry, on_pick=ENTRY.write)


def _one_step(record: Record, number: int) -> tuple[Call[Plan], Variable[Any], list[str]]:
    """Record a step as a plan of its own, with its operands. Also name those and its result."""
    plan = record.plan.value
    sources = plan.sources(number)
    digits = record.digits()
    known = [*digits.value, *plan.results(*digits.value)]
    operands = [known[source] for source in sources]
    choosing = Code(
        "[[*$arrays, *$plan.results(*$arrays)][source] for source in $sources]",
        arrays=digits,
        plan=record.plan,
        sources=sources,
    )
    made = [stage.graph.names[-1] for stage in record.drawing.stages(plan.steps[: number + 1])[1:]]
    names = [*record.drawing.graph.names, *made]
    shapes = (operand.shape for operand in operands)
    return (
        Call(tnviz.contraction, plan.steps[number].einsum, *shapes),
        Variable("operands", choosing, value=operands),
        [*(names[source] for source in sources), made[-1]],
    )


def _offer_small_sizes(drawing: Drawing) -> None:
    small = drawing.with_sizes({index: min(size, 2) for index, size in drawing.sizes.items()})
    would_show = has_few_entries(state.plan_of(small))
    advice = "" if would_show else " Merge two cores to see the entries computed in that step."
    section(
        "The numbers",
        f"The numbers are shown only if no array has more than {MAX_ENTRIES} entries.{advice}",
    )
    if would_show and small != drawing:
        meaning = "To get your sizes back, click Undo in step 1."
        st.button("Make every size 2", help=meaning, on_click=state.replace, args=(small,))
