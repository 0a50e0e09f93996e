"""Each image's own Tucker network: the first step of Algorithm 1."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from tnviz.checks import Floats, Indices
from tnviz.decompositions.linalg import eigenbasis, leading_eigenvectors
from tnviz.features.cores import batches, expand, mode_grams, pooled_gram, project
from tnviz.networks.network import TensorNetwork
from tnviz.networks.topologies import tucker_network
from tnviz.progress import report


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
        """The truncated HOSVD of every image. To try several ranks, use `ImageSpectra`."""
        count, *sizes = images.shape
        factors = [
            np.empty((count, *pair), images.dtype) for pair in zip(sizes, ranks, strict=True)
        ]
        for batch in _reported_batches(count):
            for mode, (factor, rank) in enumerate(zip(factors, ranks, strict=True)):
                factor[batch] = leading_eigenvectors(mode_grams(images[batch], mode), rank)
        return cls.on(images, factors)

    @classmethod
    def on(cls, images: Floats, factors: Sequence[Floats]) -> "ImageNetworks":
        """Each image projected on its own orthonormal factors."""
        cores = project(images, factors)
        eta = np.linalg.norm(cores.reshape(len(cores), -1), axis=1)[:, None, None]
        return cls(
            cores / np.where(eta > 0, eta, 1)[..., None],
            tuple(factor * np.cbrt(eta) for factor in factors),
        )

    def rebuilt(self) -> Floats:
        return expand(self.cores, self.factors)

    def networks(self) -> list[TensorNetwork]:
        return [
            tucker_network(core, factors)
            for core, *factors in zip(self.cores, *self.factors, strict=True)
        ]


@dataclass(frozen=True, eq=False)
class ImageSpectra:
    """Images with the singular vectors of each, per mode, so that any ranks are only a slice.

    No image's vectors depend on another image, so a selection knows nothing of the rest.

    Attributes:
        vectors: for each mode (n, size, size), strongest column first.
        values: for each mode (n, size), the singular values.
    """

    images: Floats
    vectors: tuple[Floats, ...]
    values: tuple[Floats, ...]

    @classmethod
    def of(cls, images: Floats) -> "ImageSpectra":
        count, *sizes = images.shape
        vectors = tuple(np.empty((count, size, size), images.dtype) for size in sizes)
        values = tuple(np.empty((count, size)) for size in sizes)
        for batch in _reported_batches(count):
            for mode, (own_values, own_vectors) in enumerate(zip(values, vectors, strict=True)):
                own_values[batch], own_vectors[batch] = eigenbasis(mode_grams(images[batch], mode))
        return cls(images, vectors, values)

    def __getitem__(self, selection: Indices) -> "ImageSpectra":
        vectors, values = (
            tuple(each[selection] for each in by_mode) for by_mode in (self.vectors, self.values)
        )
        return ImageSpectra(self.images[selection], vectors, values)

    def pooled_gram(self, mode: int) -> Floats:
        """That of the images, without a pass over them."""
        return pooled_gram(self.vectors[mode] * self.values[mode][:, None], 0)

    def truncated(self, ranks: Sequence[int]) -> ImageNetworks:
        """The truncated HOSVD of every image."""
        factors = [
            np.ascontiguousarray(vectors[..., :rank])
            for vectors, rank in zip(self.vectors, ranks, strict=True)
        ]
        return ImageNetworks.on(self.images, factors)


def _reported_batches(count: int) -> Iterator[slice]:
    for batch in batches(count):
        report("Decomposing each image", batch.start / count)
        yield batch
