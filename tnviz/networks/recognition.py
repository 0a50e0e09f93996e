"""Recognises the standard decompositions in a graph."""

from itertools import pairwise

from tnviz.networks.graph import Graph


def model_name(graph: Graph) -> str | None:
    """Name the standard model that a graph is, with or without vectors of weights, as links do."""
    plain = without_weights(graph)
    if cpd_bond(plain):
        return "cpd"
    if is_tucker(plain):
        return "tucker"
    return "tt" if is_train(plain) else None


def is_svd(graph: Graph) -> bool:
    """Tell whether the graph is a product of two matrices, with or without weights between."""
    return len(graph.output) == 2 and cpd_bond(without_weights(graph)) is not None


def cpd_bond(graph: Graph) -> str | None:
    """Give the bond of a CPD, in which each core has one open index and that bond. Else None."""
    if len(graph.bonds) != 1 or len(graph.names) < 2:
        return None
    (bond,) = graph.bonds
    return bond if _has_cores(graph, [(index, bond) for index in graph.output]) else None


def ll1_bonds(graph: Graph) -> tuple[str, str] | None:
    """Give the bonds r and l of "irl,jrl,kr->ijk", in any order of its cores. Else None."""
    if len(graph.bonds) != 2 or len(graph.output) != 3:
        return None
    term, column = sorted(graph.bonds, key=lambda bond: -len(graph.cores_by_index[bond]))
    i, j, k = graph.output
    is_ll1 = _has_cores(graph, [(i, term, column), (j, term, column), (k, term)])
    return (term, column) if is_ll1 else None


def is_tucker(graph: Graph) -> bool:
    """Tell whether the graph is one core, with a matrix between it and each open index."""
    physical = set(graph.output)
    factors = [axes for axes in graph.inputs if physical.intersection(axes)]
    are_matrices = all(len(axes) == 2 and len(set(axes) - physical) == 1 for axes in factors)
    return graph.is_tree and are_matrices and len(graph.inputs) == len(factors) + 1


def is_train(graph: Graph) -> bool:
    """Tell whether the graph is a row of cores with one open index each, in the result's order."""
    if not graph.is_tree:
        return False
    row = [graph.cores_by_index[index][0] for index in graph.output]
    are_joined = all(set(graph.cores[a]) & set(graph.cores[b]) for a, b in pairwise(row))
    return are_joined and sorted(row) == sorted(graph.names)


def without_weights(graph: Graph) -> Graph:
    """Leave out the vectors that only weigh a bond between other cores, as S does in U S Vᵀ."""

    def is_weight(axes: tuple[str, ...]) -> bool:
        if len(axes) != 1 or axes[0] in graph.output:
            return False
        factors = [name for name in graph.cores_by_index[axes[0]] if len(graph.cores[name]) > 1]
        return len(factors) > 1

    kept = {name: axes for name, axes in graph.cores.items() if not is_weight(axes)}
    return graph.with_cores(kept)


def _has_cores(graph: Graph, wanted: list[tuple[str, ...]]) -> bool:
    """Tell whether the graph has just these cores, in any order, and with indices in any order."""
    return sorted(map(sorted, graph.inputs)) == sorted(map(sorted, wanted))
