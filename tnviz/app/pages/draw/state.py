"""The drawing, which lives in the link, and the edits that can be undone."""

from collections.abc import Callable

import streamlit as st

from tnviz.app import url_state
from tnviz.cache import cached
from tnviz.errors import InputError
from tnviz.networks.drawing import Drawing
from tnviz.networks.equations import EquationError
from tnviz.networks.examples import DRAWINGS
from tnviz.networks.plans import Plan, contraction
from tnviz.plot.diagrams.build import laid_out

_KEYS = ("network", "sizes", "cores")
# What was chosen within one network means nothing in the next.
_STALE = ("order", "entry", "core", "legs", "bond")
UNDO, REDO, MISTAKE, REFUSAL = (
    "drawings before",
    "drawings after",
    "mistyped einsum",
    "refused edit",
)
_MOST_UNDONE = 200

_contraction = cached(contraction)


def current() -> Drawing:
    network, sizes, cores = map(url_state.read, _KEYS)
    try:
        if network is not None:
            return _read(network, sizes or "", cores or "")
    except EquationError as error:  # of a link, which is then shown as if it had been typed
        st.session_state[MISTAKE] = network, error
        url_state.forget(_KEYS)
    return _read(*next(iter(DRAWINGS.values()))[2])


@cached
def _read(network: str, sizes: str, cores: str) -> Drawing:
    return laid_out(Drawing.from_link(network, sizes, cores))


def plan_of(drawing: Drawing, order: str = "best") -> Plan:
    return _contraction(drawing.einsum, *drawing.shapes, order=order)


def replace(new: Drawing) -> None:
    """Make an edit that can be undone."""
    st.session_state.pop(MISTAKE, None)
    if (new := laid_out(new)).link != (old := current()).link:
        st.session_state[UNDO] = [*st.session_state.get(UNDO, []), _link()][-_MOST_UNDONE:]
        st.session_state[REDO] = []
        url_state.forget(_STALE * (new.einsum != old.einsum))
        for key, value in new.link.items():
            url_state.write(key, value)


def edit(change: Callable[[Drawing], Drawing]) -> None:
    """Make an edit, or else keep the reason why not."""
    try:
        replace(change(current()))
    except InputError as error:
        st.session_state[REFUSAL] = str(error)


def go_back(source: str = UNDO, other: str = REDO) -> None:
    if st.session_state.get(source):
        st.session_state[other] = [*st.session_state.get(other, []), _link()]
        st.session_state.pop(MISTAKE, None)
        url_state.forget([*_KEYS, *_STALE])
        for key, value in st.session_state[source].pop().items():
            url_state.write(key, value)


def _link() -> dict[str, str]:
    return {key: value for key in (*_KEYS, *_STALE) if (value := url_state.read(key)) is not None}
