import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.support import labelled
from tnviz import InputError, preprocess

RNG = np.random.default_rng(0)
X = labelled(np.where(RNG.random((6, 5, 4)) < 0.9, RNG.random((6, 5, 4)) * [1, 5, 20, 99], np.nan))


def test_it_centres_across_one_mode_and_scales_within_another():
    before = X.copy()
    centred = X - X.mean("sample")
    expected = centred / np.sqrt((centred**2).mean(["sample", "emission"]))
    result = preprocess(X, centre="sample", scale="excitation")
    assert_allclose(result, expected)
    assert result.copy(data=X.values).identical(before)
    assert_allclose(preprocess(X.values, centre=0, scale=-1), expected)


@pytest.mark.parametrize(("centre", "scale"), [([0], [0]), ([0, 1], [2]), ([], [1, 2])])
def test_steps_that_undo_one_another_all_hold_in_the_end(centre, scale):
    result = preprocess(X.values, centre, scale)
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
    with pytest.raises(InputError, match="centre is 'day', but there is no such mode"):
        preprocess(X, centre="day")
    with pytest.raises(InputError, match="would leave only zeros"):
        preprocess(X[:1], centre="sample")
