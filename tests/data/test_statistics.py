"""New samples are centred and scaled as the earlier ones were, and never twice."""

import pickle

import numpy as np
import pytest
import xarray

import tnviz
from tests.mixtures import mixtures, with_holes
from tnviz import InputError, preprocess

TRAIN = mixtures(30)
NEW = mixtures(6, seed=1, prefix="n")
STEPS = [
    {"centre": "sample"},
    {"scale": "emission"},
    {"centre": "sample", "scale": "excitation"},
    {"centre": "emission", "scale": "sample"},
    {"centre": ["sample", "emission"], "scale": ["excitation", "emission"]},
    {"centre": "sample", "scale": "sample"},
]


def test_like_applies_the_earlier_means_and_scales():
    prepared = preprocess(TRAIN, centre="sample", scale="excitation")
    mean = TRAIN.values.mean(axis=0)
    size = np.sqrt(np.square(TRAIN.values - mean).mean(axis=(0, 1)))
    result = preprocess(NEW, like=prepared)
    assert np.allclose(result, (NEW.values - mean) / size)
    assert result["a"].equals(NEW["a"].assign_coords(result["a"].coords))


@pytest.mark.parametrize("steps", STEPS)
def test_the_training_samples_come_out_as_they_did(steps):
    prepared = preprocess(TRAIN, **steps)
    assert np.allclose(preprocess(TRAIN[3:7], like=prepared), prepared[3:7])
    assert np.allclose(preprocess(TRAIN[3], like=prepared), prepared[3])
    assert np.array_equal(preprocess(prepared, like=prepared), prepared)


def test_like_aligns_by_name_and_label_and_keeps_the_mask():
    masked = tnviz.mask_band(with_holes(TRAIN, 0.1), "emission", "excitation", 12)
    prepared = preprocess(masked, centre="sample")
    shuffled = NEW.transpose("excitation", "sample", "emission").sortby("emission", ascending=False)
    result = preprocess(shuffled, like=prepared)
    assert np.allclose(result, NEW - masked.mean("sample"), equal_nan=True)
    assert result.isnull().any()


def test_steps_in_two_calls_are_both_applied():
    prepared = preprocess(preprocess(TRAIN, centre="sample"), scale="emission")
    at_once = preprocess(TRAIN, centre="sample", scale="emission")
    assert np.allclose(preprocess(NEW, like=prepared), preprocess(NEW, like=at_once))


def test_a_part_of_the_prepared_tensor_takes_whole_new_samples():
    prepared = preprocess(TRAIN, centre="sample", scale="emission")
    part = prepared.sel(emission=slice(320, 380)).transpose("excitation", "emission", "sample")
    expected = preprocess(NEW, like=prepared).sel(emission=slice(320, 380)).transpose(*part.dims)
    assert np.allclose(preprocess(NEW, like=part), expected)


@pytest.mark.parametrize("axis", [0, 2])
def test_plain_arrays_remember_too(axis):
    train, new = (np.moveaxis(x.values, 0, axis) for x in (TRAIN, NEW))
    prepared = preprocess(train, centre=axis)
    assert np.allclose(preprocess(new, like=prepared), new - train.mean(axis, keepdims=True))
    assert type(prepared.sum()) is np.float64
    assert type(2 * prepared) is np.ndarray
    fit = tnviz.cpd(prepared, 3)
    once = fit.transform(preprocess(new, like=prepared), mode=axis)
    assert np.allclose(fit.transform(new, mode=axis), once)


FITS = {
    "cpd": lambda x: tnviz.cpd(x, 3),
    "ll1": lambda x: tnviz.ll1(x, 2, 2),
    "tucker": lambda x: tnviz.tucker(x, 3),
    "train": lambda x: tnviz.tensor_train(x, 3),
}


@pytest.mark.parametrize("name", FITS)
@pytest.mark.parametrize("holes", [0, 0.1])
def test_a_fit_prepares_raw_samples_once(name, holes):
    prepared = preprocess(with_holes(TRAIN, holes), centre="sample", scale="emission")
    fit = pickle.loads(pickle.dumps(FITS[name](prepared)))
    ready = preprocess(NEW, like=prepared)
    expected = fit.transform(ready.values, prepared=True)
    for given in (NEW, NEW.values, ready, NEW.transpose("emission", "sample", "excitation")):
        assert np.allclose(fit.transform(given), expected)
    assert np.allclose(fit.transform(ready[2]), expected[2])
    own = fit.transform(prepared)
    assert np.allclose(fit.transform(prepared.values[:4]), own[:4])
    assert np.allclose(fit.transform(with_holes(TRAIN, holes)), own)


def test_raw_samples_get_their_planted_amounts():
    fit = tnviz.cpd(preprocess(TRAIN, centre="sample"), 3)
    design = np.column_stack([fit.weights, np.ones(30)])
    coefficients = np.linalg.lstsq(design, TRAIN["a"].values)[0]
    assert np.allclose(fit.transform(NEW) @ coefficients[:3] + coefficients[3], NEW["a"], atol=0.03)


def test_samples_that_were_centred_in_another_way_are_not_taken_in_silence():
    fit = tnviz.cpd(preprocess(TRAIN, centre="sample"), 3)
    with pytest.raises(InputError, match="their own means and scales"):
        fit.transform(preprocess(NEW, centre="sample"))
    by_hand = NEW - TRAIN.mean("sample")
    with pytest.raises(tnviz.OpenChoice, match="prepared=True"):
        fit.transform(by_hand)
    assert np.allclose(fit.transform(by_hand, prepared=True), fit.transform(NEW))
    assert np.allclose(fit.transform(NEW, prepared=False), fit.transform(NEW))


def test_prepared_data_goes_to_a_file_and_is_still_known_as_prepared(tmp_path):
    prepared = preprocess(tnviz.leave_out(TRAIN, "emission", [300]), centre="sample")
    prepared.to_netcdf(tmp_path / "x.nc", engine="scipy")
    again = xarray.load_dataarray(tmp_path / "x.nc", engine="scipy")
    fit = tnviz.cpd(prepared, 3)
    assert np.allclose(fit.transform(again), fit.transform(prepared))
    with pytest.raises(InputError, match="still has its means"):
        preprocess(NEW, like=again)
    with pytest.raises(InputError, match="has no means or scales"):
        tnviz.cpd(again, 3).transform(NEW)


def test_like_refuses_what_it_cannot_do():
    with pytest.raises(InputError, match=r"must be a result of tnviz\.preprocess"):
        preprocess(NEW, like=TRAIN)
    with pytest.raises(InputError, match="Leave those three arguments out"):
        preprocess(NEW, centre="sample", like=preprocess(TRAIN, centre="sample"))
