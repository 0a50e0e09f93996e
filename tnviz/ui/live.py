"""Runs jobs a few at a time, rerunning the page in between.

The charts then update in place, and a moved control takes over at once.
"""

from collections.abc import Callable, Iterable
from time import perf_counter

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from tnviz.errors import InputError
from tnviz.ui.caching import giving_way
from tnviz.ui.display import mistake

_SECONDS_BETWEEN_PAINTS = 0.25


def run_next(pending: Iterable[Callable[[], object]], status: DeltaGenerator) -> None:
    """Call it last. `status` is an `st.empty` that shows a timer, or why a job failed."""
    start = perf_counter()
    try:
        with status, st.spinner("Fitting", show_time=True), giving_way():
            for job in pending:
                job()
                if perf_counter() - start > _SECONDS_BETWEEN_PAINTS:
                    break
    except InputError as error:
        with status:
            mistake(error)
    else:
        st.rerun()
