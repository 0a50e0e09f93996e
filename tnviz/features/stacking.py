"""Tensor stacking, the method that the sum of networks is compared with."""

from numpy.typing import ArrayLike

from tnviz.features.base import CoreFeatures
from tnviz.features.cores import pooled_basis


class TensorStacking(CoreFeatures):
    """Features from the HOSVD of the uncentred training stack, with the sample mode left alone.

    Args:
        ranks: one for each mode of a sample, or one number for all. Three ranks also serve grey
            images, whose colour rank is 1.

    Attributes:
        bases_: for each mode, (size, rank) with orthonormal columns.
    """

    def _fit(self, samples: ArrayLike, labels: ArrayLike | None) -> None:
        stack, ranks = self._stack_and_ranks(samples)
        self.bases_ = tuple(pooled_basis(stack, mode, rank)[1] for mode, rank in enumerate(ranks))
