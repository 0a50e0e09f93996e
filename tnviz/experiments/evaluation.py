"""The public way to run what /classify and /papers run."""

import warnings
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

import numpy as np

from tnviz._support.errors import InputError
from tnviz._support.notebook import HasSummary
from tnviz._support.types import Floats, Indices
from tnviz._support.validation import instance_of, non_negative, one_of, rank_per_mode, whole_number
from tnviz.data.dataset import Dataset
from tnviz.data.samples import Samples
from tnviz.data.usable_classes import UsableClasses
from tnviz.experiments.classifiers import CLASSIFIERS, ClassifierSpec
from tnviz.experiments.perturbations import PERTURBATIONS, Perturbation
from tnviz.experiments.repeats import run_trials
from tnviz.experiments.splits import Split
from tnviz.experiments.steps import TrialSteps
from tnviz.experiments.summary import Gain, Spread
from tnviz.experiments.trials import Features, Outcome, Trial, steps_for_a_split
from tnviz.features.catalogue import FEATURES
from tnviz.features.tensors import PIXELS, TENSORS, tensor_shape


@dataclass(frozen=True, eq=False)
class Evaluation(HasSummary):
    """The outcomes of one trial on several splits.

    Attributes:
        trial: the one on the first split.
        steps: holds what has been fitted to explain single predictions.
    """

    dataset: Samples = field(repr=False)
    trial: Trial
    outcomes: Sequence[Outcome] = field(repr=False)
    steps: TrialSteps = field(default_factory=TrialSteps, repr=False)

    @property
    def fingerprint(self) -> Hashable:
        return self.dataset.fingerprint, self.trial, len(self.outcomes)

    @property
    def accuracies(self) -> Floats:
        """The accuracy on each split, in per cent."""
        return np.array([outcome.accuracy for outcome in self.outcomes])

    @property
    def confusion(self) -> Indices:
        """Counts of test samples over all splits, with a row for each true class."""
        n_classes = len(self.dataset.class_names)
        counts: Indices = np.zeros((n_classes, n_classes), int)
        for outcome in self.outcomes:
            np.add.at(counts, (outcome.true, outcome.predicted), 1)
        return counts

    @property
    def n_features(self) -> int:
        return self.outcomes[0].n_features

    @property
    def spread(self) -> Spread:
        return Spread.of(self.accuracies.tolist())

    def has_splits_of(self, other: "Evaluation") -> bool:
        """Tell whether both results tested the same samples, so that they can be paired."""
        is_same_set = np.array_equal(self.dataset.labels, other.dataset.labels)
        return is_same_set and self.trial.split == other.trial.split

    def gain(self, baseline: "Evaluation") -> Gain:
        """Compare it with a result on the same splits."""
        if not self.has_splits_of(baseline):
            raise InputError("baseline must have the same labels, train_share, by_object and seed.")
        return Gain.of(self.accuracies.tolist(), baseline.accuracies.tolist(), self.trial.split)

    def gain_over(self, baseline: "Evaluation") -> tuple[float, float | None]:
        """Give the mean lead in points, and half its 95% interval if the splits support one."""
        gain = self.gain(baseline)
        if self.fingerprint == baseline.fingerprint:  # on no split could it differ from itself
            return 0.0, 0.0
        return gain.mean, gain.margin


def evaluate(
    data: Dataset,
    features: str = "raw",
    ranks: int | Sequence[int] | None = None,
    *,
    classifier: str = "linear-svm",
    dial: float | None = None,
    train_share: float = 0.75,
    by_object: bool = False,
    repeats: int = 10,
    seed: int = 0,
    perturbation: tuple[str, int] | None = None,
    tensor: str = PIXELS,
    steps: TrialSteps | None = None,
) -> Evaluation:
    """Fit features and a classifier on each split's training images, and test on the rest.

    It keeps to one BLAS thread while it works, so that it rounds as the app does. A class
    with a single image or object is left out, with a warning.

    Args:
        features: such as "raw", "pca", "ll1" or "sum", with `ranks` in the order of the sliders.
        classifier: such as "rbf-svm" or "1-nn". `dial` is its γ or shrinkage, if it has one.
        by_object: keep all views of an object on the same side of a split.
        perturbation: degrades the test images, as in ("noise", 20), in per cent.
        tensor: what the features are found in: "pixels", "edges" or "both", as in `tensorise`.
        steps: keeps every fit and classifier, so that later calls that get it too reuse them.
    """
    data = instance_of("data", data, Dataset).snapshot()
    wanted = FEATURES[one_of("features", features, FEATURES)].ranks
    if ranks is None:
        shape = tensor_shape(data, tensor)
        ranks = [min(rank.on(tensor).default, rank.limit(shape)) for rank in wanted]
    if dial is not None:
        if not CLASSIFIERS[one_of("classifier", classifier, CLASSIFIERS)].hyperparameter:
            raise InputError(f"dial is {dial!r}, but {classifier} has none.")
        dial = non_negative("dial", dial)
    trial = Trial(
        Features(
            features,
            rank_per_mode(ranks, len(wanted), f"rank of {features}"),
            one_of("tensor", tensor, TENSORS),
        ),
        ClassifierSpec(classifier, dial),
        Split(non_negative("train_share", train_share), by_object, seed),
        None if perturbation is None else _perturbation(perturbation),
    )
    if steps is not None:
        instance_of("steps", steps, TrialSteps)
    (result,) = evaluate_trials(data, [trial], whole_number("repeats", repeats), steps)
    if note := UsableClasses.of(data, by_object).note:
        warnings.warn(note, stacklevel=2)
    return result


def evaluate_trials(
    samples: Samples, trials: Sequence[Trial], repeats: int, steps: TrialSteps | None = None
) -> list[Evaluation]:
    """Run each trial on the same splits. Without `steps`, a split's fits are dropped after it."""
    shared = TrialSteps()
    outcomes_by_split = []
    for repeat in range(repeats):
        on_this_split = [trial.repeated(repeat) for trial in trials]
        split_steps = steps or steps_for_a_split(shared)
        outcomes_by_split.append(run_trials(split_steps, samples, on_this_split))
    outcomes_by_trial = zip(*outcomes_by_split, strict=True)
    return [
        Evaluation(samples, trial, outcomes, steps or TrialSteps())
        for trial, outcomes in zip(trials, outcomes_by_trial, strict=True)
    ]


def _perturbation(pair: tuple[str, int]) -> Perturbation | None:
    if not isinstance(pair, tuple | list) or len(pair) != 2:
        raise InputError(f"perturbation is {pair!r}, but must be a pair such as ('noise', 20).")
    kind = one_of("perturbation[0]", pair[0], PERTURBATIONS)
    strength = PERTURBATIONS[kind].checked_strength("perturbation[1]", pair[1])
    return Perturbation(kind, strength) if strength else None
