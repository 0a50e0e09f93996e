"""A user's files, given by path or held in memory."""

import io
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, NamedTuple

from tnviz._support.errors import InputError
from tnviz._support.properties import cached_property
from tnviz._support.wording import and_list, counted
from tnviz.data import archives
from tnviz.data.archives import Entry, existing_path
from tnviz.io.arrays import envi_files
from tnviz.io.arrays.array_files import array_file, is_array_file
from tnviz.io.arrays.envi import Header
from tnviz.io.arrays.variables import ArrayFile
from tnviz.io.names import readable
from tnviz.io.pictures.collection import Collection, read_collection
from tnviz.io.pictures.folders import is_system_file
from tnviz.io.pictures.picture_files import FORMAT_NAMES, NotAPicture, header
from tnviz.io.pictures.scaling import ValueRange
from tnviz.io.tables.cells import ENDINGS, is_table_file

Paths = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]
_ARCHIVE_ENDING = re.compile(r"\.(zip|tar(\.gz|\.bz2|\.xz)?|tgz|tbz2?|txz)$", re.IGNORECASE)
_PICTURE_ENDING = re.compile(r"\.(png|jpe?g|tiff?|gif|bmp|webp|p[gp]m)$", re.IGNORECASE)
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
        resolved = [existing_path("path", path, "a file or folder") for path in listed]
        # A link keeps its own name, whose ending says what it holds.
        given = [Path(os.path.abspath(path)) for path in listed]  # type: ignore[arg-type]  # noqa: PTH100
        top = os.path.commonpath([path.parent for path in given])
        names = [path.relative_to(top).as_posix() for path in given]
        files = tuple(map(File, names, resolved))
        return cls(_with_envi_partners(files[0], given[0]) if len(files) == 1 else files)

    @property
    def folder(self) -> str | None:
        """The one folder that all the files lie in, if their names have one."""
        tops = {file.name.partition("/")[:2] for file in self.files}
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
        """Open the source as a file of arrays or as ENVI cubes, or give None."""
        first = self.files[0]
        if len(self.files) == 1 and not first.is_folder and not first.size:
            raise InputError(f"{self.name} is empty.")
        headers, others = self._cubes
        if headers:
            return envi_files.cubes(self.name, headers, others, self._read)
        if not self.is_one_file or not is_array_file(first.name):
            return None
        archives.check_bytes(first.size, self.name)
        return array_file(first.open, readable(first.name))

    @property
    def holds_arrays(self) -> bool:
        return (self.is_one_file and is_array_file(self.name)) or bool(self._cubes[0])

    @cached_property
    def _cubes(self) -> tuple[dict[Entry, Header], list[str]]:
        """Its ENVI data files with their headers, and the paths of all its other files."""
        with self._entries() as entries:
            visible = [entry for entry in _visible(entries) if not is_system_file(entry.path)]
            headers = envi_files.pairs(visible)
            if len(visible) == 1:
                envi_files.refuse_lone_header(visible[0])
        paired = _paired_paths(headers)
        others = [entry.path for entry in visible if entry.path not in paired]
        # A camera leaves a preview or a log beside a cube. More of them are the data themselves.
        rivals = [path for path in others if is_table_file(path) or _PICTURE_ENDING.search(path)]
        return (headers if len(rivals) <= len(paired) else {}), others

    def _read(self, path: str) -> bytes:
        for file in self.files:
            if file.name == path:
                return file.read()
        with self._entries() as entries:
            return next(entry for entry in entries if entry.path == path).read()

    @cached_property
    def holds_tables(self) -> bool:
        """Tell whether it holds tables, and no pictures."""
        with self._entries() as entries:
            paths = [entry.path for entry in _visible(entries)]
        return any(map(is_table_file, paths)) and not any(map(_PICTURE_ENDING.search, paths))

    def table_files(self) -> tuple[dict[str, bytes], list[str]]:
        """Read its tables' files by their paths, with notes on the files that are skipped."""
        with self._entries() as entries:
            tables = [entry for entry in _visible(entries) if is_table_file(entry.path)]
            files = {readable(entry.path): entry.read() for entry in tables}
        return files, list(_notes_on_other_files(entries))

    def pictures(
        self,
        size: int | None = None,
        class_level: int | None = None,
        value_range: ValueRange | None = None,
        *,
        as_tensor: bool = False,
    ) -> Collection:
        with self._entries() as entries:
            if self.is_one_file:
                self._check_format(entries[0])
            return read_collection(entries, self.name, size, class_level, value_range, as_tensor)

    def _check_format(self, entry: Entry) -> None:
        try:
            header(entry.read(), self.name)
        except NotAPicture as error:
            raise InputError(
                f"{self.name} is in a format that tnviz does not read. tnviz reads pictures "
                f"({FORMAT_NAMES}), tables ({', '.join(ENDINGS)}), a zip or tar of pictures or "
                "tables, and arrays in .npy, .npz, .mat, .nc or .h5. Give an ENVI cube together "
                "with its .hdr file."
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
                for entry in listing:
                    entries.append(entry._replace(path=f"{top}/{entry.path}".removeprefix("./")))
            yield archives.within_limits(entries, self.name)


def _with_envi_partners(file: File, given: Path) -> tuple[File, ...]:
    """Add the other file of an ENVI cube, if this is its header or its data."""
    if file.holds_files or is_array_file(file.name):
        return (file,)
    files = [file, *(File(path.name, path) for path in envi_files.partners(given))]
    headers = envi_files.pairs([Entry(other.name, other.size, other.read) for other in files])
    paired = _paired_paths(headers)
    return tuple(other for other in files if other is file or other.name in paired)


def _paired_paths(headers: dict[Entry, Header]) -> set[str]:
    """List the paths of ENVI data files and of their headers."""
    return {entry.path for entry in headers} | {header.name for header in headers.values()}


def _notes_on_other_files(entries: list[Entry]) -> Iterator[str]:
    """Name the files that are left out when the tables are read."""
    others = []
    hidden = []
    for entry in entries:
        path = readable(entry.path)
        if _HIDDEN.search(path):
            if is_table_file(path) and not is_system_file(path) and "~$" not in path:
                hidden.append(path)
        elif not entry.fetch:
            yield f"Skipped: {path} {entry.problem}."
        elif not is_table_file(path):
            others.append(path)
    if others:
        yield f"Skipped these files, which are not tables: {and_list(others)}."
    if hidden:
        yield f"Skipped these hidden files: {and_list(hidden)}."


def _visible(entries: list[Entry]) -> list[Entry]:
    return [entry for entry in entries if entry.fetch and not _HIDDEN.search(entry.path)]
