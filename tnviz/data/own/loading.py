"""Opens a user's files, given by path or held in memory."""

import io
import os
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from tnviz.checks import Floats, counted, one_of, some_of, whole_number
from tnviz.data import archives
from tnviz.data.archives import Entry, existing_path
from tnviz.data.dataset import Dataset
from tnviz.data.own import limits
from tnviz.data.own.array_files import is_array_file, variables_of
from tnviz.data.own.array_images import dataset_from
from tnviz.data.own.arrays import ArrayFile
from tnviz.data.own.collection import Collection, read_collection
from tnviz.data.own.labelled import Labelled, from_arrays, numbered
from tnviz.data.own.names import readable
from tnviz.data.own.picture_files import FORMAT_NAMES, NotAPicture, header
from tnviz.data.own.tables.block import Block
from tnviz.data.own.tables.cells import ENDINGS, is_table_file
from tnviz.data.own.tables.reading import TableChoices, blocks_of, read_tables
from tnviz.data.tensors import NamedTensor, stacked_images
from tnviz.errors import InputError

Paths = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]
_ARCHIVE_ENDING = re.compile(r"\.(zip|tar(\.gz|\.bz2|\.xz)?|tgz|tbz2?|txz)$", re.IGNORECASE)
_PICTURE_ENDING = re.compile(r"\.(png|jpe?g|tiff?|gif|bmp|webp|p[gp]m)$", re.IGNORECASE)
_ARRAYS = ".npy, .npz and .mat files"
_HIDDEN = re.compile(r"(^|/)(\.[^./]|~\$|__MACOSX/)")  # ~$ marks the lock of an open workbook


class File(NamedTuple):
    """A file's name and its bytes or path. The name is never opened, and an upload has no path."""

    name: str
    content: bytes | Path

    @property
    def size(self) -> int:
        return len(self.content) if isinstance(self.content, bytes) else self.content.stat().st_size

    @property
    def is_folder(self) -> bool:
        return isinstance(self.content, Path) and self.content.is_dir()

    @property
    def holds_files(self) -> bool:
        return self.is_folder or bool(_ARCHIVE_ENDING.search(self.name))

    def open(self) -> BinaryIO:
        if isinstance(self.content, bytes):
            return io.BytesIO(self.content)
        try:
            return self.content.open("rb")
        except OSError as error:
            raise InputError(f"{self.name} cannot be read: {error.strerror}.") from error

    def read(self) -> bytes:
        with self.open() as file:
            return file.read()


@dataclass(frozen=True)
class Source:
    """One file or folder, or several."""

    files: tuple[File, ...]

    @classmethod
    def at(cls, paths: Paths) -> "Source":
        listed = paths if isinstance(paths, list | tuple) and paths else [paths]
        found = [(each, existing_path("path", each, "a file or folder")) for each in listed]
        # A link keeps its own name, whose ending says what it holds.
        named = [(Path(os.path.abspath(each)), path) for each, path in found]  # type: ignore[arg-type]  # noqa: PTH100
        top = os.path.commonpath([given.parent for given, _ in named])
        return cls(tuple(File(given.relative_to(top).as_posix(), path) for given, path in named))

    @property
    def folder(self) -> str | None:
        """The one folder that all the files lie in, if their names have one."""
        tops = {each.name.partition("/")[:2] for each in self.files}
        return tops.pop()[0] if len(tops) == 1 and "/" in self.files[0].name else None

    @property
    def name(self) -> str:
        first = self.files[0].name
        if len(self.files) > 1 and not self.folder:
            return f"{readable(first)} and {counted(len(self.files) - 1, 'more file')}"
        return readable(self.folder or first)

    @property
    def is_one_file(self) -> bool:
        """Whether it is a single file, and not a folder or an archive."""
        return len(self.files) == 1 and not self.files[0].holds_files

    def arrays(self) -> ArrayFile | None:
        """Open the source as a file of arrays, or give None if it is anything else."""
        first = self.files[0]
        if len(self.files) > 1 or first.is_folder:
            return None
        if not first.size:
            raise InputError(f"{self.name} is empty.")
        if not is_array_file(first.name):
            return None
        archives.check_bytes(first.size, self.name)
        name = readable(first.name)
        return ArrayFile(name, variables_of(first.open, name))

    @cached_property
    def holds_tables(self) -> bool:
        """Tell whether it holds tables, and no pictures."""
        with self._entries() as entries:
            paths = [entry.path for entry in _visible(entries)]
        return any(map(is_table_file, paths)) and not any(map(_PICTURE_ENDING.search, paths))

    def blocks(self, sheet: str | None, decimal: str | None) -> tuple[dict[str, Block], list[str]]:
        """Find the blocks of numbers in its tables, with notes on what was skipped."""
        with self._entries() as entries:
            tables = [each for each in _visible(entries) if is_table_file(each.path)]
            others = [readable(e.path) for e in _visible(entries) if not is_table_file(e.path)]
            blocks, notes = blocks_of(tables, sheet, decimal)
        return blocks, notes + ([f"Skipped, as not tables: {some_of(others)}."] if others else [])

    def pictures(
        self, size: int | None = None, class_level: int | None = None, *, as_tensor: bool = False
    ) -> Collection:
        with self._entries() as entries:
            if self.is_one_file:
                self._check_format(entries[0])
            return read_collection(entries, self.name, size, class_level, as_tensor=as_tensor)

    def _check_format(self, entry: Entry) -> None:
        try:
            header(entry.read(), self.name)
        except NotAPicture as error:
            raise InputError(
                f"{self.name} is in a format that tnviz does not read. It reads pictures "
                f"({FORMAT_NAMES}), tables ({', '.join(ENDINGS)}), a zip or tar of either, and "
                "arrays in .npy, .npz or .mat."
            ) from error

    @contextmanager
    def _entries(self) -> Iterator[list[Entry]]:
        with ExitStack() as opened:
            entries = []
            for file in self.files:
                if not file.holds_files or (self.folder and not file.is_folder):
                    entries.append(Entry(file.name, file.size, file.read))
                    continue
                source = file.content if isinstance(file.content, Path) else file.open()
                listing = opened.enter_context(archives.listed(source, readable(file.name)))
                # With several archives, each one's name is a class. A single one's is ignored.
                if file.is_folder:
                    top = file.name.lstrip(".")
                else:
                    top = _ARCHIVE_ENDING.sub("", file.name) if len(self.files) > 1 else "."
                entries += [e._replace(path=f"{top}/{e.path}".removeprefix("./")) for e in listing]
            yield archives.within_limits(entries, self.name)


def load_dataset(
    path: Paths,
    *,
    size: int | None = None,
    class_level: int | None = None,
    variable: str | None = None,
    labels: str | None = None,
    sample_axis: int | None = None,
    image_shape: Sequence[int] | None = None,
    order: str | None = None,
) -> Dataset:
    """Load labelled images from your own files. `Dataset.notes` says what was skipped or changed.

    Where an array leaves a choice open, the error lists the arguments that would settle it.

    Args:
        path: a folder of class folders, a zip or tar of one, a picture, a list of those, or a
            `.npy`, `.npz` or `.mat` file.
        size: the longest side, up to 512, to which larger images are reduced. By default pictures
            get 128, or less in a very large set, and arrays keep their size.
        class_level: which level of folders names the classes: 1 is the outermost, and 0 gives no
            classes. By default it is the first whose folders differ and are not all named like
            `train` and `test`.
        variable: which of the file's arrays holds the images.
        labels: which holds their classes, or "" for none. `gnd`, `y` and the like need no naming.
        sample_axis: the axis that runs over the images.
        image_shape: (height, width), (height, width, 3) or (3, height, width).
        order: how each image was flattened: "C" by rows, as in NumPy, or "F" by columns.
    """
    source, size = Source.at(path), _checked_size(size)
    layout = {"sample_axis": sample_axis, "image_shape": image_shape, "order": order}
    if arrays := source.arrays():
        if class_level is not None:
            raise InputError(f"class_level is for pictures, but {source.name} holds arrays.")
        return dataset_from(arrays, variable, labels, size, **layout)
    _refuse(source, _ARRAYS, variable=variable, labels=labels, **layout)
    return source.pictures(size, class_level).dataset


def load_labelled(
    path: Paths,
    *,
    variable: str | None = None,
    modes: Sequence[str] | None = None,
    value: str | None = None,
    axes: Sequence[str | None] | None = None,
    decimal: str | None = None,
    duplicates: str = "refuse",
) -> Any:
    """Load a tensor with its labels, as an `xarray.DataArray`. NaN marks a missing entry.

    Columns, folders and vectors that describe a mode become further coordinates along it. A warning
    says what was skipped or changed.

    Args:
        path: a long or wide table, a matrix, a workbook, a folder, zip or list with a table for
            each sample, or a `.mat`, `.npz` or `.npy` file.
        variable: which array, such as "study.X", or which sheet.
        modes: a table's label columns, in order. Where the file has no name for a mode, it gives
            one: for a matrix (rows, columns), and for several (sample, rows, columns).
        value: the column of a long table that holds the numbers.
        axes: for each mode of an array, the variable with its labels, or None.
        decimal: "." or ",", if a table's numbers leave that open.
        duplicates: "mean" averages the values of a combination of labels that occurs twice.
    """
    source = Source.at(path)
    if modes is not None and not isinstance(modes, list | tuple):
        raise InputError(f"modes is {modes!r}, but must be a list of names.")
    decimal = None if decimal is None else one_of("decimal", decimal, (".", ","))
    choices = TableChoices(modes or (), value, one_of("duplicates", duplicates, ("refuse", "mean")))
    if arrays := source.arrays():
        _refuse(source, "tables", value=value, decimal=decimal)
        read = from_arrays(arrays, arrays.chosen(variable), axes)
    elif source.holds_tables:
        _refuse(source, _ARRAYS, axes=axes)
        read = read_tables(source.name, *source.blocks(variable, decimal), choices)
    else:
        _refuse(source, "tables and arrays", value=value, axes=axes, variable=variable)
        pictures = _pictures_as_tensor(source, None)
        read = Labelled(pictures.values, pictures.modes)
    if modes and set(modes) != set(read.chosen.get("modes", ())):
        read = read.named(modes)
    if read.notes:
        warnings.warn(" ".join(read.notes), stacklevel=2)
    return numbered(read.with_distinct_names().modes).labelled(read.values)


def load_tensor(
    path: Paths,
    *,
    variable: str | None = None,
    size: int | None = None,
    modes: Sequence[str] | None = None,
    value: str | None = None,
    decimal: str | None = None,
    duplicates: str = "refuse",
) -> Floats:
    """Load an array of order 2 to 6 from `.npy`, `.npz`, `.mat` or tables. NaN is a missing entry.

    `variable` chooses among several arrays. Tables give the values of `load_labelled`, and take its
    arguments. Pictures give height × width × colour × image, without an axis of length 1, at their
    own size unless `size` is given. White is 1, but signed, floating and 32-bit values stay as they
    are. A warning says what was skipped or changed.
    """
    source = Source.at(path)
    arrays = source.arrays()
    if size is not None and (arrays or source.holds_tables):
        held = "arrays" if arrays else "tables"
        raise InputError(f"size is for pictures, but {source.name} holds {held}.")
    if any(each is not None for each in (modes, value, decimal)) or (
        not arrays and source.holds_tables
    ):
        table = {"modes": modes, "value": value, "decimal": decimal, "duplicates": duplicates}
        return load_labelled(path, variable=variable, **table).values  # type: ignore[arg-type]
    if arrays:
        return arrays.tensor(arrays.chosen(variable))
    _refuse(source, _ARRAYS, variable=variable)
    return _pictures_as_tensor(source, _checked_size(size)).values


def _pictures_as_tensor(source: Source, size: int | None) -> NamedTensor:
    pictures = source.pictures(size, as_tensor=True).dataset
    if pictures.notes:
        warnings.warn(" ".join(pictures.notes), stacklevel=3)
    return stacked_images(pictures.images)


def _visible(entries: list[Entry]) -> list[Entry]:
    return [each for each in entries if each.fetch and not _HIDDEN.search(each.path)]


def _checked_size(size: int | None) -> int | None:
    return None if size is None else whole_number("size", size, most=limits.MAX_SIZE)


def _refuse(source: Source, formats: str, **arguments: object) -> None:
    for name in (name for name, value in arguments.items() if value is not None):
        raise InputError(f"{name} is for {formats}, which {source.name} is not.")
