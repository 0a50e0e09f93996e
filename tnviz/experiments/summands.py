"""Example networks to add, of small integers or fitted to images, and limits on their bonds."""

import math
from collections.abc import Sequence
from itertools import cycle, islice

import numpy as np

from tnviz._support.errors import InputError
from tnviz.data.dataset import Dataset
from tnviz.decompositions.any_network import QuickFit, quick_fit
from tnviz.networks import graph
from tnviz.networks.contraction import contraction_cost
from tnviz.networks.equations import Equation
from tnviz.networks.network import TensorNetwork

_READABLE_BOND, _IMAGE_BOND = 4, 24
_MOST_ENTRIES, _MOST_OPERATIONS = 4e6, 2e9  # in contracting the sum from dense cores
_MOST_UNKNOWNS = 256  # in a row of a core that is fitted by least squares


def small_shape(equation: Equation) -> tuple[int, ...]:
    """Give the physical indices small, unequal sizes, so that they can be told apart."""
    return tuple(islice(cycle((4, 5, 3)), len(equation.output)))


def of_integers(
    equation: Equation, bond_sizes: Sequence[int], seed: Sequence[int]
) -> TensorNetwork:
    """Make a network of random digits from 1 to 9, so that any zero in a sum is padding."""
    sizes = dict(zip(equation.bonds, bond_sizes, strict=True))
    sizes |= zip(equation.output, small_shape(equation), strict=True)
    rng = np.random.default_rng(seed)
    cores = {
        name: (rng.integers(1, 10, [sizes[index] for index in indices]), indices)
        for name, indices in equation.topology.items()
    }
    return TensorNetwork(cores)


def folded_shape(equation: Equation, image_shape: Sequence[int]) -> tuple[int, ...]:
    """Merge or split an image's axes until there is one for each physical index."""
    if not (order := len(equation.output)):
        raise InputError("This network is a single number, so it cannot hold an image.")
    sizes = [size for size in image_shape if size > 1] or [1]
    while len(sizes) > order:
        sizes[-2:] = [math.prod(sizes[-2:])]
    while len(sizes) < order:
        fine = [max(n for n in range(1, math.isqrt(size) + 1) if size % n == 0) for size in sizes]
        at = max(range(len(sizes)), key=lambda at: (fine[at] > 1, sizes[at]))
        sizes[at : at + 1] = sizes[at] // fine[at], fine[at]
    return tuple(sizes)


def of_image(
    dataset: Dataset, image: int, equation: Equation, bond_sizes: tuple[int, ...]
) -> QuickFit:
    x = dataset.images[image].reshape(folded_shape(equation, dataset.image_shape))
    sizes = dict(zip(equation.bonds, bond_sizes, strict=True))
    return quick_fit(x, equation, sizes)


def largest_bond(equation: Equation, count: int, image_shape: tuple[int, ...] | None) -> int:
    """Find the largest bond at which `count` summands are quick to fit, and to add and check."""
    topology, bonds = equation.topology, equation.bonds
    most, shape = _READABLE_BOND, small_shape(equation)
    if image_shape:
        most, shape = _IMAGE_BOND, folded_shape(equation, image_shape)
        if bonds and not graph.is_tree(topology):
            degree = max(len(set(core) & set(bonds)) for core in equation.inputs)
            most = min(most, int(_MOST_UNKNOWNS ** (1 / degree)))
    physical = dict(zip(equation.output, shape, strict=True))
    for size in range(most, 1, -1):
        sizes = physical | dict.fromkeys(bonds, count * size)
        entries, operations = contraction_cost(list(topology.values()), equation.output, sizes)
        if entries <= _MOST_ENTRIES and operations <= _MOST_OPERATIONS:
            return size
    return 1
