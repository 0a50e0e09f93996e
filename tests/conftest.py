import os
from pathlib import Path

import pytest
import xarray
from scipy.io import loadmat

import tnviz
from tests.browser.fixtures import app, browser, page  # noqa: F401
from tests.support import missing
from tnviz.app.runtime import cache
from tnviz.data import eth80 as eth80_module

_ETH80 = os.environ.get("TNVIZ_ETH80", "")
_FILES = os.environ.get("TNVIZ_TEST_FILES", "")


def pytest_collection_modifyitems(items):
    """Put the browser's tests first, and in either group the slow ones first.

    Each worker starts with one stretch of this list, and an idle one takes over from the end of
    another's. So the run ends on short tests, and few workers have to start a browser and an app.
    """

    def place(item):
        needs_no_browser = "browser" not in item.fixturenames
        is_quick = not item.get_closest_marker("slow")
        return needs_no_browser, is_quick

    items.sort(key=place)
    # Together they take several minutes, so `make test` leaves them to `make test-all`.
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker("slow")


@pytest.fixture(autouse=True)
def _offline_with_an_empty_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("TNVIZ_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("TNVIZ_DISK_MB", "0")  # no later test would read what this one stores
    monkeypatch.delenv("TNVIZ_ETH80", raising=False)
    monkeypatch.setattr(eth80_module, "SOURCES", ())


@pytest.fixture
def disk_cache_on(monkeypatch):
    monkeypatch.delenv("TNVIZ_DISK_MB")


@pytest.fixture
def empty_cache():
    """Empties the app's cache in memory. Call it to empty it again, as a restart would."""
    cache.forget_ended()
    cache.RESULTS.clear()
    return cache.RESULTS.clear


@pytest.fixture(scope="session")
def orl():
    return tnviz.load_orl()


@pytest.fixture(scope="session")
def shapes():
    return tnviz.load_shapes()


@pytest.fixture(scope="session")
def eth80_path():
    if not _ETH80 or not Path(_ETH80).exists():
        missing("needs ETH-80: set TNVIZ_ETH80 to an archive or folder of it")
    return Path(_ETH80).resolve()


@pytest.fixture(scope="session")
def real_files():
    """The folder of files that users really bring, which are not ours to bundle."""
    if not _FILES or not Path(_FILES).is_dir():
        missing("needs claus.mat and other real files: set TNVIZ_TEST_FILES to their folder")
    return Path(_FILES)


@pytest.fixture(scope="session")
def nway_tensor(real_files):
    return lambda name: loadmat(real_files / f"{name}.mat")["X"]


@pytest.fixture(scope="session")
def measured(real_files):
    """Gives claus.mat or sugar.mat with its wavelengths, read without our own reader."""

    def read(name):
        file = loadmat(real_files / f"{name}.mat")
        axes = {"emission": file["EmAx"][0], "excitation": file["ExAx"][0]}
        coords = {dim: (dim, values, {"units": "nm"}) for dim, values in axes.items()}
        return xarray.DataArray(file["X"], coords, ("sample", *axes))

    return read


@pytest.fixture(scope="session")
def eth80(eth80_path, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TNVIZ_CACHE", str(tmp_path_factory.mktemp("cache")))
        return tnviz.load_eth80(eth80_path)
