"""Fits a network to a sum of networks by alternating least squares, from the summands' blocks."""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from tnviz._support.progress import report
from tnviz._support.types import Floats
from tnviz.networks import graph
from tnviz.networks.contraction import Indices, contract, contraction_cost, unfolded
from tnviz.networks.graph import Topology

Cores = dict[str, Floats]
_Operands = list[tuple[Floats, Indices]]

_MAX_ENTRIES = 2_000_000  # of a sum that is contracted, which measures errors to every digit
_MAX_STEP = 20_000_000  # the entries of any array on the way
_FINEST_REFIT = 1e-6  # the sweeps' ridge, and errors from inner products, keep a refit above this
_SWEEPS, _RIDGE = 12, 1e-13
# Work is counted in operations, so that the result is the same on every machine.
_MAX_WORK, _WORK_OF_AN_OPERAND = 1e10, 5e5


def index_sizes(topology: Topology, cores: Mapping[str, Floats]) -> dict[str, int]:
    return {
        index: size
        for name, own in topology.items()
        for index, size in zip(own, cores[name].shape, strict=True)
    }


def count_parameters(topology: Topology, sizes: Mapping[str, int]) -> int:
    return sum(math.prod(sizes[index] for index in own) for own in topology.values())


class _OutOfWorkError(Exception):
    """The next contraction is too large, or the work of a few seconds has been done."""


class Refitter:
    """Refits networks of one graph to one sum. All its refits share one allowance of work.

    Attributes:
        can_approximate: the tolerance is wide enough for sweeps to reach it.
    """

    def __init__(self, topology: Topology, summands: Sequence[Cores], tol: float) -> None:
        self.topology, self.summands, self.tol = topology, summands, tol
        self.physical = graph.physical_indices(topology)
        self.can_approximate = tol >= _FINEST_REFIT
        sizes = index_sizes(topology, summands[0])
        self._is_small = math.prod(sizes[index] for index in self.physical) <= _MAX_ENTRIES
        self._work_left = _MAX_WORK

    def refitted(self, start: Cores) -> Cores | None:
        """Sweep from these cores until they are within the tolerance. Give None if they are not."""
        if not (self._is_small or self.can_approximate):
            return None
        cores, last_error = dict(start), math.inf
        try:
            allowed = self.tol * self._norm
            for sweeps_left in reversed(range(_SWEEPS)):
                report("Recompressing")
                for name in self.topology:
                    cores[name] = self._solved(cores, name)
                error = self._error(cores)
                if error <= allowed:
                    return cores
                if error - sweeps_left * (last_error - error) > allowed:
                    break  # even at this pace it would not get there
                last_error = error
        except _OutOfWorkError:
            pass
        return None

    def _solved(self, cores: Cores, name: str) -> Floats:
        """Find the least-squares core, with all the others held fixed."""
        own = self.topology[name]
        bonds = [index for index in own if index not in self.physical]
        others = {other: core for other, core in cores.items() if other != name}
        ours, copies = self._operands(others, 0), self._operands(others, 1)
        rows = [self._label(bond, 0) for bond in bonds]
        columns = [self._label(bond, 1) for bond in bonds]
        gram = unfolded(self._contract(ours + copies, rows + columns), rows + columns, rows)
        self._spend(len(gram) ** 3)

        order = bonds + [index for index in own if index in self.physical]
        output = [self._label(index, 0) for index in order]
        wanted = sum(self._contract(ours + theirs, output) for theirs in self._target)
        current = cores[name].transpose([own.index(index) for index in order])
        # A slight pull towards the current core settles the directions that have no effect.
        ridge = _RIDGE * gram.diagonal().max() or 1
        pulled = (wanted + ridge * current).reshape(len(gram), -1)
        solution = np.linalg.solve(gram + ridge * np.eye(len(gram)), pulled)
        return solution.reshape(current.shape).transpose([order.index(index) for index in own])

    def _error(self, cores: Cores) -> float:
        ours = self._operands(cores, 0)
        if self._is_small:
            return float(np.linalg.norm(self._dense(cores) - self._target[0][0][0]))
        squared = float(self._contract(ours + self._operands(cores, 1), []))
        shared = sum(float(self._contract(ours + theirs, [])) for theirs in self._target)
        rounding = 1e-14 * (squared + self._norm**2)
        return math.sqrt(max(self._norm**2 - 2 * shared + squared, 0) + rounding)

    @cached_property
    def _target(self) -> list[_Operands]:
        """The sum, as parts to add up: the one tensor if it is small, or else each summand."""
        if self._is_small:
            tensor = np.asarray(sum(map(self._dense, self.summands)))
            return [[(tensor, tuple(self._label(index, 0) for index in self.physical))]]
        return [self._operands(summand, 1) for summand in self.summands]

    @cached_property
    def _norm(self) -> float:
        if self._is_small:
            return float(np.linalg.norm(self._target[0][0][0]))
        ours = (self._operands(summand, 0) for summand in self.summands)
        products = (self._contract(a + b, []) for a in ours for b in self._target)
        return math.sqrt(max(sum(map(float, products)), 0))

    def _dense(self, cores: Cores) -> Floats:
        output = [self._label(index, 0) for index in self.physical]
        return self._contract(self._operands(cores, 0), output)

    def _operands(self, cores: Cores, layer: int) -> _Operands:
        return [
            (core, tuple(self._label(index, layer) for index in self.topology[name]))
            for name, core in cores.items()
        ]

    def _label(self, index: str, layer: int) -> str:
        """Name an index so that two networks share their physical indices, but no bond."""
        return f"physical {index}" if index in self.physical else f"{layer} {index}"

    def _contract(self, operands: _Operands, output: Sequence[str]) -> Floats:
        sizes = {i: n for core, own in operands for i, n in zip(own, core.shape, strict=True)}
        largest, operations = contraction_cost([own for _, own in operands], output, sizes)
        if largest > _MAX_STEP:
            raise _OutOfWorkError
        self._spend(operations + _WORK_OF_AN_OPERAND * len(operands))
        return contract(operands, output)

    def _spend(self, work: float) -> None:
        if work > self._work_left:
            raise _OutOfWorkError
        self._work_left -= work
