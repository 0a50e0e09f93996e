"""A figure in matplotlib, laid out as on screen. Lengths are pixels, with y running down."""

import textwrap
import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, singledispatchmethod
from itertools import zip_longest
from typing import Any, NamedTuple

import matplotlib
import numpy as np
from matplotlib import font_manager
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure as Canvas
from matplotlib.patches import Rectangle
from matplotlib.textpath import text_to_path

from tnviz._support.palette import GREY, INK, RUST
from tnviz._support.wording import shortened
from tnviz.plot.render.matplotlib_charts import core_extent, draw_chart, draw_core, draw_series
from tnviz.plot.render.matplotlib_diagrams import draw_diagram
from tnviz.plot.render.png import colour_map, colour_stops
from tnviz.plot.spec import kinds
from tnviz.plot.spec.diagrams.shapes import Diagram
from tnviz.plot.spec.diagrams.sums import DiagramSum, as_diagram
from tnviz.plot.spec.figure import Figure

_INCHES, _MARGIN, _GAP = 6.88, 6, 8  # the width is two columns of a journal
_FONT, _LINE, _CAPTION = 13, 17, 165
_CELL_FONT, _CELL_HEIGHT, _CELL_PADDING = 12, 22, 7
_SHORTEST_LINE = 8  # letters
# DejaVu Sans comes with matplotlib. These add the scripts that it lacks, where they are installed.
_MORE_FONTS = (
    *("Noto Sans CJK JP", "Noto Sans Devanagari", "Noto Sans Thai", "Arial Unicode MS"),
    *("Microsoft YaHei", "Malgun Gothic", "Nirmala UI", "WenQuanYi Zen Hei"),
)
_one_figure_at_a_time = threading.RLock()  # matplotlib's fonts and settings are shared


class _Box(NamedTuple):
    """A measured part. `draw` takes its top left corner."""

    width: float = 0
    height: float = 0
    draw: Callable[[float, float], object] = lambda _x, _y: None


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
        page.size = width, height = box.width + 2 * _MARGIN, box.height + 2 * _MARGIN
        per_inch = max(width / _INCHES, 96 if isinstance(figure, Diagram | DiagramSum) else 110)
        page.point = 72 / per_inch
        page.canvas.set_size_inches(width / per_inch, height / per_inch)
        matplotlib.rcParams["font.size"] = _FONT * page.point
        box.draw(_MARGIN, _MARGIN)
    return page.canvas


class _Page:
    """Measures a figure's parts, and then draws them. `point` is a pixel's size in points."""

    def __init__(self) -> None:
        self.canvas, self.size, self.point = Canvas(), (1.0, 1.0), 1.0
        self.step: int | None = None
        self.item: int | None = None

    def _axes(self, x: float, y: float, width: float, height: float, **options: Any) -> Any:
        across, down = self.size
        box = x / across, 1 - (y + height) / down, width / across, height / down
        return self.canvas.add_axes(box, **options)

    def _fill(self, x: float, y: float, width: float, height: float, **style: Any) -> None:
        across, down = self.size
        corner = x / across, 1 - (y + height) / down
        self.canvas.add_artist(Rectangle(corner, width / across, height / down, **style))

    @singledispatchmethod
    def measure(self, item: object, room: float) -> _Box:
        return self.measure(kinds.Text(item), room) if isinstance(item, str) else _Box()

    @measure.register
    def _text(self, text: kinds.Text, room: float) -> _Box:
        size = 20 if text.emphasis == "large" and len(text.text) < 3 else _FONT
        weight: Any = "bold" if text.emphasis == "bold" else "normal"
        font = font_manager.FontProperties(size=size, weight=weight)
        lines, width = _broken(shortened(text.text, 400), font, room)
        if not lines:
            return _Box()
        before, after = (4 * each(" ") for each in (text.text.startswith, text.text.endswith))

        def draw(x: float, y: float) -> None:
            style = {"color": text.colour or INK, "weight": weight, "size": size * self.point}
            for at, words in enumerate(lines):
                across, down = x + before + width / 2, y + _LINE * at + 13
                place = across / self.size[0], 1 - down / self.size[1]
                self.canvas.text(*place, words, style, ha="center")

        return _Box(before + width + after, _LINE * len(lines), draw)

    @measure.register
    def _group(self, group: kinds.Group, room: float) -> _Box:
        is_on_show = group.step in (None, self.step) and group.item in (None, self.item)
        if group.tag in ("details", "nav") or not is_on_show:
            return _Box()
        items, direction, at_start = group.items, group.direction, group.align == "start"
        if isinstance(direction, int):
            cells = [self.measure(item, room) for item in items]
            filled = [cells[at : at + direction] for at in range(0, len(cells), direction)]
            box = _grid(filled, 12, top_from=0) if at_start else _grid(filled, 4)
        elif direction in ("table", "columns"):
            lines = [each.contents() for each in items if isinstance(each, Figure)]
            rows = lines if direction == "table" else list(zip_longest(*lines))
            for share in (room, 1.1 * room / max(map(len, rows))):  # the second if it is too wide
                box = _grid([[self.measure(item, share) for item in each] for each in rows], 4)
                if box.width <= 1.1 * room:
                    break
        elif direction == "column":
            # Captions wrap to the width of what they describe.
            drawn = {at: self.measure(i, room) for at, i in enumerate(items) if not _is_text(i)}
            width = max([_CAPTION, *(each.width for each in drawn.values())]) if drawn else room
            cells = [drawn.get(at) or self.measure(item, width) for at, item in enumerate(items)]
            gap = 12 if len(drawn) > 1 else 3 if drawn else 0
            box = _grid([[each] for each in cells], gap, at_left=at_start)
        else:
            cells = [self.measure(item, room) for item in items]
            is_of_panels = sum(each.width > 240 for each in cells) > 1 and len(cells) < 3
            box = _wrapped(cells, room, 0 if direction == "line" else 22 if is_of_panels else _GAP)
        return self._coloured(box, group) if group.colour and box.width else box

    def _coloured(self, box: _Box, group: kinds.Group) -> _Box:
        """Put text on a tinted ground, and anything else in a frame."""
        is_text = _is_text(group)
        width, height = max(box.width + 8, 32), max(box.height + 8, 28)

        def draw(x: float, y: float) -> None:
            style = {"alpha": 0.26, "lw": 0} if is_text else {"fill": False, "lw": 2 * self.point}
            self._fill(x, y, width, height, color=group.colour, **style)
            box.draw(x + (width - box.width) / 2, y + (height - box.height) / 2)

        return _Box(width, height, draw)

    @measure.register
    def _cell(self, cell: kinds.Cell, room: float) -> _Box:
        return self._cell_of_width(cell, _cell_width(cell))

    def _cell_of_width(self, cell: kinds.Cell, width: float) -> _Box:
        def draw(x: float, y: float) -> None:
            if cell.colour:
                self._fill(x, y, width - 1, _CELL_HEIGHT - 1, color=cell.colour, alpha=0.24, lw=0)
            font = _cell_font(cell, _CELL_FONT * self.point)
            place = (x + _CELL_PADDING) / self.size[0], 1 - (y + 15) / self.size[1]
            self.canvas.text(*place, cell.text, fontproperties=font, color=INK)
            if cell.lettering == "struck":
                length = _cell_width(cell) - 2 * _CELL_PADDING
                self._fill(x + _CELL_PADDING, y + 10.5, length, 0.7, color=INK, lw=0)

        return _Box(width, _CELL_HEIGHT, draw)

    @measure.register
    def _sheet(self, sheet: kinds.Sheet, room: float) -> _Box:
        headed = zip(sheet.row_headings, sheet.cells, strict=True)
        rows = [[kinds.Cell(""), *sheet.column_headings], *([head, *own] for head, own in headed)]
        widths = [max(map(_cell_width, cells)) for cells in zip(*rows, strict=True)]
        lefts = np.cumsum([0, *widths])
        width, height = lefts[-1], len(rows) * _CELL_HEIGHT

        def draw(x: float, y: float) -> None:
            self._fill(x + widths[0], y + _CELL_HEIGHT - 2, width - widths[0], 1, color=GREY, lw=0)
            self._fill(
                x + widths[0] - 2, y + _CELL_HEIGHT, 1, height - _CELL_HEIGHT, color=GREY, lw=0
            )
            for down, cells in enumerate(rows):
                for cell, left, own in zip(cells, lefts, widths, strict=False):
                    self._cell_of_width(cell, own).draw(x + left, y + down * _CELL_HEIGHT)

        return _Box(width, height, draw)

    @measure.register
    def _picture(self, picture: kinds.Picture, room: float) -> _Box:
        values, scale = picture.values, picture.scale
        colours = colour_map(colour_stops(scale, values.shape[2]))
        colours = colours.with_extremes(bad=RUST if picture.marks_missing else "none")
        size = np.multiply(picture.size, min(room / picture.size[0], 1)).tolist()

        def draw(x: float, y: float) -> None:
            axes = self._axes(x, y, *size, label=picture.alt)
            axes.set_axis_off()
            shown = values
            if values.shape[2] > 1:
                gap = to_rgb(RUST if picture.marks_missing else "white")
                shown = np.where(np.isnan(values).any(2, keepdims=True), gap, scale.shares(values))
            limits = {"vmin": scale.low, "vmax": scale.high}
            axes.imshow(shown, colours, aspect="auto", interpolation="none", **limits)
            for (row, column, _), value in np.ndenumerate(values) if picture.numbers else ():
                ink = "white" if scale.shares(value) < 0.42 else "black"
                text = kinds.entry_text(value, picture.numbers)
                axes.text(column, row, text, ha="center", va="center", color=ink, size="small")
            if picture.ring:
                axes.plot(*picture.ring[::-1], "o", color="white", markerfacecolor="none")

        return _Box(size[0], size[1], draw)

    @measure.register
    def _colour_bar(self, bar: kinds.ColourBar, room: float) -> _Box:
        def draw(x: float, y: float) -> None:
            axes = self._axes(x + inset, y + 2, width - 2 * inset, 7, label="Colour bar")
            colours = colour_map(colour_stops(bar.scale, bar.channels))
            axes.imshow([np.arange(256)], colours, aspect="auto")
            axes.set_yticks([])
            axes.set_xticks(np.linspace(0, 255, len(bar.ticks)), bar.ticks, size="small")
            axes.tick_params(length=0, pad=2)
            axes.spines[:].set(color="0.7", linewidth=0.4)

        inset = max(14, 3.3 * max(map(len, bar.ticks[:: len(bar.ticks) - 1])))  # half an end label
        width = 2 * inset + (112 if bar.channels == 1 else 142)
        return _Box(width, 26, draw)

    @measure.register
    def _bar(self, bar: kinds.Bar, room: float) -> _Box:
        length, style = bar.width * bar.filled, {"color": bar.colour, "lw": 0}
        return _Box(bar.width, 10, lambda x, y: self._fill(x, y + 1, length, 8, **style))

    @measure.register
    def _symbol(self, series: kinds.Series, room: float) -> _Box:
        def draw(x: float, y: float) -> None:
            axes = self._axes(x, y, 22, 12, xlim=(0, 2), ylim=(0, 2), label="Legend")
            axes.set_axis_off()
            shape: Any = {"style": "points", "variant": 1} if series.style == "bars" else {}
            symbol = replace(series, x=[0, 1, 2], y=[1, 1, 1], z=None, size=9, **shape)
            draw_series(axes, symbol, None, self.point)

        return _Box(22, 12, draw)

    @measure.register
    def _chart(self, chart: kinds.Chart, room: float) -> _Box:
        (left, below), height = chart.margins, chart.height
        if chart.y.is_labelled and chart.y.title:  # the margins only estimate the labels' widths
            left = max([left, *(28 + self.measure(t, room).width for t in chart.y.ticks.values())])
        if chart.is_matrix:  # it stays square
            below = left if chart.has_turned_labels else below
            height = round(chart.width - left - 8)
        series = [each for each in chart.series if each.step in (None, self.step)]

        def draw(x: float, y: float) -> None:
            solid: Any = {"projection": "3d"} if chart.z else {}
            box = x + left, y + 6, max(chart.width - left - 8, 1), height
            draw_chart(self._axes(*box, label=chart.title, **solid), chart, series, self.point)

        title = self.measure(kinds.Text(chart.title, "bold"), chart.width)
        return _grid([[title], [_Box(chart.width, height + below + 6, draw)]], 0)

    @measure.register
    def _core(self, core: kinds.Core, room: float) -> _Box:
        extent = core_extent(core)
        front = core.shape[1] * core.sides[1] if len(core.shape) == 3 else extent.real
        top = (extent.real - front) * 0.35 / 0.45  # how far the back rises above the front
        width, height = extent.real + 50, extent.imag + 24

        def draw(x: float, y: float) -> None:
            limits = {"xlim": (-22, width - 22), "ylim": (height - top - 2, -top - 2)}
            axes = self._axes(x, y, width, height, label=core.title, **limits)
            axes.set_axis_off()
            draw_core(axes, core, self.point)

        return _Box(width, height, draw)

    @measure.register(DiagramSum)
    @measure.register(Diagram)
    def _diagram(self, figure: Figure, room: float) -> _Box:
        diagram = as_diagram(figure)
        scale = min(room / diagram.box.width, 1)
        width, height = scale * diagram.box.width, scale * diagram.box.height

        def draw(x: float, y: float) -> None:
            draw_diagram(self._axes(x, y, width, height), diagram, scale * self.point)

        return _Box(width, height, draw)

    @measure.register
    def _animation(self, animation: kinds.Animation, room: float) -> _Box:
        self.step, self.item = animation.step, animation.item
        return self.measure(animation.figure, room)


def _broken(text: str, font: font_manager.FontProperties, room: float) -> tuple[list[str], float]:
    """Break a text into lines that fit the room. Give them, and the width of the longest."""
    length = max(int(room / 7.2), _SHORTEST_LINE)  # by the usual width of a letter
    while True:
        lines = textwrap.wrap(text, length)
        widths = (text_to_path.get_text_width_height_descent(s, font, False)[0] for s in lines)
        width = max(widths, default=0)
        if width <= room or length == _SHORTEST_LINE:
            return lines, width
        length = max(int(length * room / width), _SHORTEST_LINE)


def _cell_font(cell: kinds.Cell, size: float) -> font_manager.FontProperties:
    weight = "bold" if cell.lettering == "bold" else "normal"
    style: Any = "italic" if cell.lettering == "italic" else "normal"
    return font_manager.FontProperties(size=size, weight=weight, style=style)


def _cell_width(cell: kinds.Cell) -> float:
    font = _cell_font(cell, _CELL_FONT)
    return text_to_path.get_text_width_height_descent(cell.text, font, False)[0] + 2 * _CELL_PADDING


def _is_text(item: object) -> bool:
    if isinstance(item, kinds.Group):
        return all(map(_is_text, item.items))
    return not isinstance(item, Figure) or isinstance(item, kinds.Text)


def _grid(
    rows: Sequence[Sequence[_Box]], gap: float, *, top_from: float = 1, at_left: bool = False
) -> _Box:
    """Centre each box in its cell. One above `top_from` times its row's height is at the top."""
    rows = [each for each in rows if any(box.height for box in each)]
    widths = [max(box.width for box in each) for each in zip_longest(*rows, fillvalue=_Box())]
    heights = [max(box.height for box in each) for each in rows]
    lefts = np.cumsum([0, *(width + (gap + 4) * bool(width) for width in widths)])
    tops = np.cumsum([0, *(height + gap for height in heights)])

    def draw(x: float, y: float) -> None:
        for boxes, top, height in zip(rows, tops, heights, strict=False):
            for box, left, width in zip(boxes, lefts, widths, strict=False):
                drop = 0 if box.height > top_from * height else (height - box.height) / 2
                indent = 0 if at_left else (width - box.width) / 2
                box.draw(x + left + indent, y + top + drop)

    return _Box(lefts[-1] - gap - 4, tops[-1] - gap, draw) if rows else _Box()


def _wrapped(boxes: Sequence[_Box], room: float, gap: float) -> _Box:
    lines: list[list[_Box]] = [[]]
    for box in (each for each in boxes if each.width):
        used = sum(each.width + gap for each in lines[-1])
        if used > 32 and used + box.width > room:  # a symbol stays beside its name
            lines.append([])
        lines[-1].append(box)
    return _grid([[_grid([each], gap - 4, top_from=0.6)] for each in lines], gap + 2)
