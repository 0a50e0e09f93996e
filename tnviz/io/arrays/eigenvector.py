"""The modes of a DataSet object, as Eigenvector's PLS_Toolbox saves it in a `.mat` file.

Its `label`, `axisscale`, `class` and `title` are cell arrays of mode × 2 × set. The first of the
two holds the values, and the second their name. `classlookup` is mode × set.
"""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tnviz._support.wording import some_of
from tnviz.data.labels import whole_if_possible
from tnviz.data.modes import Mode, Modes
from tnviz.io.arrays.own_modes import Vector, mode_of, vector
from tnviz.io.arrays.unpacker import Node
from tnviz.io.arrays.unpacking import Unpacked, dtype_kind, size
from tnviz.io.arrays.variables import NUMBERS, Variable
from tnviz.io.tables.labels import name_and_unit

_MAX_LISTED = 10


def is_dataset(fields: Mapping[str, Node]) -> bool:
    return any("cells" in fields.get(name, {}) for name in ("axisscale", "label")) and (
        len(fields.keys() & {"axisscale", "label", "title", "class", "include", "includ"}) > 1
    )


def labelled(file: Unpacked, data: Variable, fields: Mapping[str, Node]) -> Variable:
    """Give a DataSet's `data` its modes."""
    if data.kind != NUMBERS or data.frame_axes:
        return data
    dataset = _DataSet(file, fields, data.shape)
    return data._replace(modes=dataset.modes, decode=partial(_with_notes, dataset))


def _with_notes(dataset: "_DataSet", values: NDArray[Any]) -> tuple[NDArray[Any], list[str]]:
    notes = []
    for axis, mode in enumerate(dataset.modes()):
        if excluded := [mode.texts[index] for index in np.flatnonzero(~dataset.included(axis))]:
            notes.append(
                f"The DataSet marks {len(excluded):,} of {mode.size:,} slices along {mode.name} "
                f"as excluded: {some_of(excluded, _MAX_LISTED)}. tnviz keeps these slices, and "
                "sets their descriptor 'included' to 'no'."
            )
    return values, notes


class _DataSet:
    def __init__(self, file: Unpacked, fields: Mapping[str, Node], shape: tuple[int, ...]) -> None:
        self.file = file
        self.fields = fields
        self.shape = shape

    def modes(self) -> Modes:
        return Modes(map(self._mode, range(len(self.shape))))

    def included(self, axis: int) -> NDArray[np.bool_]:
        """Tell for each position whether it is included. Old versions call the field `includ`."""
        for node in [*self._cells("include", axis), *self._cells("includ", axis)][:1]:
            if size(node) and dtype_kind(node) in "iuf":
                return np.isin(np.arange(self.shape[axis]) + 1, self.file.read(node))
        return np.ones(self.shape[axis], bool)

    def _mode(self, axis: int) -> Mode:
        texts = list(self._sets("label", axis))
        scales = list(self._sets("axisscale", axis))
        # Samples are known by their names, and variables by their place on a scale.
        vectors = [*scales, *texts] if axis else [*texts, *scales]
        labels = next((candidate for candidate in vectors if candidate.can_label), None)
        others = [other for other in vectors if other is not labels]
        others += self._sets("class", axis)
        included = self.included(axis)
        if not included.all():
            others.append(Vector("included", np.where(included, "yes", "no")))

        titles = (self._text(node) for node in self._cells("title", axis)[:1])
        name, unit = name_and_unit(next(titles, ""))
        if labels and not name and labels.name not in ("label", "axisscale"):
            name = labels.name
        if labels and labels.values.dtype.kind != "U":
            labels = labels._replace(unit=labels.unit or unit)
        name = name or (f"mode {axis + 1}" if axis else "sample")
        return mode_of(name, self.shape[axis], labels, others)

    def _sets(self, field: str, axis: int) -> Iterator[Vector]:
        cells = self._cells(field, axis)
        has_names = self.fields.get(field, {}).get("shape", ())[1:2] == [2] and len(cells) > 1
        nodes = cells[::2] if has_names else cells
        for index, node in enumerate(nodes):
            values = self._values(node)
            if values.size != self.shape[axis]:
                continue
            name, unit = name_and_unit(self._text(cells[2 * index + 1])) if has_names else ("", "")
            if field == "class":
                values = self._class_names(values, axis, index)
            yield vector(name or field, values, unit)

    def _class_names(self, classes: NDArray[Any], axis: int, index: int) -> NDArray[Any]:
        """Replace numbers by the names in a lookup table, whose columns are number and name."""
        for table in self._cells("classlookup", axis)[index : index + 1]:
            cells = table.get("cells")
            if cells and table["shape"][1:] == [2]:
                count = table["shape"][0]
                numbers = np.concatenate([self._values(cell) for cell in cells[:count]])
                names = dict(zip(numbers.tolist(), map(self._text, cells[count:]), strict=False))
                return np.array([names.get(code) or str(code) for code in classes.tolist()])
        return classes

    def _cells(self, field: str, axis: int) -> list[Node]:
        """List a field's cells for one mode."""
        node = self.fields.get(field, {})
        if not node.get("cells"):
            return []
        rows = node["shape"][0] if node["shape"][0] > 1 else len(node["cells"])
        return node["cells"][axis::rows] if axis < rows else []

    def _values(self, node: Node) -> NDArray[Any]:
        if "cells" in node:
            return np.array([self._text(cell) for cell in node["cells"]], str)
        if dtype_kind(node) not in "biufU":
            return np.empty(0)
        values = self.file.read(node).ravel()
        return values if values.dtype.kind == "U" else whole_if_possible(values)

    def _text(self, node: Node) -> str:
        return " ".join(self.file.read(node).flat).strip() if dtype_kind(node) == "U" else ""
