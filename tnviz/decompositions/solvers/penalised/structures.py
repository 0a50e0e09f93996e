"""How each kind of model multiplies its cores out, and the derivatives of that product."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np

from tnviz._support.types import Floats
from tnviz.decompositions.solvers.linalg import mode_product, mode_products, unfold
from tnviz.decompositions.solvers.penalised import starts

Cores = list[Floats]
ByAxis = list[dict[int, Floats]]  # for each core, a matrix for some of its axes
Gradients = Callable[[Floats], Cores]  # of the model's inner product with a tensor
_BALANCING_ROUNDS = 3


class Structure(ABC):
    """A way to join cores into a tensor."""

    @abstractmethod
    def modes(self, cores: Cores) -> list[dict[int, int]]:
        """For each core, give the tensor's mode that each of its physical axes runs along."""

    @abstractmethod
    def start(self, tensor: Floats) -> Cores:
        """Give cores whose product is near a complete tensor."""

    @abstractmethod
    def product(self, cores: Cores) -> tuple[Floats, Gradients]:
        """Multiply the cores out. Also give the function for the gradients at these cores."""

    @abstractmethod
    def grams(self, cores: Cores) -> ByAxis:
        """For each bond of each core, give the Gram matrix of all that lies beyond the bond."""

    @abstractmethod
    def balancing(self, costs: Cores) -> Cores:
        """Give multipliers that keep the product, and make the cores' costs more equal.

        Args:
            costs: what each entry of each core adds to the penalty.
        """

    def truncated(self, larger: "Structure", cores: Cores) -> Cores | None:
        """Cut a larger model's cores down to this structure, if that beats a `start`."""
        return None

    def scaled(self, cores: Cores, mode: int, multipliers: Floats) -> Cores:
        """Give cores whose product has each slice along a mode multiplied by its own number."""
        result = list(cores)
        for number, modes in enumerate(self.modes(cores)):
            for axis, own_mode in modes.items():
                if own_mode == mode:
                    result[number] = cores[number] * _along(multipliers, axis, cores[number].ndim)
        return result

    def balanced(self, cores: Cores, costs_of: Callable[[Cores], Cores]) -> Cores:
        """Move the scale between the cores, so that the same tensor has a lower penalty."""
        for _ in range(_BALANCING_ROUNDS):
            multipliers = self.balancing(costs_of(cores))
            cores = [core * own for core, own in zip(cores, multipliers, strict=True)]
        return cores


@dataclass(frozen=True)
class Terms(Structure):
    """A CPD or an LL1: a factor for each mode. That of the mode `shared` has a column per term.

    Attributes:
        ranks: how many columns each term has in the other factors.
    """

    ranks: tuple[int, ...]
    shared: int

    def modes(self, cores: Cores) -> list[dict[int, int]]:
        return [{0: mode} for mode in range(len(cores))]

    def start(self, tensor: Floats) -> Cores:
        return starts.terms_start(tensor, self.ranks, self.shared)

    def truncated(self, larger: Structure, cores: Cores) -> Cores | None:
        """Keep the strongest terms."""
        if not isinstance(larger, Terms) or larger.ranks[: len(self.ranks)] != self.ranks:
            return None
        weights = cores[self.shared]
        squared_norms = larger.grams(cores)[self.shared][1].diagonal() * np.vecdot(
            weights.T, weights.T
        )
        is_kept = np.argsort(np.argsort(-squared_norms)) < len(self.ranks)
        columns = is_kept.repeat(larger.ranks)
        return [
            core[:, is_kept if mode == self.shared else columns] for mode, core in enumerate(cores)
        ]

    def product(self, cores: Cores) -> tuple[Floats, Gradients]:
        factors = self._with_repeats(cores)
        shape = tuple(map(len, factors))
        # One matrix product does most of the work. It is fastest if its two sides are alike.
        cut = min(range(1, len(shape)), key=lambda n: math.prod(shape[:n]) + math.prod(shape[n:]))
        left = _khatri_rao(factors[:cut])
        right = _khatri_rao(factors[cut:])

        def gradients(tensor: Floats) -> Cores:
            matrix = tensor.reshape(len(left), -1)
            result = _factor_gradients(matrix @ right, factors[:cut])
            result += _factor_gradients(matrix.T @ left, factors[cut:])
            result[self.shared] = self._summed(result[self.shared])
            return result

        return (left @ right.T).reshape(shape), gradients

    def grams(self, cores: Cores) -> ByAxis:
        own = [factor.T @ factor for factor in self._with_repeats(cores)]
        grams: Cores = [
            reduce(np.multiply, own[:mode] + own[mode + 1 :]) for mode in range(len(own))
        ]
        grams[self.shared] = self._summed(self._summed(grams[self.shared]).T)
        return [{1: gram} for gram in grams]

    def balancing(self, costs: Cores) -> Cores:
        columns = [_at_least_tiny(cost.sum(axis=0)) for cost in costs]
        weights = columns.pop(self.shared)
        even = np.exp(np.mean(np.log(columns), axis=0))
        of_terms = self._summed(even[None])[0]
        wanted = weights ** (1 / len(costs)) * of_terms ** (1 - 1 / len(costs))
        growth = (wanted / of_terms).repeat(self.ranks)
        multipliers = [np.sqrt(even * growth / own) for own in columns]
        multipliers.insert(self.shared, np.sqrt(wanted / weights))
        return multipliers

    def _with_repeats(self, cores: Cores) -> Cores:
        factors = list(cores)
        factors[self.shared] = factors[self.shared].repeat(self.ranks, axis=1)
        return factors

    def _summed(self, matrix: Floats) -> Floats:
        """Sum the columns of each term."""
        if max(self.ranks) == 1:
            return matrix
        return np.add.reduceat(matrix, np.cumsum(self.ranks) - self.ranks, axis=1)


@dataclass(frozen=True)
class CoreAndFactors(Structure):
    """A Tucker model: a factor for each mode, and last the core."""

    ranks: tuple[int, ...]

    def start(self, tensor: Floats) -> Cores:
        return starts.tucker_start(tensor, self.ranks)

    def modes(self, cores: Cores) -> list[dict[int, int]]:
        return [*({0: mode} for mode in range(len(cores) - 1)), {}]

    def product(self, cores: Cores) -> tuple[Floats, Gradients]:
        *factors, core = cores
        order = sorted(range(core.ndim), key=lambda mode: np.divide(*factors[mode].shape))
        partial_products = [core]
        for mode in order:
            partial_products.append(mode_product(partial_products[-1], factors[mode], mode))

        def gradients(tensor: Floats) -> Cores:
            result = list(factors)
            for mode, before in zip(order[::-1], partial_products[-2::-1], strict=True):
                result[mode] = _contracted_except(tensor, before, mode)
                tensor = mode_product(tensor, factors[mode].T, mode)
            return [*result, tensor]

        return partial_products[-1], gradients

    def grams(self, cores: Cores) -> ByAxis:
        *factors, core = cores
        own = [factor.T @ factor for factor in factors]
        grams: ByAxis = []
        for mode in range(core.ndim):
            others = [None if other == mode else gram for other, gram in enumerate(own)]
            grams.append({1: _contracted_except(mode_products(core, others), core, mode)})
        return [*grams, dict(enumerate(own))]

    def balancing(self, costs: Cores) -> Cores:
        *factors, core = costs
        of_core = np.ones((1,) * core.ndim)
        multipliers = []
        for mode, factor in enumerate(factors):
            slices = unfold(core * np.square(of_core), mode).sum(axis=1)
            multipliers.append((_at_least_tiny(slices) / _at_least_tiny(factor.sum(0))) ** 0.25)
            of_core = of_core / _along(multipliers[-1], mode, core.ndim)
        return [*multipliers, of_core]


@dataclass(frozen=True)
class Chain(Structure):
    """A train or a ring: cores of (bond before, mode, bond after), of which the last closes."""

    bonds: tuple[int, ...]

    def start(self, tensor: Floats) -> Cores:
        return starts.chain_start(tensor, self.bonds)

    def modes(self, cores: Cores) -> list[dict[int, int]]:
        return [{1: mode} for mode in range(len(cores))]

    def product(self, cores: Cores) -> tuple[Floats, Gradients]:
        shape = tuple(core.shape[1] for core in cores)
        closing = len(cores[0])
        # Each has the axes (all modes so far, closing bond, next bond).
        chains: Cores = [cores[0].transpose(1, 0, 2)]
        for core in cores[1:-1]:
            joined = chains[-1].reshape(-1, len(core)) @ core.reshape(len(core), -1)
            joined = joined.reshape(-1, closing, *core.shape[1:]).swapaxes(1, 2)
            chains.append(joined.reshape(-1, closing, core.shape[2]))
        left = chains[-1].reshape(len(chains[-1]), -1)
        last = cores[-1].transpose(2, 0, 1).reshape(-1, shape[-1])

        def gradients(tensor: Floats) -> Cores:
            matrix = tensor.reshape(-1, shape[-1])
            result: Cores = [(left.T @ matrix).reshape(closing, -1, shape[-1]).transpose(1, 2, 0)]
            rest = matrix @ last.T
            for core, chain in zip(cores[-2:0:-1], chains[-2::-1], strict=True):
                rest = rest.reshape(len(chain), core.shape[1], closing, -1).swapaxes(1, 2)
                rest = rest.reshape(len(chain) * closing, -1)
                result.append((chain.reshape(-1, len(core)).T @ rest).reshape(core.shape))
                rest = rest @ core.reshape(len(core), -1).T
            result.append(rest.reshape(shape[0], closing, -1).transpose(1, 0, 2))
            return result[::-1]

        return (left @ last).reshape(shape), gradients

    def grams(self, cores: Cores) -> ByAxis:
        """They are exact for a train. A ring's are those of the train that cutting it gives."""
        before: Cores = [np.eye(len(cores[0]), dtype=cores[0].dtype)]
        after = list(before)
        for first, last in zip(cores[:-1], cores[:0:-1], strict=True):
            before.append(_contracted_except(mode_product(first, before[-1], 0), first, 2))
            after.append(_contracted_except(mode_product(last, after[-1], 2), last, 0))
        after = [gram / len(cores[0]) for gram in after[::-1]]
        return [{0: left, 2: right} for left, right in zip(before, after, strict=True)]

    def balancing(self, costs: Cores) -> Cores:
        multipliers: Cores = [np.ones((1, 1, 1)) for _ in costs]
        for after in range(len(costs)):
            before = after - 1
            left = (costs[before] * np.square(multipliers[before])).sum(axis=(0, 1))
            right = (costs[after] * np.square(multipliers[after])).sum(axis=(1, 2))
            shift = (_at_least_tiny(right) / _at_least_tiny(left)) ** 0.25
            multipliers[before] = multipliers[before] * shift
            multipliers[after] = multipliers[after] / shift[:, None, None]
        return multipliers


@dataclass(frozen=True)
class Flat(Structure):
    """A flat SVD: the bases, with an axis for each leading mode, and their weights."""

    rank: int

    def start(self, tensor: Floats) -> Cores:
        return starts.flat_start(tensor, self.rank)

    def modes(self, cores: Cores) -> list[dict[int, int]]:
        last = cores[0].ndim - 1
        return [{mode: mode for mode in range(last)}, {0: last}]

    def product(self, cores: Cores) -> tuple[Floats, Gradients]:
        bases, weights = cores
        columns = bases.reshape(-1, bases.shape[-1])

        def gradients(tensor: Floats) -> Cores:
            matrix = tensor.reshape(len(columns), -1)
            return [(matrix @ weights).reshape(bases.shape), matrix.T @ columns]

        return (columns @ weights.T).reshape(*bases.shape[:-1], -1), gradients

    def grams(self, cores: Cores) -> ByAxis:
        bases, weights = cores
        columns = bases.reshape(-1, bases.shape[-1])
        return [{bases.ndim - 1: weights.T @ weights}, {1: columns.T @ columns}]

    def balancing(self, costs: Cores) -> Cores:
        bases, weights = (_at_least_tiny(own.reshape(-1, own.shape[-1]).sum(0)) for own in costs)
        shift = (weights / bases) ** 0.25
        return [shift, 1 / shift]


def _khatri_rao(factors: Sequence[Floats]) -> Floats:
    return reduce(lambda left, right: (left[:, None] * right).reshape(-1, right.shape[1]), factors)


def _factor_gradients(gradient: Floats, factors: Sequence[Floats]) -> Cores:
    """Turn the gradient of a Khatri-Rao product into those of its factors."""
    first, *others = factors
    if not others:
        return [gradient]
    rest = _khatri_rao(others)
    stacked = gradient.reshape(len(first), *rest.shape)
    of_rest = np.einsum("ijr,ir->jr", stacked, first)
    return [np.einsum("ijr,jr->ir", stacked, rest), *_factor_gradients(of_rest, others)]


def _contracted_except(first: Floats, second: Floats, axis: int) -> Floats:
    """Contract two tensors along all axes but one."""
    if axis == first.ndim - 1:
        return first.reshape(-1, first.shape[-1]).T @ second.reshape(-1, second.shape[-1])
    return unfold(first, axis) @ unfold(second, axis).T


def _along(vector: Floats, axis: int, order: int) -> Floats:
    return vector.reshape([-1 if other == axis else 1 for other in range(order)])


def _at_least_tiny(costs: Floats) -> Floats:
    return np.maximum(costs, 1e-12 * costs.max() or 1e-30)
