"""Statistics over repeated trials."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tnviz.checks import Indices
from tnviz.experiments.trials import Outcome


@dataclass(frozen=True)
class Spread:
    """`sd` is the sample standard deviation, or None for a single value."""

    mean: float
    sd: float | None

    @classmethod
    def of(cls, values: Sequence[float]) -> "Spread":
        sd = float(np.std(values, ddof=1)) if len(values) > 1 else None
        return cls(float(np.mean(values)), sd)


def accuracies(outcomes: Sequence[Outcome]) -> list[float]:
    return [outcome.accuracy for outcome in outcomes]


def paired_gains(outcomes: Sequence[Outcome], baseline: Sequence[Outcome]) -> list[float]:
    """Points of accuracy above the baseline, split by split."""
    return [ours.accuracy - base.accuracy for ours, base in zip(outcomes, baseline, strict=True)]


def total_confusion(outcomes: Sequence[Outcome], classes: int) -> Indices:
    nothing: Indices = np.zeros((classes, classes), int)
    return sum((outcome.confusion for outcome in outcomes), start=nothing)


def commonest_mistake(confusion: Indices) -> tuple[int, int] | None:
    """The true and the predicted class of the largest count off the diagonal, if there is one."""
    mistakes = confusion - np.diag(confusion.diagonal())
    return divmod(int(mistakes.argmax()), len(mistakes)) if mistakes.any() else None
