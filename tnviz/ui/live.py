"""Runs trials a few at a time, rerunning the page in between.

The charts then update in place, and a moved control takes over at once.
"""

from collections.abc import Callable, Iterable
from time import perf_counter

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from tnviz.data.dataset import Dataset
from tnviz.errors import InputError
from tnviz.experiments.trials import Outcome, Trial, evaluate
from tnviz.ui.caching import giving_way
from tnviz.ui.display import mistake

_SECONDS_BETWEEN_PAINTS = 0.25


def run_next(
    dataset: Dataset,
    pending: Iterable[Trial],
    status: DeltaGenerator,
    keep: Callable[[Outcome], object] = lambda _outcome: None,
) -> None:
    """Call it last. `status` is an `st.empty` that shows a timer, or why a trial failed."""
    start = perf_counter()
    try:
        with status, st.spinner("Fitting", show_time=True), giving_way():
            for trial in pending:
                keep(evaluate(dataset, trial))
                if perf_counter() - start > _SECONDS_BETWEEN_PAINTS:
                    break
    except InputError as error:
        with status:
            mistake(error)
    else:
        st.rerun()
