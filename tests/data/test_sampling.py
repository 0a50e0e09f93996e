import numpy as np

from tnviz.data.sampling import (
    balanced_sample,
    class_sample,
    evenly_spaced,
    one_per_class_groups,
    varied_sample,
)

LABELS = np.array([0, 1, 2] * 4 + [0, 0, 1])


def test_groups_hold_one_image_of_each_class_and_share_none():
    groups = one_per_class_groups(LABELS, seed=0)
    assert LABELS[groups].tolist() == [[0, 1, 2]] * 4
    assert len(set(groups.ravel())) == 12
    assert not np.array_equal(groups, one_per_class_groups(LABELS, seed=1))


def test_a_balanced_sample_is_sorted_by_class():
    assert LABELS[balanced_sample(LABELS, 9, seed=0)].tolist() == [0, 0, 0, 1, 1, 1, 2, 2, 2]


def test_a_varied_sample_uses_every_class_before_repeating_one():
    assert sorted(LABELS[varied_sample(LABELS, 5, seed=0)[:3]]) == [0, 1, 2]


def test_a_class_sample_is_capped_at_the_class():
    assert LABELS[class_sample(LABELS, 0, size=3, seed=0)].tolist() == [0, 0, 0]
    assert class_sample(LABELS, 2, size=99, seed=0).tolist() == [2, 5, 8, 11]


def test_a_spread_is_even_and_never_repeats():
    assert evenly_spaced(np.arange(100), 2).tolist() == [25, 75]
    assert evenly_spaced(np.arange(3), 10).tolist() == [0, 1, 2]


def test_a_class_of_one_image_does_not_cut_the_samples_short():
    labels = np.array([0] + [1] * 30)
    assert len(set(varied_sample(labels, 18, seed=0))) == 18
    assert np.bincount(labels[balanced_sample(labels, 20, seed=0)]).tolist() == [1, 10]
