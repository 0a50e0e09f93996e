"""Tables as people save them. Each form holds the same 3 × 4 × 3 tensor."""

import io
import tracemalloc
import zipfile

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from scipy.io import savemat

from tnviz import InputError, load_labelled, load_tensor

SAMPLES, DAYS = ["mix1", "mix2", "mix10"], ["mon", "mon", "tue"]
EMISSION, EXCITATION = [95, 100, 250.5, 1000], [90, 100, 110]
VALUES = np.random.default_rng(0).integers(-500, 90000, (3, 4, 3)) / 100
DIMS = ("sample", "emission", "excitation")
X = xr.DataArray(VALUES, dict(zip(DIMS, (SAMPLES, EMISSION, EXCITATION), strict=True)), DIMS)
LONG = X.assign_coords(day=("sample", DAYS)).to_dataframe("intensity").reset_index()
LONG = LONG[["sample", "day", "emission", "excitation", "intensity"]]
WIDE = LONG.pivot(index=["sample", "day", "emission"], columns="excitation")["intensity"]
WIDE = WIDE.reset_index().rename_axis(columns=None)
MATRIX = pd.DataFrame(VALUES[0], EMISSION, EXCITATION)
SETTINGS = "Report of 3 May, 10:15\nSlit:{0}5,0 nm\nScans:{0}3\n\n"


@pytest.fixture
def read(tmp_path):
    def write_and_read(content, name="table.csv", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return load_labelled(tmp_path / name, **options)

    return write_and_read


def assert_same(found, expected=X):
    np.testing.assert_allclose(found, expected)
    for ours, theirs in zip(found.dims, expected.dims, strict=True):
        assert found[ours].values.tolist() == expected[theirs].values.tolist()


def workbook(sheets, **options):
    file = io.BytesIO()
    with pd.ExcelWriter(file, engine="openpyxl") as writer:
        for name, table in sheets.items():
            table.to_excel(writer, sheet_name=name, **options)
    return file.getvalue()


@pytest.mark.parametrize(
    "name", ["long.csv", "wide.csv", "matrices.zip", "exported", "sheets.xlsx", "struct.mat"]
)
def test_the_six_forms_of_the_amino_acids_agree(real_files, measured, name):
    path = real_files.parent / "tables" / name
    x = load_labelled(path, modes=list(DIMS))
    expected = measured("claus")[:, ::10, ::10].round(2)
    assert_same(x, expected.assign_coords(sample=["mix1", "mix2", "mix3", "mix4", "mix10"]))
    assert (x.dims, x.sel(sample="mix2", emission=300, excitation=270)) == (DIMS, 833.81)
    assert np.array_equal(load_tensor(path), x)


@pytest.mark.parametrize("table", ["long", "wide", "matrix"])
@pytest.mark.parametrize(
    ("separator", "decimal"), [",.", ";,", ";.", "\t,", "\t.", " .", " ,", ",,"]
)
@pytest.mark.parametrize("above", ["", "My study\n\n", SETTINGS], ids=["bare", "title", "settings"])
def test_separators_decimal_marks_and_lines_above(read, table, separator, decimal, above):
    frame = {"long": LONG, "wide": WIDE, "matrix": MATRIX}[table].sample(frac=1, random_state=0)
    text = frame.to_csv(sep=separator, decimal=decimal, index=table == "matrix")
    text = text.replace('""', "", 1)
    assert_same(read(above.format(separator) + text), X[0] if table == "matrix" else X)


def with_second_line(text, line):
    return text.replace("\n", f"\n{line}\n", 1)


CSV = LONG.to_csv(index=False)
FORMS = {
    "a byte-order mark": CSV.encode("utf-8-sig"),
    "Excel's Unicode text": LONG.to_csv(sep="\t", index=False).encode("utf-16"),
    "an index": LONG.to_csv(),
    "an index with gaps": LONG.set_axis(3 * LONG.index + 5).to_csv(),
    "R's row names": LONG.set_axis(LONG.index + 1).to_csv(sep=" ", index_label=False),
    "an index beside a wide table": WIDE.to_csv(),
    "a named ID": LONG.set_axis([f"obs{n}" for n in LONG.index]).to_csv(index_label="obs"),
    "units below the names": with_second_line(CSV, ",,nm,nm,a.u."),
    "units in every column": with_second_line(CSV, "id,weekday,nm,Å,counts"),
    "units in a wide heading": with_second_line(WIDE.to_csv(index=False), ",,nm,au,au,au"),
    "the values first": LONG.iloc[:, [4, 1, 0, 2, 3]].to_csv(index=False),
    "empty lines and cells": ",,,,,\n" + CSV.replace("\n", ",,\n\n"),
    "spaces after commas": CSV.replace(",", ", "),
    "the heading again": CSV + CSV.partition("\n")[0],
    "headings with a unit": WIDE.rename(columns={n: f"{n} nm" for n in EXCITATION}).to_csv(),
    "a further column": LONG.assign(sd=np.linspace(0, 1, 36)).to_csv(index=False),
    "a remark below": CSV + "\nExported on 3 May\n",
}


@pytest.mark.filterwarnings("ignore:Columns that are not used", "ignore:Left out 1 line")
@pytest.mark.parametrize("form", FORMS)
def test_what_else_people_save(read, form):
    x = read(FORMS[form], "Table.TXT")
    assert_same(x)
    assert (x.dims[:2], x.day.values.tolist()) == (DIMS[:2], DAYS)


@pytest.mark.parametrize(
    "heading",
    [
        "Em/Ex,90,100,110",
        "0,90,100,110",
        ",Excitation\n,90,100,110\nEmission",
        "Wavelength,90,100,110\nnm,counts,counts,counts\nNormalised by,1.02,0.98,1.01",
        "Range,200,600\nWavelength,90,100,110",
    ],
)
def test_a_matrix_under_any_heading(read, heading):
    assert_same(read(f"{heading}\n{MATRIX.to_csv(header=False)}"), X[0])


@pytest.mark.parametrize("mark", ["", "NaN", "NA", "#N/A"])
def test_gaps_are_missing_even_at_the_ends_of_the_first_rows(read, mark):
    holed = X[0].where(X.emission > X.excitation)
    text = pd.DataFrame(holed.values, EMISSION, EXCITATION).to_csv(na_rep=mark)
    assert_same(read(text), holed)
    assert_same(
        read(LONG[3:].to_csv(index=False)), X.where((X["sample"] != "mix1") | (X.emission > 95))
    )


def test_text_in_both_directions_and_bare_numbers(read):
    counts = pd.DataFrame(
        [[1, 0, 2], [1, 5, 2], [0, 5, 2], [1, 5, 3]], list("abcd"), ["u", "v", "w"]
    )
    assert read(counts.to_csv()).to_pandas().values.tolist() == counts.values.tolist()
    assert_same(
        read(MATRIX.set_axis(list("abcd")).to_csv(index_label="id")),
        X[0].assign_coords(emission=list("abcd")),
    )
    numbered = MATRIX.set_axis([1, 2, 3, 4]).set_axis(list("uvw"), axis=1)
    np.testing.assert_array_equal(read(numbered.to_csv(index_label="id")), MATRIX)
    with pytest.warns(UserWarning, match="no labels"):
        np.testing.assert_array_equal(read(MATRIX.to_csv(header=False, index=False)), MATRIX)


@pytest.mark.parametrize(
    "labels",
    [
        ["001", "002", "010"],
        ["1.1", "1.10", "2"],
        ["NA", "None", "true"],
        ["1E1", "2E1", "3E1"],
        ["=1+1", "Müller", "µ <b>"],
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_labels_stay_as_typed(read, labels, encoding):
    table = LONG.replace(dict(zip(SAMPLES, labels, strict=True)))
    x = read(table.to_csv(index=False).encode(encoding))
    np.testing.assert_allclose(x.sel(sample=labels), VALUES)


def test_names_units_and_numeric_descriptors(read):
    table = LONG.rename(columns={"emission": "Emission (nm)"})
    table = table.assign(age=table["sample"].map({"mix1": 30, "mix2": 41.5}))
    x = read(table.to_csv(index=False))
    assert (x.Emission.units, x.age.values[:2].tolist()) == ("nm", [30, 41.5])
    turned = read(CSV, modes=["excitation", "emission", "sample"], value="intensity")
    assert_same(turned, X.T)


def test_a_workbook_as_a_long_table_or_a_sheet_for_each_sample(read):
    assert_same(read(workbook({"data": LONG}, startrow=2, startcol=1), "Book.XLSX"))
    sheets = {name: pd.DataFrame(VALUES[n], EMISSION, EXCITATION) for n, name in enumerate(SAMPLES)}
    content = workbook({"notes": pd.DataFrame(["Measured in May"]), **sheets})
    with pytest.warns(UserWarning, match="Skipped.*sheet notes"):
        assert_same(read(content, "book.xlsx"))
    assert_same(read(content, "book.xlsx", variable="mix2"), X[1])


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for path, table in files.items():
            archive.writestr(path, table.to_csv())
    return content.getvalue()


def test_folders_describe_samples_and_other_axes_are_named(read):
    files = {
        f"run/{d}/{s}.csv": X.sel(sample=s).to_pandas() for s, d in zip(SAMPLES, DAYS, strict=True)
    }
    x = read(zipped(files | {"__MACOSX/._mix1.csv": MATRIX}), "run.zip")
    assert_same(x)
    assert x.folder.values.tolist() == DAYS
    alike = read(zipped({"a/1.csv": MATRIX, "b/1.csv": MATRIX}), "run.zip")
    assert alike["sample"].values.tolist() == ["a/1", "b/1"]
    with pytest.raises(InputError, match=r"axes of run/odd.csv differ.* lacks 1000"):
        read(zipped(files | {"run/odd.csv": MATRIX.iloc[:3]}), "run.zip")


def test_a_repeated_combination_is_refused_by_name_or_averaged(read):
    text = CSV + "mix2,mon,100,110,1\n"
    with pytest.raises(
        InputError, match=r"sample mix2, emission 100, excitation 110 \(line 19 and 38"
    ):
        read(text)
    with pytest.warns(UserWarning, match="The repeated values were averaged"):
        assert read(text, duplicates="mean")[1, 1, 2] == (VALUES[1, 1, 2] + 1) / 2


def test_a_comma_before_three_digits_needs_a_choice_or_a_clue(read):
    text = "id;a;b\nx;1,234;2,500\ny;3,000;4,125\n"
    with pytest.raises(InputError, match=r"1,234 in table.csv could be 1.234 or 1234"):
        read(text)
    assert (read(text, decimal=",")[0, 0], read(text, decimal=".")[0, 0]) == (1.234, 1234)
    assert (read(text + "z;0,125;1\n")[0, 0], read(text + "z;1,000.5;1\n")[0, 0]) == (1.234, 1234)


def test_modes_that_multiply_past_the_limit_are_refused_before_any_allocation(read):
    table = pd.DataFrame(
        {
            mode: [f"{mode}{n % 1000}" for n in np.random.default_rng(ord(mode)).permutation(2000)]
            for mode in "abc"
        }
    )
    text = table.assign(value=1.5).to_csv(index=False)
    tracemalloc.start()
    with pytest.raises(InputError, match="1,000 × 1,000 × 1,000, past the limit"):
        read(text)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5e7


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (CSV.replace(",95.0,90,", ",95.0,90,<", 1), {}, 'Line 2 of table.csv has "<'),
        (CSV.replace("mix2,mon,100.0,90,", "mix2,mon,100.0,90,x"), {}, "Line 17 of"),
        (CSV[:-1] + " approx\n", {}, "Line 37 of"),
        (
            CSV.replace("mix2,mon,100.0,90", "mix2,mon,,90"),
            {},
            "Line 17 .* no label under 'emission'",
        ),
        (CSV, {"modes": ["sample", "emision"]}, "names 'emision', but table.csv has only"),
        (CSV, {"value": "signal"}, "value names 'signal'"),
        (CSV, {"modes": "sample"}, "must be a list"),
        ("x,y\n1,5\n2,7\n3,4\n", {}, "a tensor needs at least two"),
        ("Just\nwords\n", {}, "holds no table of numbers"),
        (b"\x00\x01\x02\xff" * 50, {}, "is not text"),
    ],
    ids=lambda each: each if isinstance(each, str) and len(each) < 50 else "",
)
def test_a_fault_is_named(read, content, options, message):
    with pytest.raises(InputError, match=message):
        read(content, **options)


def mat(**variables):
    file = io.BytesIO()
    savemat(file, variables)
    return file.getvalue()


def test_the_vectors_beside_an_array_label_it(real_files):
    claus, brod = (load_labelled(real_files / f"{name}.mat") for name in ("claus", "brod"))
    assert (claus.dims, claus.emission.units) == (DIMS, "nm")
    assert (claus.emission - claus.excitation).min() == -50
    assert claus["y 1.Column Trp in M"][0] == 2.67e-6
    assert (brod.attrib[3], brod.salt.dims) == ("Colour", ("sample",))


def test_two_vectors_that_could_fit_need_a_choice(read):
    content = mat(
        s={"data": VALUES, "names": np.array(SAMPLES, object), "em": EMISSION, "ex": EXCITATION}
    )
    with pytest.raises(InputError, match=r"mode 3: 's.ex' or 's.names' or None"):
        read(content, "s.mat")
    x = read(content, "s.mat", axes=["s.names", "s.em", "s.ex"])
    assert_same(x)
    assert x.dims == DIMS


# The numbers of its first row rise, as those of a heading do.
RISING = LONG.iloc[np.r_[1:36, 0]].to_csv(index=False)


@pytest.mark.parametrize(
    "text",
    [
        RISING.replace("-", "−"),
        with_second_line(RISING, ",,-,-,-"),
        RISING.replace("mon", "mo\u0301n").replace("o\u0301", "ó", 1),
    ],
    ids=["minus signs", "dashes for units", "accents in two forms"],
)
def test_typography_changes_nothing(read, text):
    assert_same(read(text))


@pytest.mark.parametrize(
    ("text", "note"),
    [
        (RISING + "Total,,9,9,9", "Left out 1 line below"),
        (RISING.replace("mon", "Mon", 1), "read 'Mon' as 'mon'"),
    ],
)
def test_a_total_is_no_sample_and_a_slip_in_a_descriptor_makes_no_mode(read, text, note):
    with pytest.warns(UserWarning, match=note):
        assert_same(read(text))


def test_a_first_row_without_its_value_is_no_heading(read):
    table = LONG.assign(intensity=LONG.intensity.mask(LONG.index == 0))
    expected = X.copy()
    expected[0, 0, 0] = np.nan
    assert_same(read(table.to_csv(index=False)), expected)


@pytest.mark.parametrize(
    "labels",
    [
        ["12/30/2023", "1/2/2024", "1/10/2024"],
        ["20/12/2023", "15/01/2024", "01/02/2024"],
        ["Jan", "Feb", "Mar"],
        ["30 min", "2 h", "24 h"],
    ],
)
def test_labels_of_time_stay_as_typed_and_sort_by_time(read, labels):
    table = LONG.assign(excitation=LONG.excitation.map(dict(zip(EXCITATION, labels, strict=True))))
    assert_same(read(table[::-1].to_csv(index=False)), X.assign_coords(excitation=labels))


def test_merged_labels_per_cent_signs_and_a_column_of_spreads(read):
    merged = workbook({"a": WIDE.set_index(["sample", "day", "emission"])})
    with pytest.warns(UserWarning, match="under 'sample' took the label above"):
        assert_same(read(merged, "a.xlsx"))
    table = LONG.assign(intensity=LONG.intensity.map("{}%".format), SD=np.arange(36) / 7)
    with pytest.warns(UserWarning, match="not used: SD"):
        assert_same(read(table.rename(columns={"intensity": "RFU"}).to_csv(index=False)))


def test_a_column_that_is_left_out_of_the_values_describes_the_samples(read):
    x = read("sample,Ca,K,age\na,0.1,0.2,20\nb,0.3,0.5,31\nc,0.7,0.4,44", value=["Ca", "K"])
    assert (x.shape, x.age.values.tolist()) == ((3, 2), [20, 31, 44])
