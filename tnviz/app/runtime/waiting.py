"""How every page waits for its work."""

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import islice
from time import perf_counter

import streamlit as st

from tnviz._support.errors import InputError
from tnviz._support.progress import listening
from tnviz.app.runtime import kept_uploads, turns
from tnviz.app.runtime.cache import serving
from tnviz.app.runtime.internals import Container, stop_if_outdated
from tnviz.app.widgets.display import show_error

_SECONDS_BETWEEN_PAINTS = 0.25
_SECONDS_BEFORE_A_NOTICE = 0.7
_JOBS_AT_ONCE = min(turns.CORES, 4)  # more could push each other's results out of the cache
_waiting: ContextVar[turns.Waiting] = ContextVar("tnviz_waiting")


@contextmanager
def working() -> Iterator[None]:
    """Run a page's work in its turn, with a timer, and stop it if the visitor moves on."""
    place = st.container(key="waiting", gap="xsmall")
    notice = place.empty()
    waiting_since = math.inf
    is_shown = False

    def waiting(must_wait: bool) -> None:
        nonlocal waiting_since, is_shown
        stop_if_outdated()
        now = perf_counter()
        waiting_since = min(waiting_since, now) if must_wait else math.inf
        if not is_shown and now - waiting_since > _SECONDS_BEFORE_A_NOTICE:
            is_shown = True
            notice.markdown(
                "The server is busy, so your work takes turns with other visitors' work."
            )

    _waiting.set(waiting)
    with (
        place.spinner("Computing", show_time=True),
        serving(kept_uploads.owner()),
        turns.in_turn(waiting),
    ):
        yield


def run_next(
    pending: Iterable[Callable[[], object]], failure: Container, *, is_urgent: bool = False
) -> None:
    """Run a few jobs and rerun the page, whose charts then update in place. Call it last.

    They run on the pool, unless the first one `is_urgent`, as the page is empty without it. If a
    job fails, its message is shown in `failure`.
    """
    jobs = iter(pending)
    try:
        if is_urgent:
            next(jobs)()
        else:
            _run_until_the_next_paint(jobs)
    except InputError as error:
        with failure:
            show_error(error)
    else:
        st.rerun()


def _run_until_the_next_paint(jobs: Iterator[Callable[[], object]]) -> None:
    deadline = perf_counter() + _SECONDS_BETWEEN_PAINTS
    while batch := list(islice(jobs, _JOBS_AT_ONCE)):
        turns.run_in_background(batch, _waiting.get())
        if perf_counter() >= deadline:
            return


@contextmanager
def progress_bar() -> Iterator[None]:
    """Show a bar with the progress that the enclosed work reports."""
    bar = st.empty()
    painted = 0.0
    done = 0.0
    text = ""

    def show(activity: str, share: float | None) -> None:
        nonlocal painted, done, text
        if share is not None or not done:  # a step within counted work keeps the count
            done = share or 0.0
            text = activity
        if perf_counter() - painted > _SECONDS_BETWEEN_PAINTS:
            bar.progress(done, text)
            painted = perf_counter()

    try:
        with listening(show):
            yield
    finally:
        bar.empty()
