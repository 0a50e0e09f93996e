"""Where a graph's cores lie, with bonds about 1 long, and which way its wires run."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np

from tnviz.networks import graph
from tnviz.networks.graph import Topology
from tnviz.plot.spec.diagrams.placement import CLEARANCE, NEARBY, Points, gaps, placed, tangle

_SPOKE, _BETWEEN_ARCS = 0.75, 0.3
_BETWEEN_PIECES, _WIDEST_ROW = 1.4, 7
# Points along a leg, from its core's rim to its label, and the room that they need.
_ALONG_A_LEG, _LEG_CLEARANCE = np.array([0.24, 0.32, 0.4, 0.5]), 0.09
_TURNS = np.exp(1j * np.radians([0, *(side * n for n in range(15, 181, 15) for side in (1, -1))]))


@dataclass(frozen=True)
class Layout:
    """Positions of cores, and directions of legs and loops.

    A hub is the fork of an index with three ends or more, or the control point of an arc.
    """

    cores: Mapping[str, complex]
    hubs: Mapping[str, complex]
    legs: Mapping[str, complex]


def row_layout(topology: Topology) -> Layout:
    """Lay out compactly: physical cores in a row with their legs down, and the rest above.

    It suits one contraction core or one branching bond, with other bonds between neighbours.
    A graph with any other bond gets the free layout.
    """
    physical, cores_of = graph.physical_indices(topology), graph.cores_by_index(topology)
    row = [cores_of[index][0] for index in physical]
    pairs = [cores for cores in cores_of.values() if len(cores) == 2 and {*cores} <= {*row}]
    spans = [abs(row.index(first) - row.index(second)) for first, second in pairs]
    if max(spans, default=1) > 1 or len(spans) >= len(row):
        return free_layout(topology)
    above = complex((len(row) - 1) / 2, -0.8)
    return Layout(
        {name: row.index(name) if name in row else above for name in topology},
        {index: above for index, cores in cores_of.items() if len(cores) > 2},
        dict.fromkeys(physical, 1j),
    )


def free_layout(topology: Topology, physical: tuple[str, ...] | None = None) -> Layout:
    """Lay out any graph, so that distances on the page follow those along bonds.

    By default the open indices are those that occur once.
    """
    physical = graph.physical_indices(topology) if physical is None else physical
    return _free_layout(tuple(topology.items()), physical)


@lru_cache(256)
def _free_layout(
    cores: tuple[tuple[str, tuple[str, ...]], ...], physical: tuple[str, ...]
) -> Layout:
    topology, places, hubs = dict(cores), dict[str, complex](), dict[str, complex]()
    corner, bottom = 0j, 0.0
    for piece in graph.pieces(topology):
        points, forks = _placed_piece({name: topology[name] for name in piece}, physical)
        if corner.real + np.ptp(points.real) > _WIDEST_ROW and places:
            corner = 1j * (bottom + 0.7 * _BETWEEN_PIECES)
        if places:
            points += corner - complex(points.real.min(), points.imag.min())
        places |= zip(piece, points.tolist(), strict=False)
        hubs |= zip(forks, points[len(piece) :].tolist(), strict=True)
        corner = complex(points.real.max() + _BETWEEN_PIECES, points.imag.min())
        bottom = max(bottom, points.imag.max())
    return wired(topology, physical, {name: places[name] for name in topology}, hubs)


def _placed_piece(topology: Topology, physical: Collection[str]) -> tuple[Points, list[str]]:
    """Place the cores, and after them the forks of the listed indices."""
    names, forks, lengths = list(topology), list[str](), dict[tuple[int, ...], float]()
    reading: list[int] = []
    for index, cores in graph.cores_by_index(topology).items():
        ends = tuple(dict.fromkeys(map(names.index, cores)))
        if len(ends) == 1:
            reading += ends
        elif len(cores) + (index in physical) == 2:
            lengths[ends] = lengths.get(ends, 0.8) + 0.2
        else:
            lengths |= {(end, len(names) + len(forks)): _SPOKE for end in ends}
            forks.append(index)
    return placed(lengths, len(names) + len(forks), reading or range(len(names))), forks


def wired(
    topology: Topology,
    physical: Collection[str],
    cores: Mapping[str, complex],
    hubs: Mapping[str, complex] | None = None,
    legs: Mapping[str, complex] | None = None,
) -> Layout:
    """Run the wires between cores that have their places. Any given hubs stay.

    So do given legs, unless a wire or a core would hide them.
    """
    hubs, legs, cores_of = dict(hubs or {}), dict(legs or {}), graph.cores_by_index(topology)
    between: dict[frozenset[complex], list[str]] = {}
    forks, owners = dict[str, list[complex]](), dict[str, complex]()
    for index, names in cores_of.items():
        ends = list(dict.fromkeys(cores[name] for name in names))
        if len(ends) == 1:
            owners[index] = ends[0]
        elif len(names) + (index in physical) == 2:
            between.setdefault(frozenset(ends), []).append(index)
        else:
            forks[index] = ends
    points, wires = list(cores.values()), list[tuple[complex, ...]]()
    for pair, parallel in between.items():
        controls = _arcs(
            np.array([*points, *map(hubs.get, forks.keys() & hubs)]), pair, len(parallel)
        )
        hubs |= zip(parallel, controls, strict=False)
        wires += [(end, control) for end in pair for control in controls] or [tuple(pair)]
    for index, ends in forks.items():
        if index not in hubs:
            spots, drawn = np.mean(ends) + 0.6 * NEARBY, np.array(wires, complex).reshape(-1, 2)
            rating = tangle(spots, np.array(ends), np.array(points), drawn)
            hubs[index] = complex(spots[(rating + 0.3 * abs(NEARBY) + 0.01 * NEARBY.imag).argmin()])
        points.append(hubs[index])
        wires += [(end, hubs[index]) for end in ends]
        owners |= {index: hubs[index]} if index in physical else {}
    middle = sum(points) / len(points)
    for owner in dict.fromkeys(owners.values()):
        own = [index for index, at in owners.items() if at == owner]
        taken = [sum(wire) - 2 * owner for wire in wires if owner in wire]
        taken += [legs[index] for index in own if index in legs]
        free = [index for index in own if index not in legs]
        legs |= zip(free, _spread(len(free), taken, owner - middle), strict=True)
    pieces = [
        piece for pair, own in between.items() for i in own for piece in _pieces(pair, hubs.get(i))
    ]
    pieces += [(end, hubs[index]) for index, ends in forks.items() for end in ends]
    for index, owner in owners.items():
        other_legs = [
            (at, at + _ALONG_A_LEG[-1] * legs[i]) for i, at in owners.items() if i != index
        ]
        other_cores = [at for at in cores.values() if at != owner]
        legs[index] = _in_the_clear(owner, legs[index], [*pieces, *other_legs], other_cores)
    return Layout(cores, hubs, {index: legs[index] for index in owners})


def _pieces(pair: Collection[complex], control: complex | None) -> list[tuple[complex, complex]]:
    """Cut a bond into straight pieces. It is an arc if it has a control point."""
    start, end = pair
    if control is None:
        return [(start, end)]
    along = np.linspace(0, 1, 7)
    curve = (1 - along) ** 2 * start + 2 * along * (1 - along) * control + along**2 * end
    return list(pairwise(curve.tolist()))


def _in_the_clear(
    owner: complex, way: complex, wires: list[tuple[complex, complex]], cores: list[complex]
) -> complex:
    """Turn a leg by the least angle that takes it off all wires and cores, or gives most room."""
    points = (owner + way * _TURNS[:, None] * _ALONG_A_LEG)[..., None]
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
    others, middle = points[(points != start) & (points != end)], (start + end) / 2
    normal, along = 1j * (end - start) / abs(end - start), np.linspace(0, 1, 21)[:, None]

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
    bonus, shares = (np.exp(1j * (starts + widths / 2)) * np.conj(preferred)).real, 0 * starts
    for _ in range(count):
        shares[(widths / (shares + 2) + bonus).argmax()] += 1
    angles = (
        start + width * (n + 1) / (share + 1)
        for start, width, share in zip(starts, widths, shares, strict=True)
        for n in range(int(share))
    )
    return [complex(np.exp(1j * angle)) for angle in angles]
