"""Bases of a higher rank."""

from tnviz._support.palette import BLUE, GREEN, ORANGE
from tnviz.course.examples import (
    FACES_ON_OFFER,
    TERMS,
    face_group,
    face_parts,
    face_parts_step,
    face_tensor,
)
from tnviz.course.figures import interleaved, matrix_picture, readout
from tnviz.course.lesson import Choice, Lesson, LessonControls, LessonView, Link, Question
from tnviz.course.materials import Materials
from tnviz.decompositions.solvers.linalg import low_rank_factors
from tnviz.experiments.budget import FitSpec
from tnviz.features.common_parts import Parts
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.kinds import UNIT, ColourBar, Picture
from tnviz.plot.spec.layout import bold, column, operator, remark, row, tile
from tnviz.scripts.calls import Step

_FACE = FACES_ON_OFFER[0]
_ASKED = 10
_PRINTING = """
    print(f"error {np.linalg.norm(individual) / np.linalg.norm(faces):.3f}")
    print("a basis has rank", np.linalg.matrix_rank(model.bases_[0, :, :, 0]))
"""


def _view(controls: LessonControls, materials: Materials) -> LessonView:
    rank = controls.slider("rank", "Rank L of each basis", 3, 1, 20)
    parts = face_parts(materials, rank)
    group = face_group(materials)
    free_cpd = materials.fitted(face_tensor(materials), FitSpec("cpd", (TERMS,))).fit
    return LessonView(
        formula=rf"\underline{{\mathbf X}} \approx \sum_{{r=1}}^{{{TERMS}}} (\blue{{\mathbf A_r}}"
        r"\orange{\mathbf B_r^{\mathsf T}}) \circ \green{\mathbf c_r}",
        figure=column(
            "stack roomy",
            _first_basis(parts, rank),
            _one_face(parts),
            readout(f"Over all {len(group)} faces, the error is {parts.error:.3f}."),
            remark(
                "Here weights may not be negative, and large terms are penalised. So the error at "
                f"L = 1 is {face_parts(materials, 1).error:.3f}, while the unconstrained CPD of "
                f"lesson 6 reaches {free_cpd.error:.3f}."
            ),
        ),
        link=Link(
            "common",
            f"Set LL1 at L = {rank} beside the CPD",
            {"data": "orl", "terms": TERMS, "rank": rank, "image": group[_FACE]},
        ),
        steps=[face_parts_step(materials, rank), Step(_PRINTING)],
        results={"error": parts.error},
        arrays={"bases": parts.bases, "weights": parts.weights},
    )


def _first_basis(parts: Parts, rank: int) -> Figure:
    a, b = low_rank_factors(parts.bases[0, ..., 0], rank)
    thickness = 5 * rank + 3
    columns = matrix_picture(a, BLUE, thickness, 150, "A")
    rows = matrix_picture(b.T, ORANGE, 124, thickness, "B")
    return row(
        "stage",
        tile(columns, bold("A₁", BLUE), f"{len(a)} × {rank}"),
        operator("×"),
        tile(rows, bold("B₁ᵀ", ORANGE), f"{rank} × {len(b)}"),
        operator("="),
        tile(Picture(parts.bases[0], 124, "The first basis", UNIT), "Basis 1", f"rank {rank}"),
        ColourBar(UNIT),
    )


def _one_face(parts: Parts) -> Figure:
    own = parts.of(_FACE)
    weighted = []
    for number, (basis, weight) in enumerate(zip(parts.bases, own.weights[0], strict=True), 1):
        picture = Picture(basis, 100, f"Basis {number}", UNIT)
        weighted.append(tile(picture, bold(f"× {weight:.2f}", GREEN), f"basis {number}"))
    return row(
        "stage close",
        *interleaved(weighted, operator("+")),
        operator("="),
        tile(Picture(own.common[0], 100, "The common part"), "Their sum", "for this face"),
        operator("≈"),
        tile(Picture(own.samples[0], 100, "The face"), "The face", f"1 of {len(parts.samples)}"),
    )


def _question(materials: Materials) -> Question:
    a, b = low_rank_factors(face_parts(materials, _ASKED).bases[0, ..., 0], _ASKED)
    return Question(
        f"A face is {len(a)} × {len(b)}. How many numbers do A and B of one basis hold together at "
        f"L = {_ASKED}?",
        a.size + b.size,
        f"Each has {_ASKED} columns, so {_ASKED} × ({len(a)} + {len(b)}) = {a.size + b.size:,}. "
        f"That is {_ASKED} times as many as a plaid needs, but far below the {len(a) * len(b):,} "
        "pixels of a full image.",
        hint="Set L to 10, and read the two shapes.",
    )


LESSON = Lesson(
    title="LL1: from plaids to faces",
    short_title="LL1",
    text=r"""
        A CPD's basis is one column times one row, so all its rows are copies of each other, up to
        scale. It can only be a plaid. A face is not a plaid: the row through the eyes differs from
        the row through the mouth.

        The **rank-(L, L, 1) decomposition**, or LL1, gives each basis $L$ columns
        $\blue{\mathbf A_r}$ and $L$ rows $\orange{\mathbf B_r^{\mathsf T}}$. Their product is a
        matrix of rank $L$, whose rows are mixtures of $L$ patterns. At $L = 1$ it is a CPD.

        The "1" is the third mode. All $L$ plaids of a basis share **one** weight for each face,
        $\green{\mathbf c_r}$, so they must rise and fall together as one picture. That is why
        they line up into a face. The price is more numbers and a slower fit.
    """,
    try_this="Drag **L** down to 1 and then up to 20. Watch the error and the bases.",
    view=_view,
    prediction=Choice(
        "As L rises from 1 to 20, what will change most?",
        {
            "The look of the bases": (
                "The bases turn from plaids into faces, while the error moves little."
            ),
            "The error, which will fall to nearly 0": (
                "Each face is still a mix of just three pictures, however fine those are."
            ),
            "The number of bases": "That is R, which stays 3. L is the rank of each basis.",
        },
    ),
    question=_question,
    idea=Choice(
        "How does LL1 with 3 bases of rank 10 differ from a CPD with 30 terms?",
        {
            "Each ten plaids share one weight for each face": (
                "They rise and fall together, so they form one picture."
            ),
            "It does not, since both add up 30 plaids in the end": (
                "Both add up 30 plaids, but the CPD gives each plaid a weight of its own."
            ),
            "It fits better, as its bases are richer": (
                "LL1 is that CPD with a constraint, so at best it fits equally well. Its "
                "advantage is that its bases can be interpreted."
            ),
        },
    ),
)
