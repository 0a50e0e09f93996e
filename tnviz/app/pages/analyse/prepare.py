"""Step 2: the controls of the preparation, beside its result."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from tnviz._support.wording import shortened
from tnviz.app.pages.analyse import look, scatter
from tnviz.app.widgets import controls, left_out
from tnviz.app.widgets.display import escaped, section
from tnviz.app.widgets.preparation import Prepared
from tnviz.data.modes import Modes


def show(prepared: Prepared, sidebar: DeltaGenerator) -> None:
    modes = prepared.original.modes
    with sidebar:
        _choose_cuts(modes)
        scatter.choose_masks(prepared.original)
        _choose_scaling(modes)
    section(
        "The prepared tensor" if prepared.steps else "The tensor is as it was measured",
        "The sidebar has the steps. Many data need none. Each can be undone, and the later steps "
        "and the Compare page take the result.",
    )
    place = st.container()
    with st.container(horizontal=True):
        shown = look.figures(prepared.tensor, look.choose_slices(prepared.tensor))[:1]
    with place:
        shown[0].show("slices", titled=False)
    scatter.show_masked(prepared)
    look.show_downloads(prepared, shown)


def _choose_cuts(modes: Modes) -> None:
    for at, mode in enumerate(modes):
        key, label = left_out.key_of(at), f"Leave out along {escaped(mode.name)}"
        if left_out.takes_ranges(modes, at):
            first, last = mode.texts[0], mode.texts[max(mode.size // 10, 1)]
            example = f"such as {first} to {last} {mode.unit}".rstrip()
            meaning = "Numbers and ranges, with commas between them. Decimals take a point."
            controls.text_input(key, label, "", meaning, example=example)
        else:
            options = {str(n): shortened(text, 40) for n, text in enumerate(mode.texts, 1)}
            controls.multiselect(key, label, options, [], None, "Nothing")


def _choose_scaling(modes: Modes) -> None:
    options = {controls.NONE: "No mode"} | {str(at): m.name for at, m in enumerate(modes, 1)}
    meaning = "Removes the mean along it. Across the samples, what they all share is gone."
    controls.menu("centre", "Centre across", options, controls.NONE, meaning, ["nonnegative"])
    meaning = (
        "Gives each of its slices the same size, so that variables in other units weigh alike."
    )
    controls.menu("scale", "Scale within", options, controls.NONE, meaning)
