"""The public way to run what /classify and /papers run."""

import warnings
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike

from tnviz._support.errors import InputError
from tnviz._support.fingerprints import contents
from tnviz._support.notebook import HasSummary
from tnviz._support.types import Floats, Indices
from tnviz._support.validation import instance_of, non_negative, one_of, rank_per_mode, whole_number
from tnviz._support.wording import counted, some_of
from tnviz.data.dataset import Dataset
from tnviz.data.modes import ModeKey, Modes
from tnviz.data.samples import Samples
from tnviz.data.tensors import NamedTensor
from tnviz.data.usable_classes import UsableClasses
from tnviz.experiments.classifiers import CLASSIFIERS, ClassifierSpec
from tnviz.experiments.perturbations import PERTURBATIONS, Perturbation
from tnviz.experiments.repeats import run_trials
from tnviz.experiments.splits import Split
from tnviz.experiments.steps import TrialSteps
from tnviz.experiments.summary import Gain, Spread
from tnviz.experiments.trials import Features, Outcome, Trial, steps_for_a_split
from tnviz.features.catalogue import FEATURES
from tnviz.features.tensors import MEASURED, PIXELS, TENSORS, suited_rank, tensor_shape

_MAX_NAMED = 12


@dataclass(frozen=True, eq=False, repr=False)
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

    def __repr__(self) -> str:
        title = f"{self.trial.features.label} ({self.trial.summary})"
        if not self.outcomes:
            return f"<{title}: no split yet>"
        facts = [f"{self.spread.text()}% on {counted(len(self.outcomes), 'split')}"]
        if self.is_unbalanced:
            facts.append(f"balanced {self.balanced_accuracies.mean():.1f}%")
            facts.append(f"the commonest class has {self.commonest_class.spread.mean:.1f}%")
        return f"<{title}: {', '.join(facts)}>"

    @property
    def fingerprint(self) -> Hashable:
        predictions = contents([outcome.predicted for outcome in self.outcomes])
        return self.dataset.fingerprint, self.trial, predictions

    @property
    def accuracies(self) -> Floats:
        """The accuracy on each split, in per cent."""
        return np.array([outcome.accuracy for outcome in self.outcomes])

    @property
    def balanced_accuracies(self) -> Floats:
        """The mean of the classes' own accuracies on each split, in per cent."""
        return np.array([outcome.balanced_accuracy for outcome in self.outcomes])

    @property
    def commonest_class(self) -> "Evaluation":
        """The baseline that answers every test with the commonest class of its training samples."""
        return replace(self, outcomes=[outcome.of_commonest_class() for outcome in self.outcomes])

    @property
    def is_unbalanced(self) -> bool:
        """Whether the classes differ so much in size that the accuracy alone can mislead."""
        return UsableClasses.of(self.dataset, self.trial.split.by_object).are_unbalanced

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
        if is_same_set and self.trial.split.by_object:
            is_same_set = np.array_equal(self.dataset.groups, other.dataset.groups)  # type: ignore[arg-type]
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
    data: Samples | ArrayLike,
    features: str = "raw",
    ranks: int | Sequence[int] | None = None,
    *,
    classes: str | None = None,
    groups: str | None = None,
    centre: ModeKey | Sequence[ModeKey] | None = None,
    scale: ModeKey | Sequence[ModeKey] | None = None,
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
    """Fit features and a classifier on each split's training samples, and test on the rest.

    It keeps to one BLAS thread while it works, so that it rounds as the app does. A warning names
    what is left out: a class with a single sample or group, and a sample that lacks its class or
    its group.

    Args:
        data: a `Dataset` of images, `Samples`, or a labelled tensor with `classes`.
        features: such as "raw", "pca", "ll1" or "sum", with `ranks` in the order of the sliders.
            "sum" and "stacking" take a rank for each mode of a sample.
        classes: the descriptor that gives each sample's class. Its mode is the samples'.
        groups: a descriptor such as the subject. No group is then on both sides of a split.
        centre, scale: as in `preprocess`, but learned from each split's training samples.
        classifier: such as "rbf-svm" or "1-nn". `dial` is its γ or shrinkage, if it has one.
        by_object: in a `Dataset`, keep all views of an object on the same side of a split.
        perturbation: degrades the test samples, as in ("noise", 20), in per cent.
        tensor: what an image's features are found in: "pixels", "edges" or "both".
        steps: keeps every fit and classifier, so that later calls that get it too reuse them.
    """
    samples = _samples_of(data, classes, groups).snapshot()
    chosen = _features(samples, features, ranks, tensor, centre, scale)
    if not isinstance(samples, Dataset):
        if by_object and samples.groups is None:
            raise InputError("by_object is True, but no descriptor is named as groups.")
        by_object = samples.groups is not None
    if dial is not None:
        if not CLASSIFIERS[one_of("classifier", classifier, CLASSIFIERS)].hyperparameter:
            raise InputError(f"dial is {dial!r}, but {classifier} has none.")
        dial = non_negative("dial", dial)
    trial = Trial(
        chosen,
        ClassifierSpec(classifier, dial),
        Split(non_negative("train_share", train_share), by_object, seed),
        None if perturbation is None else _perturbation(perturbation),
    )
    if steps is not None:
        instance_of("steps", steps, TrialSteps)
    (result,) = evaluate_trials(samples, [trial], whole_number("repeats", repeats), steps)
    left_out = [] if isinstance(samples, Dataset) else samples.notes
    for note in filter(None, [*left_out, UsableClasses.of(samples, by_object).note]):
        warnings.warn(note, stacklevel=2)
    return result


def _samples_of(data: Samples | ArrayLike, classes: str | None, groups: str | None) -> Samples:
    if isinstance(data, Samples):
        if classes is not None or groups is not None:
            raise InputError(
                f"data is a {type(data).__name__}, which has its own classes and groups. To name "
                "others, pass its to_xarray()."
            )
        return data
    if not hasattr(data, "dims") and not isinstance(data, NamedTensor):
        raise InputError(
            f"data is a {type(data).__name__}, but must be a Dataset, or a labelled tensor as from "
            "tnviz.load_labelled."
        )
    if classes is None:
        known = [repr(name) for mode in Modes.of(data) for name in mode.descriptors]
        raise InputError(
            "classes must name the descriptor that gives each sample's class. The descriptors of "
            f"the tensor are {some_of(known or ['none'], _MAX_NAMED)}."
        )
    return Samples(data, classes, groups)


def _features(
    samples: Samples, kind: str, ranks: object, tensor: str, centre: object, scale: object
) -> Features:
    """Check the arguments of `evaluate` that describe the features."""
    one_of("features", kind, FEATURES)
    one_of("tensor", tensor, TENSORS)
    modes = samples.tensor.modes
    across = tuple(modes[number].name for number in modes.numbers(centre, "centre"))
    within = tuple(modes[number].name for number in modes.numbers(scale, "scale"))
    if isinstance(samples, Dataset):
        if across or within:
            raise InputError("centre and scale need a labelled tensor. Pass data.to_xarray().")
    elif tensor == PIXELS:
        tensor = MEASURED
    else:
        raise InputError(f"tensor is {tensor!r}, but only a Dataset of images has edges.")

    wanted = FEATURES[kind].ranks_for(len(samples.sample_shape))
    if ranks is None:
        shape = tensor_shape(samples, tensor)
        suited = [suited_rank(rank, samples, tensor) for rank in wanted]
        ranks = [min(rank.default, rank.limit(shape)) for rank in suited]
    checked = rank_per_mode(ranks, len(wanted), f"rank of {kind}")
    return Features(kind, checked, tensor, across, within)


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
