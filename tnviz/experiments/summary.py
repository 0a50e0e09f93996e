"""Statistics over repeated trials."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from tnviz.experiments.splits import Split

_MIN_SPLITS = 3
_ROUNDING = 1e-9  # in percentage points


def t_margin(values: Sequence[float], overlap: float = 0.0) -> float | None:
    """Give half the 95% interval of a mean over splits, or None if they cannot support one.

    Accuracies come in steps of one image, so a few splits often agree by chance. Two splits, or
    any number of equal ones, say nothing of how the next would differ.

    Args:
        overlap: the share of one split's variance that no number of splits averages out.
    """
    if len(values) < _MIN_SPLITS:
        return None
    sd = float(np.std(values, ddof=1))
    if sd < _ROUNDING:
        return None
    return float(stdtrit(len(values) - 1, 0.975) * sd * np.sqrt(1 / len(values) + overlap))


class Spread(NamedTuple):
    """A mean with its sample standard deviation, which is None for a single value."""

    mean: float
    sd: float | None

    @classmethod
    def of(cls, values: Sequence[float]) -> "Spread":
        sd = float(np.std(values, ddof=1)) if len(values) > 1 else None
        return cls(float(np.mean(values)), sd)

    def text(self, digits: int = 1) -> str:
        """Write the mean ± sd. An sd that would read as zero is left out."""
        if self.sd is None or round(self.sd, digits) == 0:
            return f"{self.mean:.{digits}f}"
        return f"{self.mean:.{digits}f} ± {self.sd:.{digits}f}"


@dataclass(frozen=True)
class Gain:
    """The lead in accuracy over a baseline on the same splits, in percentage points.

    Attributes:
        margin: half the width of the 95% interval, or None if the splits cannot support one.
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
        margin = t_margin(gains, overlap=(1 - split.train_share) / split.train_share)
        if margin is not None and margin >= 100:  # so wide an interval says nothing
            margin = None
        return cls(float(np.mean(gains)), margin, sum(gain > 0 for gain in gains), len(gains))

    @property
    def is_clear(self) -> bool:
        """Whether the interval excludes zero."""
        return self.margin is not None and abs(self.mean) > self.margin

    def text(self) -> str:
        mean = f"{self.mean:+z.1f}".replace("-", "−")
        if self.margin is None:
            return mean
        return f"{mean} ± {max(self.margin, 0.1):.1f}"  # a narrower one would read as zero
