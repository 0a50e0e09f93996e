"""Draws sheets and diagrams for a white page, as PNG, SVG or PDF. It is slow to import."""

import io
import threading
import warnings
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

warnings.filterwarnings("ignore", "Glyph .* missing from font")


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
