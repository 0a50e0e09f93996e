"""What a view offers for saving besides its figures. Files are made only on request."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from tnviz._support.types import Indices
from tnviz.data.dataset import Dataset
from tnviz.scripts import script as recorded
from tnviz.scripts.calls import Call, Step, Variable
from tnviz.scripts.lines import Script

Arrays = Mapping[str, Any]
Rows = Iterable[Mapping[str, object]]


@dataclass(frozen=True)
class Downloads:
    """
    Attributes:
        contents: says what `arrays` gives.
        settings: go with the arrays and with every row.
        unfinished: how many jobs the view still waits for.
        unfinished_figure: the title of the one figure that they fill in, if not all of them.
    """

    arrays: Callable[[], Arrays]
    contents: str
    rows: Callable[[], Rows]
    written: Callable[[], Script] | None = None
    settings: Mapping[str, object] = field(default_factory=dict)
    unfinished: int = 0
    unfinished_figure: str | None = None
    steps: Sequence[Step | Variable[Any]] = ()
    figures: Sequence[Call[Any]] = ()

    def script(self) -> Any:
        return self.written() if self.written else recorded.Script(self.figures, self.steps)

    def with_more(self, more: Script, at: int) -> "Downloads":
        """Add steps to the script, and put their figures at a position among its own."""

        def script() -> Script:
            steps, figures = self.script()
            return Script([*steps, *more.steps], [*figures[:at], *more.figures, *figures[at:]])

        return replace(self, written=script)

    def with_settings(self, **settings: object) -> "Downloads":
        return replace(self, settings={**settings, **self.settings})


def image_labels(dataset: Dataset, members: Indices | slice = slice(None)) -> Arrays:
    return {
        "labels": np.array(dataset.class_names)[dataset.labels[members]],
        "image_names": np.array(dataset.image_names)[members],
    }
