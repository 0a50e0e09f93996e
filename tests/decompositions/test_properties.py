"""What must hold on any tensor, tried on seeded random shapes and ranks."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import ortho_group

from tests.support import distance
from tnviz import cpd, flat_svd, ll1, tensor_ring, tensor_train, tucker
from tnviz.decompositions.solvers.linalg import (
    column_signs,
    eigenbasis,
    leading_eigenvectors,
    mode_products,
)
from tnviz.decompositions.tensor_train import possible_bonds
from tnviz.decompositions.tucker import possible_ranks

seeds = pytest.mark.parametrize("seed", range(12))


def drawn(seed, order=None):
    rng = np.random.default_rng(seed)
    shape = rng.integers(1, 7, order or rng.integers(2, 6))
    return rng.standard_normal(shape), rng.integers(1, 5, len(shape)).tolist()


def tail(matrix, rank):
    """What the best fit of this rank leaves of the squared norm."""
    return np.square(np.linalg.svdvals(matrix)[rank:]).sum() / np.square(matrix).sum()


@seeds
def test_tucker_lies_between_the_bounds_that_the_singular_values_set(seed):
    x, ranks = drawn(seed)
    ranks = possible_ranks(ranks, x.shape)
    tails = [tail(np.moveaxis(x, n, 0).reshape(x.shape[n], -1), r) for n, r in enumerate(ranks)]
    assert max(tails) - 1e-9 <= tucker(x, ranks).error ** 2 <= sum(tails) + 1e-9


@seeds
def test_the_train_lies_between_the_bounds_that_the_singular_values_set(seed):
    x, ranks = drawn(seed)
    bonds = possible_bonds(ranks[1:], x.shape)
    tails = [tail(x.reshape(np.prod(x.shape[:n]), -1), bond) for n, bond in enumerate(bonds, 1)]
    assert max(tails) - 1e-9 <= tensor_train(x, bonds).error ** 2 <= sum(tails) + 1e-9


@seeds
@pytest.mark.parametrize("order", [3, None])
def test_the_residual_of_a_sum_of_terms_is_orthogonal_to_it(seed, order):
    x, (terms, rank, *_) = drawn(seed, order)
    fit = ll1(x, terms, min(rank, *x.shape[:2])) if order else cpd(x, terms)
    model = fit.to_tensor()
    assert fit.error == pytest.approx(distance(x, model), abs=1e-6)
    assert fit.error**2 + np.square(model).sum() / np.square(x).sum() == pytest.approx(1, abs=1e-5)
    assert fit.error**2 >= tail(x.reshape(-1, x.shape[-1]), terms) - 1e-9


@seeds
def test_the_flat_svd_leaves_the_tail_of_the_singular_values(seed):
    x, (rank, *_) = drawn(seed)
    flat = x.reshape(-1, x.shape[-1])
    rank = min(rank, *flat.shape)
    assert flat_svd(x, rank).error ** 2 == pytest.approx(tail(flat, rank), abs=1e-9)


@pytest.mark.parametrize("seed", range(12))
def test_the_ring_reports_its_error_and_keeps_the_bound_of_its_last_bonds(seed):
    x, ranks = drawn(seed)
    fit = tensor_ring(x, ranks)
    assert (fit.ranks, fit.shape) == (tuple(ranks), x.shape)
    assert fit.error == pytest.approx(distance(x, fit.to_tensor()), abs=1e-6)
    assert fit.error**2 >= tail(x.reshape(-1, x.shape[-1]), ranks[0] * ranks[-1]) - 1e-9


@seeds
def test_rotating_the_modes_leaves_the_error_of_the_orthogonal_methods(seed):
    x = np.random.default_rng(seed).standard_normal((5, 4, 6))
    turned = mode_products(x, [ortho_group.rvs(size, random_state=seed) for size in x.shape])
    assert tucker(turned, (2, 3, 2)).error == pytest.approx(tucker(x, (2, 3, 2)).error)
    assert tensor_train(turned, (2, 3)).error == pytest.approx(tensor_train(x, (2, 3)).error)


@pytest.mark.parametrize("decay", [0, 1e-3, 0.3, 0.9, 1])
def test_iterated_eigenvectors_are_the_exact_ones_however_the_spectrum_falls(decay):
    turns = ortho_group.rvs(30, 20, random_state=0)
    grams = turns * decay ** np.arange(30) @ turns.mT
    grams[0] = 0
    found = leading_eigenvectors(grams, 3)
    assert_allclose(found * column_signs(found), eigenbasis(grams)[1][..., :3], atol=1e-5)
