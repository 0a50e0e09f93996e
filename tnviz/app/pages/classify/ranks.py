"""Accuracy against one rank, with the other settings as they are."""

from dataclasses import replace
from functools import partial

import streamlit as st

from tnviz import plot
from tnviz.app.pages.classify.state import ClassifyState
from tnviz.app.runtime import url_state
from tnviz.app.widgets import controls
from tnviz.app.widgets.components import show_figure
from tnviz.experiments.sweeps import sweeps_for
from tnviz.features.tensors import tensor_shape
from tnviz.scripts.lines import Script, lines, listing


def show(state: ClassifyState) -> Script:
    shape = tensor_shape(state.dataset, state.features[0].tensor)
    sweeps = sweeps_for(state.features, shape)
    if not sweeps:
        st.markdown("These features have no rank. Add PCA or a tensor method in the sidebar.")
        return Script([], [])
    left, right = st.columns((2, 3), gap="medium")
    with left:
        labels = {name: sweep.label for name, sweep in sweeps.items()}
        sweep = sweeps[controls.menu("vary", "Vary", labels, next(iter(sweeps)))]
        st.caption(
            f"{state.curve_note} "
            "A level line is a kind of features that has no such rank. Click a column to use it."
        )
        st.caption(
            "The best point flatters itself, because it was chosen by looking at test images. "
            "To check it, change the seed."
        )

    moved = {
        kind: trial for kind, trial in state.trials.items() if sweep.applies_to(trial.features)
    }
    current = sweep.value_in(next(iter(moved.values())).features)
    values = sweep.values(shape, current)
    swept = {
        kind: {v: replace(trial, features=sweep.at(trial.features, v)) for v in values}
        for kind, trial in state.trials.items()
    }
    curves = [{v: state.result(trial) for v, trial in each.items()} for each in swept.values()]

    def use(value: int) -> None:
        for rank in sweep.ranks:
            url_state.write(rank.name, value)

    with right:
        chart = partial(plot.accuracy_curves, curves, sweep.label, marked=current)
        show_figure("rank-curve", "Accuracy against rank", chart, picked=current, on_pick=use)
    listed = []
    for kind, trials in swept.items():
        entries = (f"{value}: {trial.features.ranks}" for value, trial in trials.items())
        listed.append(f"{kind!r}: {listing(entries, '{}', 72)}")
    code = """
        def at(row, ranks):
            return tnviz.evaluate(data, **rows[row] | {"ranks": ranks}, **settings)

        curves = [{v: at(row, r) for v, r in own.items()} for row, own in ranks_tried.items()]
    """
    figure = f"tnviz.plot.accuracy_curves(curves, {sweep.label!r}, marked={current})"
    return Script([lines(f"ranks_tried = {listing(listed, '{}')}", code)], [figure])
