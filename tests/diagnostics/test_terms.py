import numpy as np
import pytest

import tnviz
from tnviz.decompositions.solvers.agreement import agreement
from tnviz.diagnostics.validation import core_consistency

NOISE = np.random.default_rng(0).standard_normal((6, 5, 7))


def test_core_consistency_matches_plain_least_squares():
    fit = tnviz.cpd(NOISE, 3)
    scale = np.cbrt(fit.strengths)
    a, b, c = (factor / np.linalg.norm(factor, axis=0) * scale for factor in fit.factors)
    core = np.linalg.lstsq(np.kron(np.kron(a, b), c), NOISE.ravel())[0]
    diagonal = np.einsum("ir,jr,kr->ijk", *[np.eye(3)] * 3).ravel()
    assert core_consistency(NOISE, fit) == pytest.approx(
        100 * (1 - sum((core - diagonal) ** 2) / 3)
    )
    assert core_consistency(fit.to_tensor(), fit) == pytest.approx(100)


def test_agreement_ignores_order_sign_and_scale_and_reports_the_worst_term():
    factors = (np.eye(4)[:, :3],) * 3
    a, b, c = (factor[:, [2, 0, 1]] for factor in factors)
    assert agreement(factors, (-a, 5 * b, c)) == pytest.approx(1)
    a[:, 0] = [0, 0, 0.6, 0.8]
    assert agreement(factors, (a, b, c)) == pytest.approx(0.6)


@pytest.mark.parametrize("fit", [tnviz.cpd(NOISE, 3), tnviz.ll1(NOISE, 2, [3, 1])])
def test_cancellation_compares_the_terms_with_their_sum(fit):
    terms = [fit.term(number).to_tensor() for number in range(fit.weights.shape[1])]
    assert fit.cancellation == pytest.approx(np.linalg.norm(terms) / np.linalg.norm(sum(terms)))
