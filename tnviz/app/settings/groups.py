"""The choice of a group of samples to decompose together."""

from dataclasses import replace

import numpy as np

from tnviz._support.types import Indices
from tnviz.app.settings.kinds import Menu
from tnviz.data.dataset import Dataset
from tnviz.data.samples import Samples
from tnviz.data.sampling import class_sample, one_per_class_groups, varied_sample

_MIXED = ""
_MAX_GROUP_SIZE = 40
_MIN_CLASSES = 5

GROUP = Menu(
    "group",
    "Group",
    f"The samples to decompose together: at most {_MAX_GROUP_SIZE}.",
    values_doc="a class name",
    default_doc=f"one image of each class; with fewer than {_MIN_CLASSES} classes, the largest. "
    "Of other samples, some of all classes",
)


def choose_group(dataset: Samples) -> str:
    """Show the menu of groups, and give the name of the chosen one."""
    classes = {name: f"Class {name}" for name in dataset.class_names}
    if not isinstance(dataset, Dataset):
        if len(classes) == 1:
            return _MIXED
        return replace(GROUP, options={_MIXED: "Some of all classes"} | classes).show()
    groups = {_MIXED: "One of each class"} | classes
    # One image of each of few classes makes a poor group.
    largest = dataset.class_names[np.bincount(dataset.labels).argmax()]
    default = _MIXED if len(dataset.class_names) >= _MIN_CLASSES else largest
    return replace(GROUP, options=groups, default=default).show()


def group_members(dataset: Samples, group: str, seed: int) -> Indices:
    """Draw a group's samples, and give their positions in the set."""
    if group == _MIXED and not isinstance(dataset, Dataset):
        return varied_sample(dataset.labels, _MAX_GROUP_SIZE, seed)
    if group == _MIXED:
        return one_per_class_groups(dataset.labels, seed)[0][:_MAX_GROUP_SIZE]
    return class_sample(dataset.labels, dataset.class_names.index(group), _MAX_GROUP_SIZE, seed)
