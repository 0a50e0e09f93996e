"""Each sample's own Tucker network: the first step of Algorithm 1."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from tnviz._support.progress import report
from tnviz._support.types import Floats, Indices
from tnviz._support.validation import image_stack
from tnviz.decompositions.solvers.linalg import column_signs, eigenbasis, leading_eigenvectors
from tnviz.features.cores import batches, expand, mode_grams, pooled_gram, project, unfoldings
from tnviz.networks.network import TensorNetwork
from tnviz.networks.topologies import tucker_network

# The largest angle by which a sample's vectors may be off.
_ANGLE_IN_FLOAT64 = 1e-9
_ANGLE_IN_FLOAT32 = 1e-3
_NEGLIGIBLE = 1e-6  # a singular value, as a share of the largest


@dataclass(frozen=True, eq=False)
class SampleNetworks:
    """One Tucker network per sample of order N, with the core's norm η moved into the factors.

    Attributes:
        cores: (n, R1, R2, ...), each of norm 1.
        factors: for each mode (n, size, rank), orthonormal columns times η^(1/N).
    """

    cores: Floats
    factors: tuple[Floats, ...]

    @classmethod
    def of(cls, samples: Floats, ranks: Sequence[int]) -> "SampleNetworks":
        """Compute every sample's truncated HOSVD. For images at many ranks, use `SampleSpectra`.

        A mode at full rank keeps the identity, since any basis of it gives the same sum.
        """
        count, *sizes = samples.shape
        factors = [
            np.tile(np.eye(sizes[mode], rank, dtype=samples.dtype), (count, 1, 1))
            for mode, rank in enumerate(ranks)
        ]
        cut = [mode for mode, rank in enumerate(ranks) if rank < sizes[mode]]
        # A mode such as time can be far longer than all the others together.
        long = [mode for mode in cut if sizes[mode] ** 2 > 2 * samples[0].size]
        short = [mode for mode in cut if mode not in long]
        angle = _ANGLE_IN_FLOAT32 if samples.dtype == np.float32 else _ANGLE_IN_FLOAT64
        for batch in _reported_batches(count):
            for mode, grams in zip(short, mode_grams(samples[batch], short), strict=True):
                factors[mode][batch] = leading_eigenvectors(grams, ranks[mode], angle)
            for mode in long:
                factors[mode][batch] = _left_vectors(unfoldings(samples[batch], mode), ranks[mode])
        return cls.on(samples, factors)

    @classmethod
    def on(cls, samples: Floats, factors: Sequence[Floats]) -> "SampleNetworks":
        """Project each sample on its own orthonormal factors."""
        cores = project(samples, factors)
        rows = cores.reshape(len(cores), -1)
        eta = np.linalg.norm(rows, axis=1, keepdims=True)
        # `cbrt` rounds otherwise than a power, and the stored runs on images rest on it.
        roots = np.cbrt(eta) if len(factors) == 3 else eta ** (1 / len(factors))
        scaled = tuple(factor * roots[..., None] for factor in factors)
        return cls((rows / np.where(eta > 0, eta, 1)).reshape(cores.shape), scaled)

    def pointing_up(self) -> "SampleNetworks":
        """Give the same networks with each column's largest entry positive."""
        signs = [column_signs(factor) for factor in self.factors]
        flips = [sign * np.eye(sign.shape[-1], dtype=sign.dtype) for sign in signs]
        factors = tuple(factor * sign for factor, sign in zip(self.factors, signs, strict=True))
        return SampleNetworks(project(self.cores, flips), factors)

    def rebuilt(self) -> Floats:
        return expand(self.cores, self.factors)

    def networks(self) -> list[TensorNetwork]:
        samples = zip(self.cores, *self.factors, strict=True)
        return [tucker_network(core, factors) for core, *factors in samples]


@dataclass(frozen=True, eq=False)
class SampleSpectra:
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
    def of(cls, images: Floats) -> "SampleSpectra":
        images = image_stack(images)
        count, *sizes = images.shape
        vectors = tuple(np.empty((count, size, size), images.dtype) for size in sizes)
        values = tuple(np.empty((count, size)) for size in sizes)
        for batch in _reported_batches(count):
            for mode, grams in enumerate(mode_grams(images[batch], range(len(sizes)))):
                values[mode][batch], vectors[mode][batch] = eigenbasis(grams)
        return cls(images, vectors, values)

    def __getitem__(self, selection: Indices) -> "SampleSpectra":
        vectors = tuple(of_mode[selection] for of_mode in self.vectors)
        values = tuple(of_mode[selection] for of_mode in self.values)
        return SampleSpectra(self.images[selection], vectors, values)

    def pooled_gram(self, mode: int) -> Floats:
        """Sum the images' Gram matrices from their spectra, without reading the images."""
        return pooled_gram(self.vectors[mode] * self.values[mode][:, None], 0)

    def truncated(self, ranks: Sequence[int]) -> SampleNetworks:
        """Give the truncated HOSVD of every image."""
        pairs = zip(self.vectors, ranks, strict=True)
        factors = [np.ascontiguousarray(vectors[..., :rank]) for vectors, rank in pairs]
        return SampleNetworks.on(self.images, factors)


def _left_vectors(matrices: Floats, count: int) -> Floats:
    """Find the first left singular vectors of tall matrices, from their small Gram matrices.

    Where a matrix has fewer, the other columns are zero.
    """
    values, right = eigenbasis(matrices.mT @ matrices)
    values = values[:, None, :count]
    is_real = values > _NEGLIGIBLE * values[..., :1]
    vectors = matrices @ right[..., :count] / np.where(is_real, values, np.inf)
    return np.pad(vectors, ((0, 0), (0, 0), (0, count - vectors.shape[2])))


def _reported_batches(count: int) -> Iterator[slice]:
    for batch in batches(count):
        report("Decomposing each sample", batch.start / count)
        yield batch
