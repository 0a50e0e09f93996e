"""Which classes can be split into training and test samples."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tnviz._support.errors import InputError
from tnviz._support.types import Indices
from tnviz._support.wording import counted, some_of
from tnviz.data.dataset import Dataset
from tnviz.data.samples import Samples

_MAX_NAMED = 10
_UNBALANCED = 1.25  # the size of the largest class over that of the smallest


@dataclass(frozen=True)
class UsableClasses:
    """The classes with at least two samples, or two groups if whole groups are held out.

    Attributes:
        is_usable: for each class.
        note: names the classes that are left out, if there are any.
        unsupported_reason: why no split is possible, if none is.
        are_unbalanced: whether the usable classes differ clearly in size.
    """

    is_usable: NDArray[np.bool_]
    note: str
    unsupported_reason: str
    are_unbalanced: bool

    @classmethod
    def of(cls, samples: Samples, by_object: bool = False) -> "UsableClasses":
        sizes = np.bincount(samples.labels, minlength=len(samples.class_names))
        counts = sizes
        if by_object:
            if samples.groups is None:
                raise InputError(
                    f"{samples.name} does not group its samples by object, so no object can be "
                    "held out for testing. Use a random split."
                )
            _, groups = np.unique(samples.groups, return_inverse=True)
            pairs = np.unique(groups * len(sizes) + samples.labels)
            counts = np.bincount(pairs % len(sizes), minlength=len(sizes))
        is_usable = counts >= 2
        note = _note(samples, np.flatnonzero(counts == 1), by_object)

        unsupported_reason = ""
        if len(is_usable) < 2:
            unsupported_reason = (
                f"{samples.name} has 1 class, but classification needs at least 2. "
                f"{_how_to_give_classes(samples)}"
            )
        elif is_usable.sum() < 2:
            unsupported_reason = (
                f"{note} That leaves {counted(int(is_usable.sum()), 'class')}, but classification "
                "needs at least 2."
                if note
                else f"{samples.name} has samples of only 1 class, but classification needs 2."
            )
        usable = sizes[is_usable]
        are_unbalanced = bool(len(usable) and usable.max() >= _UNBALANCED * usable.min())
        return cls(is_usable, note, unsupported_reason, are_unbalanced)


def _note(samples: Samples, too_small: Indices, by_object: bool) -> str:
    if not len(too_small):
        return ""
    names = [samples.class_names[label] for label in too_small]
    unit = samples.group_descriptor if by_object else samples.noun
    if by_object and not isinstance(samples, Dataset):
        groups = samples.mode.categories(str(unit))
        for index, label in enumerate(too_small[:_MAX_NAMED]):
            group = groups.names[groups.codes[np.argmax(samples.labels == label)]]
            names[index] += f" (all in {unit} {group})"
    return (
        f"Classification leaves out {counted(len(names), 'class')} with a single {unit}: "
        f"{some_of(names, _MAX_NAMED)}. Each class needs one {unit} to train on and one to test."
    )


def _how_to_give_classes(samples: Samples) -> str:
    if isinstance(samples, Dataset):
        return (
            "Put the pictures of each class in a folder of their own. For an array of images, "
            "supply a class label for each image."
        )
    return (
        "For the classes, choose a descriptor (a property of each sample) that has at least 2 "
        "different values."
    )
