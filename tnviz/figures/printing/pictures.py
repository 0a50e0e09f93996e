"""Rows of pictures over their scales. Lengths are in inches."""

import textwrap

import numpy as np
from matplotlib import colormaps
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Colormap, Normalize
from matplotlib.figure import Figure

from tnviz.checks import shortened
from tnviz.figures.images import SIGNED_MAP
from tnviz.figures.markup import number_text
from tnviz.figures.palette import RUST
from tnviz.figures.sheets import PIXELS, Pictures, Scale, Tile

PAGE_WIDTH = 6.9  # two columns of a journal
_LARGEST_TILE, _GAP, _LINE, _LETTER, _BAR = 1.5, 0.06, 0.13, 0.064, 1.3
_MOST_LINES = 3


def colours_of(scale: Scale, channels: int = 1) -> Colormap:
    colours = SIGNED_MAP if scale.is_signed and channels == 1 else colormaps["gray"]
    return colours.with_extremes(bad=RUST)


def pictures_figure(sheet: Pictures) -> Figure:
    tiles = [tile for row in sheet.rows for tile in row if tile]
    scales = {tile.scale: tile.image.shape[2] for tile in tiles if tile.scale != PIXELS}
    columns = max(map(len, sheet.rows))
    aspect = sheet.aspect or float(np.clip(np.divide(*tiles[0].image.shape[:2]), 1 / 8, 4))
    left = _GAP + 2 * _LINE * bool(sheet.row_titles)
    across = min((PAGE_WIDTH - left) / columns - _GAP, _LARGEST_TILE / max(aspect, 0.4))
    down = across * aspect
    width = max(left + columns * (across + _GAP), len(scales) * (_BAR + 0.5), 3 * bool(sheet.note))

    titles = [[_wrapped(tile.title if tile else "", across) for tile in row] for row in sheet.rows]
    heads = [_LINE * max(map(len, row)) + _GAP for row in titles]
    note = textwrap.wrap(sheet.note, int(width / _LETTER))
    foot = _GAP + _LINE * len(note)
    height = sum(heads) + len(heads) * down + 0.5 * bool(scales) + foot
    figure = Figure(figsize=(width, height))

    def write(x: float, y: float, lines: list[str], **style: object) -> None:
        figure.text(x / width, y / height, "\n".join(lines), {"ha": "center", **style})

    def box(x: float, y: float, w: float, h: float) -> tuple[float, float, float, float]:
        return x / width, y / height, w / width, h / height

    left += (width - left - columns * (across + _GAP)) / 2
    bottom = height
    for number, (row, head) in enumerate(zip(sheet.rows, heads, strict=True)):
        bottom -= head + down
        if sheet.row_titles:
            side = _wrapped(sheet.row_titles[number], down)[:2]
            write(
                left - _GAP,
                bottom + down / 2,
                side,
                rotation=90,
                ha="right",
                va="center",
                ma="center",
            )
        for column, tile in enumerate(row):
            if tile:
                x = left + column * (across + _GAP)
                _draw(figure, box(x, bottom, across, down), tile, sheet.is_numbered)
                write(
                    x + across / 2,
                    bottom + down + 0.02,
                    titles[number][column],
                    va="bottom",
                    size=7,
                )
    for number, (scale, channels) in enumerate(scales.items()):
        x = (width - len(scales) * (_BAR + 0.5)) / 2 + 0.25 + number * (_BAR + 0.5)
        _draw_scale(figure, box(x, foot + 0.32, _BAR, 0.07), scale, channels)
    write(width / 2, _GAP / 2, note, va="bottom", size=7)
    return figure


def _wrapped(text: str, room: float) -> list[str]:
    letters = max(int((room + _GAP) / _LETTER), 4)
    parts = (shortened(part, _MOST_LINES * letters) for part in text.splitlines())
    return [line for part in parts for line in textwrap.wrap(part, letters)]


def _draw(
    figure: Figure, box: tuple[float, float, float, float], tile: Tile, is_numbered: bool
) -> None:
    image, _, scale = tile
    shades = np.clip((image - scale.low) / (scale.high - scale.low), 0, 1)
    axes = figure.add_axes(box)
    axes.set_axis_off()
    colours = colours_of(scale, image.shape[2])
    axes.imshow(shades, colours, vmin=0, vmax=1, aspect="auto", interpolation="none")
    for (row, column, _), value in np.ndenumerate(image) if is_numbered else ():
        ink = "white" if shades[row, column, 0] < 0.42 else "black"
        axes.text(
            column,
            row,
            number_text(float(value), "z.4g"),
            ha="center",
            va="center",
            color=ink,
            size=7,
        )


def _draw_scale(
    figure: Figure, box: tuple[float, float, float, float], scale: Scale, channels: int
) -> None:
    shades = ScalarMappable(Normalize(scale.low, scale.high), colours_of(scale, channels))
    bar = figure.colorbar(shades, figure.add_axes(box), orientation="horizontal")
    ticks = [scale.low, *[0] * scale.is_signed, scale.high]
    bar.set_ticks(ticks, labels=[number_text(float(f"{at:.3g}"), "z,g") for at in ticks], size=7)
    bar.set_label(scale.name + ", per channel" * (channels > 1), size=7, labelpad=1)
    bar.ax.tick_params(length=2, pad=1)
