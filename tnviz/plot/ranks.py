"""The evidence for a rank."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from tnviz.checks import capitalised, instance_of, number_text
from tnviz.decompositions.cpd import AGREED
from tnviz.decompositions.spectrum import spectrum
from tnviz.diagnostics.rank_advice import Advice
from tnviz.diagnostics.rank_evidence import CONSISTENT
from tnviz.palette import GREEN, ORANGE, VIOLET
from tnviz.plot.axes import Axis
from tnviz.plot.figure import Figure
from tnviz.plot.layout import charts
from tnviz.plot.planes import Plane, plane
from tnviz.plot.specs import PAGE_WIDTH, Chart, Series
from tnviz.plot.validation import error_axis, error_curves

_MOST_VALUES = 20


def rank_advice(advice: Advice) -> Figure:
    """Chart the errors, the core consistency, and how starts and halves agree, against the rank."""
    marked = (advice.rank,) if instance_of("advice", advice, Advice).is_clear else ()
    ranks, errors, _, consistency, starts, halves, held_out = zip(*advice.evidence, strict=True)
    x, width = Axis.counting("CPD rank", len(ranks)), 480 if advice.is_matrix else 294

    def curve(name: str, values: Sequence[float], colour: str, variant: int) -> Series:
        readings = (number_text(value, ".3g") for value in values)
        hints = [f"Rank {r}, {name}: {text}" for r, text in zip(ranks, readings, strict=True)]
        return Series(
            name, ranks, np.maximum(values, 0), colour, "curve", variant, size=7, hints=hints
        )

    def chart(title: str, y: Axis, curves: list[Series], threshold: float = 0) -> Chart:
        line = [Series("", (x.start, x.end), [threshold] * 2, dashes="dash")] * bool(threshold)
        return Chart(x, y, [*line, *curves], width, 125, title, highlight=marked)

    agreeing = [curve("restarts", starts, VIOLET, 3)]
    agreeing += [] if np.isnan(halves).all() else [curve("split halves", halves, GREEN, 4)]
    consistent = [replace(curve("consistency", consistency, ORANGE, 0), name="")]
    panels = [
        chart("Error", error_axis(errors, held_out), error_curves(ranks, errors, held_out)),
        chart("Core consistency", Axis.spanning("Per cent", (0, 100), 5), consistent, CONSISTENT),
        chart("Agreement", Axis.spanning("Cosine", (0, 1), 5), agreeing, AGREED),
    ]
    return charts(*panels[: 1 if advice.is_matrix else None])


def singular_values(x: ArrayLike | Plane) -> Figure:
    """Chart the first singular values of each mode's unfolding, as shares of x's norm."""
    tensor, panels = plane(x).tensor, []
    shown = [values[:_MOST_VALUES] for values in spectrum(tensor).singular_values]
    y = Axis.logarithmic("Share of the norm", np.maximum(np.concatenate(shown), 1e-6), 5)
    for mode, values in zip(tensor.modes.names, shown, strict=True):
        hints = [f"Vector {at}: {value:.3g}" for at, value in enumerate(values, start=1)]
        bars = Series("", np.arange(len(values)) + 1, values, style="bars", hints=hints)
        across, width = Axis.counting("Singular vector", len(values), 5), min(len(shown), 4)
        panels.append(Chart(across, y, [bars], PAGE_WIDTH // width - 12, 125, capitalised(mode)))
    return charts(*panels)
