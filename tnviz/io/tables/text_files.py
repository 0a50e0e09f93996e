"""Splits a text file into cells."""

import csv
import re
from collections.abc import Callable
from typing import Any

import numpy as np

from tnviz._support.errors import InputError
from tnviz._support.imports import late_import
from tnviz.io import limits
from tnviz.io.tables.cells import Grid

SEPARATORS = (",", ";", "\t", "|", " ")
# Among all encodings, a table's few words are too little to tell "°" from a letter of any script.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "cp1252", "cp932")
_SAMPLES, _SAMPLE_BYTES, _JUDGED_CHARACTERS = 16, 2000, 500
_DECIMAL_COMMA = re.compile(r"[+\-−]?[\d.]*+,\d++[\w+%-]*+")


def text_grid(content: bytes, path: str, separator: str | None, encoding: str | None) -> Grid:
    """Read a text file's cells. Without a separator or an encoding, it is found from the file."""
    content = _as_utf8(content, path, encoding)
    lines = _sampled_lines(content)
    separator = separator or _separator(lines)
    if separator == " ":
        content = _with_single_spaces(content)
        lines = _sampled_lines(content)
    widths = [len(cells) for line in lines if (cells := _cells_of(line, separator, path))]
    width = int(np.bincount(widths, widths).argmax()) if widths else 1
    limits.check_cells(content.count(b"\n") * width, path)
    columns, uneven = _parsed(content, separator, width, path)

    pyarrow = late_import("pyarrow")
    count = len(columns[0]) + len(uneven)
    shape = count, max([width, *map(len, uneven.values())])
    limits.check_cells(shape[0] * shape[1], path)
    further = pyarrow.array([cell for cells in uneven.values() for cell in cells], pyarrow.string())
    chunks = [pyarrow.array([""]), *(chunk for each in columns for chunk in each.chunks), further]
    encoded = pyarrow.concat_arrays(chunks).dictionary_encode()
    even_codes, uneven_codes = np.split(encoded.indices.to_numpy()[1:], [width * len(columns[0])])

    lengths, is_even = np.full(count, width), np.ones(count, bool)
    lengths[list(uneven)], is_even[list(uneven)] = list(map(len, uneven.values())), False
    codes = np.zeros(shape, np.int32, order="F")
    codes[is_even if uneven else slice(None), :width] = even_codes.reshape(width, -1).T
    rows, places = np.nonzero(np.arange(shape[1]) < lengths[~is_even, None])
    codes[np.flatnonzero(~is_even)[rows], places] = uneven_codes
    return Grid.of(path, "", codes, encoded.dictionary, lengths=lengths, separator=separator)


def _as_utf8(content: bytes, path: str, encoding: str | None) -> bytes:
    if encoding is None:
        detect = late_import("chardet").detect
        encoding = detect(content, include_encodings=_ENCODINGS, max_bytes=len(content) + 1)[
            "encoding"
        ]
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
    lines = [line[:_JUDGED_CHARACTERS] for line in lines]
    digits = [sum(map(line.count, "0123456789")) + 1e-3 * bool(line) for line in lines]

    def is_usual(is_found: Callable[[str], bool]) -> bool:
        found = sum(count for line, count in zip(lines, digits, strict=True) if is_found(line))
        return 2 * found > sum(digits)

    for sign in "\t;|":
        if is_usual(lambda line, sign=sign: sign in _outside_quotes(line)):  # type: ignore[misc]
            return sign
    return "," if is_usual(_has_separating_commas) else " "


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
    pyarrow, compute = late_import("pyarrow"), late_import("pyarrow.compute")
    text = pyarrow.array([content], pyarrow.large_binary())
    text = compute.replace_substring_regex(text, r"[ \t]{2,}|\t", " ")
    return (
        text[0]
        .as_py()
        .replace(b"\n ", b"\n")
        .replace(b" \n", b"\n")
        .replace(b" \r", b"\r")
        .lstrip(b" ")
    )


def _parsed(
    content: bytes, separator: str, width: int, path: str
) -> tuple[list[Any], dict[int, list[str]]]:
    """Give the columns of the lines of this width, and the cells of the others by their row."""
    pyarrow, arrow_csv = late_import("pyarrow"), late_import("pyarrow.csv")
    names, other_lines = list(map(str, range(width))), dict[int, str]()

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
