"""Fits the cores of any einsum to a tensor."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from tnviz._support.validation import real_array, real_tensor
from tnviz.data.modes import Modes
from tnviz.decompositions.any_network import arguments
from tnviz.decompositions.any_network.fit import EinsumFit
from tnviz.decompositions.solvers.als import DEFAULT_MAX_ITER, DEFAULT_TOL, AlsSettings
from tnviz.decompositions.solvers.hole_trial import Callback
from tnviz.decompositions.solvers.network_solver import NetworkSolver
from tnviz.networks.graph import Cores, Graph, Sizes
from tnviz.networks.network import TensorNetwork


def fit_einsum(
    x: ArrayLike,
    einsum: str,
    sizes: Mapping[str, int],
    *,
    names: Sequence[str] | None = None,
    seed: int = 0,
    tol: float = DEFAULT_TOL,
    max_iter: int = DEFAULT_MAX_ITER,
    start: EinsumFit | None = None,
    callback: Callable[[EinsumFit], object] | None = None,
) -> EinsumFit:
    """Fit the cores of any einsum, such as `"bij,bjk->bik"`, to a tensor.

    Alternating least squares minimises::

        ‖x − einsum(A, B, C, ...)‖

    An einsum is refused if it has a trace, or an index that is summed on one core alone. A network
    with loops is refused if a sweep would need over 5 × 10⁹ operations, or an array of over 20
    million entries.

    Parameters
    ----------
    x : array or xarray.DataArray
        NaN marks a missing entry, as in `cpd`. The fit keeps the labels.
    einsum : str
        Its indices are letters, or words as in `"row bond, bond col -> row col"`.
    sizes : dict of str to int
        The size of every bond. If you give sizes for the result's indices too, x is folded to
        those, row by row.
    names : sequence of str, optional
        A name for each core. By default they are A, B, C and so on.
    seed : int
        For the random starts.
    tol : float
        The fit stops when five sweeps lower the error by less than this share of it.
    max_iter : int
        The most sweeps to run. A fit that has not converged by then gives a `ConvergenceWarning`.
    start : EinsumFit, optional
        A fit with the same indices and no larger bonds, such as `split.at(4)` from `split_core`.
        That fit is tried as an extra start, so the result is never worse than that fit.
    callback : callable, optional
        It is called with the fit after each sweep from the best start.

    Returns
    -------
    EinsumFit
        The fit. Judge it by its relative `error` and its `n_parameters`, since the cores are seldom
        unique.

    Notes
    -----
    The start depends on the network:

    - A tree starts from one SVD for each bond. A bond that is larger than x can use is lowered.
    - A CPD, or an LL1 as in `"irl,jrl,kr->ijk"`, gets the fit that `cpd` or `ll1` gives.
    - Some pairs of cores, such as a factor and its weights, can express anything that one merged
      core can. Such a pair is fitted as one core, and then split by an SVD.
    - A network without a bond, such as `"ij,jk,ki->ijk"`, starts from the signs of the slices
      through a large entry, if x has a negative entry. Unless that fit is exact, random starts
      follow. With many missing entries, it often ends in a local minimum.
    - Any other network takes the best of up to eight random starts, half of them positive. The
      number of starts is chosen to take about half a second. The result may be a local minimum, so
      try another `seed`.

    References
    ----------
    Kolda and Bader (2009) review alternating least squares for tensor decompositions.

    Examples
    --------
    >>> x = tnviz.planted_tensor(3, noise=0.1)
    >>> fit = tnviz.fit_einsum(x, "ia,ajb,bk->ijk", {"a": 3, "b": 3})
    >>> fit.n_parameters, round(fit.error, 2)
    (534, 0.1)
    """
    graph, all_sizes = arguments.read_sized_einsum(einsum, sizes, real_tensor(x).shape)
    solver = NetworkSolver(arguments.named(graph, names), all_sizes)
    arguments.refuse_if_too_large(solver)
    settings = AlsSettings(seed=seed, tol=tol, max_iter=max_iter)
    return fit_with(solver, x, settings, start, callback).warn_if_stopped_short()


def fit_network(
    x: ArrayLike,
    einsum: str,
    bonds: Mapping[str, int],
    *,
    names: Sequence[str] | None = None,
    seed: int = 0,
    tol: float = DEFAULT_TOL,
    max_iter: int = DEFAULT_MAX_ITER,
) -> TensorNetwork:
    """Fit a tensor network of any topology to a small tensor, and give the network.

    It minimises the same error as `fit_einsum`, with the same solver and starts. Use `fit_einsum`
    if you want the error and the history too.

    Parameters
    ----------
    x : array or xarray.DataArray
        A tensor with one axis for each index of the result. NaN marks a missing entry. The network
        keeps the labels.
    einsum : str
        The topology, such as `"ia,ajb,bk->ijk"`.
    bonds : dict of str to int
        The size of every bond. In a tree, a bond that is larger than x can use is lowered.
    names : sequence of str, optional
        A name for each core. By default they are A, B, C and so on.
    seed : int
        For the random starts.
    tol : float
        The fit stops when five sweeps lower the error by less than this share of it.
    max_iter : int
        The most sweeps to run. A fit that has not converged by then gives a `ConvergenceWarning`.

    Returns
    -------
    TensorNetwork
        The network, whose `contract()` approximates x.

    References
    ----------
    Kolda and Bader (2009) review alternating least squares for tensor decompositions. Oseledets
    (2011) builds a tensor train from one SVD for each bond, which is how a tree starts here.

    Examples
    --------
    >>> x = tnviz.planted_tensor(3)
    >>> network = tnviz.fit_network(x, "ia,ajb,bk->ijk", {"a": 3, "b": 3})
    >>> network
    <TensorNetwork A(i=40, a=3) B(a=3, j=36, b=3) C(b=3, k=30)>
    >>> np.allclose(network.contract(), x)
    True
    """
    graph, sizes = arguments.read_sized_network(einsum, bonds, real_array("x", x).shape)
    solver = NetworkSolver(arguments.named(graph, names), sizes)
    settings = AlsSettings(seed=seed, tol=tol, max_iter=max_iter)
    return fit_or_zeros(solver, x, settings).warn_if_stopped_short().to_network()


def affordable_sweeps(graph: Graph, sizes: Sizes, seconds: float) -> int:
    """Give a `max_iter` for `fit_einsum` that takes about so long, the same on every machine."""
    has_trace = any(len(set(axes)) < len(axes) for axes in graph.inputs)
    has_lone_sum = any(graph.count_ends(bond) == 1 for bond in graph.bonds)
    if has_trace or has_lone_sum:  # such a graph has no sweep to cost, and its fit is refused
        return DEFAULT_MAX_ITER
    return NetworkSolver(graph, sizes).affordable_sweeps(seconds)


def fit_or_zeros(solver: NetworkSolver, x: ArrayLike, settings: AlsSettings) -> EinsumFit:
    """Fit x. If it is all zero, as a black picture is, there is no relative error to lower."""
    if real_array("x", x).any():
        return fit_with(solver, x, settings)
    cores = tuple(np.zeros(shape) for shape in solver.graph.shapes(solver.sizes).values())
    return _shaped_like(x, EinsumFit(cores, 0.0, solver.graph, np.shape(x)))


def fit_with(
    solver: NetworkSolver,
    x: ArrayLike,
    settings: AlsSettings,
    start: EinsumFit | None = None,
    callback: Callback[EinsumFit] = None,
) -> EinsumFit:
    """Fit x, which is folded to the sizes of the solver's open indices."""
    graph = solver.graph
    target = arguments.folded_target(x, graph, solver.sizes)
    target.warn_of_empty_slices()

    def as_fit(cores: Cores, error: float) -> EinsumFit:
        first, *others = (cores[name] for name in graph.names)
        return EinsumFit((first * target.scale, *others), error, graph, target.values.shape)

    start_cores = None
    if start is not None:
        start_cores = arguments.start_cores(start, graph, solver.sizes, target.scale)
    on_sweep = None if callback is None else lambda fit: callback(_shaped_like(x, fit))
    return _shaped_like(x, solver.fit(target, settings, as_fit, on_sweep, start_cores))


def _shaped_like(x: ArrayLike, fit: EinsumFit) -> EinsumFit:
    """Give the fit of a folded tensor the shape and the labels that x had before."""
    modes = Modes.of(x)
    labelled_modes = modes if modes.are_labelled else None
    return replace(fit, unfolded_shape=np.shape(x), labelled_modes=labelled_modes)
