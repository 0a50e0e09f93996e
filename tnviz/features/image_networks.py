"""Each image's own Tucker network: the first step of Algorithm 1."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from tnviz._support.progress import report
from tnviz._support.types import Floats, Indices
from tnviz._support.validation import image_stack
from tnviz.decompositions.solvers.linalg import eigenbasis, leading_eigenvectors
from tnviz.features.cores import batches, expand, mode_grams, pooled_gram, project
from tnviz.networks.network import TensorNetwork
from tnviz.networks.topologies import tucker_network

# The largest angle by which an image's vectors may be off.
_ANGLE_IN_FLOAT64 = 1e-9
_ANGLE_IN_FLOAT32 = 1e-3


@dataclass(frozen=True, eq=False)
class ImageNetworks:
    """One Tucker network per image, with the core's norm η moved into the factors.

    Attributes:
        cores: (n, R1, R2, R3), each of norm 1.
        factors: for each mode (n, size, rank), orthonormal columns times η^(1/3).
    """

    cores: Floats
    factors: tuple[Floats, ...]

    @classmethod
    def of(cls, images: Floats, ranks: Sequence[int]) -> "ImageNetworks":
        """Compute every image's truncated HOSVD. To try several ranks, use `ImageSpectra`.

        A mode at full rank keeps the identity, since any basis of it gives the same sum.
        """
        count, *sizes = images.shape
        factors = [
            np.tile(np.eye(sizes[mode], rank, dtype=images.dtype), (count, 1, 1))
            for mode, rank in enumerate(ranks)
        ]
        cut = [mode for mode, rank in enumerate(ranks) if rank < sizes[mode]]
        angle = _ANGLE_IN_FLOAT32 if images.dtype == np.float32 else _ANGLE_IN_FLOAT64
        for batch in _reported_batches(count):
            for mode, grams in zip(cut, mode_grams(images[batch], cut), strict=True):
                factors[mode][batch] = leading_eigenvectors(grams, ranks[mode], angle)
        return cls.on(images, factors)

    @classmethod
    def on(cls, images: Floats, factors: Sequence[Floats]) -> "ImageNetworks":
        """Project each image on its own orthonormal factors."""
        cores = project(images, factors)
        eta = np.linalg.norm(cores.reshape(len(cores), -1), axis=1)[:, None, None]
        scaled = tuple(factor * np.cbrt(eta) for factor in factors)
        return cls(cores / np.where(eta > 0, eta, 1)[..., None], scaled)

    def rebuilt(self) -> Floats:
        return expand(self.cores, self.factors)

    def networks(self) -> list[TensorNetwork]:
        images = zip(self.cores, *self.factors, strict=True)
        return [tucker_network(core, factors) for core, *factors in images]


@dataclass(frozen=True, eq=False)
class ImageSpectra:
    """Images with all their singular vectors, so that truncating to any ranks is only slicing.

    Each image's vectors depend on it alone, so a training selection leaks nothing from the rest.

    Attributes:
        vectors: for each mode (n, size, size), strongest column first.
        values: for each mode (n, size), the singular values.
    """

    images: Floats
    vectors: tuple[Floats, ...]
    values: tuple[Floats, ...]

    @classmethod
    def of(cls, images: Floats) -> "ImageSpectra":
        images = image_stack(images)
        count, *sizes = images.shape
        vectors = tuple(np.empty((count, size, size), images.dtype) for size in sizes)
        values = tuple(np.empty((count, size)) for size in sizes)
        for batch in _reported_batches(count):
            for mode, grams in enumerate(mode_grams(images[batch])):
                values[mode][batch], vectors[mode][batch] = eigenbasis(grams)
        return cls(images, vectors, values)

    def __getitem__(self, selection: Indices) -> "ImageSpectra":
        vectors = tuple(of_mode[selection] for of_mode in self.vectors)
        values = tuple(of_mode[selection] for of_mode in self.values)
        return ImageSpectra(self.images[selection], vectors, values)

    def pooled_gram(self, mode: int) -> Floats:
        """Sum the images' Gram matrices from their spectra, without reading the images."""
        return pooled_gram(self.vectors[mode] * self.values[mode][:, None], 0)

    def truncated(self, ranks: Sequence[int]) -> ImageNetworks:
        """Give the truncated HOSVD of every image."""
        pairs = zip(self.vectors, ranks, strict=True)
        factors = [np.ascontiguousarray(vectors[..., :rank]) for vectors, rank in pairs]
        return ImageNetworks.on(self.images, factors)


def _reported_batches(count: int) -> Iterator[slice]:
    for batch in batches(count):
        report("Decomposing each image", batch.start / count)
        yield batch
