"""Training and test sets."""

from dataclasses import dataclass

import numpy as np
from sklearn.model_selection import train_test_split

from tnviz._support.errors import InputError
from tnviz._support.types import Indices
from tnviz._support.validation import whole_number
from tnviz.data.dataset import Dataset
from tnviz.data.usable_classes import UsableClasses


@dataclass(frozen=True)
class Split:
    """One division of a set into training and test images, in the same proportion in each class.

    With `by_object`, all views of an object fall on the same side. A class that is too small
    to be on both sides is on neither.
    """

    train_share: float
    by_object: bool = False
    seed: int = 0
    repeat: int = 0

    @property
    def random_state(self) -> int:
        """A seed that is specific to this repeat, for whatever is fitted on it."""
        entropy = [whole_number("seed", self.seed, least=0), self.repeat]
        return int(np.random.SeedSequence(entropy).generate_state(1)[0])

    def indices(self, dataset: Dataset) -> tuple[Indices, Indices]:
        """Give the positions of the training images and of the test images."""
        if not 0 < self.train_share < 1:
            raise InputError(f"train_share is {self.train_share}, but must lie between 0 and 1.")
        usable = UsableClasses.of(dataset, self.by_object)
        if usable.unsupported_reason:
            raise InputError(usable.unsupported_reason)
        images = np.flatnonzero(usable.is_usable[dataset.labels])
        units = np.asarray(dataset.groups)[images] if self.by_object else images
        names, first_image = np.unique(units, return_index=True)
        labels, classes = dataset.labels[images[first_image]], usable.is_usable.sum()

        count = int(np.clip(round(self.train_share * len(names)), classes, len(names) - classes))
        training, _ = train_test_split(
            names, train_size=count, stratify=labels, random_state=self.random_state
        )
        is_training = np.isin(units, training)
        return images[is_training], images[~is_training]
