"""The mean and the spread of each slice along a mode, for variables in different units."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tnviz._support.types import Floats

_MIN_KNOWN = 5  # in a slice, for its standard deviation to be of use
_ROUNDING = 1e-6  # of a slice's size. A spread below it means that the slice is constant.


class SliceScaling(NamedTuple):
    """The statistics of each slice's known entries, in arrays that broadcast over the tensor.

    Attributes:
        spreads: the standard deviations. A slice that is constant, or has too few known entries,
            gets its root mean square instead. A slice of zeros or without any entry gets the
            smallest spread of the others.
        is_varying: which slices have a standard deviation as their spread.
    """

    mode: int
    means: Floats
    spreads: Floats
    is_varying: NDArray[np.bool_]

    @classmethod
    def of(cls, values: Floats, mode: int) -> "SliceScaling":
        others = tuple(other for other in range(values.ndim) if other != mode)
        counts = np.count_nonzero(~np.isnan(values), others, keepdims=True)

        def mean(entries: Floats) -> Floats:
            return np.nansum(entries, others, np.float64, keepdims=True) / np.maximum(counts, 1)

        means = mean(values)
        deviations = np.sqrt(mean(np.square(values - means)))
        sizes = np.hypot(means, deviations)
        is_varying = (counts >= _MIN_KNOWN) & (deviations > _ROUNDING * sizes)
        spreads = np.where(is_varying, deviations, sizes)
        smallest = spreads[spreads > 0].min() if spreads.any() else 1.0
        return cls(mode, means, np.where(spreads > 0, spreads, smallest), is_varying)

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
