"""The two scrubbers: a rising rank, and a fit sweep by sweep."""

from typing import NamedTuple

import streamlit as st

from tnviz.checks import counted
from tnviz.comparison.fits import Choice, Frame, rising_frames, sweep_frames
from tnviz.exports.compare.films import of_film
from tnviz.figures.compare.columns import ranks_text
from tnviz.figures.compare.film import film
from tnviz.figures.compare.plane import Plane
from tnviz.figures.markup import Markup, drawn
from tnviz.figures.palette import method_colour
from tnviz.ui import address, controls
from tnviz.ui.components import scrubber
from tnviz.ui.pages.compare.lineup import Lineup


class _Film(NamedTuple):
    markup: Markup
    frames: list[Frame]
    errors: dict[int, float]


@drawn
def _rising(plane: Plane, choice: Choice) -> _Film:
    frames = rising_frames(plane.tensor, choice, plane.selection)
    errors = {frame.position: frame.error for frame in frames}
    markup = film(
        plane,
        frames,
        errors,
        axis_title="Rank" if len(choice.ranks) == 1 else "Highest of the ranks",
        reading=lambda frame: ranks_text(frame.ranks),
        colour=method_colour(choice.method),
    )
    return _Film(markup, frames, errors)


@drawn
def _replay(plane: Plane, choice: Choice) -> _Film:
    frames, errors = sweep_frames(plane.tensor, choice, plane.selection)
    curve = dict(enumerate(errors, start=1))
    markup = film(
        plane,
        frames,
        curve,
        axis_title="Sweep",
        reading=lambda frame: f"sweep {frame.position} of {len(errors)}",
        colour=method_colour(choice.method),
    )
    return _Film(markup, frames, curve)


def show_rising(lineup: Lineup) -> None:
    if choice := lineup.choose_one():
        ranks = _scrub(lineup, choice, _rising(lineup.plane, choice), is_replay=False)
        if len(ranks) == 1:
            st.caption("This fit has rank 1, so there is nothing to drag. Raise the budget first.")
        else:
            st.caption(
                f"Each step is a fit of its own, from rank 1 up to {ranks_text(choice.ranks)}, "
                f"which the sidebar sets. The error is over {lineup.subject.whole}."
            )


def show_replay(lineup: Lineup) -> None:
    if choice := lineup.choose_one():
        sweeps = _scrub(lineup, choice, _replay(lineup.plane, choice), is_replay=True)
        if len(sweeps) == 1:
            st.caption("There is little to replay: one pass of SVDs gives this fit.")
        else:
            st.caption(
                f"A sweep renews every factor once. At {ranks_text(choice.ranks)}, the fit stops "
                f"after {counted(sweeps[-1], 'sweep')}. The curve has them all, and the slider "
                f"stops at {len(sweeps)} of them."
            )


def _scrub(lineup: Lineup, choice: Choice, shown: _Film, *, is_replay: bool) -> list[int]:
    """Gives the slider's steps."""
    steps = [frame.position for frame in shown.frames]
    at = controls.picked("frame", steps, len(steps) - 1)
    scrubber("film", shown.markup, address.write, frame=steps[at])
    lineup.offer(
        of_film(lineup.subject, choice, shown.frames, at, shown.errors, is_replay=is_replay)
    )
    return steps
