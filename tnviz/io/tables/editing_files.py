"""What a choice about a whole file or sheet makes of a layout."""

from collections.abc import Sequence
from dataclasses import replace

from tnviz.io.tables.cells import Grid
from tnviz.io.tables.layout import DESCRIPTOR, IGNORED, VALUES, Layout
from tnviz.io.tables.proposals.many_tables import proposed
from tnviz.io.tables.questions import NoTable
from tnviz.io.tables.table_names import ends_with, own_name


def table_role(layout: Layout, grid: Grid) -> str:
    """Tell whether a table holds "values", is a "descriptor" of a mode, or is "ignored"."""
    if ends_with(grid, layout.describing_tables):
        return DESCRIPTOR
    is_skipped = ends_with(grid, layout.skipped_tables) or layout.sheet not in (None, grid.sheet)
    return IGNORED if is_skipped or not grid.has_numbers.any() else VALUES


def with_table_role(layout: Layout, grids: Sequence[Grid], grid: Grid, role: str) -> Layout:
    """Change the role of one table. Those that hold values form a mode."""
    roles = {table: table_role(layout, table) for table in grids}
    return _with_roles(layout, roles | {grid: role})


def with_all_tables(layout: Layout, grids: Sequence[Grid]) -> Layout:
    """Take values from every table, but those that describe a mode."""
    roles = {grid: table_role(layout, grid) for grid in grids}
    roles = {grid: VALUES if role == IGNORED else role for grid, role in roles.items()}
    return _with_roles(layout, roles)


def with_only_table(layout: Layout, grids: Sequence[Grid], grid: Grid) -> Layout:
    """Take the values from one table alone. One that was not read gets a layout of its own."""
    roles = {table: table_role(layout, table) for table in grids}
    if roles[grid] != VALUES:
        layout = first_layout([grid], layout.separator, layout.encoding)
    roles = {table: IGNORED if role == VALUES else role for table, role in roles.items()}
    return _with_roles(layout, roles | {grid: VALUES})


def first_layout(grids: Sequence[Grid], separator: str | None, encoding: str | None) -> Layout:
    """Give the likeliest layout of these grids, or a blank one if they show no table."""
    try:
        layout = proposed(grids, (), ())[0].layout
    except NoTable:
        layout = Layout()
    return replace(layout, separator=separator, encoding=encoding)


def _with_roles(layout: Layout, roles: dict[Grid, str]) -> Layout:
    return replace(
        layout,
        sheet=None,
        skipped_tables=_endings(layout.skipped_tables, roles, IGNORED),
        describing_tables=_endings(layout.describing_tables, roles, DESCRIPTOR),
    )


def _endings(before: Sequence[str], roles: dict[Grid, str], role: str) -> tuple[str, ...]:
    """Name the tables that have a role. An ending that still names only those stays."""
    others = [f"/{own_name(grid)}" for grid in roles if roles[grid] != role]
    endings = [old for old in before if not any(name.endswith(old) for name in others)]
    for grid in roles:
        if roles[grid] == role and not ends_with(grid, tuple(endings)):
            whole = f"/{own_name(grid)}"
            last = whole[whole.rindex("/") :]  # which next week's workbook has too
            endings.append(whole if any(name.endswith(last) for name in others) else last)
    return tuple(endings)
