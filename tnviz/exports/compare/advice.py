"""A suggested rank, and the evidence for it."""

from collections.abc import Iterable, Mapping

import numpy as np

from tnviz.checks import Floats
from tnviz.comparison.advice import AGREED, CONSISTENT, Advice
from tnviz.exports.code import block, script
from tnviz.exports.compare.shared import (
    ERROR_AXIS,
    Subject,
)
from tnviz.exports.takeaway import Takeaway
from tnviz.figures.compare.frontier import shown_error
from tnviz.figures.palette import method_colour
from tnviz.figures.sheets import Chart, Charts, Series


def of_advice(
    subject: Subject, advice: Advice, ridge: float, singular_values: Mapping[str, Floats]
) -> Takeaway:
    code = f"""
        advice = tnviz.suggest_rank(x{f", ridge={ridge}" * bool(ridge)})
        print(advice.verdict, advice.reason)
        for each in advice.evidence:
            print(f"rank {{each.rank}}: error {{each.error:.3g}}")
    """
    return Takeaway(
        {
            "The evidence": lambda: _evidence(advice, len(subject.plane.tensor.shape) == 2),
            "Each mode's singular values": lambda: _spectra(singular_values),
        },
        lambda: {f"singular_values_{n}": v for n, v in enumerate(singular_values.values(), 1)},
        "Each mode's singular values, of the tensor at norm 1",
        lambda: (each._asdict() for each in advice.evidence),
        script(subject.making, block(code)),
        {"suggested_rank": advice.rank, "is_clear": advice.is_clear, "ridge": ridge},
    )


def _evidence(advice: Advice, is_matrix: bool) -> Charts:
    ranks, errors, _, consistency, agreement = zip(*advice.evidence, strict=True)

    def chart(title: str, values: Iterable[float], level: float = 0, log: str = "") -> Chart:
        shown = list(values)
        series = [
            Series("", ranks, shown, method_colour("cpd"), "curve"),
            *[Series("suggested", [advice.rank], [shown[advice.rank - 1]], "black", "hollow")]
            * advice.is_clear,
            *[Series("threshold", ranks, [level] * len(ranks), style="dashes")] * bool(level),
        ]
        return Chart("CPD rank", title, series, log=log)

    panels = [
        chart(ERROR_AXIS, map(shown_error, errors), log="y"),
        chart("Core consistency (%)", np.maximum(consistency, 0), CONSISTENT),
        chart("Agreement of restarts", agreement, AGREED),
    ]
    return Charts(panels[: 1 if is_matrix else None])


def _spectra(singular_values: Mapping[str, Floats]) -> Charts:
    panels = []
    for mode, values in singular_values.items():
        shown = np.maximum(values[:20], 1e-6)
        series = Series("", np.arange(len(shown)) + 1, shown, style="curve")
        panels.append(
            Chart("Singular vector", "Share of the norm", [series], mode.capitalize(), "y")
        )
    return Charts(panels, 2 if len(panels) == 4 else 3)
