"""Shrinks the bonds of a loop-free sum of networks."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from tnviz.checks import Floats
from tnviz.errors import InputError
from tnviz.networks import graph
from tnviz.networks.contraction import check_dense
from tnviz.networks.fewer_terms import fewer_terms
from tnviz.networks.graph import Topology
from tnviz.networks.truncation import ROUNDING, how_many, norm_of

Cores = dict[str, Floats]


def unsupported_reason(topology: Topology) -> str:
    """Why a connected network cannot be recompressed, if it cannot."""
    if graph.is_tree(topology) or len(graph.bonds(topology)) == 1:
        return ""
    in_tree = set(graph.spanning_tree(topology).values())
    if loops := [bond for bond in graph.bonds(topology) if bond not in in_tree]:
        return f"Bond {loops[0]!r} closes a loop, but recompression needs a network without loops."
    bond, cores = max(graph.holders(topology).items(), key=lambda pair: len(pair[1]))
    return (
        f"Bond {bond!r} joins {len(cores)} cores, but recompression needs every bond to join 2, "
        "or a single bond in all."
    )


def recompressed(topology: Topology, summands: Sequence[Cores], tol: float) -> Cores:
    if reason := unsupported_reason(topology):
        raise InputError(reason)
    for name in topology:
        if not all(np.isfinite(summand[name]).all() for summand in summands):
            raise InputError(f"Core {name!r} holds NaN or infinite values, but must hold none.")
    if not graph.is_tree(topology):
        return _fewer_terms(topology, summands, tol)
    tree = graph.spanning_tree(topology)
    cores, bulk = _orthogonalised(topology, tree, summands)
    norm = norm_of(cores[next(iter(tree))])
    # The bonds' errors are orthogonal to each other, so their squares add.
    allowed = max(tol * norm / math.sqrt(max(len(tree) - 1, 1)), ROUNDING * bulk)
    _truncate(topology, tree, cores, allowed)
    return cores


def _orthogonalised(
    topology: Topology, tree: Mapping[str, str | None], summands: Sequence[Cores]
) -> tuple[Cores, float]:
    """The sum with all its norm in the root, and the sum of the summands' norms.

    It goes from the leaves up and block by block, so no fused core is ever dense.
    """
    cores: Cores = {}
    handed: dict[str, list[Floats]] = {}  # for a bond, each summand's columns of the R factor
    for name, upward in reversed(list(tree.items())):
        indices = topology[name]
        below = {axis: handed.pop(index) for axis, index in enumerate(indices) if index in handed}
        shape = [
            len(below[a][0]) if a in below else n for a, n in enumerate(summands[0][name].shape)
        ]
        if upward is not None:
            up = indices.index(upward)
            widths = [summand[name].shape[up] for summand in summands]
            shape[up] = sum(widths)
        check_dense(f"Core {name!r}", shape)
        blocks = (
            _absorbed(summand[name], {axis: each[at] for axis, each in below.items()})
            for at, summand in enumerate(summands)
        )
        if upward is not None:
            cores[name], rest = _split(np.concatenate(list(blocks), up), up)
            handed[upward] = np.split(rest, np.cumsum(widths)[:-1], axis=1)
    cores[name], bulk = np.zeros(shape), 0.0
    for block in blocks:
        cores[name] += block
        bulk += norm_of(block)
    return cores, bulk


def _truncate(
    topology: Topology, tree: Mapping[str, str | None], cores: Cores, allowed: float
) -> None:
    """Carry the norm round the tree, and cut each bond by an SVD on the way down."""
    cores_of = graph.holders(topology)

    def carry(source: str, bond: str, allowed: float | None) -> None:
        (target,) = set(cores_of[bond]) - {source}
        cores[source], rest = _split(cores[source], topology[source].index(bond), allowed)
        cores[target] = _absorbed(cores[target], {topology[target].index(bond): rest})

    way: list[tuple[str, str]] = []  # from the root's child to the core that holds the norm
    for name, bond in tree.items():
        if bond is not None:
            (parent,) = set(cores_of[bond]) - {name}
            while way and way[-1][0] != parent:
                carry(*way.pop(), None)
            carry(parent, bond, allowed)
            way.append((name, bond))
    while way:
        carry(*way.pop(), None)


def _split(core: Floats, axis: int, allowed: float | None = None) -> tuple[Floats, Floats]:
    """An orthonormal core, and the matrix on `axis` that restores it to within `allowed`."""
    moved = np.moveaxis(core, axis, -1)
    matrix = moved.reshape(-1, moved.shape[-1])
    if allowed is None:
        columns, rest = np.linalg.qr(matrix)
    else:
        u, values, v_t = np.linalg.svd(matrix, full_matrices=False)
        kept = how_many(values, allowed)
        columns, rest = u[:, :kept], values[:kept, None] * v_t[:kept]
    return np.moveaxis(columns.reshape(*moved.shape[:-1], -1), -1, axis), rest


def _absorbed(core: Floats, matrices: Mapping[int, Floats]) -> Floats:
    core = core.astype(np.float64, copy=False)
    for axis, matrix in matrices.items():
        core = np.moveaxis(np.tensordot(matrix, core, (1, axis)), 0, axis)
    return core


def _fewer_terms(topology: Topology, summands: Sequence[Cores], tol: float) -> Cores:
    (bond,) = graph.bonds(topology)
    axes = {name: indices.index(bond) for name, indices in topology.items()}
    cores = {
        name: np.concatenate([np.moveaxis(s[name], axis, -1) for s in summands], -1, dtype=float)
        for name, axis in axes.items()
    }
    factors = fewer_terms([core.reshape(-1, core.shape[-1]) for core in cores.values()], tol)
    return {
        name: np.moveaxis(factor.reshape(*core.shape[:-1], -1), -1, axes[name])
        for (name, core), factor in zip(cores.items(), factors, strict=True)
    }
