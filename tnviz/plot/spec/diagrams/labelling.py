"""Finds each label a place where it touches nothing."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from tnviz.plot.spec.diagrams.placement import Points
from tnviz.plot.spec.diagrams.shapes import Label, Node, Strand

_GAP = 3.0
_DISC_SPACING = 3
_NO_WIRE = -1  # the owner of a node's disc
_ALONG = (0.5, 0.58, 0.42, 0.66, 0.34, 0.74, 0.26)


class Occupancy:
    """What is drawn so far: wires and nodes as many small discs, and labels as boxes.

    A label must be `separation` times as far from any other wire as from its own.
    """

    def __init__(
        self, wires: Mapping[str, Sequence[Strand]], nodes: Iterable[Node], separation: float
    ) -> None:
        centres = []
        radii = []
        owners = []
        for number, own in enumerate(wires.values()):
            for wire in own:
                points = _points_along(wire)
                centres.append(points)
                radii.append(np.full(len(points), wire.width / 2))
                owners.append(np.full(len(points), number))
        for node in nodes:
            centres.append(np.array([node.centre]))
            radii.append(np.array([1.42 * node.radius if node.shape == "square" else node.radius]))
            owners.append(np.array([_NO_WIRE]))
        self._centres = np.concatenate(centres)
        self._radii = np.concatenate(radii)
        self._owners = np.concatenate(owners)
        self._indices = list(wires)
        self._separation = separation
        self._labels: list[Label] = []

    def place(
        self, index: str, label: Label, centres: Sequence[complex], *, must_fit: bool = True
    ) -> Label | None:
        """Put a label at the first of `centres` that is free and clearly nearest its own wire.

        If there is none, and it need not fit, it takes the one with most room.
        """
        apart = self._centres - np.array(centres)[:, None]
        across = np.maximum(abs(apart.real) - label.half_size.real, 0)
        down = np.maximum(abs(apart.imag) - label.half_size.imag, 0)
        gaps = np.hypot(across, down) - self._radii
        is_own = self._owners == self._indices.index(index)
        is_other = ~is_own & (self._owners != _NO_WIRE)
        distances = abs(apart)
        to_own = distances.min(axis=1, where=is_own, initial=np.inf)
        to_other = distances.min(axis=1, where=is_other, initial=np.inf)
        is_clear = (gaps > np.where(is_other, 2 * _GAP, _GAP / 2)).all(axis=1)
        for centre in compress(centres, is_clear & (self._separation * to_own < to_other)):
            placed = replace(label, centre=centre)
            if not self._meets_a_label(placed):
                self._labels.append(placed)
                return placed
        if must_fit:
            return None
        tried = [replace(label, centre=centre) for centre in centres]
        penalties = [20 if self._meets_a_label(placed) else 0 for placed in tried]
        self._labels.append(tried[(gaps.min(axis=1) - penalties).argmax()])
        return self._labels[-1]

    def _meets_a_label(self, label: Label) -> bool:
        return any(_too_close(label, other) for other in self._labels)


def at_side(label: Label, wires: Sequence[Strand], middle: complex) -> list[complex]:
    """List places along both sides of the wires, first those away from `middle`, or above."""
    places = []
    for along in _ALONG:
        for wire in wires:
            piece, share = divmod(along * (len(wire.points) - 1), 1)
            start, end = wire.points[int(piece) :][:2]
            point = start + share * (end - start)
            normal = 1j * (end - start) / abs(end - start)
            if (normal.conjugate() * (point - middle + 0.01 - 0.1j)).real < 0:
                normal = -normal
            places += [_clear_of(label, point, side * normal, wire.width / 2) for side in (1, -1)]
    return places


def at_tip(label: Label, leg: Strand) -> Iterator[complex]:
    """Yield places at a leg's tip: straight on, and then to its sides."""
    start, tip = leg.points
    for turn in (1, 1j, -1j):
        way = turn * (tip - start) / abs(tip - start)
        reach = label.half_size + _GAP * (1 + 1j)
        yield tip + way / max(abs(way.real) / reach.real, abs(way.imag) / reach.imag)


def _points_along(wire: Strand) -> Points:
    """Give points along each straight piece of a wire, from its start to its end."""
    corners = np.array(wire.points)
    spans = np.diff(corners)
    steps = (abs(spans) / _DISC_SPACING).astype(int) + 1
    piece = np.repeat(np.arange(len(spans)), steps)
    step = np.arange(len(piece)) - np.repeat(np.cumsum(steps) - steps, steps)
    return np.append(corners[piece] + step * (spans / steps)[piece], corners[-1])


def _clear_of(label: Label, point: complex, normal: complex, half_width: float) -> complex:
    """Find the centre at which the label's nearest corner lies just off the wire at `point`."""
    size = label.half_size
    across, down = (min(max(3 * side, -1), 1) for side in (normal.real, normal.imag))
    corner = complex(across * size.real, down * size.imag)
    needed = abs(normal.real) * size.real + abs(normal.imag) * size.imag
    outwards = needed - (normal.conjugate() * corner).real + half_width + _GAP
    return point + corner + normal * outwards


def _too_close(first: Label, second: Label) -> bool:
    apart = first.centre - second.centre
    reach = first.half_size + second.half_size
    return abs(apart.real) < reach.real + first.size / 2 and abs(apart.imag) < reach.imag + _GAP
