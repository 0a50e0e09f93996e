"""A user's own table, with each cell coloured by what a layout makes of it."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tnviz._support.errors import InputError
from tnviz._support.palette import BLUE, GREEN, GREY, ORANGE
from tnviz._support.types import Indices
from tnviz._support.wording import counted, shortened
from tnviz.io.loading import LabelledReader
from tnviz.io.source import Paths, Source
from tnviz.io.tables.additions import without_additions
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
_LONGEST_TEXT = 16
_LONGEST_HINT = 200
_GAP = -1  # stands for rows or columns that are not shown
# The most rows and columns that are shown.
_IN_PRINT = 30, 11
ON_A_PAGE = 80, 30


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
    """Show how a spreadsheet or text table is read, with each cell coloured by its role.

    Parameters
    ----------
    path : str, path-like or a sequence of them
        The file or files, as for `tnviz.load_labelled`.
    layout : Layout, optional
        How to read the table, as for `tnviz.load_labelled`. By default it is the likeliest of
        `tnviz.table_layouts`.

    Returns
    -------
    Figure
        Each cell is marked as a value, a label, a descriptor or left out. Of several files or
        sheets, the figure shows the first that holds values. Of a large table it shows the corners.

    Examples
    --------
    >>> rows = ["sample,400,410,420", "a,0.1,0.5,0.2", "b,0.3,0.9,0.4"]
    >>> np.savetxt("spectra.csv", rows, fmt="%s")
    >>> figure = tnviz.plot.table("spectra.csv")
    """
    source = Source.at(path)
    tables = LabelledReader(source).tables
    if tables is None:
        raise InputError(f"path must hold tables, but {source.name} has none.")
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
        for line in layout.columns:
            if line.role in (LABELS, DESCRIPTOR):
                role = Role.LABEL if line.role == LABELS else Role.DESCRIPTOR
                roles[layout.first_row :, line.at : line.at + 1] = role
        return np.where(is_filled, roles, np.int8(Role.EMPTY))
    with suppress(InputError):  # until its question is answered, a faulty line keeps its colours
        parts = [checked_part(without_additions(part)) for part in parts]
    return cell_roles(grid, parts)


def roles_of_other(grid: Grid, role: str) -> Roles:
    """Give the cells' roles in a table that holds no values, and so describes or is left out."""
    filled = Role.DESCRIPTOR if role == DESCRIPTOR else Role.LEFT_OUT
    return np.where(grid.codes != 0, np.int8(filled), np.int8(Role.EMPTY))


def coloured_grid(
    grid: Grid, roles: Roles, *, name: str = "", can_pick: bool = False, picked: Pick | None = None
) -> Figure:
    """Draw a grid under its legend. With `can_pick`, a click reports a `Pick`'s number."""
    rows, columns = _shown(roles, ON_A_PAGE if can_pick else _IN_PRINT, picked)

    def heading(pick: Pick) -> Cell:
        if pick.at == _GAP:
            return Cell("⋮" if pick.kind == "row" else "…")
        text = str(pick.at + 1) if pick.kind == "row" else column_letters(pick.at)
        hint = f"{pick.kind.capitalize()} {text}"
        return Cell(text, hint=hint, pick=pick.number if can_pick else None)

    def cells_in(down: int) -> list[Cell]:
        if down == _GAP:
            return [Cell("") for _ in columns]
        has_values = (roles[down] == Role.VALUE).any()
        cells = []
        for across, text in zip(columns, grid.texts(grid.codes[down, columns]), strict=True):
            # A click among the values means the column, and one above or below them the row.
            pick = Pick("column", across) if has_values else Pick("row", down)
            is_marked = picked in (Pick("column", across), Pick("row", down))
            cell = _cell(text, Role(roles[down, across]), pick if can_pick else None, is_marked)
            cells.append(Cell("") if across == _GAP else cell)
        return cells

    sheet = Sheet(
        [heading(Pick("column", position)) for position in columns],
        [heading(Pick("row", position)) for position in rows],
        list(map(cells_in, rows)),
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


def _shown(roles: Roles, room: tuple[int, int], picked: Pick | None) -> tuple[list[int], list[int]]:
    """Choose the rows and columns to show: the corners of the grid and those of its values."""
    is_value = roles == Role.VALUE
    rows = np.flatnonzero(count_in_rows(is_value))
    columns = np.flatnonzero(is_value[rows[0]]) if len(rows) else rows
    picks = {picked.kind: picked.at} if picked else {}
    return (
        _positions(roles.shape[0], room[0], rows, picks.get("row")),
        _positions(roles.shape[1], room[1], columns, picks.get("column")),
    )


def _positions(size: int, room: int, with_values: Indices, picked: int | None) -> list[int]:
    """Choose among `size` rows or columns: those at the ends, and round the picked one."""
    if size <= room:
        return list(range(size))
    first = int(with_values[0]) if len(with_values) else 0
    last = int(with_values[-1]) if len(with_values) else size - 1
    reach = room // 5
    wanted = {
        *range(reach),
        *range(first - reach // 2, first + 2 * reach),
        *range(last - 1, last + 3),
        *range(size - 2, size),
    }
    if picked is not None:
        wanted.update(range(picked - 2, picked + 3))
    return _with_gaps(sorted(position for position in wanted if 0 <= position < size))


def _with_gaps(positions: Sequence[int]) -> list[int]:
    """Put a mark wherever rising positions skip some. A single one is filled in instead."""
    marked: list[int] = []
    for position in positions:
        n_skipped = position - marked[-1] - 1 if marked else 0
        if n_skipped:
            marked.append(position - 1 if n_skipped == 1 else _GAP)
        marked.append(position)
    return marked
