"""How alike the terms of two fits are. A factor has equally many columns for each term."""

from collections.abc import Collection, Sequence

import numpy as np

from tnviz._support.imports import late_import
from tnviz._support.types import Floats, Indices
from tnviz.decompositions.base.terms import by_term
from tnviz.decompositions.solvers.linalg import unit_columns

_DEPENDENT = 1e-6  # a singular value below this share of a term's largest is rounding


def matched_terms(
    first: Sequence[Floats], second: Sequence[Floats], skipped: Collection[int] = ()
) -> tuple[Indices, Floats]:
    """Match two fits' factors: give the partner of each of the first's terms, and their cosine.

    The cosine is the product of those in each mode that is not `skipped`, without its sign. Where
    a term has several columns, it is that of the largest angle between the two spans.
    """
    terms = min(factor.shape[1] for factor in first)
    pairs = [
        _on_common_rows(first[mode], second[mode])
        for mode in range(len(first))
        if mode not in skipped
    ]
    cosines = np.prod([_cosines(*pair, terms) for pair in pairs], axis=0)
    wide_pairs = [pair for pair in pairs if pair[0].shape[1] > terms]
    if len(wide_pairs) == 2:  # two matrices can differ though their spans are the same
        cosines = np.minimum(cosines, _matrix_cosines(wide_pairs, terms))
    rows, partners = late_import("scipy.optimize").linear_sum_assignment(cosines, maximize=True)
    return partners, np.minimum(cosines[rows, partners], 1)


def agreement(first: Sequence[Floats], second: Sequence[Floats]) -> float:
    """Give the cosine of the least similar pair of matched terms: 1 if all agree."""
    return float(matched_terms(first, second)[1].min())


def _on_common_rows(first: Floats, second: Floats) -> tuple[Floats, Floats]:
    """Keep the rows that both factors had data for."""
    common = ~np.isnan(first[:, 0] + second[:, 0])
    return first[common], second[common]


def _cosines(first: Floats, second: Floats, terms: int) -> Floats:
    """Compare each term's columns in one factor with each term's in the other."""
    if not len(first):
        return np.zeros((terms, terms))
    if first.shape[1] == terms:
        return np.abs(unit_columns(first).T @ unit_columns(second))
    first_spans, first_ranks = _spans(first, terms)
    second_spans, second_ranks = _spans(second, terms)
    cosines = np.linalg.svdvals(first_spans.mT[:, None] @ second_spans)
    last = np.maximum.outer(first_ranks, second_ranks) - 1
    return np.take_along_axis(cosines, last[..., None], axis=-1)[..., 0]


def _spans(factor: Floats, terms: int) -> tuple[Floats, Indices]:
    """Find each term's orthonormal basis, padded with zeros, and its rank."""
    bases, values, _ = np.linalg.svd(by_term(factor, terms), full_matrices=False)
    is_used = values > _DEPENDENT * values[:, :1]
    return bases * is_used[:, None], is_used.sum(axis=1)


def _matrix_cosines(pairs: Sequence[tuple[Floats, Floats]], terms: int) -> Floats:
    """Compare each term's matrix A Bᵀ in the first fit with each term's in the second."""

    def inner_products(left: int, right: int) -> Floats:
        columns = np.prod([pair[left].T @ pair[right] for pair in pairs], axis=0)
        return columns.reshape(terms, -1, terms, len(columns) // terms).sum((1, 3))

    squared_norms = np.outer(inner_products(0, 0).diagonal(), inner_products(1, 1).diagonal())
    return np.abs(inner_products(0, 1)) / np.sqrt(np.where(squared_norms > 0, squared_norms, 1))
