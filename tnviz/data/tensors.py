"""The one kind of data: a tensor with named modes, and labels and descriptors along them."""

import hashlib
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from tnviz._support.fingerprints import contents
from tnviz._support.properties import cached_property
from tnviz._support.types import Floats, Indices
from tnviz._support.validation import empty_slices, non_negative, real_array, whole_number
from tnviz._support.wording import some_of
from tnviz.data.modes import Modes

_PLANTED_SHAPE = (40, 36, 30)
_MAX_NAMED_SLICES = 50


@dataclass(frozen=True, eq=False)
class NamedTensor:
    """A tensor with named modes, and a way to show it as pictures. `Samples.tensor` is one.

    It remembers what it has computed from its arrays, so do not change them while it is in use.

    Attributes
    ----------
    values : array
        The entries. NaN marks a missing entry.
    modes : Modes
        The name, labels and descriptors of each mode.
    shape : tuple of int
        The size of each mode.
    name, credit : str
        What the tensor is called, and whom to credit for it.
    notes : tuple of str
        What you should know about how it was prepared.
    plane : tuple of int
        The modes that a picture shows: down, across and, for a colour image, colour.
    is_image : bool
        Whether 0 is black and 1 is white.
    default_rank : int
        A CPD rank at which the methods are worth comparing.
    originals : NamedTensor or None
        The original tensor, if this one was derived from it. Figures draw the original samples.

    Examples
    --------
    >>> tensor = tnviz.Samples(tnviz.load_bundled("serology")).tensor
    >>> tensor.shape, tensor.modes.names
    ((438, 6, 11), ('sample', 'antigen', 'receptor'))
    """

    values: Floats = field(repr=False)
    modes: Modes
    plane: tuple[int, ...]
    default_rank: int = 3
    is_image: bool = False
    credit: str = ""
    name: str = ""
    notes: tuple[str, ...] = ()
    originals: "NamedTensor | None" = field(default=None, repr=False)
    _was_frozen: bool = field(default=False, init=False, repr=False)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Floats:
        return np.array(self.values, dtype, copy=copy)

    @property
    def shape(self) -> tuple[int, ...]:
        return self.values.shape

    @cached_property
    def fingerprint(self) -> str:
        """A digest of the contents, and of how they are drawn."""
        drawing = (self.plane, self.is_image, self.credit, self.originals)
        parts = contents((self.values, self.modes, drawing))
        return hashlib.sha256(repr(parts).encode()).hexdigest()

    @property
    def is_frozen(self) -> bool:
        # A copy, or a pickle that has been loaded, can be written to again.
        return self._was_frozen and not self.values.flags.writeable

    def freeze(self) -> Self:
        """Make the arrays read-only, and give the tensor. No writable view of them may exist."""
        if not self.is_frozen:
            vars(self).pop("fingerprint", None)
            for array in self._stored_arrays():
                array.flags.writeable = False
            object.__setattr__(self, "_was_frozen", True)
        return self

    def snapshot(self) -> Self:
        """Give the tensor frozen, and out of the reach of a later change to these arrays."""
        if self.is_frozen:
            return self
        originals = self.originals and self.originals.snapshot()
        values = self.values.copy()
        return replace(
            self, values=values, modes=deepcopy(self.modes), originals=originals
        ).freeze()

    def afresh(self) -> Self:
        """Give the same arrays, without anything that has been computed from them."""
        return replace(self, originals=self.originals and self.originals.afresh())

    def _stored_arrays(self) -> list[NDArray[Any]]:
        arrays = [self.values]
        for mode in self.modes:
            arrays += mode.stored_arrays
        if self.originals:
            arrays += self.originals._stored_arrays()
        return arrays

    def take(self, mode: int, positions: Indices) -> Self:
        """Select positions along a mode, with their labels and descriptors."""
        return replace(
            self,
            values=self.values.take(positions, mode),
            modes=self.modes.take(mode, positions),
            originals=self.originals and self.originals.take(mode, positions),
        )

    def to_xarray(self) -> Any:
        """Give it as an `xarray.DataArray`, which `named_tensor` reads back."""
        array = self.modes.labelled(self.values)
        return array.assign_attrs(credit=self.credit) if self.credit else array

    @cached_property
    def n_missing(self) -> int:
        return int(np.isnan(self.values).sum())

    @cached_property
    def empty_slices(self) -> str:
        """A warning that names the wholly missing slices, or "" if there are none."""
        empty = empty_slices(np.isnan(self.values)) if self.n_missing else {}
        if not empty:
            return ""
        places = []
        for number, positions in sorted(empty.items()):
            mode = self.modes[number]
            labels = [mode.texts[position] for position in positions]
            places.append(f"{mode.name} at {some_of(labels, _MAX_NAMED_SLICES)}")
        return (
            f"These slices are wholly missing: {'; '.join(places)}. Such slices get no scores or "
            "loadings, and do not affect any result."
        )

    @cached_property
    def empty_fibres(self) -> int:
        """How many positions are missing in every slice along the last mode."""
        return int(np.isnan(self.values).all(axis=-1).sum()) if self.n_missing else 0

    @cached_property
    def norm(self) -> float:
        """The Frobenius norm of the entries that are not missing."""
        return float(np.sqrt(np.nansum(np.square(self.values), dtype=np.float64)))

    @cached_property
    def extremes(self) -> tuple[float, float]:
        return float(np.nanmin(self.values)), float(np.nanmax(self.values))

    @property
    def other_modes(self) -> list[int]:
        """The modes that a picture does not show."""
        return [mode for mode in range(len(self.shape)) if mode not in self.plane]

    @cached_property
    def default_position(self) -> tuple[int, ...]:
        """The slice to show first: the first image, or the slice with the largest norm."""
        if self.is_image:
            return (0,) * len(self.other_modes)
        largest = max(map(abs, self.extremes)) or 1
        energy = np.nansum(np.square(self.values / largest), axis=self.plane)
        return tuple(int(index) for index in np.unravel_index(energy.argmax(), energy.shape))

    def selection(self, place: Sequence[int]) -> tuple[slice, ...]:
        """Give the index of the plane at a position along each of the other modes."""
        cuts = [slice(None)] * len(self.shape)
        for mode, position in zip(self.other_modes, place, strict=True):
            cuts[mode] = slice(position, position + 1)
        return tuple(cuts)

    def picture(self, selected: Floats) -> Floats:
        """Reshape a selection's entries to (down, across, channels)."""
        return selected.reshape(self.shape[self.plane[0]], self.shape[self.plane[1]], -1)


def stacked_images(images: Floats, credit: str = "") -> NamedTensor:
    """Stack images (n, height, width, channels) along a last mode, less modes of size 1."""
    count, height, width, channels = images.shape
    sizes = {"height": height, "width": width}
    if channels > 1:
        sizes["colour"] = channels
    if count > 1:
        sizes["image"] = count
    values = np.ascontiguousarray(np.moveaxis(images, 0, -1)).reshape(*sizes.values())
    plane = (0, 1, 2) if channels > 1 else (0, 1)
    if count == 1:
        rank = min(height, width) // 6 + 1
    elif count <= 40:
        rank = 40
    else:
        rank = 32
    modes = Modes.named(sizes, values.shape)
    return NamedTensor(values, modes, plane, rank, is_image=True, credit=credit)


def named_tensor(x: ArrayLike) -> NamedTensor:
    """Wrap any array, with its labels if it has any, and without its axes of length 1."""
    values = real_array("x", x).squeeze()
    modes = Modes(mode for mode in Modes.of(x) if mode.size > 1)
    if not modes.are_labelled:
        modes = Modes.named(None, values.shape)
    return NamedTensor(values, modes, longest_modes(modes))


def longest_modes(modes: Modes) -> tuple[int, ...]:
    """Choose two modes for pictures: the longest, other than the samples' if that is known."""
    sizes = np.array(modes.shape)
    if modes.are_labelled and len(modes) > 2:
        sizes[modes.number(None)] = 0
    return tuple(sorted(np.argsort(-sizes, kind="stable")[:2].tolist()))


def planted_tensor(rank: int, noise: float = 0.0, seed: int = 0) -> Floats:
    """Make a 40 × 36 × 30 tensor of a known CPD rank, to try a method on.

    It is a sum of outer products of smooth random vectors, plus Gaussian noise.

    Parameters
    ----------
    rank : int
        The number of outer products, up to 1,000.
    noise : float
        The norm of the noise, as a multiple of the norm of the tensor without noise.
    seed : int
        For the vectors and the noise.

    Returns
    -------
    array of shape (40, 36, 30)
        The tensor, without labels.

    Examples
    --------
    >>> x = tnviz.planted_tensor(3, noise=0.1)
    >>> round(tnviz.cpd(x, 3).error, 2)
    0.1
    """
    rank = whole_number("rank", rank, maximum=1000)
    seed = whole_number("seed", seed, minimum=0)
    return planted(rank, non_negative("noise", noise), seed).values


def planted(rank: int, noise: float, seed: int) -> NamedTensor:
    """Sum `rank` outer products of smooth vectors, and add noise of `noise` times the norm."""
    rng = np.random.default_rng(seed)
    factors = []
    for size in _PLANTED_SHAPE:
        blur = np.exp(-np.square(np.subtract.outer(range(size), range(size)) / 2))
        vectors = blur @ rng.standard_normal((size, rank))
        factors.append(vectors / np.sqrt(np.square(vectors).mean(axis=0)))
    signal = np.einsum("ir,jr,kr->ijk", *factors, optimize=True)
    errors = rng.standard_normal(_PLANTED_SHAPE)
    values = signal + errors * (noise * np.linalg.norm(signal) / np.linalg.norm(errors))
    return NamedTensor(values, Modes.named(("row", "column", "slice"), values.shape), (0, 1), rank)
