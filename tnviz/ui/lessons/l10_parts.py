"""One pixel as weighted bases plus a remainder (Kisil, Calvi, Cichocki and Mandic, 2018)."""

from tnviz.checks import Floats
from tnviz.course.examples import FACES_ON_OFFER, TERMS, face_cosines, face_group, face_parts
from tnviz.exports.code import block
from tnviz.exports.common import stacking_code
from tnviz.features.common_parts import Parts
from tnviz.figures.boards import signed_legend, tile
from tnviz.figures.images import plain, signed
from tnviz.figures.markup import Markup, div, number_text
from tnviz.figures.palette import BLUE, GREEN, PINK
from tnviz.figures.sheets import Pictures, Scale, Tile
from tnviz.figures.teaching.numbers import coloured, readout
from tnviz.figures.teaching.pictures import framed, marked
from tnviz.ui.datasets import orl
from tnviz.ui.lessons.kit import Knobs, Lesson, Link, Question, Scene

_RANK, _WIDTH, _LIMIT = 20, 122, 0.4
_EYE, _CHEEK = (52, 30), (70, 22)


def _scene(knobs: Knobs) -> Scene:
    face = int(knobs.switch("face", "Face", {n: n for n in "12345"}, "1"))
    position, group = FACES_ON_OFFER[face - 1], face_group(orl())
    own = face_parts(orl(), _RANK).of(position)
    height, width, _ = own.images.shape[1:]
    pixel = row, column = (
        knobs.slider("row", "Row", _EYE[0] + 1, 1, height) - 1,
        knobs.slider("column", "Column", _EYE[1] + 1, 1, width) - 1,
    )
    value, rest = (float(each[0, row, column, 0]) for each in (own.images, own.individual))
    common = tile(
        marked(plain(own.common[0]), 96, "The common part", pixel),
        "Common",
        "the weighted bases, added",
    )
    before, after = face_cosines(orl(), _RANK)
    cosines = (
        f"Mean cosine between different people: {number_text(before, 'z.2f')} for the faces, "
        f"{number_text(after, 'z.2f')} for their individual parts."
    )
    code = f"""
        fit = tnviz.ll1(x, terms={TERMS}, rank={_RANK}, **options)
        i, j, k = {row}, {column}, {position}
        common = fit.weights[k] @ fit.bases[:, i, j]
        print(f"value {{x[i, j, k]:.3f}}, remainder {{x[i, j, k] - common:z.3f}}")
    """

    def pick(number: int) -> None:
        for name, at in zip(("row", "column"), divmod(number, width), strict=True):
            knobs.set(name, at + 1)

    return Scene(
        formula=r"\mathbf X_k = \underbrace{\textstyle\sum_r \green{c_{kr}}\,"
        r"\blue{\bar{\mathbf X}_r}}"
        r"_{\text{common}} + \underbrace{\pink{\check{\mathbf X}_k}}_{\text{individual}},"
        r"\qquad \green{c_{kr}} \ge 0",
        figure=div(
            "stack roomy",
            _pictures(own, pixel),
            div(
                "stage",
                common,
                div("ramps", "Bases", signed_legend(1), "Individual part", signed_legend(_LIMIT)),
            ),
            _arithmetic(value, own.weights[0], own.bases[:, row, column, 0], rest),
            div("remark centred", cosines),
        ),
        link=Link(
            "common",
            "Split every face, and see the similarities",
            {"data": "orl", "terms": TERMS, "rank": _RANK, "image": group[position]},
        ),
        code=f"{stacking_code('tnviz.load_orl()', group, 0)}\n{block(code)}",
        results={"value": value, "remainder": rest, "cosine_before": before, "cosine_after": after},
        arrays={"bases": own.bases, "weights": own.weights[0], "individual": own.individual[0]},
        figures={"The face in parts": lambda: _printed(own)},
        on_pick=pick,
    )


def _pictures(own: Parts, pixel: tuple[int, int]) -> Markup:
    face = marked(plain(own.images[0]), _WIDTH, "The face", pixel)
    tiles = [tile(face, "The face"), div("operator", "=")]
    for number, (basis, weight) in enumerate(zip(own.bases, own.weights[0], strict=True), start=1):
        picture = framed(marked(signed(basis, 1), _WIDTH, f"Basis {number}", pixel), BLUE)
        tiles += [tile(picture, coloured(f"× {_text(weight)}", GREEN)), div("operator", "+")]
    rest = marked(signed(own.individual[0], _LIMIT), _WIDTH, "The individual part", pixel)
    return div("stage tight", *tiles, tile(framed(rest, PINK), coloured("Individual", PINK)))


def _arithmetic(value: float, weights: Floats, bases: Floats, rest: float) -> Markup:
    line = [f"{_text(value)} = "]
    for weight, basis in zip(weights, bases, strict=True):
        line += [coloured(_text(weight), GREEN), " × ", coloured(_text(basis), BLUE), " + "]
    return readout(*line, coloured(_text(rest), PINK))


def _printed(own: Parts) -> Pictures:
    bases = (
        Tile(basis, f"× {_text(weight)}", Scale.signed("Bases", 1))
        for basis, weight in zip(own.bases, own.weights[0], strict=True)
    )
    rest = Tile(own.individual[0], "Individual", Scale.signed("Individual part", _LIMIT))
    return Pictures([[Tile(own.images[0], "The face"), *bases, rest]])


def _text(value: float) -> str:
    return number_text(float(value), "z.3f")


def _question() -> Question:
    own = face_parts(orl(), _RANK).of(FACES_ON_OFFER[0])
    value, rest = (float(each[0, *_CHEEK, 0]) for each in (own.images, own.individual))
    shares = ", ".join(map(_text, own.weights[0] * own.bases[:, *_CHEEK, 0]))
    return Question(
        f"A pixel is {_text(value)}, and the weighted bases give it {shares}. What is its "
        "individual part?",
        rest,
        f"The bases add up to {_text(value - rest)}, which leaves {_text(rest)}. Weights cannot be "
        f"negative, but this part can. This is row {_CHEEK[0] + 1}, column {_CHEEK[1] + 1} of "
        "face 1.",
        tolerance=0.006,
        hint="Take all three away from the pixel. The result may be negative.",
    )


LESSON = Lesson(
    title="Common and individual parts",
    short_title="Parts",
    text=r"""
        Here is the method of Kisil and others (2018). Pick one image of each person, stack them,
        and fit LL1 with **non-negative** weights. A few bases $\blue{\bar{\mathbf X}_r}$ hold all
        that is common. A weight $\green{c_{kr}}$ says how much basis $r$ gives to image $k$, and a
        zero leaves it out.

        Subtract the weighted bases, and what remains is the **individual part**
        $\pink{\check{\mathbf X}_k}$. Common parts reveal what links images, which suits clustering.
        Individual parts tell them apart, which suits classification.

        The **cosine** of two images is 1 if they match and 0 if they are unrelated. Faces score
        near 1, and their individual parts near 0, though subtracting the mean face does that too.
        The paper trains its classifiers on individual parts, hoping for a smaller space to search
        and less overfitting.
    """,
    try_this="Click the face on an eye, on the hair and on the background. Where does the "
    "individual part matter most?",
    scene=_scene,
    question=_question,
)
