"""The two menus at the top right of every page: files to save, and the code."""

import re
from collections.abc import Callable
from functools import partial

import streamlit as st

from tnviz.checks import some_of
from tnviz.exports import files
from tnviz.exports.takeaway import Takeaway
from tnviz.figures.diagrams.shapes import Diagram
from tnviz.ui.display import literal

_PLACE = "place for saving"
_FIGURES = {"PNG": "image/png", "SVG": "image/svg+xml", "PDF": "application/pdf"}
_BYTES = "application/octet-stream"


def reserve_place() -> None:
    """Call it before a page draws, so that an open menu outlasts whatever changes below."""
    st.session_state[_PLACE] = st.container(key="saving", horizontal=True, width="content")


def offer(takeaway: Takeaway) -> None:
    """A menu is filled only while it is open, and a file is made only when it is asked for."""
    for label, icon, fill in (
        ("Save", "download", _offer_files),
        ("Show the code", "code", _offer_code),
    ):
        menu = st.session_state[_PLACE].popover(
            label, icon=f":material/{icon}:", key=f"menu-{icon}", on_change="rerun"
        )
        if menu.open:
            with menu:
                fill(takeaway, st.session_state["page"])


def _offer_files(takeaway: Takeaway, page: str) -> None:
    with st.container(width=340, gap="xsmall"):
        if takeaway.unfinished:
            st.caption(
                ":orange[**Still running.**] Its charts can be saved at the end. Other files hold "
                "the results so far."
            )
        _offer_figure(takeaway, page)
        st.space("xxsmall")
        st.caption(f"**Arrays.** {takeaway.contents}.")
        with st.container(horizontal=True):
            _button("NumPy .npz", partial(files.npz_file, takeaway), f"{page}.npz", _BYTES)
            _button("MATLAB .mat", partial(files.mat_file, takeaway), f"{page}.mat", _BYTES)
        st.space("xxsmall")
        st.caption("**Results**, with their settings.")
        _button("CSV", partial(files.csv_file, takeaway), f"{page}.csv", "text/csv")


def _offer_code(takeaway: Takeaway, page: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("This script prints the numbers of this view.", width="stretch")
        _button("Save as .py", takeaway.script.encode, f"{page}.py", "text/x-python")
    st.code(takeaway.script, width=656, wrap_lines=True)


def _offer_figure(takeaway: Takeaway, page: str) -> None:
    title = st.selectbox("**Figure**, for print", list(takeaway.figures), key="figure-to-save")
    stem = "-".join([page, *re.findall(r"[a-z0-9]+", title.lower().replace("'", ""))])[:80]
    waits = bool(takeaway.unfinished) and title not in takeaway.ready
    with st.container(horizontal=True):
        for label, mime in _FIGURES.items():
            make = partial(files.figure_file, takeaway, title, label.lower())
            _button(label, make, f"{stem}.{label.lower()}", mime, waits)
        if isinstance(takeaway.figures[title], Diagram):
            make = partial(files.figure_file, takeaway, title, "tex")
            _button("TikZ", make, f"{stem}.tex", "application/x-tex")
    if not waits and (texts := files.unprintable_texts(takeaway, title)):
        st.caption(
            f":orange[**No font for**] {some_of([literal(text) for text in texts])}. PNG and PDF "
            "will show boxes there. Save SVG, or install a font such as Noto Sans CJK where the "
            "app runs."
        )


def _button(
    label: str, make: Callable[[], bytes], name: str, mime: str, waits: bool = False
) -> None:
    st.download_button(label, make, f"tnviz-{name}", mime, on_click="ignore", disabled=waits)
