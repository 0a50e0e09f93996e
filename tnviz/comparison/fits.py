"""Timed fits, kept for reuse, and the ranks and budgets to try."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from time import perf_counter
from typing import NamedTuple

from tnviz.checks import Floats
from tnviz.comparison.ladders import ladder, round_numbers
from tnviz.comparison.methods import METHODS
from tnviz.comparison.spectrum import Ranks
from tnviz.data.tensors import NamedTensor
from tnviz.decompositions.diagnostics import cancellation
from tnviz.decompositions.fit import Fit
from tnviz.decompositions.terms import TermsFit
from tnviz.features.common_parts import RIDGE
from tnviz.memo import memo

DIVERGING = 3.0  # of `cancellation`
_RISING_FRAMES, _SWEEP_FRAMES = 16, 32


class Choice(NamedTuple):
    method: str
    ranks: Ranks
    ridge: float = 0.0

    @classmethod
    def of(cls, method: str, ranks: Ranks, penalised: bool) -> "Choice":
        return cls(method, ranks, RIDGE if penalised and METHODS[method].has_penalty else 0.0)

    def solve(self, x: Floats, **options: object) -> Fit:
        penalty = {"ridge": self.ridge} if self.ridge else {}
        return METHODS[self.method].solve(x, self.ranks, **penalty, **options)


@dataclass(frozen=True)
class Result:
    choice: Choice
    fit: Fit
    seconds: float
    cancellation: float

    @property
    def diverges(self) -> bool:
        return self.cancellation > DIVERGING

    @property
    def point(self) -> "Point":
        return Point(self.choice, self.fit.n_parameters, self.fit.error)


class Point(NamedTuple):
    choice: Choice
    parameters: int
    error: float


class Frame(NamedTuple):
    """One step of a scrubber. `position` is a rank or a sweep."""

    position: int
    ranks: Ranks
    error: float
    part: Floats


@memo(megabytes=200)
def fitted(tensor: NamedTensor, choice: Choice) -> Result:
    start = perf_counter()
    fit = choice.solve(tensor.values)
    seconds = perf_counter() - start
    return Result(choice, fit, seconds, cancellation(fit) if isinstance(fit, TermsFit) else 1.0)


@memo(megabytes=5)
def ranks_within(tensor: NamedTensor, method: str, budget: int) -> Ranks | None:
    if METHODS[method].objection(tensor.shape):
        return None
    return METHODS[method].best_within(tensor, budget)


@memo(megabytes=5)
def points_within(tensor: NamedTensor, method: str, budget: int, penalised: bool) -> list[Point]:
    """The method's best fit within the budget, if it has one."""
    if not (ranks := ranks_within(tensor, method, budget)):
        return []
    result = fitted(tensor, Choice.of(method, ranks, penalised))
    return [result.point]


def budgets(shape: tuple[int, ...], digits: Sequence[float] = (1, 1.5, 2, 3, 5, 7)) -> list[int]:
    """From rank 1 up to the CPD's highest rank or the tensor's own size."""
    least = sum(shape) + 1
    most = min(math.prod(shape), METHODS["cpd"].limits(shape)[0] * sum(shape))
    return round_numbers(least, most, digits) or [least]


def chart_budgets(shape: tuple[int, ...]) -> list[int]:
    """Up to half the tensor's size. Past that little is saved, and a CPD converges very slowly."""
    first, *others = budgets(shape, (1, 2, 3, 5))
    return [first, *(each for each in others if 2 * each <= math.prod(shape))]


def telling_budget(tensor: NamedTensor) -> int:
    """The budget that a tensor opens on. For images it rises up to twofold to let the SVD in."""
    shape = tensor.shape
    wanted, flat = tensor.telling_rank * sum(shape), METHODS["svd"].parameters([1], shape)
    return budget_for(flat if tensor.is_image and wanted < flat <= 2 * wanted else wanted, shape)


def budget_for(parameters: int, shape: tuple[int, ...]) -> int:
    """The lowest budget on offer that allows so many parameters, or else the highest."""
    *lower, top = budgets(shape)
    return next((each for each in lower if each >= parameters), top)


def rising_frames(tensor: NamedTensor, choice: Choice, selection: Sequence[slice]) -> list[Frame]:
    """Separate fits, with every rank rising in proportion from 1 to the chosen one."""
    top, frames = max(choice.ranks), {}
    for rank in ladder(top, _RISING_FRAMES):
        scaled = tuple(math.ceil(each * rank / top) for each in choice.ranks)
        ranks = METHODS[choice.method].possible(scaled, tensor.shape)
        fit = fitted(tensor, choice._replace(ranks=ranks)).fit
        frames[max(ranks)] = Frame(max(ranks), ranks, fit.error, fit.part(selection))
    return list(frames.values())


def sweep_frames(
    tensor: NamedTensor, choice: Choice, selection: Sequence[slice]
) -> tuple[list[Frame], list[float]]:
    """The early sweeps and ever fewer of the later ones; and the error after every sweep."""
    frames: list[Frame] = []

    def keep(fit: Fit) -> None:
        frames.append(Frame(len(frames) + 1, choice.ranks, fit.error, fit.part(selection)))

    choice.solve(tensor.values, callback=keep)
    shown = [frames[number - 1] for number in ladder(len(frames), _SWEEP_FRAMES)]
    return shown, [frame.error for frame in frames]
