"""How a term's scores go with what else is known of the samples."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tnviz._support.imports import late_import
from tnviz._support.types import Floats
from tnviz._support.wording import number_text, shortened
from tnviz.data.modes import Labels, Mode, are_numbers, label_texts

CLOSE = 0.9  # the |r| or AUC from which scores are plotted against a descriptor unasked
MOST_GROUPS = 8
_FEWEST_PAIRS, _FEWEST_IN_GROUP = 4, 3


class Association(NamedTuple):
    """It describes these samples, and is no test of significance.

    Attributes:
        value: for numbers, Pearson's r. For groups, the area under the ROC curve (AUC): the share
            of pairs in which a score of `group` lies on its usual side of a score of the rest.
        is_high: whether that side is the higher. Of two groups, the higher is the one named.
    """

    descriptor: str
    value: float
    group: str | None = None
    is_high: bool = True

    @property
    def text(self) -> str:
        if self.group is None:
            return f"r = {number_text(self.value, '.3f')}"
        side = "high" if self.is_high else "low"
        return f"AUC {self.value:.2f}, {side} in {shortened(self.group, 24)}"


def are_known(values: Labels) -> NDArray[np.bool_]:
    """Mark the samples for which a descriptor has a value."""
    if values.dtype.kind == "U":
        return ~np.isin(values, ("", "nan"))
    return np.isfinite(values)


def association(scores: Floats, name: str, values: Labels) -> Association | None:
    """Measure one, over the samples that have both a score and a value.

    There is none if there are too few of those, or nothing varies.
    """
    is_known = ~np.isnan(scores) & are_known(values)
    scores, values = scores[is_known], values[is_known]
    if len(scores) < _FEWEST_PAIRS or not np.ptp(scores) or len(np.unique(values)) < 2:
        return None
    if are_numbers(values):
        return Association(name, float(np.corrcoef(scores, values)[0, 1]))
    groups, members, sizes = np.unique(label_texts(values), return_inverse=True, return_counts=True)
    if len(groups) > MOST_GROUPS:
        return None
    ranks = late_import("pandas").Series(scores).rank().to_numpy()
    found = []
    for at, size in enumerate(sizes):
        if min(size, rest := len(scores) - size) >= _FEWEST_IN_GROUP:
            area = float((ranks[members == at].mean() - (size + 1) / 2) / rest)
            found.append(Association(name, max(area, 1 - area), str(groups[at]), area >= 0.5))
    return max(found, key=lambda each: (round(each.value, 9), each.is_high), default=None)


def closest(scores: Floats, mode: Mode) -> Association | None:
    """Find the descriptor that the scores go with best, if any reaches `CLOSE`."""
    found = filter(None, (association(scores, *each) for each in mode.descriptors.items()))
    close = (each for each in found if abs(each.value) >= CLOSE)
    return max(close, key=lambda each: abs(each.value), default=None)
