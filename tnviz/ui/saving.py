"""Downloads of what a page shows."""

import re
from collections.abc import Callable, Mapping
from functools import partial

import streamlit as st

from tnviz.figures.diagrams.shapes import Diagram
from tnviz.figures.diagrams.svg import svg_file
from tnviz.figures.diagrams.tikz import tikz_file


def _pdf_file(diagram: Diagram) -> bytes:
    from tnviz.figures.diagrams.pdf import pdf_file  # slow to import

    return pdf_file(diagram)


_FORMATS: dict[str, tuple[str, str, Callable[[Diagram], bytes]]] = {
    "SVG": ("svg", "image/svg+xml", svg_file),
    "PDF": ("pdf", "application/pdf", _pdf_file),
    "TikZ": ("tex", "application/x-tex", tikz_file),
}


def offer_diagrams(diagrams: Mapping[str, Diagram]) -> None:
    """A menu in the sidebar. A file is made only when its button is clicked."""
    with st.sidebar.popover("Save a diagram", icon=":material/download:", width="stretch"):
        title = st.selectbox("Diagram", list(diagrams), key="diagram-to-save")
        stem = "-".join(["tnviz", *re.findall(r"[a-z0-9]+", title.lower())])
        with st.container(horizontal=True):
            for label, (suffix, mime, draw) in _FORMATS.items():
                file = partial(draw, diagrams[title])
                st.download_button(label, file, f"{stem}.{suffix}", mime, on_click="ignore")
