"""Lists, reads and decodes the files of a folder, a zip or a tar in memory, within limits."""

import io
import lzma
import os
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO, NamedTuple

from PIL import Image

from tnviz._support.errors import InputError
from tnviz._support.progress import report

MAX_ENTRIES = 100_000
MAX_UNPACKED_BYTES = 2_000_000_000
MAX_ENTRY_BYTES = 400_000_000

_ZIP_STARTS = (b"PK\x03\x04", b"PK\x05\x06", b"PK\x07\x08")  # usual, empty and spanned
_IS_LINK = "is a link, and links in archives are not followed"
_NAME_IS_UTF8 = 0x800  # a flag of a zip's entry
_DAMAGE = (tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, UnicodeError)
MAX_SIDE = 2048


class Entry(NamedTuple):
    """A file in a folder or an archive. `path` has forward slashes; `fetch` is None for a folder.

    An unreadable file is listed too, so that messages can name it. `problem` then says why.
    """

    path: str
    size: int
    fetch: Callable[[], bytes] | None
    problem: str = ""

    def read(self) -> bytes:
        if self.problem:
            raise InputError(f"{self.path} {self.problem}.")
        assert self.fetch
        if self.size > MAX_ENTRY_BYTES:
            limit = MAX_ENTRY_BYTES // 10**6
            raise InputError(f"{self.path} is larger than the limit of {limit:,} MB for one file.")
        with _as_input_errors(self.path):
            return self.fetch()


def existing_path(name: str, value: object, what: str = "an archive or folder") -> Path:
    with suppress(OSError, RuntimeError, TypeError, ValueError):
        if value != "":  # which pathlib would read as the current folder
            return Path(value).expanduser().resolve(strict=True)  # type: ignore[arg-type]
    raise InputError(f"{name} is '{value}', but must be {what} that exists.")


@contextmanager
def listed(source: Path | BinaryIO, name: str) -> Iterator[list[Entry]]:
    """List the files of `source`, in the order that is quickest to read.

    The limits are checked before any file is read. `name` is what messages call the source.
    """
    with ExitStack() as opened:
        with _as_input_errors(name):
            entries = within_limits(_entries(source, opened), name)
        yield entries


def check_bytes(count: int, name: str) -> None:
    if count > MAX_UNPACKED_BYTES:
        limit = MAX_UNPACKED_BYTES // 10**6
        raise InputError(f"{name} unpacks to more than the limit of {limit:,} MB.")


def within_limits(entries: Iterable[Entry], name: str) -> list[Entry]:
    files = []
    unpacked = 0
    for count, entry in enumerate(entries, start=1):
        unpacked += entry.size
        if count > MAX_ENTRIES:
            raise InputError(f"{name} holds more than the limit of {MAX_ENTRIES:,} entries.")
        check_bytes(unpacked, name)
        if count % 500 == 0:
            report(f"Listing file {count:,}")
        if entry.fetch or entry.problem:
            files.append(entry._replace(path=entry.path.replace("\\", "/")))
    return files


def read_files(
    source: Path | BinaryIO, name: str, wanted: Callable[[str], object]
) -> Iterator[tuple[str, bytes]]:
    """Yield the path within `source` and the bytes of each `wanted` file."""
    with listed(source, name) as entries:
        for count, entry in enumerate(entries, start=1):
            if count % 200 == 0:
                report(f"Reading file {count:,}", count / len(entries))
            if wanted(entry.path):
                yield entry.path, entry.read()


@contextmanager
def _as_input_errors(name: str) -> Iterator[None]:
    try:
        yield
    except (*_DAMAGE, OSError, RuntimeError) as error:
        cause = "it is damaged, cut short, or not a zip or tar archive. Get a fresh copy"
        if isinstance(error, OSError) and error.strerror:
            cause = error.strerror
        elif isinstance(error, RuntimeError):  # as zipfile reports these two
            cause = "it has a password or an unsupported compression; unpack it first"
        raise InputError(f"{name} cannot be read: {cause}.") from error


def _entries(source: Path | BinaryIO, opened: ExitStack) -> Iterator[Entry]:
    if isinstance(source, Path) and source.is_dir():
        yield from folder_entries(source)
        return
    stream = opened.enter_context(source.open("rb")) if isinstance(source, Path) else source
    stream.seek(0)
    # `is_zipfile` looks near the end, where a tar may hold a zip, or pixels look like one.
    is_zip = stream.read(4) in _ZIP_STARTS
    stream.seek(0)
    if is_zip:
        yield from _zip_entries(opened.enter_context(zipfile.ZipFile(stream)))
    else:
        yield from _tar_entries(opened.enter_context(tarfile.open(fileobj=stream)))  # noqa: SIM115


def folder_entries(root: Path, within: str = "", above: tuple[Path, ...] = ()) -> Iterator[Entry]:
    """List a folder recursively. Links are followed, unless they lead to a parent folder."""
    folder = (root / within).resolve()
    try:
        names = sorted(child.name for child in folder.iterdir())
    except OSError as error:
        if not within:
            raise
        yield Entry(within, 0, None, f"cannot be read: {error.strerror}")
        return
    for name in names:
        path = f"{within}/{name}".removeprefix("/")
        file = folder / name
        if os.path.isfile(file):  # noqa: PTH113  Path.is_file can raise PermissionError
            yield Entry(path, file.stat().st_size, file.read_bytes)
        elif not os.path.isdir(file):  # noqa: PTH112
            yield Entry(path, 0, None, "is a broken link, or is not a readable plain file")
        elif any(parent.is_relative_to(file.resolve()) for parent in (*above, folder)):
            yield Entry(path, 0, None, "is a link back to one of its own parent folders")
        else:
            yield Entry(path, 0, None)
            yield from folder_entries(root, path, (*above, folder))


def _zip_entries(archive: zipfile.ZipFile) -> Iterator[Entry]:
    for entry in archive.infolist():
        path = entry.filename
        if not entry.flag_bits & _NAME_IS_UTF8:  # macOS writes UTF-8 without saying so
            path = entry.orig_filename.encode("cp437").decode(errors="surrogateescape")
        fetch = None if entry.is_dir() else partial(archive.read, entry)
        is_link = stat.S_ISLNK(entry.external_attr >> 16)
        yield Entry(path, entry.file_size, fetch, _IS_LINK if is_link else "")


def _tar_entries(archive: tarfile.TarFile) -> Iterator[Entry]:
    def fetch(entry: tarfile.TarInfo) -> bytes:
        file = archive.extractfile(entry)
        assert file
        return file.read()

    files: dict[str, tarfile.TarInfo] = {}
    for entry in archive:
        # tar stores a file that has two names once, and the second name as a hard link.
        target = files.get(entry.linkname, entry) if entry.islnk() else entry
        if target.isfile():
            files[entry.name] = target
            yield Entry(entry.name, target.size, partial(fetch, target))
        else:
            is_link = entry.issym() or entry.islnk()
            yield Entry(entry.name, 0, None, _IS_LINK if is_link else "")
    # tarfile takes a damaged header for the end, which would drop all the files after it.
    archive.fileobj.seek(archive.offset)
    if archive.fileobj.read(tarfile.BLOCKSIZE).strip(b"\0"):
        raise tarfile.ReadError


def decode(content: bytes, mode: str, name: str) -> Image.Image:
    """Decode a PNG or PGM file into a Pillow mode. `name` is what messages call the file."""
    try:
        image = Image.open(io.BytesIO(content), formats=["PNG", "PPM"])
        if max(image.size) <= MAX_SIDE:
            return image.convert(mode)
    except Image.DecompressionBombError:
        pass
    except (OSError, SyntaxError, ValueError) as error:
        raise InputError(f"{name} is damaged or is not an image. Get a fresh copy.") from error
    raise InputError(f"{name} is larger than the limit of {MAX_SIDE:,} pixels a side.")
