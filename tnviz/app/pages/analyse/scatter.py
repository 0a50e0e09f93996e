"""The mask for scattered light in step 2: its controls, and what it takes away."""

from dataclasses import replace
from functools import partial

import numpy as np
import streamlit as st
from numpy.typing import ArrayLike

from tnviz._support.errors import InputError
from tnviz._support.wording import and_list
from tnviz.app.runtime.cache import cached
from tnviz.app.settings import preparation
from tnviz.app.settings.preparation import BAND, BELOW, EMISSION, SECOND_BAND, Prepared
from tnviz.app.widgets.components import show_figure
from tnviz.app.widgets.display import escaped, section
from tnviz.data.fluorescence import Wavelengths, is_named_as_wavelength
from tnviz.data.preprocessing import mask_band
from tnviz.data.tensors import NamedTensor
from tnviz.plot import measurements
from tnviz.scripts.calls import Call

_GROUNDS = {
    "names": "judging by their names",
    "signal": "judging by where the signal lies",
    "choice": "as you chose",
}


def choose_masks(tensor: NamedTensor) -> None:
    wavelengths = preparation.wavelengths(tensor)
    if not wavelengths:
        _explain_absence(tensor)
        return
    emission = tensor.modes[wavelengths.emission]
    excitation = tensor.modes[wavelengths.excitation]
    emitted = escaped(emission.name)
    exciting = escaped(excitation.name)
    widths = preparation.band_widths(emission)
    unit = emission.unit or excitation.unit
    in_unit = f" ({escaped(unit)})" if unit else ""

    width = replace(BAND, label=f"{BAND.label}{in_unit}", steps=widths).show()
    if width:
        BELOW.show()
        cost = _cost_of_below(tensor, wavelengths, width)
        st.caption(f"This option also masks entries where {emitted} is below {exciting}. {cost}")
    second_width = replace(SECOND_BAND, label=f"{SECOND_BAND.label}{in_unit}", steps=widths).show()
    if width or second_width:
        st.caption(
            f"The emission is mode {wavelengths.emission + 1} (**{emitted}**) and the excitation "
            f"is mode {wavelengths.excitation + 1} (**{exciting}**), "
            f"{_GROUNDS[wavelengths.told_by]}."
        )
        swap = partial(EMISSION.write, wavelengths.excitation + 1)
        st.button("Swap them", icon=":material/swap_horiz:", width="stretch", on_click=swap)


def show_masked(prepared: Prepared) -> None:
    wavelengths = preparation.wavelengths(prepared.original)
    if not wavelengths or not prepared.around_masks:
        return
    before, after = prepared.around_masks
    section(
        "What the mask takes",
        f"{_share_taken(before, after)} The Masked panel should show only scatter and background. "
        "If it shows your peaks, narrow the masked band or click **Swap them**.",
    )
    axes = wavelengths.emission, wavelengths.excitation
    show_figure("masked", "", Call(measurements.masked, before, after, axes))


def _explain_absence(tensor: NamedTensor) -> None:
    named = [escaped(mode.name) for mode in tensor.modes if is_named_as_wavelength(mode)]
    if named:
        st.caption(
            f"Scatter cannot be masked along {and_list(named)}. Masking needs emission and "
            "excitation wavelengths in the same unit, and some emission wavelengths must be close "
            "to excitation wavelengths."
        )


@cached
def _cost_of_below(tensor: NamedTensor, wavelengths: Wavelengths, width: float) -> str:
    """Say what "And all below it" takes besides the band, so that it is known before the click."""
    masking = partial(mask_band, tensor, wavelengths.emission, wavelengths.excitation, width)
    try:
        return _share_taken(masking().values, masking(below=True).values)
    except InputError:
        return "The mask would remove every entry."


def _share_taken(before: ArrayLike, after: ArrayLike) -> str:
    values = np.asarray(before)
    is_known = ~np.isnan(values)
    is_taken = is_known & np.isnan(after)
    squares = np.square(np.nan_to_num(values))
    entries = is_taken.sum() / is_known.sum()
    signal = squares[is_taken].sum() / (squares.sum() or 1)
    return (
        f"The mask removes {entries:.1%} of the entries, which hold {signal:.1%} of the squared "
        "norm."
    )
