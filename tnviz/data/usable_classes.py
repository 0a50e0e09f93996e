"""Which classes can be split into training and test samples."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tnviz._support.errors import InputError
from tnviz._support.wording import counted, some_of
from tnviz.data.samples import Samples

_MAX_NAMED = 10


@dataclass(frozen=True)
class UsableClasses:
    """The classes with at least two samples, or two groups if whole groups are held out.

    Attributes:
        is_usable: for each class.
        note: names the classes that are left out, if there are any.
        unsupported_reason: why no split is possible, if none is.
    """

    is_usable: NDArray[np.bool_]
    note: str
    unsupported_reason: str

    @classmethod
    def of(cls, samples: Samples, by_object: bool = False) -> "UsableClasses":
        labels = samples.labels
        if by_object:
            if samples.groups is None:
                raise InputError(f"{samples.name} has no objects to hold out. Use a random split.")
            _, first_of_each_group = np.unique(samples.groups, return_index=True)
            labels = labels[first_of_each_group]
        is_usable = np.bincount(labels, minlength=len(samples.class_names)) >= 2

        note = ""
        too_small = [samples.class_names[label] for label in np.flatnonzero(~is_usable)]
        if too_small:
            unit = samples.group_descriptor if by_object else samples.mode.name
            note = (
                f"Classification leaves out {counted(len(too_small), 'class')} with a single "
                f"{unit}, since it needs one to train on and one to test: "
                f"{some_of(too_small, _MAX_NAMED)}."
            )

        unsupported_reason = ""
        if len(is_usable) < 2:
            unsupported_reason = (
                f"{samples.name} has 1 class, but classification needs at least 2. Give each class "
                "a folder, or give an array its labels."
            )
        elif is_usable.sum() < 2:
            unsupported_reason = (
                f"{note} It needs at least 2 classes, and that leaves {is_usable.sum()}."
            )
        return cls(is_usable, note, unsupported_reason)
