"""Makes a mode out of the vectors that a file itself ties to one axis."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tnviz.data.labels import Labels, plain_labels
from tnviz.data.modes import Mode
from tnviz.io.names import readable


class Vector(NamedTuple):
    name: str
    values: Labels
    unit: str = ""

    @property
    def can_label(self) -> bool:
        """Whether its entries all differ, and none is missing."""
        is_complete = self.values.dtype.kind not in "fM" or np.isfinite(self.values).all()
        return bool(is_complete) and len(np.unique(self.values)) == len(self.values)


def vector(name: str, values: Labels, unit: str = "") -> Vector:
    """Make a vector of printable texts, signed numbers or dates."""
    values = values.ravel()
    if values.dtype.kind == "S":
        values = np.char.decode(values, errors="backslashreplace")
    if values.dtype.kind in "UO":
        values = np.array([readable(str(text).strip()) for text in values], str)
    else:
        values = plain_labels(values.astype(values.dtype.newbyteorder("=")))
    return Vector(readable(name), values, readable(unit))


def mode_of(name: str, size: int, labels: Vector | None, others: Sequence[Vector]) -> Mode:
    """Make a mode that `others` describe. Labels that repeat or have gaps only describe it too."""
    if labels is not None and not labels.can_label:
        others = [labels, *others]
        labels = None
    descriptors: dict[str, Labels] = {}
    for other in others:
        key = f"{other.name} label" if other.name == name else other.name
        if key in descriptors:
            key = f"{key} {len(descriptors) + 1}"
        descriptors[key] = other.values
    if labels is None:
        return Mode(readable(name), size, np.arange(size) + 1, "", descriptors)
    return Mode(readable(name), size, labels.values, labels.unit, descriptors)
