"""Filling the holes of a picture: overfitting, smoothness, and a plain rival."""

from typing import Any, NamedTuple

import numpy as np

import tnviz
from tnviz._support.types import Floats
from tnviz.course.figures import readout
from tnviz.course.lesson import Choice, Lesson, LessonControls, LessonView, Link, Question
from tnviz.course.materials import Materials, kept
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.kinds import Picture
from tnviz.plot.spec.layout import column, row, tile
from tnviz.scripts import steps
from tnviz.scripts.calls import Call, Step, Variable

_SHARES = (50, 80)
_RANKS = (2, 4, 8, 16, 32, 48)
_SMOOTH = [0, 1]
_PENALTIES = {"none": 0, "smooth": (0.03, 2, 16)}
_STEPS = 60
_PRINTING = """
    for result in ($fit, $plain):
        print(result.label, round(tnviz.recovery_error($x, result, $damaged), 3))
"""


class _Filled(NamedTuple):
    picture: Floats
    known_error: float
    hidden_error: float


def _damaged(materials: Materials, share: int) -> tuple[Variable[Floats], Variable[Floats]]:
    x = Variable("x", steps.photo(), value=materials.bundled("photo").values)
    return x, Variable("damaged", Call(tnviz.hide, x, share / 100))


def _fit(damaged: Variable[Floats], rank: int, penalty: str) -> Variable[Any]:
    options = {"smooth": _SMOOTH, "penalty": _PENALTIES[penalty], "max_iter": _STEPS}
    return Variable("fit", Call(tnviz.complete, damaged, "tucker", (rank, rank, 3), **options))


def _plain(damaged: Variable[Floats]) -> Variable[Any]:
    return Variable("plain", Call(tnviz.plain_fill, damaged, smooth=_SMOOTH))


@kept
def _filled(materials: Materials, share: int, rank: int = 0, penalty: str = "") -> _Filled:
    """Fill the picture with a Tucker model, or without a rank by interpolation."""
    x, damaged = _damaged(materials, share)
    model = (_fit(damaged, rank, penalty) if rank else _plain(damaged)).value.to_tensor()
    given = damaged.value
    errors = tnviz.recovery_error(given, model), tnviz.recovery_error(x.value, model, given)
    return _Filled(np.where(np.isnan(given), model, given), *errors)


def _view(controls: LessonControls, materials: Materials) -> LessonView:
    rank = controls.select_slider("rank", "Rank in space", _RANKS, 4)
    penalty = controls.switch("penalty", "Penalty", {"none": "None", "smooth": "Smooth"}, "none")
    share = controls.select_slider("hidden", "Hidden entries (%)", _SHARES, 80)
    x, damaged = _damaged(materials, share)
    model = _filled(materials, share, rank, penalty)
    plain = _filled(materials, share)

    def picture(values: Floats, title: str, detail: str) -> Figure:
        return tile(Picture(values, 176, title), title, detail)

    tiles = (
        picture(np.nan_to_num(damaged.value), "What the fit sees", "black where hidden"),
        picture(model.picture, "Tucker's fill", f"hidden error {model.hidden_error:.3f}"),
        picture(plain.picture, "Interpolation", f"hidden error {plain.hidden_error:.3f}"),
    )
    sentence = (
        f"Tucker's error on the known entries: {model.known_error:.3f}. On the hidden ones: "
        f"{model.hidden_error:.3f}."
    )
    printing = Step(
        _PRINTING, x=x, damaged=damaged, fit=_fit(damaged, rank, penalty), plain=_plain(damaged)
    )
    return LessonView(
        formula=r"\text{minimise} \sum_{\orange{\text{known}}} (x_{ijk} - \hat x_{ijk})^2"
        r" + \lambda \sum_{\text{factors}} (\blue{\text{size}} + \green{\text{roughness}})",
        figure=column("stack", row("stage close", *tiles), readout(sentence)),
        link=Link(
            "compare",
            "Tune five models by validation",
            {"task": "fill", "tensor": "photo", "hidden": share},
        ),
        steps=[printing],
        results={"error_hidden": model.hidden_error, "error_interpolation": plain.hidden_error},
        arrays={"X": damaged.value, "whole": x.value, "filled": model.picture},
    )


def _question(_materials: Materials) -> Question:
    rank = 10
    count = 2 * 100 * rank + 3 * 3 + rank * rank * 3
    return Question(
        "A colour picture is 100 × 100 × 3. How many numbers does its Tucker model of ranks "
        f"({rank}, {rank}, 3) store, in its three factors and its core?",
        count,
        f"The factors store 2 × 100 × {rank} + 3 × 3 numbers, and the core {rank} × {rank} × 3. "
        f"The total is {count:,} numbers, while the known fifth of the picture has only 6,000 "
        "entries.",
        hint=(
            "Each factor matrix has (mode size) × (rank) entries. Multiply the three ranks to "
            "count the core's entries."
        ),
    )


LESSON = Lesson(
    title="Filling holes",
    short_title="Filling holes",
    text=r"""
        Hide four fifths of a photograph, and fit a Tucker model to the rest. The model predicts
        every entry, so it **fills the holes**.

        But a photograph is not low-rank. A low rank blurs the picture, and a high rank fits the
        known entries but puts wild values between them. So no rank works well.

        A decomposition does not know that neighbouring pixels are alike: it fits just as well if
        you shuffle the rows. A **penalty on roughness** adds that knowledge. It penalises
        differences between neighbouring rows of each factor matrix, so a high rank does no harm.

        Always compare with a simple method. **Interpolation** uses only neighbouring pixels, and is
        hard to beat on photographs. Decompositions do far better than interpolation when the data
        really are a sum of a few terms, such as spectra of mixtures.
    """,
    try_this="Raise **Rank in space** to the top. Then set **Penalty** to **Smooth**.",
    view=_view,
    prediction=Choice(
        "Without a penalty, what will the highest rank do to the filled picture?",
        {
            "Spoil it": "The error on the known entries falls, but the holes get wild values.",
            "Sharpen it": (
                "Only the known entries are fitted more closely. Nothing constrains the values in "
                "the holes."
            ),
            "Leave it as it is": (
                "A higher rank has more free parameters, and they change the values in the holes."
            ),
        },
    ),
    question=_question,
    idea=Choice(
        "Your own data has holes, so you do not know the truth. How do you choose a method?",
        {
            "Hide some known entries, and compare the errors on those": (
                "Testing on hidden entries is called validation. Make the pattern of hidden "
                "entries resemble the pattern of really missing entries."
            ),
            "Take the lowest error on the known entries": (
                "The error on known entries is a poor guide: it always favours the highest rank, "
                "and it is zero for interpolation."
            ),
            "Take the sharpest picture": "A wrongly filled picture can look sharp too.",
        },
    ),
)
