"""Shrinks the bonds of a sum of networks, by the method that suits its graph."""

from collections.abc import Sequence

import numpy as np

from tnviz._support.errors import InputError
from tnviz.networks.cpd_recompression import recompressed_cpd
from tnviz.networks.graph import Cores, Graph
from tnviz.networks.loop_recompression import recompressed_with_loops
from tnviz.networks.tree_recompression import recompressed_tree


def recompressed(graph: Graph, summands: Sequence[Cores], tol: float) -> Cores:
    """Give the cores of one network within `tol` of the sum. The graph must be connected."""
    for name in graph.names:
        if not all(np.isfinite(summand[name]).all() for summand in summands):
            raise InputError(
                f"Core {name!r} holds NaN or infinite values, but every entry must be finite."
            )
    if graph.is_tree:
        return recompressed_tree(graph, summands, tol)
    if len(graph.bonds) == 1:
        return recompressed_cpd(graph, summands, tol)
    return recompressed_with_loops(graph, summands, tol)
