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
    assert (gain.text(), gain.wins, gain.count, gain.is_clear) == ("+2.0", 2, 2, False)
    lone = Gain.of([80], [90], Split(0.5))
    assert (lone.text(), lone.is_clear) == ("−10.0", False)


def test_an_interval_that_would_hold_every_gain_is_left_out():
    assert Gain.of([60, 30, 60], [60, 63, 60], Split(0.1)).text() == "−11.0"


@pytest.mark.parametrize("wins", [[2, 2], [2, 3], [2, 2, 2], [0] * 10])
def test_two_splits_or_equal_gains_support_no_interval(wins):
    baseline = np.random.default_rng(0).integers(100, 115, len(wins))
    gain = Gain.of((baseline + wins) / 1.2, baseline / 1.2, Split(0.7))
    assert (gain.margin, gain.is_clear) == (None, False)


def test_no_figure_claims_to_vary_by_zero():
    assert Spread.of([97.5, 97.5]).text() == "97.5"
    assert Gain.of([91, 91, 91.01], [90] * 3, Split(0.75)).text() == "+1.0 ± 0.1"
