"""Turns a network and its layout into shapes, spread out until every label has room."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from cachetools import cached

from tnviz.cache import ACCESS, RESULTS
from tnviz.checks import and_list, shape_text
from tnviz.errors import InputError
from tnviz.networks import graph
from tnviz.networks.network import TensorNetwork
from tnviz.plot.diagrams.labelling import Occupancy, at_side, at_tip
from tnviz.plot.diagrams.layout import Layout
from tnviz.plot.diagrams.shapes import Diagram, Label, Node, Part, Strand, Word

_GROWTH, _MOST_TRIES = 1.1, 40
_LEG_WIDTH, _ARC_STEPS = 1.6, 25
_TERMS_TO_A_LINE = 3
_Names = Mapping[str, str]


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


def _diagram_key(network: TensorNetwork, layout: Layout, *rest: object, **named: object) -> str:
    """Make a cache key of all that a diagram depends on, which excludes the cores' values."""
    return repr((network.topology, network.summand_sizes, layout, rest, named))


@cached(RESULTS, _diagram_key, ACCESS)
def network_diagram(
    network: TensorNetwork,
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


def _parts(
    network: TensorNetwork, layout: Layout, colours: Sequence[str], style: Style, names: _Names
) -> tuple[Part, ...] | None:
    """Draw the cores and indices, or give None if a node or a label has no room."""
    cores_of, each = graph.cores_by_index(network.topology), network.summand_sizes
    cores = _cores(network, layout, colours[0] if len(colours) == 1 else None, style)
    centres = {part.name: part.nodes[0].centre for part in cores}
    indices, wires = [], {}
    for index in sorted(cores_of, key=lambda index: index in layout.legs, reverse=True):
        ends = [centres[name] for name in cores_of[index]]
        if index in layout.legs:
            tip = ends[0] + layout.legs[index] * (style.radius + style.leg)
            wires[index] = [Strand((ends[0], tip), _LEG_WIDTH)]
            label = _label(names.get(index), [Word(str(each[0][index]))], style.font)
            indices.append(Part(index, "", tuple(wires[index]), labels=(label,)))
            continue
        sizes = [summand[index] for summand in each]
        hub = style.pitch * layout.hubs[index] if index in layout.hubs else None
        strands, dots, wires[index] = _bond(ends, hub, sizes, colours, style)
        words = [Word(str(n), colour, "bold") for n, colour in zip(sizes, colours, strict=True)]
        words = words if len(words) > 1 else [Word(str(*sizes))]
        label = _label(names.get(index), words, style.font)
        joins = f"Bond {index}, of size {sum(sizes)}, joins {and_list(cores_of[index])}"
        indices.append(Part(index, joins, strands, dots, (label,)))

    nodes = [node for part in (*indices, *cores) for node in part.nodes]
    pairs = ((a, b) for a in nodes for b in nodes if a != b)
    if any(abs(a.centre - b.centre) < 2 * a.radius + style.leg for a, b in pairs):
        return None
    taken = Occupancy(wires, nodes, style.separation)
    middle, placed = sum(centres.values()) / len(centres), []
    for part in indices:
        (label,), own = part.labels, wires[part.name]
        places = (
            list(at_tip(label, *own)) if part.name in layout.legs else at_side(label, own, middle)
        )
        if not (found := taken.place(part.name, label, places)):
            return None
        placed.append(replace(part, labels=(found,)))
    return (*placed, *cores)


def _cores(network: TensorNetwork, layout: Layout, colour: str | None, style: Style) -> list[Part]:
    sizes, parts = network.sizes, []
    for name, indices in network.topology.items():
        centre, is_physical = style.pitch * layout.cores[name], layout.legs.keys() & set(indices)
        node = Node("circle" if is_physical else "square", centre, style.radius, colour)
        font = min(1.1 * style.radius, style.font + 1)
        label = Label(((Word(name, style="bold"),),), font, centre)
        kind, shape = "Physical" if is_physical else "Contraction", map(sizes.__getitem__, indices)
        parts.append(Part(name, f"{kind} core {name}, {shape_text(shape)}", (), (node,), (label,)))
    return parts


def _bond(
    ends: list[complex], hub: complex | None, sizes: list[int], colours: Sequence[str], style: Style
) -> tuple[tuple[Strand, ...], tuple[Node, ...], list[Strand]]:
    """Draw a bond: its strands, its dot if it branches, and wires as wide as all the strands."""
    paths: list[tuple[complex, ...]] = [tuple(ends)]
    if hub is not None:
        paths = [_arc(ends[0], hub, ends[1])] if len(ends) == 2 else [(hub, end) for end in ends]
    thinning = min(style.radius / 13, 1.3) * min(1, 2.5 / len(sizes) ** 0.8)
    widths = [thinning * min(1.3 + 0.9 * math.log2(size), 7) for size in sizes]
    whole = sum(widths) + 0.8 * (len(sizes) - 1)
    strands, edge = [], -whole / 2
    for width, colour in zip(widths, colours, strict=True):
        strands += [Strand(_shifted(path, edge + width / 2), width, colour) for path in paths]
        edge += width + 0.8
    dots: tuple[Node, ...] = ()
    if hub is not None and len(ends) > 2:
        dots = (Node("dot", hub, whole / 2 + 2.5, colours[0] if len(sizes) == 1 else None),)
    return tuple(strands), dots, [Strand(path, whole) for path in paths]


def _arc(start: complex, control: complex, end: complex) -> tuple[complex, ...]:
    shares = (step / _ARC_STEPS for step in range(_ARC_STEPS + 1))
    return tuple((1 - t) ** 2 * start + 2 * t * (1 - t) * control + t**2 * end for t in shares)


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
