"""Accuracy on test images that are spoiled more and more."""

from dataclasses import replace
from functools import partial

import streamlit as st

from tnviz.data.sampling import varied_sample
from tnviz.experiments.perturbations import PERTURBATIONS, Perturbation
from tnviz.experiments.trials import Trial
from tnviz.exports.classify import Curves
from tnviz.features.catalogue import BASELINE
from tnviz.figures.curves import curve_chart
from tnviz.figures.mistakes import verdicts_board
from tnviz.ui import address, controls
from tnviz.ui.components import board
from tnviz.ui.pages.classify.contest import Contest

_EXAMPLES = 6


def show(contest: Contest) -> None:
    left, right = st.columns(2, gap="medium")
    with left:
        labels = {name: entry.label for name, entry in PERTURBATIONS.items()}
        name = controls.switch("perturb", "Perturbation", labels, "noise", labelled=False)
        entry = PERTURBATIONS[name]
        steps = list(entry.strengths)
        strength = controls.stepped(name, entry.measure, steps, steps[-3], entry.description)

    def spoiled(trial: Trial, strength: int) -> Trial:
        return replace(trial, perturbation=Perturbation(name, strength) if strength else None)

    chosen = {kind: spoiled(trial, strength) for kind, trial in contest.trials.items()}
    with left:
        _show_examples(contest, chosen)  # first, so that the chosen strength is run first
    trials = {
        kind: {step: spoiled(trial, step) for step in steps}
        for kind, trial in contest.trials.items()
    }
    curves = {kind: contest.curve(each) for kind, each in trials.items()}
    contest.curves = Curves(entry.measure, trials)
    with right:
        chart = curve_chart(entry.measure, steps, curves, 420)
        board("perturbed-curve", chart, picked=strength, on_pick=partial(address.write, name))
    at_strength = ", ".join(
        f"{contest.trials[kind].features.label} **{curve[strength].mean:.1f}%**"
        for kind, curve in curves.items()
        if strength in curve
    )
    st.caption(
        f"{entry.description} Training images stay clean, and nothing is refitted. "
        f"{contest.curve_note} At this strength: {at_strength or '…'}."
    )


def _show_examples(contest: Contest, trials: dict[str, Trial]) -> None:
    dataset = contest.dataset
    true = dataset.labels[contest.split.indices(dataset)[1]]
    shown = varied_sample(true, _EXAMPLES, contest.split.seed)
    first = {kind: contest.outcomes(trial, 1) for kind, trial in trials.items()}
    predicted = {kind: done[0].predicted[shown] if done else None for kind, done in first.items()}
    images = trials[BASELINE].test_images(dataset)[shown]
    board("examples", verdicts_board(dataset, images, true[shown], predicted))
