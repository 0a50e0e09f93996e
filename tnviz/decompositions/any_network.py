"""Fits a network of any topology to a small, complete tensor."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tnviz.checks import Floats, real_array, whole_number
from tnviz.data.modes import Modes
from tnviz.decompositions.linalg import column_signs, leading_vectors
from tnviz.errors import InputError
from tnviz.networks import graph
from tnviz.networks.contraction import Indices, contract, contraction_cost, unfolded
from tnviz.networks.equations import Equation, parse_network
from tnviz.networks.graph import Topology
from tnviz.networks.network import TensorNetwork
from tnviz.progress import report

_SWEEPS = 15
_RIDGE = 1e-7


def fit_network(
    x: ArrayLike, einsum: str, bonds: Mapping[str, int], *, names: Sequence[str] | None = None
) -> TensorNetwork:
    """Fit a network to `x`, such as `"ia,ajb,bk->ijk"` with the bonds `{"a": 4, "b": 3}`.

    Its cores are named A, B, C and so on, unless `names` has a name for each. A tree's bonds are
    lowered where `x` cannot fill them.
    """
    equation, values = named(parse_network(einsum), names), real_array("x", x)
    if values.ndim != len(equation.output) or not np.isfinite(values).all():
        raise InputError(f"x must be finite, with one axis for each index of {equation.output!r}.")
    if not isinstance(bonds, Mapping) or set(bonds) != set(equation.bonds):
        raise InputError(f"bonds is {bonds!r}, but must map each of {equation.bonds} to a size.")
    sizes = {name: whole_number(f"bonds[{name!r}]", size) for name, size in bonds.items()}
    labels = zip(equation.output, Modes.of(x), strict=True)
    coords = {index: mode.labels for index, mode in labels if mode.labels is not None}
    return fit_topology(values, equation.output, equation.topology, sizes).renamed({}, coords)


def named(equation: Equation, names: Sequence[str] | None) -> Equation:
    if names is None:
        return equation
    count = len(equation.inputs)
    if not isinstance(names, Sequence) or not len(set(names)) == len(names) == count:
        raise InputError(f"names is {names!r}, but must hold {count} different names.")
    return replace(equation, given_names=tuple(names))


def fit_topology(
    x: Floats, modes: Sequence[str], topology: Topology, bond_sizes: Mapping[str, int]
) -> TensorNetwork:
    """Fit a network to `x`, whose axes are the physical indices `modes`.

    A tree takes one SVD for each bond, and lowers a bond that it cannot fill. Any other graph
    takes a few sweeps of alternating least squares.
    """
    x, modes = x.astype(np.float64), tuple(modes)
    if graph.is_tree(topology):
        cores = by_svds(x, modes, topology, bond_sizes)
    else:
        cores = random_cores(topology, {**bond_sizes, **dict(zip(modes, x.shape, strict=True))}, 0)
        for _ in range(_SWEEPS):
            cores = sweep(x, modes, topology, cores)
    return TensorNetwork({name: (cores[name], indices) for name, indices in topology.items()})


def by_svds(
    rest: Floats, axes: tuple[str, ...], topology: Topology, bond_sizes: Mapping[str, int]
) -> dict[str, Floats]:
    """Fit a tree by one SVD for each bond. All its cores but the first are orthonormal."""
    cores, sizes = {}, dict(zip(axes, rest.shape, strict=True))
    for name, upward in reversed(graph.spanning_tree(topology).items()):
        if upward is None:
            cores[name] = contract([(rest, axes)], topology[name])
            break
        own = [index for index in topology[name] if index != upward]
        matrix = unfolded(rest, axes, own)
        columns = leading_vectors(matrix, bond_sizes[upward])
        columns = columns * column_signs(columns)
        sizes[upward] = columns.shape[1]
        cores[name] = _as_core(columns, (*own, upward), topology[name], sizes)
        axes = (upward, *(index for index in axes if index not in own))
        rest = (columns.T @ matrix).reshape([sizes[index] for index in axes])
    return cores


def random_cores(topology: Topology, sizes: Mapping[str, int], seed: int) -> dict[str, Floats]:
    draw = np.random.default_rng(seed).standard_normal
    return {name: draw([sizes[index] for index in own]) for name, own in topology.items()}


def sweep(
    x: Floats, modes: tuple[str, ...], topology: Topology, start: Mapping[str, Floats]
) -> dict[str, Floats]:
    """Solve for each of two or more cores in turn, by least squares."""
    cores = dict(start)
    sizes = {i: n for name in cores for i, n in zip(topology[name], cores[name].shape, strict=True)}
    for name, indices in topology.items():
        report("Fitting")
        system = _System.of(name, topology, modes)
        others = [cores[other] for other in topology if other != name]
        shape = [math.prod(sizes[i] for i in each) for each in (system.shared, system.bonds)]
        gram = contract(zip(2 * others, system.both, strict=True), system.gram)
        right = contract(zip([*others, x], system.once, strict=True), system.right)
        gram, right = gram.reshape(*shape, -1), right.reshape(*shape, -1)
        ridges = _RIDGE * gram.trace(axis1=1, axis2=2)[:, None, None]
        solved = np.linalg.solve(gram + np.where(ridges > 0, ridges, 1) * np.eye(shape[1]), right)
        cores[name] = _as_core(solved, system.right, indices, sizes)
    return cores


def sweep_cost(
    topology: Topology, modes: tuple[str, ...], sizes: Mapping[str, int]
) -> tuple[int, int]:
    """Count the entries of the largest array in a sweep, and its operations."""
    sizes, costs = {**sizes, **{f"{index}'": size for index, size in sizes.items()}}, [(1, 1)]
    for system in (_System.of(name, topology, modes) for name in topology if len(topology) > 1):
        unknowns, entries = (
            math.prod(sizes[i] for i in each) for each in (system.bonds, system.gram)
        )
        costs += [
            contraction_cost(system.both, system.gram, sizes),
            contraction_cost(system.once, system.right, sizes),
            (entries, entries * unknowns),
        ]
    return max(entries for entries, _ in costs), sum(operations for _, operations in costs)


class _System(NamedTuple):
    """The indices of one core's normal equations, which are solved for each value of `shared`.

    Attributes:
        shared: its open indices that other cores have too.
        both: of all other cores, twice, with primed bonds the second time. They contract to `gram`.
        once: of all other cores, and of x. They contract to `right`.
    """

    shared: Indices
    bonds: Indices
    both: list[Indices]
    gram: Indices
    once: list[Indices]
    right: Indices

    @classmethod
    def of(cls, name: str, topology: Topology, modes: Indices) -> "_System":
        def primed(indices: Indices) -> Indices:
            return tuple(index if index in modes else f"{index}'" for index in indices)

        own, others = topology[name], [each for core, each in topology.items() if core != name]
        bonds = tuple(index for index in own if index not in modes)
        shared = tuple(i for i in own if i in modes and any(i in each for each in others))
        right = (*shared, *bonds, *(i for i in own if i not in (*shared, *bonds)))
        both, gram = [*others, *map(primed, others)], (*shared, *bonds, *primed(bonds))
        return cls(shared, bonds, both, gram, [*others, modes], right)


def _as_core(
    matrix: Floats, held: tuple[str, ...], wanted: Sequence[str], sizes: Mapping[str, int]
) -> Floats:
    return contract([(matrix.reshape([sizes[index] for index in held]), held)], wanted)
