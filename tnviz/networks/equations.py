"""Reads an einsum string such as `ij,jk->ik` or `row col, col -> row`, and finds its mistakes."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count, islice
from string import ascii_letters, ascii_uppercase
from typing import NamedTuple, TypeVar

from tnviz._support.errors import InputError
from tnviz._support.validation import instance_of
from tnviz.networks import graph, spelling
from tnviz.networks.graph import Topology
from tnviz.networks.spelling import ELLIPSIS, WORD

_CONTEXT = 39  # characters that are quoted on each side of a mistake
_LETTER_TOKEN = re.compile(r"->|\.\.\.|\S")
_WORD_TOKEN = re.compile(rf"->|\.\.\.|\({WORD}\)|{WORD}|\S")
_LETTER_HINT = (
    "Indices are the letters a to z and A to Z, or words with spaces between them. Commas go "
    "between cores, and -> before the result."
)
_WORD_HINT = (
    "An index is a word of the letters a to z and A to Z, digits and _. It starts with a letter. "
    "Indices cannot be grouped."
)
Built = TypeVar("Built")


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
    """A network's graph: each core's indices, and those of the result in order.

    Where all indices are letters, each of these sequences is a string.
    """

    inputs: tuple[Sequence[str], ...]
    output: Sequence[str]
    given_names: Sequence[str] = ()

    @classmethod
    def of(
        cls, inputs: Iterable[Iterable[str]], output: Iterable[str], names: Sequence[str] = ()
    ) -> "Equation":
        equation = cls(tuple(map(tuple, inputs)), tuple(output), names)
        if equation.has_words:
            return equation
        return cls(tuple(map("".join, equation.inputs)), "".join(equation.output), names)

    @property
    def indices(self) -> tuple[str, ...]:
        """Every index, in order of first appearance."""
        return tuple(dict.fromkeys(index for core in self.inputs for index in core))

    @property
    def has_words(self) -> bool:
        return any(len(index) > 1 for index in self.indices)

    @property
    def names(self) -> Sequence[str]:
        return self.given_names or core_names(len(self.inputs), self.indices)

    @property
    def topology(self) -> Topology:
        return {name: tuple(core) for name, core in zip(self.names, self.inputs, strict=True)}

    @property
    def bonds(self) -> tuple[str, ...]:
        """The indices that are summed over."""
        return tuple(i for i in graph.cores_by_index(self.topology) if i not in self.output)

    def in_letters(self) -> "Equation":
        """Give the same graph with a letter for each word, as `np.einsum` needs."""
        letters = {index: index for index in self.indices if len(index) == 1}
        for word in (index for index in self.indices if len(index) > 1):
            letters[word] = unused_index(letters.values(), word[0])
        inputs = ([letters[index] for index in core] for core in self.inputs)
        return Equation.of(inputs, (letters[index] for index in self.output))

    def __str__(self) -> str:
        return spelling.einsum_text(self.inputs, self.output)


class Token(NamedTuple):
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
    indices: int = 52  # as many as `np.einsum` has letters
    word: int = 20  # characters


def core_names(wanted: int, taken: Collection[str] = ()) -> tuple[str, ...]:
    """Give the names A, B, C and so on, and then A2, but none that is taken."""
    every = (f"{letter}{n if n > 1 else ''}" for n in count(1) for letter in ascii_uppercase)
    return tuple(islice((name for name in every if name not in taken), wanted))


def unused_index(taken: Collection[str], preferred: str = "") -> str:
    for letter in (each for each in preferred + ascii_letters if each not in taken):
        return letter
    raise InputError("No letter is left for another index, since np.einsum has only 52.")


class Subscripts:
    """The indices in one reading of an einsum, which may be quoted. Nothing is evaluated.

    Attributes:
        as_words: whether "row" is one index. Otherwise it is three, as in `np.einsum`.
        starts: where each core's indices begin.
        output: without an arrow, it has the indices that occur once, sorted as in NumPy.
    """

    def __init__(self, text: str, limits: Limits | None = None, *, as_words: bool = False) -> None:
        self.text, self.as_words = text, as_words
        start, end = spelling.einsum_span(text)
        self.cores: list[list[Token]] = [[]]
        self.starts, output = [start], None
        for match in (_WORD_TOKEN if as_words else _LETTER_TOKEN).finditer(text, start, end):
            at, token = match.start(), match.group().replace("…", ELLIPSIS)
            token = token.strip("()") or token
            own = self.cores[-1] if output is None else output
            if token in (",", "->", "→") and output is not None:
                raise self.error("After the arrow come only the result's indices.", at)
            if token == ",":
                self.cores.append([])
                self.starts.append(at + 1)
            elif token in ("->", "→"):
                output = list[Token]()
            elif token != ELLIPSIS and not re.fullmatch(WORD, token):
                hint = _WORD_HINT if as_words else _LETTER_HINT
                raise self.error(f"“{token}” cannot stand here. {hint}", at)
            elif (token == ELLIPSIS or own is output) and token in _indices(own):
                what = "The ellipsis" if token == ELLIPSIS else f"Index {token}"
                place = "in the result" if own is output else "on one core"
                raise self.error(f"{what} is twice {place}, but may be there once.", at)
            else:
                own.append(Token(at, token))
        self.tokens = [token for core in self.cores for token in core]
        self.counts = Counter(_indices(self.tokens))
        first = {token.name: token for token in self.tokens[::-1]}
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
        return Equation.of(map(_indices, self.cores), _indices(self.output))

    def expanded(self, spare: Sequence[str], counts: Sequence[int]) -> Equation:
        """Replace core n's ellipsis by the last `counts[n]` spare indices, the result's by all."""

        def filled(tokens: Sequence[Token], count: int) -> Iterator[str]:
            for _, index in tokens:
                yield from spare[len(spare) - count :] if index == ELLIPSIS else [index]

        return Equation.of(map(filled, self.cores, counts), filled(self.output, len(spare)))

    def _check(self, limits: Limits, distinct: list[Token]) -> None:
        for at, index in distinct:
            if len(index) > limits.word:
                raise self.error(f"An index may have at most {limits.word} characters.", at)
        kept = _indices(self.output)
        for most, what, positions in (
            (limits.cores, "cores", self.starts),
            *((limits.order, "indices on a core", [at for at, _ in c]) for c in self.cores),
            (limits.physical, "open indices", [at for at, i in distinct if i in kept]),
            (limits.bonds, "bonds", [at for at, i in distinct if i not in kept]),
            (limits.indices, "indices", [at for at, _ in distinct]),
        ):
            if len(positions) > most:
                raise self.error(f"There may be at most {most} {what}.", positions[most])


def read_einsum(
    text: str,
    build: Callable[[Subscripts], Built],
    limits: Limits | None = None,
    *,
    letters_first: bool = False,
) -> Built:
    """Build something from the likelier reading of an einsum, or from the other if that fails.

    If both fail, the likelier one's mistake is raised.

    Args:
        build: raises an `InputError` if the reading does not suit it.
        letters_first: keep the meaning that `np.einsum` gives the text, wherever that suits.
    """
    spellings, errors = _spellings(text, limits), {}
    for as_words in sorted(spellings) if letters_first else spellings:
        try:
            return build(Subscripts(text, limits, as_words=as_words))
        except InputError as error:
            errors[as_words] = error
    raise errors[spellings[0]]


def reading_remark(text: str, taken: Equation) -> str:
    """Say how an einsum was read, if its writer may have meant the other way."""
    spellings = _spellings(text, None)
    if len(spellings) == 1:
        return ""
    if taken.has_words == spellings[0] and not other_reading(text, taken):
        return ""
    if taken.has_words:
        return "Each word was read as one index, as in einops."
    return "Each letter was read as one index, as in NumPy."


def other_reading(text: str, taken: Equation, limits: Limits | None = None) -> Subscripts | None:
    """Read letters where words were taken, or words for letters, if that is valid too."""
    if len(_spellings(text, limits)) == 1:
        return None
    try:
        return Subscripts(text, limits, as_words=not taken.has_words)
    except EquationError:
        return None


def _spellings(text: str, limits: Limits | None) -> list[bool]:
    """List the sensible values of `as_words`, the likelier first."""
    instance_of("The einsum", text, str)
    if limits and len(text) > limits.characters:
        reason = f"It may have at most {limits.characters:,} characters."
        raise EquationError(reason, text, limits.characters)
    start, end = spelling.einsum_span(text)
    if spelling.looks_like_words(text[start:end]):
        return [True, False]
    return [False, True] if spelling.may_be_words(text[start:end]) else [False]


def parse_network(text: str, limits: Limits | None = None) -> Equation:
    """Read the einsum of a `TensorNetwork`, in which each index is either open or a bond."""
    return read_einsum(text, network_equation, limits)


def network_equation(read: Subscripts) -> Equation:
    """Check that each index is either open or a bond."""
    kept = _indices(read.output)
    for start, core in zip(read.starts, read.cores, strict=True):
        if not core:
            raise read.error("A core is missing here. It needs at least 1 index, as in ij.", start)
        for number, (at, index) in enumerate(core):
            if index == ELLIPSIS:
                raise read.error("Name each index in place of the ellipsis.", at)
            if index in _indices(core[:number]):
                raise read.error(f"Index {index} is twice on one core, but may be there once.", at)
    for at, index in read.output:
        if read.counts[index] != 1:
            reason = "joins cores, so it must be summed over and cannot be in the result"
            raise read.error(f"Index {index} {reason}.", at)
    for at, index in read.tokens:
        if read.counts[index] == 1 and index not in kept:
            advice = "Add it to the result or to another core."
            raise read.error(f"Index {index} is on one core only, so it is physical. {advice}", at)
    return read.equation


def _indices(tokens: Sequence[Token]) -> list[str]:
    return [token.name for token in tokens]
