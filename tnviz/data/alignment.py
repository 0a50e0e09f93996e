"""Puts new samples in the order of earlier ones, by the names and labels of their modes."""

import re
from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from tnviz._support.errors import InputError
from tnviz._support.fingerprints import contents
from tnviz._support.types import Floats, Indices
from tnviz._support.validation import real_array, refuse_infinities
from tnviz._support.wording import and_list, shape_text, some_of
from tnviz.data.labels import label_texts, plain_labels
from tnviz.data.modes import Mode, Modes

# The names that a reader or xarray gives to a mode that has none.
_DEFAULT_NAME = re.compile(r"row|column|mode \d|dim_\d")
_ROUNDING = 1e-6  # of a label that was stored in single precision
_MAX_LISTED = 6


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

    def align(self, new: Any) -> Aligned:
        """Match labelled samples by name and label, and plain ones by position."""
        values = real_array("new", new)
        refuse_infinities("new", values)
        modes = Modes.of(new)
        if not (modes.are_labelled and self.modes.are_labelled):
            return self._by_position(values, modes)

        axes = [self._axis_for(mode, modes) for mode in self.modes]
        others = [axis for axis in range(len(modes)) if axis not in axes]
        # Of several modes of size 1, the samples' is the one with the name that it had.
        others.sort(key=lambda axis: (modes[axis].size == 1, modes[axis].name != self.name))
        if any(modes[axis].size > 1 for axis in others[1:]):
            raise InputError(self._on_other_modes(modes))
        shape = [modes[axis].size for axis in axes]
        values = values.transpose(*others, *axes).reshape(-1, *shape)

        notes = []
        for number, (wanted, axis) in enumerate(zip(self.modes, axes, strict=True), 1):
            positions = positions_of(wanted, modes[axis])
            values = _taken(values, number, positions)
            if (positions < 0).any():
                lacking = [wanted.texts[index] for index in np.flatnonzero(positions < 0)]
                notes.append(f"The new samples lack {_listed(wanted, lacking)}, which is missing.")
        samples = modes[others[0]] if others else self._lone_sample(new)
        return Aligned(values, samples, not others, notes)

    def _by_position(self, values: Floats, modes: Modes) -> Aligned:
        shape = self.modes.shape
        if values.shape == shape:
            return Aligned(values[None], Mode(self.name, 1), True, [])
        if len(modes) != len(shape) + 1 or modes.without(self.position).shape != shape:
            wanted = [f"{size:,}" for size in shape]
            wanted.insert(self.position, "n")
            raise InputError(
                f"The new samples have shape {shape_text(values.shape)}, but must be "
                f"{' × '.join(wanted)}, for n samples like the earlier ones."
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
        raise InputError(self._on_other_modes(modes))

    def _could_be(self, wanted: Mode, given: Mode) -> bool:
        if given.name.casefold() == wanted.name.casefold():
            return not _DEFAULT_NAME.fullmatch(wanted.name) or _has_labels_of(wanted, given)
        is_unnamed = any(_DEFAULT_NAME.fullmatch(mode.name) for mode in (wanted, given))
        return is_unnamed and given.name != self.name and _has_labels_of(wanted, given)

    def _on_other_modes(self, modes: Modes) -> str:
        return (
            f"The new samples have the modes {and_list(mode.extent for mode in modes)}. They "
            f"must have {and_list(mode.extent for mode in self.modes)}, besides their mode of "
            "samples."
        )

    def _lone_sample(self, new: Any) -> Mode:
        """Label a sample by what selecting it from a `DataArray` left behind, or else by 1."""
        coordinates = getattr(new, "coords", {})
        label = coordinates[self.name].values if self.name in coordinates else 1
        return Mode(self.name, 1, plain_labels(np.ravel(label)[:1]))


def positions_of(wanted: Mode, given: Mode) -> Indices:
    """Find each wanted label among the given ones, or give -1. Refuse any other given label."""
    if wanted.unit and given.unit and wanted.unit.casefold() != given.unit.casefold():
        raise InputError(
            f"The new samples have {given.name} in {given.unit}, but must have it in {wanted.unit}."
        )
    if given.texts == wanted.texts:
        return np.arange(wanted.size)
    texts = _as_written_in(wanted, given)
    known = {*wanted.texts, *wanted.left_out}
    foreign = [text for text in texts if text not in known]
    if foreign:
        raise InputError(
            f"The new samples have {_listed(given, foreign)}, which the earlier ones did not. "
            f"Those had {wanted.extent}. Select or interpolate to those labels."
        )
    if len(set(texts)) < len(texts) or len(set(wanted.texts)) < wanted.size:
        raise InputError(f"A label recurs along {wanted.name}, so the labels cannot be matched.")
    position_of = {text: position for position, text in enumerate(texts)}
    return np.array([position_of.get(text, -1) for text in wanted.texts])


def _has_labels_of(wanted: Mode, given: Mode) -> bool:
    return set(_as_written_in(wanted, given)) - set(wanted.left_out) == set(wanted.texts)


def _as_written_in(wanted: Mode, given: Mode) -> list[str]:
    """Write the given labels. A number that differs from a wanted one by rounding becomes it."""
    if not (wanted.is_numeric and given.is_numeric):
        return given.texts
    ordered = np.sort(np.asarray(wanted.labels))
    numbers = np.asarray(given.labels)
    midpoints = (ordered[1:] + ordered[:-1]) / 2
    nearest = ordered[np.searchsorted(midpoints, numbers)]
    # Large labels, such as time stamps, can differ by whole steps within the rounding.
    smallest_step = np.diff(ordered.astype(float)).min(initial=np.inf)
    allowed = np.minimum(_ROUNDING * np.abs(nearest), smallest_step / 100)
    is_equal = np.abs(numbers - nearest) <= allowed
    return np.where(is_equal, label_texts(nearest), given.texts).tolist()


def _taken(values: Floats, axis: int, positions: Indices) -> Floats:
    """Select positions along an axis, with NaN for each -1."""
    if np.array_equal(positions, np.arange(values.shape[axis])):
        return values
    taken = values.take(positions, axis)
    np.moveaxis(taken, axis, 0)[positions < 0] = np.nan
    return taken


def _listed(mode: Mode, texts: list[str]) -> str:
    return f"{mode.name} {some_of(texts, _MAX_LISTED)} {mode.unit}".rstrip()
