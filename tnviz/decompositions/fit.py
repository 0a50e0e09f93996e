"""What every decomposition takes and returns."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tnviz.checks import Floats, real_array
from tnviz.errors import InputError
from tnviz.networks.network import TensorNetwork


@dataclass(frozen=True, eq=False)
class Fit(ABC):
    """A fitted decomposition.

    Attributes:
        factors: one matrix for each mode.
        error: ||x - fit|| / ||x||, over the entries of x that are not missing.
    """

    factors: tuple[Floats, ...] = field(repr=False)
    error: float

    @property
    def n_parameters(self) -> int:
        """How many numbers the fit stores."""
        return sum(factor.size for factor in self.factors)

    @abstractmethod
    def to_network(self) -> TensorNetwork:
        """The fit as a tensor network."""

    @abstractmethod
    def to_tensor(self) -> Floats:
        """The fit as a dense tensor."""


@dataclass(frozen=True)
class Target:
    """A checked tensor, scaled to norm 1 so that no solver meets overflow or needs a scale.

    Attributes:
        values: the tensor divided by `scale`, with the mean in place of each missing entry.
        missing: where the tensor has NaN, or None if nowhere.
    """

    values: Floats
    scale: float
    missing: NDArray[np.bool_] | None

    @classmethod
    def of(cls, x: ArrayLike) -> "Target":
        tensor = real_array("x", x)
        if tensor.ndim < 2:
            raise InputError(f"x has order {tensor.ndim}, but must have order 2 or more.")
        if infinite := np.count_nonzero(np.isinf(tensor)):
            raise InputError(
                f"x holds {infinite:,} infinite values, but must hold none. "
                "Mark missing entries with NaN."
            )
        missing = np.isnan(tensor)
        values = np.ascontiguousarray(np.where(missing, 0, tensor))
        largest = float(np.abs(values).max())
        if largest == 0:
            raise InputError("x is all zero or missing, but needs at least 1 other entry.")
        values /= largest
        norm = _norm(values)
        values /= norm
        if not missing.any():
            return cls(values, largest * norm, None)
        values[missing] = values[~missing].mean()
        return cls(values, largest * norm, missing)

    def error(self, model: Floats) -> float:
        """The relative error of a model of `values`."""
        residual = self.values - model
        return _norm(residual if self.missing is None else residual[~self.missing])

    def completed(self, model: Floats) -> Floats:
        """`values` with the model's guess for each missing entry."""
        assert self.missing is not None
        return np.where(self.missing, model.astype(self.values.dtype, copy=False), self.values)


def _norm(values: Floats) -> float:
    return float(np.sqrt(np.square(values).sum(dtype=np.float64)))
