"""Rows of results as a CSV file that a spreadsheet opens unchanged."""

import csv
import io
import json
import re
from collections.abc import Iterable, Mapping

import numpy as np

_PLAIN_NUMBER = re.compile(r"-?[1-9]\d{0,10}|0")
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*+"  # which never backtracks
# What a spreadsheet would run as a formula, or turn into a number, a date or a truth value.
_NOT_LEFT_AS_TEXT = re.compile(
    rf"\s*[=+\-@'].*|[\t\r].*|true|false|#[a-z/0]+[!?]?|(?=.*\d)([\d\s.,:/e%$€£()+-]|[ap]m|{_MONTH})+",
    re.IGNORECASE | re.DOTALL,
)


def csv_bytes(rows: Iterable[Mapping[str, object]], settings: Mapping[str, object]) -> bytes:
    """Write each row with the settings as further columns. A row's own value comes first."""
    rows = list(rows)
    columns = dict.fromkeys(name for row in (*rows, settings) for name in row)
    text = io.StringIO()
    writer = csv.DictWriter(text, list(columns))
    writer.writeheader()
    for row in rows:
        writer.writerow({name: _cell(value) for name, value in {**settings, **row}.items()})
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles accents


def _cell(value: object) -> object:
    if isinstance(value, dict):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, tuple):
        return " x ".join(map(str, value))
    if isinstance(value, float | np.floating):
        return "" if np.isnan(value) else f"{value:.8g}"
    if isinstance(value, str) and _needs_apostrophe(value):
        return f"'{value}"
    return value


def _needs_apostrophe(text: str) -> bool:
    return not _PLAIN_NUMBER.fullmatch(text) and bool(_NOT_LEFT_AS_TEXT.fullmatch(text))
