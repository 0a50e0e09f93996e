"""The evidence for a rank."""

from collections.abc import Mapping, Sequence

import numpy as np

from tnviz.checks import Floats
from tnviz.comparison.advice import AGREED, CONSISTENT, Advice
from tnviz.figures.axes import Axes, Axis
from tnviz.figures.boards import panel
from tnviz.figures.compare.frontier import error_axis, shown_error
from tnviz.figures.markup import Markup, div
from tnviz.figures.palette import GREY, method_colour

_MOST_VALUES = 20


def evidence_board(advice: Advice, is_matrix: bool) -> Markup:
    errors = [shown_error(each.error) for each in advice.evidence]
    panels = [panel("Error", _against_rank(advice, error_axis(errors), errors))]
    if not is_matrix:
        consistency = [max(each.consistency, 0) for each in advice.evidence]
        agreement = [each.agreement for each in advice.evidence]
        per_cent, cosine = (
            Axis.spanning("Per cent", (0, 100), 5),
            Axis.spanning("Cosine", (0, 1), 5),
        )
        panels += [
            panel("Core consistency", _against_rank(advice, per_cent, consistency, CONSISTENT)),
            panel("Agreement of restarts", _against_rank(advice, cosine, agreement, AGREED)),
        ]
    return div("abreast", *panels)


def _against_rank(
    advice: Advice, y: Axis, values: Sequence[float], threshold: float | None = None
) -> Markup:
    axes, colour = Axes(Axis.counting("CPD rank", len(values)), y, 260, 120), method_colour("cpd")
    span = advice.rank - 0.5, advice.rank + 0.5
    marks = [axes.box(span, (y.start, y.end), "Suggested", fill=colour, opacity=0.18)]
    marks *= advice.is_clear
    if threshold is not None:
        level = (axes.x.start, axes.x.end), [threshold] * 2
        marks.append(axes.line(*level, stroke=GREY, stroke_dasharray="4 3"))
    marks.append(axes.line(range(1, len(values) + 1), values, stroke=colour, stroke_width=2))
    marks += [
        axes.dot(rank, value, f"Rank {rank}: {value:.3g}", r=3.5, fill=colour)
        for rank, value in enumerate(values, start=1)
    ]
    return axes.draw(f"{y.title} against the CPD's rank", *marks)


def singular_values_board(by_mode: Mapping[str, Floats]) -> Markup:
    shown = {mode: np.maximum(values[:_MOST_VALUES], 1e-6) for mode, values in by_mode.items()}
    y = Axis.logarithmic("Share of the norm", np.concatenate(list(shown.values())), 5)
    width = min(1000 // len(shown) - 75, 420)
    panels = []
    for mode, values in shown.items():
        axes = Axes(Axis.counting("Singular vector", len(values), width // 30), y, width, 120)
        bars = (
            axes.box((at - 0.38, at + 0.38), (y.start, value), f"{value:.3g}", fill=GREY)
            for at, value in enumerate(values, start=1)
        )
        panels.append(panel(mode.capitalize(), axes.draw(f"Singular values of {mode}", *bars)))
    return div("abreast", *panels)
