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
    """The test results of one kind of features and one classifier, from `tnviz.evaluate`.

    It keeps its own copy of the data, so a later change of your arrays does not affect it.

    Attributes
    ----------
    accuracies : ndarray
        The accuracy on each split, in per cent.
    balanced_accuracies : ndarray
        The accuracy on each split, with every class counted equally.
    spread : Spread
        The mean and standard deviation of `accuracies`.
    confusion : ndarray
        Counts of test samples over all the splits, with a row for each true class and a column for
        each predicted class.
    n_features : int
        The number of features of a sample.
    is_unbalanced : bool
        Whether the largest class has at least a quarter more samples than the smallest. The
        accuracy alone can then mislead.
    commonest_class : Evaluation
        The baseline that always predicts the commonest class of the training samples.
    outcomes : sequence of Outcome
        The predictions on each split.
    trial : Trial
        The settings, with the first split.
    dataset : Dataset or Samples
        The samples that were split.
    steps : TrialSteps
        Keeps the fits that figures need to explain single predictions.

    Examples
    --------
    >>> samples = tnviz.Samples(tnviz.load_bundled("signals"), "gesture")
    >>> result = tnviz.evaluate(samples, "sum", (3, 3), classifier="1-nn", repeats=3)
    >>> result.accuracies.shape, result.n_features, int(result.confusion.sum())
    ((3,), 9, 180)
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
        """Compare the accuracy with that of another result, split by split.

        Parameters
        ----------
        baseline : Evaluation
            A result on the same splits. It needs the same classes, groups, `train_share` and
            `seed`.

        Returns
        -------
        Gain
            The mean lead with its 95% interval, and the number of splits that this result won.
        """
        if not self.has_splits_of(baseline):
            raise InputError(
                "baseline must have the same labels, train_share, by_object and seed as this "
                "result, so that both use the same splits."
            )
        return Gain.of(self.accuracies.tolist(), baseline.accuracies.tolist(), self.trial.split)

    def gain_over(self, baseline: "Evaluation") -> tuple[float, float | None]:
        """Give the mean lead in accuracy over another result, and its margin.

        Parameters
        ----------
        baseline : Evaluation
            A result on the same splits. It needs the same classes, groups, `train_share` and
            `seed`.

        Returns
        -------
        mean : float
            The mean lead, in percentage points.
        margin : float or None
            Half the width of its 95% interval, or None if the splits cannot support one. The lead
            is clear if it is larger than the margin. `Gain` has the formula.

        Examples
        --------
        >>> samples = tnviz.Samples(tnviz.load_bundled("signals"), "gesture")
        >>> raw = tnviz.evaluate(samples, "raw", classifier="1-nn", repeats=3)
        >>> result = tnviz.evaluate(samples, "sum", (3, 3), classifier="1-nn", repeats=3)
        >>> mean, margin = result.gain_over(raw)
        """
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
    """Measure how well a classifier recognises samples from their features, on random splits.

    On each split, the features and the classifier are fitted on the training samples alone, and are
    then tested on the rest. The app's Classify page runs the same trials.

    Parameters
    ----------
    data : Dataset, Samples or xarray.DataArray
        The samples. A labelled tensor needs `classes`.
    features : str, default "raw"
        What the classifier sees:

        - "raw": all of a sample's entries.
        - "centred": the entries minus the mean training sample.
        - "pca": principal components.
        - "cpd" or "ll1": the individual part, as in `CommonIndividual`.
        - "cpd-common" or "ll1-common": the common part.
        - "cpd-weights" or "ll1-weights": the weights on the common bases.
        - "sum": the features of `SumOfNetworks`.
        - "stacking": the features of `TensorStacking`.
    ranks : int or sequence of int, optional
        The ranks of the features. No default exceeds what a sample's shape allows.

        - "pca" takes the number of components. The default is 40.
        - The CPD features take the number of terms. The default is 3.
        - The LL1 features take (terms, L). The default is (3, 20) for images. For other samples, L
          is a quarter of the highest rank that a basis can have, from 2 to 6.
        - "sum" and "stacking" take a rank for each mode of a sample, in order. Each is 3 by
          default, but a tensor of edges has (6, 6, 7).
    classes : str, optional
        The descriptor of a labelled tensor that gives each sample's class. The mode that it
        describes holds the samples, wherever that mode lies.
    groups : str, optional
        Another descriptor of that mode, such as the subject. No group is then on both sides of a
        split.
    centre, scale : str, int or a sequence of them, optional
        The modes to centre across and to scale within, as in `preprocess`. Each split learns these
        steps from its training samples. Do not preprocess first, because those statistics would
        include the test samples. A `Dataset` takes neither.
    classifier : str, default "linear-svm"
        One of these. "Scaled" features are centred and divided by one number, so that their
        variances sum to 1.

        - "linear-svm": a linear support vector machine with C = 100, on scaled features.
        - "rbf-svm": the same with a Gaussian kernel.
        - "fixed-rbf-svm": a Gaussian kernel with γ = 1 / the number of features, unscaled.
        - "laplacian-svm": a Laplacian kernel with C = 10. Each feature is divided by the root of
          its standard deviation.
        - "1-nn" or "3-nn": the nearest neighbour, or a vote of the nearest three.
        - "cosine-10-nn": a vote of the ten neighbours at the smallest angle.
        - "qd": a quadratic discriminant on up to 40 principal components.
        - "lda-cosine": linear discriminant analysis on up to 300 principal components, and then the
          neighbour at the smallest angle.
        - "mlp": a neural net with two hidden layers of 50 units.
        - "unscaled-mlp": a neural net with 100 hidden units, on the features times 255. It imitates
          a published result, and is not a fair baseline.
        - "forest": a random forest of ten trees.
    dial : float, optional
        For "rbf-svm" and "laplacian-svm", this is γ, which is 1 by default. For "lda-cosine", it is
        the shrinkage, which is 0.3 by default. The other classifiers take none.
    train_share : float, default 0.75
        The share of the samples to train on. If groups or objects are held out, it is the share of
        the groups or objects.
    by_object : bool, default False
        For a `Dataset`, keep all the views of an object on the same side of a split.
    repeats : int, default 10
        The number of splits.
    seed : int, default 0
        Chooses the splits. Results can be compared only if they have the same splits.
    perturbation : (str, int), optional
        Degrades the test samples, as in `("noise", 20)`. The strength is in per cent, up to 100.

        - "noise": Gaussian noise. In an image, its standard deviation is that share of white. In
          any other sample, it is that share of the sample's standard deviation.
        - "brightness": a change of gain, which may be negative.
        - "shift": a move in a random direction, by that share of the width. It needs images.
        - "occlusion": a black patch over that share of the area. It needs images.
    tensor : {"pixels", "edges", "both"}, default "pixels"
        What an image is turned into before its features are found, as in `tensorise`.
    steps : TrialSteps, optional
        Keeps every fit and classifier, so that later calls with the same object reuse them. Without
        it, a call keeps none of them.

    Returns
    -------
    Evaluation
        It has the accuracy on each split and the confusion matrix. To learn whether features help,
        evaluate "raw" too and call `gain_over`. If the classes differ in size, read the
        `balanced_accuracies`.

    Notes
    -----
    A sample is left out if it has no values, no class or no group. So is a class that has only one
    sample, or that lies within one group. A warning names them.

    The trials run on one BLAS thread, so that they round as they do in the app.

    References
    ----------
    Kisil, Calvi, Cichocki and Mandic (2018) for common and individual features, and Calvi, Kisil
    and Mandic (2018) for the sum of networks.

    Examples
    --------
    >>> x = tnviz.load_bundled("signals")
    >>> settings = dict(classes="gesture", groups="subject", classifier="1-nn", repeats=3)
    >>> result = tnviz.evaluate(x, "sum", (3, 3), **settings)
    >>> result.accuracies.shape, result.n_features
    ((3,), 9)
    >>> mean, margin = result.gain_over(tnviz.evaluate(x, "raw", **settings))
    """
    samples = _samples_of(data, classes, groups).snapshot()
    chosen = _features(samples, features, ranks, tensor, centre, scale)
    if not isinstance(samples, Dataset):
        if by_object and samples.groups is None:
            raise InputError(
                "by_object is True, but groups is not given. Set groups to the descriptor that "
                "names each sample's object."
            )
        by_object = samples.groups is not None
    if dial is not None:
        setting = CLASSIFIERS[one_of("classifier", classifier, CLASSIFIERS)].hyperparameter
        if not setting:
            raise InputError(
                f"dial is {dial!r}, but {classifier} has no hyperparameter for dial to set. Leave "
                "out dial."
            )
        dial = non_negative("dial", dial)
        if not 0 < dial <= setting.maximum:
            limit = f" and at most {setting.maximum:g}" if setting.maximum < np.inf else ""
            raise InputError(f"dial is {dial:g}, but for {classifier} it must be above 0{limit}.")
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
                f"data is a {type(data).__name__}, which has its own classes and groups. To "
                "choose other classes or groups, pass data.to_xarray()."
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
            raise InputError(
                "The arguments centre and scale need a labelled tensor. Pass data.to_xarray()."
            )
    elif tensor == PIXELS:
        tensor = MEASURED
    else:
        raise InputError(
            f"tensor is {tensor!r}, but edges can be computed only for a Dataset of images."
        )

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
