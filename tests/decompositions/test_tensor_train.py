import numpy as np
import pytest
import tensorly
from numpy.testing import assert_allclose
from tensorly.random import random_tt

import tnviz
from tests.support import distance
from tnviz.decompositions.flattened import flat_svd


@pytest.mark.parametrize(
    ("shape", "ranks"), [((9, 7), (2,)), ((9, 8, 7), (4, 3)), ((5, 6, 4, 5), (2, 5, 3))]
)
def test_a_planted_train_is_recovered(shape, ranks):
    planted = random_tt(shape, [1, *ranks, 1], random_state=0)
    x = tensorly.tt_to_tensor(planted)
    fit = tnviz.tensor_train(x, ranks)
    assert distance(x, tensorly.tt_to_tensor(list(fit.factors))) < 1e-8
    assert fit.n_parameters == sum(core.size for core in planted)


def test_it_fits_faces_as_tensorly_does(orl):
    x = orl.images[::10, :, :, 0].astype(float)
    reference = tensorly.tt_to_tensor(tensorly.decomposition.tensor_train(x, [1, 6, 9, 1]))
    assert distance(reference, tnviz.tensor_train(x, (6, 9)).to_tensor()) < 1e-8


@pytest.mark.parametrize(("asked", "given"), [((9, 9), (6, 4)), ((6, 1), (5, 1))])
def test_impossible_bonds_are_lowered_with_a_warning(asked, given):
    with pytest.warns(UserWarning, match="were lowered to"):
        fit = tnviz.tensor_train(np.random.default_rng(0).random((6, 5, 4)), asked)
    assert fit.ranks == given


def test_the_flat_reference_is_the_truncated_svd():
    x = np.random.default_rng(0).random((6, 5, 3, 7))
    u, values, v_t = np.linalg.svd(x.reshape(-1, 7), full_matrices=False)
    fit = flat_svd(x, 2)
    assert_allclose(fit.to_tensor(), (u[:, :2] * values[:2] @ v_t[:2]).reshape(x.shape))
    assert fit.n_parameters == 2 * (90 + 7)
