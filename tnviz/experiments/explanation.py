"""Where a classifier goes wrong, and what it saw in one test image."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from sklearn.metrics import pairwise_distances

from tnviz._support.cache import cached
from tnviz._support.types import Floats, Indices
from tnviz.data.dataset import Dataset
from tnviz.data.sampling import evenly_spaced
from tnviz.experiments.classifiers import CLASSIFIERS
from tnviz.experiments.splits import Split
from tnviz.experiments.trials import Features, Outcome, Trial, fit_features, train_classifier
from tnviz.features.catalogue import BASELINE
from tnviz.features.tensors import tensorise, tensors_of

NEIGHBOURS, _MOST_COMPARED = 4, 1000
FAR = 0.95  # the strangeness from which an image is called far from all that was trained on
FEWEST_TO_JUDGE = 10  # training images. Four would call a fifth of their own classes' pictures far.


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
    """What a classifier saw of one image. `kept` is its `tensor`, rebuilt from its features."""

    tensor: Floats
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
def explain(dataset: Dataset, trial: Trial, image: Floats) -> Explanation:
    """Explain the prediction for any image of the set's shape."""
    tensor = tensors_of(image[None], trial.features.tensor)
    fitted = fit_features(dataset, trial.features, trial.split)
    model = train_classifier(dataset, trial.features, trial.classifier, trial.split)[0]
    train, row = trial.split.indices(dataset)[0], fitted.transform(tensor)

    def nearest(features: Features, query: Floats) -> Neighbours:
        rows, metric = (
            _training_rows(dataset, features, trial.split),
            CLASSIFIERS[trial.classifier.kind].metric,
        )
        (distances,) = pairwise_distances(query, rows, metric)
        order = np.argsort(distances, kind="stable")[:NEIGHBOURS]
        return Neighbours(train[order], distances[order])

    return Explanation(
        tensor[0],
        int(model.predict(row)[0]),
        fitted.as_images(row)[0],
        nearest(Features(BASELINE), image.reshape(1, -1)),
        nearest(trial.features, row),
    )


def strangeness(dataset: Dataset, split: Split, image: Floats) -> float:
    """Give the share of training images that lie nearer to another than this image does to any.

    It compares edges, whatever the features, as those tell strangers apart best.
    """
    rows, usual = _nearest_others(dataset, split)
    query = tensors_of(image[None], "edges").reshape(1, -1)
    return float(np.mean(usual < pairwise_distances(query, rows).min()))


@cached
def _nearest_others(dataset: Dataset, split: Split) -> tuple[Floats, Floats]:
    """Give the training edges, and each one's distance from the nearest that could be tested."""
    rows, train = (
        _training_rows(dataset, Features(BASELINE, (), "edges"), split),
        split.indices(dataset)[0],
    )
    units = np.asarray(dataset.groups)[train] if split.by_object else train
    sample = evenly_spaced(np.arange(len(rows)), _MOST_COMPARED)
    distances = pairwise_distances(rows[sample], rows)
    return rows, distances.min(axis=1, where=units[sample, None] != units, initial=np.inf)


@cached
def _training_rows(dataset: Dataset, features: Features, split: Split) -> Floats:
    tensors = tensorise(dataset, features.tensor).images[split.indices(dataset)[0]]
    return fit_features(dataset, features, split).transform(tensors)
