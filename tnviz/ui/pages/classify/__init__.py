"""/classify: features beside raw pixels on the same splits, and three ways to question them."""

from functools import partial

import streamlit as st

from tnviz.checks import counted
from tnviz.data.usable_classes import UsableClasses
from tnviz.errors import InputError
from tnviz.experiments.classifiers import CLASSIFIERS
from tnviz.experiments.papers import PAPERS
from tnviz.experiments.papers.reproduction import stored
from tnviz.experiments.trials import evaluate, usable_indices
from tnviz.figures.scoreboard import scoreboard
from tnviz.ui import address, controls
from tnviz.ui.components import board
from tnviz.ui.datasets import choose_dataset, loading_code, offer_from
from tnviz.ui.display import heading, show_notes
from tnviz.ui.pages.classify import mistakes, perturbed, ranks
from tnviz.ui.pages.classify.contest import Contest
from tnviz.ui.pages.classify.settings import choose_contest
from tnviz.ui.waiting import run_next

_TITLE = "Do the features help?"
_OUTCOMES = "outcomes of the last run"
_VIEWS = {
    "mistakes": ("Where it goes wrong", mistakes.show),
    "rank": ("Accuracy against rank", ranks.show),
    "perturb": ("Spoiled test images", perturbed.show),
}


def show() -> None:
    dataset = choose_dataset(clears=["cell"])
    if obstacle := UsableClasses.of(dataset).obstacle:
        heading(_TITLE, "This set cannot be classified.")
        show_notes([obstacle])
        return
    with st.sidebar:
        contest = choose_contest(dataset)
    contest.earlier = st.session_state.get(_OUTCOMES, {}).get(dataset.fingerprint, {})
    try:
        train, test = usable_indices(dataset, contest.learner, contest.split)
    except InputError:
        heading(_TITLE, "These settings cannot be tried.")
        raise
    heading(
        _TITLE,
        f"Each split fits the features and the classifier on {len(train):,} images alone, and "
        f"tests on the other {len(test):,}. All rows get the same splits and classifier.",
    )
    with st.container():  # always there, so that the boards below keep their places
        left_out = UsableClasses.of(dataset, contest.split.by_object).note
        show_notes([*filter(None, [left_out, _stored_note(contest)])])
    kinds = list(contest.trials)
    board(
        "scoreboard",
        scoreboard(
            {kind: contest.outcomes(t) for kind, t in contest.trials.items()}, contest.split
        ),
        picked=kinds.index(contest.inspected),
        on_pick=lambda position: address.write("inspect", kinds[position % len(kinds)]),
    )
    classifier = CLASSIFIERS[contest.learner.kind]
    st.caption(
        "A difference may be luck (a hollow mark) if its ± interval holds zero, or if there are "
        "too few splits for one. "
        f"**{classifier.label}**: {classifier.description} {_split_note(contest)}"
    )

    failure = st.empty()
    left, right = st.columns((3, 2), vertical_alignment="center")
    with left:
        labels = {name: label for name, (label, _) in _VIEWS.items()}
        view = controls.switch("view", "View", labels, "mistakes", labelled=False)
    with st.container(key=f"view-{view}"):
        _VIEWS[view][1](contest)

    st.session_state[_OUTCOMES] = {dataset.fingerprint: contest.finished}
    pending, wanted = contest.pending(), contest.wanted
    offer_from(dataset, contest.view().takeaway(loading_code()).waiting_for(len(pending)))
    done = wanted - len(pending)
    state = (
        f"Running trial {done + 1} of {wanted}" if pending else f"Finished {counted(done, 'trial')}"
    )
    right.progress(done / wanted, state)
    if pending:
        run_next((partial(evaluate, dataset, trial) for trial in pending), failure)


def _stored_note(contest: Contest) -> str:
    """If the first row is a stored cell of /papers, why its figure here differs, if it does."""
    paper = next((each for each in PAPERS.values() if each.set_label == contest.dataset.name), None)
    trial = next(iter(contest.trials.values()))
    if not paper or contest.repeats != paper.repeats:
        return ""
    measured = [outcome.accuracy for outcome in contest.outcomes(trial)]
    return stored(paper.name).difference_from(contest.dataset, trial, measured)


def _split_note(contest: Contest) -> str:
    if contest.dataset.groups is None:
        return ""
    if contest.split.by_object:
        return (
            "**Objects are held out**: no test object was seen in training, which is harder than "
            "a random split, where another view of the same object gives the answer away."
        )
    return (
        "**Images are held out**: each test image is a new view of an object seen in training, "
        "which is easier than recognising an object never seen."
    )
