import gc
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version

import numpy as np
import pytest
from packaging.utils import canonicalize_name

from tests.support import as_folder
from tnviz import InputError
from tnviz.app.runtime import cache, disk_cache
from tnviz.app.runtime.cache import Private, cached, serving

calls = []


@cached
def doubled(x):
    calls.append(1)
    start = time.thread_time()
    while time.thread_time() - start < 0.002:  # quicker work is not worth a file
        pass
    return 2 * x


@pytest.fixture(autouse=True)
def _fresh(empty_cache, disk_cache_on):
    calls.clear()


@pytest.fixture
def files(tmp_path):
    return lambda pattern="*": [path for path in tmp_path.rglob(pattern) if path.is_file()]


def after_a_restart(x):
    cache.RESULTS.clear()
    with serving():
        return doubled(x)


def test_a_result_outlasts_a_restart_and_is_found_by_contents():
    for start in (0, 0, 1, 0, 1):
        assert list(after_a_restart(np.arange(start, 3))) == list(range(2 * start, 6, 2))
    assert len(calls) == 2
    cache.RESULTS.clear()
    with serving():
        assert list(doubled.known(np.arange(3))) == [0, 2, 4]


def test_new_code_does_not_meet_old_results(monkeypatch):
    after_a_restart(1)
    monkeypatch.setattr(disk_cache, "_code_version", lambda: "another")
    after_a_restart(1)
    assert len(calls) == 2


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:-9],
        lambda data: data[:4000] + bytes([data[4000] ^ 1]) + data[4001:],
    ],
)
def test_a_damaged_file_costs_one_computation(files, damage):
    after_a_restart(x := np.arange(10_000.0))
    (file,) = files("*.val")
    file.write_bytes(damage(file.read_bytes()))
    assert all(np.array_equal(after_a_restart(x), 2 * x) for _ in range(2))
    assert len(calls) == 2


@pytest.mark.parametrize("harm", ["damaged", "deleted"])
def test_the_store_starts_afresh_once_its_index_is_harmed(files, tmp_path, harm):
    def in_a_new_run():
        with ThreadPoolExecutor(1) as pool:  # each run of a page has a thread of its own
            return pool.submit(after_a_restart, 1).result()

    in_a_new_run()
    if harm == "deleted":
        shutil.rmtree(tmp_path / "cache")
    for file in files():
        file.write_bytes(b"nonsense" * 1000)
    assert [in_a_new_run() for _ in range(3)] == [2, 2, 2]
    assert len(calls) == 2


def test_a_folder_that_cannot_be_made_costs_only_time(tmp_path):
    (tmp_path / "cache").write_text("a file")
    assert after_a_restart(1) == after_a_restart(1) == 2


def test_a_full_disk_leaves_no_file(files):
    resource = pytest.importorskip("resource")
    after_a_restart(1)
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, usual[1]))  # a longer write then fails
    try:
        result = after_a_restart(np.arange(10_000))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert result[-1] == 19_998
    assert files() == []


@pytest.mark.parametrize("library", ["numpy", "tensorly", "opt_einsum", "ziamath"])
def test_an_upgraded_library_does_not_meet_old_results(library, monkeypatch):
    def upgraded(name):
        return "99" if canonicalize_name(name) == canonicalize_name(library) else version(name)

    after_a_restart(1)
    monkeypatch.setattr(disk_cache, "_code_version", disk_cache._code_version.__wrapped__)
    monkeypatch.setattr(disk_cache, "version", upgraded)
    after_a_restart(1)
    assert len(calls) == 2


def test_the_folder_keeps_to_its_budget_and_keeps_what_is_in_use(files, monkeypatch, tmp_path):
    (marks := tmp_path / "cache/marks.xlsx").parent.mkdir(parents=True)
    marks.write_text("not ours")
    monkeypatch.setenv("TNVIZ_DISK_MB", "1")
    for value in range(1, 40):
        after_a_restart(np.full(10_000, value))
        after_a_restart(np.full(10_000, 0))
        assert sum(file.stat().st_size for file in files("*.val")) <= 10**6
    assert len(calls) == 40
    assert marks.exists()


def test_the_results_of_an_earlier_release_are_deleted_and_nothing_else(tmp_path):
    earlier = as_folder({"0a1b.tnviz-v1": b"old", "notes.txt": b"mine"}, tmp_path / "cache/results")
    after_a_restart(1)
    assert [file.name for file in earlier.iterdir()] == ["notes.txt"]


def test_a_budget_of_zero_writes_nothing(files, monkeypatch):
    monkeypatch.setenv("TNVIZ_DISK_MB", "0")
    after_a_restart(1)
    assert not files()
    monkeypatch.setenv("TNVIZ_DISK_MB", "1 GB")
    with pytest.raises(InputError, match="TNVIZ_DISK_MB is '1 GB'"):
        after_a_restart(1)


def test_a_visitors_own_results_stay_off_the_disk_and_end_with_them():
    with serving(owner := Private()):
        doubled(1)
    cache.forget_ended()
    assert doubled.known(1) == 2
    assert len(disk_cache._current_store()) == 0
    del owner
    gc.collect()
    assert cache.forget_ended()
    assert doubled.known(1) is None


def test_what_a_callback_or_a_download_computes_stays_off_the_disk_and_is_soon_forgotten():
    with serving():
        doubled(1)
    assert (doubled(1), doubled(2), doubled(2)) == (2, 4, 4)
    assert len(calls) == 2
    cache.forget_ended()
    assert len(cache.RESULTS) == len(disk_cache._current_store()) == 1
    assert doubled.known(2) is None
