"""The choice of a group of images to decompose together."""

import numpy as np

from tnviz._support.types import Indices
from tnviz.app.widgets import controls
from tnviz.data.dataset import Dataset
from tnviz.data.sampling import class_sample, one_per_class_groups

_MIXED = ""
_MOST_IN_A_GROUP = 40
_FEWEST_CLASSES = 5


def choose_group(dataset: Dataset) -> str:
    groups = {_MIXED: "One of each class", **{n: f"Class {n}" for n in dataset.class_names}}
    # One image of each of few classes makes a poor group.
    largest = dataset.class_names[np.bincount(dataset.labels).argmax()]
    default = _MIXED if len(dataset.class_names) >= _FEWEST_CLASSES else largest
    meaning = f"The images to decompose together: at most {_MOST_IN_A_GROUP}."
    return controls.menu("group", "Group", groups, default, meaning)


def group_members(dataset: Dataset, group: str, seed: int) -> Indices:
    if group == _MIXED:
        return one_per_class_groups(dataset.labels, seed)[0][:_MOST_IN_A_GROUP]
    return class_sample(dataset.labels, dataset.class_names.index(group), _MOST_IN_A_GROUP, seed)
