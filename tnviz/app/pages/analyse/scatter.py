"""The mask for scattered light in step 2: its controls, and what it takes away."""

from functools import partial

import numpy as np
import streamlit as st
from numpy.typing import ArrayLike

from tnviz._support.errors import InputError
from tnviz._support.wording import and_list
from tnviz.app.runtime import url_state
from tnviz.app.runtime.cache import cached
from tnviz.app.widgets import controls, preparation
from tnviz.app.widgets.components import show_figure
from tnviz.app.widgets.display import escaped, section
from tnviz.app.widgets.preparation import Prepared
from tnviz.data.fluorescence import Wavelengths, is_named_as_wavelength
from tnviz.data.preprocessing import mask_band
from tnviz.data.tensors import NamedTensor
from tnviz.plot import measurements

_GROUNDS = {
    "names": "going by the names",
    "signal": "going by where the signal lies",
    "choice": "as you chose",
}


def choose_masks(tensor: NamedTensor) -> None:
    if not (found := preparation.wavelengths(tensor)):
        _explain_absence(tensor)
        return
    emission, excitation = tensor.modes[found.emission], tensor.modes[found.excitation]
    widths = preparation.band_widths(emission)
    ours, theirs = escaped(emission.name), escaped(excitation.name)
    unit = emission.unit or excitation.unit
    in_unit = f" ({escaped(unit)})" if unit else ""

    meaning = (
        f"Entries whose {ours} is this close to their {theirs} become missing. In fluorescence "
        "that is scattered light, which no term can describe."
    )
    if width := controls.select_slider("band", f"Mask scatter{in_unit}", widths, 0.0, meaning):
        controls.toggle("below", "And all below it", "No light is emitted there.")
        st.caption(f"That is wherever {ours} is below {theirs}. {_below(tensor, found, width)}")
    meaning = f"The same, around twice the {theirs}."
    label = f"Mask second-order scatter{in_unit}"
    second_width = controls.select_slider("band2", label, widths, 0.0, meaning)
    if width or second_width:
        st.caption(
            f"The emission is mode {found.emission + 1} (**{ours}**) and the excitation is mode "
            f"{found.excitation + 1} (**{theirs}**), {_GROUNDS[found.told_by]}."
        )
        swap = partial(url_state.write, "emission", found.excitation + 1)
        st.button("Swap them", icon=":material/swap_horiz:", width="stretch", on_click=swap)


def show_masked(prepared: Prepared) -> None:
    found = preparation.wavelengths(prepared.original)
    if not found or not prepared.around_masks:
        return
    before, after = prepared.around_masks
    section(
        "What the mask takes",
        f"{_share_taken(before, after)} Only scatter and background should show under Masked. If "
        "your peaks are there, narrow the band or click **Swap them**.",
    )
    axes = found.emission, found.excitation
    show_figure("masked", "", partial(measurements.masked, before, after, axes))


def _explain_absence(tensor: NamedTensor) -> None:
    if named := [escaped(mode.name) for mode in tensor.modes if is_named_as_wavelength(mode)]:
        st.caption(
            f"Scatter cannot be masked along {and_list(named)}. That needs an emission and an "
            "excitation whose wavelengths are in one unit, and come close."
        )


@cached
def _below(tensor: NamedTensor, found: Wavelengths, width: float) -> str:
    """Say what "And all below it" takes besides the band, so that it is known before the click."""
    masking = partial(mask_band, tensor, found.emission, found.excitation, width)
    try:
        return _share_taken(masking().values, masking(below=True).values)
    except InputError:
        return "It would take every entry."


def _share_taken(before: ArrayLike, after: ArrayLike) -> str:
    values = np.asarray(before)
    is_known = ~np.isnan(values)
    is_taken = is_known & np.isnan(after)
    squares = np.square(np.nan_to_num(values))
    entries = is_taken.sum() / is_known.sum()
    signal = squares[is_taken].sum() / (squares.sum() or 1)
    return f"It takes {entries:.1%} of the entries, with {signal:.1%} of the squared norm."
