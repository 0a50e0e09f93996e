import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from tnviz import InputError
from tnviz._support.progress import report
from tnviz.app.runtime import turns
from tnviz.app.runtime.cache import cached
from tnviz.scripts.calls import Call


@pytest.fixture(autouse=True)
def _one_core(monkeypatch):
    monkeypatch.setattr(turns, "CORES", 1)
    monkeypatch.setattr(turns, "_SILENCE", 600)


def must_wait(turn):
    def say(answer):
        raise InterruptedError(answer)

    with pytest.raises(InterruptedError) as told:
        turn.take(say)
    return told.value.args[0]


def test_a_newcomer_goes_before_long_work_and_background_work_takes_turns(monkeypatch):
    used = [0.0]
    monkeypatch.setattr(turns.time, "thread_time", lambda: used[0])
    first, second = (turns.Turn(is_background=True) for _ in range(2))
    monkeypatch.setattr(turns, "_turns", {first: 1, second: 2})
    assert (must_wait(first), must_wait(second)) == (False, True)
    used[0] = 0.6
    assert must_wait(first)

    turns._turns[long := turns.Turn()] = 3
    used[0] = 2
    assert (must_wait(long), must_wait(first), must_wait(second)) == (False, True, True)
    turns._turns[newcomer := turns.Turn()] = 4
    assert (must_wait(newcomer), must_wait(long)) == (False, True)


def test_work_that_has_gone_silent_holds_nobody_up(monkeypatch):
    silent, later = turns.Turn(), turns.Turn()
    monkeypatch.setattr(turns, "_turns", {silent: 1, later: 2})
    assert must_wait(later)
    silent.seen -= 601
    assert not must_wait(later)


def test_those_who_wait_for_a_result_do_not_hold_up_the_one_who_computes_it():
    has_begun, was_asked = threading.Event(), threading.Event()

    @cached
    def shared():
        has_begun.set()
        assert was_asked.wait(60)
        report("Fitting")
        return 1

    def visit(is_background):
        with turns.in_turn(bool, is_background=is_background):
            if not is_background:
                was_asked.set()
            return shared()

    with ThreadPoolExecutor(2) as pool:
        first = pool.submit(visit, True)
        assert has_begun.wait(60)
        assert pool.submit(visit, False).result(60) == first.result() == 1


def test_a_queued_visitor_is_told_so_and_abandoned_jobs_stop_or_never_start(monkeypatch):
    monkeypatch.setattr(turns, "_POOL", pool := ThreadPoolExecutor(1))
    has_begun, has_left, ran = threading.Event(), threading.Event(), []

    def endless():
        has_begun.set()
        while True:
            report("Fitting")

    def visit(job, is_leaving):
        def waiting(is_queued):
            if is_leaving(is_queued):
                raise InterruptedError

        with suppress(InterruptedError):
            turns.run_in_background([job], waiting)

    first = threading.Thread(target=visit, args=(endless, lambda _: has_left.is_set()))
    first.start()
    assert has_begun.wait(60)
    visit(lambda: ran.append(1), lambda is_queued: is_queued)
    has_left.set()
    assert pool.submit(lambda: ran).result(60) == []


def test_a_jobs_error_reaches_its_page():
    def refuse():
        raise InputError("Too few images.")

    with pytest.raises(InputError, match="Too few images"):
        turns.run_in_background([int, refuse], bool)


def test_one_visitors_long_call_does_not_hold_up_anothers():
    has_begun = threading.Event()
    may_end = threading.Event()

    def long_fit():
        has_begun.set()
        return may_end.wait(10)

    with ThreadPoolExecutor(1) as pool:
        was_overtaken = pool.submit(lambda: Call(long_fit).value)
        has_begun.wait()
        assert Call(abs, -1).value == 1
        may_end.set()
        assert was_overtaken.result()
