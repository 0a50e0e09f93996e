"""Controls that show a value which is kept elsewhere, and report a change of it."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st


def bound(key: str, value: object, on_change: Callable[[Any], object]) -> dict[str, Any]:
    """Give the arguments with which a widget shows this value and reports a new one.

    Its key stays the same when the value changes, so the keyboard keeps its place.
    """
    # Setting the same value again would wipe out what is being typed.
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    return {"key": key, "on_change": lambda: on_change(st.session_state[key])}


def select(
    label: str,
    options: Mapping[Any, str],
    value: object,
    on_change: Callable[[Any], object],
    key: str,
    **others: Any,
) -> None:
    """Offer the options by their texts. One of them may be None."""
    # By position, since Streamlit takes None for no choice.
    values = list(options)
    texts = list(options.values())
    position = values.index(value) if value in values else 0
    state = bound(key, position, lambda chosen: on_change(values[chosen]))
    st.selectbox(label, range(len(values)), format_func=texts.__getitem__, **state, **others)


def segments(
    label: str,
    options: Mapping[str, str],
    value: object,
    on_change: Callable[[str], object],
    key: str,
) -> None:
    """Offer the options side by side. Their texts are Markdown."""
    st.segmented_control(
        label,
        list(options),
        format_func=options.__getitem__,
        required=True,
        label_visibility="collapsed",
        **bound(key, value, on_change),
    )
