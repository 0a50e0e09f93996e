"""The missing entries of a tensor, and the penalty that keeps a model's values there sensible.

Least squares on the known entries alone lets a model put anything in a block of holes. So each
hole counts as a lightly weighted observation of a plain guess, the mean of a fibre through it:

    loss² = error² + weight · Σ_holes (model − guess)²

The weight follows the loss from sweep to sweep, so it vanishes where a model is exact.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tnviz._support.properties import cached_property
from tnviz._support.types import Floats, Indices

# The weight of a guess when holes are few and the model does no better than the guesses.
MAX_WEIGHT = 0.3
_MIN_GUESS_ERROR = 1e-14  # squared; below this it is rounding
_MAX_ROUNDS = 200
_SETTLED = 1e-13


@dataclass(frozen=True)
class Holes:
    """The missing entries of a tensor of norm 1, other than its wholly missing slices.

    Attributes:
        known: where the tensor has a value.
        places: the holes' positions in the flattened tensor.
        guesses: one for each place.
        guess_error: the squared relative error that such guesses make on the known entries.
        centred: the modes along which each fibre has an offset for the fit to estimate.
        is_penalised: if not, the guesses are only where a fit starts.
    """

    known: NDArray[np.bool_]
    places: Indices
    guesses: Floats
    guess_error: float
    centred: Sequence[int]
    is_penalised: bool = True

    @classmethod
    def of(
        cls, values: Floats, known: NDArray[np.bool_], places: Indices, centred: Sequence[int]
    ) -> "Holes":
        """Guess each hole. `values` must be 0 wherever they are not known."""
        return cls(known, places, *_guesses(values, known, places), centred)

    def weight(self, loss: float = 1.0) -> float:
        """Give the weight of a guess in the sweep after one that ended at this loss."""
        if not self.is_penalised:
            return 0.0
        # Many holes must not outweigh the few known entries.
        known_share = 1 - len(self.places) / self.known.size
        # A cube, since with a square a precise fit of spectra is still bent towards poor guesses.
        return MAX_WEIGHT * known_share * min(loss / math.sqrt(self.guess_error), 1) ** 3

    def distance(self, filled: Floats) -> float:
        """Sum the squared differences between the guesses and a model's values at the holes."""
        differences = (filled - self.guesses).astype(np.float64, copy=False)
        return float(differences @ differences)

    def pulled(self, filled: Floats, weight: float) -> Floats:
        """Move a model's values towards the guesses. Fitting those lowers the penalised loss."""
        return filled + weight * (self.guesses - filled)

    def without_offsets(self, residual: Floats) -> tuple[Floats, dict[int, Floats]]:
        """Split a residual into its least-squares offsets and the rest, which is 0 at the holes."""
        return without_offsets(residual, self.known, self._counts)

    def centre(self, array: Floats, mode: int, axis: int) -> None:
        """Centre in place an array whose `axis` runs along a mode. Its empty slices stay 0."""
        shape = [1] * array.ndim
        shape[axis] = -1
        has_data = self._has_data[mode].reshape(shape)
        array *= has_data
        array -= has_data * array.sum(axis, keepdims=True) / has_data.sum()

    @cached_property
    def _counts(self) -> dict[int, Indices]:
        return {mode: self.known.sum(mode, keepdims=True) for mode in self.centred}

    @cached_property
    def _has_data(self) -> dict[int, Any]:
        modes = set(range(self.known.ndim))
        return {mode: self.known.any(tuple(modes - {mode})) for mode in self.centred}


def without_offsets(
    values: Floats, known: NDArray[np.bool_], counts: Mapping[int, Indices]
) -> tuple[Floats, dict[int, Floats]]:
    """Centre the known entries across some modes. Give the rest, and each mode's offsets.

    Args:
        counts: for each of those modes, how many known entries each of its fibres has.
    """
    rest = np.where(known, values, 0).astype(np.float64, copy=False)
    offsets: dict[int, Floats] = {mode: np.zeros(count.shape) for mode, count in counts.items()}
    # Where there are holes, centring across one mode slightly undoes that across another.
    for _ in range(_MAX_ROUNDS if len(counts) > 1 else 1):
        largest = 0.0
        for mode, count in counts.items():
            means = rest.sum(mode, keepdims=True) / np.maximum(count, 1)
            np.subtract(rest, means, out=rest, where=known)
            offsets[mode] += means
            largest = max(largest, float(np.abs(means).max()))
        if largest <= _SETTLED * max(np.abs(offset).max() for offset in offsets.values()):
            break
    return rest, offsets


def _guesses(values: Floats, known: NDArray[np.bool_], places: Indices) -> tuple[Floats, float]:
    """Guess each hole by the mean of the most trustworthy fibre through it, or else by 0.

    A fibre is trusted more the better its mode's means predict the data, and the more of it is
    known. Also give the squared relative error to expect of the guesses.
    """
    weights = known.astype(values.dtype)
    guesses = np.zeros(len(places))
    errors = np.ones(len(places))
    trust = np.zeros(len(places))
    for mode, size in enumerate(values.shape):
        sums = _fibre_sums(values, mode)
        counts = _fibre_sums(weights, mode)
        means = sums / np.maximum(counts, 1)
        entries = counts.sum()
        fibres = np.count_nonzero(counts)
        if entries == fibres:
            continue
        fitted_error = max(1 - np.vdot(sums, means), _MIN_GUESS_ERROR)
        # Akaike's final prediction error, since each mean was fitted to its own entries.
        error = fitted_error * (entries + fibres) / (entries - fibres)
        if error >= 1:
            continue
        stride = means.shape[1]
        before = places // stride
        fibre = places + (before // size - before) * stride
        own_trust = (counts / (size * error)).take(fibre)
        is_better = own_trust > trust
        trust = np.maximum(trust, own_trust)
        guesses = np.where(is_better, means.take(fibre), guesses)
        errors = np.where(is_better, error, errors)
    return guesses.astype(values.dtype), float(errors.mean())


def _fibre_sums(tensor: Floats, mode: int) -> Floats:
    """Sum along a mode, giving (positions of the modes before it, positions of those after it)."""
    size = tensor.shape[mode]
    ones = np.ones(size, tensor.dtype)  # a product is several times faster than `sum`
    if mode == tensor.ndim - 1:
        return (tensor.reshape(-1, size) @ ones).astype(np.float64)[:, None]
    before = math.prod(tensor.shape[:mode])
    return (ones @ tensor.reshape(before, size, -1)).astype(np.float64)
