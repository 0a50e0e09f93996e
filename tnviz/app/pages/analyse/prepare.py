"""Step 2: the controls of the preparation, beside its result."""

from dataclasses import replace

import streamlit as st

from tnviz._support.wording import shortened
from tnviz.app.pages.analyse import look, scatter
from tnviz.app.pages.analyse.settings import NONNEGATIVE
from tnviz.app.runtime.internals import Container
from tnviz.app.settings import left_out
from tnviz.app.settings.kinds import Multiselect, TextField
from tnviz.app.settings.left_out_groups import choose_groups
from tnviz.app.settings.preparation import CENTRE, SCALE, Prepared, numbered_modes
from tnviz.app.widgets.display import escaped, section
from tnviz.data.modes import Modes


def show(prepared: Prepared, sidebar: Container) -> None:
    modes = prepared.original.modes
    with sidebar:
        _choose_cuts(modes)
        choose_groups(modes)
        scatter.choose_masks(prepared.original)
        _choose_scaling(modes)
    section(
        "The prepared tensor" if prepared.steps else "The tensor is as it was measured",
        "Preprocessing is in the sidebar. It is optional, and you can undo it. The later steps "
        "and the other pages use the prepared tensor.",
    )
    place = st.container()
    with st.container(horizontal=True):
        position = look.choose_slices(prepared.tensor)
    with place:
        look.slices_figure(prepared, position).show("slices", titled=False)
    scatter.show_masked(prepared)
    look.show_downloads(prepared)


def _choose_cuts(modes: Modes) -> None:
    for number, mode in enumerate(modes):
        name = left_out.WITHOUT[number].name
        label = f"Leave out along {escaped(mode.name)}"
        if left_out.takes_ranges(modes, number):
            example_end = mode.texts[max(mode.size // 10, 1)]
            example = f"such as {mode.texts[0]} to {example_end} {mode.unit}".rstrip()
            meaning = "Numbers and ranges, separated by commas. Write decimals with a point."
            TextField(name, label, meaning, placeholder=example).show()
        else:
            options = {str(index): shortened(text, 40) for index, text in enumerate(mode.texts, 1)}
            Multiselect(name, label, "", options=options, placeholder="Nothing").show()


def _choose_scaling(modes: Modes) -> None:
    options = {**CENTRE.options, **numbered_modes(modes)}
    # A centred mode cannot be non-negative.
    constraints = [setting.name for setting in NONNEGATIVE.values()]
    replace(CENTRE, options=options, clears=constraints).show()
    replace(SCALE, options=options).show()
