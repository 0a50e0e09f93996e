"""The transformers on signed samples of any order, with labels and with holes."""

import warnings

import numpy as np
import pytest
import xarray
from numpy.testing import assert_allclose
from scipy.linalg import subspace_angles
from scipy.optimize import nnls

import tnviz
from tests.recordings import recordings
from tests.support import distance
from tnviz import CommonIndividual, InputError, SumOfNetworks, TensorStacking

every = pytest.mark.parametrize(
    "make",
    [
        lambda: SumOfNetworks(2),
        lambda: TensorStacking(2),
        lambda: CommonIndividual(terms=3, rank=1),
    ],
    ids=["sum", "stacking", "common"],
)


def stack_of(x):
    return x.transpose("recording", ...).values


def algorithm_1(samples, ranks):
    """One plain SVD for each sample and mode, and one for each concatenation."""
    weighted = [[] for _ in ranks]
    for sample in samples:
        core = sample
        factors = []
        for mode, rank in enumerate(ranks):
            unfolded = np.moveaxis(sample, mode, 0).reshape(sample.shape[mode], -1)
            factors.append(np.linalg.svd(unfolded, full_matrices=False)[0][:, :rank])
            core = np.tensordot(core, factors[-1], (0, 0))
        for mode, factor in enumerate(factors):
            weighted[mode].append(factor * np.linalg.norm(core) ** (1 / len(ranks)))
    joined = [np.linalg.svd(np.hstack(factors), full_matrices=False) for factors in weighted]
    return [(u[:, :rank], s[:rank]) for (u, s, _), rank in zip(joined, ranks, strict=True)]


@pytest.mark.parametrize(
    ("shape", "ranks"),
    [
        ((4, 30), (2, 3)),
        ((4, 30), (3, 6)),  # more than one sample's rank
        ((4, 1500), (3, 3)),
        ((5, 9, 4), (2, 3, 2)),
        ((4, 6, 3, 5), (2, 2, 2, 2)),
    ],
)
def test_the_sum_of_networks_is_algorithm_1_at_any_order(shape, ranks):
    samples = stack_of(recordings(2, shape=shape))
    fitted = SumOfNetworks(ranks).fit(samples)
    for mode, (basis, values) in enumerate(algorithm_1(samples, ranks)):
        assert subspace_angles(fitted.bases_[mode], basis).max() < 1e-3
        assert_allclose(fitted.singular_values_[mode][: ranks[mode]], values, rtol=1e-5)
    assert fitted.inverse_transform(fitted.transform(samples)).shape == samples.shape


@pytest.mark.parametrize("shape", [(4, 30), (4, 6, 3, 5)])
def test_stacking_rebuilds_planted_samples_at_their_own_scale(shape):
    samples = -1e4 * stack_of(recordings(2, noise=0, shape=shape))
    fitted = TensorStacking(3).fit(samples)
    assert distance(samples, fitted.inverse_transform(fitted.transform(samples))) < 1e-9


@every
@pytest.mark.parametrize("missing", [0, 0.2])
def test_features_are_in_the_unit_of_the_samples(make, missing):
    samples = stack_of(recordings(2, missing=missing))
    features = make().fit_transform(samples)
    assert np.isfinite(features).all()
    assert distance(1e-6 * features, make().fit_transform(1e-6 * samples)) < 1e-3


@every
def test_holes_are_filled_from_the_training_samples_alone(make):
    samples = stack_of(recordings(missing=0.2))
    fitted = make().fit(samples[:40])
    assert_allclose(fitted.transform(samples[40:])[:1], fitted.transform(samples[40:41]), atol=1e-9)
    assert_allclose(fitted.mean_, np.nanmean(samples[:40], axis=0))


@every
def test_a_channel_and_a_sample_without_values_give_finite_features(make):
    samples = stack_of(recordings(2, missing=0.1)).copy()
    samples[:, 1] = np.nan
    samples[3] = np.nan
    assert np.isfinite(make().fit_transform(samples)).all()


@every
def test_labelled_samples_are_found_and_aligned_by_their_modes(make):
    x = recordings(2).rename(recording="trial")
    fitted = make().fit(x)
    expected = make().fit_transform(x.transpose("trial", ...).values)
    assert_allclose(fitted.transform(x), expected, atol=1e-9)
    assert_allclose(fitted.transform(x.transpose("time", "sensor", "trial")), expected, atol=1e-9)
    with pytest.raises(InputError, match="different labels along 'time'"):
        fitted.transform(x.assign_coords(time=x.time + 1))


@every
def test_the_classes_say_which_mode_holds_the_samples(make):
    x = recordings(2).rename(recording="take")
    assert len(make().fit(x, x.activity).transform(x)) == 18
    with pytest.raises(InputError, match="y has 18 entries, but the mode of samples, 'sensor'"):
        make().fit(x, x.activity.values)


def test_weights_fit_the_known_entries_and_a_hole_has_no_individual_part():
    samples = stack_of(recordings(2, missing=0.2))
    fitted = CommonIndividual(terms=3, rank=1, output="weights").fit(samples)
    known = ~np.isnan(samples[0])
    expected, _ = nnls(fitted.bases_[:, known].T, samples[0][known])
    assert_allclose(fitted.transform(samples)[0], expected, atol=1e-8)
    individual = fitted.set_params(output="individual").transform(samples)[0].reshape(known.shape)
    assert not individual[~known].any()


@pytest.mark.parametrize("seed", range(3))
def test_the_planted_common_part_of_the_signals_is_found(seed):
    samples = tnviz.load_bundled("signals").values[seed::6]
    individual = CommonIndividual(terms=3, rank=2, random_state=seed).fit_transform(samples)
    # Noise and the class's burst each have a root mean square of 1.
    assert individual.std() == pytest.approx(2**0.5, rel=0.1)


def test_a_rank_above_a_size_names_the_mode():
    with pytest.raises(InputError, match="at most 4, the size of the sensor mode"):
        SumOfNetworks((5, 3)).fit(tnviz.Samples(recordings(2), "activity"))
    with pytest.raises(InputError, match="4 numbers, one for each mode of a sample"):
        SumOfNetworks().fit(np.ones((5, 4, 4, 4, 4)))


@pytest.mark.parametrize("order", [(0, 1, 2), (1, 0, 2), (2, 1, 0)])
@pytest.mark.parametrize("fit", [lambda x: tnviz.cpd(x, 2), lambda x: tnviz.ll1(x, 2, 2)])
@pytest.mark.filterwarnings("ignore::tnviz.ConvergenceWarning")
def test_weights_follow_the_mode_of_samples(fit, order):
    serology = tnviz.load_bundled("serology")
    fitted = fit(serology.transpose(*np.array(serology.dims)[list(order)]))
    assert fitted.weights.shape == (438, 2)
    rebuilt = fitted.to_xarray().transpose("sample", ...)
    assert_allclose(np.tensordot(fitted.weights, fitted.bases, 1), rebuilt, atol=1e-9)
    assert_allclose(np.linalg.norm(fitted.bases, axis=(1, 2)), 1)


def test_non_negative_weights_are_those_of_the_samples():
    fit = tnviz.cpd(tnviz.load_bundled("serology"), 2, nonnegative_weights=True, ridge=1e-3)
    assert fit.weights.shape == (438, 2)
    assert fit.weights.min() >= 0


def test_a_transformer_warns_if_descriptors_suggest_other_samples_than_the_first_mode():
    values = np.random.default_rng(0).random((7, 4, 6))
    odours = {"odour": ("sweep", list("aabbcc"))}
    x = xarray.DataArray(values, odours, ("time", "electrode", "sweep"))
    with pytest.warns(UserWarning, match=r"merge_modes\(X, \['sweep'\]\)"):
        assert len(tnviz.SumOfNetworks(2).fit_transform(x)) == 7
    with warnings.catch_warnings(action="error"):
        for mode, count in (("sweep", 6), ("time", 7)):
            assert len(tnviz.SumOfNetworks(2).fit_transform(tnviz.merge_modes(x, [mode]))) == count
