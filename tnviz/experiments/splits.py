"""Training and test sets."""

from dataclasses import dataclass

import numpy as np
from sklearn.model_selection import train_test_split

from tnviz.checks import Indices, whole_number
from tnviz.data.dataset import Dataset
from tnviz.errors import InputError


@dataclass(frozen=True)
class Split:
    """One repeat's division of a set. Each class gives the same share to training.

    With `by_object`, all views of an object fall on the same side.
    """

    train_share: float
    by_object: bool = False
    seed: int = 0
    repeat: int = 0

    @property
    def random_state(self) -> int:
        """A seed of this repeat's own, for whatever is fitted on it."""
        entropy = [whole_number("seed", self.seed, least=0), self.repeat]
        return int(np.random.SeedSequence(entropy).generate_state(1)[0])

    def indices(self, dataset: Dataset) -> tuple[Indices, Indices]:
        """The positions of the training images and of the test images."""
        if not 0 < self.train_share < 1:
            raise InputError(f"train_share is {self.train_share}, but must lie between 0 and 1.")
        units = dataset.groups if self.by_object else np.arange(len(dataset))
        if units is None:
            raise InputError(f"{dataset.name} has no objects to hold out. Use a random split.")
        names, first_image = np.unique(units, return_index=True)
        labels = dataset.labels[first_image]
        self._check_classes(dataset, np.bincount(labels, minlength=len(dataset.class_names)))

        classes = len(dataset.class_names)
        count = int(np.clip(round(self.train_share * len(names)), classes, len(names) - classes))
        training, _ = train_test_split(
            names, train_size=count, stratify=labels, random_state=self.random_state
        )
        is_training = np.isin(units, training)
        return np.flatnonzero(is_training), np.flatnonzero(~is_training)

    def _check_classes(self, dataset: Dataset, counts: Indices) -> None:
        if len(counts) < 2:
            raise InputError(f"{dataset.name} has 1 class, but classification needs at least 2.")
        if counts.min() < 2:
            raise InputError(
                f"Class {dataset.class_names[counts.argmin()]} has {counts.min()} "
                f"{'object' if self.by_object else 'image'}, but needs at least 2: "
                "one to train on and one to test."
            )
