"""The squared error on the known entries, plus a penalty on the size and roughness of each core.

    ‖x − model‖² + λ · Σ over the cores of ⟨G, G ×ₙ Kₙ⟩,    Kₙ ∝ (I + reach² · Lₙ)²

Lₙ is the Laplacian of a smooth mode. Along a picture's colours, K weighs differences between the
channels. Along any other axis it is the identity.
"""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tnviz._support.axes import other_modes
from tnviz._support.types import Floats
from tnviz.data.slice_scaling import SliceScaling, slice_means
from tnviz.decompositions.solvers.holes import without_offsets
from tnviz.decompositions.solvers.linalg import mode_product
from tnviz.decompositions.solvers.penalised.held_out import empty_slices
from tnviz.decompositions.solvers.penalised.roughness import Roughness
from tnviz.decompositions.solvers.penalised.structures import Cores, Structure

_DAMPING = 8  # times the precision, as a share of the largest curvature
_HIGH_LEVEL = 100  # in units of the spread. Above it, single precision would lose the detail.


class Penalty(NamedTuple):
    """The penalty that keeps a fit's factors small and smooth.

    Attributes
    ----------
    strength : float
        The weight of the penalty. A strength of about 1 removes terms that pure noise could
        produce, if that noise had the same spread as the data.
    reach : float
        The distance along a smooth mode over which values are expected to agree. Its unit is the
        median step between that mode's labels.
    chroma : float
        For a colour picture, the penalty on differences between the channels, as a multiple of the
        penalty on brightness.

    Examples
    --------
    >>> damaged = tnviz.hide(tnviz.load_bundled("mixtures"), 0.5)
    >>> penalty = tnviz.Penalty(strength=0.01, reach=2)
    >>> tnviz.complete(damaged, "cpd", 3, smooth="emission", penalty=penalty).penalty.reach
    2.0
    """

    strength: float
    reach: float = 0.0
    chroma: float = 1.0


class Data:
    """A tensor's known entries, in units of their spread, and if possible in single precision.

    Args:
        values: with NaN in the holes.
        colours: the mode of a picture's three channels.
        centred: the modes along which each fibre has an offset of its own.
        unit: what counts as 1, if that is not their spread.
        scaling: standardises the values, whose unit is then 1. Each of its slices has an offset of
            its own.
    """

    def __init__(
        self,
        values: Floats,
        roughness: Mapping[int, Roughness],
        colours: int | None,
        centred: Sequence[int] = (),
        unit: float = 0.0,
        scaling: SliceScaling | None = None,
    ) -> None:
        self._scaling = scaling
        if scaling:
            self._unscaled_norm = math.sqrt(np.nansum(np.square(values)))
            values = scaling.standardised(values)
            unit = 1.0
        self.known: NDArray[np.bool_] = ~np.isnan(values)
        entries = values[self.known].astype(np.float64)
        largest = np.abs(entries).max() or 1
        self.unit = unit or float(largest * ((entries / largest).std() or 1))
        self.dtype: Any = np.float32 if largest < _HIGH_LEVEL * self.unit else np.float64
        self.values: Floats = np.where(self.known, values / self.unit, 0).astype(self.dtype)
        self.weights: Floats = self.known.astype(self.dtype)
        self.share = len(entries) / values.size
        self.squared_norm = float(np.square(entries / self.unit).sum())
        self.roughness = roughness
        self.colours = colours
        self.is_empty = {mode: empty_slices(~self.known, mode) for mode in roughness}
        self._counts = {mode: self.known.sum(mode, keepdims=True) for mode in centred}

    def residual(self, model: Floats) -> Floats:
        """Give the model minus the data, with 0 in the holes. It takes the model's memory."""
        model -= self.values
        model *= self.weights
        # The offsets of fibres include those of slices.
        if self._counts:
            return without_offsets(model, self.known, self._counts)[0].astype(self.dtype)
        if self._scaling:
            others = other_modes(model, self._scaling.mode)
            counts = np.maximum(self.weights.sum(others, keepdims=True), 1)
            model -= self.weights * (model.sum(others, keepdims=True) / counts)
        return model

    def relative_error(self, residual: Floats, squared_error: float) -> float:
        """Give the error on the known entries, relative to the values before any scaling."""
        if not self._scaling:
            return math.sqrt(squared_error / (self.squared_norm or 1))
        unscaled = residual * self._scaling.spreads
        return math.sqrt(_inner(unscaled, unscaled)) / (self._unscaled_norm or 1)

    def offsets(self, model: Floats) -> Floats | float:
        """Give what the offsets add to a model."""
        if self._counts:
            return sum(without_offsets(self.values - model, self.known, self._counts)[1].values())
        if self._scaling:
            missed = np.where(self.known, self.values - model, np.nan)
            return slice_means(missed, self._scaling.mode)
        return 0.0


class Objective:
    """Half that sum, with its gradient and an approximate inverse of its curvature.

    Args:
        nonnegative: the numbers of the cores that are kept at or above zero.
    """

    def __init__(
        self,
        data: Data,
        structure: Structure,
        cores: Cores,
        penalty: Penalty,
        nonnegative: Collection[int] = (),
    ) -> None:
        self.data = data
        self.structure = structure
        self.nonnegative = nonnegative
        # The size of the strongest term in noise of variance 1, if so many entries are known.
        noise = math.sqrt(sum(data.values.shape) / data.share)
        self.weight = penalty.strength * data.share * noise ** (2 - 2 / len(cores))
        spectra = {mode: _spectrum(own, penalty.reach) for mode, own in data.roughness.items()}
        if data.colours is not None:
            spectra[data.colours] = _colour_spectrum(penalty.chroma)
        spectra = {
            mode: (values.astype(data.dtype), vectors.astype(data.dtype))
            for mode, (values, vectors) in spectra.items()
        }
        self._smooth = [
            {axis: spectra[mode] for axis, mode in modes.items() if mode in spectra}
            for modes in structure.modes(cores)
        ]
        self._spectra = [
            _outer(own, core.ndim).astype(data.dtype)
            for own, core in zip(self._smooth, cores, strict=True)
        ]

    def __call__(self, cores: Cores) -> tuple[float, float, Cores]:
        """Give the objective, the relative error on the known entries, and the gradients."""
        model, gradients_of = self.structure.product(cores)
        residual = self.data.residual(model)
        squared_error = _inner(residual, residual)
        rotated = self._rotated(cores)
        weighted = list(map(np.multiply, rotated, self._spectra))
        loss = (squared_error + self.weight * sum(map(_inner, rotated, weighted))) / 2
        pulls = self._rotated(weighted, back=True)
        pairs = zip(gradients_of(residual), pulls, strict=True)
        gradients = [gradient + self.weight * pull for gradient, pull in pairs]
        return loss, self.data.relative_error(residual, squared_error), gradients

    def balanced(self, cores: Cores) -> Cores:
        def costs(cores: Cores) -> Cores:
            pairs = zip(self._rotated(cores), self._spectra, strict=True)
            return [np.square(core) * spectrum for core, spectrum in pairs]

        exact: Cores = [core.astype(np.float64) for core in cores]
        return [core.astype(self.data.dtype) for core in self.structure.balanced(exact, costs)]

    def with_empty_slices_filled(self, cores: Cores) -> Cores:
        """Interpolate the rows of wholly missing slices, with the least curvature.

        No entry holds those rows in place, so the penalty on size would pull them to zero.
        """
        filled = list(cores)
        for number, modes in enumerate(self.structure.modes(cores)):
            for axis, mode in modes.items():
                is_empty = self.data.is_empty.get(mode)
                if is_empty is None or not is_empty.any():
                    continue
                values, vectors = self.data.roughness[mode]
                root = (vectors * values).T
                rows = np.moveaxis(filled[number], axis, 0).copy()
                weights = np.linalg.lstsq(root[:, is_empty], -root[:, ~is_empty])[0]
                best = np.tensordot(weights, rows[~is_empty], 1)
                rows[is_empty] = best.clip(0) if number in self.nonnegative else best
                filled[number] = np.moveaxis(rows, 0, axis)
        return filled

    def preconditioner(self, cores: Cores) -> Callable[[Cores], Cores]:
        """Invert each core's own curvature, as it would be if the holes were spread evenly.

        The error's part is diagonal in the eigenvectors of the bonds' Gram matrices, and the
        penalty's in those of the Laplacians.
        """
        damping = _DAMPING * float(np.finfo(self.data.dtype).eps)
        solvers = []
        for core, grams, smooth in zip(
            cores, self.structure.grams(cores), self._smooth, strict=True
        ):
            bonds = {axis: _eigenpairs(gram) for axis, gram in grams.items()}
            of_error = self.data.share * _outer(bonds, core.ndim)
            curvature = of_error + self.weight * _outer(smooth, core.ndim)
            curvature = curvature + (damping * of_error.max() or 1e-20)
            rotations = {axis: vectors for axis, (_, vectors) in (bonds | smooth).items()}
            solvers.append((rotations, (1 / curvature).astype(self.data.dtype)))

        def solve(gradients: Cores) -> Cores:
            steps = []
            for step, (rotations, inverse) in zip(gradients, solvers, strict=True):
                for axis, vectors in rotations.items():
                    step = mode_product(step, vectors.T, axis)
                step = step * inverse
                for axis, vectors in rotations.items():
                    step = mode_product(step, vectors, axis)
                steps.append(step)
            return steps

        return solve

    def _rotated(self, cores: Cores, *, back: bool = False) -> Cores:
        """Write each core's smooth axes in the eigenvectors of K, or write them back.

        K itself has too wide a range for single precision.
        """
        rotated = []
        for core, smooth in zip(cores, self._smooth, strict=True):
            for axis, (_, vectors) in smooth.items():
                core = mode_product(core, vectors if back else vectors.T, axis)
            rotated.append(core)
        return rotated


def _spectrum(roughness: Roughness, reach: float) -> tuple[Floats, Floats]:
    """Give K's eigenvalues and eigenvectors. Its scale lets a strength suit any reach."""
    values = np.square(1 + reach**2 * roughness.values)
    values *= np.mean(1 / values)
    return values, roughness.vectors


def _colour_spectrum(chroma: float) -> tuple[Floats, Floats]:
    """Give the same for the three channels: brightness, and then two differences."""
    values = np.array([1, chroma, chroma], float).clip(1e-3)
    vectors = np.array([[1, 1, 1], [1, 0, -2], [1, -1, 1]]) / np.sqrt([3, 2, 6])
    return values * np.mean(1 / values), vectors


def _eigenpairs(gram: Floats) -> tuple[Floats, Floats]:
    values, vectors = np.linalg.eigh(gram)
    return np.maximum(values, 0), vectors


def _outer(spectra: Mapping[int, tuple[Floats, Floats]], order: int) -> Floats:
    """Multiply the eigenvalues of some axes, in a shape that broadcasts over the core."""
    product = np.ones((1,) * order)
    for axis, (values, _) in spectra.items():
        product = product * values.reshape([-1 if other == axis else 1 for other in range(order)])
    return product


def _inner(first: Floats, second: Floats) -> float:
    """Sum the products in short runs, which keeps single precision accurate."""
    rows = len(first)
    return float(np.vecdot(first.reshape(rows, -1), second.reshape(rows, -1)).sum(dtype=np.float64))
