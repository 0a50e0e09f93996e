"""Shows the tensor that a file gives, and lets the visitor correct it and name its modes."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from tnviz import plot
from tnviz._support.errors import InputError
from tnviz._support.wording import shape_text, shortened, some_of
from tnviz.app.runtime.internals import Container
from tnviz.app.runtime.waiting import progress_bar
from tnviz.app.widgets.components import show_figure
from tnviz.app.widgets.display import show_notes
from tnviz.app.widgets.uploads import upload
from tnviz.app.widgets.uploads.draft import Draft
from tnviz.app.widgets.uploads.fields import bound
from tnviz.data.modes import Mode, Modes
from tnviz.data.tensors import NamedTensor
from tnviz.io.arrays.array_labels import axis_options, sole_axes
from tnviz.io.arrays.variables import ArrayFile
from tnviz.io.labelled import Labelled, numbered


def ask_of_array(draft: Draft, arrays: ArrayFile, variable: str, row: Container) -> None:
    """Ask which variable labels each mode, wherever one could."""
    options = axis_options(arrays, variable)
    sole = sole_axes(options)
    earlier = _earlier(draft, "axes")
    initial = earlier if earlier and len(earlier) == len(options) else sole
    axes: list[str | None] = []
    for axis, size in enumerate(arrays.shape(variable)):
        chosen = None
        if options[axis]:
            label = f"Labels of mode {axis + 1} ({size:,})"
            key = f"axis-{draft.key}-{variable}-{axis}"
            chosen = _select_variable(row, label, options[axis], initial[axis], key)
        axes.append(chosen)

    open_axes = [axis for axis, names in enumerate(options) if names and not sole[axis]]
    if open_axes and not any(axes[axis] for axis in open_axes):
        st.info(
            "It is unclear which variable holds each mode's labels. Choose the variables above."
        )
    needs_argument = bool(open_axes) or axes != sole
    _offer(draft, variable=variable or None, axes=tuple(axes) if needs_argument else None)


def _offer(draft: Draft, **choices: Any) -> None:
    """Show the tensor that these choices give, with a field for each mode's name."""
    with progress_bar():
        unnamed = draft.read(**choices)
    summary = st.container()
    cards = [[column.container(gap="xsmall")] for column in st.columns(len(unnamed.modes))]
    is_as_before = all(choice == _earlier(draft, name) for name, choice in choices.items())
    read, names = named_by_visitor(draft, unnamed, cards, is_as_before=is_as_before)
    choices["names"] = names
    with summary:
        if offer_button(read):
            given = {name: choice for name, choice in choices.items() if choice is not None}
            upload.load_tensor(draft.reader.source, read, **given)
            st.rerun()
    show_notes(read.notes)
    show_slices(read)


def named_by_visitor(
    draft: Draft, unnamed: Labelled, cards: Sequence[Sequence[Container]], *, is_as_before: bool
) -> tuple[Labelled, tuple[str, ...] | None]:
    """Ask for each mode's name. Give the tensor, and the names if any is new.

    Each mode's card has a place for its name, and one for the facts about it.
    If the tensor `is_as_before`, the names begin as those that it was loaded with.
    """
    defaults = list(map(_name_with_unit, unnamed.modes))
    if is_as_before:
        earlier_names = _earlier(draft, "names") or ()
        for mode, name in zip(unnamed.modes, earlier_names, strict=False):
            if name != _name_with_unit(mode):
                draft.names.setdefault(mode.name, name)

    names = []
    for axis, (card, mode) in enumerate(zip(cards, unnamed.modes, strict=True)):
        name = draft.names.get(mode.name, "").strip() or defaults[axis]
        card[0].text_input(
            f"Name of mode {axis + 1}",
            max_chars=60,
            help=(
                "Add a unit in brackets, as in *time (s)*. The mode named *sample*, *subject*, "
                "*patient* or the like holds the samples. If no mode has such a name, the first "
                "mode holds the samples."
            ),
            **bound(f"name-{axis}", name, partial(draft.names.__setitem__, mode.name)),
        )
        names.append(name)
    are_new = names != defaults
    if are_new and len({name.lower() for name in names}) < len(names):
        raise InputError("Two modes have the same name. Give each mode a different name.")
    read = unnamed.named(names).with_distinct_names() if are_new else unnamed

    modes = numbered(read.modes)
    kept = Modes(mode for mode in modes if mode.size > 1)
    samples = kept[kept.number(None)] if kept else None
    for card, mode in zip(cards, modes, strict=True):
        card[-1].text(_facts(mode, holds_samples=mode is samples))
    return read, tuple(names) if are_new else None


def _name_with_unit(mode: Mode) -> str:
    return f"{mode.name} ({mode.unit})" if mode.unit else mode.name


def _facts(mode: Mode, *, holds_samples: bool) -> str:
    noun = "numbers" if mode.is_numeric else "labels"
    first = shortened(mode.texts[0], 24)
    last = shortened(mode.texts[-1], 24)
    facts = [f"{mode.size:,} {noun}, {first} to {last}"]
    if holds_samples:
        facts.append("These are the samples.")
    if mode.descriptors:
        descriptors = [shortened(name, 30) for name in mode.descriptors]
        facts.append(f"Described by {some_of(descriptors, 5)}.")
    if mode.name in ("row", "column"):
        facts.append("The file does not name this mode.")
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
    kept = Modes(mode for mode in numbered(read.modes) if mode.size > 1)
    if len(kept) > 1:
        show_figure("slices", "", plot.heatmaps(NamedTensor(read.values.squeeze(), kept, (), 1)))


def _earlier(draft: Draft, choice: str) -> Any:
    return (draft.earlier or {}).get(choice)


def _select_variable(
    place: Container, label: str, names: Sequence[str], initial: str | None, key: str
) -> str | None:
    # By position, since None is one of the options and Streamlit takes it for no choice.
    values = [None, *names]
    texts = ["None: count from 1", *names]
    start = values.index(initial) if initial in values else 0
    positions = range(len(values))
    return values[place.selectbox(label, positions, start, texts.__getitem__, key=key, width=200)]
