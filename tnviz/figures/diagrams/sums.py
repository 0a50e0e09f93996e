"""Several diagrams in one: X + Y = Z."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tnviz.figures.diagrams.shapes import Diagram, Label, Part, Word
from tnviz.figures.diagrams.svg import inline_svg
from tnviz.figures.markup import Markup, div, tag

_WIDEST, _OPERATOR, _TITLE = 1160, 40, 26


class Term(NamedTuple):
    """`operator` stands before the diagram, and `title` above it."""

    operator: str
    title: Word
    diagram: Diagram


def wrapping_row(terms: Sequence[Term], picks: Mapping[str, int]) -> Markup:
    """For the screen, whose width decides the lines. The keyboard stops in the last term."""
    drawn = (
        div(
            "term",
            div("operator", term.operator),
            tag("b", term.title.text),
            inline_svg(term.diagram, picks, takes_focus=term is terms[-1]),
            style=f"--width: {_width([term]):.0f}; --colour: {term.title.colour or 'currentColor'}",
        )
        for term in terms
    )
    return div("terms", *drawn)


def in_a_row(terms: Sequence[Term], description: str) -> Diagram:
    """Too long a row is broken into centred lines of nearly equal counts."""
    for count in range(len(terms), 0, -1):
        lines = -(-len(terms) // count)
        even = -(-len(terms) // lines)
        rows = [terms[start : start + even] for start in range(0, len(terms), even)]
        if max(map(_width, rows)) <= _WIDEST:
            break
    parts, top = [], 0.0
    for row in rows:
        boxes, left = [term.diagram.box for term in row], -_width(row) / 2
        height = max(box.height for box in boxes)
        middle = top + _TITLE + height / 2
        for term, box in zip(row, boxes, strict=True):
            if term.operator:
                parts.append(_text(Word(term.operator), 26, complex(left + _OPERATOR / 2, middle)))
                left += _OPERATOR
            drop = (height - box.height) / 2 if height - box.height > 60 else 0  # else in line
            parts.append(_text(term.title, 17, complex(left + box.width / 2, top + drop + 10)))
            shift = complex(left - box.left, middle - box.height / 2 - box.top)
            parts += [part.moved(shift) for part in term.diagram.parts]
            left += box.width
        top += _TITLE + height + 10
    return Diagram(tuple(parts), description)


def _width(row: Sequence[Term]) -> float:
    return sum(term.diagram.box.width + _OPERATOR * bool(term.operator) for term in row)


def _text(word: Word, size: float, centre: complex) -> Part:
    return Part(labels=(Label(((word,),), size, centre),))
