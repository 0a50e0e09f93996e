"""Places a connected graph's points so that wires are about 1 long, clear and seldom crossed."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tnviz._support.imports import late_import
from tnviz._support.types import Floats, Indices

Points = NDArray[np.complex128]

CLEARANCE = 0.3  # between a point and a wire that does not end there
_STARTS = 16
_STEPS = 120
_IN_LINE = 0.16  # points that are nearer along an axis are lined up
_FLATTENING = 0.8  # a page is wider than it is high
_UNTANGLED_STARTS = 3
_PASSES = 4
_MAX_ROW_LENGTH = 7
# The offsets that a point tries: none, and twelve directions at five distances.
NEARBY = np.append(0, np.outer([0.2, 0.45, 0.8, 1.3, 2], np.exp(2j * np.pi * np.arange(12) / 12)))


class _Cost(NamedTuple):
    """The faults of a layout, the worst first."""

    crowding: float
    crossings: int
    stress: float


def placed(lengths: Mapping[tuple[int, ...], float], count: int, reading: Sequence[int]) -> Points:
    """Place `count` points, so that those in `reading` run from the top left.

    Args:
        lengths: of each wire, by its two ends.
    """
    if count == 1:
        return np.zeros(1, complex)
    wires = np.array(list(lengths), int)
    points = _tidiest(_distances(lengths, count), wires)
    return _folded(_oriented(points, wires, reading))


def gaps(points: Points, starts: Points, ends: Points) -> Floats:
    """Measure the distance from points to wires. The arguments are broadcast together."""
    spans = ends - starts + 1e-12
    local = (points - starts) / spans
    return np.abs((local - np.clip(local.real, 0, 1)) * spans)


def tangle(spots: Points, ends: Points, points: Points, wires: Points) -> Floats:
    """Rate spots for a point that is wired to `ends`, among other points and wires (n, 2).

    A crossing counts 1, and a wire that touches a point counts more.
    """
    here = spots[:, None, None]
    starts, stops = wires.T
    crossed = _cross(here, ends[:, None], starts, stops).sum(axis=(1, 2))
    to_own = np.where(points == ends[:, None], np.inf, gaps(points, here, ends[:, None]))
    distances = (to_own, gaps(here, starts, stops), abs(here - points) / 2.2)
    touching = sum(np.maximum(CLEARANCE - gap, 0).sum(axis=(1, 2)) for gap in distances)
    return crossed + 20 * touching


def _cross(a: Points, b: Points, c: Points, d: Points) -> NDArray[np.bool_]:
    """Tell whether the wire from a to b crosses that from c to d."""

    def straddles(start: Points, end: Points, first: Points, second: Points) -> NDArray[np.bool_]:
        way = (end - start).conj()
        return ((first - start) * way).imag * ((second - start) * way).imag < -1e-9

    return straddles(a, b, c, d) & straddles(c, d, a, b)


def _distances(lengths: Mapping[tuple[int, ...], float], count: int) -> Floats:
    """Find the length of the shortest path between each two points, by Floyd and Warshall."""
    # SciPy's import would take forty times as long as a whole layout.
    distances = np.where(np.eye(count), 0, np.inf)
    for (a, b), length in lengths.items():
        distances[a, b] = distances[b, a] = length
    for via in range(count):
        distances = np.minimum(distances, distances[:, via, None] + distances[via])
    return distances


def _tidiest(distances: Floats, wires: Indices) -> Points:
    """Try a circle and stress majorisation from several starts. If wires cross, untangle them."""
    count = len(distances)
    weights = np.where(distances > 0, distances, np.inf) ** -2
    inverse = np.linalg.pinv(np.diag(weights.sum(axis=1)) - weights)
    points = np.random.default_rng(0).standard_normal((_STARTS, count, 2)) @ np.array([1, 1j])
    points[0] = distances[distances.sum(axis=1).argmax()]  # only this start makes a chain straight
    for _ in range(_STEPS):
        apart = points[:, :, None] - points[:, None]
        points = (weights * distances * apart / (abs(apart) + 1e-12)).sum(axis=2) @ inverse
    circle = np.exp(2j * np.pi * np.arange(count) / count) * max(count / 5, 1)

    def cost(layout: Points) -> _Cost:
        crowding = max(0.8 * CLEARANCE - _clearance(layout, wires), 0)
        stress = (weights * (abs(layout[:, None] - layout) - distances) ** 2).sum()
        return _Cost(crowding, crossings(layout[wires]), stress)

    def flatness(layout: Points) -> tuple[int, float]:
        crowding, crossed, _ = cost(layout)
        return crossed, crowding

    tried = sorted(np.vstack([points, circle]), key=cost)
    if flatness(tried[0]) == (0, 0):
        return tried[0]
    flat = sorted(_tutte_layouts(wires, count), key=flatness)
    starts = [1.4 * layout for layout in tried[:_UNTANGLED_STARTS]] + flat[:_UNTANGLED_STARTS]
    return min([tried[0], *(_untangled(start, wires, distances) for start in starts)], key=cost)


def _tutte_layouts(wires: Indices, count: int) -> Iterator[Points]:
    """Pin a shortest cycle to a circle, and put every other point at the mean of its neighbours.

    Tutte (1963) showed that no wires then cross, if the graph is planar and well connected.
    """
    adjacent = np.zeros((count, count))
    adjacent[wires[:, 0], wires[:, 1]] = adjacent[wires[:, 1], wires[:, 0]] = 1
    for first, last in wires.tolist():
        cycle = _shortest_cycle(adjacent, first, last)
        if not cycle:
            continue
        system = np.diag(adjacent.sum(axis=1)) - adjacent
        system[cycle] = np.eye(count)[cycle]
        pinned = np.zeros(count, complex)
        pinned[cycle] = np.exp(2j * np.pi * np.arange(len(cycle)) / len(cycle))
        yield np.linalg.solve(system, pinned) * count**0.5 * 2.4 / min(len(cycle), 5)


def _shortest_cycle(adjacent: Floats, first: int, last: int) -> list[int]:
    """List the points of a shortest way from `first` to `last` without their wire, if any."""
    others = adjacent.copy()
    others[first, last] = 0
    reached, predecessors = late_import("scipy.sparse.csgraph").breadth_first_order(others, first)
    if last not in reached:
        return []
    cycle = [last]
    while cycle[0] != first:
        cycle.insert(0, predecessors[cycle[0]])
    return cycle


def _untangled(points: Points, wires: Indices, distances: Floats) -> Points:
    """Move each point in turn to the nearby spot that is least tangled, and then least stressed."""
    points = points.copy()
    for _ in range(_PASSES):
        before = points.copy()
        for point in range(len(points)):
            is_own = (wires == point).any(axis=1)
            others = np.delete(points, point)
            ends = points[wires[is_own].sum(axis=1) - point]
            spots = points[point] + NEARBY
            stretch = abs(spots[:, None] - others) / np.delete(distances[point], point)
            stress = 0.05 * np.square(stretch - 1.4).mean(axis=1) + 0.02 * abs(NEARBY)
            rating = tangle(spots, ends, others, points[wires[~is_own]]) + stress
            points[point] = spots[rating.argmin()]
        if (points == before).all():
            break
    return points


def _clearance(points: Points, wires: Indices) -> float:
    """Measure the least distance from a point to a wire that does not end there."""
    starts, ends = points[wires].T
    distances = gaps(points[:, None], starts, ends)
    distances[wires.T, np.arange(len(wires))] = np.inf
    return min(distances.min(), abs(ends - starts).min() / 2)


def crossings(wires: Points) -> int:
    """Count the pairs of wires (n, 2) that cross."""
    return int(_cross(wires[:, :1], wires[:, 1:], *wires.T).sum()) // 2


def _oriented(points: Points, wires: Indices, reading: Sequence[int]) -> Points:
    """Rotate to the least height with a wire level or upright. Mirror to read from top left."""
    points = points - points.mean()
    spans = points[wires] @ np.array([1, -1])
    turned = [points * turn * abs(span) / span for span in spans for turn in (1, 1j)]
    points = min(turned, key=lambda layout: np.ptp(layout.imag))
    xs = _snapped(points.real)
    ys = _snapped(points.imag)
    if _clearance(xs + 1j * ys, wires) < min(CLEARANCE, _clearance(points, wires)):
        xs, ys = points.real, points.imag
    priority = np.linspace(1, -1, len(reading))
    mirrored = (x * xs + 1j * _FLATTENING * y * ys for x in (1, -1) for y in (1, -1))
    return min(mirrored, key=lambda layout: ((1 - 1j) * priority @ layout[list(reading)]).real)


def _snapped(values: Floats) -> Floats:
    """Make nearly equal values equal."""
    order = np.argsort(values)
    result = values.copy()
    for group in np.split(order, np.flatnonzero(np.diff(values[order]) > _IN_LINE) + 1):
        if np.ptp(values[group]) < 2 * _IN_LINE:
            result[group] = values[group].mean()
    return result


def _folded(points: Points) -> Points:
    """Fold a long straight chain into rows that run to and fro."""
    if len(points) <= _MAX_ROW_LENGTH + 1 or np.ptp(points.imag) > _IN_LINE:
        return points
    rows, columns = np.divmod(points.real.argsort().argsort(), _MAX_ROW_LENGTH)
    return np.where(rows % 2, _MAX_ROW_LENGTH - 1 - columns, columns) + 1.05j * rows
