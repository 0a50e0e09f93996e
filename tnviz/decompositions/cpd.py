"""The canonical polyadic decomposition."""

from collections.abc import Callable

from numpy.typing import ArrayLike

from tnviz.checks import Floats, whole_number
from tnviz.decompositions.als import DEFAULT_MAX_ITER, DEFAULT_TOL, MAX_COLUMNS, Settings, fit_terms
from tnviz.decompositions.fit import Target
from tnviz.decompositions.terms import TermsFit
from tnviz.networks.network import TensorNetwork
from tnviz.networks.topologies import cpd_network


class CPDFit(TermsFit):
    """`factors[n]` is (size of mode n, rank). The last carries the scale of each term."""

    def to_network(self) -> TensorNetwork:
        return cpd_network(self.factors)


def cpd(
    x: ArrayLike,
    rank: int,
    *,
    nonnegative_weights: bool = False,
    ridge: float = 0.0,
    seed: int = 0,
    tol: float = DEFAULT_TOL,
    max_iter: int = DEFAULT_MAX_ITER,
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
    rank = whole_number("rank", rank, most=MAX_COLUMNS)
    settings = Settings(nonnegative_weights, ridge, seed, tol, max_iter)
    target = Target.of(x)
    target.warn_of_empty_slices()
    return fit_terms(target, [1] * rank, settings, _as_fit, callback)


def cpd_from_random_start(target: Target, rank: int, settings: Settings) -> CPDFit:
    """Unlike those of `cpd`, its starts have nothing in common from seed to seed."""
    return fit_terms(target, [1] * rank, settings, _as_fit, at_random=True)


def _as_fit(factors: tuple[Floats, ...], error: float, _ranks: tuple[int, ...]) -> CPDFit:
    return CPDFit(factors, error)
