"""A tensor that was read with its labels, and the labels that lie beside an array in its file."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from tnviz._support.errors import InputError, OpenChoice
from tnviz._support.types import Floats
from tnviz.data.modes import Labels, Mode, Modes, plain_labels
from tnviz.io.arrays.variables import NUMBERS, TEXT, ArrayFile
from tnviz.io.names import readable
from tnviz.io.tables.labels import name_and_unit

_MOST_DESCRIPTOR_COLUMNS, _LONGEST_TEXT = 12, 200
_AXIS_ENDING = re.compile(r"(?<=\w)_?(Ax|[Aa]xis|AX)$")
_WAVELENGTHS = {"em": "emission", "ex": "excitation"}


@dataclass(frozen=True)
class Labelled:
    """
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
        pairs = zip(
            self.modes.renamed(headings, argument), map(name_and_unit, headings), strict=True
        )
        modes = Modes(
            replace(mode, name=name, unit=unit or mode.unit) for mode, (name, unit) in pairs
        )
        return replace(self, modes=modes.renamed(modes.names, argument))

    def with_distinct_names(self) -> "Labelled":
        """Number any mode or descriptor whose name is taken, since all share one DataArray."""
        taken = set[str]()

        def distinct(name: str) -> str:
            tried = (f"{name} {n}" if n > 1 else name for n in range(1, len(taken) + 2))
            taken.add(new := next(each for each in tried if each not in taken))
            return new

        modes = [replace(mode, name=distinct(mode.name)) for mode in self.modes]
        for at, mode in enumerate(modes):
            descriptors = {distinct(name): each for name, each in mode.descriptors.items()}
            modes[at] = replace(mode, descriptors=descriptors)
        return replace(self, modes=Modes(modes))


def numbered(modes: Modes) -> Modes:
    """Label each mode that has no labels with the numbers from 1."""
    return Modes(replace(m, labels=np.arange(m.size) + 1) if m.labels is None else m for m in modes)


def axis_options(file: ArrayFile, key: str) -> list[list[str]]:
    """List for each mode the variables to offer as its labels: none, if it has its own."""
    return [[] for _ in file.shape(key)] if file.variables[key].modes else _fitting(file, key)


def _fitting(file: ArrayFile, key: str) -> list[list[str]]:
    """List for each mode the variables that could label it: distinct texts, or ordered numbers."""
    vectors = {name: each for name, each in _beside(file, key).items() if each.ndim == 1}
    axes = [name for name, each in vectors.items() if _is_axis(each)]
    return [
        [
            name
            for name in axes
            if len(vectors[name]) == size and _may_run_along(file, key, name, at)
        ]
        for at, size in enumerate(file.shape(key))
    ]


def _may_run_along(file: ArrayFile, key: str, name: str, axis: int) -> bool:
    """Tell whether a variable can belong to an axis. A field of frames runs along the frames."""
    if not file.variables[name].frame_axes or not file.variables[key].frame_axes:
        return True
    return axis >= len(file.shape(key)) - file.variables[key].frame_axes


def from_arrays(file: ArrayFile, key: str, axes: Sequence[str | None] | None = None) -> Labelled:
    """Read an array with the labels beside it. Its modes have none if the file has none."""
    values, notes = file.tensor(key)
    variable = file.variables[key]
    if axes is None and variable.modes:
        return Labelled(values, variable.modes(), notes)
    if axes is None and (saved := _saved_modes(file, values.shape)):
        return Labelled(values, saved, notes)
    options, beside = _fitting(file, key), _beside(file, key)
    axes = _only_axes(file, key, options) if axes is None else axes
    is_list = isinstance(axes, list | tuple) and len(axes) == len(options)
    if not is_list or any(a not in (None, *own) for a, own in zip(axes, options, strict=True)):
        raise InputError(
            f"axes is {axes!r}, but must hold one choice for each mode:\n{_listed(options)}"
        )

    modes, unused = [], {name: each for name, each in beside.items() if name not in axes}
    sample_axis = values.ndim - 1 if variable.frame_axes else 0
    for at, (size, axis) in enumerate(zip(values.shape, axes, strict=True)):
        own = {n: v for n, v in unused.items() if _may_run_along(file, key, n, at)}
        descriptors = _descriptors(own, size, file.separator)
        # A vector that fits two modes is taken to describe the first.
        unused = {n: v for n, v in unused.items() if n not in own or len(v) != size}
        labels = None if axis is None else beside[axis]
        name, unit = f"mode {at + 1}", ""
        if axis and (at != sample_axis or beside[axis].dtype.kind != "U"):
            name = _AXIS_ENDING.sub("", axis.rpartition(file.separator)[2])
            name = _WAVELENGTHS.get(name.lower(), name)
            is_light = name.lower() in _WAVELENGTHS.values() and beside[axis].dtype.kind != "U"
            unit = "nm" if is_light and 150 <= beside[axis].min() <= 2500 else ""
        elif at == sample_axis and any(axes):
            name = "sample"
        modes.append(Mode(name, size, labels, unit, descriptors))
    is_bare = not any(axes) and not any(mode.descriptors for mode in modes)
    found = Modes(modes) if is_bare else numbered(Modes(modes))
    return Labelled(values, found, notes, chosen={"axes": [axis or "" for axis in axes]})


def _only_axes(file: ArrayFile, key: str, options: list[list[str]]) -> list[str | None]:
    every = [name for own in options for name in own]
    if any(len(own) > 1 for own in options) or len(set(every)) < len(every):
        raise OpenChoice(
            f"Several variables could label the modes of {file.title(key)}.",
            f"Choose one for each mode with axes=[…]:\n{_listed(options)}",
        )
    return [own[0] if own else None for own in options]


def _listed(options: list[list[str]]) -> str:
    choices = (" or ".join(map(repr, [*own[:8], None])) for own in options)
    return "\n".join(f"  mode {at}: {each}" for at, each in enumerate(choices, 1))


def _beside(file: ArrayFile, key: str) -> dict[str, Labels]:
    """Read the vectors and narrow matrices near `key`."""
    sizes, found = set(file.shape(key)) - {1}, {}
    for name in _near(file, key):
        shape, kind = file.variables[name][:2]
        if name in (key, f"Dim{key}") or kind not in (NUMBERS, TEXT):
            continue
        if name in file.candidates and (file.separator == "/" or file.variables[name].frame_axes):
            continue  # other measurements
        widest = _LONGEST_TEXT if kind == TEXT else _MOST_DESCRIPTOR_COLUMNS
        if not 1 < math.prod(shape) <= max(sizes, default=0) * widest:
            continue
        try:
            values = file.variables[name].decoded()[0].squeeze()
        except (InputError, KeyError):
            continue
        if values.dtype.kind in "US" and values.ndim == 1:
            found[name] = np.array(file.entries(name) or [], str)
        elif values.dtype.kind in "biuf" and values.ndim in (1, 2):
            found[name] = whole_if_possible(values)
    return found


def _near(file: ArrayFile, key: str) -> list[str]:
    """List the variables in the same struct or group as `key`, or outside any.

    Frames also reach the structs around them. A group that holds no array serves every array.
    """

    def home(name: str) -> str:
        return name[: name.rfind(file.separator) + 1]

    def is_near(name: str) -> bool:
        if file.separator == "/":
            return key.startswith(home(name)) or not name.startswith(other_homes)
        if file.variables[key].frame_axes and key.startswith(home(name)):
            return True
        return not home(name) or (bool(home(key)) and name.startswith(home(key)))

    other_homes = tuple(home(name) for name in file.candidates if not key.startswith(home(name)))
    return list(filter(is_near, file.variables))


def whole_if_possible(values: Labels) -> Labels:
    """Convert to signed numbers, and to whole ones if all are, since a .mat has only doubles."""
    numbers = plain_labels(values.ravel() + 0).reshape(values.shape)
    are_whole = (np.abs(numbers) < 1e15).all() and (numbers % 1 == 0).all()
    return numbers.astype(np.int64) if are_whole else numbers


def _is_axis(vector: Labels) -> bool:
    if vector.dtype.kind == "U":
        return len(set(vector.tolist())) == len(vector)
    steps = np.diff(vector)
    return bool((steps > 0).all() or (steps < 0).all())


def _descriptors(beside: Mapping[str, Labels], size: int, separator: str) -> dict[str, Labels]:
    """Take each vector of that size, and each column of a matrix with that many rows."""
    found = {}
    for name, values in beside.items():
        short = name.rpartition(separator)[2]
        if values.shape == (size,):
            found[short] = values
        elif values.ndim == 2 and len(values) == size > values.shape[1] <= _MOST_DESCRIPTOR_COLUMNS:
            texts = [v for v in beside.values() if v.dtype.kind == "U" and len(v) == len(values.T)]
            for at, column in enumerate(values.T):  # a lone list of as many texts names them
                found[f"{short} {texts[0][at] if len(texts) == 1 else at + 1}"] = column
    return found


def _saved_modes(file: ArrayFile, shape: Sequence[int]) -> Modes | None:
    """Read the labels that `Modes.arrays` gave to a saved file, if they are there and fit."""

    def vector(name: str) -> Labels:
        values = np.ravel(file.variables[name].read()) if name in file.variables else np.empty(0)
        if values.dtype.kind == "U":
            return np.array([readable(str(each)) for each in values], str)
        return whole_if_possible(values)

    names, units = vector("mode_names").tolist(), vector("mode_units").tolist()
    if not len(names) == len(units) == len(shape):
        return None
    modes = []
    for n, (name, size, unit) in enumerate(zip(names, shape, units, strict=True), 1):
        described = enumerate(vector(f"mode_{n}_descriptors").tolist(), 1)
        descriptors = {str(each): vector(f"mode_{n}_descriptor_{k}") for k, each in described}
        if any(len(each) != size for each in (vector(f"mode_{n}_labels"), *descriptors.values())):
            return None
        modes.append(Mode(str(name), size, vector(f"mode_{n}_labels"), str(unit), descriptors))
    return Modes(modes)
