"""One trial: fit features and a classifier on a split's training images, and test on the rest.

Each step is kept, so a new classifier refits no features and new test images retrain nothing.
"""

import warnings
from dataclasses import dataclass, replace
from time import thread_time
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator

from tnviz._support.cache import cached
from tnviz._support.errors import InputError
from tnviz._support.types import Floats, Indices
from tnviz._support.validation import one_of
from tnviz._support.wording import shape_text
from tnviz.data.dataset import Dataset
from tnviz.data.usable_classes import UsableClasses
from tnviz.experiments.classifiers import CLASSIFIERS, ClassifierSpec
from tnviz.experiments.perturbations import Perturbation
from tnviz.experiments.splits import Split
from tnviz.features.base import ImageTransformer
from tnviz.features.catalogue import BASELINE, FEATURES, FLAT
from tnviz.features.tensors import PIXELS, tensorise, tensors_of

# Both are expected: the neural nets have a stated number of epochs, and a class may have one image.
warnings.filterwarnings("ignore", "Stochastic Optimizer: Maximum iterations")
warnings.filterwarnings("ignore", "The number of unique classes is greater")

_ROUNDING = 1e-5  # features that vary by less are constant; pixels lie in [0, 1]


@dataclass(frozen=True)
class Features:
    """A key of `FEATURES`, with a value for each of its ranks, on one of `TENSORS`."""

    kind: str
    ranks: tuple[int, ...] = ()
    tensor: str = PIXELS

    @property
    def name(self) -> str:
        """Its row's name on a page, where the flat tensor stands beside the raw pixels."""
        return FLAT if self.kind == BASELINE and self.tensor != PIXELS else self.kind

    @property
    def label(self) -> str:
        if self.tensor == PIXELS:
            return FEATURES[self.kind].label
        held = "edges" if self.tensor == "edges" else "edges and colour"
        return f"Flat {held}" if self.name == FLAT else f"{FEATURES[self.kind].label} of {held}"


@dataclass(frozen=True)
class Trial:
    features: Features
    classifier: ClassifierSpec
    split: Split
    perturbation: Perturbation | None = None

    @property
    def summary(self) -> str:
        """The ranks and the classifier, as in "3 × 3 × 3; RBF SVM, γ = 2"."""
        ranks = shape_text(self.features.ranks) + " components" * (self.features.kind == "pca")
        return "; ".join(filter(None, [ranks, self.classifier.label]))

    @property
    def settings(self) -> dict[str, object]:
        """The settings under their names in `tnviz.evaluate`, as JSON and CSV files hold them."""
        return {
            "features": self.features.kind,
            "ranks": self.features.ranks,
            "classifier": self.classifier.kind,
            "dial": self.classifier.hyperparameter,
            "train_share": self.split.train_share,
            "by_object": self.split.by_object,
            **({} if self.features.tensor == PIXELS else {"tensor": self.features.tensor}),
        }

    def repeated(self, repeat: int, seed: int | None = None) -> Self:
        """Give the same trial on another of the seed's splits."""
        seed = self.split.seed if seed is None else seed
        return replace(self, split=replace(self.split, seed=seed, repeat=repeat))

    def test_images(self, dataset: Dataset) -> Floats:
        images = dataset.images[self.split.indices(dataset)[1]]
        if self.perturbation is None:
            return images
        return self.perturbation.applied(images, self.split.random_state)

    def test_tensors(self, dataset: Dataset) -> Floats:
        if self.perturbation is None:
            return self.test_images(tensorise(dataset, self.features.tensor))
        return tensors_of(self.test_images(dataset), self.features.tensor)


@dataclass(frozen=True, eq=False)
class Outcome:
    """The predictions of one trial.

    Attributes:
        test: the test images' positions in the set; `true` and `predicted` are their classes.
        seconds: what fitting, training and testing took when each was first done.
    """

    test: Indices
    true: Indices
    predicted: Indices
    n_features: int
    seconds: float

    @property
    def accuracy(self) -> float:
        """The share of right predictions, in per cent."""
        return float(100 * np.mean(self.true == self.predicted))


@cached
def prepared(dataset: Dataset, method: str) -> Any:
    """Do a method's per-image work, which all splits and ranks share."""
    prepare = FEATURES[method].prepare
    return prepare(dataset.images) if prepare else dataset.images


def fit_features(dataset: Dataset, features: Features, split: Split) -> ImageTransformer:
    return _timed_fit(dataset, features, split)[0]


def usable_indices(
    dataset: Dataset, classifier: ClassifierSpec, split: Split
) -> tuple[Indices, Indices]:
    """Give the split's training and test images, after checking that they suit the classifier."""
    train, test = split.indices(dataset)
    entry = CLASSIFIERS[one_of("classifier", classifier.kind, CLASSIFIERS)]
    per_class = np.bincount(dataset.labels[train], minlength=len(dataset.class_names))
    per_class = per_class[UsableClasses.of(dataset, split.by_object).is_usable]
    for have, need, what in (
        (len(train), entry.least_images, "training images"),
        (per_class.min(), entry.least_per_class, "training images in each class"),
    ):
        if have < need:
            raise InputError(
                f"{entry.label} needs at least {need} {what}, but this split gives {have}. "
                "Raise the training share or choose another classifier."
            )
    if entry.most_images and len(train) > entry.most_images:
        raise InputError(
            f"{entry.label} takes at most {entry.most_images:,} training images, but this split "
            f"gives {len(train):,}. Lower the training share or choose another classifier."
        )
    return train, test


@cached
def train_classifier(
    dataset: Dataset, features: Features, classifier: ClassifierSpec, split: Split
) -> tuple[BaseEstimator, float]:
    """Train the classifier on the split's features. Give it with the seconds that it took."""
    train, _ = usable_indices(dataset, classifier, split)
    fitted = fit_features(dataset, features, split)
    start = thread_time()
    images = tensorise(dataset, features.tensor).images[train]
    rows = fitted.transform(images)
    # For copies of one image the weights are not unique, so its features may differ anyway.
    is_one_image = all(np.array_equal(image, images[0]) for image in images)
    if is_one_image or np.ptp(rows, axis=0).max() < _ROUNDING:
        raise InputError(
            f"{features.label} features are the same for every training image, so there is "
            "nothing to learn from them."
        )
    try:
        trained = classifier.build(rows.shape, split.random_state).fit(rows, dataset.labels[train])
    except np.linalg.LinAlgError as error:
        raise InputError(
            f"{classifier.label} needs the training images of each class to differ, but some "
            f"class's {features.label} features are all alike. Choose another classifier."
        ) from error
    return trained, thread_time() - start


@cached
def evaluate(dataset: Dataset, trial: Trial) -> Outcome:
    model, train_seconds = train_classifier(dataset, trial.features, trial.classifier, trial.split)
    fitted, fit_seconds = _timed_fit(dataset, trial.features, trial.split)
    test = trial.split.indices(dataset)[1]
    start = thread_time()
    rows = fitted.transform(trial.test_tensors(dataset))
    predicted = model.predict(rows)
    seconds = fit_seconds + train_seconds + thread_time() - start
    return Outcome(test, dataset.labels[test], predicted, rows.shape[1], seconds)


def _timed_fit(
    dataset: Dataset, features: Features, split: Split
) -> tuple[ImageTransformer, float]:
    kind = FEATURES[one_of("features", features.kind, FEATURES)]
    fitted, seconds = _fit_method(
        tensorise(dataset, features.tensor), kind.method, features.ranks, split
    )
    return kind.view_of(fitted), seconds


@cached
def _fit_method(
    dataset: Dataset, method: str, ranks: tuple[int, ...], split: Split
) -> tuple[ImageTransformer, float]:
    train, _ = split.indices(dataset)
    kind = FEATURES[method]
    inputs = prepared(dataset, method) if kind.prepare else dataset.images
    start = thread_time()
    fitted = kind.build(ranks, split.random_state).fit(inputs[train], dataset.labels[train])
    return fitted, thread_time() - start
