"""The visitor's own grid, and the controls for the role of a column, a row, a block or a sheet."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from tnviz._support.wording import shortened
from tnviz.app.widgets.components import show_figure
from tnviz.app.widgets.display import literal
from tnviz.app.widgets.uploads.fields import bound, segments, select
from tnviz.app.widgets.uploads.table_draft import TableDraft
from tnviz.io.tables.cells import column_letters
from tnviz.io.tables.editing_files import (
    table_role,
    with_all_tables,
    with_only_table,
    with_table_role,
)
from tnviz.io.tables.layout import DESCRIPTOR, IGNORED, LABELS, VALUES, Layout, Line
from tnviz.plot.tables import ON_A_PAGE, Pick, coloured_grid, roles_of_other

_ROLES = {VALUES: "Values", LABELS: "Labels", DESCRIPTOR: "Descriptor", IGNORED: "Left out"}
_ONLY = "only"
_ALL = "all"


def show_grid(draft: TableDraft) -> None:
    """Show the file or sheet, below the controls for what is picked on it."""
    with st.container():
        if len(draft.grids) > 1:
            _ask_of_table(draft)
    grid = draft.grid
    role = table_role(draft.layout, grid)
    if not grid.codes.size:
        st.caption("This table is empty.")
        return
    if role != VALUES:
        show_figure("grid", "", coloured_grid(grid, roles_of_other(grid, role)))
        return
    picked = draft.picked
    if picked and not 0 <= picked.at < grid.shape[0 if picked.kind == "row" else 1]:
        picked = None
    with st.container(key="role-controls", gap="xsmall", vertical_alignment="center"):
        if picked is None:
            st.markdown("**Click a column or a row to change its role.**")
            st.caption(
                "**Labels** name the positions along a mode, such as sample names. A "
                "**descriptor** is a fact about each label of a mode, such as a sample's group."
            )
        elif picked.kind == "column":
            _ask_of_column(draft, picked.at)
        else:
            _ask_of_row(draft, picked.at)

    def pick(number: int) -> None:
        draft.picked = Pick.of(number)

    figure = coloured_grid(grid, draft.roles(grid, draft.layout), can_pick=True, picked=picked)
    show_figure("grid", "", figure, picked=picked.number if picked else -1, on_pick=pick)
    _offer_hidden_lines(draft)


def _offer_hidden_lines(draft: TableDraft) -> None:
    """Let the visitor pick a row or a column that lies between the corners."""

    def pick(kind: Any, number: int | None) -> None:
        draft.picked = Pick(kind, number - 1) if number else draft.picked

    with st.container(horizontal=True):
        for kind, size, room in zip(("row", "column"), draft.grid.shape, ON_A_PAGE, strict=True):
            if size > room:
                state = bound(f"go-to-{kind}", None, partial(pick, kind))
                st.number_input(f"Go to {kind}", 1, size, None, width=150, **state)


def _ask_of_table(draft: TableDraft) -> None:
    layout = draft.layout
    grids = draft.grids
    grid = draft.grid
    is_one_file = len({table.path for table in grids}) == 1
    notes = {VALUES: "", DESCRIPTOR: " (describes)", IGNORED: " (left out)"}
    names = {
        position: (table.sheet if is_one_file else table.name) + notes[table_role(layout, table)]
        for position, table in enumerate(grids)
    }

    def show(position: int) -> None:
        draft.shown = position
        draft.picked = None

    def change(role: str) -> None:
        draft.shown = grids.index(grid)
        if role == _ONLY:
            draft.change(partial(with_only_table, layout, grids, grid))
        elif role == _ALL:
            draft.change(partial(with_all_tables, layout, grids))
        else:
            draft.change(partial(with_table_role, layout, grids, grid, role))

    if draft.grids_with_values == [grid]:
        role = _ONLY
        options = {_ONLY: "Only this one", _ALL: "All, as a mode"}
    else:
        role = table_role(layout, grid)
        options = {_ONLY: "Only this one", VALUES: "One of several"}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        label = f"{'Sheet' if is_one_file else 'File'} on show, of {len(grids):,}"
        select(label, names, grids.index(grid), show, "table-shown", width=180)
        options |= {DESCRIPTOR: "Describes", IGNORED: "Left out"}
        segments("Role of this table", options, role, change, "table-role")


def _ask_of_column(draft: TableDraft, column: int) -> None:
    editor = draft.editor
    line = editor.column(column)
    heading = editor.heading(column)
    quoted = f" {literal(shortened(heading, 40))}" if heading else ""
    st.markdown(f"**Column {column_letters(column)}**{quoted}")
    with st.container(horizontal=True, vertical_alignment="center"):
        set_role = _changing(draft, editor.with_column_role, column)
        segments("Role of this column", _ROLES, line.role, set_role, "column-role")
        _ask_for_details(draft, line, partial(editor.with_column, column))


def _ask_of_row(draft: TableDraft, row: int) -> None:
    editor = draft.editor
    layout = editor.layout
    line = editor.row(row)
    block = editor.block_at(row)
    in_block = f" of the block {literal(shortened(block.title, 40))}" if block else ""
    st.markdown(f"**Row {row + 1:,}**{in_block}")
    if block:
        _ask_of_block(draft, block.title)
    is_title = block and block.title_cell and block.title_cell[0] == row != block.heading_row
    if is_title or (block and not _is_read(layout, block.title)):
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        set_role = _changing(draft, editor.with_row_role, row)
        segments("Role of this row", _ROLES, line.role, set_role, "row-role")
        if line.role in (LABELS, DESCRIPTOR):
            _ask_for_details(draft, line, partial(editor.with_row, row))
        elif row > layout.first_row:
            st.button("Start here", on_click=_changing(draft, editor.with_first_row, row))
            st.button("End above this", on_click=_changing(draft, editor.with_end, row))
        if line.at == layout.heading_row and editor.can_have_blocks:
            state = bound("blocks", bool(layout.blocks), _changing(draft, editor.with_blocks))
            st.toggle("Each repeat begins a block", **state)


def _is_read(layout: Layout, title: str) -> bool:
    return layout.block in ("", title) and title not in layout.skipped_blocks


def _ask_of_block(draft: TableDraft, title: str) -> None:
    editor = draft.editor
    layout = editor.layout
    options = {_ONLY: "Only this block", _ALL: "All blocks, as a mode", IGNORED: "Left out"}
    edits = {
        _ONLY: partial(editor.with_only_block, title),
        _ALL: partial(editor.with_only_block, ""),
        IGNORED: partial(editor.without_block, title),
    }
    role: str | None = _ONLY if layout.block else _ALL
    if not _is_read(layout, title):
        role = IGNORED
    elif layout.skipped_blocks:
        role = None
    choose = _changing(draft, lambda choice: edits[choice]())
    segments("Role of this block", options, role, choose, "block-role")


def _ask_for_details(draft: TableDraft, line: Line, edit: Callable[..., Layout]) -> None:
    """Ask what a descriptor describes, where labels are split, and whether gaps are filled."""

    def change(name: str, value: object) -> None:
        draft.change(partial(edit, **{name: value}))

    look: dict[str, Any] = {"label_visibility": "collapsed", "width": 190}
    if line.role == DESCRIPTOR:
        modes = dict.fromkeys([line.of, *draft.editor.describable_modes(line)])
        options = {mode: f"of {mode}" for mode in modes}
        select("The mode it describes", options, line.of, partial(change, "of"), "of", **look)
    signs = draft.editor.splitting_signs(line) if line.role == LABELS else []
    if line.role == LABELS and (signs or line.split):
        named = {
            sign: f"Split at {sign.strip() or 'a space'}" for sign in [*signs, line.split] if sign
        }
        options = {"": "Not split"} | named
        select("Split the labels", options, line.split, partial(change, "split"), "split", **look)
    if line.role in (LABELS, DESCRIPTOR) and (line.fill or draft.editor.has_gaps(line)):
        meaning = (
            "Fills each empty cell with the text of the last filled cell before it. Use this "
            "option if the table has merged cells."
        )
        st.toggle("Fill gaps", help=meaning, **bound("fill", line.fill, partial(change, "fill")))


def _changing(
    draft: TableDraft, edit: Callable[..., Layout], *first: object
) -> Callable[..., None]:
    """Make a control's callback, which passes its value to an edit after the `first` arguments."""
    return lambda *value: draft.change(partial(edit, *first, *value))
