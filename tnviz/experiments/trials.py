"""One trial: fit features and a classifier on a split's training images, and test on the rest."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.metrics import confusion_matrix

from tnviz.checks import Indices, one_of
from tnviz.data.dataset import Dataset
from tnviz.errors import InputError
from tnviz.experiments.classifiers import CLASSIFIERS
from tnviz.experiments.splits import Split
from tnviz.features.base import ImageTransformer
from tnviz.features.catalogue import FEATURES


@dataclass(frozen=True)
class Features:
    """A key of `FEATURES`, with a value for each of its ranks."""

    kind: str
    ranks: tuple[int, ...] = ()


@dataclass(frozen=True, eq=False)
class Outcome:
    """`confusion[true, predicted]` counts test images."""

    confusion: Indices
    n_features: int

    @property
    def accuracy(self) -> float:
        """In per cent."""
        return float(100 * self.confusion.trace() / self.confusion.sum())


def fit_features(
    dataset: Dataset, features: Features, split: Split, prepared: Any = None
) -> ImageTransformer:
    """`prepared` is the result of the kind's `prepare` on all the images, if it is at hand."""
    train, _ = split.indices(dataset)
    kind = FEATURES[one_of("features", features.kind, FEATURES)]
    inputs = dataset.images if prepared is None else prepared
    return kind.build(features.ranks, split.random_state).fit(inputs[train], dataset.labels[train])


def usable_indices(dataset: Dataset, classifier: str, split: Split) -> tuple[Indices, Indices]:
    """The split's training and test images, if they are enough for the classifier."""
    train, test = split.indices(dataset)
    entry = CLASSIFIERS[one_of("classifier", classifier, CLASSIFIERS)]
    per_class = np.bincount(dataset.labels[train], minlength=len(dataset.class_names))
    for have, need, what in (
        (len(train), entry.least_images, "training images"),
        (per_class.min(), entry.least_per_class, "training images in each class"),
    ):
        if have < need:
            raise InputError(
                f"{entry.label} needs at least {need} {what}, but this split gives {have}. "
                "Raise the training share or choose another classifier."
            )
    return train, test


def evaluate(dataset: Dataset, fitted: ImageTransformer, classifier: str, split: Split) -> Outcome:
    """Train a classifier on the output of features that were fitted on the same split."""
    train, test = usable_indices(dataset, classifier, split)
    entry = CLASSIFIERS[classifier]
    training = fitted.transform(dataset.images[train])
    model = entry.build(training.shape, split.random_state).fit(training, dataset.labels[train])
    predicted = model.predict(fitted.transform(dataset.images[test]))
    classes = np.arange(len(dataset.class_names))
    confusion = confusion_matrix(dataset.labels[test], predicted, labels=classes)
    return Outcome(confusion, training.shape[1])
