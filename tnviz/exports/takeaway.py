"""What one view offers. Only the script is made before a visitor asks for it."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np

from tnviz.checks import Floats
from tnviz.figures.diagrams.shapes import Diagram
from tnviz.figures.sheets import Charts, Pictures
from tnviz.networks.network import TensorNetwork

Drawing = Pictures | Charts | Diagram
Figures = Mapping[str, Diagram | Callable[[], Pictures | Charts]]
Arrays = Mapping[str, Any]
Rows = Iterable[Mapping[str, object]]


@dataclass(frozen=True)
class Flattened:
    """A matrix whose `axis` runs through an array of `shape`, row by row.

    Each file gets it in the order of its own language, so that a plain reshape undoes it.
    """

    matrix: Floats
    axis: Literal[0, 1]
    shape: tuple[int, ...]

    def in_order(self, order: Literal["C", "F"]) -> Floats:
        places = np.arange(self.matrix.shape[self.axis]).reshape(self.shape).ravel(order)
        return self.matrix if order == "C" else self.matrix.take(places, self.axis)


@dataclass(frozen=True)
class Takeaway:
    """
    Attributes:
        figures: by title. A diagram is at hand already, and any other is made on request.
        contents: says what `arrays` gives.
        settings: go with the arrays and with every row.
        unfinished: how many jobs the view still waits for.
        ready: the figures that do not wait for them.
    """

    figures: Figures
    arrays: Callable[[], Arrays]
    contents: str
    rows: Callable[[], Rows]
    script: str
    settings: Mapping[str, object] = field(default_factory=dict)
    unfinished: int = 0
    ready: Collection[str] = ()

    def with_settings(self, **settings: object) -> "Takeaway":
        return replace(self, settings={**settings, **self.settings})

    def waiting_for(self, jobs: int, only: str | None = None) -> "Takeaway":
        """`only` is the one figure that the jobs fill in, if the others are finished."""
        ready = [title for title in self.figures if only not in (None, title)]
        return replace(self, unfinished=jobs, ready=ready)

    def drawing(self, title: str) -> Drawing:
        figure = self.figures[title]
        return figure if isinstance(figure, Diagram) else figure()


def cores_of(network: TensorNetwork, prefix: str) -> Arrays:
    """Each core as a dense array, and the names of its indices."""
    return {
        f"{prefix}_{name}{ending}": value
        for name, indices in network.topology.items()
        for ending, value in (("", network.core(name)), ("_indices", list(indices)))
    }
