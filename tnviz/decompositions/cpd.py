"""The canonical polyadic decomposition."""

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tnviz._support import palette
from tnviz._support.errors import InputError
from tnviz._support.types import Floats
from tnviz._support.validation import whole_number
from tnviz._support.wording import counted
from tnviz.data.modes import ModeKey
from tnviz.decompositions.base.method import (
    Check,
    Option,
    Ranks,
    Reading,
    Shape,
    Spectrum,
    TermsMethod,
    max_columns,
)
from tnviz.decompositions.base.smoothing import smoothed
from tnviz.decompositions.base.terms import TermsFit, flat_bases, standardised
from tnviz.decompositions.solvers import als
from tnviz.decompositions.solvers.constraints import Nonnegative, nonnegative_modes
from tnviz.decompositions.solvers.hole_trial import Callback, fit_with_trial
from tnviz.decompositions.solvers.penalised.structures import Cores, Structure, Terms
from tnviz.decompositions.solvers.target import Target
from tnviz.networks.network import TensorNetwork
from tnviz.networks.topologies import cpd_network

_EXACT = 1e-6


@dataclass(frozen=True, eq=False, repr=False)
class CPDFit(TermsFit):
    """A fitted CPD, as `cpd` returns it.

    It also has the attributes and methods of `TermsFit` and `Fit`, such as `weights`, `error` and
    `loadings`.

    Attributes
    ----------
    factors : tuple of array
        A matrix of shape (size of the mode, rank) for each mode. The last carries each term's size,
        and the others have columns of norm 1. The factors do not depend on whether x has labels.
    ranks : tuple of int
        It holds one number: the rank.

    Examples
    --------
    >>> fit = tnviz.cpd(tnviz.planted_tensor(3), 3)
    >>> [factor.shape for factor in fit.factors]
    [(40, 3), (36, 3), (30, 3)]
    """

    name = "cpd"
    label = "CPD"
    colour = palette.ORANGE
    term_meaning = "A term is an outer product of one vector for each mode."

    @property
    def ranks(self) -> Ranks:
        return (self.term_factor.shape[1],)

    @property
    def weights(self) -> Floats:
        samples = self.modes.number(None)
        return self._vectors_scaled_along(samples)[samples]

    @property
    def bases(self) -> Floats:
        samples = self.modes.number(None)
        vectors = list(self._vectors_scaled_along(samples))
        del vectors[samples]
        return flat_bases(vectors, self.ranks[0]).reshape(-1, *map(len, vectors))

    def _network(self) -> TensorNetwork:
        return cpd_network(self.factors)


def cpd(
    x: ArrayLike,
    rank: int,
    *,
    nonnegative: Nonnegative = False,
    smooth: ModeKey | Sequence[ModeKey] | None = None,
    starts: int = 1,
    init: CPDFit | None = None,
    nonnegative_weights: bool = False,
    ridge: float = 0.0,
    seed: int = 0,
    tol: float = als.DEFAULT_TOL,
    max_iter: int = als.DEFAULT_MAX_ITER,
    callback: Callable[[CPDFit], object] | None = None,
) -> CPDFit:
    """Fit a canonical polyadic decomposition (CPD), also called PARAFAC or CANDECOMP.

    The model is a sum of `rank` terms, and each is an outer product of one vector for each mode.
    For order 3, it is::

        x[i, j, k] ≈ Σ_r A[i, r] · B[j, r] · C[k, r]

    It is fitted by alternating least squares.

    Parameters
    ----------
    x : array or xarray.DataArray
        A tensor of order 2 or more. NaN marks a missing entry. Where the data do not determine such
        an entry, a light penalty keeps it near the mean of its fibre. A wholly missing slice is
        named in a warning, and its row of the factor is NaN.
    rank : int
        The number of terms, up to 4,096. It may exceed the size of a mode.
    nonnegative : bool, str, int or list
        The modes whose factors stay at or above zero, or True for all. A mode that x was centred
        across cannot be non-negative. If all modes are non-negative, negative entries cannot be
        fitted. You then get a warning if those entries hold over 25% of the squared norm, and an
        error if they hold over 75%.
    smooth : str, int or list, optional
        The modes whose loadings should be smooth. Smoothing allows for the spacing of the labels.
        Its strength is chosen on held-out entries, and the fit's `penalty` records that choice.
    starts : int
        How many fits to run from different starts. The best is kept.
    init : CPDFit, optional
        A CPD of the same rank to continue from. It counts as the first of the `starts`. If both
        `init` and x have labels, the factors' rows are matched by label, so x may have lost or
        gained samples.
    nonnegative_weights : bool
        Whether to add the mode of samples to `nonnegative`. In a plain array that is the last mode.
    ridge : float
        Adds this multiple of the terms' squared norms to the squared error. That stops terms from
        growing large and cancelling. 0.001 suits images, and 0 allows an exact fit.
    seed : int
        For the random part of the starts.
    tol : float
        The fit stops when five sweeps lower the error by less than this share of it. Up to rank 16,
        a fit with missing entries or `nonnegative` uses a tenth of `tol`.
    max_iter : int
        The most sweeps to run. A fit that has not converged by then gives a `ConvergenceWarning`.
    callback : callable, optional
        It is called with the fit as it stood after each sweep.

    Returns
    -------
    CPDFit
        The fit, with its strongest term first.

    Notes
    -----
    Read each term by itself, like one substance in a mixture. `fit.weights` says how much of it
    each sample has, and `fit.loadings(mode)` says what it looks like. `fit.error` is the relative
    error.

    The terms mean something only if the rank suits the data, so check it with `suggest_rank` or
    `split_half`. A fit can also end in a local minimum. To check for that, use several `starts`,
    and see `fit.starts_agreeing`. Terms that grow and cancel give a `ConvergenceWarning`. A matrix
    has no unique CPD.

    References
    ----------
    Harshman (1970), and Carroll and Chang (1970). Bro (1997) is a tutorial.

    Examples
    --------
    >>> x = tnviz.load_bundled("mixtures")
    >>> fit = tnviz.cpd(x, 3, nonnegative=True, starts=3)
    >>> fit.converged, fit.starts_agreeing
    (True, 3)
    >>> fit.weights.shape, fit.loadings("emission").shape
    ((40, 3), (41, 3))
    """
    rank = whole_number("rank", rank, maximum=als.MAX_COLUMNS)
    starts = whole_number("starts", starts, maximum=als.MAX_STARTS)
    target = Target.of(x)
    weights_mode = target.modes.number(None) if nonnegative_weights else None
    modes = nonnegative_modes(target, nonnegative, weights_mode)
    settings = als.AlsSettings(modes, ridge, seed, tol, max_iter)

    def ordinary_fit(own: Target) -> CPDFit:
        start = None if init is None else _start_from(init, own, rank)
        return fit_cpd(
            own, rank, settings, starts, start=start, callback=callback if own is target else None
        )

    fit = smoothed(CPDMethod(), target, ordinary_fit, smooth, modes, seed)
    fit.warn_if_diverging("a lower rank, or call cpd with nonnegative=True or ridge=1e-3")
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
    solver: als.AlsSolver, given: list[als.Run], starts: int, callback: Callback[CPDFit] = None
) -> CPDFit:
    """Add random runs to those given until there are `starts`, and make a CPD of the best."""
    return solver.best_fit(
        given, starts, lambda factors, error, _: CPDFit(factors, error), callback
    )


def max_testable_rank(shape: Shape, entries: int) -> int:
    """Give the highest rank whose CPD has fewer free numbers than there are known entries."""
    if len(shape) == 2:
        return min(shape) - 1
    return (entries - 1) // (sum(shape) - len(shape) + 1)


def _start_from(init: CPDFit, target: Target, rank: int) -> list[Floats]:
    """Turn an earlier fit into a start, with its rows matched to the target's labels."""
    if not isinstance(init, CPDFit):
        raise InputError(
            f"init is a {type(init).__name__}, but must be a fit from tnviz.cpd. To continue from "
            "TensorLy's CP, convert it with tnviz.from_tensorly."
        )
    if init.ranks != (rank,):
        raise InputError(f"init has {counted(init.ranks[0], 'term')}, but rank is {rank}.")
    # A slice that had no data starts from the mean row.
    factors = [
        np.where(np.isnan(factor), np.nanmean(factor, axis=0), factor) for factor in init.factors
    ]
    factors[-1] = factors[-1] / target.scale
    if not target.modes.are_labelled or set(target.modes.names) != set(init.dims):
        target.modes.check_same(init.modes)
        return factors
    start = []
    for mode in target.modes:
        number = init.dims.index(mode.name)
        factor = factors[number]
        earlier_labels = init.modes[number].texts
        if earlier_labels != mode.texts:  # a new label starts from the mean row
            rows = dict(zip(earlier_labels, factor, strict=True))
            factor = np.array([rows.get(label, factor.mean(axis=0)) for label in mode.texts])
        start.append(factor)
    return start


class CPDMethod(TermsMethod):
    fit = CPDFit
    function = staticmethod(cpd)
    keywords = ("rank",)
    options = frozenset(
        {Option.NONNEGATIVE, Option.RIDGE, Option.STARTS, Option.INIT, Option.SMOOTH}
    )
    checks = frozenset({Check.RANK_ADVICE, Check.SIGN_ADVICE, Check.SPLIT_HALVES})
    is_slow = True
    reading = Reading(
        article="A",
        noun="CPD",
        use="A CPD's terms can be interpreted one by one, like the substances in a mixture.",
        singular_values=(
            "If a mode has R large singular values before a sharp drop, the CPD needs at least R "
            "terms."
        ),
        components=(
            "Each row is one term, the strongest first. The scores say how much of the term each "
            "sample has. The loadings show the term's shape, and have norm 1."
        ),
        scale="Scores carry each term's size, and loadings have norm 1.",
    )

    def rank_names(self, modes: Sequence[str]) -> list[str]:
        return ["Rank R"]

    def limits(self, shape: Shape) -> Ranks:
        return (min(max_columns(shape), math.prod(shape) // max(shape)),)

    def largest(self, shape: Shape) -> Ranks:
        return (als.MAX_COLUMNS,)

    def structure(self, ranks: Ranks, order: int, shared: int) -> Structure:
        return Terms((1,) * ranks[0], order - 1)

    def fit_of(
        self, structure: Structure, cores: Cores, error: float, nonnegative: Collection[int]
    ) -> CPDFit:
        return CPDFit(tuple(standardised(cores, nonnegative)[0]), error)

    def parameters(self, ranks: Sequence[Any], shape: Shape) -> Any:
        return ranks[0] * sum(shape)

    def is_saturated(self, ranks: Ranks, shape: Shape, entries: int) -> bool:
        return ranks[0] > max_testable_rank(shape, entries)

    def why_not_unique(self, ranks: Ranks, shape: Shape) -> str:
        if len(shape) == 2:
            return "A matrix has no unique CPD, so different terms may fit the matrix equally well."
        return ""

    def checked_ranks(self, ranks: object, shape: Shape) -> Ranks:
        return (whole_number("rank", ranks, maximum=als.MAX_COLUMNS),)

    def quiet_fit(
        self, target: Target, ranks: Ranks, settings: als.AlsSettings, starts: int, shared: int
    ) -> CPDFit:
        return fit_cpd(target, ranks[0], settings, starts, restarts=False)

    def best_within(self, x: Floats, budget: int, spectrum: Spectrum) -> Ranks | None:
        """Take the highest rank, unless the lowest that the singular values allow is exact."""
        ranks = super().best_within(x, budget, spectrum)
        needed = max(int((values > _EXACT).sum()) for values in spectrum.singular_values)
        if ranks and needed < ranks[0] and cpd(x, needed).error < _EXACT:
            return (needed,)
        return ranks
