"""A table with two sensible readings raises a question that offers the right one."""

import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from tests.io.tables.reading import MATRIX, MICE, entry, with_notes, workbook
from tests.support import as_folder
from tnviz import InputError, load_labelled, table_layouts
from tnviz.io.tables.labels import ordered_labels

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.mark.parametrize("typed", ["KIDNEY", "kidney.", "\uff4bidney"])
def test_two_spellings_of_a_label_raise_a_question(file, typed):
    path = file(MICE.replace("m2,7,kidney", f"m2,7,{typed}"))
    with pytest.raises(InputError, match="could be two spellings of one label of organ, or two"):
        load_labelled(path)
    merged, kept = (load_labelled(path, layout=each) for each in table_layouts(path)[:2])
    assert merged.equals(load_labelled(file(MICE, "clean.csv")))
    assert kept.sizes["organ"] == 3


def test_labels_that_differ_in_case_and_both_have_all_values_are_two(file):
    x = load_labelled(file(MICE.replace("liver", "Co").replace("kidney", "CO")))
    assert x["organ"].values.tolist() == ["Co", "CO"]


def test_full_width_digits_are_digits_but_a_power_is_not(file):
    wide = MATRIX.replace("250", "\uff12\uff15\uff10").replace("12.5", "\uff11\uff12\uff0e\uff15")
    assert load_labelled(file(wide)).equals(load_labelled(file(MATRIX, "clean.csv")))
    with pytest.raises(InputError, match='"10²" among the values'):
        load_labelled(file(MATRIX.replace("12.5", "10²")))


def test_a_word_in_the_first_row_of_rising_values_does_not_make_it_a_heading(file):
    path = file("id,Na,K,Ca,Mg\nann,about 1,2.5,3.5,4.5\nbob,2,3.5,4.5,5.5\neve,3,4.5,5.5,6.5\n")
    with pytest.raises(InputError, match=r'Line 2 .* "about 1" among the values'):
        load_labelled(path)


def test_an_empty_line_does_not_end_a_block_but_a_row_outside_raises_a_question(file):
    block = "Time {} min\n,1,2,3\nA,1.5,2.5,3.5\nB,4.5,5.5,6.5\n{}C,7.5,8.5,9.5\n\n"
    x = load_labelled(file(block.format(0, "") + block.format(10, "\n") + block.format(20, "")))
    assert (x.shape, entry(x, 10, "C", 3)) == ((3, 3, 3), 9.5)
    path = file(block.format(0, "") + block.format(10, "\nAgain\n") + block.format(20, ""))
    with pytest.raises(InputError, match="line 13 lie outside all the table's blocks"):
        load_labelled(path)


def test_a_first_column_of_a_well_holds_values(file):
    x = load_labelled(file("A1,A2,A3,Time\n.1,.5,.9,0\n.2,.6,.8,10\n.3,.7,.6,20\n.4,.9,.2,30\n"))
    assert x.shape == (4, 3)
    assert entry(x, "A1", 10) == 0.2


def first_answer(path, question):
    with pytest.raises(InputError, match=question):
        load_labelled(path)
    return load_labelled(path, layout=table_layouts(path)[0])


def results(unit_of):
    rows = (
        f"p{p},v{v},{analyte},{(p + v / 2 + at / 4) * size:g},{unit}\n"
        for p in (1, 2, 3)
        for v in (1, 2)
        for at, analyte in enumerate(("CRP", "Fe"))
        for unit, size in [unit_of(p, analyte)]
    )
    return "patient,visit,analyte,result,unit\n" + "".join(rows)


def test_one_quantity_in_two_units_is_converted_on_request(file):
    mixed = results(lambda p, _: ("ug/L", 1000) if p == 2 else ("mg/L", 1))
    x = first_answer(file(mixed), "in ug/L, but other values of the same kind are in mg/L")
    assert entry(x, "p2", "v1", "Fe") == pytest.approx(2.75)
    assert entry(x, "p1", "v1", "Fe") == 1.75


def test_each_variable_may_have_a_unit_of_its_own(file):
    x = load_labelled(file(results(lambda _, name: ("ug/L", 1000) if name == "Fe" else ("g/L", 1))))
    assert entry(x, "p2", "v1", "Fe") == 2750


def test_tables_whose_rows_of_units_differ(file):
    table = "site,Pb,Cd\n,{0},{0}\na,{1},2.5\nb,3.5,{1}\nc,1.5,0.5\n"
    paths = [file(table.format("mg/L", 1.5), "1.csv"), file(table.format("µg/L", 1500), "2.csv")]
    x = first_answer(paths, "2.csv has values in µg/L")
    np.testing.assert_allclose(x.values[:, 0, 0], [1.5, 1.5])


def test_a_code_for_missing_values_raises_a_question(file):
    x = first_answer(file(MATRIX.replace("12.5", "-9999")), "-9999, in 1 cell, is far")
    assert np.isnan(entry(x, 310, 260))
    assert entry(load_labelled(file(MATRIX.replace("12.5", "99"))), 310, 260) == 99


def test_times_that_pass_midnight_keep_their_order():
    night, shuffled = ["22:00", "23:00", "00:00", "01:00"], ["0:30", "0:10", "0:20"]
    assert ordered_labels(night).labels.tolist() == night
    assert ordered_labels(shuffled).labels.tolist() == sorted(shuffled)


def test_a_table_called_average_is_offered_for_skipping(file):
    paths = [file(MATRIX, f"{name}.csv") for name in ("a", "b", "Average")]
    assert first_answer(paths, "'Average' could be data").shape == (2, 3, 3)


def test_a_column_that_a_label_nearly_settles_raises_a_question(file):
    rng = np.random.default_rng(0)
    rows = (
        f"s{s},{day},c{peak},{2 * peak + rng.normal(0, 0.01):.3f},{rng.uniform(1, 300):.2f}\n"
        for s in range(4)
        for day in (0, 7)
        for peak in (1, 2, 3)
    )
    path = file("Sample,Day,Peak,Elution,Area\n" + "".join(rows))
    assert first_answer(path, "Elution could be part of the tensor's values").shape == (4, 2, 3)


def test_columns_before_a_family_of_headings_raise_a_question(file):
    numbers = np.random.default_rng(0).uniform(1, 500, (6, 5)).round(2)
    table = pd.DataFrame(numbers, list("uvwxyz"), ["m/z", *(f"{s} area" for s in "ABCD")])
    x = first_answer(
        file(table.to_csv(index_label="peak")), "m/z could be part of the tensor's values"
    )
    np.testing.assert_array_equal(x, numbers[:, 1:])


def test_the_margins_of_pandas_are_left_out(file):
    x = load_labelled(file("site,a,b,c,All\nx,1.5,2,4,7.5\ny,3,1.5,1,5.5\nz,2,2,0.5,4.5\n"))
    assert x.shape == (3, 3)


def test_joined_tables_whose_columns_are_swapped_are_refused(file):
    first = "id,day,a,b\n" + "".join(f"s{n},{d},{n}.5,{d}.25\n" for n in range(5) for d in (1, 2))
    path = file(first + "id,day,b,a\ns5,1,1.5,2.5\ns5,2,3.5,4.5\n")
    with pytest.raises(InputError, match="repeats the headings in another order"):
        load_labelled(path)


def test_tables_side_by_side_form_a_mode(file):
    path = file(
        "pH 5,,,,,pH 6,,,\n"
        "strain,20,25,37,,strain,20,25,37\n"
        "wt,1.5,0.5,3.5,,wt,7.5,2.5,6.5\n"
        "ko,4.5,8.5,2.25,,ko,9.5,1.25,5.5\n"
        "mix,0.25,6.25,3.25,,mix,4.25,5.25,0.75\n"
    )
    x = load_labelled(path)
    assert sorted(x.shape) == [2, 3, 3]
    assert entry(x, "pH 6", "ko", 25) == 1.25


def test_wells_that_repeat_a_design_are_offered_as_repeats(file):
    rows = (
        f"{'ABCD'[s]}{3 * g + k + 1},s{s},{gene},{20 + s + 2 * g + k / 10:g},{20.1 + s + 2 * g:g}\n"
        for s in range(4)
        for g, gene in enumerate(("ACTB", "IL6"))
        for k in range(3)
    )
    x = first_answer(
        file("Well,Sample,Target,Ct,Ct Mean\n" + "".join(rows)), "could be repeated measurements"
    )
    assert dict(x.sizes) == {"Sample": 4, "Target": 2, "repeat": 3}
    assert entry(x, "s1", "IL6", 3) == 23.2


def test_a_row_of_units_under_the_headings_of_rising_values(file):
    x = load_labelled(file("id,a,b,c\n,mg,,\ns1,1.5,2.5,3.5\ns2,2.5,3.5,4.5\ns3,3.5,4.5,5.5\n"))
    assert x.shape == (3, 3)
    assert entry(x, "s1", "b") == 2.5


def test_a_block_can_be_left_out_and_its_numbers_are_named(file):
    block = "Time {0} min\n,1,2,3\nA,{0}.5,2.5,3.5\nB,4.5,5.5,6.5\n\n"
    path = file("".join(block.format(time) for time in (0, 10, 20)))
    layout = replace(table_layouts(path)[0], skipped_blocks=("Time 10 min",))
    x, notes = with_notes(path, layout=layout.to_dict())
    assert x.values[:, 0, 0].tolist() == [0.5, 20.5]
    assert "Left out 9 numbers within the table" in notes


def offered(path, match):
    """The tensors that the question offers, in its order."""
    with pytest.raises(InputError, match=match) as raised:
        load_labelled(path)
    layouts = table_layouts(path)
    for number, layout in enumerate(layouts):
        assert f"{number}: {layout.summary}" in str(raised.value)
    return [load_labelled(path, layout=layout) for layout in layouts]


def assays():
    values = np.random.default_rng(0).uniform(1, 9, (6, 4)).round(2)
    index = pd.Index([f"m{number}" for number in range(6)], name="mouse")
    return pd.DataFrame(values, index, ["Na", "K", "Ca", "Se"])


@pytest.mark.parametrize("decimals", [1, 9])
@pytest.mark.parametrize("statistic", ["sum", "mean"])
def test_a_computed_column_is_found_whatever_its_name(file, statistic, decimals):
    table = assays()
    path = file(table.assign(Gesamt=table.agg(statistic, axis=1).round(decimals)).to_csv())
    without, whole = offered(path, f"'Gesamt' in table.csv is the {statistic} of the others")
    np.testing.assert_array_equal(without, table)
    assert whole.shape == (6, 5)
    assert load_labelled(path, value=["Na", "K", "Ca", "Se", "Gesamt"]).shape == (6, 5)


def test_computed_rows_are_found_whatever_their_names(file):
    table = assays()
    rows = table.agg(["mean", "std"]).set_axis(["Moyenne", "Écart type"]).round(3)
    without, _ = offered(file(pd.concat([table, rows]).to_csv()), "'Moyenne' .* is the mean")
    np.testing.assert_array_equal(without, table)


def test_data_are_not_taken_for_summaries(file):
    rng = np.random.default_rng(0)
    for _ in range(60):
        shape = rng.integers(3, 8), rng.integers(3, 6)
        values = rng.normal(rng.choice([0, 20]), 3, shape).round(rng.integers(1, 3))
        table = pd.DataFrame(values, list("abcdefg")[: shape[0]], list("pqrstuv")[: shape[1]])
        np.testing.assert_array_equal(load_labelled(file(table.to_csv())), values)
    in_proportion = pd.DataFrame(np.outer([1.5, 2.5, 4.5, 7], [1, 2, 3]), list("abcd"), list("pqr"))
    assert load_labelled(file(in_proportion.to_csv())).shape == (4, 3)


def test_subtotals_under_merged_labels(file):
    table = assays()
    rows = [["site", "variety", *table]]
    for site, values in (("north", table.values[:3]), ("south", table.values[3:])):
        rows += [[site, "ada", *values[0]], [None, "bea", *values[1]], [None, "cleo", *values[2]]]
        rows.append([None, "Zwischensumme", *values.sum(axis=0)])
    without, _ = offered(file(workbook({"trial": rows}), "trial.xlsx"), "is the sum")
    np.testing.assert_array_equal(without.values.reshape(6, 4), table)


def test_averages_under_each_group_are_left_out(file):
    table = assays().reset_index()
    table.insert(1, "diet", ["lean"] * 3 + ["fat"] * 3)
    text = ",".join(table) + "\n"
    for _, group in table.groupby("diet", sort=False):
        text += group.to_csv(header=False, index=False) + ",Average,1,2,3,4\n,St. Dev.,1,1,1,1\n"
    x, notes = with_notes(file(text))
    np.testing.assert_array_equal(x, assays())
    assert "8 numbers within the table, on lines 5 to 6" in notes


def test_a_mean_with_its_spread_and_count_under_each_group(file):
    text = "Hours,WT,,,KO,,\n,Mean,SD,N,Mean,SD,N\n"
    text += "0,5.5,0.8,3,8.5,1.3,3\n1,2.7,1.2,3,2.1,1.9,3\n4,9.1,0.9,3,5.6,1.4,3\n"
    x, notes = with_notes(file(text))
    assert (x.dims[0], x.values.tolist()) == ("Hours", [[5.5, 8.5], [2.7, 2.1], [9.1, 5.6]])
    assert "N in column 4 (3 numbers)" in notes


def test_a_block_for_each_well_offers_its_reads_or_their_mean(file):
    rng = np.random.default_rng(0)
    reads = rng.uniform(0, 2, (3, 2, 4)).round(3)
    text = ""
    for well, own in zip(["A1", "A2", "A3"], reads, strict=True):
        rows = {well: [1, 2, 3, 4], "Time [s]": [0, 600, 1200, 1800]}
        rows |= {"Temp.": rng.normal(37, 0.2, 4).round(1), "Mean": own.mean(axis=0)}
        rows |= {"StDev": own.std(axis=0, ddof=1), "left": own[0], "right": own[1]}
        text += pd.DataFrame(rows).T.to_csv(header=False, float_format="%.6g") + "\n"
    single, means, _ = offered(file(text), "'Mean' in table.csv")
    np.testing.assert_array_equal(single, reads)
    np.testing.assert_allclose(means, reads.mean(axis=1))
    assert (means.block.values[2], means.Time.values[1]) == ("A3", 600)


def test_nearly_equal_labels_can_be_merged(tmp_path):
    rng = np.random.default_rng(0)
    values = rng.uniform(0, 1, (3, 8)).round(3)
    scans = {}
    for name, scan in zip("abc", values, strict=True):
        wavelengths = np.arange(300, 308) + rng.normal(0, 0.01, 8).round(4)
        scans[f"{name}.csv"] = pd.DataFrame({"nm": wavelengths, "Abs": scan}).to_csv(index=False)
    path = as_folder({name: text.encode() for name, text in scans.items()}, tmp_path / "scans")
    merged, kept, by_position = offered(path, "labels of nm are nearly equal")
    np.testing.assert_array_equal(merged, values)
    np.testing.assert_array_equal(by_position, values)
    assert merged.nm.values.tolist() == list(range(300, 308))
    assert kept.shape == (3, 24)


def test_near_labels_within_one_scan_are_two(file):
    doses = [0, 0.1, 10, 10.1, 20, 20.1]
    lines = [f"m{m},{dose},{m + n / 7:.3f}\n" for m in range(3) for n, dose in enumerate(doses)]
    x = load_labelled(file("mouse,dose,value\n" + "".join(lines[:-1])))
    assert x.dose.values.tolist() == doses


def test_a_number_with_a_flag_can_keep_its_number(file):
    text = "land,2019,2020,2021\nAT,1.5,2.5,3.5 p\nBE,:,4.5*,5.5\nDE,6.5,7.5,8.5\n"
    kept, missing = offered(file(text), '"4.5\\*" among the values')
    np.testing.assert_array_equal(kept, [[1.5, 2.5, 3.5], [np.nan, 4.5, 5.5], [6.5, 7.5, 8.5]])
    assert int(missing.isnull().sum()) == 3


def test_a_column_of_signs_marks_values_below_the_limit(file):
    table = pd.read_csv(io.StringIO(MICE))
    table.insert(3, "sign", ["", "<", *[""] * 10])
    path = file(table.to_csv(index=False))
    with pytest.raises(InputError, match=r'Line 3 .* marked with "<"'):
        load_labelled(path)
    x = load_labelled(path, below_limit="half")
    assert (entry(x, "m1", 0, "kidney"), entry(x, "m1", 0, "liver")) == (0.505, 1)


@pytest.mark.parametrize("heading", ["#REF!", "n/a", "about 250"])
def test_a_faulty_number_among_the_headings_raises_a_question(file, heading):
    without, whole = offered(
        file(MATRIX.replace("250", heading)), "could be part of the tensor's values"
    )
    assert (without.shape, whole.shape) == ((3, 2), (3, 3))


def test_stacked_scans_with_a_lost_line_raise_a_question(file):
    lines = [f"{300 + 10 * n} {scan + n * n / 10}\n" for scan in range(3) for n in range(6)]
    scans, _ = offered(file("".join(lines[:-1]), "scans.txt"), "scans that differ in length")
    assert (scans.shape, entry(scans, 2, 330)) == ((3, 6), 1.9)


def test_annotations_before_a_family_of_samples_raise_a_question(file):
    counts = np.random.default_rng(0).integers(0, 3000, (5, 5))
    table = pd.DataFrame(counts, list("abcde"), ["Length", "s1", "s2", "s3", "s4"])
    samples, _ = offered(file(table.to_csv(index_label="gene")), "Length could be")
    np.testing.assert_array_equal(samples, counts[:, 1:])


def sheets_by_time():
    masses = np.random.default_rng(0).integers(10, 99, (3, 4, 3)) / 10
    sheets = {
        f"{hour} h": [
            ["Mouse", "Liver", "Lung", "Heart"],
            *([f"m{number}", *row] for number, row in enumerate(table.tolist())),
        ]
        for hour, table in enumerate(masses)
    }
    return sheets, masses.transpose(1, 0, 2)


@pytest.mark.parametrize("name", ["0 h", "1 h"])
def test_a_sheet_with_its_headings_in_capitals_stays_among_the_data(file, name):
    sheets, masses = sheets_by_time()
    sheets[name][0] = [heading.upper() for heading in sheets[name][0]]
    _, by_position = offered(file(workbook(sheets), "a.xlsx"), "differ")
    np.testing.assert_array_equal(by_position, masses)


@pytest.mark.parametrize("name", ["0 h", "1 h"])
@pytest.mark.parametrize("remarks", [["ok"] * 4, ["late", None, None, None], list("wxyz")])
def test_remarks_on_one_sheet_only_are_left_out_and_named(file, name, remarks):
    sheets, masses = sheets_by_time()
    for row, remark in zip(sheets[name], ["Remarks", *remarks], strict=True):
        row.append(remark)
    x, notes = with_notes(file(workbook(sheets), "a.xlsx"))
    np.testing.assert_array_equal(x, masses)
    assert "not used: Remarks" in notes


def test_a_hyphen_is_a_matter_of_spelling_only_after_a_letter(file):
    text = MICE.replace("kidney", "IL10").replace("m2,7,IL10", "m2,7,IL-10")
    merged, kept = offered(file(text), "could be two spellings of one label")
    assert (merged.shape, kept.shape) == ((3, 2, 2), (3, 2, 3))
    assert load_labelled(file(MICE.replace("kidney", "1-2").replace("liver", "12"))).size == 12


@pytest.mark.parametrize("n_other", [1, 3])
def test_two_units_typed_in_one_column_can_be_converted(file, n_other):
    table = pd.read_csv(io.StringIO(MICE))
    typed = [f"{mass:g} g" for mass in table["mass"]]
    typed[-n_other:] = [f"{1000 * mass:g} mg" for mass in table["mass"][-n_other:]]
    path = file(table.assign(mass=typed).to_csv(index=False))
    converted, kept = offered(path, "has values in mg")
    assert entry(converted, "m3", 7, "kidney") == pytest.approx(3.71)
    assert entry(kept, "m3", 7, "kidney") == 3710
    assert entry(converted, "m1", 7, "liver") == 1.7


def test_a_descriptor_of_units_follows_their_conversion(file):
    table = pd.read_csv(io.StringIO(MICE))
    table["unit"] = np.where(table["mouse"] == "m3", "mg", "g")
    converted, kept = offered(file(table.to_csv(index=False)), "has values in mg")
    assert converted["unit"].values.tolist() == ["g", "g", "g"]
    assert kept["unit"].values.tolist() == ["g", "g", "mg"]
