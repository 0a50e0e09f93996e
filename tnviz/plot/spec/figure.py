"""What every figure can do: save itself, show itself, and give its library's own object."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

from tnviz._support.imports import late_import
from tnviz._support.validation import instance_of, one_of

FORMATS = ("png", "svg", "pdf", "html", "tex")
Kind = TypeVar("Kind")


class Figure:
    """The description of a figure. The screen, files and notebooks are all drawn from it."""

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a .png, .svg or .pdf; an .html that works offline; or a diagram's TikZ as .tex."""
        file = Path(path)
        ending = file.suffix.removeprefix(".").lower()
        file.write_bytes(self.to_bytes(ending, file.stem))

    def to_bytes(self, format: str, title: str = "Figure") -> bytes:
        """Give the contents of the file that `save` writes. `title` goes in its metadata."""
        one_of("The file's ending", format, FORMATS)
        return _renderer("files").file_content(self, format, title)

    def to_matplotlib(self) -> Any:
        """Draw a new `matplotlib.figure.Figure`, with one Axes for each chart and picture."""
        return _renderer("matplotlib_figures").to_matplotlib(self)

    def to_plotly(self) -> Any:
        """Draw this figure's charts as a new `plotly.graph_objects.Figure`."""
        return _renderer("plotly_charts").to_plotly(self)

    def show(self) -> None:
        """Show it in the notebook, or else in the web browser."""
        show(self)

    def find(self, kind: type[Kind]) -> Iterator[Kind]:
        """Yield this figure's parts of that kind in reading order, and itself if it is one."""
        if isinstance(self, kind):
            yield self
        for part in self.contents():
            if isinstance(part, Figure):
                yield from part.find(kind)

    def contents(self) -> Sequence[object]:
        return ()

    def __repr__(self) -> str:
        return "<tnviz figure: call show() or save(path)>"

    def _repr_mimebundle_(self, **_options: object) -> tuple[dict[str, Any], dict[str, Any]]:
        return _renderer("files").for_notebook(self)


def show(*figures: Figure) -> None:
    """Show figures in the notebook, or else on one page in the web browser."""
    for figure in figures:
        instance_of("each figure", figure, Figure)
    notebook = _renderer("files").running_notebook()
    if notebook is not None:
        notebook.display(*figures)
        return
    page = _renderer("html_page").html_page(figures, "tnviz")
    _renderer("browser").open_page(page.encode())


def _renderer(name: str) -> ModuleType:
    return late_import(f"tnviz.plot.render.{name}")
