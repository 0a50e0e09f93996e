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
    """A transformer that splits each sample into a common part and an individual part.

    This is a scikit-learn transformer. Call `fit(X, y)`, and then `transform(X)` gives one row for
    each sample. It works in `Pipeline` and `GridSearchCV`, and has `get_feature_names_out` and
    `set_output`. The samples have order 2 or more, and may be signed and have NaN. In a plain array
    they lie along the first axis. In a labelled tensor they lie along the mode with a name such as
    "sample" or "trial", or else along the first mode. `tnviz.Samples` can name any mode.
    scikit-learn's own splitters always cut the first axis, so give them `Samples.values`.

    Parameters
    ----------
    method : {"ll1", "cpd"}, default "ll1"
        The decomposition that finds the common bases.
    terms : int, default 3
        The number of bases from each group of training samples.
    rank : int, default 20
        The matrix rank L of each LL1 basis. A CPD basis has rank 1, whatever this says.
    output : {"individual", "common", "weights"}, default "individual"
        What `transform` gives: the individual part, the common part, or the weights on the bases.
    random_state : int or None, default 0
        The seed of the groups and their fits. None gives other groups on every fit.
    max_groups : int, default 10
        The most groups to use. A large set can form hundreds, and so many bases would make nearly
        everything common.

    Attributes
    ----------
    bases_ : ndarray
        The common bases, stacked along the first axis. There are `terms` for each group. Each has
        the shape of a sample, and its largest magnitude is 1.
    sample_shape_ : tuple of int
        The shape of one sample.
    feature_shape_ : tuple of int
        The shape of one sample's features, before they are flattened in row-major order.

    Notes
    -----
    `fit` deals the training samples into groups, with one random sample of each class in a group.
    The classes come only from `y`, so pass `y=samples.labels` even with a `Samples`. All the
    samples form a single group if there is no `y`, if there is one class, or if a class has one
    sample. A sample counts as a matrix of its first mode by all its other modes. Each group is
    stacked and fitted as::

        X ≈ Σᵣ (Aᵣ Bᵣᵀ) ∘ cᵣ,  with cᵣ ≥ 0

    The matrices Aᵣ Bᵣᵀ of all the groups are the common bases. `transform` gives any sample its
    non-negative least-squares weights on them, so it needs no class. The weighted sum of the bases
    is the common part: what the sample shares with the other classes. The rest is the individual
    part, which sets it apart.

    The weights are never negative, so a pattern that comes with both signs takes two terms. Both
    `fit` and `transform` ignore missing entries, which are 0 in the individual part.

    References
    ----------
    Kisil, Calvi, Cichocki and Mandic (2018). Common and Individual Feature Extraction using Tensor
    Decompositions.

    Examples
    --------
    >>> samples = tnviz.Samples(tnviz.load_bundled("signals"), "gesture")
    >>> model = tnviz.CommonIndividual(terms=3, rank=2, output="weights")
    >>> model.fit(samples.take(range(6))).bases_.shape
    (3, 8, 100)
    >>> model.transform(samples).shape
    (240, 3)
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
        """Split samples on the common bases, and give the part that `output` names.

        Parameters
        ----------
        X : array_like, xarray.DataArray or Samples
            Samples of the same shape as the training samples. Labelled samples must have the same
            labels too, but their modes may be in any order.

        Returns
        -------
        ndarray
            A row for each sample. It holds the flattened part, or one weight for each basis.
        """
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
