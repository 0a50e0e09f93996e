"""Fits sphinx-gallery to tnviz: the examples' order, their figures and their notebooks."""

import re
from pathlib import Path
from textwrap import indent
from typing import Any

from sphinx.application import Sphinx
from sphinx_gallery.scrapers import figure_rst

from tnviz.plot import Figure

EXAMPLES = [
    "which_decomposition",
    "spreadsheet_to_cpd",
    "new_samples",
    "filling_holes",
    "common_and_individual",
    "fused_features",
    "drawn_network",
    "tensorly_and_back",
]
_DOTS_PER_INCH = 180
_LINK_TO_A_PAGE = re.compile(r":doc:`([^`<]+) <[^>]+>`")
_shown: list[Figure] = []


def reading_order(file: str) -> int:
    return EXAMPLES.index(Path(file).stem)


def collect_shown_figures(_settings: dict[str, Any], _file: str) -> None:
    """Make `show` keep a figure for the page, where it would open a browser."""
    Figure.show = _keep


def _keep(figure: Figure) -> None:
    _shown.append(figure)


def save_shown_figures(_block: object, state: dict[str, Any], settings: dict[str, Any]) -> str:
    """Save the figures that a block of code has shown, and give the markup that includes them."""
    paths = []
    for figure in _shown:
        path = next(state["image_path_iterator"])
        figure.to_matplotlib().savefig(path, dpi=_DOTS_PER_INCH)
        paths.append(path)
    _shown.clear()
    images = figure_rst(paths, settings["src_dir"], "The figure that the code above shows")
    return f"\n.. container:: figures\n\n{indent(images, '   ')}" if paths else ""


def unlink_notebooks(app: Sphinx, *_: object) -> None:
    """Leave only the text of each link to the manual, which a notebook would show as markup."""
    for notebook in Path(app.srcdir, "examples").glob("*.ipynb"):
        notebook.write_text(_LINK_TO_A_PAGE.sub(r"\1", notebook.read_text("utf-8")), "utf-8")


def setup(app: Sphinx) -> None:
    app.connect("env-before-read-docs", unlink_notebooks)
