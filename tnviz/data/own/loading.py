"""Opens a user's files, given by path or held in memory."""

import io
import os
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, NamedTuple

from tnviz.checks import Floats, counted, whole_number
from tnviz.data import archives
from tnviz.data.archives import Entry, existing_path
from tnviz.data.dataset import Dataset
from tnviz.data.own import limits
from tnviz.data.own.array_files import is_array_file, variables_of
from tnviz.data.own.array_images import dataset_from
from tnviz.data.own.arrays import ArrayFile
from tnviz.data.own.collection import Collection, read_collection
from tnviz.data.own.names import readable
from tnviz.data.own.picture_files import FORMAT_NAMES, NotAPicture, header
from tnviz.data.tensors import stacked_images
from tnviz.errors import InputError

Paths = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]
_ARCHIVE_ENDING = re.compile(r"\.(zip|tar(\.gz|\.bz2|\.xz)?|tgz|tbz2?|txz)$", re.IGNORECASE)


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
                f"({FORMAT_NAMES}), a zip or tar of them, and arrays in .npy, .npz or .mat."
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
    _refuse_for_pictures(source, variable=variable, labels=labels, **layout)
    return source.pictures(size, class_level).dataset


def load_tensor(path: Paths, *, variable: str | None = None, size: int | None = None) -> Floats:
    """Load an array of order 2 to 6 from `.npy`, `.npz` or `.mat`. NaN marks a missing entry.

    `variable` chooses among several arrays. Pictures give height × width × colour × image,
    without an axis of length 1, at their own size unless `size` is given. White is 1, but signed,
    floating and 32-bit values stay as they are. A warning says what was skipped or changed.
    """
    source = Source.at(path)
    if arrays := source.arrays():
        if size is not None:
            raise InputError(f"size is for pictures, but {source.name} holds arrays.")
        return arrays.tensor(arrays.chosen(variable))
    _refuse_for_pictures(source, variable=variable)
    pictures = source.pictures(_checked_size(size), as_tensor=True).dataset
    if pictures.notes:
        warnings.warn(" ".join(pictures.notes), stacklevel=2)
    return stacked_images(pictures.images).values


def _checked_size(size: int | None) -> int | None:
    return None if size is None else whole_number("size", size, most=limits.MAX_SIZE)


def _refuse_for_pictures(source: Source, **arguments: object) -> None:
    for name, value in arguments.items():
        if value is not None:
            formats = ".npy, .npz and .mat files"
            raise InputError(f"{name} is for {formats}, which {source.name} is not.")
