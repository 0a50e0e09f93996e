import pytest
from playwright.sync_api import expect

from tests.browser.driving import figure_in, plot_in, settle
from tests.recordings import long_csv, recordings


def test_a_long_table_goes_to_a_mistake_and_its_fused_core(app, page, tmp_path):
    (path := tmp_path / "a.csv").write_bytes(long_csv(recordings(8, 2, noise=4)))
    page.goto(f"{app}/classify?data=own&features=sum&repeats=3")
    page.locator("input[type=file]").first.set_input_files(path)
    page.get_by_role("button", name="Use this tensor").click()
    expect(page.get_by_text("Finished 6 trials")).to_be_visible()
    expect(page.get_by_text("no subject is in both the training and the test set")).to_be_visible()
    accuracy = figure_in(page, "scoreboard").locator(".figure b").first.text_content()

    page.reload()
    expect(figure_in(page, "scoreboard").locator(".figure b").first).to_have_text(accuracy)
    settle(page)
    mistake = figure_in(page, "explanation")
    expect(plot_in(mistake)).to_contain_text("Time")
    expect(mistake.locator(".verdict")).to_contain_text("✗")
    name = mistake.locator(".panel-title").first.text_content()

    page.get_by_role("button", name="See its network in the sum").click()
    expect(figure_in(page, "sum")).to_contain_text(f"Block 1 comes from {name}")
    page.go_back()
    expect(mistake.locator(".panel-title").first).to_have_text(name)


def test_a_confusion_matrix_of_two_classes_shows_both_columns(app, page, tmp_path):
    x = recordings(8, 2, noise=30)
    x = x.assign_coords(activity=("recording", ["A", "B"] * 24))
    (path := tmp_path / "a.csv").write_bytes(long_csv(x))
    page.set_viewport_size({"width": 1366, "height": 1000})
    page.goto(f"{app}/classify?data=own&features=sum&repeats=3")
    page.locator("input[type=file]").first.set_input_files(path)
    page.get_by_role("button", name="Use this tensor").click()
    expect(page.get_by_text("Finished 6 trials")).to_be_visible()
    settle(page)
    shown = plot_in(figure_in(page, "confusion")).evaluate("plot => plot._fullLayout.xaxis.range")
    assert shown == pytest.approx([-0.5, 1.5])
