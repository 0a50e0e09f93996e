"""The lines of one index in a diagram: their paths, and a strand along them for each summand."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from tnviz.plot.spec.diagrams.shapes import Node, Strand, Style
from tnviz.plot.spec.diagrams.wiring import Layout

LEG_WIDTH = 1.6
_BETWEEN_STRANDS = 0.8
_ARC_STEPS = 25

Path = tuple[complex, ...]


class Route(NamedTuple):
    """An index's wires, its dot if it has one, and its open leg if it has one."""

    paths: list[Path]
    fork: complex | None = None
    leg: Path | None = None


class Bundle(NamedTuple):
    """An index's strands and its dot. `outlines` are its wires, each as wide as all strands."""

    strands: list[Strand]
    dots: tuple[Node, ...]
    outlines: list[Strand]


def route(index: str, owners: Sequence[str], is_open: bool, layout: Layout, style: Style) -> Route:
    """Route an index. Two ends make a line, an arc or a loop; any other number meet at a dot."""
    ends = [style.pitch * layout.cores[name] for name in owners]
    way = layout.legs.get(index, 0)
    hub = style.pitch * layout.hubs[index] if index in layout.hubs else None
    tip = ends[0] + way * (style.radius + style.leg)
    if len(ends) == 1 and is_open:
        return Route([], leg=(ends[0], tip))
    if len(ends) == 2 and not is_open:
        start, end = ends
        if start == end:
            reach = 2.5 * (tip - start)
            controls = (start + reach * turn for turn in (0.8 - 0.6j, 0.8 + 0.6j))
            return Route([_curve(start, *controls, end)])
        return Route([(start, end) if hub is None else _curve(start, hub, end)])

    if hub is not None:
        fork = hub
    elif len(ends) > 1:  # all on one core, whose arcs need room
        fork = tip + way * style.leg / 2
    else:
        fork = tip
    paths = [path for end in dict.fromkeys(ends) for path in _spokes(fork, end, ends.count(end))]
    return Route(paths, fork, (fork, fork + way * style.leg) if is_open else None)


def bundle(
    route: Route, sizes: Sequence[int], colours: Sequence[str] | None, style: Style
) -> Bundle:
    """Draw a strand for each of the summands' sizes. An open index has one, and no colours."""
    thinning = min(style.radius / 13, 1.3) * min(1, 2.5 / len(sizes) ** 0.8)
    widths = [LEG_WIDTH]
    if colours:
        widths = [thinning * min(1.3 + 0.9 * math.log2(size or 1), 7) for size in sizes]
    whole = sum(widths) + _BETWEEN_STRANDS * (len(sizes) - 1)
    strand_colours: Sequence[str | None] = colours or [None]
    strands = []
    edge = -whole / 2
    for width, colour in zip(widths, strand_colours, strict=True):
        strands += [Strand(_shifted(path, edge + width / 2), width, colour) for path in route.paths]
        edge += width + _BETWEEN_STRANDS
    outlines = [Strand(path, whole) for path in route.paths]
    if route.fork is None:
        return Bundle(strands, (), outlines)
    radius = whole / 2 + max(style.radius / 4, 2.5)
    dot = Node("dot", route.fork, radius, strand_colours[0] if len(sizes) == 1 else None)
    return Bundle(strands, (dot,), outlines)


def _spokes(fork: complex, end: complex, count: int) -> list[Path]:
    """Give the wires from a fork to one core: a line, or several arcs."""
    if count == 1:
        return [(fork, end)]
    bends = (number - (count - 1) / 2 for number in range(count))
    return [_curve(fork, (fork + end) / 2 + 0.9j * bend * (end - fork), end) for bend in bends]


def _curve(*controls: complex) -> Path:
    """Sample the Bézier curve with these control points."""
    degree = len(controls) - 1

    def point(t: float) -> complex:
        return sum(
            math.comb(degree, n) * t**n * (1 - t) ** (degree - n) * control
            for n, control in enumerate(controls)
        )

    return tuple(point(step / _ARC_STEPS) for step in range(_ARC_STEPS + 1))


def _shifted(path: Path, distance: float) -> Path:
    """Offset a path sideways. The first summand lies uppermost whichever way the path runs."""
    side = 1j if ((1 + 0.01j) * (path[-1] - path[0])).real > 0 else -1j
    normals = [side * (end - start) / abs(end - start) for start, end in pairwise(path)]
    mitres = [(a + b) / (1 + (a * b.conjugate()).real) for a, b in pairwise(normals)]
    shifts = (normals[0], *mitres, normals[-1])
    return tuple(point + distance * shift for point, shift in zip(path, shifts, strict=True))
