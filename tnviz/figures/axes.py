"""Labelled axes for small SVG charts."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from tnviz.checks import Floats, shortened
from tnviz.figures.markup import Markup, div, number_text, svg, tag

_CHARACTER_WIDTH = 6.2
_LINE_HEIGHT = 14
_LONGEST_NAME = 12
_WIDEST_SCALED = 420  # a phone would shrink the text of a wider chart past reading
_WIDTH_ON_A_PHONE = 280
# From close ticks to sparse ones.
_LOG_DIGITS: tuple[Floats | tuple[float, ...], ...] = (
    *(np.arange(1, 10, step) for step in (0.1, 0.2, 0.5, 1)),
    *((1, 1.5, 2, 3, 5, 7), (1, 2, 3, 5), (1, 2, 5), (1, 3), (1,)),
)


@dataclass(frozen=True)
class Axis:
    """It runs from `start` at the left or bottom to `end`. `ticks` labels some of its values."""

    title: str
    start: float
    end: float
    ticks: Mapping[float, str]
    is_log: bool = False

    @classmethod
    def spanning(cls, title: str, values: ArrayLike, intervals: int = 4) -> "Axis":
        """An axis with round ends that holds all the values."""
        low, high = float(np.min(values)), float(np.max(values))
        if low == high:
            low -= 1
        ticks = MaxNLocator(intervals, steps=(1, 2, 5, 10)).tick_values(low, high)
        labels = {tick: number_text(round(tick, 9), "z,g") for tick in ticks}
        return cls(title, ticks[0], ticks[-1], labels)

    @classmethod
    def counting(cls, title: str, count: int, intervals: int = 10) -> "Axis":
        """1 to `count`, with half a step to spare at each end."""
        locator = MaxNLocator(intervals, steps=(1, 2, 5, 10), integer=True)
        ticks = locator.tick_values(0, max(count, 2))
        return cls(title, 0.5, count + 0.5, {t: f"{t:.0f}" for t in ticks if 1 <= t <= count})

    @classmethod
    def logarithmic(cls, title: str, values: ArrayLike, most_ticks: int = 6) -> "Axis":
        """An axis of equal ratios that holds all the values, which are above zero."""
        low, high = float(np.min(values)) / 1.15, float(np.max(values)) * 1.15
        powers = 10.0 ** np.arange(math.floor(math.log10(low)), math.log10(high))
        for digits in _LOG_DIGITS:
            ticks = [tick for tick in np.outer(powers, digits).flat if low <= tick <= high]
            closest = np.diff(np.log(ticks)).min(initial=np.inf) / math.log(high / low)
            if len(ticks) <= most_ticks and closest > 0.6 / most_ticks:
                break
        shown = ticks[:: math.ceil(len(ticks) / most_ticks) or 1]
        return cls(title, low, high, {tick: f"{tick:,.7g}" for tick in shown}, is_log=True)

    @classmethod
    def of_accuracy(cls, title: str, values: ArrayLike, intervals: int = 5) -> "Axis":
        """An axis within 0 to 100 per cent that holds the values, if there are any yet."""
        span = (np.min(values) - 0.3, np.max(values) + 0.3) if np.size(values) else (0, 100)
        return cls.spanning(title, np.clip(span, 0, 100), intervals)

    def share(self, value: float) -> str:
        """How far along the value lies, for a drawing that stretches to fit."""
        return f"{self.along(value):z.2%}"

    def along(self, value: float) -> float:
        """0 at the start and 1 at the end."""
        if self.is_log:
            return math.log(value / self.start) / math.log(self.end / self.start)
        return float((value - self.start) / (self.end - self.start))

    def reversed(self) -> "Axis":
        return Axis(self.title, self.end, self.start, self.ticks, self.is_log)


@dataclass(frozen=True)
class Axes:
    """`width` and `height` are those of the plotting area, whose top left corner is the origin.

    Short of room, a small chart shrinks whole. A wide one only narrows: its text and marks keep
    their size, so they are placed with `across`.
    """

    x: Axis
    y: Axis
    width: float
    height: float

    @classmethod
    def of_classes(
        cls, titles: tuple[str, str], names: Sequence[str], sizes: ArrayLike, side: float
    ) -> "Axes":
        """A square for a matrix whose rows and columns come in classes of the given sizes."""
        ends = np.cumsum(sizes)
        short = (shortened(name, _LONGEST_NAME) for name in names)
        named = list(zip(ends - np.divide(sizes, 2), short, strict=True))
        ticks = dict(named[:: math.ceil(len(named) * _LINE_HEIGHT / side)])
        x, y = Axis(titles[0], 0, ends[-1], ticks), Axis(titles[1], ends[-1], 0, ticks)
        return cls(x, y, side, side)

    def at(self, x: float, y: float) -> tuple[float, float]:
        return self.x.along(x) * self.width, (1 - self.y.along(y)) * self.height

    def across(self, left: float) -> float | str:
        """A horizontal length as it is written in the drawing."""
        return f"{left / self.width:z.2%}" if self._is_wide else left

    def line(self, xs: Iterable[float], ys: Iterable[float], **style: object) -> Markup:
        points = " ".join("{:.1f},{:.1f}".format(*self.at(*p)) for p in zip(xs, ys, strict=True))
        if not self._is_wide:
            return tag("polyline", points=points, fill="none", **style)
        # Points cannot be per cents, so the line gets a box that narrows with the chart.
        line = tag(
            "polyline", points=points, fill="none", vector_effect="non-scaling-stroke", **style
        )
        box = f"0 0 {self.width} {self.height}"
        return tag("svg", line, viewBox=box, preserveAspectRatio="none")

    def dot(self, x: float, y: float, hint: str, **style: object) -> Markup:
        left, top = self.at(x, y)
        return tag("circle", tag("title", hint), cx=self.across(left), cy=top, **style)

    def box(
        self, xs: tuple[float, float], ys: tuple[float, float], hint: str, **style: object
    ) -> Markup:
        (left, right), (top, bottom) = map(sorted, zip(*map(self.at, xs, ys), strict=True))
        size = {"width": self.across(right - left), "height": bottom - top}
        return tag("rect", tag("title", hint), x=self.across(left), y=top, **size, **style)

    def draw(
        self, description: str, *marks: Markup, ruled: bool = True, role: str = "img"
    ) -> Markup:
        left = 30 + _widest(self.y)
        is_crowded = self._is_crowded(self.width)
        below = 26 + (_widest(self.x) if is_crowded else _LINE_HEIGHT)
        content = (
            *self._ticks(is_crowded, ruled),
            *marks,
            tag("rect", width=self.across(self.width), height=self.height, class_="outline"),
            _text(self.x.title, self.across(self.width / 2), self.height + below - 9, "axis-title"),
            _text(self.y.title, 8 - left, self.height / 2, "axis-title", upright=True),
        )
        width, height = left + self.width + 6, 8 + self.height + below
        if not self._is_wide:
            return svg((-left, -8, width, height), description, *content, role=role)
        margins = f"padding: 8px 6px {below:g}px {left:g}px"
        size = {"width": width, "height": height}
        return tag("svg", *content, **size, style=margins, role=role, aria_label=description)

    @property
    def _is_wide(self) -> bool:
        return self.width > _WIDEST_SCALED

    def _is_crowded(self, width: float) -> bool:
        return len(self.x.ticks) * (_widest(self.x) + 4) > width

    def _ticks(self, is_crowded: bool, ruled: bool) -> Iterator[Markup]:
        for value, label in self.y.ticks.items():
            y = self.at(self.x.start, value)[1]
            yield _text(label, -6, y, "faint", "end")
            if ruled:
                yield tag("line", x2=self.across(self.width), y1=y, y2=y, class_="outline")
        has_spares = self._is_wide and self._is_crowded(_WIDTH_ON_A_PHONE)
        for at, (value, label) in enumerate(self.x.ticks.items()):
            x = self.across(self.at(value, self.y.start)[0])
            style = "faint spare" if has_spares and at % 2 else "faint"
            if is_crowded:
                yield _text(label, x, self.height + 5, style, "end", upright=True)
            else:
                yield _text(label, x, self.height + 11, style)


def key(entries: Mapping[str, Mapping[str, object]]) -> Markup:
    """A legend: each name beside a short line in its style."""
    return div("key", *(div("item", line_sample(style), name) for name, style in entries.items()))


def line_sample(style: Mapping[str, object]) -> Markup:
    return svg((0, 0, 22, 10), "", tag("line", x2=22, y1=5, y2=5, **style))


def _widest(axis: Axis) -> float:
    return _CHARACTER_WIDTH * max(map(len, axis.ticks.values()))


def _text(
    text: str,
    x: float | str,
    y: float,
    style: str,
    anchor: str = "middle",
    *,
    upright: bool = False,
) -> Markup:
    if not upright:
        return tag("text", text, x=x, y=y, text_anchor=anchor, class_=style)
    turned = tag("text", text, transform="rotate(-90)", text_anchor=anchor, class_=style)
    return tag("svg", turned, x=x, y=y)
