"""Merges cores that together are as free as one, such as a factor and its vector of weights."""

import math
from collections.abc import Mapping
from itertools import permutations
from typing import NamedTuple

import numpy as np

from tnviz.decompositions.solvers.network_sweeps import Cores, as_core
from tnviz.networks import graph
from tnviz.networks.contraction import Indices, unfolded
from tnviz.networks.graph import Topology


class Merge(NamedTuple):
    """The core `small`, taken into the core `large`.

    Attributes:
        inner: the bonds that only these two have.
        shared: their other common indices.
        rows: the indices of `small` alone.
        columns: the indices of `large` alone.
    """

    topology: Topology
    small: str
    large: str
    inner: Indices
    shared: Indices
    rows: Indices
    columns: Indices

    @classmethod
    def of(cls, topology: Topology, modes: Indices, small: str, large: str) -> "Merge":
        cores_of = graph.cores_by_index(topology)
        common = tuple(index for index in topology[small] if index in topology[large])
        inner = tuple(i for i in common if len(cores_of[i]) == 2 and i not in modes)
        shared = tuple(index for index in common if index not in inner)
        rows = tuple(index for index in topology[small] if index not in common)
        columns = tuple(index for index in topology[large] if index not in common)
        return cls(topology, small, large, inner, shared, rows, columns)

    @property
    def merged(self) -> Topology:
        kept = {name: own for name, own in self.topology.items() if name != self.small}
        return kept | {self.large: (*self.shared, *self.rows, *self.columns)}

    def parted(self, cores: Cores, sizes: Mapping[str, int]) -> Cores:
        """Turn the merged network's cores into those of the whole one, by an SVD."""
        own = self.merged[self.large]
        shape = [math.prod(sizes[i] for i in each) for each in (self.shared, self.rows)]
        matrices = unfolded(cores[self.large], own, self.shared).reshape(*shape, -1)
        u, values, v_t = np.linalg.svd(matrices, full_matrices=False)
        spare = math.prod(sizes[index] for index in self.inner) - values.shape[1]
        padding = (0, 0), (0, 0), (0, spare)
        small, large = np.pad(u * values[:, None], padding), np.pad(v_t.mT, padding)
        parts = dict(cores)
        for name, part, alone in (self.small, small, self.rows), (self.large, large, self.columns):
            held = (*self.shared, *alone, *self.inner)
            parts[name] = as_core(part, held, self.topology[name], sizes)
        return parts


def lossless_merge(topology: Topology, modes: Indices, sizes: Mapping[str, int]) -> Merge | None:
    """Find two cores whose inner bonds are so large that their product can be any core."""
    if graph.is_tree(topology, modes):  # whose fit lowers such bonds
        return None
    for small, large in permutations(topology, 2):
        merge = Merge.of(topology, modes, small, large)
        rank = math.prod(sizes[index] for index in merge.inner)
        if (merge.inner or not merge.rows) and math.prod(sizes[i] for i in merge.rows) <= rank:
            return merge
    return None
