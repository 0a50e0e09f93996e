"""The fit of a chain of cores, which a train and a ring both are."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Self

from tnviz._support.types import Floats
from tnviz.decompositions.base.fit import Fit
from tnviz.decompositions.solvers.linalg import unfold


class CoresFit(Fit):
    """A fit whose `factors[n]` is a core of (bond before, size of mode n, bond after)."""

    @property
    def vectors(self) -> tuple[Floats, ...]:
        return tuple(unfold(core, 1) for core in self.factors)

    def _with(self, vectors: Sequence[Floats]) -> Self:
        cores = [
            matrix.reshape(len(matrix), len(core), -1).swapaxes(0, 1)
            for matrix, core in zip(vectors, self.factors, strict=True)
        ]
        return replace(self, factors=tuple(cores))
