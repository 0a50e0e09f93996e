"""Fits the cores of any network: its starts, and when its sweeps stop."""

import math
from collections.abc import Iterator, Mapping
from copy import copy
from itertools import count, islice
from typing import NamedTuple

import numpy as np

from tnviz._support.progress import report
from tnviz.decompositions.solvers.als import DEFAULT_MAX_ITER, MAX_COLUMNS, AlsSettings, AlsSolver
from tnviz.decompositions.solvers.filling import Filling
from tnviz.decompositions.solvers.network_merging import lossless_merge
from tnviz.decompositions.solvers.network_sweeps import (
    Cores,
    as_core,
    by_svds,
    random_cores,
    rebuilt,
    sizes_of,
    sweep,
    sweep_cost,
    tree_sweep,
)
from tnviz.decompositions.solvers.target import Target
from tnviz.networks import graph
from tnviz.networks.contraction import Indices
from tnviz.networks.graph import Topology

_PATIENCE = 5  # sweeps over which `tol` is judged
_EXACT = 1e-9
_MAX_STARTS = 8
# The first sweeps from a random start have a fading ridge, which avoids many local minima.
_FIRST_RIDGES = tuple(0.5 * 0.6**number for number in range(12))
# Work is counted in operations. Python takes about this many for each pair of cores in a sweep.
_OVERHEAD = 4e5
_WORK_PER_SECOND = 6e9
_RESTART_WORK = _WORK_PER_SECOND / 2
_FEWEST_SWEEPS = 8


class NetworkRun(NamedTuple):
    """The sweeps from one start: where they ended, and the error after each."""

    cores: Cores
    errors: list[float]
    loss: float
    converged: bool


class _State(NamedTuple):
    cores: Cores
    filling: Filling


def sweep_work(topology: Topology, modes: Indices, sizes: Mapping[str, int]) -> float:
    """Estimate the time of a sweep, in operations."""
    return sweep_cost(topology, modes, sizes)[1] + _OVERHEAD * len(topology) ** 2


def quick_max_iter(
    topology: Topology, modes: Indices, sizes: Mapping[str, int], seconds: float
) -> int:
    """Give the `max_iter` that takes about so long. It is the same on every machine."""
    if merge := lossless_merge(topology, modes, sizes):
        return quick_max_iter(merge.merged, modes, sizes, seconds)
    if _term_bonds(topology, modes, sizes):  # whose own solver is much faster
        return DEFAULT_MAX_ITER
    affordable = int(seconds * _WORK_PER_SECOND / sweep_work(topology, modes, sizes))
    return min(max(affordable, _FEWEST_SWEEPS), DEFAULT_MAX_ITER)


def _term_bonds(topology: Topology, modes: Indices, sizes: Mapping[str, int]) -> Indices:
    """Give the bonds of a CPD or an LL1 that their own solver can fit, that of the terms first."""
    bond = graph.cpd_bond(topology, modes)
    bonds = (bond,) if bond else graph.ll1_bonds(topology, modes) or ()
    return bonds if math.prod(sizes[each] for each in bonds) <= MAX_COLUMNS else ()


class NetworkSolver:
    """Fits a network to a target, whose axes are the open indices `modes`."""

    def __init__(
        self,
        target: Target,
        modes: Indices,
        topology: Topology,
        sizes: Mapping[str, int],
        settings: AlsSettings,
    ) -> None:
        self.target, self.modes, self.topology, self.settings = target, modes, topology, settings
        self.sizes, self.shape = sizes, [sizes[index] for index in modes]
        self.is_tree = graph.is_tree(topology, modes)

    def best_run(self) -> NetworkRun:
        """Fit the cores to the target's values, which have norm 1."""
        if self.is_tree:
            return self._tree_run()
        if merge := lossless_merge(self.topology, self.modes, self.sizes):
            solver = NetworkSolver(self.target, self.modes, merge.merged, self.sizes, self.settings)
            run = solver.best_run()
            cores = _padded(run.cores, merge.merged, self.sizes)
            return run._replace(cores=merge.parted(cores, self.sizes))
        if bonds := _term_bonds(self.topology, self.modes, self.sizes):
            return self._terms_run(bonds)
        rng, filling = np.random.default_rng(self.settings.seed), Filling(self.target)
        affordable = _RESTART_WORK / sweep_work(self.topology, self.modes, self.sizes)
        runs: list[NetworkRun] = []
        for number in range(_MAX_STARTS):
            cores = random_cores(self.topology, self.sizes, rng)
            # Sweeps can hardly undo a wrong sign where cores multiply entry by entry.
            if number % 2 == 0:
                cores = {name: np.abs(core) for name, core in cores.items()}
            runs.append(self._run(self._eased_in(_State(cores, filling))))
            spent = sum(len(_FIRST_RIDGES) + len(run.errors) for run in runs)
            if runs[-1].loss < _EXACT or spent > min(affordable, self.settings.max_iter):
                break
        return min(runs, key=lambda run: run.loss)

    def run_from(self, start: Cores) -> NetworkRun:
        """Go on from these cores, whose bonds may be smaller. The error does not rise."""
        if not self.is_tree:
            start = _padded(start, self.topology, self.sizes)
        state = self._measured(start, Filling(self.target))
        run = self._run(state)
        if run.errors[-1] > state.filling.error:  # sweeps lower the loss, which holes add to
            run = NetworkRun(start, [state.filling.error], state.filling.loss, run.converged)
        return self._orthonormal(run) if self.is_tree else run

    def _tree_run(self) -> NetworkRun:
        """Start from one SVD for each bond."""
        filling = Filling(self.target)
        start = by_svds(filling.tensor.reshape(self.shape), self.modes, self.topology, self.sizes)
        return self._orthonormal(self._run(self._measured(start, filling)))

    def _orthonormal(self, run: NetworkRun) -> NetworkRun:
        """Make all cores of a tree but the first orthonormal."""
        model = rebuilt(self.topology, run.cores, self.modes)
        sizes = sizes_of(self.topology, run.cores)
        return run._replace(cores=by_svds(model, self.modes, self.topology, sizes))

    def _terms_run(self, bonds: Indices) -> NetworkRun:
        """Leave a CPD or an LL1 to their own solver, for the fit that `cpd` or `ll1` gives."""
        terms, *rank = (self.sizes[bond] for bond in bonds)
        run = AlsSolver(self.target, [math.prod(rank)] * terms, self.settings).usual_run()
        cores_of, cores = graph.cores_by_index(self.topology), {}
        for mode, factor in zip(self.modes, run.end.factors, strict=True):
            (name,) = cores_of[mode]
            own = self.topology[name]
            held = (mode, *(bond for bond in bonds if bond in own))
            cores[name] = as_core(factor, held, own, self.sizes)
        model = rebuilt(self.topology, cores, self.modes)
        error = self.target.error_with_offsets(lambda rows: model[rows])
        return NetworkRun(cores, [*run.errors[:-1], error], run.end.loss, run.converged)

    def _eased_in(self, state: _State) -> _State:
        """Take the first sweeps from a random start."""
        for ridge in _FIRST_RIDGES:
            tensor = state.filling.tensor.reshape(self.shape)
            cores = sweep(tensor, self.modes, self.topology, state.cores, ridge)
            state = self._measured(cores, state.filling)
        return state

    def _run(self, start: _State) -> NetworkRun:
        losses, errors = [start.filling.loss], []
        for state in islice(self._sweeps(start), self.settings.max_iter):
            loss = state.filling.loss
            losses.append(loss)
            errors.append(state.filling.error)
            earlier = losses[max(len(losses) - 1 - _PATIENCE, 0)]
            # SVDs start so near a minimum that a tree needs no patience.
            is_judged = len(errors) >= _PATIENCE or (self.is_tree and not self.target.holes)
            converged = loss < _EXACT or (is_judged and earlier - loss < self.settings.tol * loss)
            if converged:
                break
        return NetworkRun(state.cores, errors, loss, converged)

    def _sweeps(self, start: _State) -> Iterator[_State]:
        """Yield sweep after sweep, each from a point extrapolated along the last two."""
        previous = state = self._swept(start)
        step = 0.5
        for number in count(2):
            yield state
            report(f"Fitting the network: sweep {number}")
            ahead: Cores = {
                name: now + step * (now - previous.cores[name]) for name, now in state.cores.items()
            }
            if self.target.holes:
                trial = self._swept(self._measured(ahead, state.filling))
            else:
                trial = self._swept(_State(ahead, state.filling))
            if trial.filling.loss <= state.filling.loss:
                step = min(step * 1.1, 1)
            else:  # overshot: take a plain sweep, and a shorter step next time
                step /= 1.3
                trial = self._swept(state)
            previous, state = state, trial

    def _swept(self, state: _State) -> _State:
        solve = tree_sweep if self.is_tree else sweep
        tensor = state.filling.tensor.reshape(self.shape)
        return self._measured(solve(tensor, self.modes, self.topology, state.cores), state.filling)

    def _measured(self, cores: Cores, last: Filling) -> _State:
        """Measure the cores on a copy of the filling, so that a step can be taken back."""
        filling = copy(last)
        if self.target.holes:
            filling.tensor = last.tensor.copy()
        model = rebuilt(self.topology, cores, self.modes).reshape(self.target.values.shape)
        filling.update(lambda rows: model[rows])
        return _State(cores, filling)


def _padded(cores: Cores, topology: Topology, sizes: Mapping[str, int]) -> Cores:
    """Fill with zeros the bonds that a tree's fit has lowered."""
    padded = {}
    for name, core in cores.items():
        pairs = zip(topology[name], core.shape, strict=True)
        padded[name] = (
            np.pad(core, [(0, sizes[i] - size) for i, size in pairs]) if core.ndim else core
        )
    return padded
