"""What a layout makes of each cell."""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from tnviz.io.tables.cells import Grid, as_slice
from tnviz.io.tables.layout import DESCRIPTOR, IGNORED, LABELS, VALUES
from tnviz.io.tables.placement import Part


class Role(IntEnum):
    """What became of a cell."""

    EMPTY = 0
    VALUE = 1
    LABEL = 2
    DESCRIPTOR = 3
    LEFT_OUT = 4


_ROLES = {
    VALUES: Role.VALUE,
    LABELS: Role.LABEL,
    DESCRIPTOR: Role.DESCRIPTOR,
    IGNORED: Role.LEFT_OUT,
}


def cell_roles(grid: Grid, parts: Sequence[Part]) -> NDArray[np.int8]:
    """Give each cell's `Role`. An empty cell among the values is a missing value."""
    roles = np.full_like(grid.codes, Role.LEFT_OUT, np.int8)
    for part in parts:
        _mark(roles, part)
    np.putmask(roles, (grid.codes == 0) & (roles != Role.VALUE), Role.EMPTY)
    return roles


def _mark(roles: NDArray[np.int8], part: Part) -> None:
    layout = part.layout
    shift = layout.heading_shift
    rows = as_slice(part.rows)
    roles[rows if isinstance(rows, slice) else rows[:, None], part.values] = Role.VALUE
    corner: list[int] = []
    for line in part.columns:
        roles[rows, line.at] = _ROLES[line.role]
        if line.role != IGNORED and line.at >= shift:
            corner = [line.at - shift]
            if part.heading_row is not None:
                roles[part.heading_row, corner] = _ROLES[line.role]
    for line in part.headings:
        roles[line.at, part.values - shift] = _ROLES[line.role]
        if line.at != part.heading_row:
            roles[line.at, corner] = _ROLES[line.role]
    if part.title_cell and layout.blocks:
        roles[part.title_cell] = Role.LABEL if layout.block else _ROLES[layout.blocks.role]
