"""Bases of a higher rank."""

from tnviz.course.examples import FACES_ON_OFFER, TERMS, face_group, face_parts
from tnviz.decompositions.linalg import low_rank_factors
from tnviz.exports.code import block
from tnviz.exports.common import stacking_code
from tnviz.figures.boards import img, signed_legend, tile
from tnviz.figures.images import plain, signed
from tnviz.figures.markup import div
from tnviz.figures.palette import BLUE, GREEN, ORANGE
from tnviz.figures.sheets import Pictures, Scale, Tile
from tnviz.figures.teaching.numbers import coloured, readout
from tnviz.figures.teaching.pictures import matrix_picture
from tnviz.ui.datasets import orl
from tnviz.ui.lessons.kit import Knobs, Lesson, Link, Question, Scene

_FACE = FACES_ON_OFFER[0]
_ASKED = 10


def _scene(knobs: Knobs) -> Scene:
    rank = knobs.slider("rank", "Rank L of each basis", 3, 1, 20)
    parts, group = face_parts(orl(), rank), face_group(orl())
    a, b = low_rank_factors(parts.bases[0, ..., 0], rank)
    thickness = 5 * rank + 3
    product = (
        tile(
            matrix_picture(a, BLUE, thickness, 150, "A"), coloured("A₁", BLUE), f"{len(a)} × {rank}"
        ),
        div("operator", "×"),
        tile(
            matrix_picture(b.T, ORANGE, 124, thickness, "B"),
            coloured("B₁ᵀ", ORANGE),
            f"{rank} × {len(b)}",
        ),
        div("operator", "="),
        tile(img(signed(parts.bases[0], 1), 124, "The first basis"), "Basis 1", f"rank {rank}"),
        signed_legend(1),
    )
    own = parts.of(_FACE)
    weighted = [
        part
        for number, (basis, weight) in enumerate(zip(parts.bases, own.weights[0], strict=True), 1)
        for part in (
            tile(
                img(signed(basis, 1), 100, f"Basis {number}"),
                coloured(f"× {weight:.2f}", GREEN),
                f"basis {number}",
            ),
            div("operator", "+" if number < TERMS else "="),
        )
    ]
    common = tile(img(plain(own.common[0]), 100, "The common part"), "Their sum", "for this face")
    face = tile(img(plain(own.images[0]), 100, "The face"), "The face", f"1 of {len(group)}")
    code = f"""
        fit = tnviz.ll1(x, terms={TERMS}, rank={rank}, **options)
        print(f"error {{fit.error:.3f}}; a basis has rank", np.linalg.matrix_rank(fit.bases[0]))
    """
    tiles = [
        Tile(basis, f"Basis {at + 1}", Scale.signed("Bases", 1))
        for at, basis in enumerate(parts.bases)
    ]
    return Scene(
        formula=rf"\underline{{\mathbf X}} \approx \sum_{{r=1}}^{{{TERMS}}} (\blue{{\mathbf A_r}}"
        r"\orange{\mathbf B_r^{\mathsf T}}) \circ \green{\mathbf c_r}",
        figure=div(
            "stack roomy",
            div("stage", *product),
            div("stage close", *weighted, common, div("operator", "≈"), face),
            readout(f"Over all {len(group)} faces, the error is {parts.error:.3f}."),
        ),
        link=Link(
            "common",
            f"Set LL1 at L = {rank} beside the CPD",
            {"data": "orl", "terms": TERMS, "rank": rank, "image": group[_FACE]},
        ),
        code=f"{stacking_code('tnviz.load_orl()', group, 0)}\n{block(code)}",
        results={"error": parts.error},
        arrays={"bases": parts.bases, "weights": parts.weights},
        figures={"The bases": lambda: Pictures([tiles])},
    )


def _question() -> Question:
    a, b = low_rank_factors(face_parts(orl(), _ASKED).bases[0, ..., 0], _ASKED)
    return Question(
        rf"A face is {len(a)} × {len(b)}. How many numbers do $\blue{{\mathbf A_r}}$ and "
        rf"$\orange{{\mathbf B_r}}$ of one basis hold together at $L = {_ASKED}$?",
        a.size + b.size,
        f"Each has {_ASKED} columns, so {_ASKED} × ({len(a)} + {len(b)}) = {a.size + b.size:,}. "
        "That "
        f"is {_ASKED} times a plaid's, but far below the {len(a) * len(b):,} pixels of a free "
        "image.",
        hint="Set L to 10, and read the two shapes.",
    )


LESSON = Lesson(
    title="LL1: from plaids to faces",
    short_title="LL1",
    text=r"""
        A CPD's basis is one column times one row, so all its rows are copies of each other, up to
        scale. It can only be a plaid. A face is no plaid: the row through the eyes differs from
        the row through the mouth.

        The **rank-(L, L, 1) decomposition**, or LL1, gives each basis $L$ columns
        $\blue{\mathbf A_r}$ and $L$ rows $\orange{\mathbf B_r^{\mathsf T}}$. Their product is a
        matrix of rank $L$, whose rows mix $L$ different ones. At $L = 1$ it is the CPD.

        The "1" is the third mode. All $L$ plaids of a basis share **one** weight for each face,
        $\green{\mathbf c_r}$, so they must rise and fall together as one picture. That is why
        they line up into a face. The price is more numbers and a slower fit.
    """,
    try_this="Drag **L** down to 1 and then up to 20. The error barely moves, so watch the bases.",
    scene=_scene,
    question=_question,
)
