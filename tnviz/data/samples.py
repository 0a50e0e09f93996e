"""A labelled tensor, seen as samples that have classes and perhaps groups."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np

from tnviz._support.errors import InputError
from tnviz._support.types import Floats, Indices
from tnviz._support.wording import some_of
from tnviz.data.modes import Mode
from tnviz.data.tensors import NamedTensor

_MAX_NAMED = 12


class Samples:
    """A view of a tensor along its mode of samples. Splits and trials need nothing else.

    Args:
        class_descriptor: names the descriptor that gives each sample's class. The mode of
            samples is the one that it describes, wherever that lies.
        group_descriptor: another of that mode's, if the samples come in groups that a split
            can hold out whole.
    """

    _tensor: NamedTensor
    class_descriptor: str
    group_descriptor: str | None

    def __init__(
        self, tensor: NamedTensor, class_descriptor: str, group_descriptor: str | None = None
    ) -> None:
        described = [name for mode in tensor.modes for name in mode.descriptors]
        _check_descriptor("classes", class_descriptor, described, "the tensor")
        # Not by assignment, which a frozen subclass forbids.
        vars(self).update(
            _tensor=tensor, class_descriptor=class_descriptor, group_descriptor=group_descriptor
        )
        if group_descriptor is not None:
            mode = self.mode
            _check_descriptor("groups", group_descriptor, list(mode.descriptors), mode.name)

    def _viewing(self, tensor: NamedTensor) -> Self:
        """Give the same view of another tensor."""
        return type(self)(tensor, self.class_descriptor, self.group_descriptor)

    @property
    def tensor(self) -> NamedTensor:
        # Until the arrays are frozen, their owner may change them at any time.
        return self._tensor if self.is_frozen else self._tensor.afresh()

    @cached_property
    def axis(self) -> int:
        """The number of the mode of samples."""
        is_described = [self.class_descriptor in mode.descriptors for mode in self._tensor.modes]
        return is_described.index(True)

    @property
    def mode(self) -> Mode:
        """The mode of samples. Its name is the word for one of them, such as "image"."""
        return self._tensor.modes[self.axis]

    def __len__(self) -> int:
        return self.mode.size

    @property
    def values(self) -> Floats:
        """The entries, with the samples along the first axis."""
        return np.moveaxis(self._tensor.values, self.axis, 0)

    @property
    def sample_names(self) -> list[str]:
        return self.mode.texts

    @cached_property
    def name(self) -> str:
        return self._tensor.name or "The data"

    @cached_property
    def labels(self) -> Indices:
        """Each sample's class, as an index into `class_names`."""
        return self.mode.categories(self.class_descriptor).codes

    @cached_property
    def class_names(self) -> tuple[str, ...]:
        return self.mode.categories(self.class_descriptor).names

    @cached_property
    def groups(self) -> Indices | None:
        """A number for each sample's group, or None if there are no groups."""
        if self.group_descriptor is None:
            return None
        return self.mode.categories(self.group_descriptor).codes

    @property
    def fingerprint(self) -> str:
        return f"{self.tensor.fingerprint} {self.class_descriptor!r} {self.group_descriptor!r}"

    @property
    def is_frozen(self) -> bool:
        return self._tensor.is_frozen

    def freeze(self) -> Self:
        """Make the arrays read-only, and give the samples, which then keep their fingerprint."""
        self._tensor.freeze()
        return self

    def snapshot(self) -> Self:
        """Give the samples frozen, and out of the reach of a later change to these arrays."""
        if self.is_frozen:
            return self
        return self._viewing(self._tensor.snapshot()).freeze()

    def take(self, positions: Sequence[int] | Indices) -> Self:
        """Select samples by their positions, with their classes, groups and names."""
        return self._viewing(self._tensor.take(self.axis, np.asarray(positions)))

    def to_xarray(self) -> Any:
        """Give the tensor as an `xarray.DataArray`, with the descriptors as coordinates."""
        return self._tensor.to_xarray()


def _check_descriptor(argument: str, name: str, known: list[str], owner: str) -> None:
    if name not in known:
        listed = some_of([repr(descriptor) for descriptor in known] or ["none"], _MAX_NAMED)
        raise InputError(f"{argument} is {name!r}, but the descriptors of {owner} are {listed}.")
