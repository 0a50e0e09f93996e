"""Minimises an objective by L-BFGS, with the cores' own curvatures as its first guess."""

from collections import deque
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tnviz._support.progress import report
from tnviz._support.types import Floats
from tnviz.decompositions.solvers.penalised.objective import Objective
from tnviz.decompositions.solvers.penalised.structures import Cores
from tnviz.decompositions.solvers.sweeping import has_stalled

_MEMORY = 6
_STEPS_PER_PRECONDITIONER = 8
_MAX_TRIALS = 12
_SUFFICIENT = 1e-4  # of the fall that the slope promises


class Descent(NamedTuple):
    """Where the steps ended, and the relative error on the known entries after each."""

    cores: Cores
    errors: list[float]
    converged: bool


class _Point(NamedTuple):
    """The cores as one vector."""

    place: Floats
    loss: float
    error: float
    gradient: Floats


def descend(objective: Objective, start: Cores, max_steps: int, tol: float) -> Descent:
    """Take steps until five of them lower the objective by less than `tol` of it."""
    walk = _Walk(objective, objective.balanced(objective.with_empty_slices_filled(start)))
    losses = []
    errors = []
    for point in islice(walk.points(), max_steps + 1):
        losses.append(point.loss)
        errors.append(point.error)
        if has_stalled(losses, tol):
            break
    is_cut_short = len(losses) > max_steps and not has_stalled(losses, tol)
    cores = objective.with_empty_slices_filled(walk.cores(point.place))
    return Descent(cores, errors, not is_cut_short)


class _Walk:
    def __init__(self, objective: Objective, start: Cores) -> None:
        self.objective = objective
        self.start = start
        self.ends = np.cumsum([core.size for core in start]).tolist()
        # All the cores move at once, so at first each takes only its part of a full step.
        self.length = 1 / len(start)
        self.floor = None
        if objective.nonnegative:
            floors = (
                np.full(core.size, 0 if number in objective.nonnegative else -np.inf, np.float32)
                for number, core in enumerate(start)
            )
            self.floor = np.concatenate(list(floors))

    def cores(self, place: Floats) -> Cores:
        pairs = zip(self.start, self.ends, strict=True)
        return [place[end - core.size : end].reshape(core.shape) for core, end in pairs]

    def points(self) -> Iterator[_Point]:
        """Yield the start and each later point, until no step lowers the objective."""
        point = self._at(_joined(self.start))
        moves: deque[tuple[Floats, Floats, float]] = deque(maxlen=_MEMORY)
        steps = 0
        while True:
            yield point
            report("Fitting")
            if steps % _STEPS_PER_PRECONDITIONER == 0:
                solve = self.objective.preconditioner(self.cores(point.place))
            # It costs as much as the direction does, and changes slowly.
            if moves and (steps == 1 or steps % 4 == 0):
                _, change, curvature = moves[-1]
                self.length = curvature / max(
                    float(change @ _joined(solve(self.cores(change)))), 1e-30
                )
            steps += 1
            following = self._along(point, self._direction(point, moves, solve))
            if following is None and moves:
                moves.clear()
                following = self._along(point, self._direction(point, moves, solve))
            if following is None:
                return
            move = following.place - point.place
            change = following.gradient - point.gradient
            curvature = float(move @ change)
            if curvature > 0:
                moves.append((move, change, curvature))
            point = following

    def _at(self, place: Floats) -> _Point:
        with np.errstate(over="ignore", invalid="ignore"):  # a step that is too long is refused
            loss, error, gradients = self.objective(self.cores(place))
        return _Point(place, loss, error, _joined(gradients))

    def _direction(
        self,
        point: _Point,
        moves: deque[tuple[Floats, Floats, float]],
        solve: Callable[[Cores], Cores],
    ) -> Floats:
        """Apply the inverse curvature to the gradient. An entry that is held at zero stays."""
        is_free: NDArray[np.bool_] | bool = True
        if self.floor is not None:
            is_free = (point.place > self.floor) | (point.gradient < 0)
        direction = point.gradient * is_free
        shares = []
        for move, change, curvature in reversed(moves):
            shares.append(float(move @ direction) / curvature)
            direction -= shares[-1] * change
        direction = self.length * _joined(solve(self.cores(direction)))
        for (move, change, curvature), share in zip(moves, reversed(shares), strict=True):
            direction += (share - float(change @ direction) / curvature) * move
        return direction * is_free

    def _along(self, point: _Point, direction: Floats) -> _Point | None:
        """Step against a direction, ever shorter until the objective falls."""
        for trial in range(_MAX_TRIALS):
            place = point.place - 0.3**trial * direction
            if self.floor is not None:
                place = np.maximum(place, self.floor)
            promised = float(point.gradient @ (point.place - place))
            if promised > 0:
                following = self._at(place)
                if following.loss < point.loss - _SUFFICIENT * promised:
                    return following
        return None


def _joined(cores: Cores) -> Floats:
    return np.concatenate([core.ravel() for core in cores])
