"""Tensor stacking, the method that the sum of networks is compared with."""

from numpy.typing import ArrayLike

from tnviz.features.base import CoreFeatures
from tnviz.features.cores import pooled_basis


class TensorStacking(CoreFeatures):
    """A transformer that projects samples on the HOSVD bases of the stacked training samples.

    This is a scikit-learn transformer. Call `fit(X, y)`, and then `transform(X)` gives one row for
    each sample. It works in `Pipeline` and `GridSearchCV`, and has `get_feature_names_out` and
    `set_output`. The samples have order 2 or more, and may be signed and have NaN. In a plain array
    they lie along the first axis, and in a labelled tensor along its mode of samples.
    scikit-learn's own splitters always cut the first axis, so give them `Samples.values`.

    Parameters
    ----------
    ranks : int or sequence of int, default (3, 3, 3)
        A rank for each mode of a sample, or one number for all. Three ranks also serve grey images,
        whose colour rank is 1.

    Attributes
    ----------
    bases_ : tuple of ndarray
        The basis of each mode, with shape (size, rank) and orthonormal columns.
    mean_ : ndarray
        The mean training sample, which fills the missing entries of any sample.
    sample_shape_ : tuple of int
        The shape of one sample.
    feature_shape_ : tuple of int
        The shape of one sample's features, before they are flattened in row-major order.

    Notes
    -----
    The training samples are stacked without centring. For each mode n of a sample, the basis Uₙ
    holds the top left singular vectors of the stack's unfolding. The features of any sample X are
    its core on those bases::

        X ×₁ U₁ᵀ ×₂ U₂ᵀ ⋯

    They are read like those of `SumOfNetworks`, which differs only in how it finds the bases.
    `inverse_transform` shows what the features keep.

    References
    ----------
    Calvi, Kisil and Mandic (2018). Feature Fusion via Tensor Network Summation. The paper compares
    its own method with this one.

    Examples
    --------
    >>> samples = tnviz.Samples(tnviz.load_bundled("signals"), "gesture")
    >>> tnviz.TensorStacking(ranks=(2, 4)).fit_transform(samples).shape
    (240, 8)
    """

    def _fit(self, samples: ArrayLike, labels: ArrayLike | None) -> None:
        stack, ranks = self._stack_and_ranks(samples)
        self.bases_ = tuple(pooled_basis(stack, mode, rank)[1] for mode, rank in enumerate(ranks))
