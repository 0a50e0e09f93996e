import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.support import labelled
from tnviz import InputError, leave_out, mask_band, preprocess

RNG = np.random.default_rng(0)
X = labelled(np.where(RNG.random((6, 5, 4)) < 0.9, RNG.random((6, 5, 4)) * [1, 5, 20, 99], np.nan))


def test_it_centres_across_one_mode_and_scales_within_another():
    before = X.copy()
    centred = X - X.mean("sample")
    expected = centred / np.sqrt((centred**2).mean(["sample", "emission"]))
    result = preprocess(X, centre="sample", scale="excitation")
    assert_allclose(result, expected)
    marked = before.assign_coords(
        sample=before["sample"].assign_attrs(centred_with_missing_entries=1)
    )
    mark = {"preprocessed": result["sample"].attrs["preprocessed"]}
    marked = marked.assign_coords({dim: marked[dim].assign_attrs(mark) for dim in X.dims})
    assert result.copy(data=X.values).identical(marked)
    assert X.identical(before)
    assert_allclose(preprocess(X.values, centre=0, scale=-1), expected)


@pytest.mark.parametrize(("centre", "scale"), [([0], [0]), ([0, 1], [2]), ([], [1, 2])])
def test_steps_that_undo_one_another_all_hold_in_the_end(centre, scale):
    x = X.fillna(1) if set(centre) & set(scale) else X
    result = preprocess(x.values, centre, scale)
    for mode in centre:
        assert_allclose(np.nanmean(result, axis=mode), 0, atol=1e-8)
    for mode in scale:
        assert_allclose(np.nanmean(result**2, axis=tuple({0, 1, 2} - {mode})), 1)


def test_a_constant_slice_becomes_zero_and_a_missing_one_stays_missing():
    x = X.values.copy()
    x[:, 0], x[:, 1] = 0.1, np.nan
    result = preprocess(x, centre=0, scale=1)
    assert not result[:, 0].any()
    assert np.isnan(result[:, 1]).all()


def test_a_mistake_is_named():
    with pytest.raises(InputError, match="scaling within 'sample' would spoil the centring"):
        preprocess(X, centre="sample", scale="sample")
    with pytest.raises(InputError, match="centre is 'day', but there is no such mode"):
        preprocess(X, centre="day")
    with pytest.raises(InputError, match="would leave only zeros"):
        preprocess(X[:1], centre="sample")


def test_labels_and_ranges_are_left_out():
    assert leave_out(X, "sample", ["mix2", "mix5"]).identical(X.drop_sel(sample=["mix2", "mix5"]))
    assert leave_out(X, 1, [(304, 301), 316]).emission.values.tolist() == [300, 309]
    with pytest.raises(InputError, match="No label lies between 1 and 2"):
        leave_out(X, "emission", [(1, 2)])
    with pytest.raises(InputError, match="would leave 0 of the labels along emission"):
        leave_out(X, "emission", [(0, 999)])


@pytest.mark.parametrize(("factor", "below"), [(1, False), (1, True), (2, False)])
def test_a_band_is_masked_by_the_labels(factor, below):
    x = X.assign_coords(emission=[20, 30, 40, 50, 80], excitation=[40, 30, 25, 10])
    gap = x.emission - factor * x.excitation
    masked = mask_band(x, "emission", "excitation", 5, factor=factor, below=below)
    assert_allclose(masked, x.where((gap if below else abs(gap)) > 5))
