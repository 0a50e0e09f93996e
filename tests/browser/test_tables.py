import pytest
from playwright.sync_api import expect

import tnviz
from tests.browser.driving import downloaded, figure_in, settle

TABLE = (
    "subject,a_x,a_y,b_x,b_y,c_x\ns1,1.5,2,3,4,7\ns2,5,6.5,7,1,2\ns3,2,9,4.5,8,3\ns4,1,1,5,2,6\n"
)


def test_a_table_is_corrected_by_pointer_and_keyboard_and_its_layout_saved(app, page, tmp_path):
    (path := tmp_path / "a.csv").write_text(TABLE)
    page.goto(f"{app}/analyse?tensor=own")
    page.locator("input[type=file]").first.set_input_files(path)
    expect(page.get_by_role("button", name="Use this tensor")).to_be_in_viewport(ratio=1)

    grid = figure_in(page, "grid")
    grid.get_by_role("cell", name="6", exact=True).click()
    expect(page.get_by_text("Column F")).to_be_visible()
    page.get_by_role("radio", name="Left out").click()
    expect(page.get_by_text("A tensor of 4 × 4")).to_be_visible()
    settle(page)

    grid.get_by_role("button", name="Column F").press("ArrowRight")
    page.keyboard.press("Enter")
    page.get_by_role("combobox", name="Split the labels").click()
    page.get_by_role("option", name="Split at _").click()
    page.get_by_label("Name of mode 3", exact=True).fill("isotype")
    page.keyboard.press("Enter")
    expect(figure_in(page, "slices")).to_contain_text("Isotype")
    settle(page)
    (tmp_path / "layout.json").write_bytes(downloaded(page, "Save layout"))
    with pytest.warns(UserWarning, match="not used: c_x"):
        x = tnviz.load_labelled(path, layout=tmp_path / "layout.json")
    assert x.values[1].tolist() == [[5, 6.5], [7, 1]]

    page.reload()
    page.set_viewport_size({"width": 390, "height": 800})
    expect(page.get_by_text("A tensor of 4 × 2 × 2")).to_be_visible()
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")
