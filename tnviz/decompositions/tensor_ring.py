"""The tensor ring, fitted by TensorLy."""

import math
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tnviz._support import palette
from tnviz._support.imports import late_import
from tnviz._support.progress import report
from tnviz._support.types import Floats
from tnviz._support.validation import non_negative, rank_per_mode, whole_number
from tnviz.decompositions.base.method import Method, Ranks, Shape
from tnviz.decompositions.solvers.als import cpd_model
from tnviz.decompositions.solvers.filling import Filling
from tnviz.decompositions.solvers.hole_trial import Callback, fit_with_trial
from tnviz.decompositions.solvers.target import Target
from tnviz.decompositions.tensor_train import CoresFit
from tnviz.networks.network import TensorNetwork
from tnviz.networks.topologies import factor_name

_MOST_BOND, _MOST_BOND_ON_A_PAGE, _LARGE = 64, 10, 40_000

warnings.filterwarnings("ignore", "Determining the TR-rank for the trivial case of a matrix")


class RingFit(CoresFit):
    """`factors[n]` is a core of (ranks[n], size of mode n, ranks[n + 1]), and the last closes."""

    name, label, colour = "ring", "Tensor ring", palette.VIOLET
    term_meaning = "Term r is the part of the fit that uses pair r of the last core's two bonds."

    @property
    def ranks(self) -> Ranks:
        return tuple(map(len, self.factors))

    def _tensorly(self) -> Any:
        return late_import("tensorly.tr_tensor").TRTensor([core.copy() for core in self.factors])

    def _network(self) -> TensorNetwork:
        order = len(self.factors)
        indices = [(f"r{n + 1}", f"i{n + 1}", f"r{(n + 1) % order + 1}") for n in range(order)]
        return TensorNetwork({factor_name(n): (self.factors[n], indices[n]) for n in range(order)})

    def _rebuild(self) -> Floats:
        return late_import("tensorly").tr_to_tensor(list(self.factors))


def tensor_ring(
    x: ArrayLike,
    ranks: int | Sequence[int],
    *,
    seed: int = 0,
    tol: float = 5e-4,
    max_iter: int = 100,
    callback: Callable[[RingFit], object] | None = None,
) -> RingFit:
    """Fit x[i, j, ..., k] ≈ trace(G₁[:, i, :] G₂[:, j, :] ⋯ Gₙ[:, k, :]) by least squares.

    `ranks` has the bond before each mode, or one size for all. The start is random, from `seed`,
    and the fit can end in a local minimum. It stops when a sweep lowers the error by less than
    `tol` of itself. The other arguments are those of `tucker`.
    """
    target = Target.of(x, np.float64)
    target.warn_of_empty_slices()
    asked = rank_per_mode(ranks, target.values.ndim)
    bonds = [whole_number("each rank", rank, most=_MOST_BOND) for rank in (*asked, asked[0])]
    tol, max_iter = non_negative("tol", tol), whole_number("max_iter", max_iter)
    seed = whole_number("seed", seed, least=0, most=2**32 - 1)

    def solve_by(solver: str, target: Target, callback: Callback[RingFit]) -> RingFit:
        filling, fits, losses = Filling(target), list[RingFit](), [math.inf]

        def after_sweep(cores: Any, error: float) -> bool:
            report("Fitting")
            if not fits:  # TensorLy reports its random start too
                fits.append(RingFit((), math.inf))
                return False
            fit = _standardised(cores, target.scale, float(error))
            loss = fit.error
            if target.holes or solver == "lstsq":  # whose cores can grow vast
                # TensorLy reads the filling's tensor anew in every sweep.
                model = fit.to_tensor() / target.scale
                filling.update(lambda rows: model[rows])
                fit, loss = replace(fit, error=filling.error), filling.loss
            gain = losses[-1] - loss
            if gain < 0:  # rounding has taken over
                fits[0] = replace(fits[0], converged=True)
                return True
            losses.append(loss)
            fits[0] = fit.after([*fits[0].history, fit.error], gain <= tol * loss)
            if callback:
                callback(target.finished(fits[0]))
            return fits[0].converged

        als = late_import("tensorly.decomposition").tensor_ring_als
        als(filling.tensor, bonds, solver, max_iter, tol=0, random_state=seed, callback=after_sweep)
        return target.finished(fits[0])

    def solve(target: Target, callback: Callback[RingFit]) -> RingFit:
        # The normal equations are three times faster, but fail if the data cannot fill the bonds.
        if target.values.size > _LARGE:
            with suppress(np.linalg.LinAlgError):
                return solve_by("normal_eq", target, callback)
        return solve_by("lstsq", target, callback)

    fit = fit_with_trial(target, solve, callback, partial(cpd_model, rank=max(bonds)))
    return fit.warn_if_stopped_short()


def _standardised(ring: Any, scale: float, error: float) -> RingFit:
    """Make the leading cores orthonormal where they can be, or terms would grow and cancel."""
    cores = list(ring)
    for at, core in enumerate(cores[:-1]):
        columns, rest = np.linalg.qr(cores[at].reshape(-1, core.shape[2]))
        if len(rest) == core.shape[2]:
            cores[at] = columns.reshape(core.shape)
            cores[at + 1] = np.tensordot(rest, cores[at + 1], 1)
    return RingFit((*cores[:-1], cores[-1] * scale), error)


class RingMethod(Method):
    fit, function, is_slow = RingFit, staticmethod(tensor_ring), True

    def rank_names(self, modes: Sequence[str]) -> list[str]:
        return [f"Bond before {mode}" for mode in modes]

    def limits(self, shape: Shape) -> Ranks:
        return (_MOST_BOND_ON_A_PAGE,) * len(shape)

    def parameters(self, ranks: Sequence[Any], shape: Shape) -> Any:
        return sum(ranks[n] * size * ranks[(n + 1) % len(shape)] for n, size in enumerate(shape))
