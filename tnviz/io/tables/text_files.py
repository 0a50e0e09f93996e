"""Splits a text file into cells."""

import csv
import re
from itertools import chain
from typing import Any

import numpy as np

from tnviz._support.errors import InputError
from tnviz._support.imports import late_import
from tnviz._support.types import Indices
from tnviz.io import limits
from tnviz.io.tables.cells import Codes, Grid
from tnviz.io.tables.numbers import Texts

SEPARATORS = (",", ";", "\t", "|", " ")
# Among all encodings, a table's few words are too little to tell "°" from a letter of any script.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "cp1252", "cp932")
_SAMPLES = 16
_SAMPLE_BYTES = 2000
_JUDGED_CHARACTERS = 500
_DECIMAL_COMMA = re.compile(r"[+\-−]?[\d.]*+,\d++[\w+%-]*+")
_Uneven = dict[int, list[str]]  # the cells of the lines of an unusual width, by their row


def text_grid(content: bytes, path: str, separator: str | None, encoding: str | None) -> Grid:
    """Read a text file's cells. Without a separator or an encoding, it is found from the file."""
    content = _as_utf8(content, path, encoding)
    lines = _sampled_lines(content)
    separator = separator or _separator(lines)
    if separator == " ":
        content = _with_single_spaces(content)
        lines = _sampled_lines(content)
    width = _usual_width(lines, separator, path)
    limits.check_cells(content.count(b"\n") * width, path)
    columns, uneven = _parsed(content, separator, width, path)

    lengths = np.full(len(columns[0]) + len(uneven), width)
    lengths[list(uneven)] = list(map(len, uneven.values()))
    shape = len(lengths), max(width, int(lengths.max()))
    limits.check_cells(shape[0] * shape[1], path)
    codes, texts = _encoded(columns, uneven, lengths, shape)
    return Grid.of(path, "", codes, texts, lengths=lengths, separator=separator)


def _usual_width(lines: list[str], separator: str, path: str) -> int:
    """Find the number of cells in a line that accounts for the most cells."""
    widths = [len(_cells_of(line, separator, path)) for line in lines]
    return int(np.bincount(widths, widths).argmax()) if any(widths) else 1


def _encoded(
    columns: list[Any], uneven: _Uneven, lengths: Indices, shape: tuple[int, int]
) -> tuple[Codes, Texts]:
    """Give the distinct texts, and each cell's position among them. The empty text is first."""
    pyarrow = late_import("pyarrow")
    even_cells = [chunk for column in columns for chunk in column.chunks]
    uneven_cells = pyarrow.array(list(chain.from_iterable(uneven.values())), pyarrow.string())
    all_cells = pyarrow.concat_arrays([pyarrow.array([""]), *even_cells, uneven_cells])
    encoded = all_cells.dictionary_encode()
    width = len(columns)
    even_codes, uneven_codes = np.split(encoded.indices.to_numpy()[1:], [width * len(columns[0])])

    is_even = np.ones(len(lengths), bool)
    is_even[list(uneven)] = False
    codes = np.zeros(shape, np.int32, order="F")
    codes[is_even if uneven else slice(None), :width] = even_codes.reshape(width, -1).T
    rows, places = np.nonzero(np.arange(shape[1]) < lengths[~is_even, None])
    codes[np.flatnonzero(~is_even)[rows], places] = uneven_codes
    return codes, encoded.dictionary


def _as_utf8(content: bytes, path: str, encoding: str | None) -> bytes:
    if encoding is None:
        detect = late_import("chardet").detect
        guess = detect(content, include_encodings=_ENCODINGS, max_bytes=len(content) + 1)
        encoding = guess["encoding"]
    try:
        converted = content.decode(encoding or "utf-8").removeprefix("\ufeff").encode()
    except (UnicodeError, LookupError) as error:
        raise _not_text(path) from error
    if b"\0" in converted or b"\1" in converted:
        raise _not_text(path)
    return converted if converted.endswith(b"\n") else converted + b"\n"


def _not_text(path: str) -> InputError:
    return InputError(f"{path} is not text. Save it as CSV in UTF-8, or as .xlsx.")


def _sampled_lines(content: bytes) -> list[str]:
    """Take whole lines from the start, and from evenly spaced places after it."""
    if len(content) <= _SAMPLES * _SAMPLE_BYTES:
        return [line.decode() for line in content.splitlines()]
    lines = []
    for start in range(0, len(content), len(content) // _SAMPLES + 1):
        first = content.find(b"\n", start) + 1 if start else 0
        end = content.find(b"\n", first + _SAMPLE_BYTES)
        lines += content[first : end if end > 0 else None].splitlines()
    return [line.decode() for line in lines]


def _separator(lines: list[str]) -> str:
    """Choose the first separator that is on the lines with most of the digits."""
    lines = [line[:_JUDGED_CHARACTERS] for line in lines if line]
    # A line without digits counts only where no line has any.
    weights = np.array([sum(map(line.count, "0123456789")) or 1e-3 for line in lines])

    def are_most(marks: list[bool]) -> bool:
        return bool(2 * weights[marks].sum() > weights.sum())

    unquoted = list(map(_outside_quotes, lines))
    for sign in "\t;|":
        if are_most([sign in line for line in unquoted]):
            return sign
    return "," if are_most(list(map(_has_separating_commas, lines))) else " "


def _outside_quotes(line: str) -> str:
    return "".join(line.split('"')[::2])


def _has_separating_commas(line: str) -> bool:
    """Tell whether a line has commas, other than decimal ones between spaces."""
    words = _outside_quotes(line).split()
    with_commas = [word for word in words if "," in word]
    if len(line) == _JUDGED_CHARACTERS and len(words) > 1:
        with_commas = [word for word in words[:-1] if "," in word]  # the last may be cut short
    are_decimal = len(line.split()) > 1 and all(map(_DECIMAL_COMMA.fullmatch, with_commas))
    return bool(with_commas) and not are_decimal


def _with_single_spaces(content: bytes) -> bytes:
    """Leave one space between cells, and none round a line.

    The # of a comment joins the next word, so that headings in a comment stand over their columns.
    """
    pyarrow = late_import("pyarrow")
    compute = late_import("pyarrow.compute")
    text = pyarrow.array([b"\n" + content], pyarrow.large_binary())
    content = compute.replace_substring_regex(text, r"[ \t]{2,}|\t", " ")[0].as_py()
    for spaced in (b"\n ", b" \n", b" \r", b"\n# "):
        content = content.replace(spaced, spaced.strip(b" "))
    return content[1:]


def _parsed(content: bytes, separator: str, width: int, path: str) -> tuple[list[Any], _Uneven]:
    """Give the columns of the lines of this width, and the cells of the others."""
    pyarrow = late_import("pyarrow")
    arrow_csv = late_import("pyarrow.csv")
    names = list(map(str, range(width)))
    other_lines: dict[int, str] = {}

    def keep(row: Any) -> str:
        other_lines[row.number - 1] = row.text
        return "skip"

    try:
        table = arrow_csv.read_csv(
            pyarrow.BufferReader(content),
            # Only one thread knows the lines' numbers.
            arrow_csv.ReadOptions(
                use_threads=False, block_size=len(content) + 1, column_names=names
            ),
            arrow_csv.ParseOptions(
                delimiter=separator,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=keep,
            ),
            arrow_csv.ConvertOptions(check_utf8=False, column_types=dict.fromkeys(names, "string")),
        )
    except pyarrow.ArrowInvalid as error:
        raise _open_quote(path) from error
    for row, line in other_lines.items():
        if line.count('"') % 2 and "\n" in line.rstrip():
            raise InputError(f"Line {row + 1:,} of {path} opens a quote that is never closed.")
    uneven = {row: _cells_of(line, separator, path) for row, line in other_lines.items()}
    return table.columns, uneven


def _cells_of(line: str, separator: str, path: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=separator), [])
    except csv.Error as error:
        raise _open_quote(path) from error


def _open_quote(path: str) -> InputError:
    return InputError(f"{path} cannot be split into cells. Is a quote left open?")
