"""Why the order of contraction matters."""

from tnviz import plot
from tnviz._support.palette import ORANGE
from tnviz._support.wording import shape_text
from tnviz.course.figures import readout
from tnviz.course.lesson import Choice, Lesson, LessonControls, LessonView, Link, Question
from tnviz.networks.plans import Plan, contraction
from tnviz.plot.spec.layout import column, remark, row
from tnviz.scripts.lines import lines

_EINSUM, _SIZES = "ij,jk,kl->il", (10, 100, 5)
_ORDERS = {"left": ("(AB)C", "j", [(0, 1), (0, 1)]), "right": ("A(BC)", "k", [(1, 2), (0, 1)])}
_PLACES = {"A": (0, 0), "B": (170, 0), "C": (340, 0)}


def _plans(*sizes: int) -> dict[str, Plan]:
    shapes = [sizes[at : at + 2] for at in range(3)]
    return {name: contraction(_EINSUM, *shapes, order=own) for name, _, own in _ORDERS.values()}


def _view(controls: LessonControls) -> LessonView:
    first = controls.switch("first", "Order", {key: own[0] for key, own in _ORDERS.items()}, "left")
    size = int(controls.select_slider("size", "Columns of C", (1, 2, 3, 4, 5, 10, 20, 50), 50))
    (name, bond, order), plans = _ORDERS[first], _plans(*_SIZES, size)
    plan, (one, two) = plans[name], plans[name].steps
    costs = " + ".join(f"{step.multiplications:,}" for step in plan.steps)
    made = (
        f"The orange bond goes first and makes {shape_text(one.shape)}. Then comes the result, "
        f"{shape_text(two.shape)}."
    )
    code = f"""
        plan = tnviz.contraction("{_EINSUM}", *{plan.shapes}, order={order})
        print(f"{{plan.multiplications:,}} multiplications")
    """
    sizes = ",".join(f"{index} {each}" for index, each in plan.sizes.items())
    pairs = ",".join(f"{a}-{b}" for a, b in order)
    return LessonView(
        formula=r"(\mathbf A \mathbf B)\, \mathbf C = \mathbf A\, (\mathbf B \mathbf C)",
        figure=column(
            "stack roomy",
            row("stage", plot.einsum(plan, _PLACES).recoloured([bond], ORANGE)),
            remark(made),
            readout(f"{name} takes {costs} = {plan.multiplications:,} multiplications."),
            row("scores", plot.costs(plans)),
        ),
        link=Link(
            "draw",
            "Contract this network, or a larger one, by hand",
            {"network": _EINSUM, "sizes": sizes, "view": "contract", "order": pairs},
        ),
        code=lines(code),
        results={"multiplications": plan.multiplications, "largest": plan.largest},
        arrays={"order": plan.order, "multiplications": [s.multiplications for s in plan.steps]},
    )


def _question() -> Question:
    sizes = (20, 2, 30, 4)
    dear, cheap = _plans(*sizes).values()
    a, b, c = map(shape_text, cheap.shapes)
    steps = " + ".join(str(step.multiplications) for step in cheap.steps)
    return Question(
        f"Now A is {a}, B is {b} and C is {c}. How many multiplications does the cheaper order "
        "take?",
        cheap.multiplications,
        f"A(BC) takes {steps} = {cheap.multiplications}, while (AB)C takes "
        f"{dear.multiplications:,}.",
        hint="An m × n matrix times an n × p one takes m × n × p. Add up both steps of each order.",
    )


LESSON = Lesson(
    title="The order of contraction",
    short_title="Order",
    text=r"""
        A diagram says what to compute, but not in which order. A computer merges two nodes at a
        time, and every order gives the **same result**. Their costs can be far apart.

        One step takes a multiplication for every combination of the indices on its two nodes. So
        its **cost** is the product of all their sizes, with a shared index counted once. It leaves
        a new node with the indices that were not summed, and later steps pay for those.

        A good order therefore keeps each step, and the nodes on the way, small.
        Which order that is depends on the sizes. With many nodes, the best is hard to find, and a
        bad one may not fit in any memory. This is what makes networks useful: a train stands for a
        vast tensor, and a good order never has to build it.
    """,
    try_this="Switch the **Order**. Then drag **Columns of C** down to 1, which makes C a vector.",
    view=_view,
    prediction=Choice(
        "Now (AB)C is the cheaper. Which will be, once C is a single column?",
        {
            "A(BC)": "BC is then a vector, so no step multiplies two matrices.",
            "Still (AB)C": "The best order depends on the sizes, and not on the diagram alone.",
            "They will cost the same": (
                "They give the same result, but AB alone costs more than all of A(BC)."
            ),
        },
    ),
    question=_question,
    idea=Choice(
        "What does a better order of contraction change?",
        {
            "The time and the memory": (
                "The sums are only regrouped, so the result is the same but for rounding."
            ),
            "The accuracy, as it leaves out small terms": (
                "Nothing is left out. That would be a decomposition, and not an order."
            ),
            "The result, since AB is not BA": (
                "The factors keep their places. Only the brackets move."
            ),
        },
    ),
)
