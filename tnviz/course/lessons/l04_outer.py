"""A tensor from three vectors."""

from typing import Any

from tnviz._support.palette import BLUE, GREEN, GREY, MODES, ORANGE
from tnviz._support.types import Floats
from tnviz._support.wording import number_text, shape_text
from tnviz.course.blocks import outer, typed_vector
from tnviz.course.figures import (
    entry_numbers,
    grid,
    interleaved,
    place_of,
    place_text,
    readout,
)
from tnviz.course.lesson import Choice, Lesson, LessonControls, LessonView, Link, Pick, Question
from tnviz.course.materials import Materials
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.kinds import Group
from tnviz.plot.spec.layout import bold, column, line, remark, row, tile
from tnviz.scripts.calls import Code, Step, Variable

_START = {"a": "1, 1, 1", "b": "1, 2, 3", "c": "1, 10, 100"}
_STEPS = {"1": "a", "2": "a ∘ b", "3": "a ∘ b ∘ c"}
_TERMS = (r"\blue{\mathbf a}", r"\orange{\mathbf b}", r"\green{\mathbf c}")
_ENTRIES = (r"\blue{a_i}", r"\orange{b_j}", r"\green{c_k}")
_INDICES = (r"\blue{i}", r"\orange{j}", r"\green{k}")


def _view(controls: LessonControls, _materials: Materials) -> LessonView:
    texts = {
        name: controls.text_input(name, f"Vector {name}", start) for name, start in _START.items()
    }
    count = int(controls.switch("step", "Build up", _STEPS, "3"))
    typed = {name: typed_vector(name, text) for name, text in texts.items()}
    vectors = list(typed.values())[:count]
    x = outer(*vectors)
    picked = controls.picked("entry", x.size, -1)

    place = place_of(picked, x.shape)
    stored = sum(x.shape)
    product = r" \circ ".join(_TERMS[:count])
    indices = "".join(_INDICES[:count])
    entries = r"\,".join(_ENTRIES[:count])
    return LessonView(
        formula=f"({product})_{{{indices}}} = {entries}",
        figure=column(
            "stack roomy",
            *_stages(vectors),
            _arithmetic(vectors, place),
            remark(f"{stored} numbers in the vectors give {x.size} entries.", "centred"),
        ),
        link=Link(
            "compare",
            "Recover the three vectors of a larger outer product",
            {"tensor": "planted", "planted": 1, "noise": 0, "cpd": 1, "view": "inside"},
        ),
        steps=_script(vectors, place),
        results={"shape": x.shape, "entry": x[place], "numbers_stored": stored},
        arrays={**typed, "X": x},
        picked=picked,
        pick=Pick("entry"),
    )


def _stages(vectors: list[Floats]) -> list[Figure]:
    """Show how the product is built. The entries of its last stage are buttons."""
    x = outer(*vectors)
    picks = entry_numbers(x.shape)
    if len(vectors) == 1:
        return [tile(grid(x[:, None], BLUE, picks), bold("a", BLUE), "a vector")]
    a, b = vectors[:2]
    matrix = grid(outer(a, b), GREY, picks if len(vectors) == 2 else None)
    cells = [line(""), grid(b, ORANGE), grid(a[:, None], BLUE), matrix]
    times_table = tile(Group(2, cells, "times-table"), "a ∘ b", "each a times each b")
    if len(vectors) == 2:
        return [times_table]
    slices = []
    for index, weight in enumerate(vectors[2]):
        entries = grid(x[..., index], GREY, picks[..., index])
        slices.append(tile(entries, bold(f"× {_text(weight)}", GREEN), f"slice {index + 1}"))
    return [times_table, row("stage behind", *slices)]


def _arithmetic(vectors: list[Floats], place: tuple[int, ...]) -> Figure:
    values = [vector[index] for vector, index in zip(vectors, place, strict=True)]
    factors = (bold(_text(value), colour) for value, colour in zip(values, MODES, strict=False))
    result = f" = {_text(outer(*vectors)[place])}" if len(vectors) > 1 else ""
    return readout(f"Entry {place_text(place)} is ", *interleaved(factors, " × "), result)


def _script(vectors: list[Floats], place: tuple[int, ...]) -> list[Step | Variable[Any]]:
    variables: list[Variable[Any]] = [
        Variable(name, Code("np.array($entries)", entries=vector))
        for name, vector in zip(_START, vectors, strict=False)
    ]
    printing = Step(
        """
        x = np.einsum($einsum, $vectors)
        print(f"{x[$place]:zg}", "is one of", x.size)
        """,
        einsum=",".join("ijk"[: len(vectors)]),
        vectors=Code(", ".join(variable.name for variable in variables)),
        place=Code(", ".join(map(str, place))),
    )
    return [*variables, printing]


def _text(value: float) -> str:
    return number_text(float(value), "z.6g")


def _question(_materials: Materials) -> Question:
    vectors = [typed_vector(name, text) for name, text in _START.items()]
    total = float(outer(*vectors).sum())
    sums = shape_text(round(vector.sum()) for vector in vectors)
    return Question(
        "Take a = ({a}), b = ({b}) and c = ({c}), as after Reset. ".format(**_START)
        + "What do all 27 entries of their outer product add up to? There is a short cut.",
        total,
        "Every entry is a product, so the total is the product of the three vectors' sums: "
        f"{sums} = {total:,.0f}. Many calculations on a rank-1 tensor need only its vectors.",
        hint="Add up the first slice. The other slices are multiples of the first.",
    )


LESSON = Lesson(
    title="The outer product",
    short_title="Outer product",
    text=r"""
        The **outer product** builds a large array from small ones. Multiply a vector
        $\blue{\mathbf a}$ by each entry of a vector $\orange{\mathbf b}$ in turn, and you have a
        times table: the matrix $\blue{\mathbf a} \circ \orange{\mathbf b}$, also written
        $\blue{\mathbf a}\orange{\mathbf b}^{\mathsf T}$.

        Now multiply that whole matrix by each entry of a third vector, $\green{\mathbf c}$. The
        scaled copies are the slices of a tensor of order 3. Click any entry to see the three
        numbers multiplied to make it.

        A tensor that is one outer product has **rank 1**. Its **slices all share one pattern**, the
        matrix $\blue{\mathbf a} \circ \orange{\mathbf b}$. The vector $\green{\mathbf c}$ says only
        how strongly each slice shows that pattern. Lesson 10 uses shared patterns to find what
        faces have in common.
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
                "A column of zeros would come from a zero in b. Each entry of c scales a whole "
                "slice."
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
                "All slices share one matrix, and the third vector gives that matrix's scale in "
                "each slice."
            ),
            "It has only one mode, so it is really a vector": (
                "A vector has order 1. The rank counts outer products, and the order counts modes."
            ),
            "Its slices are all equal to one another": (
                "The slices are equal only if the entries of c are equal. In general each slice "
                "has its own scale."
            ),
        },
    ),
    offline={"a": ["1, 2", "2, 0, -1"], "b": ["1, -1"], "c": ["1, 0, -1", "1, 1", "3, 2, 1, 0"]},
)
