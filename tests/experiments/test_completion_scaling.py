"""Fills of variables that have different units."""

import numpy as np
import pytest

import tnviz
from tests.weather import MEANS, SPREADS, standardised_weather, weather
from tnviz.decompositions.methods import METHODS

NOISE = 0.1


def errors_by_variable(x, result, damaged):
    """Give each variable's error on its hidden entries, in units of its planted spread."""
    missed = np.where(np.isnan(damaged), result.to_tensor() - x, np.nan)
    return np.sqrt(np.nanmean(missed**2, axis=(0, 1))) / SPREADS


@pytest.mark.parametrize("means", [0, MEANS])
@pytest.mark.parametrize("seed", [0, 1])
def test_by_default_every_variable_is_filled_to_its_noise(means, seed):
    x = standardised_weather(seed) * SPREADS + means
    damaged = tnviz.hide(x, 0.4)
    fit = tnviz.complete(damaged)
    errors = errors_by_variable(x, fit, damaged)
    assert fit.scale_mode == 2
    assert errors.max() < 1.5 * NOISE
    assert fit.history[-2] == pytest.approx(fit.error, rel=0.02)
    assert fit.held_out_error == pytest.approx(np.sqrt(np.mean(errors**2)), rel=0.2)

    unscaled = tnviz.complete(damaged, scale=False)
    assert unscaled.scale_mode is None
    assert errors_by_variable(x, unscaled, damaged).max() > 3 * NOISE


def test_equal_spreads_at_very_different_levels_are_scaled_too():
    x = standardised_weather() + MEANS
    damaged = tnviz.hide(x, 0.4)
    fit = tnviz.complete(damaged, "tucker")
    assert tnviz.recovery_error(x, fit, damaged, scale=2) < 2 * NOISE


@pytest.mark.parametrize("seed", range(3))
def test_one_variable_of_pure_noise_does_not_stop_the_others_from_being_scaled(seed):
    values = standardised_weather(seed)
    values[:, :, 2] = np.random.default_rng(seed + 10).normal(size=(30, 24))
    x = values * SPREADS
    damaged = tnviz.hide(x, 0.3)
    fit = tnviz.complete(damaged)
    assert fit.scale_mode == 2
    assert np.delete(errors_by_variable(x, fit, damaged), 2).mean() < 2 * NOISE


def test_a_large_tensor_with_a_gap_in_a_smooth_mode_is_scaled():
    rng = np.random.default_rng(0)
    waves = np.sin(np.linspace(0, 9, 200)[:, None] * np.arange(1, 7))
    clean = np.einsum("ir,jr,kr->ijk", rng.normal(size=(150, 6)), waves, np.eye(8, 6) + 0.1)
    x = (clean / clean.std((0, 1)) + NOISE * rng.normal(size=clean.shape)) * SPREADS + MEANS
    damaged = tnviz.hide(x, 0.5)
    damaged[:, 50:53] = np.nan
    fit = tnviz.complete(damaged, ranks=6, smooth=1, penalty=tnviz.Penalty(0.001, 2))
    assert fit.scale_mode == 2
    assert errors_by_variable(x, fit, damaged).max() < 1.5 * NOISE


def test_high_levels_do_not_spoil_a_table_with_few_columns():
    rng = np.random.default_rng(0)
    values = rng.normal(size=(100, 2)) @ rng.normal(size=(2, 8))
    x = values / values.std(axis=0) * SPREADS + 100 * MEANS
    damaged = tnviz.hide(x, 0.2)
    assert tnviz.recovery_error(x, tnviz.complete(damaged), damaged, scale=1) < 0.05


def test_new_samples_get_the_scores_of_the_same_samples_in_the_fit():
    x = weather().rename(station="sample")
    fit = tnviz.complete(x, ranks=6, scale="variable", penalty=1e-6)
    rebuilt = fit.to_xarray()
    assert fit.transform(rebuilt) == pytest.approx(fit.loadings("sample").values, rel=1e-4)


def test_scaled_noise_follows_each_variables_spread():
    x = weather()
    noise = tnviz.add_noise(x, 0.3, scale="variable") - x
    shares = noise.std(["station", "hour"]) / x.std(["station", "hour"])
    assert shares.values == pytest.approx(0.3, rel=0.1)


def test_small_slices_that_hold_only_noise_are_not_scaled():
    noise = np.random.default_rng(5).normal(0, 0.5, (30, 24, 8))
    x = standardised_weather(noise=0) * [100, 50, 20, 5, 1, 0, 0, 0] + noise
    damaged = tnviz.hide(x, 0.4)
    default, unscaled, scaled = (
        tnviz.recovery_error(x, tnviz.complete(damaged, scale=scale), damaged)
        for scale in (None, False, 2)
    )
    assert default < 1.2 * unscaled < scaled / 2


@pytest.mark.parametrize("name", ["kinetic", "il2", "serology", "mixtures", "photo"])
def test_data_in_one_unit_is_not_scaled_even_without_its_labels(name):
    damaged = tnviz.hide(tnviz.load_bundled(name).values, 0.8 if name != "serology" else 0.2)
    assert tnviz.complete(damaged, ranks=1, penalty=0, max_iter=1).scale_mode is None


@pytest.mark.parametrize("mode", [0, 2])
@pytest.mark.parametrize("method", METHODS)
def test_a_change_of_units_changes_only_the_units_of_the_fit(method, mode):
    damaged = tnviz.hide(standardised_weather(), 0.3)
    units = 2.0 ** np.arange(-12, 12, 3)

    def fit_of(values):
        values = np.moveaxis(values, 2, mode)
        fit = tnviz.complete(values, method, 2, scale=mode, penalty=0.01, max_iter=10)
        assert fit.error == pytest.approx(tnviz.recovery_error(values, fit))
        return np.moveaxis(fit.to_tensor(), mode, 2)

    assert fit_of(damaged * units) / units == pytest.approx(fit_of(damaged), abs=1e-3)


def test_the_plain_fill_is_scaled_and_scored_as_the_models_are():
    x = weather()
    damaged = tnviz.hide(x, 0.4)
    plain = tnviz.plain_fill(damaged)
    assert "scaled within variable" in repr(plain)
    true_error = tnviz.recovery_error(x, plain, damaged, scale="variable")
    assert plain.held_out_error == pytest.approx(true_error, rel=0.2)
    assert true_error < 1.05


def test_the_scaled_error_is_that_of_values_standardised_by_the_known_entries():
    x = weather()
    damaged = tnviz.hide(x, 0.4)
    means = damaged.mean(["station", "hour"])
    spreads = damaged.std(["station", "hour"])
    guess = x + spreads
    hidden = ((x - means) / spreads).where(damaged.isnull())
    expected = 1 / np.sqrt((hidden**2).mean().item())
    assert tnviz.recovery_error(x, guess, damaged, scale="variable") == pytest.approx(expected)


@pytest.mark.parametrize("value", [0, 5])
def test_a_constant_variable_is_filled_with_its_value(value):
    x = weather().values.copy()
    x[:, :, 3] = value
    damaged = tnviz.hide(x, 0.4)
    fit = tnviz.complete(damaged)
    assert fit.to_tensor()[:, :, 3] == pytest.approx(value, abs=1e-4)
    assert tnviz.plain_fill(damaged).to_tensor()[:, :, 3] == pytest.approx(value, abs=1e-9)
    assert tnviz.recovery_error(x, fit, damaged, scale=2) < 1.5 * NOISE


def test_scaling_goes_with_centring_across_another_mode():
    x = weather()
    damaged = tnviz.preprocess(tnviz.hide(x, 0.3), centre="station")
    truth = x - tnviz.hide(x, 0.3).mean("station")
    fit = tnviz.complete(damaged)
    assert fit.scale_mode == 2
    assert errors_by_variable(truth.values, fit, damaged.values).max() < 1.5 * NOISE


def test_a_fit_that_starts_from_another_keeps_its_scaling():
    x = weather()
    damaged = tnviz.hide(x, 0.4)
    first = tnviz.complete(damaged)
    again = tnviz.complete(damaged, ranks=first.ranks, penalty=first.penalty, init=first)
    assert again.scale_mode == 2
    assert again.arrays["cpd_scale_mode"] == 3
    assert errors_by_variable(x.values, again, damaged.values).max() < 1.5 * NOISE


def test_a_smooth_or_centred_mode_cannot_be_scaled():
    damaged = tnviz.hide(weather(), 0.3)
    with pytest.raises(ValueError, match="along hour cannot be scaled: that mode is smooth"):
        tnviz.complete(damaged, smooth="hour", scale="hour")
    with pytest.raises(ValueError, match="along station cannot be scaled: the data is centred"):
        tnviz.complete(tnviz.preprocess(damaged, centre="station"), scale="station")
    with pytest.raises(ValueError, match="scale is True, but there is no such mode"):
        tnviz.complete(damaged, scale=True)
