"""Controls whose values live in the page's address, so that a link reproduces the view.

A key is a link parameter, and a choice's label is its value there: saved links depend on both.
"""

from collections.abc import Mapping, Sequence
from typing import TypeVar

import streamlit as st

from tnviz.features.ranks import Rank

Option = TypeVar("Option")

MOST_SEED = 9999


def slider(
    key: str, label: str, default: int, least: int, most: int, meaning: str, step: int = 1
) -> int:
    """A whole number. Where there is no choice, no control is shown."""
    if most <= least:
        return least
    default = min(default, most)
    return st.slider(label, least, most, default, step, key=key, help=meaning, bind="query-params")


def rank_sliders(ranks: Sequence[Rank], image_shape: Sequence[int]) -> tuple[int, ...]:
    return tuple(
        slider(rank.name, rank.label, rank.default, 1, rank.limit(image_shape), rank.meaning)
        for rank in ranks
    )


def switch(
    key: str, label: str, options: Mapping[Option, str], default: Option, meaning: str | None = None
) -> Option:
    """One of a few options, all in view."""
    return st.segmented_control(
        label,
        list(options),
        default=default,
        required=True,
        format_func=options.__getitem__,
        key=key,
        help=meaning,
        width="stretch",
        bind="query-params",
    )


def menu(
    key: str, label: str, options: Mapping[Option, str], default: Option, meaning: str | None = None
) -> Option:
    """One of many options."""
    # Another data set may bring another default, or other options. Streamlit would keep the old
    # value, which the address then fails to reproduce.
    old_default = st.session_state.get(f"default of {key}", default)
    value = st.session_state.get(key, old_default)
    if value not in options or value == old_default != default:
        st.session_state[key] = default
    st.session_state[f"default of {key}"] = default
    return st.selectbox(
        label,
        list(options),
        list(options).index(default),
        format_func=options.__getitem__,
        key=key,
        help=meaning,
        bind="query-params",
    )


def seed(meaning: str) -> int:
    return st.number_input("Seed", 0, MOST_SEED, 0, key="seed", help=meaning, bind="query-params")


def position_in_address(key: str, offered: Sequence[int], default: int = 0) -> int:
    """Where in `offered` the value of a link parameter is, if it is there."""
    values, wanted = [str(value) for value in offered], st.query_params.get(key)
    return values.index(wanted) if wanted in values else default


def choose_image(index: int) -> None:
    st.query_params["image"] = str(index)
