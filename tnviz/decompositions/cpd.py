"""The canonical polyadic decomposition."""

import math
from collections.abc import Callable, Sequence
from typing import Any

from numpy.typing import ArrayLike

from tnviz import palette
from tnviz.checks import Floats, whole_number
from tnviz.decompositions import als
from tnviz.decompositions.fit import Target
from tnviz.decompositions.method import Method, Ranks, Shape, Spectrum, most_columns
from tnviz.decompositions.terms import TermsFit
from tnviz.networks.network import TensorNetwork
from tnviz.networks.topologies import cpd_network

_EXACT = 1e-6


class CPDFit(TermsFit):
    """A CPD. `factors[n]` is (size of mode n, rank); the last carries the scale of each term."""

    name, label, colour = "cpd", "CPD", palette.ORANGE
    term_meaning = "A term is an outer product of one vector for each mode."

    @property
    def ranks(self) -> Ranks:
        return (self.weights.shape[1],)

    def to_network(self) -> TensorNetwork:
        return cpd_network(self.factors)


def cpd(
    x: ArrayLike,
    rank: int,
    *,
    nonnegative_weights: bool = False,
    ridge: float = 0.0,
    seed: int = 0,
    tol: float = als.DEFAULT_TOL,
    max_iter: int = als.DEFAULT_MAX_ITER,
    callback: Callable[[CPDFit], object] | None = None,
) -> CPDFit:
    """Fit x ≈ Σ_r a_r ∘ b_r ∘ ... ∘ c_r, a sum of `rank` outer products.

    Args:
        x: a tensor of order 2 or more. NaN marks a missing entry. With more terms than the
            data need, its guess is not determined and can be wild; `ridge` tames it.
            A slice that is wholly missing is named in a warning.
        rank: the number of terms. It may exceed the size of a mode.
        nonnegative_weights: keep the last factor at or above zero.
        ridge: adds this multiple of the terms' squared norms to the squared error, which stops
            terms from growing large and cancelling. 1e-3 suits images; 0 allows an exact fit.
        seed: for the random part of the start.
        tol: stop when five sweeps lower the error by less than this share of it.
        max_iter: stop after this many sweeps at the latest.
        callback: gets the fit as it stood after each sweep.
    """
    rank = whole_number("rank", rank, most=als.MAX_COLUMNS)
    settings = als.AlsSettings(nonnegative_weights, ridge, seed, tol, max_iter)
    target = Target.of(x)
    target.warn_of_empty_slices()
    return als.fit_terms(target, [1] * rank, settings, _as_fit, callback)


def cpd_from_random_start(target: Target, rank: int, settings: als.AlsSettings) -> CPDFit:
    """Fit a CPD from a fully random start, so that different seeds are independent."""
    return als.fit_terms(target, [1] * rank, settings, _as_fit, at_random=True)


def _as_fit(factors: tuple[Floats, ...], error: float, _ranks: tuple[int, ...]) -> CPDFit:
    return CPDFit(factors, error)


class CPDMethod(Method):
    fit, function, has_penalty, is_slow = CPDFit, staticmethod(cpd), True, True
    keywords = ("rank",)

    def rank_names(self, modes: Sequence[str]) -> list[str]:
        return ["Rank R"]

    def limits(self, shape: Shape) -> Ranks:
        return (min(most_columns(shape), math.prod(shape) // max(shape)),)

    def parameters(self, ranks: Sequence[Any], shape: Shape) -> Any:
        return ranks[0] * sum(shape)

    def best_within(self, x: Floats, budget: int, spectrum: Spectrum) -> Ranks | None:
        """Take the highest rank, unless the lowest that the singular values allow is exact."""
        ranks = super().best_within(x, budget, spectrum)
        needed = max(int((each > _EXACT).sum()) for each in spectrum.singular_values)
        if ranks and needed < ranks[0] and cpd(x, needed).error < _EXACT:
            return (needed,)
        return ranks
