"""The least-squares regression from a model's scores to one target."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tnviz._support.fingerprints import contents
from tnviz._support.imports import late_import
from tnviz._support.types import Floats

_SIGNIFICANCE = 0.01  # at which a larger regression replaces a smaller one
_ABSENT = 0.02  # the spread of a score among the samples with a target, over that among all
_EXACT = 1e-20  # a share of the target's sum of squares that is only rounding


@dataclass(frozen=True, eq=False)
class Regression:
    """A linear function of the scores.

    Attributes:
        coefficients: one for each score, and last the intercept. One that is not used is 0.
        covariance: that of the coefficients, for errors of variance 1.
    """

    coefficients: Floats
    covariance: Floats

    @property
    def fingerprint(self) -> Hashable:
        return contents((self.coefficients, self.covariance))

    @property
    def terms(self) -> list[int]:
        """The scores that it uses."""
        return np.flatnonzero(self.covariance.diagonal()[:-1]).tolist()

    def predict(self, scores: Floats) -> Floats:
        return _with_ones(scores) @ self.coefficients

    def leverage(self, scores: Floats) -> Floats:
        """Give the variance of each prediction that comes from the coefficients' errors."""
        rows = _with_ones(scores)
        return np.vecdot(rows @ self.covariance, rows)


def needed_samples(*, is_centred: bool) -> int:
    """Give the number of known values from which one term can be told from the others."""
    return 3 if is_centred else 2


def regress(scores: Floats, target: Floats, *, is_centred: bool) -> Regression:
    """Regress a target on the one score that suits it best, or on all if that is clearly better.

    A substance has a term of its own, and the other scores would only add their errors. Likewise
    the line passes through the origin unless an intercept is clearly better, or the scores are
    centred. "Clearly" means by an F test. NaN in the target marks an unknown value.
    """
    is_known = ~np.isnan(target)
    rows = _with_ones(scores[is_known])
    # Neither the scores nor the target may have a size that matters to the solver.
    sizes = np.abs(rows).max(axis=0)
    sizes[sizes == 0] = 1
    rows = rows / sizes
    unit = np.abs(target[is_known]).max() or 1
    values = target[is_known] / unit

    candidates = _candidates(rows, values, _present_terms(scores, is_known), is_centred)
    chosen = next(candidates)
    for larger in candidates:
        if _is_clearly_better(rows, values, larger, chosen):
            chosen = larger

    inverse = np.zeros(rows.T.shape)
    inverse[chosen] = np.linalg.pinv(rows[:, chosen], 1e-10)
    inverse /= sizes[:, None]
    return Regression(inverse @ values * unit, inverse @ inverse.T)


def _present_terms(scores: Floats, is_known: NDArray[np.bool_]) -> list[int]:
    """List the terms that the samples with a target have. The others' scores are noise there."""
    spreads = scores[is_known].std(axis=0)
    present = np.flatnonzero(spreads >= _ABSENT * scores.std(axis=0))
    return present.tolist() or list(range(scores.shape[1]))


def _candidates(
    rows: Floats, values: Floats, terms: list[int], is_centred: bool
) -> Iterator[list[int]]:
    """Yield the sets of columns to try, from small to large."""
    intercept = [rows.shape[1] - 1]
    extras = [intercept] if is_centred else [[], intercept]
    for extra in extras:
        singles = ([term, *extra] for term in terms)
        yield min(singles, key=lambda columns: _squared_error(rows[:, columns], values))
    for extra in extras:
        yield [*terms, *extra]


def _is_clearly_better(rows: Floats, values: Floats, columns: list[int], than: list[int]) -> bool:
    freedom = len(rows) - len(columns)
    if freedom < 1:
        return False
    added = max(len(columns) - len(than), 1)
    floor = _EXACT * float(values @ values)
    error = max(_squared_error(rows[:, columns], values), floor)
    gain = max(_squared_error(rows[:, than], values), floor) - error
    critical = late_import("scipy.special").fdtri(added, freedom, 1 - _SIGNIFICANCE)
    return bool(gain / added > critical * error / freedom)


def _squared_error(rows: Floats, values: Floats) -> float:
    residual = values - rows @ np.linalg.lstsq(rows, values)[0]
    return float(residual @ residual)


def _with_ones(scores: Floats) -> NDArray[Any]:
    return np.column_stack([scores, np.ones(len(scores))])
