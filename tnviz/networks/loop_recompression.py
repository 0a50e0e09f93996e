"""Shrinks the bonds of a sum whose graph has a loop or a branching bond: LL1, a ring, a grid.

No sequence of SVDs is best for such a graph. Exact steps come first, and then refits.
"""

import math
from collections.abc import Sequence

import numpy as np

from tnviz._support.types import Floats
from tnviz.networks.contraction import check_dense, safe_norm
from tnviz.networks.graph import Cores, Graph
from tnviz.networks.refitting import Refitter

_ROUNDING = 1e-13


def recompressed_with_loops(graph: Graph, summands: Sequence[Cores], tol: float) -> Cores:
    """Give cores within `tol` of the sum, with bonds that are small but maybe not the smallest."""
    units, weights = _distinct_summands(summands)
    if not units:
        sizes = graph.sizes_of(summands[0]) | dict.fromkeys(graph.bonds, 1)
        return {name: np.zeros(shape) for name, shape in graph.shapes(sizes).items()}
    first = graph.names[0]
    scale = max(map(abs, weights))
    order = np.argsort(-np.abs(weights), kind="stable")
    terms = [units[n] | {first: units[n][first] * weights[n] / scale} for n in order]

    refitter = Refitter(graph, terms, tol)
    # Summands that are nearly alike, or alike but for a change of basis, fit into one's bonds.
    cores = refitter.refitted(terms[0]) if len(terms) > 1 else None
    cores = _without_unused_directions(graph, cores or _joined(graph, terms))
    if refitter.can_approximate:
        cores = _lowered_by_refits(graph, cores, refitter)
    return cores | {first: cores[first] * scale}


def _distinct_summands(summands: Sequence[Cores]) -> tuple[list[Cores], list[float]]:
    """Scale every core to norm 1, and merge the summands that are multiples of one another."""
    units: list[Cores] = []
    weights: list[float] = []
    magnitudes: list[float] = []
    for summand in summands:
        norms = {name: safe_norm(core) for name, core in summand.items()}
        if not all(norms.values()):
            continue
        unit: Cores = {
            name: core.astype(np.float64) / norms[name] for name, core in summand.items()
        }
        weight = math.prod(norms.values())
        for number, earlier in enumerate(units):
            sign = _sign_between(earlier, unit)
            if sign:
                weights[number] += sign * weight
                magnitudes[number] += weight
                break
        else:
            units.append(unit)
            weights.append(weight)
            magnitudes.append(weight)
    kept = [n for n, weight in enumerate(weights) if abs(weight) > _ROUNDING * magnitudes[n]]
    return [units[n] for n in kept], [weights[n] for n in kept]


def _sign_between(first: Cores, second: Cores) -> int:
    """Give 1 or -1 if two networks have the same cores up to their signs, and otherwise 0."""
    product = 1
    for name, core in first.items():
        if core.shape != second[name].shape:
            return 0
        sign = 1 if np.vdot(core, second[name]) > 0 else -1
        if safe_norm(core - sign * second[name]) > _ROUNDING:
            return 0
        product *= sign
    return product


def _joined(graph: Graph, terms: Sequence[Cores]) -> Cores:
    """Write the sum as one network, with its blocks offset along as few bonds as possible.

    Offset bonds that connect all cores keep the summands apart. Every other bond can be shared,
    and needs only the size of its largest summand.
    """
    term_sizes = [graph.sizes_of(term) for term in terms]
    across = {index: [sizes[index] for sizes in term_sizes] for index in graph.indices}

    def shapes_with(offset: set[str]) -> dict[str, tuple[int, ...]]:
        sizes = {index: sum(own) if index in offset else max(own) for index, own in across.items()}
        return graph.shapes(sizes)

    offset = set(graph.bonds)
    while spare := [bond for bond in sorted(offset) if _connects(graph, offset - {bond})]:
        costs = [sum(map(math.prod, shapes_with(offset - {bond}).values())) for bond in spare]
        offset.remove(spare[costs.index(min(costs))])

    cores: Cores = {}
    for name, shape in shapes_with(offset).items():
        check_dense(f"Core {name!r}", shape)
        cores[name] = np.zeros(shape)
        is_offset = np.array([index in offset for index in graph.cores[name]])
        start = np.zeros(len(shape), int)
        for term in terms:
            stop = start + term[name].shape
            cores[name][tuple(map(slice, start, stop))] = term[name]
            start = np.where(is_offset, stop, 0)
    return cores


def _connects(graph: Graph, bonds: set[str]) -> bool:
    kept = ([index for index in axes if index in bonds] for axes in graph.inputs)
    return len(Graph(kept, (), graph.names).pieces) == 1


def _without_unused_directions(graph: Graph, cores: Cores) -> Cores:
    """Drop the directions of each bond that carry nothing, until there is none."""
    is_changed = True
    while is_changed:
        is_changed = False
        for bond in graph.bonds:
            ordered, strengths = _strongest_first(graph, cores, bond)
            used = max(int(np.count_nonzero(strengths > _ROUNDING * strengths[0])), 1)
            if used < graph.sizes_of(cores)[bond]:
                cores = _cut(graph, ordered, bond, used)
                is_changed = True
    return cores


def _lowered_by_refits(graph: Graph, cores: Cores, refitter: Refitter) -> Cores:
    """Cut each bond in turn and refit. A cut that misses the tolerance is halved, down to none."""
    sizes = graph.sizes_of(cores)
    steps = {bond: max(sizes[bond] // 4, 1) for bond in graph.bonds}
    while cuttable := [bond for bond, step in steps.items() if step and sizes[bond] > 1]:
        for bond in sorted(cuttable, key=sizes.__getitem__, reverse=True):
            ordered, _ = _strongest_first(graph, cores, bond)
            cut = _cut(graph, ordered, bond, max(sizes[bond] - steps[bond], 1))
            smaller = refitter.refitted(cut)
            if smaller:
                cores = smaller
                sizes = graph.sizes_of(smaller)
            else:
                steps[bond] //= 2
    return cores


def _strongest_first(graph: Graph, cores: Cores, bond: str) -> tuple[Cores, Floats]:
    """Rewrite a bond so that its directions fall in strength, and give those strengths.

    A bond of two cores is rotated by an SVD of their product. A branching one can only be sorted.
    """
    bond_axes = {name: graph.cores[name].index(bond) for name in graph.cores_by_index[bond]}
    moved = {name: np.moveaxis(cores[name], axis, -1) for name, axis in bond_axes.items()}
    matrices = [core.reshape(-1, core.shape[-1]) for core in moved.values()]
    if len(matrices) == 2:
        (q_left, r_left), (q_right, r_right) = map(np.linalg.qr, matrices)
        u, strengths, v_t = np.linalg.svd(r_left @ r_right.T, full_matrices=False)
        matrices = [q_left @ u * np.sqrt(strengths), q_right @ v_t.T * np.sqrt(strengths)]
    else:
        strengths = np.prod([np.linalg.norm(matrix, axis=0) for matrix in matrices], axis=0)
        order = np.argsort(-strengths, kind="stable")
        matrices = [matrix[:, order] for matrix in matrices]
        strengths = strengths[order]
    ordered = dict(cores)
    for (name, core), matrix in zip(moved.items(), matrices, strict=True):
        ordered[name] = np.moveaxis(matrix.reshape(*core.shape[:-1], -1), -1, bond_axes[name])
    return ordered, strengths


def _cut(graph: Graph, cores: Cores, bond: str, size: int) -> Cores:
    return {
        name: cores[name][tuple(slice(size if index == bond else None) for index in axes)]
        for name, axes in graph.cores.items()
    }
