"""Two decompositions with a core, as ways to compress a photograph."""

import numpy as np

from tnviz._support.palette import MODES, VIOLET
from tnviz._support.types import Floats
from tnviz._support.wording import shape_text
from tnviz.course.figures import matrix_picture
from tnviz.course.lesson import Choice, Lesson, LessonControls, LessonView, Link, Question
from tnviz.course.materials import Materials
from tnviz.data.bundled import PHOTO_CREDIT
from tnviz.decompositions.base.fit import Fit
from tnviz.decompositions.methods import METHODS
from tnviz.decompositions.solvers.linalg import unfold
from tnviz.experiments.budget import FitSpec, budget_for
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.kinds import Picture
from tnviz.plot.spec.layout import bold, column, line, operator, remark, row, tile
from tnviz.scripts import steps
from tnviz.scripts.calls import Variable

_FORMULAS = {
    "tucker": r"\underline{\mathbf X} \approx \violet{\underline{\mathbf G}} \times_1 "
    r"\blue{\mathbf A} \times_2 \orange{\mathbf B} \times_3 \green{\mathbf C}",
    "tt": r"x_{ijk} \approx \sum_{p,\,q} \blue{a_{ip}}\; \orange{b_{pjq}}\; \green{c_{qk}}",
}
_COLOURS = dict(zip("GABC", (VIOLET, *MODES), strict=True))
_ASKED = (10, 10, 3)
_PRINTING = 'print(f"{fit.n_parameters:,} numbers, error {fit.error:.3f}")'
_ONE_COLOUR = (
    "At rank 1 in space, the core has room for only one colour, so the rank in colour is 1 too."
)


def _view(controls: LessonControls, materials: Materials) -> LessonView:
    labels = {name: METHODS[name].fit.label for name in _FORMULAS}
    method = controls.switch("method", "Decomposition", labels, "tucker")
    rank = controls.slider("rank", "Rank in space", 16, 1, 48)
    is_single = method == "tucker" and rank == 1  # its core then has room for one colour only
    if is_single:
        colours = controls.hidden("colours", range(1, 4), 3)
    else:
        colours = controls.slider("colours", "Rank in colour", 3, 1, 3)
    photo = materials.bundled("photo")
    asked = (rank, rank, colours) if method == "tucker" else (rank, colours)
    spec = FitSpec(method, METHODS[method].possible(asked, photo.shape))
    fit = materials.fitted(photo, spec).fit

    network = fit.to_network()
    tiles = [_piece(name, network.core(name)) for name in network.topology]
    if method == "tt":
        first, middle, last = tiles
        tiles = [first, line("coupling", "p"), middle, line("coupling", "q"), last]
    fitting = steps.fitting(Variable("x", steps.photo()), spec)
    return LessonView(
        formula=_FORMULAS[method],
        figure=column(
            "stack",
            _beside_the_original(photo.values, fit),
            row("stage close", *tiles),
            remark(_ONE_COLOUR) if is_single else None,
            remark(f"Photograph: {PHOTO_CREDIT}", "centred"),
        ),
        link=Link(
            "compare",
            "Compare this fit with the other decompositions",
            {
                "tensor": "photo",
                method: ",".join(map(str, spec.ranks)),
                "budget": budget_for(fit.n_parameters, photo.shape),
            },
        ),
        steps=[Variable("fit", fitting, then=_PRINTING)],
        results={"ranks": spec.ranks, "parameters": fit.n_parameters, "error": fit.error},
        arrays=fit.arrays,
    )


def _beside_the_original(x: Floats, fit: Fit) -> Figure:
    return row(
        "stage close",
        tile(Picture(x, 310, "A photograph"), "Original", f"{x.size:,} numbers"),
        operator("≈"),
        tile(
            Picture(fit.to_tensor(), 310, "The rebuilt photograph"),
            f"{x.size / fit.n_parameters:.1f} times smaller",
            f"{fit.n_parameters:,} numbers, error {fit.error:.3f}",
        ),
    )


def _piece(name: str, values: Floats) -> Figure:
    matrix = unfold(values, 0, "F")
    if len(matrix) > matrix.shape[1]:
        matrix = matrix.T  # lying down, to save room
    width, height = np.clip([1.2 * matrix.shape[1], 2 * len(matrix)], 30, 380).astype(int).tolist()
    picture = matrix_picture(matrix, _COLOURS[name], width, height, f"The piece {name}")
    return tile(picture, bold(name, _COLOURS[name]), shape_text(values.shape))


def _question(materials: Materials) -> Question:
    photo = materials.bundled("photo")
    fit = materials.fitted(photo, FitSpec("tucker", _ASKED)).fit
    factors = " + ".join(f"{factor.size:,}" for factor in fit.factors)
    return Question(
        f"The photograph is {shape_text(photo.shape)}. How many numbers does a Tucker fit with a "
        f"core of {shape_text(_ASKED)} store?",
        fit.n_parameters,
        f"The core has {np.prod(_ASKED)} numbers, and the factors have {factors}. That makes "
        f"{fit.n_parameters:,}.",
        hint=(
            "Count the entries of the core and of the three factor matrices. Those matrices have "
            "10, 10 and 3 columns."
        ),
    )


LESSON = Lesson(
    title="Tucker and the tensor train",
    short_title="Tucker",
    text=r"""
        The **Tucker decomposition** shrinks each mode separately. Factor $\blue{\mathbf A}$ holds a
        few top-to-bottom patterns, $\orange{\mathbf B}$ a few left-to-right patterns and
        $\green{\mathbf C}$ a few colours; the **ranks** count these patterns and colours. The small
        **core** $\violet{\underline{\mathbf G}}$ gives a weight to each combination of patterns and
        colour. Three mode products expand the core to the photograph's size. A CPD is a Tucker
        decomposition with a diagonal core.

        Tucker's core has as many modes as the tensor, so its size grows exponentially with the
        order. The **tensor train** has no central core. Each mode gets one small tensor, coupled to
        its neighbours by summed indices, here $p$ and $q$. These tensors have at most three
        indices, so storage grows only linearly with the order.

        The fitted model's arrays appear below the photograph. Each array is unfolded and has its
        own colour scale.
    """,
    try_this="Set the **rank in colour** to 1. Then find the lowest rank in space at which you "
    "still see a pagoda.",
    view=_view,
    prediction=Choice(
        "You will lower the rank in colour from 3 to 1. What will the photograph be like?",
        {
            "One tint, lighter and darker": (
                "Every pixel becomes a multiple of one colour, which is close to the photograph's "
                "mean colour."
            ),
            "Only its red plane": (
                "The one colour that is kept is the best mix of red, green and blue, and not red "
                "alone."
            ),
            "Blurred, but in all its colours": (
                "Blur comes from low ranks in the height and width modes. The rank in colour "
                "limits only the colour mode."
            ),
        },
    ),
    question=_question,
    idea=Choice(
        "Why use a train, and not Tucker, for a tensor of order 20?",
        {
            "Tucker's core would have order 20 too": (
                "Even at rank 3, Tucker's core holds 3²⁰ numbers. Each core of a tensor train has "
                "order 3 at most."
            ),
            "Tucker is defined only for order 3": (
                "Tucker is defined for any order, with one factor for each mode."
            ),
            "A train has the lower error at any given size": (
                "Neither model always has the lower error. The winner depends on the data, as the "
                "Compare page shows."
            ),
        },
    ),
    offline={"rank": (1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 24, 32, 48)},
)
