"""Controls that keep their values in the URL. Keys and option names appear in links.

If the current data set does not allow a choice, it is replaced for now and kept for later.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, TypeVar

import streamlit as st

from tnviz.app.runtime import url_state
from tnviz.features.ranks import Rank

MOST_SEED = 9999
NONE = "none"

Number = TypeVar("Number", int, float)


def slider(
    key: str,
    label: str,
    default: int,
    least: int,
    most: int,
    meaning: str | None,
    step: int = 1,
    clears: Sequence[str] = (),
) -> int:
    """Show a slider for a whole number, unless only one value is possible."""
    if most <= least:
        return least
    value = _number(key, default, least, most)
    st.slider(label, least, most, value, step, help=meaning, **_binding(key, value, clears=clears))
    return value


def rank_sliders(
    ranks: Sequence[Rank], image_shape: Sequence[int], tensor: str = "pixels"
) -> tuple[int, ...]:
    return tuple(
        slider(rank.name, rank.label, rank.default, 1, rank.limit(image_shape), rank.meaning)
        for rank in (each.on(tensor) for each in ranks)
    )


def numbers(key: str, limits: Sequence[int]) -> tuple[int, ...] | None:
    """Read comma-separated numbers from the URL, each clipped to between 1 and its limit."""
    try:
        pairs = zip(map(int, (url_state.read(key) or "").split(",")), limits, strict=True)
        return tuple(min(max(number, 1), limit) for number, limit in pairs)
    except ValueError:
        return None


def write_numbers(key: str, values: Sequence[int]) -> None:
    url_state.write(key, ",".join(map(str, values)))


def sliders(
    key: str, labels: Sequence[str], values: Sequence[int], limits: Sequence[int], part: str = ""
) -> None:
    """Show several sliders under one link parameter. `part` tells apart two such sets."""
    for at, (label, value, limit) in enumerate(zip(labels, values, limits, strict=True)):

        def text(new: int, at: int = at) -> str:
            return ",".join(map(str, [*values[:at], new, *values[at + 1 :]]))

        if limit > 1:
            binding = _binding(key, value, text, part=f"-{part}{at}-{limit}")
            st.slider(label, 1, limit, value, **binding)


def seed(meaning: str) -> int:
    value = _number("seed", 0, 0, MOST_SEED)
    st.number_input("Seed", 0, MOST_SEED, value, help=meaning, **_binding("seed", value))
    return value


def text_input(
    key: str,
    label: str,
    default: str,
    meaning: str | None,
    clears: Sequence[str] = (),
    example: str | None = None,
) -> str:
    value = default if (chosen := url_state.read(key)) is None else chosen
    st.text_input(
        label, value, placeholder=example, help=meaning, **_binding(key, value, clears=clears)
    )
    return value


def switch(
    key: str,
    label: str,
    options: Mapping[str, str],
    default: str,
    meaning: str | None = None,
    *,
    labelled: bool = True,
    width: Literal["stretch", "content"] = "stretch",
    clears: Sequence[str] = (),
) -> str:
    """Show a few options side by side. `options` maps names to labels."""
    value = _option(key, options, default)
    st.segmented_control(
        label,
        list(options),
        default=value,
        required=True,
        format_func=options.__getitem__,
        help=meaning,
        label_visibility="visible" if labelled else "collapsed",
        width=width,
        **_binding(key, value, clears=clears),
    )
    return value


def toggle(key: str, label: str, meaning: str | None, clears: Sequence[str] = ()) -> bool:
    """Show a toggle, which is off unless the URL says `on`."""
    value = url_state.read(key) == "on"
    binding = _binding(key, value, lambda on: "on" if on else "off", clears=clears)
    st.toggle(label, value, help=meaning, **binding)
    return value


def menu(
    key: str,
    label: str,
    options: Mapping[str, str],
    default: str,
    meaning: str | None = None,
    clears: Sequence[str] = (),
) -> str:
    """Show a drop-down menu. `options` maps names to labels."""
    value = _option(key, options, default)
    position = list(options).index(value)
    binding = _binding(key, value, clears=clears)
    st.selectbox(label, list(options), position, options.__getitem__, help=meaning, **binding)
    return value


def multiselect(
    key: str,
    label: str,
    options: Mapping[str, str],
    default: Sequence[str],
    meaning: str | None,
    empty: str = "Choose some",
) -> list[str]:
    """Show a multiple choice. A link lists the names with commas, or says `none`."""
    text = url_state.read(key) or ""
    value = [name for name in dict.fromkeys(text.split(",")) if name in options]
    value = value if value or text == NONE else list(default)
    binding = _binding(key, value, lambda chosen: ",".join(chosen) or NONE)
    names, shown = list(options), options.__getitem__
    st.multiselect(label, names, value, shown, help=meaning, placeholder=empty, **binding)
    return value


def select_slider(
    key: str,
    label: str,
    steps: Sequence[Number],
    default: Number,
    meaning: str | None,
    clears: Sequence[str] = (),
) -> Number:
    """Show a slider that stops only at `steps`."""
    value = nearest(key, steps, default)
    if len(steps) > 1:
        binding = _binding(key, value, clears=clears)
        st.select_slider(label, steps, value, "{:,.9g}".format, help=meaning, **binding)
    return value


def nearest(key: str, steps: Sequence[Number], default: Number) -> Number:
    """Read a number from the URL, and give the step that is nearest to it."""
    try:
        wanted = min(max(float(url_state.read(key) or default), steps[0]), steps[-1])
    except ValueError:
        wanted = default
    return default if math.isnan(wanted) else min(steps, key=lambda step: abs(step - wanted))


def picked(key: str, offered: Sequence[object], default: int = 0) -> int:
    """Find the position in `offered` of the value that a click or a link chose."""
    values, wanted = [str(value) for value in offered], url_state.read(key)
    return values.index(wanted) if wanted in values else default


def _number(key: str, default: int, least: int, most: int) -> int:
    try:
        value = int(url_state.read(key) or default)
    except ValueError:
        value = default
    return min(max(value, least), most)


def _option(key: str, options: Mapping[str, str], default: str) -> str:
    return value if (value := url_state.read(key)) is not None and value in options else default


def _binding(
    key: str,
    value: object,
    text: Callable[[Any], str] = str,
    *,
    part: str = "",
    clears: Sequence[str] = (),
) -> dict[str, Any]:
    """Give the arguments that make a widget show `value` and write its changes to the URL.

    `part` tells apart the widgets of one key. A change forgets the keys in `clears`.
    """
    widget, page = f"control-{key}{part}", st.session_state["page"]
    if st.session_state.get(widget, value) != value:
        st.session_state[widget] = value

    def report() -> None:
        # A run asked for just as the page is left reports all its widgets to the next page.
        if st.session_state["page"] != page:
            return
        url_state.forget(clears)
        url_state.write(key, text(st.session_state[widget]))

    return {"key": widget, "on_change": report}
