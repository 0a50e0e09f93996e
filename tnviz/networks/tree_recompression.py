"""Shrinks the bonds of a sum of trees, by one SVD for each bond."""

import math
from collections.abc import Sequence

import numpy as np

from tnviz._support.types import Floats
from tnviz.networks.contraction import along, check_dense, safe_norm
from tnviz.networks.graph import Cores, Graph

ROUNDING = 1e-14  # relative to the summands' norms: what is left when they cancel


def recompressed_tree(graph: Graph, summands: Sequence[Cores], tol: float) -> Cores:
    """Give cores within `tol` of a sum whose graph is a tree."""
    cores, summed_norms = _orthogonalised(graph, summands)
    norm = safe_norm(cores[graph.names[0]])
    # The bonds' errors are orthogonal to each other, so their squares add.
    share = tol * norm / math.sqrt(max(len(graph.bonds), 1))
    _truncate(graph, cores, allowed=max(share, ROUNDING * summed_norms))
    return cores


def rank_to_keep(values: Floats, allowed: float) -> int:
    """Count the leading values to keep, at least 1, so that the rest have norm ≤ `allowed`."""
    tail_norms = np.hypot.accumulate(np.abs(values[::-1]))
    return max(int((tail_norms > allowed).sum()), 1)


def _orthogonalised(graph: Graph, summands: Sequence[Cores]) -> tuple[Cores, float]:
    """Move all of the sum's norm into the root. Also give the sum of the summands' norms.

    It goes from the leaves up and block by block, so no fused core is ever dense.
    """
    cores: Cores = {}
    r_factors: dict[str, list[Floats]] = {}  # for a bond, each summand's columns of the R factor

    def shape_of(name: str) -> list[int]:
        """Give the shape of the first block, with the new sizes of the bonds below it."""
        axes = zip(graph.cores[name], summands[0][name].shape, strict=True)
        return [len(r_factors[index][0]) if index in r_factors else size for index, size in axes]

    def block(name: str, number: int) -> Floats:
        """Multiply a summand's core by its R factors from below."""
        core: Floats = summands[number][name].astype(np.float64, copy=False)
        for axis, index in enumerate(graph.cores[name]):
            if index in r_factors:
                core = along(r_factors[index][number], core, axis)
        return core

    for name, upward in reversed(graph.spanning_tree().items()):
        if upward is None:
            continue
        axis = graph.cores[name].index(upward)
        widths = [summand[name].shape[axis] for summand in summands]
        shape = shape_of(name)
        shape[axis] = sum(widths)
        check_dense(f"Core {name!r}", shape)
        blocks = [block(name, number) for number in range(len(summands))]
        cores[name], rest = _split(np.concatenate(blocks, axis), axis)
        r_factors[upward] = np.split(rest, np.cumsum(widths)[:-1], axis=1)

    root = graph.names[0]
    check_dense(f"Core {root!r}", shape_of(root))
    cores[root] = np.zeros(shape_of(root))
    summed_norms = 0.0
    for number in range(len(summands)):
        part = block(root, number)
        cores[root] += part
        summed_norms += safe_norm(part)
    return cores, summed_norms


def _truncate(graph: Graph, cores: Cores, allowed: float) -> None:
    """Move the norm round the tree, and truncate each bond by an SVD on the way down."""

    def move_norm(source: str, bond: str, allowed: float | None = None) -> None:
        target = graph.other_end(bond, source)
        cores[source], rest = _split(cores[source], graph.cores[source].index(bond), allowed)
        cores[target] = along(rest, cores[target], graph.cores[target].index(bond))

    path: list[tuple[str, str]] = []  # from the root's child to the core that holds the norm
    for name, bond in graph.spanning_tree().items():
        if bond is None:
            continue
        parent = graph.other_end(bond, name)
        while path and path[-1][0] != parent:
            move_norm(*path.pop())
        move_norm(parent, bond, allowed)
        path.append((name, bond))
    while path:
        move_norm(*path.pop())


def _split(core: Floats, axis: int, allowed: float | None = None) -> tuple[Floats, Floats]:
    """Factor a core into an orthonormal one and a matrix on `axis`, with an error of `allowed`."""
    moved = np.moveaxis(core, axis, -1)
    matrix = moved.reshape(-1, moved.shape[-1])
    if allowed is None:
        columns, rest = np.linalg.qr(matrix)
    else:
        u, values, v_t = np.linalg.svd(matrix, full_matrices=False)
        rank = rank_to_keep(values, allowed)
        columns = u[:, :rank]
        rest = values[:rank, None] * v_t[:rank]
    return np.moveaxis(columns.reshape(*moved.shape[:-1], -1), -1, axis), rest
