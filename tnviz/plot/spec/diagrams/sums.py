"""Several diagrams in one: X + Y = Z."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tnviz._support.errors import InputError
from tnviz.plot.spec.diagrams.shapes import Diagram, Label, Part, Word
from tnviz.plot.spec.figure import Figure

_MAX_WIDTH = 900
_OPERATOR_WIDTH = 40
_TITLE_HEIGHT = 26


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
    whole = next(figure.find(DiagramSum), None)
    if whole:
        return in_a_row(whole.terms, whole.description)
    terms = [Term("", Word(" "), diagram) for diagram in figure.find(Diagram)]
    if terms:
        return in_a_row(terms, "Networks")
    raise InputError("Only a diagram can be saved as TikZ. Use .pdf for this figure.")


def in_a_row(terms: Sequence[Term], description: str) -> Diagram:
    """Join diagrams in a row. A long one is broken into centred lines of nearly equal counts."""
    parts = []
    top = 0.0
    for row in _broken(terms):
        height = max(term.diagram.box.height for term in row)
        middle = top + _TITLE_HEIGHT + height / 2
        left = -row_width(row) / 2
        for term in row:
            box = term.diagram.box
            if term.operator:
                centre = complex(left + _OPERATOR_WIDTH / 2, middle)
                parts.append(_text(Word(term.operator), 26, centre))
                left += _OPERATOR_WIDTH
            drop = (height - box.height) / 2 if height - box.height > 60 else 0  # or titles align
            parts.append(_text(term.title, 17, complex(left + box.width / 2, top + drop + 10)))
            shift = complex(left - box.left, middle - box.height / 2 - box.top)
            parts += [part.moved(shift) for part in term.diagram.parts]
            left += box.width
        top += _TITLE_HEIGHT + height + 10
    return Diagram(tuple(parts), description)


def row_width(row: Sequence[Term]) -> float:
    return sum(term.diagram.box.width + (_OPERATOR_WIDTH if term.operator else 0) for term in row)


def _broken(terms: Sequence[Term]) -> list[Sequence[Term]]:
    """Break terms into the fewest lines that fit, or else into one line each."""
    for lines in range(1, len(terms) + 1):
        length = math.ceil(len(terms) / lines)
        rows = [terms[start : start + length] for start in range(0, len(terms), length)]
        if max(map(row_width, rows)) <= _MAX_WIDTH:
            break
    return rows


def _text(word: Word, size: float, centre: complex) -> Part:
    return Part(labels=(Label(((word,),), size, centre),))
