"""Values along a mode, drawn over its own labels."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from tnviz._support.types import Floats, Indices
from tnviz._support.wording import number_text, shortened
from tnviz.data.modes import Mode, label_texts
from tnviz.plot.spec.axes import Axis
from tnviz.plot.spec.kinds import Dashes, Series

_MOST_HINTS = 3000  # in one series
_LONGEST_NAME, _GAP = 18, 4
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
        labels, steps = mode.labels, np.arange(mode.size, dtype=float)
        if labels is None:
            return cls(mode, Axis.counting(mode.title, mode.size, 5), steps + 1)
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
        steps = np.diff(np.sort(self.places))
        is_gap = steps[1:-1] > _GAP * np.maximum(steps[:-2], steps[2:])
        return np.flatnonzero(is_gap & (not self.axis.is_log) & (not self.has_categories)) + 2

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
        order = np.argsort(self.places, kind="stable")
        order = np.insert(order, gaps := self.gaps, order[gaps])
        x, y = self.places[order], columns[order].astype(float)
        y[gaps + np.arange(len(gaps))] = np.nan  # which breaks the line
        hints = []
        if self.mode.labels is not None and opacity == 1 and columns.size <= _MOST_HINTS:
            where = [shortened(self.mode.slice_name(at), 80) for at in order.tolist()]
            head = f"{name}\n" * bool(name)
            for column in y.T:
                values = (number_text(value, "z,.4g") for value in column.tolist())
                hints += [*(f"{head}{w}: {v}" for w, v in zip(where, values, strict=True)), ""]
        style: Any = "line" if size > 4 else "curve"
        if self.has_categories:
            style = "points"
            x = x + _DODGE * ((slot[0] + 0.5) / slot[1] - 0.5) * self.axis.is_named
        # A gap after each column lets them share one series.
        x, y = np.tile(np.append(x, x[-1]), count), np.vstack([y, np.full(count, np.nan)]).T.ravel()
        dot, variant = 4 if size > 60 else 7, slot[0] if self.has_categories and size <= 60 else 0
        opacity *= 0.6 if self.has_categories and size > 60 else 1  # so that none hides another
        return Series(
            name, x[:-1], y[:-1], colour, style, variant, dashes, dot, opacity, hints=hints[:-1]
        )
