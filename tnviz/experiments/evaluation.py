"""The public way to run what /classify and /papers run."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from threadpoolctl import threadpool_limits

from tnviz.checks import Floats, Indices, non_negative, one_of, rank_per_mode, whole_number
from tnviz.data.dataset import Dataset
from tnviz.data.usable_classes import UsableClasses
from tnviz.errors import InputError
from tnviz.experiments import trials
from tnviz.experiments.classifiers import CLASSIFIERS, Learner
from tnviz.experiments.explanation import total_confusion
from tnviz.experiments.perturbations import PERTURBATIONS, Perturbation
from tnviz.experiments.splits import Split
from tnviz.experiments.summary import Gain
from tnviz.features.catalogue import FEATURES


@dataclass(frozen=True, eq=False)
class Evaluation:
    """
    Attributes:
        accuracies: in per cent, one for each split.
        confusion: counts over all splits, with a row for each true class.
    """

    accuracies: Floats
    confusion: Indices = field(repr=False)
    n_features: int
    _split: Split = field(repr=False)

    def gain_over(self, baseline: "Evaluation") -> tuple[float, float | None]:
        """The mean lead in points, and half its 95% interval or None for too few splits."""
        if baseline._split != self._split:
            raise InputError("baseline must have the same train_share, by_object and seed.")
        gain = Gain.of(self.accuracies.tolist(), baseline.accuracies.tolist(), self._split)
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
) -> Evaluation:
    """Fit features and a classifier on each split's training images, and test on the rest.

    It keeps to one BLAS thread while it works, so that it rounds as the app does. A class
    with a single image or object is left out, with a warning.

    Args:
        features: such as "raw", "pca", "ll1" or "sum", with `ranks` in the order of the sliders.
        classifier: such as "rbf-svm" or "1-nn". `dial` is its γ or shrinkage, if it has one.
        by_object: keep all views of an object on the same side of a split.
        perturbation: spoils the test images, as in ("noise", 20), in per cent.
    """
    if not isinstance(data, Dataset):
        raise InputError(f"data is a {type(data).__name__}, but must be a Dataset.")
    wanted = FEATURES[one_of("features", features, FEATURES)].ranks
    if ranks is None:
        ranks = [min(rank.default, rank.limit(data.image_shape)) for rank in wanted]
    if dial is not None:
        if not CLASSIFIERS[one_of("classifier", classifier, CLASSIFIERS)].dial:
            raise InputError(f"dial is {dial!r}, but {classifier} has none.")
        dial = non_negative("dial", dial)
    trial = trials.Trial(
        trials.Features(features, rank_per_mode(ranks, len(wanted), f"rank of {features}")),
        Learner(classifier, dial),
        Split(non_negative("train_share", train_share), by_object, seed),
        None if perturbation is None else _perturbation(perturbation),
    )
    with threadpool_limits(1):
        outcomes = [
            trials.evaluate(data, trial.repeated(repeat))
            for repeat in range(whole_number("repeats", repeats))
        ]
    if note := UsableClasses.of(data, by_object).note:
        warnings.warn(note, stacklevel=2)
    accuracies = np.array([each.accuracy for each in outcomes])
    confusion = total_confusion(outcomes, len(data.class_names))
    return Evaluation(accuracies, confusion, outcomes[0].n_features, trial.split)


def _perturbation(pair: tuple[str, int]) -> Perturbation | None:
    if not isinstance(pair, tuple | list) or len(pair) != 2:
        raise InputError(f"perturbation is {pair!r}, but must be a pair such as ('noise', 20).")
    kind = one_of("perturbation[0]", pair[0], PERTURBATIONS)
    least = -100 if PERTURBATIONS[kind].strengths.start < 0 else 0
    strength = whole_number("perturbation[1]", pair[1], least=least, most=100)
    return Perturbation(kind, strength) if strength else None
