"""A saved layout asks about the columns and totals that a later export adds."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from tests.io.tables.reading import with_notes
from tnviz import InputError, Layout, load_labelled, table_layouts

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def export(columns=("Na", "K", "Ca"), samples=4):
    values = np.random.default_rng(samples).integers(100, 999, (samples, len(columns))) / 10
    return pd.DataFrame(values, pd.Index([f"s{n}" for n in range(samples)], name="sample"), columns)


@pytest.fixture
def saved(file):
    """Gives a layout of a table, after a trip through its JSON."""

    def saved(table, number=0):
        return Layout.from_json(table_layouts(file(table.to_csv()))[number].to_json())

    return saved


@pytest.mark.parametrize(
    ("name", "add"),
    [
        ("Total", lambda table: table.assign(Total=table.sum(axis=1))),
        ("Counter", lambda table: table.assign(Counter=range(len(table)))),
        ("Mean", lambda table: pd.concat([table, table.mean().to_frame("Mean").T])),
    ],
)
def test_an_addition_raises_a_question_with_two_answers(file, saved, name, add):
    layout = saved(export())
    later = export(samples=6)
    path = file(add(later).to_csv(index_label="sample"))
    with pytest.raises(InputError, match=rf"has '{name}', which this layout does not expect"):
        load_labelled(path, layout=layout)
    x, notes = with_notes(path, layout=replace(layout, additions="skip"))
    np.testing.assert_array_equal(x, later)
    assert name in notes
    assert load_labelled(path, layout=replace(layout, additions="keep")).shape == add(later).shape


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (["250", "260", "270"], ["250", "260", "270", "280"]),
        (["well 1", "well 2", "well 3"], ["well 1", "well 2", "well 3", "well 4"]),
        (["Ann", "Bo", "Cy"], ["Di", "Ed", "Flo"]),
        (["Na", "K", "Ca"], ["CA", "K"]),
    ],
)
def test_other_samples_and_the_next_of_a_series_raise_no_question(file, saved, before, after):
    layout = saved(export(before))
    later = export(after, samples=6)
    np.testing.assert_array_equal(load_labelled(file(later.to_csv()), layout=layout), later)


@pytest.mark.parametrize("n_columns", [3, 100])
def test_a_total_that_was_kept_as_data_stays_data(file, saved, n_columns):
    names = ["".join("bcdfghjklm"[int(digit)] for digit in f"{n:03}") for n in range(n_columns)]
    table = export(names)
    table.insert(1, "Total", [1.5, 2.5, 9.5, 4.5])
    layout = saved(table, -1)
    np.testing.assert_array_equal(load_labelled(file(table.to_csv()), layout=layout), table)
