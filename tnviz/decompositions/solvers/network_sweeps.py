"""The starts and sweeps of alternating least squares, for a network of any topology."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from tnviz._support.progress import report
from tnviz._support.types import Floats
from tnviz.decompositions.solvers.linalg import column_signs, leading_vectors
from tnviz.networks import graph
from tnviz.networks.contraction import Indices, contract, contraction_cost, unfolded
from tnviz.networks.graph import Topology

Cores = dict[str, Floats]
_LEAST_RIDGE = 1e-10


def by_svds(
    rest: Floats, axes: tuple[str, ...], topology: Topology, bond_sizes: Mapping[str, int]
) -> Cores:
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
        cores[name] = as_core(columns, (*own, upward), topology[name], sizes)
        axes = (upward, *(index for index in axes if index not in own))
        rest = (columns.T @ matrix).reshape([sizes[index] for index in axes])
    return cores


def random_cores(topology: Topology, sizes: Mapping[str, int], rng: np.random.Generator) -> Cores:
    draw = rng.standard_normal
    return {name: draw([sizes[index] for index in own]) for name, own in topology.items()}


def sizes_of(topology: Topology, cores: Mapping[str, Floats]) -> dict[str, int]:
    return {i: n for name in cores for i, n in zip(topology[name], cores[name].shape, strict=True)}


def rebuilt(topology: Topology, cores: Mapping[str, Floats], modes: Sequence[str]) -> Floats:
    return contract(((cores[name], topology[name]) for name in topology), modes)


def tree_sweep(x: Floats, modes: Indices, topology: Topology, start: Cores) -> Cores:
    """Solve for each core of a tree while all others are orthonormal, which needs no equations."""
    cores, cores_of = dict(start), graph.cores_by_index(topology)
    upward = graph.spanning_tree(topology)

    def pass_on(name: str, bond: str) -> str:
        """Make a core orthonormal, and give its scale to the neighbour along a bond."""
        (other,) = (each for each in cores_of[bond] if each != name)
        rows = tuple(index for index in topology[name] if index != bond)
        columns, rest = _padded_qr(unfolded(cores[name], topology[name], rows))
        cores[name] = as_core(columns, (*rows, bond), topology[name], sizes_of(topology, start))
        cores[other] = along(rest, cores[other], topology[other].index(bond))
        return other

    def visit(name: str) -> None:
        report("Fitting")
        others = [(cores[other], topology[other]) for other in topology if other != name]
        cores[name] = contract([(x, modes), *others], topology[name])
        for bond in topology[name]:
            if bond not in modes and bond != upward[name]:
                visit(child := pass_on(name, bond))
                pass_on(child, bond)

    for name, bond in reversed(upward.items()):
        if bond is not None:
            pass_on(name, bond)
    visit(next(iter(topology)))
    return cores


def along(matrix: Floats, core: Floats, axis: int) -> Floats:
    """Multiply each fibre of a core along an axis by a matrix."""
    return np.moveaxis(np.tensordot(matrix, core, (1, axis)), 0, axis)


def _padded_qr(matrix: Floats) -> tuple[Floats, Floats]:
    """Give a QR decomposition that keeps the number of columns, and changes smoothly."""
    q, r = np.linalg.qr(matrix)
    signs, spare = np.where(r.diagonal() < 0, -1, 1), matrix.shape[1] - len(r)
    return np.pad(q * signs, ((0, 0), (0, spare))), np.pad(signs[:, None] * r, ((0, spare), (0, 0)))


def sweep(x: Floats, modes: Indices, topology: Topology, start: Cores, ridge: float = 0) -> Cores:
    """Solve for each of two or more cores in turn, by least squares.

    Args:
        ridge: shrinks the cores. It is relative to each unknown's own weight in the normal
            equations. One ridge for all would shrink a weak term until it is gone.
    """
    cores, sizes = dict(start), sizes_of(topology, start)
    for name, indices in topology.items():
        report("Fitting")
        system = _System.of(name, topology, modes)
        others = [cores[other] for other in topology if other != name]
        shape = [math.prod(sizes[i] for i in each) for each in (system.shared, system.bonds)]
        gram = contract(zip(2 * others, system.both, strict=True), system.gram)
        right = contract(zip([*others, x], system.once, strict=True), system.right)
        gram, right = gram.reshape(*shape, -1), right.reshape(*shape, -1)
        weights = gram.diagonal(axis1=1, axis2=2)[:, :, None]
        weights = np.where(weights > 0, weights, 1)
        # The least ridge pulls towards the last core and not to 0, so an exact fit stays exact.
        last = unfolded(cores[name], indices, system.right).reshape(right.shape)
        damped = gram + (ridge + _LEAST_RIDGE) * weights * np.eye(shape[1])
        solved = np.linalg.solve(damped, right + _LEAST_RIDGE * weights * last)
        cores[name] = as_core(solved, system.right, indices, sizes)
    return cores


def sweep_cost(
    topology: Topology, modes: tuple[str, ...], sizes: Mapping[str, int]
) -> tuple[int, int]:
    """Count the entries of the largest array in a sweep, and its operations."""
    if graph.is_tree(topology, modes):
        each_core = [
            contraction_cost([modes, *(topology[o] for o in topology if o != name)], own, sizes)
            for name, own in topology.items()
        ]
        return max(entries for entries, _ in each_core), sum(cost for _, cost in each_core)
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


def as_core(
    matrix: Floats, held: tuple[str, ...], wanted: Sequence[str], sizes: Mapping[str, int]
) -> Floats:
    return contract([(matrix.reshape([sizes[index] for index in held]), held)], wanted)
