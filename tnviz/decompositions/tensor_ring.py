"""The tensor ring."""

import math
from collections.abc import Callable, Collection, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tnviz._support import palette
from tnviz._support.imports import late_import
from tnviz._support.types import Floats
from tnviz._support.validation import non_negative, rank_per_mode, whole_number
from tnviz.decompositions.base.cores import CoresFit
from tnviz.decompositions.base.method import Method, Ranks, Shape
from tnviz.decompositions.solvers.als import AlsSettings
from tnviz.decompositions.solvers.network_solver import NetworkSolver
from tnviz.decompositions.solvers.penalised import structures
from tnviz.decompositions.solvers.penalised.structures import Structure
from tnviz.decompositions.solvers.sweeping import PATIENCE
from tnviz.decompositions.solvers.target import Target
from tnviz.networks.graph import Cores
from tnviz.networks.network import TensorNetwork
from tnviz.networks.topologies import ring_graph

_MAX_BOND = 64
_MAX_BOND_ON_A_PAGE = 10


class RingFit(CoresFit):
    """A fitted tensor ring, as `tensor_ring` returns it.

    It also has the attributes and methods of `Fit`.

    Attributes
    ----------
    factors : tuple of array
        A core of shape (bond before, size of the mode, bond after) for each mode. The bond after
        the last mode is the bond before the first.
    ranks : tuple of int
        The size of the bond before each mode.

    Examples
    --------
    >>> fit = tnviz.tensor_ring(tnviz.planted_tensor(2, noise=0.1)[:8, :7, :6], 2, tol=0.01)
    >>> [core.shape for core in fit.factors]
    [(2, 8, 2), (2, 7, 2), (2, 6, 2)]
    """

    name = "ring"
    label = "Tensor ring"
    colour = palette.VIOLET
    term_meaning = (
        "Term r is the part of the fit that uses the r-th pair of index values, one value from "
        "each of the last core's two bonds."
    )

    @property
    def ranks(self) -> Ranks:
        return tuple(map(len, self.factors))

    def _tensorly(self) -> Any:
        return late_import("tensorly.tr_tensor").TRTensor([core.copy() for core in self.factors])

    def _network(self) -> TensorNetwork:
        graph = ring_graph(len(self.factors))
        cores = zip(self.factors, graph.inputs, strict=True)
        return TensorNetwork(dict(zip(graph.names, cores, strict=True)))

    def _rebuild(self) -> Floats:
        chain, *middle, last = self.factors
        for core in middle:
            chain = np.tensordot(chain, core, 1)
        return np.tensordot(chain, last, ((-1, 0), (0, 2)))


def tensor_ring(
    x: ArrayLike,
    ranks: int | Sequence[int],
    *,
    seed: int = 0,
    tol: float = 5e-4,
    max_iter: int = 100,
    callback: Callable[[RingFit], object] | None = None,
) -> RingFit:
    """Fit a tensor ring: a chain of cores, one for each mode, whose ends are joined.

    For order 3, the model is::

        x[i, j, k] ≈ trace(G₁[:, i, :] G₂[:, j, :] G₃[:, k, :])

    It is fitted by alternating least squares from a few random starts, as by `fit_einsum`.

    Parameters
    ----------
    x : array or xarray.DataArray
        A tensor of order 2 or more. NaN marks a missing entry, as in `cpd`.
    ranks : int or sequence of int
        The size of the bond before each mode, or one size for all. Each may be up to 64.
    seed : int
        For the random starts.
    tol : float
        The fit stops when the last five sweeps have, on average, each lowered the error by less
        than this share of it.
    max_iter : int
        The most sweeps to run. A fit that has not converged by then gives a `ConvergenceWarning`.
    callback : callable, optional
        It is called with the fit after each sweep from the best start.

    Returns
    -------
    RingFit
        The fit.

    Notes
    -----
    The cores are not unique, so use a ring to compress, and judge it by its `error` and
    `n_parameters`. The fit can end in a local minimum. If the error seems high, try another `seed`.

    References
    ----------
    Zhao, Zhou, Xie, Zhang and Cichocki (2016).

    Examples
    --------
    >>> x = tnviz.planted_tensor(2, noise=0.1)[:8, :7, :6]
    >>> fit = tnviz.tensor_ring(x, 2, tol=0.01)
    >>> fit.ranks, fit.n_parameters, fit.error < 0.2
    ((2, 2, 2), 84, True)
    """
    target = Target.of(x, np.float64)
    target.warn_of_empty_slices()
    shape = target.values.shape
    graph = ring_graph(len(shape))
    sizes = dict(zip(graph.output, shape, strict=True))
    for bond, rank in zip(graph.bonds, rank_per_mode(ranks, len(shape)), strict=True):
        sizes[bond] = whole_number("each rank", rank, maximum=_MAX_BOND)
    settings = AlsSettings(seed=seed, tol=PATIENCE * non_negative("tol", tol), max_iter=max_iter)

    def as_fit(cores: Cores, error: float) -> RingFit:
        *leading, last = _orthonormalised([cores[name] for name in graph.names])
        return RingFit((*leading, last * target.scale), error)

    fit = NetworkSolver(graph, sizes).fit(target, settings, as_fit, callback)
    return fit.warn_if_stopped_short()


def _orthonormalised(ring: Sequence[Floats]) -> list[Floats]:
    """Make the leading cores orthonormal where they can be, or terms would grow and cancel."""
    cores = list(ring)
    for mode in range(len(cores) - 1):
        shape = cores[mode].shape
        columns, rest = np.linalg.qr(cores[mode].reshape(-1, shape[2]))
        if len(rest) == shape[2]:
            cores[mode] = columns.reshape(shape)
            cores[mode + 1] = np.tensordot(rest, cores[mode + 1], 1)
    return cores


class RingMethod(Method):
    fit = RingFit
    function = staticmethod(tensor_ring)
    is_slow = True

    def rank_names(self, modes: Sequence[str]) -> list[str]:
        return [f"Bond before {mode}" for mode in modes]

    def limits(self, shape: Shape) -> Ranks:
        return (_MAX_BOND_ON_A_PAGE,) * len(shape)

    def structure(self, ranks: Ranks, order: int, shared: int) -> Structure:
        return structures.Chain(ranks)

    def fit_of(
        self,
        structure: Structure,
        cores: structures.Cores,
        error: float,
        nonnegative: Collection[int],
    ) -> RingFit:
        return RingFit(tuple(_orthonormalised(cores)), error)

    def ranks_at(self, level: int, shape: Shape) -> Ranks:
        """A core has as many columns as the product of its two bonds."""
        return super().ranks_at(round(math.sqrt(level)), shape)

    def parameters(self, ranks: Sequence[Any], shape: Shape) -> Any:
        return sum(ranks[n] * size * ranks[(n + 1) % len(shape)] for n, size in enumerate(shape))
