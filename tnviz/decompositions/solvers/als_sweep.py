"""One sweep of alternating least squares on a sum of terms, and a sketch to make it cheaper.

It calls NumPy alone. SciPy's wheels carry a second BLAS, and alternating between the two sets
their thread pools against each other, which is many times slower.
"""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from tnviz._support.types import Floats
from tnviz.decompositions.base.terms import by_term, flat_bases, khatri_rao, rebuild, side_by_side
from tnviz.decompositions.solvers.holes import Holes
from tnviz.decompositions.solvers.target import BLOCK, Target

_MIN_ENTRIES = 100_000  # below this a sweep is all overhead, so a sketch saves nothing


@dataclass(frozen=True)
class Sketch:
    """A smaller stand-in for a tensor, which is about `values @ span.T`, or `values` if no span.

    Attributes:
        span: (size of the last mode, fewer), orthonormal: nearly its top singular vectors.
    """

    values: Floats
    span: Floats | None = None

    @classmethod
    def of(cls, target: Target, terms: int) -> "Sketch | None":
        """Compress to float32 and a last mode just long enough for `terms`, if that saves time."""
        tensor = target.values
        kept = 2 * terms + 20
        is_long = min(tensor.shape[-1], tensor.size // tensor.shape[-1]) > 2 * kept
        is_double = tensor.dtype == np.float64
        if target.holes or tensor.size < _MIN_ENTRIES or not (is_long or is_double):
            return None
        single = tensor.astype(np.float32, copy=False)
        if not is_long:
            return cls(single)
        flat = single.reshape(-1, tensor.shape[-1])
        rows = flat[np.random.default_rng(0).choice(len(flat), kept, replace=False)]
        span = np.linalg.qr(flat.T @ (flat @ np.linalg.qr(rows.T)[0]))[0]  # one power iteration
        return cls((flat @ span).reshape(*tensor.shape[:-1], kept), span)

    def weighted_sums(self, weights: Floats) -> Floats:
        """Sum the slices with each column of `weights`, giving a row for each column."""
        short = weights if self.span is None else self.span.T @ weights
        return short.T.astype(self.values.dtype) @ self.values.reshape(-1, len(short)).T

    def inner_products(self, leading: Sequence[Floats], terms: int) -> Floats:
        """Compute every slice's inner product with each term's basis: (slices, terms)."""
        factors = [factor.astype(self.values.dtype) for factor in leading]
        *others, last = factors
        if last.shape[1] > terms or math.prod(map(len, others)) < terms:
            bases = flat_bases(factors, terms)
            return self.decompress((bases @ self.values.reshape(bases.shape[1], -1)).T)
        # Contracting with one vector after another is cheaper than building rank-1 bases.
        left = khatri_rao(others, last).T
        contracted = (left @ self.values.reshape(left.shape[1], -1)).reshape(terms, len(last), -1)
        return self.decompress((by_term(last, terms).mT @ contracted)[:, 0].T)

    def decompress(self, short: Floats) -> Floats:
        """Map vectors along the last mode of `values` to vectors along that of the tensor."""
        return (short if self.span is None else self.span @ short).astype(np.float64)


class AlsState(NamedTuple):
    """The factors after a sweep. `loss` is the objective's root, or `error` if no penalty."""

    factors: list[Floats]
    error: float
    loss: float


class AlsSweep:
    """A function that updates every factor once.

    The two products with the whole tensor keep its precision; the small solves use float64.
    """

    def __init__(
        self,
        data: Target | Sketch,
        ranks: Sequence[int],
        nonnegative: Collection[int],
        ridge: float,
    ) -> None:
        self.data = data
        self.terms = len(ranks)
        self.rank = max(ranks)
        self.nonnegative = nonnegative
        self.ridge = ridge
        self.precision = float(np.finfo(data.values.dtype).eps)
        # Below this, an error computed from Gram matrices is mostly rounding.
        self.noise_floor = math.sqrt(1e4 * self.precision)
        # A term's squared norm is its diagonal block of the Gram product, so the penalty scales it.
        self.penalty = 1 + ridge * np.eye(self.terms)
        self.missing = None
        if isinstance(data, Target) and data.holes:
            self.missing = _MissingEntries(data.values, data.holes)
        whole = self.missing.filled if self.missing else data.values
        self.slices = data if isinstance(data, Sketch) else Sketch(whole)

    def __call__(self, factors: Sequence[Floats], last_loss: float = 1.0) -> AlsState:
        missing = self.missing
        *leading, weights = factors
        if missing:
            weight = missing.holes.weight(last_loss)
            fillers = missing.fill(leading, weights, weight)

        # One pass over the tensor serves every leading mode.
        mixed = self.slices.weighted_sums(weights)
        coupling = (weights.T @ weights * self.penalty).repeat(self.rank, 0).repeat(self.rank, 1)
        grams = [factor.T @ factor for factor in leading]
        for mode in range(len(leading)):
            gram = math.prod(grams[:mode] + grams[mode + 1 :], start=coupling)
            rhs = self._mttkrp(mixed, leading, mode)
            leading[mode] = self._solve(mode, gram, rhs, leading[mode])
            grams[mode] = leading[mode].T @ leading[mode]

        rhs = self.slices.inner_products(leading, self.terms)
        overlap = np.prod(grams, axis=0).reshape(self.terms, self.rank, self.terms, -1).sum((1, 3))
        gram = overlap * self.penalty
        weights = self._solve(len(leading), gram, rhs, weights)

        squared = 1 - 2 * np.vdot(weights, rhs) + np.vdot(weights @ overlap, weights)
        penalty = self.ridge * np.square(weights).sum(axis=0) @ overlap.diagonal()
        if missing:  # take the filled-in entries back out of the error
            modelled = missing.model(leading, weights)
            squared += fillers @ fillers - np.square(fillers - modelled).sum()
            penalty += weight * missing.holes.distance(modelled)
        error = math.sqrt(max(squared, 0))
        has_offsets = bool(missing and missing.holes.centred)
        if isinstance(self.data, Target) and (error < self.noise_floor or has_offsets):
            error = self.data.error_with_offsets(partial(rebuild, [*leading, weights]))
        return AlsState([*leading, weights], error, math.sqrt(error**2 + penalty))

    def _mttkrp(self, mixed: Floats, leading: Sequence[Floats], mode: int) -> Floats:
        """Contract each term's weighted sum of slices with its columns in the other modes."""
        factors = [factor.astype(mixed.dtype) for factor in leading]
        before = by_term(khatri_rao(factors[:mode], factors[mode]), self.terms)
        after = by_term(khatri_rao(factors[mode + 1 :], factors[mode]), self.terms)
        if mode == len(factors) - 1:
            return side_by_side(mixed.reshape(self.terms, before.shape[1], -1).mT @ before)
        contracted = mixed.reshape(self.terms, -1, after.shape[1]) @ after
        if mode > 0:
            contracted = contracted.reshape(self.terms, before.shape[1], -1, self.rank)
            contracted = np.einsum("rbil,rbl->ril", contracted, before)
        return side_by_side(contracted)

    def _solve(self, mode: int, gram: Floats, rhs: Floats, current: Floats) -> Floats:
        """Solve F·gram = rhs. Slight damping towards `current` handles a singular Gram."""
        if mode in self.nonnegative:
            return hals(gram, rhs.T, current.T).T
        diagonal = gram.diagonal()
        damping = 10 * self.precision * np.where(diagonal > 0, diagonal, 1)
        return np.linalg.solve(gram + np.diag(damping), (rhs + current * damping).T).T


class _MissingEntries:
    """A copy of the tensor whose missing entries are filled in without building the model."""

    def __init__(self, values: Floats, holes: Holes) -> None:
        self.values = values
        self.holes = holes
        self.filled = values.copy()
        length = values.shape[-1]
        rows, columns = np.divmod(holes.places, length)
        self.rows, among_rows = np.unique(rows, return_inverse=True)
        self.step = max(BLOCK // length, 1)
        ends = np.searchsorted(among_rows, range(self.step, len(self.rows), self.step))
        self.in_blocks = np.split(among_rows % self.step * length + columns, ends)

    def model(self, leading: Sequence[Floats], weights: Floats) -> Floats:
        """Compute a model's values at the holes, a block of rows at a time."""
        bases = flat_bases(leading, weights.shape[1]).T[self.rows]
        starts = range(0, len(bases), self.step)
        blocks = (bases[start : start + self.step] @ weights.T for start in starts)
        return np.concatenate(list(map(np.take, blocks, self.in_blocks)))

    def fill(self, leading: Sequence[Floats], weights: Floats, weight: float) -> Floats:
        """Fill the holes from a model and the guesses, and give what they were filled with."""
        holes = self.holes
        if holes.centred:
            model = rebuild([*leading, weights])
            self.filled[:] = model + holes.without_offsets(self.values - model)[0]
        fillers = holes.pulled(self.model(leading, weights), weight)
        self.filled.put(holes.places, fillers)
        for mode in holes.centred:
            holes.centre(self.filled, mode, mode)
        return fillers


def hals(gram: Floats, rhs: Floats, current: Floats, passes: int = 3) -> Floats:
    """Improve a non-negative factor, held as (terms, size), a term at a time: hierarchical ALS.

    `gram` is one matrix, or has a last axis with one for each of the `size` rows.
    """
    terms = len(gram)
    diagonal = gram.diagonal().T
    if not diagonal.all():  # a term that is zero in another mode stays as it is
        is_zero = diagonal == 0
        gram = gram + np.diag(is_zero)
        rhs = rhs + current * is_zero[:, None]
        diagonal = gram.diagonal()
    zero = np.zeros(current.shape[1])  # which NumPy takes faster than a number
    if gram.ndim == 2:  # with the right sides stacked below the factor, one product updates a term
        shares = np.concatenate([np.diag(diagonal) - gram, np.eye(terms)], 1) / diagonal[:, None]
        both = np.concatenate([current, rhs])
        for term, share in list(zip(both, shares, strict=False)) * passes:
            np.maximum(share.dot(both), zero, out=term)
        return both[:terms]
    new = current.copy()
    shares = gram / diagonal[:, None]
    shares.reshape(terms**2, -1)[:: terms + 1] = 0
    for term, alone, share in list(zip(new, rhs / diagonal, shares, strict=True)) * passes:
        np.maximum(alone - np.einsum("ti,ti->i", share, new), zero, out=term)
    return new
