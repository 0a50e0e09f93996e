"""Timed fits, and the ranks and budgets to try."""

import math
from collections.abc import Callable, Sequence
from time import thread_time
from typing import NamedTuple

from tnviz._support.types import Floats
from tnviz.data.tensors import NamedTensor
from tnviz.decompositions.base.fit import Fit
from tnviz.decompositions.base.method import Option, Ranks, Shape, Spectrum
from tnviz.decompositions.base.rank_grids import rank_grid
from tnviz.decompositions.base.terms import RIDGE
from tnviz.decompositions.methods import METHODS
from tnviz.diagnostics.spectrum import spectrum

_RISING_STEPS = 16


class FitSpec(NamedTuple):
    """A key of `METHODS`, with the ranks and the penalty to fit it with."""

    method: str
    ranks: Ranks
    ridge: float = 0.0

    @classmethod
    def of(cls, method: str, ranks: Ranks, penalised: bool) -> "FitSpec":
        """Take the usual penalty, if that is asked for and the method has one."""
        has_penalty = penalised and Option.RIDGE in METHODS[method].options
        return cls(method, ranks, RIDGE if has_penalty else 0.0)

    @property
    def arguments(self) -> dict[str, object]:
        """The keyword arguments of the method's function."""
        penalty = {"ridge": self.ridge} if self.ridge else {}
        return {**METHODS[self.method].arguments(self.ranks), **penalty}


class TimedFit(NamedTuple):
    """A fit, with what was asked for and the processor time that it took."""

    spec: FitSpec
    fit: Fit
    seconds: float


def fitted(tensor: NamedTensor, spec: FitSpec) -> TimedFit:
    """Fit a tensor, and measure the processor time that it takes."""
    start = thread_time()
    fit = METHODS[spec.method].function(tensor, **spec.arguments)
    return TimedFit(spec, fit, thread_time() - start)


def rank_table(hosvd: Spectrum, method: str) -> Floats | None:
    """Give a method's `rank_table`, by arguments that a cache can compare."""
    return METHODS[method].rank_table(hosvd)


def ranks_within(
    tensor: NamedTensor,
    method: str,
    budget: int,
    spectrum_of: Callable[[NamedTensor], Spectrum] = spectrum,
    table_of: Callable[[Spectrum, str], Floats | None] = rank_table,
) -> Ranks | None:
    """Choose a method's best ranks that store at most `budget` numbers, or None if it has none.

    The last two arguments are the steps that are the same for every budget. A caller that tries
    many can pass versions that keep their results.
    """
    model = METHODS[method]
    if model.unsupported_reason(tensor.shape):
        return None
    hosvd = spectrum_of(tensor)
    table = table_of(hosvd, method)
    if table is None:
        return model.best_within(tensor.values, budget, hosvd)
    *ranks, energies = table.T
    return model.best_of(ranks, energies, tensor.shape, budget)


def budgets(shape: Shape, digits: Sequence[float] = (1, 1.5, 2, 3, 5, 7)) -> list[int]:
    """List budgets from rank 1 up to the CPD's highest rank or the tensor's own size."""
    lowest = sum(shape) + 1
    highest = min(math.prod(shape), METHODS["cpd"].limits(shape)[0] * sum(shape))
    numbers = sorted({int(digit * 10**power) for digit in digits for power in range(10)})
    return [number for number in numbers if lowest <= number <= highest] or [lowest]


def chart_budgets(shape: Shape) -> list[int]:
    """List budgets up to half the tensor. Past that little is saved, and a CPD is very slow."""
    first, *others = budgets(shape, (1, 2, 3, 5))
    return [first, *(budget for budget in others if 2 * budget <= math.prod(shape))]


def default_budget(tensor: NamedTensor) -> int:
    """Choose the budget that a page opens on. For images it may double to admit the flat SVD."""
    wanted = tensor.default_rank * sum(tensor.shape)
    flat = METHODS["svd"].parameters([1], tensor.shape)
    if tensor.is_image and wanted < flat <= 2 * wanted:
        wanted = flat
    return budget_for(wanted, tensor.shape)


def budget_for(parameters: int, shape: Shape) -> int:
    """Find the lowest budget on offer that allows so many parameters, or else the highest."""
    *lower, top = budgets(shape)
    return next((budget for budget in lower if budget >= parameters), top)


def rising_specs(spec: FitSpec, shape: Shape) -> list[FitSpec]:
    """List fits in which every rank rises in proportion, from 1 to that of `spec`."""
    top = max(spec.ranks)
    by_highest = {}
    for highest in rank_grid(top, _RISING_STEPS):
        scaled = tuple(math.ceil(rank * highest / top) for rank in spec.ranks)
        ranks = METHODS[spec.method].possible(scaled, shape)
        by_highest[max(ranks)] = spec._replace(ranks=ranks)
    return list(by_highest.values())
