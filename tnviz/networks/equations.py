"""Reads an einsum string such as `ia,ajb,bk->ijk`, and points at its mistakes."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import count, islice
from string import ascii_letters, ascii_uppercase
from typing import NamedTuple

from tnviz.checks import instance_of
from tnviz.errors import InputError
from tnviz.networks import graph
from tnviz.networks.graph import Topology

ELLIPSIS = "..."
_CONTEXT = 39  # characters that are quoted on each side of a mistake


class EquationError(InputError):
    """A mistake in an einsum string. `position` is that of the character at fault."""

    def __init__(self, reason: str, text: str, position: int) -> None:
        super().__init__(reason, text, position)
        self.reason, self.position = reason, position
        quoted = text[max(position - _CONTEXT, 0) : position], text[position:][:_CONTEXT]
        self.before, self.after = (re.sub(r"\s", " ", each) for each in quoted)

    def __str__(self) -> str:
        pointer = f"{self.before}{self.after}\n{' ' * len(self.before)}^"
        return f"At character {self.position + 1}: {self.reason}\n{pointer}"


@dataclass(frozen=True)
class Equation:
    """A network's graph: the letters of each core's indices, and those of the result in order."""

    inputs: tuple[str, ...]
    output: str
    given_names: Sequence[str] = ()

    @property
    def names(self) -> Sequence[str]:
        return self.given_names or core_names(len(self.inputs), set("".join(self.inputs)))

    @property
    def topology(self) -> Topology:
        return {name: tuple(core) for name, core in zip(self.names, self.inputs, strict=True)}

    @property
    def bonds(self) -> tuple[str, ...]:
        """The indices that are summed over."""
        return tuple(i for i in graph.cores_by_index(self.topology) if i not in self.output)

    def __str__(self) -> str:
        return f"{','.join(self.inputs)}->{self.output}"


class Letter(NamedTuple):
    """An index or an ellipsis, and where it stands."""

    position: int
    name: str


class Limits(NamedTuple):
    """The most that a page takes. `order` counts one core's indices."""

    characters: int
    cores: int
    order: int
    physical: int
    bonds: int


def core_names(wanted: int, taken: Collection[str] = ()) -> tuple[str, ...]:
    """Give the names A, B, C and so on, and then A2, but none that is taken."""
    every = (f"{letter}{n if n > 1 else ''}" for n in count(1) for letter in ascii_uppercase)
    return tuple(islice((name for name in every if name not in taken), wanted))


def unused_index(taken: Collection[str], preferred: str = "") -> str:
    for letter in (each for each in preferred + ascii_letters if each not in taken):
        return letter
    raise InputError("No letter is left for another index, since np.einsum has only 52.")


class Subscripts:
    """The letters of any string that `np.einsum` takes. Nothing is evaluated.

    Attributes:
        starts: where each core's letters begin.
        output: without an arrow, it has the indices that occur once, sorted as in NumPy.
    """

    def __init__(self, text: str, limits: Limits | None = None) -> None:
        self.text = instance_of("The einsum", text, str)
        if limits and len(text) > limits.characters:
            raise self.error(
                f"It may have at most {limits.characters} characters.", limits.characters
            )
        self.cores: list[list[Letter]] = [[]]
        self.starts, output = [0], None
        for match in re.finditer(r"->|\.\.\.|\S", text):
            at, token = match.start(), match.group().replace("…", ELLIPSIS)
            own = self.cores[-1] if output is None else output
            if token in (",", "->", "→") and output is not None:
                raise self.error("After the arrow come only the result's indices.", at)
            if token == ",":
                self.cores.append([])
                self.starts.append(at + 1)
            elif token in ("->", "→"):
                output = list[Letter]()
            elif token != ELLIPSIS and token not in ascii_letters:
                hint = (
                    "Indices are the letters a to z and A to Z, with commas between cores and then "
                    "->."
                )
                raise self.error(f"“{token}” cannot stand here. {hint}", at)
            elif (token == ELLIPSIS or own is output) and token in _indices(own):
                what = "The ellipsis" if token == ELLIPSIS else f"Index {token}"
                place = "in the result" if own is output else "on one core"
                raise self.error(f"{what} is twice {place}, but may be there once.", at)
            else:
                own.append(Letter(at, token))
        self.letters = [letter for core in self.cores for letter in core]
        self.counts = Counter(_indices(self.letters))
        first = {letter.name: letter for letter in self.letters[::-1]}
        once = (first[i] for i in sorted(first) if self.counts[i] == 1 or i == ELLIPSIS)
        self.output = list(once) if output is None else output
        for at, index in self.output:
            if index != ELLIPSIS and index not in first:
                raise self.error(f"Index {index} is in the result, but on no core.", at)
        if limits:
            self._check(limits, sorted(first.values()))

    def error(self, reason: str, position: int) -> EquationError:
        return EquationError(reason, self.text, position)

    @property
    def equation(self) -> Equation:
        *inputs, output = ("".join(_indices(each)) for each in (*self.cores, self.output))
        return Equation(tuple(inputs), output)

    def _check(self, limits: Limits, distinct: list[Letter]) -> None:
        kept = _indices(self.output)
        for most, what, positions in (
            (limits.cores, "cores", self.starts),
            *((limits.order, "indices on a core", [at for at, _ in c]) for c in self.cores),
            (limits.physical, "open indices", [at for at, i in distinct if i in kept]),
            (limits.bonds, "bonds", [at for at, i in distinct if i not in kept]),
        ):
            if len(positions) > most:
                raise self.error(f"There may be at most {most} {what}.", positions[most])


def parse_network(text: str, limits: Limits | None = None) -> Equation:
    """Read the einsum of a `TensorNetwork`, in which each index is either open or a bond."""
    read = Subscripts(text, limits)
    kept = _indices(read.output)
    for start, core in zip(read.starts, read.cores, strict=True):
        if not core:
            raise read.error("A core is missing here. It needs at least 1 index, as in ij.", start)
        for number, (at, index) in enumerate(core):
            if index == ELLIPSIS:
                raise read.error("Write a letter for each index in place of the ellipsis.", at)
            if index in _indices(core[:number]):
                raise read.error(f"Index {index} is twice on one core, but may be there once.", at)
    for at, index in read.output:
        if read.counts[index] != 1:
            reason = "joins cores, so it must be summed over and cannot be in the result"
            raise read.error(f"Index {index} {reason}.", at)
    for at, index in read.letters:
        if read.counts[index] == 1 and index not in kept:
            advice = "Add it to the result or to another core."
            raise read.error(f"Index {index} is on one core only, so it is physical. {advice}", at)
    return read.equation


def _indices(letters: Sequence[Letter]) -> list[str]:
    return [letter.name for letter in letters]
