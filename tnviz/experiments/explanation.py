"""Where a classifier goes wrong, and what it saw in one test sample."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from sklearn.metrics import pairwise_distances

from tnviz._support.types import Floats, Indices
from tnviz.data.samples import Samples
from tnviz.data.sampling import evenly_spaced
from tnviz.experiments.classifiers import CLASSIFIERS
from tnviz.experiments.splits import Split
from tnviz.experiments.steps import TrialSteps
from tnviz.experiments.trials import (
    Features,
    Outcome,
    Trial,
    fit_features,
    inputs_of,
    train_classifier,
)
from tnviz.features.catalogue import BASELINE
from tnviz.features.tensors import tensors_of

NEIGHBOURS = 4
FAR = 0.95  # the strangeness from which an image is called far from all that was trained on
MIN_TO_JUDGE = 10  # training images. Four would call a fifth of their own classes' pictures far.
_MAX_COMPARED = 1000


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
    in_cell = [
        outcome.test[(outcome.true == cell.true) & (outcome.predicted == cell.predicted)]
        for outcome in outcomes
    ]
    repeats = np.repeat(np.arange(len(in_cell)), [len(images) for images in in_cell])
    images, first, times = np.unique(np.concatenate(in_cell), return_index=True, return_counts=True)
    tested = np.bincount(np.concatenate([outcome.test for outcome in outcomes]))
    rows = np.column_stack([images, times, tested[images], repeats[first]]).tolist()
    return sorted((ConfusedImage(*row) for row in rows), key=lambda image: -image.times)


def explain(steps: TrialSteps, samples: Samples, trial: Trial, image: Floats) -> Explanation:
    """Explain the prediction for any sample of their shape, which is scaled as they are."""
    return steps.reuse(_explain, samples, trial, image)


def _explain(steps: TrialSteps, samples: Samples, trial: Trial, image: Floats) -> Explanation:
    tensor = tensors_of(image[None], trial.features.tensor)
    flat = replace(trial.features, kind=BASELINE, ranks=())
    if flat.is_of_edges:
        flat = Features(BASELINE)
    flat_row = fit_features(steps, samples, flat, trial.split).transform(image[None])
    transformer = fit_features(steps, samples, trial.features, trial.split)
    row = transformer.transform(tensor)
    train, _ = trial.split.indices(samples)
    metric = CLASSIFIERS[trial.classifier.kind].metric

    def nearest(features: Features, query: Floats) -> Neighbours:
        rows = steps.reuse(_training_rows, samples, features, trial.split)
        (distances,) = pairwise_distances(query, rows, metric)
        order = np.argsort(distances, kind="stable")[:NEIGHBOURS]
        return Neighbours(train[order], distances[order])

    return Explanation(
        tensor=tensor[0],
        predicted=int(train_classifier(steps, samples, trial).predict(row)[0]),
        kept=transformer.as_samples(row)[0],
        in_pixels=nearest(flat, flat_row),
        in_features=nearest(trial.features, row),
    )


def strangeness(steps: TrialSteps, samples: Samples, split: Split, image: Floats) -> float:
    """Give the share of training images that lie nearer to another than this image does to any.

    It compares edges, whatever the features, as those tell strangers apart best.
    """
    rows, usual_distances = steps.reuse(_nearest_others, samples, split)
    query = tensors_of(image[None], "edges").reshape(1, -1)
    return float(np.mean(usual_distances < pairwise_distances(query, rows).min()))


def _nearest_others(steps: TrialSteps, samples: Samples, split: Split) -> tuple[Floats, Floats]:
    """Give the training edges, and each one's distance from the nearest that could be tested."""
    rows = steps.reuse(_training_rows, samples, Features(BASELINE, (), "edges"), split)
    train, _ = split.indices(samples)
    units = split.units(samples)[train]
    compared = evenly_spaced(np.arange(len(rows)), _MAX_COMPARED)
    distances = pairwise_distances(rows[compared], rows)
    return rows, distances.min(axis=1, where=units[compared, None] != units, initial=np.inf)


def _training_rows(steps: TrialSteps, samples: Samples, features: Features, split: Split) -> Floats:
    train, _ = split.indices(samples)
    tensors = inputs_of(steps, samples, features, split).values[train]
    return fit_features(steps, samples, features, split).transform(tensors)
