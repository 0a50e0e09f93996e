"""Merges cores that together are as free as one, such as a factor and its vector of weights."""

import math
from itertools import permutations
from typing import NamedTuple

import numpy as np

from tnviz.networks.contraction import folded, unfolded
from tnviz.networks.graph import Axes, Cores, Graph, Sizes


class Merge(NamedTuple):
    """The core `small`, taken into the core `large`.

    Attributes:
        inner: the bonds that only these two have.
        shared: their other common indices.
        rows: the indices of `small` alone.
        columns: the indices of `large` alone.
    """

    graph: Graph
    small: str
    large: str
    inner: Axes
    shared: Axes
    rows: Axes
    columns: Axes

    @classmethod
    def of(cls, graph: Graph, small: str, large: str) -> "Merge":
        common = [index for index in graph.cores[small] if index in graph.cores[large]]
        inner = tuple(
            index
            for index in common
            if index in graph.bonds and len(graph.cores_by_index[index]) == 2
        )
        shared = tuple(index for index in common if index not in inner)
        rows = tuple(index for index in graph.cores[small] if index not in common)
        columns = tuple(index for index in graph.cores[large] if index not in common)
        return cls(graph, small, large, inner, shared, rows, columns)

    @property
    def merged(self) -> Graph:
        cores = dict(self.graph.cores)
        del cores[self.small]
        cores[self.large] = (*self.shared, *self.rows, *self.columns)
        return self.graph.with_cores(cores)

    def parted(self, cores: Cores, sizes: Sizes) -> Cores:
        """Turn the merged network's cores into those of the whole one, by an SVD."""
        merged = self.merged
        parts = padded(cores, merged, sizes)
        matrix = unfolded(parts[self.large], merged.cores[self.large], self.shared)
        matrices = matrix.reshape(len(matrix), _count(self.rows, sizes), -1)
        u, values, v_t = np.linalg.svd(matrices, full_matrices=False)
        padding = (0, 0), (0, 0), (0, _count(self.inner, sizes) - values.shape[1])
        for name, part, own in (
            (self.small, u * values[:, None], self.rows),
            (self.large, v_t.mT, self.columns),
        ):
            held = (*self.shared, *own, *self.inner)
            parts[name] = folded(np.pad(part, padding), held, self.graph.cores[name], sizes)
        return parts


def lossless_merge(graph: Graph, sizes: Sizes) -> Merge | None:
    """Find two cores whose inner bonds are so large that their product can be any core."""
    if graph.is_tree:  # whose fit lowers such bonds
        return None
    for small, large in permutations(graph.names, 2):
        merge = Merge.of(graph, small, large)
        are_joined = merge.inner or not merge.rows
        if are_joined and _count(merge.rows, sizes) <= _count(merge.inner, sizes):
            return merge
    return None


def padded(cores: Cores, graph: Graph, sizes: Sizes) -> Cores:
    """Fill the cores with zeros up to these sizes, as where a tree's fit has lowered a bond."""
    larger: Cores = {}
    for name, shape in graph.shapes(sizes).items():
        larger[name] = np.zeros(shape)
        larger[name][tuple(map(slice, cores[name].shape))] = cores[name]
    return larger


def _count(indices: Axes, sizes: Sizes) -> int:
    return math.prod(sizes[index] for index in indices)
