"""The scoreboard of /classify, and the recorded results on which the views below it build."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import streamlit as st

import tnviz
from tnviz import plot
from tnviz.app.pages.classify.settings import INSPECTED
from tnviz.app.pages.classify.state import ClassifyState
from tnviz.app.runtime.shared_trials import data_checksum, stored_run
from tnviz.app.settings.samples import SampleSet
from tnviz.app.widgets.components import show_figure
from tnviz.app.widgets.display import escaped, show_notes
from tnviz.data.sample_roles import likely_group
from tnviz.data.samples import Samples
from tnviz.data.usable_classes import UsableClasses
from tnviz.experiments.classifiers import CLASSIFIERS
from tnviz.experiments.curves import Curve, varied
from tnviz.experiments.evaluation import Evaluation
from tnviz.experiments.papers import PAPERS
from tnviz.experiments.trials import Trial
from tnviz.scripts.calls import Call, Variable


class Scoreboard(NamedTuple):
    """The variables of the script: the data, and a result for each row."""

    data: Variable[Any]
    results: Variable[list[Evaluation]]

    def curves(
        self, state: ClassifyState, setting: str, values: Sequence[int]
    ) -> Variable[list[Curve]]:
        """Record each row's results at these values of a rank or a perturbation."""
        calls = []
        curves = []
        for row, trial in enumerate(state.trials.values()):
            calls.append(Call(tnviz.sweep, self.results.item(row), setting, list(values)))
            curves.append({value: state.result(varied(trial, setting, value)) for value in values})
        return Variable("curves", calls, value=curves)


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
        f"{_balance_note(state)}A hollow mark means that a difference in accuracy may be luck: "
        "the difference's ± interval includes zero, or is missing. An interval needs three or "
        f"more splits, and a difference that varies between them. **{classifier.label}**: "
        f"{classifier.description} {_split_note(state)} {_learning_note(state)}"
    )
    return scoreboard


def _recorded(state: ClassifyState) -> Scoreboard:
    trials = state.trials.values()
    calls = [_evaluation_call(state.chosen_set, trial, state.repeats) for trial in trials]
    finished = [state.result(trial) for trial in trials]
    results = Variable("results", calls, value=finished, then='print(*results, sep="\\n")')
    return Scoreboard(state.chosen_set.data, results)


def _evaluation_call(chosen_set: SampleSet, trial: Trial, repeats: int) -> Call[Evaluation]:
    settings = trial.settings
    settings["ranks"] = trial.features.ranks or None
    if chosen_set.x:
        del settings["by_object"]
        settings["classes"] = chosen_set.samples.class_descriptor
        settings["groups"] = chosen_set.samples.group_descriptor
    data = chosen_set.x or chosen_set.data
    return Call(tnviz.evaluate, data, **settings, repeats=repeats, seed=trial.split.seed)


def _balance_note(state: ClassifyState) -> str:
    if not UsableClasses.of(state.dataset, state.split.by_object).are_unbalanced:
        return ""
    return (
        "**The classes differ in size**, so always guessing the largest class scores well. The "
        "balanced accuracy counts every class equally. "
    )


def _learning_note(state: ClassifyState) -> str:
    """Say what each split learns from its training samples, before the features."""
    notes = []
    if state.chosen_set.scaling:
        notes.append(
            "In each split, the centring and scaling are computed from the training samples."
        )
    if state.chosen_set.x and state.dataset.tensor.n_missing:
        notes.append(
            "Missing entries are filled with the training mean. However, features based on common "
            "parts are fitted to the known entries only."
        )
    return " ".join(notes)


def _stored_note(state: ClassifyState) -> str:
    """Say why the first row differs from the same cell stored on /papers, if it does."""
    papers = {paper.set_label: paper for paper in PAPERS.values()}
    paper = papers.get(state.dataset.name)
    if not paper or not state.chosen_set.images or state.repeats != paper.repeats:
        return ""
    trial = next(iter(state.trials.values()))
    measured = state.result(trial).accuracies.tolist()
    return stored_run(paper.name).difference_from(
        data_checksum(state.chosen_set.images), trial, measured
    )


def _split_note(state: ClassifyState) -> str:
    if not state.chosen_set.images:
        return _group_note(state.dataset)
    if state.dataset.groups is None:
        return ""
    if state.split.by_object:
        return (
            "**Objects are held out**: no test object was seen in training. This is harder than a "
            "random split, where training includes other views of each test object."
        )
    return (
        "**Images are held out**: each test image is a new view of an object seen in training, "
        "which is easier than recognising an object never seen."
    )


def _group_note(samples: Samples) -> str:
    if samples.group_descriptor:
        name = escaped(samples.group_descriptor)
        return f"**Held out by {name}**: no {name} is in both the training and the test set."
    shared = likely_group(samples.mode, samples.class_descriptor)
    if shared:
        return (
            f"**Single samples are held out**, so the same {escaped(shared)} is in both the "
            f"training and the test set. That is easier than testing on a new {escaped(shared)}."
        )
    return ""
