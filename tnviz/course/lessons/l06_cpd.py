"""A sum of rank-1 terms, one at a time."""

import numpy as np

import tnviz
from tnviz._support.palette import MODES
from tnviz._support.types import Floats
from tnviz._support.wording import counted, shape_text
from tnviz.course.examples import FACES_ON_OFFER, RunningSum, face_group, face_tensor, running_sum
from tnviz.course.figures import readout
from tnviz.course.lesson import Choice, Lesson, LessonControls, LessonView, Link, Question
from tnviz.course.materials import Materials
from tnviz.data.tensors import NamedTensor
from tnviz.experiments.budget import FitSpec
from tnviz.plot.spec.axes import Axis
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.kinds import Chart, Picture, Scale, Series
from tnviz.plot.spec.layout import bold, column, operator, row, tile
from tnviz.scripts.calls import Call, Step, Variable
from tnviz.scripts.steps import fitting, stacking

_MAX_TERMS = 40
_ASKED = 12
_FACE = FACES_ON_OFFER[0]
_MODE_NAMES = ("Row", "Column", "Face")
_LETTERS = ("a", "b", "λc")


def _view(controls: LessonControls, materials: Materials) -> LessonView:
    count = controls.slider("terms", "Terms R", 8, 1, _MAX_TERMS)
    tensor = face_tensor(materials)
    run = materials.keeping(running_sum)(tensor, _MAX_TERMS)
    spec = FitSpec("cpd", (count,))
    error = run.errors[count - 1]
    joint_error = materials.fitted(tensor, spec).fit.error

    vectors = []
    for mode, factor in enumerate(run.terms[count - 1].factors):
        chart = _vector_chart(factor[:, 0], _MODE_NAMES[mode], MODES[mode])
        vectors.append(tile(chart, bold(f"{_LETTERS[mode]} of term {count}", MODES[mode])))
    if count > 1:
        label = f"Watch all {count} being refitted together"
    else:
        label = "Watch this term being fitted"
    by_mode = zip(*(term.factors for term in run.terms[:count]), strict=True)
    return LessonView(
        formula=rf"\underline{{\mathbf X}} \approx \sum_{{r=1}}^{{{count}}} \lambda_r\;"
        r"\blue{\mathbf a_r} \circ \orange{\mathbf b_r} \circ \green{\mathbf c_r}"
        r" = \llbracket \mathbf\Lambda; \blue{\mathbf A}, \orange{\mathbf B}, \green{\mathbf C}"
        r"\rrbracket",
        figure=column(
            "stack",
            row("stage close", *vectors),
            _addition(tensor, run, count),
            readout(
                f"Error over all faces: {error:.3f}. With the terms refitted together: "
                f"{joint_error:.3f}."
            ),
        ),
        link=Link(
            "compare",
            label,
            {
                "tensor": "group",
                "data": "orl",
                "cpd": count,
                "penalty": "off",
                "view": "replay",
                "at": _FACE + 1,
            },
        ),
        steps=[_both_ways(materials, spec)],
        results={"error_one_at_a_time": error, "error_together": joint_error},
        arrays=dict(zip("ABC", map(np.hstack, by_mode), strict=True)),
    )


def _addition(tensor: NamedTensor, run: RunningSum, count: int) -> Figure:
    sums = run.of_slice(_FACE)
    added = sums[count] - sums[count - 1]
    scale = Scale.shared(added, min_limit=1e-3)
    face = tensor.values[..., [_FACE]]
    return row(
        "stage close",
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


def _both_ways(materials: Materials, spec: FitSpec) -> Step:
    data = Variable("data", Call(tnviz.load_orl))
    x: Variable[Floats] = Variable("x", stacking(data, face_group(materials).tolist()))
    return Step(
        """
        rest = $x
        for _ in range($count):
            rest = rest - tnviz.cpd(rest, rank=1).to_tensor()
        print(f"one at a time: {np.linalg.norm(rest) / np.linalg.norm($x):.3f}")
        print(f"together: {$fit.error:.3f}")
        """,
        x=x,
        count=spec.ranks[0],
        fit=Variable("fit", fitting(x, spec)),
    )


def _vector_chart(vector: Floats, title: str, colour: str) -> Figure:
    x = Axis.counting(title, len(vector), 4)
    y = Axis.spanning("", np.append(vector, 0), 2)
    series = Series("", np.arange(len(vector)) + 1, vector, colour)
    return Chart(x, y, [series], 195, 80, is_static=True)


def _question(materials: Materials) -> Question:
    tensor = face_tensor(materials)
    run = materials.keeping(running_sum)(tensor, _MAX_TERMS)
    count = sum(term.n_parameters for term in run.terms[:_ASKED])
    return Question(
        f"The tensor is {shape_text(tensor.shape)}. How many numbers do {_ASKED} terms store, "
        "with each λ folded into its c?",
        count,
        f"A term's three vectors hold {' + '.join(map(str, tensor.shape))} = {sum(tensor.shape)} "
        f"numbers, and {_ASKED} terms have {count:,}. The tensor itself has "
        f"{tensor.values.size:,} entries.",
        hint="One term stores three vectors. Add their lengths.",
    )


LESSON = Lesson(
    title="The CPD: a sum of simple terms",
    short_title="CPD",
    text=r"""
        One outer product is too simple for real data. The **canonical polyadic decomposition**
        (CPD) adds several outer products, called terms. A tensor's **rank** is the smallest number
        of terms whose sum equals it. Every tensor is such a sum.

        This tensor stacks 40 faces. In each term, $\blue{\mathbf a_r}$ runs down the image,
        $\orange{\mathbf b_r}$ across it, and $\green{\mathbf c_r}$ over the faces; $\lambda_r$
        scales the term. Side by side, each mode's vectors form a **factor matrix**:
        $\blue{\mathbf A}$, $\orange{\mathbf B}$ or $\green{\mathbf C}$. The criss-cross pattern, or
        plaid, ${\blue{\mathbf a_r}\orange{\mathbf b_r}^{\mathsf T}}$ is a **basis** image common to
        all faces.

        Real data are noisy, so we take few terms and minimise the **error**: the residual's norm
        divided by the tensor's norm. Here each new term is fitted to the residual of the earlier
        terms. Refitting all terms together gives a lower error.
    """,
    try_this="Drag **Terms R** from 1 to 40. Watch each new term, and the sum so far.",
    view=_view,
    prediction=Choice(
        "Every term is a plaid. Can a sum of 40 of them show eyes and a mouth?",
        {
            "Yes: plaids add up to shapes that are no plaids": (
                "The plaids reinforce each other where their signs agree, and cancel elsewhere."
            ),
            "No: a sum of plaids is a plaid": (
                "A sum of two plaids already has rank 2, so it is not a plaid. Any image is a sum "
                "of enough plaids."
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
                "For a matrix, the best few terms include the best single term, so the SVD can "
                "find one term at a time. For a tensor, fitting one term at a time can miss the "
                "best fit."
            ),
            "The refit has more numbers to work with than the single terms": (
                "Both fits store equally many numbers: three vectors for each term."
            ),
            "The refit makes the terms orthogonal": (
                "A CPD's terms need not be orthogonal. They are free to overlap and cancel."
            ),
        },
    ),
)
