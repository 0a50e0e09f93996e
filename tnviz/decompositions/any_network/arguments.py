"""Checks the arguments of a network's fit, and arranges them for the solver."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from tnviz._support.errors import InputError
from tnviz._support.validation import instance_of, real_array, whole_number
from tnviz._support.wording import large_number_text, shape_text
from tnviz.decompositions.any_network.fit import EinsumFit
from tnviz.decompositions.solvers.network_solver import NetworkSolver
from tnviz.decompositions.solvers.target import Target
from tnviz.networks.contraction import transposed
from tnviz.networks.equations import Subscripts, network_graph, read_einsum
from tnviz.networks.graph import Cores, Graph, Shape, Sizes
from tnviz.networks.spelling import ELLIPSIS, term_text

# The limits of one sweep, which then takes about a second.
_MAX_OPERATIONS = 5e9
_MAX_ENTRIES = 2e7


def read_sized_einsum(einsum: str, sizes: Sizes, shape: Shape) -> tuple[Graph, dict[str, int]]:
    """Read the einsum of `fit_einsum`. Give its graph, and the sizes of all its indices."""
    if not isinstance(sizes, Mapping):
        raise InputError(f"sizes is {sizes!r}, but must map each bond to a size.")

    def sized(read: Subscripts) -> tuple[Graph, dict[str, int]]:
        graph = _fittable_graph(read)
        return graph, _all_sizes(graph, sizes, shape)

    has_word = any(len(str(index)) > 1 for index in sizes)
    return read_einsum(einsum, sized, letters_first=not has_word)


def read_sized_network(einsum: str, bonds: Sizes, shape: Shape) -> tuple[Graph, dict[str, int]]:
    """Read the einsum of `fit_network`. Give its graph, and the sizes of all its indices."""

    def suited(read: Subscripts) -> Graph:
        graph = network_graph(read)
        if len(shape) != len(graph.output):
            raise InputError(f"x must have one axis for each index of {term_text(graph.output)!r}.")
        if not isinstance(bonds, Mapping) or set(bonds) != set(graph.bonds):
            raise InputError(f"bonds is {bonds!r}, but must map each of {graph.bonds} to a size.")
        return graph

    graph = read_einsum(einsum, suited, letters_first=True)
    sizes = {bond: whole_number(f"bonds[{bond!r}]", size) for bond, size in bonds.items()}
    return graph, sizes | dict(zip(graph.output, shape, strict=True))


def named(graph: Graph, names: Sequence[str] | None) -> Graph:
    """Give the cores a user's names, if there are any."""
    if names is None:
        return graph
    count = len(graph.inputs)
    are_distinct = isinstance(names, Sequence) and len(set(names)) == len(names)
    if not are_distinct or len(names) != count:
        raise InputError(f"names is {names!r}, but must hold {count} different names.")
    return graph.with_names(names)


def folded_target(x: ArrayLike, graph: Graph, sizes: Sizes) -> Target:
    """Fold x to the sizes of the open indices."""
    shape = tuple(sizes[index] for index in graph.output)
    if len(shape) < 2:  # a target has at least two modes
        shape = (*shape, 1, 1)[:2]
    values = real_array("x", x)
    return Target.of(x if values.shape == shape else values.reshape(shape), np.float64)


def start_cores(start: EinsumFit, graph: Graph, sizes: Sizes, scale: float) -> Cores:
    """Arrange a fit's cores as the graph has them, and divide their product by `scale`."""
    inputs = instance_of("start", start, EinsumFit).graph.inputs
    if sorted(map(sorted, inputs)) != sorted(map(sorted, graph.inputs)):
        raise InputError(f"start is a fit of {start.graph}, but must be a fit of {graph}.")
    for index, size in start.sizes.items():
        if size > sizes[index] or (index in graph.output and size != sizes[index]):
            raise InputError(
                f"Index {index} has size {size} in start, but size {sizes[index]} in the network "
                "to be fitted."
            )
    first, *others = start.zero_filled.factors
    unused = list(zip([first / scale, *others], inputs, strict=True))
    cores = {}
    for name, wanted in graph.cores.items():
        position = [set(axes) for _, axes in unused].index(set(wanted))
        core, axes = unused.pop(position)
        cores[name] = transposed(np.asarray(core), axes, wanted)
    return cores


def refuse_if_too_large(solver: NetworkSolver) -> None:
    """Refuse a network whose sweep would take more than about a second."""
    if solver.graph.is_tree:  # whose bonds are lowered to what x can fill
        return
    entries, operations = solver.sweep_cost
    if entries > _MAX_ENTRIES or operations > _MAX_OPERATIONS:
        raise InputError(
            "This network is too large to fit: one sweep would take "
            f"{large_number_text(operations)} operations, with {large_number_text(entries)} "
            "entries in one array. Make its bonds smaller."
        )


def _all_sizes(graph: Graph, given: Sizes, shape: Shape) -> dict[str, int]:
    if not set(graph.bonds) <= set(given):
        raise InputError(f"sizes is {given!r}, but must map each of {graph.bonds} to a size.")
    modes = graph.output
    sizes = dict(zip(modes, shape, strict=True)) if len(modes) == len(shape) else {}
    sizes |= {index: whole_number(f"sizes[{index!r}]", size) for index, size in given.items()}
    if math.prod(sizes.get(index, 0) for index in modes) != math.prod(shape):
        raise InputError(
            f"x is {shape_text(shape)}. To reshape x for this network, give a size for each index "
            f"of {term_text(modes)!r}. Those sizes must multiply to {math.prod(shape):,}."
        )
    return sizes


def _fittable_graph(read: Subscripts) -> Graph:
    graph = read.graph
    for core, axes in zip(read.cores, graph.inputs, strict=True):
        for position, index in core:
            if index == ELLIPSIS:
                raise read.error(
                    "Replace the ellipsis (...) with the indices that it stands for.", position
                )
            is_trace = axes.count(index) > 1
            if is_trace or (read.counts[index] == 1 and index not in graph.output):
                fault = "twice on one core" if is_trace else "summed on one core alone"
                reason = (
                    f"Index {index} is {fault}, so it adds parameters that no fit could determine."
                )
                raise read.error(f"{reason} Remove it.", position)
    return graph
