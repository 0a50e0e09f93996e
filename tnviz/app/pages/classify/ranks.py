"""Accuracy against one rank, with the other settings as they are."""

from dataclasses import replace

import streamlit as st

from tnviz import plot
from tnviz.app.pages.classify.scoreboard import Scoreboard
from tnviz.app.pages.classify.settings import RANKS, SWEEP
from tnviz.app.pages.classify.state import ClassifyState
from tnviz.app.widgets.components import show_figure
from tnviz.experiments.sweeps import sweeps_for
from tnviz.features.tensors import tensor_shape
from tnviz.scripts.calls import Call


def show(state: ClassifyState, scoreboard: Scoreboard) -> None:
    shape = tensor_shape(state.dataset, state.features[0].tensor)
    sweeps = sweeps_for(state.features, state.dataset)
    if not sweeps:
        st.markdown("These features have no rank. Add PCA or a tensor method in the sidebar.")
        return
    left, right = st.columns((2, 3), gap="medium")
    with left:
        labels = {name: sweep.label for name, sweep in sweeps.items()}
        chosen = replace(SWEEP, options=labels, default=next(iter(sweeps))).show()
        st.caption(
            f"{state.curve_note} A flat line means that a method does not depend on this rank. To "
            "use a rank, click it in the chart."
        )
        st.caption(
            "The best score is optimistic, because it was picked on the test data. To check the "
            "score, change the seed."
        )

    sweep = sweeps[chosen]

    def use(value: int) -> None:
        for rank in sweep.ranks:
            RANKS[rank].write(value)

    first_swept = next(filter(sweep.applies_to, state.features))
    current = sweep.value_in(first_swept)
    curves = scoreboard.curves(state, chosen, sweep.values(shape, current))
    with right:
        chart = Call(plot.accuracy_curves, curves, sweep.label, marked=current)
        show_figure("rank-curve", "Accuracy against rank", chart, picked=current, on_pick=use)
