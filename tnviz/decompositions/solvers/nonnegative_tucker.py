"""The Tucker model with non-negative factors, by hierarchical ALS with extrapolation.

The core is non-negative too if every factor is. A sweep passes over the tensor twice, like one of
orthogonal iteration, and does the rest on small Gram matrices.
"""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tnviz._support.types import Floats
from tnviz.decompositions.solvers.als_sweep import hals
from tnviz.decompositions.solvers.linalg import (
    mode_product,
    mode_products,
    nonnegative_basis,
    unfold,
)
from tnviz.decompositions.solvers.sweeping import PATIENCE, extrapolated_sweeps

_HALS_PASSES = 10
_CORE_STEPS = 30
_DAMPING = 1e-12  # towards the last value, which handles a singular Gram matrix


class TuckerState(NamedTuple):
    """A core and its factors, whose columns have norm 1."""

    core: Floats
    factors: list[Floats]


@dataclass
class _Scored:
    """A state with its squared error, which changes when the tensor's holes are filled anew."""

    state: TuckerState
    loss: float


class NonnegativeSweeps:
    """Improves a state sweep by sweep, each from a point extrapolated from the last two."""

    # How many sweeps to judge convergence by, since one that nearly overshoots gains little.
    patience = PATIENCE

    def __init__(self, tensor: Floats, hosvd: TuckerState, nonnegative: Collection[int]) -> None:
        """Start from a truncated HOSVD, in bases that are as nearly non-negative as can be."""
        self.nonnegative = nonnegative
        self.is_core_nonnegative = len(nonnegative) == tensor.ndim
        factors = [
            _with_unit_columns(nonnegative_basis(factor))[0] if mode in nonnegative else factor
            for mode, factor in enumerate(hosvd.factors)
        ]
        core = mode_products(tensor, [np.linalg.pinv(factor) for factor in factors])
        start = self._feasible(TuckerState(core, factors))
        self._tensor = tensor
        first = _Scored(start, _squared_error(tensor, start))
        self._sweeps = extrapolated_sweeps(
            first, lambda last: self._updated(last.state), self._updated_ahead
        )
        self._last = next(self._sweeps)

    @property
    def state(self) -> TuckerState:
        return self._last.state

    @property
    def squared_error(self) -> float:
        return self._last.loss

    def sweep(self, tensor: Floats, has_changed: bool) -> None:
        """Lower the error on a tensor, which `has_changed` if its holes were filled anew."""
        self._tensor = tensor
        if has_changed:
            self._last.loss = _squared_error(tensor, self.state)
        self._last = next(self._sweeps)

    def _updated_ahead(self, last: _Scored, previous: _Scored, step: float) -> _Scored:
        def ahead(now: Floats, before: Floats) -> Floats:
            return now + step * (now - before)

        core = ahead(last.state.core, previous.state.core)
        factors = list(map(ahead, last.state.factors, previous.state.factors))
        return self._updated(self._feasible(TuckerState(core, factors)))

    def _feasible(self, state: TuckerState) -> TuckerState:
        factors = [
            np.maximum(factor, 0) if mode in self.nonnegative else factor
            for mode, factor in enumerate(state.factors)
        ]
        core = np.maximum(state.core, 0) if self.is_core_nonnegative else state.core
        return TuckerState(core, factors)

    def _updated(self, state: TuckerState) -> _Scored:
        """Update each factor and then the core."""
        tensor = self._tensor
        core = state.core
        factors = list(state.factors)
        grams = [factor.T @ factor for factor in factors]
        projected = tensor  # on the factors that are updated so far
        for mode in range(tensor.ndim):
            later = [factor.T if other > mode else None for other, factor in enumerate(factors)]
            others = [None if other == mode else gram for other, gram in enumerate(grams)]
            slices = unfold(core, mode)
            rhs = slices @ unfold(mode_products(projected, later), mode).T
            gram = slices @ unfold(mode_products(core, others), mode).T
            if mode in self.nonnegative:
                transposed = hals(gram, rhs, factors[mode].T, _HALS_PASSES)
            else:
                transposed = _damped_solution(gram, rhs, factors[mode].T)
            factors[mode], norms = _with_unit_columns(transposed.T)
            core = mode_product(core, np.diag(norms), mode)
            grams[mode] = factors[mode].T @ factors[mode]
            projected = mode_product(projected, factors[mode].T, mode)
        if self.is_core_nonnegative:
            core = _nonnegative_core(core, grams, projected)
        else:
            inverses = [np.linalg.pinv(gram, _DAMPING, hermitian=True) for gram in grams]
            core = _multiplied(projected, inverses)
        squared_error = _squared_error_from(tensor, core, grams, projected)
        return _Scored(TuckerState(core, factors), squared_error)


def _with_unit_columns(factor: Floats) -> tuple[Floats, Floats]:
    """Split off the columns' norms. A column of zeros keeps its part of the core, to return."""
    norms = np.linalg.norm(factor, axis=0)
    norms[norms == 0] = 1
    return factor / norms, norms


def _damped_solution(gram: Floats, rhs: Floats, current: Floats) -> Floats:
    damping = _DAMPING * (gram.trace() or 1)
    return np.linalg.solve(gram + damping * np.eye(len(gram)), rhs + damping * current)


def _nonnegative_core(core: Floats, grams: Sequence[Floats], projected: Floats) -> Floats:
    """Improve the core by projected gradient steps, with Nesterov's momentum."""
    curvature = math.prod(np.linalg.eigvalsh(gram)[-1] for gram in grams) or 1
    ahead = core
    for step in range(_CORE_STEPS):
        gradient = _multiplied(ahead, grams) - projected
        improved = np.maximum(ahead - gradient / curvature, 0)
        ahead = improved + step / (step + 3) * (improved - core)
        core = improved
    return core


def _multiplied(core: Floats, symmetric: Sequence[Floats]) -> Floats:
    """Multiply each mode by a symmetric matrix, in fewer calls than `mode_products` makes."""
    product = core
    for matrix in symmetric:  # each product moves the first mode to the end
        product = product.reshape(len(matrix), -1).T @ matrix
    return product.reshape(core.shape)


def _squared_error(tensor: Floats, state: TuckerState) -> float:
    projected = mode_products(tensor, [factor.T for factor in state.factors])
    grams = [factor.T @ factor for factor in state.factors]
    return _squared_error_from(tensor, state.core, grams, projected)


def _squared_error_from(
    tensor: Floats, core: Floats, grams: Sequence[Floats], projected: Floats
) -> float:
    return float(np.vdot(tensor, tensor) + np.vdot(core, _multiplied(core, grams) - 2 * projected))
