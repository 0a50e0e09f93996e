"""Fits the cores of any einsum to a tensor, and splits one of them by an SVD."""

import math
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike

from tnviz import palette
from tnviz.cache import contents
from tnviz.checks import Floats, instance_of, large_number_text, one_of, shape_text, whole_number
from tnviz.decompositions.any_network import by_svds, named, random_cores, sweep, sweep_cost
from tnviz.decompositions.fit import Fit
from tnviz.decompositions.target import Target
from tnviz.errors import InputError
from tnviz.networks import graph
from tnviz.networks.contraction import contract, unfolded
from tnviz.networks.equations import (
    ELLIPSIS,
    Equation,
    Subscripts,
    core_names,
    parse_network,
    unused_index,
)
from tnviz.networks.network import TensorNetwork
from tnviz.progress import report

_MOST_SWEEPS, _FEWEST_SWEEPS, _SETTLED = 80, 8, 3e-4
_MOST_OPERATIONS, _MOST_ENTRIES = 4e10, 2e7  # of a whole fit, which take a few seconds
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
        return contents((self.equation, self.factors, self.shape, self.error))

    def to_tensor(self) -> Floats:
        cores = zip(self.factors, map(tuple, self.equation.inputs), strict=True)
        return contract(cores, self.equation.output).reshape(self.shape)

    def part(self, selection: Sequence[slice]) -> Floats:
        return self.to_tensor()[tuple(selection)]

    def to_network(self) -> TensorNetwork:
        terms = parse_network(str(self.equation)).inputs
        return TensorNetwork(
            dict(zip(self.equation.names, zip(self.factors, terms, strict=True), strict=True))
        )

    _network = to_network

    @property
    def vectors(self) -> NoReturn:
        raise InputError("The fit of an einsum has cores, but no factor for each mode.")

    def to_tensorly(self) -> Any:
        raise InputError("TensorLy has no class for the fit of an einsum. Use its factors.")


def fit_einsum(
    x: ArrayLike,
    einsum: str,
    sizes: Mapping[str, int],
    *,
    names: Sequence[str] | None = None,
    seed: int = 0,
) -> EinsumFit:
    """Fit the cores of an einsum, such as "bij,bjk->bik", to x. NaN marks a missing entry.

    A tree starts from one SVD for each bond, and lowers a bond that x cannot fill. Any other
    network starts at random, so it may end in a local minimum. One that would take more than a few
    seconds is refused.

    Args:
        sizes: of every bond. If they are given for the result's indices too, x is folded to those.
        names: of the cores; by default A, B, C and so on.
    """
    equation, target = named(_fittable(Subscripts(einsum)), names), Target.of(x, np.float64)
    topology, modes, shape = equation.topology, tuple(equation.output), target.values.shape
    if not isinstance(sizes, Mapping) or not set(equation.bonds) <= set(sizes):
        raise InputError(f"sizes is {sizes!r}, but must map each of {equation.bonds} to a size.")
    own = dict(zip(modes, shape, strict=True)) if len(modes) == len(shape) else {}
    own |= {index: whole_number(f"sizes[{index!r}]", size) for index, size in sizes.items()}
    if math.prod(folded := [own.get(index, 0) for index in modes]) != target.values.size:
        raise InputError(
            f"x is {shape_text(shape)}, so the sizes of {equation.output!r} must be given, and "
            f"multiply to {target.values.size:,}."
        )
    values = target.values.reshape(folded).copy()
    is_tree = graph.is_tree(topology, modes)
    cores: Mapping[str, Floats] = by_svds(values, modes, topology, own) if is_tree else {}
    own |= {i: n for name in cores for i, n in zip(topology[name], cores[name].shape, strict=True)}
    entries, operations = sweep_cost(topology, modes, own)
    count = min(int(_MOST_OPERATIONS) // operations, _MOST_SWEEPS) * (entries <= _MOST_ENTRIES)
    if count < _FEWEST_SWEEPS and not (is_tree and target.missing is None):
        raise InputError(
            "This network is too large to fit: one sweep would take "
            f"{large_number_text(operations)} operations, with {large_number_text(entries)} "
            "entries in one array. Lower its bonds."
        )
    cores = cores or random_cores(topology, own, whole_number("seed", seed, least=0))

    def error_of(cores: Mapping[str, Floats]) -> float:
        model = contract(((cores[name], topology[name]) for name in topology), modes).reshape(shape)
        return target.error(model, fill=values.reshape(shape))

    errors, is_settled = [error_of(cores) if is_tree else math.inf], True
    for done in range(count * (len(topology) > 1)):
        report(f"Fitting your network: sweep {done + 1}", done / count)
        swept: Mapping[str, Floats] = sweep(values, modes, topology, cores)
        if not is_tree and done % 2:  # a longer step in the same direction ends slow spells
            further = {n: swept[n] + math.sqrt(done) * (swept[n] - cores[n]) for n in swept}
            swept = min(swept, further, key=error_of)
        if (error := error_of(swept)) > errors[-1]:  # the ridge has taken over
            is_settled = True
            break
        cores, is_settled = swept, errors[-1] - error <= _SETTLED * error
        errors.append(error)
        if is_settled:
            break
    first, *others = (cores[name] for name in topology)
    fit = EinsumFit((first * target.scale, *others), errors[-1], equation, shape)
    return fit.after(errors[not is_tree :], is_settled)


def _fittable(read: Subscripts) -> Equation:
    for core in read.cores:
        for at, index in core:
            is_twice = sum(index == each.name for each in core) > 1
            if index == ELLIPSIS:
                raise read.error("Write a letter for each index in place of the ellipsis.", at)
            if is_twice or (read.counts[index] == 1 and index not in read.equation.output):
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
        errors: that of the whole fit on x, when the new bond is 1, 2, 3 and so on, up to 128.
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
    dropped are exactly what the whole tensor loses.
    """
    equation = instance_of("fit", fit, EinsumFit).equation
    topology, target, sizes = equation.topology, Target.of(x, np.float64), fit.sizes
    own = topology.pop(one_of("core", core, topology))
    if not isinstance(legs, str) or not set(legs) < set(own) or not 0 < len(legs) == len(set(legs)):
        raise InputError(f"legs is {legs!r}, but must hold some of {''.join(own)!r}, and not all.")
    if target.values.shape != fit.shape:
        raise InputError(f"x must be {shape_text(fit.shape)}, as the fit is.")
    cores, rooted = dict(zip(equation.names, fit.factors, strict=True)), {core: own} | topology
    if graph.is_tree(rooted, equation.output):
        folded = fit.to_tensor().reshape([sizes[index] for index in equation.output])
        cores = by_svds(folded, tuple(equation.output), rooted, sizes)
    sizes = dict(zip(own, cores[core].shape, strict=True))
    rest = "".join(index for index in own if index not in legs)
    u, values, v_t = np.linalg.svd(unfolded(cores[core], own, legs), full_matrices=False)
    left = u.reshape(*(sizes[index] for index in legs), -1)
    right = (values[:, None] * v_t).reshape(-1, *(sizes[index] for index in rest))
    bond = unused_index({*fit.sizes, *equation.names})
    inputs = (*map("".join, topology.values()), legs + bond, bond + rest)
    parts = Equation(
        inputs,
        equation.output,
        (*topology, *core_names(1, {*equation.names, *fit.sizes, bond}), core),
    )
    whole = EinsumFit(
        (*(cores[name] for name in topology), left, right), fit.error, parts, fit.shape
    )
    split, errors = CoreSplit(core, legs, values, whole, (math.nan,) * MOST_BOND), []
    for size in range(1, min(len(values), MOST_BOND) + 1):
        report("Splitting")
        errors.append(target.error(split.at(size).to_tensor() / target.scale))
    return replace(split, errors=tuple(errors))
