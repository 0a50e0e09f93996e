"""Feature fusion by the sum of tensor networks (Calvi, Kisil and Mandic, 2018, Algorithm 1)."""

from numpy.typing import ArrayLike

from tnviz.decompositions.solvers.linalg import eigenbasis
from tnviz.features.base import CoreFeatures
from tnviz.features.cores import pooled_basis, pooled_gram
from tnviz.features.sample_networks import SampleNetworks, SampleSpectra


class SumOfNetworks(CoreFeatures):
    """Features on the bases that the training samples' Tucker networks share.

    The sum of those networks concatenates each mode's factors. The top left singular vectors of
    a concatenation are that mode's basis. The fused core plays no part, and is never built.

    Args:
        ranks: one for each mode of a sample, or one number for all. Three ranks also serve grey
            images, whose colour rank is 1.

    Attributes:
        bases_: for each mode, (size, rank) with orthonormal columns.
        singular_values_: for each mode, those of the concatenated factors.
    """

    def _fit(self, samples: ArrayLike | SampleSpectra, labels: ArrayLike | None) -> None:
        spectra = samples if isinstance(samples, SampleSpectra) else None
        stack, ranks = self._stack_and_ranks(spectra.images if spectra else samples)
        networks = spectra.truncated(ranks) if spectra else SampleNetworks.of(stack, ranks)

        bases = []
        singular_values = []
        for mode, factors in enumerate(networks.factors):
            _, size, rank = factors.shape
            values, vectors = pooled_basis(factors, 0, rank)
            if rank == size:
                # All singular values are equal, so rounding alone would choose the vectors.
                gram = spectra.pooled_gram(mode) if spectra else pooled_gram(stack, mode)
                vectors = eigenbasis(gram)[1]
            bases.append(vectors)
            singular_values.append(values)
        self.bases_ = tuple(bases)
        self.singular_values_ = tuple(singular_values)
