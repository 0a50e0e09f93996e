"""The decomposition in terms of multilinear rank (L, L, 1)."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tnviz._support import palette
from tnviz._support.errors import InputError
from tnviz._support.types import Floats
from tnviz._support.validation import whole_number
from tnviz._support.wording import counted, shape_text
from tnviz.decompositions.base.fit import Diagonal
from tnviz.decompositions.base.method import Method, Option, Ranks, Shape, Spectrum, max_columns
from tnviz.decompositions.base.terms import TermsFit, used_columns
from tnviz.decompositions.solvers import als
from tnviz.decompositions.solvers.hole_trial import Callback, fit_with_trial
from tnviz.decompositions.solvers.target import Target
from tnviz.networks.network import TensorNetwork
from tnviz.networks.topologies import ll1_network


@dataclass(frozen=True, eq=False, repr=False)
class LL1Fit(TermsFit):
    """An LL1 fit: A (I, ΣL), B (J, ΣL) and C (K, R). Term r has the next `ranks[r]` columns."""

    term_ranks: Ranks

    name, label, colour = "ll1", "LL1", palette.BLUE
    term_meaning = "A term is a matrix of rank L, with a weight for each slice."

    @property
    def ranks(self) -> Ranks:
        return self.term_ranks

    @property
    def model_ranks(self) -> Ranks:
        return len(self.ranks), max(self.ranks)

    @property
    def diagonal(self) -> Diagonal:
        terms = np.repeat(np.arange(len(self.ranks)), self.ranks)
        norms = np.linalg.norm(self.zero_filled.factors[0], axis=0)
        return Diagonal(norms * self.strengths[terms], terms)

    @property
    def padded(self) -> tuple[Floats, ...]:
        used = used_columns(self.ranks)
        a, b = (np.zeros((len(factor), len(used))) for factor in self.factors[:2])
        a[:, used], b[:, used] = self.factors[:2]
        return a, b, self.weights

    def _network(self) -> TensorNetwork:
        return ll1_network(*self.padded)


def ll1(
    x: ArrayLike,
    terms: int,
    rank: int | Iterable[int],
    *,
    nonnegative_weights: bool = False,
    ridge: float = 0.0,
    seed: int = 0,
    tol: float = als.DEFAULT_TOL,
    max_iter: int = als.DEFAULT_MAX_ITER,
    callback: Callable[[LL1Fit], object] | None = None,
) -> LL1Fit:
    """Fit x ≈ Σ_r (A_r B_rᵀ) ∘ c_r: every slice x[:, :, k] is a weighted sum of the same matrices.

    Args:
        x: a tensor of order 3, (I, J, K). NaN marks a missing entry.
        terms: R, the number of matrices.
        rank: L, the rank of each, at most min(I, J). With L = 1 this is the CPD. A list gives
            each term its own L; the fit's `ranks` has them in the order of its terms.

    The other arguments are as in `cpd`.
    """
    target = Target.of(x)
    shape = target.values.shape
    if len(shape) != 3:
        raise InputError(f"x has order {len(shape)} ({shape_text(shape)}), but LL1 needs order 3.")
    target.warn_of_empty_slices()
    settings = als.AlsSettings((2,) if nonnegative_weights else (), ridge, seed, tol, max_iter)
    ranks = _term_ranks(terms, rank, shape[:2])

    def solve(target: Target, callback: Callback[LL1Fit]) -> LL1Fit:
        solver = als.AlsSolver(target, ranks, settings)
        return solver.fit(solver.usual_run(), LL1Fit, callback)

    # The other models' start from a CPD suits LL1 too, which also fills its holes sweep by sweep.
    fit = fit_with_trial(target, solve, callback, partial(als.cpd_model, rank=len(ranks)))
    fit.warn_if_diverging("fewer terms or ridge=1e-3")
    return fit.warn_if_stopped_short()


def _term_ranks(terms: int, rank: Any, slice_shape: tuple[int, ...]) -> list[int]:
    is_list = np.iterable(rank) and not isinstance(rank, str)
    named = {f"rank[{at}]": each for at, each in enumerate(rank)} if is_list else {"rank": rank}
    because = f"as each slice is {shape_text(slice_shape)}"
    ranks = [whole_number(*pair, most=min(slice_shape), because=because) for pair in named.items()]
    most = als.MAX_COLUMNS // max(ranks, default=1)
    because = f"to keep terms × rank ≤ {als.MAX_COLUMNS}"
    terms = whole_number("terms", terms, most=most, because=because)
    if is_list and len(ranks) != terms:
        found = counted(len(ranks), "number")
        raise InputError(f"rank holds {found}, but must hold {terms}, one for each term.")
    # The start puts its strongest term first, and that should get the highest rank.
    return sorted(ranks, reverse=True) if is_list else ranks * terms


class LL1Method(Method):
    fit = LL1Fit
    function = staticmethod(ll1)
    options = frozenset({Option.RIDGE})
    is_slow = True
    remark = "Within a budget LL1 takes L ≥ 2, as L = 1 is the CPD."
    why_lowered = "A higher R × L would take too long to fit here."
    keywords = ("terms", "rank")

    def unsupported_reason(self, shape: Shape) -> str:
        return "" if len(shape) == 3 else f"LL1 needs order 3. This tensor has order {len(shape)}."

    def rank_names(self, modes: Sequence[str]) -> list[str]:
        return ["Terms R", "Rank L of each"]

    def limits(self, shape: Shape) -> Ranks:
        return max_columns(shape) // 2, min(*shape[:2], 48)

    def possible(self, ranks: Ranks, shape: Shape) -> Ranks:
        return min(ranks[0], max_columns(shape) // ranks[1]), ranks[1]

    def parameters(self, ranks: Sequence[Any], shape: Shape) -> Any:
        return ranks[0] * (ranks[1] * (shape[0] + shape[1]) + shape[2])

    def smallest(self, shape: Shape) -> Ranks:
        return 1, min(*shape[:2], 2)

    def best_within(self, x: Floats, budget: int, spectrum: Spectrum) -> Ranks | None:
        """Take the best of several short fits. L starts at 2, since L = 1 is the CPD."""
        shape, errors = x.shape, {}
        affordable = {}  # for each R, the highest L
        for rank in range(2, self.limits(shape)[1] + 1):
            if terms := budget // self.parameters((1, rank), shape):
                affordable[self.possible((terms, rank), shape)[0]] = rank
        for ranks in affordable.items():
            errors[ranks] = ll1(x, *ranks, max_iter=10).error
            if min(list(errors.values())[-2:]) > min(errors.values()):
                break  # two in a row did worse
        return min(errors, key=errors.__getitem__, default=None)
