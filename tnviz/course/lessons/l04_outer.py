"""A tensor from three vectors."""

import numpy as np

from tnviz._support.palette import BLUE, GREEN, GREY, MODES, ORANGE
from tnviz._support.wording import number_text, shape_text
from tnviz.course.blocks import outer, typed_vector
from tnviz.course.figures import (
    entry_numbers,
    grid,
    place_text,
    readout,
)
from tnviz.course.lesson import Choice, Lesson, LessonControls, LessonView, Link, Pick, Question
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.kinds import Group
from tnviz.plot.spec.layout import bold, column, line, remark, row, tile
from tnviz.scripts.lines import lines

_START = {"a": "1, 1, 1", "b": "1, 2, 3", "c": "1, 10, 100"}
_STEPS = {"1": "a", "2": "a ∘ b", "3": "a ∘ b ∘ c"}
_TERMS = (r"\blue{\mathbf a}", r"\orange{\mathbf b}", r"\green{\mathbf c}")
_ENTRIES = (r"\blue{a_i}", r"\orange{b_j}", r"\green{c_k}")
_INDICES = (r"\blue{i}", r"\orange{j}", r"\green{k}")


def _view(controls: LessonControls) -> LessonView:
    texts = {
        name: controls.text_input(name, f"Vector {name}", start) for name, start in _START.items()
    }
    count = int(controls.switch("step", "Build up", _STEPS, "3"))
    a, b, c = vectors = [typed_vector(name, text) for name, text in texts.items()]
    x = outer(*vectors[:count])
    picks = entry_numbers(x.shape)
    picked = controls.picked("entry", x.size, -1)

    rows: list[Figure] = []
    if count == 1:
        rows.append(tile(grid(a[:, None], BLUE, picks), bold("a", BLUE), "a vector"))
    else:
        matrix = grid(outer(a, b), GREY, picks if count == 2 else None)
        products = Group(
            2, [line(""), grid(b, ORANGE), grid(a[:, None], BLUE), matrix], "times-table"
        )
        rows.append(tile(products, "a ∘ b", "each a times each b"))
    if count == 3:
        slices = (
            tile(
                grid(x[..., at], GREY, picks[..., at]),
                bold(f"× {_text(weight)}", GREEN),
                f"slice {at + 1}",
            )
            for at, weight in enumerate(c)
        )
        rows.append(row("stage behind", *slices))

    place = tuple(int(at) for at in np.unravel_index(picked, x.shape))
    factors = (
        bold(_text(v[at]), colour) for v, at, colour in zip(vectors, place, MODES, strict=False)
    )
    product = [part for factor in factors for part in (" × ", factor)][1:]
    stored = sum(x.shape)
    rows.append(
        readout(f"Entry {place_text(place)} is ", *product, f" = {_text(x[place])}" * (count > 1))
    )
    rows.append(remark(f"{stored} numbers give {x.size} entries.", "centred"))
    given = "\n".join(
        f"{n} = np.array({v.tolist()})" for n, v in zip("abc"[:count], vectors, strict=False)
    )
    printing = f"""
        x = np.einsum("{",".join("ijk"[:count])}", {", ".join("abc"[:count])})
        print(f"{{x[{", ".join(map(str, place))}]:zg}}", "is one of", x.size)
    """
    circle = r" \circ "
    return LessonView(
        formula=rf"({circle.join(_TERMS[:count])})_{{{''.join(_INDICES[:count])}}} = "
        + r"\,".join(_ENTRIES[:count]),
        figure=column("stack roomy", *rows),
        link=Link(
            "compare",
            "Recover the three vectors of a larger outer product",
            {"tensor": "planted", "planted": 1, "noise": 0, "cpd": 1, "view": "inside"},
        ),
        code=f"{given}\n{lines(printing)}",
        results={"shape": x.shape, "entry": x[place], "numbers_stored": stored},
        arrays={"a": a, "b": b, "c": c, "X": x},
        picked=picked,
        pick=Pick("entry"),
    )


def _text(value: float) -> str:
    return number_text(float(value), "z.6g")


def _question() -> Question:
    vectors = [typed_vector(name, text) for name, text in _START.items()]
    total = float(outer(*vectors).sum())
    sums = shape_text(round(vector.sum()) for vector in vectors)
    return Question(
        "Take a = ({a}), b = ({b}) and c = ({c}), as after Reset. ".format(**_START)
        + "What do all 27 entries of their outer product add up to? There is a short cut.",
        total,
        f"Every entry is a product, so the sum splits into the vectors' own sums: {sums} = "
        f"{total:,.0f}. Much work on a rank-1 tensor can be done on its vectors alone.",
        hint="Add up the first slice. The others are multiples of it.",
    )


LESSON = Lesson(
    title="The outer product",
    short_title="Outer product",
    text=r"""
        The **outer product** builds a large array from small ones. Start with a vector
        $\blue{\mathbf a}$. Multiply it by each entry of $\orange{\mathbf b}$ in turn, and you have
        a times table: the matrix $\blue{\mathbf a} \circ \orange{\mathbf b}$, also written
        $\blue{\mathbf a}\orange{\mathbf b}^{\mathsf T}$.

        Now multiply that whole matrix by each entry of $\green{\mathbf c}$. The copies are the
        slices of a tensor of order 3. Click any entry to see its three factors.

        A tensor that is one outer product has **rank 1**. Notice how it divides the work. The
        matrix is a pattern that **every slice shares**, and $\green{\mathbf c}$ says only how
        strongly each slice shows it. Lesson 10 uses this division to split faces.
    """,
    try_this="Step through **Build up**. Then set **c** to `1, 0, -1`. What happens to each slice?",
    view=_view,
    prediction=Choice(
        "You will set c to 1, 0, −1. What will the three slices be?",
        {
            "The times table, all zeros, and its negative": (
                "Each entry of c multiplies one whole slice."
            ),
            "Each has a middle column of zeros": (
                "That would be a zero in b. The vector c runs over the slices."
            ),
            "All zeros, as c adds up to zero": (
                "An outer product sums nothing. You are thinking of the inner product."
            ),
        },
    ),
    question=_question,
    idea=Choice(
        "What is true of every tensor of rank 1?",
        {
            "Its slices are multiples of one matrix": (
                "One pattern is shared, and a vector says how strongly each slice shows it."
            ),
            "It has only one mode, so it is really a vector": (
                "That is order 1. The rank counts outer products, and the order counts modes."
            ),
            "Its slices are all equal to one another": (
                "Only if the entries of c are equal. In general each slice has its own scale."
            ),
        },
    ),
    offline={"a": ["1, 2", "2, 0, -1"], "b": ["1, -1"], "c": ["1, 0, -1", "1, 1", "3, 2, 1, 0"]},
)
