"""The tasks Fill holes and Remove noise: each model beside a plain method, scored on the truth."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

import tnviz
from tnviz import plot
from tnviz.app.pages.compare.comparison import recorded_plane
from tnviz.app.pages.compare.recovery import chart, damaging, painter, saving, searches
from tnviz.app.pages.compare.recovery.damaging import Damage
from tnviz.app.pages.compare.recovery.searches import Job, Problem, State
from tnviz.app.pages.compare.recovery.settings import OWN_HOLES, PAINTED
from tnviz.app.pages.compare.recovery.verdict import verdict
from tnviz.app.pages.compare.settings import SHOWN_METHODS
from tnviz.app.pages.compare.tensors import SelectedTensor
from tnviz.app.runtime.internals import Container
from tnviz.app.runtime.waiting import run_next
from tnviz.app.saving import download_menus
from tnviz.app.widgets.components import show_figure
from tnviz.app.widgets.display import escaped
from tnviz.decompositions.base.fit import Fit
from tnviz.decompositions.methods import METHODS
from tnviz.experiments.completion.plain import PlainFill
from tnviz.plot.planes import Plane
from tnviz.scripts.calls import Call, Variable

_BEFORE_THE_STROKE = "fits before the last stroke"
_FILLING = """
for result in results:
    print(result.label, "has a validation error of", result.held_out_error)
best = min(results, key=lambda result: result.held_out_error)
filled = np.where(np.isnan(x), best.to_tensor(), x)
"""
_PRINTING = """
for result in results:
    print(result, tnviz.recovery_error(x, result, damaged))
"""
_PRINTING_SCALED = """
for result in results:
    error = tnviz.recovery_error(x, result, damaged, scale=result.scale_mode)
    print(result.label, "has an error of", error, "standard deviations")
"""


def show(selected: SelectedTensor, plane: Plane, damage: Damage, sidebar: Container) -> None:
    with sidebar:
        methods = SHOWN_METHODS.show()
        damaging.show_draw(damage)
    sentence = _show_top(plane, damage)
    damaged = damage.damaged.value
    if damage.pattern == PAINTED and damaged.n_missing == plane.tensor.n_missing:
        sentence.markdown("**Paint on the picture.** Each method then fills in what you hid.")
        return
    if not methods:
        st.info("Choose a method in the sidebar.")
        return

    problem = damage.problem
    searches.check(problem)
    states = _states(problem, methods)
    running = [name for name, state in states.items() if not state.is_finished]
    on_show = {name: state.fit for name, state in states.items() if state.fit}
    pending: list[Job] = []
    if damage.pattern == PAINTED:
        on_show, pending = _with_refits(plane, problem, states, on_show)
    rival = searches.plain.known(problem, damage.is_noise)
    if not rival:
        pending.append(partial(searches.plain, problem, damage.is_noise))
    pending += searches.jobs(problem, running)

    fits = {name: _recorded_fit(damage, name, fit) for name, fit in on_show.items()}
    recorded_rival = rival and _recorded_rival(damage, rival)
    results: dict[str, Variable[Any]] = dict(fits)
    if recorded_rival:
        results[saving.PLAIN] = recorded_rival
    unfinished = [fit.label for name, fit in on_show.items() if name in running]
    with st.container():
        _show_fills(selected, plane, damage, results, unfinished)
    _show_caption(plane, problem, states)

    values = {name: result.value for name, result in results.items()}
    chart_place = None if damage.pattern == OWN_HOLES else chart.reserve_place(damage)
    if running or not recorded_rival:
        sentence.markdown("Each model's ranks and penalty are being chosen on held-out entries.")
    elif fits:
        finished = list(on_show.values())
        sentence.markdown(verdict(plane.tensor, damaged, finished, recorded_rival.value))
        if chart_place is None:
            saving.show_filled_files(damaged, values)
        else:
            with chart_place:
                pending += chart.show(damage, fits, recorded_rival)
    if chart_place is not None and (running or not recorded_rival):
        chart_place.caption("The chart appears when every model has been fitted.")
        chart_place.empty()  # takes the place of the last holes' chart
    downloads = saving.downloads(damage, values, len(running) + len(pending) * (not running))
    if not running and recorded_rival:
        downloads = replace(downloads, unfinished_figure=chart.TITLE)
    download_menus.show_downloads(downloads.with_settings(**selected.settings))
    if pending:
        run_next(pending, st.empty())


def _show_top(plane: Plane, damage: Damage) -> Container:
    """Show the picture to paint on, if there is one, and give the place for the verdict."""
    # Not st.empty(), which would clear the sentence at every rerun, and so move all below it.
    if damage.pattern != PAINTED:
        return st.container()
    with st.container(horizontal=True, gap="medium"):
        painter.show(plane, damage.damaged.value)
        with st.container(key="beside-painter"):
            painter.show_buttons(plane.tensor)
            return st.container()


def _states(problem: Problem, methods: list[str]) -> dict[str, State]:
    """Give each method's state. If there is nothing to show yet, the first makes a trial."""
    states = {name: searches.state_of(problem, name) for name in methods}
    waiting = [name for name, state in states.items() if not state.is_finished]
    if waiting and not any(state.fit for state in states.values()):
        next(searches.jobs(problem, waiting))()
        states[waiting[0]] = searches.state_of(problem, waiting[0])
    return states


def _with_refits(
    plane: Plane, problem: Problem, states: Mapping[str, State], found: Mapping[str, Fit]
) -> tuple[dict[str, Fit], list[Job]]:
    """Until a search has ended, show a few steps from the fit before the stroke in its place.

    That fit has seen what the stroke hides, so the search starts afresh and alone is scored.
    """
    subject = plane.tensor.fingerprint, problem.smooth, problem.scale
    earlier_subject, earlier = st.session_state.get(_BEFORE_THE_STROKE, (None, {}))
    earlier = dict(earlier) if earlier_subject == subject else {}
    on_show = {}
    pending: list[Job] = []
    for name, state in states.items():
        if state.is_finished and state.fit:
            earlier[name] = state.fit
        if name in earlier and not state.is_finished:
            refit = searches.refitted.known(problem, earlier[name])
            on_show[name] = refit or earlier[name]
            if not refit:
                pending.append(partial(searches.refitted, problem, earlier[name]))
        elif name in found:
            on_show[name] = found[name]
    st.session_state[_BEFORE_THE_STROKE] = subject, earlier
    return on_show, pending


def _recorded_fit(damage: Damage, method: str, fit: Fit) -> Variable[Fit]:
    call = Call(tnviz.complete, damage.damaged, method=method, **damage.arguments(fit.scale_mode))
    return Variable(f"{method}_fit", call, value=fit)


def _recorded_rival(damage: Damage, rival: PlainFill) -> Variable[PlainFill]:
    options = damage.arguments(rival.scale_mode) | {"denoise": damage.is_noise}
    return Variable("plain", Call(tnviz.plain_fill, damage.damaged, **options), value=rival)


def _show_fills(
    selected: SelectedTensor,
    plane: Plane,
    damage: Damage,
    results: Mapping[str, Variable[Any]],
    unfinished: list[str],
) -> None:
    if not results:
        return
    printing = _PRINTING if searches.scale_mode(damage.problem) is None else _PRINTING_SCALED
    if damage.pattern == OWN_HOLES:
        printing = _FILLING
    listed = Variable("results", list(results.values()), then=printing.strip())
    shown = recorded_plane(selected, plane)
    figure = Call(plot.fills, shown, damage.damaged, listed, unfinished=tuple(unfinished))
    show_figure("fills", "What each method recovers", figure)


def _show_caption(plane: Plane, problem: Problem, states: Mapping[str, State]) -> None:
    if caution := searches.caution(problem):
        st.warning(escaped(caution))
    meaning = "The numbers are relative errors over the whole tensor."
    if (scaled := searches.scale_mode(problem)) is not None:
        meaning = (
            f"The slices along the mode *{escaped(plane.tensor.modes[scaled].name)}* are "
            "standardised, so that all count equally. The pictures and the errors are therefore in "
            "standard deviations (SD). Saved values keep the data's units."
        )
    st.caption(
        f"{meaning} The validation error uses only known entries that were held out of the fit. "
        f"{escaped(plane.directions)}"
    )
    for method, state in states.items():
        if state.obstacle:
            st.caption(f"**{METHODS[method].label} is left out.** {escaped(state.obstacle)}")
