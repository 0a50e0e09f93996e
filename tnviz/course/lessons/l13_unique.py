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
        return (
            "The SVD and the CPD both fit the data down to the noise level, but only the CPD "
            "gives the true spectra."
        )
    if angle == 90:
        return "At 90 degrees, the two terms have only swapped places, and one has changed sign."
    blended = materials.keeping(spectra.blended)
    ratio = blended(angle).error_as_cpd / blended(0).error_as_cpd
    return (
        "Blending the terms leaves the matrix model's error unchanged, but makes the CPD's error "
        f"{ratio:.0f} times as large."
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
        "k-rank of the third factor that meets his condition?",
        wanted - 2 * terms,
        f"Kruskal's condition requires the three k-ranks to add up to at least 2 × {terms} + 2 = "
        f"{wanted}. The first two factors give {2 * terms}, so the third needs a k-rank of 2. A "
        "k-rank of 2 requires only that no two columns of the third factor are proportional, so "
        "two samples can be enough.",
        hint="Work out 2R + 2, and subtract the k-ranks of the other two factors.",
    )


LESSON = Lesson(
    title="Why the CPD is unique",
    short_title="Uniqueness",
    text=r"""
        Five samples mix two fluorescent substances. Each sample gives a matrix of emission by
        excitation. Each substance contributes one outer product of its emission spectrum,
        excitation spectrum and amount per sample. Can we get the spectra back from the mixtures?

        The **SVD** of the unfolded tensor finds only blends of the true spectra. Blending one
        factor's columns by a matrix $\violet{\mathbf M}$ can be undone in the other factor, so
        countless blends fit equally well. The SVD picks the fit in which both factors are
        orthogonal.

        A **CPD** must also fit a third mode. A blend of two outer products is not an outer product,
        so the other factors cannot undo the blend. The CPD's terms are **unique**, apart from their
        order, scale and sign.

        A CPD is unique if each factor's columns are independent enough. A factor's **k-rank** is
        the largest k for which any k columns are linearly independent.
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
                "In the matrix model, refitting the second factor undoes the blend exactly. In "
                "the CPD, refitting the other two factors cannot undo the blend."
            ),
            "Both, as each was the best fit": (
                "A best fit need not be the only one. A matrix has infinitely many equally good "
                "factorisations."
            ),
            "Neither, as the refit makes up for it": (
                "The refit undoes the blend only for a matrix. In a CPD each term must stay one "
                "outer product."
            ),
        },
    ),
    question=_question,
    idea=Choice(
        "Why does the SVD miss the true spectra?",
        {
            "Many blends fit, and it picks an orthogonal one": (
                "Real spectra overlap, so they are not orthogonal. To be orthogonal to the first "
                "singular vector, the second one needs negative entries."
            ),
            "It fits worse, as unfolding throws away the third mode": (
                "The SVD fits at least as well, since it has more freedom. A good fit does not "
                "prove that the terms are the true spectra."
            ),
            "The noise misleads it more than it does the CPD": (
                "Noise is not the cause: without noise, the SVD gives almost the same blended "
                "spectra."
            ),
        },
    ),
)
