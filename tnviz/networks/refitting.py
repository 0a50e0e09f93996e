"""Fits a network to a sum of networks, from the summands' blocks and with limited work."""

import math
from collections.abc import Sequence
from itertools import product

import numpy as np

from tnviz._support.progress import report
from tnviz._support.properties import cached_property
from tnviz._support.types import Floats
from tnviz.networks.compiled import Compiler
from tnviz.networks.graph import Axes, Cores, Graph
from tnviz.networks.least_squares import Layer, Sweep, Sweeper, dense_graph

_MAX_ENTRIES = 2_000_000  # of a sum that is contracted, which measures errors to every digit
_MAX_STEP = 20_000_000  # the entries of any array on the way
_MIN_TOL = 1e-6  # the sweeps' ridge, and errors from inner products, keep a refit above this
_ROUNDING = 2e-14  # of a squared error from inner products, relative to the squared norm
_SWEEPS = 12
# Work is counted in operations, so that the result is the same on every machine.
_MAX_WORK = 1e10
_WORK_OF_AN_OPERAND = 5e5


class _OutOfWorkError(Exception):
    """The next contraction is too large, or the work of a few seconds has been done."""


class Refitter:
    """Refits networks of one graph to one sum. All its refits share one allowance of work.

    Attributes:
        can_approximate: the tolerance is wide enough for sweeps to reach it.
    """

    def __init__(self, graph: Graph, summands: Sequence[Cores], tol: float) -> None:
        self.graph = graph
        self.summands = summands
        self.tol = tol
        self.can_approximate = tol >= _MIN_TOL
        sizes = graph.sizes_of(summands[0])
        self._is_small = math.prod(sizes[index] for index in graph.output) <= _MAX_ENTRIES
        self._work_left = _MAX_WORK

    def refitted(self, start: Cores) -> Cores | None:
        """Sweep from these cores until they are within the tolerance. Give None if they are not."""
        if not (self._is_small or self.can_approximate):
            return None
        try:
            return self._swept(start)
        except _OutOfWorkError:
            return None

    def _swept(self, cores: Cores) -> Cores | None:
        allowed = self.tol * self._norm
        target_graph = dense_graph(self.graph.output) if self._is_small else self.graph
        target = [{"X": self._tensor}] if self._is_small else self.summands
        count = len(self.graph.names)
        operands = count * (2 * (count - 1) + len(target) * (count - 1 + len(target_graph.names)))
        if _WORK_OF_AN_OPERAND * operands > self._work_left:  # too many even to compile
            return None
        networks = [(target_graph, target_graph.sizes_of(network)) for network in target]
        sweeper = Sweeper(self.graph, self.graph.sizes_of(cores), networks)

        last_error = math.inf
        for sweeps_left in reversed(range(_SWEEPS)):
            report("Recompressing")
            self._spend(*sweeper.cost, operands)
            sweep = sweeper.sweep(cores, target)
            cores = sweep.cores
            error = self._error(sweeper, sweep)
            if error <= allowed:
                return cores
            if error - sweeps_left * (last_error - error) > allowed:
                break  # even at this pace it would not get there
            last_error = error
        return None

    def _error(self, sweeper: Sweeper, sweep: Sweep) -> float:
        if not self._is_small:
            squared_norm = self._norm**2
            return math.sqrt(max(squared_norm - sweep.gain, 0) + _ROUNDING * squared_norm)
        rebuilding = sweeper.rebuilding
        self._spend(rebuilding.largest, rebuilding.operations, len(sweep.cores))
        return float(np.linalg.norm(sweeper.rebuild(sweep.cores) - self._tensor))

    @cached_property
    def _tensor(self) -> Floats:
        compiler = Compiler()
        parts = (self._contract(compiler, [cores], self.graph.output) for cores in self.summands)
        return np.asarray(sum(parts))

    @cached_property
    def _norm(self) -> float:
        if self._is_small:
            return float(np.linalg.norm(self._tensor))
        compiler = Compiler()
        pairs = product(self.summands, repeat=2)
        squared = sum(float(self._contract(compiler, pair, ())) for pair in pairs)
        return math.sqrt(max(squared, 0))

    def _contract(self, compiler: Compiler, networks: Sequence[Cores], output: Axes) -> Floats:
        """Contract one summand to its tensor, or two to their inner product."""
        operands = []
        arrays = {}
        for number, cores in enumerate(networks):
            layer = Layer(self.graph, self.graph.sizes_of(cores), number)
            operands += layer.operands()
            arrays.update(layer.arrays(cores))
        expression = compiler.compile(operands, output)
        self._spend(expression.largest, expression.operations, len(operands))
        return expression(arrays)

    def _spend(self, largest: int, operations: int, operands: int) -> None:
        work = operations + _WORK_OF_AN_OPERAND * operands
        if largest > _MAX_STEP or work > self._work_left:
            raise _OutOfWorkError
        self._work_left -= work
