"""Shares finished work between reruns and visitors."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import wraps
from operator import attrgetter
from typing import ParamSpec, TypeVar, cast

import streamlit as st

from tnviz.data.dataset import Dataset
from tnviz.data.tensors import NamedTensor
from tnviz.progress import listening

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def cached(
    entries: int, activity: str | None = None
) -> Callable[[Callable[Arguments, Result]], Callable[Arguments, Result]]:
    """Keep the last `entries` results. All visitors get the same object, not a copy.

    Slow work shows `activity` beside a spinner, and gives way when its visitor moves a control.
    """

    def decorate(work: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
        @wraps(work)
        def yielding(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
            with giving_way():
                return work(*args, **kwargs)

        remember = st.cache_resource(
            max_entries=entries,
            show_spinner=activity or False,
            show_time=True,
            hash_funcs=dict.fromkeys((Dataset, NamedTensor), attrgetter("fingerprint")),
        )
        return cast(Callable[Arguments, Result], remember(yielding))

    return decorate


def giving_way() -> AbstractContextManager[None]:
    """Within it, long work stops when its visitor moves a control."""
    return listening(_give_way)


def _give_way(_activity: str, _share: float | None) -> None:
    # Streamlit stops an outdated run at its next read of the session's state. Cached work cannot
    # draw a progress bar, which would do the same.
    st.session_state.get("page")
