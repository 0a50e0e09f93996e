"""One trial: fit features and a classifier on a split's training samples, and test on the rest.

Trials that share their `TrialSteps` share their work: a new classifier refits no features, and
perturbed test samples retrain nothing.
"""

import warnings
from dataclasses import dataclass, replace
from time import thread_time
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np
from sklearn.base import BaseEstimator

from tnviz._support.errors import InputError
from tnviz._support.types import Floats, Indices
from tnviz._support.validation import one_of
from tnviz._support.wording import shape_text
from tnviz.data.dataset import Dataset
from tnviz.data.preprocessing import scaled_by_training
from tnviz.data.samples import Samples
from tnviz.data.usable_classes import UsableClasses
from tnviz.experiments.classifiers import CLASSIFIERS, ClassifierSpec
from tnviz.experiments.perturbations import Perturbation
from tnviz.experiments.splits import Split
from tnviz.experiments.steps import TrialSteps
from tnviz.features.base import SampleTransformer
from tnviz.features.catalogue import BASELINE, FEATURES, FLAT
from tnviz.features.ranks import Rank
from tnviz.features.tensors import MEASURED, PIXELS, tensorise, tensors_of

# Both are expected: the neural nets have a stated number of epochs, and a class may have one image.
warnings.filterwarnings("ignore", "Stochastic Optimizer: Maximum iterations")
warnings.filterwarnings("ignore", "The number of unique classes is greater")

AnySamples = TypeVar("AnySamples", bound=Samples)
_ROUNDING = 100  # times the precision of the entries. Features that vary by less are constant.


@dataclass(frozen=True)
class Features:
    """The features of a `Trial`.

    Attributes
    ----------
    kind : str
        Their name, as `tnviz.evaluate` takes it for `features`.
    ranks : tuple of int
        Their ranks, with any defaults filled in.
    tensor : {"pixels", "edges", "both", "measured"}
        The tensor that the features are computed from. Samples that are not images have "measured".
    centre, scale : tuple of str
        The modes that are centred across and scaled within. Each split learns these steps from its
        training samples.
    label : str
        Their name in figures.

    Examples
    --------
    >>> samples = tnviz.Samples(tnviz.load_bundled("signals"), "gesture")
    >>> result = tnviz.evaluate(samples, "sum", (3, 3), classifier="1-nn", repeats=3)
    >>> result.trial.features.label, result.trial.features.ranks
    ('Sum of networks', (3, 3))
    """

    kind: str
    ranks: tuple[int, ...] = ()
    tensor: str = PIXELS
    centre: tuple[str, ...] = ()
    scale: tuple[str, ...] = ()

    @property
    def is_of_edges(self) -> bool:
        return self.tensor not in (PIXELS, MEASURED)

    @property
    def name(self) -> str:
        """Its row's name on a page, where the flat tensor stands beside the raw pixels."""
        return FLAT if self.kind == BASELINE and self.is_of_edges else self.kind

    @property
    def label(self) -> str:
        if self.tensor == MEASURED and self.kind == BASELINE:
            return "Flat samples"
        if not self.is_of_edges:
            return FEATURES[self.kind].label
        held = "edges" if self.tensor == "edges" else "edges and colour"
        return f"Flat {held}" if self.name == FLAT else f"{FEATURES[self.kind].label} of {held}"

    @property
    def settings(self) -> dict[str, object]:
        """The settings under their names in `tnviz.evaluate`. The pixels need no mention."""
        settings: dict[str, object] = {"features": self.kind, "ranks": self.ranks}
        if self.is_of_edges:
            settings["tensor"] = self.tensor
        for step, modes in (("centre", self.centre), ("scale", self.scale)):
            if modes:
                settings[step] = modes[0] if len(modes) == 1 else modes
        return settings


def named_ranks(features: Features) -> dict[Rank, int]:
    """Give the value of each of the features' ranks."""
    declared = FEATURES[features.kind].ranks_for(len(features.ranks))
    return dict(zip(declared, features.ranks, strict=True))


@dataclass(frozen=True)
class Trial:
    """The settings of one test: the features, the classifier, the split and any perturbation.

    Attributes
    ----------
    features : Features
        What the classifier sees.
    classifier : ClassifierSpec
        The classifier and its setting.
    split : Split
        The division into training and test samples.
    perturbation : Perturbation or None
        How the test samples are degraded.
    summary : str
        The ranks and the classifier in words.
    settings : dict
        The features, the classifier and the kind of split, under their names in `tnviz.evaluate`.

    Examples
    --------
    >>> samples = tnviz.Samples(tnviz.load_bundled("signals"), "gesture")
    >>> result = tnviz.evaluate(samples, "sum", (3, 3), classifier="1-nn", repeats=3)
    >>> result.trial.summary
    '3 × 3; Nearest neighbour'
    """

    features: Features
    classifier: ClassifierSpec
    split: Split
    perturbation: Perturbation | None = None

    @property
    def summary(self) -> str:
        """The ranks and the classifier, as in "3 × 3 × 3; RBF SVM, γ = 2"."""
        ranks = shape_text(self.features.ranks)
        if self.features.kind == "pca":
            ranks += " components"
        return f"{ranks}; {self.classifier.label}" if ranks else self.classifier.label

    @property
    def settings(self) -> dict[str, object]:
        """The settings under their names in `tnviz.evaluate`, as JSON and CSV files hold them."""
        settings: dict[str, object] = {
            "features": self.features.kind,
            "ranks": self.features.ranks,
            "classifier": self.classifier.kind,
            "dial": self.classifier.hyperparameter,
            "train_share": self.split.train_share,
            "by_object": self.split.by_object,
        }
        return settings | self.features.settings

    def repeated(self, repeat: int, seed: int | None = None) -> Self:
        """Give the same trial on another of the seed's splits."""
        seed = self.split.seed if seed is None else seed
        return replace(self, split=replace(self.split, seed=seed, repeat=repeat))

    def test_values(self, samples: Samples) -> Floats:
        """Give the test samples, after any perturbation."""
        _, test = self.split.indices(samples)
        if self.perturbation is None:
            return samples.values[test]
        return self.perturbation.applied_to(samples, test, self.split.random_state)


@dataclass(frozen=True, eq=False)
class Outcome:
    """The predictions on one split of an `Evaluation`.

    Attributes
    ----------
    test : ndarray of int
        The positions of the test samples in the set.
    true, predicted : ndarray of int
        Their true and predicted classes, as positions in the set's `class_names`.
    accuracy : float
        The share of right predictions, in per cent.
    balanced_accuracy : float
        The mean of the tested classes' own accuracies, in per cent.
    n_features : int
        The number of features of a sample.
    seconds : float
        The processor time of fitting, training and testing. A reused step counts with the time that
        it first took.
    commonest : int
        The class with the most training samples.

    Examples
    --------
    >>> samples = tnviz.Samples(tnviz.load_bundled("signals"), "gesture")
    >>> result = tnviz.evaluate(samples, "sum", (3, 3), classifier="1-nn", repeats=3)
    >>> outcome = result.outcomes[0]
    >>> mistakes = outcome.test[outcome.predicted != outcome.true]
    >>> len(outcome.test)
    60
    """

    test: Indices
    true: Indices
    predicted: Indices
    n_features: int
    seconds: float
    commonest: int = 0

    @property
    def accuracy(self) -> float:
        """The share of right predictions, in per cent."""
        return float(100 * np.mean(self.true == self.predicted))

    @property
    def balanced_accuracy(self) -> float:
        """The mean of the tested classes' own accuracies, in per cent."""
        tested = np.bincount(self.true)
        right = np.bincount(self.true, self.true == self.predicted)
        return float(100 * np.mean(right[tested > 0] / tested[tested > 0]))

    def of_commonest_class(self) -> Self:
        """Give the outcome of always answering with the commonest class."""
        return replace(self, predicted=np.full_like(self.true, self.commonest))


class _Timed(NamedTuple):
    """A fitted estimator, with the processor time that its fit took."""

    estimator: Any
    seconds: float


def run_trial(steps: TrialSteps, samples: Samples, trial: Trial) -> Outcome:
    """Run a trial, unless `steps` has its outcome. Frozen samples are quicker to recognise."""
    return steps.reuse(trial_outcome, samples, trial)


def fit_features(
    steps: TrialSteps, samples: Samples, features: Features, split: Split
) -> SampleTransformer:
    """Give the features' transformer, fitted on the split's training samples."""
    return _timed_features(steps, samples, features, split).estimator


def train_classifier(steps: TrialSteps, samples: Samples, trial: Trial) -> BaseEstimator:
    """Give the trial's classifier, trained on the features of its training samples."""
    return _timed_classifier(steps, samples, trial).estimator


def tensorised(steps: TrialSteps, samples: AnySamples, tensor: str) -> AnySamples:
    """Give the samples as one of `TENSORS`."""
    if tensor in (PIXELS, MEASURED):
        return samples
    return steps.reuse(_tensorise, samples, tensor).freeze()


def scaled(steps: TrialSteps, samples: Samples, features: Features, split: Split) -> Samples:
    """Give the samples after any centring and scaling, as the split's training samples set them."""
    if not features.centre and not features.scale:
        return samples
    return steps.reuse(_scale, samples, features.centre, features.scale, split).freeze()


def inputs_of(steps: TrialSteps, samples: Samples, features: Features, split: Split) -> Samples:
    """Give all the samples as the features' transformer takes them on this split."""
    return tensorised(steps, scaled(steps, samples, features, split), features.tensor)


def prepared_inputs(steps: TrialSteps, samples: Samples, method: str) -> Any:
    """Give what a method is fitted on, after any work that it does on each sample alone."""
    # Other samples may have holes, which each split fills in its own way, and very long modes.
    if FEATURES[method].prepare is None or not isinstance(samples, Dataset):
        return samples.values
    return steps.reuse(_prepare, samples, method)


def steps_for_a_split(shared: TrialSteps) -> TrialSteps:
    """Give steps that share only the work on single samples, which is the same for all splits.

    What is fitted on one split is of no use on the next, and would fill the memory.
    """
    return shared.sharing_only(_tensorise, _prepare)


def usable_indices(
    samples: Samples, classifier: ClassifierSpec, split: Split
) -> tuple[Indices, Indices]:
    """Give the split's training and test samples, after checking that they suit the classifier."""
    train, test = split.indices(samples)
    needs = CLASSIFIERS[one_of("classifier", classifier.kind, CLASSIFIERS)]
    per_class = np.bincount(samples.labels[train], minlength=len(samples.class_names))
    per_class = per_class[UsableClasses.of(samples, split.by_object).is_usable]
    noun = f"training {samples.noun}s"
    for count, minimum, counted in (
        (len(train), needs.min_samples, noun),
        (per_class.min(), needs.min_per_class, f"{noun} in each class"),
    ):
        if count < minimum:
            raise InputError(
                f"{needs.label} needs at least {minimum} {counted}, but this split gives {count}. "
                "Raise the training share or choose another classifier."
            )
    if needs.max_samples and len(train) > needs.max_samples:
        raise InputError(
            f"{needs.label} takes at most {needs.max_samples:,} {noun}, but this split "
            f"gives {len(train):,}. Lower the training share or choose another classifier."
        )
    return train, test


def trial_outcome(steps: TrialSteps, samples: Samples, trial: Trial) -> Outcome:
    """Test the trial's classifier: the last step of `run_trial`."""
    classifier, train_seconds = _timed_classifier(steps, samples, trial)
    transformer, fit_seconds = _timed_features(steps, samples, trial.features, trial.split)
    train, test = trial.split.indices(samples)
    start = thread_time()
    if trial.perturbation is None:
        tensors = inputs_of(steps, samples, trial.features, trial.split).values[test]
    else:
        degraded = trial.test_values(scaled(steps, samples, trial.features, trial.split))
        tensors = tensors_of(degraded, trial.features.tensor)
    rows = transformer.transform(tensors)
    predicted = classifier.predict(rows)
    seconds = fit_seconds + train_seconds + thread_time() - start
    commonest = int(np.bincount(samples.labels[train]).argmax())
    return Outcome(test, samples.labels[test], predicted, rows.shape[1], seconds, commonest)


def _timed_classifier(steps: TrialSteps, samples: Samples, trial: Trial) -> _Timed:
    return steps.reuse(training, samples, trial.features, trial.classifier, trial.split)


def _timed_features(
    steps: TrialSteps, samples: Samples, features: Features, split: Split
) -> _Timed:
    kind = FEATURES[one_of("features", features.kind, FEATURES)]
    tensors = inputs_of(steps, samples, features, split)
    transformer, seconds = steps.reuse(_fit_method, tensors, kind.method, features.ranks, split)
    return _Timed(kind.view_of(transformer), seconds)


def _tensorise(_steps: TrialSteps, samples: Any, tensor: str) -> Any:
    # Of a snapshot, since what is kept must share no array that its owner may change.
    return tensorise(samples.snapshot(), tensor)


def _scale(
    _steps: TrialSteps,
    samples: Samples,
    centre: tuple[str, ...],
    scale: tuple[str, ...],
    split: Split,
) -> Samples:
    train, _ = split.indices(samples)
    tensor = samples.snapshot().tensor
    across = tensor.modes.numbers(centre, "centre")
    within = tensor.modes.numbers(scale, "scale")
    return samples.viewing(scaled_by_training(tensor, samples.axis, train, across, within))


def _prepare(_steps: TrialSteps, samples: Samples, method: str) -> Any:
    prepare = FEATURES[method].prepare
    assert prepare is not None
    return prepare(samples.snapshot().values)


def _fit_method(
    steps: TrialSteps, samples: Samples, method: str, ranks: tuple[int, ...], split: Split
) -> _Timed:
    train, _ = split.indices(samples)
    inputs = prepared_inputs(steps, samples, method)
    start = thread_time()
    transformer = FEATURES[method].build(ranks, split.random_state)
    # Measured samples keep their modes, whose names an error then uses.
    training_samples = inputs[train] if isinstance(samples, Dataset) else samples.take(train)
    transformer.fit(training_samples, samples.labels[train])
    return _Timed(transformer, thread_time() - start)


def training(
    steps: TrialSteps,
    samples: Samples,
    features: Features,
    classifier: ClassifierSpec,
    split: Split,
) -> _Timed:
    """Train the classifier: the step behind `train_classifier`."""
    train, _ = usable_indices(samples, classifier, split)
    transformer = fit_features(steps, samples, features, split)
    noun = samples.noun
    start = thread_time()
    tensors = inputs_of(steps, samples, features, split).values[train]
    rows = transformer.transform(tensors)
    # For copies of one sample the weights are not unique, so its features may differ anyway.
    are_copies = all(np.array_equal(tensor, tensors[0]) for tensor in tensors)
    largest = max(np.nanmax(tensors), -np.nanmin(tensors))
    rounding = _ROUNDING * np.finfo(rows.dtype).eps * largest
    if are_copies or np.ptp(rows, axis=0).max() <= rounding:
        advice = ""
        if not are_copies and FEATURES[features.kind].is_remainder:
            advice = (
                f" The common bases explain each {noun} in full, so no individual part remains to "
                "be classified. Choose other features."
            )
        raise InputError(
            f"{features.label} features are the same for every training {noun}, so there is "
            f"nothing to learn from them.{advice}"
        )
    estimator = classifier.build(rows.shape, split.random_state)
    try:
        estimator.fit(rows, samples.labels[train])
    except np.linalg.LinAlgError as error:
        raise InputError(
            f"{classifier.label} needs variation within each class. In at least one class, all "
            f"training {noun}s have the same {features.label} features. Choose another classifier."
        ) from error
    return _Timed(estimator, thread_time() - start)
