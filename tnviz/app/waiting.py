"""How every page waits for its work."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from time import perf_counter

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from tnviz.app.display import show_error
from tnviz.errors import InputError
from tnviz.progress import listening

_SECONDS_BETWEEN_PAINTS = 0.25


@contextmanager
def working() -> Iterator[None]:
    """Show a timer during slow work, and stop the work if the visitor moves a control or leaves."""
    with (
        st.container(key="waiting").spinner("Computing", show_time=True),
        listening(_stop_if_outdated),
    ):
        yield


def run_next(pending: Iterable[Callable[[], object]], failure: DeltaGenerator) -> None:
    """Run a few jobs and rerun the page, whose charts then update in place. Call it last.

    If a job fails, its message is shown in `failure`.
    """
    start = perf_counter()
    try:
        for job in pending:
            job()
            if perf_counter() - start > _SECONDS_BETWEEN_PAINTS:
                break
    except InputError as error:
        with failure:
            show_error(error)
    else:
        st.rerun()


@contextmanager
def progress_bar() -> Iterator[None]:
    """Show a bar with the progress that the enclosed work reports."""
    bar = st.empty()
    painted, latest = 0.0, (0.0, "")

    def show(activity: str, share: float | None) -> None:
        nonlocal painted, latest
        if share is not None or not latest[0]:  # a step within counted work keeps the count
            latest = share or 0.0, activity
        if perf_counter() - painted > _SECONDS_BETWEEN_PAINTS:
            bar.progress(*latest)
            painted = perf_counter()

    try:
        with listening(show):
            yield
    finally:
        bar.empty()


def _stop_if_outdated(_activity: str, _share: float | None) -> None:
    # Streamlit stops an outdated run at its next read of the session's state.
    st.session_state.get("page")
