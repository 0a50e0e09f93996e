import csv
import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import tnviz

VARIABLES = json.loads((Path(__file__).parent / "files/variables.json").read_text("utf-8"))


@pytest.mark.parametrize("link", VARIABLES)
def test_a_view_saves_every_variable_that_it_saved(link, saved_at):
    assert set(VARIABLES[link].split()) <= set(saved_at(link))


@pytest.mark.parametrize("suffix", ["npz", "mat"])
def test_saved_images_open_whole(released, suffix):
    data = tnviz.load_dataset(released / f"images.{suffix}")
    expected = np.add.outer(10 * np.arange(8), np.arange(90).reshape(6, 5, 3))
    assert np.allclose(255 * data.images, expected)
    assert (data.class_names, data.labels.tolist()) == (("cat", "héron"), [0] * 4 + [1] * 4)
    assert data.groups.tolist() == [0, 0, 1, 1, 2, 2, 3, 3]
    assert data.image_names[3:5] == ("cat/b/1.png", "héron/a/0.png")


@pytest.mark.parametrize("suffix", ["npz", "mat"])
def test_a_saved_labelled_tensor_opens_whole(released, suffix):
    x = tnviz.load_labelled(released / f"analyse.{suffix}")
    expected = np.einsum("i,j,k->ijk", [1.0, 4, 2, 3], [1, 2, 3], [2, 3])
    expected[1, 2, 1] = np.nan
    assert np.array_equal(x, expected, equal_nan=True)
    assert x.dims == ("mouse", "time", "marker")
    assert x.mouse.values.tolist() == ["007", "héron", "m2", "m3"]
    assert x.group.values.tolist() == ["control", "treated", "control", "treated"]
    assert x.weight.values.tolist() == [20.5, 23.5, 21.5, 22.5]
    assert (x.time.values.tolist(), x.time.units) == ([0, 0.5, 2], "h")
    assert x.marker.values.tolist() == ["IL6", "TNF"]


def test_the_workbook_keeps_its_sheets_columns_and_scores(released, workbook_at):
    then = pd.read_excel(released / "analyse.xlsx", sheet_name=None, index_col=0)
    saved = workbook_at(released / "study.csv", "cpd-rank=1")
    now = pd.read_excel(saved, sheet_name=None, index_col=0)
    for name, sheet in then.items():
        assert set(sheet.columns) <= set(now[name].columns)
    for name in ("Scores", "time", "marker"):
        terms = now[name].loc[then[name].index, "term 1"]
        assert np.allclose(terms, then[name]["term 1"], rtol=1e-4)
    assert set(then["About"].index) <= set(now["About"].index)


def test_a_given_copy_of_eth80_opens_from_the_cache_after_it_has_moved(released, tmp_path):
    shutil.copytree(released / "cache", tmp_path / "cache")
    data = tnviz.load_eth80()
    assert data.image_names == tuple(f"{c}{n}-000-000" for c in ("apple", "car") for n in (2, 4))
    assert np.allclose(255 * data.images[-1], (220, 50, 0))


def test_an_export_replaces_the_files_of_the_released_export(released, tmp_path, export_site):
    site = shutil.copytree(released / "site", tmp_path / "site")
    export_site(site, {"end.html": "new"})
    assert (site / "end.html").read_text() == "new"
    assert not (site / "logo.svg").exists()


def test_a_students_stored_progress_hands_in_the_same_answers(released, answers_handed_in):
    storage = json.loads((released / "progress.json").read_text("utf-8"))
    with (released / "answers.csv").open(encoding="utf-8-sig", newline="") as file:
        then = list(csv.DictReader(file))
    now = answers_handed_in(storage, "colours,diagrams")
    for old, new in zip(then, now, strict=True):
        del old["format"]
        assert old.items() <= new.items()
