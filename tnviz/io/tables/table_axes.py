"""Asks about several tables whose labels differ."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from tnviz._support.errors import InputError
from tnviz._support.wording import some_of
from tnviz.data.modes import Mode, Modes
from tnviz.io.tables.cells import Grid
from tnviz.io.tables.matching import Axis
from tnviz.io.tables.placement import Part
from tnviz.io.tables.questions import Question

# For each table, the positions along a mode of the labels that it has, in order.
_Used = Mapping[Grid, tuple[int, ...]]
_JOIN = (
    "The tables are joined by label. Where a table lacks a label, the entries for that label are "
    "missing."
)
_BY_POSITION = (
    "The tables are matched by position instead of by label, and the first table's labels are kept."
)


def with_equal_axes(axes: Sequence[Axis], parts: Sequence[Part]) -> tuple[list[Axis], list[str]]:
    """Ask about tables whose labels differ, or treat them as the layout says. Also give notes."""
    choice = parts[0].layout.unequal_axes
    settled = list(axes)
    notes: list[str] = []
    if choice == "join":
        return settled, notes
    for number, axis in enumerate(axes):
        used = _used_labels(axis, parts)
        if len(set(used.values())) == 1:
            continue
        can_match = _can_match_by_position(used)
        if choice == "refuse":
            answers = {"join": _JOIN}
            if can_match:
                answers["position"] = _BY_POSITION
            raise Question(_difference(axis.mode, used), "unequal_axes", answers)
        if not can_match:
            raise InputError(
                f"{_difference(axis.mode, used)} The tables cannot be matched by position."
            )
        settled[number] = _matched_by_position(axis, used, parts)
        notes.append(
            f"The labels of {axis.mode.name} differ between the tables, and were matched by "
            f"position. The labels of {parts[0].grid.name} were kept."
        )
    return settled, notes


def _used_labels(axis: Axis, parts: Sequence[Part]) -> _Used:
    used: dict[Grid, set[int]] = {}
    for part, positions in zip(parts, axis.positions, strict=True):
        used.setdefault(part.grid, set()).update(np.unique(positions).tolist())
    return {grid: tuple(sorted(positions)) for grid, positions in used.items()}


def _can_match_by_position(used: _Used) -> bool:
    """Tell whether the tables have equally many labels, and any that they share in one place."""
    if len(set(map(len, used.values()))) > 1:
        return False
    places = {pair for positions in used.values() for pair in enumerate(positions)}
    return len(places) == len({position for _, position in places})


def _matched_by_position(axis: Axis, used: _Used, parts: Sequence[Part]) -> Axis:
    mode = Modes([axis.mode]).take(0, np.array(used[parts[0].grid]))[0]
    pairs = zip(parts, axis.positions, strict=True)
    return Axis(mode, [np.searchsorted(used[part.grid], positions) for part, positions in pairs])


def _difference(mode: Mode, used: _Used) -> str:
    """Say how the first unusual table's labels differ from those that most tables have."""
    usual = Counter(used.values()).most_common(1)[0][0]
    model = next(grid for grid in used if used[grid] == usual)
    odd = [grid for grid in used if used[grid] != usual]
    surplus = set(used[odd[0]]) - set(usual)
    lacking = set(usual) - set(used[odd[0]])
    differences = [
        f"{verb} {some_of([mode.texts[position] for position in sorted(positions)])}"
        for verb, positions in (("has", surplus), ("lacks", lacking))
        if positions
    ]
    return (
        f"The axes of {some_of([grid.name for grid in odd], 10)} differ from those of "
        f"{model.name}. Along {mode.name}, {odd[0].name} {' and '.join(differences)}."
    )
