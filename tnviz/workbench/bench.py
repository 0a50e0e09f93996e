"""A sum with the settings that made it."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property

from tnviz.data.dataset import Dataset
from tnviz.data.sampling import varied_sample
from tnviz.memo import memo
from tnviz.networks.equations import Equation
from tnviz.networks.network import TensorNetwork
from tnviz.workbench.addition import Addition
from tnviz.workbench.summands import of_image, of_integers


@dataclass(frozen=True)
class Bench:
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
    def addition(self) -> Addition:
        summands = [
            of_image(self.dataset, self.images[at], self.equation, sizes)
            if self.dataset
            else of_integers(self.equation, sizes, (self.seed, at))
            for at, sizes in enumerate(self.bonds)
        ]
        count = len(self.weights)
        return Addition(tuple(summands * count)[:count], self.weights, self.equation.output)

    def recompressed(self, tol: float) -> TensorNetwork:
        return _recompressed(self, tol)


@memo(megabytes=50)
def _recompressed(bench: Bench, tol: float) -> TensorNetwork:
    return bench.addition.total.recompress(tol)
