"""What a view offers for saving besides its figures. Files are made only on request."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from tnviz._support.types import Indices
from tnviz.data.dataset import Dataset
from tnviz.data.samples import Samples
from tnviz.scripts.calls import Call, Step, Variable
from tnviz.scripts.script import Script

Arrays = Mapping[str, Any]
Rows = Iterable[Mapping[str, object]]


@dataclass(frozen=True)
class Downloads:
    """A view's arrays, its results as rows of a table, and its script.

    Attributes:
        contents: says what `arrays` gives.
        settings: go with the arrays and with every row.
        unfinished: how many jobs the view still waits for.
        unfinished_figure: the title of the one figure that they fill in, if not all of them.
        steps: what the script holds though no figure needs it.
        figures: the calls on show, which `show_downloads` fills in.
    """

    arrays: Callable[[], Arrays]
    contents: str
    rows: Callable[[], Rows]
    settings: Mapping[str, object] = field(default_factory=dict)
    unfinished: int = 0
    unfinished_figure: str | None = None
    steps: Sequence[Step | Variable[Any]] = ()
    figures: Sequence[Call[Any]] = ()

    def script(self) -> Script:
        return Script(self.figures, self.steps)

    def with_settings(self, **settings: object) -> "Downloads":
        """Put more settings before its own."""
        return replace(self, settings={**settings, **self.settings})


def image_labels(dataset: Samples, members: Indices | slice = slice(None)) -> Arrays:
    """Give the class and the name of these samples, as arrays to save.

    Samples that are no images also get the names and labels of their own modes.
    """
    modes = {} if isinstance(dataset, Dataset) else dataset.sample_modes.arrays
    return {
        "labels": np.array(dataset.class_names)[dataset.labels[members]],
        f"{dataset.noun}_names": np.array(dataset.sample_names)[members],
        **modes,
    }
