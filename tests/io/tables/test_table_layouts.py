"""Each kind of export gives its tensor or a question, and a layout reads the next file too."""

import io
import json
import zipfile
from dataclasses import replace

import numpy as np
import openpyxl
import pandas as pd
import pytest

from tests.io.tables.reading import MATRIX, MICE, entry, with_notes, workbook
from tests.support import as_folder, npz
from tnviz import InputError, Layout, load_labelled, table_layouts
from tnviz.io.tables.labels import ordered_labels

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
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
        ({"colums": []}, "has no field named 'colums'"),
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


def test_values_may_have_one_unit_and_a_second_raises_a_question(file):
    text = MICE.replace("\n", " mg\n").replace("mass mg", "mass")
    assert load_labelled(file(text)).identical(load_labelled(file(MICE)))
    with pytest.raises(
        InputError, match="has values in kg, but other values of the same kind are in mg"
    ):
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
        assert "no match in the data: m9" in notes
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


def test_durations_in_several_units_are_in_order():
    times = ["0 h", "0 h 30 min", "1 h", "1 h 15 min", "1d 2h"]
    assert ordered_labels(times[::-1]).labels.tolist() == times


def test_a_run_that_was_stopped_early(file):
    text = "Time,A1,A2,A3\n0:00:00,1,2,3.5\n0:10:00,4,5,6.5\n0:20:00,7,8,9.5\n"
    x = load_labelled(file(text + "0:00:00,,,\n" * 2))
    assert x.values.tolist() == [[1, 2, 3.5], [4, 5, 6.5], [7, 8, 9.5]]


def test_files_whose_logs_begin_with_their_own_names(tmp_path):
    files = {f"{name}.csv": f"{MATRIX}\n{name}_log\nGain 3\n".encode() for name in "abc"}
    x, notes = with_notes(as_folder(files, tmp_path / "scans"))
    assert (x.shape, entry(x, "c", 320, 270)) == ((3, 3, 3), 23.5)
    assert "c_log" in notes


def test_a_plates_map_is_no_plate(tmp_path):
    plate = ",1,2,3\nA,{0},{0},{0}\nB,{0},{0},{0}\nC,{0},{0},{0}\n"
    contents = {"0h": 0.5, "2h": 1.5, "map": "blank"}
    files = {f"{name}.csv": plate.format(cell).encode() for name, cell in contents.items()}
    x, notes = with_notes(as_folder(files, tmp_path / "plates"))
    assert x.values[:, 0, 0].tolist() == [0.5, 1.5]
    assert "map.csv" in notes


def test_blocks_whose_headings_name_their_quantity(file):
    block = "Time,T° {0},A1,A2,A3\n0:00,{1}.1,1,2,{1}\n0:10,{1}.2,3,4,5\n0:20,{1}.3,6,7,8\n\n"
    path = file(block.format("OD", 36) + block.format("GFP", 37))
    x = load_labelled(path, layout=table_layouts(path)[-1])
    assert (x.shape, entry(x, "T° GFP", "0:00", "A3")) == ((2, 3, 3), 37)


def test_a_merged_label_outlasts_the_row_that_holds_it(file):
    path = file("site,day,a,b\nnorth,0,1,2\n,1,3,4\n,2,5,6\nsouth,0,7,8\n,1,9,1\n,2,2,3\n")
    layout = replace(table_layouts(path)[0], skipped_rows=((None, "0"),))
    assert load_labelled(path, layout=layout).values.tolist() == [
        [[3, 4], [5, 6]],
        [[9, 1], [2, 3]],
    ]


def test_text_that_an_instrument_names_xls(file):
    x = load_labelled(file(MATRIX.replace(",", "\t").encode("utf-16"), "plate.xls"))
    assert entry(x, 310, 260) == 12.5


def test_parquet_with_two_levels_of_headings(file):
    table = pd.read_csv(io.StringIO(MICE)).pivot(index="mouse", columns=["organ", "day"])["mass"]
    x = load_labelled(file(table.rename(columns=str).to_parquet(), "mice.parquet"))
    assert (x.shape, entry(x, "m2", "kidney", 7)) == ((3, 2, 2), 2.71)
