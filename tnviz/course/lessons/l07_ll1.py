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
            f"Compare LL1 at L = {rank} with the CPD",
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
        f"A and B each have {_ASKED} columns, so they hold {_ASKED} × ({len(a)} + {len(b)}) = "
        f"{a.size + b.size:,}. That is {_ASKED} times as many numbers as a rank-1 basis needs, "
        f"but far fewer than the {len(a) * len(b):,} pixels of a full image.",
        hint="Set L to 10, and read the shapes of A₁ and B₁ᵀ.",
    )


LESSON = Lesson(
    title="LL1: from plaids to faces",
    short_title="LL1",
    text=r"""
        In a CPD, each basis image is one column times one row: a criss-cross pattern, or plaid. A
        plaid's rows are all scaled copies of one row. A face is not a plaid: the row through the
        eyes differs from the row through the mouth.

        The **rank-(L, L, 1) decomposition**, or LL1, makes each basis a **sum of $L$ plaids**. That
        basis is the rank-$L$ matrix $\blue{\mathbf A_r}\orange{\mathbf B_r^{\mathsf T}}$: $L$
        columns times $L$ rows. At $L = 1$, LL1 is a CPD.

        The "1" in (L, L, 1) means that each basis has **one** weight per face, held in the vector
        $\green{\mathbf c_r}$. The $L$ plaids that add up to a basis share that weight, so they act
        as one picture and can form a face.

        LL1 stores more numbers than a CPD with equally many bases, and takes longer to fit.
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
                "Each face is still a mix of just three bases, however detailed the bases are."
            ),
            "The number of bases": (
                "The number of bases is R, which stays 3. L is the rank of each basis."
            ),
        },
    ),
    question=_question,
    idea=Choice(
        "How does LL1 with 3 bases of rank 10 differ from a CPD with 30 terms?",
        {
            "Each ten plaids share one weight for each face": (
                "The ten plaids of a basis are scaled together, so they form one picture."
            ),
            "It does not, since both add up 30 plaids in the end": (
                "Both models add up 30 plaids, but the CPD gives each plaid a weight of its own."
            ),
            "It fits better, as its bases are richer": (
                "This LL1 model is a 30-term CPD whose terms must share weights, so it cannot fit "
                "better than the best 30-term CPD. LL1's advantage is that its bases can be "
                "interpreted."
            ),
        },
    ),
)
