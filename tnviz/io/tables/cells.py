"""The cells of a text table or of one sheet, as they were typed."""

import unicodedata
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tnviz._support.imports import late_import
from tnviz._support.properties import cached_property
from tnviz._support.types import Indices
from tnviz.io.names import readable
from tnviz.io.tables.numbers import Kind, Marks, Texts, Vocabulary

TEXT_ENDINGS = (".csv", ".tsv", ".txt", ".dat")
WORKBOOK_ENDINGS = (".xlsx", ".xlsm", ".xls", ".ods")
ENDINGS = (*TEXT_ENDINGS, *WORKBOOK_ENDINGS, ".parquet")
Codes = NDArray[np.int32]


def is_table_file(name: str) -> bool:
    return PurePosixPath(name).suffix.lower() in ENDINGS


def column_letters(column: int) -> str:
    """Name a column from 0 as a spreadsheet does: A to Z, and then AA."""
    rest, last = divmod(column, 26)
    return (column_letters(rest - 1) if rest else "") + chr(ord("A") + last)


@dataclass(frozen=True, eq=False)
class Grid:
    """A rectangle of cells. Row 0 is the file's first line, and empty lines count.

    Attributes:
        sheet: its title, or "" in a file without sheets.
        codes: each cell's position in `words`. An empty cell has 0.
        lengths: in a text file, how many cells each line has, empty ones included.
        separator: in a text file, what stands between the cells.
    """

    path: str
    sheet: str
    codes: Codes
    words: Vocabulary
    lengths: Indices | None = None
    separator: str = ""

    @classmethod
    def of(
        cls,
        path: str,
        sheet: str,
        codes: Codes,
        texts: Texts,
        is_stored_as_number: Marks | None = None,
        **of_text: Any,
    ) -> "Grid":
        """Make a grid from positions in `texts`. Texts that differ only in form become one."""
        pyarrow = late_import("pyarrow")
        compute = late_import("pyarrow.compute")
        tidy = _composed(compute.utf8_trim_whitespace(texts))
        if is_stored_as_number is None and tidy.equals(texts) and texts[0].as_py() == "":
            return cls(path, sheet, codes, Vocabulary.of(texts), **of_text)
        encoded = pyarrow.concat_arrays([pyarrow.array([""]), tidy]).dictionary_encode()
        new_codes = encoded.indices.to_numpy()[1:]
        is_number = np.zeros(len(encoded.dictionary), bool)
        if is_stored_as_number is not None:
            is_number[new_codes[is_stored_as_number]] = True
        words = Vocabulary.of(encoded.dictionary, is_number)
        return cls(path, sheet, new_codes[codes], words, **of_text)

    @property
    def name(self) -> str:
        return f"sheet {self.sheet} of {self.path}" if self.sheet else self.path

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.codes), self.codes.shape[1]

    @cached_property
    def kinds(self) -> NDArray[np.int8]:
        """Each cell's `Kind`."""
        return self.words.kinds[self.codes]

    @cached_property
    def is_blank(self) -> Marks:
        """Which rows have nothing in them."""
        return count_in_rows(self.codes != 0) == 0

    @cached_property
    def has_numbers(self) -> Marks:
        """Which cells hold a number, with or without a unit."""
        return (self.kinds == Kind.NUMBER) | (self.kinds == Kind.QUANTITY)

    def text(self, row: int, column: int) -> str:
        """Give a cell's text. One outside the grid is empty."""
        is_inside = 0 <= row < self.shape[0] and 0 <= column < self.shape[1]
        return self.word(self.codes[row, column]) if is_inside else ""

    def first_text(self, row: int) -> str:
        """Give the text of a row's first filled cell."""
        return self.text(row, int((self.codes[row] != 0).argmax()))

    def word(self, code: int) -> str:
        return self.texts(np.array([code]))[0]

    def cells(self, rows: Indices, columns: Indices | int) -> Codes:
        """Give the codes in these rising rows, of one column or of several."""
        return self.codes[as_slice(rows)][:, columns]

    def texts(self, codes: Codes | Indices) -> list[str]:
        listed = self.words.listed(np.asarray(codes, np.int64))
        return [text if text.isprintable() else readable(text) for text in listed]

    @property
    def row_noun(self) -> str:
        """What the file's own program calls a row."""
        return "row" if self.lengths is None else "line"

    def line(self, row: int) -> str:
        return f"{self.row_noun} {row + 1:,}"

    def column(self, column: int) -> str:
        if self.lengths is None:
            return f"column {column_letters(column)}"
        return f"column {column + 1:,}"

    def cell(self, row: int, column: int) -> str:
        if self.lengths is not None:
            return f"{self.line(row)}, {self.column(column)}"
        return f"cell {column_letters(column)}{row + 1}"


def _composed(texts: Texts) -> Texts:
    """Join letters with their accents. Some releases of pyarrow part them, if asked for NFC."""
    compute = late_import("pyarrow.compute")
    is_unicode = compute.invert(compute.string_is_ascii(texts))
    composed = [unicodedata.normalize("NFC", text) for text in texts.filter(is_unicode).to_pylist()]
    if not composed:
        return texts
    replacements = late_import("pyarrow").array(composed, texts.type)
    return compute.replace_with_mask(texts, is_unicode, replacements)


def count_in_rows(marks: Marks) -> Indices:
    """Count each row's marks. NumPy's own sum is slow along the short rows of a long table."""
    if marks.shape[1] > 16:
        return np.count_nonzero(marks, axis=1)
    counts = np.zeros(len(marks), np.int8)
    for column in marks.T:
        counts += column
    return counts.astype(np.int64)


def filled(codes: NDArray[Any]) -> Codes:
    """Give each empty cell the code before it."""
    last_filled = np.maximum.accumulate(np.where(codes != 0, np.arange(len(codes)), 0))
    return codes[last_filled]


def as_slice(rows: Indices) -> Indices | slice:
    """Give rising rows as a slice if none is skipped, since that is many times faster to index."""
    is_unbroken = len(rows) > 0 and len(rows) == rows[-1] - rows[0] + 1
    return slice(rows[0], rows[-1] + 1) if is_unbroken else rows


def factorised(codes: NDArray[Any]) -> tuple[Indices, Indices]:
    """Give each code's position among the distinct ones, and those in the order that they come."""
    return late_import("pandas").factorize(codes)


def has_one_each(labels: Indices, codes: Indices) -> bool:
    """Tell whether each label always stands beside the same code."""
    last = np.zeros(labels.max(initial=0) + 1, codes.dtype)
    last[labels] = codes
    return bool((last[labels] == codes).all())
