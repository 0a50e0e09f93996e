"""Reads an einsum string such as `ij,jk->ik` or `row col, col -> row`, and finds its mistakes."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from tnviz._support.errors import InputError
from tnviz._support.validation import instance_of
from tnviz.networks import spelling
from tnviz.networks.graph import Graph
from tnviz.networks.spelling import ELLIPSIS, WORD

_CONTEXT = 39  # characters that are quoted on each side of a mistake
_ARROWS = "->", "→"
_LETTER_TOKEN = re.compile(r"->|\.\.\.|\S")
_WORD_TOKEN = re.compile(rf"->|\.\.\.|\({WORD}\)|{WORD}|\S")
_LETTER_HINT = (
    "Indices are the letters a to z and A to Z, or words with spaces between them. Put commas "
    "between the cores, and -> before the result."
)
_WORD_HINT = (
    "An index name starts with a letter (a to z or A to Z), and may go on with letters, digits "
    "and _. Indices cannot be grouped in parentheses."
)
Built = TypeVar("Built")


class EquationError(InputError):
    """A mistake in an einsum string. `position` is that of the character at fault."""

    def __init__(self, reason: str, text: str, position: int) -> None:
        super().__init__(reason, text, position)
        self.reason = reason
        self.position = position
        on_one_line = re.sub(r"\s", " ", text)
        self.before = on_one_line[max(position - _CONTEXT, 0) : position]
        self.after = on_one_line[position : position + _CONTEXT]

    def __str__(self) -> str:
        pointer = f"{self.before}{self.after}\n{' ' * len(self.before)}^"
        return f"At character {self.position + 1}: {self.reason}\n{pointer}"


class Token(NamedTuple):
    """An index or an ellipsis, and where it stands."""

    position: int
    name: str


class Limits(NamedTuple):
    """The largest einsum that a page takes. `order` counts one core's indices."""

    characters: int
    cores: int
    order: int
    physical: int
    bonds: int
    indices: int = 52  # as many as `np.einsum` has letters
    word: int = 20  # characters


class Subscripts:
    """The indices in one reading of an einsum, which may be quoted. Nothing is evaluated.

    Attributes:
        as_words: whether "row" is one index. Otherwise it is three, as in `np.einsum`.
        starts: where each core's indices begin.
        output: without an arrow, it has the indices that occur once, sorted as in NumPy.
    """

    def __init__(self, text: str, limits: Limits | None = None, *, as_words: bool = False) -> None:
        self.text = text
        self.as_words = as_words
        start, end = spelling.einsum_span(text)
        self.cores: list[list[Token]] = [[]]
        self.starts = [start]
        output = self._read(start, end)
        self.tokens = [token for core in self.cores for token in core]
        self.counts = Counter(_indices(self.tokens))
        first = {token.name: token for token in reversed(self.tokens)}
        if output is None:
            kept = [index for index in first if self.counts[index] == 1 or index == ELLIPSIS]
            output = [first[index] for index in sorted(kept)]
        self.output = output
        for position, index in output:
            if index != ELLIPSIS and index not in first:
                raise self.error(f"Index {index} is in the result, but on no core.", position)
        if limits:
            self._check(limits, sorted(first.values()))

    def error(self, reason: str, position: int) -> EquationError:
        return EquationError(reason, self.text, position)

    @property
    def graph(self) -> Graph:
        return Graph(map(_indices, self.cores), _indices(self.output))

    def expanded(self, spare: Sequence[str], counts: Sequence[int]) -> Graph:
        """Replace core n's ellipsis by the last `counts[n]` spare indices, the result's by all."""

        def filled(tokens: Sequence[Token], count: int) -> Iterator[str]:
            for _, index in tokens:
                yield from spare[len(spare) - count :] if index == ELLIPSIS else [index]

        return Graph(map(filled, self.cores, counts), filled(self.output, len(spare)))

    def _read(self, start: int, end: int) -> list[Token] | None:
        """Fill `cores` and `starts`. Give the tokens after the arrow, if there is one."""
        output: list[Token] | None = None
        pattern = _WORD_TOKEN if self.as_words else _LETTER_TOKEN
        for match in pattern.finditer(self.text, start, end):
            position = match.start()
            text = match.group().replace("…", ELLIPSIS)
            text = text.strip("()") or text
            if text in (",", *_ARROWS) and output is not None:
                raise self.error("After the arrow, write only the result's indices.", position)
            if text == ",":
                self.cores.append([])
                self.starts.append(position + 1)
            elif text in _ARROWS:
                output = []
            elif output is None:
                self._append(Token(position, text), self.cores[-1], is_result=False)
            else:
                self._append(Token(position, text), output, is_result=True)
        return output

    def _append(self, token: Token, tokens: list[Token], *, is_result: bool) -> None:
        position, index = token
        if index != ELLIPSIS and not re.fullmatch(WORD, index):
            hint = _WORD_HINT if self.as_words else _LETTER_HINT
            raise self.error(f"“{index}” is not allowed here. {hint}", position)
        if (index == ELLIPSIS or is_result) and index in _indices(tokens):
            what = "The ellipsis" if index == ELLIPSIS else f"Index {index}"
            place = "in the result" if is_result else "on one core"
            raise self.error(f"{what} appears twice {place}, but may appear only once.", position)
        tokens.append(token)

    def _check(self, limits: Limits, distinct: list[Token]) -> None:
        def check_count(limit: int, what: str, tokens: Sequence[Token]) -> None:
            if len(tokens) > limit:
                raise self.error(f"There may be at most {limit} {what}.", tokens[limit].position)

        for position, index in distinct:
            if len(index) > limits.word:
                raise self.error(f"An index may have at most {limits.word} characters.", position)
        check_count(limits.cores, "cores", [Token(start, "") for start in self.starts])
        for core in self.cores:
            check_count(limits.order, "indices on a core", core)
        kept = _indices(self.output)
        physical = [token for token in distinct if token.name in kept]
        bonds = [token for token in distinct if token.name not in kept]
        check_count(limits.physical, "open indices", physical)
        check_count(limits.bonds, "bonds", bonds)
        check_count(limits.indices, "indices", distinct)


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
    spellings = _spellings(text, limits)
    errors = {}
    for as_words in sorted(spellings) if letters_first else spellings:
        try:
            return build(Subscripts(text, limits, as_words=as_words))
        except InputError as error:
            errors[as_words] = error
    raise errors[spellings[0]]


def reading_remark(text: str, taken: Graph) -> str:
    """Say how an einsum was read, if its writer may have meant the other way."""
    spellings = _spellings(text, None)
    if len(spellings) == 1:
        return ""
    if taken.has_words == spellings[0] and not other_reading(text, taken):
        return ""
    if taken.has_words:
        return "Each word was read as one index, as in einops."
    return "Each letter was read as one index, as in NumPy."


def other_reading(text: str, taken: Graph, limits: Limits | None = None) -> Subscripts | None:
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
        reason = f"The einsum may have at most {limits.characters:,} characters."
        raise EquationError(reason, text, limits.characters)
    start, end = spelling.einsum_span(text)
    if spelling.looks_like_words(text[start:end]):
        return [True, False]
    return [False, True] if spelling.may_be_words(text[start:end]) else [False]


def parse_network(text: str, limits: Limits | None = None) -> Graph:
    """Read the einsum of a `TensorNetwork`, in which each index is either open or a bond."""
    return read_einsum(text, network_graph, limits)


def network_graph(read: Subscripts) -> Graph:
    """Check that each index is either open or a bond, and give the graph."""
    for start, core in zip(read.starts, read.cores, strict=True):
        if not core:
            raise read.error("A core is missing here. Type its indices, such as ij.", start)
        for number, (position, index) in enumerate(core):
            if index == ELLIPSIS:
                raise read.error(
                    "Replace the ellipsis (...) with the indices that it stands for.", position
                )
            if index in _indices(core[:number]):
                reason = f"Index {index} appears twice on one core, but may appear only once."
                raise read.error(reason, position)
    for position, index in read.output:
        if read.counts[index] != 1:
            reason = "joins cores, so it must be summed over and cannot be in the result"
            raise read.error(f"Index {index} {reason}.", position)
    kept = _indices(read.output)
    for position, index in read.tokens:
        if read.counts[index] == 1 and index not in kept:
            reason = f"Index {index} is on one core only, so it is a physical (open) index."
            raise read.error(f"{reason} Add the index to the result or to another core.", position)
    return read.graph


def _indices(tokens: Sequence[Token]) -> list[str]:
    return [token.name for token in tokens]
