"""A takeaway's parts as the bytes of files."""

import csv
import io
import json
import re
from importlib.metadata import version
from typing import Any, Literal

import numpy as np

from tnviz.exports.takeaway import Flattened, Takeaway
from tnviz.figures.diagrams.shapes import Diagram
from tnviz.figures.diagrams.svg import svg_file
from tnviz.figures.diagrams.tikz import tikz_file
from tnviz.imports import importing

_FORMAT = 2  # 1 had no such field, and flattened by rows in a .mat too
_PLAIN_NUMBER = re.compile(r"-?[1-9]\d{0,10}|0")
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*+"  # which never backtracks
# What a spreadsheet would run as a formula, or turn into a number, a date or a truth value.
_NOT_LEFT_AS_TEXT = re.compile(
    rf"\s*[=+\-@'].*|[\t\r].*|true|false|#[a-z/0]+[!?]?|(?=.*\d)([\d\s.,:/e%$€£()+-]|[ap]m|{_MONTH})+",
    re.IGNORECASE | re.DOTALL,
)


def figure_file(takeaway: Takeaway, title: str, suffix: str) -> bytes:
    drawing = takeaway.drawing(title)
    if isinstance(drawing, Diagram) and suffix in ("svg", "tex"):
        return svg_file(drawing) if suffix == "svg" else tikz_file(drawing)
    with importing:
        from tnviz.figures.printing import printed

    return printed(drawing, suffix, title)


def unprintable_texts(takeaway: Takeaway, title: str) -> list[str]:
    """Those that the figure's PNG and PDF would show as boxes."""
    with importing:
        from tnviz.figures.printing import without_glyphs

    return without_glyphs(takeaway.drawing(title))


def npz_file(takeaway: Takeaway) -> bytes:
    file = io.BytesIO()
    np.savez(file, **_arrays(takeaway, "C"), settings=_settings_text(takeaway))
    return file.getvalue()


def mat_file(takeaway: Takeaway) -> bytes:
    with importing:
        from scipy.io import savemat

    arrays = _arrays(takeaway, "F")
    # Cells, since a matrix of characters would pad the shorter names.
    cells = {name: each.astype(object) for name, each in arrays.items() if each.dtype.kind == "U"}
    file = io.BytesIO()
    savemat(file, arrays | cells | {"settings": _settings_text(takeaway)}, oned_as="column")
    return file.getvalue()


def csv_file(takeaway: Takeaway) -> bytes:
    settings = _settings(takeaway)
    rows = [{**row} for row in takeaway.rows()]
    columns = dict.fromkeys(name for row in (*rows, settings) for name in row)
    text = io.StringIO()
    writer = csv.DictWriter(text, list(columns))
    writer.writeheader()
    writer.writerows({name: _cell(each) for name, each in (settings | row).items()} for row in rows)
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles accents


def _arrays(takeaway: Takeaway, order: Literal["C", "F"]) -> dict[str, Any]:
    return {
        name: value.in_order(order) if isinstance(value, Flattened) else np.asarray(value)
        for name, value in takeaway.arrays().items()
    }


def _settings(takeaway: Takeaway) -> dict[str, object]:
    return {
        **takeaway.settings,
        **({"jobs_unfinished": takeaway.unfinished} if takeaway.unfinished else {}),
        "made_by": f"tnviz {version('tnviz')}",
    }


def _settings_text(takeaway: Takeaway) -> str:
    return json.dumps({**_settings(takeaway), "format": _FORMAT})


def _cell(value: object) -> object:
    if isinstance(value, tuple):
        return " x ".join(map(str, value))
    if isinstance(value, float | np.floating):
        return "" if np.isnan(value) else f"{value:.8g}"
    is_text = isinstance(value, str) and not _PLAIN_NUMBER.fullmatch(value)
    return f"'{value}" if is_text and _NOT_LEFT_AS_TEXT.fullmatch(str(value)) else value
