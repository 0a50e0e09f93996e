"""Accuracy against one rank, with the other settings as they are."""

from dataclasses import replace

import streamlit as st

from tnviz.experiments.sweeps import sweeps_for
from tnviz.exports.classify import Curves
from tnviz.figures.curves import curve_chart
from tnviz.ui import address, controls
from tnviz.ui.components import board
from tnviz.ui.pages.classify.contest import Contest


def show(contest: Contest) -> None:
    shape = contest.dataset.image_shape
    sweeps = sweeps_for(contest.features, shape)
    if not sweeps:
        st.markdown("These features have no rank. Add PCA or a tensor method in the sidebar.")
        return
    left, right = st.columns((2, 3), gap="medium")
    with left:
        labels = {name: sweep.label for name, sweep in sweeps.items()}
        sweep = sweeps[controls.menu("vary", "Vary", labels, next(iter(sweeps)))]
        st.caption(
            f"{contest.curve_note} "
            "A level line is a kind of features that has no such rank. Click a column to use it."
        )
        st.caption(
            "The best point flatters itself, because it was chosen by looking at test images. "
            "To check it, change the seed."
        )

    moved = {kind: trial for kind, trial in contest.trials.items() if sweep.moves(trial.features)}
    current = sweep.value_in(next(iter(moved.values())).features)
    values = sweep.values(shape, current)
    trials = {
        kind: {v: replace(trial, features=sweep.at(trial.features, v)) for v in values}
        for kind, trial in contest.trials.items()
    }
    curves = {kind: contest.curve(trials[kind]) for kind in moved}
    contest.curves = Curves(sweep.label, trials)
    levels = {
        kind: contest.curve({0: trial}).get(0)
        for kind, trial in contest.trials.items()
        if kind not in moved
    }

    def use(value: int) -> None:
        for rank in sweep.ranks:
            address.write(rank.name, value)

    with right:
        chart = curve_chart(sweep.label, values, curves, 500, levels=levels)
        board("rank-curve", chart, picked=current, on_pick=use)
