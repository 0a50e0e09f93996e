"""Puts new samples in the order of earlier ones, by the names and labels of their modes."""

import os
import re
from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from tnviz._support.errors import InputError
from tnviz._support.fingerprints import contents
from tnviz._support.imports import late_import
from tnviz._support.types import Floats, Indices
from tnviz._support.validation import real_array, refuse_infinities
from tnviz._support.wording import and_list, shape_text, some_of
from tnviz.data.labels import label_texts, plain_labels
from tnviz.data.modes import Mode, Modes

# The names that a reader or xarray gives to a mode that has none.
_DEFAULT_NAME = re.compile(r"row|column|mode \d|dim_\d")
_ROUNDING = 1e-6  # of a label that was stored in single precision
_MAX_LISTED = 6


class Mismatch(InputError):
    """New samples have other modes or labels than the earlier ones."""


class Aligned(NamedTuple):
    """New samples along the first axis of `values`.

    Attributes:
        samples: their mode, with its labels and descriptors.
        is_lone: one sample was given without a mode of samples.
        notes: on the labels that they lack.
    """

    values: Floats
    samples: Mode
    is_lone: bool
    notes: list[str]


@dataclass(frozen=True, eq=False)
class SampleLayout:
    """What earlier samples looked like.

    Attributes:
        modes: those of one sample.
        name, position: those of the mode of samples.
    """

    modes: Modes
    name: str
    position: int

    @classmethod
    def of(cls, modes: Modes, samples: int) -> "SampleLayout":
        own = (
            Mode(mode.name, mode.size, mode.labels, mode.unit, left_out=mode.left_out)
            for mode in modes.without(samples)
        )
        return cls(Modes(own), modes[samples].name, samples)

    @property
    def fingerprint(self) -> Hashable:
        return contents((self.modes, self.name, self.position))

    def with_samples(self, samples: Mode) -> Modes:
        """Give all the modes of a tensor of these samples."""
        return Modes([*self.modes[: self.position], samples, *self.modes[self.position :]])

    def align(self, new: Any, tolerance: float = 0.0) -> Aligned:
        """Match labelled samples by name and label, and plain ones by position.

        Args:
            tolerance: by what share of the smallest step a number may miss its label.
        """
        if isinstance(new, str | os.PathLike):
            raise InputError(
                "new is a path, but must be an array. Read the file first, for example with "
                "model.read(path)."
            )
        if isinstance(new, list | tuple) and any(hasattr(part, "dims") for part in new):
            raise InputError(
                "new is a list of labelled arrays, and stacking them would lose their labels. "
                "Join the arrays with xarray.concat first."
            )
        values = real_array("new", new)
        refuse_infinities("new", values)
        modes = Modes.of(new)
        if not (modes.are_labelled and self.modes.are_labelled):
            return self._by_position(values, modes)

        modes, notes = self._with_near_labels(modes, tolerance)
        axes = [self._axis_for(mode, modes) for mode in self.modes]
        others = [axis for axis in range(len(modes)) if axis not in axes]
        # Of several modes of size 1, the samples' is the one with the name that it had.
        others.sort(key=lambda axis: (modes[axis].size == 1, modes[axis].name != self.name))
        if any(modes[axis].size > 1 for axis in others[1:]):
            raise Mismatch(self._on_other_modes(modes))
        shape = [modes[axis].size for axis in axes]
        values = values.transpose(*others, *axes).reshape(-1, *shape)

        for number, (wanted, axis) in enumerate(zip(self.modes, axes, strict=True), 1):
            positions = positions_of(wanted, modes[axis])
            values = _taken(values, number, positions)
            if (positions < 0).any():
                lacking = [wanted.texts[index] for index in np.flatnonzero(positions < 0)]
                notes.append(
                    f"The new samples lack {_listed(wanted, lacking)}. The absent values are "
                    "treated as missing entries."
                )
        samples = modes[others[0]] if others else self._lone_sample(new)
        return Aligned(values, samples, not others, notes)

    def _with_near_labels(self, modes: Modes, tolerance: float) -> tuple[Modes, list[str]]:
        """Move a mode's numbers to the earlier ones, if all lie within the tolerance of those."""
        moved = list(modes)
        notes = []
        for axis, given in enumerate(modes if tolerance else ()):
            for wanted in self.modes:
                is_same = wanted.name == given.name or _is_unnamed(wanted, given)
                if not (is_same and wanted.is_numeric and given.is_numeric):
                    continue
                known = np.append(np.asarray(wanted.labels), np.array(wanted.left_out, float))
                nearest, step = _nearest(known, np.asarray(given.labels))
                largest = np.abs(np.asarray(given.labels) - nearest).max()
                if 0 < largest <= tolerance * step < np.inf:
                    moved[axis] = replace(given, labels=nearest)
                    notes.append(
                        f"The new samples' coordinates along {wanted.name} differ from the "
                        f"earlier samples' by up to {largest:.2g}. The earlier coordinates are "
                        "used instead."
                    )
        return Modes(moved), notes

    def _by_position(self, values: Floats, modes: Modes) -> Aligned:
        shape = self.modes.shape
        if values.shape == shape:
            return Aligned(values[None], Mode(self.name, 1), True, [])
        if len(modes) != len(shape) + 1 or modes.without(self.position).shape != shape:
            wanted = [f"{size:,}" for size in shape]
            wanted.insert(self.position, "n")
            raise Mismatch(
                f"The new samples have shape {shape_text(values.shape)}, but must be "
                f"{' × '.join(wanted)} to match the earlier samples, where n is the number of new "
                "samples."
            )
        samples = modes[self.position]
        if not modes.are_labelled:
            samples = replace(samples, name=self.name)
        return Aligned(np.moveaxis(values, self.position, 0), samples, False, [])

    def _axis_for(self, wanted: Mode, modes: Modes) -> int:
        """Find a mode by its name. Where either has none of its own, equal labels will do."""
        if wanted.name in modes.names and not _DEFAULT_NAME.fullmatch(wanted.name):
            return modes.names.index(wanted.name)
        candidates = [axis for axis, mode in enumerate(modes) if self._could_be(wanted, mode)]
        has_twin = sum(set(mode.texts) == set(wanted.texts) for mode in self.modes) > 1
        if len(candidates) == 1 and not has_twin:
            return candidates[0]
        if wanted.name in modes.names:
            return modes.names.index(wanted.name)
        raise Mismatch(self._on_other_modes(modes))

    def _could_be(self, wanted: Mode, given: Mode) -> bool:
        if given.name.casefold() == wanted.name.casefold():
            return not _DEFAULT_NAME.fullmatch(wanted.name) or _has_labels_of(wanted, given)
        return (
            _is_unnamed(wanted, given) and given.name != self.name and _has_labels_of(wanted, given)
        )

    def _on_other_modes(self, modes: Modes) -> str:
        return (
            f"The new samples have the modes {and_list(mode.extent for mode in modes)}. Besides "
            "the mode that lists the samples, they must have "
            f"{and_list(mode.extent for mode in self.modes)}."
        )

    def _lone_sample(self, new: Any) -> Mode:
        """Label a sample by what selecting it from a `DataArray` left behind, or else by 1."""
        coordinates = getattr(new, "coords", {})
        label = coordinates[self.name].values if self.name in coordinates else 1
        return Mode(self.name, 1, plain_labels(np.ravel(label)[:1]))


def positions_of(wanted: Mode, given: Mode) -> Indices:
    """Find each wanted label among the given ones, or give -1. Refuse any other given label."""
    if wanted.unit and given.unit and wanted.unit.casefold() != given.unit.casefold():
        raise Mismatch(
            f"The new samples have {given.name} in {given.unit}, but the unit must be "
            f"{wanted.unit}."
        )
    if given.texts == wanted.texts:
        return np.arange(wanted.size)
    texts = _as_written_in(wanted, given)
    known = {*wanted.texts, *wanted.left_out}
    foreign = [text for text in texts if text not in known]
    if foreign:
        raise Mismatch(
            f"The new samples have {_listed(given, foreign)}, which the earlier samples did not "
            f"have. The earlier samples had {_listed(wanted, wanted.texts)}. Measure the new "
            "samples at the same points as the earlier samples, or interpolate to those points."
        )
    if len(set(texts)) < len(texts) or len(set(wanted.texts)) < wanted.size:
        raise Mismatch(
            f"A label occurs twice along {wanted.name}, so the new samples cannot be matched to "
            "the earlier samples by label. Make each label unique."
        )
    position_of = {text: position for position, text in enumerate(texts)}
    return np.array([position_of.get(text, -1) for text in wanted.texts])


def _has_labels_of(wanted: Mode, given: Mode) -> bool:
    return set(_as_written_in(wanted, given)) - set(wanted.left_out) == set(wanted.texts)


def _is_unnamed(*modes: Mode) -> bool:
    return any(_DEFAULT_NAME.fullmatch(mode.name) for mode in modes)


def _as_written_in(wanted: Mode, given: Mode) -> list[str]:
    """Write the given labels. A number that differs from a wanted one by rounding becomes it."""
    if not wanted.is_numeric or np.asarray(given.labels).dtype.kind == "M":
        return given.texts
    # One text among the labels has made texts of them all.
    numbers = late_import("pandas").to_numeric(given.labels, errors="coerce")
    nearest, step = _nearest(np.asarray(wanted.labels), numbers)
    # Large labels, such as time stamps, can differ by whole steps within the rounding.
    allowed = np.minimum(_ROUNDING * np.abs(nearest), step / 100)
    is_equal = np.abs(numbers - nearest) <= allowed
    return np.where(is_equal, label_texts(nearest), given.texts).tolist()


def _nearest(known: Floats, numbers: Floats) -> tuple[Floats, float]:
    """Give the nearest known number to each number, and the smallest step between known ones."""
    ordered = np.sort(known)
    midpoints = (ordered[1:] + ordered[:-1]) / 2
    step = np.diff(ordered.astype(float)).min(initial=np.inf)
    return ordered[np.searchsorted(midpoints, numbers)], float(step)


def _taken(values: Floats, axis: int, positions: Indices) -> Floats:
    """Select positions along an axis, with NaN for each -1."""
    if np.array_equal(positions, np.arange(values.shape[axis])):
        return values
    taken = values.take(positions, axis)
    np.moveaxis(taken, axis, 0)[positions < 0] = np.nan
    return taken


def _listed(mode: Mode, texts: list[str]) -> str:
    return f"{mode.name} {some_of(texts, _MAX_LISTED)} {mode.unit}".rstrip()
