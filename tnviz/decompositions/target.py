"""The checked tensor that every decomposition works on."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from tnviz import checks
from tnviz.checks import Floats, Indices, real_tensor, shape_text, some_of
from tnviz.data.modes import Modes
from tnviz.decompositions.fit import Fit
from tnviz.errors import InputError

_SAFE_NORMS = 1e-10, 1e10
BLOCK = 500_000  # entries
AnyFit = TypeVar("AnyFit", bound=Fit)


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
    modes: Modes

    @classmethod
    def of(
        cls, x: ArrayLike, dtype: DTypeLike | None = None, modes: Modes | None = None
    ) -> "Target":
        values = np.ascontiguousarray(real_tensor(x), dtype)
        modes = modes or Modes.of(x)
        with np.errstate(over="ignore"):
            norm = _norm(values)
        if _SAFE_NORMS[0] < norm < _SAFE_NORMS[1]:  # so no entry is NaN or infinite
            return cls(values / norm, norm, None, modes)

        checks.refuse_infinities("x", values)
        missing = np.isnan(values)
        values = np.where(missing, 0, values)
        largest = float(np.abs(values).max())
        if largest == 0:
            raise InputError("The tensor is all zero or missing, so there is nothing to decompose.")
        values /= largest
        norm = _norm(values)
        values /= norm
        np.putmask(values, missing, values.sum() / (values.size - np.count_nonzero(missing)))
        return cls(values, largest * norm, missing if missing.any() else None, modes)

    def warn_of_empty_slices(self) -> None:
        """Warn of wholly missing slices. The warning points at the caller's caller."""
        if self.missing is None:
            return
        for mode, places in checks.empty_slices(self.missing).items():
            where = f"index {some_of(list(map(str, places)), 50)} of mode {mode} (both from 0)"
            if self.modes.are_labelled:
                where = some_of(list(map(self.modes[mode].slice_name, places)), 50)
            warnings.warn(
                f"x is wholly missing at {where}. With no data for those slices, ignore the fit's "
                f"values there, and those rows of factors[{mode}].",
                stacklevel=3,
            )

    def warn_if_lowered(self, asked: tuple[int, ...], possible: tuple[int, ...], why: str) -> None:
        if possible != asked:
            tensor = f"a {shape_text(self.values.shape)} tensor"
            message = f"ranks {asked} were lowered to {possible} for {tensor}: {why}."
            warnings.warn(message, stacklevel=3)

    def to_fill(self) -> Floats:
        """Give `values`, or a copy whose missing entries `error` may fill."""
        return self.values if self.missing is None else self.values.copy()

    def with_nan(self) -> Floats:
        """Copy `values`, with NaN at each missing entry."""
        return np.where(False if self.missing is None else self.missing, np.nan, self.values)

    def take(self, mode: int, positions: Indices) -> "Target":
        values = self.with_nan().take(positions, mode) * self.scale
        return Target.of(values, modes=self.modes.take(mode, positions))

    def labelled(self, fit: AnyFit) -> AnyFit:
        return replace(fit, labelled_modes=self.modes) if self.modes.are_labelled else fit

    def error(self, model: Floats | Callable[[slice], Floats], fill: Floats | None = None) -> float:
        """Compute the relative error of a model of `values`.

        Args:
            model: an array, or a function that builds a range of its first mode. A large model is
                much faster to build a block at a time than whole.
            fill: gets the model's value at each missing entry.
        """
        step, squares = max(BLOCK * len(self.values) // self.values.size, 1), 0.0
        for start in range(0, len(self.values), step):
            rows = slice(start, start + step)
            block = model(rows) if callable(model) else model[rows]
            residual = self.values[rows] - block
            if self.missing is not None:
                np.putmask(residual, self.missing[rows], 0)
                if fill is not None:
                    np.copyto(fill[rows], block, where=self.missing[rows])
            squares += _norm(residual) ** 2
        return squares**0.5


def _norm(values: Floats) -> float:
    rows = values.reshape(-1, values.shape[-1])  # short sums keep float32 accurate
    return float(np.sqrt(np.vecdot(rows, rows).sum(dtype=np.float64)))
