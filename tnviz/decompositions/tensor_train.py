"""The tensor train."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tnviz._support import palette
from tnviz._support.imports import late_import
from tnviz._support.progress import report
from tnviz._support.types import Floats
from tnviz._support.validation import rank_per_mode
from tnviz.decompositions.base.cores import CoresFit
from tnviz.decompositions.base.fit import Diagonal
from tnviz.decompositions.base.method import MAX_RANK, Method, Ranks, Shape, Spectrum
from tnviz.decompositions.base.rank_grids import rank_grid
from tnviz.decompositions.solvers.filling import Filling, fit_by_filling
from tnviz.decompositions.solvers.linalg import column_signs, leading_vectors
from tnviz.decompositions.solvers.penalised.structures import Chain, Cores, Structure
from tnviz.decompositions.solvers.target import Target
from tnviz.networks.network import TensorNetwork
from tnviz.networks.topologies import train_network

_MAX_ORDER_TO_SEARCH = 5  # the choices of bonds multiply with every mode


class TrainFit(CoresFit):
    """A fitted tensor train, as `tensor_train` returns it.

    It also has the attributes and methods of `Fit`.

    Attributes
    ----------
    factors : tuple of array
        A core of shape (bond before, size of the mode, bond after) for each mode. The bonds at the
        two ends have size 1. In a fit from `tensor_train`, every core but the last is orthonormal
        over its first two axes, with its strongest column first.
    ranks : tuple of int
        The sizes of the inner bonds.

    Examples
    --------
    >>> fit = tnviz.tensor_train(tnviz.planted_tensor(3), (3, 2))
    >>> [core.shape for core in fit.factors]
    [(1, 40, 3), (3, 36, 2), (2, 30, 1)]
    """

    name = "tt"
    label = "Tensor train"
    colour = palette.PINK
    term_meaning = "Term r is the part of the fit that uses index r of the last bond."

    @property
    def ranks(self) -> Ranks:
        return tuple(len(core) for core in self.factors[1:])

    @property
    def diagonal(self) -> Diagonal | None:
        return Diagonal.of(self.strengths) if len(self.factors) == 2 else None

    def _tensorly(self) -> Any:
        return late_import("tensorly.tt_tensor").TTTensor([core.copy() for core in self.factors])

    def _network(self) -> TensorNetwork:
        return train_network(self.factors)

    def _rebuild(self) -> Floats:
        return _rebuild(self.factors)


def tensor_train(
    x: ArrayLike,
    ranks: int | Sequence[int],
    *,
    tol: float = 1e-6,
    max_iter: int = 200,
    callback: Callable[[TrainFit], object] | None = None,
) -> TrainFit:
    """Fit a tensor train, also called a matrix product state: a chain with a core for each mode.

    For order 3, the model is::

        x[i, j, k] ≈ G₁[:, i, :] G₂[:, j, :] G₃[:, k, :]

    It is fitted by one truncated SVD for each bond (TT-SVD).

    Parameters
    ----------
    x : array or xarray.DataArray
        A tensor of order 2 or more. NaN marks a missing entry, as in `cpd`.
    ranks : int or sequence of int
        The sizes of the inner bonds, or one size for all. There is one bond fewer than there are
        modes. A bond cannot exceed the size of either neighbouring bond times the size of the mode
        between the two bonds. A larger one is lowered, with a warning.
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
    TrainFit
        The fit.

    Notes
    -----
    A bond limits how much the modes on its left can depend on those on its right. So the order of
    the modes matters. The cores are not unique, so use a train to compress, and judge it by its
    `error` and `n_parameters`.

    References
    ----------
    Oseledets (2011).

    Examples
    --------
    >>> fit = tnviz.tensor_train(tnviz.planted_tensor(3, noise=0.1), 3)
    >>> fit.ranks, fit.n_parameters, round(fit.error, 2)
    ((3, 3), 534, 0.1)
    """
    target = Target.of(x, np.float64)
    target.warn_of_empty_slices()
    shape = target.values.shape
    asked = rank_per_mode(ranks, len(shape) - 1, "inner bond")
    possible = possible_bonds(asked, shape)
    why = "a bond is at most a neighbouring bond times the size of the mode between them"
    target.warn_if_lowered(asked, possible, why)

    def sweep(filling: Filling) -> TrainFit:
        cores = truncated_cores(filling.tensor, possible)
        filling.update(partial(_rebuild, cores))
        return TrainFit((*cores[:-1], cores[-1] * target.scale), filling.error)

    fit = fit_by_filling(target, sweep, tol, max_iter, callback, max(possible))
    return fit.warn_if_stopped_short()


def possible_bonds(ranks: Sequence[int], shape: Sequence[int]) -> tuple[int, ...]:
    """Lower each bond to what its neighbours allow."""
    bonds = [1, *ranks, 1]
    for bond in range(1, len(shape)):
        bonds[bond] = min(bonds[bond], bonds[bond - 1] * shape[bond - 1])
    for bond in reversed(range(1, len(shape))):
        bonds[bond] = min(bonds[bond], shape[bond] * bonds[bond + 1])
    return tuple(bonds[1:-1])


def truncated_cores(tensor: Floats, bonds: Sequence[int]) -> list[Floats]:
    """Split off one core after another, each by a truncated SVD."""
    cores = []
    rest = tensor[None]
    for size, bond in zip(tensor.shape, bonds, strict=False):
        matrix = rest.reshape(len(rest) * size, -1)
        columns = leading_vectors(matrix, bond)
        columns = columns * column_signs(columns)
        cores.append(columns.reshape(len(rest), size, bond))
        rest = columns.T @ matrix
    return [*cores, rest[..., None]]


def _rebuild(cores: Sequence[Floats], rows: slice = slice(None)) -> Floats:
    cores = [cores[0][:, rows], *cores[1:]]
    product = np.ones((1, 1))
    for core in cores:
        product = product.reshape(-1, len(core)) @ core.reshape(len(core), -1)
    return product.reshape([core.shape[1] for core in cores])


class TrainMethod(Method):
    fit = TrainFit
    function = staticmethod(tensor_train)
    why_lowered = (
        "A bond's size cannot exceed a neighbouring bond's size times the size of the mode "
        "between the two bonds."
    )

    def rank_names(self, modes: Sequence[str]) -> list[str]:
        return [f"Bond after {mode}" for mode in modes[:-1]]

    def limits(self, shape: Shape) -> Ranks:
        return self.possible((MAX_RANK,) * (len(shape) - 1), shape)

    def possible(self, ranks: Ranks, shape: Shape) -> Ranks:
        return possible_bonds(ranks, shape)

    def structure(self, ranks: Ranks, order: int, shared: int) -> Structure:
        return Chain((1, *ranks))

    def fit_of(
        self, structure: Structure, cores: Cores, error: float, nonnegative: Collection[int]
    ) -> TrainFit:
        bonds = [len(core) for core in cores[1:]]
        return TrainFit(tuple(truncated_cores(_rebuild(cores), bonds)), error)

    def parameters(self, ranks: Sequence[Any], shape: Shape) -> Any:
        cores = zip([1, *ranks], shape, [*ranks, 1], strict=True)
        return sum(before * size * after for before, size, after in cores)

    def rank_table(self, spectrum: Spectrum) -> Floats:
        core = spectrum.core
        if core.ndim > _MAX_ORDER_TO_SEARCH:
            return np.array([_energy_row(core, least) for least in np.geomspace(1, 1e-7, 200)])
        return np.array(list(_energy_rows(core[None], ())))


def _energy_row(core: Floats, least: float) -> tuple[float, ...]:
    """Keep at every bond the directions that hold at least so much of the squared norm."""
    report("Trying bonds")
    rest = core.reshape(1, -1)
    bonds = []
    for size in core.shape[:-1]:
        matrix = rest.reshape(len(rest) * size, -1)
        rows = leading_vectors(matrix, MAX_RANK).T @ matrix
        rest = rows[: max(int((np.vecdot(rows, rows) >= least).sum()), 1)]
        bonds.append(len(rest))
    return (*bonds, float(np.square(rest).sum()))


def _energy_rows(rest: Floats, bonds: Ranks) -> Iterator[tuple[float, ...]]:
    """Yield a row for many choices of the bonds that follow those given."""
    report("Trying bonds")
    matrix = rest.reshape(len(rest) * rest.shape[1], -1)
    rows = leading_vectors(matrix, MAX_RANK).T @ matrix
    if rest.ndim == 3:
        energies = np.cumsum(np.vecdot(rows, rows))
        yield from ((*bonds, bond, energy) for bond, energy in enumerate(energies, start=1))
    else:
        for bond in rank_grid(len(rows), 20):
            yield from _energy_rows(rows[:bond].reshape(bond, *rest.shape[2:]), (*bonds, bond))
