"""A tensor as a matrix of its fibres, and a matrix applied to every fibre."""

import numpy as np

from tnviz.checks import Floats, shape_text
from tnviz.course.blocks import SHAPE, counting_block, mode_matrix, part_through
from tnviz.data.tensors import PHOTO_CREDIT
from tnviz.decompositions.linalg import mode_product, unfold
from tnviz.exports import tensors
from tnviz.exports.code import block
from tnviz.figures.boards import img, tile
from tnviz.figures.images import plain, tinted
from tnviz.figures.markup import Markup, div
from tnviz.figures.palette import GREY, MODES, VIOLET
from tnviz.figures.sheets import Pictures, Tile
from tnviz.figures.teaching.numbers import cubes, entry_numbers, grid, place_text
from tnviz.figures.teaching.pictures import framed
from tnviz.ui.datasets import bundled
from tnviz.ui.lessons.kit import Knobs, Lesson, Link, Question, Scene

_ORDERS = {"F": "Column-major", "C": "Row-major"}
_MATRICES = {"reverse": "Reverse", "blur": "Blur", "shrink": "Shrink"}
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


def _scene(knobs: Knobs) -> Scene:
    n = int(knobs.switch("mode", "Mode n", {each: each for each in "123"}, "1"))
    order = knobs.switch("order", "Order of the columns", _ORDERS, "F")
    kind = knobs.switch("matrix", "Matrix M", _MATRICES, "blur")
    x, mode = counting_block(), n - 1
    picked = knobs.picked("entry", x.size, 4)

    place = [int(at) for at in np.unravel_index(picked, SHAPE)]
    colours = np.full(SHAPE, GREY)
    colours[part_through(place, {mode})] = MODES[mode]
    matrix, tints = unfold(x, mode, order), unfold(colours, mode, order)
    picks = unfold(entry_numbers(SHAPE), mode, order)
    row, column = np.argwhere(picks == picked)[0] + 1
    landing = f"Entry {place_text(place)} lands in row {row}, column {column}"
    unfolded = tile(
        grid(matrix, tints, picks), f"Mode-{n} unfolding: {shape_text(matrix.shape)}", landing
    )

    photo = bundled("photo").values
    m = mode_matrix(kind, photo.shape[mode])
    y = mode_product(photo, m, mode)
    sub = rf"\{('blue', 'orange', 'green')[mode]}{{{n}}}"
    code = f"""
        block = np.arange(1, 25).reshape({SHAPE}, order="F")
        print(np.moveaxis(block, {mode}, 0).reshape({SHAPE[mode]}, -1, order="{order}"))
    """
    applying = f"""
        m = m / m.sum(axis=1, keepdims=True)
        y = np.moveaxis(np.tensordot(m, x, (1, {mode})), 0, {mode})
        print(x.shape, "becomes", y.shape)
    """
    return Scene(
        formula=_FORMULA.replace("#", sub),
        figure=div(
            "stack",
            div("stage narrow downward", cubes(x, colours, 42), div("operator", "→"), unfolded),
            _product(photo, m, y, mode),
            div("remark centred", f"Photograph: {PHOTO_CREDIT}"),
        ),
        link=Link(
            "compare",
            "See the mode products that rebuild this photograph",
            {"tensor": "photo", "view": "inside", "fit": "tucker"},
        ),
        code="\n".join(
            [
                block(code),
                "",
                tensors.BUNDLED["photo"],
                f"size = x.shape[{mode}]",
                _MAKING[kind],
                block(applying),
            ]
        ),
        results={"row": row, "column": column, "product_shape": y.shape},
        arrays={"block": x, "unfolding": matrix, "X": photo, "M": m, "Y": y},
        figures={
            "The unfolding": lambda: Pictures.of_numbers(matrix),
            "The product": lambda: Pictures(
                [[Tile(photo, "X"), Tile(y, f"Y, {shape_text(y.shape)}")]]
            ),
        },
        picked=picked,
        on_pick=lambda value: knobs.set("entry", value),
    )


def _product(photo: Floats, m: Floats, y: Floats, mode: int) -> Markup:
    weights = img(tinted(m / m.max(), VIOLET), 96, "The matrix M")
    return div(
        "stage close",
        tile(img(plain(photo), 192, "A photograph"), "X", shape_text(photo.shape)),
        div("operator", f"×{'₁₂₃'[mode]}"),
        tile(
            grid(m.round(2), VIOLET) if len(m) <= 3 else framed(weights, VIOLET),
            "M",
            shape_text(m.shape),
        ),
        div("operator", "="),
        tile(img(plain(y), round(1.2 * y.shape[1]), "The product"), "Y", shape_text(y.shape)),
    )


def _question() -> Question:
    numbers, place = entry_numbers(SHAPE), (1, 2, 1)
    by_columns, by_rows = (
        int(np.argwhere(unfold(numbers, 0, order) == numbers[place])[0, 1]) + 1 for order in "FC"
    )
    return Question(
        f"In which column of the row-major mode-1 unfolding does entry {place_text(place)} land?",
        by_rows,
        rf"Row-major lets $\green{{k}}$ change fastest, so the column is "
        rf"$(\orange{{j}} - 1)\,\green{{K}} + \green{{k}}$ = {by_rows}. "
        f"Column-major would put it in column {by_columns}.",
        hint="Choose mode 1 and Row-major, and find the number 20.",
    )


LESSON = Lesson(
    title="Unfolding and the mode-n product",
    short_title="Unfolding",
    text=r"""
        To use matrix tools on a tensor, **unfold** it: stand all the fibres of mode $n$ side by
        side, as the columns of a matrix $\mathbf X_{(n)}$. The coloured fibre is one such column.
        Point at any number to find it in both places.

        The columns can come in two orders. **Column-major**, as in MATLAB, lets the earlier index
        change fastest. **Row-major**, as in NumPy and TensorLy, lets the later one. Either works,
        if you fold back the way you unfolded.

        The **mode-$n$ product** multiplies every mode-$n$ fibre by a matrix $\violet{\mathbf M}$.
        It is an ordinary product with the unfolding, folded back. On the photograph, mode 1 acts on
        each column of pixels, mode 2 on each row and mode 3 on each pixel's colour. A wide
        $\violet{\mathbf M}$ shortens its mode and leaves the others alone.
    """,
    try_this="Choose **Reverse**, and guess what mode **3** will do to the photograph before you "
    "click it.",
    scene=_scene,
    question=_question,
)
