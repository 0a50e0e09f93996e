"""Missing entries: blocks of them, whole slices, and those of a centred tensor."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import tnviz
from tests.support import distance, labelled
from tnviz import cpd, flat_svd, ll1, preprocess, tensor_ring, tensor_train, tucker
from tnviz.decompositions.solvers.agreement import agreement

MODELS = {
    "cpd": lambda x: cpd(x, 3),
    "ll1": lambda x: ll1(x, 3, 1),
    "ll1 of rank 2": lambda x: ll1(x, 3, 2),
    "tucker": lambda x: tucker(x, 3, tol=1e-9, max_iter=2000),
    "tensor_train": lambda x: tensor_train(x, 3, tol=1e-9, max_iter=2000),
    "tensor_ring": lambda x: tensor_ring(x, (1, 3, 3), max_iter=300),
    "flat_svd": lambda x: flat_svd(x, 3, tol=1e-9, max_iter=2000),
}
every = pytest.mark.parametrize("model", MODELS.values(), ids=MODELS)


def planted(signed=True, shape=(20, 18, 16), rank=3, seed=0):
    rng = np.random.default_rng(seed)
    draw = rng.standard_normal if signed else rng.random
    factors = [draw((size, rank)) for size in shape]
    return np.einsum("ir,jr,kr->ijk", *factors), factors


def scattered(x, share=0.3):
    return np.where(np.random.default_rng(1).random(x.shape) < share, np.nan, x)


@pytest.mark.parametrize(
    "model",
    [
        lambda x: cpd(x, 12),
        lambda x: cpd(x, 30),
        lambda x: ll1(x, 3, 20),
        lambda x: tucker(x, 20),
        lambda x: tensor_train(x, 20),
        lambda x: tensor_ring(x, 3),
        lambda x: flat_svd(x, 20),
    ],
    ids=["cpd by rows", "cpd", "ll1", "tucker", "tensor_train", "tensor_ring", "flat_svd"],
)
def test_a_block_hidden_in_some_faces_is_filled_sensibly(orl, model):
    faces = orl.images[::10, :, :, 0].transpose(1, 2, 0)
    hidden = np.zeros(faces.shape, bool)
    hidden[35:65, 10:82, ::8] = True
    filled = model(np.where(hidden, np.nan, faces)).to_tensor()[hidden]
    assert distance(faces[hidden], filled) < 0.35


@pytest.mark.parametrize("signed", [True, False])
@pytest.mark.parametrize("name", ["cpd", "ll1", "tucker", "tensor_train", "flat_svd"])
def test_an_exact_model_is_recovered_through_a_block_of_holes(name, signed):
    whole, _ = planted(signed)
    x = whole.copy()
    x[:10, :9, :5] = np.nan
    assert distance(whole, MODELS[name](x).to_tensor()) < 1e-5


def test_the_penalty_hardly_shrinks_a_noisy_fit_with_most_entries_missing():
    whole, _ = planted(shape=(40, 36, 30))
    noise = 0.3 * whole.std() * np.random.default_rng(2).standard_normal(whole.shape)
    model = cpd(scattered(whole + noise, 0.8), 3).to_tensor()
    assert np.vdot(model, whole) / np.vdot(whole, whole) == pytest.approx(1, abs=0.02)


def test_a_small_variable_is_not_pulled_towards_a_large_one():
    whole = planted(signed=False)[0] * np.geomspace(1, 1e4, 16)
    x = scattered(whole * np.random.default_rng(2).normal(1, 0.1, whole.shape))
    assert distance(whole[..., 0], cpd(x, 3).to_tensor()[..., 0]) < 0.2


@every
@pytest.mark.parametrize(("centre", "scale"), [([0], None), ([2], 1), ([0, 1], 2)])
def test_a_centred_exact_model_with_holes_fits_exactly(model, centre, scale):
    whole, _ = planted()
    offsets = 5 * np.random.default_rng(3).random(whole.shape).mean(centre[0], keepdims=True)
    x = preprocess(scattered(whole + offsets, 0.2), centre, scale)
    fit, known = model(x), ~np.isnan(x)
    assert fit.error < 1e-4
    assert distance(x[known], fit.to_tensor()[known]) == pytest.approx(fit.error, abs=1e-9)
    assert_allclose(fit.part(np.s_[2:5, :, 1:2]), fit.to_tensor()[2:5, :, 1:2])


@pytest.mark.parametrize("nonnegative", [False, [1, 2]])
def test_a_centred_cpd_has_the_planted_loadings_and_centred_scores(nonnegative):
    whole, (a, b, c) = planted(signed=False)
    x = labelled(scattered(whole))
    fit = cpd(preprocess(x, centre="sample"), 3, nonnegative=nonnegative)
    assert fit.error < 1e-6
    assert agreement([a - a.mean(axis=0), b, c], fit.factors) > 0.999999
    # What the means of the known entries missed is what the fit adds.
    assert_allclose(fit.offsets[0][0], whole.mean(axis=0) - x.mean("sample"), atol=1e-5)


@pytest.mark.parametrize("centre", ["sample", "emission"])
def test_the_offsets_follow_a_centred_tensor_into_every_check(centre):
    x = preprocess(labelled(scattered(planted()[0])), centre)
    fit = cpd(x, 3)
    assert_allclose(fit.transform(x), fit.loadings("sample"), atol=1e-5)
    assert cpd(tnviz.leave_out(x, "sample", ["mix1", "mix2"]), 3).error < 1e-6
    assert tnviz.cross_validate(x, 3).test_error[3] < 1e-4
    assert tnviz.split_half(x, 3) > 0.999999
    advice = tnviz.suggest_rank(x, highest=5)
    assert (advice.rank, advice.evidence[2].consistency) == (3, pytest.approx(100))


def test_a_tensor_that_needs_no_offsets_gets_none():
    x = planted()[0]
    assert not cpd(scattered(x), 3).offsets
    x[:, :4, :3], x[5] = np.nan, np.nan  # every fibre that is left has the same samples
    fit = cpd(preprocess(x, centre=0), 3)
    assert (fit.offsets, fit.error < 1e-6) == ({}, True)


@every
@pytest.mark.parametrize("mode", range(3))
@pytest.mark.parametrize("centre", [None, 0])
def test_a_slice_without_data_is_nan_and_changes_nothing(model, mode, centre):
    x = scattered(planted()[0], 0.1)
    np.moveaxis(x, mode, 0)[[1, 4]] = np.nan
    x = preprocess(x, centre)
    fit = model(x)
    is_empty = np.zeros(x.shape, bool)
    np.moveaxis(is_empty, mode, 0)[[1, 4]] = True
    assert fit.error < 1e-4
    assert np.array_equal(np.isnan(fit.to_tensor()), is_empty)
    assert np.isfinite(fit.strengths).all()
    assert np.isfinite(fit.to_network().contract()).all()


def test_a_sample_without_data_has_no_score_and_leaves_the_others_as_they_are():
    x = labelled(tnviz.planted_tensor(3, 0.3))
    x[[2, 7]] = np.nan
    fit, without = cpd(x, 3), cpd(x.dropna("sample"), 3)
    scores = fit.loadings("sample")
    assert scores.index[scores.isna().any(axis=1)].tolist() == ["mix3", "mix8"]
    assert_allclose(scores.dropna(), without.loadings("sample"), atol=0.02)
    assert_allclose(fit.transform(x), scores, atol=0.02)
    assert np.isnan(fit.arrays["cpd_factor_1"][[2, 7]]).all()
    assert tnviz.from_tensorly(fit.to_tensorly(), x).loadings("sample").isna().equals(scores.isna())
    assert cpd(x.fillna(1), 3, init=fit).loadings("sample").notna().all(axis=None)


def test_the_offsets_outlast_a_new_name_and_a_saved_file(tmp_path):
    x = preprocess(labelled(scattered(planted()[0])), "sample")
    assert cpd(x[2:].rename(sample="mouse"), 3).error < 1e-6
    np.savez(tmp_path / "saved.npz", X=x.values)
    loaded = tnviz.load_labelled(tmp_path / "saved.npz")
    assert cpd(loaded[2:], 3).error < 1e-6
    by_hand = labelled(x.values)
    assert cpd(tnviz.leave_out(by_hand, "sample", "mix1"), 3).error < 1e-6


def saturated(seed, noise):
    """Three overlapping peaks, whose highest tenth is missing."""
    rng = np.random.default_rng(seed)

    def peaks(size, centres, width):
        return np.exp(-0.5 * ((np.arange(size)[:, None] - np.array(centres)) / width) ** 2)

    factors = rng.lognormal(0, 1, (20, 3)), peaks(40, [10, 20, 28], 5), peaks(25, [6, 12, 18], 4)
    whole = np.einsum("ir,jr,kr->ijk", *factors)
    noisy = whole + noise * whole.std() * rng.standard_normal(whole.shape)
    return whole, np.where(whole > np.quantile(whole, 0.9), np.nan, noisy)


@pytest.mark.parametrize("seed", [0, 3])
@pytest.mark.parametrize(
    ("model", "noise", "most"),
    [
        (cpd, 0.05, 0.02),
        (cpd, 0.2, 0.08),
        (tucker, 0, 1e-4),
        (tucker, 0.02, 0.01),
        (tensor_train, 0, 1e-4),
    ],
)
def test_saturated_peaks_are_not_flattened(model, noise, most, seed):
    whole, x = saturated(seed, noise)
    seen, hidden = [], np.isnan(x)
    fit = model(x, 3, callback=seen.append)
    assert distance(whole[hidden], fit.to_tensor()[hidden]) < most
    assert_allclose(seen[-1].to_tensor(), fit.to_tensor())


def test_nor_does_a_network_flatten_them():
    whole, x = saturated(3, 0.02)
    fit = tnviz.fit_einsum(x, "ia,ajb,bk->ijk", {"i": 20, "j": 40, "k": 25, "a": 3, "b": 3})
    assert distance(whole[np.isnan(x)], fit.to_tensor()[np.isnan(x)]) < 0.03


def test_the_rank_of_saturated_peaks_is_found():
    assert tnviz.suggest_rank(saturated(3, 0.02)[1], highest=6, mode=0).rank == 3
