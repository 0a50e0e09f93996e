"""Error against parameters, for all methods."""

from collections.abc import Iterable, Mapping, Sequence

from tnviz.comparison.fits import Point
from tnviz.comparison.methods import METHODS
from tnviz.figures.axes import Axes, Axis, key
from tnviz.figures.compare.columns import error_text, ranks_text
from tnviz.figures.markup import Markup, div, drawn
from tnviz.figures.palette import method_colour

_EXACT = 1e-6


def error_axis(errors: Iterable[float]) -> Axis:
    return Axis.logarithmic("Relative error", [shown_error(error) for error in errors])


def shown_error(error: float) -> float:
    return max(error, _EXACT)


@drawn
def frontier_chart(
    points: Mapping[int, Point], current: Sequence[Point], budgets: Sequence[int]
) -> Markup:
    """A click on one of `points` picks its key. The `current` fits get a ring."""
    every = [*points.values(), *current]
    x = Axis.logarithmic("Parameters", [*budgets, *(point.parameters for point in every)], 9)
    axes = Axes(x, error_axis([point.error for point in every] or [1]), 900, 330)
    lines, marks, styles = [], [], {}
    for name, method in METHODS.items():
        own = sorted((p.parameters, shown_error(p.error)) for p in every if p.choice.method == name)
        if own:
            dashes = "6 4" if name == "svd" else None
            style = {"stroke": method_colour(name), "stroke_width": 2, "stroke_dasharray": dashes}
            counts, errors = zip(*own, strict=True)
            lines.append(axes.line(counts, errors, **style))
            styles[method.label] = style
    for point in current:
        colour = method_colour(point.choice.method)
        marks.append(_dot(axes, point, r=9, fill="none", stroke=colour, stroke_width=2.5))
    for value, point in points.items():
        colour = method_colour(point.choice.method)
        marks.append(
            _dot(axes, point, r=5, fill=colour, data_pick=value, tabindex=0, role="button")
        )
    chart = axes.draw("Error against parameters", *lines, *marks, role="group")
    return div("stack frontier", key(styles), chart)


def _dot(axes: Axes, point: Point, **style: object) -> Markup:
    name = f"{METHODS[point.choice.method].label}, {ranks_text(point.choice.ranks)}"
    hint = f"{name}: error {error_text(point.error)} with {point.parameters:,} parameters"
    return axes.dot(point.parameters, shown_error(point.error), hint, **style)
