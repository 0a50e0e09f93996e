"""A tensor as a matrix of its fibres, and a matrix applied to every fibre."""

import numpy as np

from tnviz._support.palette import GREY, MODES, VIOLET
from tnviz._support.types import Floats
from tnviz._support.wording import shape_text
from tnviz.course.blocks import SHAPE, counting_block, mode_matrix, part_through
from tnviz.course.figures import (
    cubes,
    entry_numbers,
    framed,
    grid,
    numbered_options,
    place_of,
    place_text,
)
from tnviz.course.lesson import Choice, Lesson, LessonControls, LessonView, Link, Pick, Question
from tnviz.course.materials import Materials
from tnviz.data.bundled import PHOTO_CREDIT
from tnviz.decompositions.solvers.linalg import mode_product, unfold
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.kinds import Picture, Scale
from tnviz.plot.spec.layout import column, operator, remark, row, tile
from tnviz.scripts import steps
from tnviz.scripts.calls import Code, Step, Variable

_ORDERS = {"F": "Column-major", "C": "Row-major"}
_MATRICES = {"reverse": "Reverse", "blur": "Blur", "shrink": "Shrink"}
_MODE_COMMANDS = (r"\blue{1}", r"\orange{2}", r"\green{3}")
_FORMULA = (
    r"\underline{\mathbf Y} = \underline{\mathbf X} \times_{#} \violet{\mathbf M}"
    r"\quad\Longleftrightarrow\quad \mathbf Y_{(#)} = \violet{\mathbf M}\, \mathbf X_{(#)}"
)
_MAKING = {
    "reverse": "m = np.eye(size)[::-1]",
    "blur": "m = 1.0 * (abs(np.subtract.outer(range(size), range(size))) <= 7)",
    "shrink": "centres = np.linspace(0, size, 2 * -(-size // 4) + 1)[1::2] - 0.5\n"
    "m = 1.0 * (abs(np.subtract.outer(centres, range(size))) <= 2)",
}


def _view(controls: LessonControls, materials: Materials) -> LessonView:
    mode = int(controls.switch("mode", "Mode n", numbered_options(3), "1")) - 1
    order = controls.switch("order", "Order of the columns", _ORDERS, "F")
    kind = controls.switch("matrix", "Matrix M", _MATRICES, "blur")
    x = counting_block()
    picked = controls.picked("entry", x.size, 4)

    place = place_of(picked, SHAPE)
    colours = np.full(SHAPE, GREY)
    colours[part_through(place, {mode})] = MODES[mode]
    matrix = unfold(x, mode, order)
    picks = unfold(entry_numbers(SHAPE), mode, order)
    down, across = np.argwhere(picks == picked)[0] + 1
    unfolded = tile(
        grid(matrix, unfold(colours, mode, order), picks),
        f"Mode-{mode + 1} unfolding: {shape_text(matrix.shape)}",
        f"Entry {place_text(place)} lands in row {down}, column {across}",
    )

    photo = materials.bundled("photo").values
    m = mode_matrix(kind, photo.shape[mode])
    y = mode_product(photo, m, mode)
    return LessonView(
        formula=_FORMULA.replace("#", _MODE_COMMANDS[mode]),
        figure=column(
            "stack",
            row("stage narrow downward", cubes(x, colours, 42), operator("→"), unfolded),
            _product(photo, m, y, mode),
            remark(f"Photograph: {PHOTO_CREDIT}", "centred"),
        ),
        link=Link(
            "compare",
            "See the mode products that rebuild this photograph",
            {"tensor": "photo", "view": "inside", "fit": "tucker"},
        ),
        steps=_script(mode, order, kind),
        results={"row": down, "column": across, "product_shape": y.shape},
        arrays={"block": x, "unfolding": matrix, "X": photo, "M": m, "Y": y},
        picked=picked,
        pick=Pick("entry"),
    )


def _script(mode: int, order: str, kind: str) -> list[Step]:
    unfolding = Step(
        """
        block = np.arange(1, 25).reshape($shape, order="F")
        print(np.moveaxis(block, $mode, 0).reshape($size, -1, order=$order))
        """,
        shape=SHAPE,
        mode=mode,
        size=SHAPE[mode],
        order=order,
    )
    applying = Step(
        """
        size = $x.shape[$mode]
        $making
        m = m / m.sum(axis=1, keepdims=True)
        y = np.moveaxis(np.tensordot(m, $x, (1, $mode)), 0, $mode)
        print($x.shape, "becomes", y.shape)
        """,
        x=Variable("x", steps.photo()),
        mode=mode,
        making=Code(_MAKING[kind]),
    )
    return [unfolding, applying]


def _product(photo: Floats, m: Floats, y: Floats, mode: int) -> Figure:
    if len(m) <= 3:
        weights = grid(m.round(2), VIOLET)
    else:
        scale = Scale(0, m.max(), VIOLET)
        weights = framed(Picture(m[..., None], 96, "The matrix M", scale), VIOLET)
    return row(
        "stage close",
        tile(Picture(photo, 192, "A photograph"), "X", shape_text(photo.shape)),
        operator(f"×{'₁₂₃'[mode]}"),
        tile(weights, "M", shape_text(m.shape)),
        operator("="),
        tile(Picture(y, round(1.2 * y.shape[1]), "The product"), "Y", shape_text(y.shape)),
    )


def _question(_materials: Materials) -> Question:
    numbers = entry_numbers(SHAPE)
    place = (1, 2, 1)
    by_columns, by_rows = (
        int(np.argwhere(unfold(numbers, 0, order) == numbers[place])[0, 1]) + 1 for order in "FC"
    )
    return Question(
        f"In which column of the row-major mode-1 unfolding does entry {place_text(place)} land?",
        by_rows,
        "In row-major order, index k changes fastest. If mode 3 has size K, the column is (j − 1) "
        f"× K + k = {by_rows}. Column-major would put the entry in column {by_columns}.",
        hint="Choose mode 1 and Row-major, and find the number 20.",
    )


LESSON = Lesson(
    title="Unfolding and the mode-n product",
    short_title="Unfolding",
    text=r"""
        To use matrix tools on a tensor, **unfold** it: make its mode-$n$ fibres the columns of a
        matrix $\mathbf X_{(n)}$. The coloured fibre is one such column. Point at any number to find
        it in both tensor and matrix.

        An unfolding's columns can come in two orders. **Column-major**, as in MATLAB, lets the
        earlier index change fastest. **Row-major**, as in NumPy and TensorLy, lets the later index
        change fastest. Either column order works, if you use the same order to fold the matrix
        back.

        The **mode-$n$ product** multiplies every mode-$n$ fibre by a matrix $\violet{\mathbf M}$.
        To compute it, multiply the unfolding by $\violet{\mathbf M}$ and fold the result back. If
        $\violet{\mathbf M}$ has fewer rows than columns, mode $n$ gets shorter.

        On the photograph, the mode-1 product acts on each column of pixels, and the mode-2 product
        on each row. The mode-3 product acts on each pixel's colour.
    """,
    try_this=(
        "Choose **Reverse**, and guess what mode **3** will do to the photograph. Then click **3**."
    ),
    view=_view,
    prediction=Choice(
        "M will reverse every mode-3 fibre of the photograph. What will that do?",
        {
            "Swap red and blue": (
                "A mode-3 fibre is one pixel's red, green and blue. Reversing it swaps red and "
                "blue, and leaves green in place."
            ),
            "Mirror it": (
                "To mirror the photograph, you would reverse the mode-2 fibres, which are rows of "
                "pixels."
            ),
            "Make it a negative": (
                "Reversing moves values to other places. It does not turn light into dark."
            ),
        },
    ),
    question=_question,
    idea=Choice(
        "A mode-1 product with a 5 × 100 matrix acts on a tensor of 100 × 80 × 3. What comes out?",
        {
            "A tensor of 5 × 80 × 3": (
                "Every mode-1 fibre goes from length 100 to length 5, and the other modes keep "
                "their sizes."
            ),
            "A matrix of 5 × 240, or 5 × (80 · 3)": (
                "That matrix is the result's unfolding. The mode product folds it back into a "
                "tensor."
            ),
            "A matrix of 80 × 3": (
                "A mode goes away only when it is summed against a vector. A product with a "
                "matrix only changes the mode's size."
            ),
        },
    ),
)
