import numpy as np
import pytest

from tnviz.diagnostics.descriptors import association

SCORES = np.arange(9.0)


@pytest.mark.parametrize(("sign", "high"), [(1, "Treated"), (-1, "Control")])
def test_of_two_groups_the_high_one_is_named(sign, high):
    groups = np.repeat(["Control", "Treated"], [4, 5])
    assert association(sign * SCORES, "group", groups).text == f"AUC 1.00, high in {high}"


def test_among_more_groups_one_may_stand_out_as_low():
    groups = np.array(list("aaabcbcbc"))
    assert association(SCORES, "group", groups).text == "AUC 1.00, low in a"


@pytest.mark.parametrize("blank", ["", "nan"])
def test_samples_whose_group_is_unknown_are_no_group_and_not_the_rest(blank):
    groups = np.repeat(["a", "b", blank], 3)
    assert association(SCORES, "group", groups).text == "AUC 1.00, high in b"


def test_a_sample_without_a_score_counts_in_nothing():
    scores = np.where(SCORES == 8, np.nan, SCORES)
    assert association(scores, "group", np.repeat(["a", "b"], [4, 5])).value == 1
    assert association(scores, "dose", np.append(SCORES[:8], -50)).text == "r = 1.000"
