"""A figure in matplotlib, laid out as on screen. Lengths are pixels, with y running down."""

import textwrap
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, singledispatchmethod
from itertools import zip_longest
from typing import Any

import matplotlib
import numpy as np
from matplotlib import font_manager
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure as Canvas
from matplotlib.patches import Rectangle
from matplotlib.textpath import text_to_path

from tnviz._support.palette import GREY, INK, RUST
from tnviz._support.wording import shortened
from tnviz.plot.render.boxes import Box, at_right, grid, wrapped
from tnviz.plot.render.matplotlib_charts import draw_chart, draw_series
from tnviz.plot.render.matplotlib_cores import core_extent, draw_core
from tnviz.plot.render.matplotlib_diagrams import draw_diagram
from tnviz.plot.render.png import colour_map, colour_stops
from tnviz.plot.spec import kinds
from tnviz.plot.spec.diagrams.shapes import Diagram
from tnviz.plot.spec.diagrams.sums import DiagramSum, as_diagram
from tnviz.plot.spec.figure import Figure

_INCHES = 6.88  # two columns of a journal
_MARGIN = 6
_GAP = 8
_FONT_SIZE = 13
_LINE_HEIGHT = 17
_CAPTION_WIDTH = 165
_CELL_FONT_SIZE = 12
_CELL_HEIGHT = 22
_CELL_PADDING = 7
_SHORTEST_LINE = 8  # letters
# DejaVu Sans comes with matplotlib. These add the scripts that it lacks, where they are installed.
_MORE_FONTS = (
    "Noto Sans CJK JP",
    "Noto Sans Devanagari",
    "Noto Sans Thai",
    "Arial Unicode MS",
    "Microsoft YaHei",
    "Malgun Gothic",
    "Nirmala UI",
    "WenQuanYi Zen Hei",
)
_one_figure_at_a_time = threading.RLock()  # matplotlib's fonts and settings are shared


@contextmanager
def print_style() -> Iterator[None]:
    settings: dict[Any, Any] = {
        "font.family": font_families(),
        "text.parse_math": False,  # users' names stay text
        "svg.fonttype": "none",
        "pdf.fonttype": 42,  # publishers refuse the default, Type 3
    }
    with _one_figure_at_a_time, matplotlib.rc_context(settings):
        yield


@cache
def font_families() -> list[str]:
    installed = set(font_manager.get_font_names())
    return ["DejaVu Sans", *(name for name in _MORE_FONTS if name in installed), "sans-serif"]


def to_matplotlib(figure: Figure) -> Canvas:
    with print_style(), warnings.catch_warnings(action="ignore", category=UserWarning):
        page = _Page()
        box = page.measure(figure, kinds.PAGE_WIDTH - 2 * _MARGIN)
        width = box.width + 2 * _MARGIN
        height = box.height + 2 * _MARGIN
        page.size = width, height
        min_per_inch = 96 if isinstance(figure, Diagram | DiagramSum) else 110
        per_inch = max(width / _INCHES, min_per_inch)
        page.point = 72 / per_inch
        page.canvas.set_size_inches(width / per_inch, height / per_inch)
        matplotlib.rcParams["font.size"] = _FONT_SIZE * page.point
        box.draw(_MARGIN, _MARGIN)
    return page.canvas


class _Page:
    """Measures a figure's parts, and then draws them. `point` is a pixel's size in points."""

    def __init__(self) -> None:
        self.canvas = Canvas()
        self.size = 1.0, 1.0
        self.point = 1.0
        self.step: int | None = None
        self.item: int | None = None

    def _place(self, x: float, y: float) -> tuple[float, float]:
        """Convert a place into shares of the page, from its bottom left."""
        across, down = self.size
        return x / across, 1 - y / down

    def _bounds(self, x: float, y: float, width: float, height: float) -> tuple[float, ...]:
        across, down = self.size
        return *self._place(x, y + height), width / across, height / down

    def _axes(self, x: float, y: float, width: float, height: float, **options: Any) -> Any:
        left, bottom, across, up = self._bounds(x, y, width, height)
        return self.canvas.add_axes((left, bottom, across, up), **options)

    def _fill(self, x: float, y: float, width: float, height: float, **style: Any) -> None:
        left, bottom, across, up = self._bounds(x, y, width, height)
        self.canvas.add_artist(Rectangle((left, bottom), across, up, **style))

    @singledispatchmethod
    def measure(self, item: object, room: float) -> Box:
        return self.measure(kinds.Text(item), room) if isinstance(item, str) else Box()

    @measure.register
    def _text(self, text: kinds.Text, room: float) -> Box:
        size = 20 if text.emphasis == "large" and len(text.text) < 3 else _FONT_SIZE
        weight: Any = "bold" if text.emphasis == "bold" else "normal"
        font = font_manager.FontProperties(size=size, weight=weight)
        lines, width = _broken(shortened(text.text, 1000), font, room)
        if not lines:
            return Box()
        before = 4 if text.text.startswith(" ") else 0
        after = 6 if text.text.endswith(" ") else 0

        def draw(x: float, y: float) -> None:
            style = {"color": text.colour or INK, "weight": weight, "size": size * self.point}
            for index, words in enumerate(lines):
                place = self._place(x + before + width / 2, y + _LINE_HEIGHT * index + 13)
                self.canvas.text(*place, words, style, ha="center")

        return Box(before + width + after, _LINE_HEIGHT * len(lines), draw)

    @measure.register
    def _group(self, group: kinds.Group, room: float) -> Box:
        is_on_show = group.step in (None, self.step) and group.item in (None, self.item)
        if group.tag in ("details", "nav") or not is_on_show:
            return Box()
        if isinstance(group.direction, int):
            box = self._grid(group, group.direction, room)
        elif group.direction in ("table", "columns"):
            box = self._table(group, room)
        elif group.direction == "column":
            box = self._column(group, room)
        else:
            box = self._row(group, room)
        return self._coloured(box, group) if group.colour and box.width else box

    def _grid(self, group: kinds.Group, columns: int, room: float) -> Box:
        cells = [self.measure(item, room) for item in group.items]
        rows = [cells[start : start + columns] for start in range(0, len(cells), columns)]
        return grid(rows, 12, top_from=0) if group.align == "start" else grid(rows, 4)

    def _table(self, group: kinds.Group, room: float) -> Box:
        lines = [item.contents() for item in group.items if isinstance(item, Figure)]
        rows = lines if group.direction == "table" else list(zip_longest(*lines))

        def with_cells_of(width: float) -> Box:
            return grid([[self.measure(item, width) for item in row] for row in rows], 4)

        max_width = 1.1 * room
        box = with_cells_of(room)
        if box.width > max_width:
            return with_cells_of(max_width / max(map(len, rows)))
        return box

    def _column(self, group: kinds.Group, room: float) -> Box:
        """Stack the items. Captions wrap to the width of what they describe."""
        drawings = {
            index: self.measure(item, room)
            for index, item in enumerate(group.items)
            if not _is_text(item)
        }
        if drawings:
            text_room = max(_CAPTION_WIDTH, *(box.width for box in drawings.values()))
            gap = 12 if len(drawings) > 1 else 3
        else:
            text_room = room
            gap = 0
        rows = [
            [drawings.get(index) or self.measure(item, text_room)]
            for index, item in enumerate(group.items)
        ]
        width = max((box.width for (box,) in rows), default=0)
        for item, row in zip(group.items, rows, strict=True):
            if isinstance(item, kinds.Group) and item.css == "right":
                row[0] = at_right(row[0], width)
        return grid(rows, gap, at_left=group.align == "start")

    def _row(self, group: kinds.Group, room: float) -> Box:
        cells = [self.measure(item, room) for item in group.items]
        if group.direction == "line":
            return wrapped(cells, room, 0)
        is_pair_of_panels = len(cells) == 2 and all(cell.width > 240 for cell in cells)
        return wrapped(cells, room, 22 if is_pair_of_panels else _GAP)

    def _coloured(self, box: Box, group: kinds.Group) -> Box:
        """Put text on a tinted ground, and anything else in a frame."""
        is_text = _is_text(group)
        width = max(box.width + 8, 32)
        height = max(box.height + 8, 28)

        def draw(x: float, y: float) -> None:
            style = {"alpha": 0.26, "lw": 0} if is_text else {"fill": False, "lw": 2 * self.point}
            self._fill(x, y, width, height, color=group.colour, **style)
            box.draw(x + (width - box.width) / 2, y + (height - box.height) / 2)

        return Box(width, height, draw)

    @measure.register
    def _cell(self, cell: kinds.Cell, room: float) -> Box:
        return self._cell_of_width(cell, _cell_width(cell))

    def _cell_of_width(self, cell: kinds.Cell, width: float) -> Box:
        def draw(x: float, y: float) -> None:
            if cell.colour:
                self._fill(x, y, width - 1, _CELL_HEIGHT - 1, color=cell.colour, alpha=0.24, lw=0)
            font = _cell_font(cell, _CELL_FONT_SIZE * self.point)
            place = self._place(x + _CELL_PADDING, y + 15)
            self.canvas.text(*place, cell.text, fontproperties=font, color=INK)
            if cell.lettering == "struck":
                length = _cell_width(cell) - 2 * _CELL_PADDING
                self._fill(x + _CELL_PADDING, y + 10.5, length, 0.7, color=INK, lw=0)

        return Box(width, _CELL_HEIGHT, draw)

    @measure.register
    def _sheet(self, sheet: kinds.Sheet, room: float) -> Box:
        rows = [[kinds.Cell(""), *sheet.column_headings]]
        for heading, cells in zip(sheet.row_headings, sheet.cells, strict=True):
            rows.append([heading, *cells])
        widths = [max(map(_cell_width, column)) for column in zip(*rows, strict=True)]
        lefts = np.cumsum([0, *widths])
        width = lefts[-1]
        height = len(rows) * _CELL_HEIGHT

        def draw(x: float, y: float) -> None:
            left = x + widths[0]  # of the cells within the headings
            top = y + _CELL_HEIGHT
            self._fill(left, top - 2, width - widths[0], 1, color=GREY, lw=0)
            self._fill(left - 2, top, 1, height - _CELL_HEIGHT, color=GREY, lw=0)
            for index, cells in enumerate(rows):
                for cell, offset, cell_width in zip(cells, lefts, widths, strict=False):
                    self._cell_of_width(cell, cell_width).draw(x + offset, y + index * _CELL_HEIGHT)

        return Box(width, height, draw)

    @measure.register
    def _picture(self, picture: kinds.Picture, room: float) -> Box:
        shrinking = min(room / picture.size[0], 1)
        width, height = (shrinking * side for side in picture.size)

        def draw(x: float, y: float) -> None:
            _draw_picture(self._axes(x, y, width, height, label=picture.alt), picture)

        return Box(width, height, draw)

    @measure.register
    def _colour_bar(self, bar: kinds.ColourBar, room: float) -> Box:
        inset = max(14, 3.3 * len(bar.ticks[0]), 3.3 * len(bar.ticks[-1]))  # half an end label
        width = 2 * inset + (112 if bar.channels == 1 else 142)

        def draw(x: float, y: float) -> None:
            axes = self._axes(x + inset, y + 2, width - 2 * inset, 7, label="Colour bar")
            colours = colour_map(colour_stops(bar.scale, bar.channels))
            axes.imshow([np.arange(256)], colours, aspect="auto")
            axes.set_yticks([])
            axes.set_xticks(np.linspace(0, 255, len(bar.ticks)), bar.ticks, size="small")
            axes.tick_params(length=0, pad=2)
            axes.spines[:].set(color="0.7", linewidth=0.4)

        return Box(width, 26, draw)

    @measure.register
    def _bar(self, bar: kinds.Bar, room: float) -> Box:
        def draw(x: float, y: float) -> None:
            self._fill(x, y + 1, bar.width * bar.filled, 8, color=bar.colour, lw=0)

        return Box(bar.width, 10, draw)

    @measure.register
    def _symbol(self, series: kinds.Series, room: float) -> Box:
        def draw(x: float, y: float) -> None:
            axes = self._axes(x, y, 22, 12, xlim=(0, 2), ylim=(0, 2), label="Legend")
            axes.set_axis_off()
            symbol = replace(series, x=[0, 1, 2], y=[1, 1, 1], z=None, size=9)
            if series.style == "bars":  # as a square
                symbol = replace(symbol, style="points", variant=1)
            draw_series(axes, symbol, None, self.point)

        return Box(22, 12, draw)

    @measure.register
    def _chart(self, chart: kinds.Chart, room: float) -> Box:
        left, below = chart.margins
        height = chart.height
        if chart.y.is_labelled and chart.y.title:  # the margins only estimate the labels' widths
            for label in chart.y.ticks.values():
                left = max(left, 28 + self.measure(label, room).width)
        if chart.is_matrix:  # it stays square
            height = round(chart.width - left - 8)
            if chart.has_turned_labels:
                below = left
        shown = [series for series in chart.series if series.step in (None, self.step)]

        def draw(x: float, y: float) -> None:
            width = max(chart.width - left - 8, 1)
            projection = "3d" if chart.z else None
            axes = self._axes(
                x + left, y + 6, width, height, label=chart.title, projection=projection
            )
            draw_chart(axes, chart, shown, self.point)

        title = self.measure(kinds.Text(chart.title, "bold"), chart.width)
        return grid([[title], [Box(chart.width, height + below + 6, draw)]], 0)

    @measure.register
    def _core(self, core: kinds.Core, room: float) -> Box:
        width, height, rise = core_extent(core)
        width += 50  # for the labels
        height += 24

        def draw(x: float, y: float) -> None:
            limits = {"xlim": (-22, width - 22), "ylim": (height - rise - 2, -rise - 2)}
            axes = self._axes(x, y, width, height, label=core.title, **limits)
            axes.set_axis_off()
            draw_core(axes, core, self.point)

        return Box(width, height, draw)

    @measure.register(DiagramSum)
    @measure.register(Diagram)
    def _diagram(self, figure: Figure, room: float) -> Box:
        diagram = as_diagram(figure)
        scale = min(room / diagram.box.width, 1)
        width, height = scale * diagram.box.width, scale * diagram.box.height

        def draw(x: float, y: float) -> None:
            draw_diagram(self._axes(x, y, width, height), diagram, scale * self.point)

        return Box(width, height, draw)

    @measure.register
    def _animation(self, animation: kinds.Animation, room: float) -> Box:
        self.step = animation.step
        self.item = animation.item
        return self.measure(animation.figure, room)


def _draw_picture(axes: Any, picture: kinds.Picture) -> None:
    values = picture.values
    scale = picture.scale
    colours = colour_map(colour_stops(scale, values.shape[2]))
    colours = colours.with_extremes(bad=RUST if picture.marks_missing else "none")
    shown = values
    if values.shape[2] > 1:
        gap = to_rgb(RUST if picture.marks_missing else "white")
        shown = np.where(np.isnan(values).any(2, keepdims=True), gap, scale.shares(values))
    axes.set_axis_off()
    axes.imshow(
        shown, colours, aspect="auto", interpolation="none", vmin=scale.low, vmax=scale.high
    )
    if picture.numbers:
        for (row, column, _), value in np.ndenumerate(values):
            ink = "white" if scale.shares(value) < kinds.DARK_SHARE else "black"
            text = kinds.entry_text(value, picture.numbers)
            axes.text(column, row, text, ha="center", va="center", color=ink, size="small")
    if picture.ring:
        row, column = picture.ring
        axes.plot(column, row, "o", color="white", markerfacecolor="none")


def _broken(text: str, font: font_manager.FontProperties, room: float) -> tuple[list[str], float]:
    """Break a text into lines that fit the room. Give them, and the width of the longest."""
    length = max(int(room / 7.2), _SHORTEST_LINE)  # by the usual width of a letter
    while True:
        lines = textwrap.wrap(text, length)
        width = max((_text_width(line, font) for line in lines), default=0)
        if width <= room or length == _SHORTEST_LINE:
            return lines, width
        length = max(int(length * room / width), _SHORTEST_LINE)


def _cell_font(cell: kinds.Cell, size: float) -> font_manager.FontProperties:
    weight = "bold" if cell.lettering == "bold" else "normal"
    style: Any = "italic" if cell.lettering == "italic" else "normal"
    return font_manager.FontProperties(size=size, weight=weight, style=style)


def _cell_width(cell: kinds.Cell) -> float:
    return _text_width(cell.text, _cell_font(cell, _CELL_FONT_SIZE)) + 2 * _CELL_PADDING


def _text_width(text: str, font: font_manager.FontProperties) -> float:
    width, _, _ = text_to_path.get_text_width_height_descent(text, font, ismath=False)
    return width


def _is_text(item: object) -> bool:
    if isinstance(item, kinds.Group):
        return all(map(_is_text, item.items))
    return not isinstance(item, Figure) or isinstance(item, kinds.Text)
