"""/classify: features beside raw pixels on the same splits, and four ways to question them."""

from functools import partial

import streamlit as st

from tnviz import plot
from tnviz._support.errors import InputError
from tnviz._support.wording import counted
from tnviz.app.pages.classify import mistakes, own, perturbed, ranks
from tnviz.app.pages.classify.downloads import of_trials
from tnviz.app.pages.classify.settings import choose_state
from tnviz.app.pages.classify.state import ClassifyState
from tnviz.app.runtime import url_state
from tnviz.app.runtime.waiting import run_next
from tnviz.app.widgets import controls
from tnviz.app.widgets.components import show_figure
from tnviz.app.widgets.datasets import choose_dataset, loading_code, show_downloads_of
from tnviz.app.widgets.display import heading, show_notes
from tnviz.data.usable_classes import UsableClasses
from tnviz.experiments.classifiers import CLASSIFIERS
from tnviz.experiments.papers import PAPERS
from tnviz.experiments.papers.reproduction import stored
from tnviz.experiments.trials import evaluate, usable_indices

_TITLE = "Do the features help?"
_OUTCOMES = "outcomes of the last run"
_VIEWS = {
    "mistakes": ("Where it goes wrong", mistakes.show),
    "rank": ("Accuracy against rank", ranks.show),
    "perturb": ("Perturbed test images", perturbed.show),
    "own": ("Your picture", own.show),
}


def show() -> None:
    dataset = choose_dataset(clears=["cell"])
    if unsupported_reason := UsableClasses.of(dataset).unsupported_reason:
        heading(_TITLE, "This set cannot be classified.")
        show_notes([unsupported_reason])
        return
    with st.sidebar:
        state = choose_state(dataset)
    state.earlier = st.session_state.get(_OUTCOMES, {}).get(dataset.fingerprint, {})
    try:
        train, test = usable_indices(dataset, state.classifier, state.split)
    except InputError:
        heading(_TITLE, "These settings cannot be tried.")
        raise
    heading(
        _TITLE,
        f"Each split fits the features and the classifier on {len(train):,} images alone, and "
        f"tests on the other {len(test):,}. All rows get the same splits and classifier.",
    )
    with st.container():  # always there, so that the figures below keep their places
        left_out = UsableClasses.of(dataset, state.split.by_object).note
        show_notes([*filter(None, [left_out, _stored_note(state)])])
    kinds = list(state.trials)
    show_figure(
        "scoreboard",
        "Accuracy",
        partial(plot.accuracies, [state.result(trial) for trial in state.trials.values()]),
        picked=kinds.index(state.inspected),
        on_pick=lambda position: url_state.write("inspect", kinds[position % len(kinds)]),
    )
    classifier = CLASSIFIERS[state.classifier.kind]
    st.caption(
        "A difference may be luck (a hollow mark) if its ± interval holds zero, or if it has "
        "none. An interval needs three splits, whose differences are not all equal. "
        f"**{classifier.label}**: {classifier.description} {_split_note(state)}"
    )

    failure = st.empty()
    left, right = st.columns((5, 2), vertical_alignment="center")
    with left:
        labels = {name: label for name, (label, _) in _VIEWS.items()}
        view = controls.switch("view", "View", labels, "mistakes", labelled=False)
    with st.container(key=f"view-{view}"):
        script = _VIEWS[view][1](state)

    st.session_state[_OUTCOMES] = {dataset.fingerprint: state.finished}
    pending, wanted = state.pending(), state.wanted
    downloads = of_trials(state, script, loading_code(), len(pending))
    show_downloads_of(dataset, own.with_picture(downloads, state) if view == "own" else downloads)
    done = wanted - len(pending)
    status = (
        f"Running trial {done + 1} of {wanted}" if pending else f"Finished {counted(done, 'trial')}"
    )
    right.progress(done / wanted, status)
    if pending:
        jobs = (partial(evaluate, dataset, trial) for trial in pending)
        run_next(jobs, failure, is_urgent=not state.finished)


def _stored_note(state: ClassifyState) -> str:
    """Say why the first row differs from the same cell stored on /papers, if it does."""
    paper = next((each for each in PAPERS.values() if each.set_label == state.dataset.name), None)
    trial = next(iter(state.trials.values()))
    if not paper or state.repeats != paper.repeats:
        return ""
    measured = state.result(trial).accuracies.tolist()
    return stored(paper.name).difference_from(state.dataset, trial, measured)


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
