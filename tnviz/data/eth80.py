"""Finds ETH-80: in a given copy, in the cache or by download."""

import hashlib
import io
import json
import logging
import os
import tempfile
import threading
import zipfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, NamedTuple
from urllib.parse import urlsplit

import numpy as np
import pooch

from tnviz._support.errors import InputError
from tnviz._support.paths import cache_folder
from tnviz._support.progress import report
from tnviz._support.validation import one_of, whole_number
from tnviz.data.archives import existing_path, folder_entries, read_files
from tnviz.data.dataset import Dataset
from tnviz.data.eth80_views import DEFAULT_SIZE, FILE_NAME, VIEW_COUNT, PreparedViews, prepare

_PUBLISHERS = "http://datasets.d2.mpi-inf.mpg.de/eth80/eth80-cropped-close128.tgz"
_GITHUBS = "https://github.com/chenchkx/ETH-80/archive/9243466b9ca5f15765c88fdaf17c4f10c15a8574.zip"
SOURCES: tuple[str, ...] = (_PUBLISHERS, _GITHUBS)
# Plain HTTP can be altered on its way, so it needs a digest. GitHub's zip has none, as its bytes
# vary, but it comes over HTTPS from one fixed commit.
SHA256 = {_PUBLISHERS: "88fc3dcc8217f556d313e1d10947159e2f7773d060f239d32ba54320e7b4ada0"}
MAX_SIZE = 256
# Part of each cached file's name: raise it when the same source would be prepared differently.
_PREPARATION = 1
_RECORD_FORMAT = 1
_DOWNLOAD = "eth80-download.archive"
_UPLOAD = "eth80-upload.archive"
_RECORD = "eth80-given.json"

_log = logging.getLogger(__name__)
_one_download_at_a_time = threading.Lock()
MAX_DOWNLOAD_BYTES = 1_000_000_000
TIMEOUT_SECONDS = 15


class GivenCopy(NamedTuple):
    """The copy that a user gave last. `stamp` names its prepared arrays in the cache."""

    path: Path
    stamp: str


def load_eth80(
    source: str | os.PathLike[str] | None = None, size: int = DEFAULT_SIZE, crop: str = "view"
) -> Dataset:
    """Load ETH-80: 3,280 colour views of 80 objects in 8 classes.

    The images do not come with tnviz. Without a `source`, the first of these that exists is used:

    1. The archive or folder that the environment variable `TNVIZ_ETH80` names.
    2. An earlier download in the cache.
    3. The copy that was last given to the app, or through `TNVIZ_ETH80`.

    If there is none, the set is downloaded into the cache.

    Parameters
    ----------
    source : str or path, optional
        An archive or a folder that holds the set.
    size : int
        The side of the images in pixels, up to 256.
    crop : {"view", "frame"}
        "view" crops each view to a square round its mask. "frame" keeps the whole picture.

    Returns
    -------
    Dataset
        The images. Its `groups` say which object each view shows.

    References
    ----------
    Leibe and Schiele (2003).

    Examples
    --------
    >>> tnviz.load_eth80().images.shape  # doctest: +SKIP
    (3280, 32, 32, 3)

    To name a copy of your own, give its path. A path that does not exist is refused:

    >>> try:
    ...     views = tnviz.load_eth80("eth80.zip", size=64)
    ... except tnviz.InputError:
    ...     print("There is no such file.")
    There is no such file.
    """
    size = whole_number("size", size, maximum=MAX_SIZE)
    crop = one_of("crop", crop, ("view", "frame"))
    if source is not None:
        prepared = _from_path(existing_path("source", source), size, crop)
    elif configured := os.environ.get("TNVIZ_ETH80"):
        path = existing_path("TNVIZ_ETH80", configured)
        prepared = _from_path(path, size, crop)
        _remember(path)
    else:
        with _one_download_at_a_time:
            prepared = _from_cache(size, crop) or _from_new_download(size, crop)
    return prepared.to_dataset(crop)


def eth80_if_present() -> Dataset | None:
    """Load ETH-80 as `load_eth80()` does, or give None if that would start a download."""
    if os.environ.get("TNVIZ_ETH80"):
        return load_eth80()
    prepared = _from_cache(DEFAULT_SIZE, "view")
    return prepared.to_dataset("view") if prepared else None


def eth80_from_upload(archive: io.BytesIO, name: str, *, keep: bool = False) -> Dataset:
    """Read the set from an uploaded archive. Only with `keep` is anything cached."""
    prepared = _read(archive, name, DEFAULT_SIZE, "view")
    if keep:
        forget_given_copy()
        path = cache_folder() / _UPLOAD
        if _store(path, archive):
            _store_arrays(_arrays_file(_stamp(path), DEFAULT_SIZE, "view"), prepared)
            _remember(path)
    return prepared.to_dataset("view")


def given_copy() -> GivenCopy | None:
    with suppress(OSError, KeyError, TypeError, ValueError):
        record = json.loads((cache_folder() / _RECORD).read_text(encoding="utf-8"))
        if record["format"] == _RECORD_FORMAT:
            return GivenCopy(Path(record["path"]), record["stamp"])
    return None


def forget_given_copy() -> None:
    """Remove the given copy from the cache. The user's own file or folder is left alone."""
    copy = given_copy()
    prepared = cache_folder().glob(f"eth80-{copy.stamp}-*.npz") if copy else ()
    for file in (*prepared, cache_folder() / _UPLOAD, cache_folder() / _RECORD):
        with suppress(OSError):
            file.unlink()


def _remember(path: Path) -> None:
    copy = GivenCopy(path, _stamp(path))
    if copy != given_copy():
        record = {"format": _RECORD_FORMAT, "path": str(path), "stamp": copy.stamp}
        _store(cache_folder() / _RECORD, io.BytesIO(json.dumps(record).encode()))


def _from_cache(size: int, crop: str) -> PreparedViews | None:
    with suppress(InputError):  # absent or damaged: a new download replaces it
        return _from_path(cache_folder() / _DOWNLOAD, size, crop, origin="download")
    copy = given_copy()
    if not copy:
        return None
    try:
        return _from_path(copy.path, size, crop)
    except (InputError, OSError):  # moved or deleted since
        return _load_arrays(_arrays_file(copy.stamp, size, crop))


def _read(source: Path | BinaryIO, name: str, size: int, crop: str) -> PreparedViews:
    return prepare(read_files(source, name, FILE_NAME.search), name, size, crop)


def _from_path(path: Path, size: int, crop: str, origin: str = "") -> PreparedViews:
    cached = _arrays_file(origin or _stamp(path), size, crop)
    prepared = _load_arrays(cached)
    if prepared is None:
        prepared = _read(path, str(path), size, crop)
        _store_arrays(cached, prepared)
    return prepared


def _stamp(path: Path) -> str:
    """Compute a digest that changes when the archive, or any ETH-80 file in the folder, does."""
    files = [path]
    if path.is_dir():
        names = (entry.path for entry in folder_entries(path) if entry.fetch)
        files = sorted(path / name for name in names if FILE_NAME.search(name))
    stats = []
    for file in files:
        stat = file.stat()
        stats.append((file.name, stat.st_size, stat.st_mtime_ns))
    return hashlib.sha256(repr((path.resolve(), stats)).encode()).hexdigest()[:16]


def _from_new_download(size: int, crop: str) -> PreparedViews:
    failures = []
    for url in SOURCES:
        try:
            archive = _download(url)
            _check_digest(archive, url)
            prepared = _read(archive, "the download", size, "view")
            _check_views(prepared)
        except InputError as error:
            failures.append(f"{url}: {error}")
            continue
        _store(cache_folder() / _DOWNLOAD, archive)  # kept to prepare other sizes and crops from
        if crop != "view":
            prepared = _read(archive, "the download", size, crop)
        _store_arrays(_arrays_file("download", size, crop), prepared)
        return prepared
    advice = (
        "Check your connection and try again. Or download either file yourself, and then upload "
        "it in the app or set TNVIZ_ETH80 to its path."
    )
    raise InputError("\n".join(["ETH-80 could not be downloaded.", *failures, advice]))


def _check_digest(archive: io.BytesIO, url: str) -> None:
    if url in SHA256 and hashlib.sha256(archive.getbuffer()).hexdigest() != SHA256[url]:
        raise InputError("the file's SHA-256 checksum differs from that of the published file.")


def _check_views(prepared: PreparedViews) -> None:
    """Check that views which were cropped to their masks are the whole set."""
    if not prepared.is_complete():
        raise InputError(f"it holds {len(prepared.names):,} of {VIEW_COUNT:,} views.")
    if uncropped := np.count_nonzero(~prepared.cropped):
        raise InputError(f"it lacks the masks of {uncropped:,} views.")


def _arrays_file(origin: str, size: int, crop: str) -> Path:
    return cache_folder() / f"eth80-{origin}-{size}-{crop}-v{_PREPARATION}.npz"


def _load_arrays(path: Path) -> PreparedViews | None:
    try:
        with path.open("rb") as file, np.load(file) as arrays:
            return PreparedViews(arrays["pixels"], arrays["names"], arrays["cropped"])
    except (OSError, EOFError, KeyError, ValueError, zipfile.BadZipFile):
        return None


def _store_arrays(path: Path, prepared: PreparedViews) -> None:
    content = io.BytesIO()
    np.savez(content, pixels=prepared.pixels, names=prepared.names, cropped=prepared.cropped)
    _store(path, content)


def _store(path: Path, content: io.BytesIO) -> bool:
    """Write a file atomically, and tell whether that worked. A failure only costs time later."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
            draft = Path(scratch, path.name)
            draft.write_bytes(content.getbuffer())
            draft.replace(path)
    except OSError as error:
        _log.warning("ETH-80 was not cached (%s). Set TNVIZ_CACHE to a writable folder.", error)
        return False
    return True


@dataclass
class _ProgressBar:
    """A progress bar as pooch expects it. `total` is 0 if the server does not give it."""

    host: str
    received: io.BytesIO
    total: int = 0

    def update(self, _chunk_size: int) -> None:
        done = self.received.tell()
        if max(done, self.total) > MAX_DOWNLOAD_BYTES:
            limit = MAX_DOWNLOAD_BYTES // 10**6
            raise InputError(f"the file is larger than the limit of {limit:,} MB.")
        of_total = f" of {self.total / 1e6:.0f}" if self.total else ""
        share = min(done / self.total, 1) if self.total else None
        report(f"Downloading from {self.host}: {done / 1e6:.0f}{of_total} MB", share)

    def reset(self) -> None:
        """Do nothing, as there is nothing to redraw."""

    def close(self) -> None:
        """Do nothing, as there is nothing to release."""


def _download(url: str) -> io.BytesIO:
    """Download a file into memory, so that a failure leaves nothing on disk."""
    host = urlsplit(url).netloc
    received = io.BytesIO()
    report(f"Contacting {host}")
    progress = _ProgressBar(host, received)
    fetch = pooch.HTTPDownloader(progressbar=progress, chunk_size=2**19, timeout=TIMEOUT_SECONDS)
    try:
        fetch(url, received, None)
    except OSError as error:  # the base class of all errors from requests
        response = getattr(error, "response", None)
        if response is not None:
            raise InputError(f"the server answered with error {response.status_code}.") from error
        raise InputError("the connection failed or broke off.") from error
    return received
