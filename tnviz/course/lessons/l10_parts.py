"""One pixel as weighted bases plus a remainder (Kisil, Calvi, Cichocki and Mandic, 2018)."""

from tnviz._support.palette import BLUE, GREEN, PINK
from tnviz._support.types import Floats
from tnviz._support.wording import number_text
from tnviz.course.examples import (
    FACES_ON_OFFER,
    TERMS,
    face_cosines,
    face_group,
    face_parts,
    face_parts_step,
)
from tnviz.course.figures import framed, numbered_options, readout
from tnviz.course.lesson import Choice, Lesson, LessonControls, LessonView, Link, Pick, Question
from tnviz.course.materials import Materials
from tnviz.features.common_parts import Parts
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.kinds import UNIT, ColourBar, Picture, Scale
from tnviz.plot.spec.layout import bold, column, operator, remark, row, tile
from tnviz.scripts.calls import Step

_RANK = 20
_WIDTH = 122
_SCALE = Scale.signed(0.4)
_EYE = (52, 30)
_CHEEK = (70, 22)


def _view(controls: LessonControls, materials: Materials) -> LessonView:
    face = int(controls.switch("face", "Face", numbered_options(len(FACES_ON_OFFER)), "1"))
    position = FACES_ON_OFFER[face - 1]
    group = face_group(materials)
    own = face_parts(materials, _RANK).of(position)
    height, width, _ = own.samples.shape[1:]
    down = controls.slider("row", "Row", _EYE[0] + 1, 1, height) - 1
    across = controls.slider("column", "Column", _EYE[1] + 1, 1, width) - 1
    pixel = (down, across)
    value = float(own.samples[0, down, across, 0])
    rest = float(own.individual[0, down, across, 0])
    common = tile(
        Picture(own.common[0], 96, "The common part", ring=pixel),
        "Common",
        "the weighted bases, added",
    )
    before, after = face_cosines(materials, _RANK)
    cosines = (
        f"Mean cosine between different people: {number_text(before, 'z.2f')} for their faces, "
        f"and {number_text(after, 'z.2f')} for their individual parts."
    )
    printing = Step(
        """
        place = $place
        print(f"value {faces[place]:.3f}, remainder {individual[place]:z.3f}")
        """,
        place=(position, down, across, 0),
    )
    return LessonView(
        formula=r"\mathbf X_k = \underbrace{\textstyle\sum_r \green{c_{kr}}\,"
        r"\blue{\bar{\mathbf X}_r}}"
        r"_{\text{common}} + \underbrace{\pink{\check{\mathbf X}_k}}_{\text{individual}},"
        r"\qquad \green{c_{kr}} \ge 0",
        figure=column(
            "stack roomy",
            _pictures(own, pixel),
            row(
                "stage",
                common,
                column("ramps", "Bases", ColourBar(UNIT), "Individual part", ColourBar(_SCALE)),
            ),
            _arithmetic(value, own.weights[0], own.bases[:, down, across, 0], rest),
            remark(cosines, "centred"),
        ),
        link=Link(
            "common",
            "Split every face, and see the similarities",
            {"data": "orl", "terms": TERMS, "rank": _RANK, "image": group[position]},
        ),
        steps=[face_parts_step(materials, _RANK), printing],
        results={"value": value, "remainder": rest, "cosine_before": before, "cosine_after": after},
        arrays={"bases": own.bases, "weights": own.weights[0], "individual": own.individual[0]},
        pick=Pick(width=width),
    )


def _pictures(own: Parts, pixel: tuple[int, int]) -> Figure:
    face = Picture(own.samples[0], _WIDTH, "The face", ring=pixel)
    tiles = [tile(face, "The face"), operator("=")]
    for number, (basis, weight) in enumerate(zip(own.bases, own.weights[0], strict=True), start=1):
        picture = framed(Picture(basis, _WIDTH, f"Basis {number}", UNIT, ring=pixel), BLUE)
        tiles += [tile(picture, bold(f"× {_text(weight)}", GREEN)), operator("+")]
    rest = Picture(own.individual[0], _WIDTH, "The individual part", _SCALE, ring=pixel)
    return row("stage tight", *tiles, tile(framed(rest, PINK), bold("Individual", PINK)))


def _arithmetic(value: float, weights: Floats, bases: Floats, rest: float) -> Figure:
    parts: list[Figure | str] = [f"{_text(value)} = "]
    for weight, basis in zip(weights, bases, strict=True):
        parts += [bold(_text(weight), GREEN), " × ", bold(_text(basis), BLUE), " + "]
    return readout(*parts, bold(_text(rest), PINK))


def _text(value: float) -> str:
    return number_text(float(value), "z.3f")


def _question(materials: Materials) -> Question:
    own = face_parts(materials, _RANK).of(FACES_ON_OFFER[0])
    # The answer follows from the rounded numbers that the student is given.
    value = round(float(own.samples[0, *_CHEEK, 0]), 3)
    shares = [round(float(share), 3) for share in own.weights[0] * own.bases[:, *_CHEEK, 0]]
    rest = value - sum(shares)
    return Question(
        f"A pixel's value is {_text(value)}, and the weighted bases contribute "
        f"{', '.join(map(_text, shares))}. What is the pixel's individual part, to three decimals?",
        rest,
        f"The weighted bases add up to {_text(value - rest)}, which leaves an individual part of "
        f"{_text(rest)}. Weights cannot be negative, but the individual part can. The pixel is at "
        f"row {_CHEEK[0] + 1}, column {_CHEEK[1] + 1} of face 1.",
        hint=(
            "Subtract the three bases' contributions from the pixel's value. The result may be "
            "negative."
        ),
    )


LESSON = Lesson(
    title="Common and individual parts",
    short_title="Parts",
    text=r"""
        Kisil and others (2018) stack one image of each person, and fit LL1 with **non-negative**
        weights. A few basis images $\blue{\bar{\mathbf X}_r}$ hold what the faces share. The weight
        $\green{c_{kr}}$ says how much of basis $r$ is in image $k$, and may be zero.

        An image's common part is the weighted sum of the bases. Subtracting that sum leaves the
        **individual part** $\pink{\check{\mathbf X}_k}$. Common parts show what images share, so
        they suit clustering. Individual parts tell images apart, so the paper trains classifiers on
        individual parts. The authors hope for a smaller search space and less overfitting.

        The **cosine** similarity of two images is 1 if they match and 0 if they are unrelated. Two
        people's faces have a cosine near 1, but their individual parts have a cosine near 0.
        However, simply subtracting the mean face also brings the cosine near 0.
    """,
    try_this=(
        "Click the face on an eye, on the hair and on the background. Where is the individual part "
        "negative, and why?"
    ),
    view=_view,
    prediction=Choice(
        "A pixel of the face is darker than the weighted bases make it. What will its individual "
        "part be?",
        {
            "Negative": (
                "The individual part is the face minus its common part. Blue marks the pixels "
                "where it is negative."
            ),
            "Zero, as nothing may be negative": (
                "Only the weights are kept non-negative. The individual part can have either sign."
            ),
            "Small but positive, as the pixel is dark": (
                "The individual part is a difference, so its sign says whether the pixel is "
                "darker or lighter than the common part."
            ),
        },
    ),
    question=_question,
    idea=Choice(
        "Different people's individual parts have a cosine near 0. What follows?",
        {
            "Nothing yet about how well they classify": (
                "Subtracting the mean face also gives a cosine near 0. To learn whether "
                "individual parts help classification, compare them with a fair baseline on new "
                "images."
            ),
            "They must classify better than pixels": (
                "Subtracting common parts can also make images of the same person less alike. "
                "Lesson 12 shows how to judge a classifier."
            ),
            "They are only noise, with no trace of the person": (
                "Different people's individual parts are dissimilar, but they are not noise: they "
                "hold each person's own outline and features."
            ),
        },
    ),
    offline={
        "row": (*range(5, 112, 6), _CHEEK[0] + 1),
        "column": (*range(1, 92, 6), _CHEEK[1] + 1),
    },
)
