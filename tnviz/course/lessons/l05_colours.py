"""Common components at their simplest: red, green and blue."""

import numpy as np

from tnviz._support.palette import VIOLET
from tnviz._support.types import Floats
from tnviz._support.wording import counted, number_text
from tnviz.course.colours import SAMPLES, blended_bases, weights_on_bases
from tnviz.course.figures import swatch
from tnviz.course.lesson import Choice, Lesson, LessonControls, LessonView, Link, Pick, Question
from tnviz.course.materials import Materials
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.kinds import Text
from tnviz.plot.spec.layout import bold, button, cell, column, remark, row, table
from tnviz.scripts.calls import Step

_CHANNELS = ("red", "green", "blue")
_LEVELS = [eighths / 8 for eighths in range(-8, 9)]
_SHARES = [quarters / 4 for quarters in range(5)]


def _view(controls: LessonControls, _materials: Materials) -> LessonView:
    chosen = controls.picked("sample", len(SAMPLES), 4)
    colours = _remixed(controls, chosen)
    bases = blended_bases(controls.select_slider("blend", "Blend the bases", _SHARES, 0.0))
    weights = weights_on_bases(colours, bases)

    mix: list[Figure | str] = []
    for basis, weight in zip(bases, weights[chosen], strict=True):
        mix += ["+" if mix else "=", _weight(weight), swatch(basis, 34)]
    solving = Step(
        """
        samples = np.array($samples)
        bases = np.array($bases)
        weights = np.linalg.solve(bases.T, samples.T)
        for row in weights:
            print(*(f"{weight:z.3f}" for weight in row))
        """,
        samples=colours,
        bases=bases,
    )
    numbered = enumerate(weights[chosen], start=1)
    return LessonView(
        formula=r"{\text{sample } k = \sum_{r=1}^{3} \violet{c_{kr}} \cdot \text{basis } r}"
        r"\qquad \allowbreak"
        r"{\underline{\mathbf X} = \sum_{r=1}^{3} \text{basis } r \circ \violet{\mathbf c_r}}",
        figure=column(
            "stack roomy",
            _mixer(colours, bases, weights, chosen),
            row("readout mix", swatch(colours[chosen], 34), *mix),
            remark(_verdict(colours[chosen], weights), "centred"),
        ),
        link=Link(
            "common", "Find bases that colour images share", {"data": "shapes", "method": "cpd"}
        ),
        steps=[solving],
        results={f"weight_on_base_{number}": weight for number, weight in numbered},
        arrays={"samples": colours, "bases": bases, "weights": weights},
        picked=chosen,
        pick=Pick("sample"),
    )


def _remixed(controls: LessonControls, chosen: int) -> Floats:
    """Read every sample's colour. Only the chosen one has its sliders on show."""
    colours = SAMPLES.copy()
    for (sample, channel), start in np.ndenumerate(SAMPLES):
        name = f"{_CHANNELS[channel]}{sample + 1}"
        if sample == chosen:
            label = f"{_CHANNELS[channel].capitalize()} in sample {sample + 1}"
            colours[sample, channel] = controls.select_slider(name, label, _LEVELS, float(start))
        else:
            colours[sample, channel] = controls.hidden(name, _LEVELS, float(start))
    return colours


def _mixer(colours: Floats, bases: Floats, weights: Floats, chosen: int) -> Figure:
    heads = [cell("Samples")]
    for sample, colour in enumerate(colours):
        heads.append(cell(button(sample, f"Sample {sample + 1}", row("", swatch(colour, 76)))))
    rows = [heads]
    for index, basis in enumerate(bases):
        cells = [cell(row("item", swatch(basis, 44), bold(f"basis {index + 1}")))]
        for sample, weight in enumerate(weights[:, index]):
            cells.append(cell(_weight(weight), css="chosen" if sample == chosen else ""))
        rows.append(cells)
    return table("mixer", *rows)


def _weight(value: float) -> Figure:
    text = number_text(float(value), "z.3f")
    return Text(text, "bold", VIOLET, "negative" if text.startswith("−") else "")


def _verdict(colour: Floats, weights: Floats) -> str:
    if colour.min() < 0:
        return (
            "This sample needs a negative amount of light, so it is hatched: no screen can show it."
        )
    negative = int(np.count_nonzero(weights < -1e-9))
    if negative:
        count = counted(negative, "negative weight")
        return f"The table has {count}: a basis is taken away, not added."
    return "No weight is negative: each sample is a plain mixture of lights."


def _question(_materials: Materials) -> Question:
    yellow, cyan, magenta = weights_on_bases([1, 0, 0], blended_bases(1))
    return Question(
        "Take yellow (1, 1, 0), cyan (0, 1, 1) and magenta (1, 0, 1) as bases. What weight on cyan "
        "does pure red need?",
        cyan,
        f"{yellow:g} of yellow and {magenta:g} of magenta give all the red, and half a unit each "
        f"of green and blue. A weight of {number_text(cyan, 'g')} on cyan takes that green and "
        "blue away again.",
        hint="Yellow and magenta give red, but also green and blue that must be subtracted.",
    )


LESSON = Lesson(
    title="Colours as common components",
    short_title="Colours",
    text=r"""
        These five colour samples look unrelated, yet each is mixed from the same three **bases**:
        red, green and blue. Only the **weights** $\violet{c_{kr}}$ differ between samples. The
        weights of basis $r$ form a vector $\violet{\mathbf c_r}$, one row of the table. So any
        number of samples is a sum of three outer products, one for each basis. Click a sample to
        remix it.

        A weight is an amount of light, and real light cannot be negative. If weights may not be
        negative, bases can only be added, and so behave like ingredients. Any constraint on a
        decomposition should have such a physical meaning.

        A decomposition sees only the samples. Its bases need not be red, green and blue, since any
        three independent colours rebuild these samples exactly. Constraints, and richer data,
        narrow the choice of bases.
    """,
    try_this="Drag **Blend the bases** to 1. Watch the samples, and the weights.",
    view=_view,
    prediction=Choice(
        "You will blend the bases until they are yellow, cyan and magenta. What will happen?",
        {
            "The samples stay, but a weight turns negative": (
                "Any three independent colours rebuild the samples exactly, though not always by "
                "adding light."
            ),
            "The samples change their colours": (
                "The weights change so as to undo the blend, and the samples are rebuilt exactly."
            ),
            "Some samples can no longer be rebuilt": (
                "Every sample can be rebuilt, as long as the bases are independent and weights "
                "may be negative."
            ),
        },
    ),
    question=_question,
    idea=Choice(
        "A decomposition rebuilds the samples exactly. What does that say of its bases?",
        {
            "They are one of many sets that would do": (
                "Many sets of bases fit exactly. You need a constraint, or richer data, to single "
                "out the true bases."
            ),
            "They are the true ingredients, as no others could fit": (
                "The blended bases fit exactly too, although the samples were not mixed from them."
            ),
            "They are orthogonal": (
                "Yellow and cyan share green, so they are not orthogonal, yet they fit exactly."
            ),
        },
    ),
    offline={
        f"{channel}{sample}": (-0.5, 0, 0.5, 1) for channel in _CHANNELS for sample in range(1, 6)
    },
)
