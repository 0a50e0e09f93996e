"""Why the CPD is unique where the SVD is not, on mixed spectra."""

from tnviz._support.palette import BLUE, GREY, ORANGE
from tnviz._support.types import Floats
from tnviz._support.wording import shape_text
from tnviz.course import spectra
from tnviz.course.figures import readout
from tnviz.course.lesson import Choice, Lesson, LessonControls, LessonView, Link, Question
from tnviz.course.materials import Materials
from tnviz.plot.spec.axes import Axis
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.kinds import Chart, Series
from tnviz.plot.spec.layout import bold, column, legend, remark, row, tile


def _view(controls: LessonControls, materials: Materials) -> LessonView:
    angle = controls.select_slider("angle", "Blend the two terms (degrees)", range(0, 91, 15), 0)
    x = spectra.mixtures()
    blend, as_matrix, as_cpd = materials.keeping(spectra.blended)(angle)
    svd, svd_error = spectra.singular_vectors()
    title = "The CPD's spectra, blended" if angle else "The CPD's spectra"
    errors = f"error {as_matrix:.3f} as a matrix, {as_cpd:.3f} as a CPD"
    tiles = [
        tile(_chart(svd), bold("What the SVD picks"), f"error {svd_error:.3f} as a matrix"),
        tile(_chart(blend), bold(title), errors),
    ]
    return LessonView(
        formula=r"\mathbf A \mathbf B^{\mathsf T} = (\mathbf A \violet{\mathbf M})"
        r"(\violet{\mathbf M}^{-1} \mathbf B^{\mathsf T})"
        r"\quad\allowbreak\text{for every invertible } \violet{\mathbf M}",
        figure=column(
            "stack roomy",
            legend(_series(blend), toggles=False),
            row("stage", *tiles),
            readout(_verdict(materials, angle)),
            remark(f"Made-up spectra: {shape_text(x.shape)}, as emission × excitation × sample."),
        ),
        link=Link("analyse", "Find the substances in real fluorescence", {"tensor": "kinetic"}),
        steps=[spectra.blending_step(angle)],
        results={"error_as_matrix": as_matrix, "error_as_cpd": as_cpd},
        arrays={"X": x, "svd_spectra": svd, "blended_spectra": blend},
    )


def _verdict(materials: Materials, angle: int) -> str:
    if angle == 0:
        return "Both fit down to the noise, but only the CPD gives the true spectra."
    if angle == 90:
        return (
            "These are the same two terms. They have only swapped places, and one has changed sign."
        )
    blended = materials.keeping(spectra.blended)
    ratio = blended(angle).error_as_cpd / blended(0).error_as_cpd
    return (
        "As a matrix, this blend fits just as well. "
        f"As a CPD, its error is {ratio:.0f} times as large."
    )


def _series(vectors: Floats) -> list[Series]:
    series = [
        Series(f"term {term + 1}", spectra.EMISSION, vectors[:, term], colour)
        for term, colour in enumerate((BLUE, ORANGE))
    ]
    for spectrum in spectra.true_spectra(0).T:
        series.append(Series("true spectra", spectra.EMISSION, spectrum, GREY, dashes="dash"))
    return series


def _chart(vectors: Floats) -> Figure:
    x = Axis("Emission (nm)", 300, 450, {tick: str(tick) for tick in (325, 375, 425)})
    y = Axis.spanning("", (-0.4, 0.4))
    return Chart(x, y, _series(vectors), 310, 200, is_static=True)


def _question(_materials: Materials) -> Question:
    terms = 5
    wanted = 2 * terms + 2
    return Question(
        "Kruskal showed that R terms are unique if the k-ranks of the three factors add up to at "
        f"least 2R + 2. With R = {terms}, two factors have k-rank {terms}. What is the least "
        "k-rank of the third that meets his condition?",
        wanted - 2 * terms,
        f"2 × {terms} + 2 = {wanted}, and the first two give {2 * terms}. A k-rank of 2 only asks "
        "that no two of its columns are proportional. Two samples can be enough.",
        hint="Work out 2R + 2, and subtract the k-ranks of the other two factors.",
    )


LESSON = Lesson(
    title="Why the CPD is unique",
    short_title="Uniqueness",
    text=r"""
        Five samples mix two substances that glow. Each sample gives a matrix of emission by
        excitation, and each substance is one outer product: its two spectra and its amounts. Can
        we get the spectra back from the mixtures?

        Unfold the tensor, and the **SVD** finds the right plane but not the right lines in it. Any
        blend $\violet{\mathbf M}$ of one factor is undone in the other, so the true spectra are one
        of countless equal fits. The SVD picks the one in which both factors are orthogonal.

        A **CPD** has a third mode to satisfy. A blend of two outer products is not an outer
        product, so nothing can undo it. The terms are **unique**, apart from their order, scale and
        sign. That holds if their columns differ enough, as measured by a factor's **k-rank**: the
        largest k for which every k columns are independent.
    """,
    try_this=(
        "Drag **Blend** slowly to 90, and watch both errors. What has become of the two terms at "
        "the end?"
    ),
    view=_view,
    prediction=Choice(
        "You will blend the two spectra by 45 degrees, and refit all else: once as a matrix, and "
        "once as a CPD. Whose error rises?",
        {
            "Only the CPD's": (
                "The matrix's other factor undoes the blend exactly. The CPD's other two factors "
                "cannot."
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
            "Many blends fit, and it picks an orthogonal one": (
                "Real spectra overlap, so they are not orthogonal. The SVD's second vector has to "
                "go negative."
            ),
            "It fits worse, as unfolding throws away the third mode": (
                "The SVD fits at least as well, since it has more freedom. A good fit does not "
                "make terms true."
            ),
            "The noise misleads it more than it does the CPD": (
                "The SVD gives almost the same vectors even without noise."
            ),
        },
    ),
)
