"""Training and test sets."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sklearn.model_selection import train_test_split

from tnviz._support.errors import InputError
from tnviz._support.types import Indices
from tnviz._support.validation import whole_number
from tnviz.data.samples import Samples
from tnviz.data.usable_classes import UsableClasses

_MAX_DRAWS = 20


@dataclass(frozen=True)
class Split:
    """One random division of samples into a training set and a test set.

    Each class is divided in the same proportion, as nearly as possible. If a group holds several
    classes, as a subject may, the groups are drawn so that every class is trained on. A class that
    is too small to be on both sides is left out.

    Attributes
    ----------
    train_share : float
        The share of the samples, or of the groups, that is trained on.
    by_object : bool
        Whether all the samples of a group, such as the views of an object, are on the same side.
    seed : int
        The seed of the whole series of splits.
    repeat : int
        This split's place in that series, from 0.

    Examples
    --------
    >>> samples = tnviz.Samples(tnviz.load_bundled("signals"), "gesture")
    >>> result = tnviz.evaluate(samples, "sum", (3, 3), classifier="1-nn", repeats=3)
    >>> result.trial.split
    Split(train_share=0.75, by_object=False, seed=0, repeat=0)
    """

    train_share: float
    by_object: bool = False
    seed: int = 0
    repeat: int = 0

    @property
    def random_state(self) -> int:
        """A seed that is specific to this repeat, for whatever is fitted on it."""
        entropy = [whole_number("seed", self.seed, minimum=0), self.repeat]
        return int(np.random.SeedSequence(entropy).generate_state(1)[0])

    def units(self, samples: Samples) -> Indices:
        """Number the samples by what is held out whole: their group, or each by itself."""
        return np.asarray(samples.groups) if self.by_object else np.arange(len(samples))

    def indices(self, samples: Samples) -> tuple[Indices, Indices]:
        """Give the positions of the training samples and of the test samples."""
        if not 0 < self.train_share < 1:
            raise InputError(f"train_share is {self.train_share}, but must lie between 0 and 1.")
        usable = UsableClasses.of(samples, self.by_object)
        if usable.unsupported_reason:
            raise InputError(usable.unsupported_reason)
        positions = np.flatnonzero(usable.is_usable[samples.labels])
        unit_of_sample = self.units(samples)[positions]
        _, first_samples, units = np.unique(unit_of_sample, return_index=True, return_inverse=True)
        _, labels = np.unique(samples.labels[positions], return_inverse=True)
        if (labels == labels[first_samples][units]).all():
            training = self._stratified(labels[first_samples])
        else:
            training = self._covering(units, labels)
        is_training = np.isin(units, training)
        return positions[is_training], positions[~is_training]

    def _stratified(self, labels: Indices) -> Indices:
        """Draw the training units, where each unit has one class."""
        units = np.arange(len(labels))
        # Each side needs room for one unit of every class.
        n_classes = labels.max() + 1
        n_training = round(self.train_share * len(units))
        n_training = int(np.clip(n_training, n_classes, len(units) - n_classes))
        training, _ = train_test_split(
            units, train_size=n_training, stratify=labels, random_state=self.random_state
        )
        return np.union1d(training, _first_of_each(labels, np.setdiff1d(labels, labels[training])))

    def _covering(self, groups: Indices, labels: Indices) -> Indices:
        """Draw the training groups, where a group may hold several classes.

        Of some random draws it takes the first that tests the most classes.
        """
        holds = np.zeros((groups.max() + 1, labels.max() + 1), bool)
        holds[groups, labels] = True
        n_groups = len(holds)
        n_test = int(np.clip(n_groups - round(self.train_share * n_groups), 1, n_groups - 1))
        rng = np.random.default_rng(self.random_state)
        best: list[int] = []
        for _ in range(_MAX_DRAWS):
            test = _spare_groups(holds, rng.permutation(n_groups), n_test)
            if holds[test].any(axis=0).sum() > holds[best].any(axis=0).sum():
                best = test
            if holds[best].any(axis=0).all():
                break
        return np.setdiff1d(np.arange(n_groups), best)


def _first_of_each(labels: Indices, wanted: Indices) -> Indices:
    """Find the first position of each wanted class. A stratified draw can miss a rare one."""
    return np.array([np.argmax(labels == label) for label in wanted], int)


def _spare_groups(holds: NDArray[np.bool_], order: Indices, count: int) -> list[int]:
    """Take up to `count` groups in this order, but never the last that holds some class."""
    remaining = holds.sum(axis=0)
    taken: list[int] = []
    for group in order.tolist():
        if len(taken) < count and (remaining > holds[group]).all():
            remaining -= holds[group]
            taken.append(group)
    return taken
