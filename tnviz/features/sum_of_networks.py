"""Feature fusion by the sum of tensor networks (Calvi, Kisil and Mandic, 2018, Algorithm 1)."""

from numpy.typing import ArrayLike

from tnviz.decompositions.solvers.linalg import eigenbasis
from tnviz.features.base import CoreFeatures
from tnviz.features.cores import pooled_basis, pooled_gram
from tnviz.features.sample_networks import SampleNetworks, SampleSpectra


class SumOfNetworks(CoreFeatures):
    """A transformer that fuses features by the sum of the training samples' Tucker networks.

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
        The shared basis of each mode, with shape (size, rank) and orthonormal columns.
    singular_values_ : tuple of ndarray
        For each mode, the singular values of the concatenated factors.
    mean_ : ndarray
        The mean training sample, which fills the missing entries of any sample.
    sample_shape_ : tuple of int
        The shape of one sample.
    feature_shape_ : tuple of int
        The shape of one sample's features, before they are flattened in row-major order.

    Notes
    -----
    Each training sample of order N gets a Tucker network from its truncated HOSVD. The Nth root of
    the core's norm is moved into each factor. The sum of these networks concatenates the factors of
    each mode n. The top left singular vectors of that concatenation are the mode's shared basis Uₙ.
    The fused core plays no part, and is never built.

    The features of any sample X are its core on those bases::

        X ×₁ U₁ᵀ ×₂ U₂ᵀ ⋯

    Each feature says how much the sample has of one combination of patterns, with one pattern from
    each mode. `inverse_transform` shows what the features keep.

    References
    ----------
    Calvi, Kisil and Mandic (2018). Feature Fusion via Tensor Network Summation. Algorithm 1.

    Examples
    --------
    >>> samples = tnviz.Samples(tnviz.load_bundled("signals"), "gesture")
    >>> model = tnviz.SumOfNetworks(ranks=(3, 3)).fit(samples)
    >>> features = model.transform(samples)
    >>> features.shape, model.inverse_transform(features).shape
    ((240, 9), (240, 8, 100))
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
