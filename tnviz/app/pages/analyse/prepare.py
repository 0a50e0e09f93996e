"""Step 2: the controls of the preparation, beside its result."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from tnviz.app import controls, preparation
from tnviz.app.display import escaped, section
from tnviz.app.pages.analyse import look
from tnviz.app.preparation import Prepared
from tnviz.checks import shortened
from tnviz.data.modes import Modes


def show(prepared: Prepared, sidebar: DeltaGenerator) -> None:
    modes = prepared.original.modes
    with sidebar:
        _choose_cuts(modes)
        _choose_bands(modes)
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
    look.show_downloads(prepared, shown)


def _choose_cuts(modes: Modes) -> None:
    for at, mode in enumerate(modes):
        key, label = f"without{at + 1}", f"Leave out along {escaped(mode.name)}"
        if preparation.takes_ranges(modes, at):
            example = f"such as {mode.texts[0]} to {mode.texts[max(mode.size // 10, 1)]}"
            meaning = "Numbers and ranges, with commas between them. Decimals take a point."
            controls.text_input(key, label, "", meaning, example=example)
        else:
            options = {str(n): shortened(text, 40) for n, text in enumerate(mode.texts, 1)}
            controls.multiselect(key, label, options, [], None, "Nothing")


def _choose_bands(modes: Modes) -> None:
    if not (found := preparation.band_modes(modes)):
        return
    first, second, widths = found
    ours, theirs = escaped(first.name), escaped(second.name)
    unit = f" ({escaped(first.unit)})" * bool(first.unit)
    meaning = (
        f"Entries whose {ours} is this close to their {theirs} become missing. In fluorescence "
        "that is scattered light, which no term can describe."
    )
    if controls.select_slider("band", f"Mask scatter{unit}", widths, 0.0, meaning):
        controls.toggle("below", "And all below it", f"Wherever {ours} is lower still.")
    meaning = f"The same, around twice the {theirs}."
    controls.select_slider("band2", f"Mask second-order scatter{unit}", widths, 0.0, meaning)


def _choose_scaling(modes: Modes) -> None:
    options = {controls.NONE: "No mode"} | {str(at): m.name for at, m in enumerate(modes, 1)}
    meaning = "Removes the mean along it. Across the samples, what they all share is gone."
    controls.menu("centre", "Centre across", options, controls.NONE, meaning, ["nonnegative"])
    meaning = (
        "Gives each of its slices the same size, so that variables in other units weigh alike."
    )
    controls.menu("scale", "Scale within", options, controls.NONE, meaning)
