"""Shrinks the bonds of a sum whose graph has a loop or a branching bond: LL1, a ring, a grid.

No sequence of SVDs is best for such a graph. Exact steps come first, and then refits.
"""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from tnviz._support.types import Floats
from tnviz.networks import graph
from tnviz.networks.contraction import check_dense
from tnviz.networks.graph import Topology
from tnviz.networks.refitting import Cores, Refitter, count_parameters, index_sizes

_ROUNDING = 1e-13


def recompressed_with_loops(topology: Topology, summands: Sequence[Cores], tol: float) -> Cores:
    """Give cores within `tol` of the sum, with bonds that are small but maybe not the smallest."""
    units, weights = _distinct_summands(summands)
    if not units:
        return _zero_network(topology, summands[0])
    first, scale = next(iter(topology)), max(map(abs, weights))
    order = np.argsort(-np.abs(weights), kind="stable")
    terms = [units[at] | {first: units[at][first] * weights[at] / scale} for at in order]

    refitter = Refitter(topology, terms, tol)
    # Summands that are nearly alike, or alike but for a change of basis, fit into one's bonds.
    cores = refitter.refitted(terms[0]) if len(terms) > 1 else None
    cores = _without_unused_directions(topology, cores or _joined(topology, terms))
    if refitter.can_approximate:
        cores = _lowered_by_refits(topology, cores, refitter)
    return cores | {first: cores[first] * scale}


def _distinct_summands(summands: Sequence[Cores]) -> tuple[list[Cores], list[float]]:
    """Scale every core to norm 1, and merge the summands that are multiples of one another."""
    units: list[Cores] = []
    weights: list[float] = []
    magnitudes: list[float] = []
    for summand in summands:
        norms = {name: _norm(core) for name, core in summand.items()}
        if not all(norms.values()):
            continue
        unit: Cores = {
            name: core.astype(np.float64) / norms[name] for name, core in summand.items()
        }
        weight = math.prod(norms.values())
        for at, earlier in enumerate(units):
            if sign := _sign_between(earlier, unit):
                weights[at] += sign * weight
                magnitudes[at] += weight
                break
        else:
            units.append(unit)
            weights.append(weight)
            magnitudes.append(weight)
    kept = [at for at, weight in enumerate(weights) if abs(weight) > _ROUNDING * magnitudes[at]]
    return [units[at] for at in kept], [weights[at] for at in kept]


def _sign_between(first: Cores, second: Cores) -> int:
    """Give 1 or -1 if two networks have the same cores up to their signs, and otherwise 0."""
    product = 1
    for name, core in first.items():
        if core.shape != second[name].shape:
            return 0
        sign = 1 if np.vdot(core, second[name]) > 0 else -1
        if _norm(core - sign * second[name]) > _ROUNDING:
            return 0
        product *= sign
    return product


def _zero_network(topology: Topology, like: Cores) -> Cores:
    sizes = index_sizes(topology, like) | dict.fromkeys(graph.bonds(topology), 1)
    return {name: np.zeros([sizes[index] for index in own]) for name, own in topology.items()}


def _joined(topology: Topology, terms: Sequence[Cores]) -> Cores:
    """Write the sum as one network, with its blocks offset along as few bonds as possible.

    Offset bonds that connect all cores keep the summands apart. Every other bond can be shared,
    and needs only the size of its largest summand.
    """
    own_sizes = [index_sizes(topology, term) for term in terms]

    def sizes_with(offset: set[str]) -> dict[str, int]:
        across = {index: [sizes[index] for sizes in own_sizes] for index in own_sizes[0]}
        return {index: sum(n) if index in offset else max(n) for index, n in across.items()}

    offset = set(graph.bonds(topology))
    while spare := [bond for bond in sorted(offset) if _connects(topology, offset - {bond})]:
        costs = [count_parameters(topology, sizes_with(offset - {bond})) for bond in spare]
        offset.remove(spare[costs.index(min(costs))])

    sizes = sizes_with(offset)
    cores: Cores = {}
    for name, indices in topology.items():
        shape = [sizes[index] for index in indices]
        check_dense(f"Core {name!r}", shape)
        cores[name] = np.zeros(shape)
        is_offset = np.array([index in offset for index in indices])
        start = np.zeros(len(indices), int)
        for term in terms:
            stop = start + term[name].shape
            cores[name][tuple(map(slice, start, stop))] = term[name]
            start = stop * is_offset
    return cores


def _connects(topology: Topology, bonds: set[str]) -> bool:
    kept = {name: tuple(i for i in own if i in bonds) for name, own in topology.items()}
    return len(graph.pieces(kept)) == 1


def _without_unused_directions(topology: Topology, cores: Cores) -> Cores:
    """Drop the directions of each bond that carry nothing, until there is none."""
    is_changed = True
    while is_changed:
        is_changed = False
        for bond in graph.bonds(topology):
            ordered, strengths = _strongest_first(topology, cores, bond)
            used = max(int(np.count_nonzero(strengths > _ROUNDING * strengths[0])), 1)
            if used < index_sizes(topology, cores)[bond]:
                cores, is_changed = _cut(topology, ordered, bond, used), True
    return cores


def _lowered_by_refits(topology: Topology, cores: Cores, refitter: Refitter) -> Cores:
    """Cut each bond in turn and refit. A cut that misses the tolerance is halved, down to none."""
    sizes = index_sizes(topology, cores)
    steps = {bond: max(sizes[bond] // 4, 1) for bond in graph.bonds(topology)}
    while steps := {bond: step for bond, step in steps.items() if step and sizes[bond] > 1}:
        for bond in sorted(steps, key=sizes.__getitem__, reverse=True):
            ordered, _ = _strongest_first(topology, cores, bond)
            cut = _cut(topology, ordered, bond, max(sizes[bond] - steps[bond], 1))
            if smaller := refitter.refitted(cut):
                cores, sizes = smaller, index_sizes(topology, smaller)
            else:
                steps[bond] //= 2
    return cores


def _strongest_first(topology: Topology, cores: Cores, bond: str) -> tuple[Cores, Floats]:
    """Rewrite a bond so that its directions fall in strength, and give those strengths.

    A bond of two cores is rotated by an SVD of their product. A branching one can only be sorted.
    """
    axes = {name: topology[name].index(bond) for name in graph.cores_by_index(topology)[bond]}
    moved = {name: np.moveaxis(cores[name], axis, -1) for name, axis in axes.items()}
    matrices = [core.reshape(-1, core.shape[-1]) for core in moved.values()]
    if len(matrices) == 2:
        (q_left, r_left), (q_right, r_right) = map(np.linalg.qr, matrices)
        u, strengths, v_t = np.linalg.svd(r_left @ r_right.T, full_matrices=False)
        matrices = [q_left @ u * np.sqrt(strengths), q_right @ v_t.T * np.sqrt(strengths)]
    else:
        strengths = np.prod([np.linalg.norm(matrix, axis=0) for matrix in matrices], axis=0)
        order = np.argsort(-strengths, kind="stable")
        matrices, strengths = [matrix[:, order] for matrix in matrices], strengths[order]
    ordered = dict(cores)
    for (name, core), matrix in zip(moved.items(), matrices, strict=True):
        ordered[name] = np.moveaxis(matrix.reshape(*core.shape[:-1], -1), -1, axes[name])
    return ordered, strengths


def _cut(topology: Topology, cores: Mapping[str, Floats], bond: str, size: int) -> Cores:
    return {
        name: cores[name][tuple(slice(size if index == bond else None) for index in own)]
        for name, own in topology.items()
    }


def _norm(array: Floats) -> float:
    return float(np.hypot.reduce(array.ravel().astype(np.float64), initial=0))
