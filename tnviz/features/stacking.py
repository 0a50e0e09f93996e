"""Tensor stacking, the method that the sum of networks is compared with."""

from numpy.typing import ArrayLike

from tnviz._support.validation import image_stack
from tnviz.decompositions.solvers.linalg import eigenbasis
from tnviz.features.base import CoreFeatures
from tnviz.features.cores import image_ranks, pooled_gram


class TensorStacking(CoreFeatures):
    """Features from the HOSVD of the uncentred training stack, with the sample mode left alone.

    Args:
        ranks: for height, width and colour. Grey images take a colour rank of 1.

    Attributes:
        bases_: for each mode, (size, rank) with orthonormal columns.
    """

    def _fit(self, images: ArrayLike, labels: ArrayLike | None) -> None:
        stack = image_stack(images)
        self.bases_ = tuple(
            eigenbasis(pooled_gram(stack, mode))[1][:, :rank]
            for mode, rank in enumerate(image_ranks(self.ranks, stack.shape[1:]))
        )
        self.image_shape_ = stack.shape[1:]
