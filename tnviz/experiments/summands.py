"""Example networks to add, of small integers or fitted to images, and limits on their bonds."""

import math
from collections.abc import Sequence
from itertools import cycle, islice
from typing import NamedTuple

import numpy as np

from tnviz._support.errors import InputError
from tnviz._support.types import Floats
from tnviz.data.dataset import Dataset
from tnviz.decompositions.any_network.fitting import fit_or_zeros
from tnviz.decompositions.solvers.als import AlsSettings
from tnviz.decompositions.solvers.network_solver import NetworkSolver
from tnviz.networks.contraction import contraction_cost
from tnviz.networks.graph import Graph, Shape
from tnviz.networks.network import TensorNetwork

_READABLE_BOND = 4
_IMAGE_BOND = 24
# The limits on contracting the sum from dense cores.
_MAX_ENTRIES = 4e6
_MAX_OPERATIONS = 2e9
_MAX_UNKNOWNS = 256  # in a row of a core that is fitted by least squares
_SECONDS_TO_FIT = 0.5


class QuickFit(NamedTuple):
    """`max_iter` is the argument with which `fit_network` gives the same network."""

    network: TensorNetwork
    converged: bool
    max_iter: int


def small_shape(graph: Graph) -> Shape:
    """Give the physical indices small, unequal sizes, so that they can be told apart."""
    return tuple(islice(cycle((4, 5, 3)), len(graph.output)))


def of_integers(graph: Graph, bond_sizes: Sequence[int], seed: Sequence[int]) -> TensorNetwork:
    """Make a network of random digits from 1 to 9, so that any zero in a sum is padding."""
    shapes = graph.shapes(_sizes(graph, bond_sizes, small_shape(graph)))
    rng = np.random.default_rng(seed)
    return TensorNetwork(
        {name: (rng.integers(1, 10, shapes[name]), axes) for name, axes in graph.cores.items()}
    )


def folded_shape(graph: Graph, image_shape: Sequence[int]) -> Shape:
    """Merge or split an image's axes until there is one for each physical index."""
    order = len(graph.output)
    if not order:
        raise InputError("This network is a single number, so it cannot hold an image.")
    sizes = [size for size in image_shape if size > 1] or [1]
    while len(sizes) > order:
        sizes[-2:] = [math.prod(sizes[-2:])]
    while len(sizes) < order:
        # The longest axis that has a divisor is split as evenly as it can be.
        axis = max(range(len(sizes)), key=lambda axis: (_divisor(sizes[axis]) > 1, sizes[axis]))
        divisor = _divisor(sizes[axis])
        sizes[axis : axis + 1] = sizes[axis] // divisor, divisor
    return tuple(sizes)


def of_image(dataset: Dataset, image: int, graph: Graph, bond_sizes: tuple[int, ...]) -> QuickFit:
    """Fit a network to one image of a set, which is folded to the network's order."""
    x = dataset.images[image].reshape(folded_shape(graph, dataset.image_shape))
    return quick_fit(x, graph, bond_sizes)


def quick_fit(x: Floats, graph: Graph, bond_sizes: Sequence[int]) -> QuickFit:
    """Fit as `fit_network` does, with no more sweeps than a page can wait for."""
    solver = NetworkSolver(graph, _sizes(graph, bond_sizes, x.shape))
    max_iter = solver.affordable_sweeps(_SECONDS_TO_FIT)
    fit = fit_or_zeros(solver, x, AlsSettings(max_iter=max_iter))
    return QuickFit(fit.to_network(), fit.converged, max_iter)


def max_bond(graph: Graph, count: int, image_shape: Shape | None) -> int:
    """Find the largest bond at which `count` summands are quick to fit, and to add and check."""
    limit = _IMAGE_BOND if image_shape else _READABLE_BOND
    shape = folded_shape(graph, image_shape) if image_shape else small_shape(graph)
    if image_shape and graph.bonds and not graph.is_tree:
        degree = max(len(set(axes) & set(graph.bonds)) for axes in graph.inputs)
        limit = min(limit, int(_MAX_UNKNOWNS ** (1 / degree)))
    for size in range(limit, 1, -1):
        sizes = _sizes(graph, [count * size] * len(graph.bonds), shape)
        entries, operations = contraction_cost(graph, sizes)
        if entries <= _MAX_ENTRIES and operations <= _MAX_OPERATIONS:
            return size
    return 1


def _sizes(graph: Graph, bond_sizes: Sequence[int], shape: Shape) -> dict[str, int]:
    return dict(zip((*graph.bonds, *graph.output), (*bond_sizes, *shape), strict=True))


def _divisor(size: int) -> int:
    """Find the largest divisor that does not exceed the square root."""
    return max(n for n in range(1, math.isqrt(size) + 1) if size % n == 0)
