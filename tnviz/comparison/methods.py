"""The decompositions on offer: their ranks, what those cost, and the best within a budget."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from tnviz.checks import Floats
from tnviz.comparison.spectrum import MOST_RANK, Ranks, spectrum, train_energies, tucker_energies
from tnviz.data.tensors import NamedTensor
from tnviz.decompositions.cpd import cpd
from tnviz.decompositions.fit import Fit
from tnviz.decompositions.flattened import flattened_svd
from tnviz.decompositions.ll1 import ll1
from tnviz.decompositions.tensor_train import possible_bonds, tensor_train
from tnviz.decompositions.tucker import possible_ranks, tucker

Shape = tuple[int, ...]
_EXACT = 1e-6


class Method(ABC):
    """`solve(x, ranks, **options)` takes `callback`, and `ridge` if `has_penalty`.

    `term` says what one of its terms is, and `why_lowered` what `possible` does. `call` is
    `solve` on the public API, for a script: a pattern for `str.format(*ranks, ranks=ranks)`.
    """

    label: str
    term: str
    call: str
    why_lowered = ""
    solve: Callable[..., Fit]
    has_penalty = False

    def objection(self, shape: Shape) -> str:
        """Why it does not apply, if it does not."""
        return ""

    @abstractmethod
    def rank_names(self, modes: Sequence[str]) -> list[str]: ...

    @abstractmethod
    def limits(self, shape: Shape) -> Ranks:
        """The highest of each rank that keeps a page responsive."""

    def possible(self, ranks: Ranks, shape: Shape) -> Ranks:
        """Ranks within their limits, lowered until they suit each other."""
        return ranks

    @abstractmethod
    def parameters(self, ranks: Sequence[Any], shape: Shape) -> Any:
        """How many numbers a fit stores. Each rank may be an array."""

    def smallest(self, shape: Shape) -> Ranks:
        return (1,) * len(self.limits(shape))

    def best_within(self, tensor: NamedTensor, budget: int) -> Ranks | None:
        """None if no ranks cost so little. This one serves a method with a single rank."""
        rank = min(budget // self.parameters([1], tensor.shape), *self.limits(tensor.shape))
        return (rank,) if rank else None

    def _best_of(
        self, ranks: Sequence[Floats], energies: Floats, shape: Shape, budget: int
    ) -> Ranks | None:
        """The cheapest choice among those that keep the most within the budget."""
        costs = self.parameters(ranks, shape)
        if costs.min() > budget:
            return None
        enough = energies[costs <= budget].max() - 1e-12
        at = np.where(energies >= enough, costs, np.inf).argmin()
        chosen = tuple(int(np.broadcast_to(each, costs.shape).flat[at]) for each in ranks)
        return self.possible(chosen, shape)


class _CPD(Method):
    label, has_penalty = "CPD", True
    call = "tnviz.cpd(x, rank={0})"
    term = "A term is an outer product of one vector for each mode."
    solve = staticmethod(lambda x, ranks, **options: cpd(x, *ranks, **options))

    def rank_names(self, modes: Sequence[str]) -> list[str]:
        return ["Rank R"]

    def limits(self, shape: Shape) -> Ranks:
        return (min(_most_columns(shape), math.prod(shape) // max(shape)),)

    def parameters(self, ranks: Sequence[Any], shape: Shape) -> Any:
        return ranks[0] * sum(shape)

    def best_within(self, tensor: NamedTensor, budget: int) -> Ranks | None:
        """The highest rank, unless the lowest that the singular values allow is exact."""
        ranks = super().best_within(tensor, budget)
        needed = max(int((each > _EXACT).sum()) for each in spectrum(tensor).singular_values)
        if ranks and needed < ranks[0] and self.solve(tensor.values, [needed]).error < _EXACT:
            return (needed,)
        return ranks


class _LL1(Method):
    label, has_penalty = "LL1", True
    call = "tnviz.ll1(x, terms={0}, rank={1})"
    term = "A term is a matrix of rank L, with a weight for each slice."
    why_lowered = "A higher R × L would keep the page waiting."
    solve = staticmethod(lambda x, ranks, **options: ll1(x, *ranks, **options))

    def objection(self, shape: Shape) -> str:
        return "" if len(shape) == 3 else f"LL1 needs order 3. This tensor has order {len(shape)}."

    def rank_names(self, modes: Sequence[str]) -> list[str]:
        return ["Terms R", "Rank L of each"]

    def limits(self, shape: Shape) -> Ranks:
        return _most_columns(shape) // 2, min(*shape[:2], 48)

    def possible(self, ranks: Ranks, shape: Shape) -> Ranks:
        return min(ranks[0], _most_columns(shape) // ranks[1]), ranks[1]

    def parameters(self, ranks: Sequence[Any], shape: Shape) -> Any:
        return ranks[0] * (ranks[1] * (shape[0] + shape[1]) + shape[2])

    def smallest(self, shape: Shape) -> Ranks:
        return 1, min(*shape[:2], 2)

    def best_within(self, tensor: NamedTensor, budget: int) -> Ranks | None:
        """The winner of short fits. L starts at 2, since L = 1 is the CPD."""
        shape, errors = tensor.shape, {}
        affordable = {}  # for each R, the highest L
        for rank in range(2, self.limits(shape)[1] + 1):
            if terms := budget // self.parameters((1, rank), shape):
                affordable[self.possible((terms, rank), shape)[0]] = rank
        for ranks in affordable.items():
            errors[ranks] = self.solve(tensor.values, ranks, max_iter=10).error
            if min(list(errors.values())[-2:]) > min(errors.values()):
                break  # two in a row did worse
        return min(errors, key=errors.__getitem__, default=None)


class _Tucker(Method):
    label, solve = "Tucker", staticmethod(tucker)
    call = "tnviz.tucker(x, ranks={ranks})"
    term = "A term is all that one vector of the last mode carries."
    why_lowered = "No rank can exceed the product of the others."

    def rank_names(self, modes: Sequence[str]) -> list[str]:
        return [f"{mode.capitalize()} rank" for mode in modes]

    def limits(self, shape: Shape) -> Ranks:
        return self.possible((MOST_RANK,) * len(shape), shape)

    def possible(self, ranks: Ranks, shape: Shape) -> Ranks:
        return possible_ranks(ranks, shape)

    def parameters(self, ranks: Sequence[Any], shape: Shape) -> Any:
        return math.prod(ranks) + sum(r * size for r, size in zip(ranks, shape, strict=True))

    def best_within(self, tensor: NamedTensor, budget: int) -> Ranks | None:
        return self._best_of(*tucker_energies(tensor), tensor.shape, budget)


class _Train(Method):
    label, solve = "Tensor train", staticmethod(tensor_train)
    call = "tnviz.tensor_train(x, ranks={ranks})"
    term = "A term is all that one strand of the last bond carries."
    why_lowered = "No bond can exceed its neighbour times the size of the mode between them."

    def rank_names(self, modes: Sequence[str]) -> list[str]:
        return [f"Bond after {mode}" for mode in modes[:-1]]

    def limits(self, shape: Shape) -> Ranks:
        return self.possible((MOST_RANK,) * (len(shape) - 1), shape)

    def possible(self, ranks: Ranks, shape: Shape) -> Ranks:
        return possible_bonds(ranks, shape)

    def parameters(self, ranks: Sequence[Any], shape: Shape) -> Any:
        return sum(a * size * b for a, size, b in zip([1, *ranks], shape, [*ranks, 1], strict=True))

    def best_within(self, tensor: NamedTensor, budget: int) -> Ranks | None:
        return self._best_of(*train_energies(tensor), tensor.shape, budget)


class _SVD(Method):
    label = "Flat SVD"
    call = "tnviz.tensor_train(x.reshape(-1, x.shape[-1]), ranks={ranks})"
    term = "A term is a whole slice, free of any structure, with a weight for each slice."
    solve = staticmethod(lambda x, ranks, **options: flattened_svd(x, *ranks, **options))

    def rank_names(self, modes: Sequence[str]) -> list[str]:
        return ["Rank"]

    def limits(self, shape: Shape) -> Ranks:
        return (min(math.prod(shape[:-1]), shape[-1], MOST_RANK),)

    def parameters(self, ranks: Sequence[Any], shape: Shape) -> Any:
        return ranks[0] * (math.prod(shape[:-1]) + shape[-1])


def _most_columns(shape: Shape) -> int:
    return 256 if math.prod(shape) < 10**6 else 128


METHODS: dict[str, Method] = {
    "cpd": _CPD(),
    "ll1": _LL1(),
    "tucker": _Tucker(),
    "tt": _Train(),
    "svd": _SVD(),
}
