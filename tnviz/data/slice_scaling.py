"""The mean and the spread of each slice along a mode, for variables in different units."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tnviz._support.axes import other_modes
from tnviz._support.types import Floats

_MIN_KNOWN = 5  # in a slice, for its standard deviation to be of use
_ROUNDING = 1e-12  # of a slice's mean. A spread below it means that the slice is constant.


class SliceScaling(NamedTuple):
    """The statistics of each slice's known entries, in arrays that broadcast over the tensor.

    Attributes:
        spreads: the standard deviations. A slice whose known entries are all equal gets the
            size of that value instead. If the value is 0, it gets the median of the other spreads.
        is_varying: which slices have enough different entries to be compared by their spreads.
    """

    mode: int
    means: Floats
    spreads: Floats
    is_constant: NDArray[np.bool_]
    is_varying: NDArray[np.bool_]

    @classmethod
    def of(cls, values: Floats, mode: int) -> "SliceScaling":
        counts = np.count_nonzero(~np.isnan(values), other_modes(values, mode), keepdims=True)
        means = slice_means(values, mode)
        deviations = np.sqrt(slice_means(np.square(values - means), mode))
        is_constant = deviations <= _ROUNDING * np.abs(means)
        spreads = np.where(is_constant, np.abs(means), deviations)
        usual = np.median(spreads[spreads > 0]) if spreads.any() else 1.0
        spreads = np.where(spreads > 0, spreads, usual)
        return cls(mode, means, spreads, is_constant, ~is_constant & (counts >= _MIN_KNOWN))

    @property
    def spread_ratio(self) -> float:
        """How many times the largest spread, or that of the means, exceeds the smallest spread."""
        if not self.is_varying.any():
            return 1.0
        deviations = self.spreads[self.is_varying]
        largest = max(deviations.max(), self.means[self.is_varying].std())
        return float(largest / deviations.min())

    @property
    def largest_step(self) -> float:
        """The largest such ratio between two neighbouring slices. Along a spectrum it is low."""
        deviations = self.spreads[self.is_varying]
        steps = np.abs(np.diff(self.means[self.is_varying]))
        larger = np.max([deviations[1:], deviations[:-1], steps], axis=0)
        return float((larger / np.minimum(deviations[1:], deviations[:-1])).max(initial=1))

    def standardised(self, values: Floats) -> Floats:
        """Give each entry's distance from its slice's mean, in units of the slice's spread."""
        return (values - self.means) / self.spreads

    def restored(self, standardised: Floats) -> Floats:
        """Undo `standardised`."""
        return standardised * self.spreads + self.means


def slice_means(values: Floats, mode: int) -> Floats:
    """Average each slice's known entries. A slice without any gets 0."""
    others = other_modes(values, mode)
    counts = np.count_nonzero(~np.isnan(values), others, keepdims=True)
    return np.nansum(values, others, np.float64, keepdims=True) / np.maximum(counts, 1)
