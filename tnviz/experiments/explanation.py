"""Where a classifier goes wrong, and what it saw in one test image."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from sklearn.neighbors import NearestNeighbors

from tnviz.cache import cached
from tnviz.checks import Floats, Indices
from tnviz.data.dataset import Dataset
from tnviz.experiments.classifiers import CLASSIFIERS
from tnviz.experiments.trials import Outcome, Trial, evaluate, fit_features

NEIGHBOURS = 4


class ConfusionCell(NamedTuple):
    """A cell of the confusion matrix."""

    true: int
    predicted: int


class ConfusedImage(NamedTuple):
    """An image that fell in a cell in `times` of its `tested` repeats, and first in `repeat`."""

    image: int
    times: int
    tested: int
    repeat: int


class Neighbours(NamedTuple):
    """Training images by their position in the set, nearest first."""

    images: Indices
    distances: Floats


@dataclass(frozen=True, eq=False)
class Explanation:
    """What a classifier saw of one test image. `kept` is the image rebuilt from its features."""

    image: int
    predicted: int
    kept: Floats
    in_pixels: Neighbours
    in_features: Neighbours


def ranked_cells(confusion: Indices) -> list[ConfusionCell]:
    """List the non-empty cells: mistakes, commonest first, and then the right answers."""
    cells = [ConfusionCell(*cell) for cell in np.argwhere(confusion).tolist()]
    return sorted(cells, key=lambda cell: (cell.true == cell.predicted, -confusion[cell]))


def confused_images(outcomes: Sequence[Outcome], cell: ConfusionCell) -> list[ConfusedImage]:
    """List the images in a cell, with those that fell in it most often first."""
    found = [o.test[(o.true == cell.true) & (o.predicted == cell.predicted)] for o in outcomes]
    repeats = np.repeat(np.arange(len(found)), [len(images) for images in found])
    images, first, times = np.unique(np.concatenate(found), return_index=True, return_counts=True)
    tested = np.bincount(np.concatenate([outcome.test for outcome in outcomes]))
    rows = np.column_stack([images, times, tested[images], repeats[first]]).tolist()
    return sorted((ConfusedImage(*row) for row in rows), key=lambda each: -each.times)


@cached
def explain(dataset: Dataset, trial: Trial, image: int) -> Explanation:
    """Explain the prediction for a test image, which `image` gives by its position in the set."""
    train, test = trial.split.indices(dataset)
    (position,) = np.flatnonzero(test == image)
    training, query = dataset.images[train], trial.test_images(dataset)[[position]]
    fitted = fit_features(dataset, trial.features, trial.split)

    def nearest(rows: Floats, row: Floats) -> Neighbours:
        metric = CLASSIFIERS[trial.classifier.kind].metric
        search = NearestNeighbors(n_neighbors=min(NEIGHBOURS, len(rows)), metric=metric)
        distances, positions = search.set_params(algorithm="brute").fit(rows).kneighbors(row)
        return Neighbours(train[positions[0]], distances[0])

    features = fitted.transform(query)
    return Explanation(
        image,
        int(evaluate(dataset, trial).predicted[position]),
        fitted.as_images(features)[0],
        nearest(training.reshape(len(train), -1), query.reshape(1, -1)),
        nearest(fitted.transform(training), features),
    )
