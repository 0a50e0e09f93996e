"""Two decompositions with a core, as ways to compress a photograph."""

import numpy as np

from tnviz.checks import Floats, shape_text
from tnviz.comparison.fits import Choice, budget_for, fitted
from tnviz.comparison.methods import METHODS
from tnviz.data.tensors import PHOTO_CREDIT
from tnviz.decompositions.linalg import unfold
from tnviz.exports import tensors
from tnviz.exports.compare.shared import call_code, factors_of
from tnviz.figures.boards import img, tile
from tnviz.figures.compare.columns import fit_diagram
from tnviz.figures.images import plain
from tnviz.figures.markup import Markup, div
from tnviz.figures.palette import MODES, VIOLET
from tnviz.figures.sheets import Pictures, Tile
from tnviz.figures.teaching.numbers import coloured
from tnviz.figures.teaching.pictures import matrix_picture
from tnviz.ui.datasets import bundled
from tnviz.ui.lessons.kit import Knobs, Lesson, Link, Question, Scene

_FORMULAS = {
    "tucker": r"\underline{\mathbf X} \approx \violet{\underline{\mathbf G}} \times_1 "
    r"\blue{\mathbf A} \times_2 \orange{\mathbf B} \times_3 \green{\mathbf C}",
    "tt": r"x_{ijk} \approx \sum_{p,\,q} \blue{a_{ip}}\; \orange{b_{pjq}}\; \green{c_{qk}}",
}
_COLOURS = dict(zip("GABC", (VIOLET, *MODES), strict=True))
_ASKED = (10, 10, 3)


def _scene(knobs: Knobs) -> Scene:
    method = knobs.switch(
        "method", "Decomposition", {name: METHODS[name].label for name in _FORMULAS}, "tucker"
    )
    rank = knobs.slider("rank", "Rank in space", 16, 1, 48)
    colours = knobs.slider("colours", "Rank in colour", 3, 1, 3)
    photo = bundled("photo")
    asked = (rank, rank, colours) if method == "tucker" else (rank, colours)
    choice = Choice(method, METHODS[method].possible(asked, photo.shape))
    result = fitted(photo, choice)
    fit, x = result.fit, photo.values

    tiles = [_piece(name, fit.to_network().core(name)) for name in fit.to_network().topology]
    if method == "tt":
        first, middle, last = tiles
        tiles = [first, div("coupling", "p"), middle, div("coupling", "q"), last]
    rebuilt = fit.to_tensor()
    facts = f"{fit.n_parameters:,} numbers, error {fit.error:.3f}"
    pair = (
        tile(img(plain(x), 310, "A photograph"), "Original", f"{x.size:,} numbers"),
        div("operator", "≈"),
        tile(
            img(plain(rebuilt), 310, "The rebuilt photograph"),
            f"{x.size / fit.n_parameters:.1f} times smaller",
            facts,
        ),
    )
    printing = 'print(f"{fit.n_parameters:,} numbers, error {fit.error:.3f}")'
    return Scene(
        formula=_FORMULAS[method],
        figure=div(
            "stack",
            div("stage close", *pair),
            div("stage close", *tiles),
            div("remark centred", f"Photograph: {PHOTO_CREDIT}"),
        ),
        link=Link(
            "compare",
            "Set this fit beside the other decompositions",
            {
                "tensor": "photo",
                method: ",".join(map(str, choice.ranks)),
                "budget": budget_for(fit.n_parameters, photo.shape),
            },
        ),
        code="\n".join([tensors.BUNDLED["photo"], f"fit = {call_code(choice)}", printing]),
        results={"ranks": choice.ranks, "parameters": fit.n_parameters, "error": fit.error},
        arrays=factors_of(result),
        figures={
            "The photograph and its fit": lambda: Pictures(
                [[Tile(x, "Original"), Tile(rebuilt, facts)]]
            ),
            "The network": fit_diagram(result),
        },
    )


def _piece(name: str, values: Floats) -> Markup:
    matrix = unfold(values, 0, "F")
    matrix = matrix.T if len(matrix) > matrix.shape[1] else matrix  # lying down, to save room
    width, height = np.clip([1.2 * matrix.shape[1], 2 * len(matrix)], 30, 380).astype(int).tolist()
    picture = matrix_picture(matrix, _COLOURS[name], width, height, f"The piece {name}")
    return tile(picture, coloured(name, _COLOURS[name]), shape_text(values.shape))


def _question() -> Question:
    photo = bundled("photo")
    fit = fitted(photo, Choice("tucker", _ASKED)).fit
    factors = " + ".join(f"{factor.size:,}" for factor in fit.factors)
    return Question(
        f"The photograph is {shape_text(photo.shape)}. How many numbers does a Tucker fit with a "
        f"core of {shape_text(_ASKED)} store?",
        fit.n_parameters,
        f"The core has {np.prod(_ASKED)}, and the factors {factors}. That makes "
        f"{fit.n_parameters:,}.",
        hint="Count the core, and three factors of 10, 10 and 3 columns.",
    )


LESSON = Lesson(
    title="Tucker and the tensor train",
    short_title="Tucker",
    text=r"""
        The **Tucker decomposition** shrinks each mode separately. $\blue{\mathbf A}$ holds a few
        top-to-bottom patterns, $\orange{\mathbf B}$ a few left-to-right ones and $\green{\mathbf
        C}$ a few colours; its **ranks** say how many. The small **core**
        $\violet{\underline{\mathbf G}}$ says how much of each combination the photograph has. Three
        mode products blow it up again. A CPD is the case in which the core is diagonal.

        The core has the tensor's order, so with many modes the curse returns. The **tensor train**
        has no central core. Each mode gets one carriage, coupled to its neighbours by the summed
        indices $p$ and $q$. No carriage has more than three indices, so the cost grows in step with
        the order.

        Below the photograph is everything that the fit stores, each piece unfolded and on a scale
        of its own.
    """,
    try_this="Set the **rank in colour** to 1. Then find the lowest rank in space at which you "
    "still see a pagoda.",
    scene=_scene,
    question=_question,
)
