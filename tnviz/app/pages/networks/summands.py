"""The summands that the visitor chose, and their sum."""

from collections.abc import Hashable
from dataclasses import dataclass
from itertools import cycle, islice
from typing import TypeVar

from tnviz._support.properties import cached_property
from tnviz.app.runtime.cache import cached
from tnviz.data.dataset import Dataset
from tnviz.data.sampling import varied_sample
from tnviz.experiments.summands import QuickFit, of_image, of_integers
from tnviz.networks.addition import NetworkSum
from tnviz.networks.graph import Graph
from tnviz.networks.network import TensorNetwork

Item = TypeVar("Item")

_of_image = cached(of_image)


@dataclass(frozen=True)
class Summands:
    """Networks on one graph, with one weight each.

    Attributes:
        bonds: each summand's sizes, or the first's alone if the rest are its copies.
        dataset: has the images that they are fitted to. Without it they are filled with integers.
    """

    graph: Graph
    bonds: tuple[tuple[int, ...], ...]
    weights: tuple[float, ...]
    seed: int
    dataset: Dataset | None

    @property
    def fingerprint(self) -> Hashable:
        data = self.dataset.fingerprint if self.dataset else None
        return self.graph, self.bonds, self.weights, self.seed, data

    @cached_property
    def images(self) -> list[int]:
        """Each summand's position in `dataset`."""
        if not self.dataset:
            return []
        drawn = varied_sample(self.dataset.labels, len(self.bonds), self.seed).tolist()
        return _repeated(drawn, len(self.weights))

    @cached_property
    def fits(self) -> list[QuickFit]:
        """The fit of each image that has its own `bonds`."""
        if not self.dataset:
            return []
        pairs = zip(self.images, self.bonds, strict=False)
        return [_of_image(self.dataset, image, self.graph, sizes) for image, sizes in pairs]

    @cached_property
    def sum(self) -> NetworkSum:
        return _sum(self)

    @property
    def distinct(self) -> tuple[TensorNetwork, ...]:
        """The summands, without the copies of the first."""
        return self.sum.summands[: len(self.bonds)]

    def recompressed(self, tol: float) -> TensorNetwork:
        return _recompressed(self, tol)


@cached
def _recompressed(summands: Summands, tol: float) -> TensorNetwork:
    return summands.sum.total.recompress(tol)


@cached
def _sum(summands: Summands) -> NetworkSum:
    if summands.dataset:
        networks = [fit.network for fit in summands.fits]
    else:
        networks = [
            of_integers(summands.graph, sizes, (summands.seed, number))
            for number, sizes in enumerate(summands.bonds)
        ]
    added = _repeated(networks, len(summands.weights))
    return NetworkSum(added, summands.weights, summands.graph.output)


def _repeated(items: list[Item], count: int) -> list[Item]:
    return list(islice(cycle(items), count))
