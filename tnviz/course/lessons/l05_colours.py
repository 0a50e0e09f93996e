"""Common components at their simplest: red, green and blue."""

import numpy as np

from tnviz._support.palette import VIOLET
from tnviz._support.types import Floats
from tnviz._support.wording import counted, number_text
from tnviz.course.colours import SAMPLES, blended_bases, weights_on_bases
from tnviz.course.figures import (
    swatch,
)
from tnviz.course.lesson import Choice, Lesson, LessonControls, LessonView, Link, Pick, Question
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.kinds import Text
from tnviz.plot.spec.layout import bold, button, cell, column, remark, row, table
from tnviz.scripts.lines import lines

_CHANNELS = ("red", "green", "blue")
_LEVELS = [eighths / 8 for eighths in range(-8, 9)]
_SHARES = [quarters / 4 for quarters in range(5)]


def _view(controls: LessonControls) -> LessonView:
    chosen = controls.picked("sample", len(SAMPLES), 4)
    colours = SAMPLES.copy()
    for (sample, at), start in np.ndenumerate(SAMPLES):
        name, label = (
            f"{_CHANNELS[at]}{sample + 1}",
            f"{_CHANNELS[at].capitalize()} in sample {sample + 1}",
        )
        colours[sample, at] = (
            controls.select_slider(name, label, _LEVELS, float(start))
            if sample == chosen
            else controls.hidden(name, _LEVELS, float(start))
        )
    bases = blended_bases(controls.select_slider("blend", "Blend the bases", _SHARES, 0.0))
    weights = weights_on_bases(colours, bases)

    heads = (
        button(at, f"Sample {at + 1}", row("", swatch(each, 76))) for at, each in enumerate(colours)
    )
    rows = [[cell("Samples"), *map(cell, heads)]]
    for number, (base, own) in enumerate(zip(bases, weights.T, strict=True), start=1):
        title = row("item", swatch(base, 44), bold(f"basis {number}"))
        cells = (cell(_weight(w), css="chosen" * (at == chosen)) for at, w in enumerate(own))
        rows.append([cell(title), *cells])
    mix: list[Figure | str] = [
        part
        for base, weight in zip(bases, weights[chosen], strict=True)
        for part in ("+", _weight(weight), swatch(base, 34))
    ]
    code = f"""
        samples = np.array({colours.tolist()})
        bases = np.array({bases.tolist()})
        weights = np.linalg.solve(bases.T, samples.T)
        for row in weights:
            print(*(f"{{weight:z.3f}}" for weight in row))
    """
    return LessonView(
        formula=r"{\text{sample } k = \sum_{r=1}^{3} \violet{c_{kr}} \cdot \text{basis } r}"
        r"\qquad \allowbreak"
        r"{\underline{\mathbf X} = \sum_{r=1}^{3} \text{basis } r \circ \violet{\mathbf c_r}}",
        figure=column(
            "stack roomy",
            table("mixer", *rows),
            row("readout mix", swatch(colours[chosen], 34), "=", *mix[1:]),
            remark(_verdict(colours[chosen], weights), "centred"),
        ),
        link=Link(
            "common", "Find bases that colour images share", {"data": "shapes", "method": "cpd"}
        ),
        code=lines(code),
        results={f"weight_on_base_{at + 1}": each for at, each in enumerate(weights[chosen])},
        arrays={"samples": colours, "bases": bases, "weights": weights},
        picked=chosen,
        pick=Pick("sample"),
    )


def _weight(value: float) -> Figure:
    text = number_text(float(value), "z.3f")
    return Text(text, "bold", VIOLET, "negative" * text.startswith("−"))


def _verdict(colour: Floats, weights: Floats) -> str:
    if colour.min() < 0:
        return "This sample needs less than no light, so it is hatched: no screen can show it."
    if negative := np.count_nonzero(weights < -1e-9):
        count = counted(int(negative), "negative weight")
        return f"The table has {count}: a basis is taken away, not added."
    return "No weight is negative: each sample is a plain mixture of lights."


def _question() -> Question:
    yellow, cyan, magenta = weights_on_bases([1, 0, 0], blended_bases(1))
    return Question(
        "Take yellow (1, 1, 0), cyan (0, 1, 1) and magenta (1, 0, 1) as bases. What weight on cyan "
        "does pure red need?",
        cyan,
        f"{yellow:g} of yellow and {magenta:g} of magenta give all the red, and half a unit each "
        "of "
        f"green and blue. A weight of {number_text(cyan, 'g')} on cyan takes those away again.",
        hint="Yellow and magenta give red, but also green and blue that must go again.",
    )


LESSON = Lesson(
    title="Colours as common components",
    short_title="Colours",
    text=r"""
        These five samples look unrelated, yet each is mixed from the same red, green and blue.
        Those three **bases** are what they have in common. The **weights** $\violet{c_{kr}}$ tell
        them apart, and each row of weights is a vector $\violet{\mathbf c_r}$. So the whole set is
        a sum of three outer products, however many samples it has. Click a sample to remix it.

        A weight is an amount of light. Drag a sample's red below zero and it asks for less than
        none. If weights may not be negative, bases can only be added, and so behave like
        ingredients. A constraint should have such a physical meaning.

        A decomposition sees only the samples. It need not give back red, green and blue, since any
        three independent colours rebuild flat patches exactly. Constraints, and richer data, narrow
        the choice.
    """,
    try_this="Drag **Blend the bases** to 1. Watch the samples, and the weights.",
    view=_view,
    prediction=Choice(
        "You will blend the bases until they are yellow, cyan and magenta. What will happen?",
        {
            "The samples stay, but a weight turns negative": (
                "Any three independent colours rebuild them exactly, though not always by adding "
                "light."
            ),
            "The samples change their colours": (
                "The weights change so as to undo the blend, and the samples are rebuilt exactly."
            ),
            "Some samples can no longer be rebuilt": (
                "They all can, as long as the bases are independent and weights may be negative."
            ),
        },
    ),
    question=_question,
    idea=Choice(
        "A decomposition rebuilds the samples exactly. What does that say of its bases?",
        {
            "They are one of many sets that would do": (
                "It takes a constraint, or richer data, to single out the true ones."
            ),
            "They are the true ingredients, as no others could fit": (
                "The blended bases fit exactly too, and they were not the ingredients."
            ),
            "They are orthogonal": (
                "Yellow and cyan share green, so they are not, and still they fit exactly."
            ),
        },
    ),
    offline={f"{each}{n}": (-0.5, 0, 0.5, 1) for each in _CHANNELS for n in range(1, 6)},
)
