"""A sweep of the CPD that solves each row of a factor on its observed entries alone.

Filling holes from the model converges slowly when they form a block. This sweep does not, but each
row has its own Gram matrix, so its cost grows with the square of the rank. Small tensors spend
their time in NumPy's calls, so it keeps those few, and holds each factor as (rank, size).
"""

import math
from collections.abc import Collection, Iterator, Sequence
from functools import partial, reduce

import numpy as np
from numpy.typing import NDArray

from tnviz._support.types import Floats
from tnviz.decompositions.base.terms import rebuild
from tnviz.decompositions.solvers.als_sweep import AlsState, hals
from tnviz.decompositions.solvers.holes import Holes
from tnviz.decompositions.solvers.linalg import unfold
from tnviz.decompositions.solvers.target import Target

_MAX_RANK = 16
_HALS_PASSES = 4


class RowSweep:
    """A function that updates every factor once. It works with the longest mode last."""

    # The precision is also a ridge, which gives a row with too few entries its smallest solution.
    precision = 1e-13
    noise_floor = 1e-5

    @staticmethod
    def suits(target: Target, rank: int, nonnegative: Collection[int]) -> bool:
        """Tell whether the fit has holes or a constrained leading mode, and a low enough rank."""
        values = target.values
        constrains_leading = any(mode < values.ndim - 1 for mode in nonnegative)
        is_needed = target.holes is not None or constrains_leading
        grams_fit = rank**2 * max(values.shape) <= max(4 * values.size, 10**7)
        return is_needed and rank <= _MAX_RANK and grams_fit

    def __init__(self, target: Target, rank: int, nonnegative: Collection[int], ridge: float):
        self.target = target
        self.nonnegative = nonnegative
        self.ridge = ridge
        self.order = np.argsort(target.values.shape, kind="stable").tolist()
        self.values: Floats = np.array(target.values.transpose(self.order), np.float64, order="C")
        self.identity = np.eye(rank)
        # A Gram matrix is symmetric, so only these pairs of terms are computed.
        self.pairs = np.triu_indices(rank)
        self.pair_numbers = np.zeros((rank, rank), int)
        self.pair_numbers[self.pairs] = range(len(self.pairs[0]))
        self.pair_numbers = np.maximum(self.pair_numbers, self.pair_numbers.T)
        self.groups: list[_Groups] = []
        self.holes = target.holes
        if self.holes:
            self.guesses = np.zeros_like(self.values)
            self._in_target_order(self.guesses).put(self.holes.places, self.holes.guesses)
            self.values -= self.guesses
            self.squared_guesses = self.holes.distance(np.zeros(1))
            self.weighted = np.empty_like(self.values)
            # A wholly missing slice counts as known zeros.
            known = np.ones(target.values.shape, bool)
            known.put(self.holes.places, False)
            known = np.ascontiguousarray(known.transpose(self.order))
            for mode in range(known.ndim):
                self.groups.append(_Groups(known, mode))
                known = known.take(self.groups[-1].first, mode)
            self.known = known.astype(np.float64)
        self.squared_norm = np.vdot(self.values, self.values)

    def __call__(self, factors: Sequence[Floats], last_loss: float = 1.0) -> AlsState:
        holes = self.holes
        values = self.values
        weight = 0.0
        if holes:
            weight = holes.weight(last_loss)
            values = self._with_guesses(holes, factors, weight)
        factors = [factors[mode].T for mode in self.order]
        grams = [factor @ factor.T for factor in factors]
        products = list(map(self._pair_products, self.groups, factors))
        observed = _contractions(self.known, products) if holes else None
        for axis, rhs in enumerate(_contractions(values, factors)):
            whole_gram = reduce(np.multiply, grams[:axis] + grams[axis + 1 :])
            gram = whole_gram
            norms = gram.diagonal()
            # A term that is zero in another mode keeps its column here, so that it can return.
            is_zero = norms == 0
            added = self.identity * ((self.ridge + self.precision) * norms + is_zero)
            if observed:
                known_gram = self.groups[axis].spread(next(observed))[self.pair_numbers]
                gram = (1 - weight) * known_gram
                added = (added + weight * whole_gram)[..., None]
            wanted = rhs + factors[axis] * is_zero[:, None] if is_zero.any() else rhs
            if self.order[axis] in self.nonnegative:
                new = hals(gram + added, wanted, factors[axis], _HALS_PASSES)
            elif observed:
                new = _solve_each(gram + added, wanted)
            else:
                new = np.linalg.solve(gram + added, wanted)
            factors[axis] = new
            grams[axis] = new @ new.T
            if observed and axis < len(factors) - 1:
                products[axis] = self._pair_products(self.groups[axis], new)

        penalty = self.ridge * (norms @ grams[-1].diagonal())
        model_squares = np.vdot(whole_gram, grams[-1])
        squared = self.squared_norm + model_squares - 2 * np.vdot(new, rhs)
        if holes:  # take the holes back out of the error
            in_holes = model_squares - np.vdot(new, (known_gram * new).sum(axis=1))
            with_guesses = _inner_product(self.guesses, factors)
            squared += 2 * weight * with_guesses - in_holes
            penalty += weight * max(self.squared_guesses - 2 * with_guesses + in_holes, 0)
        error = math.sqrt(max(squared, 0))
        factors = [factors[self.order.index(mode)].T for mode in range(len(factors))]
        if holes and holes.centred:
            # The offsets could take any share of a factor's mean, so they take all of it.
            for mode in set(holes.centred) - set(self.nonnegative):
                holes.centre(factors[mode], mode, 0)
        if error < self.noise_floor or (holes and holes.centred):
            error = self.target.error_with_offsets(partial(rebuild, factors))
        return AlsState(factors, error, math.sqrt(error**2 + penalty))

    def _with_guesses(self, holes: Holes, factors: Sequence[Floats], weight: float) -> Floats:
        """Give the known values, less any offsets, with the weighted guesses in the holes."""
        np.multiply(self.guesses, weight, out=self.weighted)
        self.weighted += self.values
        if holes.centred:
            _, offsets = holes.without_offsets(self.target.values - rebuild(factors))
            self._in_target_order(self.weighted)[:] -= holes.known * sum(offsets.values())
        return self.weighted

    def _in_target_order(self, tensor: Floats) -> Floats:
        return tensor.transpose(np.argsort(self.order))

    def _pair_products(self, groups: "_Groups", factor: Floats) -> Floats:
        return groups.summed(factor.take(self.pairs[0], 0) * factor.take(self.pairs[1], 0))


class _Groups:
    """The slices along a mode, grouped by where their holes are, if that halves their number."""

    def __init__(self, known: NDArray[np.bool_], mode: int) -> None:
        bits = np.ascontiguousarray(np.packbits(unfold(known, mode), axis=1))
        patterns = bits.view(f"V{bits.shape[1]}").ravel()
        _, first, self.of_slices = np.unique(patterns, return_index=True, return_inverse=True)
        self.are_few = 2 * len(first) <= len(patterns)
        self.first = first if self.are_few else np.arange(len(patterns))
        self.slices = np.argsort(self.of_slices)
        self.starts = np.searchsorted(self.of_slices[self.slices], range(len(first)))

    def summed(self, by_slice: Floats) -> Floats:
        if not self.are_few:
            return by_slice
        return np.add.reduceat(by_slice.take(self.slices, 1), self.starts, 1)

    def spread(self, by_group: Floats) -> Floats:
        return by_group.take(self.of_slices, 1) if self.are_few else by_group


def _contractions(tensor: Floats, factors: Sequence[Floats]) -> Iterator[Floats]:
    """Contract the tensor with all factors but one, for each in turn, in two passes over it.

    The caller may replace a factor in the list between turns.
    """
    flat = tensor.reshape(-1, tensor.shape[-1])
    rest = (flat @ np.ascontiguousarray(factors[-1].T)).T  # twice as fast as on a view
    for axis, size in enumerate(tensor.shape[:-2]):
        rest = rest.reshape(len(rest), size, -1)
        yield (rest @ reduce(_row_products, factors[axis + 1 : -1])[..., None])[..., 0]
        rest = (factors[axis][:, None] @ rest)[:, 0]
    yield rest
    yield reduce(_row_products, factors[:-1]) @ flat


def _inner_product(tensor: Floats, factors: Sequence[Floats]) -> float:
    """Compute the inner product of a tensor with the CPD of these factors."""
    flat = tensor.reshape(-1, tensor.shape[-1])
    return float(np.vdot(reduce(_row_products, factors[:-1]) @ flat, factors[-1]))


def _row_products(first: Floats, second: Floats) -> Floats:
    return (first[..., None] * second[:, None]).reshape(len(first), -1)


def _solve_each(grams: Floats, rhs: Floats) -> Floats:
    """Solve many small systems along the last axis at once, by Gauss-Jordan elimination."""
    system = np.concatenate([grams, rhs[:, None]], axis=1)
    for pivot in range(len(system)):
        pivot_row = system[pivot, pivot + 1 :] / system[pivot, pivot]
        system[:, pivot + 1 :] -= system[:, pivot, None] * pivot_row
        system[pivot, pivot + 1 :] = pivot_row
    return system[:, -1]
