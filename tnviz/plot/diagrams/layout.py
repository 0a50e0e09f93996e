"""Where a graph's cores lie, with bonds about 1 long, and which way its physical indices point."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from tnviz.checks import Floats, Indices
from tnviz.networks import graph
from tnviz.networks.graph import Topology

Points = NDArray[np.complex128]

_STARTS, _STEPS = 16, 120
_SPOKE, _CLEARANCE, _IN_LINE = 0.75, 0.3, 0.16
_BETWEEN_ARCS = 0.3
_FLATTENING = 0.8  # a page is wider than it is high
_DIRECTIONS = np.exp(2j * np.pi * np.arange(24) / 24)


@dataclass(frozen=True)
class Layout:
    """Positions of cores, and directions of legs. A hub is a bond's fork, or its arc's control."""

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


def free_layout(topology: Topology) -> Layout:
    """Lay out any connected graph, so that distances on the page follow those along bonds."""
    return _free_layout(tuple(topology.items()))


@lru_cache(256)
def _free_layout(cores: tuple[tuple[str, tuple[str, ...]], ...]) -> Layout:
    topology = dict(cores)
    names, cores_of = list(topology), graph.cores_by_index(topology)
    hubs: list[str] = []
    lengths: dict[tuple[int, ...], float] = {}
    between: dict[tuple[int, ...], list[str]] = {}
    for bond in graph.bonds(topology):
        ends = tuple(names.index(name) for name in cores_of[bond])
        if len(ends) == 2:
            between.setdefault(ends, []).append(bond)
            lengths[ends] = 0.8 + 0.2 * len(between[ends])
        else:
            lengths |= {(end, len(names) + len(hubs)): _SPOKE for end in ends}
            hubs.append(bond)
    owners = {index: names.index(cores_of[index][0]) for index in graph.physical_indices(topology)}
    wires = np.array(list(lengths), int).reshape(-1, 2)
    points = np.zeros(1, complex)
    if lengths:
        points = _stress_layout(_distances(lengths, len(names) + len(hubs)), wires)
        points = _oriented(points, wires, list(owners.values()) or [0, 1])
    places, edges = points.tolist(), wires.tolist()
    for ends, parallel in between.items():
        if len(parallel) > 1:
            edges += [[end, len(places) + at] for at in range(len(parallel)) for end in ends]
            places += _arcs(points, ends, len(parallel))
            hubs += parallel
    return Layout(
        dict(zip(names, places, strict=False)),
        dict(zip(hubs, places[len(names) :], strict=True)),
        _legs(np.array(places), np.array(edges), owners),
    )


def _arcs(points: Points, ends: tuple[int, ...], count: int) -> list[complex]:
    """Place the control points of parallel bonds, from the top down, clear of all other points."""
    start, end = sorted(points[list(ends)], key=lambda point: point.real + 0.01 * point.imag)
    room = np.min(abs(np.delete(points, ends) - (start + end) / 2), initial=np.inf)
    widest = min(_BETWEEN_ARCS * (count - 1) / 2, room / 3)
    normal = 1j * (end - start) / abs(end - start)
    return ((start + end) / 2 + 2 * normal * np.linspace(-widest, widest, count)).tolist()


def _distances(lengths: Mapping[tuple[int, ...], float], count: int) -> Floats:
    distances = np.where(np.eye(count), 0, np.inf)
    for (a, b), length in lengths.items():
        distances[a, b] = distances[b, a] = length
    for via in range(count):
        distances = np.minimum(distances, distances[:, via, None] + distances[via])
    return distances


def _stress_layout(distances: Floats, wires: Indices) -> Points:
    """Pick the tidiest of a circle and of stress majorisation from several starts."""
    count = len(distances)
    weights = np.where(distances > 0, distances, np.inf) ** -2
    inverse = np.linalg.pinv(np.diag(weights.sum(axis=1)) - weights)
    points = np.random.default_rng(0).standard_normal((_STARTS, count, 2)) @ np.array([1, 1j])
    points[0] = distances[distances.sum(axis=1).argmax()]  # only this start makes a chain straight
    for _ in range(_STEPS):
        apart = points[:, :, None] - points[:, None]
        points = (weights * distances * apart / (abs(apart) + 1e-12)).sum(axis=2) @ inverse
    circle = np.exp(2j * np.pi * np.arange(count) / count) * max(count / 5, 1)

    def cost(each: Points) -> tuple[float, int, float]:
        stress = (weights * (abs(each[:, None] - each) - distances) ** 2).sum()
        return max(_CLEARANCE - _clearance(each, wires), 0), _crossings(each, wires), stress

    return min(np.vstack([points, circle]), key=cost)


def _clearance(points: Points, wires: Indices) -> float:
    """Measure the least distance from a point to a wire that does not end there."""
    starts, ends = points[wires].T
    spans = ends - starts + 1e-12
    local = (points[:, None] - starts) / spans
    gaps = abs((local - np.clip(local.real, 0, 1)) * spans)
    gaps[wires.T, np.arange(len(wires))] = np.inf
    return min(gaps.min(), abs(spans).min() / 2)


def _crossings(points: Points, wires: Indices) -> int:
    starts, ends = points[wires].T
    sides = [((tips[:, None] - starts) * (ends - starts).conj()).imag for tips in (starts, ends)]
    straddles = sides[0] * sides[1] < -1e-9
    return int((straddles & straddles.T).sum())


def _oriented(points: Points, wires: Indices, reading_order: list[int]) -> Points:
    """Rotate to the least height with a wire level or upright. Mirror to read from top left."""
    points = points - points.mean()
    spans = points[wires] @ np.array([1, -1])
    turned = [points * turn * abs(span) / span for span in spans for turn in (1, 1j)]
    points = min(turned, key=lambda each: np.ptp(each.imag))
    xs, ys = _snapped(points.real), _snapped(points.imag)
    if _clearance(xs + 1j * ys, wires) < min(_CLEARANCE, _clearance(points, wires)):
        xs, ys = points.real, points.imag
    priority = np.linspace(1, -1, len(reading_order))
    mirrored = (x * xs + 1j * _FLATTENING * y * ys for x in (1, -1) for y in (1, -1))
    return min(mirrored, key=lambda each: ((1 - 1j) * priority @ each[reading_order]).real)


def _snapped(values: Floats) -> Floats:
    """Make nearly equal values equal."""
    order, result = np.argsort(values), values.copy()
    for group in np.split(order, np.flatnonzero(np.diff(values[order]) > _IN_LINE) + 1):
        if np.ptp(values[group]) < 2 * _IN_LINE:
            result[group] = values[group].mean()
    return result


def _legs(points: Points, wires: Indices, owners: Mapping[str, int]) -> dict[str, complex]:
    """Point each core's legs into the widest gap between its wires. Ties go outwards, then down."""
    legs: dict[str, complex] = {}
    for core in dict.fromkeys(owners.values()):
        own = [index for index, owner in owners.items() if owner == core]
        taken = [points[a + b - core] - points[core] for a, b in wires if core in (a, b)]
        if not taken:
            turns = -np.exp(-2j * np.pi * np.arange(len(own)) / len(own))
            return dict(zip(own, turns.tolist(), strict=True))
        fans = np.array(list(combinations(_DIRECTIONS[:: 1 if len(own) < 3 else 2], len(own))))
        to_wires = abs(np.angle(fans[..., None] / taken)).min(axis=(1, 2))
        between = abs(np.angle(fans[..., None] / fans[:, None])) + np.pi * np.eye(len(own))
        preferred = 0.1 * points[core] / (abs(points[core]) + 0.1) + 0.01j
        room = np.minimum(to_wires, between.min(axis=(1, 2)))
        best = fans[(room + (fans * preferred.conjugate()).real.mean(axis=1)).argmax()]
        legs |= zip(own, best.tolist(), strict=True)
    return legs
