"""A figure of the analysis, which both its step and the report show."""

from typing import Any, NamedTuple

from tnviz.app.widgets.components import show_figure
from tnviz.app.widgets.display import section
from tnviz.plot.spec.figure import Figure
from tnviz.scripts.calls import Call


class PageFigure(NamedTuple):
    """A figure's recorded call, with its title and how to read it."""

    title: str
    reading: str
    call: Call[Figure]

    def show(self, key: str, *, titled: bool = True, **options: Any) -> None:
        if titled:
            section(self.title, self.reading)
        show_figure(key, self.title, self.call, **options)
