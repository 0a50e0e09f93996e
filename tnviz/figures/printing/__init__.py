"""Draws sheets and diagrams for a white page, as PNG, SVG or PDF. It is slow to import."""

import io
import threading
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import is_dataclass
from functools import cache
from typing import Any

import matplotlib
from matplotlib import font_manager

from tnviz.figures.diagrams.shapes import Diagram
from tnviz.figures.printing.charts import charts_figure
from tnviz.figures.printing.diagrams import diagram_figure
from tnviz.figures.printing.pictures import pictures_figure
from tnviz.figures.sheets import Charts, Pictures

_DOTS_PER_INCH = 300
# DejaVu Sans comes with matplotlib. These add the scripts that it lacks, where they are installed.
_MORE_FONTS = (
    *("Noto Sans CJK JP", "Noto Sans Devanagari", "Noto Sans Thai", "Arial Unicode MS"),
    *("Microsoft YaHei", "Malgun Gothic", "Nirmala UI", "WenQuanYi Zen Hei"),
)
_one_figure_at_a_time = threading.Lock()  # matplotlib's fonts and settings are shared

warnings.filterwarnings("ignore", "Glyph .* missing from font")  # Save says it beforehand


def printed(drawing: Pictures | Charts | Diagram, suffix: str, title: str) -> bytes:
    file = io.BytesIO()
    with _one_figure_at_a_time, matplotlib.rc_context(_settings()):
        if isinstance(drawing, Diagram):
            figure = diagram_figure(drawing)
        elif isinstance(drawing, Pictures):
            figure = pictures_figure(drawing)
        else:
            figure = charts_figure(drawing)
        figure.savefig(file, format=suffix, dpi=_DOTS_PER_INCH, metadata={"Title": title})
    return file.getvalue()


def without_glyphs(drawing: Pictures | Charts | Diagram) -> list[str]:
    """The drawing's texts that no installed font of ours can print whole."""
    with _one_figure_at_a_time:
        printable = _printable()
    lacking = (
        text
        for text in _texts(drawing)
        if any(ord(sign) not in printable and sign.isprintable() for sign in text)
    )
    return list(dict.fromkeys(" ".join(text.split()) for text in lacking))


def _texts(part: object) -> Iterator[str]:
    if isinstance(part, str):
        yield part
    elif isinstance(part, Diagram):  # its description is not printed
        yield from _texts(part.parts)
    elif is_dataclass(part):
        yield from _texts(vars(part))
    elif isinstance(part, Mapping | list | tuple):
        for each in part.values() if isinstance(part, Mapping) else part:
            yield from _texts(each)


@cache
def _printable() -> frozenset[int]:
    families = _settings()["font.family"]
    paths = (font_manager.findfont(font_manager.FontProperties(family=[each])) for each in families)
    return frozenset(code for path in paths for code in font_manager.get_font(path).get_charmap())


@cache
def _settings() -> dict[Any, Any]:
    installed = set(font_manager.get_font_names())
    return {
        "font.family": [
            "DejaVu Sans",
            *(name for name in _MORE_FONTS if name in installed),
            "sans-serif",
        ],
        "font.size": 8,
        "axes.titlesize": 9,
        "legend.frameon": False,
        "text.parse_math": False,  # users' names stay text
        "svg.fonttype": "none",
        "pdf.fonttype": 42,  # publishers refuse the default, Type 3
    }
