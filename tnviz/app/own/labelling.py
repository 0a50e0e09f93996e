"""Shows the tensor that a file gives, and lets the visitor correct it and name its modes."""

from contextlib import suppress
from typing import Any

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from tnviz import plot
from tnviz.app.components import show_figure
from tnviz.app.display import show_error, show_notes
from tnviz.app.own import upload
from tnviz.app.own.draft import Draft
from tnviz.app.waiting import progress_bar
from tnviz.checks import shape_text, shortened, some_of
from tnviz.data.modes import Modes
from tnviz.data.own.arrays import ArrayFile
from tnviz.data.own.labelled import Labelled, axis_options, numbered
from tnviz.data.own.tables.block import Block
from tnviz.data.own.tables.columns import Columns
from tnviz.data.own.tables.reading import RepeatedLabels
from tnviz.data.tensors import NamedTensor
from tnviz.errors import InputError

_MARKS = {None: "As found", ".": "Point: 1.5", ",": "Comma: 1,5"}
_MOST_COLUMNS, _MOST_LISTED = 200, 30  # to choose from, and to show as chosen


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


def ask_of_tables(draft: Draft) -> None:
    """Ask for the columns' roles, the sheet and the decimal mark, each beginning as found."""
    row = st.container(horizontal=True, vertical_alignment="bottom")
    roles, rest = (row.container(horizontal=True, width="content") for _ in range(2))
    choices: dict[str, Any] = {"variable": None}
    choices["decimal"] = _select(
        rest, "Decimal mark", _MARKS, _earlier(draft, "decimal"), f"decimal-{draft.key}"
    )
    try:
        with progress_bar():
            blocks = draft.reader.blocks(None, choices["decimal"])[0]
            if draft.reader.source.is_one_file and len(blocks) > 1:
                titles = [path.rpartition("/")[2] for path in blocks]
                named = {None: "All, one for each sample"} | dict(zip(titles, titles, strict=True))
                first, key = _earlier(draft, "variable"), f"sheet-{draft.key}"
                choices["variable"] = _select(rest, "Sheets", named, first, key)
                blocks = draft.reader.blocks(choices["variable"], choices["decimal"])[0]
        choices |= _ask_for_roles(draft, next(iter(blocks.values())), roles, choices["variable"])
        try:
            _read(draft, choices)
        except RepeatedLabels as error:
            label, key = "Take the mean of each repeated combination", f"mean-{draft.key}"
            st.text(f"{error.args[0]} If a column tells them apart, add it to the label columns.")
            if not st.toggle(label, bool(_earlier(draft, "duplicates")), key=key):
                return
            choices["duplicates"] = "mean"
        _offer(draft, **choices)
    except InputError as error:
        show_error(error)


def _ask_for_roles(
    draft: Draft, block: Block, row: DeltaGenerator, sheet: object
) -> dict[str, Any]:
    if block.heading is None:
        return {}
    columns, found, values = Columns(block), [], []
    with suppress(InputError):
        roles = columns.roles((), None)
        found, values = ([columns.names[at] for at in each] for each in (roles.modes, roles.values))
    names, key = (
        list(dict.fromkeys([*columns.names[:_MOST_COLUMNS], *found])),
        f"{draft.key}-{sheet}",
    )
    modes = row.multiselect(
        "Label columns, one for each mode",
        names,
        [name for name in _earlier(draft, "modes") or found if name in names],
        key=f"modes-{key}",
        placeholder="As found",
        width=420,
    )
    usual = values if len(values) <= _MOST_LISTED else []
    chosen = row.multiselect(
        "Columns of values",
        names,
        [name for name in _earlier(draft, "value") or usual if name in names],
        key=f"value-{key}",
        placeholder=f"As found: {some_of(values, 2)}" if values else "As found",
        help="Any other column with one value for each sample describes the samples.",
        width=300,
    )
    pairs = ("modes", modes, found), ("value", chosen, values)
    return {name: tuple(own) if own and own != first else None for name, own, first in pairs}


def _offer(draft: Draft, **choices: Any) -> None:
    """Show the tensor that these choices give, with a field for each mode's name."""
    found = _read(draft, choices)
    summary = st.container(border=True, horizontal=True, vertical_alignment="center")
    usual = [f"{mode.name} ({mode.unit})" if mode.unit else mode.name for mode in found.modes]
    earlier = _earlier(draft, "names") if _is_as_before(draft, choices) else None
    cards = [each.container(gap="xsmall") for each in st.columns(len(usual))]
    names = [
        card.text_input(
            f"Name of mode {at + 1}",
            (earlier or usual)[at],
            max_chars=60,
            key=f"name-{draft.key}-{at}-{usual}",
            help="Add a unit in brackets, as in *time (s)*. The mode named *sample*, *subject*, "
            "*patient* or the like holds the samples; otherwise the first does.",
        ).strip()
        or usual[at]
        for at, card in enumerate(cards)
    ]
    if len({name.lower() for name in names}) < len(names) and names != usual:
        raise InputError("Two modes have the same name. Give each its own.")
    read = found if names == usual else found.named(names).with_distinct_names()
    modes = numbered(read.modes)
    kept = Modes(each for each in modes if each.size > 1)
    for card, mode in zip(cards, modes, strict=True):
        first, last = (shortened(mode.texts[at], 24) for at in (0, -1))
        facts = [f"{mode.size:,} {'numbers' if mode.is_numeric else 'labels'}, {first} to {last}"]
        if kept and mode is kept[kept.number(None)]:
            facts.append("These are the samples.")
        if mode.descriptors:
            facts.append(
                f"Described by {some_of([shortened(d, 30) for d in mode.descriptors], 5)}."
            )
        if mode.name in ("row", "column"):
            facts.append("The file does not name it.")
        card.text("\n".join(facts))

    share = np.isnan(read.values).mean()
    holes = f"**{100 * share:.3g}%** of its entries missing" if share else "no entry missing"
    summary.markdown(f"A tensor of **{shape_text(modes.shape)}**, with {holes}.", width="stretch")
    if summary.button("Use this tensor", type="primary"):
        choices["names"] = None if names == usual else tuple(names)
        given = {name: each for name, each in choices.items() if each is not None}
        upload.load_tensor(draft.reader.source, read, **given)
        st.rerun()
    show_notes(read.notes)
    if len(kept) > 1:
        show_figure("slices", "", plot.heatmaps(NamedTensor(read.values.squeeze(), kept, (), 1)))


def _read(draft: Draft, choices: dict[str, Any]) -> Labelled:
    with progress_bar():
        return draft.read(**choices)


def _earlier(draft: Draft, choice: str) -> Any:
    return (draft.earlier or {}).get(choice)


def _is_as_before(draft: Draft, choices: dict[str, Any]) -> bool:
    return all(each == _earlier(draft, name) for name, each in choices.items())


def _select(
    place: DeltaGenerator, label: str, options: dict[str | None, str], first: object, key: str
) -> str | None:
    # By position, since None is one of the options and Streamlit takes it for no choice.
    values, texts = list(options), list(options.values())
    start = values.index(first) if first in values else 0
    width = 130 if options is _MARKS else 200
    return values[
        place.selectbox(label, range(len(values)), start, texts.__getitem__, key=key, width=width)
    ]
