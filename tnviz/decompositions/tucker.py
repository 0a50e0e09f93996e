"""The Tucker decomposition."""

import math
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike
from tensorly.decomposition import tucker as tensorly_tucker
from tensorly.tenalg import multi_mode_dot

from tnviz.checks import Floats, non_negative, rank_per_mode, shape_text, whole_number
from tnviz.decompositions.fit import Fit, Target
from tnviz.decompositions.linalg import column_signs, eigenbasis, leading_vectors, unfold
from tnviz.networks.network import TensorNetwork
from tnviz.networks.topologies import tucker_network


@dataclass(frozen=True, eq=False)
class TuckerFit(Fit):
    """`factors[n]` is (size of mode n, ranks[n]), with orthonormal columns, strongest first."""

    core: Floats = field(repr=False)

    @property
    def ranks(self) -> tuple[int, ...]:
        return self.core.shape

    @property
    def n_parameters(self) -> int:
        return super().n_parameters + self.core.size

    def to_network(self) -> TensorNetwork:
        return tucker_network(self.core, self.factors)

    def to_tensor(self) -> Floats:
        return multi_mode_dot(self.core, self.factors)


def tucker(
    x: ArrayLike, ranks: Sequence[int], *, tol: float = 1e-6, max_iter: int = 200
) -> TuckerFit:
    """Fit x ≈ G ×₁ A ×₂ B ×₃ C ... by higher-order orthogonal iteration.

    Args:
        x: a tensor of order 2 or more. NaN marks a missing entry.
        ranks: the size of the core along each mode. A rank can exceed neither its mode's size nor
            the product of the other ranks; one that does is lowered, with a warning.
        tol: stop when a sweep changes the relative error by less than this.
        max_iter: stop after this many sweeps at the latest.
    """
    target = Target.of(x)
    tensor = target.values.astype(np.float64, copy=False)
    asked = rank_per_mode(ranks, tensor.ndim)
    tol, max_iter = non_negative("tol", tol), whole_number("max_iter", max_iter)
    possible = possible_ranks(asked, tensor.shape)
    if possible != asked:
        warnings.warn(
            f"ranks {asked} were lowered to {possible} for a {shape_text(tensor.shape)} tensor: a "
            "rank can exceed neither its mode's size nor the product of the other ranks.",
            stacklevel=2,
        )

    factors = [leading_vectors(unfold(tensor, mode), rank) for mode, rank in enumerate(possible)]
    core = multi_mode_dot(tensor, factors, transpose=True)
    if target.missing is None:
        core, factors = _iterate(tensor, core, factors, tol, max_iter)
    else:  # TensorLy's mask stops on the error of the filled-in tensor, so fill in here
        errors = [math.inf]
        for _ in range(max_iter):
            model = multi_mode_dot(core, factors)
            errors.append(target.error(model))
            if errors[-2] - errors[-1] < tol:
                break
            core, factors = _iterate(target.completed(model), core, factors, tol, 1)

    core, factors = _standardised(core, factors)
    error = target.error(multi_mode_dot(core, factors))
    return TuckerFit(tuple(factors), error, core * target.scale)


def possible_ranks(ranks: Sequence[int], shape: Sequence[int]) -> tuple[int, ...]:
    """`ranks`, lowered to each mode's size and to the product of the other ranks."""
    within = [min(rank, size) for rank, size in zip(ranks, shape, strict=True)]
    # At most one rank can exceed the product of the others, so one pass is enough.
    return tuple(min(rank, math.prod(within) // rank) for rank in within)


def _iterate(
    tensor: Floats, core: Floats, factors: list[Floats], tol: float, max_iter: int
) -> tuple[Floats, list[Floats]]:
    core, factors = tensorly_tucker(
        tensor, core.shape, init=(core, factors), tol=tol, n_iter_max=max_iter, random_state=0
    )
    return core, factors


def _standardised(core: Floats, factors: Sequence[Floats]) -> tuple[Floats, list[Floats]]:
    """Rotate each mode so that the core's slices are orthogonal and fall in norm; fix the signs."""
    turns = []
    for mode, factor in enumerate(factors):
        slices = unfold(core, mode)
        turn = eigenbasis(slices @ slices.T)[1]
        turns.append(turn * column_signs(factor @ turn))
    turned: list[Floats] = [factor @ turn for factor, turn in zip(factors, turns, strict=True)]
    return multi_mode_dot(core, turns, transpose=True), turned
