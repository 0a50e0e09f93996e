"""The solver with a penalty, and `smooth=` in the models' own functions."""

import numpy as np
import pytest
import xarray

import tnviz
from tests.mixtures import mixtures, with_holes
from tnviz import InputError, Mode, Penalty
from tnviz.decompositions.solvers.penalised.held_out import held_out
from tnviz.decompositions.solvers.penalised.objective import Data, Objective
from tnviz.decompositions.solvers.penalised.roughness import Roughness, laplacian
from tnviz.decompositions.solvers.penalised.structures import Chain, CoreAndFactors, Flat, Terms

# Each with the einsum that it stands for.
STRUCTURES = {
    "cpd": (Terms((1, 1, 1), 3), (5, 4, 3, 6), "ir,jr,kr,lr->ijkl"),
    "ll1": (Terms((2, 1), 1), (5, 4, 6), None),
    "tucker": (CoreAndFactors((3, 2, 2)), (5, 4, 3), "ia,jb,kc,abc->ijk"),
    "train": (Chain((1, 3, 4, 2)), (5, 4, 3, 6), "zia,ajb,bkc,clz->ijkl"),
    "ring": (Chain((2, 3, 2)), (5, 4, 3), "zia,ajb,bkz->ijk"),
    "two cores": (Chain((2, 3)), (5, 4), "zia,ajz->ij"),
    "flat": (Flat(2), (5, 4, 3), "ijr,kr->ijk"),
}


@pytest.mark.parametrize("name", STRUCTURES)
def test_products_gradients_and_balancing_agree_with_references(name):
    structure, shape, einsum = STRUCTURES[name]
    rng = np.random.default_rng(0)
    values = np.where(rng.random(shape) < 0.3, np.nan, rng.standard_normal(shape))
    shapes = [core.shape for core in structure.start(np.nan_to_num(values))]
    cores = [rng.standard_normal(own) for own in shapes]
    model = structure.product(cores)[0]
    if einsum:
        assert np.allclose(model, np.einsum(einsum, *cores))
    else:
        assert np.allclose(
            model, np.einsum("ir,jr,kr->ijk", cores[0], cores[1][:, [0, 0, 1]], cores[2])
        )

    data = Data(values, {0: Roughness.along(Mode("a", 5))}, None)
    objective = Objective(data, structure, cores, Penalty(0.1, 1.5))
    loss, _, gradients = objective(cores)
    for number, gradient in enumerate(gradients):
        step = 1e-6 * rng.standard_normal(gradient.shape)
        moved = [core + step if other == number else core for other, core in enumerate(cores)]
        assert objective(moved)[0] - loss == pytest.approx(np.vdot(gradient, step), rel=1e-3)
    balanced = objective.balanced(cores)
    assert np.allclose(structure.product(balanced)[0], model, atol=1e-4)
    assert objective(balanced)[0] <= loss


def test_roughness_follows_the_true_spacing_in_any_order():
    labels = np.array([10.0, 0, 1, 3, 2])
    values = np.array([7.0, 1, 2, 0, 5])
    expected = (2 - 1) ** 2 + (5 - 2) ** 2 + (0 - 5) ** 2 + (7 - 0) ** 2 / 7
    mode = Mode("time", 5, labels)
    assert values @ laplacian(mode) @ values == pytest.approx(expected)
    eigenvalues, vectors = Roughness.along(mode)
    assert eigenvalues @ np.square(vectors.T @ values) == pytest.approx(expected)


@pytest.mark.parametrize("pattern", ["entries", "fibres", "block"])
def test_held_out_entries_are_known_and_lie_as_the_holes_do(pattern):
    missing = np.isnan(
        tnviz.hide(np.ones((30, 30, 3)), 0.8 if pattern != "block" else 0.2, pattern)
    )
    held = held_out(missing, 0)
    assert not (held & missing).any()
    assert 0.02 < held.sum() / (~missing).sum() < 0.3
    if pattern != "entries":
        assert (held.any(axis=2) == held.all(axis=2)).all()
    if pattern == "block":
        assert (held[1:] & held[:-1]).sum() > 0.6 * held.sum()


CLEAN = mixtures(12, noise=0)
NOISY = mixtures(12, noise=0.6)
SPECTRA = ["emission", "excitation"]
FITS = {
    "cpd": lambda x, **options: tnviz.cpd(x, 3, **options),
    "ll1": lambda x, **options: tnviz.ll1(x, 3, 1, **options),
    "tucker": lambda x, **options: tnviz.tucker(x, 3, **options),
}


@pytest.mark.parametrize("name", FITS)
@pytest.mark.parametrize("nonnegative", [False, True])
def test_smooth_loadings_come_closer_to_the_planted_ones(name, nonnegative):
    x = with_holes(NOISY, 0.3)
    plain = FITS[name](x, nonnegative=nonnegative)
    smooth = FITS[name](x, nonnegative=nonnegative, smooth=SPECTRA)
    assert tnviz.recovery_error(CLEAN, smooth) < 0.92 * tnviz.recovery_error(CLEAN, plain)
    assert smooth.error == pytest.approx(tnviz.recovery_error(x, smooth))
    assert (smooth.smooth, smooth.dims, plain.penalty) == ((1, 2), x.dims, None)
    assert not nonnegative or all(factor.min() >= 0 for factor in smooth.factors)


def test_smoothing_leaves_precise_data_alone_and_bridges_a_missing_wavelength():
    x = mixtures(12, noise=0.002)
    fit = tnviz.cpd(x.where(x["emission"] != 350), 3, smooth="emission")
    assert fit.error < 0.003
    at_the_gap = {"emission": [350]}
    assert tnviz.recovery_error(CLEAN.sel(at_the_gap), fit.to_xarray().sel(at_the_gap)) < 0.03


def test_smoothing_goes_with_centring_holes_an_empty_sample_and_calibration():
    x = with_holes(mixtures(20, noise=0.1), 0.3)
    x[2] = np.nan
    prepared = tnviz.preprocess(x, centre="sample")
    fit = tnviz.cpd(prepared, 3, smooth=SPECTRA)
    assert fit.offsets
    assert np.isnan(fit.weights[2]).all()
    assert fit.error == pytest.approx(tnviz.cpd(prepared, 3).error, rel=0.02)
    model = tnviz.calibrate(x, 3, "a", smooth=SPECTRA, centre="sample", folds=2, starts=1)
    assert model.validation["CPD"]["a"] < 0.1


@pytest.mark.parametrize(
    ("x", "smooth", "message"),
    [
        (NOISY, "sample", "names, and smoothing needs numeric coordinates"),
        (NOISY, "time", "no such mode"),
        (
            xarray.DataArray(np.ones((3, 30)), {"t": [1, 1, 2]}, ("t", "u")),
            "t",
            "known and distinct",
        ),
        (np.ones((3, 3)), 0, "too few"),
    ],
)
def test_a_mode_that_cannot_be_smooth_is_refused(x, smooth, message):
    with pytest.raises(InputError, match=message):
        tnviz.cpd(x, 1, smooth=smooth)
