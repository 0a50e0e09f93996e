"""Accuracy against a setting, for several kinds of features."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from tnviz.experiments.summary import Spread
from tnviz.features.catalogue import FEATURES
from tnviz.figures.axes import Axes, Axis
from tnviz.figures.features_style import colour_of, features_key, line_style
from tnviz.figures.markup import Markup, div, number_text

# For each kind of features, its accuracy at the values that have been tried so far.
Curves = Mapping[str, Mapping[int, Spread]]
_HEIGHT = 215


def curve_chart(
    title: str,
    values: Sequence[int],
    curves: Curves,
    width: int,
    *,
    levels: Mapping[str, Spread | None] | None = None,
) -> Markup:
    """`values` are evenly spaced along the axis, and a click picks one.

    `levels` are the kinds that the setting does not change, drawn as level lines.
    """
    levels = levels or {}
    spreads = [*(s for curve in curves.values() for s in curve.values()), *levels.values()]
    ends = [s.mean + side * (s.sd or 0) for s in spreads if s for side in (-1, 1)]
    x = Axis(title, -0.5, len(values) - 0.5, dict(enumerate(number_text(v, "d") for v in values)))
    axes = Axes(x, Axis.of_accuracy("Test accuracy (%)", ends), width, _HEIGHT)

    marks = [
        axes.box(
            (at - 0.5, at + 0.5), (axes.y.start, axes.y.end), f"Choose {value}", data_pick=value
        )
        for at, value in enumerate(values)
    ]
    marks += [
        axes.line((x.start, x.end), [spread.mean] * 2, **line_style(kind) | {"stroke_width": 1.5})
        for kind, spread in levels.items()
        if spread
    ]
    for kind, curve in curves.items():
        points = {values.index(value): spread for value, spread in sorted(curve.items())}
        marks += _curve(axes, kind, points, values)
    chart = axes.draw(f"Test accuracy against {title}", *marks)
    return div("stack curves", features_key([*curves, *levels]), chart)


def _curve(
    axes: Axes, kind: str, points: Mapping[int, Spread], values: Sequence[int]
) -> list[Markup]:
    colour, label = colour_of(kind), FEATURES[kind].label
    marks = [
        axes.line((a, b), (points[a].mean, points[b].mean), **line_style(kind))
        for a, b in pairwise(points)
        if b == a + 1  # a line across values not yet tried would claim to know them
    ]
    for at, spread in points.items():
        low, high = max(spread.mean - (spread.sd or 0), 0), min(spread.mean + (spread.sd or 0), 100)
        hint = f"{label}: {spread.mean:.1f}%"
        marks.append(axes.line((at, at), (low, high), stroke=colour, stroke_width=1.5))
        marks.append(axes.dot(at, spread.mean, hint, r=4, fill=colour, data_pick=values[at]))
    return marks
