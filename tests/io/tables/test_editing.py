"""What clicks make of a layout."""

import numpy as np
import pytest

from tnviz._support.errors import InputError
from tnviz.io.loading import LabelledReader
from tnviz.io.source import File, Source
from tnviz.io.tables import editing_files
from tnviz.io.tables.editing import Editor
from tnviz.io.tables.layout import DESCRIPTOR, IGNORED, LABELS, ROLES, VALUES, Layout
from tnviz.io.tables.layout_changes import with_label_order, with_mode_names
from tnviz.io.tables.reader import Tables
from tnviz.io.tables.readings import sensible_readings

LONG = "mouse,day,group,dose,weight\n" + "".join(
    f"m{mouse},{day},{'ab'[mouse % 2]},{day + 1},{10 * mouse + day}.5\n"
    for mouse in range(1, 5)
    for day in (0, 3, 7)
)
WIDE = "note\n,early,,late,\nid,a_x,a_y,b_x,b_y\ns1,1,2,3,4\ns2,5,6,7,8\ns3,9,8,7,6\nz9,1,1,2,1\n"
BLOCKS = "".join(
    f"{title}\nid,p,q\nu1,{n}.1,{n}.2\nu2,{n}.3,{n}.4\nu3,{n}.5,{n}.6\n\n"
    for n, title in enumerate(["Median", "Count"], 1)
)


class Clicking:
    """Some files, and a layout that is edited on the first of them."""

    def __init__(self, *texts, layout=None):
        files = (
            File(f"{name}.csv", text.encode()) for name, text in zip("abc", texts, strict=False)
        )
        self.tables = LabelledReader(Source(tuple(files))).tables
        self.grids = self.tables.grids()
        self.layout = layout or sensible_readings(self.tables).layouts[0]

    def edit(self, method, *arguments, on=0, **changes):
        editor = Editor.of(self.layout, self.grids[on], len(self.grids) > 1)
        self.layout = getattr(editor, method)(*arguments, **changes)
        return self

    def read(self):
        return self.tables.read(self.layout)

    def sizes(self):
        return {mode.name: mode.size for mode in self.read().modes}

    def descriptors(self):
        return {name: mode.name for mode in self.read().modes for name in mode.descriptors}


def long_table():
    """The long table, built from a blank layout."""
    table = Clicking(LONG, layout=Layout(other_columns=IGNORED)).edit("with_row_role", 0, LABELS)
    for column, role in enumerate([LABELS, LABELS, DESCRIPTOR, DESCRIPTOR, VALUES]):
        table.edit("with_column_role", column, role)
    return table


def wide_table():
    table = Clicking(WIDE, layout=Layout()).edit("with_row_role", 2, LABELS)
    return table.edit("with_column_role", 0, LABELS)


def test_a_descriptor_goes_to_the_mode_that_it_follows():
    table = long_table()
    assert table.sizes() == {"mouse": 4, "day": 3}
    assert table.descriptors() == {"group": "mouse", "dose": "day"}
    assert table.read().values[1, 2] == 27.5


def test_a_descriptor_that_loses_its_mode_takes_another_or_is_left_out():
    table = long_table().edit("with_column_role", 3, LABELS).edit("with_column_role", 1, DESCRIPTOR)
    assert table.descriptors() == {"group": "mouse", "day": "dose"}
    table = long_table().edit("with_column_role", 0, IGNORED)
    assert [line.role for line in table.layout.columns[:4]] == [
        IGNORED,
        LABELS,
        IGNORED,
        DESCRIPTOR,
    ]


def test_a_descriptor_that_follows_no_mode_is_refused_with_its_values():
    table = long_table().edit("with_column_role", 3, VALUES).edit("with_column_role", 4, DESCRIPTOR)
    with pytest.raises(
        InputError, match=r"cannot describe mouse, .*: mouse m1 has 10\.5, but also"
    ):
        table.read()


def test_a_second_column_of_values_adds_a_mode():
    read = long_table().edit("with_column_role", 3, VALUES).read()
    assert read.modes[2].texts == ["dose", "weight"]
    assert read.values[1, 2].tolist() == [8, 27.5]


def test_a_merged_heading_row_is_filled_and_headings_are_split():
    table = wide_table().edit("with_row_role", 1, LABELS)
    assert table.sizes() == {"id": 4, "heading 2": 2, "column": 4}
    table.edit("with_row_role", 1, DESCRIPTOR)
    assert table.read().modes[1].descriptors["heading 2"].tolist() == ["early"] * 2 + ["late"] * 2

    table = wide_table()
    editor = Editor.of(table.layout, table.grids[0])
    assert editor.splitting_signs(editor.row(2)) == ["_"]
    assert table.edit("with_row", 2, split="_").read().values[1].tolist() == [[5, 6], [7, 8]]


def test_rows_are_left_out_and_taken_back():
    table = wide_table().edit("with_row_role", 4, IGNORED).edit("with_end", 6)
    assert table.read().modes[0].texts == ["s1", "s3"]
    table.edit("with_row_role", 4, VALUES).edit("with_row_role", 6, VALUES)
    assert table.layout == wide_table().layout
    assert table.edit("with_first_row", 5).read().modes[0].texts == ["s3", "z9"]


def test_only_the_clicked_one_of_two_rows_with_the_same_labels_is_left_out():
    table = Clicking(LONG + "m1,0,b,1,99\n", layout=long_table().layout)
    assert table.edit("with_row_role", 1, IGNORED).read().values[0, 0] == 99


def test_a_table_cannot_end_at_a_word_that_an_earlier_row_begins_with():
    with pytest.raises(InputError, match="cannot end at line 6"):
        long_table().edit("with_end", 5)


def test_headings_can_become_values():
    table = Clicking("0,1,2,3\n10,4,5,6\n20,7,8,9\n30,1,5,2\n", layout=Layout())
    whole = table.read().values
    table.edit("with_row_role", 0, LABELS).edit("with_column_role", 0, LABELS)
    np.testing.assert_array_equal(table.read().values, whole[1:, 1:])
    table.edit("with_row_role", 0, VALUES).edit("with_column_role", 0, VALUES)
    np.testing.assert_array_equal(table.read().values, whole)


def test_a_row_of_a_later_block_is_left_out_of_every_block():
    table = Clicking(BLOCKS)
    assert table.edit("with_only_block", "Count").read().values[0].tolist() == [2.1, 2.2]
    read = table.edit("with_only_block", "").edit("with_row_role", 9, IGNORED).read()
    assert read.values[:, :, 0].tolist() == [[1.1, 1.5], [2.1, 2.5]]


def test_a_click_means_the_column_of_the_file_on_show():
    first = "id,p,q,r\nu1,1,2,3\nu2,4,5,6\n"
    second = "exported today\nid,r,p,q\nu1,9,7,8\nu2,3,1,2\n"
    table = Clicking(first, second, layout=Layout()).edit("with_row_role", 0, LABELS)
    table.edit("with_column_role", 0, LABELS).edit("with_column_role", 1, IGNORED, on=1)
    assert table.read().values.tolist() == [[[1, 2], [4, 5]], [[7, 8], [1, 2]]]


def test_files_are_left_out_taken_alone_and_taken_back():
    table = Clicking(*(f"nm,250,260\n300,{n}.5,2\n310,3,4\n320,5,1\n" for n in (1, 2, 3)))
    table.layout = editing_files.with_table_role(table.layout, table.grids, table.grids[1], IGNORED)
    assert table.read().values[:, 0, 0].tolist() == [1.5, 3.5]
    table.layout = editing_files.with_only_table(table.layout, table.grids, table.grids[1])
    assert table.read().values[0].tolist() == [2.5, 2]
    table.layout = editing_files.with_all_tables(table.layout, table.grids)
    assert table.read().values[:, 0, 0].tolist() == [1.5, 2.5, 3.5]


def test_a_renamed_mode_keeps_its_descriptors_and_its_order():
    table = long_table()
    table.layout = with_mode_names(with_label_order(table.layout, "day", ("7",)), {"day": "t (d)"})
    mode = table.read().modes[1]
    assert (mode.name, mode.unit, mode.texts) == ("t", "d", ["7", "0", "3"])
    assert mode.descriptors["dose"].tolist() == [8, 1, 4]


def test_a_mode_that_no_line_labels_can_be_renamed_twice():
    tables = Tables("table.csv", lambda: ({"table.csv": b"1,5,2\n7,3,9\n4,8,6\n"}, []))
    layout = with_mode_names(Layout(samples="column"), {"row": "depth (m)", "column": "site"})
    layout = with_mode_names(Layout.from_json(layout.to_json()), {"site": "station"})
    modes = tables.read(layout).modes
    assert [(mode.name, mode.unit) for mode in modes] == [("station", ""), ("depth", "m")]


@pytest.mark.parametrize("text", [LONG, WIDE, BLOCKS], ids=["long", "wide", "blocks"])
def test_any_clicks_give_a_valid_layout(text):
    random, table = np.random.default_rng(0), Clicking(text)
    first = table.layout
    for click in range(150):
        table.layout = table.layout if click % 6 else first
        axis = random.integers(2)
        at, role = int(random.integers(table.grids[0].shape[axis])), ROLES[random.integers(4)]
        layout = table.edit(["with_row_role", "with_column_role"][axis], at, role).layout
        names = [line.mode for line in (*layout.rows, *layout.columns) if line.name]
        assert len(set(names)) == len(names)
        assert Layout.from_json(layout.to_json()) == layout
        try:
            table.read()
        except InputError as error:
            cause = str(error)
            assert "no such mode" not in cause
            assert "twice" not in cause
