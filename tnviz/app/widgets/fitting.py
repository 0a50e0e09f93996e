"""The library's fits and rank searches, with their results kept in the app's cache."""

import math
from collections.abc import Sequence
from functools import partial

from tnviz.app.runtime.cache import cached, cached_however_quick
from tnviz.data.tensors import NamedTensor
from tnviz.decompositions.base.fit import Fit
from tnviz.decompositions.base.method import Constraints, Method, Ranks
from tnviz.decompositions.methods import ADVISED, METHODS
from tnviz.diagnostics import rank_advice, rank_evidence
from tnviz.diagnostics.spectrum import spectrum as plain_spectrum
from tnviz.experiments import budget as search
from tnviz.experiments.budget import FitSpec, TimedFit
from tnviz.scripts.calls import Call, Variable, value_of

_PREVIEW_SWEEPS = 5
_QUICK_WORK = 1e7  # entries times ranks, which take about a tenth of a second

fitted = cached(search.fitted)
spectrum = cached(plain_spectrum)
_rank_table = cached(search.rank_table)
_FUNCTIONS = {name: cached(method.function) for name, method in METHODS.items()}


def preview(tensor: NamedTensor, spec: FitSpec) -> TimedFit:
    """Give the fit if it is at hand or quick. Otherwise give its first sweeps, with no time."""
    method = METHODS[spec.method]
    if not method.is_slow or tensor.values.size * math.prod(spec.ranks) <= _QUICK_WORK:
        return fitted(tensor, spec)
    if finished := fitted.known(tensor, spec):
        return finished
    early = method.function(tensor, **spec.arguments, max_iter=_PREVIEW_SWEEPS)
    return TimedFit(spec, early, math.nan)


@cached
def ranks_within(tensor: NamedTensor, method: str, budget: int) -> Ranks | None:
    return search.ranks_within(tensor, method, budget, spectrum, _rank_table)


@cached_however_quick
def fits_within(tensor: NamedTensor, method: str, budget: int, penalised: bool) -> list[TimedFit]:
    """Give the method's best fit within the budget, or an empty list if it has none."""
    ranks = ranks_within(tensor, method, budget)
    return [fitted(tensor, FitSpec.of(method, ranks, penalised))] if ranks else []


def fits_so_far(
    tensor: NamedTensor, methods: Sequence[str], budgets: Sequence[int], penalised: bool
) -> tuple[list[TimedFit], list[partial[list[TimedFit]]]]:
    """Give the finished fits by method, and the calls of `fits_within` still to make by budget."""
    finished: dict[str, list[TimedFit]] = {method: [] for method in methods}
    pending = []
    for budget in budgets:
        for method in methods:
            fits = fits_within.known(tensor, method, budget, penalised)
            if fits is None:
                pending.append(partial(fits_within, tensor, method, budget, penalised))
            else:
                finished[method] += fits
    return [fit for fits in finished.values() for fit in fits], pending


def model_call(
    method: Method,
    x: Variable[NamedTensor] | NamedTensor,
    ranks: Ranks,
    constraints: Constraints,
    **more: object,
) -> Call[Fit]:
    """Record the call of a model's function, with those of the constraints that it takes."""
    options = method.option_arguments(constraints, value_of(x).modes)
    call = Call(method.function, x, *method.arguments(ranks).values(), **options, **more)
    return call.using(_FUNCTIONS[method.name])


@cached
def evidence_at(tensor: NamedTensor, rank: int, constraints: Constraints) -> rank_evidence.Evidence:
    """Check one rank, with the same fits that a page shows at it and below it."""
    errors = [
        model_call(ADVISED, tensor, (lower,), constraints).value.error
        for lower in range(1, rank + 1)
    ]
    return rank_evidence.evidence_at(tensor, errors, tensor.modes.number(None), constraints)


def advise(
    tensor: NamedTensor, constraints: Constraints, highest: int = rank_advice.HIGHEST_RANK
) -> rank_advice.Advice:
    return rank_advice.advise(tensor, highest, lambda rank: evidence_at(tensor, rank, constraints))
