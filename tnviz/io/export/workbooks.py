"""Writes sheets of plain values as an Excel workbook, in which a text is never a formula."""

import io
import math
import re
from collections.abc import Iterable, Sequence
from typing import Any

from tnviz._support.imports import late_import

Sheet = tuple[str, Iterable[Sequence[object]]]  # its name, and its rows with the headings first

_NOT_IN_A_SHEETS_NAME = re.compile(r"[\[\]:*?/\\']")
_MAX_NAME = 28  # Excel allows 31, and openpyxl numbers a name that is taken
_NUMBER_WIDTH = 12
_MAX_WIDTH = 120


def workbook_file(sheets: Iterable[Sheet]) -> bytes:
    """Write an .xlsx file. A number that is not finite becomes an empty cell."""
    book = late_import("openpyxl").Workbook()
    book.remove(book.active)
    for name, rows in sheets:
        title = _NOT_IN_A_SHEETS_NAME.sub("_", _printable(name))
        sheet = book.create_sheet(title[:_MAX_NAME])
        for row in rows:
            sheet.append([_cell_value(value) for value in row])
        _format(sheet)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def _format(sheet: Any) -> None:
    bold = late_import("openpyxl").styles.Font(bold=True)
    for cells in sheet.columns:
        widths = []
        for cell in cells:
            if isinstance(cell.value, str):
                cell.data_type = "s"  # or a label such as =A1 would be a formula
                widths.append(len(cell.value))
            else:
                widths.append(_NUMBER_WIDTH)
        sheet.column_dimensions[cells[0].column_letter].width = min(max(widths) + 2, _MAX_WIDTH)
        cells[0].font = bold
    sheet.freeze_panes = "A2"


def _cell_value(value: object) -> object:
    if isinstance(value, str):
        return _printable(value)
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return value


def _printable(text: str) -> str:
    return str(late_import("openpyxl.cell.cell").ILLEGAL_CHARACTERS_RE.sub("\ufffd", text))
