"""The decomposition in terms of multilinear rank (L, L, 1)."""

import math
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tnviz._support import palette
from tnviz._support.errors import InputError
from tnviz._support.types import Floats
from tnviz._support.validation import whole_number
from tnviz._support.wording import counted, shape_text
from tnviz.data.modes import ModeKey
from tnviz.decompositions.base.fit import Diagonal, Fit
from tnviz.decompositions.base.method import (
    Check,
    Constraints,
    Option,
    Ranks,
    Reading,
    Shape,
    Spectrum,
    TermsMethod,
    max_columns,
)
from tnviz.decompositions.base.smoothing import smoothed
from tnviz.decompositions.base.terms import TermsFit, standardised, used_columns
from tnviz.decompositions.solvers import als
from tnviz.decompositions.solvers.constraints import Nonnegative, nonnegative_modes
from tnviz.decompositions.solvers.hole_trial import Callback, fit_with_trial
from tnviz.decompositions.solvers.penalised.structures import Cores, Structure, Terms
from tnviz.decompositions.solvers.target import Target
from tnviz.networks.network import TensorNetwork
from tnviz.networks.topologies import ll1_network

_LAST = 2


@dataclass(frozen=True, eq=False, repr=False)
class LL1Fit(TermsFit):
    """A fitted LL1 decomposition, as `ll1` returns it.

    It also has the attributes and methods of `TermsFit` and `Fit`, such as `bases`, `weights` and
    `error`.

    Attributes
    ----------
    factors : tuple of array
        A of shape (I, ΣL), B of shape (J, ΣL) and C of shape (K, R), in the order of the modes of
        x. In A and B, term r has the next `ranks[r]` columns.
    ranks : tuple of int
        The rank L of each term.
    shared : int
        The number of the mode of C.

    Examples
    --------
    >>> fit = tnviz.ll1(tnviz.planted_tensor(4), terms=2, rank=2)
    >>> fit.ranks, [factor.shape for factor in fit.factors]
    ((2, 2), [(40, 4), (36, 4), (30, 2)])
    """

    term_ranks: Ranks
    shared: int = field(default=_LAST, kw_only=True)

    name = "ll1"
    label = "LL1"
    colour = palette.BLUE
    term_meaning = "A term is a matrix of rank L, multiplied by a different weight in each slice."

    @property
    def ranks(self) -> Ranks:
        return self.term_ranks

    @property
    def model_ranks(self) -> Ranks:
        return len(self.ranks), max(self.ranks)

    @property
    def term_mode(self) -> int:
        return self.shared

    @property
    def diagonal(self) -> Diagonal:
        terms = np.repeat(np.arange(len(self.ranks)), self.ranks)
        a = self.zero_filled.factors[_shared_last(self.shared)[0]]
        return Diagonal(np.linalg.norm(a, axis=0) * self.strengths[terms], terms)

    @property
    def padded(self) -> tuple[Floats, ...]:
        used = used_columns(self.ranks)
        padded = []
        for mode in _shared_last(self.shared)[:2]:
            factor = np.zeros((len(self.factors[mode]), len(used)))
            factor[:, used] = self.factors[mode]
            padded.append(factor)
        return (*padded, self.term_factor)

    @property
    def arrays(self) -> dict[str, object]:
        if self.shared == _LAST:
            return super().arrays
        return super().arrays | {"ll1_shared_mode": self.shared + 1}

    def _network(self) -> TensorNetwork:
        network = ll1_network(*self.padded)
        if self.shared == _LAST:
            return network
        # A network contracts to its indices in the order of its cores.
        cores = dict(zip(_shared_last(self.shared), network.topology.items(), strict=True))
        return TensorNetwork(
            {
                name: (network.core(name), (f"i{mode + 1}", *bonds))
                for mode, (name, (_, *bonds)) in sorted(cores.items())
            }
        )


def ll1(
    x: ArrayLike,
    terms: int,
    rank: int | Iterable[int],
    *,
    shared: ModeKey | None = None,
    nonnegative: Nonnegative = False,
    smooth: ModeKey | Sequence[ModeKey] | None = None,
    starts: int = 1,
    nonnegative_weights: bool = False,
    ridge: float = 0.0,
    seed: int = 0,
    tol: float = als.DEFAULT_TOL,
    max_iter: int = als.DEFAULT_MAX_ITER,
    callback: Callable[[LL1Fit], object] | None = None,
) -> LL1Fit:
    """Fit an LL1 decomposition: a sum of block terms of multilinear rank (L, L, 1).

    Every slice along the mode `shared` is a weighted sum of the same R matrices, and each matrix
    has rank L. If that mode is the last, the model is::

        x[:, :, k] ≈ Σ_r C[k, r] · A_r B_rᵀ

    A_r and B_r have L columns each. With L = 1, this is the CPD. It is fitted by alternating least
    squares.

    Parameters
    ----------
    x : array or xarray.DataArray
        A tensor of order 3. NaN marks a missing entry, as in `cpd`.
    terms : int
        R, the number of matrices. The product of `terms` and `rank` may be up to 4,096.
    rank : int or list of int
        L, the rank of each matrix. It is at most the shorter side of a slice. A list gives each
        term its own L. The fit's `ranks` then lists each L in the order of the fitted terms.
    shared : str or int, optional
        The mode of the weights C, in which a term has only one column. By default it is the mode of
        samples, which in a plain array is the last.
    nonnegative : bool, str, int or list
        The modes whose factors stay at or above zero, or True for all. The limits are as in `cpd`.
    smooth : str, int or list, optional
        The modes whose loadings should be smooth, as in `cpd`.
    starts : int
        How many fits to run from different starts. The best is kept.
    nonnegative_weights : bool
        Whether to add the mode `shared` to `nonnegative`.
    ridge : float
        Adds this multiple of the terms' squared norms to the squared error. That stops terms from
        growing large and cancelling. 0.001 suits images, and 0 allows an exact fit.
    seed : int
        For the random part of the starts.
    tol : float
        The fit stops when five sweeps lower the error by less than this share of it.
    max_iter : int
        The most sweeps to run. A fit that has not converged by then gives a `ConvergenceWarning`.
    callback : callable, optional
        It is called with the fit as it stood after each sweep.

    Returns
    -------
    LL1Fit
        The fit, with its strongest term first.

    Notes
    -----
    `fit.bases` holds the R matrices, and `fit.weights` says how much of each one every slice has. A
    term's L columns can be mixed without changing the term, so read them together. If L equals the
    shorter side of a slice, any matrix is allowed, and the terms are not unique. Terms that grow
    and cancel give a `ConvergenceWarning`.

    References
    ----------
    De Lathauwer (2008). Kisil, Calvi, Cichocki and Mandic (2018) use it to find the parts that
    images have in common.

    Examples
    --------
    >>> x = tnviz.load_bundled("signals")[:40]
    >>> fit = tnviz.ll1(x, terms=3, rank=2)
    >>> fit.bases.shape, fit.weights.shape
    ((3, 8, 100), (40, 3))
    """
    target = Target.of(x)
    shape = target.values.shape
    _check_order(shape)
    shared = target.modes.number(shared, "shared")
    starts = whole_number("starts", starts, maximum=als.MAX_STARTS)
    modes = nonnegative_modes(target, nonnegative, shared if nonnegative_weights else None)
    settings = als.AlsSettings(modes, ridge, seed, tol, max_iter)
    ranks = _term_ranks(terms, rank, Constraints(shared=shared).arranged(shape)[:2])

    def ordinary_fit(own: Target) -> LL1Fit:
        return _fit(own, ranks, settings, starts, shared, callback if own is target else None)

    fit = smoothed(LL1Method(), target, ordinary_fit, smooth, modes, seed)
    fit.warn_if_diverging("fewer terms, or call ll1 with nonnegative=True or ridge=1e-3")
    return fit.warn_if_stopped_short()


def _fit(
    target: Target,
    ranks: Sequence[int],
    settings: als.AlsSettings,
    starts: int,
    shared: int,
    callback: Callback[LL1Fit] = None,
) -> LL1Fit:
    """Fit with the shared mode last, where the solver wants it, and then put it back."""
    order = _shared_last(shared)
    settings = replace(settings, nonnegative=[order.index(mode) for mode in settings.nonnegative])

    def solve(moved: Target, on_sweep: Callback[LL1Fit]) -> LL1Fit:
        solver = als.AlsSolver(moved, ranks, settings)
        return solver.best_fit([solver.usual_run()], starts, LL1Fit, on_sweep)

    def put_back(fit: LL1Fit) -> LL1Fit:
        factors = tuple(fit.factors[order.index(mode)] for mode in range(len(order)))
        offsets = {order[mode]: np.moveaxis(fit.offsets[mode], -1, shared) for mode in fit.offsets}
        return target.labelled(replace(fit, factors=factors, offsets=offsets, shared=shared))

    on_sweep = None if callback is None else lambda fit: callback(put_back(fit))
    # The other models' start from a CPD suits LL1 too, which also fills its holes sweep by sweep.
    start = partial(als.cpd_model, rank=len(ranks))
    return put_back(fit_with_trial(target.transposed(order), solve, on_sweep, start))


def _shared_last(shared: int) -> list[int]:
    return [*(mode for mode in range(3) if mode != shared), shared]


def _check_order(shape: Shape) -> None:
    if len(shape) != 3:
        raise InputError(f"x has order {len(shape)} ({shape_text(shape)}), but LL1 needs order 3.")


def _term_ranks(terms: object, rank: Any, slice_shape: Shape) -> list[int]:
    """Check R and L, and give each term's rank."""
    is_list = np.iterable(rank) and not isinstance(rank, str)
    if is_list:
        named = {f"rank[{index}]": value for index, value in enumerate(rank)}
    else:
        named = {"rank": rank}
    because = f"as each slice is {shape_text(slice_shape)}"
    ranks = [
        whole_number(name, value, maximum=min(slice_shape), because=because)
        for name, value in named.items()
    ]
    max_terms = als.MAX_COLUMNS // max(ranks, default=1)
    because = f"to keep terms × rank ≤ {als.MAX_COLUMNS}"
    count = whole_number("terms", terms, maximum=max_terms, because=because)
    if not is_list:
        return ranks * count
    if len(ranks) != count:
        given = counted(len(ranks), "number")
        raise InputError(f"rank holds {given}, but must hold {count}: one rank for each term.")
    # The start puts its strongest term first, and that should get the highest rank.
    return sorted(ranks, reverse=True)


class LL1Method(TermsMethod):
    fit = LL1Fit
    function = staticmethod(ll1)
    keywords = ("terms", "rank")
    options = frozenset(
        {Option.SHARED, Option.NONNEGATIVE, Option.RIDGE, Option.STARTS, Option.SMOOTH}
    )
    checks = frozenset({Check.SIGN_ADVICE, Check.SPLIT_HALVES})
    usual_rank = 2
    is_slow = True
    remark = "LL1 with L = 1 is the same as the CPD, so here L is at least 2."
    why_lowered = "A higher R × L would take too long to fit here."
    reading = Reading(
        article="An",
        noun="LL1 fit",
        use=(
            "In LL1, each term is a sum of L rank-1 parts that share one mode's vector. For "
            "example, L substances may share one spectrum."
        ),
        singular_values=(
            "For R terms of rank L, the shared mode has R large singular values. Each other mode "
            "has R × L large singular values, unless the mode is too small."
        ),
        components=(
            "Each row is one rank-1 part of a term. The scores give the part's amount in each "
            "sample, and the loadings have norm 1. The parts of a term share their vector in one "
            "mode. The parts are not unique, so interpret the term as a whole."
        ),
        scale=(
            "Scores carry each term's size, and loadings have norm 1. If a term's parts share "
            "their scores, each part is also multiplied by its norm relative to the term."
        ),
    )

    def unsupported_reason(self, shape: Shape) -> str:
        return "" if len(shape) == 3 else f"LL1 needs order 3. This tensor has order {len(shape)}."

    def rank_names(self, modes: Sequence[str]) -> list[str]:
        return ["Terms R", "Rank L of each"]

    def ranks_text(self, ranks: Ranks) -> str:
        return f"{counted(ranks[0], 'term')} of rank {ranks[1]}"

    def limits(self, shape: Shape) -> Ranks:
        return max_columns(shape) // 2, min(*shape[:2], 48)

    def possible(self, ranks: Ranks, shape: Shape) -> Ranks:
        return min(ranks[0], max_columns(shape) // ranks[1]), ranks[1]

    def structure(self, ranks: Ranks, order: int, shared: int) -> Structure:
        return Terms((ranks[1],) * ranks[0], shared)

    def fit_of(
        self, structure: Structure, cores: Cores, error: float, nonnegative: Collection[int]
    ) -> LL1Fit:
        assert isinstance(structure, Terms)
        order = _shared_last(structure.shared)
        rough = LL1Fit(tuple(cores), error, structure.ranks, shared=structure.shared)
        (*leading, weights), terms = standardised(rough.padded, list(map(order.index, nonnegative)))
        ranks = tuple(structure.ranks[term] for term in terms)
        moved = [*(factor[:, used_columns(ranks)] for factor in leading), weights]
        factors = tuple(moved[order.index(mode)] for mode in range(3))
        return replace(rough, factors=factors, term_ranks=ranks)

    def cores_of(self, fit: Fit) -> tuple[Structure, Cores]:
        return Terms(fit.ranks, fit.term_mode), list(fit.factors)

    def ranks_at(self, level: int, shape: Shape) -> Ranks:
        """Let L grow more slowly than the number of terms, and begin at 2."""
        rank = min(max(round(math.sqrt(level) / 3), 2), self.limits(shape)[1])
        return self.possible((max(level // rank, 1), rank), shape)

    def parameters(self, ranks: Sequence[Any], shape: Shape) -> Any:
        return ranks[0] * (ranks[1] * (shape[0] + shape[1]) + shape[2])

    def smallest(self, shape: Shape) -> Ranks:
        return 1, min(*shape[:2], 2)

    def is_saturated(self, ranks: Ranks, shape: Shape, entries: int) -> bool:
        # Mixing a term's columns, or moving its scale to the weights, changes nothing.
        terms, rank = ranks
        return bool(self.parameters(ranks, shape) - terms * (rank**2 + 1) >= entries)

    def why_not_unique(self, ranks: Ranks, shape: Shape) -> str:
        terms, rank = ranks
        if terms > 1 and rank >= min(shape[:2]):
            return (
                f"With L = {rank}, a term's matrix can have full rank, so the terms are not "
                "unique. Lower L."
            )
        return ""

    def checked_ranks(self, ranks: object, shape: Shape) -> Ranks:
        _check_order(shape)
        if not isinstance(ranks, tuple | list) or len(ranks) != 2:
            raise InputError(f"rank is {ranks!r}, but for LL1 must be a pair: (terms, rank).")
        term_ranks = _term_ranks(ranks[0], whole_number("rank[1]", ranks[1]), shape[:2])
        return len(term_ranks), term_ranks[0]

    def quiet_fit(
        self, target: Target, ranks: Ranks, settings: als.AlsSettings, starts: int, shared: int
    ) -> LL1Fit:
        slice_shape = Constraints(shared=shared).arranged(target.values.shape)[:2]
        return _fit(target, _term_ranks(ranks[0], ranks[1], slice_shape), settings, starts, shared)

    def best_within(self, x: Floats, budget: int, spectrum: Spectrum) -> Ranks | None:
        """Take the best of several short fits. L starts at 2, since L = 1 is the CPD."""
        shape = x.shape
        affordable = {}  # for each R, the highest L
        for rank in range(2, self.limits(shape)[1] + 1):
            terms = budget // self.parameters((1, rank), shape)
            if terms:
                affordable[self.possible((terms, rank), shape)[0]] = rank
        errors = {}
        for ranks in affordable.items():
            errors[ranks] = ll1(x, *ranks, max_iter=10).error
            if min(list(errors.values())[-2:]) > min(errors.values()):
                break  # two in a row did worse
        return min(errors, key=errors.__getitem__, default=None)
