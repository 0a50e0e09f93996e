"""The loop that the alternating solvers share: extrapolated sweeps, and when they have stalled."""

from collections.abc import Callable, Iterator, Sequence
from typing import Protocol, TypeVar

PATIENCE = 5  # sweeps over which `tol` is judged
_FIRST_STEP = 0.5


class _HasLoss(Protocol):
    @property
    def loss(self) -> float: ...


State = TypeVar("State", bound=_HasLoss)


def extrapolated_sweeps(
    first: State,
    sweep: Callable[[State], State],
    sweep_ahead: Callable[[State, State, float], State],
    max_step: float = 1.0,
) -> Iterator[State]:
    """Yield `first`, and then sweep after sweep, each from a point along the line of the last two.

    Args:
        sweep_ahead: takes `state`, `previous` and `step`, and sweeps from the point
            `state + step * (state - previous)`.
    """
    previous = state = first
    step = _FIRST_STEP
    while True:
        yield state
        trial = sweep_ahead(state, previous, step)
        if trial.loss <= state.loss:
            step = min(step * 1.1, max_step)
        else:  # overshot: take a plain sweep, and a shorter step next time
            step /= 1.3
            trial = sweep(state)
        previous = state
        state = trial


def has_stalled(losses: Sequence[float], tol: float, patience: int = PATIENCE) -> bool:
    """Tell whether the last `patience` sweeps have lowered the loss by less than `tol` of it."""
    return len(losses) > patience and losses[-1 - patience] - losses[-1] < tol * losses[-1]
