"""The names of a tensor's modes, and the labels along them."""

import re
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from tnviz._support.errors import InputError
from tnviz._support.fingerprints import contents
from tnviz._support.imports import late_import
from tnviz._support.types import Floats, Indices
from tnviz._support.validation import whole_number
from tnviz._support.wording import and_list, capitalised, shape_text

Labels = NDArray[Any]  # numbers, dates or texts
ModeKey = str | int  # a mode's name, or its number from 0
OFFSETS_ATTRIBUTE = "centred_with_missing_entries"
SAMPLES_ATTRIBUTE = "holds_samples"
_SAMPLE_NAME = re.compile(
    r"(sample|subject|patient|participant|specimen|trial|image)s?"
    r"[ _.-]?(id|name|label|code|index|number|no\.?|nr\.?)?",
    re.IGNORECASE,
)
_TIME_UNITS: dict[str, Any] = {"days": "D", "h": "h", "min": "m", "s": "s", "ms": "ms"}


@dataclass(frozen=True, eq=False)
class Mode:
    """One mode of a tensor.

    Attributes:
        labels: one for each position, or None in a plain array.
        descriptors: further facts about each position, such as a sample's group.
        has_offsets: it was centred across while entries were missing, so a fit must estimate an
            offset for each fibre along it. A `DataArray` marks that on its coordinate.
        holds_samples: the user has said so, whatever the modes' names and order.
    """

    name: str
    size: int
    labels: Labels | None = None
    unit: str = ""
    descriptors: Mapping[str, Labels] = field(default_factory=dict)
    has_offsets: bool = False
    holds_samples: bool = False

    @property
    def fingerprint(self) -> Hashable:
        descriptors = dict(self.descriptors)
        return contents((self.name, self.size, self.labels, descriptors, self.attributes))

    @property
    def attributes(self) -> dict[str, object]:
        """What its coordinate in a `DataArray` holds in `attrs`."""
        named = {"units": self.unit, OFFSETS_ATTRIBUTE: int(self.has_offsets)}
        named[SAMPLES_ATTRIBUTE] = int(self.holds_samples)
        return {name: value for name, value in named.items() if value}

    @property
    def title(self) -> str:
        return capitalised(self.name) + f" ({self.unit})" * bool(self.unit)

    @property
    def extent(self) -> str:
        """Its name, with its first and last labels if it has any."""
        if self.labels is None:
            return self.name
        first, last = label_texts(self.labels[[0, -1]])
        return f"{self.name} ({first} to {last}{f' {self.unit}' if self.unit else ''})"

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

    @cached_property
    def texts(self) -> list[str]:
        """The labels as people read them. Without any, the positions are numbered from 1."""
        return label_texts(np.arange(self.size) + 1 if self.labels is None else self.labels)

    @property
    def index(self) -> Any:
        """The labels as a pandas index. Without any, the positions are numbered from 0."""
        labels = range(self.size) if self.labels is None else self.labels
        return late_import("pandas").Index(labels, name=self.name)

    def slice_name(self, at: int) -> str:
        """Name a position, as in "sample mix2", "emission 300 nm" and "mode 3 at 4"."""
        at_word = " at" * self.name[-1:].isdigit()
        return f"{self.name}{at_word} {self.texts[at]} {self.unit}".rstrip()

    def position(self, label: object) -> int:
        """Find a label, which may be given as its text. Without labels, it is a position from 0."""
        if self.labels is None:
            return whole_number("label", label, least=0, most=self.size - 1)
        is_date = self.labels.dtype.kind == "M"
        with suppress(ValueError, TypeError):
            given = np.array([label], "M") if is_date else plain_labels([label])
            return self.texts.index(label_texts(given)[0])
        shown = label if isinstance(label, np.number) else repr(label)
        raise InputError(f"There is no label {shown} along {self.extent}.")

    def take(self, positions: Indices) -> "Mode":
        labels = None if self.labels is None else self.labels[positions]
        descriptors = {name: each[positions] for name, each in self.descriptors.items()}
        return replace(self, size=len(positions), labels=labels, descriptors=descriptors)


class Modes(tuple[Mode, ...]):
    """A tensor's modes. Either all have labels, or none has."""

    @classmethod
    def of(cls, x: Any) -> "Modes":
        """Read the modes of an `xarray.DataArray`, a `pandas.DataFrame` or any other array."""
        if isinstance(own := getattr(x, "modes", None), Modes) and own.are_labelled:
            return own
        if hasattr(x, "iloc") and not hasattr(x, "dims") and x.ndim == 2:
            names = [str(x.index.name or "row"), str(x.columns.name or "column")]
            return cls(map(_mode_of, names if len(set(names)) == 2 else ("row", "column"), x.axes))
        if not hasattr(x, "dims") or not hasattr(x, "coords"):
            return cls.named(None, np.shape(x))
        if len(set(map(str, x.dims))) < x.ndim:
            raise InputError(f"x has the modes {x.dims}, but their names must differ.")
        modes = []
        for dim in x.dims:
            along = {k: v for k, v in x.coords.items() if v.dims == (dim,) and k != dim}
            descriptors = {str(name): plain_labels(each) for name, each in along.items()}
            attributes = x.coords[dim].attrs if dim in x.coords else {}
            mode = _mode_of(str(dim), x.get_index(dim), str(attributes.get("units", "")))
            has_offsets = bool(attributes.get(OFFSETS_ATTRIBUTE))
            mode = replace(mode, holds_samples=bool(attributes.get(SAMPLES_ATTRIBUTE)))
            modes.append(replace(mode, descriptors=descriptors, has_offsets=has_offsets))
        return cls(modes)

    @classmethod
    def named(cls, names: Iterable[str] | None, shape: Sequence[int]) -> "Modes":
        """Make modes without labels. By default they are "mode 1", "mode 2" and so on."""
        return cls(map(Mode, names or (f"mode {n + 1}" for n in range(len(shape))), shape))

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

    def number(self, key: object, argument: str = "mode") -> int:
        """Find a mode by its name or its number from 0. None stands for the samples' mode.

        That is the one marked or named so; or else the first, or in a plain array the last.
        """
        if key is None:
            said = [at for at, mode in enumerate(self) if mode.holds_samples]
            named = iter(said or (at for at, mode in enumerate(self) if mode.is_named_like_samples))
            return next(named, 0) if self.are_labelled else len(self) - 1
        if isinstance(key, str) and key in self.names:
            return self.names.index(key)
        is_number = isinstance(key, int | np.integer) and not isinstance(key, bool)
        if is_number and key in range(-len(self), len(self)):
            return range(len(self))[cast(int, key)]
        known = f"The modes are {and_list(map(repr, self.names))}, or"
        known = known if self.are_labelled else "A plain array's modes have no names: they are"
        raise InputError(
            f"{argument} is {key!r}, but there is no such mode. {known} 0 to {len(self) - 1}."
        )

    def numbers(self, keys: object, argument: str) -> list[int]:
        """Find the modes of one key or a list of them. True stands for all, and None for none."""
        if keys is None or isinstance(keys, bool | np.bool_):
            return list(range(len(self) if keys else 0))
        listed = list(keys) if isinstance(keys, Iterable) and not isinstance(keys, str) else [keys]
        if any(isinstance(key, bool | np.bool_) for key in listed):
            raise InputError(f"{argument} is {keys!r}, but must list the modes by name or number.")
        return sorted({self.number("None" if k is None else k, argument) for k in listed})

    def take(self, mode: int, positions: Indices) -> "Modes":
        return Modes(each.take(positions) if at == mode else each for at, each in enumerate(self))

    def check_same(self, of_fit: "Modes") -> None:
        """Check that a tensor with these modes is the one that a fit with those describes."""
        are_labelled = self.are_labelled and of_fit.are_labelled
        if are_labelled and self.names != of_fit.names:
            raise InputError(f"x has the modes {self.names}, but the fit has {of_fit.names}.")
        if self.shape != of_fit.shape:
            shapes = shape_text(self.shape), shape_text(of_fit.shape)
            raise InputError("x is {}, but the fit is of a tensor of {}.".format(*shapes))
        for ours, theirs in zip(self, of_fit, strict=True) if are_labelled else ():
            if ours.texts != theirs.texts:
                raise InputError(f"x and the fit have different labels along {ours.name!r}.")

    def labelled(self, values: Floats) -> Any:
        """Make an `xarray.DataArray` of values with these modes."""
        coords: dict[str, Any] = {}
        for mode in self:
            coords |= {name: (mode.name, each) for name, each in mode.descriptors.items()}
        for mode in (each for each in self if each.labels is not None):
            coords[mode.name] = mode.name, mode.labels, mode.attributes
        return late_import("xarray").DataArray(values, coords, self.names)

    def with_offsets(self, numbers: Collection[int]) -> "Modes":
        """Mark these modes as having offsets, besides any that have them already."""
        return Modes(
            replace(mode, has_offsets=True) if at in numbers else mode
            for at, mode in enumerate(self)
        )

    @property
    def arrays(self) -> dict[str, object]:
        """The names, units, labels and descriptors, named for saving. A plain array has none."""
        if not self.are_labelled:
            return {}
        named: dict[str, object] = {"mode_names": self.names, "mode_units": [m.unit for m in self]}
        for n, mode in enumerate(self, 1):
            own = {"labels": mode.labels}
            if mode.descriptors:
                own["descriptors"] = np.array(list(mode.descriptors))
            own |= {f"descriptor_{k}": v for k, v in enumerate(mode.descriptors.values(), 1)}
            named |= {f"mode_{n}_{key}": _storable(np.asarray(v)) for key, v in own.items()}
        return named


def _mode_of(name: str, index: Any, unit: str = "") -> Mode:
    """Make a mode of a pandas index. Times stay as on their own clock, and spans become numbers."""
    if getattr(index, "tz", None):
        index = index.tz_localize(None)
    if index.dtype.kind == "m":
        spans = {unit: index / np.timedelta64(1, code) for unit, code in _TIME_UNITS.items()}
        unit = next((unit for unit, each in spans.items() if abs(each).max() >= 3), "ms")
        index = spans[unit]
    return Mode(name, len(index), plain_labels(index), unit)


def are_numbers(labels: Labels) -> bool:
    return labels.dtype.kind in "if"


def label_texts(labels: Labels) -> list[str]:
    if labels.dtype.kind == "M":
        return np.datetime_as_string(labels, unit="auto").tolist()
    return [f"{each:.12g}" if isinstance(each, float) else str(each) for each in labels.tolist()]


def _storable(labels: Labels) -> Labels:
    return np.array(label_texts(labels)) if labels.dtype.kind == "M" else labels


def plain_labels(given: Any) -> Labels:
    """Convert to signed numbers, dates or texts. Unsigned ones would wrap round if subtracted."""
    labels = np.array(given)
    if labels.dtype.kind == "O" and all(isinstance(each, int | float) for each in labels):
        labels = np.array(labels.tolist())
    if labels.dtype == np.float32:  # so that 0.1 does not read 0.100000001
        return labels.astype(str).astype(np.float64)
    if labels.dtype.kind in "iufM":
        return labels.astype(np.int64) if labels.dtype.kind == "u" else labels
    if labels.dtype.kind in "mS":
        labels = late_import("pandas").Series(labels).astype(str)
    return np.array([str(each) for each in labels], str)
