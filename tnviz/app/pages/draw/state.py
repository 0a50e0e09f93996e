"""The drawing, which lives in the link, and the edits that can be undone."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import streamlit as st

from tnviz._support.errors import InputError
from tnviz.app.pages.draw.settings import CUTS, OF_THE_DRAWING, WITHIN_A_NETWORK
from tnviz.app.runtime import url_state
from tnviz.app.runtime.cache import cached
from tnviz.networks.drawing import Drawing
from tnviz.networks.equations import EquationError
from tnviz.networks.examples import DRAWINGS
from tnviz.networks.links import link_of, read_drawing
from tnviz.networks.plans import Plan, contraction
from tnviz.networks.splits import Split, read_splits, splits_text
from tnviz.plot.spec.diagrams.build import drawn_diagram, laid_out

# Keys of the session's state.
MISTAKE = "mistyped einsum"
REFUSAL = "refused edit"
NOTES = "notes on the einsum"
_MAX_UNDO = 200

diagram_of = cached(drawn_diagram)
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
    """Give the link's drawing, or else the gallery's first."""
    network, sizes, cores = (setting.text() for setting in OF_THE_DRAWING)
    try:
        if network is not None:
            return _read(network, sizes or "", cores or "")
    except EquationError as error:  # of a link, which is then shown as if it had been typed
        st.session_state[MISTAKE] = network, error
        url_state.forget([setting.name for setting in OF_THE_DRAWING])
    _, _, link = next(iter(DRAWINGS.values()))
    return _read(*link)


@cached
def _read(network: str, sizes: str, cores: str) -> Drawing:
    return laid_out(read_drawing(network, sizes, cores))


def plan_of(drawing: Drawing, order: str = "best") -> Plan:
    return _contraction(drawing.einsum, *drawing.shapes, order=order)


def splits() -> tuple[Split, ...]:
    """Give the splits that made the drawing, since the last other change to its einsum."""
    return read_splits(CUTS.text() or "", current())


def split(new: Split, bond: int) -> None:
    """Split a core, and keep in the link how, so that the fit can start from the cut."""
    earlier = read_splits(CUTS.text() or "", new.before)
    replace(new.after(bond), {CUTS.name: splits_text([*earlier, new])})


def replace(new: Drawing, settings: Mapping[str, str] | None = None) -> None:
    """Make an edit that can be undone. The `settings` go into the link with it."""
    st.session_state.pop(MISTAKE, None)
    new = laid_out(new)
    old = current()
    if link_of(new) == link_of(old):
        return
    edits = history()
    before = _link()
    stale = WITHIN_A_NETWORK if new.einsum != old.einsum else ()
    forgotten = dict.fromkeys(setting.name for setting in stale)
    url_state.update({**forgotten, **link_of(new), **(settings or {})})
    edits.undo = [*edits.undo, before][-_MAX_UNDO:]
    edits.redo = []


def start_from(new: Drawing) -> None:
    """Take another drawing, of which the notes on this one say nothing."""
    st.session_state.pop(NOTES, None)
    replace(new)


def edit(change: Callable[..., Drawing], *arguments: object) -> None:
    """Make an edit, or else keep the reason why not."""
    try:
        replace(change(current(), *arguments))
    except InputError as error:
        st.session_state[REFUSAL] = str(error)


def undo(*, is_redo: bool = False) -> None:
    edits = history()
    before = _link()
    source, other = (edits.redo, edits.undo) if is_redo else (edits.undo, edits.redo)
    if source:
        st.session_state.pop(MISTAKE, None)
        st.session_state.pop(NOTES, None)
        url_state.update(source[-1])
        source.pop()
        other.append(before)


def _link() -> dict[str, str | None]:
    return {setting.name: setting.text() for setting in (*OF_THE_DRAWING, *WITHIN_A_NETWORK)}
