"""One sweep of alternating least squares on a sum of terms.

It calls NumPy alone. SciPy's wheels carry a second BLAS, and alternating between the two sets
their thread pools against each other, which is many times slower.
"""

import math
from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from tnviz.checks import Floats
from tnviz.decompositions.fit import Target
from tnviz.decompositions.sketch import Sketch
from tnviz.decompositions.terms import by_term, flat_bases, khatri_rao, rebuild, side_by_side

_HALS_PASSES = 3


class AlsState(NamedTuple):
    """`loss` is the square root of the objective, so it is `error` if there is no penalty."""

    factors: list[Floats]
    error: float
    loss: float


class AlsSweep:
    """Updates every factor once.

    The two products with the whole tensor keep its precision; the small solves use float64.
    """

    def __init__(
        self, data: Target | Sketch, ranks: Sequence[int], nonnegative: bool, ridge: float
    ) -> None:
        self.data, self.terms, self.rank = data, len(ranks), max(ranks)
        self.nonnegative, self.ridge = nonnegative, ridge
        self.precision = float(np.finfo(data.values.dtype).eps)
        # Below this, an error taken from Gram matrices has lost its digits.
        self.blur = math.sqrt(1e4 * self.precision)
        # A term's squared norm is its diagonal block of the Gram product, so the penalty scales it.
        self.penalty = 1 + ridge * np.eye(self.terms)
        self.gaps = _Gaps(data) if isinstance(data, Target) and data.missing is not None else None
        whole = self.gaps.filled if self.gaps else data.values
        self.slices = data if isinstance(data, Sketch) else Sketch(whole)

    def __call__(self, factors: Sequence[Floats]) -> AlsState:
        data, slices, gaps = self.data, self.slices, self.gaps
        *leading, weights = factors
        if gaps:
            guesses = gaps.fill(leading, weights)

        mixed = slices.mixed(weights)  # one pass over the tensor serves every leading mode
        coupling = (weights.T @ weights * self.penalty).repeat(self.rank, 0).repeat(self.rank, 1)
        grams = [factor.T @ factor for factor in leading]
        for mode in range(len(leading)):
            gram = math.prod(grams[:mode] + grams[mode + 1 :], start=coupling)
            leading[mode] = self._solve(gram, self._matched(mixed, leading, mode), leading[mode])
            grams[mode] = leading[mode].T @ leading[mode]

        match = slices.matches(leading, self.terms)
        overlap = np.prod(grams, axis=0).reshape(self.terms, self.rank, self.terms, -1).sum((1, 3))
        gram = overlap * self.penalty
        weights = (_hals if self.nonnegative else self._solve)(gram, match, weights)

        squared = 1 - 2 * np.vdot(weights, match) + np.vdot(weights @ overlap, weights)
        if gaps:  # that counted the guesses as data, except in the norm
            squared += guesses @ guesses - np.square(guesses - gaps.model(leading, weights)).sum()
        error = math.sqrt(max(squared, 0))
        if isinstance(data, Target) and error < self.blur:
            error = data.error(rebuild([*leading, weights]))
        penalty = self.ridge * np.square(weights).sum(axis=0) @ overlap.diagonal()
        return AlsState([*leading, weights], error, math.sqrt(error**2 + penalty))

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


class _Gaps:
    """A copy of the tensor whose missing entries can be filled in without a whole model."""

    def __init__(self, target: Target) -> None:
        self.filled = target.values.copy()
        self.places = np.flatnonzero(np.asarray(target.missing))
        rows, self.columns = np.divmod(self.places, self.filled.shape[-1])
        self.rows, self.among_rows = np.unique(rows, return_inverse=True)

    def model(self, leading: Sequence[Floats], weights: Floats) -> Floats:
        bases = flat_bases(leading, weights.shape[1])
        return (bases[:, self.rows].T @ weights.T)[self.among_rows, self.columns]

    def fill(self, leading: Sequence[Floats], weights: Floats) -> Floats:
        guesses = self.model(leading, weights)
        self.filled.put(self.places, guesses)
        return guesses


def _hals(gram: Floats, match: Floats, current: Floats) -> Floats:
    """Improve non-negative weights one term at a time (hierarchical ALS)."""
    rows, diagonal = current.T.copy(), gram.diagonal()
    scale = np.where(diagonal > 0, diagonal, 1)[:, None]
    steps = zip(rows, match.T / scale, (gram - np.diag(diagonal)) / scale, strict=True)
    for row, alone, shares in list(compress(steps, diagonal > 0)) * _HALS_PASSES:
        np.maximum(alone - shares.dot(rows), 0.0, out=row)
    return rows.T
