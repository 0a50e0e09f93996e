"""Tensors with named modes: stacked images, any other array, and a planted one."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from tnviz._support.fingerprints import contents
from tnviz._support.types import Floats
from tnviz._support.validation import empty_slices, non_negative, real_array, whole_number
from tnviz._support.wording import some_of
from tnviz.data.modes import Modes

_PLANTED_SHAPE = (40, 36, 30)


@dataclass(frozen=True, eq=False)
class NamedTensor:
    """A tensor with named modes, and a way to show it as pictures. NaN marks a missing entry.

    Attributes:
        plane: the modes that a picture shows: down, across and, for a colour image, colour.
        default_rank: a CPD rank at which the methods are worth comparing.
        is_image: whether 0 is black and 1 is white.
    """

    values: Floats = field(repr=False)
    modes: Modes
    plane: tuple[int, ...]
    default_rank: int
    is_image: bool = False
    credit: str = ""

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Floats:
        return np.array(self.values, dtype, copy=copy)

    @property
    def shape(self) -> tuple[int, ...]:
        return self.values.shape

    @property
    def other_modes(self) -> list[int]:
        return [mode for mode in range(len(self.shape)) if mode not in self.plane]

    @cached_property
    def n_missing(self) -> int:
        return int(np.isnan(self.values).sum())

    @cached_property
    def empty_slices(self) -> str:
        """A warning that names the wholly missing slices, or "" if there are none."""
        found = empty_slices(np.isnan(self.values)) if self.n_missing else {}
        named = (
            f"{mode.name} at {some_of(np.take(mode.texts, found[n]).tolist(), 50)}"
            for n, mode in enumerate(self.modes)
            if n in found
        )
        if not found:
            return ""
        return (
            f"Wholly missing: {'; '.join(named)}. These slices have no scores or loadings, and "
            "count in no result."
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

    @cached_property
    def fingerprint(self) -> Hashable:
        """A digest of the contents, to key caches by."""
        return contents((self.values, self.modes, self.plane, self.is_image, self.credit))

    @cached_property
    def default_position(self) -> tuple[int, ...]:
        """The slice to show first: the first image, or the slice with the largest norm."""
        if self.is_image:
            return (0,) * len(self.other_modes)
        largest = max(map(abs, self.extremes)) or 1
        energy = np.nansum(np.square(self.values / largest), axis=self.plane)
        return tuple(int(at) for at in np.unravel_index(energy.argmax(), energy.shape))

    def selection(self, place: Sequence[int]) -> tuple[slice, ...]:
        """Give the index of the plane at a position along each of the other modes."""
        cuts = {mode: slice(at, at + 1) for mode, at in zip(self.other_modes, place, strict=True)}
        return tuple(cuts.get(mode, slice(None)) for mode in range(len(self.shape)))

    def picture(self, selected: Floats) -> Floats:
        """Reshape a selection's entries to (down, across, channels)."""
        return selected.reshape(self.shape[self.plane[0]], self.shape[self.plane[1]], -1)


def stacked_images(images: Floats, credit: str = "") -> NamedTensor:
    """Stack images (n, height, width, channels) along a last mode, less modes of size 1."""
    count, height, width, channels = images.shape
    sizes = {"height": height, "width": width}
    sizes |= {name: size for name, size in (("colour", channels), ("image", count)) if size > 1}
    values = np.ascontiguousarray(np.moveaxis(images, 0, -1)).reshape(*sizes.values())
    plane = (0, 1, 2) if channels > 1 else (0, 1)
    rank = min(height, width) // 6 + 1 if count == 1 else 40 if count <= 40 else 32
    return NamedTensor(
        values, Modes.named(sizes, values.shape), plane, rank, is_image=True, credit=credit
    )


def named_tensor(x: ArrayLike) -> NamedTensor:
    """Wrap any array, without its axes of length 1."""
    values, modes = real_array("x", x).squeeze(), Modes(m for m in Modes.of(x) if m.size > 1)
    modes = modes if modes.are_labelled else Modes.named(None, values.shape)
    return NamedTensor(values, modes, longest_modes(modes), default_rank=3)


def longest_modes(modes: Modes) -> tuple[int, ...]:
    """Choose two modes for pictures: the longest, other than the samples' if that is known."""
    sizes = np.array(modes.shape)
    if modes.are_labelled and len(modes) > 2:
        sizes[modes.number(None)] = 0
    return tuple(sorted(np.argsort(-sizes, kind="stable")[:2].tolist()))


def planted_tensor(rank: int, noise: float = 0.0, seed: int = 0) -> Floats:
    """Make a 40 × 36 × 30 tensor of known CPD rank, plus Gaussian noise of `noise` × its norm."""
    rank, seed = whole_number("rank", rank, most=1000), whole_number("seed", seed, least=0)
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
