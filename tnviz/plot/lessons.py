"""The figures of the course."""

from tnviz._support.imports import late_import
from tnviz.plot.spec.figure import Figure


def lesson(name: str, /, **settings: object) -> Figure:
    """Draw the figure of a lesson from the app's course.

    Parameters
    ----------
    name : str
        The lesson's name in links: "tensors", "tensorisation", "unfolding", "outer", "colours",
        "cpd", "ll1", "tucker", "diagrams", "parts", "sums", "judging", "unique", "missing", "order"
        or "filling".
    **settings
        The values of its controls, named as in its link. The link's `cpd.terms=12` is `terms=12`
        here.

    Returns
    -------
    Figure
        What the lesson shows with those settings.

    Examples
    --------
    >>> figure = tnviz.plot.lesson("cpd", terms=2)
    """
    return late_import("tnviz.course.lessons").lesson_figure(name, settings)
