"""The sidebar of /classify."""

import math
from dataclasses import replace
from typing import NamedTuple

import streamlit as st

from tnviz.app.pages.classify import settings
from tnviz.app.pages.classify.state import ClassifyState
from tnviz.app.settings.feature_ranks import rank_sliders
from tnviz.app.settings.samples import SampleSet
from tnviz.app.settings.tensor_choice import CHANNELS
from tnviz.experiments.classifiers import CLASSIFIERS, ClassifierSpec
from tnviz.experiments.splits import Split
from tnviz.experiments.trials import Features
from tnviz.features.catalogue import BASELINE, FEATURES
from tnviz.features.tensors import MEASURED, PIXELS


class _Defaults(NamedTuple):
    kinds: tuple[str, ...]
    classifier: str
    train_per_cent: int


_PAPERS_DEFAULTS = {
    "ORL": _Defaults(("ll1", "pca"), "linear-svm", 70),
    "ETH-80": _Defaults(("sum", "stacking"), "fixed-rbf-svm", 75),
}
_OTHER_DEFAULTS = _Defaults(("sum", "pca"), "rbf-svm", settings.TRAIN_SHARE.default)
_DEFAULTS_OF_MEASUREMENTS = _OTHER_DEFAULTS._replace(kinds=("sum", "ll1", "pca"))
_MIN_ENTRIES_FOR_PARTS = 60  # or the 30 pooled bases would leave little or no individual part


def choose_state(chosen_set: SampleSet) -> ClassifyState:
    """Show the controls. They start as in the paper that used the set, if one did."""
    dataset = chosen_set.samples
    if chosen_set.images:
        defaults = _PAPERS_DEFAULTS.get(dataset.name, _OTHER_DEFAULTS)
        tensor = CHANNELS.show()
        if tensor != PIXELS:
            defaults = _suited_to_edges(defaults)
    else:
        is_small = math.prod(dataset.sample_shape) < _MIN_ENTRIES_FOR_PARTS
        defaults = _OTHER_DEFAULTS if is_small else _DEFAULTS_OF_MEASUREMENTS
        tensor = MEASURED
    features = _choose_features(chosen_set, defaults.kinds, tensor)
    classifier = _choose_classifier(defaults.classifier)
    by_object = dataset.groups is not None
    if by_object and chosen_set.images:
        by_object = settings.HOLD_OUT.show() == "objects"
    with st.expander("Splits and repeats"):
        train_share = replace(settings.TRAIN_SHARE, default=defaults.train_per_cent)
        train_share.show()
        repeats = settings.REPEATS.show()
        seed = settings.SEED.show()
    split = Split(train_share.argument(), by_object, seed)
    names = [row.name for row in features]
    inspected = names[settings.INSPECTED.picked(names)]
    return ClassifyState(chosen_set, features, classifier, split, repeats, inspected)


def _suited_to_edges(defaults: _Defaults) -> _Defaults:
    """Change the defaults for a tensor of edges, and say which of the changes show."""
    changes = []
    defaults = defaults._replace(kinds=("sum",))
    if not settings.KINDS.text():
        changes.append("the sum of networks")
    if defaults.classifier == "fixed-rbf-svm":
        defaults = defaults._replace(classifier="rbf-svm")
        if not settings.CLASSIFIER.text():
            changes.append("an SVM whose kernel width suits them")
    if changes:
        st.caption(f"By default, edges are used with {', and with '.join(changes)}.")
    return defaults


def _choose_features(
    chosen_set: SampleSet, default: tuple[str, ...], tensor: str
) -> list[Features]:
    """Give the scoreboard's rows: the chosen features, the flat tensor and any raw pixels."""
    kinds = replace(settings.KINDS, default=default).show()
    order = len(chosen_set.samples.sample_shape)
    declared = {kind: FEATURES[kind].ranks_for(order) for kind in (*kinds, BASELINE)}
    ranks = list(dict.fromkeys(rank for own in declared.values() for rank in own))
    value_of = dict(zip(ranks, rank_sliders(ranks, chosen_set.samples, tensor), strict=True))
    scaling = {step: (mode,) for step, mode in chosen_set.scaling.items()}
    rows = [
        Features(kind, tuple(value_of[rank] for rank in own), tensor, **scaling)
        for kind, own in declared.items()
    ]
    if rows[0].is_of_edges:
        rows.append(Features(BASELINE))
    return rows


def _choose_classifier(default: str) -> ClassifierSpec:
    kind = replace(settings.CLASSIFIER, default=default).show()
    hyperparameter = CLASSIFIERS[kind].hyperparameter
    if hyperparameter is None:
        return ClassifierSpec(kind)
    return ClassifierSpec(kind, settings.HYPERPARAMETERS[hyperparameter].show())
