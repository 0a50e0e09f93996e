"""The geometry that every format draws, in CSS pixels."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from tnviz._support.properties import cached_property
from tnviz.plot.spec.figure import Figure

SPACE = 0.28  # relative to the font size
LINE = 1.2  # likewise
TINT = 0.25  # how much of its colour fills a contraction core
_MARGIN = 4
_PRINTED_WIDTH = 660  # 17.5 cm


@dataclass(frozen=True)
class Style:
    """A diagram's sizes in pixels. `pitch` is a bond's least length, and `leg` a physical index's.

    `separation` is the first value tried for that of `Occupancy`.
    """

    radius: float
    font: float
    pitch: float
    leg: float
    separation: float = 2.0


class Word(NamedTuple):
    """A word in a `Label` of a diagram.

    Attributes
    ----------
    text : str
        The word.
    colour : str or None
        Its colour, or None for the usual colour of text.
    style : {"plain", "italic", "bold"}
        The name of an index is in italics.

    Examples
    --------
    >>> diagram = tnviz.plot.einsum(tnviz.contraction("ij,jk->ik", (2, 3), (3, 4)))
    >>> core = next(part for part in diagram.parts if part.name == "A")
    >>> core.labels[0].lines[0][0].text
    'A'
    """

    text: str
    colour: str | None = None
    style: Literal["plain", "italic", "bold"] = "plain"


class Box(NamedTuple):
    """The rectangle round a `Diagram`, in CSS pixels.

    Attributes
    ----------
    left, top : float
        Its top left corner. The vertical axis runs down.
    width, height : float
        Its size.

    Examples
    --------
    >>> diagram = tnviz.plot.einsum(tnviz.contraction("ij,jk->ik", (2, 3), (3, 4)))
    >>> bool(diagram.box.width > diagram.box.height)
    True
    """

    left: float
    top: float
    width: float
    height: float


@dataclass(frozen=True)
class Label:
    """A text in a `Diagram`.

    Attributes
    ----------
    lines : tuple of tuple of Word
        The words of each line.
    size : float
        The font size, in CSS pixels.
    centre : complex
        Its position as x + yj, in CSS pixels. The vertical axis runs down.

    Examples
    --------
    >>> diagram = tnviz.plot.einsum(tnviz.contraction("ij,jk->ik", (2, 3), (3, 4)))
    >>> core = next(part for part in diagram.parts if part.name == "A")
    >>> [word.text for word in core.labels[0].lines[0]]
    ['A']
    """

    lines: tuple[tuple[Word, ...], ...]
    size: float
    centre: complex = 0

    @cached_property
    def half_size(self) -> complex:
        """The offset from the centre to a corner, in the widest of the fonts that draw it."""
        widest = max(
            sum(_width(letter) for word in line for letter in word.text) + SPACE * (len(line) - 1)
            for line in self.lines
        )
        return self.size * complex(widest, LINE * len(self.lines) - 0.25) / 2

    def rows(self) -> Iterator[tuple[complex, tuple[Word, ...]]]:
        """Yield each line with its centre."""
        for number, line in enumerate(self.lines):
            yield self.centre + 1j * LINE * self.size * (number - (len(self.lines) - 1) / 2), line


@dataclass(frozen=True)
class Strand:
    """A line in a `Diagram`. A bond of a sum of networks has one for each summand.

    Attributes
    ----------
    points : tuple of complex
        The points that it passes through, each as x + yj in CSS pixels.
    width : float
        Its thickness, in CSS pixels.
    colour : str or None
        Its colour, or None for the default.

    Examples
    --------
    >>> diagram = tnviz.plot.einsum(tnviz.contraction("ij,jk->ik", (2, 3), (3, 4)))
    >>> bond = next(part for part in diagram.parts if part.name == "j")
    >>> len(bond.strands)
    1
    """

    points: tuple[complex, ...]
    width: float
    colour: str | None = None

    def moved(self, by: complex) -> "Strand":
        return replace(self, points=tuple(point + by for point in self.points))


@dataclass(frozen=True)
class Node:
    """A core in a `Diagram`, or a dot at which wires meet.

    Attributes
    ----------
    shape : {"circle", "square", "dot"}
        A circle is a core with a physical index, and a square is a core that has only bonds.
    centre : complex
        Its position as x + yj, in CSS pixels. The vertical axis runs down.
    radius : float
        Half its width, in CSS pixels.
    colour : str or None
        Its colour, or None for the default.

    Examples
    --------
    >>> diagram = tnviz.plot.einsum(tnviz.contraction("ij,jk->ik", (2, 3), (3, 4)))
    >>> [node.shape for part in diagram.parts for node in part.nodes]
    ['circle', 'circle']
    """

    shape: Literal["circle", "square", "dot"]
    centre: complex
    radius: float
    colour: str | None = None

    @property
    def stroke(self) -> float:
        return max(self.radius / 7, 1.6)


@dataclass(frozen=True)
class Part:
    """The shapes that draw one core or one index of a `Diagram`.

    Attributes
    ----------
    name : str
        The name of the core or the index. A title or an operator has an empty name.
    description : str
        The part in words.
    strands : tuple of Strand
        Its lines.
    nodes : tuple of Node
        Its circles, squares and dots.
    labels : tuple of Label
        Its texts.

    Examples
    --------
    >>> diagram = tnviz.plot.einsum(tnviz.contraction("ij,jk->ik", (2, 3), (3, 4)))
    >>> sorted(part.name for part in diagram.parts)
    ['A', 'B', 'i', 'j', 'k']
    """

    name: str = ""
    description: str = ""
    strands: tuple[Strand, ...] = ()
    nodes: tuple[Node, ...] = ()
    labels: tuple[Label, ...] = ()

    def moved(self, by: complex) -> "Part":
        return replace(
            self,
            strands=tuple(strand.moved(by) for strand in self.strands),
            nodes=tuple(replace(node, centre=node.centre + by) for node in self.nodes),
            labels=tuple(replace(label, centre=label.centre + by) for label in self.labels),
        )


@dataclass(frozen=True, repr=False)
class Diagram(Figure):
    """A `Figure` of a tensor network, which can also be saved as TikZ.

    Attributes
    ----------
    parts : tuple of Part
        Its cores and indices. Later parts are drawn on top of earlier ones.
    description : str
        The diagram in words.
    box : Box
        The rectangle round all its parts.
    picks : dict
        For the app: the parts that are buttons, with the number that a click on each reports.
    room : tuple of complex
        Further points that `box` must hold, so that several diagrams can share one box.

    Examples
    --------
    >>> diagram = tnviz.plot.einsum(tnviz.contraction("ij,jk->ik", (2, 3), (3, 4)))
    >>> diagram.save("product.tex")
    """

    parts: tuple[Part, ...]
    description: str
    picks: Mapping[str, int] = field(default_factory=dict)
    room: tuple[complex, ...] = ()

    def recoloured(self, names: Collection[str], colour: str | None) -> "Diagram":
        """Give the named parts another colour, and their strands enough width to show it."""

        def painted(part: Part) -> Part:
            strands = tuple(
                replace(strand, colour=colour, width=max(strand.width, 3))
                for strand in part.strands
            )
            nodes = tuple(replace(node, colour=colour) for node in part.nodes)
            return replace(part, strands=strands, nodes=nodes)

        parts = tuple(painted(part) if part.name in names else part for part in self.parts)
        return replace(self, parts=parts)

    @property
    def print_scale(self) -> float:
        """The scale for print: 1, or less if it would be wider than a page."""
        return min(_PRINTED_WIDTH / self.box.width, 1)

    @cached_property
    def box(self) -> Box:
        corners = list(self.room)
        for centre, reach in _extents(self.parts):
            corners += [centre - reach, centre + reach]
        xs = [corner.real for corner in corners]
        ys = [corner.imag for corner in corners]
        left = min(xs) - _MARGIN
        top = min(ys) - _MARGIN
        return Box(left, top, max(xs) + _MARGIN - left, max(ys) + _MARGIN - top)


def _extents(parts: Iterable[Part]) -> Iterator[tuple[complex, complex]]:
    """Yield the centre of each shape, with the offset to its corner."""
    for part in parts:
        for strand in part.strands:
            yield from ((point, strand.width * (0.5 + 0.5j)) for point in strand.points)
        yield from ((node.centre, node.radius * (1 + 1j)) for node in part.nodes)
        yield from ((label.centre, label.half_size) for label in part.labels)


def _width(letter: str) -> float:
    """Give a letter's width, relative to the font size."""
    if letter in "mwMW":
        return 0.95
    if letter in "+=−" or letter.isupper():
        return 0.76
    return 0.34 if letter in "ijl." else 0.57
