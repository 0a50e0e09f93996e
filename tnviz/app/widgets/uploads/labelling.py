"""Shows the tensor that a file gives, and lets the visitor correct it and name its modes."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from tnviz import plot
from tnviz._support.errors import InputError
from tnviz._support.wording import shape_text, shortened, some_of
from tnviz.app.runtime.waiting import progress_bar
from tnviz.app.widgets.components import show_figure
from tnviz.app.widgets.display import show_notes
from tnviz.app.widgets.uploads import upload
from tnviz.app.widgets.uploads.draft import Draft
from tnviz.app.widgets.uploads.fields import bound
from tnviz.data.modes import Mode, Modes
from tnviz.data.tensors import NamedTensor
from tnviz.io.arrays.variables import ArrayFile
from tnviz.io.labelled import Labelled, axis_options, numbered


def ask_of_array(draft: Draft, arrays: ArrayFile, variable: str, row: DeltaGenerator) -> None:
    """Ask which variable labels each mode, wherever one could."""
    options, axes, usual = axis_options(arrays, variable), list[str | None](), list[str | None]()
    earlier, every = _earlier(draft, "axes"), [name for own in options for name in own]
    for at, (own, size) in enumerate(zip(options, arrays.shape(variable), strict=True)):
        usual.append(own[0] if len(own) == 1 == every.count(own[0]) else None)
        first = earlier[at] if earlier and len(earlier) == len(options) else usual[at]
        label, key = f"Labels of mode {at + 1} ({size:,})", f"axis-{draft.key}-{variable}-{at}"
        named = {None: "None: count from 1"} | dict(zip(own, own, strict=True))
        axes.append(_select(row, label, named, first, key) if own else None)
    is_open = any(own and not first for own, first in zip(options, usual, strict=True))
    if is_open and not any(axis for axis, first in zip(axes, usual, strict=True) if not first):
        st.info("Several variables could label a mode, or one could label two. Choose them above.")
    _offer(draft, variable=variable or None, axes=tuple(axes) if is_open or axes != usual else None)


def _offer(draft: Draft, **choices: Any) -> None:
    """Show the tensor that these choices give, with a field for each mode's name."""
    with progress_bar():
        found = draft.read(**choices)
    summary = st.container()
    cards = [[each.container(gap="xsmall")] for each in st.columns(len(found.modes))]
    is_as_before = all(each == _earlier(draft, name) for name, each in choices.items())
    read, choices["names"] = named_by_visitor(draft, found, cards, is_as_before=is_as_before)
    with summary:
        if offer_button(read):
            given = {name: each for name, each in choices.items() if each is not None}
            upload.load_tensor(draft.reader.source, read, **given)
            st.rerun()
    show_notes(read.notes)
    show_slices(read)


def named_by_visitor(
    draft: Draft, found: Labelled, cards: Sequence[Sequence[DeltaGenerator]], *, is_as_before: bool
) -> tuple[Labelled, tuple[str, ...] | None]:
    """Ask for each mode's name. Give the tensor, and the names if any is new.

    Each mode's card has a place for its name, and one for the facts about it.
    If the tensor `is_as_before`, the names begin as those that it was loaded with.
    """
    usual = [f"{mode.name} ({mode.unit})" if mode.unit else mode.name for mode in found.modes]
    if is_as_before:
        for mode, own, name in zip(
            found.modes, usual, _earlier(draft, "names") or (), strict=False
        ):
            if name != own:
                draft.names.setdefault(mode.name, name)
    names = []
    for at, (card, mode) in enumerate(zip(cards, found.modes, strict=True)):
        names.append(draft.names.get(mode.name, "").strip() or usual[at])
        card[0].text_input(
            f"Name of mode {at + 1}",
            max_chars=60,
            help="Add a unit in brackets, as in *time (s)*. The mode named *sample*, *subject*, "
            "*patient* or the like holds the samples; otherwise the first does.",
            **bound(f"name-{at}", names[at], partial(draft.names.__setitem__, mode.name)),
        )
    if len({name.lower() for name in names}) < len(names) and names != usual:
        raise InputError("Two modes have the same name. Give each its own.")
    read = found if names == usual else found.named(names).with_distinct_names()
    modes = numbered(read.modes)
    kept = Modes(each for each in modes if each.size > 1)
    for card, mode in zip(cards, modes, strict=True):
        card[-1].text(_facts(mode, holds_samples=bool(kept) and mode is kept[kept.number(None)]))
    return read, None if names == usual else tuple(names)


def _facts(mode: Mode, *, holds_samples: bool) -> str:
    first, last = (shortened(mode.texts[at], 24) for at in (0, -1))
    facts = [f"{mode.size:,} {'numbers' if mode.is_numeric else 'labels'}, {first} to {last}"]
    if holds_samples:
        facts.append("These are the samples.")
    if mode.descriptors:
        facts.append(f"Described by {some_of([shortened(d, 30) for d in mode.descriptors], 5)}.")
    if mode.name in ("row", "column"):
        facts.append("The file does not name it.")
    return "\n".join(facts)


def offer_button(read: Labelled, why_not: str = "") -> bool:
    """Sum up the tensor beside the button that takes it, and tell whether that was clicked."""
    share = np.isnan(read.values).mean()
    holes = f"**{100 * share:.3g}%** of its entries missing" if share else "no entry missing"
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        sentence = f"A tensor of **{shape_text(read.modes.shape)}**, with {holes}. {why_not}"
        st.markdown(sentence.strip(), width="stretch")
        return st.button("Use this tensor", type="primary", disabled=bool(why_not))


def show_slices(read: Labelled) -> None:
    kept = Modes(each for each in numbered(read.modes) if each.size > 1)
    if len(kept) > 1:
        show_figure("slices", "", plot.heatmaps(NamedTensor(read.values.squeeze(), kept, (), 1)))


def _earlier(draft: Draft, choice: str) -> Any:
    return (draft.earlier or {}).get(choice)


def _select(
    place: DeltaGenerator, label: str, options: dict[str | None, str], first: object, key: str
) -> str | None:
    # By position, since None is one of the options and Streamlit takes it for no choice.
    values, texts = list(options), list(options.values())
    start = values.index(first) if first in values else 0
    return values[
        place.selectbox(label, range(len(values)), start, texts.__getitem__, key=key, width=200)
    ]
