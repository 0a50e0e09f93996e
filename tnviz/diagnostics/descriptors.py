"""How a term's scores go with what else is known of the samples."""

from typing import NamedTuple

import numpy as np

from tnviz._support.imports import late_import
from tnviz._support.types import Floats
from tnviz._support.wording import number_text, shortened
from tnviz.data.labels import Labels, are_known, are_numbers, label_texts
from tnviz.data.modes import Mode

CLOSE = 0.9  # the |r| or AUC from which scores are plotted against a descriptor unasked
MAX_GROUPS = 8
_MIN_PAIRS = 4
_MIN_IN_GROUP = 3


class Association(NamedTuple):
    """How scores go with one descriptor. It describes these samples, and is no significance test.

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


def association(scores: Floats, name: str, values: Labels) -> Association | None:
    """Measure an association, over the samples that have both a score and a value.

    There is none if there are too few of those, or nothing varies.
    """
    is_known = ~np.isnan(scores) & are_known(values)
    scores = scores[is_known]
    values = values[is_known]
    if len(scores) < _MIN_PAIRS or not np.ptp(scores) or len(np.unique(values)) < 2:
        return None
    if are_numbers(values):
        return Association(name, float(np.corrcoef(scores, values)[0, 1]))
    groups, members, sizes = np.unique(label_texts(values), return_inverse=True, return_counts=True)
    if len(groups) > MAX_GROUPS:
        return None
    ranks = late_import("pandas").Series(scores).rank().to_numpy()
    by_group = []
    for index, size in enumerate(sizes):
        rest = len(scores) - size
        if min(size, rest) >= _MIN_IN_GROUP:
            area = float((ranks[members == index].mean() - (size + 1) / 2) / rest)
            by_group.append(Association(name, max(area, 1 - area), str(groups[index]), area >= 0.5))
    return max(by_group, key=lambda group: (round(group.value, 9), group.is_high), default=None)


def closest(scores: Floats, mode: Mode) -> Association | None:
    """Find the descriptor that the scores go with best, if any reaches `CLOSE`."""
    measured = [association(scores, name, values) for name, values in mode.descriptors.items()]
    close = [candidate for candidate in measured if candidate and abs(candidate.value) >= CLOSE]
    return max(close, key=lambda candidate: abs(candidate.value), default=None)
