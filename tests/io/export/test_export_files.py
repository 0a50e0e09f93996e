import csv
import io
import shutil
import subprocess

import numpy as np
import pytest
from scipy.io import loadmat

from tnviz.io.export.arrays import mat_bytes
from tnviz.io.export.tables import csv_bytes

NAMES = ["plain", "héron 1", "猫/猫0.png", "😀 x"]
MAT = mat_bytes({"names": np.array(NAMES), "counts": np.array([1, 3])}, {})


def cells(value):
    text = csv_bytes([{"name": value}], {"seed": 3}).decode("utf-8-sig")
    return next(csv.DictReader(io.StringIO(text, newline="")))


@pytest.mark.parametrize(
    "name",
    [
        "=1+1",
        "+a",
        "-a",
        "@a",
        " =a",
        "\t1",
        "'a",
        "007",
        "1e5",
        "1/2",
        "3-4",
        "1.10",
        "MARCH1",
        "true",
        "#N/A",
    ],
)
def test_a_spreadsheet_is_kept_from_reading_a_name_as_anything_else(name):
    assert cells(name)["name"] == f"'{name}"


@pytest.mark.parametrize("name", ["s1/1", "12", "-1", "猫", 'a,"b"', "mare", "#3", "1.png", -0.5])
def test_other_cells_are_left_alone(name):
    assert cells(name) == {"name": str(name), "seed": "3"}


def test_a_name_that_repeats_a_month_is_left_alone():
    name = "mar" * 60 + "1_"  # a backtracking pattern would never finish it
    assert cells(name)["name"] == name


def test_a_mat_holds_doubles_and_no_utf8_that_octave_would_cut_short():
    saved = loadmat(io.BytesIO(MAT))
    assert [cell.item() for cell in saved["names"][:, 0]] == NAMES
    assert saved["counts"].dtype == float
    assert not any(name.encode() in MAT for name in NAMES[1:])


@pytest.mark.skipif(not shutil.which("octave-cli"), reason="needs Octave")
def test_octave_reads_whole_names(tmp_path):
    (tmp_path / "a.mat").write_bytes(MAT)
    script = "load a.mat; printf('%s|', names{:}); printf('%g|', counts / sum(counts))"
    printed = subprocess.check_output(["octave-cli", "-q", "--eval", script], cwd=tmp_path)
    assert printed.decode().split("|") == [*NAMES, "0.25", "0.75", ""]
