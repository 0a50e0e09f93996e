"""A tensor network and the sum of networks (Calvi, Kisil and Mandic, 2018)."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from tnviz._support.errors import InputError
from tnviz._support.fingerprints import contents
from tnviz._support.notebook import HasSummary
from tnviz._support.properties import cached_property
from tnviz._support.types import Floats
from tnviz._support.validation import non_negative, one_of, real_array
from tnviz.data.labels import Labels
from tnviz.networks.contraction import check_dense, contractor, transposed
from tnviz.networks.graph import Axes, Cores, Graph
from tnviz.networks.recompression import recompressed


@dataclass(frozen=True)
class Block:
    """One summand's part of a core, from `TensorNetwork.blocks`.

    Attributes
    ----------
    values : ndarray
        Its entries, which are read-only.
    position : tuple of slice
        Where it lies in the dense core.

    Examples
    --------
    >>> import tnviz
    >>> cores = {"A": (np.ones((4, 2)), ("i", "r")), "B": (np.ones((2, 5)), ("r", "j"))}
    >>> a = tnviz.TensorNetwork(cores)
    >>> (a + a).blocks("A")[1].position
    (slice(0, 4, None), slice(2, 4, None))
    """

    values: Floats
    position: tuple[slice, ...]


class TensorNetwork(HasSummary):
    """A tensor network: named cores whose axes carry named indices.

    An index on one core is physical. An index on two or more cores is a bond, and is summed over.
    Every fit gives its network with `to_network()`.

    Networks can be added without contracting them, as in `a + b`, `a - b` and `sum(networks)`. They
    must have the same cores, indices and physical sizes, but their bonds may differ in size.
    `2 * a`, `a / 2` and `-a` scale the first core.

    Parameters
    ----------
    cores : dict
        Maps each core's name to a pair: its array, and the name of the index on each axis.

    Attributes
    ----------
    sizes : dict
        The size of each index.
    topology : dict
        The indices of each core.
    physical : tuple of str
        The physical indices, in order of first appearance.
    n_parameters : int
        How many numbers the blocks hold.
    summand_sizes : list of dict
        The size of each index in each summand.
    coords : dict
        The labels along those physical indices that have any.
    graph : Graph
        The cores and indices, without their values.

    Notes
    -----
    Each core of a sum holds the summands' cores as blocks. The blocks are offset along every bond,
    and share every physical index. So the sizes of the bonds add up, and the physical sizes stay
    the same. A core with one bond is a concatenation, and a core with more is block-diagonal. Only
    the blocks are stored, never the zeros between them.

    This rule needs a connected graph. So a lone core is added entry by entry, and separate pieces
    are first joined by bonds of size 1.

    References
    ----------
    Calvi, Kisil and Mandic (2018). Feature Fusion via Tensor Network Summation.

    Examples
    --------
    >>> import tnviz
    >>> cores = {"A": (np.ones((4, 2)), ("i", "r")), "B": (np.ones((2, 5)), ("r", "j"))}
    >>> a = tnviz.TensorNetwork(cores)
    >>> z = a + a
    >>> z
    <TensorNetwork A(i=4, r=4) B(r=4, j=5)>
    >>> np.allclose(z.contract(), 2 * a.contract())
    True
    >>> z.recompress().sizes
    {'i': 4, 'r': 1, 'j': 5}
    """

    __array_ufunc__ = None  # so that a NumPy number times a network is a network

    def __init__(self, cores: Mapping[str, tuple[ArrayLike, Sequence[str]]]) -> None:
        if not isinstance(cores, Mapping) or not cores:
            raise InputError(
                "cores must be a dict that maps at least 1 name to a pair: (array, indices)."
            )
        checked = {name: _checked_core(name, core) for name, core in cores.items()}
        self.graph = Graph.of({name: axes for name, (_, axes) in checked.items()})
        self._summands: list[Cores] = [{name: array for name, (array, _) in checked.items()}]
        self.coords: Mapping[str, Labels] = {}  # the labels along physical indices, if any
        _check_sizes(self.graph, self._summands[0])

    def _from_summands(self, graph: Graph, summands: list[Cores]) -> Self:
        network = object.__new__(type(self))
        network.graph = graph
        network._summands = summands
        network.coords = self.coords
        return network

    def renamed(self, names: Mapping[str, str], coords: Mapping[str, Labels]) -> Self:
        """Rename some indices, and label physical ones. Any other index in the way gets a prime."""
        new = dict(names)
        for index in self.graph.indices:
            if index not in names:
                name = index
                while name in new.values():
                    name += "'"
                new[index] = name
        cores = {core: [new[index] for index in axes] for core, axes in self.graph.cores.items()}
        network = self._from_summands(Graph.of(cores), self._summands)
        network.coords = {index: coords[index] for index in network.physical if index in coords}
        return network

    @property
    def topology(self) -> dict[str, Axes]:
        """Each core's indices."""
        return dict(self.graph.cores)

    @property
    def physical(self) -> Axes:
        """The indices that occur once, in order of first appearance."""
        return self.graph.output

    @property
    def summand_sizes(self) -> list[dict[str, int]]:
        """Every index's size in each summand."""
        return [self.graph.sizes_of(summand) for summand in self._summands]

    @property
    def sizes(self) -> dict[str, int]:
        """Every index's size."""
        summand_sizes = self.summand_sizes
        bonds = {bond: sum(sizes[bond] for sizes in summand_sizes) for bond in self.graph.bonds}
        return summand_sizes[0] | bonds

    @property
    def n_parameters(self) -> int:
        """How many numbers its blocks hold."""
        return sum(core.size for summand in self._summands for core in summand.values())

    @cached_property
    def fingerprint(self) -> Hashable:
        return contents((self.graph, self._summands, self.coords))

    def named_arrays(self, prefix: str) -> dict[str, object]:
        """Give each core as a dense array with the names of its indices, named for saving."""
        arrays: dict[str, object] = {}
        for name, axes in self.graph.cores.items():
            arrays[f"{prefix}_{name}"] = self.core(name)
            arrays[f"{prefix}_{name}_indices"] = list(axes)
        return arrays

    def blocks(self, name: str) -> list[Block]:
        """List the part of a core that comes from each summand.

        Parameters
        ----------
        name : str
            The core's name.

        Returns
        -------
        list of Block
            Each has its `values` and its `position`. All other entries of the core are zero.
        """
        indices = self.graph.cores[one_of("The core's name", name, self.graph.cores)]
        is_bond = np.array([index not in self.physical for index in indices], bool)
        start = np.zeros(len(indices), int)
        blocks = []
        for summand in self._summands:
            stop = start + np.array(summand[name].shape, int)
            blocks.append(Block(summand[name], tuple(map(slice, start.tolist(), stop.tolist()))))
            start = np.where(is_bond, stop, 0)
        return blocks

    def core(self, name: str) -> Floats:
        """Give a core as a dense array.

        Parameters
        ----------
        name : str
            The core's name.

        Returns
        -------
        ndarray
            It includes the zeros between the blocks, and may have up to 100 million entries.
        """
        blocks = self.blocks(name)
        shape = self.graph.shapes(self.sizes)[name]
        check_dense(f"Core {name!r}", shape)
        dense = np.zeros(shape, np.result_type(*{block.values.dtype for block in blocks}))
        for block in blocks:
            dense[block.position] = block.values
        return dense

    def contract(self, order: Sequence[str] | None = None) -> Floats:
        """Contract the network into the tensor that it stands for.

        Parameters
        ----------
        order : sequence of str, optional
            The physical indices, in the order of the result's axes. By default they are in order of
            first appearance.

        Returns
        -------
        ndarray
            The tensor. No step of the contraction may make more than 100 million entries.
        """
        order = self.physical if order is None else tuple(order)
        if Counter(order) != Counter(self.physical):
            wanted = f"list each physical index once: {self.physical}"
            raise InputError(f"order is {order}, but must {wanted}.")
        # Blocks of different summands meet only zeros, so each summand contracts by itself.
        contract = contractor(self.graph.inputs, order)
        parts = (contract([cores[name] for name in self.graph.names]) for cores in self._summands)
        return np.asarray(sum(parts))

    def recompress(self, tol: float = 1e-10) -> Self:
        """Find a network with smaller bonds that stands for nearly the same tensor.

        Parameters
        ----------
        tol : float, default 1e-10
            The largest relative error allowed, ‖new − old‖ / ‖old‖.

        Returns
        -------
        TensorNetwork
            A new network with the same cores and physical indices.

        Notes
        -----
        A tree, such as a Tucker network or a tensor train, is orthogonalised and then cut by one
        SVD for each bond. A CPD keeps the terms that span the sum, and tries lower ranks if `tol`
        is above about 1e-6. Any other graph is refitted by alternating least squares. Unless the
        network is a tree, the bonds found may not be the smallest possible.
        """
        whole = self._connected()
        cores = recompressed(whole.graph, whole._summands, non_negative("tol", tol))
        smaller = type(self)(
            {name: (cores[name], axes) for name, axes in whole.graph.cores.items()}
        )
        return smaller.renamed({}, self.coords)

    def __add__(self, other: "TensorNetwork") -> Self:
        if not isinstance(other, TensorNetwork):
            return NotImplemented
        left = self._connected()
        right = other._connected()
        if left is not self and right is not other:
            self._aligned(other)  # so that an error does not mention the added bonds
        summands = left._summands + left._aligned(right)
        if len(left.graph.names) == 1:  # with no bond to offset along, entries add
            (name,) = left.graph.names
            summands = [{name: _frozen(sum(summand[name] for summand in summands))}]
        return self._from_summands(left.graph, summands)

    def __radd__(self, zero: int) -> Self:
        """Let the built-in `sum` start from 0."""
        return self if isinstance(zero, int) and zero == 0 else NotImplemented

    def __mul__(self, factor: float) -> Self:
        if not isinstance(factor, Real):
            return NotImplemented
        if not math.isfinite(factor):
            raise InputError(f"The factor is {factor}, but must be a finite number.")
        first = self.graph.names[0]
        summands = [
            cores | {first: _frozen(float(factor) * cores[first])} for cores in self._summands
        ]
        return self._from_summands(self.graph, summands)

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
            for name, indices in self.graph.cores.items()
        )
        return f"<TensorNetwork {' '.join(cores)}>"

    def _connected(self) -> Self:
        """Join separate pieces by bonds of size 1, which leaves the tensor unchanged.

        In a sum without those, one summand's piece would be multiplied by the other summand's.
        """
        if not self.graph.joining_bonds:
            return self
        topology = self.topology
        summand = dict(self._summands[0])  # the only one, since sums are connected
        for bond, ends in self.graph.joining_bonds.items():
            for name in ends:
                topology[name] += (bond,)
                summand[name] = summand[name][..., None]
        return self._from_summands(Graph.of(topology), [summand])

    def _aligned(self, other: "TensorNetwork") -> list[Cores]:
        """Check that the other network matches, and give its summands in this one's axis order."""
        ours = self.graph.cores
        theirs = other.graph.cores
        unmatched = sorted(ours.keys() ^ theirs.keys())
        if unmatched:
            raise InputError(f"Core {unmatched[0]!r} is in one network only, but must be in both.")
        for name in ours:
            if set(ours[name]) != set(theirs[name]):
                raise InputError(
                    f"Core {name!r} has indices {ours[name]} in one network and {theirs[name]} "
                    "in the other, but they must be the same."
                )
        self._check_same_physical(other)
        return [
            {name: transposed(cores[name], theirs[name], ours[name]) for name in ours}
            for cores in other._summands
        ]

    def _check_same_physical(self, other: "TensorNetwork") -> None:
        our_sizes = self.graph.sizes_of(self._summands[0])
        their_sizes = other.graph.sizes_of(other._summands[0])
        for index in self.physical:
            if our_sizes[index] != their_sizes[index]:
                raise InputError(
                    f"Physical index {index!r} has size {our_sizes[index]} in one network and "
                    f"{their_sizes[index]} in the other, but the sizes must be equal."
                )
            are_labelled = index in self.coords and index in other.coords
            if are_labelled and self.coords[index].tolist() != other.coords[index].tolist():
                raise InputError(
                    f"Physical index {index!r} has different labels in the two networks."
                )


def _checked_core(name: str, core: object) -> tuple[Floats, Axes]:
    if not (isinstance(core, tuple | list) and len(core) == 2 and isinstance(core[1], Iterable)):
        raise InputError(f"Core {name!r} must be a pair: (array, indices).")
    array = real_array(f"Core {name!r}", core[0]).copy()
    indices = tuple(core[1])
    if array.ndim != len(indices):
        raise InputError(
            f"Core {name!r} has {array.ndim} axes and {len(indices)} indices {indices}, "
            "but needs one index for each axis."
        )
    if len(set(indices)) < len(indices):
        raise InputError(
            f"Core {name!r} has indices {indices}, but a core may use each index only once."
        )
    return _frozen(array), indices


def _frozen(values: ArrayLike) -> Floats:
    array = np.asarray(values)
    array.flags.writeable = False  # since sums share their summands' arrays
    return array


def _check_sizes(graph: Graph, summand: Cores) -> None:
    sizes: dict[str, int] = {}
    for name, indices in graph.cores.items():
        for index, size in zip(indices, summand[name].shape, strict=True):
            if sizes.setdefault(index, size) != size:
                raise InputError(
                    f"Index {index!r} has size {size} on core {name!r}, "
                    f"but must have size {sizes[index]}, as on the cores before it."
                )
