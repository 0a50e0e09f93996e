"""The two menus at the top right of every page: files to save, and the code."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from tnviz._support.imports import late_import
from tnviz._support.wording import some_of
from tnviz.app.saving import download_files as files
from tnviz.app.saving.downloads import Downloads
from tnviz.app.widgets.components import CALLS, SHOWN
from tnviz.app.widgets.display import literal
from tnviz.io.export.names import file_stem
from tnviz.plot.spec.diagrams.shapes import Diagram
from tnviz.plot.spec.diagrams.sums import DiagramSum
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.layout import folded_parts

_PLACE = "place for the menus"


def reserve_place() -> None:
    """Make room for the menus before a page draws, so that an open one outlasts its changes."""
    st.session_state[_PLACE] = st.container(key="saving", horizontal=True, width="content")


def show_downloads(downloads: Downloads) -> None:
    """Offer a view's files and script. Call it after the page's figures."""
    show_menus(replace(downloads, figures=list(st.session_state[CALLS])))


def show_menus(downloads: Downloads) -> None:
    """Show both menus. Each is filled only while it is open."""
    for label, icon, fill in (
        ("Save", "download", _show_files),
        ("Show the code", "code", _show_code),
    ):
        menu = st.session_state[_PLACE].popover(
            label, icon=f":material/{icon}:", key=f"menu-{icon}", on_change="rerun"
        )
        if menu.open:
            with menu:
                fill(downloads, st.session_state["page"])


def _show_files(downloads: Downloads, page: str) -> None:
    with st.container(width=390, gap="xsmall"):
        if downloads.unfinished:
            st.caption(
                ":orange[**Still running.**] Charts can be saved when the run ends. Other files "
                "hold the results so far."
            )
        if st.session_state[SHOWN]:
            _show_figure_files(downloads, page)
            st.space("xxsmall")
        st.caption(f"**Arrays.** {downloads.contents}.")
        with st.container(horizontal=True):
            save_button("NumPy .npz", partial(files.npz_file, downloads), f"{page}.npz")
            save_button("MATLAB .mat", partial(files.mat_file, downloads), f"{page}.mat")
        st.space("xxsmall")
        st.caption("**Results** with their settings, and the code as a notebook.")
        with st.container(horizontal=True):
            save_button("CSV", partial(files.csv_file, downloads), f"{page}.csv")
            save_button("Jupyter .ipynb", lambda: downloads.script().notebook(), f"{page}.ipynb")


def _show_code(downloads: Downloads, page: str) -> None:
    script = downloads.script()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("This script draws the figures of this view.", width="stretch")
        save_button("Save as .py", script.text, f"{page}.py")
        save_button("Save as .ipynb", script.notebook, f"{page}.ipynb")
    st.code(script.text(), width=656, wrap_lines=True)


def _show_figure_files(downloads: Downloads, page: str) -> None:
    figures = _with_parts(st.session_state[SHOWN])
    title = st.selectbox("**Figure**", list(figures), key="figure-to-save")
    figure = figures[title]
    stem = file_stem(page, title)
    is_unfinished = downloads.unfinished > 0 and downloads.unfinished_figure in (None, title)
    endings = {"PNG": "png", "SVG": "svg", "PDF": "pdf", "HTML": "html"}
    if isinstance(figure, Diagram) or any(figure.find(DiagramSum)):
        endings["TikZ"] = "tex"
    with st.container(horizontal=True, gap="xsmall"):
        for label, ending in endings.items():
            make = partial(figure.to_bytes, ending, title)
            save_button(label, make, f"{stem}.{ending}", disabled=is_unfinished)
    texts = late_import("tnviz.plot.render.files").without_glyphs(figure)
    if texts:
        st.caption(
            f":orange[**No font for**] {some_of([literal(text) for text in texts])}. PNG and PDF "
            "files will show boxes in place of the missing characters. Save SVG or HTML, or "
            "install a font such as Noto Sans CJK on the computer that runs the app."
        )


def _with_parts(shown: dict[str, Figure]) -> dict[str, Figure]:
    """List the figures by title, and then each diagram and each folded part alone."""
    figures = dict(shown)
    for figure in shown.values():
        figures |= {diagram.description: diagram for diagram in figure.find(Diagram)}
        figures |= folded_parts(figure)
    return figures


def save_button(
    label: str, make: Callable[[], bytes | str], name: str, *, disabled: bool = False
) -> None:
    """Offer a file, which `make` writes only on a click."""
    st.download_button(
        label,
        make,
        f"tnviz-{name}",
        "application/octet-stream",
        on_click="ignore",
        disabled=disabled,
    )
