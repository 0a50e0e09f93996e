import numpy as np
import pytest
from scipy import stats

from tnviz.experiments.splits import Split
from tnviz.experiments.summary import Gain, Spread


def test_a_spread_of_known_values():
    assert Spread.of([1, 2, 3]) == Spread(2, 1)
    assert Spread.of([4]) == Spread(4, None)


def test_the_interval_is_the_paired_t_interval_widened_for_overlapping_splits():
    ours, theirs = np.random.default_rng(0).normal(90, 2, (2, 12))
    low, high = stats.ttest_rel(ours, theirs).confidence_interval()
    gain = Gain.of(ours, theirs, Split(0.75))
    assert gain.mean == pytest.approx((low + high) / 2)
    assert gain.margin == pytest.approx((high - low) / 2 * np.sqrt(1 + 12 / 3))


def test_a_gain_pairs_the_repeats_that_both_have():
    gain = Gain.of([92, 81, 99], [90, 79], Split(0.5))
    assert (gain.text(), gain.wins, gain.count, gain.is_clear) == ("+2.0 ± 0.0", 2, 2, True)
    lone = Gain.of([80], [90], Split(0.5))
    assert (lone.text(), lone.is_clear) == ("−10.0", False)


def test_an_interval_that_would_hold_every_gain_is_left_out():
    assert Gain.of([60, 50], [60, 61], Split(0.1)).text() == "−5.5"
