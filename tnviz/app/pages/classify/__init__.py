"""/classify: features beside flat samples on the same splits, and four ways to question them."""

from dataclasses import replace
from functools import partial

import streamlit as st

from tnviz._support.errors import InputError
from tnviz._support.wording import counted
from tnviz.app.pages.classify import mistakes, own, perturbed, ranks, scoreboard, settings
from tnviz.app.pages.classify.downloads import of_trials
from tnviz.app.pages.classify.sidebar import choose_state
from tnviz.app.runtime.shared_trials import run_trial
from tnviz.app.runtime.waiting import run_next
from tnviz.app.settings import samples
from tnviz.app.settings.kinds import declared_in
from tnviz.app.settings.tensor_choice import CHANNELS
from tnviz.app.widgets.display import heading, show_notes
from tnviz.data.dataset import Dataset
from tnviz.data.samples import Samples
from tnviz.data.usable_classes import UsableClasses
from tnviz.experiments.trials import usable_indices

_OWN_SETTINGS = [each for each in declared_in(settings) if each not in samples.SETTINGS]
SETTINGS = (*samples.SETTINGS, samples.GROUPS, CHANNELS, *_OWN_SETTINGS)

_TITLE = "Do the features help?"
_OUTCOMES = "outcomes of the last run"
_VIEWS = {"mistakes": mistakes.show, "rank": ranks.show, "perturb": perturbed.show, "own": own.show}
_VIEWS_OF_MEASUREMENTS = replace(
    settings.VIEW,
    options={
        "mistakes": settings.VIEW.options["mistakes"],
        "rank": settings.VIEW.options["rank"],
        "perturb": "Perturbed test samples",
    },
)


def show() -> None:
    chosen_set = samples.choose_samples([settings.CELL.name], will_split=True)
    dataset = chosen_set.samples
    if unsupported_reason := _unsupported_reason(dataset):
        heading(_TITLE, "This set cannot be classified.")
        show_notes([unsupported_reason])
        return
    with st.sidebar:
        state = choose_state(chosen_set)
    state.earlier = st.session_state.get(_OUTCOMES, {}).get(dataset.fingerprint, {})
    try:
        train, test = usable_indices(dataset, state.classifier, state.split)
    except InputError:
        heading(_TITLE, "These settings cannot be tried.")
        raise
    heading(
        _TITLE,
        f"In each split, the features and the classifier are fitted on {len(train):,} "
        f"{dataset.noun}s only, and tested on the other {len(test):,}. All rows of the scoreboard "
        "use the same splits and classifier.",
    )
    recorded = scoreboard.show(state)

    failure = st.empty()
    left, right = st.columns((5, 2), vertical_alignment="center")
    with left:
        view = (settings.VIEW if chosen_set.images else _VIEWS_OF_MEASUREMENTS).show()
    with st.container(key=f"view-{view}"):
        _VIEWS[view](state, recorded)

    st.session_state[_OUTCOMES] = {dataset.fingerprint: state.finished}
    pending = state.pending()
    downloads = of_trials(state, len(pending))
    if view == "own":
        downloads = own.with_picture(downloads, state)
    chosen_set.show_downloads(downloads)

    done = state.wanted - len(pending)
    if not pending:
        right.progress(1.0, f"Finished {counted(done, 'trial')}")
        return
    right.progress(done / state.wanted, f"Running trial {done + 1} of {state.wanted}")
    jobs = (partial(run_trial, dataset, trial) for trial in pending)
    run_next(jobs, failure, is_urgent=not state.finished)


def _unsupported_reason(dataset: Samples) -> str:
    if dataset.class_descriptor is None:
        return (
            f"No descriptor gives each {dataset.mode.name} a class. If the classes are a mode of "
            'their own, add that mode in the menu "A sample is one". Otherwise the table needs a '
            "column of classes, with one value for each sample."
        )
    by_group = not isinstance(dataset, Dataset) and dataset.groups is not None
    return UsableClasses.of(dataset, by_group).unsupported_reason
