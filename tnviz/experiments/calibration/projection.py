"""The scores and residuals of samples on fixed bases."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tnviz._support.fingerprints import contents
from tnviz._support.imports import late_import
from tnviz._support.types import Floats
from tnviz.decompositions.solvers.holes import without_offsets

_RIDGE = 1e-12  # for bases of norm 1. It gives an undetermined score the value 0.


class Projection(NamedTuple):
    """A row for each sample. One without any known entry has NaN.

    Attributes:
        residuals: the root mean square over its known entries.
        covariances: those of its scores, for noise of variance 1.
        counts: of its known entries.
    """

    scores: Floats
    residuals: Floats
    covariances: Floats
    counts: NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Projector:
    """Describes a prepared sample as its offsets plus a weighted sum of the bases.

    Attributes:
        bases: one for each score, along axis 0.
        offsets: what the fit adds to every sample. It is NaN at the entries that are masked.
        centred: the axes of a sample along which each fibre has an offset of its own.
        is_nonnegative: whether the scores are kept at or above zero.
    """

    bases: Floats
    offsets: Floats
    centred: Sequence[int]
    is_nonnegative: bool

    @property
    def fingerprint(self) -> Hashable:
        return contents((self.bases, self.offsets, self.centred, self.is_nonnegative))

    def project(self, samples: Floats) -> Projection:
        """Fit samples along axis 0 on their known entries. Those with equal holes share a solve."""
        count = len(samples)
        terms = len(self.bases)
        rows = (samples - self.offsets).reshape(count, -1)
        known = ~np.isnan(rows)
        rows[~known] = 0
        counts = known.sum(axis=1)
        norms = np.linalg.norm(self.bases.reshape(terms, -1), axis=1)
        norms[norms == 0] = 1
        unit_bases = self.bases.reshape(terms, -1) / norms[:, None]

        groups = _with_equal_holes(known)
        grams = np.empty((count, terms, terms))
        products = np.empty((count, terms))
        for members in groups:
            pattern = known[members[0]]
            bases = self._own_part(unit_bases, pattern)
            if self.centred:
                rows[members] = self._own_part(rows[members], pattern)
            grams[members] = bases @ bases.T
            products[members] = rows[members] @ bases.T
        grams += _RIDGE * np.eye(terms)
        inverses = np.linalg.inv(grams)
        scores = np.linalg.solve(grams, products[..., None])[..., 0]
        if self.is_nonnegative:
            for row in np.flatnonzero((scores < 0).any(axis=1)):
                scores[row] = _nonnegative_solution(grams[row], products[row])

        errors = rows - scores @ unit_bases
        errors *= known
        for members in groups if self.centred else ():
            errors[members] = self._own_part(errors[members], known[members[0]])
        is_empty = counts == 0
        residuals = np.sqrt(np.vecdot(errors, errors) / np.where(is_empty, np.nan, counts))
        scores[is_empty] = np.nan
        return Projection(scores / norms, residuals, inverses / np.outer(norms, norms), counts)

    def rebuild(self, sample: Floats, scores: Floats, extra: Floats | float = 0.0) -> Floats:
        """Give the model of one sample: its terms, any `extra` part, and all its offsets."""
        model = np.tensordot(scores, self.bases, 1) + self.offsets + extra
        if not self.centred:
            return model
        residual = sample - model
        known = ~np.isnan(residual)
        _, own_offsets = without_offsets(residual, known, self._counts(known))
        return model + sum(own_offsets.values())

    def _own_part(self, rows: Floats, pattern: NDArray[np.bool_]) -> Floats:
        """Set flat samples to 0 outside the pattern, and take away the offsets of their own."""
        if not self.centred:
            return rows * pattern
        shape = self.offsets.shape
        known = pattern.reshape(shape)
        counts = self._counts(known)
        parts = [without_offsets(row.reshape(shape), known, counts)[0] for row in rows]
        return np.reshape(parts, rows.shape)

    def _counts(self, known: NDArray[np.bool_]) -> dict[int, NDArray[np.int64]]:
        return {axis: known.sum(axis, keepdims=True) for axis in self.centred}


def _with_equal_holes(known: NDArray[np.bool_]) -> list[list[int]]:
    groups = defaultdict(list)
    for row, bits in enumerate(np.packbits(known, axis=1)):
        groups[bits.tobytes()].append(row)
    return list(groups.values())


def _nonnegative_solution(gram: Floats, products: Floats) -> Floats:
    lower = np.linalg.cholesky(gram)
    nnls = late_import("scipy.optimize").nnls
    return nnls(lower.T, np.linalg.solve(lower, products), maxiter=30 * len(gram))[0]
