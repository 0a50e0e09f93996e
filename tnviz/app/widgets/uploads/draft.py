"""Files that await the visitor's choices."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any
from uuid import uuid4

from numpy.typing import NDArray

from tnviz.app.widgets.uploads.table_draft import TableDraft
from tnviz.io.arrays.image_layouts import ImageLayout
from tnviz.io.labelled import Labelled
from tnviz.io.loading import LabelledReader

_BYTES_FOR_A_BYTE = 30  # of a table, with its cells, their roles and its tensor


@dataclass
class Draft:
    """The files, with what the visitor has chosen so far.

    Attributes:
        earlier: the choices with which its tensor is loaded already, if it is.
        table: the layout of its tables, if it has any.
        names: what the visitor calls each mode, by the name that it was found with.
        key: makes its widgets' keys unique.
    """

    reader: LabelledReader
    earlier: Mapping[str, Any] | None = None
    table: TableDraft | None = None
    names: dict[str, str] = field(default_factory=dict)
    key: str = field(default_factory=lambda: uuid4().hex)
    picked: ImageLayout | None = None

    def __post_init__(self) -> None:
        self.read: Callable[..., Labelled] = lru_cache(1)(self.reader.read)
        if arrays := self.reader.arrays:
            self.values: Callable[[str], NDArray[Any]] = lru_cache(1)(arrays.values)

    @property
    def nbytes(self) -> int:
        """An estimate of its memory: the files, and what is read from them."""
        size = sum(file.size for file in self.reader.source.files)
        arrays = self.reader.arrays
        if not arrays:
            return _BYTES_FOR_A_BYTE * size
        return size + 8 * sum(math.prod(arrays.variables[key].shape) for key in arrays.candidates)
