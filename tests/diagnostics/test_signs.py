import numpy as np
import pytest

import tnviz
from tests.diagnostics.planting import positive_tensor
from tnviz.data.tensors import named_tensor
from tnviz.diagnostics.signs import advise_on_signs


def advice(x):
    return advise_on_signs(named_tensor(x))


@pytest.mark.parametrize("signed_modes", [(), (0,), (0, 1, 2)])
@pytest.mark.parametrize(("noise", "holes"), [(0, 0), (0.3, 0), (0, 0.3), (0.3, 0.3)])
@pytest.mark.parametrize("rank", [2, 4])
def test_positive_data_are_told_apart_by_the_signs_of_their_terms(signed_modes, noise, holes, rank):
    x, _ = positive_tensor(signed_modes=signed_modes, noise=noise, holes=holes, rank=rank)
    found = advice(x)
    assert found.is_nonnegative == (not signed_modes)
    assert "In a trial at rank" in found.reason


def test_a_sample_without_values_does_not_spoil_the_trial():
    x, _ = positive_tensor(signed_modes=(0, 1, 2), noise=0.1)
    x[3] = np.nan
    assert not advice(x).is_nonnegative


def test_a_large_tensor_is_judged_by_some_of_its_slices():
    x, _ = positive_tensor(signed_modes=(0,), noise=0.1, shape=(300, 60, 20))
    assert not advice(x).is_nonnegative


def test_negative_entries_settle_it_without_a_trial():
    assert advice(tnviz.planted_tensor(2)).reason.startswith("Negative entries hold")
    assert not advice(tnviz.planted_tensor(2)).is_nonnegative


@pytest.mark.parametrize("x", [np.ones((2, 2, 2)), np.ones((9, 8, 7)), np.pad([[[1.0]]], (0, 40))])
def test_data_with_one_term_are_non_negative(x):
    assert advice(x).is_nonnegative


@pytest.mark.parametrize("name", ["kinetic", "il2"])
def test_the_bundled_measurements_are_non_negative(name):
    assert advice(tnviz.load_bundled(name)).is_nonnegative


@pytest.mark.parametrize("name", ["claus.mat", "sugar.mat"])
def test_real_fluorescence_is_non_negative(real_files, name):
    assert advice(tnviz.load_labelled(real_files / name)).is_nonnegative


def test_a_positive_matrix_begins_free_and_says_how_to_choose():
    draw = np.random.default_rng(0).standard_normal
    found = advice(draw((30, 2)) @ draw((2, 12)) + 10)
    assert not found.is_nonnegative
    assert "make both modes non-negative" in found.reason
