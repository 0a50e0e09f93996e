"""Reads back the modes that `Modes.arrays` wrote beside a saved tensor."""

from collections.abc import Sequence

import numpy as np

from tnviz.data.labels import Labels, whole_if_possible
from tnviz.data.modes import SAMPLE_MODE_VARIABLE, Mode, Modes
from tnviz.io.arrays.variables import ArrayFile
from tnviz.io.names import readable


def saved_modes(file: ArrayFile, shape: Sequence[int]) -> Modes | None:
    """Give the modes that the file holds, or None if it has none that fit this shape."""
    names = _vector(file, "mode_names").tolist()
    units = _vector(file, "mode_units").tolist()
    if not len(names) == len(units) == len(shape):
        return None
    marked = _vector(file, SAMPLE_MODE_VARIABLE).tolist()
    modes = []
    for number, (name, size, unit) in enumerate(zip(names, shape, units, strict=True), 1):
        labels = _vector(file, f"mode_{number}_labels")
        descriptors = _descriptors(file, number)
        if any(len(vector) != size for vector in (labels, *descriptors.values())):
            return None
        holds_samples = marked == [number]
        modes.append(
            Mode(str(name), size, labels, str(unit), descriptors, holds_samples=holds_samples)
        )
    return Modes(modes)


def _descriptors(file: ArrayFile, mode_number: int) -> dict[str, Labels]:
    names = _vector(file, f"mode_{mode_number}_descriptors").tolist()
    return {
        str(name): _vector(file, f"mode_{mode_number}_descriptor_{number}")
        for number, name in enumerate(names, 1)
    }


def _vector(file: ArrayFile, name: str) -> Labels:
    """Read a variable as texts or numbers. One that the file lacks is empty."""
    if name not in file.variables:
        return np.empty(0)
    values = np.ravel(file.variables[name].read())
    if values.dtype.kind == "U":
        return np.array([readable(str(text)) for text in values], str)
    return whole_if_possible(values)
