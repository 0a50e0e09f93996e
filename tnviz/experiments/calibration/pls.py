"""The rival of a calibration: partial least squares on the flat samples."""

import warnings

import numpy as np

from tnviz._support.imports import late_import
from tnviz._support.types import Floats, Indices
from tnviz.experiments.calibration.folds import Folds

_MAX_COMPONENTS = 15
_MIN_TO_CHOOSE = 10  # samples. With fewer, an inner cross-validation could not try enough.


def pls_predictions(
    rows: Floats, target: Floats, train: Indices, test: Indices, folds: Folds, rank: int
) -> Floats:
    """Train PLS on some rows, and predict others.

    An inner cross-validation of the training rows chooses the number of components. Where they are
    too few for that, it is the model's rank.
    """
    components = rank
    inner = folds.deal(train)
    if len(train) >= _MIN_TO_CHOOSE and len(inner) > 1:
        errors = np.zeros(_MAX_COMPONENTS)
        for held in inner:
            predicted = _by_components(rows, target, np.setdiff1d(train, held), held)
            errors += np.square(predicted - target[held, None]).sum(axis=0)
        components = int(errors.argmin()) + 1
    return _by_components(rows, target, train, test)[:, min(components, _MAX_COMPONENTS) - 1]


def in_own_span(rows: Floats) -> Floats:
    """Write wide rows in a basis of their span. No distance changes, so no result of PLS does."""
    if rows.shape[1] <= len(rows):
        return rows
    return np.transpose(np.linalg.qr(rows.T, mode="r"))


def _by_components(rows: Floats, target: Floats, train: Indices, test: Indices) -> Floats:
    """Predict with 1, 2 and more components, a column for each."""
    predicted = np.full((len(test), _MAX_COMPONENTS), target[train].mean())
    mean = rows[train].mean(axis=0)
    centred = rows[train] - mean
    gram = centred @ centred.T if len(centred) < len(mean) else centred.T @ centred
    count = min(_MAX_COMPONENTS, len(train) - 1, np.linalg.matrix_rank(gram, hermitian=True))
    unit = target[train].std()
    if count < 1 or unit == 0:
        return predicted
    size = np.abs(centred).max()  # scikit-learn's tolerances are absolute
    pls = late_import("sklearn.cross_decomposition").PLSRegression(count, scale=False)
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # of an exact fit
        pls.fit(centred / size, target[train] / unit)
    parts = (rows[test] - mean) / size @ pls.x_rotations_ * pls.y_loadings_[0] * unit
    parts = np.pad(parts, [(0, 0), (0, _MAX_COMPONENTS - count)])
    return predicted + parts.cumsum(axis=1)
