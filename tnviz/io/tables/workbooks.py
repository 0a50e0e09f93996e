"""The cells of a workbook's sheets."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from tnviz._support.errors import InputError
from tnviz._support.imports import late_import
from tnviz._support.progress import report
from tnviz.io import limits
from tnviz.io.names import readable
from tnviz.io.tables.cells import Grid
from tnviz.io.tables.workbook_survey import Faults, survey

# How the binary format begins, and a zip.
_SIGNATURES = (b"\xd0\xcf\x11\xe0", b"PK")


def is_text_named_xls(content: bytes, path: str) -> bool:
    """Tell whether an `.xls` file holds plain text, as many instruments write it."""
    return path.lower().endswith(".xls") and not content.startswith(_SIGNATURES)


def workbook_grids(content: bytes, path: str) -> tuple[list[Grid], list[str]]:
    """Read each visible sheet. Also give the names of the hidden ones."""
    calamine = late_import("python_calamine")
    with refusing_damage(path, "is damaged, locked by a password, or not a workbook"):
        faults = survey(content, path)
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(content))
        worksheet = calamine.SheetTypeEnum.WorkSheet
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == worksheet]
    grids = []
    hidden = []
    cells = 0
    for sheet in sheets:
        report("Reading sheets")
        title = readable(sheet.name)
        if sheet.visible != calamine.SheetVisibleEnum.Visible:
            hidden.append(f"sheet {title} of {path}")
            continue
        with refusing_damage(path, f"has a damaged sheet, {title}"):
            loaded = book.get_sheet_by_name(sheet.name, load_merged_cells=False)
        last_row, last_column = loaded.end or (0, 0)
        cells += (last_row + 1) * (last_column + 1)
        limits.check_cells(cells, path)
        rows = loaded.to_python(skip_empty_area=False)
        grids.append(_sheet_grid(path, title, rows, faults.get(sheet.name, {})))
    return grids, hidden


def _sheet_grid(path: str, title: str, rows: list[list[Any]], faults: Faults) -> Grid:
    pyarrow = late_import("pyarrow")
    read = np.array(rows or [[""]], object)
    shape = np.max([read.shape, *np.add(list(faults) or [(0, 0)], 1)], axis=0)
    cells = np.full(shape, "", object)
    cells[: len(read), : read.shape[1]] = read
    for place, cause in faults.items():
        cells[place] = cause
    # Python takes True for 1.
    is_truth_value = np.frompyfunc(type, 1, 1)(cells) == bool  # noqa: E721
    cells[is_truth_value] = np.where(cells[is_truth_value].astype(bool), "TRUE", "FALSE")

    codes, distinct = late_import("pandas").factorize(cells.ravel(), use_na_sentinel=False)
    is_number = np.array([isinstance(value, int | float) for value in distinct], bool)
    numbers = distinct[is_number].astype(np.float64)
    texts = pyarrow.concat_arrays(
        [_number_texts(numbers), pyarrow.array(map(_typed, distinct[~is_number]), pyarrow.string())]
    )
    positions = np.argsort(np.argsort(~is_number, kind="stable")).astype(np.int32)
    codes = positions[codes].reshape(cells.shape)
    return Grid.of(path, title, codes, texts, np.arange(len(texts)) < len(numbers))


def _number_texts(numbers: Any) -> Any:
    """Write numbers with the fewest digits that give them back, and whole ones without a power."""
    pyarrow = late_import("pyarrow")
    compute = late_import("pyarrow.compute")
    is_whole = (np.abs(numbers) < 1e15) & (numbers == np.rint(numbers))
    whole = pyarrow.array(np.where(is_whole, numbers, 0).astype(np.int64))
    return compute.if_else(is_whole, whole.cast("string"), pyarrow.array(numbers).cast("string"))


def _typed(value: object) -> str:
    return str(value).removesuffix(" 00:00:00")  # a date is stored with a time


@contextmanager
def refusing_damage(path: str, cause: str) -> Iterator[None]:
    """Turn any error of the enclosed work into an `InputError` with this cause."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # a damaged file can raise any kind of error
        raise InputError(f"{path} {cause}. Save it again as .xlsx or as CSV.") from error
