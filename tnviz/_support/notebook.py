"""Lets the package's objects show themselves in Jupyter."""

from tnviz._support.imports import late_import


class HasSummary:
    """An object that `plot.summaries` can describe."""

    def _repr_html_(self) -> str:
        return late_import("tnviz.plot.summaries").summary_html(self)
