"""Accuracy on test samples that are perturbed more and more."""

from dataclasses import replace

import streamlit as st

from tnviz import plot
from tnviz.app.pages.classify.scoreboard import Scoreboard
from tnviz.app.pages.classify.settings import PERTURBATION, STRENGTHS
from tnviz.app.pages.classify.state import ClassifyState
from tnviz.app.widgets.components import show_figure
from tnviz.experiments.curves import varied
from tnviz.experiments.perturbations import perturbations_for
from tnviz.scripts.calls import Call, Variable


def show(state: ClassifyState, scoreboard: Scoreboard) -> None:
    noun = state.dataset.noun
    kinds = perturbations_for(state.dataset)
    left, right = st.columns(2, gap="medium")
    with left:
        name = replace(PERTURBATION, options={key: kinds[key].label for key in kinds}).show()
        kind = kinds[name]
        chosen = replace(STRENGTHS[name], label=kind.measure, help=kind.description).show()

    # Asked for first, so that the chosen strength is run first.
    on_first_split = [
        state.result(varied(trial, name, chosen), repeats=1) for trial in state.trials.values()
    ]
    curves = scoreboard.curves(state, name, kind.strengths)
    at_chosen = [curves.item(row).item(chosen) for row in range(len(on_first_split))]
    examples = Variable("perturbed", at_chosen, value=on_first_split)

    with left:
        show_figure("examples", f"Six test {noun}s", Call(plot.predictions, examples))
    with right:
        show_figure(
            "perturbed-curve",
            f"Accuracy against {kind.label.lower()}",
            Call(plot.accuracy_curves, curves, kind.measure, marked=chosen),
            picked=chosen,
            on_pick=STRENGTHS[name].write,
        )
    finished = [curve[chosen] for curve in curves.value if curve[chosen].outcomes]
    readings = ", ".join(
        f"{result.trial.features.label} **{result.spread.mean:.1f}%**" for result in finished
    )
    st.caption(
        f"{kind.description} Training {noun}s stay clean, and nothing is refitted. "
        f"{state.curve_note} At this strength: {readings or '…'}."
    )
