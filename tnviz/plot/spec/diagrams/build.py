"""Turns a network and its layout into shapes, spread out until every label has room."""

import cmath
import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

from tnviz._support.errors import InputError
from tnviz._support.palette import BLUE
from tnviz._support.wording import and_list, shape_text
from tnviz.networks.drawing import PITCH, Drawing
from tnviz.networks.network import TensorNetwork
from tnviz.plot.spec.diagrams.labelling import Occupancy, at_side, at_tip
from tnviz.plot.spec.diagrams.layout import free_layout
from tnviz.plot.spec.diagrams.shapes import Diagram, Label, Node, Part, Strand, Word
from tnviz.plot.spec.diagrams.shapes import Style as Style
from tnviz.plot.spec.diagrams.strands import LEG_WIDTH, bundle, route
from tnviz.plot.spec.diagrams.wiring import Layout, wired

SMALL = Style(radius=9, font=11.5, pitch=42, leg=9, separation=1.3)
MEDIUM = Style(radius=14, font=14, pitch=74, leg=14)
LARGE = Style(radius=20, font=15, pitch=124, leg=18)
_DRAWN = Style(radius=18, font=14, pitch=PITCH, leg=22, separation=1.3)

_GROWTH = 1.1
_MAX_TRIES = 40
_TERMS_TO_A_LINE = 3

_Network = TensorNetwork | Drawing


class _Index(NamedTuple):
    """A drawn index, whose label has no place yet. That goes at its `tip`, if it has one."""

    part: Part
    outlines: list[Strand]
    tip: Strand | None


def network_diagram(
    network: _Network,
    layout: Layout,
    colours: Sequence[str],
    style: Style,
    description: str,
    names: Mapping[str, str] | None = None,
) -> Diagram:
    """Draw a network, with a strand in each summand's colour. `names` labels the indices."""
    for attempt in range(_MAX_TRIES):
        pitch = style.pitch * _GROWTH**attempt
        leg = max(style.leg, pitch / 7)  # a crowded core's labels need longer legs too
        separation = max(style.separation - 0.1 * attempt, 1.15)
        spread = replace(style, pitch=pitch, leg=leg, separation=separation)
        parts = _parts(network, layout, colours, spread, names or {}, must_fit=True)
        if parts:
            return Diagram(parts, description)
    raise InputError("This network is too tangled to draw. Use fewer bonds.")


def laid_out(drawing: Drawing) -> Drawing:
    """Give a drawing's cores their places, unless they have some."""
    if drawing.places or drawing.is_empty:
        return drawing
    cores = free_layout(drawing.graph).cores
    # Any wider, and it would be shown too small. Words need the room, though.
    for attempt in range(10 if drawing.graph.has_words else 5):
        pitch = PITCH * _GROWTH**attempt * (1.25 if len(cores) < 7 else 1)
        places = {name: _on_grid(point * pitch) for name, point in cores.items()}
        placed = replace(drawing, places=places)
        if _drawn_parts(placed, must_fit=True):
            break
    return placed


def drawn_diagram(drawing: Drawing) -> Diagram:
    """Draw a network whose cores stay where they were put, even if its labels are then cramped."""
    parts = _drawn_parts(laid_out(drawing), must_fit=False)
    return Diagram(parts, f"The network {drawing.einsum}")


def _on_grid(place: complex) -> complex:
    """Round to ten pixels."""
    return 10 * complex(round(place.real / 10), round(place.imag / 10))


def _drawn_parts(drawing: Drawing, *, must_fit: bool) -> tuple[Part, ...]:
    cores = {name: place / PITCH for name, place in drawing.places.items()}
    legs = {index: cmath.rect(1, math.radians(angle)) for index, angle in drawing.legs.items()}
    layout = wired(drawing.graph, cores, legs=legs)
    names = {index: index for index in drawing.sizes}
    return _parts(drawing, layout, [BLUE], _DRAWN, names, must_fit=must_fit)


def _parts(
    network: _Network,
    layout: Layout,
    colours: Sequence[str],
    style: Style,
    names: Mapping[str, str],
    *,
    must_fit: bool,
) -> tuple[Part, ...]:
    """Draw the cores and indices. With `must_fit`, give none if a node or a label has no room."""
    cores = _cores(network, colours[0] if len(colours) == 1 else None, layout, style)
    summand_sizes = network.summand_sizes
    indices = {}
    # Legs come first, since their labels have the fewest places to choose from.
    for index in sorted(network.graph.indices, key=lambda index: index not in layout.legs):
        sizes = [summand[index] for summand in summand_sizes]
        indices[index] = _index(network, index, sizes, names.get(index), layout, colours, style)

    nodes = [node for drawn in indices.values() for node in drawn.part.nodes]
    nodes += [node for core in cores for node in core.nodes]
    if must_fit and _are_crowded(nodes, 0.6 * style.leg):
        return ()
    outlines = {index: drawn.outlines for index, drawn in indices.items()}
    occupancy = Occupancy(outlines, nodes, style.separation)
    middle = style.pitch * sum(layout.cores.values()) / len(cores)
    labelled = []
    for index, (part, wires, tip) in indices.items():
        (label,) = part.labels
        centres = list(at_tip(label, tip)) if tip else at_side(label, wires, middle)
        placed = occupancy.place(index, label, centres, must_fit=must_fit)
        if placed is None:
            return ()
        labelled.append(replace(part, labels=(placed,)))
    return (*labelled, *cores)


def _are_crowded(nodes: Sequence[Node], gap: float) -> bool:
    pairs = combinations(nodes, 2)
    return any(a != b and abs(a.centre - b.centre) < a.radius + b.radius + gap for a, b in pairs)


def _cores(network: _Network, colour: str | None, layout: Layout, style: Style) -> list[Part]:
    graph = network.graph
    parts = []
    for name, shape in graph.shapes(network.sizes).items():
        centre = style.pitch * layout.cores[name]
        is_physical = any(index in graph.output for index in graph.cores[name])
        node = Node("circle" if is_physical else "square", centre, style.radius, colour)
        font = min(1.1 * style.radius, style.font + 1, 2.2 * style.radius / min(len(str(name)), 3))
        label = Label(((Word(name, style="bold"),),), font, centre)
        kind = "Physical" if is_physical else "Contraction"
        description = f"{kind} core {name}, {shape_text(shape) or 'one number'}"
        parts.append(Part(name, description, (), (node,), (label,)))
    return parts


def _index(
    network: _Network,
    index: str,
    sizes: Sequence[int],
    name: str | None,
    layout: Layout,
    colours: Sequence[str],
    style: Style,
) -> _Index:
    """Draw an index, which has these sizes in the summands."""
    owners = network.graph.cores_by_index[index]
    is_open = index in network.graph.output
    if is_open:  # which all summands share
        sizes = sizes[:1]
    crowding = sum(other in layout.legs for other in network.graph.cores[owners[0]]) / 3.5
    with_longer_legs = replace(style, leg=style.leg * max(crowding, 1) ** 1.25)
    way = route(index, owners, is_open, layout, with_longer_legs)
    strands, dots, outlines = bundle(way, sizes, None if is_open else colours, style)
    tip = None
    if way.leg:
        tip = Strand(way.leg, LEG_WIDTH)
        strands.append(tip)
        outlines.append(tip)
    elif way.fork is not None and len(owners) == 1:  # too short a wire for a label at its side
        tip = Strand((way.fork, way.fork + layout.legs[index] * dots[0].radius), LEG_WIDTH)
    kind = "Open index" if is_open else "Bond"
    verb = "joins" if len(owners) > 1 else "is on"
    description = f"{kind} {index}, of size {sum(sizes):,}, {verb} {and_list(owners)}"
    label = _label(name, _size_words(sizes, colours), style.font)
    return _Index(Part(index, description, tuple(strands), dots, (label,)), outlines, tip)


def _size_words(sizes: Sequence[int], colours: Sequence[str]) -> list[Word]:
    if len(sizes) > 1:
        return [
            Word(str(size), colour, "bold") for size, colour in zip(sizes, colours, strict=True)
        ]
    (size,) = sizes
    return [Word(f"{size:,}" if size > 9999 else str(size))]


def _label(name: str | None, terms: Sequence[Word], font: float) -> Label:
    """Write an index's label, as in "a = 3 + 2". A long sum gets two lines."""
    head = [Word(name, style="italic"), Word("="), terms[0]] if name else [terms[0]]
    rest = [word for term in terms[1:] for word in (Word("+"), term)]
    if len(terms) <= _TERMS_TO_A_LINE + 1:
        return Label(((*head, *rest),), font)
    cut = 2 * (_TERMS_TO_A_LINE - 1)
    return Label(((*head, *rest[:cut]), tuple(rest[cut:])), font)
