"""The two scrubbers: a rising rank, and a fit sweep by sweep."""

from collections.abc import Sequence

import streamlit as st

from tnviz.checks import counted
from tnviz.comparison.fits import Choice, rising_frames, sweep_frames
from tnviz.figures.compare.columns import ranks_text
from tnviz.figures.compare.film import film
from tnviz.figures.compare.plane import Plane
from tnviz.figures.markup import Markup
from tnviz.figures.palette import method_colour
from tnviz.ui import controls
from tnviz.ui.caching import cached
from tnviz.ui.components import scrubber
from tnviz.ui.pages.compare.lineup import Lineup


@cached(24, "Fitting every rank")
def _rising(plane: Plane, choice: Choice) -> tuple[Markup, list[int]]:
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
    return markup, list(errors)


@cached(24, "Recording the fit")
def _replay(plane: Plane, choice: Choice) -> tuple[Markup, list[int]]:
    frames, errors = sweep_frames(plane.tensor, choice, plane.selection)
    markup = film(
        plane,
        frames,
        dict(enumerate(errors, start=1)),
        axis_title="Sweep",
        reading=lambda frame: f"sweep {frame.position} of {len(errors)}",
        colour=method_colour(choice.method),
    )
    return markup, [frame.position for frame in frames]


def show_rising(lineup: Lineup) -> None:
    if choice := lineup.choose_one():
        markup, ranks = _rising(lineup.plane, choice)
        _scrub(markup, ranks)
        if len(ranks) == 1:
            st.caption("This fit has rank 1, so there is nothing to drag. Raise the budget first.")
        else:
            st.caption(
                f"Each step is a fit of its own, from rank 1 up to {ranks_text(choice.ranks)}, "
                "which the sidebar sets. The error is over the whole tensor."
            )


def show_replay(lineup: Lineup) -> None:
    if choice := lineup.choose_one():
        markup, sweeps = _replay(lineup.plane, choice)
        _scrub(markup, sweeps)
        if len(sweeps) == 1:
            st.caption("There is little to replay: one pass of SVDs gives this fit.")
        else:
            st.caption(
                f"A sweep renews every factor once. At {ranks_text(choice.ranks)}, the fit stops "
                f"after {counted(sweeps[-1], 'sweep')}. The curve has them all, and the slider "
                f"stops at {len(sweeps)} of them."
            )


def _scrub(markup: Markup, steps: Sequence[int]) -> None:
    scrubber("film", markup, frame=steps[controls.picked("frame", steps, len(steps) - 1)])
