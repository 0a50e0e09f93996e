"""Fits a network of any topology to a small, complete tensor."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from tnviz.checks import Floats, real_array, whole_number
from tnviz.data.modes import Modes
from tnviz.decompositions.linalg import column_signs, leading_vectors
from tnviz.errors import InputError
from tnviz.networks import graph
from tnviz.networks.contraction import contract, unfolded
from tnviz.networks.equations import parse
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
    equation, values = parse(einsum), real_array("x", x)
    if values.ndim != len(equation.output) or not np.isfinite(values).all():
        raise InputError(f"x must be finite, with one axis for each index of {equation.output!r}.")
    if not isinstance(bonds, Mapping) or set(bonds) != set(equation.bonds):
        raise InputError(f"bonds is {bonds!r}, but must map each of {equation.bonds} to a size.")
    sizes = {name: whole_number(f"bonds[{name!r}]", size) for name, size in bonds.items()}
    topology, count = equation.topology, len(equation.inputs)
    if names is not None:
        if not isinstance(names, Sequence) or not len(set(names)) == len(names) == count:
            raise InputError(f"names is {names!r}, but must hold {count} different names.")
        topology = dict(zip(names, topology.values(), strict=True))
    labels = zip(equation.output, Modes.of(x), strict=True)
    coords = {index: mode.labels for index, mode in labels if mode.labels is not None}
    return fit_topology(values, equation.output, topology, sizes).renamed({}, coords)


def fit_topology(
    x: Floats, modes: Sequence[str], topology: Topology, bond_sizes: Mapping[str, int]
) -> TensorNetwork:
    """Fit a network to `x`, whose axes are the physical indices `modes`.

    A tree takes one SVD for each bond, and lowers a bond that it cannot fill. Any other graph
    takes a few sweeps of alternating least squares.
    """
    fit = _by_svds if graph.is_tree(topology) else _by_sweeps
    cores = fit(x.astype(np.float64), tuple(modes), topology, bond_sizes)
    return TensorNetwork({name: (cores[name], indices) for name, indices in topology.items()})


def _by_svds(
    rest: Floats, axes: tuple[str, ...], topology: Topology, bond_sizes: Mapping[str, int]
) -> dict[str, Floats]:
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


def _by_sweeps(
    x: Floats, modes: tuple[str, ...], topology: Topology, bond_sizes: Mapping[str, int]
) -> dict[str, Floats]:
    sizes = {**bond_sizes, **dict(zip(modes, x.shape, strict=True))}
    draw = np.random.default_rng(0).standard_normal
    shapes = {name: [sizes[index] for index in indices] for name, indices in topology.items()}
    cores: dict[str, Floats] = {name: draw(shape) for name, shape in shapes.items()}
    for _ in range(_SWEEPS):
        for name, indices in topology.items():
            report("Fitting")
            own = [index for index in indices if index in modes]
            bonds = [index for index in indices if index not in modes]
            others = ((cores[other], topology[other]) for other in topology if other != name)
            environment = contract(others, [*bonds, *(mode for mode in modes if mode not in own)])
            environment = environment.reshape(math.prod(sizes[bond] for bond in bonds), -1)
            gram = environment @ environment.T
            gram[np.diag_indices_from(gram)] += _RIDGE * gram.trace() or 1
            solved = np.linalg.solve(gram, environment @ unfolded(x, modes, own).T)
            cores[name] = _as_core(solved, (*bonds, *own), indices, sizes)
    return cores


def _as_core(
    matrix: Floats, held: tuple[str, ...], wanted: Sequence[str], sizes: Mapping[str, int]
) -> Floats:
    return contract([(matrix.reshape([sizes[index] for index in held]), held)], wanted)
