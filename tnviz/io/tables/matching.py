"""Asks about labels that may be meant as one."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tnviz._support.types import Floats, Indices
from tnviz._support.wording import shortened
from tnviz.data.modes import Mode
from tnviz.io.tables.labels import narrowed
from tnviz.io.tables.placement import Part
from tnviz.io.tables.questions import Question
from tnviz.io.tables.series import Series

# Labels are nearly equal if the nearest others are this many times further away.
_SEPARATION = 5


class Axis(NamedTuple):
    """A mode, and for each part the position along it of each value, shaped to broadcast."""

    mode: Mode
    positions: list[Indices]


def flat_positions(axes: Sequence[Axis], number: int, shape: tuple[int, ...]) -> Indices:
    """Give the position in the flat tensor of each value of one part, which has this shape."""
    flat = np.zeros((1, 1), np.int64)
    for axis in axes:
        flat = flat * axis.mode.size + axis.positions[number]
    return np.broadcast_to(flat, shape).ravel()


def with_settled_spellings(series: Series, part: Part) -> Series:
    """Ask about labels such as "liver" and "Liver", if together they are as frequent as one."""
    choice = part.layout.spellings
    if choice == "keep":
        return series
    usual = series.usual_spellings()
    rare = [text for text in usual if usual[text] != text]
    if not rare:
        return series
    counts = series.counts()
    together = series.renamed(usual).counts()
    highest = max(counts.values())
    rare = [text for text in rare if together[usual[text]] <= highest]
    if rare and choice == "refuse":
        raise Question(
            f"{shortened(usual[rare[0]], 40)!r} and {shortened(rare[0], 40)!r} in "
            f"{part.grid.name} could be two spellings of one label of {series.line.mode}, or two "
            "different labels.",
            "spellings",
            {
                "merge": "The two spellings are merged into one label.",
                "keep": "Each spelling is a separate label.",
            },
        )
    return series.renamed({text: usual[text] for text in rare})


def with_settled_near_labels(
    axes: Sequence[Axis], parts: Sequence[Part]
) -> tuple[list[Axis], list[str]]:
    """Ask about labels such as 299.99 and 300.02, if no scan has both. Also give notes."""
    settled = list(axes)
    notes: list[str] = []
    choice = parts[0].layout.near_labels
    size = math.prod(axis.mode.size for axis in axes)
    is_full = len(parts) == 1 and math.prod(parts[0].shape) >= size
    if choice == "keep" or is_full:
        return settled, notes
    for number, axis in enumerate(axes):
        labels = axis.mode.labels
        if labels is None or labels.dtype.kind not in "if":
            continue
        names_whole_parts = all(positions.size == 1 for positions in axis.positions)
        groups = None if names_whole_parts else _near_groups(labels)
        if groups is None:
            continue
        merged = _merged(axis, groups)
        trial = [*settled[:number], merged, *settled[number + 1 :]]
        if _count_places(trial, parts) < _count_places(settled, parts):
            continue
        name = axis.mode.name
        first = int(np.argmax(np.diff(groups) == 0))
        pair = f"{labels[first]:.10g} and {labels[first + 1]:.10g}"
        if choice == "refuse":
            raise Question(
                f"Some labels of {name} are nearly equal, such as {pair}.",
                "near_labels",
                {
                    "merge": "Nearly equal labels are merged.",
                    "keep": "Each number is a separate label.",
                },
            )
        settled = trial
        notes.append(
            f"Nearly equal labels of {name}, such as {pair}, were merged into one label, their "
            "rounded mean."
        )
    return settled, notes


def _near_groups(labels: Floats) -> Indices | None:
    """Number the groups that rising labels form, if there are three or more, and all narrow."""
    gaps = np.diff(labels)
    sizes = np.sort(gaps)
    jumps = np.flatnonzero(sizes[1:] > _SEPARATION * sizes[:-1])
    for step in sizes[jumps + 1][::-1]:
        groups = np.append(0, np.cumsum(gaps >= step))
        widths = np.bincount(groups[1:], gaps * (gaps < step))
        if groups[-1] >= 2 and _SEPARATION * widths.max() < step:
            return groups
    return None


def _merged(axis: Axis, groups: Indices) -> Axis:
    means = np.bincount(groups, axis.mode.labels) / np.bincount(groups)
    decimals = round(1 - math.log10(np.diff(means).min()))
    labels = narrowed(means.round(max(decimals, 0)))
    mode = replace(axis.mode, size=len(labels), labels=labels)
    return Axis(mode, [groups[positions] for positions in axis.positions])


def _count_places(axes: Sequence[Axis], parts: Sequence[Part]) -> int:
    """Count the distinct combinations of labels within each part."""
    flat = (flat_positions(axes, number, part.shape) for number, part in enumerate(parts))
    return sum(len(np.unique(positions)) for positions in flat)
