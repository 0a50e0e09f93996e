"""The names of a tensor's modes, and the labels along them."""

import json
import re
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, cast

import numpy as np

from tnviz._support.errors import InputError
from tnviz._support.fingerprints import contents
from tnviz._support.imports import late_import
from tnviz._support.properties import cached_property
from tnviz._support.types import Floats, Indices
from tnviz._support.validation import whole_number
from tnviz._support.wording import and_list, capitalised, shape_text
from tnviz.data.descriptors import Categories, Descriptors
from tnviz.data.labels import Labels, are_numbers, label_texts, plain_labels

ModeKey = str | int  # a mode's name, or its number from 0
OFFSETS_ATTRIBUTE = "centred_with_missing_entries"
SAMPLES_ATTRIBUTE = "holds_samples"
PREPARATION_ATTRIBUTE = "preprocessed"
LEFT_OUT_ATTRIBUTE = "labels_left_out"
SAMPLE_MODE_VARIABLE = "sample_mode"  # in a saved file, the number from 1 of the mode so marked
_SAMPLE_NAME = re.compile(
    r"(sample|subject|patient|participant|specimen|trial|recording|image)s?"
    r"[ _.-]?(id|name|label|code|index|number|no\.?|nr\.?)?",
    re.IGNORECASE,
)
_TIME_UNITS: dict[str, Any] = {"days": "D", "h": "h", "min": "m", "s": "s", "ms": "ms"}


@dataclass(frozen=True, eq=False)
class Mode:
    """One mode of a tensor, with its name and the labels along it.

    Attributes
    ----------
    name : str
        Its name, such as "emission".
    size : int
        The number of positions along it.
    labels : array or None
        A label for each position. It is None in a plain array.
    unit : str
        The unit of the labels, or "".
    descriptors : mapping of str to array
        Further facts about each position, such as a sample's group.
    holds_samples : bool
        Whether it was marked as the mode of samples. The mark overrules the modes' names and order.
    has_offsets : bool
        Whether the tensor was centred across it while entries were missing. A fit then estimates an
        offset for each fibre along it.
    preparation : str
        The mark that `preprocess` left on the tensor, or "".
    left_out : tuple of str
        The labels that `leave_out` removed. They are removed from new samples too.

    Examples
    --------
    >>> emission = tnviz.Samples(tnviz.load_bundled("mixtures")).tensor.modes[1]
    >>> emission.name, emission.size, emission.unit
    ('emission', 41, 'nm')
    """

    name: str
    size: int
    labels: Labels | None = None
    unit: str = ""
    descriptors: Mapping[str, Labels] = field(default_factory=dict)
    has_offsets: bool = False
    holds_samples: bool = False
    preparation: str = field(default="", repr=False)
    left_out: tuple[str, ...] = field(default=(), repr=False)

    @property
    def fingerprint(self) -> Hashable:
        descriptors = Descriptors(self.descriptors)
        return contents((self.name, self.size, self.labels, descriptors, self.attributes))

    @property
    def stored_arrays(self) -> list[Labels]:
        """The arrays that hold its labels and descriptors, without copying."""
        arrays = Descriptors(self.descriptors).stored_arrays
        return arrays if self.labels is None else [self.labels, *arrays]

    @property
    def attributes(self) -> dict[str, object]:
        """What its coordinate in a `DataArray` holds in `attrs`."""
        attributes = {"units": self.unit, SAMPLES_ATTRIBUTE: int(self.holds_samples)}
        return {name: value for name, value in attributes.items() if value} | self.marks

    @property
    def marks(self) -> dict[str, object]:
        """Those of its `attributes` that say how the tensor was prepared."""
        marks = {
            OFFSETS_ATTRIBUTE: int(self.has_offsets),
            PREPARATION_ATTRIBUTE: self.preparation,
            LEFT_OUT_ATTRIBUTE: json.dumps(self.left_out) if self.left_out else "",
        }
        return {name: value for name, value in marks.items() if value}

    @property
    def title(self) -> str:
        name = capitalised(self.name)
        return f"{name} ({self.unit})" if self.unit else name

    @property
    def extent(self) -> str:
        """Its name, with its first and last labels if it has any."""
        if self.labels is None:
            return self.name
        first, last = label_texts(self.labels[[0, -1]])
        unit = f" {self.unit}" if self.unit else ""
        return f"{self.name} ({first} to {last}{unit})"

    @property
    def is_numeric(self) -> bool:
        return self.labels is not None and are_numbers(self.labels)

    @property
    def is_counted(self) -> bool:
        """Whether its labels are only 1, 2, 3 and so on."""
        return not self.unit and np.array_equal(np.asarray(self.labels), np.arange(self.size) + 1)

    @property
    def is_named_like_samples(self) -> bool:
        return bool(_SAMPLE_NAME.fullmatch(self.name))

    @property
    def is_of_samples(self) -> bool:
        """Whether it is marked or named as the mode of samples."""
        return self.holds_samples or self.is_named_like_samples

    @cached_property
    def texts(self) -> list[str]:
        """The labels as people read them. Without any, the positions are numbered from 1."""
        return label_texts(np.arange(self.size) + 1 if self.labels is None else self.labels)

    @property
    def index(self) -> Any:
        """The labels as a pandas index. Without any, the positions are numbered from 0."""
        labels = range(self.size) if self.labels is None else self.labels
        return late_import("pandas").Index(labels, name=self.name)

    def categories(self, descriptor: str) -> Categories:
        """Sort the positions into categories by one of the descriptors.

        Parameters
        ----------
        descriptor : str
            The descriptor's name.

        Returns
        -------
        Categories
            They are in sorted order, unless the descriptor has an order of its own.
        """
        return Descriptors(self.descriptors).categories(descriptor)

    def slice_name(self, position: int) -> str:
        """Name a position, as in "sample mix2", "emission 300 nm" and "mode 3 at 4"."""
        name = f"{self.name} at" if self.name[-1:].isdigit() else self.name
        return f"{name} {self.texts[position]} {self.unit}".rstrip()

    def position(self, label: object) -> int:
        """Find a label, which may be given as its text. Without labels, it is a position from 0."""
        if self.labels is None:
            return whole_number("label", label, minimum=0, maximum=self.size - 1)
        is_date = self.labels.dtype.kind == "M"
        with suppress(ValueError, TypeError):
            given = np.array([label], "M") if is_date else plain_labels([label])
            return self.texts.index(label_texts(given)[0])
        shown = label if isinstance(label, np.number) else repr(label)
        raise InputError(f"There is no label {shown} along {self.extent}.")

    def take(self, positions: Indices) -> "Mode":
        """Select positions, with their labels and descriptors."""
        labels = None if self.labels is None else self.labels[positions]
        descriptors = Descriptors(self.descriptors).take(positions)
        return replace(self, size=len(positions), labels=labels, descriptors=descriptors)


class Modes(tuple[Mode, ...]):
    """A tensor's modes, as a tuple of `Mode`. Either all have labels, or none has.

    Wherever tnviz asks for a mode, you may give its name or its number from 0.

    The **mode of samples** is the default of most arguments that ask for a mode. It is the one
    named sample, subject, patient, participant, specimen, trial, recording or image. Names such as
    `Samples` and `patient_id` count too. If no mode has such a name, it is the first mode of a
    labelled tensor, and the last mode of a plain array. A mode that `merge_modes` or a `Layout` has
    marked as the mode of samples takes precedence over these rules.

    Attributes
    ----------
    names : tuple of str
        The name of each mode.
    shape : tuple of int
        The size of each mode.
    are_labelled : bool
        Whether the modes have labels.

    Examples
    --------
    >>> modes = tnviz.Samples(tnviz.load_bundled("serology")).tensor.modes
    >>> modes.names, modes.shape
    (('sample', 'antigen', 'receptor'), (438, 6, 11))
    """

    @classmethod
    def of(cls, x: Any) -> "Modes":
        """Read the modes of an `xarray.DataArray`, a `pandas.DataFrame` or any other array."""
        own = getattr(x, "modes", None)
        if isinstance(own, Modes) and own.are_labelled:
            return own
        if hasattr(x, "iloc") and not hasattr(x, "dims") and x.ndim == 2:
            names = [str(x.index.name or "row"), str(x.columns.name or "column")]
            if names[0] == names[1]:
                names = ["row", "column"]
            return cls(map(_mode_of_index, names, x.axes))
        if not hasattr(x, "dims") or not hasattr(x, "coords"):
            return cls.named(None, np.shape(x)).prepared_by(getattr(x, "preparation", ""))
        if len(set(map(str, x.dims))) < x.ndim:
            raise InputError(f"x has the modes {x.dims}, but their names must differ.")
        return cls(_mode_of_dimension(x, dimension) for dimension in x.dims)

    @classmethod
    def named(cls, names: Iterable[str] | None, shape: Sequence[int]) -> "Modes":
        """Make modes without labels. By default they are "mode 1", "mode 2" and so on."""
        numbered = (f"mode {number}" for number in range(1, len(shape) + 1))
        return cls(map(Mode, names or numbered, shape))

    def renamed(self, names: Sequence[str] | None, argument: str = "modes") -> "Modes":
        if names is None:
            return self
        is_list = np.iterable(names) and not isinstance(names, str)
        are_names = is_list and all(isinstance(name, str) and name for name in names)
        if not are_names or not len(set(names)) == len(names) == len(self):
            wanted = f"{len(self)} names that differ"
            raise InputError(f"{argument} is {names!r}, but must hold {wanted}.")
        return Modes(replace(mode, name=name) for mode, name in zip(self, names, strict=True))

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(mode.name for mode in self)

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(mode.size for mode in self)

    @property
    def are_labelled(self) -> bool:
        return any(mode.labels is not None for mode in self)

    @property
    def preparation(self) -> str:
        """The mark that `preprocess` left on the tensor, or "" if it has none."""
        return next((mode.preparation for mode in self if mode.preparation), "")

    def prepared_by(self, mark: str) -> "Modes":
        """Put the mark on every mode, so that any part of the tensor keeps it."""
        return Modes(replace(mode, preparation=mark) for mode in self) if mark else self

    def number(self, key: object, argument: str = "mode") -> int:
        """Find a mode by its name or its number from 0. None stands for the samples' mode."""
        if key is None:
            return self._samples_number()
        if isinstance(key, str) and key in self.names:
            return self.names.index(key)
        is_number = isinstance(key, int | np.integer) and not isinstance(key, bool)
        if is_number and key in range(-len(self), len(self)):
            return range(len(self))[cast(int, key)]
        if self.are_labelled:
            known = f"The modes are {and_list(map(repr, self.names))}, or"
        else:
            known = "A plain array's modes have no names: they are numbered"
        raise InputError(
            f"{argument} is {key!r}, but there is no such mode. {known} 0 to {len(self) - 1}."
        )

    def key(self, number: int) -> ModeKey:
        """Give a mode as a script names it: by its name, or in a plain array by its number."""
        return self[number].name if self.are_labelled else number

    def described_by(self, descriptor: object) -> int | None:
        """Find the mode that has this descriptor, if any has."""
        for number, mode in enumerate(self):
            if descriptor in list(mode.descriptors):
                return number
        return None

    def without(self, number: int) -> "Modes":
        """Give all modes but one."""
        return Modes(self[:number] + self[number + 1 :])

    def _samples_number(self) -> int:
        """Find the mode that is marked or named as the samples'; or else the first.

        In a plain array it is the last.
        """
        if not self.are_labelled:
            return len(self) - 1
        marked = [number for number, mode in enumerate(self) if mode.holds_samples]
        named = [number for number, mode in enumerate(self) if mode.is_named_like_samples]
        return (marked or named or [0])[0]

    def numbers(self, keys: object, argument: str) -> list[int]:
        """Find the modes of one key or a list of them. True stands for all, and None for none."""
        if keys is None or isinstance(keys, bool | np.bool_):
            return list(range(len(self))) if keys else []
        listed = list(keys) if isinstance(keys, Iterable) and not isinstance(keys, str) else [keys]
        if any(isinstance(key, bool | np.bool_) for key in listed):
            raise InputError(f"{argument} is {keys!r}, but must list the modes by name or number.")
        # Within a list, None must not stand for the samples' mode.
        return sorted({self.number("None" if key is None else key, argument) for key in listed})

    def take(self, mode: int, positions: Indices) -> "Modes":
        """Select positions along one of the modes."""
        modes = list(self)
        modes[mode] = modes[mode].take(positions)
        return Modes(modes)

    def check_same(self, of_fit: "Modes", name: str = "the fit") -> None:
        """Check that a tensor with these modes is the one that a fit with those describes."""
        are_labelled = self.are_labelled and of_fit.are_labelled
        if are_labelled and self.names != of_fit.names:
            raise InputError(f"x has the modes {self.names}, but {name} has {of_fit.names}.")
        if self.shape != of_fit.shape:
            raise InputError(
                f"x is {shape_text(self.shape)}, but the model was fitted to a tensor of "
                f"{shape_text(of_fit.shape)}."
            )
        if not are_labelled:
            return
        for ours, theirs in zip(self, of_fit, strict=True):
            if ours.texts != theirs.texts:
                raise InputError(f"x and {name} have different labels along {ours.name!r}.")

    def labelled(self, values: Floats) -> Any:
        """Make an `xarray.DataArray` of values with these modes."""
        coordinates: dict[str, Any] = {}
        for mode in self:
            coordinates |= Descriptors(mode.descriptors).coordinates(mode.name)
        for mode in self:
            if mode.labels is not None:
                coordinates[mode.name] = (mode.name, mode.labels, mode.attributes)
        return late_import("xarray").DataArray(values, coordinates, self.names)

    def with_offsets(self, numbers: Collection[int]) -> "Modes":
        """Mark these modes as having offsets, besides any that have them already."""
        return Modes(
            replace(mode, has_offsets=True) if number in numbers else mode
            for number, mode in enumerate(self)
        )

    @property
    def arrays(self) -> dict[str, object]:
        """The names, units, labels and descriptors, named for saving. A plain array has none."""
        if not self.are_labelled:
            return {}
        arrays: dict[str, object] = {
            "mode_names": self.names,
            "mode_units": [mode.unit for mode in self],
        }
        for number, mode in enumerate(self, 1):
            arrays[f"mode_{number}_labels"] = _storable(np.asarray(mode.labels))
            if mode.holds_samples:
                arrays.setdefault(SAMPLE_MODE_VARIABLE, number)
            if mode.descriptors:
                arrays[f"mode_{number}_descriptors"] = np.array(list(mode.descriptors))
            for index, values in enumerate(mode.descriptors.values(), 1):
                arrays[f"mode_{number}_descriptor_{index}"] = _storable(np.asarray(values))
        return arrays


def labelled_modes(x: Any) -> Modes:
    """Read the modes of a tensor that must have labels."""
    modes = Modes.of(x)
    if not modes.are_labelled:
        raise InputError("x is a plain array, but must have labels, as from tnviz.load_labelled.")
    return modes


def _mode_of_dimension(x: Any, dimension: Hashable) -> Mode:
    """Make a mode of one dimension of an `xarray.DataArray`."""
    attributes = x.coords[dimension].attrs if dimension in x.coords else {}
    unit = str(attributes.get("units", ""))
    along = {
        name: coordinate
        for name, coordinate in x.coords.items()
        if coordinate.dims == (dimension,) and name != dimension
    }
    return replace(
        _mode_of_index(str(dimension), x.get_index(dimension), unit),
        descriptors=Descriptors.from_coordinates(along),
        has_offsets=bool(attributes.get(OFFSETS_ATTRIBUTE)),
        holds_samples=bool(attributes.get(SAMPLES_ATTRIBUTE)),
        preparation=attributes.get(PREPARATION_ATTRIBUTE, ""),
        left_out=tuple(json.loads(attributes.get(LEFT_OUT_ATTRIBUTE, "[]"))),
    )


def _mode_of_index(name: str, index: Any, unit: str = "") -> Mode:
    """Make a mode of a pandas index. Times stay as on their own clock, and spans become numbers."""
    if getattr(index, "tz", None):
        index = index.tz_localize(None)
    if index.dtype.kind == "m":
        spans = {unit: index / np.timedelta64(1, code) for unit, code in _TIME_UNITS.items()}
        unit = next((unit for unit, counts in spans.items() if abs(counts).max() >= 3), "ms")
        index = spans[unit]
    return Mode(name, len(index), plain_labels(index), unit)


def _storable(labels: Labels) -> Labels:
    return np.array(label_texts(labels)) if labels.dtype.kind == "M" else labels
