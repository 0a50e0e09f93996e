"""The limits beyond which a model does not describe a sample."""

from typing import NamedTuple

import numpy as np

from tnviz._support.imports import late_import
from tnviz._support.types import Floats, Indices

_CONFIDENCE = 0.99  # that a sample like the training samples is within one limit
_MAD_TO_SD = 1.4826
_MIN_RATIO = 1.1  # of the limit to the usual residual, so that slightly more noise is no alarm
_MAX_RATIO = 3  # of the limit to the highest residual, where few samples leave its spread open
_MIN_FOR_MEDIAN = 20  # samples
_EXACT = 1e-4  # a residual below this share of the data is within the solver's tolerance
_MAX_LEVERAGE = 9  # three times as far out as a training sample can be
_MAX_INFLATION = 25  # of a score's variance by holes, so five times its standard error


class Limits(NamedTuple):
    """A sample beyond any of these is flagged.

    Attributes:
        usual_residual, usual_count: the median residual, and the median number of known entries.
        covariance: that of a usual sample's scores, for noise of variance 1.
    """

    residual: float
    leverage: float
    covariance: Floats
    usual_residual: float
    usual_count: float

    @property
    def variances(self) -> Floats:
        """The highest variance of each score, past which holes leave it undetermined."""
        return _MAX_INFLATION * self.covariance.diagonal()

    def residual_for(self, counts: Indices) -> Floats:
        """Give the limit for samples with so many known entries. With few, the residual varies."""
        # The logarithm of a root mean square of k errors has a variance of 1 / 2k.
        added_variance = np.maximum(1 / (2 * np.maximum(counts, 1)) - 1 / (2 * self.usual_count), 0)
        quantile = late_import("scipy.special").ndtri(_CONFIDENCE)
        margin = np.log(self.residual / self.usual_residual)
        return self.usual_residual * np.exp(np.sqrt(margin**2 + quantile**2 * added_variance))


def limits_of(residuals: Floats, covariances: Floats, counts: Indices, size: float) -> Limits:
    """Set the limits from the training samples.

    Args:
        residuals: each sample's, from a model that did not see it where there is one.
        covariances: those of each sample's scores.
        size: the root mean square of the prepared data.
    """
    residuals = np.maximum(residuals, _EXACT * size)
    usual = float(np.median(residuals))
    return Limits(
        max(_residual_limit(residuals), _MIN_RATIO * usual),
        _leverage_limit(*covariances.shape[:2]),
        np.median(covariances, axis=0),
        usual,
        float(np.median(counts)),
    )


def _residual_limit(residuals: Floats) -> float:
    """Give the upper prediction limit of a log-normal distribution."""
    count = len(residuals)
    logs = np.log(residuals)
    centre = np.median(logs)
    # Among enough samples, a robust spread keeps a few outliers from hiding later ones.
    is_robust = count >= _MIN_FOR_MEDIAN
    spread = _MAD_TO_SD * np.median(np.abs(logs - centre)) if is_robust else logs.std(ddof=1)
    freedom = count // 2 if is_robust else count - 1  # a median needs twice the samples
    quantile = late_import("scipy.special").stdtrit(freedom, _CONFIDENCE)
    limit = centre + quantile * spread * np.sqrt(1 + 1 / count)
    return float(np.exp(min(limit, logs.max() + np.log(_MAX_RATIO))))


def _leverage_limit(count: int, terms: int) -> float:
    """Give Hotelling's limit for a new sample, on the scale of the leverage."""
    freedom = count - terms
    if freedom < 1:
        return _MAX_LEVERAGE
    quantile = late_import("scipy.special").fdtri(terms, freedom, _CONFIDENCE)
    return float(min(terms * quantile / freedom, _MAX_LEVERAGE))
