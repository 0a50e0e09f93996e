"""Kinds of features side by side: accuracy, the gain over raw pixels, size and time."""

from collections.abc import Mapping, Sequence
from statistics import median

import numpy as np

from tnviz.experiments.splits import Split
from tnviz.experiments.summary import Gain, Spread
from tnviz.experiments.trials import Outcome
from tnviz.features.catalogue import BASELINE, FEATURES
from tnviz.figures.axes import Axis
from tnviz.figures.boards import choice
from tnviz.figures.features_style import colour_of, swatch
from tnviz.figures.markup import Markup, div, tag

_TITLES = ("Test accuracy", "Difference from raw pixels", "Features", "Time")


def scoreboard(outcomes: Mapping[str, Sequence[Outcome]], split: Split) -> Markup:
    """One row for each kind, with the repeats that it has so far. A row picks its position."""
    scores = {kind: [each.accuracy for each in done] for kind, done in outcomes.items()}
    gains = {
        kind: Gain.of(values, scores[BASELINE], split)
        for kind, values in scores.items()
        if kind != BASELINE and values and scores[BASELINE]
    }
    accuracy = Axis.of_accuracy(
        "Per cent; a dot for each split", np.concatenate([*scores.values()])
    )
    ends = [g.mean + side * (g.margin or 0) for g in gains.values() for side in (-1, 1)]
    reach = min(float(np.max(np.abs([1, *ends]))), 100)
    difference = Axis.spanning("Points, with the 95% interval", (-reach, reach))
    rows = (
        choice(
            position,
            None,
            div("name", swatch(kind), tag("b", FEATURES[kind].label)),
            *_accuracy(accuracy, scores[kind], colour_of(kind)),
            *_gain(difference, gains.get(kind), colour_of(kind)),
            *_cost(done),
        )
        for position, (kind, done) in enumerate(outcomes.items())
    )
    return div(
        "scoreboard",
        div("titles", *(tag("span", title) for title in _TITLES)),
        *rows,
        div("scales", _scale(accuracy), _scale(difference)),
    )


def _accuracy(axis: Axis, values: Sequence[float], colour: str) -> list[Markup]:
    if not values:
        return [_figure("…"), _strip(axis)]
    spread = Spread.of(values)
    # Spread in height, so that splits of equal accuracy do not hide one another.
    heights = (50 + 56 * ((0.5 + 0.618 * repeat) % 1 - 0.5) for repeat in range(len(values)))
    dots = (
        tag("circle", cx=axis.share(value), cy=f"{y:.0f}%", r=3.5, fill=colour, opacity=0.6)
        for value, y in zip(values, heights, strict=True)
    )
    return [
        _figure(f"{spread.mean:.1f}%", "" if spread.sd is None else f"sd {spread.sd:.1f}"),
        _strip(axis, *dots, _upright(axis, spread.mean, "mean", inset=12)),
    ]


def _gain(axis: Axis, gain: Gain | None, colour: str) -> list[Markup]:
    zero = _upright(axis, 0, "wire")
    if gain is None:
        return [_figure(""), _strip(axis, zero)]
    ends = gain.mean + np.array([-1, 1]) * (gain.margin or 0)
    low, high = map(axis.share, np.clip(ends, axis.start, axis.end))
    style = {"stroke": colour, "stroke_width": 2.5}
    fill = {"fill": colour} if gain.is_clear else {"class_": "paper"}
    return [
        _figure(gain.text(), f"ahead in {gain.wins} of {gain.count}"),
        _strip(
            axis,
            zero,
            tag("line", x1=low, x2=high, y1="50%", y2="50%", **style),
            tag("circle", cx=axis.share(gain.mean), cy="50%", r=4.5, **style, **fill),
        ),
    ]


def _cost(outcomes: Sequence[Outcome]) -> list[Markup]:
    if not outcomes:
        return []
    seconds = median(outcome.seconds for outcome in outcomes)
    return [div("amount", f"{outcomes[0].n_features:,}"), div("amount", f"{seconds:.2f} s")]


def _figure(value: str, detail: str = "") -> Markup:
    return div("figure", tag("b", value), tag("span", detail))


def _strip(axis: Axis, *marks: Markup) -> Markup:
    rules = (_upright(axis, tick, "outline") for tick in axis.ticks)
    return tag("svg", *rules, *marks, class_="strip", aria_hidden="true")


def _upright(axis: Axis, value: float, style: str, inset: int = 0) -> Markup:
    x = axis.share(value)
    return tag("line", x1=x, x2=x, y1=f"{inset}%", y2=f"{100 - inset}%", class_=style)


def _scale(axis: Axis) -> Markup:
    ticks = (tag("text", text, x=axis.share(at), y=9) for at, text in axis.ticks.items())
    title = tag("text", axis.title, x="50%", y=25)
    return tag("svg", *ticks, title, class_="strip faint", text_anchor="middle")
