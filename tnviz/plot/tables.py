"""A user's own table, with each cell coloured by what a layout makes of it."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tnviz._support.errors import InputError
from tnviz._support.palette import BLUE, GREEN, GREY, ORANGE
from tnviz._support.wording import counted, shortened
from tnviz.io.loading import LabelledReader
from tnviz.io.source import Paths, Source
from tnviz.io.tables.cell_roles import Role, cell_roles
from tnviz.io.tables.cells import Grid, column_letters, count_in_rows
from tnviz.io.tables.layout import DESCRIPTOR, LABELS, Layout
from tnviz.io.tables.line_checks import checked_part
from tnviz.io.tables.placement import place
from tnviz.io.tables.readings import sensible_readings
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.kinds import Cell, Lettering, Sheet
from tnviz.plot.spec.layout import column, remark, row

Roles = NDArray[np.int8]
_LOOKS: dict[Role, tuple[str, str, Lettering]] = {
    Role.VALUE: ("Values", BLUE, "plain"),
    Role.LABEL: ("Labels", ORANGE, "bold"),
    Role.DESCRIPTOR: ("Descriptor", GREEN, "italic"),
    Role.LEFT_OUT: ("Left out", GREY, "struck"),
}
_LONGEST_TEXT, _LONGEST_HINT, _GAP = 16, 200, -1
_IN_PRINT, ON_A_PAGE = (30, 11), (80, 30)  # the most rows and columns that are shown


class Pick(NamedTuple):
    """A row or a column that can be clicked. A figure reports it as one number."""

    kind: Literal["row", "column"]
    at: int

    @property
    def number(self) -> int:
        return 2 * self.at + (1 if self.kind == "row" else 0)

    @classmethod
    def of(cls, number: int) -> "Pick":
        return cls("row" if number % 2 else "column", number // 2)


def table(path: Paths, layout: object = None) -> Figure:
    """Show a table's cells, coloured by role: values, labels, descriptors, or left out.

    Of several files or sheets it shows the first that holds values, and of a large one its corners.

    Args:
        path: as for `load_labelled`.
        layout: as for `load_labelled`. By default it is the likeliest of `table_layouts`.
    """
    source = Source.at(path)
    if (tables := LabelledReader(source).tables) is None:
        raise InputError(f"path must hold tables, which {source.name} does not.")
    chosen = sensible_readings(tables).layouts[0] if layout is None else Layout.of(layout)
    grids = tables.chosen(chosen)
    place(grids[0], chosen)  # to refuse a layout that does not fit
    name = grids[0].name if len(grids) == 1 else f"{grids[0].name}, one of {len(grids):,} tables"
    return coloured_grid(grids[0], roles_of(grids[0], chosen), name=name)


def roles_of(grid: Grid, layout: Layout) -> Roles:
    """Give each cell's `Role`, also while a layout that is being corrected gives no values."""
    try:
        parts = place(grid, layout)
    except InputError:
        roles = cell_roles(grid, [])
        is_filled = roles != Role.EMPTY
        for role, wanted in ((Role.LABEL, LABELS), (Role.DESCRIPTOR, DESCRIPTOR)):
            for line in (each for each in layout.columns if each.role == wanted):
                roles[layout.first_row :, line.at : line.at + 1] = role
        return np.where(is_filled, roles, np.int8(Role.EMPTY))
    with suppress(InputError):  # until its question is answered, a faulty line keeps its colours
        parts = list(map(checked_part, parts))
    return cell_roles(grid, parts)


def roles_of_other(grid: Grid, role: str) -> Roles:
    """Give the cells' roles in a table that holds no values, and so describes or is left out."""
    filled = Role.DESCRIPTOR if role == DESCRIPTOR else Role.LEFT_OUT
    return np.where(grid.codes != 0, np.int8(filled), np.int8(Role.EMPTY))


def coloured_grid(
    grid: Grid, roles: Roles, *, name: str = "", can_pick: bool = False, picked: Pick | None = None
) -> Figure:
    """Draw a grid under its legend. With `can_pick`, a click reports a `Pick`'s number."""
    rows, columns = _shown(grid, roles, ON_A_PAGE if can_pick else _IN_PRINT, picked)

    def heading(pick: Pick) -> Cell:
        if pick.at == _GAP:
            return Cell("⋮" if pick.kind == "row" else "…")
        text = str(pick.at + 1) if pick.kind == "row" else column_letters(pick.at)
        hint = f"{pick.kind.capitalize()} {text}"
        return Cell(text, hint=hint, pick=pick.number if can_pick else None)

    def cells(at: int) -> list[Cell]:
        if at == _GAP:
            return [Cell("") for _ in columns]
        has_values = (roles[at] == Role.VALUE).any()
        found = []
        for across, text in zip(columns, grid.texts(grid.codes[at, columns]), strict=True):
            # A click among the values means the column, and one above or below them the row.
            pick = Pick("column", across) if has_values else Pick("row", at)
            is_marked = picked in (Pick("column", across), Pick("row", at))
            cell = _cell(text, Role(roles[at, across]), pick if can_pick else None, is_marked)
            found.append(Cell("") if across == _GAP else cell)
        return found

    sheet = Sheet(
        [heading(Pick("column", at)) for at in columns],
        [heading(Pick("row", at)) for at in rows],
        [cells(at) for at in rows],
        f"The cells of {grid.name}",
    )
    legend = row("key", *(Cell(*look) for look in _LOOKS.values()))
    facts = [name] if name else []
    if _GAP in rows or _GAP in columns:
        size = f"{counted(grid.shape[0], 'row')} and {counted(grid.shape[1], 'column')}"
        facts.append(f"{size}, of which the corners are shown")
    caption = remark(": ".join(facts)) if facts else None
    return column("stack own-table", legend, sheet, caption, align="start")


def _cell(text: str, role: Role, pick: Pick | None, is_marked: bool) -> Cell:
    number = None if pick is None else pick.number
    if role == Role.EMPTY:
        return Cell("", pick=number, is_marked=is_marked)
    meaning, colour, lettering = _LOOKS[role]
    hint = f"{meaning}: {shortened(text, _LONGEST_HINT) or 'missing'}"
    return Cell(shortened(text, _LONGEST_TEXT), colour, lettering, hint, number, is_marked)


def _shown(
    grid: Grid, roles: Roles, most: tuple[int, int], picked: Pick | None
) -> tuple[list[int], list[int]]:
    """Choose the rows and columns to show: the corners of the grid and those of its values."""
    is_value = roles == Role.VALUE
    rows = np.flatnonzero(count_in_rows(is_value))
    columns = np.flatnonzero(is_value[rows[0]]) if len(rows) else rows
    chosen = []
    for kind, used, size, room in zip(
        ("row", "column"), (rows, columns), grid.shape, most, strict=True
    ):
        if size <= room:
            chosen.append(list(range(size)))
            continue
        first, last = (int(used[0]), int(used[-1])) if len(used) else (0, size - 1)
        reach = room // 5
        spans = [range(reach), range(first - reach // 2, first + 2 * reach)]
        spans += [range(last - 1, last + 3), range(size - 2, size)]
        if picked and picked.kind == kind:
            spans.append(range(picked.at - 2, picked.at + 3))
        chosen.append(_with_gaps(spans, size))
    return chosen[0], chosen[1]


def _with_gaps(spans: Iterable[Sequence[int]], size: int) -> list[int]:
    """Join ranges of positions, with a mark wherever some are skipped."""
    positions = list[int]()
    for at in sorted({at for span in spans for at in span if 0 <= at < size}):
        if positions and at > positions[-1] + 1:
            positions.append(at - 1 if at == positions[-1] + 2 else _GAP)
        positions.append(at)
    return positions
