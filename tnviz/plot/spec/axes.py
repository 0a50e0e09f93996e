"""The range and the ticks of a chart's axis."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from tnviz._support.types import Floats
from tnviz._support.wording import number_text, shortened

_CHARACTER_WIDTH = 6.6
_LINE_HEIGHT = 14
_MAX_NAME_LENGTH = 12
_EXACT = 1e-6  # a relative error that is only rounding
# From close ticks to sparse ones.
_LOG_DIGITS: tuple[Floats | tuple[float, ...], ...] = (
    *(np.arange(1, 10, step) for step in (0.1, 0.2, 0.5, 1)),
    (1, 1.5, 2, 3, 5, 7),
    (1, 2, 3, 5),
    (1, 2, 5),
    (1, 3),
    (1,),
)


@dataclass(frozen=True)
class Axis:
    """It runs from `start` at the left or bottom to `end`. `ticks` labels some of its values.

    Attributes:
        is_named: its ticks are names, which a zoom must not replace with numbers.
        is_labelled: False leaves the labels to a neighbouring chart, and draws only its grid.
    """

    title: str
    start: float
    end: float
    ticks: Mapping[float, str]
    is_log: bool = False
    is_named: bool = False
    is_labelled: bool = True

    @classmethod
    def spanning(cls, title: str, values: ArrayLike, intervals: int = 4) -> "Axis":
        """Make an axis with round ends that holds all the known values."""
        low, high = _ends(values, (0, 1))
        if low == high:
            low -= 1
        ticks = MaxNLocator(intervals, steps=(1, 2, 5, 10)).tick_values(low, high)
        rounding = 1e-9 * (high - low)  # which can leave a tick just off zero
        labels = {
            tick: number_text(tick if abs(tick) > rounding else 0.0, "z,.10g") for tick in ticks
        }
        return cls(title, ticks[0], ticks[-1], labels)

    @classmethod
    def around(cls, title: str, values: Floats, room: float, *, logarithmic: bool = True) -> "Axis":
        """Make an axis just wide enough for a mode's numbers. It may be logarithmic if they are."""
        low, high = _ends(values, (0, 1))
        values = values[np.isfinite(values)]
        if logarithmic and low > 0 and high > 100 * low and np.median(values) < 0.1 * high:
            return cls.logarithmic(title, values, 4)
        margin = 0.03 * (high - low) or 1
        start = low - margin
        end = high + margin
        round_axis = cls.spanning(title, (start, end), max(int(room // 55), 3))
        ticks = {tick: text for tick, text in round_axis.ticks.items() if start <= tick <= end}
        if (values % 1 == 0).all():
            ticks = {tick: text for tick, text in ticks.items() if "." not in text}
        if high < 1e4:  # as in 1024 nm, or a year
            ticks = {tick: text.replace(",", "") for tick, text in ticks.items()}
        return cls(title, start, end, ticks)

    @classmethod
    def counting(cls, title: str, count: int, intervals: int = 10) -> "Axis":
        """Make an axis from 1 to `count`, with half a step to spare at each end."""
        locator = MaxNLocator(intervals, steps=(1, 2, 5, 10), integer=True)
        ticks = locator.tick_values(0, max(count, 2))
        labels = {tick: f"{tick:.0f}" for tick in ticks if 1 <= tick <= count}
        return cls(title, 0.5, count + 0.5, labels)

    @classmethod
    def logarithmic(cls, title: str, values: ArrayLike, max_ticks: int = 6) -> "Axis":
        """Make an axis of equal ratios that holds all the known values, which are above zero."""
        low, high = _ends(values, (0.1, 1))
        low /= 1.15
        high *= 1.15
        powers = 10.0 ** np.arange(math.floor(math.log10(low)), math.log10(high))
        for digits in _LOG_DIGITS:
            ticks = [tick for tick in np.outer(powers, digits).flat if low <= tick <= high]
            closest = np.diff(np.log(ticks)).min(initial=np.inf) / math.log(high / low)
            if len(ticks) <= max_ticks and closest > 0.6 / max_ticks:
                break
        shown = ticks[:: math.ceil(len(ticks) / max_ticks) or 1]
        return cls(title, low, high, {tick: f"{tick:,.7g}" for tick in shown}, is_log=True)

    @classmethod
    def of_accuracy(cls, title: str, values: ArrayLike, intervals: int = 5) -> "Axis":
        """Make an axis within 0 to 100 per cent that holds the values, if there are any."""
        low, high = _ends(values, (0, 100))
        return cls.spanning(title, np.clip((low - 0.3, high + 0.3), 0, 100), intervals)

    @classmethod
    def of_errors(cls, errors: Sequence[float]) -> "Axis":
        return cls.logarithmic("Relative error", np.maximum(errors, _EXACT))

    @classmethod
    def of_names(cls, title: str, names: Sequence[str]) -> "Axis":
        """Make an axis with the names at 0, 1, 2 and so on."""
        return cls(title, -0.5, len(names) - 0.5, dict(enumerate(names)), is_named=True)

    @classmethod
    def of_classes(
        cls,
        title: str,
        names: Sequence[str],
        sizes: ArrayLike,
        room: float,
        longest: int = _MAX_NAME_LENGTH,
    ) -> "Axis":
        """Make an axis along which items come in classes, and name as many as there is room for."""
        ends = np.cumsum(sizes) - 0.5
        middles = (ends - np.divide(sizes, 2)).tolist()
        short_names = [shortened(name, longest) for name in names]
        named = list(zip(middles, short_names, strict=True))
        ticks = dict(named[:: math.ceil(len(named) * _LINE_HEIGHT / room)])
        return cls(title, -0.5, float(ends[-1]), ticks, is_named=True)

    def reversed(self) -> "Axis":
        return replace(self, start=self.end, end=self.start)

    @property
    def label_width(self) -> float:
        """That of the longest tick label, in pixels."""
        return _CHARACTER_WIDTH * max(map(len, self.ticks.values()), default=0)

    @property
    def digits(self) -> int:
        """How many significant digits place a value on it, even after a zoom."""
        reach = max(abs(self.start), abs(self.end)) / (abs(self.end - self.start) or 1)
        return 6 + int(math.log10(max(reach, 1)))

    def is_crowded(self, room: float) -> bool:
        return len(self.ticks) * (self.label_width + 3) > room

    def shown(self, values: ArrayLike) -> Floats:
        """Give the values as floats, with NaN for any that is not finite.

        On a log axis, those below it are raised to its start.
        """
        numbers = np.asarray(values, float)
        raised = np.maximum(numbers, self.start if self.is_log else -np.inf)
        return np.where(np.isfinite(numbers), raised, np.nan)

    def along(self, values: ArrayLike) -> Floats:
        """Give each value's place, which is 0 at the start and 1 at the end."""
        if self.is_log:
            return np.log(self.shown(values) / self.start) / math.log(self.end / self.start)
        return (self.shown(values) - self.start) / (self.end - self.start)


def _ends(values: ArrayLike, otherwise: tuple[float, float]) -> tuple[float, float]:
    """Give the least and the greatest of the finite values, or `otherwise` if there are none."""
    numbers = np.asarray(values, float)
    known = numbers[np.isfinite(numbers)]
    return (float(known.min()), float(known.max())) if known.size else otherwise
