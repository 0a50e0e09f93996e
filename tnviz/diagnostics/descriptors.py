"""How a term's scores go with what else is known of the samples."""

from typing import NamedTuple

import numpy as np

from tnviz.checks import Floats, number_text
from tnviz.data.modes import Labels, Mode, are_numbers, label_texts
from tnviz.imports import late_import

CLOSE = 0.9  # the |r| or AUC from which scores are plotted against a descriptor unasked
MOST_GROUPS = 8
_FEWEST_PAIRS, _FEWEST_IN_GROUP = 4, 3


class Association(NamedTuple):
    """It describes these samples, and is no test of significance.

    Attributes:
        value: for numbers, Pearson's r. For groups, the area under the ROC curve (AUC): the share
            of pairs in which a score of `group` lies on its usual side of a score of the rest.
    """

    descriptor: str
    value: float
    group: str | None = None

    @property
    def measure(self) -> str:
        return (
            f"r = {number_text(self.value, '.3f')}"
            if self.group is None
            else f"AUC {self.value:.2f}"
        )


def association(scores: Floats, name: str, values: Labels) -> Association | None:
    """Measure one. There is none if there are too few samples, or nothing varies."""
    is_known = ~np.isnan(scores) & (np.isfinite(values) if are_numbers(values) else True)
    scores, values = scores[is_known], values[is_known]
    if len(scores) < _FEWEST_PAIRS or not np.ptp(scores) or len(np.unique(values)) < 2:
        return None
    if are_numbers(values):
        return Association(name, float(np.corrcoef(scores, values)[0, 1]))
    ranks, found = late_import("pandas").Series(scores).rank().to_numpy(), []
    groups, members, sizes = np.unique(label_texts(values), return_inverse=True, return_counts=True)
    for at, size in enumerate(sizes if len(groups) <= MOST_GROUPS else ()):
        if min(size, rest := len(scores) - size) >= _FEWEST_IN_GROUP:
            area = (ranks[members == at].mean() - (size + 1) / 2) / rest
            found.append(Association(name, float(max(area, 1 - area)), str(groups[at])))
    return max(found, key=lambda each: round(each.value, 9), default=None)


def closest(scores: Floats, mode: Mode) -> Association | None:
    """Find the descriptor that the scores go with best, if any reaches `CLOSE`."""
    found = filter(None, (association(scores, *each) for each in mode.descriptors.items()))
    close = (each for each in found if abs(each.value) >= CLOSE)
    return max(close, key=lambda each: abs(each.value), default=None)
