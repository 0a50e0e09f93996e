"""The labels and descriptors that lie beside an array in its file."""

import math
import re
from collections.abc import Mapping, Sequence

import numpy as np

from tnviz._support.errors import InputError, OpenChoice
from tnviz.data.labels import Labels, whole_if_possible
from tnviz.data.modes import Mode, Modes
from tnviz.io.arrays.saved_modes import saved_modes
from tnviz.io.arrays.variables import NUMBERS, TEXT, ArrayFile
from tnviz.io.labelled import Labelled, numbered

Options = list[list[str]]  # for each mode, the variables that could label it
_MAX_DESCRIPTOR_COLUMNS = 12
_LONGEST_TEXT = 200
_AXIS_ENDING = re.compile(r"(?<=\w)_?(Ax|[Aa]xis|AX)$")
_WAVELENGTHS = {"em": "emission", "ex": "excitation"}


def from_arrays(file: ArrayFile, key: str, axes: Sequence[str | None] | None = None) -> Labelled:
    """Read an array with the labels beside it. Its modes have none if the file has none."""
    values, notes = file.tensor(key)
    variable = file.variables[key]
    if axes is None:
        own_modes = variable.modes() if variable.modes else saved_modes(file, values.shape)
        if own_modes:
            return Labelled(values, own_modes, notes)
    beside = _beside(file, key)
    options = _options(file, key, beside)
    if axes is None:
        axes = _only_choice(options, file.title(key))
    _check_axes(axes, options)
    modes = _modes(file, key, axes, beside)
    is_bare = not any(axes) and not any(mode.descriptors for mode in modes)
    chosen = {"axes": [name or "" for name in axes]}
    return Labelled(values, modes if is_bare else numbered(modes), notes, chosen)


def axis_options(file: ArrayFile, key: str) -> Options:
    """List for each mode the variables to offer as its labels: none, if it has its own."""
    if file.variables[key].modes:
        return [[] for _ in file.shape(key)]
    return _options(file, key, _beside(file, key))


def sole_axes(options: Options) -> list[str | None]:
    """Give each mode's variable, if it is the only one for that mode and suits no other."""
    every = [name for names in options for name in names]
    return [
        names[0] if len(names) == 1 and every.count(names[0]) == 1 else None for names in options
    ]


def _only_choice(options: Options, title: str) -> list[str | None]:
    axes = sole_axes(options)
    if any(names and not sole for names, sole in zip(options, axes, strict=True)):
        raise OpenChoice(
            f"Several variables could label the modes of {title}.",
            f"Choose one for each mode with axes=[…]:\n{_listed(options)}",
        )
    return axes


def _check_axes(axes: Sequence[str | None], options: Options) -> None:
    is_valid = (
        isinstance(axes, list | tuple)
        and len(axes) == len(options)
        and all(name in (None, *names) for name, names in zip(axes, options, strict=True))
    )
    if not is_valid:
        raise InputError(
            f"axes is {axes!r}, but must hold one choice for each mode:\n{_listed(options)}"
        )


def _listed(options: Options) -> str:
    choices = (" or ".join(map(repr, [*names[:8], None])) for names in options)
    return "\n".join(f"  mode {number}: {choice}" for number, choice in enumerate(choices, 1))


def _options(file: ArrayFile, key: str, beside: Mapping[str, Labels]) -> Options:
    lengths = {name: len(values) for name, values in beside.items() if _could_label(values)}
    options = []
    for axis, size in enumerate(file.shape(key)):
        of_that_size = [name for name, length in lengths.items() if length == size]
        options.append([name for name in of_that_size if _may_run_along(file, key, name, axis)])
    return options


def _could_label(values: Labels) -> bool:
    """Tell whether a variable is a vector of distinct texts, or of ordered numbers."""
    if values.ndim != 1:
        return False
    if values.dtype.kind == "U":
        return len(set(values.tolist())) == len(values)
    steps = np.diff(values)
    return bool((steps > 0).all() or (steps < 0).all())


def _may_run_along(file: ArrayFile, key: str, name: str, axis: int) -> bool:
    """Tell whether a variable can belong to an axis. A field of frames runs along the frames."""
    if not file.variables[name].frame_axes or not file.variables[key].frame_axes:
        return True
    return axis >= len(file.shape(key)) - file.variables[key].frame_axes


def _modes(
    file: ArrayFile, key: str, axes: Sequence[str | None], beside: Mapping[str, Labels]
) -> Modes:
    """Label the modes by the variables in `axes`, and describe them by the others."""
    shape = file.shape(key)
    sample_axis = len(shape) - 1 if file.variables[key].frame_axes else 0
    unused = [name for name in beside if name not in axes]
    modes = []
    for axis, (size, labelling) in enumerate(zip(shape, axes, strict=True)):
        along = {name: beside[name] for name in unused if _may_run_along(file, key, name, axis)}
        # A vector that fits two modes is taken to describe the first.
        unused = [name for name in unused if name not in along or len(along[name]) != size]
        labels = beside[labelling] if labelling else None
        has_numbers = labels is not None and labels.dtype.kind != "U"
        if axis == sample_axis and any(axes) and not has_numbers:
            name = "sample"
        elif labelling:
            name = _mode_name(labelling.rpartition(file.separator)[2])
        else:
            name = f"mode {axis + 1}"
        descriptors = _descriptors(along, size, file.separator)
        modes.append(Mode(name, size, labels, _unit(name, labels), descriptors))
    return Modes(modes)


def _mode_name(variable: str) -> str:
    """Name a mode after the variable that labels it: EmAx gives "emission"."""
    name = _AXIS_ENDING.sub("", variable)
    return _WAVELENGTHS.get(name.lower(), name)


def _unit(name: str, labels: Labels | None) -> str:
    if name.lower() not in _WAVELENGTHS.values() or labels is None or labels.dtype.kind == "U":
        return ""
    return "nm" if 150 <= labels.min() <= 2500 else ""


def _descriptors(beside: Mapping[str, Labels], size: int, separator: str) -> dict[str, Labels]:
    """Take each vector of that size, and each column of a narrow matrix with that many rows."""
    descriptors = {}
    for name, values in beside.items():
        short = name.rpartition(separator)[2]
        if len(values) != size:
            continue
        if values.ndim == 1:
            descriptors[short] = values
        elif values.shape[1] < size and values.shape[1] <= _MAX_DESCRIPTOR_COLUMNS:
            headings = _column_names(beside, values.shape[1])
            for heading, column in zip(headings, values.T, strict=True):
                descriptors[f"{short} {heading}"] = column
    return descriptors


def _column_names(beside: Mapping[str, Labels], count: int) -> list[str]:
    """Name a matrix's columns by the only list of as many texts, or else by number."""
    lists = [texts for texts in beside.values() if texts.dtype.kind == "U" and len(texts) == count]
    return lists[0].tolist() if len(lists) == 1 else [str(n) for n in range(1, count + 1)]


def _beside(file: ArrayFile, key: str) -> dict[str, Labels]:
    """Read the vectors and narrow matrices near `key`."""
    longest = max(set(file.shape(key)) - {1}, default=0)
    beside = {}
    for name in _near(file, key):
        variable = file.variables[name]
        if name in (key, f"Dim{key}") or variable.kind not in (NUMBERS, TEXT):
            continue
        if name in file.candidates and (file.separator == "/" or variable.frame_axes):
            continue  # other measurements
        widest = _LONGEST_TEXT if variable.kind == TEXT else _MAX_DESCRIPTOR_COLUMNS
        if not 1 < math.prod(variable.shape) <= longest * widest:
            continue
        try:
            values = variable.decoded()[0].squeeze()
        except (InputError, KeyError):
            continue
        if values.dtype.kind in "US" and values.ndim == 1:
            beside[name] = np.array(file.entries(name) or [], str)
        elif values.dtype.kind in "biuf" and values.ndim in (1, 2):
            beside[name] = whole_if_possible(values)
    return beside


def _near(file: ArrayFile, key: str) -> list[str]:
    """List the variables in the same struct or group as `key`, or outside any.

    Frames also reach the structs around them. A group that holds no array serves every array.
    """

    def parent(name: str) -> str:
        return name[: name.rfind(file.separator) + 1]

    others = tuple(parent(name) for name in file.candidates if not key.startswith(parent(name)))

    def is_near(name: str) -> bool:
        encloses_key = key.startswith(parent(name))
        if file.separator == "/":
            return encloses_key or not name.startswith(others)
        if file.variables[key].frame_axes and encloses_key:
            return True
        return not parent(name) or (bool(parent(key)) and name.startswith(parent(key)))

    return list(filter(is_near, file.variables))
