"""Training and test sets."""

from dataclasses import dataclass

import numpy as np
from sklearn.model_selection import train_test_split

from tnviz._support.errors import InputError
from tnviz._support.types import Indices
from tnviz._support.validation import whole_number
from tnviz.data.samples import Samples
from tnviz.data.usable_classes import UsableClasses


@dataclass(frozen=True)
class Split:
    """One division of samples into training and test, in the same proportion in each class.

    With `by_object`, all samples of a group, such as the views of an object, fall on the same
    side. A class that is too small to be on both sides is on neither.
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
        units, first_samples = np.unique(unit_of_sample, return_index=True)

        # Each side needs room for one unit of every class.
        n_classes = usable.is_usable.sum()
        n_training = round(self.train_share * len(units))
        n_training = int(np.clip(n_training, n_classes, len(units) - n_classes))
        training, _ = train_test_split(
            units,
            train_size=n_training,
            stratify=samples.labels[positions[first_samples]],
            random_state=self.random_state,
        )
        is_training = np.isin(unit_of_sample, training)
        return positions[is_training], positions[~is_training]
