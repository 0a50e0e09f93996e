"""How much a split gives away."""

from typing import NamedTuple

import numpy as np
from sklearn.metrics import pairwise_distances_argmin

from tnviz._support.types import Indices
from tnviz.data.dataset import Dataset
from tnviz.experiments.splits import Split


class Leak(NamedTuple):
    """What the training images tell of the test images.

    Attributes:
        nearest: for each of the `test` images, the training image with the closest pixels.
        seen: the per cent of test images whose object has some view in training.
    """

    test: Indices
    nearest: Indices
    seen: float


def leak(dataset: Dataset, split: Split) -> Leak:
    train, test = split.indices(dataset)
    objects = dataset.groups
    assert objects is not None
    rows = dataset.images.reshape(len(dataset), -1)
    nearest = train[pairwise_distances_argmin(rows[test], rows[train])]
    seen = np.isin(objects[test], objects[train])
    return Leak(test, nearest, 100 * seen.mean())
