"""Which way the wires and legs run between cores that have their places."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from tnviz.networks.graph import Graph
from tnviz.plot.spec.diagrams.placement import CLEARANCE, NEARBY, Points, gaps, tangle

_BETWEEN_ARCS = 0.3
_ALONG_A_LEG = np.array([0.24, 0.32, 0.4, 0.5])  # points from its core's rim to its label
_LEG_CLEARANCE = 0.09  # the room that those need
_TURNS = np.exp(1j * np.radians([0, *(side * n for n in range(15, 181, 15) for side in (1, -1))]))

_Wire = tuple[complex, ...]  # a straight one, by its two ends


@dataclass(frozen=True)
class Layout:
    """Positions of cores, and directions of legs and loops.

    A hub is the fork of an index with three ends or more, or the control point of an arc.
    """

    cores: Mapping[str, complex]
    hubs: Mapping[str, complex]
    legs: Mapping[str, complex]


def wired(
    graph: Graph,
    cores: Mapping[str, complex],
    hubs: Mapping[str, complex] | None = None,
    legs: Mapping[str, complex] | None = None,
) -> Layout:
    """Run the wires between cores that have their places. Any given hubs stay.

    So do given legs, unless a wire or a core would hide them.
    """
    wiring = _Wiring(graph, cores, hubs or {}, legs or {})
    wiring.bend_bonds()
    wiring.place_forks()
    wiring.spread_legs()
    wiring.turn_hidden_legs()
    return Layout(cores, wiring.hubs, {index: wiring.legs[index] for index in wiring.roots})


class _Wiring:
    """The wires so far.

    Attributes:
        between: the plain bonds that join each pair of places.
        forks: the ends of each index that branches.
        roots: where each leg or loop begins.
        points: the cores, and the forks that have their places.
        wires: straight lines that stand for the wires so far.
    """

    def __init__(
        self,
        graph: Graph,
        cores: Mapping[str, complex],
        hubs: Mapping[str, complex],
        legs: Mapping[str, complex],
    ) -> None:
        self.graph = graph
        self.cores = cores
        self.hubs = dict(hubs)
        self.legs = dict(legs)
        self.between: dict[frozenset[complex], list[str]] = {}
        self.forks: dict[str, list[complex]] = {}
        self.roots: dict[str, complex] = {}
        self.points = list(cores.values())
        self.wires: list[_Wire] = []
        for index, names in graph.cores_by_index.items():
            ends = list(dict.fromkeys(cores[name] for name in names))
            if len(ends) == 1:
                self.roots[index] = ends[0]
            elif graph.count_ends(index) == 2:
                self.between.setdefault(frozenset(ends), []).append(index)
            else:
                self.forks[index] = ends

    def bend_bonds(self) -> None:
        given_forks = [self.hubs[index] for index in self.forks if index in self.hubs]
        obstacles = np.array(self.points + given_forks)
        for pair, parallel in self.between.items():
            controls = _arcs(obstacles, pair, len(parallel))
            self.hubs.update(zip(parallel, controls, strict=False))
            self.wires += [(end, control) for end in pair for control in controls] or [tuple(pair)]

    def place_forks(self) -> None:
        for index, ends in self.forks.items():
            if index not in self.hubs:
                spots = np.mean(ends) + 0.6 * NEARBY
                wires = np.array(self.wires, complex).reshape(-1, 2)
                rating = tangle(spots, np.array(ends), np.array(self.points), wires)
                best = (rating + 0.3 * abs(NEARBY) + 0.01 * NEARBY.imag).argmin()
                self.hubs[index] = complex(spots[best])
            hub = self.hubs[index]
            self.points.append(hub)
            self.wires += [(end, hub) for end in ends]
            if index in self.graph.output:
                self.roots[index] = hub

    def spread_legs(self) -> None:
        middle = sum(self.points) / len(self.points)
        for root in dict.fromkeys(self.roots.values()):
            own = [index for index, point in self.roots.items() if point == root]
            taken = [sum(wire) - 2 * root for wire in self.wires if root in wire]
            taken += [self.legs[index] for index in own if index in self.legs]
            free = [index for index in own if index not in self.legs]
            self.legs.update(zip(free, _spread(len(free), taken, root - middle), strict=True))

    def turn_hidden_legs(self) -> None:
        wires: list[_Wire] = []
        for pair, parallel in self.between.items():
            for bond in parallel:
                wires += _straight_pieces(pair, self.hubs.get(bond))
        for index, ends in self.forks.items():
            wires += [(end, self.hubs[index]) for end in ends]
        for index, root in self.roots.items():
            other_legs = [
                (point, point + _ALONG_A_LEG[-1] * self.legs[other])
                for other, point in self.roots.items()
                if other != index
            ]
            other_cores = [place for place in self.cores.values() if place != root]
            obstacles = [*wires, *other_legs]
            self.legs[index] = _in_the_clear(root, self.legs[index], obstacles, other_cores)


def _straight_pieces(pair: Collection[complex], control: complex | None) -> list[_Wire]:
    """Cut a bond into straight pieces. It is an arc if it has a control point."""
    start, end = pair
    if control is None:
        return [(start, end)]
    along = np.linspace(0, 1, 7)
    curve = (1 - along) ** 2 * start + 2 * along * (1 - along) * control + along**2 * end
    return list(pairwise(curve.tolist()))


def _in_the_clear(root: complex, way: complex, wires: list[_Wire], cores: list[complex]) -> complex:
    """Turn a leg by the least angle that takes it off all wires and cores, or gives most room."""
    points = (root + way * _TURNS[:, None] * _ALONG_A_LEG)[..., None]
    starts, ends = np.array(wires, complex).reshape(-1, 2).T
    to_wires = gaps(points, starts, ends).min(axis=(1, 2), initial=np.inf)
    to_cores = abs(points - np.array(cores, complex)).min(axis=(1, 2), initial=np.inf)
    room = np.minimum(to_wires, to_cores - CLEARANCE / 2)
    if room[0] >= _LEG_CLEARANCE:
        return way
    # A leg that must turn goes far enough for its label too.
    return complex(way * _TURNS[np.minimum(room, 1.7 * _LEG_CLEARANCE).argmax()])


def _arcs(points: Points, pair: Collection[complex], count: int) -> list[complex]:
    """Place the control points of the bonds between two cores, clear of all other points.

    A single bond has none, unless a point is in its way.
    """
    start, end = sorted(pair, key=lambda point: point.real + 0.01 * point.imag)
    others = points[(points != start) & (points != end)]
    middle = (start + end) / 2
    normal = 1j * (end - start) / abs(end - start)
    along = np.linspace(0, 1, 21)[:, None]

    def room(bulge: float) -> float:
        curve = start + along * (end - start) + 4 * along * (1 - along) * bulge * normal
        return min(gaps(others, curve[:-1], curve[1:]).min(initial=np.inf), 1.2 * CLEARANCE)

    bulge = 0.0
    if room(0) < 0.75 * CLEARANCE:
        bulge = max((side * n for n in (0.45, 0.6, 0.8) for side in (-1, 1)), key=room)
    elif count == 1:
        return []
    nearest = np.min(abs(others - middle - bulge * normal), initial=np.inf)
    widest = min(_BETWEEN_ARCS * (count - 1) / 2, nearest / 3)
    return (middle + 2 * normal * (bulge + np.linspace(-widest, widest, count))).tolist()


def _spread(count: int, taken: list[complex], outward: complex) -> list[complex]:
    """Share legs among the widest gaps between a point's wires. Ties go outwards, then down."""
    if not taken:
        return (-np.exp(-2j * np.pi * np.arange(count) / max(count, 1))).tolist()
    starts = np.sort(np.angle(taken))
    widths = np.diff(starts, append=starts[0] + 2 * np.pi)
    preferred = 0.1 * outward / (abs(outward) + 0.1) + 0.01j
    bonus = (np.exp(1j * (starts + widths / 2)) * np.conj(preferred)).real
    shares = np.zeros(len(starts))
    for _ in range(count):
        shares[(widths / (shares + 2) + bonus).argmax()] += 1
    angles = (
        start + width * (n + 1) / (share + 1)
        for start, width, share in zip(starts, widths, shares, strict=True)
        for n in range(int(share))
    )
    return [complex(np.exp(1j * angle)) for angle in angles]
