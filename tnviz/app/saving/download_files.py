"""A view's arrays and results as the bytes of files."""

import csv
import io
import json
import re
import struct
from importlib.metadata import version
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from tnviz._support.imports import importing
from tnviz.app.saving.downloads import Downloads
from tnviz.decompositions.base.fit import Flattened

# 2 had no scale of a set's images. 1 had no such field, and flattened by rows in a .mat too.
_FORMAT = 3
# The data types and array classes of MATLAB's level 5 files.
_MI_INT8, _MI_INT32, _MI_UINT32, _MI_MATRIX, _MI_UTF16, _MI_UTF32 = 1, 5, 6, 14, 17, 18
_MX_CELL, _MX_CHAR = 1, 4
_PLAIN_NUMBER = re.compile(r"-?[1-9]\d{0,10}|0")
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*+"  # which never backtracks
# What a spreadsheet would run as a formula, or turn into a number, a date or a truth value.
_NOT_LEFT_AS_TEXT = re.compile(
    rf"\s*[=+\-@'].*|[\t\r].*|true|false|#[a-z/0]+[!?]?|(?=.*\d)([\d\s.,:/e%$€£()+-]|[ap]m|{_MONTH})+",
    re.IGNORECASE | re.DOTALL,
)


def stem(*titles: str) -> str:
    """Make a file's name, without its ending."""
    return "-".join(re.findall(r"[a-z0-9]+", " ".join(titles).lower().replace("'", "")))[:80]


def npz_file(downloads: Downloads) -> bytes:
    file = io.BytesIO()
    np.savez(file, **_arrays(downloads, "C"), settings=_settings_text(downloads))
    return file.getvalue()


def mat_file(downloads: Downloads) -> bytes:
    with importing:
        from scipy.io import savemat

    arrays = _arrays(downloads, "F")
    cells = [_mat_cells(name, each) for name, each in arrays.items() if each.dtype.kind == "U"]
    # MATLAB rounds every quotient of integers, and multiplies no matrices of them.
    numbers = {
        name: each.astype(float) if each.dtype.kind in "iu" else each
        for name, each in arrays.items()
        if each.dtype.kind != "U"
    }
    file = io.BytesIO()
    savemat(file, numbers | {"settings": _settings_text(downloads)}, oned_as="column")
    return b"".join([file.getvalue(), *cells])


def csv_file(downloads: Downloads) -> bytes:
    settings = _settings(downloads)
    rows = [{**row} for row in downloads.rows()]
    columns = dict.fromkeys(name for row in (*rows, settings) for name in row)
    text = io.StringIO()
    writer = csv.DictWriter(text, list(columns))
    writer.writeheader()
    writer.writerows({name: _cell(each) for name, each in (settings | row).items()} for row in rows)
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles accents


def _arrays(downloads: Downloads, order: Literal["C", "F"]) -> dict[str, Any]:
    return {
        name: value.in_order(order) if isinstance(value, Flattened) else np.asarray(value)
        for name, value in downloads.arrays().items()
    }


def _mat_cells(name: str, texts: NDArray[np.str_]) -> bytes:
    """A cell array. SciPy would write UTF-8, of which Octave reads one byte for each character."""
    shape = texts.shape if texts.ndim > 1 else (texts.size, 1)
    return _mat_array(_MX_CELL, shape, name, b"".join(map(_mat_text, texts.ravel("F"))))


def _mat_text(text: str) -> bytes:
    codes = np.array(list(map(ord, text)), np.uint32)
    # SciPy cannot read UTF-16's surrogate pairs.
    kind, dtype = (_MI_UTF32, np.uint32) if any(codes > 0xFFFF) else (_MI_UTF16, np.uint16)
    return _mat_array(_MX_CHAR, (1, len(text)), "", _element(kind, codes.astype(dtype).tobytes()))


def _mat_array(matlab_class: int, shape: tuple[int, ...], name: str, content: bytes) -> bytes:
    flags = _element(_MI_UINT32, struct.pack("=II", matlab_class, 0))
    sizes = _element(_MI_INT32, np.array(shape, np.int32).tobytes())
    return _element(_MI_MATRIX, flags + sizes + _element(_MI_INT8, name.encode()) + content)


def _element(kind: int, content: bytes) -> bytes:
    return struct.pack("=II", kind, len(content)) + content + bytes(-len(content) % 8)


def _settings(downloads: Downloads) -> dict[str, object]:
    return {
        **downloads.settings,
        **({"jobs_unfinished": downloads.unfinished} if downloads.unfinished else {}),
        "made_by": f"tnviz {version('tnviz')}",
    }


def _settings_text(downloads: Downloads) -> str:
    return json.dumps({**_settings(downloads), "format": _FORMAT})


def _cell(value: object) -> object:
    if isinstance(value, dict):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, tuple):
        return " x ".join(map(str, value))
    if isinstance(value, float | np.floating):
        return "" if np.isnan(value) else f"{value:.8g}"
    is_text = isinstance(value, str) and not _PLAIN_NUMBER.fullmatch(value)
    return f"'{value}" if is_text and _NOT_LEFT_AS_TEXT.fullmatch(str(value)) else value
