"""Why the order of contraction matters."""

from itertools import pairwise
from typing import NamedTuple

import tnviz
from tnviz import plot
from tnviz._support.palette import ORANGE
from tnviz._support.wording import shape_text
from tnviz.course.figures import readout
from tnviz.course.lesson import Choice, Lesson, LessonControls, LessonView, Link, Question
from tnviz.course.materials import Materials
from tnviz.networks.plans import Plan
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.layout import column, remark, row
from tnviz.scripts.calls import Call, Variable


class _Order(NamedTuple):
    label: str
    first_bond: str
    pairs: list[tuple[int, int]]


_EINSUM = "ij,jk,kl->il"
_SIZES = (10, 100, 5)
_ORDERS = {
    "left": _Order("(AB)C", "j", [(0, 1), (0, 1)]),
    "right": _Order("A(BC)", "k", [(1, 2), (0, 1)]),
}
_PLACES = {"A": (0, 0), "B": (170, 0), "C": (340, 0)}
_PRINTING = 'print(f"{plan.multiplications:,} multiplications")'


def _plannings(*sizes: int) -> dict[str, Call[Plan]]:
    """Record the plan of each order, by its label, for a chain with these four sizes."""
    shapes = list(pairwise(sizes))
    return {
        order.label: Call(tnviz.contraction, _EINSUM, *shapes, order=order.pairs)
        for order in _ORDERS.values()
    }


def _diagram(first: str, size: int) -> Figure:
    order = _ORDERS[first]
    plan = _plannings(*_SIZES, size)[order.label].value
    return plot.einsum(plan, _PLACES).recoloured([order.first_bond], ORANGE)


def _view(controls: LessonControls, materials: Materials) -> LessonView:
    labels = {name: order.label for name, order in _ORDERS.items()}
    first = controls.switch("first", "Order", labels, "left")
    size = int(controls.select_slider("size", "Columns of C", (1, 2, 3, 4, 5, 10, 20, 50), 50))
    order = _ORDERS[first]
    plannings = _plannings(*_SIZES, size)
    plans = {label: planning.value for label, planning in plannings.items()}
    plan = plans[order.label]

    first_step, last_step = plan.steps
    multiplications = [step.multiplications for step in plan.steps]
    costs = " + ".join(f"{count:,}" for count in multiplications)
    made = (
        f"Contracting the orange bond first gives a {shape_text(first_step.shape)} matrix. The "
        f"final result is {shape_text(last_step.shape)}."
    )
    sizes = ",".join(f"{index} {length}" for index, length in plan.sizes.items())
    pairs = ",".join(f"{left}-{right}" for left, right in order.pairs)
    return LessonView(
        formula=r"(\mathbf A \mathbf B)\, \mathbf C = \mathbf A\, (\mathbf B \mathbf C)",
        figure=column(
            "stack roomy",
            row("stage", materials.keeping(_diagram)(first, size)),
            remark(made),
            readout(f"{order.label} takes {costs} = {plan.multiplications:,} multiplications."),
            row("scores", plot.costs(plans)),
        ),
        link=Link(
            "draw",
            "Contract this network, or a larger one, by hand",
            {"network": _EINSUM, "sizes": sizes, "view": "contract", "order": pairs},
        ),
        steps=[Variable("plan", plannings[order.label], then=_PRINTING)],
        results={"multiplications": plan.multiplications, "largest": plan.largest},
        arrays={"order": plan.order, "multiplications": multiplications},
    )


def _question(_materials: Materials) -> Question:
    sizes = (20, 2, 30, 4)
    costly, cheap = (planning.value for planning in _plannings(*sizes).values())
    a, b, c = map(shape_text, cheap.shapes)
    steps = " + ".join(str(step.multiplications) for step in cheap.steps)
    return Question(
        f"Now A is {a}, B is {b} and C is {c}. How many multiplications does the cheaper order of "
        "computing ABC take?",
        cheap.multiplications,
        f"A(BC) takes {steps} = {cheap.multiplications}, while (AB)C takes "
        f"{costly.multiplications:,}.",
        hint=(
            "An m × n matrix times an n × p matrix takes m × n × p multiplications. Add up both "
            "steps of each order."
        ),
    )


LESSON = Lesson(
    title="The order of contraction",
    short_title="Order",
    text=r"""
        A network's diagram says what to compute, but not in which order. A computer merges two
        nodes at a time, and every order gives the **same result**. But some orders cost far more
        than others.

        Merging two nodes takes one multiplication for every combination of their indices' values.
        So the step's **cost** is the product of those indices' sizes, with a shared index counted
        once. Indices that are not summed stay on the merged node, and raise the cost of later
        steps.

        A good contraction order keeps the steps cheap and the intermediate tensors small. The best
        order depends on the indices' sizes, and is hard to find in a large network. A bad order may
        need more memory than any computer has.

        With a good contraction order, you can compute with a tensor train without building the vast
        tensor that it represents.
    """,
    try_this="Switch the **Order**. Then drag **Columns of C** down to 1, which makes C a vector.",
    view=_view,
    prediction=Choice(
        "Now (AB)C is the cheaper. Which will be, once C is a single column?",
        {
            "A(BC)": "BC is then a vector, so no step multiplies two matrices.",
            "Still (AB)C": (
                "The best contraction order depends on the matrices' sizes, and not on the "
                "diagram alone."
            ),
            "They will cost the same": (
                "Both orders give the same result, but computing AB alone costs more than "
                "computing all of A(BC)."
            ),
        },
    ),
    question=_question,
    idea=Choice(
        "What does a better order of contraction change?",
        {
            "The time and the memory": (
                "A different contraction order only regroups the sums, so the result is the same "
                "apart from rounding."
            ),
            "The accuracy, as it leaves out small terms": (
                "No order of contraction leaves anything out. Dropping small terms is what a "
                "decomposition does."
            ),
            "The result, since AB is not BA": (
                "The matrices stay in the sequence A, B, C. Only the brackets move."
            ),
        },
    ),
)
