"""A tensor that was read with its labels."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from tnviz._support.types import Floats
from tnviz.data.modes import Modes
from tnviz.io.tables.labels import name_and_unit


@dataclass(frozen=True)
class Labelled:
    """The values and modes that a reader gives.

    Attributes:
        notes: on what was skipped or changed.
        chosen: what was taken for each choice that the file left open.
    """

    values: Floats
    modes: Modes
    notes: list[str] = field(default_factory=list)
    chosen: Mapping[str, Sequence[str]] = field(default_factory=dict)

    def named(self, headings: Sequence[str], argument: str = "modes") -> "Labelled":
        """Name the modes. A heading such as "time (s)" gives a unit too."""
        modes = []
        for mode in self.modes.renamed(headings, argument):
            name, unit = name_and_unit(mode.name)
            modes.append(replace(mode, name=name, unit=unit or mode.unit))
        # Without their units, two names may be equal, which `renamed` refuses.
        names = [mode.name for mode in modes]
        return replace(self, modes=Modes(modes).renamed(names, argument))

    def with_distinct_names(self) -> "Labelled":
        """Number any mode or descriptor whose name is taken, since all share one DataArray."""
        taken: set[str] = set()

        def distinct(wanted: str) -> str:
            name = wanted
            number = 1
            while name in taken:
                number += 1
                name = f"{wanted} {number}"
            taken.add(name)
            return name

        names = [distinct(mode.name) for mode in self.modes]
        modes = []
        for mode, mode_name in zip(self.modes, names, strict=True):
            descriptors = {distinct(name): values for name, values in mode.descriptors.items()}
            modes.append(replace(mode, name=mode_name, descriptors=descriptors))
        return replace(self, modes=Modes(modes))


def numbered(modes: Modes) -> Modes:
    """Label each mode that has no labels with the numbers from 1."""
    return Modes(
        replace(mode, labels=np.arange(mode.size) + 1) if mode.labels is None else mode
        for mode in modes
    )
