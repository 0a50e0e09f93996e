"""A sum of rank-1 terms, one at a time."""

import numpy as np

from tnviz.checks import counted, shape_text
from tnviz.comparison.fits import Choice, fitted
from tnviz.comparison.ladders import ladder
from tnviz.course.examples import FACES_ON_OFFER, face_group, face_tensor, running_sum
from tnviz.exports import tensors
from tnviz.exports.code import block
from tnviz.figures.boards import img, tile
from tnviz.figures.images import plain, shared_limit, signed
from tnviz.figures.markup import div
from tnviz.figures.palette import MODES
from tnviz.figures.sheets import Pictures, Tile
from tnviz.figures.teaching.charts import vector_chart
from tnviz.figures.teaching.numbers import coloured, readout
from tnviz.ui.datasets import orl
from tnviz.ui.lessons.kit import Knobs, Lesson, Link, Question, Scene

_MOST, _ASKED = 40, 12
_FACE = FACES_ON_OFFER[0]
_MODE_NAMES = ("Row", "Column", "Face")


def _scene(knobs: Knobs) -> Scene:
    count = knobs.slider("terms", "Terms R", 8, 1, _MOST)
    tensor = face_tensor(orl())
    run = running_sum(tensor, _MOST)
    term, error = run.terms[count - 1], run.errors[count - 1]
    vectors = (
        tile(
            vector_chart(factor[:, 0], name, colour), coloured(f"{letter} of term {count}", colour)
        )
        for factor, name, colour, letter in zip(
            term.factors, _MODE_NAMES, MODES, ("a", "b", "λc"), strict=True
        )
    )
    sums, face = run.of_slice(_FACE), tensor.values[..., [_FACE]]
    added = sums[count] - sums[count - 1]
    limit = shared_limit(added, least=1e-3)
    pictures = (
        tile(
            img(plain(sums[count - 1]), 104, "The sum before"), "Before", counted(count - 1, "term")
        ),
        div("operator", "+"),
        tile(
            img(signed(added, limit), 104, "The new term"),
            f"Term {count}",
            f"blue to yellow: ±{limit:g}",
        ),
        div("operator", "="),
        tile(img(plain(sums[count]), 104, "The sum so far"), "So far", counted(count, "term")),
        div("operator", "≈"),
        tile(img(plain(face), 104, "The face"), "The face", f"1 of {tensor.shape[2]}"),
    )
    joint = fitted(tensor, Choice("cpd", (count,))).fit.error
    errors = readout(f"Error over all faces: {error:.3f}. Refitted together: {joint:.3f}.")
    code = f"""
        rest = x
        for _ in range({count}):
            rest = rest - tnviz.cpd(rest, rank=1).to_tensor()
        print(f"one at a time: {{np.linalg.norm(rest) / np.linalg.norm(x):.3f}}")
        print(f"together: {{tnviz.cpd(x, rank={count}).error:.3f}}")
    """
    making = tensors.stacking("tnviz.load_orl()", face_group(orl()).tolist(), tensor.shape)
    tiles = [Tile(sums[at], counted(at, "term")) for at in ladder(count, 7)]
    factors = map(np.hstack, zip(*(each.factors for each in run.terms[:count]), strict=True))
    return Scene(
        formula=rf"\underline{{\mathbf X}} \approx \sum_{{r=1}}^{{{count}}} \lambda_r\;"
        r"\blue{\mathbf a_r} \circ \orange{\mathbf b_r} \circ \green{\mathbf c_r}"
        r" = \llbracket \mathbf\Lambda; \blue{\mathbf A}, \orange{\mathbf B}, \green{\mathbf C}"
        r"\rrbracket",
        figure=div("stack", div("stage close", *vectors), div("stage close", *pictures), errors),
        link=Link(
            "compare",
            f"Watch all {count} being refitted together",
            {"tensor": "group", "data": "orl", "cpd": count, "view": "replay", "at": _FACE + 1},
        ),
        code=f"{making}\n{block(code)}",
        results={"error_one_at_a_time": error, "error_together": joint},
        arrays=dict(zip("ABC", factors, strict=True)),
        figures={"The sum as it grows": lambda: Pictures([[*tiles, Tile(face, "The face")]])},
    )


def _question() -> Question:
    tensor = face_tensor(orl())
    count = sum(term.n_parameters for term in running_sum(tensor, _MOST).terms[:_ASKED])
    return Question(
        f"The tensor is {shape_text(tensor.shape)}. How many numbers do {_ASKED} terms store, "
        r"with each $\lambda_r$ folded into $\green{\mathbf c_r}$?",
        count,
        f"A term has three vectors, so {' + '.join(map(str, tensor.shape))} = {sum(tensor.shape)} "
        f"numbers, and {_ASKED} terms have {count:,}. The tensor has {tensor.values.size:,}.",
        hint="One term stores three vectors. Add their lengths.",
    )


LESSON = Lesson(
    title="The CPD: a sum of simple terms",
    short_title="CPD",
    text=r"""
        One outer product is too simple for real data, so add several. That is the **canonical
        polyadic decomposition**, or CPD. Any tensor is such a sum, and the fewest terms that give
        it exactly are its **rank**.

        This tensor stacks 40 faces. In each term, $\blue{\mathbf a_r}$ runs down the image,
        $\orange{\mathbf b_r}$ across it, and $\green{\mathbf c_r}$ over the faces; $\lambda_r$ is
        its size. Side by side, such vectors form the **factor matrices** $\blue{\mathbf A}$,
        $\orange{\mathbf B}$ and $\green{\mathbf C}$ of the three modes. The criss-cross pattern, or
        plaid, ${\blue{\mathbf a_r}\orange{\mathbf b_r}^{\mathsf T}}$ is a **basis** image common to
        all faces.

        Real data are noisy, so we take few terms and minimise the **error**: the norm of what they
        miss, over the tensor's norm. Here each term fits what the others left. Refitting them all
        together does better.
    """,
    try_this="Drag **Terms R** from 1 to 40. When do eyes and a mouth appear, though every term is "
    "a plaid?",
    scene=_scene,
    question=_question,
)
