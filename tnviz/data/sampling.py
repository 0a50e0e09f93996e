"""Ways to pick images by class."""

import numpy as np

from tnviz._support.types import Indices


def class_members(labels: Indices) -> list[Indices]:
    """List the positions of each class's images, in class order."""
    return [np.flatnonzero(labels == label) for label in np.unique(labels)]


def one_per_class_groups(labels: Indices, seed: int | None) -> Indices:
    """Form disjoint groups of one random image per class: (smallest class's size, classes)."""
    rng = np.random.default_rng(seed)
    shuffled = [rng.permutation(members) for members in class_members(labels)]
    count = min(len(members) for members in shuffled)
    return np.stack([members[:count] for members in shuffled], axis=1)


def evenly_spaced(members: Indices, count: int) -> Indices:
    """Pick at most `count` of `members`, evenly spaced."""
    count = min(count, len(members))
    return members[((np.arange(count) + 0.5) * len(members) / count).astype(int)]


def balanced_sample(labels: Indices, size: int, seed: int) -> Indices:
    """Pick about `size` random images, sorted by class: equally many of each, or all it has.

    If there are more than `size / 2` classes, only the first are used, so that each has a pair.
    """
    rng, classes = np.random.default_rng(seed), class_members(labels)[: size // 2]
    return np.concatenate([np.sort(rng.permutation(c)[: size // len(classes)]) for c in classes])


def varied_sample(labels: Indices, size: int, seed: int) -> Indices:
    """Pick `size` random images, using every class once before any is repeated."""
    groups, rng = one_per_class_groups(labels, seed), np.random.default_rng(seed)
    dealt = groups[:, rng.permutation(groups.shape[1])].ravel()
    # There are only as many groups as the smallest class has images, which may be 1.
    rest = rng.permutation(np.setdiff1d(np.arange(len(labels)), dealt))
    return np.concatenate([dealt, rest])[:size]


def class_sample(labels: Indices, label: int, size: int, seed: int) -> Indices:
    """Pick at most `size` random images of one class, in the set's order."""
    return np.sort(np.random.default_rng(seed).permutation(np.flatnonzero(labels == label))[:size])
