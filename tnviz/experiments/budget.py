"""Timed fits, kept for reuse, and the ranks and budgets to try."""

import math
from collections.abc import Sequence
from functools import partial
from time import thread_time
from typing import NamedTuple

from tnviz._support.cache import cached
from tnviz.data.tensors import NamedTensor
from tnviz.decompositions.base.fit import Fit
from tnviz.decompositions.base.method import Option, Ranks
from tnviz.decompositions.base.rank_grids import rank_grid
from tnviz.decompositions.base.terms import RIDGE
from tnviz.decompositions.methods import METHODS
from tnviz.diagnostics.spectrum import spectrum

_RISING_STEPS, _PREVIEW_SWEEPS = 16, 5
_QUICK_WORK = 1e7  # entries times ranks, which take about a tenth of a second


class FitSpec(NamedTuple):
    """A key of `METHODS`, with the ranks and the penalty to fit it with."""

    method: str
    ranks: Ranks
    ridge: float = 0.0

    @classmethod
    def of(cls, method: str, ranks: Ranks, penalised: bool) -> "FitSpec":
        return cls(
            method, ranks, RIDGE if penalised and Option.RIDGE in METHODS[method].options else 0.0
        )

    @property
    def arguments(self) -> dict[str, object]:
        """The keyword arguments of the method's function."""
        penalty = {"ridge": self.ridge} if self.ridge else {}
        return {**METHODS[self.method].arguments(self.ranks), **penalty}


class TimedFit(NamedTuple):
    spec: FitSpec
    fit: Fit
    seconds: float


@cached
def fitted(tensor: NamedTensor, spec: FitSpec) -> TimedFit:
    start = thread_time()
    fit = METHODS[spec.method].function(tensor, **spec.arguments)
    return TimedFit(spec, fit, thread_time() - start)


def preview(tensor: NamedTensor, spec: FitSpec) -> TimedFit:
    """Give the fit if it is at hand or quick. Otherwise give its first sweeps, with no time."""
    method = METHODS[spec.method]
    if method.is_slow and tensor.values.size * math.prod(spec.ranks) > _QUICK_WORK:
        early = partial(method.function, tensor, **spec.arguments, max_iter=_PREVIEW_SWEEPS)
        return fitted.known(tensor, spec) or TimedFit(spec, early(), math.nan)
    return fitted(tensor, spec)


@cached
def ranks_within(tensor: NamedTensor, method: str, budget: int) -> Ranks | None:
    if METHODS[method].unsupported_reason(tensor.shape):
        return None
    return METHODS[method].best_within(tensor.values, budget, spectrum(tensor))


@cached
def fits_within(tensor: NamedTensor, method: str, budget: int, penalised: bool) -> list[TimedFit]:
    """Give the method's best fit within the budget, or an empty list if it has none."""
    ranks = ranks_within(tensor, method, budget)
    return [fitted(tensor, FitSpec.of(method, ranks, penalised))] if ranks else []


def budgets(shape: tuple[int, ...], digits: Sequence[float] = (1, 1.5, 2, 3, 5, 7)) -> list[int]:
    """List budgets from rank 1 up to the CPD's highest rank or the tensor's own size."""
    least = sum(shape) + 1
    most = min(math.prod(shape), METHODS["cpd"].limits(shape)[0] * sum(shape))
    numbers = sorted({int(digit * 10**power) for digit in digits for power in range(10)})
    return [each for each in numbers if least <= each <= most] or [least]


def chart_budgets(shape: tuple[int, ...]) -> list[int]:
    """List budgets up to half the tensor. Past that little is saved, and a CPD is very slow."""
    first, *others = budgets(shape, (1, 2, 3, 5))
    return [first, *(each for each in others if 2 * each <= math.prod(shape))]


def default_budget(tensor: NamedTensor) -> int:
    """Choose the budget that a page opens on. For images it may double to admit the flat SVD."""
    shape = tensor.shape
    wanted, flat = tensor.default_rank * sum(shape), METHODS["svd"].parameters([1], shape)
    return budget_for(flat if tensor.is_image and wanted < flat <= 2 * wanted else wanted, shape)


def budget_for(parameters: int, shape: tuple[int, ...]) -> int:
    """Find the lowest budget on offer that allows so many parameters, or else the highest."""
    *lower, top = budgets(shape)
    return next((each for each in lower if each >= parameters), top)


def rising_specs(spec: FitSpec, shape: tuple[int, ...]) -> list[FitSpec]:
    """List fits in which every rank rises in proportion, from 1 to that of `spec`."""
    top, by_highest = max(spec.ranks), {}
    for rank in rank_grid(top, _RISING_STEPS):
        scaled = tuple(math.ceil(each * rank / top) for each in spec.ranks)
        ranks = METHODS[spec.method].possible(scaled, shape)
        by_highest[max(ranks)] = spec._replace(ranks=ranks)
    return list(by_highest.values())


def fits_so_far(
    tensor: NamedTensor, methods: Sequence[str], budgets: Sequence[int], penalised: bool
) -> tuple[list[TimedFit], list[partial[list[TimedFit]]]]:
    """Give the finished fits by method, and the calls of `fits_within` still to make by budget."""
    asked = [(tensor, name, budget, penalised) for budget in budgets for name in methods]
    known = [fits_within.known(*each) for each in asked]
    tried = [r for name in methods for k in known for r in k or () if r.spec.method == name]
    return tried, [partial(fits_within, *a) for a, k in zip(asked, known, strict=True) if k is None]
