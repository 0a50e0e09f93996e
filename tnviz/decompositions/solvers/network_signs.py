"""Reads the signs of cores from a tensor, for a graph with no bond, such as "ij,jk,ki->ijk".

Such cores multiply entry by entry, and sweeps can hardly undo a block of wrong signs. But with the
indices that a core lacks held fixed, the tensor is that core times parts of the others. So each
core in turn takes the signs of one slice, and those are divided out of the tensor.
"""

import numpy as np

from tnviz._support.types import Floats
from tnviz.networks.contraction import transposed
from tnviz.networks.graph import Cores, Graph, Shape

_PIVOTS = 16  # noise or a hole can spoil the slices through one


def signs_of_cores(tensor: Floats, graph: Graph) -> Cores:
    """Give cores of 1 and -1, from the slices through the large entry that suits best."""
    largest = np.argsort(-np.abs(tensor), axis=None)[:_PIVOTS]
    pivots = (tuple(map(int, np.unravel_index(entry, tensor.shape))) for entry in largest)
    trials = (_signs_through(tensor, graph, pivot) for pivot in pivots)
    cores, _ = max(trials, key=lambda trial: trial[1])
    return cores


def _signs_through(tensor: Floats, graph: Graph, pivot: Shape) -> tuple[Cores, float]:
    """Give the signs from the slices through one entry, and their inner product with the tensor."""
    cores: Cores = {}
    rest = tensor
    for name, axes in graph.cores.items():
        selection = tuple(
            slice(None) if index in axes else slice(position, position + 1)
            for index, position in zip(graph.output, pivot, strict=True)
        )
        signs = np.where(rest[selection] < 0, -1.0, 1.0)
        rest = rest * signs
        held = [index for index in graph.output if index in axes]
        shape = [tensor.shape[graph.output.index(index)] for index in held]
        cores[name] = transposed(signs.reshape(shape), held, axes)
    return cores, float(rest.sum())
