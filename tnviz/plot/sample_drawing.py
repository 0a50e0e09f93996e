"""Draws a sample that is no picture: as traces along its long mode, or as a heat map."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from PIL import Image, ImageColor, ImageDraw

from tnviz._support.palette import MEASURED, TERMS
from tnviz._support.types import Floats, Indices
from tnviz._support.wording import shortened
from tnviz.data.dataset import Dataset
from tnviz.data.modes import Mode, Modes
from tnviz.data.samples import Samples
from tnviz.data.sampling import evenly_spaced
from tnviz.plot.heatmap_charts import heatmap_chart, scale_key
from tnviz.plot.modes import ModeAxis
from tnviz.plot.render.png import colour_map, colour_stops
from tnviz.plot.spec.axes import Axis
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.kinds import Chart, Picture, Scale
from tnviz.plot.spec.layout import column, legend, remark, row

_THUMBNAIL = (128, 96)  # width and height, in pixels
_CLIPPED = 0.002  # the share of values beyond each end of a scale
_MIN_TRACE_LENGTH = 12
_MAX_TRACE_POINTS = 2000
_MIN_EDGE_CHANNELS = 8
_MARGIN = 0.5  # by which a plain picture may pass black or white


@dataclass(frozen=True)
class SampleDrawing(ABC):
    """A way to draw samples with these modes. Of three or more modes it shows one slice.

    Attributes:
        across, other: the two modes that it shows. The first runs from left to right.
        held: the position along each of the remaining modes.
    """

    modes: Modes
    across: int
    other: int
    held: Mapping[int, int]

    @staticmethod
    def of(modes: Modes, stack: Floats) -> "SampleDrawing":
        """Choose a drawing of the two longest modes, and the slice where `stack` is strongest."""
        across, other, *rest = np.argsort(np.negative(modes.shape), kind="stable").tolist()
        rest.sort()
        summed = (0, across + 1, other + 1)
        energy = np.nansum(np.abs(stack), axis=summed)
        place = np.unravel_index(energy.argmax(), energy.shape)
        held = dict(zip(rest, map(int, place), strict=True))
        are_few = modes[other].size <= len(TERMS)
        is_trace = are_few and (_is_continuous(modes[across]) or modes[other].size == 1)
        return (Traces if is_trace else HeatMaps)(modes, across, other, held)

    def plane(self, sample: Floats) -> Floats:
        """Give the matrix that is shown, with a row for each position across."""
        moved = np.moveaxis(sample.reshape(self.modes.shape), (self.across, self.other), (-2, -1))
        return moved[tuple(self.held.values())]

    def scale(self, *samples: Floats) -> Scale:
        """Make one scale for these samples. It is centred on zero, unless they lie far from it."""
        planes = np.stack([self.plane(sample) for sample in samples])
        known = planes[np.isfinite(planes)]
        if known.size:
            low, high = np.quantile(known, (_CLIPPED, 1 - _CLIPPED), method="nearest").tolist()
            if 0 < high - low < min(abs(low), abs(high)):
                return Scale(low, high, stops=MEASURED)
        return Scale.in_any_unit(planes)

    def thumbnails(self, stack: Floats, scale: Scale | None = None) -> Floats:
        """Draw each sample as a small colour image, on one scale. NaN is transparent."""
        scale = scale or self.scale(*stack)
        order = np.ix_(*(_rising(self.modes[mode]) for mode in (self.across, self.other)))
        return np.stack([self._thumbnail(self.plane(sample)[order], scale) for sample in stack])

    def pictures(self, stack: Floats, width: int, alts: Sequence[str]) -> list[Picture]:
        """Draw each sample small and without axes, on one scale."""
        pairs = zip(self.thumbnails(stack), alts, strict=True)
        return [Picture(pixels, width, alt) for pixels, alt in pairs]

    def charts(self, *groups: Mapping[str, Floats], width: int, height: int = 130) -> Figure:
        """Chart samples in a row, each under its title. Those of one group share a scale."""
        panels, key = self._charts(groups, width, height)
        return column("stack sample", row("abreast", *panels), key, self.slice_remark)

    @property
    def slice_remark(self) -> Figure | None:
        names = [
            self.modes[mode].slice_name(position)
            for mode, position in self.held.items()
            if self.modes[mode].size > 1
        ]
        if not names:
            return None
        return remark(f"This is the slice at {', '.join(names)}.", "centred")

    @abstractmethod
    def _thumbnail(self, plane: Floats, scale: Scale) -> Floats: ...

    @abstractmethod
    def _charts(
        self, groups: Sequence[Mapping[str, Floats]], width: int, height: int
    ) -> tuple[list[Chart], Figure | None]:
        """Give the charts, and their key."""


class Traces(SampleDrawing):
    """A line for each of a few channels, in a colour of its own."""

    def _thumbnail(self, plane: Floats, scale: Scale) -> Floats:
        width, height = _THUMBNAIL
        canvas = Image.new("RGBA", _THUMBNAIL)
        pen = ImageDraw.Draw(canvas)
        xs = np.linspace(0, width - 1, len(plane))
        for trace, colour in zip(plane.T, TERMS, strict=False):
            ys = (height - 1) * (1 - scale.shares(trace))
            points = np.column_stack([xs, ys])[~np.isnan(ys)]
            pen.line(points.ravel().tolist(), ImageColor.getrgb(colour), 2)
        pixels = np.asarray(canvas, np.float32) / 255
        return np.where(pixels[..., 3:] > 0, pixels[..., :3], np.float32(np.nan))

    def _charts(
        self, groups: Sequence[Mapping[str, Floats]], width: int, height: int
    ) -> tuple[list[Chart], Figure | None]:
        mode = self.modes[self.across]
        shown: Indices = evenly_spaced(np.arange(mode.size), _MAX_TRACE_POINTS)
        along = ModeAxis.of(mode if len(shown) == mode.size else mode.take(shown), width - 60)
        channels = self.modes[self.other]
        names = [channels.slice_name(position) for position in range(channels.size)]
        if channels.size == 1:
            names = [""]
        panels = []
        for group in groups:
            planes = {title: self.plane(sample)[shown] for title, sample in group.items()}
            y = Axis.spanning("Value", np.concatenate(list(planes.values())))
            for title, plane in planes.items():
                series = [
                    along.series(name, plane[:, [index]], TERMS[index])
                    for index, name in enumerate(names)
                ]
                panels.append(Chart(along.axis, y, series, width, height, title))
        key = legend(panels[0].series)
        return panels, key if key.items else None


class HeatMaps(SampleDrawing):
    """A heat map on a diverging scale."""

    def _thumbnail(self, plane: Floats, scale: Scale) -> Floats:
        width, height = _THUMBNAIL
        columns = np.arange(width) * plane.shape[0] // width
        rows = np.arange(height)[::-1] * plane.shape[1] // height
        cells = plane[np.ix_(columns, rows)].T
        colours = colour_map(colour_stops(scale))(scale.shares(cells))[..., :3]
        return np.where(np.isnan(cells)[..., None], np.nan, colours).astype(np.float32)

    def _charts(
        self, groups: Sequence[Mapping[str, Floats]], width: int, height: int
    ) -> tuple[list[Chart], Figure | None]:
        modes = Modes(_numbered(self.modes[number]) for number in (self.across, self.other))
        panels = []
        planes = []
        scales = []
        for group in groups:
            scale = self.scale(*group.values())
            is_alone = len(groups) == 1
            names = [title.partition(",")[0].lstrip("=+≈ ") for title in group]
            scales.append(("Value" if is_alone else shortened(" and ".join(names), 40), scale))
            for title, sample in group.items():
                planes.append(self.plane(sample))
                size = (width, height)
                panels.append(heatmap_chart(planes[-1], modes, (0, 1), scale, size, title))
        return panels, scale_key(planes, *scales)


def drawing_of_set(samples: Samples) -> SampleDrawing | None:
    """Choose how to draw a set's samples, or nothing if they are images."""
    if isinstance(samples, Dataset):
        return None
    return SampleDrawing.of(samples.sample_modes, samples.values)


def drawing_for(modes: Modes, stack: Floats) -> SampleDrawing | None:
    """Choose how to draw these samples, or nothing if they are pictures."""
    return None if _are_pictures(modes, stack) else SampleDrawing.of(modes, stack)


def thumbnails_of(samples: Samples, positions: Any) -> Floats:
    """Give a small picture of each of these samples."""
    if isinstance(samples, Dataset):
        return samples.pictures[positions]
    drawing = SampleDrawing.of(samples.sample_modes, samples.values)
    return drawing.thumbnails(samples.values[positions])


def _are_pictures(modes: Modes, stack: Floats) -> bool:
    """Tell images and their edges from measurements: by their modes' names, or else their range."""
    channels = modes[2].size if len(modes) == 3 else 1
    if len(modes) > 3 or not (channels in (1, 3) or channels >= _MIN_EDGE_CHANNELS):
        return False
    if modes.are_labelled and modes.names[:2] != ("height", "width"):
        return False
    return bool(np.nanmin(stack) >= -_MARGIN and np.nanmax(stack) <= 1 + _MARGIN)


def _is_continuous(mode: Mode) -> bool:
    has_names = mode.labels is not None and mode.labels.dtype.kind == "U"
    return mode.size >= _MIN_TRACE_LENGTH and not has_names


def _rising(mode: Mode) -> Indices:
    """Give the positions in the order in which a chart shows them."""
    return np.argsort(np.asarray(mode.labels)) if mode.is_numeric else np.arange(mode.size)


def _numbered(mode: Mode) -> Mode:
    return Mode(mode.name, mode.size, np.arange(mode.size) + 1) if mode.labels is None else mode
