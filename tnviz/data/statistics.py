"""The means and scales that `preprocess` learned, which can then prepare new samples."""

import hashlib
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tnviz._support.errors import InputError, OpenChoice
from tnviz._support.fingerprints import contents
from tnviz._support.properties import cached_property
from tnviz._support.types import Floats
from tnviz.data.alignment import SampleLayout, positions_of
from tnviz.data.modes import Modes

CENTRE, SCALE = "centre", "scale"
_MUCH_NEARER = np.log(4)  # between mean squares


class Operation(NamedTuple):
    """One centring across an axis, or one scaling within it, of samples along axis 0.

    Attributes:
        values: the means or the divisors. None where each sample gives its own.
    """

    kind: str
    axis: int
    values: Floats | None

    @property
    def is_learned(self) -> bool:
        return (self.axis == 0) == (self.kind == CENTRE)


@dataclass(frozen=True, eq=False)
class Statistics:
    """How earlier samples were prepared.

    Attributes:
        has_data: the entries that any of them had. The others are masked in new samples.
        done: for the mark of data that is prepared already, how many operations that stands for.
        mean_squares: of each prepared sample, by which it is known when it has lost its mark.
    """

    layout: SampleLayout
    operations: tuple[Operation, ...]
    has_data: NDArray[np.bool_]
    done: Mapping[str, int] = field(default_factory=dict)
    mean_squares: Floats = field(default_factory=lambda: np.empty(0))

    @property
    def fingerprint(self) -> Hashable:
        return contents((self.layout, self.operations, self.has_data, dict(self.done)))

    @cached_property
    def digest(self) -> str:
        """A short text that is equal for statistics that prepare a sample in the same way."""
        learned = [operation for operation in self.operations if operation.is_learned]
        parts = contents((learned, self.steps(CENTRE), self.steps(SCALE)))
        return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]

    @property
    def mark(self) -> str:
        """The mark of data that has had all the operations, or "" if there are none."""
        return list(self.done)[-1] if self.operations else ""

    def steps(self, kind: str) -> list[int]:
        """List the axes that were centred across, or those that were scaled within."""
        return sorted({operation.axis for operation in self.operations if operation.kind == kind})

    def marked(self) -> "Statistics":
        """Give the statistics, such that they know data with their own mark as prepared."""
        return replace(self, done={**self.done, self.digest: len(self.operations)})

    def masked(self) -> "Statistics":
        """Give the statistics without the means of the entries that are masked."""
        operations = list(self.operations)
        for index, operation in enumerate(operations):
            if operation.kind == CENTRE and operation.values is not None:
                operations[index] = operation._replace(values=operation.values * self.has_data)
        return replace(self, operations=tuple(operations))

    def followed_by(self, later: "Statistics") -> "Statistics":
        """Join these with the statistics of data that they prepared."""
        operations = self.operations + later.operations
        return replace(later, layout=self.layout, operations=operations, done=self.done).marked()

    def apply(self, samples: Floats, mark: str = "") -> Floats:
        """Prepare samples along axis 0, leaving out the operations that their `mark` stands for."""
        if mark and mark not in self.done:
            raise InputError(
                "The new samples were centred or scaled by their own means and scales, and not by "
                "those of the training data. Pass the raw measurements, or prepare them with "
                "tnviz.preprocess(new, like=prepared)."
            )
        values = np.where(self.has_data, samples, np.nan).astype(np.float64, copy=False)
        for operation in self.operations[self.done.get(mark, 0) :]:
            learned = operation.values
            if operation.kind == CENTRE:
                values -= _means(values, operation) if learned is None else learned
            else:
                values /= _sizes(values) if learned is None else learned
        return values

    def apply_unless_done(self, samples: Floats) -> Floats:
        """Prepare samples that have no mark. Ask if they look as if they were prepared already."""
        as_given = mean_squares(np.where(self.has_data, samples, np.nan))
        as_given = as_given[as_given > 0]
        earlier = self.mean_squares[self.mean_squares > 0]
        prepared = self.apply(samples)
        if not len(as_given) or not len(earlier):
            return prepared
        if all(np.isclose(earlier, own, rtol=1e-9, atol=0).any() for own in as_given):
            return samples
        usual = np.median(earlier)
        distance_as_given = abs(np.log(np.median(as_given) / usual))
        distance_if_prepared = np.log(np.nanmedian(mean_squares(prepared)) / usual + 1e-300)
        # One sample can lie near the mean, so being small after centring says nothing.
        if self.steps(SCALE) and not self.steps(CENTRE):
            distance_if_prepared = abs(distance_if_prepared)
        if distance_if_prepared > distance_as_given + _MUCH_NEARER:
            raise OpenChoice(
                "The model was fitted to centred or scaled data, and x looks centred or scaled "
                "already.",
                "Pass prepared=True if x is already centred or scaled, or prepared=False if it "
                "holds raw measurements.",
            )
        return prepared

    def for_part(self, modes: Modes, samples: int) -> "Statistics | None":
        """Give the statistics of a part of the prepared tensor, or None if they cannot serve it.

        The part may have lost labels, and have its modes and labels in another order.
        """
        layout = SampleLayout.of(modes, samples)
        earlier = self.layout.modes
        if layout.name != self.layout.name or set(layout.modes.names) != set(earlier.names):
            return None
        if not (modes.are_labelled and earlier.are_labelled):
            return self if layout.modes.shape == earlier.shape else None

        order = [earlier.names.index(name) for name in layout.modes.names]
        own_modes = []
        positions = []
        for mode, number in zip(layout.modes, order, strict=True):
            whole = earlier[number]
            if not set(mode.texts) <= set(whole.texts):
                return None
            gone = set(whole.texts) - set(mode.texts)
            # A sample's own mean or size would need the entries that are gone.
            if gone and (number + 1 in self.steps(CENTRE) or 0 in self.steps(SCALE)):
                return None
            own_modes.append(replace(mode, left_out=tuple(sorted({*whole.left_out, *gone}))))
            positions.append(positions_of(own_modes[-1], whole))

        def cut(array: NDArray[Any]) -> NDArray[Any]:
            array = array.transpose(0, *(number + 1 for number in order))
            for axis, kept in enumerate(positions, 1):
                if array.shape[axis] > 1:
                    array = array.take(kept, axis)
            return array

        new_axes = {0: 0} | {number + 1: axis for axis, number in enumerate(order, 1)}
        operations = tuple(
            Operation(kind, new_axes[axis], None if values is None else cut(values))
            for kind, axis, values in self.operations
        )
        layout = replace(layout, modes=Modes(own_modes))
        return replace(self, layout=layout, operations=operations, has_data=cut(self.has_data))


class Mark(str):
    """The mark of prepared data: the digest of its statistics, which it also holds.

    It is a text, so that xarray can compare it and write it to a file. What is read back from a
    file is still known as prepared, but cannot prepare other samples.
    """

    statistics: Statistics

    @classmethod
    def of(cls, statistics: Statistics) -> "Mark":
        mark = cls(statistics.digest)
        mark.statistics = statistics
        return mark

    def __deepcopy__(self, _memo: object) -> "Mark":
        return self


class PreparedArray(np.ndarray[Any, Any]):
    """A plain array with the mark of `preprocess`. A part keeps the mark without its statistics."""

    preparation: str = ""

    def __getitem__(self, key: Any) -> Any:
        part = super().__getitem__(key)
        if isinstance(part, PreparedArray):
            part.preparation = str.__str__(self.preparation)
        return part

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if return_scalar else array.view(np.ndarray)

    def __repr__(self) -> str:
        return repr(self.view(np.ndarray))


def statistics_of(modes: Modes, samples: int | None = None) -> Statistics | None:
    """Give the statistics that prepared a tensor with these modes, if they are still known.

    Args:
        samples: the number of their mode. By default it is the one that they were learned along.
    """
    mark = modes.preparation
    if not isinstance(mark, Mark):
        return None
    name = mark.statistics.layout.name
    if samples is None and name not in modes.names:
        return None
    return mark.statistics.for_part(modes, modes.names.index(name) if samples is None else samples)


def mean_squares(samples: Floats) -> Floats:
    """Give the mean square of each sample's known entries, or NaN if it has none."""
    rows = samples.reshape(len(samples), -1)
    counts = np.count_nonzero(~np.isnan(rows), axis=1)
    with np.errstate(over="ignore"):
        sums = np.nansum(np.square(rows, dtype=np.float64), axis=1)
    return sums / np.where(counts > 0, counts, np.nan)


def samples_first(axes: Sequence[int], samples: int) -> list[int]:
    """Give the numbers that these axes have once the samples' is moved to the front."""
    return [0 if axis == samples else axis + (axis < samples) for axis in axes]


def _means(values: Floats, operation: Operation) -> Floats:
    counts = np.count_nonzero(~np.isnan(values), axis=operation.axis, keepdims=True)
    return np.nansum(values, operation.axis, keepdims=True) / np.maximum(counts, 1)


def _sizes(values: Floats) -> Floats:
    sizes = np.sqrt(mean_squares(values))
    return np.where(sizes > 0, sizes, 1).reshape(-1, *[1] * (values.ndim - 1))
