"""The evidence for a rank."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from tnviz.checks import capitalised, instance_of
from tnviz.decompositions.cpd import CPDFit
from tnviz.decompositions.spectrum import spectrum
from tnviz.diagnostics.rank_advice import AGREED, CONSISTENT, Advice
from tnviz.plot.axes import Axis
from tnviz.plot.figure import Figure
from tnviz.plot.layout import charts
from tnviz.plot.planes import Plane, plane
from tnviz.plot.specs import PAGE_WIDTH, Chart, Series

_MOST_VALUES = 20


def rank_advice(advice: Advice) -> Figure:
    """Chart the error, the core consistency and the restarts' agreement against the CPD's rank."""
    evidence = instance_of("advice", advice, Advice).evidence
    ranks, errors, _, consistency, agreement = zip(*evidence, strict=True)

    def chart(title: str, y: Axis, values: Sequence[float], threshold: float = 0) -> Chart:
        hints = [f"Rank {rank}: {value:.3g}" for rank, value in zip(ranks, values, strict=True)]
        shown, x = np.maximum(values, 0), Axis.counting("CPD rank", len(ranks))
        series = [Series("", (x.start, x.end), [threshold] * 2, dashes="dash")] * bool(threshold)
        series.append(Series("", ranks, shown, CPDFit.colour, "curve", size=7, hints=hints))
        width, marked = 480 if advice.is_matrix else 294, (advice.rank,) * advice.is_clear
        return Chart(x, y, series, width, 125, title, highlight=marked)

    panels = [
        chart("Error", Axis.of_errors(errors), errors),
        chart("Core consistency", Axis.spanning("Per cent", (0, 100), 5), consistency, CONSISTENT),
        chart("Agreement of restarts", Axis.spanning("Cosine", (0, 1), 5), agreement, AGREED),
    ]
    return charts(*panels[: 1 if advice.is_matrix else None])


def singular_values(x: ArrayLike | Plane) -> Figure:
    """Chart the first singular values of each mode's unfolding, as shares of x's norm."""
    tensor, panels = plane(x).tensor, []
    shown = [values[:_MOST_VALUES] for values in spectrum(tensor).singular_values]
    y = Axis.logarithmic("Share of the norm", np.maximum(np.concatenate(shown), 1e-6), 5)
    for mode, values in zip(tensor.modes, shown, strict=True):
        hints = [f"Vector {at}: {value:.3g}" for at, value in enumerate(values, start=1)]
        bars = Series("", np.arange(len(values)) + 1, values, style="bars", hints=hints)
        across, width = Axis.counting("Singular vector", len(values), 5), min(len(shown), 4)
        panels.append(Chart(across, y, [bars], PAGE_WIDTH // width - 12, 125, capitalised(mode)))
    return charts(*panels)
