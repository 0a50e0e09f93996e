"""A tensor network and the sum of networks (Calvi, Kisil and Mandic, 2018)."""

import itertools
import math
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from tnviz._support.errors import InputError
from tnviz._support.fingerprints import contents
from tnviz._support.notebook import HasSummary
from tnviz._support.types import Floats
from tnviz._support.validation import non_negative, one_of, real_array
from tnviz.data.modes import Labels
from tnviz.networks import graph
from tnviz.networks.contraction import check_dense, contract
from tnviz.networks.graph import Topology
from tnviz.networks.recompression import recompressed

_Summand = dict[str, Floats]


@dataclass(frozen=True)
class Block:
    """One summand's part of a core: its values and their position."""

    values: Floats
    position: tuple[slice, ...]


class TensorNetwork(HasSummary):
    """Named cores whose axes carry named indices.

    An index on one core is physical. An index on two or more is a bond, and is summed over.

    In `a + b` each core holds the two summands' cores as blocks, offset along every bond and
    shared along every physical index. So bond sizes add and physical sizes stay. Only the blocks
    are stored, never the zeros between them. `2 * a` and `a - b` scale the first core.

    >>> a = TensorNetwork({"A": (np.ones((4, 2)), ("i", "r")), "B": (np.ones((2, 5)), ("r", "j"))})
    >>> (a + a).sizes
    {'i': 4, 'r': 4, 'j': 5}
    """

    __array_ufunc__ = None  # so that a NumPy number times a network is a network

    def __init__(self, cores: Mapping[str, tuple[ArrayLike, Sequence[str]]]) -> None:
        if not isinstance(cores, Mapping) or not cores:
            raise InputError("cores must be a dict of at least 1 name: (array, indices).")
        checked = {name: _checked_core(name, core) for name, core in cores.items()}
        self._topology: Topology = {name: indices for name, (_, indices) in checked.items()}
        self._summands: list[_Summand] = [{name: array for name, (array, _) in checked.items()}]
        self.coords: Mapping[str, Labels] = {}  # the labels along physical indices, if any
        _index_sizes(self._topology, self._summands[0])

    def _from_summands(self, topology: Topology, summands: list[_Summand]) -> Self:
        network = object.__new__(type(self))
        network._topology, network._summands, network.coords = topology, summands, self.coords
        return network

    def renamed(self, names: Mapping[str, str], coords: Mapping[str, Labels]) -> Self:
        """Rename some indices, and label physical ones. Any other index in the way gets a prime."""
        new = dict(names)
        for index in (each for each in self.sizes if each not in names):
            primed = (index + "'" * count for count in itertools.count())
            new[index] = next(name for name in primed if name not in new.values())
        topology = {core: tuple(new[i] for i in own) for core, own in self._topology.items()}
        network = self._from_summands(topology, self._summands)
        network.coords = {index: coords[index] for index in network.physical if index in coords}
        return network

    @property
    def topology(self) -> Topology:
        """Each core's indices."""
        return dict(self._topology)

    @property
    def physical(self) -> tuple[str, ...]:
        """The indices that occur once, in order of first appearance."""
        return graph.physical_indices(self._topology)

    @property
    def summand_sizes(self) -> list[dict[str, int]]:
        """Every index's size in each summand."""
        return [_index_sizes(self._topology, summand) for summand in self._summands]

    @property
    def sizes(self) -> dict[str, int]:
        """Every index's size."""
        each, physical = self.summand_sizes, self.physical
        return {
            index: size if index in physical else sum(sizes[index] for sizes in each)
            for index, size in each[0].items()
        }

    @property
    def n_parameters(self) -> int:
        """How many numbers its blocks hold."""
        return sum(core.size for summand in self._summands for core in summand.values())

    @cached_property
    def fingerprint(self) -> Hashable:
        return contents((self._topology, self._summands, self.coords))

    def named_arrays(self, prefix: str) -> dict[str, object]:
        """Give each core as a dense array with the names of its indices, named for saving."""
        return {
            f"{prefix}_{name}{ending}": value
            for name, indices in self.topology.items()
            for ending, value in (("", self.core(name)), ("_indices", list(indices)))
        }

    def blocks(self, name: str) -> list[Block]:
        """List the parts of a core that come from each summand. All its other entries are zero."""
        indices = self._topology[one_of("The core's name", name, self._topology)]
        is_bond = np.array([index not in self.physical for index in indices], bool)
        start = np.zeros(len(indices), int)
        blocks = []
        for summand in self._summands:
            stop = start + np.array(summand[name].shape, int)
            blocks.append(Block(summand[name], tuple(map(slice, start.tolist(), stop.tolist()))))
            start = stop * is_bond
        return blocks

    def core(self, name: str) -> Floats:
        """Give a core as a dense array, zeros included."""
        blocks, sizes = self.blocks(name), self.sizes
        shape = [sizes[index] for index in self._topology[name]]
        check_dense(f"Core {name!r}", shape)
        dense = np.zeros(shape, np.result_type(*{block.values.dtype for block in blocks}))
        for block in blocks:
            dense[block.position] = block.values
        return dense

    def contract(self, order: Sequence[str] | None = None) -> Floats:
        """Contract the network into a tensor, with its physical indices in `order`."""
        order = self.physical if order is None else tuple(order)
        if Counter(order) != Counter(self.physical):
            wanted = f"list each physical index once: {self.physical}"
            raise InputError(f"order is {order}, but must {wanted}.")
        # Blocks of different summands meet only zeros, so each summand contracts by itself.
        parts = (
            contract(((summand[name], indices) for name, indices in self._topology.items()), order)
            for summand in self._summands
        )
        return np.asarray(sum(parts))

    def recompress(self, tol: float = 1e-10) -> Self:
        """Give a network with smaller bonds, whose tensor has a relative error of at most `tol`.

        A graph with a loop or a branching bond is refitted, and may not get the smallest bonds.
        """
        whole = self._connected()
        cores = recompressed(whole._topology, whole._summands, non_negative("tol", tol))
        smaller = type(self)({name: (cores[name], axes) for name, axes in whole._topology.items()})
        return smaller.renamed({}, self.coords)

    def __add__(self, other: "TensorNetwork") -> Self:
        if not isinstance(other, TensorNetwork):
            return NotImplemented
        left, right = self._connected(), other._connected()
        if left is not self and right is not other:
            self._aligned(other)  # so that an error does not mention the added bonds
        summands = left._summands + left._aligned(right)
        if len(left._topology) == 1:  # with no bond to offset along, entries add
            (name,) = left._topology
            summands = [{name: _frozen(sum(summand[name] for summand in summands))}]
        return self._from_summands(left._topology, summands)

    def __radd__(self, zero: int) -> Self:
        """Let the built-in `sum` start from 0."""
        return self if isinstance(zero, int) and zero == 0 else NotImplemented

    def __mul__(self, factor: float) -> Self:
        if not isinstance(factor, Real):
            return NotImplemented
        if not math.isfinite(factor):
            raise InputError(f"The factor is {factor}, but must be a finite number.")
        first = next(iter(self._topology))
        summands = [each | {first: _frozen(float(factor) * each[first])} for each in self._summands]
        return self._from_summands(self._topology, summands)

    __rmul__ = __mul__

    def __truediv__(self, divisor: float) -> Self:
        return self * (1 / float(divisor)) if isinstance(divisor, Real) else NotImplemented

    def __neg__(self) -> Self:
        return self * -1

    def __sub__(self, other: "TensorNetwork") -> Self:
        return self + -other if isinstance(other, TensorNetwork) else NotImplemented

    def __repr__(self) -> str:
        sizes = self.sizes
        cores = (
            f"{name}({', '.join(f'{index}={sizes[index]}' for index in indices)})"
            for name, indices in self._topology.items()
        )
        return f"<TensorNetwork {' '.join(cores)}>"

    def _connected(self) -> Self:
        """Join separate pieces by bonds of size 1, which leaves the tensor unchanged.

        In a sum without those, one summand's piece would be multiplied by the other summand's.
        """
        if not (joins := graph.joining_bonds(self._topology)):
            return self
        topology, summand = dict(self._topology), dict(self._summands[0])  # sums are connected
        for bond, ends in joins.items():
            for name in ends:
                topology[name] += (bond,)
                summand[name] = summand[name][..., None]
        return self._from_summands(topology, [summand])

    def _aligned(self, other: "TensorNetwork") -> list[_Summand]:
        """Check that the other network matches, and give its summands in this one's axis order."""
        ours, theirs = self._topology, other._topology
        if unmatched := sorted(ours.keys() ^ theirs.keys()):
            raise InputError(f"Core {unmatched[0]!r} is in one network only, but must be in both.")
        for name in ours:
            if set(ours[name]) != set(theirs[name]):
                raise InputError(
                    f"Core {name!r} has indices {ours[name]} in one network and {theirs[name]} "
                    "in the other, but they must be the same."
                )
        our_sizes = _index_sizes(ours, self._summands[0])
        their_sizes = _index_sizes(theirs, other._summands[0])
        for index in self.physical:
            if our_sizes[index] != their_sizes[index]:
                raise InputError(
                    f"Physical index {index!r} has size {our_sizes[index]} in one network and "
                    f"{their_sizes[index]} in the other, but the sizes must be equal."
                )
            labels = [each.coords[index] for each in (self, other) if index in each.coords]
            if len(labels) == 2 and labels[0].tolist() != labels[1].tolist():
                raise InputError(f"Physical index {index!r} has other labels in each network.")
        axes = {name: [theirs[name].index(index) for index in ours[name]] for name in ours}
        return [{name: s[name].transpose(axes[name]) for name in ours} for s in other._summands]


def _checked_core(name: str, core: object) -> tuple[Floats, tuple[str, ...]]:
    if not (isinstance(core, tuple | list) and len(core) == 2 and isinstance(core[1], Iterable)):
        raise InputError(f"Core {name!r} must be a pair: (array, indices).")
    array, indices = real_array(f"Core {name!r}", core[0]).copy(), tuple(core[1])
    if array.ndim != len(indices):
        raise InputError(
            f"Core {name!r} has {array.ndim} axes and {len(indices)} indices {indices}, "
            "but needs one index for each axis."
        )
    if len(set(indices)) < len(indices):
        raise InputError(f"Core {name!r} has indices {indices}, but may use each only once.")
    return _frozen(array), indices


def _frozen(values: ArrayLike) -> Floats:
    array = np.asarray(values)
    array.flags.writeable = False  # since sums share their summands' arrays
    return array


def _index_sizes(topology: Topology, summand: _Summand) -> dict[str, int]:
    sizes: dict[str, int] = {}
    for name, indices in topology.items():
        for index, size in zip(indices, summand[name].shape, strict=True):
            if sizes.setdefault(index, size) != size:
                raise InputError(
                    f"Index {index!r} has size {size} on core {name!r}, "
                    f"but must have size {sizes[index]}, as on the cores before it."
                )
    return sizes
