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
    """A core as U S Vᵀ, where U has the indices `legs`.

    Attributes:
        whole: the fit with the core replaced by its two parts, which come last, at a full bond.
        errors: that of the whole fit on x, when the new bond is cut to 1, 2, 3 and so on, up to
            128. No core is fitted again, which in a network with a loop would do much better.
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
        """Give the fit that keeps the first `bond` singular values."""
        bond = whole_number("bond", bond, maximum=len(self.errors))
        return _cut(self.whole, bond, self.errors[bond - 1])


def split_core(x: ArrayLike, fit: EinsumFit, core: str, legs: str) -> CoreSplit:
    """Cut a core of a fit of x in two by an SVD, with the indices `legs` on one side.

    In a tree, all other cores are first made orthonormal, so that the singular values that are
    dropped are exactly what the whole tensor loses. In any other network that is approached by
    weighing each of the core's bonds by what the other cores make of it.

    Args:
        legs: as in the einsum: "aj", or "bond row".
    """
    graph = instance_of("fit", fit, EinsumFit).graph
    leaving = _checked_legs(legs, graph, one_of("core", core, graph.cores))
    if real_tensor(x).shape != fit.shape:
        raise InputError(f"x must be {shape_text(fit.shape)}, as the fit is.")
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
        raise InputError(f"legs is {legs!r}, but must hold some of {wanted!r}, and not all.")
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
