"""The geometry that every format draws, in CSS pixels."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple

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
    """A word of a label. With no colour it has the text colour. An index's name is in italics."""

    text: str
    colour: str | None = None
    style: Literal["plain", "italic", "bold"] = "plain"


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float


@dataclass(frozen=True)
class Label:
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
    """A line through some points. A sum's bond has one for each summand."""

    points: tuple[complex, ...]
    width: float
    colour: str | None = None

    def moved(self, by: complex) -> "Strand":
        return replace(self, points=tuple(point + by for point in self.points))


@dataclass(frozen=True)
class Node:
    """A circle for a physical core, a square for a contraction core, or a dot that joins wires."""

    shape: Literal["circle", "square", "dot"]
    centre: complex
    radius: float
    colour: str | None = None

    @property
    def stroke(self) -> float:
        return max(self.radius / 7, 1.6)


@dataclass(frozen=True)
class Part:
    """A core or an index, by name; or, with no name, a title or an operator."""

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
    """A network's shapes, of which later ones lie on top. A part in `picks` is a button.

    `room` has points that its box must hold too, so that several diagrams can share one.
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
