"""The kinds of figure: text, pictures, cores and charts, and groups of them.

Lengths are CSS pixels. A `css` names classes in `render/*.css`, which refine the look in a browser.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tnviz._support.palette import GREY, GREYS
from tnviz._support.types import Floats, Indices
from tnviz._support.wording import number_text
from tnviz.plot.spec.axes import Axis
from tnviz.plot.spec.figure import Figure

PAGE_WIDTH = 920  # a page's room for figures, which prints as 17.5 cm with 7-point text
LARGEST_CELL = 28  # of a core
SMALLEST_NUMBERED_CELL = 13
SMALLEST_RULED_CELL = 5
DARK_SHARE = 0.42  # of a scale. Below it, a number on a pixel is written in white.
LONE_DOT = 5  # the diameter of a line's point that has no neighbour
_TALLEST = 2  # times the width that a picture was given
_SMALLEST_LIMIT = 0.05  # so that a residue too faint to see is not stretched into a picture

Dashes = Literal["solid", "dash", "dot"]
DASHES: tuple[Dashes, ...] = ("solid", "dash", "dot")
Lettering = Literal["plain", "bold", "italic", "struck"]
Item = Figure | str | None  # None leaves a cell empty


def entry_text(value: float | np.floating, spec: str) -> str:
    """Write the number in a cell, which stays empty for NaN."""
    return "" if np.isnan(value) else number_text(float(value), spec)


def _rounded_text(value: float) -> str:
    """Write three significant digits, without the exponent that `.3g` would give to 1,000."""
    return number_text(float(f"{value:.3g}"), "z,g")


class Scale(NamedTuple):
    """The mapping from values to colours in a `Picture`.

    A scale runs from black to white. If it runs from −high to +high, it has signed colours instead,
    with grey at zero.

    Attributes
    ----------
    low, high : float
        The values at its ends. Values beyond them get the colours of the ends.
    colour : str or None
        If there is one, the scale runs from transparent to this colour.
    stops : tuple of str
        The colours that it runs through, in place of black and white.
    is_signed : bool
        Whether `low` is −`high`.

    Examples
    --------
    >>> images = tnviz.plot.plane(np.ones((20, 20, 3)), modes=["height", "width", "image"])
    >>> images.scale.low, images.scale.high, images.scale.is_signed
    (0, 1, False)
    """

    low: float = 0
    high: float = 1
    colour: str | None = None
    stops: tuple[str, ...] = GREYS

    @classmethod
    def signed(cls, limit: float) -> "Scale":
        return cls(-limit, limit)

    @classmethod
    def shared(
        cls, *arrays: Floats, min_limit: float = _SMALLEST_LIMIT, clipped: float = 0.002
    ) -> "Scale":
        """Make one signed scale for the arrays. Their largest are clipped, so the rest show."""
        magnitudes = np.abs(np.concatenate([array.ravel() for array in arrays]))
        known = magnitudes[np.isfinite(magnitudes)]
        limit = np.quantile(known, 1 - clipped, method="higher") if known.size else 0
        return cls.signed(float(f"{max(limit, min_limit):.2g}"))

    @classmethod
    def in_any_unit(cls, *arrays: Floats) -> "Scale":
        """Make a `shared` scale for values that may be as small as their unit makes them."""
        largest = max(float(np.abs(np.nan_to_num(array)).max()) for array in arrays)
        return cls.shared(*arrays, min_limit=1e-3 * largest or 1)

    @property
    def is_signed(self) -> bool:
        return self.low == -self.high

    def shares(self, values: ArrayLike) -> Floats:
        """Give each value's place on the scale, from 0 to 1."""
        return np.clip(np.subtract(values, self.low) / (self.high - self.low), 0, 1)


PIXELS = Scale()
UNIT = Scale.signed(1)


@dataclass(frozen=True, eq=False, repr=False)
class Text(Figure):
    text: str
    emphasis: Literal["plain", "bold", "large"] = "plain"
    colour: str | None = None
    css: str = ""
    hint: str | None = None


@dataclass(frozen=True, eq=False, repr=False)
class Group(Figure):
    """Items that stand together.

    Attributes:
        direction: a "row" wraps, and a "line" is running text. A "table" holds rows whose items
            line up, and "columns" holds columns whose items do. A number makes a grid so wide.
        colour: that of its frame or its ground.
        align: in print, "start" sets a grid's items apart and at the top of their cells, and a
            column's at the left.
        step, item: in an `Animation`, the only frames that show it.
        tag, html: its element in a browser, and that element's other attributes. Print leaves
            out a "details" and a "nav".
    """

    direction: Literal["row", "column", "line", "table", "columns"] | int
    items: Sequence[Item]
    css: str = ""
    colour: str | None = None
    step: int | None = None
    item: int | None = None
    tag: str = "div"
    html: Mapping[str, object] = field(default_factory=dict)
    align: Literal["centre", "start"] = "centre"

    def contents(self) -> Sequence[object]:
        return self.items


@dataclass(frozen=True, eq=False, repr=False)
class Picture(Figure):
    """A `Figure` that shows an array as an image.

    Attributes
    ----------
    values : ndarray
        Its shape is (height, width, channels), with 1 or 3 channels. NaN is transparent.
    width : int
        The width that it may take, in CSS pixels.
    alt : str
        The picture in words.
    scale : Scale
        Maps the values to colours.
    size : tuple of int
        The width and height at which it is shown.
    aspect : float or None
        The height over the width at which it is shown, if that differs from the array's.
    is_exact : bool
        Whether it keeps its width even if it is very tall.
    marks_missing : bool
        Whether NaN is shown in a colour that no scale has.
    numbers : str
        A format in which to write each value on its pixel, or "" for none.
    ring : tuple of int or None
        A pixel to mark. In the app, a click then picks another, counted row by row.

    Examples
    --------
    >>> picture = tnviz.plot.Picture(np.eye(8)[..., None], 120, "The identity matrix")
    >>> picture.size
    (120, 120)
    """

    values: Floats
    width: int
    alt: str
    scale: Scale = PIXELS
    aspect: float | None = None
    is_exact: bool = False
    marks_missing: bool = False
    numbers: str = ""
    ring: tuple[int, int] | None = None

    @property
    def size(self) -> tuple[int, int]:
        """The width and height at which it is shown."""
        aspect = self.aspect or len(self.values) / self.values.shape[1]
        narrowed = min(self.width, int(np.ceil(_TALLEST * self.width / aspect)))
        width = self.width if self.is_exact else narrowed
        return width, max(round(width * aspect), 1)


@dataclass(frozen=True, eq=False, repr=False)
class ColourBar(Figure):
    """A `Figure` that shows which value each colour of a `Scale` stands for.

    Attributes
    ----------
    scale : Scale
        The scale that it explains.
    channels : int
        The number of channels in the pictures that use the scale: 1 or 3.
    ticks : list of str
        The texts along it.

    Examples
    --------
    >>> tnviz.plot.ColourBar(tnviz.plot.Scale(-2, 2)).ticks
    ['−2', '0', '+2']
    """

    scale: Scale
    channels: int = 1

    @property
    def ticks(self) -> list[str]:
        low = _rounded_text(self.scale.low)
        high = _rounded_text(self.scale.high)
        if not self.scale.is_signed:
            return [low, high]
        middle = "0" if self.channels == 1 else "0 per channel"
        return [low, middle, f"+{high}"]


@dataclass(frozen=True, eq=False, repr=False)
class Bar(Figure):
    """A bar that fills a share of its room. In print that room is `width`."""

    share: float
    colour: str
    width: int = 300

    @property
    def filled(self) -> float:
        """Its share, or nothing if that is unknown."""
        return self.share if np.isfinite(self.share) else 0


@dataclass(frozen=True, eq=False, repr=False)
class Cell(Figure):
    """A text on a tinted ground. On its own it is an entry of a legend.

    Attributes:
        pick: the value that a click on it reports.
    """

    text: str
    colour: str | None = None
    lettering: Lettering = "plain"
    hint: str | None = None
    pick: int | None = None
    is_marked: bool = False


@dataclass(frozen=True, eq=False, repr=False)
class Sheet(Figure):
    """Rows of cells, headed as in a spreadsheet."""

    column_headings: Sequence[Cell]
    row_headings: Sequence[Cell]
    cells: Sequence[Sequence[Cell]]
    description: str

    def contents(self) -> Sequence[object]:
        return [cell for cells in self.cells for cell in cells]


class Patch(NamedTuple):
    """A block of a core, with the position of its first entry. With `pick`, it is a button."""

    values: Floats
    start: tuple[int, ...]
    colour: str
    name: str
    pick: int | None = None

    @property
    def shades(self) -> Floats:
        """From 0.2 to 1, or 0 for NaN."""
        magnitudes = np.abs(self.values)
        largest = np.nanmax(magnitudes, initial=0) or 1
        # One entry holds most of an image's core, so a root keeps the rest seen.
        return np.nan_to_num(0.2 + 0.8 * np.sqrt(magnitudes / largest))


@dataclass(frozen=True, eq=False, repr=False)
class Core(Figure):
    """A grid, or at order 3 a block of cubes, that is empty wherever no patch covers it.

    `sides` is an entry's size along each axis.
    """

    shape: Sequence[int]
    patches: Sequence[Patch]
    axes: Sequence[str]
    sides: Floats
    title: str

    @property
    def labels(self) -> list[str]:
        return [f"{axis} = {size}" for axis, size in zip(self.axes, self.shape, strict=True)]

    @staticmethod
    def is_numbered(values: Floats, sides: Floats) -> bool:
        """Whether a face writes out its values, which it does for whole numbers that fit."""
        known = values[~np.isnan(values)]
        are_whole = known.size > 0 and (known == np.rint(known)).all()
        return bool(sides.min() >= SMALLEST_NUMBERED_CELL and are_whole)


@dataclass(frozen=True, eq=False, repr=False)
class Series(Figure):
    """Points of a chart. On its own it is drawn as its symbol in a legend.

    A point with NaN is left out, and a line breaks there.

    Attributes:
        name: series that share a name are hidden together. One without is not in the legend.
        style: a "curve" is a line with points, and "text" writes the hints in their place.
        variant: chooses the marker and the dashes.
        spread: error bars that reach so far above and below.
        hints, picks, previews: for each point, its text on hover, the value that a click on it
            reports, and its number among the chart's `previews`.
        step: in an `Animation`, the only frames that show it.
    """

    name: str
    x: ArrayLike
    y: ArrayLike
    colour: str = GREY
    style: Literal["line", "curve", "points", "rings", "bars", "text"] = "line"
    variant: int = 0
    dashes: Dashes = "solid"
    size: float = 8
    opacity: float = 1
    spread: ArrayLike | None = None
    z: ArrayLike | None = None
    hints: Sequence[str] = ()
    picks: Sequence[int] = ()
    previews: Sequence[int] = ()
    step: int | None = None

    @property
    def known(self) -> Indices:
        """The positions of the points that can be drawn."""
        coordinates = [self.x, self.y] if self.z is None else [self.x, self.y, self.z]
        return np.flatnonzero(np.isfinite(np.array(coordinates, float)).all(axis=0))

    @property
    def stretches(self) -> list[Indices]:
        """The known positions, split wherever a line breaks."""
        known = self.known
        return np.split(known, np.flatnonzero(np.diff(known) > 1) + 1) if known.size else []

    @property
    def lone(self) -> list[int]:
        """The positions that a plain line joins to no other. They need a dot to be seen."""
        if self.style != "line":
            return []
        return [int(stretch[0]) for stretch in self.stretches if len(stretch) == 1]

    def hollow(self) -> "Series":
        """Turn points into rings, so that they can lie around others."""
        return replace(self, style="rings", size=self.size + 4) if self.style == "points" else self


class Heatmap(NamedTuple):
    """A matrix whose entry [y, x] lies at (x, y). NaN is left empty.

    `cells` has the hint and the pick of those entries that can be clicked, in keyboard order.
    `edges` moves the entries: it has the borders of the columns, and of the rows. NaN then shows in
    the colour of missing entries. `hints` has each entry's text on hover, or one for all, in which
    {x}, {y} and {z} stand for its numbers.
    """

    values: Floats
    scale: Scale
    cells: Mapping[tuple[int, int], tuple[str, int]] = {}
    is_numbered: bool = False
    edges: tuple[Floats, Floats] | None = None
    hints: str | Sequence[Sequence[str]] = ""


class Previews(NamedTuple):
    """Thumbnails of one size in rows, as one JPEG."""

    jpeg: bytes
    columns: int
    rows: int
    aspect: float


@dataclass(frozen=True, eq=False, repr=False)
class Chart(Figure):
    """Series or heatmaps on axes. `width` includes the labels, and `height` does not.

    Attributes:
        highlight: an x to shade, or an (x, y) to outline, half a unit each way.
        is_static: too small to reward a zoom, so a browser draws it without plotly.
    """

    x: Axis
    y: Axis
    series: Sequence[Series]
    width: int
    height: int
    title: str = ""
    heatmaps: Sequence[Heatmap] = ()
    z: Axis | None = None
    highlight: tuple[float, ...] = ()
    previews: Previews | None = None
    is_static: bool = False
    css: str = ""

    @property
    def is_matrix(self) -> bool:
        return self.x.is_named and self.y.is_named and not self.is_of_measurements

    @property
    def is_of_measurements(self) -> bool:
        return any(heatmap.edges for heatmap in self.heatmaps)

    @property
    def has_turned_labels(self) -> bool:
        return self.x.is_crowded(self.width - self._left)

    @property
    def _left(self) -> float:
        if not self.y.is_labelled:
            return 0
        return self.y.label_width + _title_room(self.y)

    @property
    def _below(self) -> float:
        if not self.x.is_labelled:
            return 0
        labels = self.x.label_width if self.has_turned_labels else 14
        return labels + _title_room(self.x)

    @property
    def margins(self) -> tuple[float, float]:
        """The room that the labels take on the left and below."""
        return self._left, self._below

    @property
    def description(self) -> str:
        axes = " against ".join(filter(None, [self.y.title, self.x.title]))
        return ": ".join(filter(None, [self.title, axes]))


def _title_room(axis: Axis) -> int:
    return 28 if axis.title else 8


@dataclass(frozen=True, eq=False, repr=False)
class Slider(Figure):
    """The control of an `Animation`. `readings` names each step."""

    title: str
    readings: Mapping[int, str]
    can_play: bool = False


@dataclass(frozen=True, eq=False, repr=False)
class Animation(Figure):
    """A `Figure` with a slider.

    The slider works in a notebook, in the browser and in a saved `.html` file. The other formats
    show one step.

    Attributes
    ----------
    steps : list of int
        The values at which the slider stops.
    step : int
        The step that it opens on, and that a still format shows.
    item : int
        The sample that it opens on, if it offers several.
    figure : Figure
        The contents of all the steps.

    Examples
    --------
    >>> plan = tnviz.contraction("ij,jk,kl->il", (10, 100), (100, 5), (5, 50))
    >>> animation = tnviz.plot.contraction(plan, at=1)
    >>> animation.steps, animation.step
    ([0, 1, 2], 1)
    """

    figure: Figure
    step: int
    item: int = 0

    def contents(self) -> Sequence[object]:
        return [self.figure]

    @property
    def steps(self) -> list[int]:
        return list(next(self.find(Slider)).readings)

    def side_by_side(self, item: int, max_steps: int = 5) -> Figure:
        """Give the changing parts of a few evenly spaced steps as one still figure."""
        steps = self.steps
        indices = np.unique(np.linspace(0, len(steps) - 1, max_steps).round().astype(int))
        columns = [self._still(steps[index], item) for index in indices]
        bars = Group("row", list(self.find(ColourBar)), "spread")
        return Group("column", [Group("columns", columns, "tiles"), bars], "stack")

    def _still(self, step: int, item: int) -> Group:
        """Set the parts that only this step shows below its name."""
        parts: list[Figure] = [Text(next(self.find(Slider)).readings[step], "bold")]
        for group in self.find(Group):
            if group.step == step and group.item in (None, item):
                frame = replace(group, step=None, item=None)
                tiles = [part for part in frame.find(Group) if part.tag == "figure"]
                parts += tiles or [frame]
        return Group("column", parts, "panel")
