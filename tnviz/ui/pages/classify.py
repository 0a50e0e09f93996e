"""/classify: accuracy on chosen features beside raw pixels, arriving repeat by repeat."""

import time
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import streamlit as st

from tnviz.data.dataset import Dataset
from tnviz.experiments.classifiers import CLASSIFIERS
from tnviz.experiments.splits import Split
from tnviz.experiments.summary import (
    Spread,
    accuracies,
    commonest_mistake,
    paired_gains,
    total_confusion,
)
from tnviz.experiments.trials import Features, Outcome, evaluate, fit_features
from tnviz.features.base import ImageTransformer
from tnviz.features.catalogue import BASELINE, FEATURES
from tnviz.figures.result_charts import accuracy_chart, confusion_chart
from tnviz.ui import controls
from tnviz.ui.caching import cached
from tnviz.ui.datasets import choose_dataset
from tnviz.ui.display import heading, literal, plot, section
from tnviz.ui.shared_work import prepared

# Features, classifier and training share: those of the paper that used the set, if one did.
_PAPER_SETTINGS = {"ORL": ("ll1", "linear-svm", 70), "ETH-80": ("sum", "fixed-rbf-svm", 75)}
_OTHER_SETTINGS = ("sum", "rbf-svm", 75)
_SECONDS_BETWEEN_DRAWINGS = 0.2


class _Settings(NamedTuple):
    features: Features
    classifier: str
    split: Split
    repeats: int


@cached(50)
def _fitted(dataset: Dataset, features: Features, split: Split) -> ImageTransformer:
    return fit_features(dataset, features, split, prepared(dataset, features.kind))


@cached(2000)
def _outcome(dataset: Dataset, features: Features, classifier: str, split: Split) -> Outcome:
    return evaluate(dataset, _fitted(dataset, features, split), classifier, split)


def show() -> None:
    dataset = choose_dataset()
    with st.sidebar:
        settings = _controls(dataset)
    train, test = settings.split.indices(dataset)
    classifier = CLASSIFIERS[settings.classifier]
    heading(
        "Do the features help?",
        f"Each repeat fits the features and the classifier on {len(train):,} images alone, and "
        f"tests on the other {len(test):,}. Raw pixels get the same splits and classifier.",
    )
    status, results = st.empty(), st.empty()
    st.caption(f"**{classifier.label}**: {classifier.description} {_split_note(dataset, settings)}")
    results.skeleton(540)

    ours: list[Outcome] = []
    baseline: list[Outcome] = []
    drawn_at = time.monotonic()
    for repeat in range(settings.repeats):
        status.progress(repeat / settings.repeats, f"Repeat {repeat + 1} of {settings.repeats}")
        split = replace(settings.split, repeat=repeat)
        ours.append(_outcome(dataset, settings.features, settings.classifier, split))
        baseline.append(_outcome(dataset, Features(BASELINE), settings.classifier, split))
        if len(ours) == settings.repeats or time.monotonic() - drawn_at > _SECONDS_BETWEEN_DRAWINGS:
            with results.container():
                _show_results(dataset, settings, ours, baseline)
            drawn_at = time.monotonic()
    status.progress(1.0, f"Finished {settings.repeats} of {settings.repeats} repeats")


def _controls(dataset: Dataset) -> _Settings:
    kind, classifier, share = _PAPER_SETTINGS.get(dataset.name, _OTHER_SETTINGS)
    kinds = {name: entry.label for name, entry in FEATURES.items() if name != BASELINE}
    kind = controls.menu("features", "Features", kinds, kind)
    ranks = controls.rank_sliders(FEATURES[kind].ranks, dataset.image_shape)
    classifiers = {name: entry.label for name, entry in CLASSIFIERS.items()}
    classifier = controls.menu("classifier", "Classifier", classifiers, classifier)
    with st.expander("Splits and repeats"):
        by_object = dataset.groups is not None and controls.switch(
            "split", "Hold out", {False: "Images", True: "Objects"}, False
        )
        shares = {percent: f"{percent}%" for percent in (10, 20, 30, 40, 50, 60, 70, 75, 80, 90)}
        share = controls.menu("train", "Training share", shares, share)
        repeats = controls.slider("repeats", "Repeats", 10, 1, 50, "Each draws a new split.")
        seed = controls.seed("Draws other splits.")
    split = Split(share / 100, by_object, seed)
    return _Settings(Features(kind, ranks), classifier, split, repeats)


def _split_note(dataset: Dataset, settings: _Settings) -> str:
    if dataset.groups is None:
        return ""
    if settings.split.by_object:
        return "Whole objects are held out, so every test image shows an object never seen before."
    return (
        "Test images are new views of objects seen in training. "
        "For a harder test, hold out objects under Splits and repeats."
    )


def _show_results(
    dataset: Dataset, settings: _Settings, ours: Sequence[Outcome], baseline: Sequence[Outcome]
) -> None:
    kind = settings.features.kind
    outcomes = {kind: ours, BASELINE: baseline}
    *score_columns, gain_column = st.columns(3)
    for column, (name, each) in zip(score_columns, outcomes.items(), strict=True):
        spread = Spread.of(accuracies(each))
        detail = f"{_sd(spread)}{each[0].n_features:,} features"
        column.metric(FEATURES[name].label, f"{spread.mean:.1f}%", delta_description=detail)
    gains = paired_gains(ours, baseline)
    gain, wins = Spread.of(gains), sum(gain > 0 for gain in gains)
    gain_column.metric(
        "Difference",
        f"{gain.mean:+z.1f} points".replace("-", "−"),
        delta_description=f"{_sd(gain)}ahead in {wins} of {len(gains)}",
    )

    left, right = st.columns(2, gap="medium")
    with left:
        section("Accuracy", "Marks in one column share a split. Dashed lines are the means.")
        scores = {name: accuracies(each) for name, each in outcomes.items()}
        plot(accuracy_chart(scores, settings.repeats), "Test accuracy in each repeat")
    with right:
        confusion = total_confusion(ours)
        verdict = "No mistakes."
        if cell := commonest_mistake(confusion):
            true, predicted = (literal(dataset.class_names[label]) for label in cell)
            verdict = f"Commonest mistake: {true} as {predicted} ({confusion[cell]})."
        section("Confusion", f"Test images of all repeats. {verdict}")
        plot(confusion_chart(confusion, dataset.class_names, kind), "The confusion matrix")


def _sd(spread: Spread) -> str:
    return "" if spread.sd is None else f"sd {spread.sd:.1f} · "
