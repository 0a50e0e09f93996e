"""Turns a network and its layout into shapes, spread out until every label has room."""

import cmath
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from tnviz._support.cache import cached, cached_by
from tnviz._support.errors import InputError
from tnviz._support.palette import BLUE
from tnviz._support.wording import and_list, shape_text
from tnviz.networks import graph
from tnviz.networks.drawing import PITCH, Drawing
from tnviz.networks.network import TensorNetwork
from tnviz.plot.spec.diagrams.labelling import Occupancy, at_side, at_tip
from tnviz.plot.spec.diagrams.layout import Layout, free_layout, wired
from tnviz.plot.spec.diagrams.shapes import Diagram, Label, Node, Part, Strand, Word

_GROWTH, _MOST_TRIES = 1.1, 40
_LEG_WIDTH, _ARC_STEPS = 1.6, 25
_TERMS_TO_A_LINE = 3
_Names = Mapping[str, str]
_Network = TensorNetwork | Drawing
_Path = tuple[complex, ...]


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


SMALL, MEDIUM, LARGE = Style(9, 11.5, 42, 9, 1.3), Style(14, 14, 74, 14), Style(20, 15, 124, 18)
_DRAWN = Style(18, 14, PITCH, 22, 1.3)


def _diagram_key(network: _Network, layout: Layout, *rest: object, **named: object) -> str:
    """Make a cache key of all that a diagram depends on, which excludes the cores' values."""
    return repr((network.topology, network.physical, network.summand_sizes, layout, rest, named))


@cached_by(_diagram_key)
def network_diagram(
    network: _Network,
    layout: Layout,
    colours: Sequence[str],
    style: Style,
    description: str,
    names: _Names | None = None,
) -> Diagram:
    """Draw a network, with a strand in each summand's colour. `names` labels the indices."""
    for attempt in range(_MOST_TRIES):
        pitch = style.pitch * _GROWTH**attempt
        leg = max(style.leg, pitch / 7)  # a crowded core's labels need longer legs too
        separation = max(style.separation - 0.1 * attempt, 1.15)
        spread = replace(style, pitch=pitch, leg=leg, separation=separation)
        if parts := _parts(network, layout, colours, spread, names or {}):
            return Diagram(parts, description)
    raise InputError("This network is too tangled to draw. Use fewer bonds.")


def laid_out(drawing: Drawing) -> Drawing:
    """Give a drawing's cores their places, unless they have some."""
    if drawing.places or not drawing.topology:
        return drawing
    cores = free_layout(drawing.topology, drawing.physical).cores
    # Any wider, and it would be shown too small. Words need the room, though.
    for attempt in range(10 if drawing.equation.has_words else 5):
        pitch = PITCH * _GROWTH**attempt * (1.25 if len(cores) < 7 else 1)
        spots = (at * pitch / 10 for at in cores.values())
        places = (10 * complex(round(at.real), round(at.imag)) for at in spots)
        placed = replace(drawing, places=dict(zip(cores, places, strict=True)))
        if _drawn_parts(placed, must_fit=True):
            break
    return placed


@cached
def drawn_diagram(drawing: Drawing) -> Diagram:
    """Draw a network whose cores stay where they were put, even if its labels are then cramped."""
    return Diagram(_drawn_parts(laid_out(drawing)) or (), f"The network {drawing.einsum}")


def _drawn_parts(drawing: Drawing, *, must_fit: bool = False) -> tuple[Part, ...] | None:
    cores = {name: place / PITCH for name, place in drawing.places.items()}
    legs = {index: cmath.rect(1, math.radians(angle)) for index, angle in drawing.legs.items()}
    layout = wired(drawing.topology, drawing.physical, cores, legs=legs)
    return _parts(drawing, layout, [BLUE], _DRAWN, {i: i for i in drawing.sizes}, must_fit)


def _parts(
    network: _Network,
    layout: Layout,
    colours: Sequence[str],
    style: Style,
    names: _Names,
    must_fit: bool = True,
) -> tuple[Part, ...] | None:
    """Draw the cores and indices. With `must_fit`, give None if a node or a label has no room."""
    cores_of, each = graph.cores_by_index(network.topology), network.summand_sizes
    cores = _cores(network, colours[0] if len(colours) == 1 else None, layout, style)
    indices, wires, tips = [], {}, {}
    for index in sorted(cores_of, key=lambda index: index in layout.legs, reverse=True):
        owners, is_open = cores_of[index], index in network.physical
        crowding = sum(each in layout.legs for each in network.topology[owners[0]]) / 3.5
        own = replace(style, leg=style.leg * max(crowding, 1) ** 1.25)
        paths, fork, leg = _route(index, owners, is_open, layout, own)
        sizes = [summand[index] for summand in each][: 1 if is_open else None]
        strands, dots, wires[index] = _bond(paths, fork, sizes, None if is_open else colours, style)
        if leg:
            tips[index] = Strand(leg, _LEG_WIDTH)
            strands, wires[index] = (*strands, tips[index]), [*wires[index], tips[index]]
        elif fork is not None and len(owners) == 1:  # too short a wire for a label at its side
            way = layout.legs[index]
            tips[index] = Strand((fork, fork + way * dots[0].radius), _LEG_WIDTH)
        words = [Word(str(n), colour, "bold") for n, colour in zip(sizes, colours, strict=False)]
        label = _label(
            names.get(index),
            words
            if len(words) > 1
            else [Word(f"{sizes[0]:,}" if sizes[0] > 9999 else str(*sizes))],
            style.font,
        )
        kind, verb = "Open index" if is_open else "Bond", "joins" if len(owners) > 1 else "is on"
        joins = f"{kind} {index}, of size {sum(sizes):,}, {verb} {and_list(owners)}"
        indices.append(Part(index, joins, strands, dots, (label,)))

    nodes = [node for part in (*indices, *cores) for node in part.nodes]
    pairs = ((a, b) for a in nodes for b in nodes if a != b and must_fit)
    if any(abs(a.centre - b.centre) < a.radius + b.radius + style.leg * 0.6 for a, b in pairs):
        return None
    taken = Occupancy(wires, nodes, style.separation)
    middle, placed = style.pitch * sum(layout.cores.values()) / len(cores), []
    for part in indices:
        (label,), tip = part.labels, tips.get(part.name)
        places = list(at_tip(label, tip)) if tip else at_side(label, wires[part.name], middle)
        if not (found := taken.place(part.name, label, places, must_fit=must_fit)):
            return None
        placed.append(replace(part, labels=(found,)))
    return (*placed, *cores)


def _cores(network: _Network, colour: str | None, layout: Layout, style: Style) -> list[Part]:
    sizes, physical, parts = network.sizes, set(network.physical), []
    for name, indices in network.topology.items():
        centre, is_physical = style.pitch * layout.cores[name], physical & set(indices)
        node = Node("circle" if is_physical else "square", centre, style.radius, colour)
        font = min(1.1 * style.radius, style.font + 1, 2.2 * style.radius / min(len(str(name)), 3))
        label = Label(((Word(name, style="bold"),),), font, centre)
        kind, shape = "Physical" if is_physical else "Contraction", map(sizes.__getitem__, indices)
        description = f"{kind} core {name}, {shape_text(shape) or 'one number'}"
        parts.append(Part(name, description, (), (node,), (label,)))
    return parts


def _route(
    index: str, owners: Sequence[str], is_open: bool, layout: Layout, style: Style
) -> tuple[list[_Path], complex | None, _Path | None]:
    """Give an index's wires, its dot if it has one, and its open leg if it has one.

    Two ends make a line, an arc or a loop. Any other number of ends meet at a dot.
    """
    ends, way = [style.pitch * layout.cores[name] for name in owners], layout.legs.get(index, 0)
    hub = style.pitch * layout.hubs[index] if index in layout.hubs else None
    tip = ends[0] + way * (style.radius + style.leg)
    if len(ends) + is_open == 2:
        if is_open:
            return [], None, (ends[0], tip)
        if ends[0] == ends[1]:
            reach = 2.5 * (tip - ends[0])
            return (
                [
                    _curve(
                        ends[0], *(ends[0] + reach * t for t in (0.8 - 0.6j, 0.8 + 0.6j)), ends[0]
                    )
                ],
                None,
                None,
            )
        return [tuple(ends) if hub is None else _curve(ends[0], hub, ends[1])], None, None
    fork, paths = tip + way * style.leg * (len(ends) > 1) / 2 if hub is None else hub, list[_Path]()
    for end in dict.fromkeys(ends):
        bends = [n - (ends.count(end) - 1) / 2 for n in range(ends.count(end))]
        controls = ((fork + end) / 2 + 0.9j * bend * (end - fork) for bend in bends)
        paths += [_curve(fork, each, end) for each in controls] if bends[0] else [(fork, end)]
    return paths, fork, (fork, fork + way * style.leg) if is_open else None


def _bond(
    paths: Sequence[_Path],
    fork: complex | None,
    sizes: list[int],
    colours: Sequence[str] | None,
    style: Style,
) -> tuple[tuple[Strand, ...], tuple[Node, ...], list[Strand]]:
    """Draw an index's strands, its dot, and wires as wide as all. An open one has no colours."""
    thinning = min(style.radius / 13, 1.3) * min(1, 2.5 / len(sizes) ** 0.8)
    widths = [
        thinning * min(1.3 + 0.9 * math.log2(n or 1), 7) if colours else _LEG_WIDTH for n in sizes
    ]
    whole = sum(widths) + 0.8 * (len(sizes) - 1)
    strands, edge = [], -whole / 2
    for width, colour in zip(widths, colours or [None], strict=True):  # type: ignore[list-item]
        strands += [Strand(_shifted(path, edge + width / 2), width, colour) for path in paths]
        edge += width + 0.8
    colour = colours[0] if colours and len(sizes) == 1 else None
    dots = (
        () if fork is None else (Node("dot", fork, whole / 2 + max(style.radius / 4, 2.5), colour),)
    )
    return tuple(strands), dots, [Strand(path, whole) for path in paths]


def _curve(*controls: complex) -> _Path:
    """Sample the Bézier curve with these control points."""
    degree = len(controls) - 1
    return tuple(
        sum(
            math.comb(degree, n) * t**n * (1 - t) ** (degree - n) * c
            for n, c in enumerate(controls)
        )
        for t in (step / _ARC_STEPS for step in range(_ARC_STEPS + 1))
    )


def _shifted(path: Sequence[complex], distance: float) -> tuple[complex, ...]:
    """Offset a path sideways. The first summand lies uppermost whichever way the path runs."""
    side = 1j if ((1 + 0.01j) * (path[-1] - path[0])).real > 0 else -1j
    normals = [side * (end - start) / abs(end - start) for start, end in pairwise(path)]
    mitres = [(a + b) / (1 + (a * b.conjugate()).real) for a, b in pairwise(normals)]
    shifts = (normals[0], *mitres, normals[-1])
    return tuple(point + distance * shift for point, shift in zip(path, shifts, strict=True))


def _label(name: str | None, terms: Sequence[Word], size: float) -> Label:
    """Write an index's label, as in "a = 3 + 2"."""
    first, *later = [word for term in terms for word in (Word("+"), term)][1:]
    head = [Word(name, style="italic"), Word("="), first] if name else [first]
    cut = 2 * (_TERMS_TO_A_LINE - 1) if len(terms) > _TERMS_TO_A_LINE + 1 else len(later)
    lines = ((*head, *later[:cut]), tuple(later[cut:]))
    return Label(tuple(filter(None, lines)), size)
