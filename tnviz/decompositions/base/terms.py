"""The model behind both CPD and LL1: a weighted sum of low-rank bases.

    x[..., k] ≈ Σ_r weights[k, r] · basis_r

Each leading mode has a factor of R·L columns, L to a term. A basis is the sum of the outer
products of its L columns. CPD has L = 1 at any order; LL1 has order 3 and any L.
"""

import math
import warnings
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from tnviz._support.errors import ConvergenceWarning
from tnviz._support.imports import late_import
from tnviz._support.properties import cached_property
from tnviz._support.types import Floats, Indices
from tnviz.decompositions.base.fit import Diagonal, Fit
from tnviz.decompositions.solvers.linalg import column_norms, column_signs, unit_columns

# The penalty that suits images. Without it terms grow and cancel, even with weights of one sign.
RIDGE = 1e-3
DIVERGING = 3  # the `cancellation` above which no term means anything alone
AGREED = 0.9  # the cosine from which two terms count as the same


def by_term(factor: Floats, terms: int) -> Floats:
    """Reshape (size, R·L) to (R, size, L)."""
    return np.ascontiguousarray(factor.reshape(len(factor), terms, -1).transpose(1, 0, 2))


def side_by_side(stack: Floats) -> Floats:
    """Reshape (R, size, L) to (size, R·L)."""
    return stack.transpose(1, 0, 2).reshape(stack.shape[1], -1)


def used_columns(ranks: Sequence[int]) -> NDArray[np.bool_]:
    """Mark which of the R·L columns belong to terms of these ranks, where L is the largest."""
    return (np.arange(max(ranks)) < np.array(ranks)[:, None]).ravel()


def khatri_rao(factors: Sequence[Floats], like: Floats) -> Floats:
    """Form the column-wise Kronecker product. No factors give a row of ones like `like`'s."""
    product = np.ones((1, like.shape[1]), like.dtype)
    for factor in factors:
        product = (product[:, None] * factor).reshape(-1, like.shape[1])
    return product


def flat_bases(leading: Sequence[Floats], terms: int) -> Floats:
    """Build the bases as rows: (R, product of the leading sizes)."""
    *others, last = leading
    left = by_term(khatri_rao(others, last), terms)
    right = by_term(last, terms).mT
    # matmul is slow when its inner size is 1.
    return (left * right if left.shape[2] == 1 else left @ right).reshape(terms, -1)


def rebuild(factors: Sequence[Floats], rows: slice = slice(None)) -> Floats:
    """Multiply the factors out, for a range of the first mode."""
    factors = [factors[0][rows], *factors[1:]]
    *leading, weights = factors
    flat = flat_bases(leading, weights.shape[1]).T @ weights.T
    return flat.reshape([len(factor) for factor in factors])


def standardised(
    factors: Sequence[Floats], nonnegative: Collection[int]
) -> tuple[list[Floats], Indices]:
    """Normalise the bases, fix the signs and put the strongest term first. Give the order too."""
    *leading, weights = factors
    terms = weights.shape[1]
    stacks = [by_term(factor, terms) for factor in leading]
    has_matrices = stacks[0].shape[2] > 1
    if has_matrices and (0 in nonnegative or 1 in nonnegative):
        stacks, norms = _unit_matrices(*stacks)
        weights = weights * norms
    else:
        if has_matrices:
            stacks = _as_svd(*stacks)
        for mode, stack in enumerate(stacks):
            # An LL1 term's B is orthonormal already; its A alone carries the norm.
            norms = np.linalg.norm(stack, axis=1 if mode else (1, 2), keepdims=True)
            stacks[mode] = stack / np.where(norms > 0, norms, 1)
            weights = weights * norms[:, 0, 0]
    stacks.append(by_term(weights, terms))
    # Push each sign into one mode that may be negative, by choice the last leading one.
    by_choice = [*reversed(range(len(leading))), len(leading)]
    free = [mode for mode in by_choice if mode not in nonnegative]
    for mode in free[1:]:
        signs = column_signs(stacks[mode])
        stacks[mode] = stacks[mode] * signs
        stacks[free[0]] = stacks[free[0]] * signs
    order = np.argsort(-np.linalg.norm(weights, axis=0), kind="stable")
    return [side_by_side(stack[order]) for stack in stacks], order


def _unit_matrices(a: Floats, b: Floats) -> tuple[list[Floats], Floats]:
    """Scale each A_r B_rᵀ to norm 1 without mixing its columns. Give the norms that they had.

    B's columns get norm 1, and the strongest pair of columns comes first.
    """
    b_norms = np.linalg.norm(b, axis=1, keepdims=True)
    a = a * b_norms
    b = b / np.where(b_norms > 0, b_norms, 1)
    norms = np.sqrt(np.maximum(np.sum((a.mT @ a) * (b.mT @ b), axis=(1, 2)), 0))
    a = a / np.where(norms > 0, norms, 1)[:, None, None]
    order = np.argsort(-np.linalg.norm(a, axis=1, keepdims=True), kind="stable")
    return [np.take_along_axis(stack, order, axis=2) for stack in (a, b)], norms


def _as_svd(a: Floats, b: Floats) -> list[Floats]:
    """Rewrite each A_r B_rᵀ as (U S) Vᵀ, which removes the freedom to mix a term's columns."""
    q_a, r_a = np.linalg.qr(a)
    q_b, r_b = np.linalg.qr(b)
    u, values, v_t = np.linalg.svd(r_a @ r_b.mT)
    return [q_a @ u * values[:, None], q_b @ v_t.mT]


@dataclass(frozen=True, eq=False, repr=False)
class TermsFit(Fit):
    """A fit that is a weighted sum of terms, strongest first: a `CPDFit` or an `LL1Fit`.

    It also has the attributes and methods of `Fit`.

    Attributes
    ----------
    weights : array of shape (samples, R)
        How much of each term every sample has. In an LL1 fit, the rows run along the `shared` mode.
    bases : array
        Each term without its weights, at norm 1. The first axis runs over the R terms, and the
        others are the remaining modes.
    strengths : array of shape (R,)
        The norm of each term.
    diagonal : Diagonal
        The norm of each term, or of each part of a term.
    starts : int
        How many starts were fitted. This fit is the best of them.
    start_agreements : tuple of float
        How well each start's terms agree with this fit's terms, from 0 to 1.
    starts_agreeing : int
        How many starts found this fit's terms, with an agreement of at least 0.9. The start that
        gave this fit counts too.
    cancellation : float
        The root of the terms' summed squared norms, divided by the norm of their sum. It is 1 for
        orthogonal terms. Above 3, the terms diverge, and no term can be interpreted alone.

    Examples
    --------
    >>> fit = tnviz.cpd(tnviz.planted_tensor(3, noise=0.1), 3, starts=3)
    >>> fit.weights.shape, fit.bases.shape, fit.starts_agreeing
    ((30, 3), (3, 40, 36), 3)
    """

    start_agreements: tuple[float, ...] = field(default=(1.0,), kw_only=True)

    @property
    def term_factor(self) -> Floats:
        """The factor that has a column for each term, and carries their sizes: (size, R)."""
        return self.factors[self.term_mode]

    @property
    def weights(self) -> Floats:
        """How much of each term every sample has: (samples, R)."""
        return self.term_factor

    @property
    def bases(self) -> Floats:
        """Each term without its weights: (R, sizes of the other modes)."""
        leading = self.padded[:-1]
        return flat_bases(leading, self.term_factor.shape[1]).reshape(-1, *map(len, leading))

    @property
    def padded(self) -> tuple[Floats, ...]:
        """The factors with the weights last, and zeros so that terms have equally many columns."""
        return self.factors

    @property
    def starts(self) -> int:
        return len(self.start_agreements)

    @property
    def starts_agreeing(self) -> int:
        """How many starts found these same terms, counting the one that gave this fit."""
        return sum(agreement >= AGREED for agreement in self.start_agreements)

    def continued_as(self, later: Self) -> Self:
        return replace(later, start_agreements=self.start_agreements)

    def reordered(self, terms: Indices) -> Self:
        """Give the fit with its terms in this order. They must have equally many columns."""
        stacks = [by_term(factor, len(terms)) for factor in self.factors]
        return self._with([side_by_side(stack[terms]) for stack in stacks])

    def _rebuild(self) -> Floats:
        return np.moveaxis(rebuild(self.padded), -1, self.term_mode)

    def _tensorly(self) -> Any:
        """Convert to a `CPTensor` whose columns have norm 1. LL1 repeats a term's weights."""
        values, terms = self.diagonal
        factors = list(self.factors)
        factors[self.term_mode] = self.term_factor[:, terms]
        parts = values, list(map(unit_columns, factors))
        return late_import("tensorly.cp_tensor").CPTensor(parts)

    @property
    def strengths(self) -> Floats:
        return column_norms(np.nan_to_num(self.term_factor))

    @property
    def diagonal(self) -> Diagonal:
        return Diagonal.of(self.strengths)

    @property
    def remarks(self) -> list[str]:
        remarks = super().remarks
        if self.cancellation > DIVERGING:
            remarks.append("terms diverge")
        if self.starts > 1:
            remarks.append(f"{self.starts_agreeing} of {self.starts} starts agree")
        return remarks

    def warn_if_diverging(self, remedies: str) -> None:
        """Warn if the terms grow and cancel. The warning points at the caller's caller."""
        if self.cancellation > DIVERGING:
            message = (
                f"The terms diverge and cancel each other. The terms are {self.cancellation:,.0f} "
                f"times as large as their sum, so no term can be interpreted. Try {remedies}."
            )
            warnings.warn(message, ConvergenceWarning, stacklevel=3)

    @cached_property
    def cancellation(self) -> float:
        """The root of the terms' summed squared norms, over the norm of their sum.

        It is 1 for orthogonal terms, and grows without bound as terms diverge and cancel.
        """
        *leading, weights = self.zero_filled.padded
        terms = weights.shape[1]
        columns = np.prod([factor.T @ factor for factor in leading], axis=0)
        weights = weights / (np.abs(weights).max() or 1)
        products = columns.reshape(terms, -1, terms, len(columns) // terms).sum((1, 3))
        products *= weights.T @ weights
        return math.sqrt(products.trace() / products.sum()) if products.sum() > 0 else math.inf
