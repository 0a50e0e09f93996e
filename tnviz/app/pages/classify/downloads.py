"""The downloads of /classify."""

from functools import partial
from typing import Any

import numpy as np

from tnviz.app.pages.classify.state import ClassifyState
from tnviz.app.runtime.shared_trials import STEPS
from tnviz.app.saving.downloads import Arrays, Downloads, Rows, image_labels
from tnviz.decompositions.base.fit import Flattened
from tnviz.experiments.trials import fit_features, inputs_of


def of_trials(state: ClassifyState, unfinished: int) -> Downloads:
    label = state.trials[state.inspected].features.label
    noun = state.dataset.noun
    contents = (
        f"{label} features of every {noun}, fitted on the first split; and the confusion matrix"
    )
    return Downloads(
        partial(_arrays, state), contents, partial(_rows, state), unfinished=unfinished
    )


def _arrays(state: ClassifyState) -> Arrays:
    dataset = state.dataset
    trial = state.trials[state.inspected]
    transformer = fit_features(STEPS, dataset, trial.features, trial.split)
    features = transformer.transform(inputs_of(STEPS, dataset, trial.features, trial.split).values)
    train, _ = trial.split.indices(dataset)
    return {
        "features": Flattened(features, 1, transformer.feature_shape_),
        **image_labels(dataset),
        "is_training": np.isin(range(len(dataset)), train),
        **_named_bases(getattr(transformer, "bases_", ())),
        "confusion": state.result(trial).confusion,
        "class_names": dataset.class_names,
    }


def _named_bases(bases: Any) -> Arrays:
    """Name a transformer's bases: a matrix for each mode, or one stack of common samples."""
    if isinstance(bases, tuple):
        return {f"basis_{number}": basis for number, basis in enumerate(bases, 1)}
    return {"bases": bases}


def _rows(state: ClassifyState) -> Rows:
    for trial, outcome in state.finished.items():
        row = {
            "split": trial.split.repeat + 1,
            "accuracy": outcome.accuracy,
            "n_features": outcome.n_features,
            "seconds": outcome.seconds,
            **trial.settings,
            "tensor": trial.features.tensor,
            "seed": trial.split.seed,
            "balanced_accuracy": outcome.balanced_accuracy,
            "commonest_class_accuracy": outcome.of_commonest_class().accuracy,
        }
        if not state.chosen_set.images:
            del row["tensor"]  # the page's settings name the tensor
        if trial.perturbation:
            row["perturbation"] = trial.perturbation.kind
            row["strength"] = trial.perturbation.strength
        yield row
