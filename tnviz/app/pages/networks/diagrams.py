"""The page's diagrams, with one layout for each graph however its bonds change."""

from typing import Any

from tnviz import plot
from tnviz.app.runtime.cache import cached
from tnviz.plot.spec.diagrams.layout import free_layout
from tnviz.plot.spec.figure import Figure

_free_layout = cached(free_layout)


def diagram(*args: Any) -> Figure:
    return plot.diagram(*args, lay_out=_free_layout)


def recompression(*args: Any) -> Figure:
    return plot.recompression(*args, lay_out=_free_layout)
