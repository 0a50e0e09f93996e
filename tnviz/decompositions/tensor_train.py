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
    """A tensor train. `factors[n]` is (bond before, size of mode n, bond after); the ends are 1.

    All but the last are orthonormal over their first two axes, strongest column first.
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
    """Fit x[i, j, ..., k] ≈ G₁[:, i, :] G₂[:, j, :] ⋯ Gₙ[:, k, :] by one truncated SVD per bond.

    Args:
        x: a tensor of order 2 or more. NaN marks a missing entry.
        ranks: the inner bonds, one fewer than the modes, or one size for all. A bond can exceed
            neither neighbouring bond times the size of the mode between them; one that does is
            lowered, with a warning.

    One sweep fits a complete tensor. With missing entries, each sweep fills them in for the next,
    and the other arguments are those of `tucker`.
    """
    target = Target.of(x, np.float64)
    target.warn_of_empty_slices()
    shape = target.values.shape
    asked = rank_per_mode(ranks, len(shape) - 1, "inner bond")
    possible = possible_bonds(asked, shape)
    why = "a bond can exceed neither neighbouring bond times the size of the mode between them"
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
    why_lowered = "No bond can exceed its neighbour times the size of the mode between them."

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
