"""The sweeps of a network's fit from one start, on a tensor that may have holes."""

import math
from collections.abc import Callable
from functools import partial
from itertools import islice
from typing import NamedTuple

from tnviz._support.progress import report
from tnviz.decompositions.solvers.als import AlsSettings
from tnviz.decompositions.solvers.filling import Filling
from tnviz.decompositions.solvers.network_trees import TreeSweeper
from tnviz.decompositions.solvers.sweeping import PATIENCE, extrapolated_sweeps, has_stalled
from tnviz.decompositions.solvers.target import Target
from tnviz.networks.graph import Cores
from tnviz.networks.least_squares import Sweeper

EXACT = 1e-9
# The first sweeps from a random start have a fading ridge, which avoids many local minima.
FIRST_RIDGES = tuple(0.5 * 0.6**number for number in range(12))
_MIN_ESTIMATE = 1e-3  # a lower error is lost in the rounding of a sweep's gain

OnSweep = Callable[[Cores, float], object]


class NetworkRun(NamedTuple):
    """The sweeps from one start: where they ended, and the error after each.

    Attributes:
        replay: repeats the sweeps, and gives a function the cores and the error after each.
    """

    cores: Cores
    errors: list[float]
    loss: float
    converged: bool
    replay: Callable[[OnSweep], object]

    def converted(self, convert: Callable[[Cores], Cores]) -> "NetworkRun":
        """Give the run with other cores of the same tensor, at its end and in its replay."""

        def replay(on_sweep: OnSweep) -> None:
            self.replay(lambda cores, error: on_sweep(convert(cores), error))

        return self._replace(cores=convert(self.cores), replay=replay)


class _State(NamedTuple):
    cores: Cores
    error: float
    loss: float
    filling: Filling


class Runner:
    """Runs a sweeper on a target, whose values have norm 1, from one start or another."""

    def __init__(
        self, filling: Filling, sweeper: Sweeper | TreeSweeper, settings: AlsSettings
    ) -> None:
        self.target: Target = filling.target
        self.sweeper = sweeper
        self.settings = settings
        self._filling = filling
        self._shape = [sweeper.sizes[index] for index in sweeper.graph.output]

    def run(self, start: Cores) -> NetworkRun:
        return self._run(self._measured(start, self._filling))

    def eased_run(self, start: Cores) -> NetworkRun:
        """Run from random cores. The first sweeps have a ridge, and are not recorded."""
        state = _State(start, math.inf, math.inf, self._filling)
        for ridge in FIRST_RIDGES:
            state = self._swept(state, ridge)
        return self._run(state)

    def continued_run(self, start: Cores) -> NetworkRun:
        """Run from the cores of a fit. The result's error is no higher than theirs."""
        state = self._measured(start, self._filling)
        run = self._run(state)
        if run.errors[-1] <= state.error:
            return run
        # Sweeps lower the loss, to which the holes add.
        return NetworkRun(
            start,
            [state.error],
            state.loss,
            run.converged,
            replay=lambda on_sweep: on_sweep(start, state.error),
        )

    def _run(self, start: _State, on_sweep: OnSweep | None = None) -> NetworkRun:
        losses = [start.loss]
        errors = []
        states = extrapolated_sweeps(self._swept(start), self._swept, self._swept_ahead)
        for state in islice(states, self.settings.max_iter):
            losses.append(state.loss)
            errors.append(state.error)
            report(f"Fitting the network: sweep {len(errors)}")
            if on_sweep:
                on_sweep(state.cores, state.error)
            converged = state.loss < EXACT or self._has_stalled(losses)
            if converged:
                break
        if not self.target.holes:  # the last error may be an estimate
            state = self._measured(state.cores, state.filling)
            errors[-1] = state.error
        return NetworkRun(state.cores, errors, state.loss, converged, partial(self._run, start))

    def _has_stalled(self, losses: list[float]) -> bool:
        # SVDs start so near a minimum that a tree is judged from its first sweep on.
        is_near_minimum = self.sweeper.graph.is_tree and not self.target.holes
        patience = min(len(losses) - 1, PATIENCE) if is_near_minimum else PATIENCE
        return has_stalled(losses, self.settings.tol, patience)

    def _swept_ahead(self, state: _State, previous: _State, step: float) -> _State:
        ahead: Cores = {
            name: core + step * (core - previous.cores[name]) for name, core in state.cores.items()
        }
        if self.target.holes:  # which those cores fill in their own way
            return self._swept(self._measured(ahead, state.filling))
        return self._swept(state._replace(cores=ahead))

    def _swept(self, state: _State, ridge: float = 0) -> _State:
        tensor = state.filling.tensor.reshape(self._shape)
        if isinstance(self.sweeper, TreeSweeper):
            cores, gain = self.sweeper.sweep(state.cores, tensor)
        else:
            cores, gain = self.sweeper.sweep(state.cores, [{"X": tensor}], ridge)
        estimate = math.sqrt(max(1 - gain, 0))
        if self.target.holes or estimate < _MIN_ESTIMATE:
            return self._measured(cores, state.filling)
        return _State(cores, estimate, estimate, state.filling)

    def _measured(self, cores: Cores, last: Filling) -> _State:
        """Measure the cores on a copy of the filling, so that a step can be taken back."""
        model = self.sweeper.rebuild(cores).reshape(self.target.values.shape)
        filling = last.copy()
        filling.update(lambda rows: model[rows])
        return _State(cores, filling.error, filling.loss, filling)
