"""Several diagrams in one: X + Y = Z."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tnviz._support.errors import InputError
from tnviz.plot.spec.diagrams.shapes import Diagram, Label, Part, Word
from tnviz.plot.spec.figure import Figure

_WIDEST, _OPERATOR, _TITLE = 900, 40, 26


class Term(NamedTuple):
    """One diagram of a sum, with the `operator` before it and the `title` above it."""

    operator: str
    title: Word
    diagram: Diagram


@dataclass(frozen=True, repr=False)
class DiagramSum(Figure):
    """Diagrams with operators between them. A browser wraps them to its width."""

    terms: Sequence[Term]
    description: str

    def contents(self) -> Sequence[object]:
        return [term.diagram for term in self.terms]


def as_diagram(figure: Figure) -> Diagram:
    """Join all the diagrams of a figure into one."""
    if isinstance(figure, Diagram):
        return figure
    if whole := next(figure.find(DiagramSum), None):
        return in_a_row(whole.terms, whole.description)
    if terms := [Term("", Word(" "), each) for each in figure.find(Diagram)]:
        return in_a_row(terms, "Networks")
    raise InputError("Only a diagram can be saved as TikZ. Use .pdf for this figure.")


def in_a_row(terms: Sequence[Term], description: str) -> Diagram:
    """Join diagrams in a row. A long one is broken into centred lines of nearly equal counts."""
    for count in range(len(terms), 0, -1):
        lines = -(-len(terms) // count)
        even = -(-len(terms) // lines)
        rows = [terms[start : start + even] for start in range(0, len(terms), even)]
        if max(map(row_width, rows)) <= _WIDEST:
            break
    parts, top = [], 0.0
    for row in rows:
        boxes, left = [term.diagram.box for term in row], -row_width(row) / 2
        height = max(box.height for box in boxes)
        middle = top + _TITLE + height / 2
        for term, box in zip(row, boxes, strict=True):
            if term.operator:
                parts.append(_text(Word(term.operator), 26, complex(left + _OPERATOR / 2, middle)))
                left += _OPERATOR
            drop = (height - box.height) / 2 if height - box.height > 60 else 0  # or titles align
            parts.append(_text(term.title, 17, complex(left + box.width / 2, top + drop + 10)))
            shift = complex(left - box.left, middle - box.height / 2 - box.top)
            parts += [part.moved(shift) for part in term.diagram.parts]
            left += box.width
        top += _TITLE + height + 10
    return Diagram(tuple(parts), description)


def row_width(row: Sequence[Term]) -> float:
    return sum(term.diagram.box.width + _OPERATOR * bool(term.operator) for term in row)


def _text(word: Word, size: float, centre: complex) -> Part:
    return Part(labels=(Label(((word,),), size, centre),))
