"""The weights of samples on fixed bases."""

import numpy as np

from tnviz.checks import Floats
from tnviz.imports import importing


def weights_on(bases: Floats, samples: Floats, *, nonnegative: bool) -> Floats:
    """Least squares, with a row for each basis and each sample. NaN entries are left out."""
    missing = np.isnan(samples)
    is_whole = ~missing.any(axis=1)
    if is_whole.all():
        return _weights(bases, samples, nonnegative)
    weights = np.full((len(samples), len(bases)), np.nan)
    if is_whole.any():
        weights[is_whole] = _weights(bases, samples[is_whole], nonnegative)
    for at in np.flatnonzero(~is_whole & ~missing.all(axis=1)):
        known = ~missing[at]
        weights[at] = _weights(bases[:, known], samples[None, at, known], nonnegative)[0]
    return weights


def _weights(bases: Floats, samples: Floats, nonnegative: bool) -> Floats:
    # With bases = QR, each sample's problem shrinks from its entries to the number of bases.
    q, r = np.linalg.qr(bases.T.astype(np.float64))
    targets = samples @ q.astype(samples.dtype)
    if not nonnegative:
        return np.linalg.lstsq(r, targets.T)[0].T
    with importing:
        from scipy.optimize import nnls  # slow to import, and the first page does without

    return np.array([nnls(r, target, maxiter=30 * len(bases))[0] for target in targets])
