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
    """A figure that can be shown, saved, or converted for matplotlib or plotly.

    The functions of `tnviz.plot` return figures. The screen, files and notebooks are all drawn from
    the same description. In Jupyter a figure shows itself as a picture, or live if it has charts, a
    slider or cubes.

    A missing value (NaN) is left out, on screen and in every file. A line breaks there, and a point
    with no neighbour is drawn as a dot.

    Examples
    --------
    >>> fit = tnviz.cpd(tnviz.planted_tensor(rank=3), 3)
    >>> figure = tnviz.plot.diagram(fit)
    >>> figure.save("network.svg")
    """

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the figure to a file, in the format that the file's ending names.

        Parameters
        ----------
        path : str or path-like
            It ends in `.png`, `.svg`, `.pdf`, `.html` or `.tex`. An HTML file works offline, with
            its sliders, hover and zoom. A `.tex` file holds TikZ, and only a diagram can be saved
            as one.
        """
        file = Path(path)
        ending = file.suffix.removeprefix(".").lower()
        file.write_bytes(self.to_bytes(ending, file.stem))

    def to_bytes(self, format: str, title: str = "Figure") -> bytes:
        """Give the contents of the file that `save` would write.

        Parameters
        ----------
        format : {"png", "svg", "pdf", "html", "tex"}
            The file's format.
        title : str, default "Figure"
            The title in the file's metadata.

        Returns
        -------
        bytes
            The whole file.
        """
        one_of("The file's ending", format, FORMATS)
        return _renderer("files").file_content(self, format, title)

    def to_matplotlib(self) -> Any:
        """Draw the figure with matplotlib, so that you can change it.

        Returns
        -------
        matplotlib.figure.Figure
            A new figure, with one Axes for each chart and picture. pyplot does not know of it, so
            save it with its own `savefig`.
        """
        return _renderer("matplotlib_figures").to_matplotlib(self)

    def to_plotly(self) -> Any:
        """Draw the figure's charts with plotly, so that you can change them.

        A figure that has no chart raises `InputError`.

        Returns
        -------
        plotly.graph_objects.Figure
            A new figure, with one subplot for each chart. Pictures and tables are left out.
        """
        return _renderer("plotly_charts").to_plotly(self)

    def show(self) -> None:
        """Show the figure in the notebook, or else in the web browser.

        Notes
        -----
        No file is written, so the page in the browser cannot be reloaded.
        """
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
    """Show figures in the notebook, or else on one page in the web browser.

    No file is written, so the page in the browser cannot be reloaded. To keep it, save a figure as
    `.html`.

    Parameters
    ----------
    *figures : Figure
        The figures, from top to bottom.

    Returns
    -------
    None

    Examples
    --------
    >>> fit = tnviz.cpd(tnviz.planted_tensor(rank=3), 3)
    >>> tnviz.plot.show(tnviz.plot.diagram(fit), tnviz.plot.factors(fit))  # doctest: +SKIP
    """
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
