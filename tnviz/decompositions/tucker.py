"""The Tucker decomposition."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tnviz._support import palette
from tnviz._support.imports import late_import
from tnviz._support.progress import report
from tnviz._support.types import Floats
from tnviz._support.validation import non_negative, rank_per_mode, whole_number
from tnviz._support.wording import capitalised
from tnviz.decompositions.base.fit import Fit
from tnviz.decompositions.base.method import MAX_RANK, Method, Ranks, Shape, Spectrum
from tnviz.decompositions.solvers import linalg
from tnviz.decompositions.solvers.als import cpd_model
from tnviz.decompositions.solvers.filling import Filling
from tnviz.decompositions.solvers.hole_trial import Callback, fit_with_trial
from tnviz.decompositions.solvers.linalg import leading_vectors, mode_product, mode_products, unfold
from tnviz.decompositions.solvers.target import Target
from tnviz.networks.network import TensorNetwork
from tnviz.networks.topologies import tucker_network


@dataclass(frozen=True, eq=False, repr=False)
class TuckerFit(Fit):
    """A Tucker fit. `factors[n]` is (size of mode n, ranks[n]), orthonormal, strongest first."""

    core: Floats

    name, label, colour = "tucker", "Tucker", palette.GREEN
    term_meaning = "Term r is the part of the fit that uses vector r of the last mode."

    @property
    def ranks(self) -> tuple[int, ...]:
        return self.core.shape

    @property
    def n_parameters(self) -> int:
        return super().n_parameters + self.core.size

    def _tensorly(self) -> Any:
        parts = self.core.copy(), [factor.copy() for factor in self.factors]
        return late_import("tensorly.tucker_tensor").TuckerTensor(parts)

    def _network(self) -> TensorNetwork:
        return tucker_network(self.core, self.factors)

    def _rebuild(self) -> Floats:
        return mode_products(self.core, self.factors)


def tucker(
    x: ArrayLike,
    ranks: int | Sequence[int],
    *,
    tol: float = 1e-6,
    max_iter: int = 200,
    callback: Callable[[TuckerFit], object] | None = None,
) -> TuckerFit:
    """Fit x ≈ G ×₁ A ×₂ B ×₃ C ... by higher-order orthogonal iteration.

    Args:
        x: a tensor of order 2 or more. NaN marks a missing entry.
        ranks: the size of the core along each mode, or one size for all. A rank can exceed neither
            its mode's size nor the product of the others; one that does is lowered, with a warning.
        tol: stop when a sweep changes the relative error by less than this.
        max_iter: stop after this many sweeps at the latest, with a `ConvergenceWarning`.
        callback: gets the start, which is the truncated HOSVD, and the fit after each sweep.
    """
    target = Target.of(x, np.float64)
    target.warn_of_empty_slices()
    asked = rank_per_mode(ranks, target.values.ndim)
    tol, max_iter = non_negative("tol", tol), whole_number("max_iter", max_iter)
    possible = possible_ranks(asked, target.values.shape)
    why = "a rank can exceed neither its mode's size nor the product of the other ranks"
    target.warn_if_lowered(asked, possible, why)
    solve = partial(_solve, ranks=possible, tol=tol, max_iter=max_iter)
    fit = fit_with_trial(target, solve, callback, partial(cpd_model, rank=max(possible)))
    return fit.warn_if_stopped_short()


def _solve(
    target: Target, callback: Callback[TuckerFit], ranks: Ranks, tol: float, max_iter: int
) -> TuckerFit:
    filling = Filling(target)
    tensor = filling.tensor
    core, factors = _start(tensor, ranks)
    errors, last_loss = [], math.inf
    for sweeps in range(max_iter + 1):
        report("Fitting")
        loss = error = math.sqrt(max(1 - np.vdot(core, core), 0))
        # That formula is inaccurate near zero, and cannot leave out missing entries.
        if target.holes or error < 1e-2:
            filling.update(partial(_rebuild, core, factors))
            error, loss = filling.error, filling.loss
        if callback:
            callback(target.finished(_standardised(core * target.scale, factors, error)))
        errors.append(error)
        converged = last_loss - loss < tol
        if converged or sweeps == max_iter:
            break
        last_loss = loss
        core = _sweep(tensor, factors)
    fit = target.finished(_standardised(core * target.scale, factors, error))
    return fit.after(errors[1:], converged)


def possible_ranks(ranks: Sequence[int], shape: Sequence[int]) -> tuple[int, ...]:
    """Lower each rank to its mode's size, and to the product of the other ranks."""
    within = [min(rank, size) for rank, size in zip(ranks, shape, strict=True)]
    # At most one rank can exceed the product of the others, so one pass is enough.
    return tuple(min(rank, math.prod(within) // rank) for rank in within)


def _start(tensor: Floats, ranks: Sequence[int]) -> tuple[Floats, list[Floats]]:
    """Truncate the HOSVD. A very long mode goes last, on the tensor that the others have shrunk."""
    modes = range(tensor.ndim)
    long = [m for m in modes if linalg.is_large(tensor.shape[m], tensor.size // tensor.shape[m])]
    factors = {m: leading_vectors(unfold(tensor, m), ranks[m]) for m in modes if m not in long}
    core = mode_products(tensor, [factors[m].T if m in factors else None for m in modes])
    for mode in long:
        factors[mode] = leading_vectors(unfold(core, mode), ranks[mode])
        core = mode_product(core, factors[mode].T, mode)
    return core, [factors[mode] for mode in modes]


def _rebuild(core: Floats, factors: Sequence[Floats], rows: slice) -> Floats:
    return mode_products(core, [factors[0][rows], *factors[1:]])


def _sweep(tensor: Floats, factors: list[Floats]) -> Floats:
    """Update each factor in place, and give the new core."""
    for mode, factor in enumerate(factors):
        later = [other.T if at > mode else None for at, other in enumerate(factors)]
        factors[mode] = leading_vectors(unfold(mode_products(tensor, later), mode), factor.shape[1])
        tensor = mode_product(tensor, factors[mode].T, mode)
    return tensor


def _standardised(core: Floats, factors: Sequence[Floats], error: float) -> TuckerFit:
    """Rotate each mode so that the core's slices are orthogonal and fall in norm; fix the signs."""
    rotations = []
    for mode, factor in enumerate(factors):
        slices = unfold(core, mode) / (np.abs(core).max() or 1)
        rotation = linalg.eigenbasis(slices @ slices.T)[1]
        rotations.append(rotation * linalg.column_signs(factor @ rotation))
    rotated = tuple(map(np.matmul, factors, rotations))
    return TuckerFit(rotated, error, mode_products(core, [rotation.T for rotation in rotations]))


class TuckerMethod(Method):
    fit, function = TuckerFit, staticmethod(tucker)
    why_lowered = "No rank can exceed the product of the others."

    def rank_names(self, modes: Sequence[str]) -> list[str]:
        return [f"{capitalised(mode)} rank" for mode in modes]

    def limits(self, shape: Shape) -> Ranks:
        return self.possible((MAX_RANK,) * len(shape), shape)

    def possible(self, ranks: Ranks, shape: Shape) -> Ranks:
        return possible_ranks(ranks, shape)

    def parameters(self, ranks: Sequence[Any], shape: Shape) -> Any:
        return math.prod(ranks) + sum(r * size for r, size in zip(ranks, shape, strict=True))

    def best_within(self, x: Floats, budget: int, spectrum: Spectrum) -> Ranks | None:
        """Read from the HOSVD's core how much of the squared norm every choice of ranks keeps."""
        energies = np.square(spectrum.core)
        for mode in range(energies.ndim):
            np.cumsum(energies, axis=mode, out=energies)
        ranks = np.ix_(*(np.arange(1.0, size + 1) for size in energies.shape))
        return self.best_of(ranks, energies, x.shape, budget)
