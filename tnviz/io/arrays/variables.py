"""The variables of an array file: which of them is the data, and which holds its labels."""

import json
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import IO, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tnviz._support.errors import InputError
from tnviz._support.types import Floats
from tnviz._support.validation import real_array, refuse_infinities
from tnviz._support.wording import shape_text, some_of
from tnviz.data.modes import Modes
from tnviz.io import limits
from tnviz.io.names import readable

Opener = Callable[[], IO[bytes]]
NUMBERS = "numbers"
TEXT = "text"
_DATA_NAMES = ("x", "fea", "images")
_LABEL_NAMES = ("gnd", "y", "labels", "label", "target", "targets", "classes")


class Variable(NamedTuple):
    """One array of a file.

    Attributes:
        kind: NUMBERS, TEXT, or a description of what else it holds.
        read: gives the values as they are stored.
        modes: gives its modes, if the file itself ties names or labels to its axes.
        decode: turns the stored values into those that are meant, with notes for the user.
        frame_axes: how many of its last axes run over MATLAB's cells or structs.
        is_auxiliary: it is a part or a coordinate of another, and so is read only if named.
    """

    shape: tuple[int, ...]
    kind: str
    read: Callable[[], NDArray[Any]]
    modes: Callable[[], Modes] | None = None
    decode: Callable[[NDArray[Any]], tuple[NDArray[Any], list[str]]] | None = None
    frame_axes: int = 0
    is_auxiliary: bool = False

    def decoded(self) -> tuple[NDArray[Any], list[str]]:
        return self.decode(self.read()) if self.decode else (self.read(), [])


@dataclass(frozen=True)
class ArrayFile:
    """A file's variables by name.

    Attributes:
        separator: what follows the name of a struct (".") or a group ("/") in a variable's name.
        notes: on what was skipped, whichever variable is read.
    """

    name: str
    variables: Mapping[str, Variable]
    separator: str = "."
    notes: tuple[str, ...] = ()

    @property
    def candidates(self) -> list[str]:
        """The arrays of numbers with two or more axes that are longer than 1."""
        return [
            key
            for key, variable in self.variables.items()
            if variable.kind == NUMBERS
            and order_of(variable.shape) >= 2
            and 0 not in variable.shape
        ]

    @property
    def default_variable(self) -> str | None:
        """The variable to read by default: the only candidate, or the only one named like `X`."""
        candidates = {key: self.variables[key] for key in self.candidates}
        main = {key: variable for key, variable in candidates.items() if not variable.is_auxiliary}
        # In NetCDF, `x` is a place and not the data.
        usual = [key for key in main if key.lower() in _DATA_NAMES and not main[key].modes]
        # Frames and a DataSet lie in a struct, but are as likely to be meant as an array outside.
        whole = [key for key in main if main[key].frame_axes or main[key].modes]
        outer = [key for key in main if key not in whole and not {".", "{"} & set(key)]
        inner = [key for key in main if key.lower().endswith((".x", ".data"))]
        if self.separator == "/":
            shapes = [variable.shape for variable in main.values()]
            # X and Y of one shape are a grid.
            choices = [list(main), [key for key in usual if shapes.count(main[key].shape) == 1]]
        elif outer:
            choices = [outer + whole, usual]
        else:
            choices = [list(main), usual or inner]
        return next((keys[0] for keys in choices if len(keys) == 1), None)

    @property
    def usual_order(self) -> str:
        return "F" if self.name.lower().endswith(".mat") else "C"

    @property
    def settings(self) -> dict[str, Any]:
        """The settings that Save wrote beside the arrays, or none."""
        try:
            settings = json.loads("".join(self.entries("settings") or ()))
        except ValueError:
            return {}
        return settings if isinstance(settings, dict) else {}

    def describe(self, key: str) -> str:
        shape, kind = self.variables[key][:2]
        described = {NUMBERS: shape_text(shape) or "one number", TEXT: "text or cells"}
        return f"{key or 'one array'} ({described.get(kind, kind)})"

    def title(self, key: str) -> str:
        return f"{key} in {self.name}" if key else self.name

    def chosen(self, variable: str | None) -> str:
        if not self.candidates:
            held = some_of([self.describe(key) for key in self.variables] or ["nothing"])
            raise InputError(
                f"{self.name} holds {held}, but no array of real numbers of order 2 to "
                f"{limits.MAX_ORDER}. Save the data as a full (dense) numeric array, and not as a "
                "table."
            )
        key = self.default_variable if variable is None else variable
        if key is not None and key in self.candidates:
            return key
        problem = "several arrays" if variable is None else f"no usable array named {variable!r}"
        shapes = {key: shape_text(self.variables[key].shape) for key in self.candidates}
        options = (f"  variable={key!r}  # {shape}" for key, shape in shapes.items())
        if variable is not None and variable in self.variables:
            problem += f": it is {self.describe(variable)}"
        raise InputError("\n".join([f"{self.name} holds {problem}. Choose one:", *options]))

    def values(self, key: str) -> NDArray[Any]:
        return self.noted_values(key)[0]

    def noted_values(self, key: str) -> tuple[NDArray[Any], list[str]]:
        """Read a variable in its own type, with notes. `X` is reshaped if there is a `DimX`."""
        shape = self.shape(key)
        order = order_of(shape)
        if order > limits.MAX_ORDER:
            raise InputError(
                f"{self.title(key)} has order {order}, but the limit is {limits.MAX_ORDER}."
            )
        values, notes = self.variables[key].decoded()
        if values.dtype.kind == "c":
            raise InputError(f"{self.title(key)} holds complex numbers, but must hold real ones.")
        return values.reshape(shape, order="F"), [*notes, *self.notes]

    def tensor(self, key: str) -> tuple[Floats, list[str]]:
        values, notes = self.noted_values(key)
        values = real_array("x", values.astype(values.dtype.newbyteorder("="), "C", copy=False))
        return checked_tensor(values, self.title(key)), notes

    def label_candidates(self, key: str) -> list[str]:
        """List the variables with one class for each position along some axis of `key`."""
        sizes = self.shape(key)
        return [
            other
            for other, (shape, kind, *_) in self.variables.items()
            if other not in (key, f"Dim{key}")
            and kind in (NUMBERS, TEXT)
            and 0 < math.prod(shape) <= 1000 * limits.MAX_IMAGES
            and (order_of(shape) in (1, 2) or (other == "labels" and self.is_saved_set(key)))
            and max(shape) in sizes
            and self.entries(other) is not None
        ]

    def named_like_labels(self, key: str) -> list[str]:
        """List the variables named like labels of `key`: `gnd`, or `y_test` for `x_test`."""
        name = key.lower()
        paired = {name.replace(x, y, 1) for x in _DATA_NAMES for y in _LABEL_NAMES} - {name}
        # A plain `y` belongs to `X`, and not to an `X_test` beside it.
        for names in (paired, _LABEL_NAMES if self.default_variable in (key, None) else ()):
            matching = [
                other for other in self.variables if other.lower() in names and other != key
            ]
            if matching:
                return matching
        return []

    def default_labels(self, key: str) -> str | None:
        usable = self.label_candidates(key)
        return next((name for name in self.named_like_labels(key) if name in usable), None)

    def labels(self, key: str, labels: str) -> list[str]:
        usable = self.label_candidates(key)
        if labels not in usable:
            raise InputError(
                f"labels is {labels!r}, but must name a variable with a whole number or a text for "
                f"each image. {self.name} has {', '.join(map(repr, usable)) or 'none'}."
            )
        return self.entries(labels) or []

    def is_saved_set(self, key: str) -> bool:
        """Tell whether `key` holds images as Save writes them, with names and classes."""
        shape = self.variables[key].shape
        beside = (name for name in ("labels", "image_names", "objects") if name in self.variables)
        return (
            (key, len(shape)) == ("images", 4)
            and {"image_names", "settings"} <= self.variables.keys()
            and all(math.prod(self.variables[name].shape) == shape[0] for name in beside)
        )

    def entries(self, key: str) -> list[str] | None:
        """Read texts, whole numbers or one-hot rows as one text each. Anything else gives None."""
        try:
            values = np.atleast_1d(self.variables[key].read().squeeze())
        except (InputError, KeyError):
            return None
        if values.dtype.kind in "US" and values.ndim == 1 and values.size:
            texts = np.char.decode(values, errors="replace") if values.dtype.kind == "S" else values
            return [readable(text) or "(empty)" for text in texts.tolist()]
        if values.dtype.kind not in "biuf" or not np.isfinite(values).all():
            return None
        if values.ndim == 2:  # one column for each class, or else no labels
            values = values if len(values) >= values.shape[1] else values.T
            is_one_hot = np.isin(values, (0, 1)).all() and (values.sum(axis=1) == 1).all()
            return list(map(str, values.argmax(axis=1))) if is_one_hot else None
        return [str(int(number)) for number in values] if (values % 1 == 0).all() else None

    def shape(self, key: str) -> tuple[int, ...]:
        """Give a variable's shape, or the one that its `Dim` vector folds it to."""
        shape = self.variables[key].shape
        sizes = self.variables.get(f"Dim{key}")
        if self.variables[key].modes:
            return shape
        if len(shape) > 2 or not sizes or sizes.kind != NUMBERS or order_of(sizes.shape) != 1:
            return shape
        folded = tuple(np.nan_to_num(sizes.read().ravel()[:32].real).astype(int).tolist())
        if min(folded) < 1 or math.prod(folded) != math.prod(shape):
            raise InputError(
                f"Dim{key} in {self.name} gives the shape {shape_text(folded)}, but {key} is "
                f"{shape_text(shape)} and cannot be folded into that shape. Correct Dim{key}, or "
                f"save the file without Dim{key}."
            )
        return folded


def checked_tensor(values: Floats, name: str) -> Floats:
    if np.isnan(values).all():
        raise InputError(f"Every entry of {name} is missing.")
    refuse_infinities(name, values)
    return values


def missing_note(count: int, name: str, marker: str) -> str:
    entries = "1 entry" if count == 1 else f"{count:,} entries"
    return f"Read as missing: {entries} of {name} with {marker}."


def order_of(shape: Sequence[int]) -> int:
    """Count the axes that are longer than 1."""
    return sum(size != 1 for size in shape)
