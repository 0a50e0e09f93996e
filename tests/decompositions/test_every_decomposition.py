"""What all decompositions promise, on inputs that are known to break tensor libraries."""

import tracemalloc

import numpy as np
import pytest
import tensorly
from numpy.testing import assert_allclose, assert_array_equal

from tests.support import distance, labelled
from tnviz import (
    ConvergenceWarning,
    InputError,
    cpd,
    flat_svd,
    from_tensorly,
    ll1,
    tensor_ring,
    tensor_train,
    tucker,
)
from tnviz.decompositions.solvers.holes import Holes
from tnviz.decompositions.solvers.target import Target

DECOMPOSITIONS = {
    "cpd": lambda x, **options: cpd(x, 2, **options),
    "ll1": lambda x, **options: ll1(x, 2, 2, **options),
    "tucker": lambda x, **options: tucker(x, (2, 2, 2), **options),
    "tensor_train": lambda x, **options: tensor_train(x, (2, 2), **options),
    "tensor_ring": lambda x, **options: tensor_ring(x, 2, **options),
    "flat_svd": lambda x, **options: flat_svd(x, 2, **options),
}
every = pytest.mark.parametrize("decompose", DECOMPOSITIONS.values(), ids=DECOMPOSITIONS)
PIXELS = np.random.default_rng(0).integers(0, 256, (8, 7, 6), dtype=np.uint8)


def planted(samples=6):
    rng = np.random.default_rng(0)
    return np.einsum("ir,jr,kr->ijk", *(rng.standard_normal((n, 2)) for n in (8, 7, samples)))


@every
def test_error_tensor_and_network_agree(decompose):
    fit = decompose(PIXELS)
    assert fit.error == pytest.approx(distance(PIXELS.astype(float), fit.to_tensor()))
    # The flat SVD's network is that of a matrix.
    assert_allclose(fit.to_network().contract().reshape(fit.shape), fit.to_tensor())


@every
def test_integers_floats_and_a_second_call_give_the_same_factors(decompose):
    for ours, again in zip(decompose(PIXELS).factors, decompose(PIXELS * 1.0).factors, strict=True):
        assert_array_equal(ours, again)


@every
@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_scale_does_not_matter(decompose, scale):
    assert decompose(PIXELS * scale).error == pytest.approx(decompose(PIXELS).error)


@every
def test_a_missing_entry_is_filled_in(decompose):
    whole = planted()
    holed = whole.copy()
    holed[1, 2, 3] = np.nan
    fit = decompose(holed)
    assert fit.error < 1e-4
    assert fit.to_tensor()[1, 2, 3] == pytest.approx(whole[1, 2, 3], abs=0.01)
    assert np.isnan(holed[1, 2, 3])


@every
def test_the_error_is_over_the_observed_entries(decompose):
    known = np.random.default_rng(1).random(PIXELS.shape) > 0.3
    known[..., 2] = False
    fit = decompose(np.ma.array(PIXELS, mask=~known))
    assert np.isnan(fit.to_tensor()[..., 2]).all()
    assert np.isfinite(np.delete(fit.to_tensor(), 2, axis=2)).all()
    assert fit.error == pytest.approx(distance(1.0 * PIXELS[known], fit.to_tensor()[known]))


@every
def test_real_gaps_cost_less_than_zeros_in_their_place(decompose, nway_tensor):
    sugar = nway_tensor("sugar")
    known = ~np.isnan(sugar)
    assert (~known).sum() == 4288
    fit, zeroed = decompose(sugar), decompose(np.nan_to_num(sugar))
    assert fit.error == pytest.approx(distance(sugar[known], fit.to_tensor()[known]))
    assert fit.error < distance(sugar[known], zeroed.to_tensor()[known])


@every
def test_new_samples_get_the_weights_that_rebuild_them(decompose):
    x = planted(samples=9)
    fit, new = decompose(x[..., :6]), x[..., 6:].copy()
    # A new sample that is a known mix of old ones must get that mix of their weights.
    mixes = np.linalg.lstsq(x[..., :6].reshape(56, 6), new.reshape(56, 3), rcond=1e-9)[0]
    expected = mixes.T @ fit.vectors[-1]
    new[:3, 2, 0] = np.nan
    assert_allclose(fit.transform(new), expected, atol=1e-4)
    assert_allclose(fit.transform(new[..., 1]), expected[1:2], atol=1e-4)


@every
def test_the_terms_add_up_to_the_fit(decompose):
    fit = decompose(PIXELS)
    terms = [fit.term(number).to_tensor() for number in range(len(fit.strengths))]
    assert_allclose(sum(terms), fit.to_tensor())
    assert_allclose(fit.strengths, [np.linalg.norm(term) for term in terms])
    assert_allclose(fit.part(np.s_[2:4, :, 1:2]), fit.to_tensor()[2:4, :, 1:2])


@pytest.mark.parametrize("name", [name for name in DECOMPOSITIONS if name != "tensor_ring"])
def test_the_strongest_term_is_first_and_the_largest_entry_fixes_each_sign(name):
    for x in (PIXELS, -1.0 * PIXELS):
        fit = DECOMPOSITIONS[name](x)
        first = fit.vectors[0]
        assert fit.strengths[0] >= fit.strengths[1]
        assert (first.max(axis=0) == np.abs(first).max(axis=0)).all()


@every
def test_a_callback_sees_the_way_to_the_same_fit(decompose):
    seen = []
    fit = decompose(PIXELS, callback=seen.append)
    assert_allclose(seen[-1].to_tensor(), decompose(PIXELS).to_tensor())
    for each in seen:
        assert each.error == pytest.approx(distance(1.0 * PIXELS, each.to_tensor()))
    assert (np.diff([each.error for each in [*seen, fit]]) < 1e-9).all()


@every
@pytest.mark.parametrize("x", [np.ones((4, 4, 4)), np.eye(1, 64, 21).reshape(4, 4, 4)])
def test_a_rank_above_the_true_one_is_harmless(decompose, x):
    fit = decompose(x)
    assert all(np.isfinite(factor).all() for factor in fit.factors)
    assert max(fit.error, distance(x, fit.to_tensor())) < 1e-6


@pytest.mark.parametrize("decompose", [lambda x: cpd(x, 4), lambda x: ll1(x, 4, 2)])
def test_terms_come_strongest_first(decompose):
    norms = np.linalg.norm(decompose(PIXELS).weights, axis=0)
    assert (np.diff(norms) <= 0).all()


@pytest.mark.parametrize(
    "decompose",
    [
        lambda x: cpd(x, 4, max_iter=3),
        lambda x: ll1(x.reshape(512, 9, 512), 4, 4, max_iter=3),
        lambda x: tucker(x, (4, 3, 3, 4), max_iter=3),
        lambda x: tensor_train(x, (4, 4, 4)),
        lambda x: tensor_ring(x, 2, max_iter=1),
        lambda x: flat_svd(x, 4),
    ],
    ids=DECOMPOSITIONS,
)
def test_memory_stays_in_proportion_to_the_tensor(decompose):
    x = np.random.default_rng(0).random((512, 3, 3, 512))
    tracemalloc.start()
    decompose(x)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 12 * x.nbytes


@every
@pytest.mark.parametrize(
    ("x", "message"),
    [
        (np.zeros((3, 3, 3)), "all zero"),
        (np.full((3, 3, 3), np.nan), "all zero or missing"),
        (np.full((3, 3, 3), np.inf), "27 infinite values"),
        (np.ones((3, 0, 3)), "3 × 0 × 3, but every axis needs at least 1"),
        (np.ones(3), "order 1, but must have order 2 or more"),
        (np.ones((3, 3, 3), complex), "real numbers, but holds complex128"),
        ([[1, 2], [3]], "differ in shape"),
    ],
)
def test_a_bad_tensor_is_refused(decompose, x, message):
    with pytest.raises(InputError, match=message):
        decompose(x)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: cpd(PIXELS, 0), "rank is 0, but must be at least 1"),
        (lambda: cpd(PIXELS, 2.5), "rank is 2.5, but must be a whole number"),
        (lambda: cpd(PIXELS, 10**6), "rank is 1000000, but must be at most 4096"),
        (lambda: cpd(PIXELS, 2, ridge=-1), "ridge is -1, but must be .* at least 0"),
        (lambda: cpd(PIXELS, 2, seed=-1), "seed is -1"),
        (lambda: cpd(PIXELS, 2, max_iter=0), "max_iter is 0"),
        (lambda: ll1(PIXELS, 2, 8), "rank is 8, but must be at most 7, as each slice is 8 × 7"),
        (lambda: ll1(PIXELS, -1, 2), "terms is -1"),
        (lambda: ll1(PIXELS[0], 1, 1), "order 2 .* LL1 needs order 3"),
        (lambda: tucker(PIXELS, (2, 2)), r"ranks is \(2, 2\), but must hold 3 numbers"),
        (lambda: tensor_train(PIXELS, (2, 2, 2)), "must hold 2 numbers"),
        (lambda: ll1(PIXELS, 3, [2, 1]), "rank holds 2 numbers, but must hold 3"),
        (lambda: ll1(PIXELS, 2, [2, 9]), r"rank\[1\] is 9, but must be at most 7"),
        (lambda: cpd(PIXELS, 2).transform(PIXELS.T), "6 × 7 × 8, but must be 8 × 7 × n"),
        (lambda: cpd(PIXELS, 2).transform(np.full((8, 7), np.inf)), "56 infinite values"),
        (lambda: tensor_ring(PIXELS, (2, 2)), "must hold 3 numbers"),
        (lambda: tensor_ring(PIXELS, 65), "is 65, but must be at most 64"),
        (lambda: tensor_ring(PIXELS, 2, seed=-1), "seed is -1"),
        (lambda: flat_svd(PIXELS, 0), "rank is 0, but must be at least 1"),
        (lambda: tucker(PIXELS, 2.5), "ranks is 2.5, but must hold 3 numbers"),
        (lambda: tucker(PIXELS, (2, 0, 2)), r"ranks\[1\] is 0, but must be at least 1"),
    ],
)
def test_a_bad_argument_is_named_with_its_limit(mistake, message):
    with pytest.raises(InputError, match=message):
        mistake()


def test_one_number_stands_for_all_ranks():
    assert (tucker(PIXELS, 2).ranks, tensor_train(PIXELS, np.int64(2)).ranks) == ((2, 2, 2), (2, 2))


@pytest.mark.parametrize("mode", range(3))
@pytest.mark.parametrize(
    "solve", [cpd, lambda x, r: ll1(x, r, 2), tucker, tensor_train, tensor_ring]
)
def test_a_slice_that_is_wholly_missing_is_named(solve, mode):
    x = np.random.default_rng(0).random((6, 5, 4))
    np.moveaxis(x, mode, 0)[[1, 3]] = np.nan
    with pytest.warns(UserWarning, match=f"index 1 and 3 of mode {mode} ") as caught:
        solve(x, 2)
    assert [each.filename for each in caught if each.category is UserWarning] == [__file__]


@every
def test_labels_reach_the_fit_its_network_and_its_arrays(decompose):
    x = labelled(PIXELS)
    # LL1's weights lie along the samples, which come first here, but last in a plain array.
    same_model = {"shared": 0} if decompose is DECOMPOSITIONS["ll1"] else {}
    fit, plain = decompose(x), decompose(PIXELS, **same_model)
    assert fit.dims == x.dims
    assert all(map(np.array_equal, fit.factors, plain.factors))
    assert fit.to_xarray().identical(x.copy(data=plain.to_tensor()))
    assert fit.loadings("excitation").index.equals(x.indexes["excitation"])
    network = 2 * fit.to_network() + fit.to_network()
    assert network.physical[-1] == "excitation"
    assert_array_equal(network.coords["excitation"], x.excitation)
    assert fit.arrays["mode_1_labels"].tolist() == x["sample"].values.tolist()
    assert "mode_names" not in plain.arrays


@every
def test_no_sweep_raises_the_error_with_its_penalty_on_the_holes(decompose, monkeypatch):
    weight = 0.05
    monkeypatch.setattr(Holes, "weight", lambda *_: weight)
    holed = np.where(np.random.default_rng(1).random(PIXELS.shape) > 0.2, PIXELS, np.nan)
    target, seen = Target.of(holed), []
    decompose(holed, callback=seen.append)
    fills = [fit.to_tensor()[np.isnan(holed)] / target.scale for fit in seen]
    penalties = weight * np.square(fills - target.holes.guesses).sum(axis=1)
    assert (np.diff(np.square([fit.error for fit in seen]) + penalties) < 1e-9).all()


@every
def test_the_history_ends_at_the_error_and_a_short_fit_warns(decompose):
    holed = np.where(np.random.default_rng(1).random(PIXELS.shape) > 0.2, PIXELS, np.nan)
    fit = decompose(holed, max_iter=5000)
    assert (fit.converged, fit.history[-1]) == (True, fit.error)
    with pytest.warns(ConvergenceWarning, match="stopped after 2 sweeps"):
        short = decompose(holed, max_iter=2)
    assert (short.converged, len(short.history)) == (False, 2)
    assert "not converged" in repr(short)


@pytest.mark.parametrize(
    ("name", "rebuild"),
    list(zip(DECOMPOSITIONS, ["cp", "cp", "tucker", "tt", "tr", "cp"], strict=True)),
)
def test_tensorly_rebuilds_the_same_tensor_and_gives_the_fit_back(name, rebuild):
    fit = DECOMPOSITIONS[name](PIXELS)
    theirs = getattr(tensorly, f"{rebuild}_to_tensor")(fit.to_tensorly())
    assert_allclose(theirs.reshape(fit.shape), fit.to_tensor())
    back = from_tensorly(fit.to_tensorly(), PIXELS.reshape(theirs.shape))
    assert back.error == pytest.approx(fit.error)


@pytest.mark.parametrize("holes", [0, 0.2])
@pytest.mark.parametrize(
    "fit",
    [
        lambda x: ll1(x, 2, 2, max_iter=5),
        lambda x: tucker(x, 3, max_iter=5),
        lambda x: tensor_train(x, 3, max_iter=5),
    ],
)
def test_a_fit_is_the_same_whether_its_model_is_built_whole_or_in_blocks(fit, holes, monkeypatch):
    rng = np.random.default_rng(0)
    x = np.where(rng.random((11, 7, 6)) < holes, np.nan, rng.random((11, 7, 6)))
    whole = fit(x)
    for module in ("target", "als_sweep"):
        monkeypatch.setattr(f"tnviz.decompositions.solvers.{module}.BLOCK", 100)
    in_blocks = fit(x)
    assert in_blocks.error == pytest.approx(whole.error)
    assert np.allclose(in_blocks.to_tensor(), whole.to_tensor())
