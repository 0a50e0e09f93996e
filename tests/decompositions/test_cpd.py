import numpy as np
import pytest
import tensorly
from scipy.optimize import lsq_linear
from tensorly.decomposition import parafac
from tensorly.metrics import congruence_coefficient

import tnviz
from tests.support import distance


def planted(shape, rank, seed):
    rng = np.random.default_rng(seed)
    factors = [rng.standard_normal((size, rank)) for size in shape]
    return tensorly.cp_to_tensor((None, factors)), factors


@pytest.mark.parametrize("shape", [(12, 10, 8), (6, 7, 5, 8), (4, 5, 4, 5, 4)])
@pytest.mark.parametrize("seed", range(3))
def test_planted_factors_are_recovered(shape, seed):
    x, factors = planted(shape, 3, seed)
    fit = tnviz.cpd(x, rank=3)
    assert fit.error < 1e-6
    assert congruence_coefficient(factors, list(fit.factors))[0] > 0.9999
    assert fit.n_parameters == 3 * sum(shape)


def test_on_a_matrix_it_matches_the_truncated_svd():
    x = np.random.default_rng(0).standard_normal((12, 9))
    values = np.linalg.svdvals(x)
    best = np.linalg.norm(values[3:]) / np.linalg.norm(values)
    assert tnviz.cpd(x, 3).error == pytest.approx(best)


def test_it_fits_faces_as_well_as_tensorly(orl):
    x = np.moveaxis(orl.images[::10, :, :, 0], 0, -1).astype(float)
    reference = distance(x, tensorly.cp_to_tensor(parafac(x, 10, random_state=0)))
    assert tnviz.cpd(x, 10).error == pytest.approx(reference, abs=0.002)


def test_the_rank_may_exceed_every_size():
    with pytest.warns(tnviz.ConvergenceWarning, match="terms diverge and cancel"):
        fit = tnviz.cpd(np.random.default_rng(0).random((3, 3, 3)), rank=8)
    assert fit.error < 1e-3
    assert "terms diverge" in repr(fit)


@pytest.mark.parametrize("samples", [30, 200], ids=["in float32", "on fewer slices"])
def test_a_sketched_tensor_is_still_fitted_to_the_last_digits(samples):
    x = planted((70, 60, samples), 4, seed=0)[0]
    assert distance(x, tnviz.cpd(x, 4).to_tensor()) < 1e-9


def test_new_samples_can_be_held_to_non_negative_weights():
    rng = np.random.default_rng(0)
    fit, new = tnviz.cpd(rng.random((6, 5, 7)), 3), rng.standard_normal((6, 5))
    expected = lsq_linear(fit.bases.reshape(3, -1).T, new.ravel(), (0, np.inf), "bvls").x
    assert fit.transform(new).min() < 0
    assert fit.transform(new, nonnegative_weights=True)[0] == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(10))
def test_a_rank_above_the_last_modes_size_is_found(seed):
    rng = np.random.default_rng(seed)
    x = np.einsum("ir,jr,kr->ijk", *(rng.standard_normal((size, 4)) for size in (30, 25, 3)))
    assert tnviz.cpd(x, 4).error < 1e-5
    noisy = x + 0.05 * x.std() * rng.standard_normal(x.shape)
    assert tnviz.cpd(noisy, 4).error < 0.05
