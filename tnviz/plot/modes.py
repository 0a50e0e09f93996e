"""Values along a mode, drawn over its own labels."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from tnviz._support.types import Floats, Indices
from tnviz._support.wording import number_text, shortened
from tnviz.data.labels import label_texts
from tnviz.data.modes import Mode
from tnviz.plot.spec.axes import Axis
from tnviz.plot.spec.kinds import Dashes, Series

_MAX_HINTS = 3000  # in one series
_LONGEST_NAME = 18
_GAP = 4  # how many times longer than its neighbours a step must be, to count as a gap
_DODGE = 0.5  # of the room of a category, over which its dots are spread


@dataclass(frozen=True)
class ModeAxis:
    """A chart's axis for a mode, and each position's place on it."""

    mode: Mode
    axis: Axis
    places: Floats

    @classmethod
    def of(cls, mode: Mode, room: float) -> "ModeAxis":
        """Numbers and dates lie at their true values, and categories evenly."""
        labels = mode.labels
        if labels is None:
            places = np.arange(1.0, mode.size + 1)
            return cls(mode, Axis.counting(mode.title, mode.size, 5), places)
        if mode.is_numeric and np.isfinite(labels).all():
            return cls(mode, Axis.around(mode.title, labels, room), labels.astype(float))
        if labels.dtype.kind == "M" and not np.isnat(labels).any():
            days = (labels - labels.min()) / np.timedelta64(1, "D")
            named = np.argsort(days)[np.linspace(0, mode.size - 1, 3).astype(int)]
            ticks = dict(zip(days[named].tolist(), label_texts(labels[named]), strict=True))
            axis = Axis(mode.title, 0, days.max() or 1, ticks, is_named=True)
            margin = axis.end * min(0.6 * axis.label_width / room, 0.2)  # for half a date
            return cls(mode, replace(axis, start=-margin, end=axis.end + margin), days)
        return cls.evenly(mode, room)

    @classmethod
    def evenly(cls, mode: Mode, room: float) -> "ModeAxis":
        axis = Axis.of_classes(mode.title, mode.texts, np.ones(mode.size), room, _LONGEST_NAME)
        return cls(mode, axis, np.arange(mode.size, dtype=float))

    @property
    def has_categories(self) -> bool:
        """Whether neighbours are unrelated, so that a line between them would mean nothing."""
        labels = self.mode.labels
        return labels is not None and (labels.dtype.kind == "U" or self.mode.is_named_like_samples)

    @property
    def gaps(self) -> Indices:
        """The sorted places that follow a step far longer than those beside it, as after a cut."""
        if self.axis.is_log or self.has_categories:
            return np.array([], int)
        steps = np.diff(np.sort(self.places))
        is_gap = steps[1:-1] > _GAP * np.maximum(steps[:-2], steps[2:])
        return np.flatnonzero(is_gap) + 2

    def series(
        self,
        name: str,
        columns: Floats,
        colour: str,
        dashes: Dashes = "solid",
        opacity: float = 1,
        slot: tuple[int, int] = (0, 1),
    ) -> Series:
        """Draw columns as lines, or as dots for categories. `slot` is (which, of how many)."""
        size, count = columns.shape
        gaps = self.gaps
        order = np.argsort(self.places, kind="stable")
        order = np.insert(order, gaps, order[gaps])
        x = self.places[order]
        y = columns[order].astype(float)
        y[gaps + np.arange(len(gaps))] = np.nan  # which breaks the line
        has_hints = self.mode.labels is not None and opacity == 1 and columns.size <= _MAX_HINTS
        hints = self._hints(name, order, y) if has_hints else []

        style: Any = "line" if size > 4 else "curve"
        variant = 0
        is_crowded = size > 60
        if self.has_categories:
            style = "points"
            which, of_how_many = slot
            if self.axis.is_named:
                x = x + _DODGE * ((which + 0.5) / of_how_many - 0.5)
            if is_crowded:
                opacity *= 0.6  # so that no dot hides another
            else:
                variant = which
        # A gap after each column lets them share one series.
        x = np.tile(np.append(x, x[-1]), count)
        y = np.vstack([y, np.full(count, np.nan)]).T.ravel()
        dot = 4 if is_crowded else 7
        return Series(
            name, x[:-1], y[:-1], colour, style, variant, dashes, dot, opacity, hints=hints[:-1]
        )

    def _hints(self, name: str, positions: Indices, columns: Floats) -> list[str]:
        """Write a hint for each value, and an empty one for the gap after each column."""
        heading = f"{name}\n" if name else ""
        labels = [shortened(self.mode.slice_name(position), 80) for position in positions.tolist()]
        hints = []
        for column in columns.T:
            for label, value in zip(labels, column.tolist(), strict=True):
                hints.append(f"{heading}{label}: {number_text(value, 'z,.4g')}")
            hints.append("")
        return hints


def value_text(value: float) -> str:
    """Write a value with four digits, or a large one in full."""
    return number_text(value, "z,.4g" if abs(value) < 1e4 else ",.0f")
