"""A column of classes that only two labels together determine."""

from dataclasses import replace

import pytest
from numpy.testing import assert_array_equal

from tests.recordings import counted_trials
from tnviz import InputError, Layout, load_labelled, table_layouts


def test_it_is_asked_about_and_each_pair_becomes_a_sample(file):
    text, expected = counted_trials()
    path = file(text)
    with pytest.raises(
        InputError,
        match="activity could hold the classes, but it depends on both subject and trial",
    ):
        load_labelled(path)
    merged, crossed = table_layouts(path)
    assert "each sample keeps its activity" in merged.summary
    x = load_labelled(path, layout=Layout.from_json(merged.to_json()))
    assert x.dims == ("subject × trial", "sensor", "time")
    assert_array_equal(x, expected)
    for descriptor in ("subject", "trial", "activity"):
        assert_array_equal(x[descriptor], expected[descriptor])
    with pytest.warns(UserWarning, match="not used: activity"):
        assert load_labelled(path, layout=crossed).shape == (4, 6, 4, 30)
    with pytest.raises(InputError, match="must name at least two different modes"):
        load_labelled(path, layout=replace(crossed, merged=("subject", "day")))


def test_one_class_in_capitals_does_not_lose_the_column(file):
    text, expected = counted_trials()
    path = file(text.replace("walk", "WALK", 1))
    with pytest.warns(UserWarning, match="'WALK' as 'walk'"):
        x = load_labelled(path, layout=table_layouts(path)[0])
    assert_array_equal(x["activity"], expected["activity"])
