"""The Tucker decomposition."""

import math
from collections.abc import Callable, Collection, Sequence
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
from tnviz.data.modes import ModeKey
from tnviz.decompositions.base.fit import Fit
from tnviz.decompositions.base.method import (
    MAX_RANK,
    Method,
    Option,
    Ranks,
    Reading,
    Shape,
    Spectrum,
)
from tnviz.decompositions.base.smoothing import smoothed
from tnviz.decompositions.solvers import linalg
from tnviz.decompositions.solvers.als import cpd_model
from tnviz.decompositions.solvers.constraints import Nonnegative, nonnegative_modes
from tnviz.decompositions.solvers.filling import Filling
from tnviz.decompositions.solvers.hole_trial import Callback, fit_with_trial
from tnviz.decompositions.solvers.linalg import (
    column_norms,
    leading_vectors,
    mode_product,
    mode_products,
    unfold,
    unit_columns,
)
from tnviz.decompositions.solvers.nonnegative_tucker import NonnegativeSweeps, TuckerState
from tnviz.decompositions.solvers.penalised.structures import CoreAndFactors, Cores, Structure
from tnviz.decompositions.solvers.target import Target
from tnviz.networks.network import TensorNetwork
from tnviz.networks.topologies import tucker_network

_MAX_FREE_SWEEPS = 50
_FREE_TOL = 1e-3


@dataclass(frozen=True, eq=False, repr=False)
class TuckerFit(Fit):
    """A fitted Tucker decomposition, as `tucker` returns it.

    It also has the attributes and methods of `Fit`.

    Attributes
    ----------
    factors : tuple of array
        A matrix of shape (size of the mode, its rank) for each mode, with the strongest column
        first. It is orthonormal unless it is non-negative. The columns of a non-negative factor
        have norm 1, but are not orthogonal.
    core : array
        The core, which carries the scale.
    ranks : tuple of int
        The shape of the core.

    Examples
    --------
    >>> fit = tnviz.tucker(tnviz.planted_tensor(3), (3, 3, 2))
    >>> fit.core.shape, [factor.shape for factor in fit.factors]
    ((3, 3, 2), [(40, 3), (36, 3), (30, 2)])
    """

    core: Floats

    name = "tucker"
    label = "Tucker"
    colour = palette.GREEN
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
    nonnegative: Nonnegative = False,
    smooth: ModeKey | Sequence[ModeKey] | None = None,
    tol: float = 1e-6,
    max_iter: int = 200,
    callback: Callable[[TuckerFit], object] | None = None,
) -> TuckerFit:
    """Fit a Tucker decomposition: a small core, multiplied by a factor along each mode.

    For order 3, the model is::

        x[i, j, k] ≈ Σ_pqr G[p, q, r] · A[i, p] · B[j, q] · C[k, r]

    It is fitted by higher-order orthogonal iteration (HOOI), which starts from the truncated
    higher-order SVD (HOSVD). A non-negative fit uses hierarchical alternating least squares.

    Parameters
    ----------
    x : array or xarray.DataArray
        A tensor of order 2 or more. NaN marks a missing entry, as in `cpd`.
    ranks : int or sequence of int
        The size of the core along each mode, or one size for all. A rank is at most the size of its
        mode, and at most the product of the other ranks. A larger one is lowered, with a warning.
    nonnegative : bool, str, int or list
        The modes whose factors stay at or above zero, or True for all. If all are non-negative, so
        is the core. The limits are as in `cpd`.
    smooth : str, int or list, optional
        The modes whose loadings should be smooth, as in `cpd`.
    tol : float
        The fit stops when a sweep lowers the relative error by less than this. With `nonnegative`,
        the drop in error is averaged over five sweeps.
    max_iter : int
        The most sweeps to run. A fit that has not converged by then gives a `ConvergenceWarning`.
    callback : callable, optional
        It is called with the start, and then with the fit after each sweep.

    Returns
    -------
    TuckerFit
        The fit, with its `core`.

    Notes
    -----
    Each factor spans the main directions of its mode. The core says how strongly each column
    interacts with the columns of the other modes. A factor can be rotated if the core is rotated
    back, so its columns cannot be read one by one as a CPD's can. Tucker suits compression, and
    data whose CPD fails its checks.

    References
    ----------
    Tucker (1966) for the model, and De Lathauwer, De Moor and Vandewalle (2000) for HOSVD and HOOI.

    Examples
    --------
    >>> fit = tnviz.tucker(tnviz.planted_tensor(3, noise=0.1), 3)
    >>> fit.core.shape, round(fit.error, 2)
    ((3, 3, 3), 0.1)
    """
    target = Target.of(x, np.float64)
    asked = rank_per_mode(ranks, target.values.ndim)
    modes = nonnegative_modes(target, nonnegative)
    tol = non_negative("tol", tol)
    max_iter = whole_number("max_iter", max_iter)
    possible = possible_ranks(asked, target.values.shape)
    why = "a rank is at most its mode's size, and at most the product of the other ranks"
    target.warn_if_lowered(asked, possible, why)
    solve = partial(_solve, ranks=possible, nonnegative=modes, tol=tol, max_iter=max_iter)
    start = partial(cpd_model, rank=max(possible))

    def ordinary_fit(own: Target) -> TuckerFit:
        return fit_with_trial(own, solve, callback if own is target else None, start)

    return smoothed(TuckerMethod(), target, ordinary_fit, smooth, modes, 0).warn_if_stopped_short()


def _solve(
    target: Target,
    callback: Callback[TuckerFit],
    ranks: Ranks,
    nonnegative: Collection[int],
    tol: float,
    max_iter: int,
) -> TuckerFit:
    filling = Filling(target)
    sweeps: _OrthogonalSweeps | NonnegativeSweeps
    if nonnegative:
        sweeps = _nonnegative_sweeps(filling.copy(), ranks, nonnegative)
    else:
        sweeps = _OrthogonalSweeps(_start(filling.tensor, ranks))

    def current_fit(error: float) -> TuckerFit:
        core, factors = sweeps.state
        return target.finished(_standardised(core * target.scale, factors, error, nonnegative))

    errors = []
    losses = [math.inf] * sweeps.patience
    for done in range(max_iter + 1):
        report("Fitting")
        error = math.sqrt(max(sweeps.squared_error, 0))
        loss = error
        # That error is inaccurate near zero, and cannot leave out missing entries.
        if target.holes or error < 1e-2:
            filling.update(partial(_rebuild, sweeps.state))
            error = filling.error
            loss = filling.loss
        if callback:
            callback(current_fit(error))
        errors.append(error)
        converged = losses[-sweeps.patience] - loss < sweeps.patience * tol
        if converged or done == max_iter:
            break
        losses.append(loss)
        sweeps.sweep(filling.tensor, has_changed=target.holes is not None)
    return current_fit(error).after(errors[1:], converged)


class _OrthogonalSweeps:
    """Higher-order orthogonal iteration, on a tensor of norm 1."""

    patience = 1

    def __init__(self, start: TuckerState) -> None:
        self.state = start

    @property
    def squared_error(self) -> float:
        return float(1 - np.vdot(self.state.core, self.state.core))

    def sweep(self, tensor: Floats, has_changed: bool) -> None:
        factors = list(self.state.factors)
        for mode, rank in enumerate(self.state.core.shape):
            later = [factor.T if other > mode else None for other, factor in enumerate(factors)]
            factors[mode] = leading_vectors(unfold(mode_products(tensor, later), mode), rank)
            tensor = mode_product(tensor, factors[mode].T, mode)
        self.state = TuckerState(tensor, factors)


def _nonnegative_sweeps(
    filling: Filling, ranks: Ranks, nonnegative: Collection[int]
) -> NonnegativeSweeps:
    """Start the non-negative solver, after free sweeps have filled any holes.

    Many non-negative bases of one span fit equally well, and the start decides which is found. The
    first guesses for the holes would blur it.
    """
    free = _OrthogonalSweeps(_start(filling.tensor, ranks))
    for _ in range(_MAX_FREE_SWEEPS if filling.holes else 0):
        report("Fitting")
        last_loss = filling.loss
        filling.update(partial(_rebuild, free.state))
        if last_loss - filling.loss < _FREE_TOL * filling.loss:
            break
        free.sweep(filling.tensor, has_changed=True)
    return NonnegativeSweeps(filling.tensor, free.state, nonnegative)


def possible_ranks(ranks: Sequence[int], shape: Sequence[int]) -> tuple[int, ...]:
    """Lower each rank to its mode's size, and to the product of the other ranks."""
    within = [min(rank, size) for rank, size in zip(ranks, shape, strict=True)]
    # At most one rank can exceed the product of the others, so one pass is enough.
    return tuple(min(rank, math.prod(within) // rank) for rank in within)


def _start(tensor: Floats, ranks: Sequence[int]) -> TuckerState:
    """Truncate the HOSVD. A very long mode goes last, on the tensor that the others have shrunk."""
    modes = range(tensor.ndim)
    long_modes = [
        mode for mode, size in enumerate(tensor.shape) if linalg.is_large(size, tensor.size // size)
    ]
    factors = {
        mode: leading_vectors(unfold(tensor, mode), ranks[mode])
        for mode in modes
        if mode not in long_modes
    }
    core = mode_products(tensor, [factors[mode].T if mode in factors else None for mode in modes])
    for mode in long_modes:
        factors[mode] = leading_vectors(unfold(core, mode), ranks[mode])
        core = mode_product(core, factors[mode].T, mode)
    return TuckerState(core, [factors[mode] for mode in modes])


def _rebuild(state: TuckerState, rows: slice) -> Floats:
    first, *others = state.factors
    return mode_products(state.core, [first[rows], *others])


def _standardised(
    core: Floats, factors: Sequence[Floats], error: float, nonnegative: Collection[int]
) -> TuckerFit:
    """Order each mode so that the core's slices fall in norm.

    A free mode is also rotated so that they are orthogonal, and gets fixed signs.
    """
    factors = list(factors)
    if nonnegative:  # whose solver leaves the free factors oblique
        for mode in sorted(set(range(core.ndim)) - set(nonnegative)):
            factors[mode], triangle = np.linalg.qr(factors[mode])
            core = mode_product(core, triangle, mode)
    rotations = []
    for mode, factor in enumerate(factors):
        slices = unfold(core, mode) / (np.abs(core).max() or 1)
        if mode in nonnegative:
            order = np.argsort(-np.vecdot(slices, slices), kind="stable")
            rotations.append(np.eye(len(order))[:, order])
        else:
            rotation = linalg.eigenbasis(slices @ slices.T)[1]
            rotations.append(rotation * linalg.column_signs(factor @ rotation))
    rotated = tuple(map(np.matmul, factors, rotations))
    return TuckerFit(rotated, error, mode_products(core, [rotation.T for rotation in rotations]))


class TuckerMethod(Method):
    fit = TuckerFit
    function = staticmethod(tucker)
    options = frozenset({Option.NONNEGATIVE, Option.SMOOTH})
    why_lowered = "No Tucker rank can exceed the product of the other ranks."
    reading = Reading(
        article="A",
        noun="Tucker fit",
        use=(
            "In a Tucker model, every component can interact with all components of the other "
            "modes. Use Tucker if a CPD fails checks such as core consistency."
        ),
        singular_values="For a mode's Tucker rank, count its singular values before a sharp drop.",
        components=(
            "Each row shows one column of each factor, scaled to norm 1. A row is not a term, "
            "because the core below links every column to all columns of the other modes."
        ),
        scale="Each column has norm 1.",
    )

    def rank_names(self, modes: Sequence[str]) -> list[str]:
        return [f"{capitalised(mode)} rank" for mode in modes]

    def limits(self, shape: Shape) -> Ranks:
        return self.possible((MAX_RANK,) * len(shape), shape)

    def largest(self, shape: Shape) -> Ranks:
        return shape

    def possible(self, ranks: Ranks, shape: Shape) -> Ranks:
        return possible_ranks(ranks, shape)

    def structure(self, ranks: Ranks, order: int, shared: int) -> Structure:
        return CoreAndFactors(ranks)

    def fit_of(
        self, structure: Structure, cores: Cores, error: float, nonnegative: Collection[int]
    ) -> TuckerFit:
        *factors, core = cores
        for mode, factor in enumerate(factors):
            if mode in nonnegative:
                factors[mode] = unit_columns(factor)
                core = mode_product(core, np.diag(column_norms(factor)), mode)
            else:
                factors[mode], triangle = np.linalg.qr(factor)
                core = mode_product(core, triangle, mode)
        return _standardised(core, factors, error, nonnegative)

    def cores_of(self, fit: Fit) -> tuple[Structure, Cores]:
        assert isinstance(fit, TuckerFit)
        return CoreAndFactors(fit.ranks), [*fit.factors, fit.core]

    def nonnegative_cores(self, modes: Collection[int], order: int) -> Collection[int]:
        return [*modes, order] if len(modes) == order else modes

    def parameters(self, ranks: Sequence[Any], shape: Shape) -> Any:
        factors = sum(rank * size for rank, size in zip(ranks, shape, strict=True))
        return math.prod(ranks) + factors

    def best_within(self, x: Floats, budget: int, spectrum: Spectrum) -> Ranks | None:
        """Read from the HOSVD's core how much of the squared norm every choice of ranks keeps."""
        energies = np.square(spectrum.core)
        for mode in range(energies.ndim):
            np.cumsum(energies, axis=mode, out=energies)
        ranks = np.ix_(*(np.arange(1.0, size + 1) for size in energies.shape))
        return self.best_of(ranks, energies, x.shape, budget)
