"""Fits the cores of any einsum to a tensor, and splits one of them by an SVD."""

import math
import warnings
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NoReturn, Self

import numpy as np
from numpy.typing import ArrayLike

from tnviz._support import palette
from tnviz._support.errors import ConvergenceWarning, InputError
from tnviz._support.fingerprints import contents
from tnviz._support.progress import report
from tnviz._support.types import Floats
from tnviz._support.validation import instance_of, one_of, real_array, real_tensor, whole_number
from tnviz._support.wording import counted, large_number_text, shape_text
from tnviz.decompositions.base.fit import Fit
from tnviz.decompositions.solvers.als import DEFAULT_MAX_ITER, DEFAULT_TOL, AlsSettings, cpd_model
from tnviz.decompositions.solvers.hole_trial import fit_with_trial
from tnviz.decompositions.solvers.network_solver import NetworkSolver
from tnviz.decompositions.solvers.network_sweeps import Cores, along, by_svds, rebuilt, sweep_cost
from tnviz.decompositions.solvers.target import Target
from tnviz.networks import graph
from tnviz.networks.contraction import contract, unfolded
from tnviz.networks.equations import (
    Equation,
    Subscripts,
    core_names,
    parse_network,
    read_einsum,
    unused_index,
)
from tnviz.networks.graph import Topology
from tnviz.networks.network import TensorNetwork
from tnviz.networks.spelling import ELLIPSIS, term_text

_MOST_OPERATIONS, _MOST_ENTRIES = 5e9, 2e7  # of one sweep, which takes about a second
_LEAST_WEIGHT = 1e-12  # of a direction of a bond, relative to the heaviest
MOST_BOND = 128  # of a split


@dataclass(frozen=True, eq=False, repr=False)
class EinsumFit(Fit):
    """`factors` has a core for each of the einsum's terms. They rebuild x in its own shape."""

    equation: Equation
    unfolded_shape: tuple[int, ...]

    name, label, colour = "network", "Your network", palette.RUST

    @property
    def sizes(self) -> dict[str, int]:
        pairs = zip(self.equation.inputs, self.factors, strict=True)
        return {i: size for term, core in pairs for i, size in zip(term, core.shape, strict=True)}

    @property
    def ranks(self) -> tuple[int, ...]:
        return tuple(self.sizes[bond] for bond in self.equation.bonds)

    @property
    def ranks_text(self) -> str:
        return f"bonds {', '.join(map(str, self.ranks))}" if self.ranks else "no bond"

    @property
    def shape(self) -> tuple[int, ...]:
        return self.unfolded_shape

    @property
    def fingerprint(self) -> Hashable:
        return contents((self.equation, self.factors, self.offsets, self.shape, self.error))

    def warn_if_stopped_short(self) -> Self:
        if not self.converged:
            message = (
                f"The network's fit did not converge in {counted(len(self.history), 'sweep')}. Its "
                f"error is {self.error:.4g}. Raise max_iter, or try smaller bonds."
            )
            warnings.warn(message, ConvergenceWarning, stacklevel=3)
        return self

    def _rebuild(self) -> Floats:
        """Multiply the cores out, with an axis for each open index."""
        cores = zip(self.factors, map(tuple, self.equation.inputs), strict=True)
        return contract(cores, self.equation.output)

    def without_slices(self, positions: Mapping[int, list[int]]) -> Self:
        """Give the fit with NaN in the cores, at these positions of each open index."""
        cores = [core.copy() for core in self.factors]
        for mode, index in enumerate(self.equation.output):
            for core, own in zip(cores, self.equation.inputs, strict=True):
                if index in own:
                    np.moveaxis(core, own.index(index), 0)[positions.get(mode, [])] = np.nan
        return replace(self, factors=tuple(cores))

    def part(self, selection: Sequence[slice]) -> Floats:
        folded = sum(self.offsets.values(), self._rebuild())
        return folded.reshape(self.shape)[tuple(selection)]

    def to_network(self) -> TensorNetwork:
        terms = parse_network(str(self.equation)).inputs
        cores = zip(self.zero_filled.factors, terms, strict=True)
        return TensorNetwork(dict(zip(self.equation.names, cores, strict=True)))

    _network = to_network

    @property
    def vectors(self) -> NoReturn:
        raise InputError("The fit of an einsum has cores, but no factor for each mode.")

    def _tensorly(self) -> Any:
        raise InputError("TensorLy has no class for the fit of an einsum. Use its factors.")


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
) -> EinsumFit:
    """Fit the cores of an einsum, such as "bij,bjk->bik", to x, by alternating least squares.

    A tree starts from one SVD for each bond, and lowers a bond that x cannot fill. A CPD is fitted
    as by `cpd`, and an LL1 as by `ll1`. Any other network takes the best of a few random starts,
    which may still be a local minimum. One whose sweep would take more than about a second is
    refused.

    Args:
        x: NaN marks a missing entry, as for `cpd`.
        einsum: its indices are letters, or words as in "row bond, bond col -> row col".
        sizes: of every bond. If they are given for the result's indices too, x is folded to those.
        names: of the cores; by default A, B, C and so on.
        tol: stop when five sweeps lower the error by less than this share of it.
        max_iter: stop after this many sweeps at the latest, with a `ConvergenceWarning`.
        start: a fit with the same indices and no larger bonds, such as `split.at(4)`. It is one
            more start, so the result is never worse than it.
    """
    shape = real_tensor(x).shape
    if not isinstance(sizes, Mapping):
        raise InputError(f"sizes is {sizes!r}, but must map each bond to a size.")

    def sized(read: Subscripts) -> tuple[Equation, dict[str, int]]:
        equation = _fittable(read)
        return equation, _all_sizes(equation, sizes, shape)

    has_word = any(len(str(index)) > 1 for index in sizes)
    equation, all_sizes = read_einsum(einsum, sized, letters_first=not has_word)
    _refuse_if_too_large(equation, all_sizes)
    settings = AlsSettings(seed=seed, tol=tol, max_iter=max_iter)
    return fitted(x, named(equation, names), all_sizes, settings, start).warn_if_stopped_short()


def fitted(
    x: ArrayLike,
    equation: Equation,
    sizes: Mapping[str, int],
    settings: AlsSettings,
    start: EinsumFit | None = None,
) -> EinsumFit:
    """Fit a checked equation, given the sizes of all its indices."""
    topology, modes = equation.topology, tuple(equation.output)
    target = _folded_target(x, [sizes[index] for index in modes])
    target.warn_of_empty_slices()
    starts = [] if start is None else [_start_cores(start, equation, sizes, target.scale)]

    def solve(target: Target, _callback: object) -> EinsumFit:
        solver = NetworkSolver(target, modes, topology, sizes, settings)
        runs = [solver.best_run(), *map(solver.run_from, starts)]
        run = min(runs, key=lambda each: each.errors[-1])
        first, *others = (run.cores[name] for name in topology)
        cores = first * target.scale, *others
        fit = EinsumFit(cores, run.errors[-1], equation, target.values.shape)
        return target.finished(fit).after(run.errors, run.converged)

    rank = max((sizes[bond] for bond in equation.bonds), default=1)
    fit = fit_with_trial(
        target, solve, start=partial(cpd_model, rank=rank) if len(modes) > 1 else None
    )
    return replace(fit, unfolded_shape=np.shape(x), labelled_modes=None)


def _start_cores(
    start: EinsumFit, equation: Equation, sizes: Mapping[str, int], scale: float
) -> Cores:
    """Arrange a fit's cores as the equation has them, and divide their product by `scale`."""
    terms = instance_of("start", start, EinsumFit).equation.inputs
    if sorted(map(sorted, terms)) != sorted(map(sorted, equation.inputs)):
        raise InputError(f"start is a fit of {start.equation}, but must be one of {equation}.")
    for index, size in start.sizes.items():
        if size > sizes[index] or (index in equation.output and size != sizes[index]):
            raise InputError(f"Index {index} has size {size} in start, but {sizes[index]} here.")
    first, *others = start.zero_filled.factors
    left, cores = list(zip([first / scale, *others], map(tuple, terms), strict=True)), {}
    for name, own in equation.topology.items():
        position = [set(term) for _, term in left].index(set(own))
        cores[name] = contract([left.pop(position)], own)
    return cores


def named(equation: Equation, names: Sequence[str] | None) -> Equation:
    if names is None:
        return equation
    count = len(equation.inputs)
    if not isinstance(names, Sequence) or not len(set(names)) == len(names) == count:
        raise InputError(f"names is {names!r}, but must hold {count} different names.")
    return replace(equation, given_names=tuple(names))


def _folded_target(x: ArrayLike, folded: Sequence[int]) -> Target:
    shape = (*folded, 1, 1)[: max(len(folded), 2)]  # a target has at least two modes
    values = real_array("x", x)
    return Target.of(x if values.shape == shape else values.reshape(shape), np.float64)


def _all_sizes(
    equation: Equation, sizes: Mapping[str, int], shape: tuple[int, ...]
) -> dict[str, int]:
    if not set(equation.bonds) <= set(sizes):
        raise InputError(f"sizes is {sizes!r}, but must map each of {equation.bonds} to a size.")
    modes = equation.output
    found = dict(zip(modes, shape, strict=True)) if len(modes) == len(shape) else {}
    found |= {index: whole_number(f"sizes[{index!r}]", size) for index, size in sizes.items()}
    if math.prod(found.get(index, 0) for index in modes) != math.prod(shape):
        raise InputError(
            f"x is {shape_text(shape)}, so the sizes of {term_text(modes)!r} must be given, and "
            f"multiply to {math.prod(shape):,}."
        )
    return found


def _refuse_if_too_large(equation: Equation, sizes: Mapping[str, int]) -> None:
    topology, modes = equation.topology, tuple(equation.output)
    if graph.is_tree(topology, modes):  # whose bonds are lowered to what x can fill
        return
    entries, operations = sweep_cost(topology, modes, sizes)
    if entries > _MOST_ENTRIES or operations > _MOST_OPERATIONS:
        raise InputError(
            "This network is too large to fit: one sweep would take "
            f"{large_number_text(operations)} operations, with {large_number_text(entries)} "
            "entries in one array. Lower its bonds."
        )


def _fittable(read: Subscripts) -> Equation:
    kept = [index for _, index in read.output]
    for core in read.cores:
        for at, index in core:
            is_twice = sum(index == each.name for each in core) > 1
            if index == ELLIPSIS:
                raise read.error("Name each index in place of the ellipsis.", at)
            if is_twice or (read.counts[index] == 1 and index not in kept):
                raise read.error(
                    f"Index {index} is "
                    f"{'twice on one core' if is_twice else 'summed on one core alone'}, so it "
                    "adds numbers that no fit could determine. Remove it.",
                    at,
                )
    return read.equation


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
    errors: tuple[float, ...] = ()

    @property
    def fingerprint(self) -> Hashable:
        return self.core, self.legs, self.whole.fingerprint, self.errors

    def at(self, bond: int) -> EinsumFit:
        """Give the fit that keeps the first `bond` singular values."""
        bond = whole_number("bond", bond, most=len(self.errors))
        *others, left, right = self.whole.factors
        cores = (*others, left[..., :bond], right[:bond])
        return replace(self.whole, factors=cores, error=self.errors[bond - 1])


def split_core(x: ArrayLike, fit: EinsumFit, core: str, legs: str) -> CoreSplit:
    """Cut a core of a fit of x in two by an SVD, with the indices `legs` on one side.

    In a tree, all other cores are first made orthonormal, so that the singular values that are
    dropped are exactly what the whole tensor loses. In any other network that is approached by
    weighing each of the core's bonds by what the other cores make of it.

    Args:
        legs: as in the einsum: "aj", or "bond row".
    """
    equation = instance_of("fit", fit, EinsumFit).equation
    others, modes = equation.topology, tuple(equation.output)
    own = others.pop(one_of("core", core, others))
    leaving = _leaving(legs, own, equation)
    if real_tensor(x).shape != fit.shape:
        raise InputError(f"x must be {shape_text(fit.shape)}, as the fit is.")
    cores = dict(zip(equation.names, fit.zero_filled.factors, strict=True))
    rooted, weights = {core: own} | others, {}
    if graph.is_tree(rooted, modes):
        cores = by_svds(rebuilt(rooted, cores, modes), modes, rooted, fit.sizes)
    else:
        weights = {i: _bond_weight(i, own, others, cores, modes) for i in own if i not in modes}
    staying = tuple(index for index in own if index not in leaving)
    left, values, right = _weighted_svd(cores[core], own, leaving, staying, weights)
    (new_core,) = core_names(1, {*equation.names, *fit.sizes})
    bond = unused_index({*fit.sizes, *equation.names, new_core})
    names = (*others, new_core, core)
    parts = Equation.of((*others.values(), (*leaving, bond), (bond, *staying)), modes, names)
    factors = (*(cores[name] for name in others), left, right)
    whole = EinsumFit(factors, fit.error, parts, fit.shape, offsets=fit.offsets)
    target = _folded_target(x, [fit.sizes[index] for index in modes])
    whole = whole.without_slices(target.empty_slices)
    split, errors = CoreSplit(core, legs, values, whole, (math.nan,) * MOST_BOND), []
    for size in range(1, min(len(values), MOST_BOND) + 1):
        report("Splitting")
        model = split.at(size).zero_filled.to_tensor().reshape(target.values.shape)
        errors.append(target.error(model / target.scale))
    return replace(split, errors=tuple(errors))


def _leaving(legs: str, own: tuple[str, ...], equation: Equation) -> tuple[str, ...]:
    text = legs if isinstance(legs, str) else ""
    indices = tuple(text.split() if equation.has_words else text)
    if not set(indices) < set(own) or not 0 < len(indices) == len(set(indices)):
        wanted = " ".join(own) if equation.has_words else "".join(own)
        raise InputError(f"legs is {legs!r}, but must hold some of {wanted!r}, and not all.")
    return indices


def _bond_weight(
    bond: str,
    own: Sequence[str],
    others: Topology,
    cores: Mapping[str, Floats],
    modes: Sequence[str],
) -> Floats:
    """Give the square root of the Gram matrix of the other cores, along one bond of a core."""

    def primed(indices: Sequence[str]) -> tuple[str, ...]:
        return tuple(i if i != bond and i in (*own, *modes) else f"{i}'" for i in indices)

    once = [(cores[name], indices) for name, indices in others.items()]
    twice = [*once, *((values, primed(indices)) for values, indices in once)]
    squares, vectors = np.linalg.eigh(contract(twice, (bond, f"{bond}'")))
    relative = np.maximum(squares / (squares.max() or 1), _LEAST_WEIGHT)
    return (vectors * np.sqrt(relative)) @ vectors.T


def _weighted_svd(
    core: Floats,
    indices: tuple[str, ...],
    leaving: tuple[str, ...],
    staying: tuple[str, ...],
    weights: Mapping[str, Floats],
) -> tuple[Floats, Floats, Floats]:
    """Give U, S and S Vᵀ of a core with weighted bonds. The weights are taken off U and V again."""
    sizes = dict(zip(indices, core.shape, strict=True))
    for index, weight in weights.items():
        core = along(weight, core, indices.index(index))
    u, values, v_t = np.linalg.svd(unfolded(core, indices, leaving), full_matrices=False)
    left = u.reshape(*(sizes[index] for index in leaving), -1)
    right = (values[:, None] * v_t).reshape(-1, *(sizes[index] for index in staying))
    for index, weight in weights.items():
        if index in leaving:
            left = along(np.linalg.inv(weight), left, leaving.index(index))
        else:
            right = along(np.linalg.inv(weight), right, 1 + staying.index(index))
    return left, values, right
