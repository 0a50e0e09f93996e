"""The graph of a network: which indices each core has, and which of them stay open."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Mapping
from dataclasses import dataclass
from itertools import count, islice
from string import ascii_letters, ascii_uppercase

from tnviz._support.errors import InputError
from tnviz._support.properties import cached_property
from tnviz._support.types import Floats
from tnviz.networks.spelling import einsum_text

Axes = tuple[str, ...]  # the names of an array's indices
Shape = tuple[int, ...]
Sizes = Mapping[str, int]
Cores = dict[str, Floats]


@dataclass(frozen=True, init=False)
class Graph:
    """The cores and indices of a network, without their values.

    `str(graph)` gives its einsum.

    Attributes
    ----------
    names : tuple of str
        The names of the cores. By default they are A, B, C and so on.
    inputs : tuple of tuple of str
        The indices of each core.
    output : tuple of str
        The open indices, in the order of the result.
    cores : dict
        The indices of each core, by its name.
    indices : tuple of str
        Every index, in order of first appearance.
    bonds : tuple of str
        The indices that are summed over.
    is_tree : bool
        Whether it is connected and has no loop, with each bond on two cores and each open index on
        one.

    Examples
    --------
    >>> train = tnviz.Graph(["ia", "ajb", "bk"], "ijk")
    >>> str(train), train.bonds, train.cores["B"]
    ('ia,ajb,bk->ijk', ('a', 'b'), ('a', 'j', 'b'))
    """

    inputs: tuple[Axes, ...]
    output: Axes
    names: tuple[str, ...]

    def __init__(
        self, inputs: Iterable[Iterable[str]], output: Iterable[str], names: Iterable[str] = ()
    ) -> None:
        object.__setattr__(self, "inputs", tuple(tuple(axes) for axes in inputs))
        object.__setattr__(self, "output", tuple(output))
        names = tuple(names) or core_names(len(self.inputs), self.indices)
        object.__setattr__(self, "names", names)

    @classmethod
    def of(cls, cores: Mapping[str, Iterable[str]], output: Iterable[str] | None = None) -> "Graph":
        """Make the graph of named cores. By default the indices that occur once are open."""
        if output is None:
            counts = Counter(index for axes in cores.values() for index in axes)
            output = [index for index, times in counts.items() if times == 1]
        return cls(cores.values(), output, cores)

    def __str__(self) -> str:
        return einsum_text(self.inputs, self.output)

    @property
    def fingerprint(self) -> Hashable:
        return self.inputs, self.output, self.names

    @cached_property
    def cores(self) -> Mapping[str, Axes]:
        """Each core's indices, by its name."""
        return dict(zip(self.names, self.inputs, strict=True))

    @cached_property
    def indices(self) -> Axes:
        """Every index, in order of first appearance."""
        return tuple(dict.fromkeys(index for axes in self.inputs for index in axes))

    @cached_property
    def bonds(self) -> Axes:
        """The indices that are summed over."""
        return tuple(index for index in self.indices if index not in self.output)

    @cached_property
    def cores_by_index(self) -> Mapping[str, list[str]]:
        """The cores that carry each index. A core with a trace is listed twice."""
        cores: dict[str, list[str]] = {index: [] for index in self.indices}
        for name, axes in self.cores.items():
            for index in axes:
                cores[index].append(name)
        return cores

    @property
    def has_words(self) -> bool:
        """Whether some index is longer than a letter."""
        return any(len(index) > 1 for index in self.indices)

    def spelt(self, indices: Iterable[str]) -> str:
        """Write some indices as its einsum does: "aj", or "bond row"."""
        return " ".join(indices) if self.has_words else "".join(indices)

    def read_indices(self, text: str) -> Axes:
        """Read what `spelt` writes."""
        return tuple(text.split() if self.has_words else text)

    def in_letters(self) -> "Graph":
        """Give the same graph with a letter for each word, as `np.einsum` needs."""
        letters = {index: index for index in self.indices if len(index) == 1}
        for index in self.indices:
            if index not in letters:
                letters[index] = unused_index(letters.values(), preferred=index[0])
        inputs = ([letters[index] for index in axes] for axes in self.inputs)
        return Graph(inputs, [letters[index] for index in self.output])

    def with_names(self, names: Iterable[str]) -> "Graph":
        return Graph(self.inputs, self.output, names)

    def with_cores(self, cores: Mapping[str, Axes]) -> "Graph":
        """Give the graph of other cores. The open indices that they have stay open."""
        held = {index for axes in cores.values() for index in axes}
        return Graph.of(cores, [index for index in self.output if index in held])

    def without_core(self, name: str) -> "Graph":
        return self.with_cores({other: axes for other, axes in self.cores.items() if other != name})

    def shapes(self, sizes: Sizes) -> dict[str, Shape]:
        """Give each core's shape."""
        return {name: tuple(sizes[index] for index in axes) for name, axes in self.cores.items()}

    def sizes_of(self, cores: Mapping[str, Floats]) -> dict[str, int]:
        """Read each index's size from the cores' arrays."""
        sizes: dict[str, int] = {}
        for name, axes in self.cores.items():
            sizes.update(zip(axes, cores[name].shape, strict=True))
        return sizes

    def spanning_tree(self, root: str | None = None) -> dict[str, str | None]:
        """List the cores that the root reaches, depth first, each with the bond that led to it.

        By default the root is the first core.
        """
        # scipy.sparse.csgraph gives the cores but not the bonds, and takes 0.2 s to import.
        reached: dict[str, str | None] = {}
        stack: list[tuple[str, str | None]] = [(self.names[0] if root is None else root, None)]
        while stack:
            name, bond = stack.pop()
            if name in reached:
                continue
            reached[name] = bond
            for index in self.cores[name]:
                stack += [(other, index) for other in self.cores_by_index[index]]
        return reached

    def count_ends(self, index: str) -> int:
        """Count the ends of an index's wire. If it is open, the result is one of them."""
        ends = len(self.cores_by_index[index])
        return ends + 1 if index in self.output else ends

    def other_end(self, bond: str, name: str) -> str:
        """Give the core that a bond of two cores joins to the named one."""
        first, second = self.cores_by_index[bond]
        return second if first == name else first

    @cached_property
    def pieces(self) -> list[list[str]]:
        """The groups of cores that indices connect, in the cores' own order."""
        pieces: list[list[str]] = []
        for root in self.names:
            if not any(root in piece for piece in pieces):
                reached = self.spanning_tree(root)
                pieces.append([name for name in self.names if name in reached])
        return pieces

    @cached_property
    def joining_bonds(self) -> Mapping[str, tuple[str, str]]:
        """The new bonds that would connect separate pieces, with the two cores of each."""
        first, *others = sorted((min(piece, key=str) for piece in self.pieces), key=str)
        joins: dict[str, tuple[str, str]] = {}
        for other in others:
            bond = f"{first}~{other}"
            while bond in joins or bond in self.indices:
                bond += "~"
            joins[bond] = first, other
        return joins

    @cached_property
    def is_tree(self) -> bool:
        """Whether it is connected and free of loops, with no index shared but by plain bonds."""
        ends = self.cores_by_index
        has_plain_legs = all(len(ends[index]) == 1 for index in self.output)
        has_plain_bonds = all(len(ends[bond]) == 2 for bond in self.bonds)
        has_no_loop = len(self.pieces) == 1 and len(self.bonds) == len(self.names) - 1
        return has_plain_legs and has_plain_bonds and has_no_loop


def core_names(wanted: int, taken: Collection[str] = ()) -> tuple[str, ...]:
    """Give the names A, B, C and so on, and then A2, but none that is taken."""
    suffixes = (str(number) if number > 1 else "" for number in count(1))
    names = (letter + suffix for suffix in suffixes for letter in ascii_uppercase)
    return tuple(islice((name for name in names if name not in taken), wanted))


def unused_index(taken: Collection[str], preferred: str = "") -> str:
    """Give a letter that is not taken, if possible one of those preferred."""
    for letter in preferred + ascii_letters:
        if letter not in taken:
            return letter
    raise InputError("No letter is left for another index, since np.einsum has only 52.")
