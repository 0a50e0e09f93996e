"""The cells of a text table or of a workbook's sheets, as they were typed."""

import io
import re
import zipfile
from itertools import compress
from pathlib import PurePosixPath
from typing import Any

from numpy.typing import NDArray

from tnviz.data import archives
from tnviz.data.own import limits
from tnviz.errors import InputError
from tnviz.imports import late_import

Cells = NDArray[Any]  # texts, with a row for each line
ENDINGS = (".csv", ".tsv", ".txt", ".dat", ".xlsx")
_SPACES = r"\s+"
_SPACED_DECIMAL_COMMAS = re.compile(r"(?=.*\S\s+\S)((^\s*|\s+)([^\s,]+|[+-]?\d+,\d+[\w+-]*))+\s*")
_LINES_TO_JUDGE_BY = 2000


def is_table_file(name: str) -> bool:
    return PurePosixPath(name).suffix.lower() in ENDINGS


def sheets_of(content: bytes, name: str) -> dict[str, Cells]:
    """Read a file's cells, by sheet. A text file has one sheet, named ""."""
    if name.lower().endswith(".xlsx"):
        return _workbook(content, name)
    encodings = ["ascii", "utf_8", "utf_16", "cp1252"]
    read = late_import("charset_normalizer").from_bytes(
        content, cp_isolation=encodings, threshold=1
    )
    if (best := read.best()) is None or "\0" in (text := str(best)):
        raise InputError(f"{name} is not text. Save it as CSV in UTF-8, or as .xlsx.")
    return {"": _text_cells(text, name)}


def _text_cells(text: str, name: str) -> Cells:
    pandas, lines = late_import("pandas"), text.splitlines() or [""]
    separator = _separator(lines[:: len(lines) // _LINES_TO_JUDGE_BY + 1])
    width = 1 + max(len(e.split()) if separator == _SPACES else e.count(separator) for e in lines)
    limits.check_cells(len(lines) * width, name)
    options = {"dtype": object, "na_filter": False, "skip_blank_lines": False}
    try:
        table = pandas.read_csv(
            io.StringIO(text), sep=separator, names=range(width), skipinitialspace=True, **options
        )
    except ValueError as error:
        raise InputError(f"{name} cannot be split into cells. Is a quote left open?") from error
    return table.to_numpy()


def _separator(lines: list[str]) -> str:
    """Choose the first separator that is on the lines with most of the digits."""
    digits = [len(re.findall(r"\d", line[:500])) for line in lines]

    def is_usual(found: Any) -> bool:
        return 2 * sum(compress(digits, map(found, lines))) > sum(digits)

    for sign in "\t;":
        if is_usual(lambda line, sign=sign: sign in line):
            return sign
    are_commas = is_usual(lambda line: "," in line and not _SPACED_DECIMAL_COMMAS.fullmatch(line))
    return "," if are_commas else _SPACES


def _workbook(content: bytes, name: str) -> dict[str, Cells]:
    pandas = late_import("pandas")
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            archives.check_bytes(sum(each.file_size for each in archive.infolist()), name)
        with pandas.ExcelFile(io.BytesIO(content), engine="openpyxl") as file:
            shown = [sheet for sheet in file.book.worksheets if sheet.sheet_state == "visible"]
            limits.check_cells(sum((s.max_row or 0) * (s.max_column or 0) for s in shown), name)
            options = {"header": None, "dtype": object, "na_filter": False}
            tables = pandas.read_excel(file, [s.title for s in shown], **options) if shown else {}
    except InputError:
        raise
    except Exception as error:  # a damaged file can raise any kind of error
        cause = "is damaged, locked by a password, or not an .xlsx workbook"
        raise InputError(f"{name} {cause}. Save it again as .xlsx or as CSV.") from error
    return {title: table.map(_typed).to_numpy(object) for title, table in tables.items()}


def _typed(value: object) -> str:
    return str(value).removesuffix(" 00:00:00")  # a date is stored with a time
