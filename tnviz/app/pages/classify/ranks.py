"""Accuracy against one rank, with the other settings as they are."""

from dataclasses import replace

import streamlit as st

from tnviz import plot
from tnviz.app.pages.classify.scoreboard import Scoreboard
from tnviz.app.pages.classify.settings import RANKS, SWEEP
from tnviz.app.pages.classify.state import ClassifyState
from tnviz.app.widgets.components import show_figure
from tnviz.experiments.evaluation import Evaluation
from tnviz.experiments.sweeps import RankSweep, sweeps_for
from tnviz.features.tensors import tensor_shape
from tnviz.scripts.calls import Call, Step, Variable

_MEASURING = """
    curves = []
    for row, ranks_at in zip($rows, $ranks_tried):
        result_of = {
            ranks: tnviz.evaluate($data, **row | {'ranks': ranks}, **$settings)
            for ranks in set(ranks_at.values())
        }
        curves.append({value: result_of[ranks] for value, ranks in ranks_at.items()})
"""


def show(state: ClassifyState, scoreboard: Scoreboard) -> None:
    shape = tensor_shape(state.dataset, state.features[0].tensor)
    sweeps = sweeps_for(state.features, shape)
    if not sweeps:
        st.markdown("These features have no rank. Add PCA or a tensor method in the sidebar.")
        return
    left, right = st.columns((2, 3), gap="medium")
    with left:
        labels = {name: sweep.label for name, sweep in sweeps.items()}
        sweep = sweeps[replace(SWEEP, options=labels, default=next(iter(sweeps))).show()]
        st.caption(
            f"{state.curve_note} "
            "A level line is a kind of features that has no such rank. Click a column to use it."
        )
        st.caption(
            "The best point flatters itself, because it was chosen by looking at test images. "
            "To check it, change the seed."
        )

    def use(value: int) -> None:
        for rank in sweep.ranks:
            RANKS[rank].write(value)

    current = sweep.value_in(next(filter(sweep.applies_to, state.features)))
    curves = _curves(state, scoreboard, sweep, sweep.values(shape, current))
    with right:
        chart = Call(plot.accuracy_curves, curves, sweep.label, marked=current)
        show_figure("rank-curve", "Accuracy against rank", chart, picked=current, on_pick=use)


def _curves(
    state: ClassifyState, scoreboard: Scoreboard, sweep: RankSweep, values: list[int]
) -> Variable[list[dict[int, Evaluation]]]:
    """Record each row's results at each value of the swept ranks."""
    results = []
    ranks_tried = []
    for trial in state.trials.values():
        swept = {value: sweep.at(trial.features, value) for value in values}
        results.append(
            {value: state.result(replace(trial, features=swept[value])) for value in values}
        )
        ranks_tried.append({value: swept[value].ranks for value in values})
    return Step(
        _MEASURING,
        data=scoreboard.data,
        settings=scoreboard.settings,
        rows=scoreboard.rows,
        ranks_tried=Variable("ranks_tried", ranks_tried),
    ).defines("curves", results)
