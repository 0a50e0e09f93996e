"""The sweep of alternating least squares for any graph, which fits and refits share.

Its target is a sum of networks with the graph's open indices. A dense tensor is one network of
one core.
"""

import math
from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from tnviz._support.progress import report
from tnviz._support.properties import cached_property
from tnviz._support.types import Floats
from tnviz.networks.compiled import Arrays, Compiler, Expression, Labels, Operand
from tnviz.networks.contraction import folded, transposed
from tnviz.networks.graph import Axes, Cores, Graph, Sizes

_MIN_RIDGE = 1e-10
_MODEL, _COPY, _FIRST_TARGET = 0, 1, 2  # the layers of a contraction


class Layer(NamedTuple):
    """A network within a contraction of several, which share their open indices but no bond."""

    graph: Graph
    sizes: Sizes
    number: int

    def labels(self, axes: Sequence[str]) -> Labels:
        return tuple(
            index if index in self.graph.output else (self.number, index) for index in axes
        )

    def operands(self, without: str | None = None) -> list[Operand]:
        shapes = self.graph.shapes(self.sizes)
        return [
            Operand((self.number, name), self.labels(axes), shapes[name])
            for name, axes in self.graph.cores.items()
            if name != without
        ]

    def arrays(self, cores: Mapping[str, Floats]) -> dict[Hashable, Floats]:
        """Give the cores under the keys of their `operands`."""
        return {(self.number, name): core for name, core in cores.items()}


class Sweep(NamedTuple):
    """The cores after a sweep. Their squared error is the target's squared norm less `gain`."""

    cores: Cores
    gain: float


class _NormalEquations(NamedTuple):
    """One core's equations: a system for each value of the open indices that other cores share.

    Attributes:
        axes: the core's indices as solved for: those shared, its bonds, and its own open ones.
        shape: how many values each of those three groups has.
        right_sides: one for each network of the target.
    """

    axes: Axes
    shape: tuple[int, ...]
    gram: Expression
    right_sides: list[Expression]


class Sweeper:
    """Sweeps a graph of two or more cores with these sizes.

    Args:
        target: the graph and the sizes of each network in the sum that is fitted.
    """

    def __init__(self, graph: Graph, sizes: Sizes, target: Sequence[tuple[Graph, Sizes]]) -> None:
        self.graph = graph
        self.sizes = sizes
        self._model = Layer(graph, sizes, _MODEL)
        self._copy = Layer(graph, sizes, _COPY)
        self._target = [
            Layer(*network, number) for number, network in enumerate(target, _FIRST_TARGET)
        ]
        self._compiler = Compiler()
        self._equations = {name: self._equations_of(name) for name in graph.names}

    @cached_property
    def cost(self) -> tuple[int, int]:
        """The entries of the largest array in a sweep, and its operations."""
        largest = operations = 1
        for equations in self._equations.values():
            systems, unknowns, _ = equations.shape
            operations += systems * unknowns**3
            for expression in (equations.gram, *equations.right_sides):
                largest = max(largest, expression.largest)
                operations += expression.operations
        return largest, operations

    @cached_property
    def rebuilding(self) -> Expression:
        return self._compiler.compile(self._model.operands(), self.graph.output)

    def rebuild(self, cores: Cores) -> Floats:
        return self.rebuilding(self._model.arrays(cores))

    def sweep(self, start: Cores, target: Sequence[Cores], ridge: float = 0) -> Sweep:
        """Solve for each core in turn, with all the others held fixed.

        Args:
            ridge: shrinks the cores. It is relative to each unknown's own weight in the normal
                equations. One ridge for all would shrink a weak term until it is gone.
        """
        cores = dict(start)
        arrays = self._model.arrays(cores) | self._copy.arrays(cores)
        for layer, network in zip(self._target, target, strict=True):
            arrays |= layer.arrays(network)
        for name, equations in self._equations.items():
            report("Fitting")
            axes = self.graph.cores[name]
            gram, right = _evaluated(equations, arrays)
            last = transposed(cores[name], axes, equations.axes).reshape(equations.shape)
            solution = _solved(gram, right, last, ridge)
            cores[name] = folded(solution, equations.axes, axes, self.sizes)
            arrays[_MODEL, name] = arrays[_COPY, name] = cores[name]
        return Sweep(cores, float(np.vdot(solution, 2 * right - gram @ solution)))

    def _equations_of(self, name: str) -> _NormalEquations:
        graph = self.graph
        bonds = [index for index in graph.cores[name] if index not in graph.output]
        physical = [index for index in graph.cores[name] if index in graph.output]
        shared = [index for index in physical if len(graph.cores_by_index[index]) > 1]
        own = [index for index in physical if index not in shared]
        axes = (*shared, *bonds, *own)
        shape = tuple(math.prod(self.sizes[i] for i in group) for group in (shared, bonds, own))

        others = self._model.operands(without=name)
        gram_labels = self._model.labels(shared + bonds) + self._copy.labels(bonds)
        gram = self._compiler.compile(others + self._copy.operands(without=name), gram_labels)
        right_sides = [
            self._compiler.compile(others + layer.operands(), self._model.labels(axes))
            for layer in self._target
        ]
        return _NormalEquations(axes, shape, gram, right_sides)


def dense_graph(axes: Axes) -> Graph:
    """Give the graph of a dense tensor, whose one core is named X."""
    return Graph([axes], axes, ["X"])


def _evaluated(equations: _NormalEquations, arrays: Arrays) -> tuple[Floats, Floats]:
    systems, unknowns, _ = equations.shape
    gram = equations.gram(arrays).reshape(systems, unknowns, unknowns)
    first, *others = (expression(arrays) for expression in equations.right_sides)
    return gram, sum(others, first).reshape(equations.shape)


def _solved(gram: Floats, right: Floats, last: Floats, ridge: float) -> Floats:
    weights = gram.diagonal(axis1=1, axis2=2)
    weights = np.where(weights > 0, weights, 1)
    damped = gram.copy()
    diagonals = damped.reshape(len(gram), -1)[:, :: gram.shape[1] + 1]
    diagonals += (ridge + _MIN_RIDGE) * weights
    # The least ridge pulls towards the last core and not to 0, so an exact fit stays exact.
    return np.linalg.solve(damped, right + _MIN_RIDGE * weights[:, :, None] * last)
