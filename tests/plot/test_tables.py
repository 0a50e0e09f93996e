import numpy as np
import pytest

import tnviz
from tnviz._support.errors import InputError
from tnviz.plot.spec.kinds import Sheet

ODD = "<b>a$_$b"
LAYOUT = {
    "first_row": 1,
    "heading_row": 0,
    "rows": [{"at": 0, "role": "labels", "name": "marker"}],
    "columns": [
        {"at": 0, "role": "labels", "name": "id"},
        {"at": 1, "role": "descriptor", "name": "group", "of": "id"},
        {"at": 2, "role": "ignored"},
    ],
}


@pytest.fixture
def path(tmp_path):
    (tmp_path / "a.csv").write_text(f"id,group,n,p,q\n{ODD},a,1,1.5,2\ns2,b,2,3,4.5\n")
    return tmp_path / "a.csv"


def test_each_role_has_its_own_colour_and_its_own_lettering(path):
    cells = next(tnviz.plot.table(path, LAYOUT).find(Sheet)).cells[2]
    assert [cell.text for cell in cells] == ["s2", "b", "2", "3", "4.5"]
    assert [cell.lettering for cell in cells] == ["bold", "italic", "struck", "plain", "plain"]
    assert len({cell.colour for cell in cells}) == 4


def test_it_is_saved_in_every_format_with_its_cells_as_text(path):
    figure = tnviz.plot.table(path, LAYOUT)
    for ending in ("html", "svg"):
        text = figure.to_bytes(ending).decode()
        assert "&lt;b&gt;a$_$b" in text
        assert "Left out" in text
    assert figure.to_bytes("png").startswith(b"\x89PNG")
    assert figure.to_bytes("pdf").startswith(b"%PDF")


def test_a_large_table_shows_its_corners(tmp_path):
    np.savetxt(tmp_path / "a.csv", np.arange(60_000).reshape(2000, 30), "%d", ",")
    sheet = next(tnviz.plot.table(tmp_path / "a.csv", {}).find(Sheet))
    assert [cell.text for cell in sheet.row_headings][-4:] == ["12", "⋮", "1999", "2000"]
    assert [cell.text for cell in sheet.column_headings] == [*"ABCD…", "AC", "AD"]
    assert (sheet.cells[0][0].text, sheet.cells[-1][-1].text) == ("0", "59999")


def test_an_array_has_no_table(tmp_path):
    np.save(tmp_path / "a.npy", np.ones((2, 3)))
    with pytest.raises(InputError, match="must hold tables"):
        tnviz.plot.table(tmp_path / "a.npy")
