"""The checked tensor that every decomposition works on."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from tnviz._support import validation
from tnviz._support.errors import InputError
from tnviz._support.types import Floats, Indices
from tnviz._support.validation import real_tensor
from tnviz._support.wording import shape_text, some_of
from tnviz.data.centring import centred_modes, leaves_offsets
from tnviz.data.modes import Modes
from tnviz.decompositions.base.fit import Fit
from tnviz.decompositions.solvers.holes import Holes

_SAFE_NORMS = 1e-10, 1e10
BLOCK = 500_000  # entries
AnyFit = TypeVar("AnyFit", bound=Fit)


@dataclass(frozen=True)
class Target:
    """A checked tensor, scaled to norm 1 so that no solver meets overflow or needs a scale.

    Attributes:
        values: the tensor divided by `scale`. A hole has its guess. A wholly missing slice has
            zeros, which every solver fits exactly, so that it has no effect on the rest.
        missing: where the tensor has NaN, or None if nowhere.
        empty_slices: the positions of the wholly missing slices, for each mode that has any.
        holes: the other missing entries, or None if there are none.
    """

    values: Floats
    scale: float
    missing: NDArray[np.bool_] | None
    modes: Modes
    empty_slices: Mapping[int, list[int]] = field(default_factory=dict)
    holes: Holes | None = None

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

        validation.refuse_infinities("x", values)
        missing = np.isnan(values)
        values = np.where(missing, 0, values)
        largest = float(np.abs(values).max())
        if largest == 0:
            raise InputError("The tensor is all zero or missing, so there is nothing to decompose.")
        values /= largest
        norm = _norm(values)
        values /= norm
        if not missing.any():
            return cls(values, largest * norm, None, modes)

        empty_slices = validation.empty_slices(missing)
        places = _places_of_holes(missing, empty_slices)
        if not len(places):
            return cls(values, largest * norm, missing, modes, empty_slices)
        known = ~missing
        # Plain arrays and saved files carry no record of their centring.
        modes = modes.with_offsets(
            [number for number in centred_modes(values) if leaves_offsets(known, number)]
        )
        centred = [number for number, mode in enumerate(modes) if mode.has_offsets]
        holes = Holes.of(values, known, places, centred)
        values.put(places, holes.guesses)
        return cls(values, largest * norm, missing, modes, empty_slices, holes)

    def warn_of_empty_slices(self, depth: int = 3) -> None:
        """Warn of wholly missing slices. By default the warning points at the caller's caller."""
        for mode, places in self.empty_slices.items():
            where = (
                f"index {some_of(list(map(str, places)), 50)} of mode {mode} (both counted from 0)"
            )
            if self.modes.are_labelled:
                where = some_of(list(map(self.modes[mode].slice_name, places)), 50)
            warnings.warn(
                f"x is wholly missing at {where}. Those slices have no effect on the fit, and "
                "their scores, loadings and fitted values are NaN.",
                stacklevel=depth,
            )

    def warn_if_lowered(self, asked: tuple[int, ...], possible: tuple[int, ...], why: str) -> None:
        if possible != asked:
            tensor = f"a {shape_text(self.values.shape)} tensor"
            message = f"ranks {asked} were lowered to {possible} for {tensor}: {why}."
            warnings.warn(message, stacklevel=3)

    def with_nan(self) -> Floats:
        """Copy `values`, with NaN at each missing entry."""
        return np.where(False if self.missing is None else self.missing, np.nan, self.values)

    def take(self, mode: int, positions: Indices) -> "Target":
        """Keep the slices at these positions of a mode."""
        values = self.with_nan().take(positions, mode) * self.scale
        return Target.of(values, modes=self.modes.take(mode, positions))

    def transposed(self, order: Sequence[int]) -> "Target":
        """Put the modes in this order."""
        if list(order) == sorted(order):
            return self
        values = self.with_nan().transpose(order) * self.scale
        return Target.of(values, modes=Modes(self.modes[mode] for mode in order))

    def labelled(self, fit: AnyFit) -> AnyFit:
        """Give a fit the tensor's labels, if it has any, and the mark of its preparation."""
        fit = replace(fit, preparation=self.modes.preparation)
        return replace(fit, labelled_modes=self.modes) if self.modes.are_labelled else fit

    def finished(self, fit: AnyFit) -> AnyFit:
        """Give a fit of the tensor its labels, its offsets, and NaN for slices without data."""
        offsets = {}
        if self.holes and self.holes.centred:
            _, scaled = self.holes.without_offsets(self.values - fit.to_tensor() / self.scale)
            offsets = {mode: offset * self.scale for mode, offset in scaled.items()}
        fit = fit.without_slices(self.empty_slices)
        return self.labelled(replace(fit, offsets=offsets))

    def error_with_offsets(self, model: Callable[[slice], Floats]) -> float:
        """Compute the `error` of a model together with the offsets that suit it best, if any."""
        if not (self.holes and self.holes.centred):
            return self.error(model)
        return _norm(self.holes.without_offsets(self.values - model(slice(None)))[0])

    def error(self, model: Floats | Callable[[slice], Floats], fill: Floats | None = None) -> float:
        """Compute the relative error of a model of `values`.

        Args:
            model: an array, or a function that builds a range of its first mode. A large model is
                much faster to build a block at a time than whole.
            fill: gets the model's value at each missing entry.
        """
        step = max(BLOCK * len(self.values) // self.values.size, 1)
        squares = 0.0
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


def _places_of_holes(missing: NDArray[np.bool_], empty_slices: Mapping[int, list[int]]) -> Indices:
    is_hole = missing.copy() if empty_slices else missing
    for mode, positions in empty_slices.items():
        np.moveaxis(is_hole, mode, 0)[positions] = False
    return np.flatnonzero(is_hole)


def _norm(values: Floats) -> float:
    rows = values.reshape(-1, values.shape[-1])  # short sums keep float32 accurate
    return float(np.sqrt(np.vecdot(rows, rows).sum(dtype=np.float64)))
