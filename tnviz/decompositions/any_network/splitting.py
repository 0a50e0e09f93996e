"""Splits one core of a network's fit in two, by an SVD."""

import math
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from tnviz._support.errors import InputError
from tnviz._support.progress import report
from tnviz._support.types import Floats
from tnviz._support.validation import instance_of, one_of, real_tensor, whole_number
from tnviz._support.wording import shape_text
from tnviz.decompositions.any_network.arguments import folded_target
from tnviz.decompositions.any_network.fit import EinsumFit
from tnviz.decompositions.solvers.network_trees import by_svds
from tnviz.networks.contraction import along, contract, contract_cores, unfolded
from tnviz.networks.graph import Axes, Cores, Graph, core_names, unused_index

_MIN_WEIGHT = 1e-12  # of a direction of a bond, relative to the heaviest
_MAX_BOND = 128


@dataclass(frozen=True, eq=False)
class CoreSplit:
    """One core of a network, split in two by an SVD, as `split_core` returns it.

    Attributes
    ----------
    core : str
        The name of the core that was split.
    legs : str
        The indices that went to the new core.
    singular_values : array
        The singular values along the new bond, largest first.
    errors : tuple of float
        The relative error of the whole fit on x, if the new bond is cut to size 1, 2, 3 and so on,
        up to 128. No core is fitted again.
    whole : EinsumFit
        The fit with the new bond at its full size. The two parts of the core come last.

    Examples
    --------
    >>> x = tnviz.planted_tensor(3)
    >>> fit = tnviz.fit_einsum(x, "ia,ajk->ijk", {"a": 3})
    >>> split = tnviz.split_core(x, fit, "B", "aj")
    >>> split.at(2).ranks
    (3, 2)
    """

    core: str
    legs: str
    singular_values: Floats
    whole: EinsumFit
    errors: tuple[float, ...]

    @property
    def fingerprint(self) -> Hashable:
        return self.core, self.legs, self.whole.fingerprint, self.errors

    def at(self, bond: int) -> EinsumFit:
        """Give the fit with the new bond cut to a size.

        Parameters
        ----------
        bond : int
            How many singular values to keep, from 1 to `len(errors)`.

        Returns
        -------
        EinsumFit
            The fit of the split network. `fit_einsum` can continue from it, as its `start`.
        """
        bond = whole_number("bond", bond, maximum=len(self.errors))
        return _cut(self.whole, bond, self.errors[bond - 1])


def split_core(x: ArrayLike, fit: EinsumFit, core: str, legs: str) -> CoreSplit:
    """Split one core of a fitted network into two cores and a new bond, by an SVD.

    The core is unfolded to a matrix, whose rows run over the indices `legs`. The two new cores are
    U and S Vᵀ in::

        core = U S Vᵀ

    In a tree, all other cores are first made orthonormal. The singular values that a cut drops are
    then exactly what the whole tensor loses. In any other network that holds only roughly: each of
    the core's bonds is weighted by its effect on the other cores.

    Parameters
    ----------
    x : array or xarray.DataArray
        The tensor that was fitted.
    fit : EinsumFit
        A fit of x, from `fit_einsum`.
    core : str
        The name of the core to split, such as "B".
    legs : str
        Some of that core's indices, but not all. Write them as in the einsum: "aj", or "bond row".

    Returns
    -------
    CoreSplit
        Its `errors` give the relative error for each size of the new bond. Choose the size after
        which they stop falling, and get that fit from `at(size)`.

    Notes
    -----
    No core is fitted again. In a network with a loop, a new fit of the split network does much
    better than the cut. Give `start=split.at(size)` to `fit_einsum`, so that the new fit is never
    worse than the cut.

    References
    ----------
    Oseledets (2011) truncates the bonds of a tensor train in this way.

    Examples
    --------
    >>> x = tnviz.planted_tensor(3)
    >>> fit = tnviz.fit_einsum(x, "ia,ajk->ijk", {"a": 3})
    >>> split = tnviz.split_core(x, fit, "B", "aj")
    >>> [error < 1e-6 for error in split.errors[:4]]
    [False, False, True, True]
    """
    graph = instance_of("fit", fit, EinsumFit).graph
    leaving = _checked_legs(legs, graph, one_of("core", core, graph.cores))
    if real_tensor(x).shape != fit.shape:
        raise InputError(f"x must be {shape_text(fit.shape)}, since that is the shape of the fit.")
    whole, singular_values = _split(fit, core, leaving)
    target = folded_target(x, graph, fit.sizes)
    whole = whole.without_slices(target.empty_slices)
    errors = []
    for bond in range(1, min(len(singular_values), _MAX_BOND) + 1):
        report("Splitting")
        model = _cut(whole, bond).zero_filled.to_tensor().reshape(target.values.shape)
        errors.append(target.error(model / target.scale))
    return CoreSplit(core, legs, singular_values, whole, tuple(errors))


def _checked_legs(legs: str, graph: Graph, core: str) -> Axes:
    axes = graph.cores[core]
    indices = graph.read_indices(legs) if isinstance(legs, str) else ()
    is_proper_subset = bool(indices) and set(indices) < set(axes)
    if not is_proper_subset or len(set(indices)) < len(indices):
        wanted = graph.spelt(axes)
        raise InputError(
            f"legs is {legs!r}, but must hold some, but not all, of the core's indices {wanted!r}."
        )
    return indices


def _cut(whole: EinsumFit, bond: int, error: float = math.nan) -> EinsumFit:
    *others, left, right = whole.factors
    return replace(whole, factors=(*others, left[..., :bond], right[:bond]), error=error)


def _split(fit: EinsumFit, core: str, leaving: Axes) -> tuple[EinsumFit, Floats]:
    """Give the fit with a core in two parts, and the singular values along their new bond."""
    graph = fit.graph
    axes = graph.cores[core]
    others = graph.without_core(core).cores
    cores = fit.zero_filled.cores
    weights = {}
    if graph.is_tree:
        rooted = graph.with_cores({core: axes, **others})
        cores = by_svds(contract_cores(rooted, cores), rooted, fit.sizes)
    else:
        bonds = [index for index in axes if index in graph.bonds]
        weights = {bond: _bond_weight(graph, cores, core, bond) for bond in bonds}
    staying = tuple(index for index in axes if index not in leaving)
    left, singular_values, right = _weighted_svd(cores[core], axes, leaving, staying, weights)

    taken = {*graph.names, *graph.indices}
    (new_core,) = core_names(1, taken)
    bond = unused_index({*taken, new_core})
    parted = graph.with_cores({**others, new_core: (*leaving, bond), core: (bond, *staying)})
    factors = (*(cores[name] for name in others), left, right)
    return replace(fit, factors=factors, graph=parted, history=(), converged=True), singular_values


def _bond_weight(graph: Graph, cores: Cores, core: str, bond: str) -> Floats:
    """Give the square root of the Gram matrix of the other cores, along one bond of a core."""
    joined = {*graph.cores[core], *graph.output} - {bond}

    def primed(axes: Axes) -> Axes:
        return tuple(index if index in joined else f"{index}'" for index in axes)

    once = [(cores[name], axes) for name, axes in graph.without_core(core).cores.items()]
    twice = [*once, *((values, primed(axes)) for values, axes in once)]
    squares, vectors = np.linalg.eigh(contract(twice, (bond, f"{bond}'")))
    relative = np.maximum(squares / (squares.max() or 1), _MIN_WEIGHT)
    return (vectors * np.sqrt(relative)) @ vectors.T


def _weighted_svd(
    core: Floats, axes: Axes, leaving: Axes, staying: Axes, weights: Mapping[str, Floats]
) -> tuple[Floats, Floats, Floats]:
    """Give U, S and S Vᵀ of a core with weighted bonds. The weights are taken off U and V again."""
    sizes = dict(zip(axes, core.shape, strict=True))
    for index, weight in weights.items():
        core = along(weight, core, axes.index(index))
    u, values, v_t = np.linalg.svd(unfolded(core, axes, leaving), full_matrices=False)
    left = u.reshape(*(sizes[index] for index in leaving), -1)
    right = (values[:, None] * v_t).reshape(-1, *(sizes[index] for index in staying))
    for index, weight in weights.items():
        if index in leaving:
            left = along(np.linalg.inv(weight), left, leaving.index(index))
        else:
            right = along(np.linalg.inv(weight), right, 1 + staying.index(index))
    return left, values, right
