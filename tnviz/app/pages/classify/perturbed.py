"""Accuracy on test images that are perturbed more and more."""

from dataclasses import replace
from functools import partial

import streamlit as st

from tnviz import plot
from tnviz.app.pages.classify.state import ClassifyState
from tnviz.app.runtime import url_state
from tnviz.app.widgets import controls
from tnviz.app.widgets.components import show_figure
from tnviz.experiments.perturbations import PERTURBATIONS, Perturbation
from tnviz.experiments.trials import Trial
from tnviz.scripts.lines import Script


def show(state: ClassifyState) -> Script:
    def perturbed(trial: Trial, strength: int) -> Trial:
        return replace(trial, perturbation=Perturbation(name, strength) if strength else None)

    left, right = st.columns(2, gap="medium")
    with left:
        labels = {name: entry.label for name, entry in PERTURBATIONS.items()}
        name = controls.switch("perturb", "Perturbation", labels, "noise", labelled=False)
        entry, trials = PERTURBATIONS[name], state.trials.values()
        steps = list(entry.strengths)
        chosen = controls.select_slider(name, entry.measure, steps, steps[-3], entry.description)
        # Asked for first, so that the chosen strength is run first.
        first_split = [state.result(perturbed(trial, chosen), 1) for trial in trials]
        show_figure("examples", "Six test images", partial(plot.predictions, first_split))
    curves = [{step: state.result(perturbed(trial, step)) for step in steps} for trial in trials]
    with right:
        chart = partial(plot.accuracy_curves, curves, entry.measure, marked=chosen)
        title, use = f"Accuracy against {entry.label.lower()}", partial(url_state.write, name)
        show_figure("perturbed-curve", title, chart, picked=chosen, on_pick=use)
    done = (curve[chosen] for curve in curves if curve[chosen].outcomes)
    readings = ", ".join(f"{r.trial.features.label} **{r.spread.mean:.1f}%**" for r in done)
    st.caption(
        f"{entry.description} Training images stay clean, and nothing is refitted. "
        f"{state.curve_note} At this strength: {readings or '…'}."
    )
    code = f"""
        def at(step, kind):
            change = {name!r}, step
            return tnviz.evaluate(data, **rows[kind], perturbation=change, **settings)

        steps = {steps}
        curves = [{{step: at(step, kind) for step in steps}} for kind in rows]
    """
    examples = f"tnviz.plot.predictions([curve[{chosen}] for curve in curves])"
    return Script(
        [code],
        [examples, f"tnviz.plot.accuracy_curves(curves, {entry.measure!r}, marked={chosen})"],
    )
