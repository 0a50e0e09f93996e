"""Finds ETH-80: in a given copy, in the cache or by download."""

import hashlib
import io
import logging
import os
import tempfile
import threading
import zipfile
from pathlib import Path
from typing import BinaryIO

import numpy as np

from tnviz.checks import one_of, whole_number
from tnviz.data.archives import existing_path, read_files
from tnviz.data.dataset import Dataset
from tnviz.data.download import download
from tnviz.data.eth80_views import DEFAULT_SIZE, FILE_NAME, VIEW_COUNT, Prepared, prepare
from tnviz.errors import InputError
from tnviz.paths import cache_folder

SOURCES: tuple[str, ...] = (
    "http://datasets.d2.mpi-inf.mpg.de/eth80/eth80-cropped-close128.tgz",
    "https://github.com/chenchkx/ETH-80/archive/9243466b9ca5f15765c88fdaf17c4f10c15a8574.zip",
)
MAX_SIZE = 256
# Part of each cached file's name: raise it when the same source would be prepared differently.
_PREPARATION = 1

_log = logging.getLogger(__name__)
_one_download_at_a_time = threading.Lock()


def load_eth80(
    source: str | os.PathLike[str] | None = None, size: int = DEFAULT_SIZE, crop: str = "view"
) -> Dataset:
    """ETH-80: 3,280 colour views of 80 objects in 8 classes.

    Args:
        source: an archive or folder of the set. Without it, the one that `TNVIZ_ETH80` names;
            without that, the cache; and last, a download.
        size: the side of the images in pixels.
        crop: "view" crops each view to a square round its mask; "frame" keeps the whole picture.
    """
    size = whole_number("size", size, most=MAX_SIZE)
    crop = one_of("crop", crop, ("view", "frame"))
    if source is not None:
        prepared = _from_path(existing_path("source", source), size, crop)
    elif configured := os.environ.get("TNVIZ_ETH80"):
        prepared = _from_path(existing_path("TNVIZ_ETH80", configured), size, crop)
    else:
        with _one_download_at_a_time:
            prepared = _from_earlier_download(size, crop) or _from_new_download(size, crop)
    return prepared.to_dataset(crop)


def eth80_if_present() -> Dataset | None:
    """What `load_eth80()` gives, or None where that would start a download."""
    if os.environ.get("TNVIZ_ETH80"):
        return load_eth80()
    prepared = _from_earlier_download(DEFAULT_SIZE, "view")
    return prepared.to_dataset("view") if prepared else None


def eth80_from_upload(archive: BinaryIO, name: str) -> Dataset:
    """The set in an open archive. Nothing is cached: an upload belongs to its sender alone."""
    return _read(archive, name, DEFAULT_SIZE, "view").to_dataset("view")


def _read(source: Path | BinaryIO, name: str, size: int, crop: str) -> Prepared:
    return prepare(read_files(source, name, FILE_NAME.search), name, size, crop)


def _from_path(path: Path, size: int, crop: str) -> Prepared:
    cached = _arrays_file(_stamp(path), size, crop)
    prepared = _load_arrays(cached)
    if prepared is None:
        prepared = _read(path, str(path), size, crop)
        _store_arrays(cached, prepared)
    return prepared


def _stamp(path: Path) -> str:
    """A digest that changes when the archive, or any ETH-80 file in the folder, does."""
    files = [path]
    if path.is_dir():
        files = sorted(f for f in path.rglob("*") if FILE_NAME.search(f.name) and f.is_file())
    stats = [(file.name, (stat := file.stat()).st_size, stat.st_mtime_ns) for file in files]
    return hashlib.sha256(repr((path.resolve(), stats)).encode()).hexdigest()[:16]


def _from_earlier_download(size: int, crop: str) -> Prepared | None:
    cached = _arrays_file("download", size, crop)
    prepared = _load_arrays(cached)
    if prepared is None:
        try:
            prepared = _read(_archive_file(), "The cached archive", size, crop)
        except InputError:  # absent or damaged: a new download replaces it
            return None
        _store_arrays(cached, prepared)
    return prepared


def _from_new_download(size: int, crop: str) -> Prepared:
    failures = []
    for url in SOURCES:
        try:
            archive = download(url)
            prepared = _read(archive, "the download", size, crop)
            # No hash is dependable: GitHub's zip bytes vary and the publisher states none.
            if not prepared.is_complete():
                raise InputError(f"it holds {len(prepared.names):,} of {VIEW_COUNT:,} views.")
        except InputError as error:
            failures.append(f"{url}: {error}")
            continue
        _store(_archive_file(), archive)  # kept to prepare other sizes and crops from
        _store_arrays(_arrays_file("download", size, crop), prepared)
        return prepared
    advice = (
        "Check your connection and try again, or fetch either file another way and give it to "
        "tnviz: upload it in the app, or set TNVIZ_ETH80 to its path."
    )
    raise InputError("\n".join(["ETH-80 could not be downloaded.", *failures, advice]))


def _archive_file() -> Path:
    return cache_folder() / "eth80-download.archive"


def _arrays_file(origin: str, size: int, crop: str) -> Path:
    return cache_folder() / f"eth80-{origin}-{size}-{crop}-v{_PREPARATION}.npz"


def _load_arrays(path: Path) -> Prepared | None:
    try:
        with path.open("rb") as file, np.load(file) as arrays:
            return Prepared(arrays["pixels"], arrays["names"], arrays["cropped"])
    except (OSError, EOFError, KeyError, ValueError, zipfile.BadZipFile):
        return None


def _store_arrays(path: Path, prepared: Prepared) -> None:
    content = io.BytesIO()
    np.savez(content, pixels=prepared.pixels, names=prepared.names, cropped=prepared.cropped)
    _store(path, content)


def _store(path: Path, content: io.BytesIO) -> None:
    """Write the whole file or none of it. A cache that cannot be written only costs time."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
            draft = Path(scratch, path.name)
            draft.write_bytes(content.getbuffer())
            draft.replace(path)
    except OSError as error:
        _log.warning("ETH-80 was not cached (%s). Set TNVIZ_CACHE to a writable folder.", error)
