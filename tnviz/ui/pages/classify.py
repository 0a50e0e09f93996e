"""/classify: accuracy on chosen features beside raw pixels, arriving repeat by repeat."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from tnviz.data.dataset import Dataset
from tnviz.experiments import summary
from tnviz.experiments.classifiers import CLASSIFIERS
from tnviz.experiments.splits import Split
from tnviz.experiments.trials import Features, Outcome, usable_indices
from tnviz.features.catalogue import BASELINE, FEATURES
from tnviz.figures.markup import number_text
from tnviz.figures.result_charts import accuracy_chart, confusion_chart
from tnviz.ui import controls
from tnviz.ui.components import board
from tnviz.ui.datasets import choose_dataset
from tnviz.ui.display import heading, literal, section
from tnviz.ui.repeats import Series

# Features, classifier and training share: those of the paper that used the set, if one did.
_PAPER_SETTINGS = {"ORL": ("ll1", "linear-svm", 70), "ETH-80": ("sum", "fixed-rbf-svm", 75)}
_OTHER_SETTINGS = ("sum", "rbf-svm", 75)
_WAITING = ("…", "waiting for the first repeat")
_Outcomes = Mapping[str, Sequence[Outcome]]


class _Settings(NamedTuple):
    features: Features
    classifier: str
    split: Split
    repeats: int


def show() -> None:
    dataset = choose_dataset()
    with st.sidebar:
        settings = _controls(dataset)
    train, test = usable_indices(dataset, settings.classifier, settings.split)
    classifier = CLASSIFIERS[settings.classifier]
    heading(
        "Do the features help?",
        f"Each repeat fits the features and the classifier on {len(train):,} images alone, and "
        f"tests on the other {len(test):,}. Raw pixels get the same splits and classifier.",
    )
    st.caption(f"**{classifier.label}**: {classifier.description} {_split_note(dataset, settings)}")

    series = {
        features.kind: Series(dataset, features, settings.classifier, settings.split)
        for features in (settings.features, Features(BASELINE))
    }
    done = min(len(each.finished(settings.repeats)) for each in series.values())
    outcomes = {kind: each.finished(done) for kind, each in series.items()}
    *score_columns, status = st.columns(4, vertical_alignment="center")
    _show_scores(score_columns, outcomes, done)
    state = f"Running repeat {done + 1}" if done < settings.repeats else f"Finished repeat {done}"
    status.progress(done / settings.repeats, f"{state} of {settings.repeats}")
    _show_charts(dataset, settings, outcomes)

    # One repeat to a run: the charts update in place, and a moved control takes over at once.
    if done < settings.repeats:
        with status, st.spinner("Fitting", show_time=True):
            for each in series.values():
                each.run(done)
        st.rerun()


def _controls(dataset: Dataset) -> _Settings:
    kind, classifier, share = _PAPER_SETTINGS.get(dataset.name, _OTHER_SETTINGS)
    kinds = {name: entry.label for name, entry in FEATURES.items() if name != BASELINE}
    kind = controls.menu("features", "Features", kinds, kind)
    ranks = controls.rank_sliders(FEATURES[kind].ranks, dataset.image_shape)
    classifiers = {name: entry.label for name, entry in CLASSIFIERS.items()}
    classifier = controls.menu("classifier", "Classifier", classifiers, classifier)
    with st.expander("Splits and repeats"):
        units = {"images": "Images", "objects": "Objects"}
        by_object = dataset.groups is not None and (
            controls.switch("split", "Hold out", units, "images") == "objects"
        )
        share = controls.slider(
            "train", "Training share (%)", share, 10, 90, "The rest is tested.", 5
        )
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


def _show_scores(columns: Sequence[DeltaGenerator], outcomes: _Outcomes, done: int) -> None:
    *score_columns, gain_column = columns
    for column, (kind, each) in zip(score_columns, outcomes.items(), strict=True):
        value, detail = _WAITING
        if done:
            spread = summary.Spread.of(summary.accuracies(each))
            value, detail = f"{spread.mean:.1f}%", f"{_sd(spread)}{each[0].n_features:,} features"
        column.metric(FEATURES[kind].label, value, delta_description=detail)

    value, detail = _WAITING
    if done:
        gains = summary.paired_gains(*outcomes.values())
        gain, wins = summary.Spread.of(gains), sum(gain > 0 for gain in gains)
        value = f"{number_text(gain.mean, '+z.1f')} points"
        detail = f"{_sd(gain)}ahead in {wins} of {done}"
    gain_column.metric("Difference", value, delta_description=detail)


def _sd(spread: summary.Spread) -> str:
    return "" if spread.sd is None else f"sd {spread.sd:.1f} · "


def _show_charts(dataset: Dataset, settings: _Settings, outcomes: _Outcomes) -> None:
    kind, names = settings.features.kind, dataset.class_names
    left, right = st.columns(2, gap="medium")
    with left:
        section("Accuracy", "Marks in one column share a split. Dashed lines are the means.")
        scores = {name: summary.accuracies(each) for name, each in outcomes.items()}
        board("accuracy", accuracy_chart(scores, settings.repeats))
    with right:
        confusion = summary.total_confusion(outcomes[kind], len(names))
        remark = ""
        if cell := summary.commonest_mistake(confusion):
            true, predicted = (literal(names[label]) for label in cell)
            remark = f"Commonest mistake: {true} taken for {predicted}."
        section(f"Confusion: {FEATURES[kind].label}", f"Test images of all repeats. {remark}")
        board("confusion", confusion_chart(confusion, names, kind))
