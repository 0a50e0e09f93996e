"""Alternating least squares for a sum of terms: the solver of both CPD and LL1.

It minimises ||x - fit||² + ridge · Σ_r ||term_r||².

The loop calls NumPy alone. SciPy's wheels carry a second BLAS, and alternating between the two
sets their thread pools against each other, which is many times slower.
"""

import math
from collections.abc import Sequence

import numpy as np

from tnviz.checks import Floats, non_negative, whole_number
from tnviz.decompositions.als_start import svd_start
from tnviz.decompositions.fit import Target
from tnviz.decompositions.terms import (
    by_term,
    flat_bases,
    khatri_rao,
    rebuild,
    side_by_side,
    standardised,
)
from tnviz.progress import report

DEFAULT_TOL = 5e-4
DEFAULT_MAX_ITER = 500
# The solver holds (R·L)² Gram matrices and solves them in every sweep.
MAX_COLUMNS = 4096
_PATIENCE = 5  # sweeps over which `tol` is judged
_HALS_PASSES = 2


def fit_terms(
    target: Target,
    terms: int,
    rank: int,
    *,
    nonnegative: bool,
    ridge: float,
    seed: int,
    tol: float,
    max_iter: int,
) -> tuple[tuple[Floats, ...], float]:
    """The factors, in the scale of the user's tensor, and their relative error."""
    sweep = _Sweep(target, terms, rank, nonnegative, non_negative("ridge", ridge))
    tol, max_iter = non_negative("tol", tol), whole_number("max_iter", max_iter)
    rng = np.random.default_rng(whole_number("seed", seed, least=0))

    factors, loss = sweep(svd_start(target.values, terms, rank, nonnegative, rng))
    previous, losses, step = factors, [loss], 0.5
    while len(losses) < max_iter and not _converged(losses, tol, sweep.precision):
        report("Fitting")
        ahead = [now + step * (now - before) for now, before in zip(factors, previous, strict=True)]
        if nonnegative:
            ahead[-1] = np.maximum(ahead[-1], 0)
        trial, loss = sweep(ahead)
        if loss <= losses[-1]:
            step = min(step * 1.15, 1.0)
        else:  # overshot: take a plain sweep, and a shorter step next time
            step /= 1.5
            trial, loss = sweep(factors)
        previous, factors = factors, trial
        losses.append(loss)

    *leading, weights = standardised(factors, signed_weights=not nonnegative)
    error = target.error(rebuild([*leading, weights]))
    return (*leading, weights * target.scale), error


def _converged(losses: Sequence[float], tol: float, precision: float) -> bool:
    if losses[-1] < 10 * precision:
        return True
    return len(losses) > _PATIENCE and losses[-1 - _PATIENCE] - losses[-1] < tol * losses[-1]


class _Sweep:
    """Updates every factor once, and gives the square root of the objective.

    The two products with the whole tensor keep its precision; the small solves use float64.
    """

    def __init__(
        self, target: Target, terms: int, rank: int, nonnegative: bool, ridge: float
    ) -> None:
        self.target, self.terms, self.rank = target, terms, rank
        self.nonnegative, self.ridge = nonnegative, ridge
        self.precision = float(np.finfo(target.values.dtype).eps)
        # A term's squared norm is its diagonal block of the Gram product, so the penalty scales it.
        self.penalty = 1 + ridge * np.eye(terms)

    def __call__(self, factors: Sequence[Floats]) -> tuple[list[Floats], float]:
        tensor = self.target.values
        if self.target.missing is not None:
            tensor = self.target.completed(rebuild(factors))
        flat = tensor.reshape(-1, tensor.shape[-1])
        *leading, weights = factors

        # One pass over the tensor serves every leading mode.
        mixed = weights.T.astype(flat.dtype) @ flat.T
        coupling = (weights.T @ weights * self.penalty).repeat(self.rank, 0).repeat(self.rank, 1)
        grams = [factor.T @ factor for factor in leading]
        for mode in range(len(leading)):
            gram = math.prod(grams[:mode] + grams[mode + 1 :], start=coupling)
            leading[mode] = self._solve(gram, self._matched(mixed, leading, mode), leading[mode])
            grams[mode] = leading[mode].T @ leading[mode]

        bases = flat_bases([factor.astype(flat.dtype) for factor in leading], self.terms)
        match = (bases @ flat).T.astype(np.float64)
        overlap = np.prod(grams, axis=0).reshape(self.terms, self.rank, self.terms, -1).sum((1, 3))
        gram = overlap * self.penalty
        weights = (_hals if self.nonnegative else self._solve)(gram, match, weights)

        squared = 1 - 2 * np.vdot(weights, match) + np.vdot(weights @ gram, weights)
        # Near zero that difference has lost its digits, and it cannot leave out missing entries.
        if squared < 1e4 * self.precision or self.target.missing is not None:
            penalty = self.ridge * np.square(weights).sum(axis=0) @ overlap.diagonal()
            squared = self.target.error(rebuild([*leading, weights])) ** 2 + penalty
        return [*leading, weights], math.sqrt(squared)

    def _matched(self, mixed: Floats, leading: Sequence[Floats], mode: int) -> Floats:
        """Each term's mix of the slices, contracted with its columns in the other leading modes."""
        factors = [factor.astype(mixed.dtype) for factor in leading]
        before = by_term(khatri_rao(factors[:mode], factors[mode]), self.terms)
        after = by_term(khatri_rao(factors[mode + 1 :], factors[mode]), self.terms)
        if mode == len(factors) - 1:
            return side_by_side(mixed.reshape(self.terms, before.shape[1], -1).mT @ before)
        partial = mixed.reshape(self.terms, -1, after.shape[1]) @ after
        if mode > 0:
            partial = partial.reshape(self.terms, before.shape[1], -1, self.rank)
            partial = np.einsum("rbil,rbl->ril", partial, before)
        return side_by_side(partial)

    def _solve(self, gram: Floats, match: Floats, current: Floats) -> Floats:
        """F with F·gram = match. A faint pull to `current` settles a singular Gram's freedom."""
        diagonal = gram.diagonal()
        pull = 10 * self.precision * np.where(diagonal > 0, diagonal, 1)
        return np.linalg.solve(gram + np.diag(pull), (match + current * pull).T).T


def _hals(gram: Floats, match: Floats, current: Floats) -> Floats:
    """Improve non-negative weights one term at a time (hierarchical ALS)."""
    rows = current.T.copy()
    for _ in range(_HALS_PASSES):
        for term in np.flatnonzero(gram.diagonal() > 0):
            change = (match[:, term] - gram[term] @ rows) / gram[term, term]
            rows[term] = np.maximum(rows[term] + change, 0)
    return rows.T
