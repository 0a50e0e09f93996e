"""The canonical polyadic decomposition."""

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tnviz._support import palette
from tnviz._support.errors import InputError
from tnviz._support.imports import late_import
from tnviz._support.types import Floats, Indices
from tnviz._support.validation import whole_number
from tnviz._support.wording import counted
from tnviz.data.modes import ModeKey
from tnviz.decompositions.base.method import (
    Check,
    Method,
    Option,
    Ranks,
    Shape,
    Spectrum,
    max_columns,
)
from tnviz.decompositions.base.terms import TermsFit
from tnviz.decompositions.solvers import als
from tnviz.decompositions.solvers.constraints import nonnegative_modes
from tnviz.decompositions.solvers.hole_trial import Callback, fit_with_trial
from tnviz.decompositions.solvers.linalg import unit_columns
from tnviz.decompositions.solvers.target import Target
from tnviz.networks.network import TensorNetwork
from tnviz.networks.topologies import cpd_network

Nonnegative = bool | ModeKey | Sequence[ModeKey]
AGREED = 0.9  # the cosine from which two terms count as the same
MOST_STARTS = 1000
_EXACT = 1e-6


@dataclass(frozen=True, eq=False, repr=False)
class CPDFit(TermsFit):
    """A CPD. `factors[n]` is (size of mode n, rank); the last carries the scale of each term.

    Attributes:
        start_agreements: for each start, its `agreement` with the best, which is this fit.
    """

    start_agreements: tuple[float, ...] = field(default=(1.0,), kw_only=True)

    name, label, colour = "cpd", "CPD", palette.ORANGE
    term_meaning = "A term is an outer product of one vector for each mode."

    @property
    def ranks(self) -> Ranks:
        return (self.weights.shape[1],)

    @property
    def starts(self) -> int:
        return len(self.start_agreements)

    @property
    def starts_agreeing(self) -> int:
        """How many starts found these same terms, counting the one that gave this fit."""
        return sum(each >= AGREED for each in self.start_agreements)

    @property
    def remarks(self) -> list[str]:
        agreeing = f"{self.starts_agreeing} of {self.starts} starts agree"
        return [*super().remarks, *[agreeing] * (self.starts > 1)]

    def _network(self) -> TensorNetwork:
        return cpd_network(self.factors)


def cpd(
    x: ArrayLike,
    rank: int,
    *,
    nonnegative: Nonnegative = False,
    starts: int = 1,
    init: CPDFit | None = None,
    nonnegative_weights: bool = False,
    ridge: float = 0.0,
    seed: int = 0,
    tol: float = als.DEFAULT_TOL,
    max_iter: int = als.DEFAULT_MAX_ITER,
    callback: Callable[[CPDFit], object] | None = None,
) -> CPDFit:
    """Fit x ≈ Σ_r a_r ∘ b_r ∘ ... ∘ c_r, a sum of `rank` outer products.

    Args:
        x: an array or `xarray.DataArray` of order 2 or more. NaN marks a missing entry. Where
            the data do not determine it, a light penalty keeps it near the mean of its fibre. A
            wholly missing slice is named in a warning, and its row of the factor is NaN.
        rank: the number of terms. It may exceed the size of a mode.
        nonnegative: keep these modes' factors at or above zero: True for all, or a list.
        starts: keep the best of so many fits. `starts_agreeing` says how many found the same terms.
        init: continue from this CPD. If both have labels, its rows are matched by them, so x may
            have lost or gained samples.
        nonnegative_weights: keep the last factor at or above zero.
        ridge: adds this multiple of the terms' squared norms to the squared error, which stops
            terms from growing large and cancelling. 1e-3 suits images; 0 allows an exact fit.
        seed: for the random part of the starts.
        tol: stop when five sweeps lower the error by less than this share of it. With missing
            entries or `nonnegative`, up to rank 16, it must be less than a tenth of that.
        max_iter: stop after this many sweeps at the latest, with a `ConvergenceWarning`.
        callback: gets the fit as it stood after each sweep.
    """
    rank = whole_number("rank", rank, most=als.MAX_COLUMNS)
    starts, target = whole_number("starts", starts, most=MOST_STARTS), Target.of(x)
    modes = {
        *nonnegative_modes(target, nonnegative),
        *[len(target.modes) - 1] * bool(nonnegative_weights),
    }
    settings = als.AlsSettings(modes, ridge, seed, tol, max_iter)
    target.warn_of_empty_slices()
    start = None if init is None else _start_from(init, target, rank)
    fit = fit_cpd(target, rank, settings, starts, start=start, callback=callback)
    fit.warn_if_diverging("a lower rank, nonnegative=True or ridge=1e-3")
    return fit.warn_if_stopped_short()


def fit_cpd(
    target: Target,
    rank: int,
    settings: als.AlsSettings,
    starts: int,
    *,
    start: list[Floats] | None = None,
    restarts: bool = True,
    callback: Callback[CPDFit] = None,
) -> CPDFit:
    """Fit a CPD without any warning, and keep the best of `starts`.

    Args:
        start: the factors that the first run continues from.
        restarts: if not, a fit with holes or constraints gets no more runs than `starts`.
    """

    def solve(target: Target, callback: Callback[CPDFit]) -> CPDFit:
        solver = als.AlsSolver(target, [1] * rank, settings)
        runs = [] if start is None else [solver.run(start)]
        has_usual_run = restarts or target.values.ndim == 2 or not solver.rows
        if has_usual_run and len(runs) < starts:
            runs.append(solver.usual_run())
        return best_fit(solver, runs, starts, callback)

    return fit_with_trial(target, solve, callback)


def best_fit(
    solver: als.AlsSolver,
    given: list[als.Run],
    starts: int,
    callback: Callable[[CPDFit], object] | None = None,
) -> CPDFit:
    """Add random runs to those given until there are `starts`, and keep the best."""
    runs = [*given, *(solver.random_run() for _ in range(starts - len(given)))]
    first, best = runs[0], min(runs, key=lambda run: run.end.loss)
    if first.end.loss < best.end.loss + 1e-9:  # of a matrix, only the usual run gives the SVD
        best = first
    agreements = (1.0 if r is best else agreement(best.end.factors, r.end.factors) for r in runs)
    fit = solver.fit(best, lambda factors, error, _ranks: CPDFit(factors, error), callback)
    return replace(fit, start_agreements=tuple(agreements))


def matched_terms(
    first: Sequence[Floats], second: Sequence[Floats], skipped: Collection[int] = ()
) -> tuple[Indices, Floats]:
    """Match two CPDs' factors: give the partner of each of the first's terms, and their cosine.

    The cosine is the product of those in each mode that is not `skipped`, without its sign.
    """
    pairs = (pair for at, pair in enumerate(zip(first, second, strict=True)) if at not in skipped)
    cosines = np.abs(np.prod([_cosines(*pair) for pair in pairs], axis=0))
    terms, partners = late_import("scipy.optimize").linear_sum_assignment(cosines, maximize=True)
    return partners, np.minimum(cosines[terms, partners], 1)


def _cosines(first: Floats, second: Floats) -> Floats:
    """Compare two factors' columns, on the rows that both had data for."""
    shared = ~np.isnan(first[:, 0] + second[:, 0])
    if not shared.any():
        return np.zeros((first.shape[1], second.shape[1]))
    return unit_columns(first[shared]).T @ unit_columns(second[shared])


def agreement(first: Sequence[Floats], second: Sequence[Floats]) -> float:
    """Give the cosine of the least similar pair of matched terms: 1 if all agree."""
    return float(matched_terms(first, second)[1].min())


def _start_from(init: CPDFit, target: Target, rank: int) -> list[Floats]:
    if not isinstance(init, CPDFit):
        found = f"init is a {type(init).__name__}, but must be a fit from tnviz.cpd."
        raise InputError(f"{found} tnviz.from_tensorly converts TensorLy's.")
    if init.ranks != (rank,):
        raise InputError(f"init has {counted(init.ranks[0], 'term')}, but rank is {rank}.")
    # A slice that had no data starts from the mean row.
    *leading, weights = (np.where(np.isnan(f), np.nanmean(f, axis=0), f) for f in init.factors)
    start = [*leading, weights / target.scale]
    if not target.modes.are_labelled or set(target.modes.names) != set(init.dims):
        target.modes.check_same(init.modes)
        return start
    by_name = dict(zip(init.dims, zip(init.modes, start, strict=True), strict=True))
    for at, mode in enumerate(target.modes):
        earlier, factor = by_name[mode.name]
        if earlier.texts != mode.texts:  # a new label starts from the mean row
            rows = dict(zip(earlier.texts, factor, strict=True))
            factor = np.array([rows.get(text, factor.mean(axis=0)) for text in mode.texts])
        start[at] = factor
    return start


class CPDMethod(Method):
    fit = CPDFit
    function = staticmethod(cpd)
    options = frozenset({Option.NONNEGATIVE, Option.RIDGE, Option.STARTS, Option.INIT})
    checks = frozenset(Check)
    is_slow = True
    keywords = ("rank",)

    def rank_names(self, modes: Sequence[str]) -> list[str]:
        return ["Rank R"]

    def limits(self, shape: Shape) -> Ranks:
        return (min(max_columns(shape), math.prod(shape) // max(shape)),)

    def parameters(self, ranks: Sequence[Any], shape: Shape) -> Any:
        return ranks[0] * sum(shape)

    def best_within(self, x: Floats, budget: int, spectrum: Spectrum) -> Ranks | None:
        """Take the highest rank, unless the lowest that the singular values allow is exact."""
        ranks = super().best_within(x, budget, spectrum)
        needed = max(int((each > _EXACT).sum()) for each in spectrum.singular_values)
        if ranks and needed < ranks[0] and cpd(x, needed).error < _EXACT:
            return (needed,)
        return ranks
