"""Ways to pick samples by class. Each takes the samples' labels, and gives positions."""

import numpy as np

from tnviz._support.types import Indices


def class_members(labels: Indices) -> list[Indices]:
    """List the positions of each class's samples, in class order."""
    return [np.flatnonzero(labels == label) for label in np.unique(labels)]


def one_per_class_groups(labels: Indices, seed: int | None) -> Indices:
    """Form disjoint groups of one random sample per class: (smallest class's size, classes)."""
    rng = np.random.default_rng(seed)
    shuffled = [rng.permutation(members) for members in class_members(labels)]
    count = min(len(members) for members in shuffled)
    return np.stack([members[:count] for members in shuffled], axis=1)


def evenly_spaced(members: Indices, count: int) -> Indices:
    """Pick at most `count` of `members`, evenly spaced."""
    count = min(count, len(members))
    return members[((np.arange(count) + 0.5) * len(members) / count).astype(int)]


def balanced_sample(labels: Indices, size: int, seed: int) -> Indices:
    """Pick about `size` random samples, sorted by class: equally many of each, or all it has.

    If there are more than `size / 2` classes, only the first are used, so that each has a pair.
    """
    rng = np.random.default_rng(seed)
    classes = class_members(labels)[: size // 2]
    per_class = size // len(classes)
    return np.concatenate([np.sort(rng.permutation(members)[:per_class]) for members in classes])


def varied_sample(labels: Indices, size: int, seed: int) -> Indices:
    """Pick `size` random samples, using every class once before any is repeated."""
    groups = one_per_class_groups(labels, seed)
    rng = np.random.default_rng(seed)
    dealt = groups[:, rng.permutation(groups.shape[1])].ravel()
    # There are only as many groups as the smallest class has samples, which may be 1.
    rest = rng.permutation(np.setdiff1d(np.arange(len(labels)), dealt))
    return np.concatenate([dealt, rest])[:size]


def class_sample(labels: Indices, label: int, size: int, seed: int) -> Indices:
    """Pick at most `size` random samples of one class, in the set's order."""
    shuffled = np.random.default_rng(seed).permutation(np.flatnonzero(labels == label))
    return np.sort(shuffled[:size])
