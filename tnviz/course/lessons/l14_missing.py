"""Missing entries, and the choice of a rank by entries that the fit never saw."""

from typing import Any, NamedTuple

import numpy as np

import tnviz
from tnviz._support.palette import BLUE, ORANGE
from tnviz._support.types import Floats
from tnviz._support.wording import shape_text
from tnviz.course.figures import readout
from tnviz.course.lesson import Choice, Lesson, LessonControls, LessonView, Link, Question
from tnviz.course.materials import Materials
from tnviz.plot.spec.axes import Axis
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.kinds import Chart, Picture, Scale, Series
from tnviz.plot.spec.layout import charts, column, operator, row, tile
from tnviz.scripts.calls import Call, Step, Variable

_RANKS = range(1, 9)
_SHARES = (20, 40, 60, 70, 80)
_SHAPE = (20, 18, 10)
_SLICE = 0
_PLANTED = Call(tnviz.planted_tensor, rank=3, noise=0.3)
_PRINTING = """
    missed = np.linalg.norm((x - $fit.to_tensor())[hidden]) / np.linalg.norm(x[hidden])
    print(f"known entries: {$fit.error:.3f}, hidden entries: {missed:.3f}")
"""


class _Completion(NamedTuple):
    model: Floats
    known_error: float
    hidden_error: float


def _tensor(share: float) -> tuple[Floats, Variable[Floats]]:
    """Give the whole tensor, and record it with that per cent of its entries hidden."""
    x = _PLANTED.evaluate()[::2, ::2, ::3]
    hidden = np.random.default_rng(0).random(x.shape) < share / 100
    hiding = Step(
        """
        x = $planted[::2, ::2, ::3]
        hidden = np.random.default_rng(0).random(x.shape) < $share
        given = np.where(hidden, np.nan, x)
        """,
        planted=_PLANTED,
        share=share / 100,
    )
    return x, hiding.defines("given", np.where(hidden, np.nan, x))


def _fit(given: Variable[Floats], rank: int) -> Variable[Any]:
    return Variable("fit", Call(tnviz.cpd, given, rank, starts=3))


def _completed(share: float, rank: int) -> _Completion:
    x, given = _tensor(share)
    fit = _fit(given, rank).value
    hidden = np.isnan(given.value)
    model = fit.to_tensor()
    hidden_error = np.linalg.norm((x - model)[hidden]) / np.linalg.norm(x[hidden])
    return _Completion(model, fit.error, float(hidden_error))


def _view(controls: LessonControls, materials: Materials) -> LessonView:
    share = controls.select_slider("hidden", "Hidden entries (%)", _SHARES, 80)
    rank = controls.slider("rank", "Rank R", 1, _RANKS[0], _RANKS[-1])
    x, given = _tensor(share)
    # The curves end at the chosen rank, so that the student finds their shape.
    completions = [materials.keeping(_completed)(share, lower) for lower in _RANKS[:rank]]
    model, known, hidden = completions[-1]
    scale = Scale.shared(x[..., _SLICE])

    def one_slice(tensor: Floats, title: str, detail: str) -> Figure:
        return tile(Picture(tensor[..., [_SLICE]], 125, title, scale), title, detail)

    return LessonView(
        formula=r"\text{minimise} \sum_{\orange{\text{known }} ijk} (x_{ijk} - \hat x_{ijk})^2"
        r" + \text{penalty},"
        r"\quad\allowbreak\text{and judge on the } \blue{\text{hidden entries}}",
        figure=column(
            "stack",
            row(
                "stage close",
                one_slice(given.value, "What the fit sees", f"1 slice of {x.shape[2]}"),
                operator("→"),
                one_slice(model, "Its model", f"rank {rank}"),
                operator("≈"),
                one_slice(x, "The whole", "with its noise"),
            ),
            _error_curves(completions),
            readout(f"Error on the known entries: {known:.3f}. On the hidden ones: {hidden:.3f}."),
        ),
        link=Link(
            "analyse",
            "Choose a rank for real data with missing entries",
            {"tensor": "il2", "view": "rank"},
        ),
        steps=[Step(_PRINTING, fit=_fit(given, rank))],
        results={"error_known": known, "error_hidden": hidden},
        arrays={"X": given.value, "whole": x, "model": model},
    )


def _error_curves(completions: list[_Completion]) -> Figure:
    ranks = _RANKS[: len(completions)]
    known = [completion.known_error for completion in completions]
    hidden = [completion.hidden_error for completion in completions]
    series = [
        Series("known entries", ranks, known, ORANGE, "curve", 0),
        Series("hidden entries", ranks, hidden, BLUE, "curve", 1),
    ]
    x = Axis.counting("Rank R", len(_RANKS))
    y = Axis.spanning("Error", (0, max(1, *hidden)))
    return charts(Chart(x, y, series, 480, 110, is_static=True))


def _question(_materials: Materials) -> Question:
    rank = 5
    known = round(0.2 * np.prod(_SHAPE))
    count = rank * sum(_SHAPE)
    return Question(
        f"The tensor is {shape_text(_SHAPE)}, and just a fifth of its entries are known. How many "
        f"known entries are there for each number that a CPD of rank {rank} stores?",
        known / count,
        f"{known} entries are known, and the CPD stores {rank} × {sum(_SHAPE)} = {count} numbers. "
        "The closer the ratio of known entries to stored numbers comes to 1, the more the CPD can "
        "overfit.",
        hint=(
            "The CPD stores rank × (sum of the three mode sizes) numbers. Divide the count of "
            "known entries by that result."
        ),
    )


LESSON = Lesson(
    title="Missing entries and the rank",
    short_title="Missing entries",
    text=r"""
        Measurements often have missing entries. A fit minimises the error over the **known**
        entries, and a light penalty prevents wild values elsewhere. Each number in a factor matrix
        affects a whole slice, so that slice's known entries can determine the number. The model
        then **completes** the missing entries.

        To choose the rank, hide some known entries on purpose, fit the others, and measure the
        error on the **hidden** entries. This is **cross-validation**.

        An extra term always lowers the best error on the known entries, even if it only follows
        their noise. That is **overfitting**. Hidden entries have different noise, so an overfitting
        term usually raises their error.

        This tensor is a few terms plus noise. The rank with the lowest error on hidden entries
        shows how many terms there are. Real noise has structure, so with real data, also fit each
        half of the samples and check that their terms agree.
    """,
    try_this=(
        "Raise **Rank R** one step at a time. How many terms made this tensor? Then hide only 20%."
    ),
    view=_view,
    prediction=Choice(
        "As the rank rises from 1 to 8, what will the error on the hidden entries do?",
        {
            "Fall, and then rise": (
                "The error on hidden entries falls while new terms fit real structure, and rises "
                "once new terms fit noise."
            ),
            "Fall all the way": (
                "Only the error on the known entries keeps falling, because the fit can follow "
                "their noise."
            ),
            "Stay near 1, as the fit never sees them": (
                "The fit never sees the hidden entries, but the same factor matrices model both "
                "hidden and known entries."
            ),
        },
    ),
    question=_question,
    idea=Choice(
        "A measurement failed. What should stand in its place for the fit?",
        {
            "A mark that it is missing": (
                "An entry marked as missing is left out of the fit's error, and the model "
                "estimates its value."
            ),
            "Zero": (
                "The fit would treat the zero as a real measurement, and distort its terms to "
                "match it."
            ),
            "The mean of the other entries": (
                "The mean would count as much as a real measurement, and pull every term towards "
                "a constant."
            ),
        },
    ),
)
