"""The decomposition in terms of multilinear rank (L, L, 1)."""

from numpy.typing import ArrayLike

from tnviz.checks import shape_text, whole_number
from tnviz.decompositions.als import DEFAULT_MAX_ITER, DEFAULT_TOL, MAX_COLUMNS, fit_terms
from tnviz.decompositions.fit import Target
from tnviz.decompositions.terms import TermsFit
from tnviz.errors import InputError
from tnviz.networks.network import TensorNetwork
from tnviz.networks.topologies import ll1_network


class LL1Fit(TermsFit):
    """`factors` are A (I, R·L), B (J, R·L) and C (K, R); term r has columns r·L to (r+1)·L - 1."""

    def to_network(self) -> TensorNetwork:
        return ll1_network(*self.factors)


def ll1(
    x: ArrayLike,
    terms: int,
    rank: int,
    *,
    nonnegative_weights: bool = False,
    ridge: float = 0.0,
    seed: int = 0,
    tol: float = DEFAULT_TOL,
    max_iter: int = DEFAULT_MAX_ITER,
) -> LL1Fit:
    """Fit x ≈ Σ_r (A_r B_rᵀ) ∘ c_r: every slice x[:, :, k] is a weighted sum of the same matrices.

    Args:
        x: a tensor of order 3, (I, J, K). NaN marks a missing entry.
        terms: R, the number of matrices.
        rank: L, the rank of each, at most min(I, J). With L = 1 this is the CPD.

    The other arguments are those of `cpd`.
    """
    target = Target.of(x)
    shape = target.values.shape
    if len(shape) != 3:
        raise InputError(f"x has order {len(shape)} ({shape_text(shape)}), but LL1 needs order 3.")
    rank = whole_number(
        "rank", rank, most=min(shape[:2]), because=f"as each slice is {shape_text(shape[:2])}"
    )
    terms = whole_number(
        "terms", terms, most=MAX_COLUMNS // rank, because=f"to keep terms × rank ≤ {MAX_COLUMNS}"
    )
    factors, error = fit_terms(
        target,
        terms,
        rank,
        nonnegative=nonnegative_weights,
        ridge=ridge,
        seed=seed,
        tol=tol,
        max_iter=max_iter,
    )
    return LL1Fit(factors, error)
