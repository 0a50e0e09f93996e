"""Lists and reads the files of a folder, a zip or a tar in memory, within limits."""

import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO, NamedTuple

from tnviz.errors import InputError
from tnviz.progress import report

MAX_ENTRIES = 100_000
MAX_UNPACKED_BYTES = 2_000_000_000
MAX_ENTRY_BYTES = 400_000_000

_NAME_IS_UTF8 = 0x800  # a flag of a zip's entry
# RuntimeError is zipfile's answer to a password or an unknown compression.
_DAMAGE = (
    tarfile.TarError,
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    OSError,
    RuntimeError,
    UnicodeError,
)


class Entry(NamedTuple):
    """A file, by its path with forward slashes. `fetch` is None for a folder or a link."""

    path: str
    size: int
    fetch: Callable[[], bytes] | None

    def read(self) -> bytes:
        assert self.fetch
        if self.size > MAX_ENTRY_BYTES:
            limit = MAX_ENTRY_BYTES // 10**6
            raise InputError(f"{self.path} is larger than the limit of {limit:,} MB for one file.")
        with _explained(self.path):
            return self.fetch()


def existing_path(name: str, value: object, what: str = "an archive or folder") -> Path:
    with suppress(OSError, RuntimeError, TypeError, ValueError):
        if value != "":  # which pathlib would read as the current folder
            return Path(value).expanduser().resolve(strict=True)  # type: ignore[arg-type]
    raise InputError(f"{name} is '{value}', but must be {what} that exists.")


@contextmanager
def listed(source: Path | BinaryIO, name: str) -> Iterator[list[Entry]]:
    """The plain files of `source`, in the order that is quickest to read.

    The limits are checked before any file is read. `name` is what messages call the source.
    """
    with ExitStack() as opened:
        with _explained(name):
            entries = within_limits(_entries(source, opened), name)
        yield entries


def check_bytes(count: int, name: str) -> None:
    if count > MAX_UNPACKED_BYTES:
        limit = MAX_UNPACKED_BYTES // 10**6
        raise InputError(f"{name} unpacks to more than the limit of {limit:,} MB.")


def within_limits(entries: Iterable[Entry], name: str) -> list[Entry]:
    files, unpacked = [], 0
    for count, entry in enumerate(entries, start=1):
        unpacked += entry.size
        if count > MAX_ENTRIES:
            raise InputError(f"{name} holds more than the limit of {MAX_ENTRIES:,} entries.")
        check_bytes(unpacked, name)
        if count % 500 == 0:
            report(f"Listing file {count:,}")
        if entry.fetch:
            files.append(entry._replace(path=entry.path.replace("\\", "/")))
    return files


def read_files(
    source: Path | BinaryIO, name: str, wanted: Callable[[str], object]
) -> Iterator[tuple[str, bytes]]:
    """The path within `source` and the bytes of each `wanted` file."""
    with listed(source, name) as entries:
        for count, entry in enumerate(entries, start=1):
            if count % 200 == 0:
                report(f"Reading file {count:,}", count / len(entries))
            if wanted(entry.path):
                yield entry.path, entry.read()


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        cause = "it is damaged, cut short, or not a zip or tar archive. Get a fresh copy"
        if isinstance(error, OSError) and error.strerror:
            cause = error.strerror
        elif isinstance(error, RuntimeError):
            cause = "it has a password or an unsupported compression; unpack it first"
        raise InputError(f"{name} cannot be read: {cause}.") from error


def _entries(source: Path | BinaryIO, opened: ExitStack) -> Iterator[Entry]:
    if isinstance(source, Path) and source.is_dir():
        for path in source.rglob("*"):
            if path.is_file():
                yield Entry(str(path.relative_to(source)), path.stat().st_size, path.read_bytes)
        return
    stream = opened.enter_context(source.open("rb")) if isinstance(source, Path) else source
    is_zip = zipfile.is_zipfile(stream)
    stream.seek(0)
    if is_zip:
        yield from _zip_entries(opened.enter_context(zipfile.ZipFile(stream)))
    else:
        yield from _tar_entries(opened.enter_context(tarfile.open(fileobj=stream)))  # noqa: SIM115


def _zip_entries(archive: zipfile.ZipFile) -> Iterator[Entry]:
    for entry in archive.infolist():
        path = entry.filename
        if not entry.flag_bits & _NAME_IS_UTF8:  # macOS writes UTF-8 without saying so
            path = entry.orig_filename.encode("cp437").decode(errors="surrogateescape")
        yield Entry(path, entry.file_size, None if entry.is_dir() else partial(archive.read, entry))


def _tar_entries(archive: tarfile.TarFile) -> Iterator[Entry]:
    def fetch(entry: tarfile.TarInfo) -> bytes:
        file = archive.extractfile(entry)
        assert file
        return file.read()

    for entry in archive:
        yield Entry(entry.name, entry.size, partial(fetch, entry) if entry.isfile() else None)
