"""Finds each label a place where it touches nothing."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import compress, pairwise

import numpy as np

from tnviz.plot.spec.diagrams.shapes import Label, Node, Strand

_GAP = 3.0
_ALONG = (0.5, 0.58, 0.42, 0.66, 0.34, 0.74, 0.26)


class Occupancy:
    """What is drawn so far: wires and nodes as many small discs, and labels as boxes.

    A label must be `separation` times as far from any other wire as from its own.
    """

    def __init__(
        self, wires: Mapping[str, Sequence[Strand]], nodes: Iterable[Node], separation: float
    ) -> None:
        discs = [
            (centre, wire.width / 2, index)
            for index, own in wires.items()
            for wire in own
            for start, end in pairwise(wire.points)
            for centre in np.linspace(start, end, int(abs(end - start) / 3) + 2).tolist()
        ]
        discs += [(n.centre, n.radius * (1.42 if n.shape == "square" else 1), "") for n in nodes]
        self._centres, self._radii, self._owners = map(np.array, zip(*discs, strict=True))
        self._separation = separation
        self._labels: list[Label] = []

    def place(
        self, index: str, label: Label, centres: Sequence[complex], *, must_fit: bool = True
    ) -> Label | None:
        """Put a label at the first of `centres` that is free and clearly nearest its own wire.

        If there is none, and it need not fit, it takes the one with most room.
        """
        reach, apart = label.half_size, self._centres - np.array(centres)[:, None]
        across = np.maximum(abs(apart.real) - reach.real, 0)
        gaps = np.hypot(across, np.maximum(abs(apart.imag) - reach.imag, 0)) - self._radii
        is_other = (self._owners != index) & (self._owners != "")
        own = abs(apart).min(axis=1, where=self._owners == index, initial=np.inf)
        other_wire = abs(apart).min(axis=1, where=is_other, initial=np.inf)
        is_clear = (gaps > np.where(is_other, 2 * _GAP, _GAP / 2)).all(axis=1)
        for centre in compress(centres, is_clear & (self._separation * own < other_wire)):
            placed = replace(label, centre=centre)
            if not any(_too_close(placed, other) for other in self._labels):
                self._labels.append(placed)
                return placed
        if must_fit:
            return None
        tried = [replace(label, centre=centre) for centre in centres]
        clashes = [any(_too_close(each, other) for other in self._labels) for each in tried]
        self._labels.append(tried[(gaps.min(axis=1) - 20 * np.array(clashes)).argmax()])
        return self._labels[-1]


def at_side(label: Label, wires: Sequence[Strand], middle: complex) -> list[complex]:
    """List places along both sides of the wires, first those away from `middle`, or above."""
    places = []
    for along in _ALONG:
        for wire in wires:
            piece, share = divmod(along * (len(wire.points) - 1), 1)
            start, end = wire.points[int(piece) :][:2]
            at, normal = start + share * (end - start), 1j * (end - start) / abs(end - start)
            if (normal.conjugate() * (at - middle + 0.01 - 0.1j)).real < 0:
                normal = -normal
            places += [_clear_of(label, at, side * normal, wire.width / 2) for side in (1, -1)]
    return places


def at_tip(label: Label, leg: Strand) -> Iterator[complex]:
    """Yield places at a leg's tip: straight on, and then to its sides."""
    start, tip = leg.points
    for turn in (1, 1j, -1j):
        way = turn * (tip - start) / abs(tip - start)
        reach = label.half_size + _GAP * (1 + 1j)
        yield tip + way / max(abs(way.real) / reach.real, abs(way.imag) / reach.imag)


def _clear_of(label: Label, at: complex, normal: complex, half_width: float) -> complex:
    """Find the centre at which the label's nearest corner lies just off the wire at `at`."""
    way = complex(*(np.clip(3 * side, -1, 1) for side in (normal.real, normal.imag)))
    corner = complex(way.real * label.half_size.real, way.imag * label.half_size.imag)
    needed = abs(normal.real) * label.half_size.real + abs(normal.imag) * label.half_size.imag
    return at + corner + normal * (needed - (normal.conjugate() * corner).real + half_width + _GAP)


def _too_close(first: Label, second: Label) -> bool:
    apart, reach = first.centre - second.centre, first.half_size + second.half_size
    return abs(apart.real) < reach.real + first.size / 2 and abs(apart.imag) < reach.imag + _GAP
