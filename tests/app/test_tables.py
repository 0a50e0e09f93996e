"""The screen on which a table is read. tests/browser clicks on its grid."""

import io
import json

import numpy as np
import pytest

import tnviz
from tests.app.visiting import click, markup, prose, upload, visit
from tnviz.app.saving.download_files import npz_file
from tnviz.app.widgets.uploads.upload import DRAFT
from tnviz.plot.tables import Pick

ODD = "![i](u)*_a_*"


def wide(last="8.5"):
    rows = [f"subject,{ODD},a_x,a_y,b_x,b_y", "s1,u,1.5,2,3,4", "s2,v,5,6.5,7,1"]
    return "\n".join([*rows, f"s3,u,2,9,4.5,{last}"]).encode()


def uploaded(files):
    return upload(visit("analyse", tensor="own", view="look"), files)


def table_of(page):
    return page.session_state["kept uploads"].items[DRAFT].table


def pick(page, kind, at):
    table_of(page).picked = Pick(kind, at)
    return page.run()


def use_button(page):
    return next(each for each in page.button if each.label == "Use this tensor")


def choose(page, key, text):
    box = page.selectbox(key=key)
    return box.set_value(box.options.index(text)).run()


def test_the_script_and_the_saved_arrays_carry_the_corrected_layout(
    offered, drawn, tmp_path, monkeypatch
):
    page = pick(uploaded({"a.csv": wide()}), "row", 0)
    assert "**3 × 2 × 2**" in prose(choose(page, "split", "Split at _"))
    page.text_input[2].set_value("isotype").run()
    page.button(key="reverse-subject").click().run()
    choose(page, "samples", "isotype")
    click(page, "Use this tensor")

    (tmp_path / "a.csv").write_bytes(wide())
    monkeypatch.chdir(tmp_path)
    exec(script := offered[-1].script().text(), variables := {})
    assert "'split': '_'" in script
    assert variables["x"].dims[0] == "isotype"
    assert variables["x"].values[1].tolist() == [[9, 8.5], [6.5, 1], [2, 4]]
    saved = np.load(io.BytesIO(npz_file(offered[-1])))
    layout = json.loads(str(saved["settings"]))["layout"]
    np.testing.assert_array_equal(tnviz.load_labelled("a.csv", layout=layout), saved["X"])

    assert "**2 × 3 × 2**" in prose(click(page, "Read it another way"))
    assert page.text_input[0].value == "isotype"
    assert "**3 × 4**" in prose(click(page, "Start again"))
    assert "**2 × 3 × 2**" in prose(click(page, "Undo"))


def test_headings_with_two_parts_are_split_by_one_button(offered):
    page = uploaded({"a.csv": wide()})
    assert "**3 × 4**" in prose(page)
    split = next(each for each in page.button if each.label.startswith("Split the headings"))
    page = split.click().run()
    assert not any(each.label.startswith("Split the headings") for each in page.button)
    click(page, "Use this tensor")
    assert offered[-1].arrays()["X"][1].tolist() == [[5, 6.5], [7, 1]]


def test_an_open_question_must_be_answered(offered):
    page = uploaded({"a.csv": wide("<3")})
    assert use_button(page).disabled
    assert "half of that limit" in page.text[3].value
    click(click(page, "Reading 3"), "Use this tensor")
    assert offered[-1].arrays()["X"][2, 3] == 1.5


def test_a_correction_answers_no_open_question():
    page = choose(pick(uploaded({"a.csv": wide("<3")}), "row", 0), "split", "Split at _")
    assert "Use this tensor" not in [each.label for each in page.button]
    assert "**3 × 2 × 2**" in prose(
        click(page, "Cells below the detection limit are read as zero.")
    )
    assert use_button(click(click(page, "Undo"), "Undo")).disabled


def test_a_saved_layout_reads_the_next_export_and_asks_what_is_new(offered):
    page = choose(pick(uploaded({"a.csv": wide()}), "row", 0), "split", "Split at _")
    saved = table_of(page).layout.to_json().encode()
    page = uploaded({"layout.json": saved, "b.csv": wide("<3")})
    click(click(page, "Cells below the detection limit are read as zero."), "Use this tensor")
    assert offered[-1].arrays()["X"][2].tolist() == [[2, 9], [4.5, 0]]

    page = uploaded({"b.csv": wide()})
    page.file_uploader[0].set_value(("mine.json", saved, "")).run()
    assert "**3 × 2 × 2**" in prose(page)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"layout.json": b'{"format": 1}'}, "together with the tables"),
        ({"layout.json": b'{"format": 2}', "a.csv": wide()}, "Upgrade tnviz"),
        (
            {"about.json": b"[]", "a.csv": wide()},
            "Skipped these files, which are not tables: about.json",
        ),
    ],
)
def test_json_that_cannot_serve_is_named(files, cause):
    assert cause in prose(uploaded(files))


def test_a_layout_without_a_tensor_keeps_its_grid_and_can_be_undone():
    page = pick(uploaded({"a.csv": wide()}), "column", 1)
    for text in (each.value for each in page.markdown):
        assert ODD not in "".join(text.split("`")[::2])
    choose(page, "separator", "Semicolon")
    assert "That did not work" in prose(page)
    assert "s1,u,1.5,2,3,4" in markup(page)
    assert "**3 × 4**" in prose(click(page, "Undo"))


def test_a_file_is_shown_and_left_out():
    scans = {f"{n}.csv": f"nm,250,260\n300,{n}.25,2\n310,3,4\n320,5,1".encode() for n in (1, 2, 3)}
    page = choose(uploaded(scans), "table-shown", "2.csv")
    assert "2.25" in markup(page)
    page.segmented_control(key="table-role").set_value("ignored").run()
    assert "**2 × 3 × 2**" in prose(page)
    assert "2.csv (left out)" in page.selectbox(key="table-shown").options
