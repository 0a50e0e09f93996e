"""The sidebar of /classify, and links that set it."""

from urllib.parse import urlencode

import streamlit as st

from tnviz.app.pages.classify.state import ClassifyState
from tnviz.app.runtime import url_state
from tnviz.app.widgets import controls
from tnviz.app.widgets.tensor_choice import choose_tensor
from tnviz.data.dataset import Dataset
from tnviz.experiments.classifiers import CLASSIFIERS, ClassifierSpec
from tnviz.experiments.papers import PAPERS
from tnviz.experiments.splits import Split
from tnviz.experiments.trials import Features, Trial
from tnviz.features.catalogue import BASELINE, FEATURES
from tnviz.features.tensors import PIXELS, tensor_shape

# Features, classifier and training share: those of the paper that used the set, if one did.
_PAPER_SETTINGS: dict[str, tuple[tuple[str, ...], str, int]] = {
    "ORL": (("ll1", "pca"), "linear-svm", 70),
    "ETH-80": (("sum", "stacking"), "fixed-rbf-svm", 75),
}
_OTHER_SETTINGS = (("sum", "pca"), "rbf-svm", 75)
_MOST_REPEATS = max(paper.repeats for paper in PAPERS.values())


def choose_state(dataset: Dataset) -> ClassifyState:
    kinds, default, share = _PAPER_SETTINGS.get(dataset.name, _OTHER_SETTINGS)
    if (tensor := choose_tensor()) != PIXELS:
        kinds, is_fixed = ("sum",), default == "fixed-rbf-svm"
        default = "rbf-svm" if is_fixed else default
        starts = [] if url_state.read("features") else ["the sum of networks"]
        if is_fixed and not url_state.read("classifier"):
            starts.append("an SVM whose width suits them")
        if starts:
            st.caption(f"Edges start with {', and with '.join(starts)}.")
    features = _features(dataset, kinds, tensor)
    classifier = _classifier_spec(default)
    units = {"images": "Images", "objects": "Objects"}
    meaning = "Images: a random split. Objects: all views of an object fall on the same side."
    by_object = dataset.groups is not None and (
        controls.switch("split", "Hold out", units, "images", meaning) == "objects"
    )
    with st.expander("Splits and repeats"):
        share = controls.slider(
            "train", "Training share (%)", share, 10, 90, "The rest is tested.", 5
        )
        repeats = controls.slider(
            "repeats", "Repeats", 10, 1, _MOST_REPEATS, "Each draws a new split."
        )
        seed = controls.seed("Draws other splits.")
    inspected = features[controls.picked("inspect", [each.name for each in features])].name
    split = Split(share / 100, by_object, seed)
    return ClassifyState(dataset, features, classifier, split, repeats, inspected)


def link_to(data: str, trial: Trial, repeats: int) -> str:
    """Write a relative link that opens /classify on that many repeats of the trial."""
    kind, tuned = trial.features.kind, CLASSIFIERS[trial.classifier.kind].hyperparameter
    ranks = zip(FEATURES[kind].ranks, trial.features.ranks, strict=True)
    parameters = {
        "data": data,
        "features": controls.NONE if kind == BASELINE else kind,
        **{rank.name: value for rank, value in ranks},
        "classifier": trial.classifier.kind,
        **(
            {tuned.name: trial.classifier.hyperparameter}
            if tuned and trial.classifier.hyperparameter
            else {}
        ),
        "split": "objects" if trial.split.by_object else "images",
        "train": round(100 * trial.split.train_share),
        "repeats": repeats,
        "seed": trial.split.seed,
    }
    return f"classify?{urlencode(parameters)}"


def _features(dataset: Dataset, default: tuple[str, ...], tensor: str) -> list[Features]:
    offered = {name: entry.label for name, entry in FEATURES.items() if name != BASELINE}
    kinds = controls.multiselect("features", "Features", offered, default, "Raw pixels always run.")
    ranks = list(dict.fromkeys(rank for kind in kinds for rank in FEATURES[kind].ranks))
    chosen = controls.rank_sliders(ranks, tensor_shape(dataset, tensor), tensor)
    values = dict(zip(ranks, chosen, strict=True))
    own = (
        Features(k, tuple(values[r] for r in FEATURES[k].ranks), tensor) for k in (*kinds, BASELINE)
    )
    return list(dict.fromkeys([*own, Features(BASELINE)]))


def _classifier_spec(default: str) -> ClassifierSpec:
    labels = {name: entry.label for name, entry in CLASSIFIERS.items()}
    kind = controls.menu("classifier", "Classifier", labels, default)
    if tuned := CLASSIFIERS[kind].hyperparameter:
        value = controls.select_slider(
            tuned.name, tuned.label, tuned.values, tuned.default, tuned.meaning
        )
        return ClassifierSpec(kind, value)
    return ClassifierSpec(kind)
