"""Statistics over repeated trials."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from tnviz.experiments.splits import Split


class Spread(NamedTuple):
    """A mean with its sample standard deviation, which is None for a single value."""

    mean: float
    sd: float | None

    @classmethod
    def of(cls, values: Sequence[float]) -> "Spread":
        sd = float(np.std(values, ddof=1)) if len(values) > 1 else None
        return cls(float(np.mean(values)), sd)

    def text(self, digits: int = 1) -> str:
        return f"{self.mean:.{digits}f}" + ("" if self.sd is None else f" ± {self.sd:.{digits}f}")


@dataclass(frozen=True)
class Gain:
    """The lead in accuracy over a baseline on the same splits, in percentage points.

    Attributes:
        margin: half the width of the 95% interval, or None if there are too few splits for one.
        wins: on how many of the `count` splits the gain is above zero.
    """

    mean: float
    margin: float | None
    wins: int
    count: int

    @classmethod
    def of(cls, ours: Sequence[float], baseline: Sequence[float], split: Split) -> "Gain":
        """Compare the accuracies of the repeats that both have finished.

        Splits of one set overlap, so a plain t interval would shrink to nothing with enough of
        them. The correction of Nadeau and Bengio (2003) allows for that overlap.
        """
        gains = [mine - theirs for mine, theirs in zip(ours, baseline, strict=False)]
        count, spread, margin = len(gains), Spread.of(gains), None
        if spread.sd is not None:
            overlap = (1 - split.train_share) / split.train_share
            margin = float(stdtrit(count - 1, 0.975) * spread.sd * np.sqrt(1 / count + overlap))
            margin = margin if margin < 100 else None  # so wide an interval says nothing
        return cls(spread.mean, margin, sum(gain > 0 for gain in gains), count)

    @property
    def is_clear(self) -> bool:
        """Whether the interval excludes zero."""
        return self.margin is not None and abs(self.mean) > self.margin

    def text(self) -> str:
        mean = f"{self.mean:+z.1f}".replace("-", "−")
        return mean if self.margin is None else f"{mean} ± {self.margin:.1f}"
