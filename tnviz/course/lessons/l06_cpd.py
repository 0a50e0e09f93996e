"""A sum of rank-1 terms, one at a time."""

import numpy as np

from tnviz._support.palette import MODES
from tnviz._support.types import Floats
from tnviz._support.wording import counted, shape_text
from tnviz.course.examples import FACES_ON_OFFER, face_group, face_tensor, running_sum
from tnviz.course.figures import (
    readout,
)
from tnviz.course.lesson import Choice, Lesson, LessonControls, LessonView, Link, Question
from tnviz.experiments.budget import FitSpec, fitted
from tnviz.plot.spec.axes import Axis
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.kinds import Chart, Picture, Scale, Series
from tnviz.plot.spec.layout import bold, column, operator, row, tile
from tnviz.scripts import lines as scripts
from tnviz.scripts.lines import lines

_MOST, _ASKED = 40, 12
_FACE = FACES_ON_OFFER[0]
_MODE_NAMES = ("Row", "Column", "Face")


def _view(controls: LessonControls) -> LessonView:
    count = controls.slider("terms", "Terms R", 8, 1, _MOST)
    tensor = face_tensor()
    run = running_sum(tensor, _MOST)
    term, error = run.terms[count - 1], run.errors[count - 1]
    vectors = (
        tile(_vector_chart(factor[:, 0], name, colour), bold(f"{letter} of term {count}", colour))
        for factor, name, colour, letter in zip(
            term.factors, _MODE_NAMES, MODES, ("a", "b", "λc"), strict=True
        )
    )
    sums, face = run.of_slice(_FACE), tensor.values[..., [_FACE]]
    added = sums[count] - sums[count - 1]
    scale = Scale.shared(added, least=1e-3)
    pictures = (
        tile(Picture(sums[count - 1], 104, "The sum before"), "Before", counted(count - 1, "term")),
        operator("+"),
        tile(
            Picture(added, 104, "The new term", scale),
            f"Term {count}",
            f"blue to yellow: ±{scale.high:g}",
        ),
        operator("="),
        tile(Picture(sums[count], 104, "The sum so far"), "So far", counted(count, "term")),
        operator("≈"),
        tile(Picture(face, 104, "The face"), "The face", f"1 of {tensor.shape[2]}"),
    )
    joint = fitted(tensor, FitSpec("cpd", (count,))).fit.error
    errors = readout(f"Error over all faces: {error:.3f}. Refitted together: {joint:.3f}.")
    code = f"""
        rest = x
        for _ in range({count}):
            rest = rest - tnviz.cpd(rest, rank=1).to_tensor()
        print(f"one at a time: {{np.linalg.norm(rest) / np.linalg.norm(x):.3f}}")
        print(f"together: {{tnviz.cpd(x, rank={count}).error:.3f}}")
    """
    making = scripts.stacking("tnviz.load_orl()", face_group())
    factors = map(np.hstack, zip(*(each.factors for each in run.terms[:count]), strict=True))
    return LessonView(
        formula=rf"\underline{{\mathbf X}} \approx \sum_{{r=1}}^{{{count}}} \lambda_r\;"
        r"\blue{\mathbf a_r} \circ \orange{\mathbf b_r} \circ \green{\mathbf c_r}"
        r" = \llbracket \mathbf\Lambda; \blue{\mathbf A}, \orange{\mathbf B}, \green{\mathbf C}"
        r"\rrbracket",
        figure=column("stack", row("stage close", *vectors), row("stage close", *pictures), errors),
        link=Link(
            "compare",
            f"Watch all {count} being refitted together"
            if count > 1
            else "Watch this term being fitted",
            {"tensor": "group", "data": "orl", "cpd": count, "view": "replay", "at": _FACE + 1},
        ),
        code=f"{making}\n{lines(code)}",
        results={"error_one_at_a_time": error, "error_together": joint},
        arrays=dict(zip("ABC", factors, strict=True)),
    )


def _vector_chart(vector: Floats, title: str, colour: str) -> Figure:
    x, y = Axis.counting(title, len(vector), 4), Axis.spanning("", np.append(vector, 0), 2)
    return Chart(
        x, y, [Series("", np.arange(len(vector)) + 1, vector, colour)], 195, 80, is_static=True
    )


def _question() -> Question:
    tensor = face_tensor()
    count = sum(term.n_parameters for term in running_sum(tensor, _MOST).terms[:_ASKED])
    return Question(
        f"The tensor is {shape_text(tensor.shape)}. How many numbers do {_ASKED} terms store, "
        "with each λ folded into its c?",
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
    try_this="Drag **Terms R** from 1 to 40. Watch each new term, and the sum so far.",
    view=_view,
    prediction=Choice(
        "Every term is a plaid. Can a sum of 40 of them show eyes and a mouth?",
        {
            "Yes: plaids add up to shapes that are no plaids": (
                "Where their stripes cross and agree they build up, and elsewhere they cancel."
            ),
            "No: a sum of plaids is a plaid": (
                "A sum of two already has rank 2. Any image is a sum of enough plaids."
            ),
            "Yes, and exactly, with a term for each face": (
                "One term is far too simple for one face. All faces share all terms, and an error "
                "remains."
            ),
        },
    ),
    question=_question,
    idea=Choice(
        "Why is the error lower when the terms are refitted together?",
        {
            "The best few terms need not include the best single one": (
                "For a matrix they do, which is why the SVD can go term by term. For a tensor they "
                "need not."
            ),
            "The refit has more numbers to work with than the single terms": (
                "Both store exactly as many: three vectors for each term."
            ),
            "The refit makes the terms orthogonal": (
                "A CPD's terms need not be orthogonal. They are free to overlap and cancel."
            ),
        },
    ),
)
