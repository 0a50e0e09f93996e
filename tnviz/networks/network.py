"""A tensor network and the sum of networks (Calvi, Kisil and Mandic, 2018)."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import opt_einsum
from numpy.typing import ArrayLike

from tnviz.checks import Floats, one_of, real_array, shape_text
from tnviz.errors import InputError

MAX_DENSE_ENTRIES = 100_000_000

Topology = dict[str, tuple[str, ...]]
_Summand = dict[str, Floats]


@dataclass(frozen=True)
class Block:
    """One summand's share of a core: its values and where they lie."""

    values: Floats
    position: tuple[slice, ...]


class TensorNetwork:
    """Named cores whose axes carry named indices.

    An index on one core is physical. An index on two or more is a bond, and is summed over.

    In `a + b` each core holds the two summands' cores as blocks, offset along every bond and
    shared along every physical index. So bond sizes add and physical sizes stay. Only the blocks
    are stored, never the zeros between them.

    >>> a = TensorNetwork({"A": (np.ones((4, 2)), ("i", "r")), "B": (np.ones((2, 5)), ("r", "j"))})
    >>> (a + a).sizes
    {'i': 4, 'r': 4, 'j': 5}
    """

    def __init__(self, cores: Mapping[str, tuple[ArrayLike, Sequence[str]]]) -> None:
        if not isinstance(cores, Mapping) or not cores:
            raise InputError("cores must be a dict of at least 1 name: (array, indices).")
        checked = {name: _checked_core(name, core) for name, core in cores.items()}
        self._topology: Topology = {name: indices for name, (_, indices) in checked.items()}
        self._summands: list[_Summand] = [{name: array for name, (array, _) in checked.items()}]
        _index_sizes(self._topology, self._summands[0])

    @classmethod
    def _from_summands(cls, topology: Topology, summands: list[_Summand]) -> Self:
        network = cls.__new__(cls)
        network._topology, network._summands = topology, summands
        return network

    @property
    def topology(self) -> Topology:
        """Each core's indices."""
        return dict(self._topology)

    @property
    def physical(self) -> tuple[str, ...]:
        """The indices that occur once, in order of first appearance."""
        counts = Counter(index for indices in self._topology.values() for index in indices)
        return tuple(index for index, count in counts.items() if count == 1)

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

    def blocks(self, name: str) -> list[Block]:
        """The parts of a core that come from each summand. All its other entries are zero."""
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
        """A core as a dense array, zeros included."""
        blocks, sizes = self.blocks(name), self.sizes
        shape = [sizes[index] for index in self._topology[name]]
        _check_dense(f"Core {name!r}", shape)
        dense = np.zeros(shape, np.result_type(*{block.values.dtype for block in blocks}))
        for block in blocks:
            dense[block.position] = block.values
        return dense

    def contract(self, order: Sequence[str] | None = None) -> Floats:
        """The tensor that the network stands for, with its physical indices in `order`."""
        order = self.physical if order is None else tuple(order)
        if Counter(order) != Counter(self.physical):
            raise InputError(
                f"order is {order}, but must list each physical index once: {self.physical}."
            )
        sizes = self.sizes
        _check_dense("The contracted tensor", [sizes[index] for index in order])
        symbols = {index: opt_einsum.get_symbol(number) for number, index in enumerate(sizes)}
        *inputs, output = (
            "".join(symbols[index] for index in indices)
            for indices in (*self._topology.values(), order)
        )
        equation = f"{','.join(inputs)}->{output}"
        # Blocks of different summands meet only zeros, so each summand contracts by itself.
        return np.asarray(
            sum(
                opt_einsum.contract(equation, *(summand[name] for name in self._topology))
                for summand in self._summands
            )
        )

    def __add__(self, other: "TensorNetwork") -> Self:
        if not isinstance(other, TensorNetwork):
            return NotImplemented
        left, right = self._connected(), other._connected()
        summands = left._summands + left._aligned(right)
        if len(left._topology) == 1:  # with no bond to offset along, entries add
            (name,) = left._topology
            summands = [{name: np.asarray(sum(summand[name] for summand in summands))}]
        return self._from_summands(left._topology, summands)

    def __radd__(self, zero: int) -> Self:
        """Lets the built-in `sum` start from 0."""
        return self if isinstance(zero, int) and zero == 0 else NotImplemented

    def __repr__(self) -> str:
        sizes = self.sizes
        cores = (
            f"{name}({', '.join(f'{index}={sizes[index]}' for index in indices)})"
            for name, indices in self._topology.items()
        )
        return f"<TensorNetwork {' '.join(cores)}>"

    def _connected(self) -> Self:
        """The same tensor with separate pieces joined by bonds of size 1.

        Summed without those, one summand's piece would multiply the other's.
        """
        first, *others = _first_core_of_each_piece(self._topology)
        if not others:
            return self
        topology, summand = dict(self._topology), dict(self._summands[0])  # sums are connected
        for other in others:
            bond = f"{first}~{other}"
            while any(bond in indices for indices in topology.values()):
                bond += "~"
            for name in (first, other):
                topology[name] += (bond,)
                summand[name] = summand[name][..., None]
        return self._from_summands(topology, [summand])

    def _aligned(self, other: "TensorNetwork") -> list[_Summand]:
        """The other network's summands with their axes in this one's order."""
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
        axes = {name: [theirs[name].index(index) for index in ours[name]] for name in ours}
        return [
            {name: summand[name].transpose(axes[name]) for name in ours}
            for summand in other._summands
        ]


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
    array.flags.writeable = False  # sums share it
    return array, indices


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


def _first_core_of_each_piece(topology: Topology) -> list[str]:
    pieces: dict[str, set[str]] = {}
    for name, indices in topology.items():
        touched = [first for first, reach in pieces.items() if reach.intersection(indices)]
        pieces[min([name, *touched], key=str)] = set(indices).union(*map(pieces.pop, touched))
    return sorted(pieces, key=str)


def _check_dense(what: str, shape: Sequence[int]) -> None:
    if math.prod(shape) > MAX_DENSE_ENTRIES:
        raise InputError(
            f"{what} would have {shape_text(shape)} = {math.prod(shape):,} entries, "
            f"but a dense array may have at most {MAX_DENSE_ENTRIES:,}."
        )
