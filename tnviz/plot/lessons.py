"""The figures of the course."""

from tnviz._support.imports import late_import
from tnviz.plot.spec.figure import Figure


def lesson(name: str, /, **settings: object) -> Figure:
    """Draw a lesson's figure. `name` and the `settings` are as in its link: `"cpd", terms=12`."""
    return late_import("tnviz.course.lessons").lesson_figure(name, settings)
