"""The evidence for a rank."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from tnviz._support.palette import GREEN, PINK, VIOLET
from tnviz._support.validation import instance_of
from tnviz._support.wording import capitalised, number_text
from tnviz.decompositions.base.method import Spectrum
from tnviz.decompositions.base.terms import AGREED
from tnviz.diagnostics.rank_advice import Advice
from tnviz.diagnostics.rank_evidence import CONSISTENT, Evidence
from tnviz.diagnostics.spectrum import spectrum
from tnviz.plot.planes import Plane, plane
from tnviz.plot.spec.axes import Axis
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.kinds import PAGE_WIDTH, Chart, Series
from tnviz.plot.spec.layout import charts, column, remark
from tnviz.plot.validation import error_axis, error_curves

_MAX_VALUES = 20
_READING = (
    " Look for the rank after which the error levels off. At that rank, the other curves should "
    "be above their dashed lines. The held-out entries, a fifth of the data, were hidden from the "
    "fit. Core consistency is 100 if interactions between terms would not improve the fit. "
    "Negative core consistency is drawn at 0. Agreement shows whether random restarts, or two "
    "halves of the samples, give the same terms. The lowest agreement of any term is plotted."
)


def rank_advice(advice: Advice) -> Figure:
    """Chart the evidence for a suggested CPD rank.

    Parameters
    ----------
    advice : Advice
        A result of `tnviz.suggest_rank`.

    Returns
    -------
    Figure
        It charts the error, the core consistency, and the agreement of restarts and of split
        halves, each against the rank. Look for the rank after which the error levels off, while the
        other curves are still above their dashed lines. The suggested rank is shaded. A matrix has
        only the chart of errors.

    Examples
    --------
    >>> x = tnviz.planted_tensor(rank=2, noise=0.1)[::3, ::3, ::3]
    >>> figure = tnviz.plot.rank_advice(tnviz.suggest_rank(x, highest=3))
    """
    evidence = instance_of("advice", advice, Advice).evidence
    shade = "suggested rank" if advice.is_clear else "best guess, as no rank is clear"
    reading = f"The shading marks the {shade}."
    if not advice.is_matrix:
        reading += _READING
    drawn = evidence_charts(evidence, len(evidence), advice.is_matrix, (advice.rank,))
    return column("stack", drawn, remark(reading))


def evidence_charts(
    evidence: Sequence[Evidence], highest: int, is_matrix: bool, marked: tuple[int, ...] = ()
) -> Figure:
    """Chart the evidence that there is so far. A click on a point reports its rank."""
    ranks, errors, _, consistency, starts, halves, held_out = zip(*evidence, strict=True)
    x = Axis.counting("CPD rank", highest)
    width = 480 if is_matrix else 294

    def curve(name: str, values: Sequence[float], colour: str, variant: int) -> Series:
        points = zip(ranks, values, strict=True)
        hints = [f"Rank {rank}, {name}: {_reading(value)}" for rank, value in points]
        return Series(
            name, ranks, np.maximum(values, 0), colour, "curve", variant, size=7, hints=hints
        )

    def chart(title: str, y: Axis, curves: list[Series], threshold: float = 0) -> Chart:
        series = [replace(plain, picks=ranks) for plain in curves]
        if threshold:
            series.insert(0, Series("", (x.start, x.end), [threshold] * 2, dashes="dash"))
        return Chart(x, y, series, width, 140, title, highlight=marked)

    error_chart = chart(
        "Error", error_axis(errors, held_out), error_curves(ranks, errors, held_out)
    )
    if is_matrix:
        return charts(error_chart)
    consistent = [curve("core consistency", consistency, PINK, 2)]
    agreeing = [curve("restarts", starts, VIOLET, 3)]
    if not np.isnan(halves).all():
        agreeing.append(curve("split halves", halves, GREEN, 4))
    return charts(
        error_chart,
        chart("Core consistency", Axis.spanning("Per cent", (0, 100), 5), consistent, CONSISTENT),
        chart("Agreement", Axis.spanning("Cosine", (0, 1), 5), agreeing, AGREED),
    )


def _reading(value: float) -> str:
    if np.isnan(value):
        return "not measured"
    return number_text(value, "z,.0f" if abs(value) > 99 else ".3g")


def singular_values(x: ArrayLike | Plane | Spectrum) -> Figure:
    """Chart the first 20 singular values of each mode's unfolding.

    Parameters
    ----------
    x : array_like or Plane
        The tensor. A `plane` can give its modes names.

    Returns
    -------
    Figure
        Each bar is a singular value divided by the norm of `x`, on a logarithmic axis. The number
        of bars before a sharp drop suggests that mode's Tucker rank.

    Examples
    --------
    >>> figure = tnviz.plot.singular_values(tnviz.planted_tensor(rank=3, noise=0.2))
    """
    hosvd = x if isinstance(x, Spectrum) else spectrum(plane(x).tensor)
    shown = [values[:_MAX_VALUES] for values in hosvd.singular_values]
    y = Axis.logarithmic("Share of the norm", np.maximum(np.concatenate(shown), 1e-6), 5)
    width = PAGE_WIDTH // min(len(shown), 4) - 12
    panels = []
    for name, values in zip(hosvd.mode_names, shown, strict=True):
        hints = [f"Vector {number}: {value:.3g}" for number, value in enumerate(values, start=1)]
        bars = Series("", np.arange(len(values)) + 1, values, style="bars", hints=hints)
        across = Axis.counting("Singular vector", len(values), 5)
        panels.append(Chart(across, y, [bars], width, 125, capitalised(name)))
    return charts(*panels)
