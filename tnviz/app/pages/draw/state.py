"""The drawing, which lives in the link, and the edits that can be undone."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import streamlit as st

from tnviz._support.errors import InputError
from tnviz.app.runtime import url_state
from tnviz.app.runtime.cache import cached
from tnviz.networks.drawing import Drawing
from tnviz.networks.equations import EquationError
from tnviz.networks.examples import DRAWINGS
from tnviz.networks.plans import Plan, contraction
from tnviz.networks.splits import Split, read_splits, splits_text
from tnviz.plot.spec.diagrams.build import laid_out

KEYS = ("network", "sizes", "cores")
# What was chosen within one network means nothing in the next.
_STALE = ("order", "entry", "core", "legs", "bond", "cuts")
MISTAKE, REFUSAL, NOTES = "mistyped einsum", "refused edit", "notes on the einsum"
_MOST_UNDONE = 200

_contraction = cached(contraction)


@dataclass
class History:
    """The links before and after the present one, and the number of the editor's last edit.

    A newer run can stop this one at any read of the session's state. So an edit reads all that it
    needs first, and then changes the link and this object.
    """

    undo: list[dict[str, str | None]] = field(default_factory=list)
    redo: list[dict[str, str | None]] = field(default_factory=list)
    done: int = 0


def history() -> History:
    return st.session_state.setdefault("drawings", History())


def current() -> Drawing:
    network, sizes, cores = map(url_state.read, KEYS)
    try:
        if network is not None:
            return _read(network, sizes or "", cores or "")
    except EquationError as error:  # of a link, which is then shown as if it had been typed
        st.session_state[MISTAKE] = network, error
        url_state.forget(KEYS)
    return _read(*next(iter(DRAWINGS.values()))[2])


@cached
def _read(network: str, sizes: str, cores: str) -> Drawing:
    return laid_out(Drawing.from_link(network, sizes, cores))


def plan_of(drawing: Drawing, order: str = "best") -> Plan:
    return _contraction(drawing.einsum, *drawing.shapes, order=order)


def splits() -> tuple[Split, ...]:
    """Give the splits that made the drawing, since the last other change to its einsum."""
    return read_splits(url_state.read("cuts") or "", current())


def split(drawing: Drawing, core: str, legs: Sequence[str], bond: int) -> None:
    """Split a core, and keep in the link how, so that the fit can start from the cut."""
    new = Split(drawing, core, tuple(legs))
    earlier = read_splits(url_state.read("cuts") or "", drawing)
    replace(new.after(bond), {"cuts": splits_text([*earlier, new])})


def replace(new: Drawing, settings: Mapping[str, str] | None = None) -> None:
    """Make an edit that can be undone. The `settings` go into the link with it."""
    st.session_state.pop(MISTAKE, None)
    if (new := laid_out(new)).link != (old := current()).link:
        own, before = history(), _link()
        stale = _STALE if new.einsum != old.einsum else ()
        url_state.update(dict.fromkeys(stale) | new.link | dict(settings or {}))
        own.undo, own.redo = [*own.undo, before][-_MOST_UNDONE:], []


def start_from(new: Drawing) -> None:
    """Take another drawing, of which the notes on this one say nothing."""
    st.session_state.pop(NOTES, None)
    replace(new)


def edit(change: Callable[[Drawing], Drawing]) -> None:
    """Make an edit, or else keep the reason why not."""
    try:
        replace(change(current()))
    except InputError as error:
        st.session_state[REFUSAL] = str(error)


def undo(*, is_redo: bool = False) -> None:
    own, before = history(), _link()
    source, other = (own.redo, own.undo) if is_redo else (own.undo, own.redo)
    if source:
        st.session_state.pop(MISTAKE, None)
        st.session_state.pop(NOTES, None)
        url_state.update(source[-1])
        source.pop()
        other.append(before)


def _link() -> dict[str, str | None]:
    return {key: url_state.read(key) for key in (*KEYS, *_STALE)}
