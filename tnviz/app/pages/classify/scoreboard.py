"""The scoreboard of /classify, and the recorded results on which the views below it build."""

from typing import Any, NamedTuple

import streamlit as st

from tnviz import plot
from tnviz.app.pages.classify.settings import INSPECTED
from tnviz.app.pages.classify.state import ClassifyState
from tnviz.app.runtime.shared_trials import data_checksum, stored_run
from tnviz.app.saving.sources import dataset_variable
from tnviz.app.widgets.components import show_figure
from tnviz.app.widgets.display import show_notes
from tnviz.data.dataset import Dataset
from tnviz.data.usable_classes import UsableClasses
from tnviz.experiments.classifiers import CLASSIFIERS
from tnviz.experiments.evaluation import Evaluation
from tnviz.experiments.papers import PAPERS
from tnviz.scripts.calls import Call, Code, Variable


class Scoreboard(NamedTuple):
    """The variables of the script.

    Attributes:
        settings: the arguments of `tnviz.evaluate` that all rows share.
        rows: each row's own arguments.
        results: one for each row.
    """

    data: Variable[Dataset]
    settings: Variable[dict[str, Any]]
    rows: Variable[list[dict[str, Any]]]
    results: Variable[list[Evaluation]]


def show(state: ClassifyState) -> Scoreboard:
    with st.container():  # always there, so that the figures below keep their places
        left_out = UsableClasses.of(state.dataset, state.split.by_object).note
        show_notes([note for note in (left_out, _stored_note(state)) if note])
    scoreboard = _recorded(state)
    names = list(state.trials)
    show_figure(
        "scoreboard",
        "Accuracy",
        Call(plot.accuracies, scoreboard.results),
        picked=names.index(state.inspected),
        on_pick=lambda position: INSPECTED.write(names[position % len(names)]),
    )
    classifier = CLASSIFIERS[state.classifier.kind]
    st.caption(
        "A difference may be luck (a hollow mark) if its ± interval holds zero, or if it has "
        "none. An interval needs three splits, whose differences are not all equal. "
        f"**{classifier.label}**: {classifier.description} {_split_note(state)}"
    )
    return scoreboard


def _recorded(state: ClassifyState) -> Scoreboard:
    trials = list(state.trials.values())
    own = [trial.features.settings for trial in trials]
    shared = {
        name: value
        for name, value in trials[0].settings.items()
        if name not in own[0] and value is not None
    }
    data = dataset_variable(state.dataset)
    settings: Variable[dict[str, Any]] = Variable(
        "settings", shared | {"repeats": state.repeats, "seed": state.split.seed}
    )
    rows: Variable[list[dict[str, Any]]] = Variable("rows", own)
    evaluating = Code(
        "[tnviz.evaluate($data, **row, **$settings) for row in $rows]",
        data=data,
        settings=settings,
        rows=rows,
    )
    results = Variable("results", evaluating, value=[state.result(trial) for trial in trials])
    return Scoreboard(data, settings, rows, results)


def _stored_note(state: ClassifyState) -> str:
    """Say why the first row differs from the same cell stored on /papers, if it does."""
    papers = {paper.set_label: paper for paper in PAPERS.values()}
    paper = papers.get(state.dataset.name)
    if not paper or state.repeats != paper.repeats:
        return ""
    trial = next(iter(state.trials.values()))
    measured = state.result(trial).accuracies.tolist()
    return stored_run(paper.name).difference_from(data_checksum(state.dataset), trial, measured)


def _split_note(state: ClassifyState) -> str:
    if state.dataset.groups is None:
        return ""
    if state.split.by_object:
        return (
            "**Objects are held out**: no test object was seen in training, which is harder than "
            "a random split, where another view of the same object gives the answer away."
        )
    return (
        "**Images are held out**: each test image is a new view of an object seen in training, "
        "which is easier than recognising an object never seen."
    )
