import numpy as np
import pytest
import tensorly
from numpy.testing import assert_allclose
from tensorly.random import random_tucker

import tnviz
from tests.support import distance


@pytest.mark.parametrize(
    ("shape", "ranks"), [((9, 7), (2, 2)), ((9, 8, 7), (4, 3, 2)), ((5, 6, 4, 5), (2, 3, 2, 2))]
)
def test_a_planted_tensor_is_recovered_with_orthonormal_factors(shape, ranks):
    x = random_tucker(shape, ranks, full=True, random_state=0)
    fit = tnviz.tucker(x, ranks)
    assert distance(x, fit.to_tensor()) < 1e-8
    assert fit.n_parameters == np.prod(ranks) + np.dot(shape, ranks)
    for factor, rank in zip(fit.factors, ranks, strict=True):
        assert_allclose(factor.T @ factor, np.eye(rank), atol=1e-10)


def test_it_fits_faces_as_well_as_tensorly(orl):
    x = orl.images[::10, :, :, 0].astype(float)
    reference = tensorly.tucker_to_tensor(tensorly.decomposition.tucker(x, (4, 8, 8)))
    assert tnviz.tucker(x, (4, 8, 8)).error == pytest.approx(distance(x, reference), abs=1e-4)


@pytest.mark.parametrize(("asked", "given"), [((3, 3, 9), (3, 3, 4)), ((5, 2, 1), (2, 2, 1))])
def test_impossible_ranks_are_lowered_with_a_warning(asked, given):
    with pytest.warns(UserWarning, match="were lowered to"):
        fit = tnviz.tucker(np.random.default_rng(0).random((6, 5, 4)), asked)
    assert fit.core.shape == given


@pytest.mark.parametrize("shape", [(30, 30, 900), (900, 30, 30), (850, 820)])
def test_the_start_recovers_planted_ranks_along_a_very_long_mode(shape):
    rng, errors = np.random.default_rng(0), []
    factors = [rng.standard_normal((size, 4)) for size in shape]
    x = tensorly.tucker_to_tensor((rng.standard_normal((4,) * len(shape)), factors))
    tnviz.tucker(x, 4, callback=lambda fit: errors.append(fit.error))
    assert errors[0] < 1e-10
