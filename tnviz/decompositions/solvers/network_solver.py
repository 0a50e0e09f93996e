"""Fits the cores of any network, from the starts that suit its graph."""

import math
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from tnviz._support.properties import cached_property
from tnviz._support.types import Floats
from tnviz.decompositions.solvers.als import (
    DEFAULT_MAX_ITER,
    MAX_COLUMNS,
    AlsSettings,
    AlsSolver,
    cpd_model,
)
from tnviz.decompositions.solvers.filling import Filling
from tnviz.decompositions.solvers.hole_trial import Callback, fit_with_trial
from tnviz.decompositions.solvers.network_merging import lossless_merge, padded
from tnviz.decompositions.solvers.network_runs import (
    EXACT,
    FIRST_RIDGES,
    NetworkRun,
    OnSweep,
    Runner,
)
from tnviz.decompositions.solvers.network_signs import signs_of_cores
from tnviz.decompositions.solvers.network_trees import TreeSweeper, by_svds
from tnviz.decompositions.solvers.target import AnyFit, Target
from tnviz.networks.contraction import contract_cores, folded
from tnviz.networks.graph import Axes, Cores, Graph, Sizes
from tnviz.networks.least_squares import Sweeper, dense_graph
from tnviz.networks.recognition import cpd_bond, ll1_bonds

_MAX_STARTS = 8
# Work is counted in operations, so that a fit is the same on every machine.
_OVERHEAD = 4e5  # of a sweep, for each pair of cores
_WORK_PER_SECOND = 6e9
_RESTART_WORK = _WORK_PER_SECOND / 2
_MIN_SWEEPS = 8


class NetworkSolver:
    """Fits networks of one graph, given the sizes of all its indices.

    It keeps the products of its latest sweep, so it serves one thread at a time.
    """

    def __init__(self, graph: Graph, sizes: Sizes) -> None:
        self.graph = graph
        self.sizes = sizes
        self._merge = lossless_merge(graph, sizes)

    @property
    def sweep_cost(self) -> tuple[int, int]:
        """The entries of the largest array in a sweep, and its operations."""
        return self._sweeper.cost

    @property
    def starts_at_random(self) -> bool:
        if self._merge:
            return self._merged.starts_at_random
        return not (self.graph.is_tree or self._term_bonds)

    def affordable_sweeps(self, seconds: float) -> int:
        """Give a `max_iter` that takes no more than about so long."""
        if self._merge:
            return self._merged.affordable_sweeps(seconds)
        if self._term_bonds:  # whose own solver is much faster
            return DEFAULT_MAX_ITER
        affordable = int(seconds * _WORK_PER_SECOND / self._sweep_work)
        return min(max(affordable, _MIN_SWEEPS), DEFAULT_MAX_ITER)

    def fit(
        self,
        target: Target,
        settings: AlsSettings,
        as_fit: Callable[[Cores, float], AnyFit],
        callback: Callback[AnyFit] = None,
        start: Cores | None = None,
    ) -> AnyFit:
        """Fit a target, whose axes are the graph's open indices.

        Args:
            as_fit: makes a fit of an error and of cores that rebuild the target's values.
            start: one more start, whose bonds may be smaller. The error ends no higher than its.
        """

        def solve(target: Target, callback: Callback[AnyFit]) -> AnyFit:
            run = self._best_run(target, settings)
            if start is not None:
                continued = self._continued_run(target, settings, start)
                run = min(run, continued, key=lambda run: run.errors[-1])
            if callback:  # only now is it known which start wins
                run.replay(lambda cores, error: callback(target.finished(as_fit(cores, error))))
            fit = target.finished(as_fit(run.cores, run.errors[-1]))
            return fit.after(run.errors, run.converged)

        rank = max((self.sizes[bond] for bond in self.graph.bonds), default=1)
        first_filling = partial(cpd_model, rank=rank) if len(self.graph.output) > 1 else None
        return fit_with_trial(target, solve, callback, first_filling)

    @cached_property
    def _merged(self) -> "NetworkSolver":
        assert self._merge
        return NetworkSolver(self._merge.merged, self.sizes)

    @cached_property
    def _sweeper(self) -> Sweeper | TreeSweeper:
        if self.graph.is_tree:
            return TreeSweeper(self.graph, self.sizes)
        return Sweeper(self.graph, self.sizes, [(dense_graph(self.graph.output), self.sizes)])

    @property
    def _sweep_work(self) -> float:
        return self.sweep_cost[1] + _OVERHEAD * len(self.graph.names) ** 2

    @property
    def _term_bonds(self) -> Axes:
        """The bonds of a CPD or an LL1 that their own solver can fit, that of the terms first."""
        bond = cpd_bond(self.graph)
        bonds = (bond,) if bond else (ll1_bonds(self.graph) or ())
        columns = math.prod(self.sizes[bond] for bond in bonds)
        return bonds if columns <= MAX_COLUMNS else ()

    def _best_run(self, target: Target, settings: AlsSettings) -> NetworkRun:
        if self.graph.is_tree:
            return self._tree_run(target, settings)
        if self._merge:
            run = self._merged._best_run(target, settings)
            return run.converted(partial(self._merge.parted, sizes=self.sizes))
        if self._term_bonds:
            return self._terms_run(target, settings)
        if not self.graph.bonds and target.values.min() < 0:
            return self._signed_run(target, settings)
        return self._best_random_run(target, settings)

    def _continued_run(self, target: Target, settings: AlsSettings, start: Cores) -> NetworkRun:
        if self.graph.is_tree:
            runner = Runner(Filling(target), self._tree_sweeper(start), settings)
            return runner.continued_run(start).converted(partial(self._orthonormal, runner))
        runner = Runner(Filling(target), self._sweeper, settings)
        return runner.continued_run(padded(start, self.graph, self.sizes))

    def _tree_run(self, target: Target, settings: AlsSettings) -> NetworkRun:
        """Start from one SVD for each bond, which lowers the bonds that the target cannot fill."""
        filling = Filling(target)
        start = by_svds(self._with_open_axes(filling.tensor), self.graph, self.sizes)
        runner = Runner(filling, self._tree_sweeper(start), settings)
        return runner.run(start).converted(partial(self._orthonormal, runner))

    def _tree_sweeper(self, cores: Cores) -> Sweeper | TreeSweeper:
        sizes = self.graph.sizes_of(cores)
        return self._sweeper if sizes == self.sizes else TreeSweeper(self.graph, sizes)

    def _orthonormal(self, runner: Runner, cores: Cores) -> Cores:
        """Make all cores of a tree but the first orthonormal."""
        return by_svds(runner.sweeper.rebuild(cores), self.graph, runner.sweeper.sizes)

    def _terms_run(self, target: Target, settings: AlsSettings) -> NetworkRun:
        """Leave a CPD or an LL1 to their own solver, for the fit that `cpd` or `ll1` gives."""
        terms, *rank = (self.sizes[bond] for bond in self._term_bonds)
        solver = AlsSolver(target, [math.prod(rank)] * terms, settings)
        run = solver.usual_run()

        def replay(on_sweep: OnSweep) -> None:
            solver.run(run.start, lambda state: on_sweep(self._cores(state.factors), state.error))

        cores = self._cores(run.end.factors)
        model = contract_cores(self.graph, cores)
        errors = [*run.errors[:-1], target.error_with_offsets(lambda rows: model[rows])]
        return NetworkRun(cores, errors, run.end.loss, run.converged, replay)

    def _cores(self, factors: Sequence[Floats]) -> Cores:
        """Arrange the factors of a CPD or an LL1 as the graph has them."""
        cores = {}
        for index, factor in zip(self.graph.output, factors, strict=True):
            (name,) = self.graph.cores_by_index[index]
            axes = self.graph.cores[name]
            held = (index, *(bond for bond in self._term_bonds if bond in axes))
            cores[name] = folded(factor, held, axes, self.sizes)
        return cores

    def _signed_run(self, target: Target, settings: AlsSettings) -> NetworkRun:
        """Start from the signs that the target shows. Unless that is exact, try random starts."""
        filling = Filling(target)
        start = signs_of_cores(self._with_open_axes(filling.tensor), self.graph)
        run = Runner(filling, self._sweeper, settings).eased_run(start)
        if run.loss < EXACT:
            return run
        return min(run, self._best_random_run(target, settings), key=lambda run: run.loss)

    def _with_open_axes(self, tensor: Floats) -> Floats:
        """Drop the axes that a target has only because it needs two modes."""
        return tensor.reshape([self.sizes[index] for index in self.graph.output])

    def _best_random_run(self, target: Target, settings: AlsSettings) -> NetworkRun:
        """Run from random starts, until one is exact or they have taken about half a second."""
        rng = np.random.default_rng(settings.seed)
        runner = Runner(Filling(target), self._sweeper, settings)
        shapes = self.graph.shapes(self.sizes)
        sweeps_left = min(_RESTART_WORK / self._sweep_work, settings.max_iter)
        runs = []
        for number in range(_MAX_STARTS):
            cores: Cores = {name: rng.standard_normal(shape) for name, shape in shapes.items()}
            # Sweeps can hardly undo a wrong sign where cores multiply entry by entry.
            if number % 2 == 0:
                cores = {name: np.abs(core) for name, core in cores.items()}
            run = runner.eased_run(cores)
            runs.append(run)
            sweeps_left -= len(FIRST_RIDGES) + len(run.errors)
            if run.loss < EXACT or sweeps_left < 0:
                break
        return min(runs, key=lambda run: run.loss)
