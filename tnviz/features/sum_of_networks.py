"""Feature fusion by the sum of tensor networks (Calvi, Kisil and Mandic, 2018, Algorithm 1)."""

from numpy.typing import ArrayLike

from tnviz._support.validation import image_stack
from tnviz.decompositions.solvers.linalg import eigenbasis
from tnviz.features.base import CoreFeatures
from tnviz.features.cores import image_ranks, pooled_gram
from tnviz.features.image_networks import ImageNetworks, ImageSpectra


class SumOfNetworks(CoreFeatures):
    """Features on the bases that the training images' Tucker networks share.

    The sum of those networks concatenates each mode's factors. The top left singular vectors of
    a concatenation are that mode's basis. The fused core plays no part, and is never built.

    Args:
        ranks: for height, width and colour. Grey images take a colour rank of 1.

    Attributes:
        bases_: for each mode, (size, rank) with orthonormal columns.
        singular_values_: for each mode, all those of the concatenated factors.
    """

    def _fit(self, images: ArrayLike | ImageSpectra, labels: ArrayLike | None) -> None:
        stack = images.images if isinstance(images, ImageSpectra) else image_stack(images)
        ranks = image_ranks(self.ranks, stack.shape[1:])
        spectra = images if isinstance(images, ImageSpectra) else None
        networks = spectra.truncated(ranks) if spectra else ImageNetworks.of(stack, ranks)

        bases = []
        singular_values = []
        for mode, factors in enumerate(networks.factors):
            _, size, rank = factors.shape
            values, vectors = eigenbasis(pooled_gram(factors, 0))
            if rank == size:
                # All singular values are equal, so rounding alone would choose the vectors.
                gram = spectra.pooled_gram(mode) if spectra else pooled_gram(stack, mode)
                vectors = eigenbasis(gram)[1]
            bases.append(vectors[:, :rank])
            singular_values.append(values)
        self.bases_ = tuple(bases)
        self.singular_values_ = tuple(singular_values)
        self.image_shape_ = stack.shape[1:]
