"""Ways to pick images by class."""

import numpy as np

from tnviz.checks import Indices


def class_members(labels: Indices) -> list[Indices]:
    """The positions of each class's images, in class order."""
    return [np.flatnonzero(labels == label) for label in np.unique(labels)]


def deal_groups(labels: Indices, seed: int | None) -> Indices:
    """Disjoint groups of one random image per class: (size of the smallest class, classes)."""
    rng = np.random.default_rng(seed)
    shuffled = [rng.permutation(members) for members in class_members(labels)]
    count = min(len(members) for members in shuffled)
    return np.stack([members[:count] for members in shuffled], axis=1)


def spread_over(members: Indices, count: int) -> Indices:
    """At most `count` of `members`, evenly spaced."""
    count = min(count, len(members))
    return members[((np.arange(count) + 0.5) * len(members) / count).astype(int)]


def balanced_sample(labels: Indices, size: int, seed: int) -> Indices:
    """About `size` random images, equally many of each class, sorted by class."""
    groups = deal_groups(labels, seed)
    return np.sort(groups[: max(2, size // groups.shape[1])], axis=0).T.ravel()


def varied_sample(labels: Indices, size: int, seed: int) -> Indices:
    """`size` random images that repeat no class before every class has had its turn."""
    groups = deal_groups(labels, seed)
    return groups[:, np.random.default_rng(seed).permutation(groups.shape[1])].ravel()[:size]


def class_sample(labels: Indices, label: int, size: int, seed: int) -> Indices:
    """At most `size` random images of one class, in the set's order."""
    return np.sort(np.random.default_rng(seed).permutation(np.flatnonzero(labels == label))[:size])
