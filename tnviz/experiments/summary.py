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
    """The mean and the standard deviation of the accuracies on several splits.

    Attributes
    ----------
    mean : float
        In per cent.
    sd : float or None
        The sample standard deviation, or None if there is only one split.

    Examples
    --------
    >>> samples = tnviz.Samples(tnviz.load_bundled("signals"), "gesture")
    >>> result = tnviz.evaluate(samples, "sum", (3, 3), classifier="1-nn", repeats=3)
    >>> result.spread.mean == float(result.accuracies.mean())
    True
    """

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
    """The lead in accuracy over a baseline on the same splits, from `Evaluation.gain`.

    Attributes
    ----------
    mean : float
        The mean lead, in percentage points.
    margin : float or None
        Half the width of its 95% interval. It is None if there are fewer than three splits, or if
        the lead is the same on all of them. A margin of 100 or more is None too.
    is_clear : bool
        Whether the interval excludes zero.
    wins : int
        The number of splits on which the lead is above zero.
    count : int
        The number of splits that were compared.

    Notes
    -----
    With n splits, a standard deviation s of the leads and a training share p::

        margin = t · s · √(1/n + (1 − p)/p)

    Here t is the 97.5% quantile of Student's t with n − 1 degrees of freedom. The last term allows
    for the overlap between splits of one set. Without it, enough splits would make any lead look
    certain.

    References
    ----------
    Nadeau and Bengio (2003), as scikit-learn's guide to comparing models gives their correction.

    Examples
    --------
    >>> samples = tnviz.Samples(tnviz.load_bundled("signals"), "gesture")
    >>> raw = tnviz.evaluate(samples, "raw", classifier="1-nn", repeats=3)
    >>> result = tnviz.evaluate(samples, "sum", (3, 3), classifier="1-nn", repeats=3)
    >>> result.gain(raw).count
    3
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
