"""The choices about a table that are not made on its grid, and its layout as a file."""

from collections.abc import Mapping, Sequence
from functools import partial

import streamlit as st

from tnviz._support.errors import InputError
from tnviz.app.widgets.display import escaped
from tnviz.app.widgets.uploads.fields import bound, select
from tnviz.app.widgets.uploads.table_draft import TableDraft
from tnviz.app.widgets.uploads.uploaders import take_files
from tnviz.data.modes import Mode
from tnviz.io.labelled import Labelled
from tnviz.io.names import natural, readable
from tnviz.io.source import File, Source
from tnviz.io.tables.editing_files import first_layout
from tnviz.io.tables.layout import Layout
from tnviz.io.tables.layout_changes import with_label_order, with_mode_names

_LAYOUT_FILE = "layout.json"
_MAX_LABELS_LISTED = 500
_AS_FOUND: dict[str | None, str] = {None: "As found"}
_MARKS = _AS_FOUND | {".": "Point: 1.5", ",": "Comma: 1,5"}
_SEPARATORS = _AS_FOUND | {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar", " ": "Spaces"}
_ENCODINGS = _AS_FOUND | {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western (Windows)",
    "mac-roman": "Western (Mac)",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp932": "Japanese",
    "gb18030": "Chinese, simplified",
    "big5": "Chinese, traditional",
    "cp949": "Korean",
}


def apart_from_layout(files: Sequence[File]) -> tuple[Source, Layout | None]:
    """Find a saved layout among uploaded tables. Any other JSON stays with them."""
    candidates = [file for file in files if file.name.lower().endswith(".json")]
    rest = tuple(file for file in files if file not in candidates)
    if not candidates or (rest and not Source(rest).holds_tables):
        return Source(tuple(files)), None
    layouts = {}
    for file in candidates:
        try:
            layouts[file] = _layout_in(file)
        except InputError:
            if file.name.lower().endswith(_LAYOUT_FILE):
                raise
    if layouts and not rest:
        raise InputError("That is a saved layout. Upload it together with the tables to read.")
    if len(layouts) > 1:
        raise InputError(f"These files hold {len(layouts)} saved layouts. Upload only one of them.")
    source = Source(tuple(file for file in files if file not in layouts))
    return source, next(iter(layouts.values()), None)


def _layout_in(file: File) -> Layout:
    return Layout.from_json(file.read(), readable(file.name))


def show_buttons(table: TableDraft, names: Mapping[str, str]) -> None:
    """Offer to take changes back, and to save or open the layout. `names` renames its modes."""
    with st.container(horizontal=True, gap="xsmall"):
        st.button("Undo", icon=":material/undo:", on_click=table.undo, disabled=not table.history)
        st.button("Start again", icon=":material/restart_alt:", on_click=table.start_again)
        st.download_button(
            "Save layout",
            lambda: with_mode_names(table.saved(), names).to_json(),
            _LAYOUT_FILE,
            "application/json",
            on_click="ignore",
            icon=":material/download:",
        )
        with st.popover("Open layout", icon=":material/folder_open:"):
            files = take_files("own-layout", "A layout that you saved", many=False)
    if files:
        table.take(partial(_layout_in, files[0]))
        table.shown = table.picked = None
        st.rerun()


def ask_for_dialect(table: TableDraft) -> None:
    """Ask how the file is written. Other cells need another layout, so one is proposed anew."""
    layout = table.layout

    def read_with(separator: str | None, encoding: str | None) -> Layout:
        table.picked = None
        return first_layout(table.tables.grids(separator, encoding), separator, encoding)

    def set_separator(separator: str | None) -> None:
        table.change(partial(read_with, separator, layout.encoding))

    def set_encoding(encoding: str | None) -> None:
        table.change(partial(read_with, layout.separator, encoding))

    is_text = any(grid.lengths is not None for grid in table.grids)
    title = "Separator, encoding and decimal mark" if is_text else "Decimal mark"
    with st.expander(title), st.container(horizontal=True):
        if is_text:
            select("Separator", _SEPARATORS, layout.separator, set_separator, "separator")
            encodings = {layout.encoding: str(layout.encoding)} | _ENCODINGS
            select("Encoding", encodings, layout.encoding, set_encoding, "encoding")
        select("Decimal mark", _MARKS, layout.decimal, partial(table.set, "decimal"), "decimal")


def ask_for_arrangement(table: TableDraft, unnamed: Labelled, named: Labelled) -> None:
    """Ask which mode holds the samples, and in which order each mode's labels come.

    The layout knows the modes by their names in `unnamed`, and the visitor by those in `named`.
    """
    pairs = [pair for pair in zip(unnamed.modes, named.modes, strict=True) if pair[0].size > 1]
    options = {mode.name: shown.name for mode, shown in pairs}
    samples = unnamed.modes[named.modes.number(None)].name
    select("The mode of samples", options, samples, partial(table.set, "samples"), "samples")
    with st.expander("Order of the labels"):
        for mode, shown in pairs:
            _ask_for_order(table, mode, shown.name)


def _ask_for_order(table: TableDraft, mode: Mode, name: str) -> None:
    def put_first(labels: Sequence[str]) -> None:
        table.change(partial(with_label_order, table.layout, mode.name, tuple(labels)))

    if mode.size > _MAX_LABELS_LISTED:
        st.text(f"{name} has too many labels to order by hand.")
        return
    in_layout = dict(table.layout.label_orders).get(mode.name, ())
    first = [label for label in in_layout if label in mode.texts]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.multiselect(
            f"The first labels of {escaped(name)}",
            sorted(mode.texts, key=natural),
            placeholder="Choose them in order",
            **bound(f"order-{mode.name}", first, put_first),
        )
        reverse = partial(put_first, mode.texts[::-1])
        st.button("Reverse", key=f"reverse-{mode.name}", on_click=reverse)
