"""Why the CPD is unique where the SVD is not, on mixed spectra."""

from tnviz.checks import Floats, shape_text
from tnviz.course import spectra
from tnviz.course.figures import readout
from tnviz.course.lesson import Choice, Lesson, LessonControls, LessonView, Link, Question
from tnviz.palette import BLUE, GREY, ORANGE
from tnviz.plot.axes import Axis
from tnviz.plot.figure import Figure
from tnviz.plot.layout import bold, column, legend, remark, row, tile
from tnviz.plot.specs import Chart, Series
from tnviz.scripts import lines

_TITLES = {"SVD": "SVD of the unfolding", "CPD": "CPD of the tensor"}


def _view(controls: LessonControls) -> LessonView:
    angle = controls.select_slider("angle", "Blend the two terms (degrees)", range(0, 91, 15), 0)
    x, found = spectra.mixtures(), spectra.blended(angle)
    tiles = [
        tile(_chart(vectors), bold(_TITLES[name]), f"error {error:.3f}")
        for name, (vectors, error) in found.items()
    ]
    first = spectra.blended(0)
    svd, cpd = (found[name][1] / first[name][1] for name in _TITLES)
    verdict = f"Blending multiplies the SVD's error by {svd:.1f}, and the CPD's by {cpd:.1f}."
    if not angle:
        verdict = "Both fit down to the noise, but only the CPD's terms are the true spectra."
    code = f"""
        def spectra(wavelengths, peaks, width):
            bells = np.exp(-(((wavelengths[:, None] - peaks) / width) ** 2) / 2)
            return bells / np.linalg.norm(bells, axis=0)

        emission = spectra(np.arange(300, 451, 5), {spectra.PEAKS[0]}, {spectra.WIDTHS[0]})
        excitation = spectra(np.arange(240, 301, 5), {spectra.PEAKS[1]}, {spectra.WIDTHS[1]})
        x = np.einsum("ir,jr,kr->ijk", emission, excitation, {spectra.AMOUNTS.tolist()})
        x += 0.005 * np.random.default_rng(0).standard_normal(x.shape)

        t = np.radians({angle})
        rotation = np.array([[np.cos(t), -np.sin(t)], [np.sin(t), np.cos(t)]])
        matrix = x.reshape(len(x), -1)
        u = np.linalg.svd(matrix)[0][:, :2] @ rotation
        a, b, c = tnviz.cpd(x, 2, nonnegative=True).factors
        a, b = a / np.linalg.norm(a, axis=0) @ rotation, b @ rotation
        for _ in range(200):  # refit the other two modes
            c = np.einsum("ijk,ir,jr->kr", x, a, b) @ np.linalg.pinv((a.T @ a) * (b.T @ b))
            b = np.einsum("ijk,ir,kr->jr", x, a, c) @ np.linalg.pinv((a.T @ a) * (c.T @ c))
        for missed in matrix - u @ u.T @ matrix, x - np.einsum("ir,jr,kr->ijk", a, b, c):
            print(f"error {{np.linalg.norm(missed) / np.linalg.norm(x):.3f}}")
    """
    return LessonView(
        formula=r"\mathbf A \mathbf B^{\mathsf T} = (\mathbf A \violet{\mathbf Q})"
        r"(\mathbf B \violet{\mathbf Q})^{\mathsf T}"
        r"\quad\allowbreak\text{for every rotation } \violet{\mathbf Q}",
        figure=column(
            "stack roomy",
            legend(_series(found["CPD"][0]), toggles=False),
            row("stage", *tiles),
            readout(verdict),
            remark(f"Made-up spectra: {shape_text(x.shape)}, as emission × excitation × sample."),
        ),
        link=Link("analyse", "Find the substances in real fluorescence", {"tensor": "kinetic"}),
        code=lines(code),
        results={f"{name.lower()}_error": error for name, (_, error) in found.items()},
        arrays={"X": x} | {f"{name.lower()}_spectra": each for name, (each, _) in found.items()},
    )


def _series(vectors: Floats) -> list[Series]:
    truth = spectra.true_spectra(0).T
    known = [Series("true spectra", spectra.EMISSION, each, GREY, dashes="dash") for each in truth]
    terms = enumerate(zip(vectors.T, (BLUE, ORANGE), strict=True), 1)
    return [*(Series(f"term {n}", spectra.EMISSION, *each) for n, each in terms), *known]


def _chart(vectors: Floats) -> Figure:
    x, y = (
        Axis("Emission (nm)", 300, 450, {n: str(n) for n in (325, 375, 425)}),
        Axis.spanning("", (-0.4, 0.4)),
    )
    return Chart(x, y, _series(vectors), 310, 200, is_static=True)


def _question() -> Question:
    terms = 5
    wanted = 2 * terms + 2
    return Question(
        "Kruskal showed that R terms are unique if the k-ranks of the three factors add up to at "
        f"least 2R + 2. With R = {terms}, two factors have k-rank {terms}. What is the least that "
        "the third needs?",
        wanted - 2 * terms,
        f"2 × {terms} + 2 = {wanted}, and the first two give {2 * terms}. A k-rank of 2 only asks "
        "that no two of its columns are proportional. Two samples can be enough.",
        hint="Work out 2R + 2, and take away what the two factors give.",
    )


LESSON = Lesson(
    title="Why the CPD is unique",
    short_title="Uniqueness",
    text=r"""
        Five samples mix two substances that glow. Each sample gives a matrix of emission by
        excitation, and each substance is one outer product: its two spectra and its amounts. Can
        we get the spectra back from the mixtures?

        Unfold the tensor, and the **SVD** finds the right plane but not the right lines in it. Any
        rotation $\violet{\mathbf Q}$ of one factor is undone in the other, so every blend fits
        equally well. The SVD merely picks the blend that is orthogonal.

        A **CPD** has a third mode to satisfy. A blend of two outer products is no outer product, so
        nothing can undo it. The terms are **unique**, but for their order, scale and sign. That
        holds if their columns differ enough, as measured by a factor's **k-rank**: the largest k
        for which every k columns are independent.
    """,
    try_this=(
        "Drag **Blend** slowly to 90, and watch both errors. What has happened to the CPD's terms "
        "at the end?"
    ),
    view=_view,
    prediction=Choice(
        "You will blend each method's two spectra by 45 degrees, and refit all else. Whose error "
        "rises?",
        {
            "Only the CPD's": (
                "The SVD's other factor undoes the blend exactly. The CPD's other two cannot."
            ),
            "Both, as each was the best fit": (
                "A best fit need not be the only one. A matrix has infinitely many."
            ),
            "Neither, as the refit makes up for it": (
                "That is so for a matrix. In a CPD each term must stay one outer product."
            ),
        },
    ),
    question=_question,
    idea=Choice(
        "Why does the SVD miss the true spectra?",
        {
            "A matrix cannot tell blends apart, and the SVD picks an orthogonal one": (
                "Real spectra overlap, so they are not orthogonal. The SVD's second vector has to "
                "go negative."
            ),
            "It fits the data worse than the CPD": (
                "It fits at least as well, since it has more freedom. A good fit does not make "
                "terms true."
            ),
            "The noise misleads it": "It gives almost the same vectors with no noise at all.",
        },
    ),
)
