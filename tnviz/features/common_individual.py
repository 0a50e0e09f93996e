"""Common and individual features (Kisil, Calvi, Cichocki and Mandic, 2018)."""

import numpy as np
from numpy.typing import ArrayLike

from tnviz._support.errors import InputError
from tnviz._support.types import Floats, Indices
from tnviz._support.validation import one_of, whole_number
from tnviz.data.sampling import one_per_class_groups
from tnviz.features.base import SampleTransformer
from tnviz.features.common_parts import common_bases, split_on_bases

OUTPUTS = ("individual", "common", "weights")


class CommonIndividual(SampleTransformer):
    """A transformer that splits each sample into a part common to the training ones, and the rest.

    `fit` splits the training samples into groups of one random sample per class, decomposes each
    group and pools the bases. Without labels, with one class, or with a class of one sample, all
    the samples form a single group. `transform` gives any sample its non-negative least-squares
    weights on the pool, so it needs no label. Missing entries count in neither step, and are 0 in
    the individual part.

    Args:
        method: "ll1" or "cpd".
        terms: the number of bases from each group.
        rank: the rank of each LL1 basis, as a matrix of a sample's first mode by all its others.
            A CPD basis has rank 1, whatever this says.
        output: "common" (the weighted sum of bases), "individual" (the rest) or "weights".
        max_groups: use at most this many groups. The hundreds that a large set can form would
            pool enough bases to make nearly everything common.
        random_state: a whole number, or None for other groups on every fit.

    Attributes:
        bases_: (groups · terms, the sizes of a sample's modes).
    """

    def __init__(
        self,
        method: str = "ll1",
        terms: int = 3,
        rank: int = 20,
        output: str = "individual",
        random_state: int | None = 0,
        *,
        max_groups: int = 10,
    ) -> None:
        self.method = method
        self.terms = terms
        self.rank = rank
        self.output = output
        self.random_state = random_state
        self.max_groups = max_groups

    def _fit(self, samples: ArrayLike, labels: ArrayLike | None) -> None:
        stack = self._training_stack(samples)
        one_of("output", self.output, OUTPUTS)
        if self.random_state is None:
            seed = int(np.random.default_rng().integers(2**32))
        else:
            seed = whole_number("random_state", self.random_state, minimum=0)
        bases = [
            common_bases(stack[group], self.method, self.terms, self.rank, seed).bases_
            for group in self._groups(len(stack), labels, seed)
        ]
        self.bases_ = np.concatenate(bases)

    def transform(self, X: ArrayLike) -> Floats:
        """Give the chosen output as rows: (n, entries), or (n, bases) for the weights."""
        stack = self._checked_samples(X)
        parts = split_on_bases(self.bases_, stack)
        output = getattr(parts, one_of("output", self.output, OUTPUTS))
        return np.where(np.isnan(output), 0, output).reshape(len(stack), -1)

    @property
    def feature_shape_(self) -> tuple[int, ...]:
        return (len(self.bases_),) if self.output == "weights" else self.sample_shape_

    def as_samples(self, features: Floats) -> Floats:
        if self.output == "weights":
            return np.tensordot(features, self.bases_, axes=1)
        return super().as_samples(features)

    def _groups(self, count: int, labels: ArrayLike | None, seed: int) -> Indices:
        max_groups = whole_number("max_groups", self.max_groups)
        if labels is not None:
            labels = np.asarray(labels)
            if labels.shape != (count,):
                wanted = f"({count},): one per sample"
                raise InputError(f"labels has shape {labels.shape}, but must be {wanted}.")
            groups = one_per_class_groups(np.unique(labels, return_inverse=True)[1], seed)
            if min(groups.shape) > 1:
                return groups[:max_groups]
        return np.arange(count)[None]
