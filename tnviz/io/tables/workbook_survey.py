"""Looks through a workbook's XML for what calamine cannot tell.

calamine reserves room for the whole rectangle round a sheet's cells, so one stray cell can ask for
more memory than there is. It also gives an error, or a formula without a result, as an empty cell.
"""

import io
import re
import zipfile
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import NamedTuple
from xml.etree import ElementTree

from tnviz._support.errors import InputError
from tnviz._support.progress import report
from tnviz.data import archives
from tnviz.io import limits
from tnviz.io.tables.cells import column_letters
from tnviz.io.tables.numbers import UNCOMPUTED

Faults = dict[tuple[int, int], str]  # each faulty cell's cause, by its row and column from 0
_CHUNK_BYTES = 2_000_000
_MAX_FAULTS = 100_000

# Every repetition is possessive and bounded, so these take time in proportion to the text.
_PLACE = rb""" r=["']([A-Z]{1,3}+)(\d{1,9}+)["']"""
_FILLED_CELL = re.compile(_PLACE + rb"[^<>/]{0,200}+><(?!/)")
_ERROR_CELL = re.compile(
    _PLACE + rb"""(?: s="\d++")?+ t="e"[^<>]{0,200}+>"""
    rb"(?:<f[^<>]{0,200}+>(?:[^<]{1,9000}+</f>)?+)?+<v>([^<]{1,20}+)"
)
_UNCOMPUTED_CELL = re.compile(
    _PLACE + rb"""(?![^<>]{0,200}t="str")[^<>]{0,200}+><f[^<>]{0,200}+>"""
    rb"(?:[^<]{1,9000}+</f>)?+(?:<v ?/>|<v></v>|</c>)"
)
_ODS_TAG = re.compile(
    rb"<table:(table|table-row|table-cell|covered-table-cell)( [^<>]{0,2000}+)?+/?>"
)
_ODS_REPEATS = re.compile(rb'number-(?:rows|columns)-repeated="(\d{1,9}+)"')


class _Place(NamedTuple):
    """A cell's place, from 0."""

    row: int = 0
    column: int = 0


def survey(content: bytes, path: str) -> dict[str, Faults]:
    """Refuse a workbook whose cells lie too far apart. Give each sheet's faulty cells."""
    if not content.startswith(b"PK"):  # an .xls, which has at most 65,536 × 256 cells
        return {}
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        archives.check_bytes(sum(member.file_size for member in archive.infolist()), path)
        if "content.xml" in archive.namelist():
            _survey_ods(archive, path)
            return {}
        parts = _sheet_parts(archive)
        return {
            title: _survey_sheet(archive, part, f"sheet {title} of {path}") for title, part in parts
        }


def _sheet_parts(archive: zipfile.ZipFile) -> Iterator[tuple[str, str]]:
    """Give each visible sheet's title, and the file in the archive that holds it."""
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet"):
        link = next(value for name, value in sheet.items() if name.endswith("}id"))
        if sheet.get("state", "visible") == "visible":
            part = PurePosixPath("/xl") / targets[link]
            yield sheet.get("name", ""), str(part).removeprefix("/")


def _survey_sheet(archive: zipfile.ZipFile, part: str, name: str) -> Faults:
    faults: Faults = {}
    lowest = widest = _Place()
    for chunk in _chunks(archive, part):
        places = _FILLED_CELL.findall(chunk)
        if places:
            letters, numbers = zip(*places, strict=True)
            rightmost = max(set(letters), key=lambda column: (len(column), column))
            last = max(set(numbers), key=int)
            lowest = max(lowest, _place(*places[numbers.index(last)]))
            widest = _wider(widest, _place(*places[letters.index(rightmost)]))
            _check_extent(lowest, widest, name)
        if len(faults) < _MAX_FAULTS:
            faults |= _faults_in(chunk)
    return {
        (row, column): cause
        for (row, column), cause in faults.items()
        if row <= lowest.row and column <= widest.column
    }


def _faults_in(chunk: bytes) -> Faults:
    faults: Faults = {}
    if b't="e"' in chunk:
        for letters, number, error in _ERROR_CELL.findall(chunk):
            faults[_place(letters, number)] = error.decode(errors="replace")
    if b"<f" in chunk:
        for letters, number in _UNCOMPUTED_CELL.findall(chunk):
            faults[_place(letters, number)] = UNCOMPUTED
    return faults


def _survey_ods(archive: zipfile.ZipFile, path: str) -> None:
    n_rows = n_columns = 0
    widest = _Place()
    for chunk in _chunks(archive, "content.xml"):
        for tag, attributes in _ODS_TAG.findall(chunk):
            repeats = _ODS_REPEATS.search(attributes)
            count = int(repeats[1]) if repeats else 1
            if tag == b"table":
                n_rows = 0
                widest = _Place()
            elif tag == b"table-row":
                n_rows += count
                n_columns = 0
            else:
                n_columns += count
                if b"value-type" in attributes:
                    lowest = _Place(n_rows - 1, n_columns - 1)
                    widest = _wider(widest, lowest)
                    _check_extent(lowest, widest, path)


def _wider(first: _Place, second: _Place) -> _Place:
    return second if second.column > first.column else first


def _chunks(archive: zipfile.ZipFile, part: str) -> Iterator[bytes]:
    """Read XML in pieces that end with a row, so that other threads get their turns."""
    rest = b""
    with archive.open(part) as file:
        while piece := file.read(_CHUNK_BYTES):
            report("Reading sheets")
            text = rest + piece
            end = text.rfind(b"row>")
            end = end + len(b"row>") if end >= 0 else max(len(text) - _CHUNK_BYTES, 0)
            yield text[:end]
            rest = text[end:]
    yield rest


def _place(letters: bytes, number: bytes) -> _Place:
    column = 0
    for letter in letters:
        column = 26 * column + letter - ord("A") + 1
    return _Place(int(number) - 1, column - 1)


def _check_extent(lowest: _Place, widest: _Place, name: str) -> None:
    rows = lowest.row + 1
    columns = widest.column + 1
    if rows * columns > limits.MAX_CELLS:
        corners = (lowest, widest)
        cells = dict.fromkeys(f"{column_letters(column)}{row + 1}" for row, column in corners)
        raise InputError(
            f"The cells in {name} reach {' and '.join(cells)}. So the sheet spans {rows:,} × "
            f"{columns:,} cells, past the limit of {limits.MAX_CELLS:,}. Delete any stray cells "
            "far outside the table, or give a part of the table."
        )
