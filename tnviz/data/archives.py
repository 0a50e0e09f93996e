"""Reads chosen files from a folder, a zip or a tar into memory, within limits."""

import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO

from tnviz.errors import InputError
from tnviz.progress import report

MAX_ENTRIES = 100_000
MAX_UNPACKED_BYTES = 2_000_000_000

# An entry's path, its unpacked size, and how to read it (None for what is not a plain file).
_Entry = tuple[str, int, Callable[[], bytes] | None]
# RuntimeError is zipfile's answer to a password or an unknown compression.
_DAMAGE = (
    tarfile.TarError,
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    OSError,
    RuntimeError,
)


def existing_path(name: str, value: object) -> Path:
    with suppress(OSError, RuntimeError, TypeError, ValueError):
        if value != "":  # which pathlib would read as the current folder
            return Path(value).expanduser().resolve(strict=True)  # type: ignore[arg-type]
    raise InputError(f"{name} is '{value}', but must be an archive or folder that exists.")


def read_files(
    source: Path | BinaryIO, name: str, wanted: Callable[[str], object]
) -> Iterator[tuple[str, bytes]]:
    """The path within `source`, with forward slashes, and the bytes of each `wanted` file.

    `name` is what messages call the source.
    """
    unpacked = 0
    try:
        for count, (path, size, read) in enumerate(_entries(source), start=1):
            unpacked += size
            if count > MAX_ENTRIES:
                raise InputError(f"{name} holds more than the limit of {MAX_ENTRIES:,} entries.")
            if unpacked > MAX_UNPACKED_BYTES:
                limit = MAX_UNPACKED_BYTES // 10**6
                raise InputError(f"{name} unpacks to more than the limit of {limit:,} MB.")
            if count % 200 == 0:
                report(f"Reading file {count:,}")
            path = path.replace("\\", "/")
            if read and wanted(path):
                yield path, read()
    except _DAMAGE as error:
        cause = "it is damaged, cut short, or not a zip or tar archive. Get a fresh copy"
        if isinstance(error, OSError) and error.strerror:
            cause = error.strerror
        elif isinstance(error, RuntimeError):
            cause = "it has a password or an unsupported compression; unpack it first"
        raise InputError(f"{name} cannot be read: {cause}.") from error


def _entries(source: Path | BinaryIO) -> Iterator[_Entry]:
    if isinstance(source, Path) and source.is_dir():
        for path in source.rglob("*"):
            if path.is_file():
                yield str(path.relative_to(source)), path.stat().st_size, path.read_bytes
        return
    with source.open("rb") if isinstance(source, Path) else nullcontext(source) as stream:
        is_zip = zipfile.is_zipfile(stream)
        stream.seek(0)
        yield from _zip_entries(stream) if is_zip else _tar_entries(stream)


def _zip_entries(stream: BinaryIO) -> Iterator[_Entry]:
    with zipfile.ZipFile(stream) as archive:
        for entry in archive.infolist():
            read = None if entry.is_dir() else partial(archive.read, entry)
            yield entry.filename, entry.file_size, read


def _tar_entries(stream: BinaryIO) -> Iterator[_Entry]:
    with tarfile.open(fileobj=stream) as archive:
        for entry in archive:
            file = archive.extractfile(entry) if entry.isfile() else None
            yield entry.name, entry.size, file.read if file else None
