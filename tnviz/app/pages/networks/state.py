"""The settings of /networks, and the sum that they make."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property

from tnviz.app.runtime.cache import cached
from tnviz.data.dataset import Dataset
from tnviz.data.sampling import varied_sample
from tnviz.decompositions.any_network import QuickFit
from tnviz.experiments.summands import of_image, of_integers
from tnviz.networks.addition import NetworkSum
from tnviz.networks.equations import Equation
from tnviz.networks.network import TensorNetwork


@dataclass(frozen=True)
class NetworkSumSettings:
    """`bonds` has each summand's sizes, or the first's alone if the rest are its copies.

    Without a `dataset`, the summands are filled with integers.
    """

    equation: Equation
    bonds: tuple[tuple[int, ...], ...]
    weights: tuple[float, ...]
    seed: int
    dataset: Dataset | None

    @property
    def fingerprint(self) -> Hashable:
        data = self.dataset and self.dataset.fingerprint
        return self.equation, self.bonds, self.weights, self.seed, data

    @cached_property
    def images(self) -> list[int]:
        """Each summand's position in `dataset`."""
        if not self.dataset:
            return []
        drawn = varied_sample(self.dataset.labels, len(self.bonds), self.seed).tolist()
        return (drawn * len(self.weights))[: len(self.weights)]

    @cached_property
    def fits(self) -> list[QuickFit]:
        """The fit of each image that has its own `bonds`."""
        if not self.dataset:
            return []
        pairs = zip(self.images, self.bonds, strict=False)
        return [of_image(self.dataset, image, self.equation, sizes) for image, sizes in pairs]

    @cached_property
    def sum(self) -> NetworkSum:
        return _sum(self)

    def recompressed(self, tol: float) -> TensorNetwork:
        return _recompressed(self, tol)


@cached
def _recompressed(settings: NetworkSumSettings, tol: float) -> TensorNetwork:
    return settings.sum.total.recompress(tol)


@cached
def _sum(settings: NetworkSumSettings) -> NetworkSum:
    dataset, equation, count = settings.dataset, settings.equation, len(settings.weights)
    summands = [
        settings.fits[at].network if dataset else of_integers(equation, sizes, (settings.seed, at))
        for at, sizes in enumerate(settings.bonds)
    ]
    return NetworkSum((summands * count)[:count], settings.weights, equation.output)
