import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from tnviz import InputError
from tnviz._support.fingerprints import contents
from tnviz.app.runtime import budgets, cache
from tnviz.app.runtime.cache import cached


def zeros(size):
    return np.zeros(size, np.uint8)


@pytest.fixture(autouse=True)
def _one_megabyte(monkeypatch, empty_cache):
    monkeypatch.setattr(cache.RESULTS, "_Cache__maxsize", 10**6)


def test_the_cache_keeps_to_its_budget_and_a_huge_result_does_not_empty_it():
    kept = cached(zeros)
    sizes = (400_000, 400_001, 400_002, 2_000_000)

    def held():
        return [size for size in sizes if kept.known(size) is not None]

    for size in sizes[:3]:
        kept(size)
    assert held() == [400_001, 400_002]
    kept(2_000_000)
    assert held() == [400_002, 2_000_000]


def test_tiny_results_are_bounded_too():
    kept = cached(abs)
    assert [kept(n) for n in range(2000)] == list(range(2000))
    assert (kept.known(0), kept.known(1999)) == (None, 1999)


def test_functions_share_one_budget_but_not_their_results():
    first, second = cached(zeros), cached(lambda size: zeros(size) + 1)
    assert (first(400_000)[0], second(400_000)[0]) == (0, 1)
    second(400_001)
    assert first.known(400_000) is None


def test_two_wrappers_of_one_function_share_their_results():
    assert cached(zeros)(3) is cached(zeros)(3)


def test_a_lecturer_sets_the_budget():
    script = "from tnviz.app.runtime.cache import RESULTS; print(RESULTS.maxsize)"
    environment = {**os.environ, "TNVIZ_MEMORY_MB": "300"}
    assert int(subprocess.check_output([sys.executable, "-c", script], env=environment)) == 3e8


@pytest.mark.parametrize("text", ["1 GB", "-5", "199", "2e3"])
def test_a_senseless_budget_is_refused(monkeypatch, text):
    monkeypatch.setenv("TNVIZ_MEMORY_MB", text)
    with pytest.raises(InputError, match=f"TNVIZ_MEMORY_MB is '{text}'"):
        budgets.memory_bytes()


def test_arrays_count_by_their_contents_wherever_they_stand():
    total = cached(lambda parts: object())
    seen = total(parts={"a": [zeros(3)]})
    assert total(parts={"a": [zeros(3)]}) is seen
    for other in ({"a": [zeros(3) + 1]}, {"b": [zeros(3)]}, {"a": [zeros((3, 1))]}):
        assert total(parts=other) is not seen


@pytest.mark.parametrize("first_gives_up", [False, True])
def test_work_that_thirty_ask_for_at_once_is_done_once(first_gives_up):
    calls = []
    asking = threading.Semaphore(0)

    @cached
    def work():
        calls.append(1)
        if len(calls) == 1:
            assert all(asking.acquire(timeout=60) for _ in range(30))
            if first_gives_up:
                raise InterruptedError
        return object()

    def ask():
        asking.release()
        return work()

    with ThreadPoolExecutor(30) as pool:
        answers = [pool.submit(ask) for _ in range(30)]
    results = [answer.result() for answer in answers if not answer.exception()]
    assert len(results) == 30 - first_gives_up
    assert len(set(results)) == 1
    assert len(calls) == 1 + first_gives_up


def test_dates_make_a_key():
    days = np.array(["2024-01-01", "2024-01-02"], "M8[ns]")
    assert contents(days) == contents(days.copy()) != contents(days[::-1])
