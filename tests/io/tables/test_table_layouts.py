"""Each kind of export gives its tensor or a question, and a layout reads the next file too."""

import io
import json
import warnings
import zipfile
from dataclasses import replace

import numpy as np
import openpyxl
import pandas as pd
import pytest

from tests.support import as_folder, npz
from tnviz import InputError, Layout, load_labelled, table_layouts
from tnviz.io.tables.labels import ordered_labels

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
MICE = "mouse,day,organ,mass\n" + "".join(
    f"m{m},{day},{organ},{m + day / 10 + at / 100:g}\n"
    for m in (1, 2, 3)
    for day in (0, 7)
    for at, organ in enumerate(("liver", "kidney"))
)
MATRIX = "nm,250,260,270\n300,1.5,11.5,21.5\n310,2.5,12.5,22.5\n320,3.5,13.5,23.5\n"


@pytest.fixture
def file(tmp_path):
    def file(content, name="table.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return file


def with_notes(path, **options):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        x = load_labelled(path, **options)
    assert {each.category for each in caught} <= {UserWarning}
    return x, " ".join(str(each.message) for each in caught)


def entry(x, *labels):
    """The value with these labels, whatever the modes' order."""
    for label in labels:
        dim = next(dim for dim in x.dims if label in x[dim].values.tolist())
        x = x.sel({dim: label})
    return x.item()


def workbook(sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


EXPORTS = {
    "01-wells-wide.csv": ((4, 16), (0, "E1"), 0.13),
    "01-stages-long.csv": ((3, 3, 2), ("E12", "gb", "tail"), 6.75),
    "02-rownames.csv": ((4, 3, 2), ("m4", 14, "liver"), 8.55),
    "02-obs.csv": ((4, 3, 2), ("m1", 0, "kidney"), 2.5),
    "02-rownames-value-first.csv": ((5, 8), (1, 1), 14),
    "03-photo-number.csv": ((6, 3, 2), ("p2", 7, "area"), 2.27),
    "04-kinetic-temperature.txt": ((5, 6), ("0:10:00", "A2"), 0.16),
    "04-kinetic-rows.xlsx": ((6, 4), ("B1", 1200), 0.23),
    "05-paired": ((2, 4, 3), ("river", 310, 270), 122.5),
    "06-named-then-numbered.csv": ((4, 3), (300, "pond_EX_260.00"), 31.5),
    "07-stacked-scans.txt": ((3, 4), (2, 310), 12.5),
    "08-plate-blocks.csv": ((3, 3, 4), (10, "B", 3), 1.22),
    "09-shift-jis.txt": ((4, 3), (310, 260), 12.5),
    "10-value-first.csv": ((5, 8), (0, 2), 15),
    "13-h-labels.csv": ((3, 3, 2), ("a", "2 H", "il2"), 1.8),
    "15-scans-with-absorbance": ((2, 4, 3), ("b_PEM", 310, 270), 122.5),
    "19-two-heading-rows.xlsx": ((4, 2, 3), ("m1", "day 7", "IL6"), 2.11),
    "20-summary-rows.csv": ((4, 3), ("s4", "Ca"), 2.9),
    "21-formulas-and-errors.xlsx": ((3, 3), ("s1", "b"), 2.5),
    "22-units-in-labels.csv": ((3, 4), ("left", 1000), 20.5),
    "23-response-time.csv": ((4, 3, 3), ("p1", 2, "Accuracy"), 0.71),
    "24-hang.txt": ((4, 20), (300, 240), 0.637),
    "26-formatted-last-row.xlsx": ((20, 11), (300, 245), 0.895),
}
OFFERED = {
    "08-bead-blocks.csv": ((3, 2), ("u1", "cytA"), 100.5),
    "17-no-headings.txt": ((20, 10), (1, 1), 10),
    "18-below-detection.csv": ((2, 3, 3), ("north", 2, "Pb"), 0.12),
}


@pytest.mark.parametrize("name", EXPORTS | OFFERED)
def test_each_kind_of_export_gives_its_tensor_or_offers_it_first(real_files, name):
    path = real_files.parent / "layouts" / name
    shape, labels, value = (EXPORTS | OFFERED)[name]
    if name in OFFERED:
        with pytest.raises(InputError, match=r"layout=|below_limit="):
            load_labelled(path)
    x = load_labelled(path, layout=table_layouts(path)[0] if name in OFFERED else None)
    assert (sorted(x.shape), entry(x, *labels)) == (sorted(shape), value)


@pytest.mark.parametrize(
    "name",
    [
        *("bio_meta.xlsx", "ce.csv", "cv.csv", "dech.csv", "oneblank.csv", "per_time.xlsx"),
        *("sidecomment.xlsx", "time_first.csv", "units.csv", "weight_by_time.csv"),
    ],
)
def test_every_form_of_the_study_gives_its_tensor(real_files, name):
    folder = real_files.parent / "study"
    table = pd.read_csv(folder / "bio.csv")
    x = load_labelled(folder / name)
    np.testing.assert_array_equal(x, table.iloc[:, -1].to_numpy().reshape(16, 5, 7))
    assert x.Group.values.tolist() == table.Group[::35].tolist()


def test_what_is_left_out_is_named_by_place_and_count(file):
    table = pd.read_csv(io.StringIO(MICE)).assign(CV=np.linspace(1, 9, 12))
    text = f"Gain,50\n\n{table.to_csv(index_label='line')}Total,,,,99,\n"
    x, notes = with_notes(file(text))
    assert x.shape == (3, 2, 2)
    assert "not used: line (12 numbers) and CV (12 numbers)" in notes
    assert "1 number above the table, on line 1" in notes
    assert "from line 16 (Total), with 1 number" in notes


def test_a_saved_layout_reads_next_weeks_export(file, tmp_path):
    table = pd.read_csv(io.StringIO(MICE))
    table_layouts(file("Week 1\n\n" + MICE))[0].save(saved := tmp_path / "layout.json")
    assert json.loads(saved.read_text())["format"] == 1
    later = pd.concat([table, table.assign(day=table.day + 14)]).iloc[:, ::-1]
    x = load_labelled(file("Week 2\nBy,us\n\n" + later.to_csv(index=False)), layout=saved)
    assert (x.sizes["day"], entry(x, "m2", 21, "kidney")) == (4, 2.71)
    with pytest.raises(InputError, match="needs a column 'organ'"):
        load_labelled(file(MICE.replace("organ", "tissue")), layout=saved)


@pytest.mark.parametrize(
    ("layout", "message"),
    [
        ({"format": 2}, "has format 2.*Upgrade"),
        ({"colums": []}, "has no 'colums'"),
        ({"columns": [{"at": 0, "role": "mode"}]}, "role"),
        ({"columns": [{"where": 0}]}, "damaged"),
        ({"first_row": "3"}, "first_row cannot be"),
        ({"first_row": 500}, "too few rows"),
        (3, "must be one item of"),
        ("nowhere.json", "cannot be read"),
    ],
)
def test_a_bad_layout_gets_a_sentence(file, layout, message):
    with pytest.raises(InputError, match=message):
        load_labelled(file(MICE), layout=layout)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("310,2.5,,12.5,22.5", "Line 3 of table.csv has 5 cells, but the table has 4"),
        ("310,12.5,22.5", "Line 3 of table.csv has 3 cells, but the table has 4"),
        ('310,"2.5,12.5,22.5', "Line 3 of table.csv opens a quote"),
    ],
)
def test_a_faulty_line_is_named_as_the_faulty_line(file, line, message):
    with pytest.raises(InputError, match=message):
        load_labelled(file(MATRIX.replace("310,2.5,12.5,22.5", line) + "330,4,5,1\n"))


def test_an_empty_heading_is_named(file):
    with pytest.raises(InputError, match="heading at line 1, column 3"):
        load_labelled(file(MATRIX.replace("260", "")))


@pytest.mark.parametrize(("choice", "value"), [("missing", np.nan), ("zero", 0), ("half", 0.025)])
def test_cells_below_a_detection_limit_become_what_the_user_chooses(file, choice, value):
    path = file(MATRIX.replace(",2.5", ",<0.05").replace("13.5", "<LOD"))
    with pytest.raises(InputError, match="2 cells below a detection limit"):
        load_labelled(path)
    x, notes = with_notes(path, below_limit=choice)
    np.testing.assert_equal(
        [x.values[1, 0], x.values[2, 1]], [value, 0 if choice == "zero" else np.nan]
    )
    assert "<0.05 at line 3, column 2" in notes


def test_points_that_could_group_thousands_are_asked_about(file):
    path = file("id;a;b\nx;30;1.560\ny;2.400;815\nz;77;3.658\n")
    with pytest.raises(InputError, match=r"could be 2400 or 2\.4"):
        load_labelled(path)
    assert load_labelled(path, layout=table_layouts(path)[0])[0].values.tolist() == [30, 1560]


def test_values_may_have_one_unit_but_not_two(file):
    text = MICE.replace("\n", " mg\n").replace("mass mg", "mass")
    assert load_labelled(file(text)).identical(load_labelled(file(MICE)))
    with pytest.raises(InputError, match='Line 2 .* "1 kg"'):  # noqa: RUF043
        load_labelled(file(text.replace("1 mg", "1 kg", 1)))


def test_headings_are_split_on_request(file):
    path = file("id,spike_IgG,spike_IgA,core_IgG,core_IgA\na,1.5,2,3,4\nb,5,6.5,7,8\nc,9,1,2.5,3\n")
    assert load_labelled(path).shape == (3, 4)
    for x in (load_labelled(path, split="_"), load_labelled(path, layout=table_layouts(path)[1])):
        assert (x.shape, entry(x, "b", "core", "IgA")) == ((3, 2, 2), 8)


def test_replicates_are_numbered_or_averaged_as_asked(file):
    path = file(MICE + MICE.partition("\n")[2].replace(",1.", ",9."))
    assert [load_labelled(path, layout=each).ndim for each in table_layouts(path)[:2]] == [4, 3]
    assert entry(load_labelled(path, duplicates="number"), "m1", 2, 7, "liver") == 9.7


@pytest.mark.parametrize(
    "labels",
    [
        ["0h", "0.25h", "0.5h", "1h", "1.5h"],
        ["500 Hz", "2 kHz", "10 kHz"],
        ["0", "100 nM", "1 µM", "0.5 mM"],
        ["day -7", "day -1", "day 0", "day 2.5", "day 14"],
        ["9:00", "10:30", "23:00"],
        ["A2", "A10", "B1", "E1"],
        ["IL-2", "IL-6", "IL-10"],
        ["after 30 min", "after 2 h", "after 1 d"],
    ],
)
def test_labels_take_their_natural_order(labels):
    assert ordered_labels(labels[::-1]).positions.tolist() == list(range(len(labels)))[::-1]


@pytest.mark.parametrize("labels", [["low", "medium", "high"], ["02/01/2024", "01/02/2024"]])
def test_labels_with_no_known_order_keep_the_files(labels):
    assert ordered_labels(labels).labels.tolist() == labels


def test_a_layout_chooses_the_samples_and_the_order_of_labels(file):
    path = file(MICE.replace("mouse", "sample"))
    layout = replace(table_layouts(path)[0], samples="organ", label_orders=(("day", ("7",)),))
    x = load_labelled(path, layout=layout)
    assert (x.dims[0], x.day.values.tolist(), entry(x, "m3", 7, "liver")) == ("organ", [7, 0], 3.7)
    assert x.organ.attrs["holds_samples"]


def test_files_are_aligned_by_label_and_joined_only_on_request(tmp_path):
    files = {
        "a.csv": b"id,u,v\nx,1.5,2\ny,3,4\nz,5,6\n",
        "b.csv": b"id,v,u\nz,12,11\nx,8,7.5\ny,10,9\n",
    }
    assert load_labelled(as_folder(files, tmp_path))[1].values.tolist() == [
        [7.5, 8],
        [9, 10],
        [11, 12],
    ]
    as_folder({"c.csv": b"id,u,v\nx,1,2\ny,3,4\n"}, tmp_path)
    with pytest.raises(InputError, match="lacks z"):
        load_labelled(tmp_path)
    assert load_labelled(tmp_path, layout=table_layouts(tmp_path)[0]).isnull().sum() == 2


def test_descriptors_are_joined_by_label_from_a_file_a_sheet_or_an_array(file):
    rows = [["mouse", "age"], ["m3", 30], ["m1", 10], ["m9", 90]]
    data = [line.split(",") for line in MICE.splitlines()]
    book = file(workbook({"data": data, "mice": rows}), "book.xlsx")
    sources = [
        (file(MICE), file("mouse,age\nm3,30\nm1,10\nm9,90\n", "mice.csv")),
        (book, "mice"),
        (book, None),
        (file(MICE), file(npz(mouse=["m3", "m1", "m9"], age=[30, 10, 90]), "mice.npz")),
        (file(MICE), pd.Series({"m3": 30, "m1": 10, "m9": 90}, name="age")),
    ]
    for path, describe in sources:
        x, notes = with_notes(path, describe=describe)
        np.testing.assert_equal(x.age.values, [10, np.nan, 30])
        assert "no row for m2" in notes
        assert "for m9" in notes
    with pytest.raises(InputError, match="holds the labels of a mode"):
        load_labelled(file(MICE), describe=pd.Series({"x": 1, "y": 2}))


def test_an_error_and_a_formula_without_a_result_are_named(file):
    rows = [["id", "a", "b"], ["x", 1.5, "=B2*2"], ["y", "#DIV/0!", 4], ["z", 5, 6.5]]
    x, notes = with_notes(file(workbook({"data": rows}), "book.xlsx"))
    np.testing.assert_equal(x.values, [[1.5, np.nan], [np.nan, 4], [5, 6.5]])
    assert "never computed at cell C2; #DIV/0! at cell B3" in notes


def test_a_far_cell_is_refused_by_name_and_a_far_format_is_harmless(file):
    book = openpyxl.load_workbook(
        io.BytesIO(workbook({"a": [e.split(",") for e in MATRIX.split()]}))
    )
    book.active["L1048576"].fill = openpyxl.styles.PatternFill("solid", "FFFF00")
    book.save(path := file(b"", "book.xlsx"))
    assert load_labelled(path).shape == (3, 3)
    book.active["WQK60004"] = "x"
    book.save(path)
    with pytest.raises(InputError, match="reach WQK60004"):
        load_labelled(path)


def ods(rows, after=""):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    body = "".join(
        f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>" for row in rows
    )
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:spreadsheet><table:table table:name="a">{body}{after}'
            "</table:table></office:spreadsheet>",
        )
    return content.getvalue()


def test_ods_and_parquet_give_what_the_text_gives(file):
    rows, expected = [line.split(",") for line in MICE.split()], load_labelled(file(MICE))
    assert load_labelled(file(ods(rows), "a.ods")).identical(expected)
    table = pd.read_csv(io.StringIO(MICE)).set_index("mouse")
    assert load_labelled(file(table.to_parquet(), "a.parquet")).identical(expected)
    far = (
        '<table:table-row table:number-rows-repeated="900000"><table:table-cell '
        'table:number-columns-repeated="900" office:value-type="float" office:value="1"/>'
        "</table:table-row>"
    )
    with pytest.raises(InputError, match="past the limit"):
        load_labelled(file(ods(rows, far), "a.ods"))


def test_a_layout_by_hand_guesses_nothing(file):
    x = load_labelled(file(MATRIX), layout=Layout(first_row=1))
    assert x.values[0].tolist() == [300, 1.5, 11.5, 21.5]


@pytest.mark.parametrize("typed", ["KIDNEY", "kidney.", "\uff4bidney"])
def test_two_spellings_of_a_label_raise_a_question(file, typed):
    path = file(MICE.replace("m2,7,kidney", f"m2,7,{typed}"))
    with pytest.raises(InputError, match="could be one label of organ, or two"):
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


def test_a_row_that_lies_in_no_block_raises_a_question(file):
    block = "Time {} min\n,1,2,3\nA,1.5,2.5,3.5\nB,4.5,5.5,6.5\n{}C,7.5,8.5,9.5\n\n"
    path = file(block.format(0, "") + block.format(10, "\n") + block.format(20, ""))
    with pytest.raises(InputError, match="line 12 lie in none of its blocks"):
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
    x = first_answer(file(mixed), "in ug/L, but others like them are in mg/L")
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
    assert first_answer(path, "Elution could be among the values").shape == (4, 2, 3)


def test_columns_before_a_family_of_headings_raise_a_question(file):
    numbers = np.random.default_rng(0).uniform(1, 500, (6, 5)).round(2)
    table = pd.DataFrame(numbers, list("uvwxyz"), ["m/z", *(f"{s} area" for s in "ABCD")])
    x = first_answer(file(table.to_csv(index_label="peak")), "m/z could be among the values")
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
    x = first_answer(file("Well,Sample,Target,Ct,Ct Mean\n" + "".join(rows)), "could be repeats")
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
