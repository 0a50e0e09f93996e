"""Missing entries, and the choice of a rank by entries that the fit never saw."""

import numpy as np

from tnviz._support.cache import cached
from tnviz._support.palette import BLUE, ORANGE
from tnviz._support.types import Floats
from tnviz._support.wording import shape_text
from tnviz.course.figures import readout
from tnviz.course.lesson import Choice, Lesson, LessonControls, LessonView, Link, Question
from tnviz.data.tensors import planted_tensor
from tnviz.decompositions.cpd import cpd
from tnviz.plot.spec.axes import Axis
from tnviz.plot.spec.kinds import Chart, Picture, Scale, Series
from tnviz.plot.spec.layout import charts, column, operator, row, tile
from tnviz.scripts.lines import lines

_PLANTED, _NOISE, _RANKS, _SHARES = 3, 0.3, range(1, 9), (20, 40, 60, 70, 80)
_SHAPE, _SLICE = (20, 18, 10), 0


def _tensor(share: float) -> tuple[Floats, Floats]:
    """Give it whole, and with that per cent of its entries hidden."""
    x = planted_tensor(_PLANTED, _NOISE)[::2, ::2, ::3]
    return x, np.where(np.random.default_rng(0).random(x.shape) < share / 100, np.nan, x)


@cached
def _fitted(share: float, rank: int) -> tuple[Floats, float, float]:
    """Give the model, its error on the known entries, and that on the hidden ones."""
    x, given = _tensor(share)
    fit, hidden = cpd(given, rank, starts=3), np.isnan(given)
    model = fit.to_tensor()
    return model, fit.error, float(np.linalg.norm((x - model)[hidden]) / np.linalg.norm(x[hidden]))


def _view(controls: LessonControls) -> LessonView:
    share = controls.select_slider("hidden", "Hidden entries (%)", _SHARES, 80)
    rank = controls.slider("rank", "Rank R", 1, _RANKS[0], _RANKS[-1])
    (x, given), (model, known, unseen) = _tensor(share), _fitted(share, rank)
    scale = Scale.shared(x[..., _SLICE])
    pictures = [
        tile(Picture(each[..., [_SLICE]], 125, title, scale), title, detail)
        for each, title, detail in (
            (given, "What the fit sees", f"1 slice of {x.shape[2]}"),
            (model, "Its model", f"rank {rank}"),
            (x, "The whole", "with its noise"),
        )
    ]
    # The curves end at the chosen rank, so that the student finds their shape.
    _, *errors = zip(*(_fitted(share, each) for each in _RANKS[:rank]), strict=True)
    named = zip(("known entries", "hidden entries"), errors, (ORANGE, BLUE), strict=True)
    series = [
        Series(name, _RANKS[:rank], own, colour, "curve", at)
        for at, (name, own, colour) in enumerate(named)
    ]
    axes = Axis.counting("Rank R", len(_RANKS)), Axis.spanning("Error", (0, max(1, *errors[1])))
    code = f"""
        x = tnviz.planted_tensor(rank={_PLANTED}, noise={_NOISE})[::2, ::2, ::3]
        hidden = np.random.default_rng(0).random(x.shape) < {share / 100}
        fit = tnviz.cpd(np.where(hidden, np.nan, x), {rank}, starts=3)
        missed = np.linalg.norm((x - fit.to_tensor())[hidden]) / np.linalg.norm(x[hidden])
        print(f"known entries: {{fit.error:.3f}}, hidden entries: {{missed:.3f}}")
    """
    return LessonView(
        formula=r"\text{minimise} \sum_{\orange{\text{known }} ijk} (x_{ijk} - \hat x_{ijk})^2"
        r" + \text{penalty},"
        r"\quad\allowbreak\text{and judge on the } \blue{\text{hidden entries}}",
        figure=column(
            "stack",
            row("stage close", pictures[0], operator("→"), pictures[1], operator("≈"), pictures[2]),
            charts(Chart(*axes, series, 480, 110, is_static=True)),
            readout(f"Error on the known entries: {known:.3f}. On the hidden ones: {unseen:.3f}."),
        ),
        link=Link(
            "analyse", "Choose a rank for real data with holes", {"tensor": "il2", "view": "rank"}
        ),
        code=lines(code),
        results={"error_known": known, "error_hidden": unseen},
        arrays={"X": given, "whole": x, "model": model},
    )


def _question() -> Question:
    rank, known = 5, round(0.2 * np.prod(_SHAPE))
    count = rank * sum(_SHAPE)
    return Question(
        f"The tensor is {shape_text(_SHAPE)}, and just a fifth of its entries are known. How many "
        f"known entries are there for each number that a CPD of rank {rank} stores?",
        known / count,
        f"{known} entries are known, and the CPD stores {rank} × {sum(_SHAPE)} = {count} numbers. "
        "The closer this ratio comes to 1, the more noise the fit can follow.",
        hint="Count the known entries, and divide by the rank times the sum of the three sizes.",
    )


LESSON = Lesson(
    title="Missing entries and the rank",
    short_title="Missing entries",
    text=r"""
        Measurements have holes. A fit minimises the error over the **known** entries, and a light
        penalty keeps it sensible in the holes. Each number in a factor touches a whole slice, so a
        few known entries fix it, and the model then **completes** the rest.

        That also gives a way to choose the rank. Hide some entries on purpose, fit the others, and
        measure the error on the **hidden** ones. This is **cross-validation**.

        On the known entries, the best fit with another term is always closer, since it can follow
        their noise. That is **overfitting**. The noise in a hidden entry is new, so there such a
        term cannot help, and usually harms. This tensor was made from a few terms plus noise, and
        the lowest hidden error tells how many. In real data the noise has structure too, so check
        also that two halves of the samples give the same terms.
    """,
    try_this=(
        "Raise **Rank R** one step at a time. How many terms were planted? Then hide only 20%."
    ),
    view=_view,
    prediction=Choice(
        "As the rank rises from 1 to 8, what will the error on the hidden entries do?",
        {
            "Fall, and then rise": (
                "It falls while terms find structure, and rises once they follow noise."
            ),
            "Fall all the way": (
                "Only the error on the known entries does. The fit has seen their noise."
            ),
            "Stay near 1, as the fit never sees them": (
                "It never sees them, but they share their factors with the known ones."
            ),
        },
    ),
    question=_question,
    idea=Choice(
        "A measurement failed. What should stand in its place for the fit?",
        {
            "A mark that it is missing": (
                "The fit then leaves it out of the error, and the model gives the best guess."
            ),
            "Zero": "The fit takes a zero for a measurement, and bends its terms to match it.",
            "The mean of the other entries": (
                "That would count as much as a real measurement, and pull every term towards a "
                "constant."
            ),
        },
    ),
)
