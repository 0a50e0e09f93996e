"""Accuracy on test images that are perturbed more and more."""

from dataclasses import replace

import streamlit as st

from tnviz import plot
from tnviz.app.pages.classify.scoreboard import Scoreboard
from tnviz.app.pages.classify.settings import PERTURBATION, STRENGTHS
from tnviz.app.pages.classify.state import ClassifyState
from tnviz.app.widgets.components import show_figure
from tnviz.experiments.perturbations import PERTURBATIONS, Perturbation
from tnviz.experiments.trials import Trial
from tnviz.scripts.calls import Call, Code, Step, Variable

_MEASURING = """
    curves = []
    for row in $rows:
        shared = dict(**row, **$settings, steps=tnviz.TrialSteps())  # to train only once
        curves.append({
            strength: tnviz.evaluate($data, perturbation=($kind, strength), **shared)
            for strength in $strengths
        })
"""


def show(state: ClassifyState, scoreboard: Scoreboard) -> None:
    left, right = st.columns(2, gap="medium")
    with left:
        name = PERTURBATION.show()
        chosen = STRENGTHS[name].show()
    kind = PERTURBATIONS[name]

    def perturbed(trial: Trial, strength: int) -> Trial:
        return replace(trial, perturbation=Perturbation(name, strength) if strength else None)

    trials = state.trials.values()
    # Asked for first, so that the chosen strength is run first.
    on_first_split = [state.result(perturbed(trial, chosen), 1) for trial in trials]
    results = [
        {strength: state.result(perturbed(trial, strength)) for strength in kind.strengths}
        for trial in trials
    ]
    curves = Step(
        _MEASURING,
        data=scoreboard.data,
        settings=scoreboard.settings,
        rows=scoreboard.rows,
        kind=name,
        strengths=list(kind.strengths),
    ).defines("curves", results)
    selecting = Code("[curve[$chosen] for curve in $curves]", chosen=chosen, curves=curves)
    examples = Variable("perturbed", selecting, value=on_first_split)

    with left:
        show_figure("examples", "Six test images", Call(plot.predictions, examples))
    with right:
        show_figure(
            "perturbed-curve",
            f"Accuracy against {kind.label.lower()}",
            Call(plot.accuracy_curves, curves, kind.measure, marked=chosen),
            picked=chosen,
            on_pick=STRENGTHS[name].write,
        )
    finished = [curve[chosen] for curve in results if curve[chosen].outcomes]
    readings = ", ".join(
        f"{result.trial.features.label} **{result.spread.mean:.1f}%**" for result in finished
    )
    st.caption(
        f"{kind.description} Training images stay clean, and nothing is refitted. "
        f"{state.curve_note} At this strength: {readings or '…'}."
    )
