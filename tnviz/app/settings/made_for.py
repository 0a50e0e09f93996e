"""Ties a link's settings to the data that they were made for.

They count samples and modes, so on other data they would leave out the wrong ones. Back, a bookmark
or an upload on another page can each bring the two together.
"""

import hashlib
import json
import re
from contextlib import suppress

import numpy as np
import streamlit as st

from tnviz._support.errors import InputError
from tnviz.app.runtime import url_state
from tnviz.app.runtime.cache import cached
from tnviz.app.runtime.url_state import MADE_FOR
from tnviz.app.settings import left_out
from tnviz.app.settings.kinds import Setting
from tnviz.app.widgets.uploads.upload import OWN
from tnviz.data.modes import Mode, Modes
from tnviz.data.tensors import NamedTensor

MADE_FOR_SETTING = Setting(
    MADE_FOR,
    "Made for",
    "The data that these settings belong to. If other data is open, the settings are dropped.",
    values_doc="written by the page",
    default_doc="any data",
)
_SETTINGS = [key for key in url_state.TENSOR_KEYS if key != MADE_FOR]
_OF_THE_SAMPLES = ("refits", "sample", "colour", "against", "targets", "fold-by")
_STAMP = re.compile(r"(?P<data>[a-z0-9]+)-(?P<samples>[1-9])")
_SET_ASIDE = "settings of other data, by their stamp"
_WERE_DROPPED = "dropped settings of other data"


def tie_settings_to(kind: str, tensor: NamedTensor) -> None:
    """Drop the settings that were made for other data, and stamp the link with this data.

    The stamp names the data and the samples' mode. A link without one applies to any data.
    """
    data = _digest(tensor) if kind == OWN else kind
    samples = tensor.modes.number(None)
    stamp = f"{data}-{samples + 1}"
    earlier = MADE_FOR_SETTING.text() or ""
    had_settings = url_state.has_any(_SETTINGS)
    made_for = _STAMP.fullmatch(earlier)
    set_aside = st.session_state.setdefault(_SET_ASIDE, {})
    if had_settings and made_for:
        earlier_samples = int(made_for["samples"]) - 1
        if made_for["data"] != data:
            set_aside[earlier] = url_state.take(_SETTINGS)
            st.session_state[_WERE_DROPPED] = True
        elif earlier_samples != samples and earlier_samples < len(tensor.modes):
            _follow_labels(tensor.modes, earlier_samples)

    # A look at other data must not cost the visitor the preparation of their own.
    is_back = kind == OWN and earlier != stamp and stamp in set_aside
    if is_back and not url_state.has_any(_SETTINGS):
        url_state.update(set_aside.pop(stamp))
        st.session_state.pop(_WERE_DROPPED, None)
        had_settings = True

    # An upload is stamped ahead of its first setting, so that no address has one without it.
    is_stamped = kind == OWN or url_state.has_any(_SETTINGS)
    url_state.update({MADE_FOR: stamp if is_stamped else None})
    if kind == OWN and had_settings and earlier != stamp:
        st.rerun()  # the address is written at the start of a run
    if st.session_state.pop(_WERE_DROPPED, False):
        st.toast(
            "The earlier settings were made for other data, so they were dropped. Nothing in this "
            "data is left out, masked or scaled.",
            icon=":material/info:",
            duration="long",
        )


@cached
def _digest(tensor: NamedTensor) -> str:
    """Name a tensor by its values and labels, but not by its modes' names. Links hold this."""
    digest = hashlib.sha256(json.dumps([mode.texts for mode in tensor.modes]).encode())
    digest.update(np.nan_to_num(tensor.values).astype("<f8").tobytes())
    return digest.hexdigest()[:8]


def _follow_labels(modes: Modes, earlier: int) -> None:
    """Leave out the same labels as before, after a new name has made another mode the samples'."""
    without = left_out.WITHOUT[earlier]
    key = without.name
    mode = modes[earlier]
    omitted = sorted(
        {*left_out.positions(without, mode), *left_out.positions(left_out.REFITS, mode)}
    )
    if mode.is_numeric:
        url_state.update({key: ", ".join(mode.texts[index] for index in omitted) or None})
    else:
        url_state.update({key: _link_text(omitted)})
    url_state.forget(_OF_THE_SAMPLES)

    samples = modes.number(None)
    if modes[samples].is_numeric:
        key = left_out.WITHOUT[samples].name
        covered = _within(url_state.read(key) or "", modes[samples])
        url_state.update({key: _link_text(covered)})


def _within(typed: str, mode: Mode) -> list[int]:
    """List the positions that typed ranges cover."""
    labels = np.asarray(mode.labels)
    is_covered = np.zeros(mode.size, bool)
    with suppress(InputError):  # such a step was skipped, and left nothing out
        for ends in left_out.ranges(typed, mode):
            is_covered |= (min(ends) <= labels) & (labels <= max(ends))
    return np.flatnonzero(is_covered).tolist()


def _link_text(positions: list[int]) -> str | None:
    return ",".join(str(index + 1) for index in positions) or None
