"""The truncated SVD of a flattened tensor: a baseline that ignores the tensor's structure."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from tnviz._support import palette
from tnviz._support.errors import InputError
from tnviz._support.types import Floats
from tnviz._support.validation import whole_number
from tnviz._support.wording import counted
from tnviz.data.tensors import NamedTensor
from tnviz.decompositions.base.fit import Diagonal, Fit, Flattened
from tnviz.decompositions.base.method import MAX_RANK, Method, Ranks, Shape
from tnviz.decompositions.cpd import CPDFit
from tnviz.decompositions.solvers.filling import Filling, fit_by_filling
from tnviz.decompositions.solvers.penalised.structures import Cores, Flat, Structure
from tnviz.decompositions.solvers.target import Target
from tnviz.decompositions.tensor_train import truncated_cores
from tnviz.networks.network import TensorNetwork
from tnviz.networks.topologies import cpd_network


@dataclass(frozen=True, eq=False, repr=False)
class FlatFit(Fit):
    """A truncated SVD of a flattened tensor, as `flat_svd` returns it.

    It also has the attributes and methods of `Fit`. Above order 2, only the last mode has
    `loadings`, since the others are flattened into one.

    Attributes
    ----------
    factors : tuple of array
        U, of shape (entries of a slice, rank), and V S, of shape (size of the last mode, rank).
    ranks : tuple of int
        It holds one number: the rank.

    Examples
    --------
    >>> fit = tnviz.flat_svd(tnviz.planted_tensor(3), 3)
    >>> [factor.shape for factor in fit.factors]
    [(1440, 3), (30, 3)]
    """

    tensor_shape: Shape

    name = "svd"
    label = "Flat SVD"
    colour = palette.GREY
    term_meaning = (
        "A term is one slice-shaped pattern, multiplied by a different weight in each slice. The "
        "pattern may have any rank."
    )

    @property
    def shape(self) -> Shape:
        return self.tensor_shape

    @property
    def ranks(self) -> Ranks:
        return (self.factors[0].shape[1],)

    @property
    def diagonal(self) -> Diagonal:
        return Diagonal.of(self.strengths)

    @property
    def arrays(self) -> dict[str, object]:
        return super().arrays | {"svd_factor_1": Flattened(self.factors[0], 0, self.shape[:-1])}

    def factor_number(self, mode: object, argument: str = "mode") -> int:
        if self.modes.number(mode, argument) < len(self.shape) - 1 and len(self.shape) > 2:
            raise InputError(
                f"{argument} is {mode!r}, but a flat SVD flattens all modes except the last into "
                "one. Choose the last mode."
            )
        return min(self.modes.number(mode), 1)

    def _tensorly(self) -> Any:
        """Convert to the `CPTensor` of the flattened matrix."""
        return CPDFit(self.factors, self.error).to_tensorly()

    def _network(self) -> TensorNetwork:
        return cpd_network(self.factors)

    def without_slices(self, positions: Mapping[int, list[int]]) -> Self:
        bases, weights = (factor.copy() for factor in self.factors)
        for mode, rows in positions.items():
            if mode == len(self.shape) - 1:
                weights[rows] = np.nan
            else:
                np.moveaxis(bases.reshape(*self.shape[:-1], -1), mode, 0)[rows] = np.nan
        return self._with([bases, weights])

    def _rebuild(self) -> Floats:
        return self._rebuild_part([slice(None)] * len(self.shape))

    def _rebuild_part(self, selection: Sequence[slice]) -> Floats:
        bases, weights = self.factors
        chosen = bases.reshape(*self.shape[:-1], -1)[tuple(selection[:-1])]
        return np.tensordot(chosen, weights[selection[-1]], (-1, -1))


def flat_svd(
    x: ArrayLike,
    rank: int,
    *,
    tol: float = 1e-6,
    max_iter: int = 200,
    callback: Callable[[FlatFit], object] | None = None,
) -> FlatFit:
    """Fit a truncated SVD to the flattened tensor, as a baseline for the tensor methods.

    Each slice along the last mode becomes one column of a matrix X. The model is::

        X ≈ U S Vᵀ

    Parameters
    ----------
    x : array or xarray.DataArray
        A tensor of order 2 or more. NaN marks a missing entry. An entry that is missing in every
        slice cannot be estimated, and is NaN in the fit.
    rank : int
        How many singular values to keep. If it exceeds a side of X, it is lowered with a warning.
    tol : float
        If entries are missing, each sweep estimates them for the next sweep. The fit then stops
        when a sweep lowers the relative error by less than this. A complete tensor needs only one
        sweep.
    max_iter : int
        The most sweeps to run. A fit that has not converged by then gives a `ConvergenceWarning`.
    callback : callable, optional
        It is called with the fit after each sweep.

    Returns
    -------
    FlatFit
        The fit, with its strongest term first.

    Notes
    -----
    A term is one array the size of a slice, with a weight for each slice. The model ignores the
    structure within a slice, so it stores many numbers. Compare it with another fit at an equal
    `n_parameters`, and not at an equal rank.

    References
    ----------
    Eckart and Young (1936).

    Examples
    --------
    >>> x = tnviz.planted_tensor(3, noise=0.1)
    >>> flat, cpd = tnviz.flat_svd(x, 3), tnviz.cpd(x, 3)
    >>> round(flat.error, 1), flat.n_parameters, cpd.n_parameters
    (0.1, 4410, 318)
    """
    target = Target.of(x, np.float64)
    asked = whole_number("rank", rank)
    target.warn_of_empty_slices()
    shape = target.values.shape
    rank = min(asked, math.prod(shape[:-1]), shape[-1])
    target.warn_if_lowered(
        (asked,), (rank,), "the rank is at most the shorter side of the flattened matrix"
    )
    is_empty = False if target.missing is None else target.missing.all(axis=-1).reshape(-1, 1)

    def sweep(filling: Filling) -> FlatFit:
        first, last = truncated_cores(filling.tensor.reshape(-1, shape[-1]), [rank])
        bases = first[0]
        weights = last[..., 0].T
        filling.update(lambda rows: bases.reshape(*shape[:-1], rank)[rows] @ weights.T)
        factors = np.where(is_empty, np.nan, bases), weights * target.scale
        return FlatFit(factors, filling.error, shape)

    return fit_by_filling(target, sweep, tol, max_iter, callback, rank).warn_if_stopped_short()


class FlatMethod(Method):
    fit = FlatFit
    function = staticmethod(flat_svd)
    remark = "Flat SVD is the baseline. It flattens each slice along the last mode into one vector."
    keywords = ("rank",)

    def rank_names(self, modes: Sequence[str]) -> list[str]:
        return ["Rank"]

    def limits(self, shape: Shape) -> Ranks:
        return (min(math.prod(shape[:-1]), shape[-1], MAX_RANK),)

    def structure(self, ranks: Ranks, order: int, shared: int) -> Structure:
        return Flat(ranks[0])

    def fit_of(
        self, structure: Structure, cores: Cores, error: float, nonnegative: Collection[int]
    ) -> FlatFit:
        bases, weights = cores
        columns, triangle = np.linalg.qr(bases.reshape(-1, bases.shape[-1]))
        first, last = truncated_cores(triangle @ weights.T, [bases.shape[-1]])
        return FlatFit(
            (columns @ first[0], last[..., 0].T), error, (*bases.shape[:-1], len(weights))
        )

    def parameters(self, ranks: Sequence[Any], shape: Shape) -> Any:
        return ranks[0] * (math.prod(shape[:-1]) + shape[-1])

    def warning(self, tensor: NamedTensor) -> str:
        if not tensor.empty_fibres or len(tensor.shape) == 2:
            return ""
        return (
            f"At {counted(tensor.empty_fibres, 'position')}, every entry along "
            f"{tensor.modes[-1].name} is missing. {self.label} cannot estimate those entries."
        )
