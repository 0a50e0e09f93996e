import numpy as np
import pytest

import tnviz

SETTINGS = {"classifier": "1-nn", "repeats": 2, "seed": 5, "train_share": 0.5}


def assert_same_predictions(result, expected):
    assert result.trial == expected.trial
    for ours, theirs in zip(result.outcomes, expected.outcomes, strict=True):
        assert np.array_equal(ours.predicted, theirs.predicted)


@pytest.mark.parametrize(
    ("setting", "value", "arguments"),
    [
        ("sides", 1, {"ranks": (1, 1, 1)}),
        ("brightness", -60, {"ranks": (4, 3, 1), "perturbation": ("brightness", -60)}),
    ],
)
def test_a_point_is_the_evaluation_at_that_value(faces, setting, value, arguments):
    result = tnviz.evaluate(faces, "sum", (4, 3, 1), **SETTINGS)
    point = tnviz.sweep(result, setting, [value])[value]
    assert_same_predictions(point, tnviz.evaluate(faces, "sum", **arguments, **SETTINGS))
    assert point.accuracies.mean() < result.accuracies.mean()


def test_the_usual_ranks_stop_at_the_images_size_and_raw_pixels_stay_level(faces):
    raw = tnviz.evaluate(faces, **SETTINGS)
    assert tnviz.sweep(raw, "colour") == {1: raw}
    assert tnviz.sweep(raw, "terms", [2, 9]) == {2: raw, 9: raw}


@pytest.mark.parametrize(
    ("setting", "values", "message"),
    [
        ("blur", None, "setting is 'blur'"),
        ("sides", 3, "must be a list"),
        ("sides", [], "at least one"),
        ("sides", [0], "at least 1"),
        ("sides", [99], "at most 28"),
        ("noise", [0.2], "must be a whole number"),
    ],
)
def test_bad_arguments_are_named(faces, setting, values, message):
    result = tnviz.evaluate(faces, "stacking", (2, 2, 1), classifier="1-nn", repeats=1)
    with pytest.raises(tnviz.InputError, match=message):
        tnviz.sweep(result, setting, values)
