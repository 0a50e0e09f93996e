"""Fills that once went wrong: missing slices, a high baseline, few entries and other labels."""

import warnings

import numpy as np
import pytest
import xarray

import tnviz
from tnviz.decompositions.solvers.penalised.held_out import HeldOut
from tnviz.plot.recovery import Task


def peaks(shape=(10, 24, 14), noise=0.01):
    rng = np.random.default_rng(0)
    bells = [
        np.exp(-np.square((np.linspace(0, 1, size)[:, None] - centres) / 0.2))
        for size, centres in zip(shape[1:], ([0.3, 0.7], [0.6, 0.2]), strict=True)
    ]
    clean = np.einsum("ir,jr,kr->ijk", rng.random((shape[0], 2)), *bells)
    return clean + noise * rng.standard_normal(shape)


FITS = {
    "cpd": lambda x: tnviz.cpd(x, 2, smooth=1),
    "non-negative cpd": lambda x: tnviz.cpd(x, 2, smooth=1, nonnegative=True),
    "tucker": lambda x: tnviz.tucker(x, 2, smooth=1),
    "complete": lambda x: tnviz.complete(x, smooth=1),
    "train": lambda x: tnviz.complete(x, "tt", smooth=1),
}


@pytest.mark.parametrize("name", FITS)
def test_a_gap_of_slices_is_interpolated(name):
    x = peaks()
    damaged = x.copy()
    damaged[:, 8:12] = np.nan
    fit = FITS[name](damaged)
    error = tnviz.recovery_error(x, fit, damaged)
    assert error < 0.07
    assert 0.5 * error < fit.held_out_error < 2 * error


def test_a_gap_is_validated_on_gaps_as_wide():
    missing = np.zeros((4, 40, 3), bool)
    missing[:, 8:12] = True
    held = HeldOut(missing, {1: np.arange(40)}, 0)
    is_held = held.slices.all(axis=(0, 2))
    edges = np.flatnonzero(np.diff(is_held))
    assert set(np.diff(edges)[::2]) == {4}
    assert not is_held[7:13].any()
    assert held.share_in_slices == 1


@pytest.mark.parametrize(
    "fill", [FITS["cpd"], FITS["complete"], lambda x: tnviz.plain_fill(x, smooth=1)]
)
def test_extrapolation_is_announced(fill):
    damaged = peaks()
    damaged[:, 18:] = np.nan
    with pytest.warns(UserWarning, match="extrapolated") as caught:
        fill(damaged)
    assert caught[0].filename == __file__


@pytest.mark.parametrize("baseline", [1e3, 1e5])
@pytest.mark.parametrize("method", ["cpd", "tucker"])
def test_a_high_baseline_costs_no_accuracy(baseline, method):
    x = peaks() + baseline
    damaged = tnviz.hide(x, 0.5)
    missed = tnviz.complete(damaged, method, smooth=[1, 2]).to_tensor() - x
    assert missed[np.isnan(damaged)].std() < 0.013


@pytest.mark.parametrize("seed", range(5))
def test_few_held_out_entries_do_not_choose_by_luck(seed):
    x = tnviz.hide(peaks((8, 16, 10), noise=0), 0.2)
    fit = tnviz.complete(tnviz.add_noise(x, 0.2, seed=seed), "tucker", smooth=[1, 2])
    assert tnviz.recovery_error(x, fit) < 0.07


def test_errors_are_refused_across_different_labels():
    x = tnviz.load_bundled("mixtures")
    damaged = tnviz.hide(x, 0.5)
    backwards = x.isel(sample=slice(None, None, -1))
    for result in (tnviz.cpd(damaged, 3), tnviz.plain_fill(damaged), x):
        with pytest.raises(tnviz.InputError, match="different labels along 'sample'"):
            tnviz.recovery_error(backwards, result)
    with pytest.raises(tnviz.InputError, match="x and damaged have different labels"):
        tnviz.recovery_error(backwards, backwards, damaged)


def test_without_holes_the_plain_method_removes_noise():
    x = peaks(noise=0)
    noisy = tnviz.add_noise(x, 0.5)
    assert tnviz.recovery_error(x, tnviz.plain_fill(noisy, smooth=[1, 2])) < 0.3


@pytest.mark.parametrize("points", [[(1, 2), (3,)], [(1, np.nan)], [], "ab"])
def test_a_stroke_needs_pairs_of_numbers(points):
    with pytest.raises(tnviz.InputError, match="pairs of numbers"):
        tnviz.paint_holes(peaks(), [{"points": points, "radius": 1}])


def test_only_fibres_take_a_mode():
    with pytest.raises(tnviz.InputError, match="takes a mode"):
        tnviz.hide(peaks(), 0.5, mode=0)


def growth_curves():
    rng = np.random.default_rng(0)
    hours = np.array([0, 0.5, 1, 2, 3, 4, 6, 8, 10, 12, 16, 20, 24, 30, 36, 48])
    curves = [np.exp(-hours / 8), np.exp(-np.square(hours - 12) / 72), 1 - np.exp(-hours / 20)]
    values = np.einsum("ir,rj,kr->ijk", rng.uniform(0.2, 2, (18, 3)), curves, rng.random((9, 3)))
    values += 0.02 * rng.standard_normal(values.shape)
    return xarray.DataArray(values, {"time": hours}, ("sample", "time", "metabolite"))


@pytest.mark.parametrize(("fill", "limit"), [(tnviz.complete, 0.1), (tnviz.plain_fill, 0.4)])
def test_the_error_is_estimated_by_extrapolation_if_samples_stop_early(fill, limit):
    x = growth_curves()
    damaged = x.copy()
    damaged[:9, 8:] = np.nan
    result = fill(damaged, smooth="time")
    error = tnviz.recovery_error(x, result, damaged)
    assert error < limit
    assert result.held_out_error == pytest.approx(error, rel=0.5)


def test_slices_in_unequal_units_are_each_filled_well_without_a_warning():
    x = growth_curves() * xarray.DataArray([1000, *[1] * 6, 0.01, 0.01], dims="metabolite")
    damaged = tnviz.hide(x, 0.3)
    sizes = (damaged**2).mean(["sample", "time"]) ** 0.5
    with warnings.catch_warnings(action="error"):
        filled = damaged.fillna(tnviz.complete(damaged, ranks=3).to_xarray())
    errors = ((filled - x) ** 2).mean(["sample", "time"]) ** 0.5 / sizes
    assert errors.max() < 0.05


def test_rounding_in_a_saved_file_is_not_drawn_as_noise():
    x = growth_curves()
    assert Task.of(x.values, tnviz.hide(x, 0.3).values.astype(np.float32)) == (True, False)
