"""A labelled tensor, seen as samples that have classes and perhaps groups."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from tnviz._support.errors import InputError
from tnviz._support.properties import cached_property
from tnviz._support.types import Floats, Indices
from tnviz._support.validation import real_tensor, refuse_infinities
from tnviz._support.wording import counted, shape_text, some_of
from tnviz.data.descriptors import Categories
from tnviz.data.labels import are_known
from tnviz.data.modes import Mode, Modes
from tnviz.data.tensors import NamedTensor, longest_modes

_MAX_NAMED = 12
_ONLY_CLASS = "all"


class Samples:
    """A labelled tensor, seen as a set of samples that have classes and perhaps groups.

    The transformers, such as `CommonIndividual`, and their figures take it wherever they take
    images. A sample is left out if it has no values, no class or no group, and `notes` then names
    it.

    Parameters
    ----------
    x : xarray.DataArray
        A labelled tensor. NaN marks a missing entry.
    classes : str, optional
        The descriptor that gives each sample's class. The mode that it describes holds the samples,
        wherever that mode lies. Without it, all samples have one class.
    groups : str, optional
        Another descriptor of that mode, such as the subject. A split into training and test samples
        then keeps each group on one side.

    Attributes
    ----------
    values : array
        The entries, with the samples along the first axis. Give this to scikit-learn's
        cross-validation.
    labels : array of int
        Each sample's class, as an index into `class_names`.
    class_names : tuple of str
        The name of each class.
    groups : array of int, or None
        A number for each sample's group. It is None if there are no groups.
    sample_names : list of str
        The name of each sample.
    notes : tuple of str
        Sentences that name the samples that were left out.
    tensor : NamedTensor
        The whole tensor, with its modes in their original order.
    mode : Mode
        The mode of samples.

    Examples
    --------
    >>> samples = tnviz.Samples(tnviz.load_bundled("signals"), "gesture", groups="subject")
    >>> samples.values.shape, samples.sample_names[0]
    ((240, 8, 100), 'trial 1')
    >>> len(samples.take([0, 1, 2]))
    3
    """

    noun = "sample"
    notes: tuple[str, ...]
    class_descriptor: str | None
    group_descriptor: str | None
    _tensor: NamedTensor

    def __init__(self, x: ArrayLike, classes: str | None = None, groups: str | None = None) -> None:
        tensor = _as_tensor(x)
        self._view(tensor, classes, groups)
        is_kept, notes = self._usable()
        if not is_kept.any():
            raise InputError(" ".join([*notes, "That leaves no sample."]))
        if notes:
            self._tensor = tensor.take(self.axis, np.flatnonzero(is_kept))
            if tensor.is_frozen:
                self._tensor.freeze()
        self.notes = tuple(notes)

    def _view(self, tensor: NamedTensor, classes: str | None, groups: str | None) -> None:
        """Check the descriptors' names, and keep them with the tensor."""
        if classes is not None:
            _check_descriptor("classes", classes, tensor.modes, tensor.modes, "the tensor")
        # Not by assignment, which a frozen subclass forbids.
        vars(self).update(_tensor=tensor, class_descriptor=classes, group_descriptor=groups)
        if groups is not None and groups in (classes, self.mode.name):
            raise InputError(
                f"groups is {groups!r}, but the groups must differ from the classes and from the "
                "single samples. Name another descriptor (a property of each sample), such as the "
                "batch, or omit the argument groups."
            )
        if groups is not None:
            _check_descriptor("groups", groups, tensor.modes, [self.mode], self.mode.name)

    def _usable(self) -> tuple[np.typing.NDArray[np.bool_], list[str]]:
        """Mark the samples that have values, a class and a group, and name the others."""
        values = self.values
        has = {"values": ~np.isnan(values).all(axis=tuple(range(1, values.ndim)))}
        for descriptor in (self.class_descriptor, self.group_descriptor):
            if descriptor is not None:
                has[repr(descriptor)] = are_known(self.mode.descriptors[descriptor])
        notes = []
        for needed, has_it in has.items():
            names = [self.mode.texts[position] for position in np.flatnonzero(~has_it)]
            if names:
                notes.append(
                    f"Left out {counted(len(names), 'sample')} with no {needed}: "
                    f"{some_of(names, _MAX_NAMED)}."
                )
        return np.all(list(has.values()), axis=0), notes

    def viewing(self, tensor: NamedTensor) -> Self:
        """Give the same view of another tensor."""
        samples = type(self)(tensor, self.class_descriptor, self.group_descriptor)
        samples.notes = self.notes
        return samples

    @property
    def tensor(self) -> NamedTensor:
        # Until the arrays are frozen, their owner may change them at any time.
        return self._tensor if self.is_frozen else self._tensor.afresh()

    @cached_property
    def axis(self) -> int:
        """The number of the mode of samples."""
        modes = self._tensor.modes
        described = modes.described_by(self.class_descriptor)
        return modes.number(None) if described is None else described

    @property
    def mode(self) -> Mode:
        """The mode of samples."""
        return self._tensor.modes[self.axis]

    @property
    def sample_modes(self) -> Modes:
        """The modes of one sample. A matrix's samples gain a second, of size 1."""
        modes = self._tensor.modes.without(self.axis)
        return modes if len(modes) > 1 else Modes([*modes, Mode("value", 1, np.array([1]))])

    @property
    def sample_shape(self) -> tuple[int, ...]:
        return self.sample_modes.shape

    def __repr__(self) -> str:
        classes = counted(len(self.class_names), "class")
        return f"<{counted(len(self), 'sample')} of {shape_text(self.sample_shape)} in {classes}>"

    def __len__(self) -> int:
        return self.mode.size

    @property
    def values(self) -> Floats:
        """The entries, with the samples along the first axis."""
        values = np.moveaxis(self._tensor.values, self.axis, 0)
        return values if values.ndim > 2 else values[..., None]

    @cached_property
    def sample_names(self) -> list[str]:
        """Each sample's label. A number follows the mode's name, as in "trial 7"."""
        mode = self.mode
        return list(map(mode.slice_name, range(mode.size))) if mode.is_numeric else mode.texts

    @cached_property
    def name(self) -> str:
        return self._tensor.name or "The data"

    @cached_property
    def _classes(self) -> Categories:
        if self.class_descriptor is None:
            return Categories(np.zeros(len(self), int), (_ONLY_CLASS,))
        return self.mode.categories(self.class_descriptor).without_unused()

    @cached_property
    def labels(self) -> Indices:
        """Each sample's class, as an index into `class_names`."""
        return self._classes.codes

    @cached_property
    def class_names(self) -> tuple[str, ...]:
        return self._classes.names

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
        return self.viewing(self._tensor.snapshot()).freeze()

    def take(self, positions: Sequence[int] | Indices) -> Self:
        """Select some of the samples.

        Parameters
        ----------
        positions : sequence of int, or array of bool
            Their positions from 0, or a mask.

        Returns
        -------
        Samples or Dataset
            Those samples, of the same type as the whole set. The classes keep their numbers.
        """
        try:
            chosen = np.arange(len(self))[np.asarray(positions)]
        except IndexError:
            raise InputError(
                f"positions must be whole numbers below {len(self)}, or a Boolean mask with one "
                "entry for each sample."
            ) from None
        taken = self.viewing(self._tensor.take(self.axis, chosen))
        vars(taken)["_classes"] = self._classes[chosen]
        return taken

    def to_xarray(self) -> Any:
        """Give the samples as a labelled tensor.

        Returns
        -------
        xarray.DataArray
            The tensor, in the same memory. Its descriptors are further coordinates.
        """
        return self._tensor.to_xarray()


def _as_tensor(x: ArrayLike) -> NamedTensor:
    if isinstance(x, NamedTensor) and x.modes.are_labelled:
        return x
    values = real_tensor(x)
    refuse_infinities("x", values)
    modes = Modes.of(x)
    if not modes.are_labelled:
        raise InputError(
            "x is a plain array, but must have labels: an xarray.DataArray, as from "
            "tnviz.load_labelled."
        )
    return NamedTensor(values, modes, longest_modes(modes))


def _check_descriptor(
    argument: str, name: str, modes: Modes, allowed: Sequence[Mode], owner: str
) -> None:
    """Check that one of the `allowed` modes has this descriptor."""
    known = [descriptor for mode in allowed for descriptor in mode.descriptors]
    if not isinstance(name, str):
        raise InputError(
            f"{argument} is a {type(name).__name__}, but must be the name of a descriptor."
        )
    if name in known:
        return
    if name in modes.names:
        raise InputError(
            f"{argument} is {name!r}, which is a mode and not a descriptor (a property of each "
            "sample). To make that mode a descriptor, merge it into the mode of samples with "
            "tnviz.merge_modes."
        )
    listed = some_of([repr(descriptor) for descriptor in known] or ["none"], _MAX_NAMED)
    raise InputError(f"{argument} is {name!r}, but the descriptors of {owner} are {listed}.")
