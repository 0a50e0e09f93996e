import numpy as np
import pytest
from numpy.testing import assert_allclose

import tnviz
from tests.support import distance, labelled


def planted(shape, ranks, seed):
    draw = np.random.default_rng(seed).standard_normal
    bases = [draw((shape[0], rank)) @ draw((rank, shape[1])) for rank in ranks]
    return np.einsum("rij,kr->ijk", bases, draw((shape[2], len(ranks))))


@pytest.fixture(scope="module")
def faces(orl):
    return np.moveaxis(orl.images[..., 0], 0, -1)


@pytest.mark.parametrize("nonnegative", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_planted_bases_are_recovered(seed, nonnegative):
    rng = np.random.default_rng(seed)
    bases = rng.standard_normal((3, 30, 3)) @ rng.standard_normal((3, 3, 30))
    x = np.einsum("rij,kr->ijk", bases, rng.random((20, 3)))
    fit = tnviz.ll1(x, terms=3, rank=3, nonnegative_weights=nonnegative)
    assert fit.error < 1e-6
    units = bases / np.linalg.norm(bases, axis=(1, 2), keepdims=True)
    assert_allclose(np.abs(np.einsum("rij,sij->rs", units, fit.bases)).max(axis=1), 1, atol=1e-6)


@pytest.mark.parametrize(
    ("terms", "rank", "first_images", "all_images"),
    [
        (10, 1, 0.217, 0.219),
        (40, 1, 0.154, 0.169),
        (3, 20, 0.251, 0.259),
        (5, 10, 0.225, 0.235),
        (10, 10, 0.185, 0.204),
        (20, 8, 0.142, 0.178),
    ],
)
def test_errors_on_orl_match_an_independent_solver(faces, terms, rank, first_images, all_images):
    for x, expected in ((faces[..., ::10], first_images), (faces, all_images)):
        fit = tnviz.ll1(x, terms, rank, nonnegative_weights=True, ridge=1e-3)
        assert fit.error == pytest.approx(expected, abs=0.005)
        assert fit.weights.min() >= 0


def test_bases_have_the_rank_asked_for_and_rebuild_the_fit():
    fit = tnviz.ll1(np.random.default_rng(0).random((9, 8, 7)), terms=2, rank=3)
    assert np.linalg.matrix_rank(fit.bases).tolist() == [3, 3]
    assert distance(fit.to_tensor(), np.einsum("rij,kr->ijk", fit.bases, fit.weights)) < 1e-12
    assert fit.n_parameters == 2 * (3 * (9 + 8) + 7)


def test_the_penalty_shrinks_a_lone_term_by_the_known_factor():
    x = np.einsum("i,j,k->ijk", [1, 2, 3], [1, 1, 2], [2, 1])
    assert_allclose(tnviz.ll1(x, 1, 1, ridge=0.25).to_tensor(), x / 1.25, rtol=1e-6)


def test_the_penalty_stops_terms_from_growing_and_cancelling(faces):
    def total_size(ridge):
        fit = tnviz.ll1(
            faces[..., ::10], 5, 4, nonnegative_weights=True, ridge=ridge, tol=0, max_iter=300
        )
        return np.linalg.norm(fit.weights) / np.linalg.norm(faces[..., ::10])

    assert total_size(1e-3) < 1 < total_size(0)


@pytest.mark.parametrize(
    ("shape", "terms", "rank"), [((30, 30, 20), 3, 3), ((30, 30, 20), 5, 4), ((12, 12, 20), 5, 3)]
)
def test_nearly_every_planted_tensor_is_recovered(shape, terms, rank):
    tensors = (planted(shape, [rank] * terms, seed) for seed in range(20))
    assert sum(distance(x, tnviz.ll1(x, terms, rank).to_tensor()) < 1e-6 for x in tensors) >= 19


@pytest.mark.parametrize("seed", range(5))
def test_each_term_may_have_its_own_rank(seed):
    x = planted((15, 14, 8), [1, 4, 2], seed)
    fit = tnviz.ll1(x, 3, [1, 4, 2])
    assert distance(x, fit.to_tensor()) < 1e-6
    assert sorted(fit.ranks) == [1, 2, 4]
    assert tuple(np.linalg.matrix_rank(fit.bases)) == fit.ranks
    assert fit.n_parameters == 7 * (15 + 14) + 3 * 8
    assert distance(x, fit.to_network().contract()) < 1e-6


def test_terms_that_diverge_get_a_warning():
    a, b = np.eye(4)[:2]
    # This tensor has rank 3, but two terms come ever closer to it as they grow.
    x = sum(np.einsum("i,j,k->ijk", *vectors) for vectors in ((a, a, b), (a, b, a), (b, a, a)))
    with pytest.warns(tnviz.ConvergenceWarning, match="diverge and cancel"):
        tnviz.ll1(x, 2, 1)


@pytest.mark.parametrize("shared", [0, 1, 2])
def test_any_mode_can_be_the_shared_one(shared):
    whole = labelled(np.moveaxis(planted((9, 8, 7), [2, 1], seed=0), -1, shared))
    fit = tnviz.ll1(whole, 2, [2, 1], shared=whole.dims[shared])
    assert fit.dims == whole.dims
    assert list(fit.loadings(shared)) == ["term 1", "term 2"]
    assert fit.arrays.get("ll1_shared_mode", 3) == shared + 1
    terms = [fit.term(number).to_tensor() for number in range(2)]
    assert_allclose([np.linalg.norm(term) for term in terms], fit.strengths)
    for rebuilt in (sum(terms), fit.to_network().contract(), fit.to_tensorly().to_tensor()):
        assert distance(whole.values, rebuilt) < 1e-6
    for mode in range(3):
        assert_allclose(fit.transform(whole, mode=mode), fit.loadings(mode, scale=mode), atol=1e-6)

    holes = np.random.default_rng(0).random(whole.shape) < 0.1
    centred = tnviz.preprocess(whole.where(~holes), centre="excitation")
    seen = []
    fit = tnviz.ll1(centred, 2, [2, 1], shared=shared, starts=3, callback=seen.append)
    assert list(fit.offsets) == [2]
    for last in (fit, seen[-1]):
        assert abs(last.to_xarray() - centred).max() < 1e-5


def test_starts_agree_only_where_the_terms_are_unique():
    assert tnviz.ll1(planted((9, 8, 7), [2, 2], seed=0), 2, 2, starts=3).starts_agreeing == 3
    assert tnviz.ll1(planted((2, 2, 7), [2, 2], seed=0), 2, 2, starts=3).starts_agreeing == 1
