"""Reads a network from an einsum string such as `ia,ajb,bk->ijk`. Nothing is evaluated."""

import re
from dataclasses import dataclass
from string import ascii_lowercase, ascii_uppercase

from tnviz.errors import InputError
from tnviz.networks import graph
from tnviz.networks.graph import Topology

MOST_CHARACTERS, MOST_CORES, MOST_ORDER, MOST_PHYSICAL, MOST_BONDS = 100, 8, 5, 6, 10

_Letter = tuple[int, str]


class EquationError(InputError):
    """A mistake in an einsum string. `position` is that of the character at fault."""

    def __init__(self, message: str, position: int) -> None:
        super().__init__(message)
        self.position = position


@dataclass(frozen=True)
class Equation:
    """A network's graph: the letters of each core's indices, and the physical ones in order."""

    inputs: tuple[str, ...]
    output: str
    names: str = ascii_uppercase

    @property
    def topology(self) -> Topology:
        return {name: tuple(core) for name, core in zip(self.names, self.inputs, strict=False)}

    @property
    def bonds(self) -> tuple[str, ...]:
        return graph.bonds(self.topology)

    def __str__(self) -> str:
        return f"{','.join(self.inputs)}->{self.output}"


def parse(text: str) -> Equation:
    """Parse an einsum string. Without an arrow the result's indices are sorted, as in NumPy."""
    if len(text) > MOST_CHARACTERS:
        raise EquationError(f"It may have at most {MOST_CHARACTERS} characters.", MOST_CHARACTERS)
    cores: list[list[_Letter]] = [[]]
    output: list[_Letter] | None = None
    for match in re.finditer(r"->|\S", text):
        at, token = match.start(), match.group()
        if token in (",", "->", "→"):
            if output is not None:
                raise EquationError("After the arrow come only the result's indices.", at)
            _check_core(cores, at)
            if token == ",":
                cores.append([])
            else:
                output = []
        elif token in ascii_lowercase:
            letters = cores[-1] if output is None else output
            if token in (letter for _, letter in letters):
                place = "on one core" if output is None else "in the result"
                raise EquationError(f"Index {token} is twice {place}, but may be there once.", at)
            letters.append((at, token))
        else:
            hint = "Indices are the small letters a to z, with commas between cores and then ->."
            raise EquationError(f"“{token}” cannot stand here. {hint}", at)
    _check_core(cores, len(text))
    physical = _physical(cores)
    if output is not None:
        _check_output(output, physical, {letter for core in cores for _, letter in core})
    result = sorted(physical) if output is None else [letter for _, letter in output]
    return Equation(tuple("".join(letter for _, letter in core) for core in cores), "".join(result))


def _check_core(cores: list[list[_Letter]], end: int) -> None:
    core = cores[-1]
    if not core:
        raise EquationError("A core is missing here. It needs at least 1 index, as in ij.", end)
    if len(cores) > MOST_CORES:
        raise EquationError(f"There may be at most {MOST_CORES} cores.", core[0][0])
    if len(core) > MOST_ORDER:
        raise EquationError(f"A core may have at most {MOST_ORDER} indices.", core[MOST_ORDER][0])


def _physical(cores: list[list[_Letter]]) -> dict[str, int]:
    """Find the indices that occur once, with their positions."""
    places: dict[str, list[int]] = {}
    for at, letter in (each for core in cores for each in core):
        places.setdefault(letter, []).append(at)
    physical = {letter: at for letter, (at, *again) in places.items() if not again}
    bonds = [at for at, *again in places.values() if again]
    if len(physical) > MOST_PHYSICAL:
        at = list(physical.values())[MOST_PHYSICAL]
        raise EquationError(f"There may be at most {MOST_PHYSICAL} physical indices.", at)
    if len(bonds) > MOST_BONDS:
        raise EquationError(f"There may be at most {MOST_BONDS} bonds.", bonds[MOST_BONDS])
    return physical


def _check_output(output: list[_Letter], physical: dict[str, int], known: set[str]) -> None:
    for at, letter in output:
        if letter not in known:
            raise EquationError(f"Index {letter} is in the result, but on no core.", at)
        if letter not in physical:
            reason = "joins cores, so it is summed over and cannot be in the result"
            raise EquationError(f"Index {letter} {reason}.", at)
    for letter, at in physical.items():
        if letter not in (each for _, each in output):
            advice = "Add it to the result or to another core."
            reason = "is on one core only, so it is physical"
            raise EquationError(f"Index {letter} {reason}. {advice}", at)
