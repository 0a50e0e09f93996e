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
    """Fit the cores of an einsum, such as "bij,bjk->bik", to x, by alternating least squares.

    A tree starts from one SVD for each bond, and lowers a bond that x cannot fill. A CPD is fitted
    as by `cpd`, and an LL1 as by `ll1`. Any other network takes the best of a few starts, which
    may still be a local minimum. One whose sweep would take more than about a second is refused.

    Args:
        x: NaN marks a missing entry, as for `cpd`. The fit keeps its labels.
        einsum: its indices are letters, or words as in "row bond, bond col -> row col".
        sizes: of every bond. If they are given for the result's indices too, x is folded to those.
        names: of the cores; by default A, B, C and so on.
        tol: stop when five sweeps lower the error by less than this share of it.
        max_iter: stop after this many sweeps at the latest, with a `ConvergenceWarning`.
        start: a fit with the same indices and no larger bonds, such as `split.at(4)`. It is one
            more start, so the result is never worse than it.
        callback: gets the fit after each sweep from the best start.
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
    """Fit a network to `x`, such as `"ia,ajb,bk->ijk"` with the bonds `{"a": 4, "b": 3}`.

    It is fitted as by `fit_einsum`, which describes the other arguments. A tree's bonds are lowered
    where `x` cannot fill them.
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
