"""Helpers that several test modules share."""

import io
import multiprocessing
import os
import tarfile
import threading
import tracemalloc
import zipfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
import xarray
from PIL import Image

from tnviz.data.eth80_views import CLASSES


def missing(reason):
    """Skip for want of something on this machine, except in CI, which must have it."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def distance(expected, actual):
    return np.linalg.norm(expected - actual) / np.linalg.norm(expected)


def png(pixels):
    file = io.BytesIO()
    Image.fromarray(np.asarray(pixels, np.uint8)).save(file, "PNG")
    return file.getvalue()


def encoded(image, format, **options):
    file = io.BytesIO()
    image.save(file, format, **options)
    return file.getvalue()


def npz(**arrays):
    file = io.BytesIO()
    np.savez_compressed(file, **arrays)
    return file.getvalue()


BACKDROP = (0, 0, 200)


def class_colour(label):
    return (250 - 30 * label, 20 + 30 * label, 0)


@cache
def _view_and_mask(label):
    """A square in the class's colour, off centre on a blue ground."""
    view, mask = np.full((16, 16, 3), BACKDROP), np.zeros((16, 16, 3))
    view[2:10, 6:14], mask[2:10, 6:14] = class_colour(label), 255
    return png(view), png(mask)


def mock_eth80(classes=8, objects=10, views=41, layout="publisher", masks=True):
    """Paths and contents of a stand-in for ETH-80, in the layout of either edition."""
    files = {"README.md": b"Not an image."}
    for label, name in enumerate(CLASSES[:classes]):
        view, mask = _view_and_mask(label)
        for number in range(1, objects + 1):
            stem = f"{name}{number * 2}"  # the real numbers have gaps too
            folder = f"eth80/{stem}" if layout == "publisher" else f"ETH-80/{label + 1}/{number}"
            for angle in range(views):
                files[f"{folder}/{stem}-000-{angle:03}.png"] = view
                if masks:
                    files[f"{folder}/maps/{stem}-000-{angle:03}-map.png"] = mask
    return files


def as_zip(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for path, data in files.items():
            archive.writestr(path, data)
    return content.getvalue()


def as_tgz(files):
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w:gz") as archive:
        for path, data in files.items():
            entry = tarfile.TarInfo(path)
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return content.getvalue()


def as_folder(files, root):
    for path, data in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(data)
    return root


@cache
def whole_mock_archive():
    return as_zip(mock_eth80())


@contextmanager
def serving(files):
    """A loopback server's address and the paths asked of it. "/cut" breaks off half way."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            if self.path not in files:
                return self.send_error(404)
            content = files[self.path]
            self.send_response(200)
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(content[: len(content) // 2] if self.path == "/cut" else content)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", asked
        finally:
            server.shutdown()


def labelled(values):
    """Label an array of order 3 as fluorescence, with uneven, unsigned wavelengths."""
    samples, emissions, excitations = values.shape
    coords = {
        "sample": [f"mix{n + 1}" for n in range(samples)],
        "group": ("sample", [f"day {n % 2}" for n in range(samples)]),
        "emission": ("emission", 300 + np.arange(emissions, dtype="u2") ** 2, {"units": "nm"}),
        "excitation": ("excitation", 290.5 - 10 * np.arange(excitations), {"units": "nm"}),
    }
    return xarray.DataArray(values, coords, ("sample", "emission", "excitation"))


def peak_memory(function):
    """The most bytes that a module's function holds at once, after a call for its imports.

    It runs in a new process, since tracemalloc would also count the threads of earlier tests.
    """
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_traced_peak, function).result()


def _traced_peak(function):
    function()
    tracemalloc.start()
    function()
    return tracemalloc.get_traced_memory()[1]
