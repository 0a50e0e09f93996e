"""The weights of new samples on a fit's bases."""

from collections.abc import Sequence

import numpy as np

from tnviz._support.types import Floats
from tnviz.decompositions.solvers.holes import without_offsets
from tnviz.decompositions.solvers.linalg import weights_on


def sample_weights(
    bases: Floats, samples: Floats, centred: Sequence[int], *, nonnegative: bool
) -> Floats:
    """Fit each sample as a weighted sum of the bases, ignoring NaN. Both lie along axis 0.

    Args:
        centred: the modes of one sample along which each fibre has an unknown offset.
    """
    # No basis says anything of the entries that the fit had no data for.
    has_data = bases.any(axis=0)
    if not has_data.all():
        is_unknown = (np.isnan(samples) | ~has_data).reshape(len(samples), -1).all(axis=1)
        samples = samples.copy()
        samples[is_unknown] = np.nan
    if not centred:
        return weights_on(_rows(bases), _rows(samples), nonnegative=nonnegative)
    weights = []
    for sample in samples:
        known = ~np.isnan(sample) & has_data
        counts = {mode: known.sum(mode, keepdims=True) for mode in centred}
        own_bases = np.array([without_offsets(basis, known, counts)[0] for basis in bases])
        own = np.where(known, without_offsets(sample, known, counts)[0], np.nan)
        weights.append(weights_on(_rows(own_bases), _rows(own[None]), nonnegative=nonnegative)[0])
    return np.array(weights)


def _rows(stack: Floats) -> Floats:
    return stack.reshape(len(stack), -1)
