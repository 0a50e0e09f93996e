"""A cheaper stand-in for a large tensor, on which a solver can do most of its sweeps."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tnviz.checks import Floats
from tnviz.decompositions.fit import Target
from tnviz.decompositions.terms import by_term, flat_bases, khatri_rao

_SMALLEST = 100_000  # entries; below that a sweep's time is all overhead


@dataclass(frozen=True)
class Sketch:
    """The tensor is about `values @ span.T`, or `values` if there is no span.

    Attributes:
        span: (size of the last mode, fewer), orthonormal: nearly its top singular vectors.
    """

    values: Floats
    span: Floats | None = None

    @classmethod
    def of(cls, target: Target, terms: int) -> "Sketch | None":
        """In float32, with a last mode just long enough for `terms`. None if nothing is gained."""
        tensor, kept = target.values, 2 * terms + 20
        is_long = min(tensor.shape[-1], tensor.size // tensor.shape[-1]) > 2 * kept
        is_double = tensor.dtype == np.float64
        if target.missing is not None or tensor.size < _SMALLEST or not (is_long or is_double):
            return None
        single = tensor.astype(np.float32, copy=False)
        if not is_long:
            return cls(single)
        flat = single.reshape(-1, tensor.shape[-1])
        rows = flat[np.random.default_rng(0).choice(len(flat), kept, replace=False)]
        span = np.linalg.qr(flat.T @ (flat @ np.linalg.qr(rows.T)[0]))[0]  # one power iteration
        return cls((flat @ span).reshape(*tensor.shape[:-1], kept), span)

    def mixed(self, weights: Floats) -> Floats:
        """The slices' weighted sum for each column of `weights`, as a row."""
        short = weights if self.span is None else self.span.T @ weights
        return short.T.astype(self.values.dtype) @ self.values.reshape(-1, len(short)).T

    def matches(self, leading: Sequence[Floats], terms: int) -> Floats:
        """Every slice's inner product with each term's basis: (slices, terms)."""
        *others, last = factors = [factor.astype(self.values.dtype) for factor in leading]
        if last.shape[1] > terms or math.prod(map(len, others)) < terms:
            bases = flat_bases(factors, terms)
            return self.lengthened((bases @ self.values.reshape(bases.shape[1], -1)).T)
        # Bases of rank 1 are not built: the tensor takes their vectors one after the other.
        left = khatri_rao(others, last).T
        partial = (left @ self.values.reshape(left.shape[1], -1)).reshape(terms, len(last), -1)
        return self.lengthened((by_term(last, terms).mT @ partial)[:, 0].T)

    def lengthened(self, short: Floats) -> Floats:
        """Vectors along the last mode of `values`, as vectors along the tensor's."""
        return (short if self.span is None else self.span @ short).astype(np.float64)
