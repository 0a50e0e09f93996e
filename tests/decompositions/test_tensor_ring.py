import numpy as np
import pytest
from numpy.testing import assert_allclose
from tensorly import tr_to_tensor
from tensorly.decomposition import tensor_ring_als

import tnviz
from tests.support import distance

RANKS = (2, 3, 2)
SHAPES = pytest.mark.parametrize("shape", [(9, 8, 7), (40, 36, 30)], ids=["small", "large"])


def planted_ring(shape):
    rng = np.random.default_rng(0)
    bonds = zip(RANKS, shape, np.roll(RANKS, -1), strict=True)
    return np.einsum("aib,bjc,cka->ijk", *map(rng.standard_normal, bonds))


@SHAPES
def test_a_planted_ring_is_recovered_from_one_of_a_few_starts(shape):
    x = planted_ring(shape)
    fits = (tnviz.tensor_ring(x, RANKS, seed=seed, max_iter=300) for seed in range(3))
    fit = min(fits, key=lambda each: each.error)
    assert max(fit.error, distance(x, fit.to_tensor())) < 1e-4
    assert [core.shape for core in fit.factors] == [
        (2, shape[0], 3),
        (3, shape[1], 2),
        (2, shape[2], 2),
    ]
    assert_allclose(np.einsum("aib,bjc,cka->ijk", *fit.factors), fit.to_tensor(), atol=1e-10)


@SHAPES
def test_the_fit_is_tensorlys_after_as_many_sweeps(shape):
    x = np.random.default_rng(1).random(shape)
    fit = tnviz.tensor_ring(x, RANKS, seed=3, tol=0, max_iter=8)
    cores = tensor_ring_als(x, [*RANKS, RANKS[0]], n_iter_max=8, tol=0, random_state=3)
    assert_allclose(fit.to_tensor(), tr_to_tensor(cores), atol=1e-6)
    assert fit.error == pytest.approx(distance(x, tr_to_tensor(cores)))


@pytest.mark.parametrize("shape", [(40, 36, 30), (200, 101, 2)])
def test_bonds_that_a_large_tensor_cannot_fill_are_harmless(shape):
    x, errors = np.ones(shape), []
    fit = tnviz.tensor_ring(x, 3, callback=lambda each: errors.append(each.error))
    assert max(fit.error, distance(x, fit.to_tensor())) < 1e-6
    assert (np.diff(errors) < 1e-6).all()
