"""What the app must know to offer a decomposition: its ranks, their cost and their limits."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from tnviz._support.types import Floats
from tnviz.data.tensors import NamedTensor
from tnviz.decompositions.base.fit import Fit

Ranks = tuple[int, ...]
Shape = tuple[int, ...]
MOST_RANK = 128


@dataclass(frozen=True)
class Spectrum:
    """The HOSVD of a tensor at norm 1, with at most `MOST_RANK` singular vectors to a mode."""

    singular_values: tuple[Floats, ...]
    core: Floats
    fingerprint: Hashable


class Method(ABC):
    """A decomposition that the app offers. Each has one instance in `methods.METHODS`.

    Attributes:
        fit: the class of its fits, which has its name, label and colour.
        function: its public function. It takes `callback`, and `ridge` if `has_penalty`.
        keywords: the function's argument for each rank, unless it takes them all as `ranks`.
        is_slow: it takes many sweeps, so a page first shows a `max_iter` of a few.
        remark: what to know when it stands beside other methods.
        why_lowered: tells a user why `possible` lowered their ranks.
    """

    fit: type[Fit]
    function: Callable[..., Fit]
    keywords: tuple[str, ...] = ()
    why_lowered = remark = ""
    has_penalty = is_slow = False

    @abstractmethod
    def rank_names(self, modes: Sequence[str]) -> list[str]: ...

    @abstractmethod
    def limits(self, shape: Shape) -> Ranks:
        """Give the highest value of each rank that keeps a page responsive."""

    @abstractmethod
    def parameters(self, ranks: Sequence[Any], shape: Shape) -> Any:
        """Count the numbers that a fit stores. Each rank may be an array."""

    def arguments(self, ranks: Ranks) -> Mapping[str, object]:
        """Give the ranks as keyword arguments of `function`."""
        return dict(zip(self.keywords, ranks, strict=True)) if self.keywords else {"ranks": ranks}

    def unsupported_reason(self, shape: Shape) -> str:
        """Say why the method cannot fit a tensor of this shape, or nothing if it can."""
        return ""

    def warning(self, tensor: NamedTensor) -> str:
        """Say where this method alone would show numbers that the data do not determine."""
        return ""

    def possible(self, ranks: Ranks, shape: Shape) -> Ranks:
        """Lower ranks that are each within their limit until they are also valid together."""
        return ranks

    def smallest(self, shape: Shape) -> Ranks:
        return (1,) * len(self.limits(shape))

    def best_within(self, x: Floats, budget: int, spectrum: Spectrum) -> Ranks | None:
        """Choose ranks within a budget, or None. By default they are the highest equal ones."""
        limits = self.limits(x.shape)
        tried = (tuple(min(n, most) for most in limits) for n in range(max(limits), 0, -1))
        return next((each for each in tried if self.parameters(each, x.shape) <= budget), None)

    def _best_of(
        self, ranks: Sequence[Floats], energies: Floats, shape: Shape, budget: int
    ) -> Ranks | None:
        """Choose the cheapest of the ranks that keep the most energy within the budget."""
        costs = self.parameters(ranks, shape)
        if costs.min() > budget:
            return None
        enough = energies[costs <= budget].max() - 1e-12
        at = np.where(energies >= enough, costs, np.inf).argmin()
        chosen = tuple(int(np.broadcast_to(each, costs.shape).flat[at]) for each in ranks)
        return self.possible(chosen, shape)


def most_columns(shape: Shape) -> int:
    """Give the highest R × L of a CPD or LL1 that keeps a page responsive."""
    return 256 if math.prod(shape) < 10**6 else 128
