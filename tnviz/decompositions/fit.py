"""What every decomposition takes and returns."""

import math
import warnings
from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from tnviz import checks
from tnviz.cache import contents
from tnviz.checks import Floats, Indices, real_array, real_tensor, shape_text, some_of
from tnviz.decompositions.linalg import weights_on
from tnviz.errors import InputError
from tnviz.networks.network import TensorNetwork
from tnviz.notebook import HasSummary

_SAFE_NORMS = 1e-10, 1e10


class Diagonal(NamedTuple):
    """The values of a diagonal core. `terms` says which term each value belongs to."""

    values: Floats
    terms: Indices

    @classmethod
    def of(cls, strengths: Floats) -> "Diagonal":
        return cls(strengths, np.arange(len(strengths)))


class Flattened(NamedTuple):
    """A matrix whose `axis` runs through an array of `shape`, row by row.

    Each saved file gets it in the order of its own language, so that a plain reshape undoes it.
    """

    matrix: Floats
    axis: Literal[0, 1]
    shape: tuple[int, ...]

    def in_order(self, order: Literal["C", "F"]) -> Floats:
        places = np.arange(self.matrix.shape[self.axis]).reshape(self.shape).ravel(order)
        return self.matrix if order == "C" else self.matrix.take(places, self.axis)


@dataclass(frozen=True, eq=False, repr=False)
class Fit(ABC, HasSummary):
    """A fitted decomposition.

    Attributes:
        factors: one matrix for each mode.
        error: ||x - fit|| / ||x||, over the entries of x that are not missing.
        name: the method's name in links and saved files. Figures use its `label` and `colour`.
        term_meaning: a sentence that says what one of its terms is.
    """

    factors: tuple[Floats, ...]
    error: float

    name: ClassVar[str]
    label: ClassVar[str]
    colour: ClassVar[str]
    term_meaning: ClassVar[str]

    def __repr__(self) -> str:
        size = f"error {self.error:.3g}, {self.n_parameters:,} parameters"
        return f"<{self.label} of {shape_text(self.shape)}, {self.ranks_text}: {size}>"

    @property
    @abstractmethod
    def ranks(self) -> tuple[int, ...]: ...

    @property
    def model_ranks(self) -> tuple[int, ...]:
        """The ranks as the method's function takes them."""
        return self.ranks

    @property
    def ranks_text(self) -> str:
        return f"rank {ranks[0]}" if len(ranks := self.model_ranks) == 1 else str(ranks)

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(map(len, self.vectors))

    @property
    def arrays(self) -> dict[str, object]:
        """The factors, every other array that the fit holds, and its ranks, named for saving."""
        named: dict[str, object] = {f"factor_{n}": each for n, each in enumerate(self.factors, 1)}
        named |= {key: each for key, each in vars(self).items() if isinstance(each, np.ndarray)}
        named["ranks"] = self.model_ranks
        return {f"{self.name}_{key}": each for key, each in named.items()}

    @cached_property
    def fingerprint(self) -> Hashable:
        return contents((self.arrays, self.error))

    @property
    def diagonal(self) -> Diagonal | None:
        """The core, if it is diagonal. Otherwise the cores are those of `to_network`."""
        return None

    @property
    def cancellation(self) -> float:
        """How many times larger the terms are than their sum. It is 1 if they cannot diverge."""
        return 1.0

    @property
    def n_parameters(self) -> int:
        """How many numbers the fit stores."""
        return sum(factor.size for factor in self.factors)

    @abstractmethod
    def to_network(self) -> TensorNetwork:
        """Convert the fit to a tensor network."""

    @abstractmethod
    def to_tensor(self) -> Floats:
        """Rebuild the dense tensor."""

    def transform(self, x: ArrayLike, *, nonnegative_weights: bool = False) -> Floats:
        """Find least-squares weights for new samples, with all but the last factor held fixed.

        Args:
            x: samples along the last mode, or just one without it. NaN marks a missing entry.
            nonnegative_weights: keep the weights at or above zero.

        Returns:
            A row for each sample, like a row of the last factor; NaN if all of it is missing.
        """
        *leading, last = self.vectors
        bases = self._with([*leading, np.eye(last.shape[1])]).to_tensor()
        samples, shape = real_array("x", x), bases.shape[:-1]
        if shape not in (samples.shape, samples.shape[:-1]):
            raise InputError(
                f"x has shape {shape_text(samples.shape)}, but must be {shape_text(shape)} × n, "
                "for n samples like those of the fit."
            )
        checks.refuse_infinities("x", samples)
        rows = (each.reshape(math.prod(shape), -1).T for each in (bases, samples))
        return weights_on(*rows, nonnegative=nonnegative_weights)

    @property
    def strengths(self) -> Floats:
        """Each term's norm. Any fit is a sum of terms, one for each vector of the last mode."""
        return np.linalg.norm(self.vectors[-1], axis=0)

    @property
    def vectors(self) -> tuple[Floats, ...]:
        """The factors as (size of the mode, columns)."""
        return self.factors

    def term(self, number: int) -> Self:
        """Give the fit with all other terms set to zero. Its `error` is still the whole fit's."""
        *leading, last = self.vectors
        return self._with([*leading, last * np.eye(last.shape[1])[number]])

    def part(self, selection: Sequence[slice]) -> Floats:
        """Compute `to_tensor()[selection]`, without building the rest."""
        cut = [matrix[rows] for matrix, rows in zip(self.vectors, selection, strict=True)]
        return self._with(cut).to_tensor()

    def _with(self, vectors: Sequence[Floats]) -> Self:
        return replace(self, factors=tuple(vectors))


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
    def of(cls, x: ArrayLike, dtype: DTypeLike | None = None) -> "Target":
        values = np.ascontiguousarray(real_tensor(x), dtype)
        with np.errstate(over="ignore"):
            norm = _norm(values)
        if _SAFE_NORMS[0] < norm < _SAFE_NORMS[1]:  # so no entry is NaN or infinite
            return cls(values / norm, norm, None)

        checks.refuse_infinities("x", values)
        missing = np.isnan(values)
        values = np.where(missing, 0, values)
        largest = float(np.abs(values).max())
        if largest == 0:
            raise InputError("The tensor is all zero or missing, so there is nothing to decompose.")
        values /= largest
        norm = _norm(values)
        values /= norm
        values[missing] = values[~missing].mean()
        return cls(values, largest * norm, missing if missing.any() else None)

    def warn_of_empty_slices(self) -> None:
        """Warn of wholly missing slices. The warning points at the caller's caller."""
        if self.missing is None:
            return
        for mode, places in checks.empty_slices(self.missing).items():
            warnings.warn(
                f"x is wholly missing at index {some_of(list(map(str, places)), 50)} of mode "
                f"{mode} (both from 0). With no data for those slices, ignore the fit's values "
                f"there, and those rows of factors[{mode}].",
                stacklevel=3,
            )

    def warn_if_lowered(self, asked: tuple[int, ...], possible: tuple[int, ...], why: str) -> None:
        if possible != asked:
            tensor = f"a {shape_text(self.values.shape)} tensor"
            message = f"ranks {asked} were lowered to {possible} for {tensor}: {why}."
            warnings.warn(message, stacklevel=3)

    def error(self, model: Floats) -> float:
        """Compute the relative error of a model of `values`."""
        residual = self.values - model
        return _norm(residual if self.missing is None else np.where(self.missing, 0, residual))

    def completed(self, model: Floats) -> Floats:
        """Fill each missing entry of `values` with the model's value."""
        assert self.missing is not None
        return np.where(self.missing, model.astype(self.values.dtype, copy=False), self.values)


def _norm(values: Floats) -> float:
    rows = values.reshape(-1, values.shape[-1])  # short sums keep float32 accurate
    return float(np.sqrt(np.vecdot(rows, rows).sum(dtype=np.float64)))
