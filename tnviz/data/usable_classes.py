"""Which classes can be split into training and test images."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tnviz._support.errors import InputError
from tnviz._support.wording import counted, some_of
from tnviz.data.dataset import Dataset

_MOST_NAMED = 10


@dataclass(frozen=True)
class UsableClasses:
    """The classes with at least two images, or two objects if whole objects are held out.

    Attributes:
        is_usable: for each class.
        note: names the classes that are left out, if there are any.
        unsupported_reason: why no split is possible, if none is.
    """

    is_usable: NDArray[np.bool_]
    note: str
    unsupported_reason: str

    @classmethod
    def of(cls, dataset: Dataset, by_object: bool = False) -> "UsableClasses":
        labels, unit = dataset.labels, "object" if by_object else "image"
        if by_object:
            if dataset.groups is None:
                raise InputError(f"{dataset.name} has no objects to hold out. Use a random split.")
            labels = labels[np.unique(dataset.groups, return_index=True)[1]]
        is_usable = np.bincount(labels, minlength=len(dataset.class_names)) >= 2
        note = unsupported_reason = ""
        if small := [dataset.class_names[label] for label in np.flatnonzero(~is_usable)]:
            note = (
                f"Classification leaves out {counted(len(small), 'class')} with a single {unit}, "
                f"since it needs one to train on and one to test: {some_of(small, _MOST_NAMED)}."
            )
        if len(is_usable) < 2:
            unsupported_reason = (
                f"{dataset.name} has 1 class, but classification needs at least 2. Give each class "
                "a folder, or give an array its labels."
            )
        elif is_usable.sum() < 2:
            unsupported_reason = (
                f"{note} It needs at least 2 classes, and that leaves {is_usable.sum()}."
            )
        return cls(is_usable, note, unsupported_reason)
