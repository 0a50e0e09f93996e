"""Forms that programs and people give their tables, each with its planted tensor."""

import io
from itertools import product

import numpy as np
import pandas as pd
import pytest

from tests.io.tables.reading import MICE, entry, with_notes, workbook
from tests.support import as_folder
from tnviz import InputError, load_labelled, table_layouts

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def planted(*shape):
    return np.random.default_rng(0).uniform(1, 99, shape).round(2)


def long_table(values, **labels):
    """A row for each combination of labels, and the columns a, b, … for the last mode."""
    table = pd.DataFrame(product(*labels.values()), columns=list(labels))
    for name, column in zip("abcd", values.reshape(len(table), -1).T, strict=False):
        table[name] = column
    return table


def first_reading(path):
    return load_labelled(path, layout=table_layouts(path)[0])


@pytest.mark.parametrize("flags", [[1] * 12, [2, 0, 2] + [2] * 9])
def test_a_last_column_of_flags_is_not_taken_for_values_unasked(file, flags):
    values = planted(4, 3, 3)
    table = long_table(values, subject=list("wxyz"), visit=[1, 2, 3]).assign(done=flags)
    path = file(table.to_csv(index=False))
    with pytest.raises(InputError, match="done could be part of the tensor's values"):
        load_labelled(path)
    np.testing.assert_array_equal(first_reading(path), values)


@pytest.mark.parametrize("months", [(12, 1), ("Dec", "Jan")])
def test_days_follow_their_months_and_years_in_any_order_of_rows(file, months):
    values = planted(2, 5, 2)
    table = long_table(values, station=["north", "south"], day=[29, 30, 31, 1, 2])
    table.insert(1, "month", np.where(table["day"] > 2, *months))
    table.insert(1, "year", np.where(table["day"] > 2, 2023, 2024))
    x = load_labelled(file(table.sort_values(["station", "day"]).to_csv(index=False)))
    assert x["day"].values.tolist() == [29, 30, 31, 1, 2]
    np.testing.assert_array_equal(x, values)


def saved_by_numpy(values, header):
    np.savetxt(text := io.StringIO(), values, header=header)
    return text.getvalue()


def test_a_comment_above_bare_numbers_is_left_out(file):
    values = planted(6, 4)
    x = load_labelled(file(saved_by_numpy(values, "run 4, six sensors by four trials"), "a.txt"))
    np.testing.assert_array_equal(x, values)


def test_a_comment_with_a_word_for_each_column_may_hold_the_headings(file):
    values = planted(6, 3)
    path = file(saved_by_numpy(np.column_stack([np.arange(6) * 5, values]), "time a b c"), "a.txt")
    with pytest.raises(InputError, match="headings or a comment"):
        load_labelled(path)
    x = first_reading(path)
    assert x["time"].values.tolist() == [0, 5, 10, 15, 20, 25]
    assert x["column"].values.tolist() == ["a", "b", "c"]
    np.testing.assert_array_equal(x, values)


def test_headings_with_serial_numbers_can_be_matched_by_position(tmp_path):
    values = planted(3, 4, 2)
    files = {}
    for number, own in enumerate(values):
        table = pd.DataFrame(own, [0, 10, 20, 30], [f"temp 70{number}", f"light 70{number}"])
        table[f"remarks 70{number}"] = ["start", "", "", ""]
        files[f"pond{number}.csv"] = table.to_csv(index_label="time").encode()
    folder = as_folder(files, tmp_path)
    layout = next(each for each in table_layouts(folder) if each.unequal_axes == "position")
    x, notes = with_notes(folder, layout=layout)
    assert x["column"].values.tolist() == ["temp 700", "light 700"]
    assert "matched by position" in notes
    np.testing.assert_array_equal(x, values)


def test_tables_that_share_a_label_in_different_places_are_not_matched_by_position(tmp_path):
    files = {
        f"{name}.csv": pd.DataFrame(planted(3, 2), times, ["a", "b"]).to_csv(index_label="time")
        for name, times in (("x", [0, 10, 20]), ("y", [10, 20, 30]))
    }
    folder = as_folder({name: text.encode() for name, text in files.items()}, tmp_path)
    assert {layout.unequal_axes for layout in table_layouts(folder)} == {"join"}


def test_early_times_of_a_course_are_not_nearly_equal(tmp_path):
    values = planted(4, 3, 2)
    files = {
        f"{hours}h.csv": long_table(own, donor=list("xyz")).to_csv(index=False).encode()
        for hours, own in zip((0, 1, 24, 48), values, strict=True)
    }
    x = load_labelled(as_folder(files, tmp_path))
    np.testing.assert_array_equal(x.transpose("time", "donor", ...), values)


def test_wells_with_repeats_are_offered_by_their_design_whatever_the_settings(file):
    values = planted(3, 2, 2)
    table = long_table(values, sample=list("xyz"), gene=["actin", "myc"], repeat=[1, 2])
    table = table.drop(columns="repeat").assign(threshold=0.2)
    table.insert(0, "content", table["sample"] + table["gene"])
    table.insert(0, "well", [f"A{number}" for number in range(1, 13)])
    x = first_reading(file(table.to_csv(index=False)))
    np.testing.assert_array_equal(x.transpose("sample", "gene", "repeat"), values)


def test_each_groups_own_mean_is_left_out(file):
    values = planted(6, 3)
    rows = [["group", "mouse", "day 0", "day 3", "day 7"]]
    for group, own in (("vehicle", range(3)), ("drug", range(3, 6))):
        rows += [[group, f"m{number}", *values[number]] for number in own]
        rows.append([group, "Mean", *values[own].mean(axis=0)])
    x, notes = with_notes(file(workbook({"data": rows}), "book.xlsx"))
    np.testing.assert_array_equal(x, values)
    assert x["group"].values.tolist() == ["vehicle"] * 3 + ["drug"] * 3
    assert "Left out" in notes


@pytest.mark.parametrize("labels", ["250;500;1,000;2,000", "250;500;1.000;2.000"])
@pytest.mark.parametrize("mark", ".,")
def test_headings_with_thousands_are_in_order_whatever_the_values_mark(file, labels, mark):
    rows = "left;1.5;9.5;2.5;4.5\nright;3.5;1.5;7.5;2.5\nboth;8.5;2.5;6.5;5.5\n"
    x = first_reading(file(f"ear;{labels}\n" + rows.replace(".", mark)))
    assert x["column"].values.tolist() == [250, 500, 1000, 2000]


def test_headings_of_whole_numbers_in_no_order_are_not_taken_for_values_unasked(file):
    values = planted(4, 3)
    path = file(pd.DataFrame(values, list("wxyz"), [205, 101, 117]).to_csv(index_label="gene"))
    with pytest.raises(InputError, match="line 1 could be headings or values"):
        load_labelled(path)
    np.testing.assert_array_equal(first_reading(path).sel(column=[205, 101, 117]), values)


def test_headings_with_three_decimals_that_are_in_order_stay_fractions(file):
    x = load_labelled(file("ear,0,1.250,2.500\nleft,1.5,9.5,2.5\nright,3.5,1.5,7.5\n"))
    assert x["column"].values.tolist() == [0, 1.25, 2.5]


@pytest.mark.parametrize(
    ("labels", "headings"),
    [
        (pd.Index(list("wxyz"), name="ear"), ["250 Hz", "500 Hz", "750 Hz"]),
        (pd.Index([300, 310, 320, 330], name="Wavelength (nm)"), ["pond", "lake", "river"]),
    ],
)
def test_the_labels_may_stand_in_the_last_column(file, labels, headings):
    values = np.sort(planted(4, 3), axis=0)
    table = pd.DataFrame(values, columns=headings).assign(**{labels.name: labels})
    np.testing.assert_array_equal(load_labelled(file(table.to_csv(index=False))), values)


def test_a_descriptor_with_a_second_spelling_is_kept_and_that_is_named(file):
    table = pd.read_csv(io.StringIO(MICE))
    table.insert(1, "diet", np.where(table["mouse"] == "m3", "fat", "chow"))
    table.loc[0, "diet"] = "CHOW"
    x, notes = with_notes(file(table.to_csv(index=False)))
    assert x["diet"].values.tolist() == ["chow", "chow", "fat"]
    assert "'CHOW' as 'chow'" in notes


def test_an_empty_line_under_one_blocks_headings_moves_nothing(file):
    block = "Time {} min\n,1,2,3\n{}A,1.5,2.5,3.5\nB,4.5,5.5,6.5\n\n"
    x = load_labelled(file(block.format(0, "\n") + block.format(10, "") + block.format(20, "")))
    assert (x.shape, entry(x, 10, "A", 3)) == ((3, 2, 3), 3.5)


def test_remarks_beside_paired_columns_are_no_further_pair(file):
    rows = "".join(f"{nm},{nm / 7:.1f},{nm},{nm / 9:.1f},,fine\n" for nm in (300, 310, 320, 330))
    x = load_labelled(file("pond,,lake,,,Remarks\nnm,signal,nm,signal,,\n" + rows))
    assert (x.shape, entry(x, 310, "lake")) == ((4, 2), 34.4)


def test_a_repeated_heading_over_rising_values_is_not_taken_for_labels_unasked(file):
    values = np.sort(planted(4, 4), axis=0) + np.array([0, 0, 50, 50])
    table = pd.DataFrame(values.round(2)).assign(mouse=list("wxyz"))
    text = "day 0,,day 7,,\nIL6,TNF,IL6,TNF,mouse\n" + table.to_csv(index=False, header=False)
    path = file(text)
    with pytest.raises(
        InputError,
        match="IL6 could hold the row labels of each group of columns, or measured values",
    ):
        load_labelled(path)
    layout = next(each for each in table_layouts(path) if each.summary.startswith("mouse (4)"))
    x = load_labelled(path, layout=layout)
    np.testing.assert_allclose(x.values.reshape(4, 4), values)
